"""Resolves the `renamed` lines, by which a save finds the names that it was made with."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, Protocol

from bookc.compiler.lowering.mentions import Mention, Symbol
from bookc.compiler.lowering.symbols import DUPLICATE_NAME, Scope
from bookc.dsl import syntax as s
from bookc.dsl.diagnostic import label
from bookc.runtime.model import book as m
from bookc.runtime.model.lookup import without_pack
from bookc.runtime.text import fold

# How many dotted words each kind of name may have, and an example. Owners come before what they own.
_FORMS = {
    "page": ((1,), "quay to harbour"),
    "card": ((1,), "the_prompter to the_prompt"),
    "entry": ((1, 2), "hall.warning to hall.caution"),
    "space": ((2,), "quay.steps to quay.stairs"),
    "variable": ((1, 2), "hall.lit to hall.bright"),
    "value": ((2, 3), "gate.shut to gate.closed"),
}


class _Named(Protocol):
    @property
    def id(self) -> str: ...

    @property
    def at(self) -> m.Place: ...


class Declarations(NamedTuple):
    """What the writer declares today."""

    pages: Iterable[_Named]
    entries: Iterable[_Named]
    variables: Iterable[m.Variable]
    spaces: Iterable[_Named] = ()
    cards: Iterable[_Named] = ()


class _Line(NamedTuple):
    scope: Scope
    number: int
    head: s.Renamed

    def place(self, path: s.Path) -> m.Place:
        return self.scope.place(self.number, path.span)

    @property
    def pack(self) -> str:
        return self.scope.home.prefix


class _Step(NamedTuple):
    old: str
    new: str
    line: _Line


class _Target(NamedTuple):
    id: str
    at: m.Place


def lower_renames(units: Sequence[Sequence[tuple[Scope, s.Node]]], declared: Declarations) -> tuple[m.Rename, ...]:
    """`units` are the top-level lines of the book and of each pack. Of one thing's names, the oldest comes first."""
    lines = [line for unit in units for line in _lines(unit)]
    return _Resolver(declared).renames(lines) if lines else ()


def _lines(top: Iterable[tuple[Scope, s.Node]]) -> list[_Line]:
    return [_Line(scope, node.line, node.head) for scope, node in top if type(node.head) is s.Renamed]


def _words(path: s.Path) -> list[str]:
    return [word.text for word in path.words]


def _written(path: s.Path) -> str:
    return ".".join(_words(path))


def _as_written(id: str) -> str:
    return without_pack(id).replace("/", ".").replace("=", ".")


