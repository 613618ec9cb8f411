"""The outcomes of a box of positions."""

from __future__ import annotations

import html
import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from ._values import Position, position

#: The most rows that are shown where there is no picture.
SHOWN = 60


class Row(NamedTuple):
    position: Position
    #: None if it is not settled.
    outcome: str | None
    grundy: int | None


class Table:
    """Rows in lexicographic order. `table[3, 5]` is an outcome, and `pandas.DataFrame(table.rows)` a frame."""

    def __init__(self, reply: str, svg: str | None) -> None:
        names, rows = json.loads(reply)
        self.variables: list[str] = names
        self.rows: list[Row] = [Row(position(own), outcome, grundy) for own, outcome, grundy in rows]
        #: The picture, unless the positions are lists or too many.
        self.svg: str | None = svg
        self._outcomes: dict[str, str | None] = {}

    @property
    def losing(self) -> list[Position]:
        """The positions with the outcome P."""
        return [row.position for row in self.rows if row.outcome == "P"]

    def __getitem__(self, parts: Any) -> str | None:
        self._outcomes = self._outcomes or {repr(row.position): row.outcome for row in self.rows}
        return self._outcomes[repr(parts if isinstance(parts, tuple) else (parts,))]

    def __iter__(self) -> Iterator[Row]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    def __repr__(self) -> str:
        return f"<Table of {len(self)} positions, {len(self.losing)} of them losing>"

    def _repr_html_(self) -> str:
        if self.svg:
            return f"<div>{self.svg}</div>"
        lines = [[*self.variables, "outcome"], *([*row.position, row.outcome or "?"] for row in self.rows[:SHOWN])]
        cells = ("".join(f"<td>{html.escape(str(cell))}</td>" for cell in line) for line in lines)
        more = f"<p>The first {SHOWN} of {len(self)} positions.</p>" if len(self) > SHOWN else ""
        return f"<table>{''.join(f'<tr>{row}</tr>' for row in cells)}</table>{more}"
