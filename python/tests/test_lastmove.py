"""Tests of the installed package."""

import itertools
import json
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import nbclient
import nbformat
import pytest

import lastmove

TAKE = "piles n\nmove n - k for k in 1..3"
HARD = "piles a, b\nmove (a - k^2, b) for k in 1..a\nmove (a, b - k) for k in 1..b if is_prime(a + k)"


def nim(piles):
    for i, x in enumerate(piles):
        for y in range(x):
            yield tuple(sorted(piles[:i] + (y,) + piles[i + 1 :]))


def test_the_three_questions():
    game = lastmove.Game(TAKE)
    solution = game.solve(time_limit=10)
    assert (solution.losing, solution.status, solution.checked) == ("4 divides n", "proved", True)
    assert solution.first_losing[:2] == [(0,), (4,)] and solution.stopped is None
    assert solution.cases[0].to == ["n - n % 4"]
    answer = game.ask(10**5000 + 1)
    assert answer.outcome == "N" and answer.winning_moves[0].to == (10**5000,)
    check = game.check("even(n)")
    assert (check.status, check.counterexample.position) == ("refuted", (2,))
    assert game.check("n % 4 > 0", outcome="n").status == "proved"
    with pytest.raises(AttributeError):
        _ = solution.loosing


def test_positions_of_every_kind():
    wythoff, nim_heaps, bag = map(lastmove.load, ["wythoff", "nim", "greedy-nim"])
    assert {wythoff.ask(*own).outcome for own in [(3, 5), ((3, 5),), ([3, 5],), ("3,5",)]} == {"P"}
    assert nim_heaps.ask().grundy == 2 and nim_heaps.ask([1, 2, 3]).outcome == "P"
    answer = bag.ask([5, 2, 5, 5])
    assert answer.position == ([2, 5, 5, 5],) and bag.ask(answer.winning_moves[0].to).outcome == "P"
    assert bag.ask((4, 4)).outcome == bag.ask(4, 4).outcome == bag.ask([]).outcome == "P"
    board = lastmove.load("domineering", n=2)
    assert board.ask().position == "../.." and board.set(n=3).ask().value == board.ask(["...", "..."]).value


def test_tables_and_counts():
    wythoff = lastmove.load("wythoff")
    table = wythoff.table(5, grundy=True)
    assert table.losing == [(0, 0), (1, 2), (2, 1), (3, 5), (5, 3)]
    assert (len(table), table[3, 5], table.rows[5].grundy) == (36, "P", 5)
    assert wythoff.count(5, sum="m").counts == {"P": 5, "N": 31} and wythoff.count(5, sum="m").sum == 11
    assert lastmove.load("kayles").count(3, grundy=True).grundy == {0: 1, 1: 1, 2: 1, 3: 1}
    assert lastmove.load("greedy-nim").table(2, length=2)[[2, 2]] == "P"


def test_errors_are_diagnostics(tmp_path):
    with pytest.raises(lastmove.Error, match=r"(?s)`limt`.*<rules>:2:24"):
        lastmove.Game("piles n\nmove n - k for k in 1..limt")
    with pytest.raises(lastmove.Error, match="did you mean `wythoff`"):
        lastmove.load("wythof")
    with pytest.raises(lastmove.Error, match="cannot read"):
        lastmove.load(tmp_path / "none.game")
    for position in (1.5, -1, (1, 2), None):
        with pytest.raises(lastmove.Error):
            lastmove.Game(TAKE).ask(position)
    with pytest.raises(lastmove.Unsettled, match="time limit"):
        lastmove.Game(HARD).ask(10**9, 10**9, time_limit=0.05)
    (tmp_path / "take.game").write_text(TAKE, encoding="utf-16")
    assert lastmove.load(tmp_path / "take.game").ask(8).outcome == "P"


def test_guess():
    bags = [own for n in range(5) for own in itertools.combinations_with_replacement(range(8), n)]
    assert lastmove.guess(nim, bags).losing == "nimsum(a) == 0"
    pairs = lastmove.guess(nim, itertools.product(range(20), repeat=2))
    assert (pairs.losing, pairs.status, pairs.variables) == ("a == b", "conjectured", ["a", "b"])
    assert lastmove.guess(lambda n: range(max(n - 2, 0), n), range(60), misere=True).losing == "a % 3 == 1"
    assert "D" in lastmove.guess(lambda n: [n] if n % 2 else [], range(60)).outcomes
    with pytest.raises(lastmove.Error, match="all be"):
        lastmove.guess(nim, [1, (1, 2)])


def test_displays_have_pictures_and_keep_text_as_text():
    game = lastmove.Game(f'game "<script>alert(1)</script>"\n{TAKE}')
    shown = game.solve()._repr_html_()
    assert "<svg" in shown and "&lt;script&gt;" in shown and "<script" not in shown
    assert "<svg" in game.table(20)._repr_html_()
    assert "<td>[1, 2]</td>" in lastmove.load("greedy-nim").table(2, length=2)._repr_html_()
    scope = {}
    exec(game.solve().program(), scope)
    assert [scope["wins"](n) for n in (7, 8)] == [True, False]


def test_other_threads_run_during_a_search_and_can_interrupt_it():
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        lastmove.Game(HARD).count(30_000)
    assert lastmove.Game(TAKE).ask(4).outcome == "P"


def test_the_command_is_installed():
    command = Path(sys.executable).with_name("lastmove")
    asked = subprocess.run([command, "ask", "wythoff", "3,5", "--json"], capture_output=True, check=True)
    assert json.loads(asked.stdout)["outcome"] == "P"
    assert subprocess.run([command, "check", "wythoff", "m == n"], capture_output=True, check=False).returncode == 1


def test_the_example_notebook_runs():
    notebook = nbformat.read(Path(__file__).parents[1] / "example.ipynb", as_version=4)
    nbclient.execute(notebook, timeout=120)
    shown = [output.data for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("<svg" in own.get("text/html", "") for own in shown) == 3
    assert "nimsum(a) == 0" in shown[-1]["text/plain"]
