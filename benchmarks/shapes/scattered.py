"""The long story with its flags strewn over the whole book, where the plain one uses each for a few chapters.

A side entry's guard is true on the main road, so every entry can be read. Any other guard is drawn blindly: it may
be a `dead-branch`, but the first option is always offered, so it causes no error.
"""

from dataclasses import replace
from random import Random

from benchmarks.story import COUNTER_START, COUNTERS, Assignment, Story


def scattered(tale: Story, chance: Random, flags: int) -> Story:
    strewn = Story(flags=[f"sign_{number}" for number in range(flags)], counters=tale.counters)
    main_road = dict.fromkeys(strewn.flags, 0) | dict.fromkeys(tale.counters, COUNTER_START)

    def facts(count: int) -> list[str]:
        return [name if main_road[name] else f"(not {name})" for name in chance.sample(strewn.flags, count)]

    def blind_test() -> str:
        if chance.random() < 0.15:
            return f"{chance.choice(tale.counters)} {chance.choice(('<=', '>='))} {chance.randint(1, 8)}"
        return chance.choice(("{}", "{}", "(not {})")).format(chance.choice(strewn.flags))

    next_on_road: int | None = 0
    for number, entry in enumerate(tale.entries):
        if number in tale.on_arrival:
            strewn.on_arrival[number] = " and ".join(facts(3))
        assignment, (onward, aside) = entry.assignment, entry.options
        if assignment.variable not in COUNTERS:
            assignment = Assignment(assignment.verb, chance.choice(strewn.flags))
        if number == next_on_road:
            main_road[assignment.variable] = assignment.applied_to(main_road[assignment.variable])
            next_on_road = onward.target
        count, joint = chance.choice((1, 1, 2)), chance.choice((" and ", " or "))
        if onward.target == number + 2:
            aside = replace(aside, guard=joint.join(facts(count)))
        elif aside.guard:
            aside = replace(aside, guard=joint.join(blind_test() for _ in range(count)))
        strewn.entries.append(replace(entry, assignment=assignment, options=(onward, aside)))
    return strewn
