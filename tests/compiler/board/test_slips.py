"""A writer's slip in a board book earns one clear message, and mangled source never raises."""

import random
import re

import pytest

from bookc import Game
from bookc.runtime.vocabulary.rows import WRITTEN
from tests.dsl.test_mangled import ODDITIES, assert_handled
from tests.formats.samples import FOLDER
from tests.runtime.playing import random_answer
from tests.support import check, in_entry

COMAZONE, MISSION = ((FOLDER / f"{name}.book").read_text(encoding="utf-8") for name in ("comazone", "mission"))
BOOKS = {"comazone": COMAZONE, "mission": MISSION}

# The text as it should be, the slip, and part of the message or its help.
IN_THE_COMAZONE = [
    ("place suds", "plase suds", "Did you mean `place`?"),
    ("place suds at", "place suds on", "expected `at` after `suds`"),
    ("place suds at", "place sudz at", "Did you mean `suds`?"),
    ("target becomes", "target becoms", "Did you mean `becomes`?"),
    ("becomes damp", "becomes soap", "`soap` is an item, not a status"),
    ("encounter demon mangle", "encounter mangle", "Write `encounter demon mangle`"),
    ("encounter 1 sock", "encountr 1 sock", "Did you mean `encounter`?"),
    ("if any sock", "if ani sock", "Did you mean `any`?"),
    ("on threat", "on thret", "Did you mean `threat`?"),
    ("on threat", "when threat", "A trigger begins with `on`"),
    ("on reach press", "on enter press", "expected `before` or an event"),
    ("on reach press", "on reach", "Write `on reach SPACE`"),
    ("on search:", "on search", "a colon is missing after `search`"),
    ("or drained", "or drained once", "`once` must come before the `if`"),
    ("+ 2 by active", "+ 2 by", "a group is missing"),
    ("pass: gain soap", "gain soap", "can't stand directly under a `test`"),
    # The other game's words
    ("on threat", "on success", "belongs to Aftermath"),
    ("enemy sock", "character sock", "belongs to Aftermath"),
    ("test smarts", "test instinct", "a word of Aftermath"),
    ("pass: gain soap", "pass: gain battery", "a word of Aftermath"),
    # Maps
    ("  map\n", "  mapp\n", "Did you mean `map`?"),
    ("  map\n", "", "takes no block"),
    ("| c c b", "| c c", "this row has 2 cells"),
    ("| c c b", "c c b", "`|` is missing"),
    ("| c c b", "| c x b", "no space has the letter `x`"),
    ("space b tubs", "space a tubs", "already has a space lettered `a`"),
    ("space b tubs", "space B tubs", "different letters"),
    ("space b tubs", "space bb tubs", "a single character"),
    ("    space b tubs: search\n", "", "no space has the letter `b`"),
    ("    space b tubs", "  space b tubs", "only in a map"),
    ("tubs: search", "tubs search", "a colon is missing"),
    ("locked door", "purple", "`wall` or `gap`"),
    ("  in laundry\n", "", "must say which comazone"),
    ("in laundry", "in landry", "Did you mean `laundry`?"),
    ("in laundry", "in", "Write `in COMAZONE`"),
    # Cards, which the rest of the book uses
    ("slot accessory", "defense 3", "belongs under an enemy, a demon or a figure"),
    ("slot accessory", "set drained", "can't stand directly under a card"),
    ("slot accessory", "It is a peg.", "its `>` is missing"),
    ("copies 4", "copies -4", "can't be negative"),
    ("favors 0..2", "favors -1000000..-999999", "must stay above"),
    ("search: soap", "search: soap" + ", soap" * 100, "at most 100 items"),
    ("  start wash\n", "", "must say where it starts"),
    ("raise favors", "gain tap_key", "can't change the story"),
    ("enemy sock", "enmy sock", "Did you mean `enemy`?"),
    ("enemy sock", "monster sock", "The vocabulary"),
    ('enemy sock "Sock"', 'enemy "Sock"', "expected a name"),
    ('"Damp"', '"Damp', "never closed"),
    ("item tap_key", "item tap key", 'Write `item NAME ["TEXT"]`'),
    ('"The Laundry"', "The Laundry", "double quotes"),
    # The header
    ("threat_limit 3", "threat_limt 3", "Did you mean `threat_limit`?"),
    ("threat_limit 3", "threat_limit 3\n  setting threat_limit 4", "already sets"),
    ("rules comanauts", "rules comanaut", "Did you mean `comanauts`?"),
    ("rules comanauts", "rules story", "names no board game"),
    ("  rules comanauts\n", "", "names no board game"),
]
IN_THE_MISSION = [
    ("  main", "  mian", "Did you mean `main`?"),
    ("choose mission", "choose misson", "Did you mean `mission`?"),
    ("mission succeeds", "mission succeed", "Did you mean `succeeds`?"),
    ("travel garden", "travle garden", "Did you mean `travel`?"),
    ("open task haul", "open task hual", "Did you mean `haul`?"),
    ("costs 1 food", "costs 1 fod", "Did you mean `food`?"),
    ("costs 1 food", "costs -1 food", "can't be negative"),
    ("everyone heals", "avatars heal", "a word of Comanauts"),
    ("lower scrap by 2", "reveal clue", "belongs to Comanauts"),
]
SLIPS = [("comazone", *slip) for slip in IN_THE_COMAZONE] + [("mission", *slip) for slip in IN_THE_MISSION]


