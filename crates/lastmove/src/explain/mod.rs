//! Results in words, as the terminal, the reports and the web page give them.
//!
//! The wording may improve in any release; programs should read the results' fields. Names and
//! labels appear as the rules give them, so escape each line for its medium, as
//! [`plain`](crate::plain) does for a terminal. A line that starts with spaces belongs to the one
//! above it.

mod question;
mod theorem;

use lastmove_rules::Outcome;
pub(crate) use lastmove_rules::counted;

use crate::Game;

pub use question::{answer, check, counts};
pub(crate) use theorem::plain_strategy;
pub use theorem::solution;

/// What a section of a solution is about. Sections come in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Topic {
    /// What is proved or conjectured, or that nothing is.
    Theorem,
    /// Who wins the start, or the family of starts.
    Start,
    /// What the computed positions showed.
    Observations,
    /// How to win.
    Strategy,
    /// Why the theorem holds.
    Argument,
    /// Why play ends.
    Termination,
    /// What stood in the way of a proof.
    Limit,
}

impl Topic {
    /// Its heading, unless its sentences speak for themselves.
    pub fn heading(self) -> Option<&'static str> {
        match self {
            Topic::Strategy => Some("Strategy"),
            Topic::Argument => Some("Why"),
            Topic::Termination => Some("Play ends"),
            Topic::Theorem | Topic::Start | Topic::Observations | Topic::Limit => None,
        }
    }
}

/// A part of a solution in words.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Section {
    /// What it is about.
    pub topic: Topic,
    /// Its sentences; there is at least one.
    pub lines: Vec<String>,
}

/// What an outcome means, such as "the player to move loses".
pub fn outcome(game: &Game, outcome: Outcome) -> String {
    outcome_for("the player to move", game, outcome)
}

fn outcome_for(mover: &str, game: &Game, outcome: Outcome) -> String {
    match outcome {
        Outcome::P => format!("{mover} loses"),
        Outcome::N => format!("{mover} wins"),
        Outcome::L => format!("{} wins whoever starts", game.players()[0]),
        Outcome::R => format!("{} wins whoever starts", game.players()[1]),
        Outcome::D if game.is_partizan() => "at least one of the two starts is a draw".into(),
        Outcome::D => "the game is a draw".into(),
    }
}

/// A clause as a sentence. A player's name keeps its letter case.
fn sentence(clause: &str) -> String {
    match ["the ", "at "].iter().find(|word| clause.starts_with(**word)) {
        Some(_) => format!("{}{}.", clause[..1].to_uppercase(), &clause[1..]),
        None => format!("{clause}."),
    }
}

/// Up to `most` items with commas between them, and dots if there are more.
fn listed<T: ToString>(items: impl IntoIterator<Item = T>, most: usize) -> String {
    let mut items: Vec<String> =
        items.into_iter().take(most.saturating_add(1)).map(|item| item.to_string()).collect();
    if let Some(last) = items.get_mut(most) {
        *last = "...".into();
    }
    items.join(", ")
}

/// A line that may end in dots, with one full stop.
fn closed(line: String) -> String {
    if line.ends_with("...") { line } else { line + "." }
}
