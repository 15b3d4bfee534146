"""What a run's games add up to, as JSON values. docs/simulate.md lists the fields."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from statistics import fmean, median, quantiles
from typing import Any

from bookc.runtime.messages import wording
from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from bookc.runtime.text import bare
from bookc.simulation.tally import GameTally, is_one_long_campaign, trigger_id

SELDOM = 0.05
_Z = 1.959964
"""For 95% confidence."""

Json = dict[str, Any]


def wilson(hits: int, tries: int) -> tuple[float, float]:
    if not tries:
        return 0.0, 1.0
    rate, weight = hits / tries, _Z**2 / tries
    centre, spread = rate + weight / 2, _Z * math.sqrt(rate * (1 - rate) / tries + weight / (4 * tries))
    return max(0.0, (centre - spread) / (1 + weight)), min(1.0, (centre + spread) / (1 + weight))


def rate(hits: int, tries: int) -> Json:
    low, high = wilson(hits, tries)
    return {
        "of": tries,
        "count": hits,
        "rate": _rounded(hits / tries if tries else 0),
        "low": _rounded(low),
        "high": _rounded(high),
    }


def _rounded(number: float) -> float:
    return round(number, 4)


def _wins(tallies: Sequence[GameTally]) -> Json:
    wins = rate(sum(tally.result == "win" for tally in tallies), len(tallies))
    return {**wins, "bot_lost": sum(tally.lost_on is not None for tally in tallies)}


def won_in_words(wins: Json) -> str:
    """A range, if the bot was lost in games that could have gone either way."""
    if not wins.get("bot_lost"):
        return f"{wins['rate']:.0%}"
    least, most = f"{wins['rate']:.0%}", f"{(wins['count'] + wins['bot_lost']) / wins['of']:.0%}"
    return least if least == most else f"{least} to {most}"


def interval_of(wins: Json) -> tuple[float, float]:
    """Of any rate. That of wins is widened by the games in which the bot was lost."""
    return wins["low"], _rounded(wilson(wins["count"] + wins.get("bot_lost", 0), wins["of"])[1])


def _grouped(tallies: Iterable[GameTally], key: Callable[[GameTally], Any]) -> list[tuple[Any, list[GameTally]]]:
    groups = defaultdict(list)
    for tally in tallies:
        groups[key(tally)].append(tally)
    return sorted((name, group) for name, group in groups.items() if name)


def _total(tallies: Iterable[GameTally], counter: Callable[[GameTally], Counter[str]]) -> Counter[str]:
    total = Counter[str]()
    for tally in tallies:
        total.update(counter(tally))
    return total


def summarize(book: m.Book, tallies: Sequence[GameTally], only_page: str | None) -> Json:
    subjects = _grouped(tallies, lambda tally: tally.subject in book.card_by_id and not only_page and tally.subject)
    losses = [tally for tally in tallies if tally.result == "loss" and not tally.lost_on]
    causes = Counter(tally.cause for tally in losses)
    faults = (tally for tally in tallies if tally.result in ("stall", "broken"))
    return {
        "games": len(tallies),
        "goal": next((tally.goal for tally in tallies if tally.goal), None),
        "wins": _wins(tallies),
        "by_players": [{"players": count, **_wins(group)} for count, group in _grouped(tallies, lambda t: t.players)],
        "by_subject": [{"id": id, "title": wording.title_of(id, book), **_wins(group)} for id, group in subjects],
        "campaigns": _campaigns(tallies) if is_one_long_campaign(book) and not only_page else None,
        "losses": [
            {"cause": cause, "count": count, "example": _game(next(t for t in losses if t.cause == cause))}
            for cause, count in sorted(causes.items(), key=lambda item: (-item[1], item[0]))
        ],
        "bot_lost": _bot_lost(book, tallies),
        "length": _length([tally.turns for tally in tallies]),
        "pages": _pages(book, tallies),
        "tests": _tests(book, tallies),
        "seldom_read": _seldom_read(book, tallies, only_page),
        "faults": [{**_game(tally), "result": tally.result, "message": tally.cause} for tally in faults],
    }


def _game(tally: GameTally) -> Json:
    return {"seed": tally.seed, "players": tally.players, "game": tally.number}


def _bot_lost(book: m.Book, tallies: Sequence[GameTally]) -> Json:
    titles = {page.id: page.title or bare(page.id) for page in book.pages}
    pages = [
        {"id": id, "title": titles[id], "count": len(group), "example": _game(group[0])}
        for id, group in _grouped(tallies, lambda tally: tally.lost_on)
    ]
    return {"count": sum(page["count"] for page in pages), "pages": sorted(pages, key=lambda page: -page["count"])}


def _campaigns(tallies: Sequence[GameTally]) -> Json:
    last = {tally.seed: tally for tally in tallies}.values()
    results = Counter("" if tally.lost_on else tally.campaign for tally in last)
    return {"won": results["win"], "lost": results["loss"], "unsettled": results[""]}


def _length(turns: list[int]) -> Json:
    if not turns:
        return {"mean": 0, "median": 0, "tenth": 0, "ninetieth": 0, "counts": []}
    tenths = quantiles(turns, n=10, method="inclusive") if len(turns) > 1 else turns
    return {
        "mean": round(fmean(turns), 1),
        "median": median(turns),
        "tenth": round(tenths[0]),
        "ninetieth": round(tenths[-1]),
        "counts": [list(pair) for pair in sorted(Counter(turns).items())],
    }


def _pages(book: m.Book, tallies: Sequence[GameTally]) -> list[Json]:
    visits, turns = _total(tallies, lambda t: t.visits), _total(tallies, lambda t: t.page_turns)
    wounds, defeats = _total(tallies, lambda t: t.wounds), _total(tallies, lambda t: t.defeats)
    steps, hurt = _total(tallies, lambda t: t.steps_to), _total(tallies, lambda t: t.wounds_at)
    return [
        {
            "id": page.id,
            "title": page.title or bare(page.id),
            "visits": visits[page.id],
            "turns": round(turns[page.id] / visits[page.id], 2),
            "wounds": round(wounds[page.id] / visits[page.id], 2),
            "defeats": round(defeats[page.id] / visits[page.id], 2),
            "spaces": [
                {"id": space.id, "steps": steps[space.id], "wounds": hurt[space.id]}
                for space in (page.map.spaces if page.map else ())
            ],
        }
        for page in book.pages
        if visits[page.id] and (page.map or (book.board is None and turns[page.id]))
    ]


def _tests(book: m.Book, tallies: Sequence[GameTally]) -> list[Json]:
    blocks = [routine.body for routine, _ in tree.routines(book)]
    blocks += [block for card in book.card_by_id.values() for block in tree.blocks_of(card)]
    written = {each.key: each for block in blocks for each in tree.statements(block) if isinstance(each, m.Test)}
    taken, passed, rows = _total(tallies, lambda t: t.taken), _total(tallies, lambda t: t.passed), []
    for key, count in taken.items():
        if test := written.get(key):
            name, at = (
                f"{'opposed ' * test.opposed}{test.attribute} {wording.amount(test.difficulty, book)}",
                _at(test.at),
            )
        else:
            deed, _, of = key.partition(" ")
            name, at = f"{deed}: {wording.title_of(of, book)}" if of else deed, None
        rows.append({"id": key, "name": name, "at": at, **rate(passed[key], count)})
    return sorted(rows, key=lambda row: (row["rate"], row["id"]))


def _at(place: m.Place) -> Json:
    return {"file": place.file, "line": place.line}


def _seldom_read(book: m.Book, tallies: Sequence[GameTally], only_page: str | None) -> list[Json]:
    games = Counter(id for tally in tallies for id in tally.read)
    page = book.page_of[only_page] if only_page else None
    texts = {
        entry.id: (entry.id, entry.at)
        for entry in (page.entries if page else book.written_entries)
        if not entry.at.made
    }
    for each in [page] if page else book.pages:
        for offer in each.actions:
            if not offer.at.made:
                name = f"on {offer.label}" if offer.reports else f'on action "{offer.label}"'
                texts[trigger_id(offer)] = f"{each.id}: {name}", offer.at
    rows = [
        {"name": name, "at": _at(at), "games": games[id]}
        for id, (name, at) in texts.items()
        if games[id] < SELDOM * len(tallies)
    ]
    return sorted(rows, key=lambda row: row["games"])


def compare(new: Json, old: Json) -> Json:
    """Differences of win rates, each with Newcombe's interval, and of what each page costs."""

    def matched(field: str, key: str) -> list[tuple[Json, Json]]:
        earlier = {row[key]: row for row in old[field]}
        return [(row, earlier[row[key]]) for row in new[field] if row[key] in earlier]

    return {
        "wins": _difference(new["wins"], old["wins"]),
        "by_players": [{"players": a["players"], **_difference(a, b)} for a, b in matched("by_players", "players")],
        "by_subject": [
            {"id": a["id"], "title": a["title"], **_difference(a, b)} for a, b in matched("by_subject", "id")
        ],
        "pages": [
            {"id": a["id"], "title": a["title"], **{name: round(a[name] - b[name], 2) for name in ("turns", "wounds")}}
            for a, b in matched("pages", "id")
        ],
        "old": old,
    }


def _difference(new: Json, old: Json) -> Json:
    change = new["rate"] - old["rate"]
    low = change - math.hypot(new["rate"] - new["low"], interval_of(old)[1] - old["rate"])
    high = change + math.hypot(interval_of(new)[1] - new["rate"], old["rate"] - old["low"])
    return {
        "was": old["rate"],
        "now": new["rate"],
        "change": _rounded(change),
        "low": _rounded(low),
        "high": _rounded(high),
    }
