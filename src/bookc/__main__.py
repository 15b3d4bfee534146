from bookc.cli.main import main

main()