class _Resolver:
    """Here a state's value has the id `state=value`."""

    def __init__(self, declared: Declarations) -> None:
        variables = list(declared.variables)
        states = (variable for variable in variables if isinstance(variable, m.State))
        named: dict[str, Iterable[_Named]] = {
            "page": declared.pages,
            "card": declared.cards,
            "entry": declared.entries,
            "space": declared.spaces,
            "variable": variables,
            "value": [_Target(f"{state.id}={value}", state.at) for state in states for value in state.values],
        }
        self._declared = {kind: {fold(each.id): each for each in group} for kind, group in named.items()}
        self._steps: dict[str, dict[str, _Step]] = {kind: {} for kind in _FORMS}
        """By the folded old id."""

    def renames(self, lines: list[_Line]) -> tuple[m.Rename, ...]:
        lines, renames = [line for line in lines if self._is_well_formed(line)], []
        items = self._item_lines(lines)
        for kind in _FORMS:
            own = [line for line in lines if ("card" if line in items else line.head.kind) == kind]
            olds = {fold(id) for line in own for id in self._ids(kind, line.pack, _words(line.head.old))}
            for line in own:
                self._add(kind, line, olds)
            steps = self._steps[kind]
            later = {fold(step.new) for step in steps.values()}
            for step in sorted(steps.values(), key=lambda step: fold(step.old) in later):
                if new := self._resolve(kind, step):
                    state, _, value = new.rpartition("=")
                    as_kind = "card" if kind == "card" else step.line.head.kind
                    renames.append(m.Rename(as_kind, step.old.rpartition("=")[2], value, state))
        return tuple(renames)

    def _is_well_formed(self, line: _Line) -> bool:
        kind, old, new = line.head
        lengths, example = _FORMS[kind]
        for path in (old, new):
            if len(path.words) not in lengths:
                message = f"`{_written(path)}` isn't how a renamed {kind} is written"
                line.scope.mismatch(line.number, path.span, message, f"Write it as in `renamed {kind} {example}`.")
                return False
        return True

    def _item_lines(self, lines: list[_Line]) -> list[_Line]:
        """In a board book an item is a card, though it may be called a variable, even midway through a chain."""
        bare = [line for line in lines if line.head.kind in ("card", "variable") and len(line.head.new.words) == 1]
        following = {fold(line.scope.home.prefix + _written(line.head.old)): line for line in bare}

        def ends_at_an_item(line: _Line) -> bool:
            for _ in bare:
                id = fold(line.scope.home.prefix + _written(line.head.new))
                if id not in following:
                    return id in self._declared["card"] and id in self._declared["variable"]
                line = following[id]
            return False

        return [line for line in bare if len(line.head.old.words) == 1 and ends_at_an_item(line)]

    def _today(self, kind: str, id: str) -> str | None:
        """The id that a chain of renames leads to, if that is declared."""
        for _ in range(len(self._steps[kind]) + 1):
            if found := self._declared[kind].get(fold(id)):
                return found.id
            if fold(id) not in self._steps[kind]:
                break
            id = self._steps[kind][fold(id)].new
        return None

    def _ids(self, kind: str, pack: str, words: Sequence[str]) -> list[str]:
        """What a path may mean, with its owner under today's name. A page and a card can have the same name."""
        if kind == "value":
            states = self._ids("variable", pack, words[:-1])
            return [f"{self._today('variable', state) or state}={words[-1]}" for state in states]
        if len(words) == 1:
            return [pack + words[0]]
        (owner, name), ids = words, []
        if page := self._today("page", pack + owner):
            ids.append(f"{page}.{name}")
        elif page := self._today("page", owner):
            ids.append(f"{page}.{pack}{name}")  # What a pack adds to one of the book's pages.
        if kind == "variable" and (card := self._today("card", pack + owner)):
            ids.append(f"{card}/{name}")
        return ids or [f"{pack}{owner}.{name}"]

    def _add(self, kind: str, line: _Line, olds: set[str]) -> None:
        scope, head, declared = line.scope, line.head, self._declared[kind]
        news, formers = (self._ids(kind, line.pack, _words(path)) for path in (head.new, head.old))
        new = next((id for known in (declared, olds) for id in news if fold(id) in known), news[0])
        old = next((id for id in formers if ("/" in id) == ("/" in new)), formers[0])
        separator = {"space": ".", "value": "="}.get(kind)
        if existing := declared.get(fold(old)):
            message = f"the book still has the {head.kind} `{_written(head.old)}`"
            help = "A save couldn't tell the two apart. Give that one another name, or remove this line."
            if fold(new) not in declared and fold(new) not in olds:
                help = "The old name comes first, and today's after `to`."
            related = (label(existing.at, "declared here"),)
            scope.symbols.diagnostics.append(
                DUPLICATE_NAME.at(line.place(head.old), message, related=related, help=help)
            )
        elif separator and fold(old.partition(separator)[0]) != fold(new.partition(separator)[0]):
            owner, owner_kind = ("page", "page") if kind == "space" else ("state", "variable")
            help = f"If the {owner} was renamed too, say so with `renamed {owner_kind}`."
            scope.mismatch(line.number, head.new.span, f"a {kind} can't move to another {owner}", help)
        elif (first := self._steps[kind].setdefault(fold(old), _Step(old, new, line)).line) is not line:
            message = f"`{_written(head.old)}` is already renamed to `{_written(first.head.new)}`"
            help = "Keep one. If it was renamed twice, the second line begins with the name that the first gave it."
            scope.symbols.duplicate(message, line.place(head.old), first.place(first.head.old), help)

    def _resolve(self, kind: str, step: _Step) -> str | None:
        """Of a chain that leads nowhere, only the last line is reported; of a circle, the first."""
        if found := self._today(kind, step.new):
            return found
        (scope, number, head), steps = step.line, self._steps[kind]
        if fold(step.new) not in steps:
            self._report_unknown(kind, step)
            return None
        chain = [step]
        while (following := steps.get(fold(chain[-1].new))) and following not in chain:
            chain.append(following)
        if following is step and step is next(each for each in steps.values() if each in chain):
            message = f"these renames lead back to `{_written(head.old)}`, which the book doesn't have"
            scope.mismatch(number, head.new.span, message, "Rename each old name to the one that is used today.")
        return None

    def _report_unknown(self, kind: str, step: _Step) -> None:
        scope, number, head = step.line
        written, pack = _written(head.new), scope.home.prefix
        if any(fold(word.text) in scope.symbols.doubtful for word in head.new.words):
            scope.symbols.unsaid += 1
            return
        own = {
            other: [
                _as_written(each.id) for each in group.values() if (pack in each.id if pack else ":" not in each.id)
            ]
            for other, group in self._declared.items()
        }
        near, help = own[kind], "After `to`, write the name that it has today."
        if other := next((other for other in own if fold(written) in map(fold, own[other])), None):
            near, help = [], f"Did you mean `renamed {other}`?"
        elif owned := next((name for name in near if fold(name).endswith(f".{fold(written)}")), None):
            near, help = [], f"Did you mean `{owned}`?"
        message = f"{'this pack has' if pack else 'there is'} no {head.kind} `{written}`"
        scope.unknown(number, s.Word(written, head.new.span), message, near, help)


