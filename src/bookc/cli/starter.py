"""`bookc new`: a folder with a small book that checks clean and a CI workflow, or with a copy of a shipped book."""

import shlex
from collections.abc import Iterator
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path

from jinja2 import Environment, StrictUndefined

from bookc import __version__
from bookc.cli.provenance import install_address
from bookc.cli.render.terminal import Terminal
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
    with trouble_with(folder, "write"):
        words = folder.resolve().name.replace("-", " ").replace("_", " ").split()
    title = " ".join(word[0].upper() + word[1:] for word in words) or "Untitled"
    environment = Environment(undefined=StrictUndefined, keep_trailing_newline=True)
    address = install_address()
    given = {"title": title, "label": quoted(title), "version": __version__, "address": address}
    _fill(
        folder,
        {
            name: environment.from_string(template.read_text(encoding="utf-8")).render(given)
            for name, template in _templates(rules).items()
        },
    )
    _suggest(f"Started {quoted(title)}. Write in {folder / 'story.book'}, and try:", folder)
    if address:
        Terminal().say(f"\nOn GitHub, its workflow will install bookc from {address}, which must be public.")
    else:
        Terminal().say(
            "\nThis bookc wasn't installed from a git host's address, so the GitHub workflow doesn't know where to get "
            f"it.\nBefore you push, fill that in, as {folder / 'README.md'} describes."
        )


def copy_example(folder: Path, rules: str) -> None:
    shipped = files("bookc.books")
    tops = [shipped.joinpath("ferry.book")] if rules == "story" else shipped.joinpath(rules).iterdir()
    _fill(folder, {name: text for top in tops for name, text in _files_under(top, top.name)})
    _suggest(f"Copied the example into {folder}. Try:", folder)


def _files_under(top: Traversable, name: str) -> Iterator[tuple[str, str]]:
    if top.is_dir():
        for inner in top.iterdir():
            yield from _files_under(inner, f"{name}/{inner.name}")
    elif name.endswith((".book", ".svg")):
        yield name, top.read_text(encoding="utf-8")


def _fill(folder: Path, texts: dict[str, str]) -> None:
    with trouble_with(folder, "write"):
        in_the_way = [
            *(folder / name for name in texts if (folder / name).exists()),
            *folder.glob("*.[bB][oO][oO][kK]"),
        ]
    if in_the_way:
        raise FileError(f"{in_the_way[0]} already exists; name a new or empty folder")
    # Deepest first, so that a refusal leaves no half-made book behind.
    for name in sorted(texts, key=lambda name: -name.count("/")):
        check_writable(folder / name)
    for name, text in texts.items():
        write_atomically(folder / name, text)


def _suggest(done: str, folder: Path) -> None:
    path = shlex.quote(str(folder))
    Terminal().say(f"{done}\n\n    bookc play {path}\n    bookc check {path}\n    bookc serve {path}")
