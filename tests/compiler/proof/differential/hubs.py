"""The benchmarks' strewn hubs, small enough for the oracle."""

from random import Random

from benchmarks.strewn import Hub, strewn


def generate(seed):
    chance = Random(seed)
    hub = Hub(
        chapters=chance.randint(1, 2),
        pages=chance.randint(1, 2),
        triggers=chance.randint(7, 10),
        dial_top=chance.randint(2, 4),
        goals=chance.randint(1, 3),
        repeating=chance.choice((0.1, 0.3)),
        negated=chance.choice((0, 0.3)),
        gated_roads=0.4,
        turners_gated=chance.random() < 0.5,
    )
    return strewn(hub, seed) + "promise winnable\n" * (chance.random() < 0.3)