class FormerNames(_Resolver):
    """The `renamed` lines as an editor asks about them. `pack` is the prefix of a pack's ids, or nothing."""

    def __init__(self, declared: Declarations, top: Iterable[tuple[Scope, s.Node]]) -> None:
        super().__init__(declared)
        self._lines = _lines(top)
        self.renames(self._lines)

    def today(self, pack: str, kind: str, words: Sequence[str]) -> Symbol | None:
        """What has this name, or had it."""
        found = ((each, self._today(each, id)) for each, id in self._readings(pack, kind, words))
        return next((Symbol(each, id) for each, id in found if id), None)

    def given_up_at(self, pack: str, kind: str, words: Sequence[str]) -> m.Place | None:
        """The old name of the line that gives this one up."""
        steps = (self._steps[each].get(fold(id)) for each, id in self._readings(pack, kind, words))
        return next((step.line.place(step.line.head.old) for step in steps if step), None)

    def note(self) -> None:
        """The old name stands for what the new one does. An owner may go by any name that it has had."""
        for line in self._lines:
            (scope, number, (kind, old, new)), pack = line, line.pack
            meant = self.today(pack, kind, _words(new))
            for path in (old, new):
                *owners, last = path.words
                state = owners.pop() if kind == "value" and owners else None
                for owner in owners:
                    scope.note(number, owner, self._owner(pack, kind, owner.text, meant))
                if state:
                    scope.note(number, state, self.today(pack, "variable", _words(path)[:-1]))
                if scope.symbols.mentions is not None:
                    at, meanings = scope.place(number, last.span), (meant,) if meant else ()
                    scope.symbols.mentions.append(Mention(at, last.text, meanings, is_former=path is old))

    def _owner(self, pack: str, kind: str, name: str, owned: Symbol | None) -> Symbol | None:
        page = self.today(pack, "page", [name]) or self.today("", "page", [name])
        card = self._today("card", pack + name) if kind in ("variable", "value") else None
        return Symbol("card", card) if card and (page is None or (owned and owned.owner_kind == "card")) else page

    def _readings(self, pack: str, kind: str, words: Sequence[str]) -> Iterator[tuple[Any, str]]:
        """Each kind and id that a name may mean. An item may be called a card or a variable."""
        for each in ("card", "variable") if kind in ("card", "variable") and len(words) == 1 else (kind,):
            if len(words) in _FORMS[each][0]:
                yield from ((each, id) for id in self._ids(each, pack, words))
