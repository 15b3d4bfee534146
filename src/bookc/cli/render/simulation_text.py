"""A simulation's results, for the terminal."""

from collections.abc import Callable, Sequence

from rich.cells import cell_len

from bookc.cli.render.terminal import Terminal
from bookc.dsl.wording import counted
from bookc.simulation.summary import Json, interval_of, won_in_words
from bookc.simulation.tally import subject_of

_MOST_ROWS = 25
_MOST_FAULTS = 10
_NOTABLE_CHANGE = 0.3


def players(row: Json) -> str:
    return counted(row["players"], "player") if "players" in row else "the bot"


def show(terminal: Terminal, run: Json, replay: Callable[[Json], str]) -> None:
    wins, length, is_a_story = run["wins"], run["length"], run["rules"] == "story"
    where = f", on {run['page'].removesuffix('.start')} alone" if run["page"] else ""
    terminal.say(f"{run['book']}: {counted(run['games'], 'game')} by the {run['bot']} bot{where}", "bold")
    if run["interrupted"]:
        terminal.say("Interrupted: these are the games that had finished.", "yellow")
    if not run["games"]:
        return
    if run["goal"]:
        terminal.say(f"The page's goal: {run['goal']}.")
    if run["bot_lost"]["count"]:
        terminal.say(f"The bot {_lost(run)}.", "bold", "yellow")
        terminal.say(
            "Those say nothing of the book, so each rate is given as a range: they might have gone either way."
        )
    terminal.say(f"Won {won_in_words(wins)} ({_interval(wins)}, with 95% confidence).")
    unit = "answers" if is_a_story else "turns"
    usual = f"four in five took {length['tenth']} to {length['ninetieth']}"
    terminal.say(f"The median game took {length['median']:.0f} {unit}; {usual}.")
    if campaigns := run["campaigns"]:
        terminal.say(
            f"Campaigns: {campaigns['won']} won, {campaigns['lost']} lost, {campaigns['unsettled']} unsettled."
        )
    _table(terminal, ("Players", "Games", "Won", "95%"), [_rated(players(row), row) for row in run["by_players"]])
    _table(
        terminal,
        (subject.heading if (subject := subject_of(run["rules"])) else "", "Games", "Won", "95%"),
        [_rated(row["title"], row) for row in run["by_subject"]],
    )
    _table(
        terminal,
        ("Lost by", "Games", "For example"),
        [(row["cause"], row["count"], _flags(row["example"])) for row in run["losses"]],
    )
    lost = run["bot_lost"]["pages"]
    _table(
        terminal,
        ("The bot lost its way on", "Games", "For example"),
        [(row["title"], row["count"], _flags(row["example"])) for row in lost],
    )
    pages = [
        (p["title"], p["visits"], f"{p['turns']:.1f}", f"{p['wounds']:.1f}", f"{p['defeats']:.2f}")
        for p in run["pages"]
    ]
    _table(
        terminal,
        ("Page, for each visit", "Visits", unit.capitalize(), "Wounds", "Defeats")[: 3 if is_a_story else 5],
        pages,
    )
    tests = [_rated(f"{test['name']} {_place(test['at'])}".strip(), test) for test in run["tests"]]
    _table(terminal, ("Test, hardest first", "Taken", "Passed", "95%"), tests)
    seldom = [(f"{text['name']} {_place(text['at'])}", text["games"] or "never") for text in run["seldom_read"]]
    _table(terminal, ("Seldom or never read", "Games"), seldom)
    if "against" in run:
        _comparison(terminal, run["against"])
    if to_watch := [*lost, *run["losses"]]:
        terminal.say(f"\nTo watch a game, give its seed: {replay(to_watch[0]['example'])}", "dim")
    _faults(terminal, run, replay)


def _lost(run: Json) -> str:
    lost = run["bot_lost"]
    where = f"{'mostly ' * (len(lost['pages']) > 1)}on page `{lost['pages'][0]['id']}`"
    return f"lost its way in {lost['count']:,} of {counted(run['games'], 'game')}, {where}"


def _faults(terminal: Terminal, run: Json, replay: Callable[[Json], str]) -> None:
    if run["faults"]:
        terminal.say(f"\n{counted(len(run['faults']), 'game')} stalled or broke:", "bold", "red")
    for fault in run["faults"][:_MOST_FAULTS]:
        terminal.say(f"  {fault['message']}\n    {replay(fault)}")
    if more := len(run["faults"][_MOST_FAULTS:]):
        terminal.say(f"  and {more:,} more, which --format json lists")
    for missed in run["missed"]:
        terminal.say(f"Off balance: {missed}.", "bold", "red")
    for undecided in run["undecided"]:
        terminal.say(f"Undecided: {undecided}.", "bold", "yellow")


def _comparison(terminal: Terminal, against: Json) -> None:
    named = [
        ("All games", against["wins"]),
        *((players(row), row) for row in against["by_players"]),
        *((row["title"], row) for row in against["by_subject"]),
    ]
    rows = [
        (
            name,
            f"{r['was']:.0%}",
            f"{r['now']:.0%}",
            f"{r['change'] * 100:+.0f}",
            f"{r['low'] * 100:+.0f} to {r['high'] * 100:+.0f}",
        )
        for name, r in named
    ]
    _table(terminal, ("Against the old version", "Was", "Now", "Points", "95%"), rows)
    if against["old"]["bot_lost"]["count"]:
        terminal.say(f"In the old version, the bot {_lost(against['old'])}.", "yellow")
    moved = [page for page in against["pages"] if max(abs(page["turns"]), abs(page["wounds"])) >= _NOTABLE_CHANGE]
    _table(
        terminal,
        ("Pages that changed", "Turns", "Wounds"),
        [(p["title"], f"{p['turns']:+.1f}", f"{p['wounds']:+.1f}") for p in moved],
    )


def _flags(game: Json) -> str:
    """A seed is another game with another number of players."""
    number = f"game {game['game']} of " * (game["game"] > 1)
    return f"{number}--seed {game['seed']}" + (f" --players {game['players']}" if game["players"] else "")


def _rated(name: str, row: Json) -> tuple[object, ...]:
    return name, row["of"], won_in_words(row), _interval(row)


def _interval(row: Json) -> str:
    low, high = interval_of(row)
    return f"{low:.0%} to {high:.0%}"


def _place(at: Json | None) -> str:
    return f"({at['file']}:{at['line']})" if at else ""


def _table(terminal: Terminal, heading: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    if not rows:
        return
    lines = [
        heading,
        *([f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in row] for row in rows[:_MOST_ROWS]),
    ]
    widths = [max(cell_len(line[column]) for line in lines) for column in range(len(heading))]
    terminal.say()
    for line in lines:
        first = line[0] + " " * (widths[0] - cell_len(line[0]))
        cells = (cell.rjust(width) for cell, width in zip(line[1:], widths[1:], strict=False))
        terminal.say("  ".join((first, *cells)), *["bold"] * (line is heading))
    if more := len(rows[_MOST_ROWS:]):
        terminal.say(f"and {more:,} more, which --report and --format json list", "dim")
