"""`bookc simulate`."""

import multiprocessing
import os
import re
import shlex
import signal
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from bookc.cli.opening import is_compiled, open_book, sources_of
from bookc.cli.outputs import PLAYTEST, Output
from bookc.cli.render import simulation_text
from bookc.cli.render.progress import status_line
from bookc.cli.render.terminal import Terminal
from bookc.dsl.wording import counted
from bookc.files import FileError
from bookc.runtime.bots import Skill
from bookc.runtime.errors import BookcError, FormatError
from bookc.runtime.model.book import Book
from bookc.simulation import simulating
from bookc.simulation.summary import Json, compare

_T = TypeVar("_T")
_UNDECIDED, _INTERRUPTED = 3, 130
_MOST_JOBS = 61
"""As many as Windows can wait for."""


class _Workers(ProcessPoolExecutor):
    """Its jobs can't be cancelled, as Python 3.11 prints a traceback if a worker stops while such a job waits."""

    def submit(self, job: Callable[..., _T], /, *arguments: Any, **named: Any) -> Future[_T]:
        outer = Future[_T]()
        outer.set_running_or_notify_cancel()

        def finish(inner: Future[_T]) -> None:
            if error := CancelledError() if inner.cancelled() else inner.exception():
                outer.set_exception(error)
            else:
                outer.set_result(inner.result())

        super().submit(job, *arguments, **named).add_done_callback(finish)
        return outer


class SimulationOptions(NamedTuple):
    games: int
    players: list[int] | None
    seed: int
    bot: Skill
    page: str | None
    values: Mapping[str, str]
    jobs: int | None


def counts_in(text: str | None) -> list[int] | None:
    if text is not None and not re.fullmatch(r"\d{1,3}(,\d{1,3})*", text.replace(" ", ""), re.ASCII):
        raise BookcError(f"--players takes numbers with commas between, as in 2,3,4, not `{text}`")
    return None if text is None else [int(count) for count in text.split(",")]


def range_in(text: str | None) -> tuple[float, float] | None:
    if text is None:
        return None
    found = re.fullmatch(r"(\d+(?:\.\d+)?)%?\.\.(\d+(?:\.\d+)?)%?", text.replace(" ", ""), re.ASCII)
    if not found or not float(found[1]) <= float(found[2]) <= 100:
        raise BookcError(f"--expect-win takes two percentages, the lower first, as in 40..70, not `{text}`")
    return float(found[1]), float(found[2])


def simulate(
    path: Path,
    packs: Sequence[Path],
    run: SimulationOptions,
    against: Path | None,
    expected: tuple[float, float] | None,
    as_json: bool,
    report: Path | None,
    force: bool,
) -> int:
    if report and report.suffix.lower() not in (".html", ".htm"):
        raise FileError(f"the report is a web page, so name a .html file, not {report}")
    output = report and Output(report, PLAYTEST, sources_of(path, packs), force)
    book, old = _book(path, packs), _book(against, [] if is_compiled(against) else packs) if against else None
    if old and (reason := _why_not_compared(book, old, run)):
        raise BookcError(f"{path} can't be compared with {against}: {reason}")
    if expected and run.games < (counts := len(simulating.player_counts(book, run.players))):
        raise BookcError(f"--expect-win checks {counts} player counts, so it needs at least {counts} games")
    with _workers(run) as executor:
        summary = _play(book, run, executor, "Playing")
        if old and not summary["interrupted"]:
            earlier = _play(old, run, executor, "Playing the old version")
            summary["interrupted"] = earlier["interrupted"]
            if earlier["games"]:
                summary["against"] = compare(summary, earlier)
    summary["missed"], summary["undecided"] = _against_the_range(summary, expected) if expected else ([], [])
    replay = partial(_replay, path, packs, summary)
    if as_json:
        Terminal().json(summary)
    else:
        simulation_text.show(Terminal(), summary, replay)
    if output:
        from bookc.simulation.report import as_html

        output.write(as_html(book, summary, replay))
        Terminal(sys.stderr).say(f"Wrote {report}.")
    if summary["interrupted"]:
        return _INTERRUPTED
    return 1 if summary["missed"] or summary["faults"] else _UNDECIDED if summary["undecided"] else 0


def _why_not_compared(book: Book, old: Book, run: SimulationOptions) -> str | None:
    """Found before any game is played, so that a long run isn't lost to it."""
    if old.rules != book.rules:
        return f"it has the rules `{book.rules}`, and the old version has `{old.rules}`"
    simulating.setup_for(book, run.bot, run.page, run.values)
    try:
        simulating.setup_for(old, run.bot, run.page, run.values)
    except BookcError as error:
        return f"in the old version, {error}"
    return None


def _book(path: Path, packs: Sequence[Path]) -> Book:
    if (book := open_book(path, packs)) is None:
        raise FormatError(f"{path} can't be played until that is mended")
    return book


def _ignore_ctrl_c() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)


@contextmanager
def _workers(run: SimulationOptions) -> Iterator[Executor | None]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    jobs = min(run.jobs or cores, run.games, _MOST_JOBS)
    if jobs == 1:
        yield None
        return
    others = set(multiprocessing.active_children())
    pool = _Workers(jobs, initializer=_ignore_ctrl_c)
    try:
        yield pool
    except BrokenExecutor:
        raise BookcError("a worker was stopped from outside, perhaps for want of memory; try fewer --jobs") from None
    finally:
        # What they are still playing is no longer wanted.
        for worker in set(multiprocessing.active_children()) - others:
            worker.terminate()
        pool.shutdown(cancel_futures=True)


def _play(book: Book, run: SimulationOptions, executor: Executor | None, doing: str) -> Json:
    with status_line() as say:
        return simulating.simulate(
            book,
            run.games,
            players=run.players,
            seed=run.seed,
            bot=run.bot,
            page=run.page,
            values=run.values,
            executor=executor,
            progress=lambda done, games: say(f"{doing}: {done:,} of {games:,} games"),
        )


def _against_the_range(summary: Json, expected: tuple[float, float]) -> tuple[list[str], list[str]]:
    """The rates that miss it however the games in which the bot was lost had gone, and those that turn on them."""
    (low, high), missed, undecided = expected, list[str](), list[str]()
    for row in summary["by_players"] or [summary["wins"]]:
        least, most = 100 * row["count"], 100 * (row["count"] + row["bot_lost"])
        won, wanted = f"{simulation_text.players(row)} won {row['rate']:.1%}", f"{low:g}..{high:g}%"
        if row["bot_lost"]:
            won += f", or {most / row['of']:.1f}% with the {counted(row['bot_lost'], 'game')} where the bot was lost"
        if most < low * row["of"] or least > high * row["of"]:
            missed.append(f"{won}, outside {wanted}")
        elif least < low * row["of"] or most > high * row["of"]:
            undecided.append(f"{won}, so {wanted} is neither met nor missed")
    return missed, undecided


def _replay(path: Path, packs: Sequence[Path], summary: Json, game: Json) -> str:
    words = ["bookc", "play", str(path), "--bot", summary["bot"], "--seed", str(game["seed"])]
    words += ["--players", str(game["players"])] if game["players"] else []
    words += ["--from", summary["page"]] if summary["page"] else []
    for name, value in summary["values"].items():
        words += ["--set", f"{name}={('yes' if value else 'no') if isinstance(value, bool) else value}"]
    for pack in packs:
        words += ["--with", str(pack)]
    return shlex.join(words) + (f"  # game {game['game']}" if game["game"] > 1 else "")
