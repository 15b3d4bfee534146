"""`says`, in both games: what it stands for, what is still told, and what is refused."""

import json
import re

import pytest

from bookc import Game
from bookc.runtime.bots import make_bot
from bookc.runtime.errors import FormatError
from bookc.runtime.messages.cards import CardReader
from bookc.runtime.persistence import book_json
from bookc.runtime.registry import GAMES
from tests.runtime.table.either_game import CORRIDOR, Room, block, source
from tests.runtime.table.vocabulary import ON_A_CARD, compiled, exercises, exercises_each
from tests.support import check

pytestmark = pytest.mark.parametrize("rules", GAMES)

CARDS = """
token fog
counter fuse 0..3
flag lit
counter fuel 0..3
item can
  on turn end: raise fuel
"""
SAYS = 'says "so it goes."\n'
WOUND, FOG = "ann takes 1 wound\n", "place fog at spaces marked enemies\n"


def action(body):
    return f'on action "Do" repeat\n{block(body)}'


def narrated(rules, body, *answers, **parts):
    """What is told and asked, from taking the action until play is back at the table."""
    game, said = Game(compiled(source(rules, action(body), CARDS, **parts))), []
    while "Do" not in game.question.answers:
        game.answer(game.question.answers[0])
    for answer in ("Do", *answers):
        said += [event.text for event in game.answer(answer) if hasattr(event, "text")]
        said += [game.question.prompt] if game.question.prompt else []
    assert game.question.kind == "action"
    return said


STEPS = f"""{FOG}if any fog
  each one in everyone
    test agility 30 by one
      fail: one takes 1 wound
raise fuel by 2
if no fog: stop
roll d6
  1..6: move bob toward fog
"""


@exercises_each({"effect says": None, "effect says" + ON_A_CARD: None})
def test_the_engine_does_just_what_it_would_without_the_sentence(rules, term, case):
    plain, worded = (Room.doing(rules, term, body, CARDS)._to_an_action() for body in (STEPS, SAYS + STEPS))
    assert worded.engine.view() == plain.engine.view()
    assert (worded.wounds("Ann", "Bob"), worded.at("Bob", "fog"), worded.engine.values["fuel"]) == (
        [1, 1],
        "yard pit",
        2,
    )
    assert worded.text.count("so it goes.") == 1
    worded.agrees()


TOLD = {
    "steps alone": (STEPS, (), ["so it goes."]),
    "no steps": ("raise fuse\n> Hiss.", (), ["so it goes.", "Hiss."]),
    "at the first step": (f"> A.\n{FOG}> B.\nraise fuse\n{WOUND}> C.", (), ["A.", "so it goes.", "B.", "C."]),
    "a later question": (f"{FOG}if any fog: > Grey.", ("yes",), ["so it goes.", "Is there any fog?", "Grey."]),
    "a guard that stops": (f"if not lit: stop\n{FOG}raise fuse", (), []),
    "an arm that is taken": (f"if any fog\n  {WOUND}  set lit", ("yes",), ["Is there any fog?", "so it goes."]),
    "an arm that isn't": (f"if any fog\n  {WOUND}  set lit", ("no",), ["Is there any fog?"]),
    "a move that the proof follows": ("if any fog: move ann to pit", ("no",), ["Is there any fog?"]),
    "what players can't look up": (f"if not seen start: {FOG}", (), []),
    "a once-only option": (f'choose\n  option "A" once: {FOG}  option "B"', ("B",), []),
}  # fmt: skip


@pytest.mark.parametrize(("body", "answers", "said"), TOLD.values(), ids=TOLD)
def test_what_the_narrator_tells_and_asks(rules, body, answers, said):
    assert narrated(rules, SAYS + body, *answers) == said


def test_steps_on_both_sides_of_the_storys_own_all_run(rules):
    room = Room.doing(rules, "", f"{SAYS}{FOG}raise fuse\n{WOUND}", CARDS).agrees()
    assert (room.at("fog"), room.engine.values["fuse"], room.wounds("Ann")) == ("pit", 1, [1])


def test_a_move_under_the_sentence_opens_a_walled_space(rules):
    page = action(f"{SAYS}move ann to pit") + "\non reach pit: > Found."
    room = Room(rules, page, map=CORRIDOR + "border well pit: wall").do("Do").agrees()
    assert "Found." in room.text


def test_a_before_trigger_that_interrupts_the_story_runs_its_steps(rules):
    page = action("attack ann strength 9") + f"\non before hit ann\n  {SAYS}  {FOG}  cancel"
    room = Room(rules, page, CARDS).do("Do").agrees()
    assert (room.at("fog"), room.wounds("Ann"), room.text.count("so it goes.")) == ("pit", [0], 1)


