"""Solves two-player combinatorial games: rules in, theorem out.

>>> import lastmove
>>> game = lastmove.Game("piles n\\nmove n - k for k in 1..3")
>>> game.solve().losing
'4 divides n'
>>> game.ask(10**100 + 1).outcome
'N'
"""

from ._game import Game, load
from ._guess import guess
from ._native import Error, Unsettled
from ._notebook import load_ipython_extension, register
from ._results import Answer, Check, Counterexample, Counts, Guess, Move, Record, Solution
from ._table import Row, Table
from ._values import Position

__all__ = [
    "Answer",
    "Check",
    "Counterexample",
    "Counts",
    "Error",
    "Game",
    "Guess",
    "Move",
    "Position",
    "Record",
    "Row",
    "Solution",
    "Table",
    "Unsettled",
    "guess",
    "load",
    "load_ipython_extension",
]

register()