@pytest.mark.parametrize("name", BOOKS)
def test_the_books_have_no_error_before_a_slip(name):
    assert check(BOOKS[name]).errors == ()


@pytest.mark.parametrize(("name", "right", "wrong", "said"), SLIPS, ids=lambda text: text[:30])
def test_one_slip_earns_one_message(name, right, wrong, said):
    (error,) = check(BOOKS[name].replace(right, wrong, 1)).errors
    assert said in f"{error.message} {error.help}"


@pytest.mark.parametrize(
    "book",
    [
        in_entry("place fire at pit"),
        in_entry("active becomes dazed"),
        in_entry("if any rat: stop"),
        in_entry("stop", 'enemy rat "Rat"\n  defense 3'),
        in_entry("stop", "item key\n  quest"),
    ],
)
def test_a_board_line_in_a_story_book_asks_for_the_rules(book):
    (error,) = check(book).errors
    assert "`rules comanauts`" in error.help


@pytest.mark.parametrize("name", BOOKS)
def test_a_misspelt_first_word_is_blamed_once_on_its_own_line(name):
    lines, blamed = BOOKS[name].split("\n"), {}
    for index, line in enumerate(lines):
        slipped = re.sub(r"^( *[a-z]{2})([a-z])(?=[a-z])", r"\1\2\2", line)
        # The first two say how every other line is read.
        if slipped != line and not line.lstrip().startswith(("book", "rules")):
            errors = check("\n".join([*lines[:index], slipped, *lines[index + 1 :]])).errors
            blamed[index + 1] = [error.at.line for error in errors]
    assert len(blamed) > 30
    assert blamed == {number: [number] for number in blamed}


WORDS = sorted({word for row in WRITTEN for word in re.findall(r"[a-z]+", row.pattern)})


def mangled(text, chance):
    """A few edits, so that some books get past the parser to the later passes."""
    lines, both = text.split("\n"), (COMAZONE + MISSION).split("\n")
    for _ in range(chance.choice([1, 1, 1, 1, 1, 2, 5])):
        here, edit = chance.randrange(len(lines)), chance.randrange(6)
        indent = re.match(" *", lines[here])[0]
        if edit == 0:
            lines[here] = ""
        elif edit == 1:
            lines.insert(here, indent + chance.choice(chance.choice([lines, lines, both])).lstrip())
        elif edit == 2:
            lines.insert(here, chance.choice([line for line in lines if re.match(rf"{indent}(\S|$)", line)] or lines))
        elif edit == 3:
            lines[here] = " " * chance.randrange(9) + lines[here].lstrip()
        elif words := list(re.finditer(r"\w+|\S", lines[here])):
            word, own = chance.choice(words), re.findall(r"\w+", text)
            other = chance.choice(chance.choice([own, own, WORDS, ODDITIES, [""]]))
            lines[here] = lines[here][: word.start()] + other + lines[here][word.end() :]
    return "\n".join(lines)


def survives(text, chance):
    """Says whether it compiled."""
    if book := assert_handled(text).book:
        game = Game(book, seed=0)
        for _ in range(20):
            if game.question:
                game.answer(random_answer(game, chance))
    return book is not None


@pytest.mark.parametrize("name", BOOKS)
def test_mangled_source_gives_diagnostics_or_a_book_that_plays(name):
    chance = random.Random(4)
    compiled = [survives(mangled(BOOKS[name], chance), chance) for _ in range(60)]
    assert 10 < sum(compiled) < 50
