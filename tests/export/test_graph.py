"""What the graph says about a book, whatever it is drawn in, and the command that draws it."""

import random
import re
from pathlib import Path

import pytest

from benchmarks.shapes.dungeon import dungeon
from bookc.export.graph.drawing import chart_of
from bookc.runtime.model import tree
from tests.cli.conftest import bookc, desk, write  # noqa: F401
from tests.export import books
from tests.export.books import DEPOT, KILN, depot, shipped

FAULTY = """\
book "Faults"
  start hall

flag locked
flag crowned

page hall "The Hall"
  entry start
    > A *cold* hall. {if locked: Shut. | Ajar.}
    choose
      option "Go down": turn to cellar
      option "Climb": turn to tower
      option "Reign" if crowned: goto throne
      option "Jump": turn to well
      option "Leave": end win "Out"

  entry throne
    set crowned
    end win "Crowned"

page cellar "The Cellar"
  entry start
    > Damp, like a café in November.
  on action "Bolt the door": set locked
  on action "Pace" repeat: > Four steps.
  on action "Go up" repeat if not locked: turn to hall
  on action "Command" if crowned: > Nobody obeys.

page tower
  entry start
    choose
      option "Fall"
        set locked
        turn to cellar
      option "Descend": turn to hall

page well "The Well"
  entry start
    > Nothing more.
"""


def checked(folder, text, effort=1):
    (folder / "story.book").write_text(text, encoding="utf-8")
    return books.checked(folder / "story.book", effort=effort)


def ways(chart):
    return {(edge.source.id, edge.label, edge.verb, edge.target.id) for edge in chart.edges}


def marked(chart, mark):
    return {node.id for node in chart.nodes if mark in node.marks}


def test_edges_carry_the_labels_that_lead_along_them():
    assert ways(chart_of(*shipped("ferry.book"))) == {
        ("tide_rises", "if tide is 3", "end", "@loss/High Water"),
        ("quay.start", "", "offer", "quay/Shout across the water"),
        ("quay.start", "", "offer", "quay/Ring the ferry bell"),
        ("quay.start", "", "offer", "quay/Go to the chandlery"),
        ("quay.start", "", "offer", "quay/Go down to the water gate"),
        ("quay/Shout across the water", "", "read", "tide_rises"),
        ("quay/Ring the ferry bell", "fail strength 4", "read", "tide_rises"),
        ("quay/Go to the chandlery", "", "turn", "chandlery.start"),
        ("quay/Go down to the water gate", "", "turn", "3.start"),
        ("chandlery.start", "", "goto", "chandlery.counter"),
        ("chandlery.counter", "Buy a lantern", "goto", "chandlery.counter"),
        ("chandlery.counter", "Dice with the apprentice", "goto", "chandlery.counter"),
        ("chandlery.counter", "", "turn", "quay.start"),
        ("3.start", "if not has lantern", "read", "tide_rises"),
        ("3.start", "if not has lantern", "turn", "quay.start"),
        ("3.start", "answer “river”", "goto", "3.1"),
        ("3.start", "a wrong answer", "read", "tide_rises"),
        ("3.start", "a wrong answer", "goto", "3.start"),
        ("3.1", "if coins >= 1", "end", "@win/Paid Passage"),
        ("3.1", "else", "end", "@win/Working Passage"),
    }


def test_entries_that_run_out_meet_at_the_table_but_one_that_is_read_goes_back(tmp_path):
    text = """book "X"\n  start hall\npage hall
  entry start
    read aside
    roll 1d6
      1..3: goto other
      4..6: > Stay.
  entry aside: > Aside.
  entry other: > Other.
  on action "Leave": end win
"""
    found = ways(chart_of(*checked(tmp_path, text, 0)))
    assert {source for source, _, _, target in found if target == "hall/"} == {"hall.start", "hall.other"}
    assert {("hall/", "", "offer", "hall/Leave"), ("hall.start", "1..3 on 1d6", "goto", "hall.other")} <= found


def test_the_proofs_verdicts_are_marked_where_they_were_found(tmp_path):
    chart = chart_of(*checked(tmp_path, FAULTY))
    assert marked(chart, "dead") == {"hall.throne", "@win/Crowned", "cellar/Command"}
    assert marked(chart, "dead-end") == {"well.start"}
    assert marked(chart, "soft-lock") == {"cellar/Bolt the door", "tower.start"}
    assert [edge.label for edge in chart.edges if edge.locks] == ["Fall"]
    assert {edge.target.id for edge in chart.edges if edge.dead} == marked(chart, "dead")
    assert chart.pages["cellar"].marks == {"soft-lock", "dead"}
    assert "complete" in chart.verdict


