"""Comanauts' own lines of the table in the terminal."""

from collections import Counter
from collections.abc import Iterator

from rich.text import Text

from bookc.cli.render.panels import Detail, Panels
from bookc.cli.render.piece_signs import tinted
from bookc.cli.render.screen import plain


class ComanautsPanels(Panels):
    def own_tracks(self, detail: Detail) -> Iterator[tuple[str, list[Text]]]:
        view = self.view
        pool = ", ".join(f"{count} {die}" for die, count in sorted(Counter[str](view["discards"]).items()))
        child = [plain(f"inner child die {view['child_die']}")] if view["child_die"] else []
        yield "Dice", [plain(f"{view['bag']} in the bag"), *([tinted(f"discards: {pool}")] if pool else []), *child]
        signs = plain(f"signs: {', '.join(view['signs']) or 'none'} ({view['signs_left']} to come)")
        signs.highlight_words(["Critical", "Flatline"], "bold red")
        yield "Dream", [signs, plain(f"insight {view['insight']}"), plain(f"clues {view['clues']}")]
        nexus = [
            plain(f"*{self._title(zone)}*", "bold") if zone in view["in_force"] else plain(self._title(zone))
            for zone in view["nexus"]
        ]
        yield "Nexus", nexus if detail >= Detail.PAGE else []
        if detail is Detail.ALL:
            for hero, left in zip(view["heroes"], view["reserves_left"], strict=False):
                sheet = self._titles([hero["sheet"]] if hero["sheet"] else [])
                yield f"Player {hero['serial'] + 1}", [*sheet, plain(f"avatars in reserve: {left}")]
