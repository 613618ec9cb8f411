//! A proof that all play ends, on a board of any size.
//!
//! A measure is the number of cells that hold some symbol, or the sum of their rows or columns, or
//! the negative of one of these. If no rewrite raises a measure, those that lower it can be played
//! only finitely often and are set aside. If none is left in the end, the measures in the order of
//! their use are a lexicographic rank.

use std::collections::BTreeSet;

use lastmove_rules::{Board, Grid};

/// The search for a rank gives up after looking at this many cells.
const MAX_WORK: usize = 20_000_000;

/// Whether a rank was found.
pub(super) fn is_certain(board: &Board) -> bool {
    let mut rewrites: Vec<_> = board.moves.iter().flat_map(|rule| &rule.rewrites).collect();
    let cells = || rewrites.iter().flat_map(|(from, to)| from.cells.iter().chain(&to.cells));
    let symbols: BTreeSet<char> = cells().copied().filter(|&symbol| symbol != '?').collect();
    let (size, mut work) = (cells().count(), 0);
    loop {
        let before = rewrites.len();
        for &symbol in &symbols {
            for (weight, sign) in (0..3).flat_map(|weight| [(weight, 1), (weight, -1)]) {
                work += size;
                if rewrites.is_empty() || work > MAX_WORK {
                    return rewrites.is_empty();
                }
                let rise = |rewrite: &(Grid, Grid)| greatest_rise(rewrite, symbol, weight, sign);
                if rewrites.iter().all(|rewrite| rise(rewrite).is_some_and(|rise| rise <= 0)) {
                    rewrites.retain(|rewrite| rise(rewrite) == Some(0));
                }
            }
        }
        if rewrites.len() == before {
            return rewrites.is_empty();
        }
    }
}

/// The most that a rewrite adds to `sign` times the count (`weight` 0), the sum of rows (1) or the
/// sum of columns (2) of `symbol`; `None` if that depends on where it is played.
fn greatest_rise((from, to): &(Grid, Grid), symbol: char, weight: usize, sign: i64) -> Option<i64> {
    let (mut count, mut moment) = (0, 0);
    for (at, (&old, &new)) in from.cells.iter().zip(&to.cells).enumerate() {
        let change = |held: bool| sign * (i64::from(new == symbol) - i64::from(held));
        let rise = match (old, new) {
            (_, '?') => 0,
            ('?', _) if weight > 0 => return None,
            ('?', _) => change(true).max(change(false)),
            _ => change(old == symbol),
        };
        count += rise;
        moment += rise * [1, at / from.columns, at % from.columns][weight] as i64;
    }
    (weight == 0 || count == 0).then_some(moment)
}
