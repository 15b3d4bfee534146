"""Prints the CPU time from a save to all that the page is sent: `python -m tests.studio.latency`."""

import json
import shutil
import tempfile
import time
from pathlib import Path
from statistics import median

from benchmarks import story
from bookc.studio.catalog import catalog_of
from tests.studio.support import Writer
from tests.support import ROOT

EDITS, TURNS = 5, 20


def measure(name, path, edited):
    writer, seconds = Writer(path), []
    for _ in range(TURNS if writer.scene["table"] else 0):
        writer.bot()
    for _ in range(EDITS):
        edited.write_text(edited.read_text(encoding="utf-8").replace("> ", "> Oh. ", 1), encoding="utf-8")
        began = time.process_time()
        assert writer.desk.reread()
        json.dumps([writer.state, catalog_of(writer.desk.good)])
        seconds.append(time.process_time() - began)
    print(f"{name}: median {median(seconds):.2f} s, slowest {max(seconds):.2f} s")


def main():
    with tempfile.TemporaryDirectory() as folder:
        for name in ("comanauts", "aftermath"):
            book = shutil.copytree(ROOT / "books" / name, Path(folder, name))
            measure(name, book, book / "book.book")
        for entries in (1_000, 10_000):
            book = Path(folder, "story.book")
            book.write_text(story.as_book(story.generate(1, entries)), encoding="utf-8")
            measure(f"{entries:,} entries", book, book)


if __name__ == "__main__":
    main()
