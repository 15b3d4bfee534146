"""Campaigns of the boxed games' size are proved in parts. The budget counts work, so no clock is read."""

from dataclasses import replace

import pytest

from benchmarks import campaigns
from bookc.compiler.checks.graph import StoryGraph
from bookc.compiler.pipeline import compile_sources
from bookc.compiler.proof.budget import Budget
from bookc.compiler.proof.explain.verdicts import way_to
from bookc.compiler.proof.model.redundant_counters import redundant_counters
from bookc.dsl.source import from_text
from bookc.runtime.model import book as m


def compiled(campaign, effort=1):
    return compile_sources([from_text("b.book", campaign.book)], effort, confirm=False)


@pytest.mark.parametrize(
    ("name", "size", "fault", "culprit"),
    [
        ("long", 11, "soft-lock", "`bitter_word_6`"),
        ("one-map-chained", 12, "missable-goal", "`case_lost`"),
    ],
)
def test_a_whole_campaign_gets_exactly_its_planted_error(name, size, fault, culprit):
    campaign = campaigns.CAMPAIGNS[name].build(size, fault)
    report = compiled(campaign)
    assert report.proof == "complete"
    assert [(error.at.line, error.code) for error in report.errors] == campaign.errors
    (error,) = report.errors
    assert error.witness
    assert any(culprit in related.text for related in error.related)


def test_the_way_to_the_end_of_a_long_campaign_plays_every_game():
    book = compiled(campaigns.comanauts(8, target=None), effort=0).book
    way = way_to(book, book.entry_by_id["waking.start"], Budget(1))
    assert way.count("next game") == 3


def test_a_counter_is_read_as_its_flags_only_if_nothing_else_changes_either():
    book = compiled(campaigns.aftermath(6), effort=0).book
    flags = [f"goal of {hero}_0 complete" for hero in ("fragile", "perishable", "carlisle", "sundries")]
    assert redundant_counters(StoryGraph(book)) == {"goals complete": flags}
    at = book.shared[0].at
    for meddling in (m.Put(flags[0], False, at), m.Store("raise", "goals complete", m.Number(1), at)):
        meddled = replace(book, shared=(*book.shared, m.Entry("meddle", 0, (meddling,), at)))
        assert redundant_counters(StoryGraph(meddled)) == {}


def test_the_budget_grows_with_the_maps():
    small, large = Budget(1), Budget(1)
    small.fit(entries=100, maps=100)
    large.fit(entries=300, maps=300)
    assert large.total == 3 * small.total