def test_any_comment_or_blank_that_the_language_allows_moves_no_mark(tmp_path):
    mixed = FAULTY.replace('      option "Fall"\n', '＃ A comment.\n\u200b\n      option "Fall"\n')
    assert mixed != FAULTY
    assert marked(chart_of(*checked(tmp_path, mixed)), "soft-lock") == {"cellar/Bolt the door", "tower.start"}


def test_a_broken_promise_is_marked_at_its_turning_point(tmp_path):
    text = 'book "X"\n  start hall\npromise winnable\nflag late\npage hall\n  entry start: > Hall.\n'
    text += '  on action "Dawdle": set late\n  on action "Win" if not late: end win\n  on action "Quit": end loss\n'
    assert marked(chart_of(*checked(tmp_path, text)), "error") == {"hall/Dawdle"}


def test_a_skipped_proof_is_said_and_marks_only_what_needs_no_conditions(tmp_path):
    chart = chart_of(*checked(tmp_path, FAULTY + "  entry lost: goto gone\n  entry gone: end loss\n", 0))
    assert "skipped" in chart.verdict
    assert marked(chart, "dead") == {"well.lost", "well.gone", "@loss//well"}
    assert marked(chart, "soft-lock") == set()


def test_a_partial_proof_is_said_and_its_open_questions_are_marked(tmp_path):
    chart = chart_of(*checked(tmp_path, dungeon(1, False, rooms=6, locks=10), 1e-6))
    assert chart.verdict.startswith("The proof is partial")
    assert marked(chart, "undecided")


@pytest.mark.parametrize("name", ["comanauts", "aftermath"])
def test_a_board_book_shows_what_was_written_once_and_nothing_made(name):
    project, report = shipped(name)
    chart = chart_of(project, report)
    assert {node.id for node in chart.nodes if node.kind == "entry"} == {e.id for e in report.book.written_entries}
    on_pages, declaration = [], ""
    for file, text in project.texts.items():
        for number, line in enumerate(text.split("\n"), 1):
            declaration = line if line[:1].isalpha() else declaration
            if line.lstrip().startswith("on ") and declaration.startswith(("page ", "extend ")):
                on_pages.append((file, number))
    deeds = [node for node in chart.nodes if node.kind in ("action", "trigger") and node.page not in (None, "@cards")]
    assert sorted(node.at[:2] for node in deeds) == sorted(on_pages)
    words = [node.title + node.caption for node in (*chart.nodes, *chart.pages.values())]
    words += [edge.label for edge in chart.edges]
    words += [under + "".join(run.text for run in runs) for node in chart.nodes for under, runs in node.passages]
    assert not [text for text in words if "@" in text or " ?" in text]


@pytest.mark.parametrize("name", ["ferry.book", "comanauts", "aftermath"])
def test_every_written_link_is_an_edge(name):
    project, report = shipped(name)
    statements = (each for routine, _ in tree.routines(report.book) for each in tree.statements(routine.body))
    links = {(each.verb, each.entry) for each in statements if each.op == "link" and not each.at.made}
    assert links and links <= {(edge.verb, edge.target.id) for edge in chart_of(project, report).edges}


def test_the_frames_show_as_what_they_are(tmp_path):
    def titled(project, report):
        return {(e.source.title, e.label, e.target.id) for e in chart_of(project, report).edges}

    kiln = KILN.read_text(encoding="utf-8") + 'totem poker "Poker"\n  slot hand\npage waking\n  entry start: end win\n'
    for line, addition in {
        "  draft\n": "  on campaign won: turn to waking\n",
        "  demon ember\n": "  totem poker\n",
        "  on insight rack: gain insight\n": "  on defeat ember: > Smoke.\n  on inner child at rack: > A boy.\n",
    }.items():
        kiln = kiln.replace(line, line + addition)
    assert {
        ("The Nexus", "The Kiln", "oven.start"),
        ("on defeat ember", "if prime is ember", "@frame.victory"),
        ("On any map", "totem › Poker", "oven.start"),
        ("on campaign won", "", "waking.start"),
        ("The Prime is defeated", "next game", "@setup.start"),
    } <= titled(*checked(tmp_path, kiln, 0))
    assert {
        ("Travel", "from The Shed", "pit.start"),
        ("move_on", "", "@frame.travel"),
        ("on objective bucket once per visit", "", "pit/on defeat crow"),
        ("on mission end", "", "tally.start"),
    } <= titled(*depot())


def test_a_soft_lock_on_the_travel_map_is_marked_on_that_road(tmp_path):
    text = """book "X"\n  rules aftermath\n  draft\n  start camp
travel world
  | c a b
  space c lane
  space a camp: start
  space b pit
page camp
  entry start
    choose
      option "Go out": travel
      option "Stay": end win
page lane
  entry start: travel
page pit
  entry start: > Deep.
  on action "Wait" repeat: > Still deep.
"""
    chart = chart_of(*checked(tmp_path, text))
    assert [(edge.source.title, edge.target.id) for edge in chart.edges if edge.locks] == [("Travel", "pit.start")]
    assert marked(chart, "soft-lock") == {"@frame.travel"}


