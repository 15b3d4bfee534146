import pytest

from bookc.compiler.incremental import Checker
from bookc.compiler.pipeline import compile_sources
from bookc.dsl.formatting.layout import formatted
from bookc.dsl.source import from_text
from bookc.runtime.persistence import book_json
from tests.support import FILE, ROOT, check, compiled, source_of

STORY = """book "Vault"
  start lobby
counter gold 0..5 starts 5
state gate: closed, open
entry toll: lower gold
page lobby
  state lamp: dark, bright
  entry start: goto caution
  entry caution: read toll
  entry 7: end win
  on action "Go" if gate is closed and lamp is dark: goto 7
"""
DREAM = (ROOT / "tests" / "formats" / "comazone.book").read_text(encoding="utf-8")
PACK = """pack attic "The Attic"
  for "Comazone"
flag aired
enemy moth "Moth"
  defense 2
  action 1..6 "Flit": speed 2, range 0, strength 2
extend page wash
  entry rinse: set aired
"""


def lines(declarations):
    return "".join(f"renamed {line}\n" for line in declarations.split("; "))


def renames(book):
    return "; ".join(" ".join(filter(None, (each.kind, each.old, each.new, each.state))) for each in book.renames)


@pytest.mark.parametrize(
    ("book", "declared", "resolved"),
    [
        (STORY, "variable coins to GOLD", "variable coins gold"),
        (STORY, "variable b to gold; variable a to b", "variable a gold; variable b gold"),
        (STORY, "variable lobby.purse to gold", "variable lobby.purse gold"),
        (STORY, "entry fee to toll", "entry fee toll"),
        (STORY, "page 100 to lobby; entry 100-23 to 100-7", "page 100 lobby; entry lobby.23 lobby.7"),
        *(
            (STORY, f"entry {old}.warning to {new}.caution; page hall to lobby",
             "page hall lobby; entry lobby.warning lobby.caution")
            for old in ("hall", "lobby")
            for new in ("hall", "lobby")
        ),
        (STORY, "value door.shut to gate.closed; variable door to gate", "variable door gate; value shut closed gate"),
        (STORY, "value lobby.lamp.out to lobby.lamp.dark", "value out dark lobby.lamp"),
        (STORY, "variable to to renamed\nflag renamed", "variable to renamed"),
        (DREAM, "space wash.steps to wash.stairs", "space wash.steps wash.stairs"),
        (DREAM, "card a to b; variable b to tap_key", "card a tap_key; card b tap_key"),
        (DREAM, "card a to maid; variable a.debts to maid.favors", "card a maid; variable maid/debts maid/favors"),
        (DREAM, "variable laundry.dry to laundry.drained", "variable laundry/dry laundry/drained"),
    ],
    ids=lambda value: value[:30],
)  # fmt: skip
def test_the_compiled_book_holds_each_old_id_with_todays(book, declared, resolved):
    assert renames(book_json.loads(book_json.dumps(compiled(book + lines(declared))))) == resolved


@pytest.mark.parametrize(
    ("book", "declared", "message", "help"),
    [
        (STORY, "variable coins to glod", "there is no variable `glod`", "Did you mean `gold`?"),
        (STORY, "variable a to b; variable b to glod", "there is no variable `glod`", "Did you mean `gold`?"),
        (STORY, "entry warning to caution", "there is no entry `caution`", "Did you mean `lobby.caution`?"),
        (STORY, "card coins to gold", "there is no card `gold`", "Did you mean `renamed variable`?"),
        (STORY, "variable gate to gold", "the book still has the variable `gate`", "couldn't tell the two apart"),
        (STORY, "variable gold to coins", "the book still has the variable `gold`", "The old name comes first"),
        (STORY, "variable a to gold; variable A to gate", "`A` is already renamed to `gold`", "Keep one."),
        (STORY, "page a to b; page b to a", "these renames lead back to `a`, which the book doesn't have", "today"),
        (STORY, "value shut to closed", "`shut` isn't how a renamed value is written", "gate.shut to gate.closed"),
        (STORY, "value gate.x to lobby.lamp.dark", "a value can't move to another state", "`renamed variable`"),
        (DREAM, "space quay.steps to wash.stairs", "a space can't move to another page", "`renamed page`"),
        (DREAM, "card wringer to mangel", "there is no card `mangel`", "Did you mean `mangle`?"),
    ],
    ids=lambda value: value[:30],
)
def test_one_mistake_earns_one_message(book, declared, message, help):
    report = check(book + lines(declared))
    (error,) = report.errors
    assert (report.book, error.message) == (None, message)
    assert help in error.help and error.at.line > book.count("\n")


def test_a_pack_renames_its_own_names_and_no_others():
    def with_pack(declared):
        pack = from_text("attic.book", PACK + lines(declared))
        return compile_sources([source_of(DREAM + lines("page suds to wash"))], effort=0, packs=[[pack]])

    book = with_pack("card fly to moth; variable dry to aired; entry suds.soak to wash.rinse").book
    assert renames(book) == (
        "page suds wash; card attic:fly attic:moth; entry wash.attic:soak wash.attic:rinse; "
        "variable attic:dry attic:aired"
    )
    assert [error.message for error in with_pack("card hose to sock").errors] == ["this pack has no card `sock`"]


def test_a_demon_keeps_the_code_that_is_printed_on_its_clues():
    later = DREAM.replace("mangle", "wringer") + lines("card roller to wringer; card mangle to roller")
    assert compiled(later).card_by_id["wringer"].code == compiled(DREAM).card_by_id["mangle"].code


def test_it_is_formatted():
    written = "RENAMED  Entry lobby . Warning TO lobby.caution\nrenamed entry 100 - 23 to lobby.7\n"
    canonical = "renamed entry lobby.Warning to lobby.caution\nrenamed entry 100-23 to lobby.7\n"
    assert formatted(FILE, STORY + written).endswith(canonical)


def test_an_edit_gives_what_a_cold_compile_does():
    checker, declared = Checker(), STORY + lines("page hall to lobby; entry hall.warning to hall.caution")
    edits = [STORY, declared, f"# Moved.\n{declared}", declared.replace("entry caution", "entry warning"), declared]
    for text in (*edits, declared.replace("page hall to", "page porch to"), STORY):
        warm, cold = checker.check([source_of(text)]), check(text)
        assert warm.diagnostics == cold.diagnostics
        assert (warm.book and book_json.dumps(warm.book)) == (cold.book and book_json.dumps(cold.book))
