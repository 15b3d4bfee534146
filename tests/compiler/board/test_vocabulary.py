"""Every row of the vocabulary can be written, compiled, loaded and worded, and is in the reference."""

import re

import pytest

from bookc.compiler.board.dialect import dialect_of
from bookc.compiler.pipeline import compile_sources
from bookc.dsl.parsing.phrases import parse_phrase
from bookc.dsl.patterns import Blank, Optional, Words, pattern, spelling
from bookc.dsl.source import from_text
from bookc.runtime import vocabulary as v
from bookc.runtime.messages import wording
from bookc.runtime.model import book as m
from bookc.runtime.model.row import rows_in
from bookc.runtime.persistence import book_json
from bookc.runtime.persistence.slots import compiled_rows, slots_of
from bookc.runtime.registry import GAMES, games_with
from bookc.runtime.vocabulary.rows import WRITTEN
from tests.runtime.table.vocabulary import NAMED_RULES
from tests.support import ROOT

# `<name>` marks where a line may be put. The lines around it are dropped if they say the same.
COMMON = """
book "T"
  rules RULES
  draft
  start hall
  <book>
<top>
page hall
  HOME
  <page>
  map
    | a b c
    space a yard: start
    space b shed: enemies
    space c loft
    border yard shed: door
    <map>
  entry start
    > Here.
  on task haul strength 5 "Haul" at yard: stop
  on before move
    <block>
  on roll
    <roll>
  on draw
    <draw>
item rope
  <item>
token fire
figure wagon
  <figure>
border vines
  <border>
status dazed
  <status>
enemy rat
  tags vermin
  <enemy>
enemy gnat
  action 1 "Nip": speed 1
    <action>
walkthrough "w"
  <walkthrough>
"""
SCAFFOLDS = {
    "comanauts": COMMON.replace("HOME", "in zone")
    + """
comazone zone
  start hall
  demon dread
  <comazone>
demon dread
  <demon>
totem peg
  <totem>
avatar hero
  <avatar>
sheet role
  starts with dazed
""",
    "aftermath": COMMON.replace("HOME", "")
    + """
page den
  entry start: travel
page attic
  entry start: stop
travel town
  | a b
  space a den: start
  space b hall
mission errand
  main
  at hall
  <mission>
mission chore
  side
  at hall
discovery twine
  <discovery>
influence sway
  <influence>
item cart
  repair 1
character hero
  <character>
ability dash
  <ability>
encounter ambush
  <encounter>
""",
}
SHAPES = """\
    canvas 300 by 100
    shape yard: 0 0, 100 0, 100 100, 0 100
    shape shed: 100 0, 200 0, 200 100, 100 100
    shape loft: 200 0, 300 0, 300 100, 200 100
"""
FILLINGS = {
    "number": "2", "value": "2", "condition": "players is 2", "label": '"Text"', "word": "fresh", "text": "so",
    "event": "hit", "group": "enemies", "filter": "within 1", "force": "2 rat", "member": "rat", "thing": "rope",
    "item": "rope", "token": "fire", "status": "dazed", "space": "yard", "page": "hall", "attribute": "agility",
    "roll": "melee", "deed": "move", "tag": "vermin", "enemy": "rat", "demon": "dread", "comazone": "zone",
    "totem": "peg", "discovery": "twine", "influence": "sway", "mission": "chore", "border": "red",
    "crossing": "vines", "point": "0 0", "encounter": "ambush",
}  # fmt: skip
# What these rows need beyond their patterns: particular words in slots, or a block.
PARTICULAR = {
    "effect set border": {"other": "shed"},
    "query border": {"other": "shed"},
    "effect open task": {"task": "haul"},
    "property border": {"one": "yard", "other": "shed"},
    "property sight": {"one": "yard", "other": "loft"},
    "property canvas": {"width": "300", "height": "100"},
    "property shape": {"space": "loft", "corners": "200 0, 300 0, 300 100, 200 100"},
    "property terrain": {"spaces": "loft"},
    "property touch": {"one": "shed", "other": "loft"},
    "property space": {"letter": "c", "name": "loft"},
    "property for": {"book": '"T"'},
    "property tags": {"tags": "vermin"},
    "move draw": {"drawn": "zone"},
    "move table number": {"answer": "-2"},
    "effect break": {"thing": "random_item", "who": "everyone"},
    **{f"effect {name}": {"who": "everyone"} for name in ("activate", "deactivate")},
    **{row.id: {"color": "white", "what": "die"} for row in rows_in(v.rolls) if "what" in row.slots},
    "query kept": {"card": "rope"},
    "query was": {"color": "white"},
    "value how many": {"color": "white", "what": "dice"},
    "query rolled face": {"color": "white"},
}
BLOCKS = {
    "effect test": ["pass"],
    "declaration comazone": ["start hall"],
    "declaration mission": ["side", "at hall"],
    "declaration travel": ["| a", "space a attic: start"],
    "declaration pack": ['for "T"'],
}
WHOLE_LINES = {
    "property setting": ("setting threat_limit 3", "setting enemy_slots 4"),
    "property goal": ('goal "Text"', 'goal "Other"'),
    "rule limit": ("forbid dice", "forbid more than 2 red cards worth 2 for everyone if players is 2"),
    "effect take back": ("take back dice", "take back the highest red card showing 2"),
    "effect discard": ("everyone discards dice", "everyone discards the 2 highest drawn red cards"),
    "value in hand": ("dice of rat", "red cards of rat"),
    "filter most": ("with the most dice", "with the fewest red cards"),
    "value how many were": ("the number of dice spent", "the number of red cards played"),
    "effect set aside": ("set the die aside", "set the card aside"),
    "effect discard aside": ("discard dice set aside", "discard all the cards set aside"),
    "value how many aside": ("the number of dice set aside", "the number of red cards set aside"),
    "value last aside": ("the last die set aside", "the last card set aside"),
    "query like one aside": ("same color as a die set aside", "same color as the last card set aside"),
    "effect steal": (
        "enemies steal an item from everyone",
        "enemies steal a random packed item with the highest repair cost from everyone",
    ),
    "trigger on": ("on hit", "on before hit costs 2 rope optional once per turn if players is 2"),
}
SURROUNDINGS = {
    "declaration": ("top", "{}"),
    "trigger": ("page", "{}"),
    "event": ("page", "on {}"),
    "effect": ("block", "{}"),
    "query": ("block", "if {}: stop"),
    "value": ("block", "add {} threat"),
    "group": ("block", "move {} to yard"),
    "filter": ("block", "move enemies {} to yard"),
    "force": ("block", "encounter {}"),
    "move": ("walkthrough", "{}"),
}
# These become part of the compiled book's own structure, or another phrase.
DISSOLVED = {
    "property map", "property space", "property border", "property sight", "query no", "value per player",
    "query border", "effect test", "event hostile", "property says", "property art", "property canvas",
    "property shape", "property touch", "property terrain",
}  # fmt: skip


