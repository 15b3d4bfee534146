"""The names and labels of each kind that can be written in one place."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from bookc.compiler.catalog import CODES
from bookc.dsl.parsing.tokens import Lexeme
from bookc.lsp.labels import labels_in
from bookc.lsp.mentions import Family
from bookc.lsp.names import Name, Names
from bookc.lsp.places import Place
from bookc.lsp.rule_words import LIFETIMES, SITUATIONS, builtins_of
from bookc.runtime.text import fold, quoted
from bookc.runtime.vocabulary.declarations import CARDS

_ITEMS = ("item", "totem", "discovery", "vehicle", "structure", "environment")
_THINGS = (*_ITEMS, "status", "ability", "influence", "token")
_ANY_NEW_NAME = ("location", "new_tag", "class", "setting_value")


class Candidate(NamedTuple):
    text: str
    what: str
    declared: Name | None = None


class Candidates:
    def __init__(self, names: Names, place: Place, lexemes: Sequence[Lexeme]) -> None:
        self.names, self.place, self.lexemes = names, place, lexemes
        self._keys: dict[tuple[str, int], set[str]] = {}

    def fits(self, kind: str, index: int) -> bool:
        if (kind, index) not in self._keys:
            self._keys[kind, index] = {fold(candidate.text) for candidate in self.of(kind, index)}
        return kind in _ANY_NEW_NAME or fold(self.lexemes[index].text) in self._keys[kind, index]

    def may_fit(self, kind: str, index: int) -> bool:
        """It does, or it is neither a keyword that opens the line nor a name of any other kind."""
        key = fold(self.lexemes[index].text)
        is_known = any(key in keys for (_, at), keys in self._keys.items() if at == index)
        return self.fits(kind, index) or (index > 0 and not is_known)

    def of(self, kind: str, index: int) -> Iterator[Candidate]:
        """For the blank at `index`, nearest first."""
        yield from (Candidate(name.mention.text, name.kind, name) for name in self._declared(kind, index))
        words = builtins_of(self.names.rules).get("dial" if kind == "setting_value" else kind, ())
        on_a_card = self.place.home.family == "card" or self.place.context == "walkthrough"
        yield from (Candidate(word, "of the rules") for word in words if on_a_card or word not in ("bearer", "this"))
        if kind == "member":
            yield from (Candidate(name, "picked name") for name in self.place.picked)
        elif kind == "lifetime":
            yield from (Candidate(word, "lifetime") for word in LIFETIMES[self.names.rules])
        elif kind == "code":
            yield from (Candidate(code.name, code.severity) for code in CODES.values() if not code.blocking)
        elif kind == "state_value" and self.names.rules and self._subject(index) == "situation":
            yield from (Candidate(word, "value") for word in SITUATIONS)
        elif kind == "attribute" and not words and not self._visible("attribute"):
            tested = (name.mention for name in self.names.all_mentions() if name.mention.families == ("attribute",))
            yield from (Candidate(mention.text, "attribute") for mention in tested)
        elif kind.endswith("_label"):
            labels = labels_in(self.names, self.place.unit)
            yield from (
                Candidate(quoted(label.word.text), label.kind) for label in labels if f"{label.kind}_label" == kind
            )

    def _declared(self, kind: str, index: int) -> Iterable[Name]:
        names, place = self.names, self.place
        match kind:
            case "flag" | "counter" | "state":
                return self._visible("variable", kind)
            case "held":
                return self._visible("variable", "item") + self._visible("card", *_ITEMS)
            case "thing":
                return self._visible("card", *_THINGS) + self._visible("variable", "counter")
            case "member":
                picked = self._visible("picked") if place.context == "walkthrough" else []
                return picked + self._visible("space") + self._visible("card") + self._visible("tag")
            case "own_entry" if place.home.family == "page":
                return _flat(names.on_page(place.unit, "entry", place.home.key))
            case "entry" | "own_entry":
                return _flat(names.in_sight(place.unit, "entry", place.home))
            case "entry_of_page":
                return _flat(names.on_page(place.unit, "entry", fold(self.lexemes[index - 2].text)))
            case "renamed_to":
                begun = takewhile(lambda at: self.lexemes[at + 1].key in (".", "-"), range(index - 2, 0, -2))
                words = tuple(self.lexemes[at].text for at in sorted(begun))
                return names.former.after(place.unit, self.lexemes[1].key, words)
            case "state_value":
                subject = self._subject(index)
                state = next((name for name in self._visible("variable") if name.mention.key == subject), None)
                return names.values_of(state, subject, place.unit).values()
            case "location" | "map_space" if place.home.family == "travel":
                return self._visible("page")
            case "map_space":
                return self._visible("space")
            case "new_tag":
                return self._visible("tag")
            case "page" | "space" | "tag" | "task" | "class" | "attribute" | "picked":
                return self._visible(kind)
        return self._visible("card", kind) if kind in CARDS else ()

    def _visible(self, family: Family, *kinds: str) -> list[Name]:
        if self.place.context == "walkthrough":
            found = list(self.names.anywhere(self.place.unit, family))
        else:
            found = _flat(self.names.in_sight(self.place.unit, family, self.place.home))
        return [name for name in found if not kinds or name.kind in kinds]

    def _subject(self, index: int) -> str:
        """The state in `gate is not` or `set gate to`."""
        return fold(self.lexemes[index - (3 if self.lexemes[index - 1].key == "not" else 2)].text)


def _flat(shelves: list[dict[str, Name]]) -> list[Name]:
    return [name for shelf in shelves for name in shelf.values()]
