"""Maps, tokens and encounters."""

from tests.compiler.board.near_misses import (
    RAT,
    Fault,
    aftermath,
    assert_found_and_mended,
    comanauts,
    each_fault,
    edited,
    setting,
)

THREAT = "  on threat: end loss\n"
START = "  entry start\n"


def behind(kind, book, marker=""):
    return edited(book, ("space c pantry\n", f"space c pantry{marker}\n    border floor pantry: {kind}\n"))


def on_arrival(line):
    return START, f"{START}    {line}\n"


def copies(number):
    return "  life 1\n", f"  life 1\n  copies {number}\n"


VERMIN = RAT + "  tags vermin\n"
FAULTS = {
    "no threat": Fault(
        "no-threat",
        edited(aftermath(), (THREAT, "  on exit pantry: end win\n")),
        "page hall",
        "when the threat track fills",
        [("on exit pantry", "on threat"), ("  draft\n", "  draft\n" + THREAT)],
    ),
    "a fight after which the page is safe": Fault(
        "no-threat",
        edited(aftermath("on cleared: raise food", RAT), (THREAT, ""), on_arrival("encounter rat")),
        "page hall",
        "`hall`",
        [("raise food", "end win")],
    ),
    "another comazone's threat": Fault(
        "no-threat",
        edited(
            comanauts(cards="comazone cellar\n  start hall\n  demon mole\n  on threat: end win")
            + 'demon mole\n  defense 5\n  action 1..6 "Dig": speed 1\n  ending\n    > Air.\n',
            (THREAT, ""),
        ),
        "page hall",
        "`hall`",
        [("in attic", "in cellar")],
    ),
    "no start": Fault(
        "no-start",
        edited(aftermath(), ("porch: start", "porch")),
        "map",
        "where the party starts",
        [("a porch", "a porch: start"), on_arrival("move everyone to floor")],
    ),
    "a door that nothing unlocks": Fault(
        "walled-off",
        behind("locked door", aftermath("on reach pantry: end win")),
        "border floor pantry",
        "nobody can get to `pantry`: nothing unlocks this door",
        [
            ("locked door", "door"),
            on_arrival("set border floor pantry to open"),
            on_arrival("move active to pantry"),
            ("reach pantry", "reach floor"),
        ],
    ),
    "an action across a gap, where only an enemy is moved": Fault(
        "walled-off",
        behind("gap", aftermath('on action "Eat" at pantry: move rat to pantry\non nest: encounter rat', RAT)),
        "border floor pantry",
        "`pantry`: this gap is in the way",
        [("gap", "blue"), ("at pantry", "at spaces next to pantry")],
    ),
    "a scavenge spot": Fault(
        "stranded-marker",
        behind("wall", aftermath(), ": scavenge"),
        "space c pantry",
        "scavenge spot",
        [("wall", "red"), (": scavenge", ": hiding")],
    ),
    "enemies out of sight": Fault(
        "stranded-marker",
        behind("wall", aftermath("on reach floor: encounter rat", RAT), ": enemies"),
        "space c pantry",
        "neither reach nor see",
        [("wall", "gap"), ("encounter rat", "end win")],
    ),
    "a token in a condition": Fault(
        "never-placed",
        aftermath("on turn end if any fire: end loss", "token fire"),
        "on turn end",
        "`fire`",
        [
            on_arrival("place fire at floor"),
            on_arrival("active gains fire"),
            ("  draft\n", "  draft\n  on nest: place fire at active\n"),
        ],
    ),
    "a token that only another page places": Fault(
        "never-placed",
        aftermath(
            "on exit pantry: turn to yard\non nest: remove fire",
            "token fire\npage yard\n  entry start\n    place fire at active\n    end win",
        ),
        "on nest",
        "on this page",
        [("remove fire", "place fire at floor")],
    ),
    "a token that a card waits for": Fault(
        "never-placed",
        aftermath(cards="token fire\nitem pail\n  bonus +1 defense for bearer at fire"),
        "bonus",
        "`fire`",
        [on_arrival("place fire at floor")],
    ),
    "a search list with no spot": Fault(
        "never-placed",
        comanauts("search: torch", "item torch"),
        "search:",
        "`search`",
        [("c pantry", "c pantry: search"), on_arrival("place search at floor")],
    ),
    "an objective that only puts itself back": Fault(
        "never-placed",
        aftermath("on objective floor repeat: place objective at floor"),
        "on objective",
        "never placed on `floor`",
        [on_arrival("place objective at floor"), ("place objective at floor", "raise food")],
    ),
    "no enemy start": Fault(
        "no-enemy-start",
        edited(aftermath("on reach floor: encounter rat", RAT), (": enemies", "")),
        "map",
        "nowhere for them to stand",
        [("b floor", "b floor: enemies"), (": encounter rat", "\n    encounter rat\n    move rat to pantry")],
    ),
    "no enemy start for a shared entry": Fault(
        "no-enemy-start",
        edited(aftermath("on reach floor: read ambush", RAT + "entry ambush: encounter rat"), (": enemies", "")),
        "map",
        "nowhere for them to stand",
        [("b floor", "b floor: enemies")],
    ),
    "only a boss has the tag": Fault(
        "empty-encounter",
        aftermath("on reach floor: encounter 1 random vermin", VERMIN + "  boss"),
        "on reach",
        "no enemy tagged `vermin`",
        [("  boss", ""), ("1 random vermin", "rat")],
    ),
    "no encounter cards": Fault(
        "empty-encounter",
        aftermath("on reach floor: encounter card", RAT),
        "on reach",
        "no encounter cards",
        [("enemy rat", "encounter ambush\n  setup\n    encounter rat\nenemy rat")],
    ),
    "none asked for": Fault(
        "empty-encounter",
        aftermath("on reach floor: encounter 0 rat", RAT),
        "on reach",
        "never brings",
        [("0 rat", "1 rat")],
    ),
    "too few for four players": Fault(
        "too-few-copies",
        edited(aftermath("on reach floor: encounter 1 rat per player", RAT), copies(3)),
        "on reach",
        "with 4 players, this needs 4 of `rat`, but the book has 3 copies",
        [
            ("copies 3", "copies 4"),
            ("copies 3", "swarm"),
            ("reach floor:", "reach floor if players < 4:"),
            (": encounter 1", "\n    if players is 4: encounter 3 rat\n    else: encounter 1"),
            setting("enemy_slots 3"),
        ],
    ),
    "a random draw after a named one": Fault(
        "too-few-copies",
        edited(aftermath("on reach floor: encounter rat, 2 random vermin", VERMIN), copies(2)),
        "on reach",
        "needs 3 tagged `vermin`",
        [("copies 2", "copies 3"), ("rat, 2", "2")],
    ),
}


@each_fault(FAULTS)
def test_fault_and_near_misses(fault):
    assert_found_and_mended(fault)
