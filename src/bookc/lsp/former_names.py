"""What the names in `renamed` lines stand for, by the rules of compiler/lowering/renames.py, even in a broken book."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple, cast

from bookc.lsp.mentions import Family, Home, Mention, RenamedLine
from bookc.runtime.text import fold

if TYPE_CHECKING:
    from bookc.lsp.names import Name, Names, Part

_KINDS = ("page", "entry", "space", "variable", "card", "value")
# In a board book an item is a card, and may be called a variable.
_ALIKE: dict[str, tuple[Family, ...]] = {"variable": ("variable", "card"), "card": ("card", "variable")}


class FullName(NamedTuple):
    """As a `renamed` line writes it: after the names of its owners."""

    unit: int
    kind: Family
    words: tuple[str, ...]

    def __str__(self) -> str:
        return ".".join(self.words)


def _full(part: "Part", kind: Family, path: tuple[Mention, ...]) -> FullName:
    return FullName(part.unit, kind, tuple(mention.text for mention in path))


class FormerNames:
    def __init__(self, names: "Names") -> None:
        self._names = names
        self.lines = [(part, part.chunk.renamed) for part in names.all_parts() if part.chunk.renamed]

    def meaning(self, part: "Part", line: RenamedLine, mention: Mention) -> "Name | None":
        """The old name stands for what the new one does. An owner may go by any name that it has had."""
        path = line.old if mention in line.old[:-1] else line.new
        new = _full(part, line.kind, line.new)
        if mention not in path[:-1]:
            return self.today(new)
        if line.kind == "value" and mention is path[-2]:
            return self.today(_full(part, "variable", path[:-1]))
        owners = self._pages_and_cards(part.unit, line.kind, mention.text)
        named = self.today(new._replace(kind="variable", words=new.words[:-1]) if line.kind == "value" else new)
        holder = (owner for owner in owners if named and owner.mention.families[0] == named.mention.home.family)
        return next(holder, owners[0] if owners else None)

    def today(self, name: FullName) -> "Name | None":
        """The declaration that has this name, or had it."""
        for _ in range(len(self.lines) + 1):
            if found := self._declared(name).get(fold(name.words[-1])):
                return found
            if (step := next(self.lines_from(name), None)) is None:
                break
            name = _full(step[0], step[1].kind, step[1].new)
        return None

    def lines_from(self, name: FullName) -> Iterator[tuple["Part", RenamedLine]]:
        """Those that give this as the old name."""
        for part, line in self.lines:
            is_alike = part.unit == name.unit and line.kind in _ALIKE.get(name.kind, (name.kind,))
            is_namesake = is_alike and line.old[-1].key == fold(name.words[-1])
            if is_namesake and set(self._homes(name)) & set(self._homes(_full(part, line.kind, line.old))):
                yield part, line

    def full_name(self, declared: "Name") -> FullName | None:
        """None for a kind of name that a `renamed` line can't be about."""
        (unit, mention), (kind,) = (declared.part.unit, declared.mention), declared.mention.families
        if kind not in _KINDS:
            return None
        state = [mention.owner.text] if mention.owner else []
        owners = self._pages_and_cards(unit, kind, mention.home.key)
        owner = [each.mention.text for each in owners if each.mention.families[0] == mention.home.family]
        return FullName(unit, kind, (*(owner or filter(None, [mention.home.key])), *state, mention.text))

    def after(self, unit: int, kind: str, words: tuple[str, ...]) -> Iterator["Name"]:
        """What can be written next in a new name that begins with these words."""
        keys = tuple(map(fold, words))
        for declared in self._names.anywhere(unit, cast(Family, kind)) if kind in _KINDS else ():
            full = self.full_name(declared)
            if not (full and full.unit == unit and tuple(map(fold, full.words[:-1]))[: len(keys)] == keys):
                continue
            if len(full.words) == len(keys) + 1:
                yield declared
            elif kind == "value" and len(full.words) == len(keys) + 2:
                yield from filter(None, [self.today(FullName(unit, "variable", full.words[:-1]))])
            else:
                owners = self._pages_and_cards(unit, kind, full.words[0])
                yield from (each for each in owners if each.mention.families[0] == declared.mention.home.family)

    def _declared(self, name: FullName) -> dict[str, "Name"]:
        kinds = _ALIKE.get(name.kind, (name.kind,)) if len(name.words) == 1 else (name.kind,)
        shelves = (self._names.declared_in(name.unit, kind, home) for kind in kinds for home in self._homes(name))
        return next((shelf for shelf in shelves if fold(name.words[-1]) in shelf), {})

    def _homes(self, name: FullName) -> list[Home | Mention]:
        """Where it would be declared: a page and a card can have one name. A value's home is its state."""
        unit, kind, (*owners, _) = name
        if not owners:
            return [Home()]
        if kind == "value":
            return [state.mention] if (state := self.today(FullName(unit, "variable", tuple(owners)))) else []
        if len(owners) > 1 or kind in ("page", "card"):
            return []
        found = self._pages_and_cards(unit, kind, owners[0])
        return [Home(each.mention.families[0], each.mention.key) for each in found] or [Home("page", fold(owners[0]))]

    def _pages_and_cards(self, unit: int, kind: str, word: str) -> list["Name"]:
        """Those called `word` that could own a name of this kind. A pack may add to a page of the book's."""
        page = self.today(FullName(unit, "page", (word,))) or self.today(FullName(0, "page", (word,)))
        card = self.today(FullName(unit, "card", (word,))) if kind in ("variable", "value") else None
        return [each for each in (page, card) if each and each.mention.families[0] in ("page", "card")]
