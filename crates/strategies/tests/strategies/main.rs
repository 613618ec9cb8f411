//! Theorems about lists, held against the plain interpreter.

#[path = "../../../lists/tests/lists/games.rs"]
mod games;
#[path = "../../../lists/tests/lists/reference.rs"]
#[allow(dead_code)]
mod reference;
mod theorems;
mod translation;

use lastmove_lists::{Limits, sample};
use lastmove_rules::{Budget, Game, Item, Standing};

/// A position in which play goes on, if one is soon found.
fn position(game: &Game, random: &mut fastrand::Rng) -> Option<Vec<Item>> {
    let lists = game.lists()?;
    let is_open =
        |own: &Vec<Item>| lists.standing(own, &Budget::default()).ok() == Some(Standing::Open);
    (0..20)
        .filter_map(|_| sample(&lists.shapes, Limits { max: 4, length: 4 }, random))
        .find(is_open)
}
