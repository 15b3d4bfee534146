"""What a book says, whether or not play ever comes to it."""

import dataclasses
import re
from functools import cache

from bookc.runtime.model import book as m


@cache
def _fields_of(kind):
    return [field.name for field in dataclasses.fields(kind)] if dataclasses.is_dataclass(kind) else None


def everything_in(node):
    """The node, or the nodes of a tuple, and all that they hold at any depth."""
    pending = [node]
    while pending:
        node = pending.pop()
        if type(node) is tuple:
            pending += node[::-1]
        elif (names := _fields_of(type(node))) is not None:
            yield node
            pending += [getattr(node, name) for name in names[::-1]]


def targets_in(book, node):
    return {book.entry_by_id[link.entry] for link in everything_in(node) if isinstance(link, m.Link)}


def linked_from(book, entry):
    """The entries named by the links of this one, and by those of its page's actions."""
    actions = book.page_of[entry.id].actions if entry.id in book.page_of else ()
    return targets_in(book, (entry, *actions))


def closure(seeds, neighbours):
    found, pending = set(seeds), list(seeds)
    while pending:
        fresh = set(neighbours(pending.pop())) - found
        found |= fresh
        pending += fresh
    return found


def expected_in(text):
    marks = ((number, re.search(r"# expect: (.*)", line)) for number, line in enumerate(text.splitlines(), 1))
    return {(code, number) for number, mark in marks if mark for code in re.findall(r"[\w-]+", mark[1])}
