"""`renamed` lines in the editor: reading them, keeping them true, and offering to write them."""

from collections import defaultdict

import pytest
from lsprotocol import types as t
from pygls.exceptions import JsonRpcException

import bookc
from bookc.lsp.rename.offers import NO, YES
from tests.lsp.client import Editor

BOOK = """\
book "Sheds"
  rules aftermath
  start yard
  draft

state tap: dry, wet

item rope

enemy rat
  life 1
  defense 1
  flag fed
  action 1..3 "Nip": speed 1, range 0, strength 3

entry aside: > Psst.

page yard
  state lamp: dim, bright
  map
    | a b
    space a gate: start
    space b shed
  entry start: read aside
  entry warning: > Mind.
  on reach shed: goto warning
  on exit gate: turn to 1

page 1
  entry start: goto 2
  entry 2: mission succeeds
"""
PACK = 'pack more\n  for "Sheds"\n\nextend page yard\n  flag dug\n'


@pytest.fixture(scope="module")
def one_editor():
    editor = Editor("--quick")
    yield editor
    assert editor.quit() == (0, "")


@pytest.fixture
def editor(one_editor, tmp_path):
    one_editor.move_to(tmp_path)
    one_editor.questions.clear()
    return one_editor


def rename(editor, marked, new, answer=None, file="a.book"):
    """Gives the question that follows, and the future of its answer."""
    editor.apply(editor.ask(t.TEXT_DOCUMENT_RENAME, file, marked, new_name=new))
    question, answered = editor.until(lambda: editor.questions and editor.questions.pop())
    if answer:
        answered.set_result(t.MessageActionItem(answer))
    if answer == YES:
        editor.apply(editor.until(lambda: editor.to_apply and editor.to_apply.pop()))
    return question, answered


def lines(editor, file="a.book"):
    return [line.removeprefix("renamed ") for line in editor.text(file).splitlines() if line.startswith("renamed")]


def fixes(editor, marked):
    at = editor.at("a.book", marked)
    asked = t.CodeActionParams(editor.file("a.book"), t.Range(at, at), t.CodeActionContext([]))
    return [fix for fix in editor.request(t.TEXT_DOCUMENT_CODE_ACTION, asked) if "renamed" in fix.title]


def compiled_renames(editor, *packs):
    """Each name's former ones, oldest first, as the compiler reads the lines."""
    for file in ("a.book", *packs):
        editor.write(file, editor.text(file))
    found = defaultdict(list)
    for each in bookc.compile(editor.folder / "a.book", packs=[editor.folder / pack for pack in packs]).renames:
        found[each.new].append(each.old)
    return found


def test_each_kind_of_name_is_declared_and_stays_true_as_its_owner_is_renamed(editor):
    editor.open("a.book", BOOK)
    editor.open("more.book", PACK)
    rename(editor, "flag |dug", "holed", YES, "more.book")
    for marked, new in {
        "entry |aside": "whisper", "entry |warning": "caution", "b |shed": "barn", "flag |fed": "full",
        "dim, |bright": "lit", "dry, |wet": "damp", "item |rope": "cord", "state |lamp": "torch",
        "enemy |rat": "vole", "page |yard": "court", "entry |2": "3",
    }.items():  # fmt: skip
        rename(editor, marked, new, YES)
    assert lines(editor) == [
        "entry aside to whisper", "entry court.warning to court.caution", "space court.shed to court.barn",
        "variable vole.fed to vole.full", "value court.torch.bright to court.torch.lit", "value tap.wet to tap.damp",
        "card rope to cord", "variable court.lamp to court.torch", "card rat to vole", "page yard to court",
        "entry 1.2 to 1.3",
    ]  # fmt: skip
    assert lines(editor, "more.book") == ["variable court.dug to court.holed"]
    assert len(compiled_renames(editor, "more.book")) == 12
    assert not editor.request(
        t.TEXT_DOCUMENT_FORMATTING, t.DocumentFormattingParams(editor.file("a.book"), t.FormattingOptions(2, True))
    )


