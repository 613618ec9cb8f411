//! The answers, as plain data. An array of two is indexed by `Player as usize`.

use lastmove_rules::{Fate, Grid, Outcome, Player, Stop};
use lastmove_theorem::Step;
use lastmove_theorem::boards::{Naming, Pieces, Reason};
use lastmove_verify::Certificate;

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
    /// The proof of those fates that an argument settled, if a search did not settle all.
    pub certificate: Option<Certificate>,
    /// The cuts among those arguments. With two, each settles the fate of one starter.
    pub cuts: Vec<Cut>,
    /// A pairing strategy, if one was found.
    pub pairing: Option<Pairing>,
    /// The cuts or the pairing, for a reader.
    pub strategy: Vec<Step>,
    /// Why they win.
    pub argument: Vec<Step>,
    /// The limit that cut short the work on the value or the moves, if one did.
    pub stopped: Option<Stop>,
}

impl Answer {
    /// The strategy and the argument, without the parts that are there only for a check by hand.
    pub fn outline(&self) -> Vec<Step> {
        let is_main = |step: &&Step| {
            use Reason::*;
            matches!(
                &step.reason,
                lastmove_theorem::Reason::Boards(
                    MayCut(..)
                        | EachPieceWon(..)
                        | SumWon(..)
                        | Switches { .. }
                        | EveryLine(_)
                        | EveryPlacement
                        | UnreadSymbols
                )
            )
        };
        self.strategy.iter().chain(self.argument.iter().filter(is_main)).cloned().collect()
    }

    /// The outcome class.
    pub fn outcome(&self) -> Outcome {
        Outcome::of(self.fates[0], self.fates[1])
    }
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
    /// The runs of equal pieces from the left or the top, with values in braces where that is short.
    pub runs: Vec<Pieces>,
}

/// A winning strategy: whatever the opponent does to some cells, do the same to their partners.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Pairing {
    /// The move with which the first player sets it up. Without one, the second player wins.
    pub first_move: Option<Play>,
    /// The board's columns.
    pub columns: usize,
    /// Row by row, the number of each cell's pair, from 1; 0 where the cell has no partner.
    pub pairs: Vec<u32>,
    /// Each cell's partner, also where no move changes the cell.
    pub(crate) partners: Vec<usize>,
    /// Whether the winner must leave the pairing when a move wins at once.
    pub takes_wins: bool,
    /// How many positions the check of all lines of play met; `None` if a local argument did.
    pub positions_checked: Option<u64>,
    pub(crate) naming: Naming,
    /// Why it wins.
    pub(crate) reasons: Vec<Reason>,
}
