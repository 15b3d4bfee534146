import pytest

from bookc.runtime import limits
from tests.runtime.playing import book, read


@pytest.mark.parametrize("link", ["goto start", "turn to hall"])
def test_a_loop_that_asks_nothing_is_read_once_and_names_its_entries(link):
    game = book(f"page hall\n  entry start\n    > Round\n    goto other\n  entry other: {link}")
    assert game.stuck.message == "play goes round `hall.other`, `hall.start` for ever without asking anything"
    assert (game.stuck.reason, game.question, read(game)) == ("loop", None, ["Round"])


def test_a_loop_that_counts_its_way_out_is_no_fault():
    game = book("counter n 0..5000\npage hall\n  entry start\n    raise n\n    if n < 5000: goto start\n    end win")
    assert game.ending.result == "win"


def test_reading_one_jumping_entry_from_many_places_is_no_loop():
    reads = "    read a\n" * 100
    assert book(f"entry a: goto b\nentry b\npage hall\n  entry start\n{reads}    end win").ending.result == "win"


def test_a_loop_under_pending_reads_is_found():
    chain = "".join(f"entry e{n}: read e{n + 1}\n" for n in range(50))
    game = book(f"{chain}entry e50: goto e50\npage hall\n  entry start: read e0")
    assert game.stuck.message == "play goes round `e50` for ever without asking anything"


def test_reads_that_double_at_every_step_hit_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "STEPS_WITHOUT_A_QUESTION", 5_000)
    chain = "".join(f"entry e{n}\n  read e{n + 1}\n  read e{n + 1}\n" for n in range(40))
    game = book(f"{chain}entry e40\npage hall\n  entry start\n    read e0\n    end")
    assert "limit of 5,000 steps" in game.stuck.message
