"""`bookc new`: a folder with a small book that checks clean, and a CI workflow."""

import shlex
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path

from jinja2 import Environment, StrictUndefined

from bookc import __version__
from bookc.cli.terminal import Terminal
from bookc.files import FileError, check_writable, trouble_with, write_atomically
from bookc.runtime.text import quoted

_AROUND_THE_BOOK = {"README.md": "README.md.jinja", ".github/workflows/check.yml": "workflow.yml.jinja"}


def _templates(rules: str) -> dict[str, Traversable]:
    """By the name of the file that each makes."""
    shared = files("bookc.books").joinpath("starter")
    own = shared if rules == "story" else shared.joinpath(rules)
    sources = {file.name.removesuffix(".jinja"): file for file in own.iterdir() if file.name.endswith(".book.jinja")}
    return dict(sorted(sources.items())) | {name: shared.joinpath(file) for name, file in _AROUND_THE_BOOK.items()}


def new(folder: Path, rules: str) -> None:
    templates = _templates(rules)
    with trouble_with(folder, "write"):
        in_the_way = [
            *(folder / name for name in templates if (folder / name).exists()),
            *folder.glob("*.[bB][oO][oO][kK]"),
        ]
    if in_the_way:
        raise FileError(f"{in_the_way[0]} already exists; name a new or empty folder")
    # Deepest first, so that a refusal leaves no half-made book behind.
    for name in reversed(templates):
        check_writable(folder / name)
    words = folder.resolve().name.replace("-", " ").replace("_", " ").split()
    title = " ".join(word[0].upper() + word[1:] for word in words) or "Untitled"
    environment = Environment(undefined=StrictUndefined, keep_trailing_newline=True)
    for name, template in templates.items():
        text = template.read_text(encoding="utf-8")
        write_atomically(
            folder / name,
            environment.from_string(text).render(title=title, label=quoted(title), version=__version__),
        )
    path = shlex.quote(str(folder))
    Terminal().say(
        f"Started {quoted(title)}. Write in {folder / 'story.book'}, and try:\n\n"
        f"    bookc play {path}\n    bookc check {path}\n    bookc serve {path}"
    )
