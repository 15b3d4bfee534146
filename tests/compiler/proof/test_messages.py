"""The proof's messages, kept in messages.txt. To rewrite it, set UPDATE_SNAPSHOTS=1, and read the diff as prose."""

import os
from pathlib import Path

import pytest

from bookc.compiler.pipeline import compile_sources
from tests.compiler.proof.differential.modes import running
from tests.support import FERRY, rendered, source_of, with_header

SNAPSHOT = Path(__file__).with_name("messages.txt")


def ferry(old, new):
    assert FERRY.count(old) == 1
    return FERRY.replace(old, new)


def hall(declarations, *lines):
    return with_header("\n".join([*declarations.split("; "), "page hall", *(f"  {line}" for line in lines)]))


WAIT = 'on action "Wait" repeat'
BOOKS = {
    "a price too high": ferry("costs 1 coins", "costs 5 coins"),
    "a tide that never comes": ferry("if coins >= 1\n      >", "if tide >= 3\n      >"),
    "a fare taken for granted": ferry("assert bell_rung and", "assert coins >= 1 and"),
    "a lantern dropped at the gate": ferry(
        "        set gate to open\n", "        set gate to open\n        lose lantern\n"
    ),
    "a counter too low, and what follows": hall(
        "counter shards 0..5",
        *("entry start", "  raise shards by 2", "  if shards >= 3: goto mended", "  end loss"),
        *("entry mended: goto after", "entry after: end win"),
    ),
    "flags that exclude each other": hall(
        "flag sword; flag shield",
        *("entry start", "  choose", '    option "Sword": set sword', '    option "Shield": set shield'),
        *("  if sword and shield: goto champion", "  end loss", "entry champion: end win"),
    ),
    "a condition that contradicts itself": hall(
        "counter gold 0..9; flag lamp",
        *("entry start: set lamp", 'on action "Dig" repeat: raise gold', 'on action "Leave": end loss'),
        *('on action "Buy" if lamp and gold >= 7 and gold <= 5: goto shop', "entry shop: end win"),
    ),
    "arms shadowed by those above": hall(
        "counter n 0..5",
        *("entry start", "  test luck 1", "    pass: raise n by 4", "  if n >= 3: > Many."),
        *("  else if n >= 4: > More.", "  else if n is 0: > None.", "  else: > Some.", "  end win"),
    ),
    "an otherwise, prose and an action that never come": hall(
        "flag lit",
        *("entry start", "  set lit", "  > It is {if lit: bright | dark}.", "  choose", '    option "Go": end win'),
        *("    otherwise: goto cellar", "entry cellar: end loss", WAIT),
    ),
    "an else that is never needed": hall(
        "flag lit", *("entry start", "  set lit", "  if lit: > Bright.", "  else: > Dark.", "  end win")
    ),
    "an entry not yet seen": hall(
        "", *("entry start", "  if seen later: > Again.", "  assert seen later", "  goto later", "entry later: end win")
    ),
    "options that run out": hall(
        "counter coins 0..2 starts 1; item key",
        *("entry start", "  choose", '    option "Pay" costs 1 coins', '    option "Search" once'),
        *("      test luck 1", "        pass: gain key", '    option "Unlock" if has key: end win', "  goto start"),
    ),
    "a key spent, beside a guard that doesn't matter": hall(
        "item key",
        *("entry start: gain key", 'on action "Admire the key" repeat if has key'),
        *('on action "Open the pantry": lose key', 'on action "Leave" if has key: end win', WAIT),
    ),
    "a fare spent": hall(
        "counter coins 0..5 starts 3",
        *("entry start", 'on action "Drink" costs 1 coins', 'on action "Sail" costs 3 coins: end win', WAIT),
    ),
    "a flag lost by turning the page": hall(
        "flag lit lasts visit",
        *("entry start", "  if first time: set lit", 'on action "Step out" repeat: turn to hall'),
        'on action "Read" if lit: end win',
    ),
    "one try only": hall("", *("entry start", 'on action "Force it"', "  test strength 4", "    pass: end win", WAIT)),
    "a flag that only comes with the one that matters": hall(
        "flag noisy; flag jammed",
        *("entry start", 'on action "Kick it" repeat', "  set noisy", "  set jammed"),
        *('on action "Listen" repeat if noisy', 'on action "Open it" if not jammed: end win'),
    ),
    "a flag that only comes with a wasted action": hall(
        "flag tried",
        *("entry start", 'on action "Force it"', "  set tried", "  test strength 4", "    pass: end win"),
        *('on action "Rub your arm" repeat if tried', WAIT),
    ),
    "a guard who has seen you": hall(
        "",
        *("entry start", "entry alarm", 'on action "Shout": read alarm'),
        *('on action "Sneak" if not seen alarm: end win', WAIT),
    ),
    "a win thrown away": hall(
        "state gate: open, shut; promise winnable",
        *("entry start", 'on action "Slam it": set gate to shut', 'on action "Leave" if gate is open: end win'),
        'on action "Give up": end loss',
    ),
    "two asserts, each with its own moves": hall(
        "flag a",
        *("entry start", "  test luck 1", "    pass: assert a", "    fail: assert a", "  set a", "  end win"),
    ),
}


@pytest.mark.parametrize("book", BOOKS.values(), ids=BOOKS)
def test_the_methods_for_large_books_explain_a_fault_in_the_same_words(book):
    with running("walked"):
        reduced = compile_sources([source_of(book)])
    assert rendered(book, reduced) == rendered(book, compile_sources([source_of(book)]))


def test_wording():
    reports = {title: compile_sources([source_of(book)]) for title, book in BOOKS.items()}
    assert all(report.proof == "complete" and report.diagnostics for report in reports.values())
    text = "".join(f"=== {title}\n{rendered(BOOKS[title], report)}" for title, report in reports.items())
    if os.environ.get("UPDATE_SNAPSHOTS"):
        SNAPSHOT.write_text(text, encoding="utf-8")
    assert text == SNAPSHOT.read_text(encoding="utf-8")
