"""Numbers and positions, between Python and the text that the library reads and writes."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from decimal import Decimal
from typing import Any, Union

from ._native import Error

#: A tuple with an entry for each pile, heap or part; or a board's rows, with `/` between them.
Position = Union[tuple[Any, ...], str]


def decimal(number: Any) -> str:
    """`str` and `int` refuse numbers of more than 4,300 digits, and `Decimal` does not."""
    try:
        return str(Decimal(operator.index(number)))
    except TypeError:
        raise Error(f"{number!r} is not an integer") from None


def integer(text: str) -> int:
    return int(Decimal(text))


def written(value: Any) -> str:
    """A number, a tuple or a list in the rule language."""
    if not isinstance(value, Iterable) or isinstance(value, str):
        return decimal(value)
    members = ", ".join(map(written, value))
    return f"({members})" if isinstance(value, tuple) else f"[{members}]"


def position_text(parts: tuple[Any, ...], kind: str, count: int) -> str:
    """The position for the arguments of `ask`: its parts, or all of it as one."""
    whole = parts[0] if len(parts) == 1 else parts
    if isinstance(whole, str):
        return whole
    if kind == "board":
        if not isinstance(whole, (list, tuple)) or not all(isinstance(row, str) for row in whole):
            raise Error("a board is a string, or a list of its rows as strings")
        return "/".join(whole)
    if not isinstance(whole, Iterable):
        return decimal(whole)
    members = list(whole)
    if kind == "lists" and count == 1:
        is_wrapped = isinstance(whole, tuple) and len(members) == 1 and isinstance(members[0], list)
        return written(members[0] if is_wrapped else members)
    return written(tuple(members))


def position(data: Any) -> Position:
    """A position of the JSON: a tuple of parts, whose lists hold numbers or tuples."""

    def part(own: Any, collect: type[list[Any] | tuple[Any, ...]]) -> Any:
        return integer(own) if isinstance(own, str) else collect(part(member, tuple) for member in own)

    return data if isinstance(data, str) else tuple(part(own, list) for own in data)
