"""The schedule chooses the methods, each claim says which settled it, and a player's word is never taken."""

import re
from importlib import import_module

import pytest

from bookc.compiler.checks.graph import StoryGraph
from bookc.compiler.pipeline import compile_sources
from bookc.compiler.proof.budget import Budget
from bookc.compiler.proof.model.playthroughs import FalseWitness
from bookc.compiler.proof.prover import Prover
from bookc.compiler.proof.schedule import SCHEDULE
from tests.support import ROOT, source_of, with_header

VAULT = with_header("""
    flag key
    flag alarm
    page hall
      entry start
      on action "Search" if not alarm: set key
      on action "Shout" if not key: set alarm
      on action "Open the vault" if key and alarm: goto vault
      on action "Leave": end loss
      entry vault: end win
""")
TRIES = [attempt for phase in SCHEDULE.phases for attempt in phase.tries]


def prepared(schedule=SCHEDULE):
    return Prover.prepare(StoryGraph(compile_sources([source_of(VAULT)], effort=0).book), Budget(1), schedule)


def arm(proof, label):
    return next(claim for claim in proof.claims("arm") if claim.about.label == label)


@pytest.mark.parametrize("function", sorted({attempt.function for attempt in TRIES} - {""}))
def test_each_function_exists(function):
    module, _, name = function.rpartition(".")
    assert callable(getattr(import_module(f"bookc.compiler.proof.{module}"), name))


def test_the_manual_has_a_row_for_each_method():
    manual = (ROOT / "docs" / "proof.md").read_text(encoding="utf-8")
    rows = re.findall(r"(?m)^\| `([a-z-]+)` \| .* \| `([\w/]+\.py)` \| (Yes|No) \|$", manual)
    assert sorted(name for name, _, _ in rows) == sorted(SCHEDULE.methods())
    for _, module, trusted in rows:
        assert (ROOT / "compiler" / "proof" / module).is_file()
        assert (trusted == "No") == module.startswith("explore/")


@pytest.mark.parametrize(
    ("without", "showing", "refuting"),
    [
        ((), "greedy-play", "unreduced-cegar"),
        (("greedy-play", "beam-sweep", "unreduced-cegar"), "cegar", "cegar"),
        (("unreduced-cegar", "cegar"), "greedy-play", "mutexes"),
    ],
)
def test_a_claim_names_the_method_that_settled_it(without, showing, refuting):
    proof = prepared(SCHEDULE.without(*without))
    proof.decide_everything()
    shown, refuted = arm(proof, "Search"), arm(proof, "Open the vault")
    assert (bool(shown.shown_by), shown.settled_by) == (True, showing)
    assert (refuted.refuted, refuted.settled_by) == (True, refuting)


def test_the_players_alone_refute_nothing():
    others = {attempt.method for attempt in TRIES if not attempt.function.startswith("explore.")}
    proof = prepared(SCHEDULE.without(*others))
    proof.decide_everything()
    assert arm(proof, "Search").shown_by
    assert arm(proof, "Open the vault").is_open


def test_an_unknown_method_is_refused():
    with pytest.raises(ValueError, match="no method `luck`"):
        SCHEDULE.without("luck")


def waiting_at_the_table():
    proof = prepared()
    playthroughs = proof.context.playthroughs
    playthroughs.watch(proof.claims("entry", "arm"), proof.context.holds)
    table = playthroughs.play(playthroughs.origin, lambda edges, _: None if edges[0].move else edges[0], 9)
    return playthroughs, table, arm(proof, "Open the vault")


def test_a_policy_that_takes_a_shut_edge_is_caught():
    playthroughs, table, vault = waiting_at_the_table()
    with pytest.raises(FalseWitness):
        playthroughs.play(table, lambda *_: vault.edges[0], 1)


@pytest.mark.parametrize("forgery", ["a shut edge", "a changed state", "no beginning"])
def test_a_forged_playthrough_shows_nothing(forgery):
    playthroughs, table, vault = waiting_at_the_table()
    with_both = playthroughs.layout.mask([0, 1])
    trace = {
        "a shut edge": playthroughs.layout.extended(table, vault.edges[0]),
        "a changed state": table._replace(state=with_both),
        "no beginning": table._replace(state=with_both, edge=None, before=None),
    }[forgery]
    with pytest.raises(FalseWitness):
        playthroughs.notice(trace)
    assert vault.is_open
