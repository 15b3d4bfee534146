"""What a book declares, and what each name means where it is written."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple, Protocol, TypeVar

from bookc.compiler.lowering.mentions import Mention, Symbol, SymbolKind
from bookc.dsl import syntax as s
from bookc.dsl.diagnostic import Code, Diagnostic, label
from bookc.dsl.parsing.lines import DICE
from bookc.dsl.wording import names, nearest
from bookc.runtime.model import book as m
from bookc.runtime.text import bare, fold

UNKNOWN_NAME = Code(
    "unknown-name",
    "error",
    meaning="""
        Nothing of this name is declared, or it is declared where this line can't see it. A page's flags
        and entries belong to that page.
    """,
    example="""
        page hall
          entry start: goto celler
          entry cellar: end win
    """,
    fix="Correct the spelling, or declare the name. To reach another page's entry, write `turn to page.entry`.",
    blocking=True,
)
DUPLICATE_NAME = Code(
    "duplicate-name",
    "error",
    meaning="""
        Two things have the same name, or two options of one `choose` (or two actions of one page) have the
        same label. Capital letters make no difference, and a page may not reuse a top-level name.
    """,
    example="""
        page hall
          entry start: end win
          entry Start: end loss
    """,
    fix="Rename or remove one of the two.",
    blocking=True,
)
TYPE_MISMATCH = Code(
    "type-mismatch",
    "error",
    meaning="""
        The name exists, but is the wrong kind of thing here: flags are set and cleared, counters are
        raised and lowered, states take one of their values, and items are gained and lost. This also
        covers numbers that can't fit, such as a roll whose arms miss a total.
    """,
    example="""
        flag lit
        page hall
          entry start
            raise lit by 2
            end win
    """,
    fix="Use the spelling that the message shows, or declare the name as the kind of thing you meant.",
    blocking=True,
)

# Each suggestion compares a word with every name, so a flood of errors goes without.
_SUGGESTIONS = 50

ATTRIBUTES = "the attributes"
"""Stands for the header's list among the names that were looked up."""

_T = TypeVar("_T")


class Declared(NamedTuple):
    id: str
    at: m.Place

    def symbol(self, kind: SymbolKind) -> Symbol:
        return Symbol("builtin" if self.at.made else kind, self.id)


class DeclaredCard(NamedTuple):
    id: str
    kind: str
    title: str
    at: m.Place


@dataclass
class Namespace:
    """The top level, one page or one card. Keys are folded names."""

    page: Declared | None = None
    entries: dict[str, Declared] = field(default_factory=dict)
    variables: dict[str, m.Variable] = field(default_factory=dict)
    prefix: str = ""
    """Sets the ids of a pack's or a card's names apart."""
    spaces: dict[str, str] = field(default_factory=dict)

    def qualified(self, name: str) -> str:
        return f"{self.page.id}.{self.prefix}{name}" if self.page else self.prefix + name


class PhraseLowering(Protocol):
    """What the story's lowering asks of the board's, when it meets a phrase or a word of the rules."""

    @property
    def builtins(self) -> Mapping[str, m.Variable]: ...

    @property
    def tags(self) -> Collection[str]: ...

    def resolve(self, scope: "Scope", line: int, word: s.Word, kind: str) -> str: ...

    def condition(self, scope: "Scope", line: int, written: s.Phrase) -> m.Condition: ...

    def value(self, scope: "Scope", line: int, written: s.Phrase) -> m.Value: ...

    def statement(self, body: Any, node: s.Node, written: s.Phrase) -> m.Statement | None: ...


