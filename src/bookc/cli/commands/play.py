"""`bookc play`."""

from pathlib import Path
from typing import Annotated

import typer

from bookc.cli.commands.shared import Force, Packs, refusals
from bookc.cli.commands.simulate import Skill


def play(
    path: Annotated[Path, typer.Argument(help="A .book file, a book's folder, or a compiled book.json.")] = Path(),
    seed: Annotated[int | None, typer.Option(metavar="N", help="Roll the same dice every time.")] = None,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Resume from this file, and save after every move.")
    ] = None,
    start: Annotated[str | None, typer.Option("--from", metavar="PAGE.ENTRY", help="Start here instead.")] = None,
    settings: Annotated[
        list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Start with this value.")
    ] = None,
    record: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Add the play to this file, as a walkthrough.")
    ] = None,
    walkthrough: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Make this file's moves first, and play on from there.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Speak JSON lines, for another frontend.")] = False,
    narrator: Annotated[
        bool, typer.Option("--narrator", help="Narrate a board book, while you roll and move at the table.")
    ] = False,
    players: Annotated[int | None, typer.Option(metavar="N", help="Set each board game up for N players.")] = None,
    packs: Packs = None,
    bot: Annotated[Skill | None, typer.Option(help="Have a bot play to the end, and print what happens.")] = None,
    games: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Stop the bot after N games of a campaign.")
    ] = None,
    force: Force = False,
) -> None:
    """Play a book. A board book is played by the full rules, unless you give --narrator."""
    from bookc.cli import opening
    from bookc.cli.play import playing

    with refusals():
        options = playing.PlayOptions(
            seed,
            save,
            start,
            opening.values_in(settings or []),
            record,
            walkthrough,
            as_json,
            narrator,
            players,
            packs or [],
            bot.value if bot else None,
            games,
            force,
        )
        raise typer.Exit(playing.play(path, options))
