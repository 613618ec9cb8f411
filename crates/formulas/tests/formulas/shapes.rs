//! Subtraction games, whose losing positions are periodic along a pile or within sectors.

use fastrand::Rng;
use lastmove_formulas::Effort::{Normal, Quick};
use lastmove_formulas::Vocabulary::Linear;

use crate::sets::{Set, claim};

/// Whether each position of a box is losing, when a move subtracts one of some vectors.
fn losing(moves: &[[u64; 2]], [width, height]: [u64; 2]) -> Vec<Vec<bool>> {
    let mut table = vec![vec![false; height as usize + 1]; width as usize + 1];
    for x in 0..=width {
        for y in 0..=height {
            let wins =
                |&[p, q]: &[u64; 2]| x >= p && y >= q && table[(x - p) as usize][(y - q) as usize];
            table[x as usize][y as usize] = !moves.iter().any(wins);
        }
    }
    table
}

/// Guesses from a box, and checks on a sample of one with four times its long sides.
fn extends(moves: &[[u64; 2]], max: [u64; 2], effort: lastmove_formulas::Effort) -> String {
    let wide = max.map(|side| if side > 9 { 4 * side } else { side });
    let table = losing(moves, wide);
    let set = Set::new("x, y", &max, |p| Some(table[p[0] as usize][p[1] as usize]));
    let text = set.guess(Linear, effort).unwrap_or_else(|| panic!("{moves:?}")).text;
    let (holds, mut rng) = (claim(&set.names, &text), Rng::with_seed(1));
    for _ in 0..2000 {
        let [x, y] = wide.map(|side| rng.u64(0..=side));
        assert_eq!(holds(&[x, y]), table[x as usize][y as usize], "{moves:?}: {text} at {x}, {y}");
    }
    text
}

#[test]
fn a_long_period() {
    let text = extends(&[[10, 0], [15, 0], [24, 0], [39, 0]], [6000, 0], Quick);
    assert!(text.contains("x % 2205"), "{text}");
}

#[test]
fn one_long_pile_and_one_short() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..20 {
        let moves = [(); 3].map(|()| [rng.u64(1..9), rng.u64(0..2)]);
        extends(&moves, [700, 4], Quick);
    }
}

#[test]
fn sectors_with_strips_and_exceptions() {
    for moves in [
        [[0, 4], [1, 2], [1, 3]],
        [[0, 2], [2, 2], [2, 4]],
        [[0, 3], [1, 3], [1, 4]],
        [[0, 4], [1, 1], [4, 3]],
        [[1, 4], [3, 3], [4, 1]],
    ] {
        extends(&moves, [256, 256], Normal);
    }
}
