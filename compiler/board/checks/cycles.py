"""Triggers that set each other off, with no choice or chance to stop them."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from bookc.compiler.board.analysis.bodies import may_leave, sure_statements
from bookc.compiler.board.analysis.graphs import strong_components
from bookc.compiler.board.analysis.supply import Supply
from bookc.compiler.board.analysis.survey import Holder, Survey, only, phrases_in, tags_of
from bookc.compiler.board.draft import DraftPage, event_of, named
from bookc.dsl.diagnostic import Code, Diagnostic, Location, label
from bookc.runtime import vocabulary as v
from bookc.runtime.messages.spelling import spell
from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from bookc.runtime.model.row import Row

TRIGGER_CYCLE = Code(
    "trigger-cycle",
    "error",
    meaning="""
        What this trigger does sets it off again, by itself or through other triggers, and no `once`, cost, choice or
        changing condition stops that. Gaining, losing, moving, attacking and wounding are events whoever brings them
        about.
    """,
    example="""
        book "Example"
          rules aftermath
          start hall
          draft
        status dizzy
          on gain this: bearer loses dizzy
        page hall
          map
            | a
            space a floor: start
          entry start: active becomes dizzy
          on lose dizzy: active becomes dizzy
          on threat: end loss
    """,
    fix="Say `once per turn` on one of them, or guard it with a flag that it sets.",
)
_EVENTS: dict[Row, str] = {
    **dict.fromkeys((v.effects.GAIN, v.effects.GAINS, v.effects.BECOMES, v.effects.DISCOVER), "gain"),
    **dict.fromkeys((*v.effects.LOSING, v.effects.REMOVE), "lose"),
    **dict.fromkeys(v.effects.MOVES, "move"),
    v.effects.ATTACK: "attack",
    v.effects.TAKES: "wound",
}
_HARMS = ("attack", "wound")
_OPPOSITE = {"gain": "lose", "lose": "gain"}
_PARTY, _ANYONE = "@party", "@anyone"
_FIGURE_KINDS = ("avatar", "character", "enemy", "demon")


class _Event(NamedTuple):
    name: str
    about: str
    """The card that is gained or lost, or the space that is moved to."""
    who: str
    """A figure's card, a tag, `enemies`, or one of the two above."""
    conditions: tuple[m.Condition, ...] = ()


class _Listener(NamedTuple):
    trigger: m.Trigger
    holder: Holder
    hears: _Event
    causes: tuple[_Event, ...]


def trigger_cycles(survey: Survey) -> Iterator[Diagnostic]:
    graph = _Graph(survey)
    said = set[m.Trigger]()
    for page in (None, *survey.draft.pages):
        for cycle in graph.cycles(page):
            triggers = sorted((each.trigger for each in cycle), key=lambda trigger: trigger.at)
            if said.isdisjoint(triggers):
                said.update(triggers)
                yield _report(triggers, any(each.hears.name in _HARMS for each in cycle))


def _report(triggers: list[m.Trigger], attacks: bool) -> Diagnostic:
    what = "this trigger sets itself off" if len(triggers) == 1 else "these triggers set each other off"
    return TRIGGER_CYCLE.at(
        triggers[0].at,
        f"play goes round here: {what} {'until someone is defeated' if attacks else 'for ever'}",
        related=tuple(label(each.at, "this is part of the round") for each in triggers[1:5]),
        help=TRIGGER_CYCLE.fix,
        covers=tuple(Location(*each.at) for each in triggers),
    )


