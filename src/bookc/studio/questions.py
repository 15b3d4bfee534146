"""The pending question, with all that lets a click on the board answer it."""

from collections import Counter
from functools import reduce
from operator import and_

from bookc.runtime.messages import events as e
from bookc.runtime.messages.wording import thing
from bookc.runtime.session.engine import Engine
from bookc.runtime.session.game import Game
from bookc.runtime.table.state.decisions import Decision, Option
from bookc.studio.builds import Build, Json

_AIMED_BY = {"move": "move", "melee": "target", "ranged": "target"}
"""The actions that go on to ask where or at whom, each with the id of that question."""
_FRAME_ASKS = {
    "@players": "How many are playing?",
    "@mission": "Choose the main mission.",
    "@mission side": "Choose a side mission.",
    "@travel": "Where does the party go?",
    "@nexus": "Which comazone do you enter?",
    "@totem": "Which totem?",
}


def question_of(game: Game | Engine, build: Build) -> Json | None:
    """A choice's `answers` are given in turn. A shortcut is a choice that is on the board but not in the menu."""
    question = game.question
    if question is None:
        return None
    shown: Json = {
        "kind": question.kind,
        "id": question.id,
        "prompt": _FRAME_ASKS.get(question.id) or question.prompt,
        "seat": None,
        "shortcuts": [],
        "committed": [],
    }
    if isinstance(game, Engine) and isinstance(question, Decision):
        shown |= {"seat": question.seat, "choices": [_choice(option) for option in question.options]}
        shown |= {"shortcuts": _shortcuts(game, question), "committed": _committed(question)}
    elif isinstance(question, e.Question):
        shown |= _narrated(question, game, build)
    _point_at_the_frame(shown, build)
    return shown


def _choice(option: Option, *before: str) -> Json:
    # An opening card's `pay` shows all that could follow it, and a move's only the cheapest way.
    takes = () if option.verb == "move" else option.pay[:1] if option.verb == "open" else option.pay
    fields = {name: getattr(option, name) for name in ("label", "verb", "space", "piece", "card", "odds", "note")}
    return fields | {"answers": [*before, option.label], "takes": takes}


def _shortcuts(engine: Engine, question: Decision) -> list[Json]:
    """Found by taking each such action and taking it back."""
    found = []
    for action in question.options if question.id == "action" else ():
        if action.verb in _AIMED_BY and action.space is None and action.piece is None:
            engine.answer(action.label)
            following = engine.question
            engine.undo()
            if following and following.id == _AIMED_BY[action.verb]:
                found += [
                    _choice(option, action.label) | {"label": f"{action.label}: {option.label}"}
                    for option in following.options
                ]
    return found


def _committed(question: Decision) -> list[str]:
    """The card that opened a test is still in the hand while more are chosen."""
    if not question.options or any(option.verb != "play" for option in question.options):
        return []
    return list(reduce(and_, (Counter(option.pay) for option in question.options)).elements())


def _narrated(question: e.Question, game: Game | Engine, build: Build) -> Json:
    answers = question.answers
    if answers and isinstance(answers[0], int):
        return {"choices": [], "range": [answers[0], answers[-1]]}
    offers = (offer for each in build.narration["pages"] if each["id"] == game.page for offer in each["offers"])
    spaces = {offer["label"]: offer["space"] for offer in offers} if question.kind == "action" else {}
    choices = []
    for index, answer in enumerate(map(str, answers)):
        cost = question.costs[index] if question.costs else None
        note = f"costs {cost.amount} {thing(cost.variable, build.book)}" if cost else ""
        choice = _choice(Option(answer, space=spaces.get(game.as_written(answer)), note=note))
        if question.happenings:
            choice["label"] = question.happenings[index]
        choices.append(choice | {"last_resort": bool(question.last_resorts and question.last_resorts[index])})
    choices.sort(key=lambda choice: choice["last_resort"])
    if question.kind == "test":
        return {"choices": choices, "prompt": f"Test {question.prompt}. How did it go?"}
    return {"choices": choices} | ({"prompt": "What happens?"} if any(question.reports) else {})


def _point_at_the_frame(shown: Json, build: Build) -> None:
    """The frame's options are only labels, though they stand for places on the travel map and for cards."""
    if shown["id"] == "@travel":
        spaces = {journey["label"]: journey["space"] for journey in build.narration["journeys"]}
        for choice in shown["choices"]:
            choice["space"] = spaces.get(choice["answers"][0])
    elif shown["id"] in _FRAME_ASKS:
        cards = {card["title"]: card for card in build.narration["cards"] if card["kind"] in ("mission", "comazone")}
        for choice in shown["choices"]:
            if card := cards.get(choice["answers"][0]):
                choice.update(card=card["id"], note=choice["note"] or card["errand"])
