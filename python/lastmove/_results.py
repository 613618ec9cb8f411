"""Results, with the fields of the command's JSON as attributes."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any, ClassVar

from . import _native
from ._values import Position, integer, position

if TYPE_CHECKING:
    from typing_extensions import Self


#: The fields that hold a position, a list of them, or a number that the JSON has as a string.
POSITION = {"position", "to", "start"}
POSITIONS = {"first_losing", "play", "missing", "extra", "outside"}
NUMBER = {"grundy", "sum", "unsettled"}
#: The fields that stay dictionaries.
MAPS = {"regions", "settled", "winner"}


class Record:
    """An object of the JSON. A field that is declared and left out is None."""

    #: The class of each field that holds records.
    _parts: ClassVar[dict[str, type[Record]]] = {}
    _text: str | None = None

    def __init__(self, fields: dict[str, Any]) -> None:
        self._fields = {name: self._read(name, value) for name, value in fields.items()}

    @classmethod
    def _of(cls, reply: tuple[str, str]) -> Self:
        record = cls(json.loads(reply[0]))
        record._text = reply[1]
        return record

    def _read(self, name: str, value: Any) -> Any:
        if value is None or name in MAPS:
            return value
        if isinstance(value, dict):
            return self._parts.get(name, Record)(value)
        if name in POSITION:
            return position(value)
        if name in POSITIONS:
            return [position(own) for own in value]
        if isinstance(value, list):
            return [self._read(name, own) for own in value]
        return integer(value) if name in NUMBER else value

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("_"):
            if name in self._fields:
                return self._fields[name]
            if any(name in getattr(own, "__annotations__", {}) for own in type(self).__mro__):
                return None
        raise AttributeError(f"{type(self).__name__} has no field {name!r}")

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._fields]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Record) and self._fields == other._fields

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={value!r}" for name, value in self._fields.items())
        return self._text or f"{type(self).__name__}({fields})"


class Move(Record):
    label: str | None
    to: Position
    player: str | None


class Case(Record):
    """A case of the strategy. `to` has an expression for each pile."""

    when: str
    label: str
    to: list[str]
    player: str | None
    draws: bool | None

    def _read(self, name: str, value: Any) -> Any:
        return value


class Answer(Record):
    """Who wins one position."""

    _parts: ClassVar = {"winning_moves": Move}
    position: Position
    outcome: str
    winner: dict[str, str | None]
    winning_moves: list[Move]
    moves_complete: bool
    grundy: int | None
    value: str | None
    notation: Record | None
    basis: str
    reason: list[str] | None
    cuts: list[Record] | None
    pairing: Record | None
    stopped: str | None


class Counterexample(Record):
    position: Position
    outcome: str | None
    start: tuple[int, ...] | None
    least: bool
    quantified_up_to: int | None


class Check(Record):
    """What became of a claim: `status` is proved, refuted or conjectured."""

    _parts: ClassVar = {"counterexample": Counterexample}
    status: str
    checked: bool
    outcome: str
    variables: list[str]
    counterexample: Counterexample | None
    checked_up_to: int | None
    stopped: str | None
    warnings: list[Record] | None


class Counts(Record):
    """How many positions of a box have each outcome."""

    counts: dict[str, int]
    unsettled: int | None
    sum: int | None
    grundy: dict[int, int] | None
    basis: str
    stopped: str | None

    def _read(self, name: str, value: Any) -> Any:
        if isinstance(value, dict):
            return {key if name == "counts" else integer(key): integer(count) for key, count in value.items()}
        return super()._read(name, value)


class Guess(Record):
    """A formula that fits some positions: `status` is conjectured or unknown."""

    status: str
    variables: list[str]
    losing: str | None
    regions: dict[str, str]
    outcomes: list[str]
    grundy_formula: Record | None
    rows: int


class Solution(Record):
    """What is known of a whole game: `status` is proved, conjectured or unknown."""

    _parts: ClassVar = {"start": Answer, "cases": Case}
    _native: _native.Solution
    status: str
    checked: bool
    variables: list[str]
    losing: str | None
    start_losing: str | None
    grundy_formula: Record | None
    regions: dict[str, str]
    outcomes: list[str]
    automaton: Record | None
    checked_up_to: int | None
    strategy: str | None
    cases: list[Case] | None
    proof: list[Record]
    argument: list[str] | None
    ranks: list[Record] | None
    first_losing: list[Position]
    starts: Record | None
    start: Answer | None
    observations: Record | None
    period: int | None
    preperiod: int | None
    saltus: int | None
    first_values: list[int] | None
    obstacle: str | None
    stopped: str | None

    def _write(self, format: str) -> str:
        return self._native.write(format, (5, None))

    def report(self, format: str = "html") -> str:
        """The solution to hand out, as html, md or tex."""
        return self._write(format)

    def program(self, language: str = "python") -> str:
        """The theorem as source code, in python or cpp."""
        return self._write(language)

    def certificate(self) -> str:
        """The proof, for `lastmove verify`."""
        return self._write("certificate")

    def _repr_html_(self) -> str:
        return self._write("fragment")
