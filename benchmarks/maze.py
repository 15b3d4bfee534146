"""Maps whose roads and deeds are guarded at random, so that play can go astray and no place is always in reach."""

from random import Random

from benchmarks.source import header, text_of


def maze(seed: int, pages: int = 300, flags: int = 100, guarded: float = 0.4, negated: float = 0) -> str:
    """`guarded` is a share of the roads, and `negated` of the tests."""
    chance = Random(seed)

    def guard(among: int) -> str:
        tests = [f"{'not ' * bool(negated and chance.random() < negated)}f{chance.randrange(among)}" for _ in range(2)]
        return " if " + chance.choice((tests[0], " or ".join(tests), " and ".join(tests)))

    written = [[f"page p{n}", "  entry start: > Land.", '  on action "Wait" repeat: > Wind.'] for n in range(pages)]
    for number, page in enumerate(written):
        for road, target in enumerate(((number + 1) % pages, (number - 1) % pages, chance.randrange(pages))):
            gate = guard(flags) if chance.random() < guarded else ""
            page.append(f'  on action "Road {road}" repeat{gate}: turn to p{target}')
    for flag in range(flags):
        chance.choice(written).append(f'  on action "Deed {flag}"{guard(flag) if flag > 1 else ""}: set f{flag}')
    chance.choice(written).append(f'  on action "Leave" if f{flags - 1} and f{flags - 2}: end win')
    declared = [*header("Maze", "p0"), *(f"flag f{flag}" for flag in range(flags))]
    return text_of([*declared, *(line for page in written for line in page)])
