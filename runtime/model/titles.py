"""What players call a space, a variable or a state's value: its title, or else its name in words."""

from bookc.runtime.model import book as m
from bookc.runtime.text import spoken


def of_space(book: m.Book, id: str) -> str:
    return book.space_titles.get(id) or spoken(id)


def of_variable(variable: m.Variable) -> str:
    return variable.title or spoken(variable.id)


def as_heading(variable: m.Variable) -> str:
    """A title is left as its writer spelt it."""
    return variable.title or spoken(variable.id).capitalize()


def given_to_value(variable: m.Variable | None, value: object) -> str:
    """Empty unless it is a titled value of a state, since each caller has its own way with a plain one."""
    if isinstance(variable, m.State) and variable.value_titles and value in variable.values:
        return variable.value_titles[variable.values.index(value)]
    return ""