def written(row, with_options):
    def words(pieces):
        for piece in pieces:
            if isinstance(piece, Optional):
                yield from words(piece.pieces) if with_options else ()
            elif isinstance(piece, Words):
                yield piece.choices[0]
            elif with_options or piece.listing != "*":
                yield filling(piece)

    def filling(blank: Blank):
        return PARTICULAR.get(row.id, {}).get(blank.slot) or (blank.choices or [FILLINGS[blank.kind]])[0]

    if row.id in WHOLE_LINES:
        return WHOLE_LINES[row.id][with_options]
    return " ".join(words(pattern(row.id, row.kind, row.pattern, row.opens).pieces))


def report_with(rules, place, lines, pack=""):
    """On the scaffold, with these lines at the place."""
    text, opening = SCAFFOLDS[rules].replace("RULES", rules), lines[0].split()[0] if lines else ""
    before, indent, after = re.split(rf"^( *)<{place}>\n", text, flags=re.MULTILINE)
    if opening in ("canvas", "shape", "touch"):
        before = before.replace("    | a b c\n", SHAPES)
    if opening == "map":
        lines = []
    elif indent and opening != "on" and place not in ("block", "roll", "draw"):
        same = {"space": "space c", "shape": "shape loft", "main": "main"}.get(opening, rf"{opening}\b")
        before = re.sub(rf"^{indent}{same}.*\n(?=(?:{indent}.*\n)*\Z)", "", before, flags=re.MULTILINE)
    text = re.sub(r" *<\w+>\n", "", before + "".join(f"{indent}{line}\n" for line in lines) + after)
    packs = [[from_text("pack.book", pack)]] if pack else []
    return compile_sources([from_text("story.book", text)], effort=0, packs=packs)


def compiled_with(rules, place, lines, pack=""):
    report = report_with(rules, place, lines, pack)
    assert report.book is not None, (lines, [error.message for error in report.errors])
    return report.book


