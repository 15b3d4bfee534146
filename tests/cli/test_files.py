import os
from pathlib import Path

import pytest

from bookc.files import FileError, write_atomically


def test_a_failed_write_leaves_the_old_file_and_no_litter(write, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    path = Path(write("saves/s.json", "old"))
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(FileError, match="no space left"):
        write_atomically(path, "new")
    assert (path.read_text(), list(path.parent.iterdir())) == ("old", [path])


@pytest.mark.skipif(os.name == "nt", reason="needs links and modes")
def test_a_write_keeps_links_and_modes(write):
    real, link = Path(write("real", "old")), Path("link")
    real.chmod(0o640)
    link.symlink_to(real)
    write_atomically(link, "new")
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (True, "new", 0o640)
