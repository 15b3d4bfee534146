"""Compiled phrases as sentences for the players, worded from the vocabulary."""

import re
from dataclasses import replace

from bookc.runtime import vocabulary as v
from bookc.runtime.messages.conditions import Atom, ConditionWords
from bookc.runtime.messages.labels import with_blanks
from bookc.runtime.messages.spelling import spell
from bookc.runtime.model import book as m
from bookc.runtime.model import lookup, titles
from bookc.runtime.model.memory import Memory
from bookc.runtime.model.row import Row
from bookc.runtime.registry import GAMES
from bookc.runtime.text import spoken

_OPTIONAL_PART = re.compile(r"\[([^\[\]]*)\]")
_SLOT = re.compile(r"\{(\w+)\}")
_GROUPS = {
    "active": "the active player",
    "bearer": "its bearer",
    "target": "the target",
    "this": "this card",
    "bookkeeper": "the bookkeeper",
}
_FIGURES = (_GROUPS["active"], _GROUPS["bearer"], _GROUPS["target"], _GROUPS["bookkeeper"])
_ONE_OF = {"avatars": "an avatar", "characters": "a character", "enemies": "an enemy", "spaces": "a space"}
_ONE = {"cards": "card", "dice": "die", "batteries": "battery", "@batteries": "battery"}
_IN_THE_PLURAL = {" is ": " are ", " has ": " have ", "Is ": "Are ", "Does ": "Do "}
_DENIED = {" is ": " is not ", " has ": " does not have "}
_OPPOSITES: dict[Row, Row] = {v.queries.ANY: v.queries.NO, v.queries.NO: v.queries.ANY}
_DONE_BY_ONESELF = (v.events.MOVE, v.events.ACT, v.events.TEST, v.events.ROLL)
_DONE_TO_THINGS = (v.events.REPAIR, v.events.GAIN, v.events.LOSE)
_PRICE = {"cost": "number", "paid": "thing"}
"""An action's event carries its trigger's cost."""
_AS_TYPED = ("label", "text")


def word(phrase: m.Phrase, book: m.Book, memory: Memory | None = None) -> str:
    """With a `memory`, the story's own numbers are filled in."""
    if own := own_words(phrase):
        return own
    if phrase.row == v.directions.CHANGE:
        value, variable = phrase.get("value"), lookup.changed_by(book, phrase)
        to = None if value is None else _argument(value, "value", "word", book, memory)
        to = titles.given_to_value(book.variable_by_id.get(variable), value) or to
        return _change(phrase.name("verb"), variable, to, book)
    said = _filled(phrase.row.says, phrase, book, memory)
    if phrase.row.kind == "event" and phrase.row != v.events.ACTION:
        return capitalized(said)
    return " ".join([said, *(sentence(rule, book, memory) for rule in phrase.phrases("rules"))])


def clause(event: m.Phrase, book: m.Book, memory: Memory | None = None) -> str:
    """An event, to follow `when` or `before`."""
    return _filled(uncapitalized(event.row.says), event, book, memory)


def sentence(phrase: m.Phrase, book: m.Book, memory: Memory | None = None) -> str:
    return own_words(phrase) or capitalized(word(phrase, book, memory))


def own_words(phrase: m.Phrase) -> str:
    """The writer's sentence in place of the phrase. An enemy's action keeps its numbers, and has its own under them."""
    return "" if phrase.row is v.properties.ACTION else phrase.name("says")


def capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]


def uncapitalized(text: str) -> str:
    return text[:1].lower() + text[1:]


def question(ask: m.Ask, book: m.Book) -> str:
    query = ask.query
    if isinstance(query, m.Phrase) and query.row.asks:
        return _filled(query.row.asks, query, book, None)
    if isinstance(query, m.Has):
        return f"Does anyone have {title_of(query.variable, book)}?"
    if isinstance(query, m.IsSet):
        return f"Is {_variable(query.variable, book)} set?"
    if isinstance(query, m.Count | str):
        return f"What is {_variable(query if isinstance(query, str) else query.variable, book)} now?"
    return f"Is it true that {_argument(query, '', '', book, None)}?"


