"""The editor sees the names in labels."""

import pytest
from lsprotocol import types

from bookc.lsp.completion import completion_list
from bookc.lsp.rename.renaming import rename
from tests.lsp.rename.test_renaming import renamed_sources
from tests.lsp.shipped import opened
from tests.runtime.story.test_labels import BOARD, STORY

WALKED = (
    STORY.replace("Put {toll}", r"Put \"{toll}\"")
    + r"""  on action "Read \{toll}": > A sign.
walkthrough "Across"
  do "Read {toll}"
  do "Haggle"
  choose "Offer 2"
"""
)
DECIDED = BOARD + 'walkthrough "Up"\n  decide "2 players", "Ring {bells} bells"\n  chance "red"\n'


@pytest.mark.parametrize(
    ("text", "old"), [(WALKED, "toll"), (WALKED, "knocks"), (DECIDED, "bells")], ids=["story", "page", "board"]
)
def test_a_name_in_a_label_leads_to_its_declaration_and_is_renamed_with_it(tmp_path, text, old):
    book = opened(path := tmp_path / "story.book", text)
    above = text[: text.index(f"{{{old}}}") + 2].split("\n")
    name = book.names.at(path, len(above), len(above[-1]))
    assert text.split("\n")[book.names.declaration(name).line - 1].split()[:2] == ["counter", old]
    renamed = renamed_sources(book, rename(book.names, name, "fee"))[path].text
    expected = text.replace(f"{{{old}}}", "{fee}").replace(r"\{fee}", r"\{toll}").replace("Read {fee}", "Read {toll}")
    for verb in ("counter", "raise", "lower"):
        expected = expected.replace(f"{verb} {old}", f"{verb} fee")
    assert renamed == expected


def test_a_brace_in_a_label_offers_what_can_be_shown(tmp_path):
    typed = STORY + '  on action "Give {'
    book, lines = opened(path := tmp_path / "story.book", typed + '"\n'), typed.split("\n")
    items = completion_list.completions(book, path, types.Position(len(lines) - 1, len(lines[-1])), False).items
    assert {item.label for item in items} == {"toll", "tip", "knocks", "sky", "ticket"}
    assert items[0].text_edit.range.start == items[0].text_edit.range.end
