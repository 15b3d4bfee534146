"""What the page can ask a desk to do."""

from collections.abc import Callable
from types import NoneType
from typing import Any

from bookc.runtime.errors import BookcError
from bookc.studio.builds import Json
from bookc.studio.desk import Desk, new_seed
from bookc.studio.paragraphs import place_of
from bookc.studio.plays import PlayOptions


def field(asked: Json, name: str, *types: type) -> Any:
    value = asked.get(name)
    if type(value) not in types:
        raise BookcError(f"the request's `{name}` is missing, or of the wrong type")
    return value


def _start(desk: Desk, asked: Json) -> None:
    seed = field(asked, "seed", int, NoneType)
    desk.start(
        PlayOptions(
            seed=new_seed() if seed is None else seed,
            players=field(asked, "players", int, NoneType),
            start=field(asked, "start", str, NoneType),
            values=field(asked, "values", dict, NoneType) or {},
            narrator=bool(field(asked, "narrator", bool, NoneType)),
        )
    )


COMMANDS: dict[str, Callable[[Desk, Json], object]] = {
    "start": _start,
    "answer": lambda desk, asked: desk.answer(field(asked, "scene", int), field(asked, "answers", list)),
    "rewind": lambda desk, asked: desk.rewind(field(asked, "scene", int), field(asked, "kept", int)),
    "replay": lambda desk, asked: desk.replay_page(field(asked, "scene", int)),
    "restore": lambda desk, _: desk.restore(),
    "discard": lambda desk, _: desk.discard(),
    "bot": lambda desk, asked: desk.let_the_bot_play(field(asked, "scene", int)),
    "keep": lambda desk, _: desk.keep(),
    "paragraph": lambda desk, asked: place_of(desk.playable, field(asked, "text", str), field(asked, "page", str)),
    "witness": lambda desk, asked: desk.tour_witness(field(asked, "key", str), field(asked, "made", int)),
    "walkthrough": lambda desk, asked: desk.tour_walkthrough(field(asked, "key", str), field(asked, "made", int)),
    "step": lambda desk, asked: desk.go_in_tour(field(asked, "made", int)),
    "leave": lambda desk, _: desk.leave_tour(),
}
