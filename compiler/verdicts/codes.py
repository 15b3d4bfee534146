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