def title_of(id: str, book: m.Book) -> str:
    named: m.Card | m.Page | None = book.card_by_id.get(id) or next(
        (page for page in book.pages if page.id == id), None
    )
    if isinstance(named, m.Page) and named.parts:
        return with_blanks(named.parts, book, lambda variable: f"[{_name(variable, book)}]")
    return (named and named.title) or spoken(id)


def thing(id: str, book: m.Book) -> str:
    """A variable, a card or a supply. A page's variable may have the id of one of its spaces."""
    variable = book.variable_by_id.get(id)
    return (variable and variable.title) or title_of(id, book)


def amount_of(count: int, id: str, book: m.Book) -> str:
    return f"{count} {_ONE[id] if count == 1 and id in _ONE else thing(id, book)}"


def in_a_sentence(variable: m.Variable) -> str:
    """A flag's title is often a sentence itself, so it is quoted."""
    return f"“{variable.title}”" if isinstance(variable, m.Flag) and variable.title else titles.of_variable(variable)


def _name(id: str, book: m.Book) -> str:
    return in_a_sentence(book.variable_by_id[id]) if id in book.variable_by_id else spoken(id)


def condition(test: m.Condition, book: m.Book, memory: Memory | None = None) -> str:
    return "".join(_Narrated(book, memory).condition(test))


def amount(value: m.Value, book: m.Book, memory: Memory | None = None) -> str:
    return "".join(_Narrated(book, memory).value(value))


class _Narrated(ConditionWords[str]):
    def __init__(self, book: m.Book, memory: Memory | None) -> None:
        self._book, self._memory = book, memory

    def negation(self, condition: m.Condition, holds: bool) -> list[str]:
        """A bracket that the writer negated is left as it was written."""
        if isinstance(condition, m.Has | m.IsSet | m.Is) or _can_be_denied(condition):
            return super().negation(condition, holds)
        return ["not (", *self.condition(condition), ")"]

    def is_compound(self, test: m.Condition) -> bool:
        return isinstance(test, m.All | m.AnyOf)

    def atom(self, atom: Atom, holds: bool) -> list[str]:
        book, memory = self._book, self._memory
        match atom:
            case m.Has() | m.IsSet() | m.Is():
                return [_held(atom, book, "" if holds else "not ")]
            case m.Phrase() if holds:
                return [word(atom, book, memory)]
            case m.Phrase() if atom.row in _OPPOSITES:
                return [word(replace(atom, row=_OPPOSITES[atom.row]), book, memory)]
            case m.Phrase():
                return [_filled(_swapped(atom.row.says, _DENIED), atom, book, memory)]
        return [spell(atom).replace("_", " ")]

    def condition(self, test: m.Condition, holds: bool = True) -> list[str]:
        # A comparison that is worded has yet to be made, so its numbers are named and not filled in.
        words = _Narrated(self._book, None) if isinstance(test, m.Compare) else self
        return ConditionWords.condition(words, test, holds)

    def value(self, value: m.Value) -> list[str]:
        if self._memory is not None and not self._book.needs_the_table(value):
            return [str(self._memory.number(value))]
        return super().value(value)

    def quantity(self, value: m.Count | m.Phrase) -> list[str]:
        book = self._book
        return [_name(value.variable, book) if isinstance(value, m.Count) else word(value, book, self._memory)]


def _can_be_denied(query: m.Condition) -> bool:
    if not isinstance(query, m.Phrase):
        return False
    return query.row in _OPPOSITES or not (query.get("not") or _is_plural(query.get("who")))


def change(statement: m.Put | m.Store, book: m.Book) -> str:
    if isinstance(statement, m.Store):
        return _change(statement.verb, statement.variable, amount(statement.value, book), book)
    if isinstance(book.variable_by_id.get(statement.variable), m.Item):
        return f"{'Gain' if statement.value else 'Lose'} {title_of(statement.variable, book)}."
    to = spoken(statement.value) if isinstance(statement.value, str) else None
    to = titles.given_to_value(book.variable_by_id.get(statement.variable), statement.value) or to
    return _change("clear" if statement.value is False else "set", statement.variable, to, book)


