"""Compiling small books in tests."""

import io
import json
import textwrap
from pathlib import Path

from bookc.cli.render.excerpts import Excerpts
from bookc.cli.render.terminal import Terminal
from bookc.compiler.pipeline import compile_sources
from bookc.dsl.source import decode, from_text
from bookc.runtime.persistence import book_json

ROOT = Path(__file__).parent.parent
FERRY = (ROOT / "books" / "ferry.book").read_text(encoding="utf-8")
HEADER = 'book "X"\n  start hall\n'
FILE = "story.book"


def with_header(text):
    """A whole book that starts at `hall`, from an indented snippet."""
    return HEADER + textwrap.dedent(text).strip("\n") + "\n"


def in_entry(body, declarations=""):
    """A whole book whose first entry holds `body`, and then ends."""
    body = textwrap.indent(textwrap.dedent(body).strip("\n"), "    ")
    return f"{HEADER}page hall\n  entry start\n{body}\n    end win\n{textwrap.dedent(declarations)}\n"


def source_of(content):
    return decode(FILE, content) if isinstance(content, bytes) else from_text(FILE, content)


def check(content):
    """The report on a book's text or bytes, without the proof."""
    return compile_sources([source_of(content)], effort=0)


def found(content):
    return [(diagnostic.at.line, diagnostic.code) for diagnostic in check(content).diagnostics]


def compiled(content):
    report = check(content)
    assert report.book is not None, report.errors
    return report.book


def placeless(book):
    """The compiled book as JSON values, without the places where things were written."""
    return json.loads(book_json.dumps(book), object_hook=lambda node: {key: node[key] for key in node if key != "at"})


def rendered(content, report=None):
    """The diagnostics as `bookc check` prints them."""
    source, output = source_of(content), io.StringIO()
    Excerpts(Terminal(output), {FILE: source.text}).diagnostics((report or check(content)).diagnostics)
    return output.getvalue()