@dataclass
class Symbols:
    top: Namespace = field(default_factory=Namespace)
    pages: dict[str, Namespace] = field(default_factory=dict)
    attributes: dict[str, str] | None = None
    doubtful: set[str] = field(default_factory=set)
    """Names from declarations already reported as faulty. Trouble with them is the same mistake."""
    diagnostics: list[Diagnostic] = field(default_factory=list)
    lifetimes: tuple[m.Lifetime, ...] = ("visit", "game", "campaign")
    cards: dict[str, DeclaredCard] = field(default_factory=dict)
    card_homes: list[Namespace] = field(default_factory=list)
    phrases: PhraseLowering | None = None
    """Lowers the board's vocabulary, in a board book."""
    used: set[str] = field(default_factory=set)
    asked: set[str] = field(default_factory=set)
    """The folded names that were looked up, found or not."""
    unsaid: int = 0
    """How many faults went unreported, being the same mistake as another."""
    true_line: Callable[[str, int], int] = lambda file, line: line
    """The number by which a message may refer to a line."""
    mentions: list[Mention] | None = None
    """If there is a list, each name that is declared or looked up is added to it."""
    picks: dict[tuple[str, ...], Symbol] = field(default_factory=dict)
    """While names are recorded: the latest `pick` or `each`, by the `picked` of the scope inside it."""

    @property
    def faults(self) -> int:
        return len(self.diagnostics) + self.unsaid

    def key(self, name: str) -> str:
        """What to look a name up by. Every lookup goes through here, so that incremental.py knows of it."""
        key = fold(name)
        self.asked.add(key)
        return key

    def made_from(self, node: s.Node, make: Callable[..., _T], *arguments: Any) -> _T:
        """Marks work that depends only on `node` and on the names that it looks up, and so can be kept."""
        return make(*arguments)

    @cached_property
    def page_variables(self) -> dict[str, list[m.Variable]]:
        """Every page's and card's own variables, by folded name. For use once all are declared."""
        found: dict[str, list[m.Variable]] = {}
        for home in (*self.pages.values(), *self.card_homes):
            for key, variable in home.variables.items():
                if variable not in found.setdefault(key, []):
                    found[key].append(variable)
        return found

    def duplicate(self, what: str, at: m.Place, first: m.Place, help: str = "Rename or remove one of the two.") -> None:
        self.diagnostics.append(DUPLICATE_NAME.at(at, what, related=(label(first, "the other is here"),), help=help))


def _of_card(card: DeclaredCard) -> str:
    name = bare(card.id)
    return (
        f"Write `mission is {name}`."
        if card.kind == "mission"
        else f"Ask the table, as in `any {name}` or `active has {name}`."
    )