def _change(verb: str, variable: str, value: str | None, book: m.Book) -> str:
    by = "" if value is None else f" {'to' if verb == 'set' else 'by'} {value}"
    return f"{verb.capitalize()} {_variable(variable, book)}{by}."


def _held(atom: m.Has | m.IsSet | m.Is, book: m.Book, negation: str) -> str:
    if isinstance(atom, m.Has):
        return f"the party {'does not have' if negation else 'has'} {title_of(atom.variable, book)}"
    value = "set"
    if isinstance(atom, m.Is):
        value = titles.given_to_value(book.variable_by_id.get(atom.variable), atom.value) or title_of(atom.value, book)
    return f"{_name(atom.variable, book)} is {negation}{value}"


def _variable(id: str, book: m.Book) -> str:
    if book.rules != "story" and id.removeprefix("@") in GAMES[book.rules].dials and not _has_a_title(id, book):
        return f"the {spoken(id)} dial"
    card = book.card_by_id.get(id.rpartition("/")[0])
    return f"{_name(id, book)} (on {card.title})" if card else _name(id, book)


def _has_a_title(id: str, book: m.Book) -> bool:
    return id in book.variable_by_id and bool(book.variable_by_id[id].title)


def _filled(template: str, phrase: m.Phrase, book: m.Book, memory: Memory | None) -> str:
    slots = phrase.row.slots | _PRICE
    filled = {
        argument.name: _argument(argument.value, argument.name, slots[argument.name], book, memory)
        for argument in phrase.arguments
        if argument.name in slots
    }
    filled |= {
        slot: _this(phrase.at, book)
        for slot, said in filled.items()
        if said == _GROUPS["this"] and phrase.get(slot) == "this"
    }
    if phrase.row.kind == "event":
        filled = _of_one_event(phrase, filled, book, memory)
    elif phrase.row in _OPPOSITES:
        filled["group"] = _one_of(phrase.get("group"), filled["group"], article=phrase.row == v.queries.ANY)
    elif phrase.row.kind == "query" and _is_plural(phrase.get("who")):
        template = _swapped(template, _IN_THE_PLURAL)
    elif phrase.row == v.rolls.TESTING_AGAINST and _is_plural(phrase.get("group")):
        filled["group"] = _one_of(phrase.get("group"), filled["group"])
    elif phrase.row == v.effects.OPEN_TASK:
        filled["task"] = _task(phrase, book) or filled["task"]
    elif phrase.row is v.hands.DISCARD:
        one = "the" if phrase.get("end") or phrase.name("among") == "stored" else "1"
        filled.setdefault("amount", "all" if v.hands.discards_all(phrase) else one)
    elif phrase.row is v.hands.LIKE_ONE_ASIDE:
        filled["which"] = "the last" if phrase.get("last") or phrase.name("which") == "the" else "a"
    elif phrase.row is v.hands.WAS:
        filled["how"] = filled["how"].replace("drew", "drawn")
    if _is_plural(phrase.get("until")):
        filled["until"] = _one_of(phrase.get("until"), filled["until"])
    for slot in ("amount", "steps"):
        # In words, these would run into the noun that they count.
        given = phrase.get(slot)
        if isinstance(given, m.Sum | m.Phrase) and (memory is None or book.needs_the_table(given)):
            filled[slot] = f"({filled[slot]})"
    if own := phrase.name("own"):
        filled["kind"] = title_of(own, book)
    if "steps" in phrase.row.slots and filled.setdefault("steps", "1") == "1":
        template = template.replace("spaces", "space")
    if phrase.row is v.standing_rules.BONUS and not filled["amount"].startswith("-"):
        filled["amount"] = f"+{filled['amount']}" if filled["amount"].isdecimal() else f"Add {filled['amount']}"
    if filled.get("amount") == "1":
        template = template.replace("wounds", "wound")
    for count, counted in (("amount", "thing"), ("cost", "paid")):
        if filled.get(count) == "1" and counted in filled:
            filled[counted] = _ONE.get(phrase.name(counted), filled[counted])
    for slot, said in filled.items():
        if said in _FIGURES:
            template = template.replace(f"at {{{slot}}}", f"in {{{slot}}}'s space")
    kept = _OPTIONAL_PART.sub(lambda part: part[1] if filled.keys() >= set(_SLOT.findall(part[1])) else "", template)
    unnamed = {"by": "someone", "whom": "something" if phrase.row in _DONE_TO_THINGS else "someone"}
    return _SLOT.sub(lambda slot: (unnamed | filled).get(slot[1], ""), kept)


