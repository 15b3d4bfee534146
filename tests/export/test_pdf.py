"""What is on the sheets of the shipped books."""

from collections import Counter
from functools import cache

import pytest

from bookc.compiler.board.draft import is_story_card
from bookc.export.job import Print
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from tests.export.books import SHIPPED, job_of, shipped
from tests.export.pdf_support import REFERENCE, Printed, passages, squeezed


@cache
def printed(name, **printing):
    return Printed(job_of(*shipped(name))._replace(printing=Print(**printing)))


def statements_for_the_book(job):
    if job.book.rules == "story":
        return [s for routine, _ in tree.routines(job.book) for s in tree.statements(routine.body)]
    draft = job.project.draft()
    blocks = [each.body for page in draft.pages for each in (*page.entries, *page.triggers)]
    blocks += [entry.body for entry in draft.shared] + [trigger.body for _, trigger in draft.triggers]
    for card in draft.cards.values():
        if card.kind == "demon":
            blocks += [feature.body for feature in card.features]
        elif is_story_card(card):
            blocks += tree.blocks_of(card)[card.kind not in ("comazone", "mission") :]
    return list(draft.statements(blocks))


def longest_stretch(parts):
    plain = (part if isinstance(part, str) else longest_stretch(getattr(part, "parts", ())) for part in parts)
    return max(map(squeezed, plain), key=len, default="")


@pytest.mark.parametrize("name", SHIPPED)
def test_a_shipped_book_holds_each_entry_once_with_every_link_resolved_and_nothing_off_a_sheet(name):
    pdf = printed(name)
    data = pdf.data
    assert sorted(badge[0] for badge in pdf.badges) == sorted(passages(data))

    paragraphs = [longest_stretch(s.parts) for s in statements_for_the_book(pdf.job) if isinstance(s, m.Prose)]
    assert len(paragraphs) > 15
    for words in paragraphs:
        assert pdf.text.count(words) == sum(words in other for other in paragraphs) or len(words) < 20, words
        assert words in pdf.text

    places, linked = {badge[0]: badge[1:] for badge in pdf.badges}, Counter()
    for words, sheet, x, y in pdf.links():
        if REFERENCE.fullmatch(target := f"{words[4:]}-start" if words.startswith("page") else words):
            assert places[target] == (sheet, pytest.approx(x, abs=12), pytest.approx(y, abs=20)), words
            linked[target] += 1
    assert set(linked) == set(places)

    assert pdf.strays(margin=20) == []
    assert not any(set(sheet.get_textpage().get_text_range()) & set("\"'") for sheet in pdf.sheets)
    titles = data["packs"]
    assert len(titles) == len(pdf.job.project.packs) and all(squeezed(title) in pdf.text for title in titles)
    assert all("cue" in loss.message for loss in pdf.losses)


def test_the_ferry_s_riddle_and_cue():
    pdf = printed("ferry.book")
    assert "72→A-" in pdf.text and pdf.text.count("→A-") == 6
    assert [(loss.at.line, loss.message) for loss in pdf.losses] == [(41, "paper can't give the cue `bell`")]


def test_the_same_options_give_the_same_bytes_and_another_seed_another_order():
    def export(seed):
        return printed.__wrapped__("ferry.book", shuffle=True, seed=seed)

    first = export(seed=3)
    assert first.content == export(seed=3).content
    assert len({first.text, export(seed=4).text, printed("ferry.book").text}) == 3


@pytest.mark.parametrize(
    ("name", "paper", "size"), [("comanauts", "a4", (595, 842)), ("aftermath", "letter", (612, 792))]
)
def test_cards_come_in_their_copies_nine_to_a_sheet_with_cut_marks(name, paper, size):
    pdf = printed(name, cards=True, paper=paper)
    assert {tuple(map(round, sheet.get_size())) for sheet in pdf.sheets} == {size}
    assert pdf.strays(margin=7) == [] and pdf.losses == ()
    assert "toomuchtofit" not in pdf.text
    for card in pdf.job.book.board.cards:
        copies = card.its(v.properties.COPIES).number("copies") if card.its(v.properties.COPIES) else 1
        assert pdf.text.count(squeezed(card.title) + card.kind) == copies, card.title
        for secret in (
            s for feature in card.having(v.properties.CLUE) + card.having(v.properties.ENDING) for s in feature.body
        ):
            assert longest_stretch(secret.parts) not in pdf.text
    with pdf.plumbed() as sheets:
        marks = [line for line in sheets.pages[0].lines if round(line["width"] + line["height"]) == 11]
    upright, level = (
        {round(mark[edge]) for mark in marks if mark[side] < 1} for edge, side in (("x0", "width"), ("top", "height"))
    )
    assert len(marks) == 16
    assert max(upright) - min(upright) == pytest.approx(3 * 63 / 25.4 * 72, abs=1)
    assert max(level) - min(level) == pytest.approx(3 * 88 / 25.4 * 72, abs=1)
