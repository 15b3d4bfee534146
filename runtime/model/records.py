"""Frozen dataclasses that are cheap to define.

`dataclass(frozen=True)` compiles four to six methods for each class, and for the model's classes that took longer than
checking a small book. These share all their methods but `__init__`, which is compiled when it is first called.
A field may have a plain default, but no factory.
"""

from dataclasses import MISSING, FrozenInstanceError, dataclass, fields
from operator import attrgetter
from typing import Any, TypeVar, dataclass_transform

_T = TypeVar("_T")


@dataclass_transform(frozen_default=True, eq_default=False)
def node(cls: type[_T]) -> type[_T]:
    """Compared by identity."""
    made: Any = dataclass(slots=True, init=False, repr=False, eq=False)(cls)

    def first_init(self: Any, *arguments: Any, **named: Any) -> None:
        made.__init__ = _compiled_init(made)
        made.__init__(self, *arguments, **named)

    made.__init__, made.__repr__, made.__reduce__ = first_init, _repr, _reduce
    made.__setattr__ = made.__delattr__ = _refuse
    frozen: type[_T] = made
    return frozen


@dataclass_transform(frozen_default=True)
def record(cls: type[_T]) -> type[_T]:
    """Compared by value."""
    made: Any = node(cls)
    values = attrgetter(*made.__slots__)
    made.__eq__ = lambda self, other: values(self) == values(other) if type(other) is made else NotImplemented
    made.__hash__ = lambda self: hash(values(self))
    frozen: type[_T] = made
    return frozen


def _compiled_init(cls: Any) -> Any:
    names = cls.__slots__
    scope = {f"set_{name}": getattr(cls, name).__set__ for name in names}
    exec(f"def __init__(self, {', '.join(names)}): {'; '.join(f'set_{name}(self, {name})' for name in names)}", scope)
    init = scope["__init__"]
    init.__qualname__ = f"{cls.__qualname__}.__init__"
    init.__defaults__ = tuple(field.default for field in fields(cls) if field.default is not MISSING)
    return init


def _repr(self: Any) -> str:
    return f"{type(self).__qualname__}({', '.join(f'{name}={getattr(self, name)!r}' for name in self.__slots__)})"


def _reduce(self: Any) -> tuple[type, tuple[Any, ...]]:
    return type(self), tuple([getattr(self, name) for name in self.__slots__])


def _refuse(self: Any, name: str, *value: Any) -> None:
    raise FrozenInstanceError(f"cannot change field {name!r}")
