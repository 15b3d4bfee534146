import pytest

from bookc import Game
from bookc.runtime.walkthroughs import script
from tests.support import FERRY, check, with_header

RING = 'do "Ring the ferry bell"'


def failure_of(*steps, text=FERRY):
    report = check(text + 'walkthrough "w"\n' + "".join(f"  {step}\n" for step in steps))
    return script.run(report.walkthroughs[-1], Game(report.book))


def test_expectations_that_hold():
    steps = ['expect text "THAT  must*cross"', RING.upper(), "pass", "expect at quay", "expect not 3.hinted"]
    assert failure_of(*steps, "expect bell_rung and seen quay.start") is None


@pytest.mark.parametrize(
    ("steps", "happened"),
    [
        (["expect coins is 1 or has lantern"], "`coins` is 2, the party has no `lantern`"),
        (["expect seen tide_rises"], "`tide_rises` has not been seen"),
        (["expect at chandlery"], "play is on page `quay`"),
        ([RING, 'expect text "last ferry"'], "nothing was read"),
        ([RING, "expect end"], "on page `quay`, play is waiting for `pass` or `fail`"),
        ([RING, 'choose "pass"'], "on page `quay`, play is waiting for `pass` or `fail`"),
        ([RING, "fail"] * 3 + ["expect end win"], 'the book reached `end loss "High Water"`'),
        ([RING, "fail"] * 3 + ['expect end loss "Low Water"'], 'the book reached `end loss "High Water"`'),
        ([RING, "fail"] * 3 + [RING], 'the book reached `end loss "High Water"`'),
    ],
)
def test_a_failure_stands_on_its_line_and_says_what_happened(steps, happened):
    failure = failure_of(*steps)
    assert (failure.at.line, failure.happened) == (FERRY.count("\n") + 1 + len(steps), happened)


@pytest.mark.parametrize("body", ["stop", "goto spin"])
def test_a_dead_end_or_a_loop_fails_the_move_that_led_there(body):
    text = with_header(f'page hall\n  entry start\n  entry spin: goto spin\n  on action "A": {body}')
    assert failure_of('do "A"', text=text).expected == "play to go on"
