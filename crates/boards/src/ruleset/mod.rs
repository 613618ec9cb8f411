//! What the shape of the rules allows: bit boards, splitting, symmetry, cutting.

mod condition;
mod isometry;
mod termination;

use std::collections::BTreeSet;
use std::sync::Arc;

use itertools::Itertools;
use lastmove_rules::{Board, Convention, Game, Grid, Player, Verdict};
use lastmove_verify::boards::Measure;

use crate::{Axis, Options};
pub(crate) use condition::Condition;
pub(crate) use isometry::Isometry;

/// Rules with more symbols or more pattern cells than these are left to the interpreter.
const MAX_SYMBOLS: usize = 64;
const MAX_PATTERN_CELLS: usize = 100_000;
/// How many symbols a cell can remember that it may never hold.
const MAX_GUARDED: usize = 8;

/// A cell of a pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Cell {
    pub row: usize,
    pub column: usize,
    /// The symbol that it must hold; 0 asks only that the cell is there.
    pub read: usize,
    /// The symbol that a move writes, if it changes the cell.
    pub write: Option<usize>,
}

/// A pattern, or a rewrite. It lists a `?` only where that says something about the board's edge.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Stencil {
    pub rows: usize,
    pub columns: usize,
    pub cells: Vec<Cell>,
}

/// One way to move.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rewrite {
    pub stencil: Stencil,
    /// Which players may make it.
    pub movers: [bool; 2],
    pub guard: Condition,
}

/// The symbols that some pattern reads, numbered from 1. All others are alike.
#[derive(Debug, Default)]
pub(crate) struct Alphabet {
    read: Vec<char>,
    /// The number of the others: 0, like a cell that is not there, unless a `?` can tell.
    inert: usize,
}

impl Alphabet {
    pub fn number(&self, symbol: char) -> usize {
        self.read.binary_search(&symbol).map_or(self.inert, |index| index + 1)
    }

    pub fn is_read(&self, symbol: char) -> bool {
        self.read.binary_search(&symbol).is_ok()
    }

    /// The highest number.
    pub fn last(&self) -> usize {
        self.read.len().max(self.inert)
    }

    fn stencil(&self, from: &Grid, to: &Grid) -> Stencil {
        let cell = |at: usize| {
            let (old, new) = (from.cells[at], to.cells[at]);
            Cell {
                row: at / from.columns,
                column: at % from.columns,
                read: if old == '?' { 0 } else { self.number(old) },
                write: (new != '?' && new != old).then(|| self.number(new)),
            }
        };
        let mut cells: Vec<_> = (0..from.cells.len()).map(cell).collect();
        let named = || cells.iter().filter(|cell| cell.read != 0);
        if [0, from.rows - 1].iter().all(|&row| named().any(|cell| cell.row == row))
            && [0, from.columns - 1].iter().all(|&end| named().any(|cell| cell.column == end))
        {
            cells.retain(|cell| cell.read != 0 || cell.write.is_some());
        }
        Stencil { rows: from.rows, columns: from.columns, cells }
    }
}

/// The rules in terms of numbered symbols.
#[derive(Debug)]
pub(crate) struct Compiled {
    pub alphabet: Alphabet,
    pub rewrites: Vec<Rewrite>,
    pub exists: Condition,
    pub endings: Vec<(Condition, Verdict)>,
    /// The patterns that may never occur, if `where` says no more than that and no move has an `if`.
    pub forbidden: Option<Vec<Stencil>>,
}

