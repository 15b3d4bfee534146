"""The record sheet: a place for everything that the story remembers."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from itertools import count
from string import ascii_uppercase

from bookc.export.pdf.manuscript import Json, RecordBox
from bookc.runtime.model import book as m
from bookc.runtime.model import titles
from bookc.runtime.text import fold, spoken

_LONGEST_TRACK = 31
_KEEPERS = "†"
_PANELS: dict[m.Lifetime, tuple[str, str]] = {
    "campaign": ("The campaign", "Keep this from game to game."),
    "game": ("This game", "Wipe this when a new game begins."),
    "comazone": ("This comazone", "Wipe this whenever you enter a comazone."),
    "visit": ("This visit", "Wipe this whenever you turn to a page."),
    "turn": ("This turn", "Wipe this at the end of every turn."),
}


class Record:
    def __init__(self, book: m.Book, variables: Sequence[m.Variable], page_numbers: Mapping[str, int]) -> None:
        self._book = book
        self._boxes: dict[Hashable, RecordBox] = {}
        self._fields: list[tuple[m.Lifetime, Json]] = []
        self._secrets: list[tuple[m.Lifetime, Json]] = []
        self._page_numbers = page_numbers
        self._uses = Counter(fold(titles.of_variable(variable)) for variable in variables)
        self._uses_in_the_book = Counter(fold(titles.of_variable(each)) for each in variables if ":" not in each.id)

    def name(self, id: str) -> str:
        """A secret's is marked, as it is on the keeper's sheet."""
        return self._distinct_name(id) + _KEEPERS * self._book.variable_by_id[id].secret

    def _distinct_name(self, id: str) -> str:
        """Says whose it is, if two variables share a name. A pack never renames one of the book's."""
        name = titles.of_variable(self._book.variable_by_id[id])
        if (self._uses if ":" in id else self._uses_in_the_book)[fold(name)] < 2:
            return name
        owners = []
        if (page := id.rpartition(".")[0]) in self._page_numbers:
            owners.append(f"page {self._page_numbers[page]}")
        if card := self._book.card_by_id.get(id.rpartition("/")[0]):
            owners.append(card.title)
        if ":" in id:
            owners.append(spoken(id.partition(":")[0]))
        if id.startswith("@"):
            owners.append("of the rules")
        if not owners and fold(spoken(id)) != fold(name):
            owners.append(spoken(id))
        return f"{name} ({', '.join(owners)})" if owners else name

    def value_name(self, value: str, variable: str) -> str:
        state = self._book.variable_by_id[variable]
        if state.at.made and value in self._book.card_by_id:
            return self._book.card_by_id[value].title
        return titles.given_to_value(state, value) or spoken(value)

    def box(self, key: Hashable, lasts: m.Lifetime, page: str = "") -> RecordBox:
        lasts = self._lifetime(lasts)
        return self._boxes.setdefault(key, RecordBox(lasts, page if lasts == "visit" else ""))

    def existing_box(self, key: Hashable) -> RecordBox | None:
        return self._boxes.get(key)

    def _lifetime(self, lasts: m.Lifetime) -> m.Lifetime:
        return "game" if self._book.rules == "story" and lasts == "campaign" else lasts

    def field_for(self, variable: m.Variable) -> Json:
        name = self.name(variable.id)
        if isinstance(variable, m.Counter):
            if variable.high - variable.low >= _LONGEST_TRACK:
                hint = f"{variable.low} to {variable.high}; starts at {variable.starts}"
                return {"kind": "blank", "name": name, "hint": hint}
            values = [str(value) for value in range(variable.low, variable.high + 1)]
            return {"kind": "track", "name": name, "values": values, "starts": variable.starts - variable.low}
        if isinstance(variable, m.State):
            values = [self.value_name(value, variable.id) for value in variable.values]
            return {"kind": "track", "name": name, "values": values, "starts": 0}
        return {"kind": "tick", "name": name}

    def keep(self, variable: m.Variable) -> None:
        fields = self._secrets if variable.secret else self._fields
        fields.append((self._lifetime(variable.lasts), self.field_for(variable)))

    def add_blank(self, lasts: m.Lifetime, name: str, hint: str = "") -> None:
        self._fields.append((lasts, {"kind": "blank", "name": name, "hint": hint}))

    def add_ticks(self, lasts: m.Lifetime, name: str, values: Sequence[str]) -> None:
        if values:
            self._fields.append((lasts, {"kind": "ticks", "name": name, "values": list(values)}))

    def must_be_wiped_on(self, page: str) -> bool:
        """Whether anything that lasts a visit can be seen from this page."""
        written = (v for v in self._book.variables if v.lasts == "visit" and not v.at.made)
        return any(box.lasts == "visit" and box.page in ("", page) for box in self._boxes.values()) or any(
            variable.id.rpartition(".")[0] in ("", page) for variable in written
        )

    def name_boxes(self, printed: "Record | None") -> None:
        """A box that is in the `printed` record keeps its name."""
        taken: defaultdict[str | None, set[str]] = defaultdict(set)
        for key, box in self._boxes.items():
            if old := printed and printed.existing_box(key):
                box.name = old.name
                taken[box.page if box.lasts == "visit" else None].add(box.name)
        new = [box for box in self._boxes.values() if not box.name]
        numbers = (name for name in map(str, count(1)) if name not in taken[None])
        for box in (box for box in new if box.lasts != "visit"):
            box.name = next(numbers)
        for box in sorted((box for box in new if box.lasts == "visit"), key=lambda box: box.page):
            beside = [taken[""], taken[box.page]] if box.page else list(taken.values())
            letters = (f"{letter}{lap if lap > 1 else ''}" for lap in count(1) for letter in ascii_uppercase)
            box.name = next(name for name in letters if not any(name in names for names in beside))
            taken[box.page].add(box.name)

    def panels(self) -> list[Json]:
        panels: list[Json] = []
        for lasts, (title, hint) in _PANELS.items():
            fields = [field for lifetime, field in self._fields if lifetime == lasts]
            names = {box.name for box in self._boxes.values() if box.lasts == lasts}
            boxes = sorted(names, key=lambda name: (len(name), name))
            if fields or boxes:
                panels.append({"title": title, "hint": hint, "fields": fields, "boxes": boxes, "secret": False})
            if fields := [field for lifetime, field in self._secrets if lifetime == lasts]:
                panels.append({"title": title + _KEEPERS, "hint": hint, "fields": fields, "boxes": [], "secret": True})
        return panels
