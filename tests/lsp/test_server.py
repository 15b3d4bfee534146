"""Each feature, through a real client over stdio."""

import pytest
from lsprotocol import types as t
from pygls.exceptions import JsonRpcException

from tests.lsp.client import Editor
from tests.support import FERRY

HEAD = 'book "Inn"\n  start hall\n\n# Whether the lamp burns.\nflag lit\n'
HALL = """\
page hall "The Hall"
  entry start
    > 🕯️ A {if lit: bright | dark} hall.
    choose
      option "🔥 Strike a match" once if not lit
        set lit
        goto start
      option "Leave 🚪": turn to yard.gate
"""
YARD = """\
page yard
  entry gate
    if lit: end win
    end loss

walkthrough "out"
  choose "🔥 Strike a match"
  expect lit
"""
LOCKED = """\
book "Locked"
  start hall

item key

page hall
  entry start: gain key
  on action "Drop the key": lose key
  on action "Wait" repeat: > Nothing.
  on action "Unlock" if has key: end win
"""
BOARD = """\
book "Yard"
  rules aftermath
  draft
  start yard

enemy rat "Rat"
  tags vermin

page yard
  map
    | a b
    space a gate: start
    space b shed
  entry start: encounter rat
  on reach shed: > Dust.
"""
PACK = 'pack more\n  for "Yard"\n\nextend page yard\n  on exit shed: encounter 2 rat\n'


@pytest.fixture(scope="module")
def running():
    editor = Editor("--quick", "--stdio")
    yield editor
    assert editor.quit() == (0, "")


@pytest.fixture
def editor(running, tmp_path):
    running.move_to(tmp_path)
    for name, text in {"inn/book.book": HEAD, "inn/rooms/hall.book": HALL, "inn/yard.book": YARD}.items():
        running.write(name, text)
    running.open(IN_HALL)
    return running


IN_HALL = "inn/rooms/hall.book"


def test_a_mistake_shows_as_it_is_typed_and_goes_when_mended(editor):
    assert editor.problems(IN_HALL) == []
    editor.type(IN_HALL, "yard.gate", "yard.gaet")
    (found,) = editor.diagnostics(IN_HALL)
    assert found.range == t.Range(t.Position(7, 38), t.Position(7, 42))
    assert (found.severity, found.message) == (1, "page `yard` has no entry `gaet`\nDid you mean `gate`?")
    editor.type(IN_HALL, "gaet", "gate")
    assert editor.problems(IN_HALL) == []


def test_an_edit_shows_what_it_breaks_in_files_that_are_not_open(editor):
    editor.open("inn/book.book")
    editor.type("inn/book.book", "flag lit", "flag alight")
    assert editor.problems("inn/yard.book", len) == [("unknown-name", "lit")] * 2
    editor.close("inn/book.book")
    assert editor.problems("inn/yard.book", lambda found: not found) == []


def test_closing_a_books_last_file_takes_its_problems_away(editor):
    editor.type(IN_HALL, "set lit", "set")
    assert editor.diagnostics(IN_HALL)
    editor.close(IN_HALL)
    assert editor.diagnostics(IN_HALL) == []


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("before", ["😀😀", "e\u0301e\u0301", "a\u2028    > b\fc", "\ufeff"])
def test_places_are_right_whatever_stands_before_them(editor, before, line_end):
    text = f'book "X"\n  start hall\npage hall\n  entry start\n    > {before}\n    > {before} {{cafe\u0301}}\n    end\n'
    editor.open("odd.book", text.replace("\n", line_end))
    assert editor.problems("odd.book") == [("unknown-name", "cafe\u0301")]
    editor.type("odd.book", "page hall", f"counter café 0..3{line_end}page hall")
    editor.apply(editor.ask(t.TEXT_DOCUMENT_RENAME, "odd.book", "{caf|e", new_name="tea"))
    expected = text.replace("cafe\u0301", "tea").replace("page", "counter tea 0..3\npage")
    assert editor.text("odd.book") == expected.replace("\n", line_end)


def test_a_new_file_joins_its_book_before_it_is_saved(editor):
    editor.type(IN_HALL, "yard.gate", "attic")
    assert editor.problems(IN_HALL) == [("unknown-name", "attic")]
    editor.open("inn/new folder/attic é.book", "page attic\n  entry start: turn to yard.gate\n")
    assert editor.problems(IN_HALL, lambda found: not found) == []
    editor.type("inn/new folder/attic é.book", "page", 'book "Its Own"\n  start attic\npage')
    assert editor.problems("inn/new folder/attic é.book") == [("unknown-name", "yard")]