def test_renaming_again_and_back_leaves_true_lines(editor):
    editor.open("a.book", BOOK.replace("\n", "\r\n"))
    rename(editor, "state |tap", "pump", YES)
    rename(editor, "state |pump", "well", YES)
    assert compiled_renames(editor) == {"well": ["tap", "pump"]}
    editor.type("a.book", "pump to well", "pump to well  # Since May.")
    rename(editor, "state |well", "tap", YES)
    assert compiled_renames(editor) == {"tap": ["pump", "well"]}
    rename(editor, "state |tap", "pump", NO)
    assert editor.text("a.book") == (
        BOOK.replace("tap", "pump") + "\n# Since May.\nrenamed variable well to pump\n"
    ).replace("\n", "\r\n")
    assert fixes(editor, "state |pump") == []


def test_an_unanswered_offer_stays_as_a_quick_fix_and_a_cancelled_rename_makes_none(editor):
    editor.open("a.book", BOOK)
    editor.ask(t.TEXT_DOCUMENT_RENAME, "a.book", "item |rope", new_name="cord")
    editor.type("a.book", "Psst", "Hush")
    assert (fixes(editor, "item |rope"), editor.questions) == ([], [])
    question, _ = rename(editor, "entry |warning", "caution")
    assert "`renamed entry yard.warning to yard.caution` to a.book" in question.message
    rename(editor, "entry |caution", "notice")[1].set_result(None)
    rename(editor, "page |yard", "court", NO)
    for _ in range(2):
        editor.apply(fixes(editor, "goto |notice")[0].edit)
    assert compiled_renames(editor) == {"court.notice": ["court.warning", "court.caution"]}
    assert fixes(editor, "goto |notice") == []


CHAINS = """
renamed page lot to plot
renamed page plot to yard
renamed entry lot.alarm to plot.warning
renamed entry yard.2 to 1-2
renamed variable line to rope
renamed page here to there
renamed page there to here
"""


@pytest.mark.parametrize(
    ("marked", "declared"),
    [
        ("plot to |yard", "page |yard"),
        ("lot to |plot", "page |yard"),
        ("|lot.alarm", "page |yard"),
        ("lot.|alarm", "entry |warning"),
        ("plot.|warning", "entry |warning"),
        ("1-|2", "entry |2"),
        ("line to |rope", "item |rope"),
        ("here to |there", None),
    ],
)
def test_a_name_in_a_line_leads_to_todays_declaration(editor, marked, declared):
    editor.open("a.book", BOOK + CHAINS)
    found = editor.ask(t.TEXT_DOCUMENT_DEFINITION, "a.book", marked)
    assert [place.range.start for place in found] == [editor.at("a.book", declared)] if declared else not found


def test_former_names_are_shown_and_neither_renamed_nor_reused(editor):
    editor.open("a.book", BOOK + CHAINS.partition("renamed page here")[0])
    assert "know it as lot and plot." in editor.ask(t.TEXT_DOCUMENT_HOVER, "a.book", "plot to |yard").contents.value
    assert "older saves follow" in editor.ask(t.TEXT_DOCUMENT_HOVER, "a.book", "re|named page").contents.value
    with pytest.raises(JsonRpcException, match="`plot` is a former name of `yard`"):
        editor.ask(t.TEXT_DOCUMENT_RENAME, "a.book", "lot to |plot", new_name="patch")
    with pytest.raises(JsonRpcException, match="`lot`"):
        editor.ask(t.TEXT_DOCUMENT_RENAME, "a.book", "page |1", new_name="lot")
    rename(editor, "entry |2", "two", NO)
    rename(editor, "page |yard", "lot", NO)
    assert lines(editor)[:3] == ["page plot to lot", "entry lot.alarm to plot.warning", "entry lot.2 to 1.two"]
    assert compiled_renames(editor)["lot.warning"] == ["lot.alarm"]


def test_completion_offers_what_the_kind_can_be(editor):
    offers = {
        "renamed ": "page entry space variable card value",
        "renamed page old ": "to",
        "renamed page old to ": "yard 1",
        "renamed entry a.b to ": "aside yard 1",
        "renamed entry a.b to yard.": "start warning",
        "renamed space a.b to yard.": "gate shed",
        "renamed variable a to ": "tap rat yard",
        "renamed variable a to rat.": "fed",
        "renamed card a to ": "rope rat",
        "renamed value a.b to yard.": "lamp",
        "renamed value a.b to yard.lamp.": "dim bright",
    }
    editor.open("a.book", BOOK + "".join(f"{typed}\n" for typed in offers))
    found = {typed: editor.ask(t.TEXT_DOCUMENT_COMPLETION, "a.book", f"{typed}|\n").items for typed in offers}
    assert {typed: " ".join(item.label for item in items) for typed, items in found.items()} == offers
