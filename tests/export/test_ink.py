"""What an engine and a writer get from `bookc export ink`."""

import re
from collections import Counter
from pathlib import Path

import pytest

from bookc.export.ink.script import export
from bookc.export.job import ExportError
from tests.cli.conftest import bookc, desk, write  # noqa: F401
from tests.export.inkjs import compare, job_for, random_answers, request, run
from tests.export.web import PNG
from tests.support import FERRY, ROOT, in_entry, with_header

MAP = """
book "Board"
  rules aftermath
  draft
  start hall
counter n -2..2 starts -2
counter big -20..80
item purse
  on action "Fill": raise big
page hall
  map
    | a
    space a floor: start
"""

CORNERS = {
    "halves and brackets": in_entry(
        """
        read lap
        """,
        """
        counter n -5..5 starts -5
        counter out -50..50
        flag a
        entry lap
          set out to half of n rounded down
          > {out}
          set out to half of n rounded up
          > {out}
          set out to 3 - (n - 2) - 2 * (n + 1) - n
          lower out by n - 1
          > {out} {if a and n > 0 or n < -3: x} {if a and (n > 0 or n < -3): y} {if not (a or n is 1): z}
          if n is 5: end win
          raise n
          goto lap
        """,
    ),
    "styles": in_entry(
        """
        > *{if lit: unseen}*
        >
        > *soft {if lit: unseen | **loud** and} soft* plain\\
        > second line {if lit: unseen} ends
        >
        > {if lit: | only otherwise}
        """,
        "flag lit",
    ),
    "a loop that asks nothing": with_header("page hall\n  entry start: goto start"),
    "deep nesting": in_entry(
        "".join(f"{'  ' * depth}if not lit\n" for depth in range(40))
        + f'{"  " * 40}choose\n{"  " * 41}option "On": > Deep.\n> After.',
        "flag lit",
    ),
    "numbers in the narrator's words": MAP
    + """
  entry start: > Here.
  on action "Count" repeat
    active takes n wounds
    raise food by count enemies + n
    test strength n + 3
      pass: raise n
      fail: raise n by 2
    if big > 30: > Rich.
""",
}


def texts(turn):
    return [line["text"] for line in turn["lines"] if line["text"]]


def test_corners_agree_with_the_runtime_across_saves(tmp_path):
    cases = []
    for index, (name, text) in enumerate({**CORNERS, "ferry": FERRY}.items()):
        job = job_for(tmp_path / str(index), text)
        cases.append((name, job, [random_answers(job.book, seed, 25) for seed in range(3)]))
    assert compare(cases, reloads=True) > 80


def test_turning_drops_the_reads_that_wait(tmp_path):
    job = job_for(
        tmp_path,
        with_header("""
        page hall
          entry start
            read outer
            > Never read.
          entry outer
            read inner
            > Never read.
          entry inner
            choose
              option "Again": turn to hall
        """),
    )
    (result,) = run([request(export(job).content, [[{"index": 0}] * 20])])
    (turns,) = result["plays"]
    assert len(turns) == 21
    assert {turn["depth"] for turn in turns} == {turns[0]["depth"]}
    assert [text for turn in turns for text in texts(turn)] == []


def test_chance_and_riddles_without_an_engine(tmp_path):
    rolling = in_entry("roll 2d3\n  2: > Low.\n  3..5: > Middle.\n  6: > High.")
    riddling = in_entry('riddle "Who?"\n  answer "me": > Right.\n  otherwise: > Wrong.')
    zones = "".join(
        f"comazone {zone}\n  start {zone}_1\n  demon {zone}_d\ndemon {zone}_d\n  defense 5\n  clue: > A.\n"
        f"  ending: > B.\npage {zone}_1\n  in {zone}\n  entry start: end loss\n"
        for zone in "xyz"
    )
    drawing = f'book "D"\n  rules comanauts\n  draft\n{zones}'
    roll, riddle, draw = (export(job_for(tmp_path, text)).content for text in (rolling, riddling, drawing))
    first, second = {"index": 0}, {"index": 1}
    rolls, riddles, draws = run(
        [
            request(roll, [[first]] * 60),
            request(riddle, [[first, first], [first, second]], binds=False),
            request(draw, [[first]] * 90, watched=["prime", "comazone"]),
        ]
    )
    assert {tuple(texts(turns[1])) for turns in rolls["plays"]} == {
        (f"You rolled {total}.", arm)
        for total, arm in {2: "Low.", 3: "Middle.", 4: "Middle.", 5: "Middle.", 6: "High."}.items()
    }
    assert [[texts(turn) for turn in turns] for turns in riddles["plays"]] == [
        [["Who?"], ["What was your answer?"], ["Right."]],
        [["Who?"], ["What was your answer?"], ["Wrong."]],
    ]
    drawn = Counter(tuple(turns[1]["values"].values()) for turns in draws["plays"])
    assert set(drawn) == {(f"{prime}_d", start) for prime in "xyz" for start in "xyz" if prime != start}
    assert not any("question: draw" in choice["tags"] for turns in draws["plays"] for choice in turns[1]["choices"])


