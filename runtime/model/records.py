"""The two kinds of frozen dataclass that the compiled book and the events are made of.

They share one `__repr__`, as each method that `dataclass` compiles for so many classes delays every command.
"""

from dataclasses import dataclass, fields
from typing import Any, TypeVar, dataclass_transform

_T = TypeVar("_T")


@dataclass_transform(frozen_default=True, eq_default=False)
def node(cls: type[_T]) -> type[_T]:
    """Compared by identity."""
    return _frozen(cls, eq=False)


@dataclass_transform(frozen_default=True)
def record(cls: type[_T]) -> type[_T]:
    """Compared by value."""
    return _frozen(cls, eq=True)


def _frozen(cls: type[_T], eq: bool) -> type[_T]:
    setattr(cls, "__repr__", _repr)  # noqa: B010 (mypy forbids assigning to a method)
    cls.__doc__ = cls.__doc__ or cls.__name__  # Or `dataclass` would work out a signature to put there.
    return dataclass(frozen=True, slots=True, eq=eq, repr=False)(cls)


def _repr(self: Any) -> str:
    shown = ", ".join(f"{field.name}={getattr(self, field.name)!r}" for field in fields(self))
    return f"{type(self).__qualname__}({shown})"