class _Graph:
    """An edge says that one trigger surely sets off another. What is in doubt is left out."""

    def __init__(self, survey: Survey) -> None:
        self.survey, self.draft = survey, survey.draft
        heard = [
            (trigger, holder)
            for holder in Supply(survey).in_play()
            for trigger in only(m.Trigger, survey.under[holder])
            if event_of(trigger).row.name in _EVENTS.values()
        ]
        self._bodies = {trigger: survey.with_entries_read(survey.nodes(trigger.body)) for trigger, _ in heard}
        run = [node for body in self._bodies.values() for node in body]
        self._changing = {each.variable for each in run if isinstance(each, m.Put | m.Store)}
        self._changing |= {id for each in only(m.Do, run) for id in (each.effect.name("thing"), _card_of(each.effect))}
        self._listeners: dict[tuple[DraftPage | None, str, str], list[_Listener]] = defaultdict(list)
        self._on_page: dict[DraftPage | None, list[_Listener]] = defaultdict(list)
        self._stopped = set[tuple[DraftPage | None, str, str]]()
        for trigger, holder in heard:
            self._add(trigger, holder)

    def _add(self, trigger: m.Trigger, holder: Holder) -> None:
        event, header, body = event_of(trigger), trigger.header, self._bodies[trigger]
        name, page = event.row.name, holder if isinstance(holder, DraftPage) else None
        about, who, rest = ("whom", "by", "at") if name in _OPPOSITE else ("at", "whom", "by")
        subject = self._card(named(event.get(about)), holder)
        ends = any(isinstance(node, m.End) for node in body)
        if trigger.per is None and (ends or phrases_in(body, v.effects.CANCEL)):
            self._stopped.add((page, name, subject))
        narrowed = any(event.get(slot) and not named(event.get(slot)) for slot in (about, who)) or event.get(rest)
        condition = header.get("if")
        conditions = (condition,) if isinstance(condition, m.Condition) else ()
        if narrowed or trigger.per or header.get("optional") or header.get("paid") or ends:
            return
        hears = _Event(name, subject, self._figure(named(event.get(who)), holder, _ANYONE) or _ANYONE)
        if isinstance(holder, m.Card) and holder.kind in ("enemy", "demon") and not event.arguments:
            return  # Its own moves and attacks.
        causes = tuple(self._causes(trigger.body, holder, hears, conditions)) if self._are_fixed(conditions) else ()
        own = holder.id if isinstance(holder, m.Card) else ""
        if causes and (subject == own or not any(each[:2] == ("lose", own) for each in causes)):
            listener = _Listener(trigger, holder, hears, causes)
            self._listeners[page, name, subject].append(listener)
            self._on_page[page].append(listener)

    def _are_fixed(self, conditions: tuple[m.Condition, ...]) -> bool:
        """Whether nothing that such triggers do can change them."""
        nodes = self.survey.nodes(*conditions)
        tested = (variable for condition in conditions for variable in tree.variables_in(condition))
        moving = any(isinstance(node, m.Phrase | m.Seen | m.FirstTime) for node in nodes)
        return not moving and self._changing.isdisjoint(tested)

    def _causes(
        self, block: m.Block, holder: Holder, hears: _Event, conditions: tuple[m.Condition, ...]
    ) -> Iterator[_Event]:
        for statement in sure_statements(self.survey, block):
            if isinstance(statement, m.If):
                earlier = conditions
                for arm in tree.arms(statement):
                    own = (arm.condition,) if isinstance(arm, m.Branch) else ()
                    if not self._are_fixed(own):
                        break
                    # An entry that it leads to might lead back here.
                    if not any(map(may_leave, arm.body)):
                        yield from self._causes(arm.body, holder, hears, earlier + own)
                    earlier += tuple(m.Not(each, each.at) for each in own)
            elif isinstance(statement, m.Put) and statement.variable in self.draft.cards:
                yield _Event("gain" if statement.value else "lose", statement.variable, _PARTY, conditions)
            elif isinstance(statement, m.Do) and (name := _EVENTS.get(statement.effect.row)):
                effect = statement.effect
                group = effect.get("who") or effect.get("whom")
                who = self._figure(named(group) if group else "bearer", holder, hears.who)
                about = self._card(_card_of(effect), holder) if name in _OPPOSITE else named(effect.get("to"))
                if who and (name in _HARMS or about in self.draft.cards or (name == "move" and "." in about)):
                    yield _Event(name, about, who, conditions)

    def _card(self, name: str, holder: Holder) -> str:
        return holder.id if name == "this" and isinstance(holder, m.Card) else name

    def _figure(self, name: str, holder: Holder, target: str) -> str:
        if name in ("bearer", "this") and isinstance(holder, m.Card) and holder.kind in _FIGURE_KINDS:
            return holder.id
        if name in ("bearer", "this", "active", "everyone", self.draft.game.figures):
            return _PARTY
        return target if name == "target" else name

    def _names_of(self, name: str) -> set[str]:
        """All that it answers to."""
        if (card := self.draft.cards.get(name)) is None:
            return {name}
        side = {"enemy": "enemies", "demon": "enemies", "avatar": _PARTY, "character": _PARTY}.get(card.kind, name)
        return {name, side, *tags_of(card)}

    def _hearing(self, event: _Event, page: DraftPage | None) -> Iterator[_Listener]:
        subjects = sorted({"", *self._names_of(event.about)})
        keys = [(where, event.name, about) for where in dict.fromkeys((page, None)) for about in subjects]
        is_stopped = not self._stopped.isdisjoint(keys)
        for listener in (each for key in keys for each in self._listeners.get(key, ())):
            who, holder = listener.hears.who, listener.holder
            same = _ANYONE in (who, event.who) or who in self._names_of(event.who) or event.who in self._names_of(who)
            elsewhere = page and isinstance(holder, m.Card) and holder.kind == "comazone" and holder.id != page.comazone
            if same and not elsewhere and (listener.trigger.header.get("before") or not is_stopped):
                yield listener

    def cycles(self, page: DraftPage | None) -> Iterator[list[_Listener]]:
        """Those that the page's triggers lead into or, for None, those that need no page's."""
        edges: list[tuple[_Listener, _Event, _Listener]] = []
        pending, seen = list(self._on_page[page]), set(self._on_page[page])
        for listener in pending:
            for event in listener.causes:
                for other in self._hearing(event, page):
                    edges.append((listener, event, other))
                    pending += [] if other in seen else [other]
                    seen.add(other)
        groups = [edges] if edges else []
        while groups:
            for component in _components(groups.pop()):
                listeners = list(dict.fromkeys(listener for listener, _, _ in component))
                done = {event[:2] for listener in listeners for event in listener.causes}
                lasting = [edge for edge in component if self._can_recur(edge[1], done)]
                if len(lasting) < len(component):
                    groups.append(lasting)
                elif any(map(_can_hear_again, listeners)) and _agree(component):
                    yield listeners

    def _can_recur(self, event: _Event, done: set[tuple[str, str]]) -> bool:
        """A card can't be gained twice unless it is lost between, nor a space moved to unless it is left."""
        if event.name == "move":
            return any(name == "move" and space != event.about for name, space in done)
        if event.name in _HARMS or (event.name == "gain" and self.draft.cards[event.about].kind == "token"):
            return True
        return (_OPPOSITE[event.name], event.about) in done


_Edges = list[tuple[_Listener, _Event, _Listener]]


def _can_hear_again(listener: _Listener) -> bool:
    """A `before` trigger doesn't hear of what it brings about itself, but that of a token's next copy does."""
    holder = listener.holder
    of_a_new_token = isinstance(holder, m.Card) and holder.kind == "token" and listener.hears[:2] == ("gain", holder.id)
    return of_a_new_token or not listener.trigger.header.get("before")


def _card_of(effect: m.Phrase) -> str:
    return effect.name("thing") or effect.name("status") or effect.name("discovery") or effect.name("what")


def _components(edges: _Edges) -> list[_Edges]:
    component = strong_components((one.trigger, other.trigger) for one, _, other in edges)
    inside: dict[int, _Edges] = defaultdict(list)
    for edge in edges:
        if component[edge[0].trigger] == component[edge[2].trigger]:
            inside[component[edge[0].trigger]].append(edge)
    return list(inside.values())


def _agree(edges: _Edges) -> bool:
    """Different conditions on one variable might never hold together."""
    conditions = {spell(each): set(tree.variables_in(each)) for _, event, _ in edges for each in event.conditions}
    return all(one.isdisjoint(other) for one, other in combinations(conditions.values(), 2))