def tangle(seed, pages, entries):
    """A book whose entries link at random, within and between pages."""
    chance, lines = random.Random(seed), ['book "Tangle"', "  start p0.e0", "entry aside: > Aside."]
    for page in range(pages):
        lines.append(f"page p{page}")
        for entry in range(entries):
            lines += [f"  entry e{entry}", f"    > Prose {'and more ' * chance.randrange(6)}", "    choose"]
            for option in range(chance.randint(1, 3)):
                far = f"turn to p{chance.randrange(pages)}.e{chance.randrange(entries)}"
                link = chance.choice([*[f"goto e{chance.randrange(entries)}"] * 3, far, far, "read aside", "end win"])
                lines.append(f'      option "Way {option} {"onward " * chance.randrange(5)}x": {link}')
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize(
    ("name", "opening"), [("g.html", "<!doctype"), ("g.DOT", "digraph"), ("g.mmd", "flowchart"), (None, "<!doctype")]
)
def test_the_files_name_picks_the_format(bookc, name, opening):  # noqa: F811
    said = bookc("graph", "ferry.book", "--quick", *(["-o", name] if name else [])).stderr
    text = Path(name or "graph.html").read_text(encoding="utf-8")
    assert text.startswith(opening) and "The proof was skipped" in text
    assert f"Drew {name or 'graph.html'}." in said


def test_a_book_with_faults_is_still_drawn(bookc, write):  # noqa: F811
    assert "error[soft-lock]" in bookc("graph", write("f.book", FAULTY), "-o", "g.dot", "--effort", "2").stderr
    assert "(soft-lock)" in Path("g.dot").read_text(encoding="utf-8")


def test_a_pack_is_drawn_with_its_book_and_files_are_named_from_the_books_folder(bookc, write):  # noqa: F811
    book = Path(write("shelf/depot/story.book", DEPOT.read_text(encoding="utf-8") + "flag idle\n")).absolute()
    write("shelf/more/pack.book", 'pack more\n  for "The Depot"\nextend page pit\n  on reach sump: > Wet.\n')
    bookc("graph", str(book.parent), "--with", "shelf/more", "--quick")
    html = Path("graph.html").read_text(encoding="utf-8")
    assert set(re.findall(r'"file":"(.*?)"', html)) == {"story.book", "../more/pack.book"}
    assert "on reach sump" in html and '"severity":"warning"' in html and "shelf/" not in html


@pytest.mark.parametrize(
    ("arguments", "status", "reason"),
    [
        (["ferry.book", "-o", "g.png"], 2, "name an .html, .dot or .mmd file"),
        (["ferry.book", "-o", "g.dot", "--quick", "--effort", "2"], 2, "use one or the other"),
        (["absent.book", "-o", "g.dot"], 2, "absent.book"),
        (["broken.book", "-o", "g.dot", "--force"], 1, "Nothing was drawn"),
        (["g.dot", "-o", "g.dot"], 2, "would overwrite a source"),
        (["ferry.book", "-o", "templates/graph/graph.dot"], 2, "among the book's templates"),
        (["ferry.json", "-o", "g.dot"], 2, "needs the book's source"),
        (["ferry.book", "-o", "g.dot", "--quick", "--force"], 1, "graph.dot:1"),
    ],
)
def test_a_refusal_says_why_and_leaves_the_old_file(bookc, write, arguments, status, reason):  # noqa: F811
    write("g.dot", "old")
    write("ferry.json", "{}")
    write("broken.book", 'book "X"\n  start nowhere\n')
    write("templates/graph/graph.dot", "{{ title.__class__.__mro__ }}")
    assert reason in " ".join(bookc("graph", *arguments, status=status).stderr.split())
    assert Path("g.dot").read_text() == "old"


def test_a_book_can_override_a_template(bookc, write):  # noqa: F811
    write(
        "templates/graph/graph.html",
        '{% extends "bookc/graph/graph.html" %}{% block head %}<!-- mine -->{% endblock %}',
    )
    bookc("graph", "ferry.book", "--quick")
    assert "<!-- mine -->" in Path("graph.html").read_text(encoding="utf-8")


def test_a_graph_too_large_for_mermaid_is_reported(bookc, write):  # noqa: F811
    write("big.book", tangle(1, 4, 90))
    assert "maxEdges" in bookc("graph", "big.book", "--quick", "-o", "g.mmd").stderr
    assert "maxEdges" not in bookc("graph", "big.book", "--quick", "--pages", "-o", "g.mmd").stderr