def test_a_file_whose_name_is_not_utf8_is_part_of_its_book(editor):
    odd = "inn/caf\udce9.book"
    editor.write(odd, "page cafe\n  entry start: turn to attic\n")
    editor.save(IN_HALL)
    assert editor.problems(odd) == [("unknown-name", "attic")]
    editor.type(odd, "attic", "hall")
    editor.type(IN_HALL, "yard.gate", "cafe")
    (place,) = editor.ask(t.TEXT_DOCUMENT_DEFINITION, IN_HALL, "turn to ca|fe")
    assert place.uri == editor.uri(odd)
    assert "unknown-name" not in dict(editor.problems(odd))


def test_an_untitled_buffer_is_a_book(editor):
    editor.open("untitled:Untitled-1", FERRY.replace("goto 1", "goto 2"))
    assert editor.problems("untitled:Untitled-1") == [("unknown-name", "2")]
    (place,) = editor.ask(t.TEXT_DOCUMENT_DEFINITION, "untitled:Untitled-1", "goto co|unter")
    assert place == t.Location(
        "untitled:Untitled-1", t.Range(*(editor.at(place.uri, m) for m in ("entry |counter", "entry counter|")))
    )


def test_a_whole_new_text_is_taken(editor):
    uri = editor.uri(IN_HALL)
    editor.texts[uri], editor.versions[uri] = HALL.replace("set lit", "set lot"), 2
    whole = t.TextDocumentContentChangeWholeDocument(editor.texts[uri])
    editor.notify(
        t.TEXT_DOCUMENT_DID_CHANGE, t.DidChangeTextDocumentParams(t.VersionedTextDocumentIdentifier(2, uri), [whole])
    )
    assert editor.problems(IN_HALL) == [("unknown-name", "lot")]


def test_changes_on_disk_are_followed_whether_announced_or_not(editor):
    assert editor.watched[0].registrations[0].register_options["watchers"] == [{"globPattern": "**/*.book"}]
    assert editor.problems(IN_HALL) == []
    editor.write("inn/yard.book", "\n\n" + YARD)
    assert editor.ask(t.TEXT_DOCUMENT_DEFINITION, IN_HALL, "yard.g|ate")[0].range.start.line == 3
    editor.write("inn/more.book", b"%PDF-1.4")
    event = t.FileEvent(editor.uri("inn/more.book"), t.FileChangeType.Created)
    editor.notify(t.WORKSPACE_DID_CHANGE_WATCHED_FILES, t.DidChangeWatchedFilesParams([event]))
    assert "is a PDF" in editor.diagnostics("inn/more.book")[0].message


def test_a_pack_is_checked_and_renamed_with_its_book(editor):
    editor.write("packs/more.book", PACK.replace("2 rat", "2 rats"))
    editor.open("packs/more.book")
    assert editor.problems("packs/more.book") == [("stray-pack", "pack")]
    editor.open("yard.book", BOARD)
    assert editor.problems("packs/more.book", lambda found: found[0].code != "stray-pack") == [("unknown-name", "rats")]
    editor.apply(editor.ask(t.TEXT_DOCUMENT_RENAME, "yard.book", "b sh|ed", new_name="barn"))
    assert editor.text("yard.book") == BOARD.replace("shed", "barn")
    assert "on exit barn" in editor.text("packs/more.book")


def test_completion_knows_the_place_in_a_broken_line(editor):
    editor.type(IN_HALL, "yard.gate", "yard.")
    (item,) = editor.ask(t.TEXT_DOCUMENT_COMPLETION, IN_HALL, "turn to yard.|").items
    editor.edit(IN_HALL, [item.text_edit])
    assert editor.text(IN_HALL) == HALL


def test_a_typed_space_offers_names_but_not_optional_keywords(editor):
    space = t.CompletionContext(t.CompletionTriggerKind.TriggerCharacter, " ")
    for marked, offered in {"goto |start": ["start"], 'match" |once': [], "        |set": [], "> 🕯️ |A": []}.items():
        assert [
            item.label for item in editor.ask(t.TEXT_DOCUMENT_COMPLETION, IN_HALL, marked, context=space).items
        ] == offered


