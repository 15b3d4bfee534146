"""Shares the games of a run among workers, and gathers them in an order that doesn't depend on how."""

import math
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future
from dataclasses import dataclass, field
from itertools import islice

from bookc.runtime.model import book as m
from bookc.runtime.persistence import book_json
from bookc.simulation.playing import MOST_GAMES, Setup, play_batch, play_seed
from bookc.simulation.tally import GameTally, is_one_long_campaign

_GAMES_IN_A_BATCH = 8
_MOST_BATCHES_OUT = 256

Progress = Callable[[int, int], None]


@dataclass
class _Lane:
    """The games of one player count. They come from its seeds in order, and a seed may give several."""

    players: int | None
    quota: int
    next_seed: int
    stride: int
    tallies: list[GameTally] = field(default_factory=list)
    out: deque[Future[list[list[GameTally]]]] = field(default_factory=deque)
    seeds_out: int = 0
    seeds_in: int = 0

    @property
    def missing(self) -> int:
        return self.quota - len(self.tallies)

    def take_seeds(self, count: int) -> range:
        first, self.next_seed = self.next_seed, self.next_seed + count * self.stride
        return range(first, self.next_seed, self.stride)

    def keep(self, games: Sequence[GameTally]) -> None:
        self.tallies += games[: self.missing]
        self.seeds_in += 1


def run(
    book: m.Book,
    setup: Setup,
    games: int,
    counts: Sequence[int | None],
    seed: int,
    executor: Executor | None,
    progress: Progress | None,
) -> tuple[list[GameTally], bool]:
    """The games by seed, and whether Ctrl-C cut the run short."""
    lanes = [
        _Lane(players, len(range(index, games, len(counts))), seed + index, len(counts))
        for index, players in enumerate(counts)
    ]
    interrupted = False
    try:
        for _ in _in_parallel(book, setup, lanes, executor) if executor else _here(book, setup, lanes):
            if progress:
                progress(sum(len(lane.tallies) for lane in lanes), games)
    except KeyboardInterrupt:
        interrupted = True
    finally:
        for future in (future for lane in lanes for future in lane.out):
            future.cancel()
    tallies = [tally for lane in lanes for tally in lane.tallies]
    return sorted(tallies, key=lambda tally: (tally.seed, tally.number)), interrupted


def _here(book: m.Book, setup: Setup, lanes: list[_Lane]) -> Iterator[None]:
    while unfinished := [lane for lane in lanes if lane.missing]:
        for lane in unfinished:
            lane.keep(list(islice(play_seed(book, setup, lane.players, lane.take_seeds(1)[0]), lane.missing)))
            yield


def _in_parallel(book: m.Book, setup: Setup, lanes: list[_Lane], executor: Executor) -> Iterator[None]:
    compiled = book_json.dumps(book)
    most_from_a_seed = MOST_GAMES if is_one_long_campaign(book) and not setup.page else 1

    def send(lane: _Lane) -> bool:
        games_per_seed = len(lane.tallies) / lane.seeds_in if lane.seeds_in else most_from_a_seed
        wanted = math.ceil(lane.missing / games_per_seed) - (lane.seeds_out - lane.seeds_in)
        if wanted < 1 or len(lane.out) >= _MOST_BATCHES_OUT:
            return False
        seeds = lane.take_seeds(min(wanted, math.ceil(_GAMES_IN_A_BATCH / games_per_seed)))
        lane.out.append(executor.submit(play_batch, compiled, setup, lane.players, seeds, lane.missing))
        lane.seeds_out += len(seeds)
        return True

    while unfinished := [lane for lane in lanes if lane.missing]:
        # A batch for each in turn, so that an interrupted run has about as many games of each player count.
        while sum(map(send, unfinished)):
            pass
        for lane in unfinished:
            for games in lane.out[0].result():
                lane.keep(games)
            lane.out.popleft()
            yield
