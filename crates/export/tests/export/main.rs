//! Tests of the exports. Lean and z3 are run by `.ci/checkers`, and Walnut if `WALNUT` is set.

mod faithful;
mod refusals;
mod smt;
mod text;
mod walnut;

use lastmove_prover::{Solution, solve};
use lastmove_rules::{Budget, Game};

const WYTHOFF: &str = "piles m, n
move (m - k, n) for k in 1..m
move (m, n - k) for k in 1..n
move (m - k, n - k) for k in 1..min(m, n)";

fn solved(rules: &str) -> (Game, Solution) {
    let game = Game::parse(rules).unwrap();
    let mut solution = solve(&game, &Budget::default().with_threads(1)).unwrap();
    solution.plan(&Budget::default());
    (game, solution)
}