def test_definition_references_and_highlights(editor):
    (place,) = editor.ask(t.TEXT_DOCUMENT_DEFINITION, IN_HALL, "{if l|it")
    assert place == t.Location(editor.uri("inn/book.book"), t.Range(t.Position(4, 5), t.Position(4, 8)))
    for with_declaration in (True, False):
        context = t.ReferenceContext(with_declaration)
        places = editor.ask(t.TEXT_DOCUMENT_REFERENCES, IN_HALL, "set lit|", context=context)
        assert [editor.under(place.uri, place.range) for place in places] == ["lit"] * (5 + with_declaration)
    assert [each.range.start.line for each in editor.ask(t.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT, IN_HALL, "set |lit")] == [
        2,
        4,
        5,
    ]
    (label,) = editor.ask(t.TEXT_DOCUMENT_DEFINITION, "inn/yard.book", "Stri|ke")
    assert (label.uri, editor.under(label.uri, label.range)) == (editor.uri(IN_HALL), '"🔥 Strike a match"')
    assert not editor.ask(t.TEXT_DOCUMENT_DEFINITION, IN_HALL, "bri|ght")


def test_rename_reaches_every_file_and_refuses_a_collision(editor):
    assert editor.under(IN_HALL, editor.ask(t.TEXT_DOCUMENT_PREPARE_RENAME, IN_HALL, "not l|it")) == "lit"
    editor.apply(editor.ask(t.TEXT_DOCUMENT_RENAME, IN_HALL, "not l|it", new_name="aglow"))
    for name, text in {"inn/book.book": HEAD, IN_HALL: HALL, "inn/yard.book": YARD}.items():
        assert editor.text(name) == text.replace(" lit", " aglow")
    with pytest.raises(JsonRpcException, match=r"`Hall` is taken by the page at hall.book:1\."):
        editor.ask(t.TEXT_DOCUMENT_RENAME, IN_HALL, "to y|ard", new_name="Hall")
    with pytest.raises(JsonRpcException, match="There is no name here"):
        editor.ask(t.TEXT_DOCUMENT_PREPARE_RENAME, IN_HALL, "cho|ose")


def test_hover(editor):
    def told(name, marked):
        found = editor.ask(t.TEXT_DOCUMENT_HOVER, name, marked)
        return found and found.contents.value

    assert (
        told(IN_HALL, "set l|it")
        == "```book\n# Whether the lamp burns.\nflag lit\n```\n\nFlag, at book.book:5; named 5 more times."
    )
    assert told(IN_HALL, "yard.g|ate").startswith(
        "```book\nentry gate\n  if lit: end win\n  end loss\n```\n\nEntry of page yard"
    )
    assert "Begins a new visit" in told(IN_HALL, ": tu|rn")
    assert told(IN_HALL, "bri|ght") is None
    editor.type(IN_HALL, "> 🕯️", 'allow dead-branch "Why"\n    > ``` <b>')
    assert told(IN_HALL, "goto st|art").startswith("````book\n")
    assert told(IN_HALL, "dead-|branch").startswith("**dead-branch**")
    editor.open("yard.book", BOARD)
    assert "space b shed" in told("yard.book", " a |b")
    assert told("yard.book", "on re|ach").startswith("```book\nreach SPACE\n```")


def test_hover_gives_a_spaces_title(editor):
    editor.open("yard.book", BOARD.replace("space b shed", 'space b shed "The Tool Shed"'))
    assert "The Tool Shed" in editor.ask(t.TEXT_DOCUMENT_HOVER, "yard.book", "reach sh|ed").contents.value


def test_outline_and_search(editor):
    def names(symbols):
        return [(each.name, names(each.children)) if each.children else each.name for each in symbols]

    editor.open("yard.book", BOARD + "  on reach\n")
    symbols = editor.request(t.TEXT_DOCUMENT_DOCUMENT_SYMBOL, t.DocumentSymbolParams(editor.file("yard.book")))
    assert names(symbols) == ["Yard", "rat", ("yard", [("map", ["gate", "shed"]), "start", "on reach shed"])]
    assert editor.under("yard.book", symbols[1].range) == 'enemy rat "Rat"\n  tags vermin'
    found = editor.request(t.WORKSPACE_SYMBOL, t.WorkspaceSymbolParams("GAT"))
    assert {each.location.uri for each in found} == {editor.uri("inn/yard.book"), editor.uri("yard.book")}


def fixes(editor, name):
    where = editor.diagnostics(name, len)[0].range
    return editor.request(
        t.TEXT_DOCUMENT_CODE_ACTION, t.CodeActionParams(editor.file(name), where, t.CodeActionContext([]))
    )


