"""Aftermath's own lines of the table in the terminal."""

from collections.abc import Iterator

from rich.text import Text

from bookc.cli.render.panels import Detail, Panels
from bookc.cli.render.screen import plain
from bookc.runtime import vocabulary as v


class AftermathPanels(Panels):
    def own_tracks(self, detail: Detail) -> Iterator[tuple[str, list[Text]]]:
        view = self.view
        dials = {name: plain(f"{name} {level}") for name, level in view["dials"].items() if level or name != "clue"}
        if view["in_force"]:
            late = view["dials"]["time"] > view["allowance"]
            dials["time"] = plain(f"time {view['dials']['time']} of {view['allowance']}", "bold red" * late)
        yield "Colony", list(dials.values()) if view["games"] else []
        yield "Missions", [self._mission(id) for id in view["in_force"]]
        hunters = ((self._title(hunter["card"]), hunter["figures"]) for hunter in view["hunt"])
        yield "The Hunt", [plain(title + f" x{figures}" * (figures > 1), "red") for title, figures in hunters]
        yield "Broken", self._holdings(view["broken"])
        if detail is Detail.ALL:
            piles = {"action cards": view["deck"], "discards": len(view["discards"]), "items": view["items_left"]}
            yield "Decks", [plain(f"{count} {name}") for name, count in piles.items()]
            yield "Stores", self._titles(held["card"] for held in view["stores"])
            yield "Banished", self._titles(view["banished"])
            yield "Goals met", self._titles(view["goals"])

    def _mission(self, id: str) -> Text:
        at = self.book.card_by_id[id].its(v.properties.AT)
        return plain(self._title(id) + (f", at {self._title(at.name('page'))}" if at else ""))
