"""Words that do nothing where they stand."""

from tests.compiler.board.near_misses import Fault, aftermath, assert_found_and_mended, comanauts, each_fault, edited

PANTRY = "space c pantry\n"
WALLED = edited(aftermath(), (PANTRY, f"{PANTRY}    border floor pantry: wall door\n"))
TRAVEL = "travel land\n  | a\n  space a hall: start, hiding"


def ignored(book, on, says, *mends):
    return Fault("ignored-word", book, on, says, list(mends))


def marked(book, marker):
    return edited(book, (PANTRY, f"space c pantry: {marker}\n"))


FAULTS = {
    "search in Aftermath": ignored(marked(aftermath(), "search"), "space c", "no `search`", ("search", "scavenge")),
    "hiding in Comanauts": ignored(marked(comanauts(), "hiding"), "space c", "no `hiding`", (": hiding", "")),
    "scavenge in Comanauts": ignored(marked(comanauts(), "scavenge"), "space c", "no `scavenge`", (": scavenge", "")),
    "a stash": ignored(
        comanauts("on reach pantry: gain jar", "item jar\n  slot stash"), "slot", "no `stash`", ("stash", "head")
    ),
    "toxic": ignored(comanauts("on reach pantry: active takes 1 toxic wound"), "on reach", "`toxic`", ("toxic ", "")),
    "opposed": ignored(
        comanauts("on reach pantry\n  test opposed smarts 3\n    pass: > Yes."), "test", "`opposed`", ("opposed ", "")
    ),
    "a travel map's marker": ignored(aftermath(cards=TRAVEL), "space a hall", "travel map", (", hiding", "")),
    "a door in a wall": ignored(
        WALLED, "border", "`wall` border has no door", ("wall door", "wall"), ("wall door", "locked door")
    ),
    "a red door": ignored(
        aftermath("on reach floor: set border floor pantry to red Door"), "on reach", "`red`", ("red Door", "open door")
    ),
}


@each_fault(FAULTS)
def test_it_is_found_and_can_be_mended(fault):
    assert_found_and_mended(fault)