def test_a_card_keeps_its_prose(rules):
    book = compiled(source(rules, cards=CARDS, charm=action(f"{SAYS}> Click.\n{FOG}> Clack.\nraise fuel")))
    assert [text for _, text in CardReader(book).rules(book.card_by_id["charm"])][1:] == [
        "Click.",
        "so it goes.",
        "Clack.",
    ]


@exercises("property says")
def test_a_rule_and_an_enemys_action_still_hold(rules):
    cards = """
        enemy rat "Rat"
          defense 3
          life 1
          action ACTS "Glare": speed 0, range 9
            says "it: stings."
            on act: bob takes 1 wound
    """
    room = Room(rules, 'forbid move\n  says "stay put."', cards, start="encounter rat")
    assert room.engine.view()["page_rules"] == ["stay put."]
    assert not [answer for answer in room.offered if answer.startswith("Move")]
    room.enemies_act()
    assert (room.wounds("Bob"), room.text.count("it: stings.")) == ([1], 1)


RAT = 'enemy rat\n  defense 3\n  life 1\n  action ACTS "Bite": speed 1\n    says "It bites."\n'
REFUSED = {
    "twice": (action(f"{SAYS}{FOG}{SAYS[:-1]} #!"), "", "has a `says` already"),
    "in an arm": (action(f"if lit\n  {SAYS[:-1]} #!"), "", "directly under a trigger"),
    "in an entry": (f"entry other\n  {SAYS[:-1]} #!", "", "directly under a trigger"),
    "under a page": (f"{SAYS[:-1]} #!", "", "a page has no `says`"),
    "empty": (action('says " " #!'), "", "nothing between these quotes"),
    "a value": (action('says "{fuse} left" #!'), "", "can't show `fuse`"),
    "a question between": (action(f"{SAYS}{FOG}if any fog: set lit #!\n{WOUND}"), "", "comes between steps"),
    "a way out between": (action(f"{SAYS}{FOG}if lit: end loss #!\n{WOUND}"), "", "comes between steps"),
    "a change between": (action(f"{SAYS}{FOG}raise fuse #!\nann takes fuse wounds"), "", "changes `fuse` after"),
    "a mixed block too": (action(f"{SAYS}{FOG}if lit #!\n  {WOUND}  raise fuse"), "", "mixes steps"),
    "a mixed each": (action(f"{SAYS}each one in everyone #!\n  {WOUND}  raise fuse"), "", "read again for each"),
    "a rule's secret": (f"forbid move if seen start #!\n  {SAYS}", "", "couldn't look up"),
    "a rule's trigger": ("forbid move\n  on hit #!", "", "only `says` can be indented"),
    "a rule's second": (f"forbid move\n  {SAYS}  {SAYS[:-1]} #!", "", "already says this"),
    "an action's prose": ("", RAT + "    on hit\n      > Ouch. #!", "would never be printed"),
}


@pytest.mark.parametrize(("page", "cards", "message"), REFUSED.values(), ids=REFUSED)
def test_what_cant_be_honoured_is_refused_at_its_line(rules, page, cards, message):
    text = source(rules, page, CARDS + cards)
    (error,) = check(text).errors
    assert message in error.message
    assert text.splitlines()[error.at.line - 1].endswith("#!")


def test_a_flag_that_only_the_steps_test_is_still_checked(rules):
    body = f"{SAYS}if lit or wet: {FOG}"
    found = check(source(rules, action(body), CARDS + "flag wet\nitem pail\n  on turn end: set wet")).diagnostics
    assert [re.findall("`(.*?)`", each.message) for each in found if each.code == "never-set"] == [["lit"]]


def test_a_compiled_book_keeps_the_steps_and_refuses_any_of_the_storys(rules):
    text = book_json.dumps(compiled(source(rules, action(SAYS + STEPS), CARDS)))
    assert book_json.dumps(book_json.loads(text)) == text
    ending = json.dumps({"op": "end", "result": "win", "title": None, "at": ["x", 1, 1, 1]})
    with pytest.raises(FormatError, match="doesn't fit"):
        book_json.loads(text.replace('"steps":[', f'"steps":[{ending},'))


def test_the_competent_bot_weighs_the_steps(rules):
    page = "\n".join(
        f'on action "{label}"\n  {SAYS}{block(steps)}\n  end win'
        for label, steps in (("Thorns", f"if not lit: {WOUND}"), ("Moss", f"if lit: {WOUND}"), ("Nettles", WOUND))
    )
    engine = Room(rules, page, CARDS).engine
    assert {make_bot("competent", engine.book, seed).answer(engine) for seed in range(4)} == {"Moss"}
