"""Writes the files that are derived from the source: `python -m scripts.generate [--check]`."""

import argparse
import json
import sys
import textwrap
from inspect import cleandoc
from pathlib import Path

from bookc.compiler.board.dialect import dialect_of
from bookc.compiler.catalog import CODES
from bookc.dsl.parsing.board_grammar import JoinedGrammar
from bookc.dsl.parsing.grammar import story_grammar
from bookc.runtime.registry import GAMES
from scripts.book_schema import book_schema
from scripts.cookbook_page import cookbook_page
from scripts.vocabulary_page import vocabulary_page

ROOT = Path(__file__).resolve().parent.parent


def diagnostics_page() -> str:
    blocks = [
        "<!-- Generated from compiler/catalog.py by `python -m scripts.generate`. -->",
        "# Diagnostics",
        "`bookc explain CODE` prints the same text. An example with no header starts at `hall`.",
        "| Code | Level | Stops `build`, `play` and `test` |\n|---|---|---|\n"
        + "\n".join(
            f"| [`{code.name}`](#{code.name}) | {code.severity} | {'yes' if code.blocking else 'no'} |"
            for code in CODES.values()
        ),
    ]
    for code in CODES.values():
        example = f"```book\n{cleandoc(code.example)}\n```"
        blocks += [f"## {code.name}", _wrapped(code.meaning), example, _wrapped(f"**Fix.** {code.fix}")]
    return "\n\n".join(blocks) + "\n"


def _wrapped(text: str) -> str:
    return textwrap.fill(" ".join(text.split()), 116, break_on_hyphens=False)


def generated() -> dict[str, str]:
    return {
        "schemas/book.schema.json": json.dumps(book_schema(), indent=2) + "\n",
        "docs/diagnostics.md": diagnostics_page(),
        "docs/cookbook.md": cookbook_page(ROOT),
        "docs/vocabulary.md": vocabulary_page(),
        "dsl/grammar.json": story_grammar().tables(),
        # Every game reads the rows of all, and so has the same grammar.
        "dsl/board_grammar.json": JoinedGrammar(dialect_of(next(iter(GAMES))).patterns.values()).grammar.tables(),
    }


def main(arguments: list[str], root: Path = ROOT) -> int:
    parser = argparse.ArgumentParser(prog="python -m scripts.generate", description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a file is stale")
    check, stale = parser.parse_args(arguments).check, False
    for name, text in generated().items():
        path = root / name
        if path.exists() and path.read_text(encoding="utf-8") == text:
            continue
        if check:
            stale = True
            print(f"{name} is stale: run `python -m scripts.generate`")
        else:
            path.parent.mkdir(exist_ok=True)
            path.write_text(text, encoding="utf-8", newline="\n")
            print(f"Wrote {name}")
    return int(stale)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