def book_using(row, rules, line):
    lines = [line, *(f"  {inner}" for inner in BLOCKS.get(row.id, ()))]
    if row.id in ("declaration pack", "property for"):
        return compiled_with(rules, "top", [], "\n".join(lines) if row.kind == "declaration" else f"pack p\n  {line}")
    if row.on:
        return compiled_with(rules, next(holder for holder in row.on if f"<{holder}>" in SCAFFOLDS[rules]), lines)
    place, around = SURROUNDINGS[row.kind]
    place = "roll" if row in rows_in(v.rolls) else place
    place = "draw" if row is v.hands.DISCARD else place
    if row in (v.hands.WAS, v.hands.HOW_MANY, v.hands.PREVIOUS, v.hands.SAME_COLOR):
        showing = "roll a die" if rules == "comanauts" else "play a card" if "cards" in line else "roll the white die"
        return compiled_with(rules, place, [showing, around.format(line)])
    if row in (v.hands.SET_ASIDE, v.hands.LIKE_ONE_ASIDE, v.rolls.LIKE_THE_FIRST):
        return compiled_with(
            rules, place, ["roll a die" if rules == "comanauts" else "play a card", around.format(line)]
        )
    if row is v.hands.NUMBER_PICKED:
        return compiled_with(rules, place, ["pick a number up to 2", around.format(line)])
    if row.kind == "event" and row.owner == "story":
        place = "mission" if row.name in ("success", "failure") else "book"
    return compiled_with(rules, place, [around.format(lines[0]), *lines[1:]])


def rows_parsed(phrase):
    yield phrase.row
    for _, value in phrase.filled:
        for item in getattr(value, "items", [value]):
            if hasattr(item, "filled"):
                yield from rows_parsed(item)


def phrases_in(node):
    if isinstance(node, m.Phrase):
        yield node
    if hasattr(node, "__dataclass_fields__"):
        node = tuple(getattr(node, name) for name in node.__dataclass_fields__)
    if type(node) is tuple:
        for inner in node:
            yield from phrases_in(inner)


@pytest.mark.parametrize("row", [row for row in WRITTEN if row not in NAMED_RULES], ids=lambda row: row.id)
def test_a_row_is_parsed_compiled_loaded_and_worded(row):
    """In its shortest form under one game's rules, and in its longest under the other's if both have it."""
    games = games_with(row)
    for rules, line in {(games[0].name, written(row, False)), (games[-1].name, written(row, True))}:
        if row.kind not in ("query", "value"):
            context, around = SURROUNDINGS.get(row.kind, ("card", "{}"))
            assert row.id in rows_parsed(parse_phrase(dialect_of(rules), context, around.format(line), 0).head)
        book = book_json.loads(book_json.dumps(book_using(row, rules, line)))
        kept = [phrase for phrase in phrases_in(book) if phrase.row is row]
        if row.kind in ("property", "rule", "query", "value", "group", "filter", "force") or row.owner == "table":
            assert kept or row.id in DISSOLVED or row.kind in ("declaration", "trigger", "move")
        for phrase in kept:
            said = wording.sentence(phrase, book)
            assert bool(said) == bool(row.says)
            assert not re.search(r"[\[\]{}]|  | [.,:]|^ | $", said), said


def test_a_wording_names_only_its_own_slots():
    assert [
        row for row in compiled_rows() if set(re.findall(r"\{(\w+)\}", row.says + row.asks)) - slots_of(row).keys()
    ] == []


