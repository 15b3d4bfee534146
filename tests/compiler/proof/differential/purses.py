"""Small books whose counters are gained, spent and tested at random, mostly by actions that can be taken only once."""

from random import Random

from bookc.compiler.pipeline import compile_sources
from bookc.dsl.source import from_text
from tests.compiler.proof.differential.compare import check, falsehoods
from tests.compiler.proof.differential.oracle import CODES

__all__ = ["CODES", "generate", "trial"]


def generate(seed):
    chance = Random(seed)
    counters = {}
    for name in ("keys", "heat")[: chance.choice((1, 1, 2))]:
        low = chance.choice((0, 0, 0, -2, 3))
        counters[name] = (low, low + chance.choice((2, 3, 4, 5, 7, 9)), chance.random() < 0.75)
    pages = [[f"page p{n}", "  entry start", "    > Stone."] for n in range(chance.randint(1, 3))]
    flags, actions = [], [[] for _ in pages]

    def move(helps):
        name, (_, _, rising) = chance.choice(list(counters.items()))
        return f"{'raise' if helps == rising else 'lower'} {name}{chance.choice(('', '', '', ' by 2'))}"

    def gate():
        name, (low, high, rising) = chance.choice(list(counters.items()))
        level = chance.choice((1, 1, 2, chance.randint(1, high - low)))
        if chance.random() < 0.06:
            return f"{name} == {low + level}"
        return f"{name} >= {low + level}" if rising != (chance.random() < 0.06) else f"{name} <= {high - level}"

    def earlier():
        if not flags or chance.random() < 0.45:
            return []
        one, other = chance.choice(flags), chance.choice(flags)
        return [chance.choice((one, one, one, one, f"({one} or {other})", f"({one} or {gate()})", f"not {one}"))]

    def add(guards, *body, how="once"):
        page = chance.choice(actions)
        page += [f'  on action "Deed {len(page)}" {how}{" if " * bool(guards)}{" and ".join(guards)}']
        page += [f"    {line}" for line in body]

    paired = chance.random() < 0.4
    weights = (1, 0.5, 2, 0.5, 0.5, 0.5, 8) if paired else (8, 7, 3, 1, 1, 0.7, 0)
    for _ in range(chance.randint(3, 5) if paired else chance.randint(5, 9)):
        kind = chance.choices(("gain", "lock", "waste", "gamble", "dilemma", "well", "pair"), weights)[0]
        flag, guards = f"f{len(flags)}", earlier()
        if kind == "gain":
            add(guards, move(True))
        elif kind in ("waste", "well"):
            add(guards + [gate()] * (chance.random() < 0.6), move(False), how="once" if kind == "waste" else "repeat")
        elif kind == "pair":
            name, (low, high, rising) = next(iter(counters.items()))
            up, down = ("raise", "lower") if rising else ("lower", "raise")
            add(guards if chance.random() < 0.85 else earlier(), f"{up} {name}")
            add([*guards, f"{name} > {low}" if rising else f"{name} < {high}"], f"{down} {name}", f"set {flag}")
        elif kind == "lock":
            reward = [move(True)] * (chance.random() < 0.25)
            add(
                guards + [gate()] * (chance.random() < 0.85),
                *[move(False)] * (chance.random() < 0.7),
                f"set {flag}",
                *reward,
            )
        elif kind == "gamble":
            how, won = chance.choice(("once", "once per visit")), [f"    set {flag}", f"    {move(True)}"]
            add([*guards, f"not {flag}"], "test wits 4", "  pass", *won, "  fail: > No.", how=how)
        else:
            add(guards, "choose", f'  option "This": set {flag}', f'  option "That": {move(chance.random() < 0.5)}')
        flags += [flag] * (kind not in ("gain", "waste", "well"))
    needed = [flag for flag in flags if chance.random() < 0.75]
    add(needed + [gate()] * (not needed or chance.random() < 0.4), "end win")
    for number, page in enumerate(pages):
        if chance.random() < 0.2:
            page.append(f"    if first time: {move(chance.random() < 0.7)}")
        door = chance.choice(([], [], [], earlier(), [gate()]))
        page += actions[number]
        page.append(
            f'  on action "Walk on" repeat{" if " * bool(door)}{"".join(door)}: turn to p{(number + 1) % len(pages)}'
        )
        page.append('  on action "Walk back" repeat: turn to p0')
    head = ['book "Purse"', "  rules story", "  start p0", *(f"flag {flag}" for flag in flags)]
    for name, (low, high, rising) in counters.items():
        spare = min(high - low, chance.choice((0, 1, 1, 2, 3)))
        head.append(f"counter {name} {low}..{high} starts {low + spare if rising else high - spare}")
    head += ["promise winnable"] * (chance.random() < 0.3)
    return "\n".join([*head, *(line for page in pages for line in page)]) + "\n"


def trial(text):
    """A partial proof may be silent, and a witness long, but neither may be wrong."""
    report, oracle = check(text)
    quick = compile_sources([from_text("b.book", text)], effort=0).diagnostics if report.proof == "partial" else ()
    return list(falsehoods(report, oracle, quick)), oracle