def _this(at: m.Place, book: m.Book) -> str:
    """What stands on the map isn't a card to players. `this` is the last card that was declared above it."""
    above = (card for card in book.card_by_id.values() if card.at.file == at.file and card.at.line <= at.line)
    owner = max(above, key=lambda card: card.at.line, default=None)
    return f"this {owner.kind}" if owner and owner.kind in ("token", "figure", "border") else _GROUPS["this"]


def _of_one_event(event: m.Phrase, filled: dict[str, str], book: m.Book, memory: Memory | None) -> dict[str, str]:
    """An event befalls one member of a group at a time."""
    if event.row == v.directions.BEFORE:
        return {"event": clause(event.phrases("event")[0], book, memory)}
    filled = {
        slot: _one_of(event.get(slot), said) if _is_plural(event.get(slot)) else said for slot, said in filled.items()
    }
    filled = {
        slot: re.sub("^everyone", "anyone", said) if slot in ("by", "whom") else said for slot, said in filled.items()
    }
    if event.row in _DONE_BY_ONESELF and "by" in filled and "whom" not in filled:
        filled["whom"] = filled.pop("by")
    return filled


def _one_of(group: m.Given | None, said: str, article: bool = True) -> str:
    if not _is_plural(group):
        return re.sub("^any everyone", "anyone", f"any {said}") if article else re.sub("^everyone", "one", said)
    other, plural = ("other ", said.split()[1]) if said.startswith("other ") else ("", said.split()[0])
    indefinite, noun = _ONE_OF[plural].split()
    opening = ("another " if other else f"{indefinite} ") if article else other
    return opening + noun + said.removeprefix(other + plural)


def _is_plural(group: m.Given | None) -> bool:
    return (group.name("what") if isinstance(group, m.Phrase) else group) in tuple(_ONE_OF)


def _swapped(template: str, swaps: dict[str, str]) -> str:
    for old, new in swaps.items():
        template = template.replace(old, new)
    return template


def _task(opening: m.Phrase, book: m.Book) -> str | None:
    """Its label and its test, unless pages differ on what a task of that name is."""
    events = (offer.event for page in book.pages for offer in page.actions if offer.event)
    tasks = (event for event in events if event.row == v.events.TASK and event.name("task") == opening.name("task"))
    found = {_filled("{label} ({attribute} {difficulty}[, at {at}])", task, book, None) for task in tasks}
    return found.pop() if len(found) == 1 else None


def _argument(value: m.Given, name: str, kind: str, book: m.Book, memory: Memory | None) -> str:
    if isinstance(value, m.Listed):
        items = [_argument(item, name, kind, book, memory) for item in value.items]
        return (" " if kind.endswith("*") else ", ").join(items)
    if isinstance(value, bool):
        return name
    if isinstance(value, str):
        if kind in _AS_TYPED or (kind == "word" and name == "title"):
            return value
        if kind.startswith(("space", "member")) and value in book.space_titles:
            return book.space_titles[value]
        if kind.startswith("thing") and _has_a_title(value, book):
            return thing(value, book)
        is_plain = kind.startswith(("space", "word", "tag", "attribute", "roll", "deed")) or "|" in kind
        return spoken(value) if is_plain else _GROUPS.get(value) or title_of(value, book)
    if isinstance(value, m.Value):
        return amount(value, book, memory)
    return condition(value, book, memory)
