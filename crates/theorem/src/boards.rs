//! The steps of arguments about boards. A player is `None` in an impartial game.

use lastmove_rules::Player;
pub use lastmove_verify::boards::Axis;

/// What a step about a board says.
#[derive(Clone, Debug)]
pub enum Reason {
    /// Only moves of this player lie across a cut between these lines, so what that player wins on
    /// the pieces is won on the board.
    MayCut(Option<Player>, Axis),
    /// The board is cut into these kinds of piece.
    Pieces(Vec<Pieces>),
    /// This player wins each piece moving second, and one of them moving first; the flag says whether that needs saying.
    EachPieceWon(Player, bool),
    /// This player wins one piece moving first, and the others moving second.
    OnePieceOpens(Player),
    /// The steps that follow are for this player moving first.
    Starts(Player),
    /// This player wins the sum of the pieces: moving first, and moving second.
    SumWon(Player, [bool; 2]),
    /// A board that is won moving second can be put before any other, which keeps its wins.
    InductionStep {
        /// Who wins it.
        player: Option<Player>,
        /// The name of the length.
        parameter: String,
        /// The board, as one piece.
        piece: Pieces,
    },
    /// The shortest boards that are won, one for each residue of the step.
    BaseCases {
        /// Who wins them.
        player: Option<Player>,
        /// The name of the length.
        parameter: String,
        /// Whether that player moves first.
        starts: bool,
        /// For each board, the widths of its pieces.
        partitions: Vec<Vec<usize>>,
    },
    /// A base case is won as a sum if it has several pieces, and was searched if it has one.
    BaseCasesShown,
    /// Each move is answered with the same change to the partner cells.
    Pairing {
        /// Whether a first move sets the pairing up.
        opens: bool,
        /// Whether the winner leaves it when a move wins at once.
        takes_wins: bool,
        /// How the partners are found.
        naming: Naming,
    },
    /// Partners hold the same symbol whenever the opponent is to move.
    Agreement,
    /// The answer to a move is a move.
    Answer(Image),
    /// If an answer completes a forbidden pattern, the opponent had made one: the image of that
    /// pattern, but for these.
    Safe(Vec<Completion>),
    /// Play ends, since every move takes this symbol away, or adds it. So the answers win.
    LastAnswer(char, bool),
    /// This player keeps to the pieces, and keeps their sum favourable.
    KeepsToPieces(Player),
    /// Every position of the pieces, but for those with the same live parts as another, each after its options.
    Values(Vec<Valued>),
    /// The values of the pieces were found by search.
    ComputedValues,
    /// The pieces are numbers and switches, and this player has the better of their sum.
    Switches {
        /// The player.
        player: Player,
        /// How often each number counts: one for a piece, for two equal switches, or for one alone.
        terms: Vec<(usize, String)>,
        /// Their sum.
        total: String,
    },
    /// The pairing was played against every line, which met so many positions.
    EveryLine(u64),
    /// Each placement of a move that can arise leaves its image allowed.
    EveryPlacement,
    /// Symbols that no pattern reads count as the same.
    UnreadSymbols,
}

/// A way to pair the rows, or the columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lines {
    /// Each with itself.
    Same,
    /// The first with the last, and so on.
    Reversed,
    /// Blocks of this many lines are exchanged two by two.
    Blocks(usize),
}

/// The rule that gives a cell its partner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Naming {
    /// One for its row, and one for its column.
    Lines([Lines; 2]),
    /// The reflection in a diagonal: that from the top left corner, if the flag is set.
    Diagonal(bool),
    /// There is none.
    Free,
}

/// Why the same change to the partner cells is a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Image {
    /// Each move reads one cell.
    OneCell,
    /// The pairing is a symmetry of the rules, and no move covers two partners, or, if the flag is
    /// set, none but those that need a cell which has changed for good.
    Symmetry(bool),
}

/// An answer that would complete a forbidden pattern. Cells are rows and columns from 1, and the
/// top left one stands for a pattern or a move.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Completion {
    /// The pattern that it would complete.
    pub pattern: (usize, usize),
    /// The one that was there before.
    pub earlier: (usize, usize),
    /// The answer.
    pub answer: (usize, usize),
}

/// A position of a piece.
#[derive(Clone, Debug)]
pub struct Valued {
    /// Its rows.
    pub position: String,
    /// The values of each player's options.
    pub options: [Vec<String>; 2],
    /// Its own.
    pub value: String,
}

/// Equal pieces of a board.
#[derive(Clone, Debug)]
pub struct Pieces {
    /// The lines in each.
    pub width: usize,
    /// How many there are.
    pub count: usize,
    /// The value of each in the notation of games, if that was found and is not too long.
    pub value: Option<String>,
}

/// Why long boards were not settled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// The rules allow no cut between these lines.
    NoCut(Axis),
    /// They do, but no cut into boards that were solved settles all long ones.
    NoPartition,
}

impl From<Reason> for crate::Reason {
    fn from(reason: Reason) -> crate::Reason {
        crate::Reason::Boards(reason)
    }
}