TASKS = BOARD + '  on task dig strength 3 "Dig": > Done.\n  on threat: open task dig\n'


@pytest.mark.parametrize(
    ("book", "right", "wrong"),
    [
        (FERRY, "goto counter", "goto conter"),
        (FERRY, "{coins}", "{coin}"),
        (FERRY, "raise tide", "riase tide"),
        (FERRY, "set gate to ajar", "set gate to ajra"),
        (FERRY, "turn to chandlery", "goto chandlery"),
        (FERRY, "seen chandlery.counter", "seen counter"),
        (FERRY.replace("goto start", "turn to chandlery.counter"), "turn to chandlery.counter", "goto counter"),
        (FERRY.replace("flag bell", 'allow dead-end "Why"\nflag bell'), "dead-end", "dead-edn"),
        (HEAD.replace("hall", "hall.stard") + "page hall\n  entry stard: end\n", "hall.stard", "hall"),
        (BOARD, "rules aftermath", "rules aftermeth"),
        (BOARD, "on reach shed", "on raech shed"),
        (BOARD, "a gate: start", "a gate start"),
        (TASKS, "open task dig", "open task digg"),
    ],
    ids=lambda text: text if len(text) < 30 else "",
)
def test_a_quick_fix_mends_the_slip(editor, book, right, wrong):
    editor.open("slip.book", book.replace(right, wrong, 1))
    (fix,) = fixes(editor, "slip.book")
    editor.apply(fix.edit)
    assert editor.text("slip.book") == book


@pytest.mark.parametrize(
    ("old", "new", "title"),
    [
        ("set lit", "set lit\n        set warm", "Declare `flag warm`"),
        ("goto start", "goto cellar", "Add `entry cellar`"),
    ],
)
def test_a_quick_fix_writes_what_is_missing(editor, old, new, title):
    editor.type(IN_HALL, old, new)
    (fix,) = fixes(editor, IN_HALL)
    assert fix.title == title
    editor.apply(fix.edit)
    assert not {"syntax", "unknown-name"} & {found.code for found in editor.diagnostics(IN_HALL)}


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_formatting_touches_only_what_changes(editor, line_end):
    def edits():
        params = t.DocumentFormattingParams(editor.file("ferry.book"), t.FormattingOptions(8, False))
        return editor.request(t.TEXT_DOCUMENT_FORMATTING, params)

    messy = "\n" + FERRY.replace("raise tide", "RAISE   tide").replace("\n\npage 3", "\npage 3").rstrip()
    editor.open("ferry.book", messy.replace("\n", line_end))
    assert len(edits()) == 4
    editor.edit("ferry.book", edits())
    assert (editor.text("ferry.book"), list(edits())) == (FERRY.replace("\n", line_end), [])
    editor.type("ferry.book", "raise tide", "raise  ?")
    assert edits() is None


def test_the_proof_comes_on_save_and_is_never_shown_at_a_wrong_line(tmp_path):
    editor = Editor()
    editor.move_to(tmp_path)
    try:
        # The proof of the text as opened is replaced by that of the save, and nothing waits for either.
        editor.open("locked.book", LOCKED.replace("lose key", "lose kee"))
        editor.type("locked.book", "kee", "key")
        editor.save("locked.book")
        (found,) = editor.diagnostics("locked.book", len)
        line = found.range.start.line
        assert (found.code, "To see it happen:\n  do " in found.message) == ("soft-lock", True)
        editor.until(lambda: editor.progress[-1].value["kind"] == "end")
        (keep,) = fixes(editor, "locked.book")
        assert (
            keep.edit.document_changes[0]
            .edits[0]
            .new_text.startswith('\nwalkthrough "soft-lock at line 8"\n  do "Drop')
        )

        editor.type("locked.book", "item key", "# Two\n# lines\nitem key")
        (moved,) = editor.diagnostics("locked.book")
        assert (moved.range.start.line, "(as of the last save)" in moved.message) == (line + 2, True)
        editor.type("locked.book", '"Drop the key": lose key', '"Drop the key": > You think better of it.')
        assert editor.diagnostics("locked.book") == []
        editor.until(lambda: editor.progress[-1].value["kind"] == "end")
        editor.save("locked.book")
        editor.until(lambda: editor.progress[-1].value["kind"] == "begin")  # So that it quits in mid-proof.
    finally:
        assert editor.quit() == (0, "")
