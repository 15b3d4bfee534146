"""Labels that show values.

A label as it was written, such as `Pay {toll} coins`, names its option in keys, saves, recordings and the proof. Only
what players are told and asked has the values filled in.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import count
from typing import TypeVar

from bookc.runtime.model import book as m
from bookc.runtime.model import titles
from bookc.runtime.model.hidden_ids import shown_value
from bookc.runtime.model.memory import Held
from bookc.runtime.text import fold

_Answer = TypeVar("_Answer")


def value_text(book: m.Book, variable: str, values: Mapping[str, Held]) -> str:
    declared = book.variable_by_id[variable]
    if isinstance(declared, m.Item):
        return declared.title
    return titles.given_to_value(declared, values[variable]) or str(shown_value(values[variable]))


def filled(parts: m.LabelParts, book: m.Book, values: Mapping[str, Held]) -> str:
    """Empty if there are no parts, so `filled(...) or label` is the label as players read it."""
    return "".join([part if isinstance(part, str) else value_text(book, part.variable, values) for part in parts])


def with_blanks(parts: m.LabelParts, book: m.Book, blank: Callable[[str], str]) -> str:
    """As `filled`, for where no value is known. `blank` is given a variable's id."""
    return filled(parts, book, {variable: blank(variable) for variable in variables_in(parts)})


def variables_in(parts: m.LabelParts) -> Iterator[str]:
    return (part.variable for part in parts if isinstance(part, m.Show))


def page_title(page: m.Page, book: m.Book, values: Mapping[str, Held]) -> str | None:
    return filled(page.parts, book, values) or page.title


def distinct(written: Sequence[str], shown: Sequence[str]) -> tuple[str, ...]:
    """The answers that players see. `shown` is empty for a label with no values or titles, which keeps its words.

    Any other is numbered if it would read like another, shown or written, so that either spelling picks one option.
    """
    taken, answers = set(map(fold, written)), list(written)
    for index, text in enumerate(shown):
        if fold(text) == fold(written[index]):
            answers[index] = text or written[index]
        elif text:
            spellings = (f"{text} ({number})" if number > 1 else text for number in count(1))
            answers[index] = next(each for each in spellings if fold(each) not in taken)
            taken.add(fold(answers[index]))
    return tuple(answers)


def respelt(answer: _Answer, among: Sequence[object], spellings: Sequence[object]) -> _Answer | str:
    """The spelling that corresponds to the answer's place `among` the others, or else the answer as it is."""
    if not isinstance(answer, str):
        return answer
    wanted = fold(answer)
    pairs = zip(map(str, among), map(str, spellings), strict=True)
    return next((other for one, other in pairs if one != other and fold(one) == wanted), answer)
