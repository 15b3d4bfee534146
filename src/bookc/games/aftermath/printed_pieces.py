"""Aftermath's tokens, mats and dials, and how ordinary dice stand in for its two."""

from collections import Counter
from itertools import cycle

from bookc.compiler.board.draft import Draft
from bookc.export.pieces.kit import Area, Kit, Mat, Token, dial, enemy_slots, map_tokens, pointers
from bookc.runtime import vocabulary as v
from bookc.runtime.games.aftermath.pieces import PRIZES
from bookc.runtime.messages import wording
from bookc.runtime.model import book as m
from bookc.runtime.text import bare

_PRIZE_GLYPHS = {
    "food": "fruit", "scrap": "gear", "morale": "heart", "batteries": "battery", "battery": "battery",
    "random_item": "bag", "broken_item": "hammer", "time": "hourglass", "population": "house",
}  # fmt: skip
_SIDES = 6


def kit_of(draft: Draft, book: m.Book) -> Kit:
    setting = draft.setting
    player = Mat(
        "Player mat",
        [
            [Area("well", "Wounds", "With as many as your life, toxic ones too, you are defeated.")],
            [Area("well", "Batteries", "Those that aren't on an item.")],
        ],
        draft.game.players[-1],
        holds="Your character. Abilities and statuses lie beside the mat.",
        above=("Head", "Body", "Accessory"),
        below=("Paw", "Paw", f"Backpack of {setting('backpack_size')}"),
    )
    faces = _numbers(draft, "resolution_die")
    threat = (
        "Lay their cards in a row above this mat, in this order, with each threat card above its slot. "
        f"While it is safe, the threat track fills at {setting('threat_limit')}."
    )
    hunt = Area("well", "The Hunt", "Tuck its cards under this edge.")
    table = Mat("The table", [[enemy_slots(draft, threat)], [dial("Group task", 30), _dice(faces), hunt]])
    dials = [_dial(draft, name) for name in (*draft.game.dials, "clue")]
    mats = [player, table, Mat("The colony", [dials[:3], dials[3:]])]
    tokens = [
        Token("Wound", "plaster", "red", 24),
        Token("Toxic", "skull", "green", 9),
        Token("Battery", "battery", "blue", 12),
        *map_tokens(draft),
        pointers(mats),
        *_scavenge_tokens(draft, book),
    ]
    chits = [Token("Die", "star", "white", count, _signed(face)) for face, count in Counter(faces).items()]
    return Kit(tokens, [Token("The party", "flag", "orange")], mats, chits if len(faces) != _SIDES else ())


def _numbers(draft: Draft, name: str) -> tuple[int, ...]:
    value = draft.settings[name]
    assert not isinstance(value, str)
    return value if isinstance(value, tuple) else (value,)


def _signed(face: int) -> str:
    return f"{face:+}".replace("-", "\u2212") if face else "0"


def _dice(faces: tuple[int, ...]) -> Area:
    title = "The white and black dice"
    if len(faces) != _SIDES:
        return Area("text", title, "For either, draw one of the square chits from a mug, and put it back.")
    cells = ["Roll", *(str(side + 1) for side in range(_SIDES)), "It is", *map(_signed, faces)]
    return Area("table", title, "Use two ordinary dice that you can tell apart, and read each by this table.", cells)


def _dial(draft: Draft, name: str) -> Area:
    counter = draft.builtins[name]
    assert isinstance(counter, m.Counter)
    starts = draft.setting(f"starting_{name}") if name != "clue" else 0
    if name != "population":
        return dial(name.capitalize(), counter.high, starts)
    cap = min(counter.high, draft.setting("population_cap"))
    if v.effects.RAISE_CAP in draft.rows_used:
        return dial("Population", counter.high, min(starts, cap), f"Its cap is {cap} at first.")
    return dial("Population", cap, starts)


def _scavenge_tokens(draft: Draft, book: m.Book) -> list[Token]:
    """The prizes are dealt to the difficulties in turn, as the engine deals them."""
    listed = [thing for each in draft.features if each.row is v.properties.PRIZES for thing in each.names("prizes")]
    prizes: list[tuple[str, int | None]] = [(thing, None) for thing in listed or PRIZES]
    prizes += [(each.name("prize"), each.number("count")) for each in draft.features if each.row is v.properties.PRIZE]
    each_of = range(draft.setting("scavenge_tokens_each"))
    difficulties = (difficulty for difficulty in _numbers(draft, "scavenge_difficulties") for _ in each_of)
    tokens = []
    for (difficulty, (thing, count)), copies in Counter(zip(difficulties, cycle(prizes))).items():
        name = wording.capitalized(wording.thing(thing, book))
        prize = Token(name if count is None else f"{count} × {name}", _PRIZE_GLYPHS.get(bare(thing), "star"), "white")
        tokens.append(Token("Scavenge", "magnifier", "yellow", copies, str(difficulty), prize))
    return tokens
