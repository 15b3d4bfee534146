"""Books with random rules about rolls stay sound, replay at the narrator and resume from a save.

`python -m tests.runtime.table.test_rolls_at_random N` plays more.
"""

import sys
from collections import Counter
from random import Random

import pytest

from bookc.runtime.session.engine import Engine
from bookc.runtime.table.persistence import audit
from tests.runtime.games.aftermath import harness as aftermath
from tests.runtime.games.comanauts import harness as comanauts
from tests.runtime.games.comanauts.test_random_play import replay
from tests.support import compiled

PAGE = """
counter luck 0..9
on action "Try" repeat
  test strength 4
    pass
      if the margin > 1: raise score
    fail: attack active strength 3
on task haul agility 9 "Haul" repeat: raise score
on threat: encounter 2 rat
on round end: raise score
on turn start if score > 3: lower score
on before defeat rat: raise luck
on defeat rat: raise score
"""
HARM = ["target takes 1 wound", "attack target strength 4", "defeat enemies", "add 1 threat", "raise noise"]
TEST = "test agility 3\n  fail: attack enemies strength 9"
BEFORE = ["pass the test", "fail the test", "add -1 to the roll", TEST, *HARM]
ROLLING = [
    *BEFORE,
    "reroll a die",
    "set each die to 1",
    "double the highest die",
    "roll an extra die",
    "take back SPENT",
]
AFTER = ["take back SPENT", "take back SPENT", TEST, *HARM]
EARLY = ["", "", "if testing defense", "if not testing strength", "if testing against rat"]
LATE = [*EARLY, "if the test failed", "if spent red", "if rolled a 1"]
LIMITS = ["forbid red SPENT", "forbid more than 1 SPENT if testing a task", "forbid reroll if testing defense"]


def _rules(random):
    lines = [random.choice(LIMITS)] * (random.random() < 0.3)
    for _ in range(2):
        event, effects, conditions = random.choice(
            [("before test", BEFORE, EARLY), ("roll", ROLLING, LATE), ("roll", ROLLING, LATE), ("test", AFTER, LATE)]
        )
        terms = [random.choice(["", "by ann", "by active"]), random.choice(["", "optional", "once per turn"])]
        lines.append(" ".join(filter(None, ["on", event, *terms, random.choice(conditions)])))
        lines += [comanauts.block(effect) for effect in random.sample(effects, 2)]
    return "\n".join(lines) + "\n"


def generate(seed):
    random = Random(seed)
    page, header, worn = PAGE + _rules(random), _rules(random), comanauts.block(_rules(random))
    cards = f"counter score 0..9\ncounter noise 0..9\nitem charm\n{worn}\n"
    start = f"encounter rat\n{TEST}"
    if seed % 2:
        text = comanauts.book_text(page, cards, start=start, header=header, ann="starts with charm\nlife 9")
        return text.replace("SPENT", "dice")
    cards += aftermath.card("character ann", "life 9", "starts with charm, song")
    cards += aftermath.card("influence song", "plays as green 2")
    text = aftermath.source(page, start=start, header=header, cards=cards, map=aftermath.ONE_ROOM)
    return text.replace("SPENT", "cards")


def play(seed, answers):
    """Counts what was played."""
    text, random, played = generate(seed), Random(seed), Counter()
    engine = Engine(compiled(text), seed=seed, players=2)
    while engine.question and (answers > 0 or (engine.table.story.waits_for and answers > -500)):
        assert audit.faults(engine.table) == []
        legal = [answer for answer in engine.question.answers if answer not in ("end campaign", "Go on", "Finish")]
        played.update(
            getattr(event, "what", "") for event in engine.answer("Ann" if "Ann" in legal else random.choice(legal))
        )
        answers -= 1
    assert engine.stuck is None
    if not engine.table.story.waits_for:
        replay(text, engine)
        resumed = Engine.resume(engine.book, engine.save())
        assert (resumed.notices, resumed.view(), resumed.question) == ((), engine.view(), engine.question)
    return played


@pytest.mark.parametrize("first", [0, 1])
def test_random_rules_about_rolls_play_soundly(first):
    played = sum((play(seed, 120) for seed in range(first, 6, 2)), Counter())
    assert played["alter"] > 10 and played["test"] > 20


if __name__ == "__main__":
    for seed in range(int(sys.argv[1])):
        print(seed, play(seed, 300)["alter"])
