"""What the messages say about play is held against the brute-force search, on generated books."""

import re
from collections import Counter, defaultdict
from functools import cache
from unittest.mock import patch

import pytest

from bookc.runtime.model import book as m
from tests.compiler.proof.differential import play
from tests.compiler.proof.differential.books import generate
from tests.compiler.proof.differential.compare import check
from tests.compiler.proof.differential.written import closure, everything_in
from tests.support import with_header

# Generated books seldom have two flags that exclude each other.
RIVALS = with_header("""
    flag a
    flag b
    page hall
      entry start: set a
      on action "Swap" repeat
        clear a
        set b
      on action "Both" if a and b: end win
      on action "Leave": end loss
""")
SEEDS = ["rivals", *range(100)]
ALWAYS = {
    r"`(\w+)` is at most (-?\d+)": lambda values, name, bound: values[name] <= int(bound),
    r"`(\w+)` is at least (-?\d+)": lambda values, name, bound: values[name] >= int(bound),
    r"`(\w+)` is always (-?\d+)": lambda values, name, number: values[name] == int(number),
    r"`(\w+)` is (always|never) set": lambda values, name, when: values[name] == (when == "always"),
    r"party (always|never) has `(\w+)`": lambda values, when, name: values[name] == (when == "always"),
    r"`(\w+)` is (always|never) `(\w+)`": lambda values, name, when, it: (values[name] == it) == (when == "always"),
    r"`(\w+)` and `(\w+)` are never set together": lambda values, a, b: not (values[a] and values[b]),
    r"play always leaves before it comes here": lambda values: False,
}
AFTERWARDS = {
    r"the party has (no )?`(\w+)`": lambda values, no, name: values[name] == (not no),
    r"`(\w+)` is ([-\w]+)": lambda values, name, it: str(values[name]) == {"set": "True", "clear": "False"}.get(it, it),
}


def by_name(values, page):
    """A page's own variables hide nothing, but other pages may use the same names."""
    return {id.rpartition(".")[2]: value for id, value in values.items() if id.rpartition(".")[0] in ("", page.id)}


def watched(text):
    """The report, the oracle, and by line and thing tested, the values whenever play tested it."""
    tested = defaultdict(lambda: defaultdict(list))

    class Watched(play.Play):
        inside = False

        def watch(self, nodes, act):
            outer, self.inside = self.inside, True
            for node in () if outer else nodes:
                tested[node.at.line][node.at].append(by_name(self.values, self.page))
            result, self.inside = act(), outer
            return result

        def holds(self, condition):
            return self.watch([condition], lambda: super(Watched, self).holds(condition))

        def offered(self, verb, offers):
            unspent = [offer for offer in offers if offer.once not in self.spent]
            return self.watch(unspent, lambda: super(Watched, self).offered(verb, offers))

    with patch.object(play, "Play", Watched):
        return *check(text), tested


def conditions_on(book, line):
    holders = [node for node in everything_in(book) if isinstance(node, m.Branch | m.Offer | m.Either | m.Assert)]
    return sum((node if isinstance(node, m.Offer) else node.condition).at.line == line for node in holders)


def reasons(found, book, tested):
    labels = [*found.related, (found.at, found.message)] if found.code == "dead-branch" else found.related
    for at, text in labels:
        for pattern, holds in ALWAYS.items():
            if (match := re.search(pattern, text)) and conditions_on(book, at.line) == 1:
                moments = [values for each in tested[at.line].values() for values in each]
                yield pattern, text, all(holds(values, *match.groups()) for values in moments)


def consequences(found, oracle):
    halt = oracle.opening.halt
    for line in found.witness:
        moves = {move.text.casefold(): move for move in halt.moves}
        halt = oracle.rules.answer(halt, moves[line.casefold()]).halt
    if halt.kind != "wait":
        return
    values = dict(zip(oracle.book.variable_by_id, halt.moment.values, strict=True))
    for text in (found.label, *(label.text for label in found.related)):
        for pattern, holds in AFTERWARDS.items():
            if match := re.match(rf"after [^,]*, {pattern}", text):
                yield pattern, text, holds(by_name(values, halt.moment.page), *match.groups())
        if match := re.fullmatch(r"this would be a way on (?:(with|without) `(\w+)`|if `(\w+)` were ([-\w]+))", text):
            name, word = match[2] or match[3], match[1] or match[4]
            value = {"with": True, "set": True, "without": False, "clear": False}.get(word, word)
            value = int(word) if re.fullmatch(r"-?\d+", word) else value
            mended = tuple(value if id.rpartition(".")[2] == name else old for id, old in values.items())
            ends = {"win"} if found.code == "broken-promise" else {"win", "loss", "end", "dead-end"}
            yield "a way on", text, bool(ends & outcomes(oracle, halt, mended))


def outcomes(oracle, halt, values):
    """The kinds of halt that could follow, were these the values while play waits."""
    moment, (move, *_) = halt.moment._replace(values=values), halt.moves
    if isinstance(move.arm, m.Offer):
        lists = [node.options for node in everything_in(oracle.book) if isinstance(node, m.Choose)]
        offers = next((options for options in lists if move.arm in options), moment.page.actions)
        halt = halt._replace(moves=tuple(play.Play(oracle.rules, moment).offered(move.text.split()[0], offers)))
    after = closure([halt._replace(moment=moment)], lambda h: [oracle.rules.answer(h, move).halt for move in h.moves])
    return {halt.kind for halt in after}


@cache
def claims(seed):
    """Each one's kind, its text, and whether it is true."""
    report, oracle, tested = watched(RIVALS if seed == "rivals" else generate(seed))
    made = []
    for found in report.diagnostics:
        if found.code in ("dead-entry", "dead-branch"):
            made += reasons(found, report.book, tested)
        elif found.code in ("soft-lock", "broken-promise"):
            made += consequences(found, oracle)
    return made


@pytest.mark.parametrize("seed", SEEDS)
def test_every_claim_is_true(seed):
    assert [text for _, text, true in claims(seed) if not true] == []


def test_the_books_draw_out_every_kind_of_claim():
    kinds = Counter(kind for seed in SEEDS for kind, _, _ in claims(seed))
    assert kinds.keys() == {*ALWAYS, *AFTERWARDS, "a way on"}