class Scope(NamedTuple):
    """Where a line stands. A lookup that fails reports why and returns None."""

    symbols: Symbols
    file: str
    home: Namespace
    in_entry: bool = False
    in_walkthrough: bool = False
    on_card: bool = False
    before: bool = False
    """In an `on before` trigger."""
    picked: tuple[str, ...] = ()
    """The names that each enclosing `pick` and `each` gives."""

    @property
    def phrases(self) -> PhraseLowering:
        assert self.symbols.phrases is not None
        return self.symbols.phrases

    def within_an_entry(self) -> "Scope":
        return Scope(self.symbols, self.file, self.home, True, *self[4:])

    def check_lifetime(self, line: int, span: s.Span, lifetime: m.Lifetime) -> None:
        if lifetime not in self.symbols.lifetimes:
            self.mismatch(
                line, span, f"these rules have no `{lifetime}`", f"Write {names(self.symbols.lifetimes, 'or')}."
            )

    def place(self, line: int, span: s.Span) -> m.Place:
        return s.new(m.Place, (self.file, line, span[0], span[1]))

    def mismatch(self, line: int, span: s.Span, message: str, help: str = "", about: m.Variable | None = None) -> None:
        if about is None or fold(bare(about.id)) not in self.symbols.doubtful:
            related = (label(about.at, "declared here"),) if about else ()
            self.symbols.diagnostics.append(
                TYPE_MISMATCH.at(self.place(line, span), message, related=related, help=help)
            )
        else:
            self.symbols.unsaid += 1

    def unknown(self, line: int, word: s.Word, message: str, near: Iterable[str] = (), help: str = "") -> None:
        if fold(word.text) in self.symbols.doubtful:
            self.symbols.unsaid += 1
            return
        if len(self.symbols.diagnostics) < _SUGGESTIONS and (meant := nearest(word.text, near)):
            help = f"Did you mean `{meant}`?"
        self.symbols.diagnostics.append(UNKNOWN_NAME.at(self.place(line, word.span), message, help=help))

    def note(self, line: int, word: s.Word, meaning: Symbol | None, declares: str = "") -> None:
        """Records what a name stands for, if that was asked for."""
        if (mentions := self.symbols.mentions) is not None:
            mentions.append(Mention(self.place(line, word.span), word.text, (meaning,) if meaning else (), declares))

    def symbol_of(self, variable: m.Variable) -> Symbol:
        """In a board book, an item is a card."""
        card = self.symbols.cards.get(fold(bare(variable.id))) if isinstance(variable, m.Item) else None
        return Symbol("builtin" if variable.at.made else "card" if card else "variable", variable.id)

    def symbol_of_value(self, state: m.State, value: str) -> Symbol:
        if not state.at.made:
            return Symbol("value", f"{state.id}={value}")
        # The values of the rules' own states are cards, and perhaps another pack's, or else words such as `safe`.
        is_a_card = ":" in value or (state.values[0][0] == "@" and fold(value) in self.symbols.cards)
        return Symbol("card" if is_a_card else "builtin", value)

    def visible(self, name: str) -> m.Variable | None:
        key = self.symbols.key(name)
        return self.home.variables.get(key) or self.symbols.top.variables.get(key)

    def variable(self, line: int, word: s.Word, declaration: str) -> m.Variable | None:
        """`declaration` is how the writer might declare it, with `{}` for the name."""
        if found := self.visible(word.text):
            if not self.in_walkthrough:
                self.symbols.used.add(found.id)
            if self.symbols.mentions is not None:
                self.note(line, word, self.symbol_of(found))
            return found
        if card := self.symbols.cards.get(fold(word.text)):
            self.note(line, word, Symbol("card", card.id))
            self.mismatch(
                line, word.span, f"`{word.text}` is a card, and not something that the story keeps", _of_card(card)
            )
            return None
        owned = self.symbols.page_variables.get(fold(word.text), [])
        if self.in_walkthrough and len(owned) == 1:
            self.note(line, word, self.symbol_of(owned[0]))
            return owned[0]
        self.note(line, word, None)
        if owned:
            self._out_of_sight(line, word, owned[0])
        elif DICE.fullmatch(fold(word.text)):
            help = f"Write `set COUNTER to {word.text}` on a line of its own, and use that counter here."
            self.unknown(line, word, f"dice such as `{word.text}` can't be rolled here", help=help)
        else:
            near = (bare(v.id) for space in (self.home, self.symbols.top) for v in space.variables.values())
            help = f"Declare it, for example with `{declaration.format(word.text)}`."
            if fold(word.text) == "threat" and self.symbols.phrases:
                help = "For how much is on the threat track, write `the threat`."
            self.unknown(line, word, f"nothing called `{word.text}` is declared", near, help)
        return None

    def referenced_variable(self, line: int, reference: s.Reference, declaration: str) -> m.Variable | None:
        if reference.page is None:
            return self.variable(line, reference.name, declaration)
        page = self.page(line, reference.page)
        if page is None:
            return None
        assert page.page is not None
        word = reference.name
        found = page.variables.get(fold(word.text))
        if self.symbols.mentions is not None:
            self.note(line, word, self.symbol_of(found) if found else None)
        if found is None:
            help = f"Write `{word.text}` alone." if self.visible(word.text) else ""
            near = (bare(variable.id) for variable in page.variables.values())
            self.unknown(line, word, f"page `{page.page.id}` declares nothing called `{word.text}`", near, help)
        elif page is self.home or self.in_walkthrough:
            return found
        else:
            self._out_of_sight(line, word, found)
        return None

    def _out_of_sight(self, line: int, word: s.Word, variable: m.Variable) -> None:
        page, _, on_page = variable.id.partition(".")
        owner = f"page `{page}`" if on_page else f"the card `{page.partition('/')[0]}`"
        help = (
            f"Write `{variable.id}`." if self.in_walkthrough else "Declare it at the left margin to use it everywhere."
        )
        self.unknown(line, word, f"`{word.text}` belongs to {owner}, and can't be seen from here", help=help)

    def page(self, line: int, word: s.Word) -> Namespace | None:
        key = self.symbols.key(word.text)
        found = self.symbols.pages.get(key)
        if self.symbols.mentions is not None:
            self.note(line, word, found.page.symbol("page") if found and found.page else None)
        if found:
            return found
        if key in self.home.entries and self.home.page:
            help = f"`{word.text}` is an entry of this page: write `goto {word.text}`."
            self.unknown(line, word, f"there is no page `{word.text}`", help=help)
        else:
            near = (page.page.id for page in self.symbols.pages.values() if page.page)
            self.unknown(line, word, f"there is no page `{word.text}`", near, self._elsewhere(key, "turn to"))
        return None

    def entry(self, line: int, reference: s.Reference, verb: str) -> str | None:
        """The id of the entry that `goto`, `read` or `seen` names."""
        word = reference.name
        if reference.page is not None:
            page = self.page(line, reference.page)
            return None if page is None else self._entry_on(line, page, word)
        key = self.symbols.key(word.text)
        found = self.home.entries.get(key) or self.symbols.top.entries.get(key)
        if self.symbols.mentions is not None:
            self.note(line, word, found.symbol("entry") if found else None)
        if found:
            return found.id
        where = f"page `{self.home.page.id}` has no entry" if self.home.page else "there is no shared entry"
        if verb == "read":
            # The same words on every page, so that one missing shared entry is shown once.
            where = "there is no shared entry, nor one of this page, called" if self.home.page else where
        if key in self.symbols.pages and verb != "seen":
            self.unknown(line, word, f"{where} `{word.text}`", help=f"That is a page: write `turn to {word.text}`.")
        elif key in self.symbols.pages:
            help = f"That is a page. Name one of its entries, as in `seen {word.text}.start`."
            self.unknown(line, word, f"{where} `{word.text}`", help=help)
        elif elsewhere := self._elsewhere(key, "seen" if verb == "seen" else "turn to"):
            self.unknown(line, word, f"{where} `{word.text}`", help=elsewhere)
        else:
            near = (bare(entry.id) for space in (self.home, self.symbols.top) for entry in space.entries.values())
            self.unknown(line, word, f"{where} `{word.text}`", near, f"Write it, beginning with `entry {word.text}`.")
        return None

    def destination(self, line: int, reference: s.Reference) -> str | None:
        """The id of the entry that `turn to` or `start` names."""
        page = self.page(line, reference.page or reference.name)
        if page is None:
            return None
        if reference.page:
            return self._entry_on(line, page, reference.name)
        return self._entry_on(line, page, s.Word("start", reference.span), is_written=False)

    def _entry_on(self, line: int, page: Namespace, word: s.Word, is_written: bool = True) -> str | None:
        found = page.entries.get(fold(word.text))
        if is_written and self.symbols.mentions is not None:
            self.note(line, word, found.symbol("entry") if found else None)
        if found:
            return found.id
        assert page.page is not None
        entries = (bare(entry.id) for entry in page.entries.values())
        help = f"Give it one, beginning with `entry {word.text}`"
        others = [entry.id for entry in islice(page.entries.values(), 3)]
        help += f", or name another, such as {names(others, 'or')}." if others else "."
        self.unknown(line, word, f"page `{page.page.id}` has no entry `{word.text}`", entries, help)
        return None

    def _elsewhere(self, key: str, verb: str) -> str:
        owners = (page.entries[key].id for page in self.symbols.pages.values() if key in page.entries)
        other = next(owners, None) if len(self.symbols.diagnostics) < _SUGGESTIONS else None
        return f"Another page has that entry. Did you mean `{verb} {other}`?" if other else ""
