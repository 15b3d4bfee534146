"""Each command's options. A command imports its work only when it runs, so that none waits for another's libraries."""