impl Compiled {
    /// `None` if a condition is more than patterns joined by `and`, `or` and `not`.
    fn new(board: &Board) -> Option<Compiled> {
        let mut patterns = Vec::new();
        let guards = board.moves.iter().map(|rule| &rule.guard);
        for cond in guards.chain([&board.exists]).chain(board.endings.iter().map(|e| &e.when)) {
            condition::collect_patterns(cond, &mut patterns)?;
        }
        let mut pairs: Vec<_> = patterns.into_iter().map(|pattern| (pattern, pattern)).collect();
        pairs.extend(board.moves.iter().flat_map(|rule| &rule.rewrites).map(|(a, b)| (a, b)));
        let cells = || pairs.iter().flat_map(|pair| &pair.0.cells).copied();
        let read: BTreeSet<char> = cells().filter(|&symbol| symbol != '?').collect();
        if read.len() > MAX_SYMBOLS || cells().count() > MAX_PATTERN_CELLS {
            return None;
        }
        let mut alphabet = Alphabet { read: read.into_iter().collect(), inert: 0 };
        let has_wildcard = |stencil: Stencil| stencil.cells.iter().any(|cell| cell.read == 0);
        if pairs.iter().any(|(from, to)| has_wildcard(alphabet.stencil(from, to))) {
            alphabet.inert = alphabet.read.len() + 1;
        }
        let test = |cond| Condition::new(cond, true, &alphabet);
        let mut rewrites = BTreeSet::new();
        for rule in &board.moves {
            let movers = Player::BOTH.map(|player| rule.mover.is_none_or(|mover| mover == player));
            for (from, to) in &rule.rewrites {
                let stencil = alphabet.stencil(from, to);
                rewrites.insert(Rewrite { stencil, movers, guard: test(&rule.guard) });
            }
        }
        let exists = test(&board.exists);
        let local = rewrites.iter().all(|rewrite| rewrite.guard == Condition::All(Vec::new()));
        Some(Compiled {
            rewrites: rewrites.into_iter().collect(),
            forbidden: exists.forbidden().filter(|_| local),
            exists,
            endings: board.endings.iter().map(|e| (test(&e.when), e.verdict)).collect(),
            alphabet,
        })
    }

    /// Under normal play, a move that hands the opponent the win is as good as no move. So if
    /// every ending is `next wins if PATTERN`, forbidding the patterns leaves all outcomes alone.
    fn forbid_endings(&mut self) -> Option<()> {
        let mut forbidden = self.forbidden.clone()?;
        for (test, verdict) in &self.endings {
            forbidden.extend(test.negated().forbidden().filter(|_| *verdict == Verdict::Next)?);
        }
        self.exists =
            Condition::joined(true, forbidden.iter().map(|s| Condition::Occurs(s.clone(), false)));
        self.forbidden = Some(forbidden);
        self.endings.clear();
        Some(())
    }

    /// Whether turning the board, and exchanging the players if `swap`, leaves the rules alone.
    fn is_symmetric(&self, turn: Isometry, swap: bool) -> bool {
        let turned = |rewrite: &Rewrite| Rewrite {
            stencil: turn.stencil(&rewrite.stencil),
            movers: [rewrite.movers[usize::from(swap)], rewrite.movers[usize::from(!swap)]],
            guard: rewrite.guard.turned(turn),
        };
        let mut tests = self.endings.iter().map(|ending| &ending.0).chain([&self.exists]);
        tests.all(|test| test.turned(turn) == *test)
            && self.rewrites.iter().all(|r| self.rewrites.binary_search(&turned(r)).is_ok())
    }

    /// Two symbols whose exchange, with that of the players, leaves local rules alone.
    fn colours(&self) -> Option<[usize; 2]> {
        let (forbidden, guarded) = (self.forbidden.as_ref()?, self.guarded());
        (1..=self.alphabet.read.len().min(8)).array_combinations().find(|&[x, y]| {
            let symbol = |own: usize| {
                if own == x {
                    y
                } else if own == y {
                    x
                } else {
                    own
                }
            };
            let cell = |cell: &Cell| Cell {
                read: symbol(cell.read),
                write: cell.write.map(symbol),
                ..*cell
            };
            let stencil =
                |own: &Stencil| Stencil { cells: own.cells.iter().map(cell).collect(), ..*own };
            let has_twin = |own: &Rewrite| {
                let movers = [own.movers[1], own.movers[0]];
                self.rewrites
                    .binary_search(&Rewrite {
                        stencil: stencil(&own.stencil),
                        movers,
                        ..own.clone()
                    })
                    .is_ok()
            };
            guarded.contains(&x) == guarded.contains(&y)
                && self.rewrites.iter().all(has_twin)
                && forbidden.iter().all(|own| forbidden.contains(&stencil(own)))
        })
    }

    /// The symbols that a move writes and a forbidden pattern reads.
    fn guarded(&self) -> Vec<usize> {
        let reads = || self.forbidden.iter().flatten().flat_map(|stencil| &stencil.cells);
        let writes = || self.rewrites.iter().flat_map(|rewrite| &rewrite.stencil.cells);
        (1..=self.alphabet.last())
            .filter(|&s| reads().any(|c| c.read == s) && writes().any(|c| c.write == Some(s)))
            .take(MAX_GUARDED)
            .collect()
    }
}