# Lines as writers combine the rows, by rules and place. `|>` begins an indented line.
SPELLINGS = {
    ("comanauts", "page"): [
        'goal "Get out."', "search: rope, rope", "on reach loft", 'on action "Unlock" at shed if has rope',
        "on inner child at loft: reveal clue", "on insight loft", "on objective loft", "on exit yard", "on critical",
        "on threat: encounter 2 rat, 1 rat per player", "on hostile", "on cleared", "on turn start", "on turn end",
        "on move", "on act", "on attack", "on hit", "on defeat rat", "on search", "on gain rope", "on lose rope",
        'on task lift strength 12 "Lift it" at shed', "on hit avatars by enemies at shed",
        "flag a lasts turn", "flag b lasts comazone",
    ],
    ("comanauts", "map"): ["border yard shed: green", "border shed loft: locked door"],
    ("comanauts", "block"): [
        "place fire at shed", "remove fire at shed", "active becomes dazed", "set border yard shed to open",
        "pick spot from spaces next to fire without fire |> place fire at spot",
        "pick random spot from spaces with fire |> remove fire at spot",
        "each victim in everyone at fire: attack victim strength 4",
        "encounter demon dread |> bonus +2 defense for dread if any rat |> on defeat dread: turn to nexus",
        "encounter safe 1 rat |> loot rope", "encounter 2 random vermin", "situation becomes hostile",
        "move other avatars not at shed to loft", "move vermin within 2 of active to yard", "cancel",
        "gain 2 rope", "lose rope", "active gains 2 clarity", "everyone loses rope", "target takes 2 toxic wounds",
        "active takes 1 wounds", "active heals 2", "test smarts 5 by target |> pass", "open task haul",
        "reveal vital sign", "if any rat and no fire: stop", "if active at shed: stop", "if active has rope: stop",
        "if active is suspicious: stop", "if situation is safe: stop", "if border yard shed is open: stop",
        "if prime is dread: stop", "if count rat > players: stop", "if inner child die >= 2 per player: stop",
    ],
    ("comanauts", "comazone"): ["totem peg", "flag cut lasts comazone"],
    ("comanauts", "avatar"): [
        "starts with rope",
        "on before hit other avatars within 1 costs 3 clarity |> cancel |> attack bearer strength 4",
        "on search optional: bearer heals 1",
    ],
    ("comanauts", "status"): ["forbid encourage", 'on action "Shake it off" at bearer |> lose this'],
    ("comanauts", "enemy"): [
        "copies 4", "defense 4", 'action 1..4 "Nip": speed 2, range 0, strength 4',
        'action 5..6 "Spit": speed 1, range 1, strength 5 |> on hit: target becomes dazed',
    ],
    ("comanauts", "item"): ["quest"],
    ("comanauts", "walkthrough"): [
        "given players is 2 and prime is not dread", "reach loft", "table any rat is yes",
    ],
    ("aftermath", "book"): [
        "setting population_cap 15", "setting card_values: 1, 2", "on mission end: turn to attic", "on campaign won",
        "on campaign lost",
    ],
    ("aftermath", "page"): ["on calamity 6", "on scavenge", "on communicate", "on repair", "on nest"],
    ("aftermath", "block"): [
        "discover twine", "encounter the hunt", "characters heal 1", "if mission is errand: stop",
        "if time > allowance: lower morale", "choose mission", "if players is 1: travel",
        "if players is 2: mission succeeds", "if players is 3: mission fails", "end game",
    ],
    ("aftermath", "character"): [
        "counter repairs 0..3 lasts campaign", "on repair by bearer: raise repairs", 'goal "Mend." if repairs >= 3',
    ],
    ("aftermath", "mission"): [
        "allowance 6", "available if not has twine", "on success: discover twine", "on failure",
    ],
}  # fmt: skip


@pytest.mark.parametrize(("rules", "place"), SPELLINGS)
def test_the_spellings_that_writers_combine_compile(rules, place):
    lines = "\n".join(SPELLINGS[rules, place]).replace(" |> ", "\n  ").split("\n")
    assert book_json.loads(book_json.dumps(compiled_with(rules, place, lines))).rules == rules


def test_a_pack_extends_a_page():
    pack = (
        'pack crows "Crows"\n  for "T"\nenemy crow\nextend page hall\n  on reach loft once per campaign: encounter crow'
    )
    (hall,) = (page for page in compiled_with("aftermath", "top", [], pack).pages if page.id == "hall")
    assert "reach loft" in [offer.label for offer in hall.actions]


def test_a_pack_sees_what_it_adds_to_a_page():
    pack = 'pack crows\n  for "T"\nextend page hall\n  entry caw\n'
    compiled_with("aftermath", "top", [], pack + 'walkthrough "x"\n  expect seen hall.caw')
    (error,) = report_with("aftermath", "top", [], pack + "extend page hall\n  entry caw").errors
    assert error.code == "duplicate-name"


def test_the_reference_lists_every_spelling_and_setting():
    page = (ROOT / "docs" / "vocabulary.md").read_text(encoding="utf-8").replace("\\|", "|")
    wanted = [spelling(row.pattern) for row in WRITTEN] + [name for game in GAMES.values() for name in game.settings]
    assert [each for each in wanted if f"| `{each}` |" not in page] == []