def test_it_reads_like_the_book(tmp_path):
    exported = export(job_for(tmp_path, FERRY))
    assert exported.losses == ()
    for line in (
        "VAR coins = 2 // counter coins 0..5, lasts game, story.book:8",
        "=== chandlery === // story.book:52",
        "= counter // story.book:57",
        "+ {coins >= 1 and not lantern} [Buy a lantern # question: choose # cost: 1 coins]",
        "-> turn_to(-> quay, -> quay.start)",
    ):
        assert line in exported.content.splitlines()
    assert export(job_for(tmp_path / "elsewhere", FERRY)) == exported


def test_the_manuals_example_is_what_bookc_writes(tmp_path):
    manual = (ROOT / "docs" / "ink.md").read_text(encoding="utf-8")
    example = re.search(r"```ink\n(.*?)```", manual, re.DOTALL)[1]
    assert example in export(job_for(tmp_path, FERRY)).content.replace("story.book", "ferry.book")


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        (in_entry('> One.  Two.\nnote "a\tb"'), 5, "closes up runs of spaces.*and in 1 more place"),
        (in_entry('choose\n  option " padded"'), 6, "trims them"),
        (in_entry("> *Soft*, and <b> as typed."), 5, "spells out their markup"),
        (in_entry("set n to n * 5000", "counter n 0..1000000"), 5, "overflow"),
        (MAP + "  entry start: end win", 11, "no maps, and this book has 1"),
        (MAP + "  entry start: end win", 8, "no cards to look up, and this book has 1"),
    ],
)
def test_what_ink_cant_carry_is_reported(tmp_path, text, line, message):
    losses = export(job_for(tmp_path, text)).losses
    assert [loss.at.line for loss in losses if re.search(message, loss.message)] == [line]


def test_a_picture_stays_inside_the_book(tmp_path):
    (tmp_path / "secret.png").write_bytes(b"\x89PNG\r\n\x1a\n")
    with pytest.raises(ExportError, match=r"story\.book:5: .*outside the book's folder"):
        export(job_for(tmp_path / "book", in_entry('picture "../secret.png" "A secret"')))


def test_a_pack_names_its_folder_and_its_places(bookc, write):  # noqa: F811
    write("base/story.book", MAP + "  entry start: > Here.")
    write("extra/pack.book", 'pack more\n  for "Board"\nextend page hall\n  on action "Look": read view\n')
    write("extra/views.book", 'entry view: picture "view.png" "A view"\n')
    write("extra/view.png", PNG)
    bookc("export", "ink", "base", "--with", "extra")
    source = Path("book.ink").read_text(encoding="utf-8")
    assert "=== more_view === // extra/views.book:1\n# entry: more:view\n# pack: extra\n# picture: view.png\n" in source


def test_a_book_can_change_the_markup_and_add_ink(bookc, write):  # noqa: F811
    write("tale/story.book", in_entry("> *Soft*").replace('"X"', '"a -> b"'))
    write("tale/templates/ink/markup.txt", "[{{ style[0] }}]{{ text }}[/{{ style[0] }}]\n")
    write(
        "tale/templates/ink/story.ink",
        '{% extends "bookc/ink/story.ink" %}{% block opening %}\n{{ book.title }} begins.\n{% endblock %}',
    )
    bookc("export", "ink", "tale")
    (result,) = run([request(Path("book.ink").read_text(encoding="utf-8"), [[]])])
    assert texts(result["plays"][0][0]) == ["a -> b begins.", "[e]Soft[/e]"]

    write("tale/templates/ink/markup.txt", "nothing\n")
    assert "must print `text` exactly once" in " ".join(bookc("export", "ink", "tale", status=1).output.split())


def test_a_map_opens_with_the_goal_and_rules_in_force(tmp_path):
    missions = "".join(f'mission {name}\n  main\n  at hall\n  allowance 3\n  goal "Find {name}."\n' for name in "ab")
    text = f"""
book "Board"
  rules aftermath
  draft
  start home
  forbid nest
travel world
  | a
  space a hall: start
{missions}
page home
  entry start
    choose mission
    turn to hall
page hall
  goal "Look round."
  map
    | a
    space a floor: start
  entry start: > Here.
"""
    (result,) = run([request(export(job_for(tmp_path, text)).content, [[{"index": 0}, {"index": 1}]])])
    rules = [line["text"] for line in result["plays"][0][-1]["lines"] if "rule" in line["tags"]]
    assert rules == ["Goal: Look round.", "Forbidden: nest.", "Goal: Find b."]
