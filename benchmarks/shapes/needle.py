"""A dead end behind one sequence of two-way choices.

Each fork leaves a trace: a flag, a state, or one more on a tally. The last `choose` has an option for each group of
forks in which the reader strayed from one secret route, and an option for the route itself. In the faulty variant
that option has one test the wrong way round, so the reader who never strayed is offered nothing.
"""

from random import Random

from benchmarks.source import block, expect, header, require_at_least, text_of
from benchmarks.words import Words

FORKS_PER_GROUP = 5


def needle(seed: int, faulty: bool, *, forks: int = 40) -> str:
    require_at_least(4, forks=forks)
    chance = Random(seed)
    words = Words(chance)
    tallied = set(chance.sample(range(forks), forks // 4))
    lines = [*header("The One Wrong Way", "fork_0"), f"counter omens 0..{forks}"]
    on_route = [f"omens is {len(tallied)}"]
    for number in range(forks):
        name = words.name("{mood}_{place}")
        if number in tallied:
            traces = ["raise omens", words.line()]
        elif chance.random() < 0.25:
            lines.append(f"state {name}: unseen, east, west")
            traces = [f"set {name} to east", f"set {name} to west"]
            on_route.append(f"{name} is {chance.choice(('east', 'west'))}")
        else:
            lines.append(f"flag {name}")
            traces = [f"set {name}", words.line()]
            on_route.append(chance.choice((name, f"not {name}")))
        chance.shuffle(traces)
        onward = f"turn to fork_{number + 1}" if number + 1 < forks else "turn to summit"
        lines += block(
            f"page fork_{number}", *block("entry start", words.line(), *_fork(words, chance, traces), onward)
        )
    chance.shuffle(on_route)
    return text_of(lines + _summit(words, chance, on_route, len(tallied), faulty))


def _fork(words: Words, chance: Random, traces: list[str]) -> list[str]:
    if chance.random() < 0.2:
        return block("test wits 4", *block("pass", traces[0]), *block("fail", traces[1]))
    taken: set[str] = set()
    options = [block(f'option "{words.label("{go} the {mood} {place}", taken)}"', trace) for trace in traces]
    return block("choose", *options[0], *options[1])


def _summit(words: Words, chance: Random, on_route: list[str], most_omens: int, faulty: bool) -> list[str]:
    taken: set[str] = set()
    options = []
    for first in range(0, len(on_route), FORKS_PER_GROUP):
        group = " and ".join(on_route[first : first + FORKS_PER_GROUP])
        options.append(f'option "{words.label("{go} the {place}", taken)}" if not ({group}): end loss')
    slip = chance.randrange(len(on_route))
    route = [f"not ({test})" if faulty and index == slip else test for index, test in enumerate(on_route)]
    options.append(f'option "Open the last door" if {" and ".join(route)}: goto sanctum')
    start = [f"if omens >= {most_omens + faulty}: read vision", *block(expect("choose", "dead-end", faulty), *options)]
    return block(
        "page summit",
        *block("entry start", *start),
        *block(expect("entry vision", "dead-entry", faulty), words.line()),
        *block("entry sanctum", expect(f"assert {on_route[slip]}", "broken-assert", faulty), "end win"),
    )
