"""What the page can ask a desk to do."""

from collections.abc import Callable
from types import NoneType
from typing import Any

from bookc.runtime.errors import BookcError
from bookc.studio.builds import Json
from bookc.studio.desk import Desk, new_seed
from bookc.studio.paragraphs import place_of
from bookc.studio.plays import PlayOptions


def _field(asked: Json, name: str, *types: type) -> Any:
    value = asked.get(name)
    if type(value) not in types:
        raise BookcError(f"the request's `{name}` is missing, or of the wrong type")
    return value


def _start(desk: Desk, asked: Json) -> None:
    seed = _field(asked, "seed", int, NoneType)
    desk.start(
        PlayOptions(
            seed=new_seed() if seed is None else seed,
            players=_field(asked, "players", int, NoneType),
            start=_field(asked, "start", str, NoneType),
            values=_field(asked, "values", dict, NoneType) or {},
            narrator=bool(_field(asked, "narrator", bool, NoneType)),
        )
    )


COMMANDS: dict[str, Callable[[Desk, Json], object]] = {
    "start": _start,
    "answer": lambda desk, asked: desk.answer(_field(asked, "scene", int), _field(asked, "answers", list)),
    "rewind": lambda desk, asked: desk.rewind(_field(asked, "scene", int), _field(asked, "kept", int)),
    "replay": lambda desk, asked: desk.replay_page(_field(asked, "scene", int)),
    "restore": lambda desk, _: desk.restore(),
    "discard": lambda desk, _: desk.discard(),
    "bot": lambda desk, asked: desk.let_the_bot_play(_field(asked, "scene", int)),
    "keep": lambda desk, _: desk.keep(),
    "paragraph": lambda desk, asked: place_of(desk.playable, _field(asked, "text", str), _field(asked, "page", str)),
    "witness": lambda desk, asked: desk.tour_witness(_field(asked, "key", str), _field(asked, "made", int)),
    "walkthrough": lambda desk, asked: desk.tour_walkthrough(_field(asked, "key", str), _field(asked, "made", int)),
    "step": lambda desk, asked: desk.go_in_tour(_field(asked, "made", int)),
    "leave": lambda desk, _: desk.leave_tour(),
}
