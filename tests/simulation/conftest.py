from tests.cli.conftest import bookc, desk, write  # noqa: F401
