"""A formula for a game whose moves are a Python function."""

from __future__ import annotations

import csv
import io
import string
from collections import deque
from collections.abc import Hashable, Iterable
from typing import Any, Callable, TypeVar

from . import _native
from ._results import Guess
from ._values import decimal, written

P = TypeVar("P", bound=Hashable)

#: The most positions that play may reach, and the most moves among them.
MOST_POSITIONS = 3_000_000
MOST_MOVES = 50_000_000


def _outcomes(moves: Callable[[P], Iterable[P]], roots: list[P], misere: bool) -> list[str]:
    """Retrograde analysis of all that can be reached. The roots come first, and must differ."""
    reached, numbers = list(roots), {root: i for i, root in enumerate(roots)}
    sources: list[list[int]] = [[] for _ in roots]
    waiting: list[int] = []
    edges = 0
    for source, position in enumerate(reached):
        waiting.append(0)
        for target in moves(position):
            number = numbers.setdefault(target, len(reached))
            if number == len(reached):
                reached.append(target)
                sources.append([])
            sources[number].append(source)
            waiting[source] += 1
            edges += 1
            if number >= MOST_POSITIONS or edges > MOST_MOVES:
                raise _native.Unsettled(
                    f"play reaches more than the limit of {MOST_POSITIONS:,} positions or {MOST_MOVES:,} moves; "
                    f"the last move was from {position!r} to {target!r}"
                )
    outcomes = ["D" if count else "N" if misere else "P" for count in waiting]
    settled = deque(i for i, count in enumerate(waiting) if not count)
    while settled:
        number = settled.popleft()
        for source in sources[number]:
            waiting[source] -= 1
            if outcomes[source] == "D" and (outcomes[number] == "P" or not waiting[source]):
                outcomes[source] = "N" if outcomes[number] == "P" else "P"
                settled.append(source)
    return outcomes


def _columns(positions: list[Any]) -> tuple[list[str], list[list[str]]]:
    """The names of the columns, and the cells of each position."""
    tuples = [isinstance(own, tuple) for own in positions]
    if not any(tuples):
        return ["a"], [[decimal(own)] for own in positions]
    if not all(tuples):
        raise _native.Error("the positions must all be integers, or all be tuples")
    lengths = {len(own) for own in positions}
    if len(lengths) == 1 and 0 < max(lengths) <= 16:
        return list(string.ascii_lowercase[: max(lengths)]), [[decimal(pile) for pile in own] for own in positions]
    return ["a"], [[written(list(own))] for own in positions]


def guess(
    moves: Callable[[P], Iterable[P]],
    positions: Iterable[P],
    *,
    misere: bool = False,
    time_limit: float | None = 30,
) -> Guess:
    """The shortest formula found for the losing ones among `positions`. It is never more than a conjecture.

    `moves` gives the positions that one move leads to. A player with no move loses, or wins if `misere`
    is set, and endless play is a draw. A position is an integer `a`, or a tuple: of the piles `a`, `b`,
    `c`... if all have one length, and otherwise the list `a`. The time limit is for the search for a formula.
    """
    distinct: dict[P, None] = {}
    for count, position in enumerate(positions):
        if count >= MOST_POSITIONS:
            raise _native.Error(f"there are more than the limit of {MOST_POSITIONS:,} positions")
        distinct[position] = None
    roots = list(distinct)
    if not roots:
        raise _native.Error("there are no positions to guess from")
    names, rows = _columns(roots)
    table = io.StringIO()
    writer = csv.writer(table)
    writer.writerow([*names, "outcome"])
    writer.writerows([*row, outcome] for row, outcome in zip(rows, _outcomes(moves, roots, misere)))
    return Guess._of(_native.guess(table.getvalue(), (time_limit, None)))
