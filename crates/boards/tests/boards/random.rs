//! Random rules and positions.

use fastrand::Rng;
use lastmove_rules::Grid;

/// What random rules may have.
#[derive(Clone, Copy)]
pub struct Recipe {
    pub partizan: bool,
    /// Whether Left's patterns are one column wide.
    pub narrow: bool,
    /// Whether there may be endings, misère play, `if` and any `where`.
    pub wild: bool,
}

fn pick(rng: &mut Rng, symbols: &str) -> char {
    rng.choice(symbols.chars().collect::<Vec<_>>()).unwrap()
}

pub fn grid(rng: &mut Rng, (rows, columns): (usize, usize), symbols: &str) -> Grid {
    Grid { rows, columns, cells: (0..rows * columns).map(|_| pick(rng, symbols)).collect() }
}

fn size(rng: &mut Rng) -> (usize, usize) {
    rng.choice([(1, 1), (1, 1), (1, 2), (1, 2), (2, 1), (2, 1), (1, 3), (2, 2)]).unwrap()
}

fn turned(rng: &mut Rng) -> &'static str {
    if rng.bool() { " turned" } else { "" }
}

fn pattern(rng: &mut Rng) -> String {
    let size = rng.choice([(1, 2), (1, 2), (2, 1), (1, 3), (2, 2)]).unwrap();
    format!("\"{}\"{}", grid(rng, size, "aaaabb?."), turned(rng))
}

/// Rules on a board of `rows` by the parameter `n`.
pub fn rules(rng: &mut Rng, rows: usize, recipe: Recipe) -> String {
    let mut lines = vec![format!("param n = 1\nboard {rows} x n")];
    // Tiles, pieces that stay, pieces that change, and anything at all.
    let (reads, writes) = rng
        .choice([(".....?", "#"), (".....?", "aab"), ("...a?", "ab?"), ("..ab?", ".ab?")])
        .unwrap();
    let keeps_wildcards = rng.u8(..4) > 0;
    for index in 0..rng.usize(1..=2) + usize::from(recipe.partizan) {
        let mover = if recipe.partizan { ["Left ", "Right ", ""][index] } else { "" };
        let narrow = recipe.narrow && mover != "Right ";
        let size = if narrow { (rng.usize(1..=2), 1) } else { size(rng) };
        let from = grid(rng, size, reads);
        let mut to = grid(rng, size, writes);
        for (old, new) in from.cells.iter().zip(&mut to.cells) {
            if *old == '?' && keeps_wildcards {
                *new = '?';
            }
        }
        let turned = if narrow { "" } else { turned(rng) };
        let guard = if recipe.wild && rng.u8(..8) == 0 {
            format!(" if not {}", pattern(rng))
        } else {
            String::new()
        };
        lines.push(format!("{mover}move \"{from}\" -> \"{to}\"{turned}{guard}"));
    }
    for _ in 0..2 {
        if rng.u8(..3) == 0 {
            lines.push(format!("where not {}", pattern(rng)));
        }
    }
    let (a, b) = (pattern(rng), pattern(rng));
    lines.push(match rng.u8(..if recipe.wild { 16 } else { 1 }) {
        1 => "play misere".to_owned(),
        2 | 3 => format!("next wins if {a}"),
        4 => format!("previous wins if {a}"),
        5 => format!("draw if {a}\nnext wins if {b}"),
        6 if recipe.partizan => format!("Left wins if {a} and not {b}"),
        7 => format!("where not {a} or {b}"),
        8 => format!("where (if {a} then 1 else 0) + (if {b} then 1 else 0) < 2"),
        9 => format!("next wins if {a}\nplay misere"),
        _ => String::new(),
    });
    lines.join("\n")
}
