//! Pairings of a board's cells, in words.

use lastmove_theorem::boards::{Completion, Image, Lines, Naming};

use super::text::{Passage, Text, math};

/// Where a cell's partner is along one side: "two rows away".
fn place(way: Lines, line: &str) -> String {
    match way {
        Lines::Same => format!("in the same {line}"),
        Lines::Reversed => format!("in the {line} that is as far from the opposite edge"),
        Lines::Blocks(1) => {
            format!("in the other {line} of its pair ({line}s 1 and 2, 3 and 4, and so on)")
        }
        Lines::Blocks(size) => {
            format!("{size} {line}s away, within its block of {} {line}s", 2 * size)
        }
    }
}

fn partner(naming: Naming) -> String {
    match naming {
        Naming::Lines([Lines::Reversed, Lines::Reversed]) => "reflect in the centre".into(),
        Naming::Lines([Lines::Same, Lines::Reversed]) => {
            "reflect in the vertical middle line".into()
        }
        Naming::Lines([Lines::Reversed, Lines::Same]) => {
            "reflect in the horizontal middle line".into()
        }
        Naming::Lines([rows, columns]) => {
            format!("take the cell {}, and {}", place(columns, "column"), place(rows, "row"))
        }
        Naming::Diagonal(is_main) => format!(
            "reflect in the diagonal from the top {} corner",
            if is_main { "left" } else { "right" }
        ),
        Naming::Free => "take the cell with the same number".into(),
    }
}

pub(super) fn strategy(opens: bool, takes_wins: bool, naming: Naming) -> Text {
    let opening = if opens {
        "The first player wins by making the first move shown, and then"
    } else {
        "The second player wins by"
    };
    let unless = if takes_wins { ", unless some move wins at once" } else { "" };
    format!("{opening} answering each move with the same change to the partner cells{unless}. To find a cell's partner, {}.", partner(naming)).into()
}

pub(super) fn answer(image: Image) -> Text {
    match image {
        Image::OneCell => "A move changes one cell, and no cell that can still change is its own partner. So the partner still holds what the cell held, and the same move fits there.".into(),
        Image::Symmetry(has_blocked) => format!(
            "The reflection turns each move into a move, and no move covers both a cell and its image{}. So a move leaves the cells of its image as they were, and the answer fits there.",
            if has_blocked { ", but for those that are blocked for good" } else { "" }
        ).into(),
    }
}

pub(super) fn safe(listed: &[Completion]) -> Text {
    let opening = "Call a pattern forbidden if the rules punish or bar it. An answer makes one only if the opponent has made one first. \
        For after the answer, the partners of the pattern's cells are filled in the same way, and all those cells but the answer's were so before it. ";
    Text::from(opening)
        + match listed {
            [] => "The partners make a forbidden pattern too, which has no cell of the answer.",
            _ => {
                "Where the partners make a forbidden pattern that has no cell of the answer, it was there already. These are the other cases, with each pattern named by the row and column of its top left cell:"
            }
        }
}

pub(super) fn completions(listed: &[Completion]) -> Vec<Passage> {
    let cell = |(row, column): (usize, usize)| math(format!("({row}, {column})"));
    let line = |all: &[Completion]| {
        let answers = Text::joined(all.iter().map(|own| cell(own.answer)), " or ");
        (Text::from("If an answer at ")
            + answers
            + " completes the pattern at "
            + cell(all[0].pattern)
            + ", that at "
            + cell(all[0].earlier)
            + " was there before it.")
            .into()
    };
    listed.chunk_by(|x, y| (x.pattern, x.earlier) == (y.pattern, y.earlier)).map(line).collect()
}
