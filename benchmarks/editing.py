"""How soon an editor shows a mistake typed into the 10,000-entry book, beside a cold `bookc check --quick`.

pygls' client talks to `bookc lsp --quick` over stdio. The clock runs from sending the edit until the diagnostics that
show its mistake have arrived. Each edit is at a new place, and is undone, untimed, before the next.
"""

import asyncio
import re
import sys
import time
from collections.abc import Callable
from math import isnan
from pathlib import Path
from random import Random
from statistics import median
from typing import NamedTuple

from lsprotocol import types
from pygls.lsp.client import LanguageClient

from benchmarks import story
from benchmarks.table import Table, figure
from benchmarks.timing import BOOKC, BenchmarkError, Settings, last_line, run

ENTRIES = 10_000
MOST_OF_A_COLD_CHECK = 0.1
COLUMNS = ("Edit", "Median ms", "Slowest ms", "Cold check s", "Ratio of medians")


class Edit(NamedTuple):
    name: str
    line: str
    """A pattern for the lines that it can be made to."""
    changed: Callable[[str], str]
    code: str
    says: Callable[[str], str]
    """What the new diagnostic's message must hold, given the line as it was."""


EDITS = (
    Edit(
        "A misspelt link",
        r"      option .*: goto \w+",
        lambda line: f"{line}x",
        "unknown-name",
        lambda line: f"`{line.split()[-1]}x`",
    ),
    Edit(
        "A misspelt command",
        r"    raise \w+",
        lambda line: line.replace("raise", "riase"),
        "syntax",
        lambda _: "`riase`",
    ),
    Edit("An unknown name in prose", r"    > .*", lambda line: f"{line} {{mood}}", "unknown-name", lambda _: "`mood`"),
    Edit(
        "A new line, which moves all below it",
        r"    set \w+",
        lambda line: f"{line}\n    set omen",
        "unknown-name",
        lambda _: "`omen`",
    ),
    Edit(
        "A new entry that nothing leads to",
        r"  entry \w+",
        lambda line: f"  entry attic: end\n{line}",
        "unreachable-entry",
        lambda _: "attic",
    ),
    Edit(
        "A page renamed under its links",
        r"page \w+",
        lambda line: f"{line}x",
        "unknown-name",
        lambda line: f"`{line.split()[-1]}`",
    ),
    Edit(
        "A flag renamed under its uses",
        r"flag \w+",
        lambda line: f"{line}x",
        "unknown-name",
        lambda line: f"`{line.split()[-1]}`",
    ),
)


class _Editor:
    def __init__(self, path: Path, text: str, timeout: float) -> None:
        self.uri, self.text, self.lines, self.timeout = path.as_uri(), text, text.split("\n"), timeout
        self.client, self.version = LanguageClient("benchmarks", "1"), 1
        self.heard: asyncio.Queue[types.PublishDiagnosticsParams] = asyncio.Queue()

        @self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def hear(params: types.PublishDiagnosticsParams) -> None:
            self.heard.put_nowait(params)

    async def start(self) -> None:
        await self.client.start_io(*BOOKC, "lsp", "--quick")
        await self.client.initialize_async(types.InitializeParams(types.ClientCapabilities()))
        self.client.initialized(types.InitializedParams())
        opened = types.TextDocumentItem(self.uri, "book", self.version, self.text)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(opened))
        await self._expect_none()

    async def stop(self) -> None:
        if not self.client.stopped:
            await self.client.shutdown_async(None)
            self.client.exit(None)
        await self.client.stop()  # type: ignore[no-untyped-call]

    async def time(self, edit: Edit, random: Random) -> float:
        """In seconds. NaN if the diagnostics didn't show the mistake."""
        index = random.choice([index for index, line in enumerate(self.lines) if re.fullmatch(edit.line, line)])
        old, new = self.lines[index], edit.changed(self.lines[index])
        began = time.perf_counter()
        self._replace(index, old, new)
        found = await self._diagnostics()
        seconds = time.perf_counter() - began
        self._replace(index, new, old)
        await self._expect_none()
        shown = any(each.code == edit.code and edit.says(old) in each.message for each in found)
        return seconds if shown else float("nan")

    def _replace(self, index: int, old: str, new: str) -> None:
        self.version += 1
        where = types.Range(types.Position(index, 0), types.Position(index + old.count("\n") + 1, 0))
        change = types.TextDocumentContentChangePartial(where, f"{new}\n")
        document = types.VersionedTextDocumentIdentifier(self.version, self.uri)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))

    async def _diagnostics(self) -> list[types.Diagnostic]:
        try:
            while (heard := await asyncio.wait_for(self.heard.get(), self.timeout)).version != self.version:
                pass
        except TimeoutError:
            raise BenchmarkError(f"the editor server gave no diagnostics in {self.timeout:g} s") from None
        return list(heard.diagnostics)

    async def _expect_none(self) -> None:
        if found := await self._diagnostics():
            raise BenchmarkError(f"the editor server finds a mistake in the sound book: {found[0].message}")


def measure(settings: Settings) -> Table:
    table = Table(f"An edit to the {ENTRIES:,}-entry book", COLUMNS)
    for seed in settings.seeds:
        cold, edits = asyncio.run(_times(settings, seed))
        for edit, times in edits.items():
            ratio = median(times) / median(cold)
            failure = "" if ratio <= MOST_OF_A_COLD_CHECK else f"ratio ≤ {MOST_OF_A_COLD_CHECK:g}"
            table.add_row(
                settings.named(edit.name, seed),
                *(
                    figure(1000 * median(times), 0),
                    figure(1000 * max(times), 0),
                    figure(median(cold)),
                    figure(ratio, 3),
                ),
                target=f"ratio ≤ {MOST_OF_A_COLD_CHECK:g}",
                failure="the mistake wasn't shown" if any(map(isnan, times)) else failure,
            )
    return table


async def _times(settings: Settings, seed: int) -> tuple[list[float], dict[Edit, list[float]]]:
    """Cold checks and edits take turns, so that a busy spell of the machine falls on both."""
    path, text = (
        settings.folder.resolve() / f"editing-{seed}" / "story.book",
        story.as_book(story.generate(seed, ENTRIES)),
    )
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, encoding="utf-8")
    editor, random = _Editor(path, text, settings.timeout), Random(seed)
    cold, edits = list[float](), {edit: list[float]() for edit in EDITS}
    try:
        await editor.start()
        for repeat in range(1, settings.repeats + 1):
            print(f"{repeat}/{settings.repeats} editing", file=sys.stderr)
            cold.append(_cold_check(path, settings.timeout))
            for edit in EDITS:
                edits[edit].append(await editor.time(edit, random))
    finally:
        await editor.stop()
    return cold, edits


def _cold_check(path: Path, timeout: float) -> float:
    done = run((*BOOKC, "check", "--quick", path), timeout)
    if done is None or done.status:
        raise BenchmarkError(f"the cold check failed: {last_line(done.stderr or done.stdout) if done else 'no result'}")
    return done.seconds
