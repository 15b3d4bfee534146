"""The rest of the table, in lines: the party, the enemies, and the tracks and dials."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum

from rich.text import Text

from bookc.cli.render.piece_signs import PieceSign, View, foe_marks, hero_mark, other_mark, tinted
from bookc.cli.render.screen import flowed, plain
from bookc.runtime import vocabulary as v
from bookc.runtime.messages import wording
from bookc.runtime.messages.cards import CardReader
from bookc.runtime.model import book as m
from bookc.runtime.model import titles
from bookc.runtime.registry import GAMES, load

_INDENT = 6
_NAME_WIDTH = 10
_LONGEST_RIDER = 70


class Detail(IntEnum):
    """How much is listed: what changes from turn to turn, from page to page, or at all."""

    TURN = 0
    PAGE = 1
    ALL = 2


class Panels:
    def __init__(self, book: m.Book, view: View, width: int) -> None:
        self.book, self.view, self.width = book, view, width
        self.game = GAMES[book.rules]

    def figures(self) -> Iterator[Text]:
        for hero in self.view["heroes"]:
            yield from self.hero(hero)
            yield from self._under(self._holdings(hero["held"], hero["carried"]))
        marks, foes = foe_marks(self.view), self.view["foes"]
        last_of_its_kind = {foe["card"]: foe for foe in foes}
        for foe in foes:
            facts = [_life(foe), plain(f"defense {foe['defense']}"), self._at(foe)]
            yield from self._figure(
                marks[foe["serial"]], foe["name"], [*facts, *self._holdings(foe["held"], foe["carried"])]
            )
            if foe is last_of_its_kind[foe["card"]]:
                yield from self._under(self._actions(foe["card"]))
        for other in self.view["others"]:
            facts = [_life(other), plain(f"defense {other['defense']}")] if other["life"] else []
            facts += [self._at(other), *self._holdings(other["held"], other["carried"])]
            yield from self._figure(other_mark(other), other["name"], facts)

    def hero(self, hero: View) -> Iterator[Text]:
        facts = [_life(hero)] if not hero["down"] else []
        if "clarity" in hero:
            facts.append(plain(f"clarity {hero['clarity']}"))
        if hero.get("suspicious"):
            facts.append(plain("suspicious", "bold yellow"))
        facts.append(self._whereabouts(hero))
        if hero.get("stored"):
            facts.append(tinted(f"stored {hero['stored']}"))
        if hero["hand"]:
            facts.append(tinted(f"{'dice' if 'stored' in hero else 'hand'}: {', '.join(hero['hand'])}"))
        return self._figure(hero_mark(self.view, hero), hero["name"], [fact for fact in facts if fact])

    def tracks(self, detail: Detail) -> Iterator[Text]:
        for name, pieces in (*self._shared(detail), *self.own_tracks(detail)):
            if pieces:
                lines = flowed(pieces, self.width - _NAME_WIDTH)
                for label, line in zip([name, *[""] * len(lines)], lines, strict=False):
                    yield from self._hanging(Text(label.ljust(_NAME_WIDTH), "dim"), line)

    def _shared(self, detail: Detail) -> Iterator[tuple[str, list[Text]]]:
        view = self.view
        if view["map"]:
            yield "Threat", self._threat()
        yield "Tasks", [self._task(task) for task in view["tasks"]]
        yield "Set aside", [tinted(", ".join(view["aside"]))] if view["aside"] else []
        yield "In play", self._holdings(view["shared"])
        if detail is not Detail.ALL:  # The story's own state then lists them.
            yield "Party has", self._titles(view["party_has"])

    def _threat(self) -> list[Text]:
        view = self.view
        track, limit = view["threat"], view["threat_limit"]
        bar = Text.assemble("[", ("#" * len(track), "bold red"), ("-" * (limit - len(track)), "dim"), "]")
        pieces = [bar.append(f" {len(track)} of {limit}")]
        if track and self.game.hand == "cards":
            pieces.append(tinted(", ".join(track)))
        return [*pieces, plain("HOSTILE", "bold red") if view["hostile"] else plain("safe", "green")]

    def own_tracks(self, detail: Detail) -> Iterator[tuple[str, list[Text]]]:
        """A game's subclass gives each of its own lines here, with its name."""
        yield from ()

    def _whereabouts(self, hero: View) -> Text:
        if hero["down"]:
            return plain(self.game.fallen, "bold red")
        return plain("has left the map") if hero.get("exited") else self._at(hero) if hero["space"] else plain("")

    def _at(self, figure: View) -> Text:
        return plain(f"at {titles.of_space(self.book, figure['space'])}" if figure["space"] else "off the map")

    def _task(self, task: View) -> Text:
        where = " or ".join(titles.of_space(self.book, space) for space in task["spaces"] or ())
        progress = f"{task['attribute']} {task['total']} of {task['difficulty']}"
        return plain(f"{task['title']}: {progress}{where and f', at {where}'}")

    def _holdings(self, held: Sequence[View], carried: Sequence[View] = ()) -> list[Text]:
        worn = Counter((each["card"], each["batteries"]) for each in held if each["equipped"])
        pieces = []
        for (card, batteries), count in worn.items():
            is_status = card in self.book.card_by_id and self.book.card_by_id[card].kind == "status"
            said = self._title(card) + f" x{count}" * (count > 1) + f" (batteries {batteries})" * bool(batteries)
            pieces.append(plain(f"is {said}", "yellow") if is_status else plain(said))
        if packed := [self._title(each["card"]) for each in held if not each["equipped"]]:
            pieces.append(plain(f"packed: {', '.join(packed)}", "dim"))
        for card, count in Counter(token["card"] for token in carried).items():
            pieces.append(plain(f"carries {self._title(card)}" + f" x{count}" * (count > 1)))
        return pieces

    def _actions(self, card: str) -> list[Text]:
        actions = self.book.card_by_id[card].having(v.properties.ACTION)
        reader, pieces = CardReader(self.book), []
        for action in actions:
            more = " ".join(text for _, text in reader.rules(action))
            said = wording.word(action.phrase, self.book)
            pieces.append(plain(f"{said} {more if len(more) <= _LONGEST_RIDER else 'See its card.'}".strip(), "dim"))
        return pieces

    def _title(self, id: str) -> str:
        return wording.title_of(id, self.book)

    def _titles(self, ids: Iterable[str]) -> list[Text]:
        return [plain(self._title(id)) for id in ids]

    def _figure(self, mark: PieceSign, name: str, facts: list[Text]) -> Iterator[Text]:
        lines = flowed([plain(name, "bold"), *facts], self.width - _INDENT)
        yield from self._hanging(Text.assemble((mark.sign, mark.style), " " * (_INDENT - len(mark.sign))), lines[0])
        yield from self._under(lines[1:])

    def _under(self, pieces: list[Text]) -> Iterator[Text]:
        for line in flowed(pieces, self.width - _INDENT):
            yield from self._hanging(Text(" " * _INDENT), line)

    def _hanging(self, head: Text, line: Text) -> Iterator[Text]:
        """A piece that is too long for any line is broken at its spaces."""
        room = max(1, self.width - head.cell_len)
        while line.cell_len > room and (space := line.plain.rfind(" ", 1, room + 1)) > 0:
            yield Text.assemble(head, line[:space])
            head, line = Text(" " * head.cell_len), line[space + 1 :]
        yield Text.assemble(head, line)


def panels_of(book: m.Book, view: View, width: int) -> Panels:
    panels: type[Panels] = load(GAMES[book.rules].panels)
    return panels(book, view, width)


def _life(figure: View) -> Text:
    toxic = figure.get("toxic", 0)
    left = figure["life"] - figure["wounds"] - toxic
    style = "" if left == figure["life"] else "bold red" if left == 1 else "yellow"
    return plain(f"life {left}/{figure['life']}" + f" ({toxic} toxic)" * bool(toxic), style)
