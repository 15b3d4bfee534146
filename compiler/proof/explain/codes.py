"""The codes that only the proof gives. `dead-end` and `soft-lock` are beside their quick checks."""

from bookc.dsl.diagnostic import Code

DEAD_ENTRY = Code(
    "dead-entry",
    "error",
    meaning="""
        Links lead to this entry, but no playthrough reads it: some condition on the way can never hold. The
        message points at that condition and at the lines that change what it tests. Entries that are dead
        only because this one is are listed with it.
    """,
    example="""
        counter shards 0..5
        page hall
          entry start
            raise shards by 2
            if shards >= 3: goto mended
            end loss
          entry mended: end win
    """,
    fix="Loosen the condition, or give the players a way to meet it.",
)
DEAD_BRANCH = Code(
    "dead-branch",
    "warning",
    meaning="""
        No playthrough takes this arm, is offered this option or action, or reads this part of the prose.
    """,
    example="""
        flag lit
        page hall
          entry start
            if lit: > You can see.
            set lit
            end win
    """,
    fix="Correct the condition, or remove what can't happen.",
)
BROKEN_ASSERT = Code(
    "broken-assert",
    "error",
    meaning="Some playthrough comes to this `assert` while its condition is false. The message gives its moves.",
    example="""
        flag with_guide
        page hall
          entry start
            choose
              option "Hire the guide": set with_guide
              option "Go alone"
            assert with_guide
            end win
    """,
    fix="Close off that way here, or make the text suit it and weaken the `assert`.",
)
BROKEN_PROMISE = Code(
    "broken-promise",
    "error",
    meaning="""
        `promise never X` is broken if X holds while play waits for an answer, or at an ending.
        `promise winnable` is broken if play starts, or waits for an answer, when no winning ending can be
        reached any more.
    """,
    example="""
        item key
        promise winnable
        page hall
          entry start: gain key
          on action "Drop the key": lose key
          on action "Unlock the door" if has key: end win
          on action "Give up": end loss
    """,
    fix="Follow the moves to see where it goes wrong. If that is as you meant it, change the promise.",
)
TABLE_DEPENDENT = Code(
    "table-dependent",
    "warning",
    meaning="""
        A fault happens only if the table gives a particular answer, or the only way on needs one. The proof
        doesn't know where the figures stand or what the dials read, so it can't say whether that answer comes up. A way
        on isn't reported once a real game has taken it.
    """,
    example="""
        book "Example"
          rules aftermath
          start hall
          draft
        flag fed
        page hall
          entry start
            if food >= 3: set fed
            assert fed
            end win
    """,
    fix="Give the players a way on that doesn't rest on the table, or `allow` this if they can always bring it about.",
)
UNWINNABLE_COMAZONE = Code(
    "unwinnable-comazone",
    "error",
    meaning="When this comazone's demon is the Prime, no playthrough defeats it, for at least one player count.",
    example="""
        book "Example"
          rules comanauts
          draft
        comazone attic
          start hall
          demon moth
        demon moth
          defense 5
          action 1..6 "Flutter": speed 2, strength 4
          ending
            > You wake.
        page hall
          in attic
          entry start: end loss
    """,
    fix="Let the party come to an `encounter demon` with it. Look for a key behind its own door.",
)
NO_WAY_OUT = Code(
    "no-way-out",
    "error",
    meaning="When this comazone doesn't hold the Prime, no playthrough gets from it to the Nexus.",
    example="""
        book "Example"
          rules comanauts
          draft
        comazone attic
          start hall
          demon moth
        comazone cellar
          start steps
          demon mole
        demon moth
          defense 5
          action 1..6 "Flutter": speed 2, strength 4
          ending
            > You wake.
        demon mole
          defense 5
          action 1..6 "Dig": speed 2, strength 4
          ending
            > You wake.
        page hall
          in attic
          map
            | a
            space a floor: start, enemies
          entry start
          on threat: encounter demon moth
          on defeat moth: turn to nexus
        page steps
          in cellar
          map
            | a
            space a floor: start, enemies
          entry start
          on threat: encounter demon mole
          on defeat mole: turn to hall
    """,
    fix="Add `turn to nexus`, usually for when its demon is defeated.",
)
IMPOSSIBLE_MISSION = Code(
    "impossible-mission",
    "error",
    meaning="No playthrough completes this mission, for at least one player count.",
    example="""
        book "Example"
          rules aftermath
          start hall
          later games start hall
          draft
        mission errand
          main
        page hall
          entry start
            choose mission
            end game
    """,
    fix="Check that it is ever available, and that a `mission succeeds` can be reached at its location.",
)
MISSABLE_GOAL = Code(
    "missable-goal",
    "error",
    meaning="""
        Play can come to a point from which the campaign can never be won, however the dials and the dice go,
        because something that a character's goal needs has been left behind for good.
    """,
    example="""
        book "Example"
          rules aftermath
          start hall
          later games start home
          draft
          setting goal_target 1
        discovery seeds
        character vetch
          goal "Plant a garden." if has seeds
        page hall
          entry start
          on action "Search the shed": discover seeds
          on action "Go home" repeat: turn to home
        page home
          entry start: end game
    """,
    fix="Let the party come back for it in a later game, or meet the goal another way.",
)
