//! The answers, as plain data. An array of two is indexed by `Player as usize`.

use lastmove_rules::{Fate, Grid, Outcome, Player, Stop};

/// What is known about one position.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Answer {
    /// What best play gives each player, if that player starts.
    pub fates: [Fate; 2],
    /// The value, if the rules give positions values and it was found.
    pub value: Option<BoardValue>,
    /// Winning moves, Left's first; at most 100.
    pub winning_moves: Vec<Play>,
    /// Whether those are all the winning moves.
    pub moves_complete: bool,
    /// The argument that settled the position, if a search did not.
    pub reason: Option<Reason>,
    /// The limit that cut short the work on the value or the moves, if one did.
    pub stopped: Option<Stop>,
}

impl Answer {
    /// The outcome class.
    pub fn outcome(&self) -> Outcome {
        Outcome::of(self.fates[0], self.fates[1])
    }

    /// Whether the outcome was computed or proved.
    pub fn basis(&self) -> Basis {
        if self.reason.is_some() { Basis::Proved } else { Basis::Computed }
    }
}

/// How an outcome was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    /// By an exhaustive search.
    Computed,
    /// By an argument: see [`Reason`].
    Proved,
}

/// The value of a position under normal play.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BoardValue {
    /// The Grundy value, in an impartial game.
    Grundy(u64),
    /// The canonical form, in a partizan game.
    Form(Form),
}

/// A canonical form, written out.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Form {
    /// In the notation of Winning Ways, such as `±1` or `miny(2)`; `None` if it is too long.
    pub notation: Option<String>,
    /// In ASCII, with braces round all but numbers and nimbers, such as `{{2|0}|0}`.
    pub braces: Option<String>,
    /// The mean value, as an integer or a fraction.
    pub mean: String,
    /// The temperature. That of a number is -1 over its denominator.
    pub temperature: String,
}

/// A move.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Play {
    /// Who makes it; `None` in an impartial game.
    pub mover: Option<Player>,
    /// The label of its rule, if that has one.
    pub label: Option<String>,
    /// The position that it leaves.
    pub to: Grid,
}

/// An argument that settles a position without a search of it.
#[derive(Clone, Debug)]
pub enum Reason {
    /// Cutting the board into pieces. With two cuts, each settles the fate of one starter.
    Cuts(Vec<Cut>),
    /// Answering each move on the partner cells.
    Pairing(Pairing),
}

/// The lines of a board that a cut runs between.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axis {
    /// Between columns: pieces lie side by side, and a width counts columns.
    Columns,
    /// Between rows: pieces lie one above another, and a width counts rows.
    Rows,
}

/// A partition of a board that one player can win without ever moving across a cut.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Cut {
    /// The player who gives up the moves across the cuts. The opponent has none.
    pub player: Player,
    /// The direction of the cuts.
    pub axis: Axis,
    /// The pieces from the left or the top.
    pub runs: Vec<Run>,
    /// Whether `player` wins the sum of the pieces moving first.
    pub wins_first: bool,
    /// Whether `player` wins the sum of the pieces moving second.
    pub wins_second: bool,
    /// The argument, in sentences.
    pub argument: Vec<String>,
}

/// Equal pieces, one after another.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Run {
    /// The width of each.
    pub width: usize,
    /// How many there are.
    pub count: usize,
    /// The value of each.
    pub value: Form,
}

/// A winning strategy: whatever the opponent does to some cells, do the same to their partners.
///
/// Symbols that no pattern reads count as the same: `argument` says so where moves write several.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Pairing {
    /// The move with which the first player sets it up. Without one, the second player wins.
    pub first_move: Option<Play>,
    /// The board's rows.
    pub rows: usize,
    /// The board's columns.
    pub columns: usize,
    /// Row by row, the number of each cell's pair, from 1; 0 where the cell has no partner.
    pub pairs: Vec<u32>,
    /// Whether the winner must leave the pairing when a move wins at once.
    pub takes_wins: bool,
    /// How many positions the check of all lines of play met; `None` if a local argument did.
    pub positions_checked: Option<u64>,
    /// The strategy and its check, in sentences.
    pub argument: Vec<String>,
}

/// The solution of a game's start position.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solution {
    /// The start position.
    pub position: Grid,
    /// Who wins it.
    pub answer: Answer,
    /// A pairing strategy, if the game is impartial and one was found.
    pub pairing: Option<Pairing>,
}

/// What is known about a board for every value `n >= 1` of the parameter that sets its length.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Theorem {
    /// The parameter's name.
    pub parameter: String,
    /// The direction of the cuts.
    pub axis: Axis,
    /// The least `n` from which every board is settled. With it the status is "proved", and
    /// without it "unknown".
    pub proved_from: Option<usize>,
    /// For each outcome that occurs, the settled `n` that have it, as a claim in the rule language.
    pub regions: Vec<(Outcome, String)>,
    /// The `n` left open. Without `proved_from`, larger `n` are open too: see `open`.
    pub unsettled: Vec<usize>,
    /// All the `n` left open, as a claim; `None` if there are none.
    pub open: Option<String>,
    /// The short boards that were solved directly, by rising `n`.
    pub pieces: Vec<Piece>,
    /// The argument, in sentences.
    pub argument: Vec<String>,
    /// The limit that ended the work, if one did.
    pub stopped: Option<Stop>,
}

/// A short board that was solved directly.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Piece {
    /// The value of the parameter.
    pub width: usize,
    /// The outcome.
    pub outcome: Outcome,
    /// The value, if it was found.
    pub value: Option<BoardValue>,
    /// Whether the cutting argument uses it.
    pub used: bool,
}
