"""The pages of a book that players roam, as it is being written."""

from dataclasses import dataclass, field

from benchmarks.source import block
from benchmarks.words import Words


@dataclass
class Page:
    name: str
    title: str
    words: Words
    arrival: list[str]
    """The body of its `start` entry."""
    body: list[str] = field(default_factory=list)
    labels: set[str] = field(default_factory=set)

    def action(self, label: str, modifiers: str = "") -> str:
        """The header of a new trigger; `label` is a template for `Words`."""
        return f'on action "{self.words.label(label, self.labels)}" {modifiers}'.rstrip()

    def road_to(self, other: "Page", guard: str = "") -> None:
        modifiers = f"repeat if {guard}" if guard else "repeat"
        self.body.append(f"{self.action('{go} the ' + other.title, modifiers)}: turn to {other.name}")

    def lines(self) -> list[str]:
        return ["", *block(f'page {self.name} "{self.title}"', *block("entry start", *self.arrival), *self.body)]
