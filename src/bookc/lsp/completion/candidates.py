"""The names and labels that can fill each kind of blank in one place."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import takewhile
from typing import TYPE_CHECKING, NamedTuple

from bookc.compiler.catalog import CODES
from bookc.compiler.lowering.mentions import Symbol
from bookc.compiler.names.visible import Visible, entries_of, values_of, variables_in, visible
from bookc.dsl.parsing.tokens import Lexeme
from bookc.lsp.line_context import Place
from bookc.lsp.names import former_names
from bookc.lsp.names.index import Name, Names
from bookc.lsp.names.labels import labels_in
from bookc.runtime.model import book as m
from bookc.runtime.registry import GAMES
from bookc.runtime.text import bare, fold, quoted

if TYPE_CHECKING:
    from bookc.compiler.board.named_rules.rules import NamedRule

_ANY_NEW_NAME = ("location", "new_tag", "class", "setting_value", "code", "renamed_to")
_ON_ANY_PAGE = {"member": ("picked", "space"), "space": ("space",), "picked": ("picked",), "task": ("task",)}
"""What a walkthrough can name beyond the top level's names, by the kind of blank."""


class Candidate(NamedTuple):
    text: str
    what: str
    declared: Name | None = None


class Candidates:
    def __init__(self, names: Names, place: Place, lexemes: Sequence[Lexeme]) -> None:
        self.names, self.place, self.lexemes = names, place, lexemes
        self._unit = names.files[place.path].unit
        self._keys: dict[tuple[str, int], set[str]] = {}

    def fits(self, kind: str, index: int) -> bool:
        if kind not in _ANY_NEW_NAME and (kind, index) not in self._keys:
            self._keys[kind, index] = {fold(candidate.text) for candidate in self.of(kind, index)}
        return kind in _ANY_NEW_NAME or fold(self.lexemes[index].text) in self._keys[kind, index]

    def may_fit(self, kind: str, index: int) -> bool:
        """It does, or it is neither a keyword that opens the line nor a name of any other kind."""
        key = fold(self.lexemes[index].text)
        is_known = any(key in keys for (_, at), keys in self._keys.items() if at == index)
        return self.fits(kind, index) or (index > 0 and not is_known)

    def state_before(self, index: int) -> m.State | None:
        """The one in `gate is`, `gate is not` or `set gate to`."""
        index -= [lexeme.key for lexeme in self.lexemes[max(index - 2, 0) : index]] == ["is", "not"]
        if index < 2 or self.lexemes[index - 1].key not in ("is", "=", "==", "!=", "to"):
            return None
        key, variables = fold(self.lexemes[index - 2].text), variables_in(self.place.scope)
        return next((each for each in variables if isinstance(each, m.State) and fold(bare(each.id)) == key), None)

    def of(self, kind: str, index: int) -> Iterator[Candidate]:
        """For the blank at `index`, nearest first."""
        names, scope = self.names, self.place.scope
        match kind:
            case "code":
                yield from (Candidate(code.name, code.severity) for code in CODES.values() if not code.blocking)
            case "named_rule":
                yield from (Candidate(rule.name, rule.shown) for rule in self._named_rules().values())
            case "rules":
                yield from (Candidate(word, "rules") for word in ("story", *GAMES))
            case "setting" | "setting_value" if names.rules:
                game = GAMES[names.rules]
                yield from (
                    Candidate(word, "of the rules") for word in (game.settings if kind == "setting" else game.dials)
                )
            case "action_label" | "option_label" | "answer_label":
                labels = (label for label in labels_in(names, self._unit) if f"{label.kind}_label" == kind)
                yield from (Candidate(quoted(label.word.text), label.kind) for label in labels)
            case "attribute" if scope.symbols.attributes is None:
                tested = (each for each in names.resolution.mentions if each.meanings and each.meanings[0].kind == kind)
                yield from (Candidate(mention.text, "attribute") for mention in tested)
            case _:
                yield from (Candidate(name.text, name.kind, name) for name in self._declared(kind, index))
                yield from filter(None, (self._candidate(*each) for each in self._visible(kind, index)))

    def _named_rules(self) -> Mapping[str, "NamedRule"]:
        return self.names.resolution.named_rules.get(self.place.scope.file, {})

    def words_of_the_rule(self) -> list[str]:
        """After `use` and a rule's name, those of its words that are yet to be typed."""
        rule = self._named_rules().get(fold(self.lexemes[1].text))
        typed = {lexeme.key for lexeme in self.lexemes[2:]}
        return [word for word in (rule.sentence.all_words if rule and rule.sentence else ()) if word not in typed]

    def _candidate(self, text: str, symbol: Symbol) -> Candidate | None:
        """None for a card of another pack's."""
        if symbol.kind in ("picked", "builtin"):
            return Candidate(text, "picked name" if symbol.kind == "picked" else "of the rules")
        declared = self.names.declared(self._unit, symbol)
        return declared and Candidate(declared.text, declared.kind, declared)

    def _declared(self, kind: str, index: int) -> Iterable[Name]:
        """Those that the compiler doesn't look up in a scope."""
        names, place = self.names, self.place
        if place.context == "walkthrough":
            return [name for each in _ON_ANY_PAGE.get(kind, ()) for name in names.anywhere(self._unit, each)]
        if kind == "renamed_to":
            begun = takewhile(lambda at: self.lexemes[at + 1].key in (".", "-"), range(index - 2, 0, -2))
            words = tuple(self.lexemes[at].text for at in sorted(begun))
            return former_names.after(names, former_names.FullName(place.path, self.lexemes[1].key, words))
        if kind == "task":
            page = place.scope.home.page
            tasks = names.anywhere(self._unit, "task")
            return [task for task in tasks if not task.owner or (page and task.symbol.id.startswith(f"{page.id}."))]
        return names.anywhere(self._unit, "class") if kind == "class" else ()

    def _visible(self, kind: str, index: int) -> Iterable[Visible]:
        scope, on_a_page = self.place.scope, self.place.scope.home.page is not None
        match kind:
            case "entry_of_page":
                page = scope.symbols.pages.get(fold(self.lexemes[index - 2].text))
                return entries_of(page) if page else ()
            case "state_value":
                return values_of(scope, state) if (state := self.state_before(index)) else ()
            case "location":
                return () if on_a_page else visible(scope, "page")
            case "map_space":
                return visible(scope, "space" if on_a_page else "page")
        return visible(scope, "tag" if kind == "new_tag" else kind)
