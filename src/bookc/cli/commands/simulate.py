"""`bookc simulate`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from bookc.cli.commands.shared import Force, Packs, refusals


class Skill(StrEnum):
    competent = "competent"
    random = "random"


class Format(StrEnum):
    text = "text"
    json = "json"


def simulate(
    path: Annotated[Path, typer.Argument(help="A .book file, a book's folder, or a compiled book.json.")] = Path(),
    games: Annotated[int, typer.Option(metavar="N", min=1, help="How many games to play in all.")] = 200,
    players: Annotated[
        str | None, typer.Option(metavar="2,3,4", help="The player counts to share them among; by default, all.")
    ] = None,
    bot: Annotated[Skill, typer.Option(help="Who plays.")] = Skill.competent,
    seed: Annotated[int, typer.Option(metavar="N", help="The first game's seed.")] = 1,
    jobs: Annotated[int | None, typer.Option(metavar="N", min=1, help="Processes; by default, one a core.")] = None,
    page: Annotated[str | None, typer.Option("--page", metavar="PAGE", help="Try this page alone.")] = None,
    settings: Annotated[
        list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Start with this value.")
    ] = None,
    against: Annotated[
        Path | None, typer.Option(metavar="OLD", help="Compare with this version, on the same seeds.")
    ] = None,
    expect_win: Annotated[
        str | None, typer.Option(metavar="40..70", help="Fail unless each player count wins this percentage.")
    ] = None,
    format: Annotated[Format, typer.Option(help="How to print the results.")] = Format.text,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="Also write a report, with plots and heat maps.")
    ] = None,
    packs: Packs = None,
    force: Force = False,
) -> None:
    """Have a bot play many games, and report how they went."""
    from bookc.cli import opening, simulating

    with refusals():
        values = opening.values_in(settings or [])
        run = simulating.SimulationOptions(games, simulating.counts_in(players), seed, bot.value, page, values, jobs)
        expected = simulating.range_in(expect_win)
        raise typer.Exit(
            simulating.simulate(path, packs or [], run, against, expected, format == Format.json, report, force)
        )