/// A board game, with what follows from the shape of its rules.
#[derive(Debug)]
pub(crate) struct Ruleset {
    pub board: Board,
    pub partizan: bool,
    pub misere: bool,
    pub convention: Convention,
    /// Why all play ends, if it is known to.
    pub rank: Option<Vec<Measure>>,
    /// Whether outcomes are those of a short game under normal play.
    pub normal: bool,
    /// Whether positions have values: `normal`, and the rules have no endings.
    pub valued: bool,
    /// The rules for bit boards, if they can be used.
    pub compiled: Option<Arc<Compiled>>,
    /// Whether positions are split into independent parts.
    pub splits: bool,
    /// The symbols for which each cell of a part records whether it may ever hold them.
    pub guarded: Vec<usize>,
    /// The symmetries of the rules, each with whether it negates the game. The identity is first.
    pub symmetries: Vec<(Isometry, bool)>,
    /// Two symbols whose exchange negates the game, if there are such.
    pub colours: Option<[usize; 2]>,
    /// Who can bound a board by cutting it, and which way.
    pub cutters: Vec<(Player, Axis)>,
}

impl Ruleset {
    pub fn new(game: &Game, board: &Board, options: &Options) -> Ruleset {
        let rank = termination::rank(board);
        let short = rank.is_some() && !game.misere;
        let valued = short && board.endings.is_empty();
        let mut compiled = Compiled::new(board);
        let local = compiled.as_ref().is_some_and(|rules| rules.forbidden.is_some());
        let mut cutters = Vec::new();
        for axis in [Axis::Columns, Axis::Rows] {
            let allowed = Player::BOTH.into_iter().filter(|&p| can_cut(board, p, axis));
            cutters.extend(allowed.filter(|_| valued && local).map(|player| (player, axis)));
        }
        compiled = compiled.filter(|_| options.bit_boards);
        let splits = short
            && options.splitting
            && compiled.as_mut().and_then(Compiled::forbid_endings).is_some();
        let normal = valued || splits;
        let mut symmetries = vec![(Isometry::IDENTITY, false)];
        if let Some(rules) = compiled.as_ref().filter(|_| options.symmetry) {
            let swaps = [false, true].into_iter().take(1 + usize::from(normal && game.partizan));
            symmetries.extend(Isometry::all().skip(1).filter_map(|turn| {
                Some((turn, swaps.clone().find(|&swap| rules.is_symmetric(turn, swap))?))
            }));
        }
        let colours = compiled
            .as_ref()
            .filter(|_| options.symmetry && splits && game.partizan)
            .and_then(Compiled::colours);
        Ruleset {
            board: board.clone(),
            convention: game.convention(),
            partizan: game.partizan,
            misere: game.misere,
            rank,
            normal,
            valued,
            guarded: compiled.iter().filter(|_| splits).flat_map(Compiled::guarded).collect(),
            compiled: compiled.map(Arc::new),
            splits,
            symmetries,
            colours,
            cutters,
        }
    }

    /// For each turn, whether it negates the game, if it is a symmetry of the rules.
    pub fn turns(&self) -> [Option<bool>; 8] {
        let mut turns = [None; 8];
        self.symmetries
            .iter()
            .for_each(|&(turn, negates)| turns[usize::from(turn.0)] = Some(negates));
        turns
    }

    /// The players whose starts differ: Left stands for both in an impartial game.
    pub fn movers(&self) -> &'static [Player] {
        &Player::BOTH[..1 + usize::from(self.partizan)]
    }

    /// The player of [`Ruleset::movers`] who stands for `player`.
    pub fn mover(&self, player: Player) -> Player {
        if self.partizan { player } else { Player::Left }
    }
}

/// Whether no pattern of `where`, and no move of the opponent of `player`, can lie across a cut.
fn can_cut(board: &Board, player: Player, axis: Axis) -> bool {
    let mut patterns = Vec::new();
    let plain = condition::collect_patterns(&board.exists, &mut patterns).is_some();
    let theirs = board.moves.iter().filter(|rule| rule.mover != Some(player));
    patterns.extend(theirs.flat_map(|rule| &rule.rewrites).map(|rewrite| &rewrite.0));
    plain && patterns.iter().all(|pattern| axis.length(pattern) == 1)
}
