"""The model's classes and the events behave as frozen dataclasses do."""

import copy
import pickle
from dataclasses import FrozenInstanceError, asdict, replace

import pytest

from bookc.runtime.messages import events as e
from bookc.runtime.model import book as m
from bookc.runtime.persistence import book_json
from tests.support import FERRY, compiled


def test_a_record_compares_by_class_and_value():
    assert e.Run("a") == e.Run(text="a", emphasis=False) != e.Run("a", strong=True)
    assert e.EntryBegun("a") != e.Signal("a")
    assert len({e.Run("a"), e.Run("a"), e.Run("b")}) == 2


def test_a_node_compares_by_identity():
    one = m.Number(1)
    assert len({one, one, m.Number(1)}) == 2


def test_the_dataclass_tools_work():
    run = replace(e.Run("a"), strong=True)
    assert asdict(run) == {"text": "a", "emphasis": False, "strong": True}
    assert repr(run) == "Run(text='a', emphasis=False, strong=True)"


def test_nothing_can_be_changed():
    with pytest.raises(FrozenInstanceError):
        e.Run("a").text = "b"
    with pytest.raises(FrozenInstanceError):
        del m.Number(1).value


def test_a_book_can_be_copied_and_sent_to_another_process():
    book = compiled(FERRY)
    assert (
        book_json.dumps(pickle.loads(pickle.dumps(book)))
        == book_json.dumps(copy.deepcopy(book))
        == book_json.dumps(book)
    )
