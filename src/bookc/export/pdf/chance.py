"""Chance that depends only on a seed and a purpose, on any machine and any version of Python."""

import hashlib
from collections.abc import Iterable
from typing import TypeVar

_T = TypeVar("_T")


def drawn(below: int, *purpose: object) -> int:
    return int.from_bytes(hashlib.sha256("\0".join(map(str, purpose)).encode()).digest()[:8]) % below


def shuffled(items: Iterable[_T], *purpose: object) -> list[_T]:
    return [item for _, item in sorted(enumerate(items), key=lambda pair: drawn(1 << 64, *purpose, pair[0]))]
