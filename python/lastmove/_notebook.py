"""The cell magic `%%game`."""

from __future__ import annotations

import argparse
import shlex
import sys
from typing import Any

from ._game import Game
from ._native import Error
from ._results import Solution


def load_ipython_extension(shell: Any) -> None:
    """Registers `%%game`. Importing lastmove in a notebook does so too."""

    def game(line: str, cell: str) -> Solution:
        """%%game [NAME] [--for PARAMETER] [--time-limit SECONDS]

        Solves the rules in this cell, and keeps the game in the variable NAME, which is `game` by default.
        """
        parser = argparse.ArgumentParser(prog="%%game", add_help=False, exit_on_error=False)
        parser.add_argument("name", nargs="?", default="game")
        parser.add_argument("--for", dest="for_all")
        parser.add_argument("--time-limit", type=float, default=30)
        options, rest = parser.parse_known_args(shlex.split(line))
        if rest or not options.name.isidentifier():
            raise Error("write `%%game [NAME] [--for PARAMETER] [--time-limit SECONDS]`, and the rules below it")
        found = shell.user_ns[options.name] = Game(cell)
        return found.solve(for_all=options.for_all, time_limit=options.time_limit)

    shell.register_magic_function(game, "cell")


def register() -> None:
    shell = getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)()
    if shell is not None:
        load_ipython_extension(shell)
