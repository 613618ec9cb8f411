//! The cutting theorem: who wins a board of every length.
//!
//! Short boards are solved directly. A player who can cut wins a longer board if the sum of its
//! pieces is a win. Once that player wins some board of width `w` moving second, a piece of width
//! `w` can be put before any board without harm, so each win at `n` is a win at `n + w` too. Under a
//! tiled start, cuts are made only where the tile starts again, so every piece is itself a start.

use std::collections::{BTreeMap, BTreeSet};

use lastmove_rules::{
    Board, BoardStart, Diagnostic, Error, Fate, Game, Grid, Outcome, Player, Standing,
};
use lastmove_values::Value;
use num_integer::Integer;

use super::bound::Bounds;
use super::claim::Lengths;
use super::{cut, parameter};
use crate::meter::{Halt, SECOND, stop_of};
use crate::search::Search;
use crate::{Axis, BoardValue, Piece, Theorem};

/// The longest board that is looked at by itself, and its most cells.
const HORIZON: usize = 160;
const MAX_CELLS: usize = 1_000_000;
/// The last round's quota once no theorem is to be gained, and while one may be.
const LAST_QUOTA: [u64; 2] = [SECOND / 2, 4 * SECOND];
/// How many searches may fail in a round.
const FAILURES: usize = 4;

/// The widths of the pieces of a partition.
type Widths = Vec<usize>;

/// The boards that one player is known to win.
struct Wins {
    player: Player,
    /// By length: a partition that wins moving first, and one that wins moving second.
    known: Vec<[Option<Widths>; 2]>,
    /// The least width that can be put before any board.
    filler: Option<usize>,
}

impl Wins {
    /// Keeps the partition with the narrowest pieces, and then the fewest kinds of them.
    fn offer(&mut self, turn: usize, widths: Widths) {
        let rank =
            |widths: &Widths| (widths.iter().copied().max(), BTreeSet::from_iter(widths).len());
        let slot = &mut self.known[widths.iter().sum::<usize>()][turn];
        if slot.as_ref().is_none_or(|old| rank(&widths) < rank(old)) {
            *slot = Some(widths);
        }
    }

    /// Joins boards: a win stays one beside a board that is won moving second.
    fn close(&mut self, tile: usize) {
        for length in 2..self.known.len() {
            for cut in (tile..length).step_by(tile) {
                for (a, b) in [(1, 1), (1, 0), (0, 1)] {
                    if let (Some(left), Some(right)) =
                        (&self.known[cut][a], &self.known[length - cut][b])
                    {
                        self.offer(a & b, [&left[..], right].concat());
                    }
                }
            }
        }
        self.filler = (tile..self.known.len()).step_by(tile).find(|&w| self.known[w][1].is_some());
    }

    fn wins(&self, length: usize, turn: usize) -> bool {
        let beyond = (length + 1).saturating_sub(self.known.len());
        let shortened = self.filler.map_or(length, |w| length - beyond.div_ceil(w) * w);
        self.known.get(shortened).is_some_and(|known| known[turn].is_some())
    }

    /// For each residue of the filler, the shortest board that is won.
    fn bases(&self, turn: usize) -> impl Iterator<Item = &Widths> {
        let is_least =
            move |&n: &usize| self.filler.is_none_or(|w| n <= w || !self.wins(n - w, turn));
        (1..self.known.len()).filter(is_least).filter_map(move |n| self.known[n][turn].as_ref())
    }
}

struct Study<'a> {
    search: &'a mut Search,
    axis: Axis,
    /// The start at the horizon. Each shorter start is its beginning.
    longest: Grid,
    /// The period of the start along the axis.
    tile: usize,
    /// By length, what direct work has found.
    values: Vec<Option<Value>>,
    fates: Vec<[Option<Fate>; 2]>,
    solved: BTreeMap<usize, BoardValue>,
    cutters: Vec<Wins>,
}

pub(crate) fn theorem(search: &mut Search, game: &Game, parameter: &str) -> Result<Theorem, Error> {
    let mut board: Board = search.shape.board.clone();
    let axis = parameter::axis(game, &board, parameter)?;
    let (length, breadth) = match axis {
        Axis::Columns => (&mut board.columns, board.rows),
        Axis::Rows => (&mut board.rows, board.columns),
    };
    if breadth == 0 {
        return Err(Diagnostic::new("the board has no cells, whatever its length").into());
    }
    let horizon = HORIZON.min(MAX_CELLS / breadth);
    *length = horizon;
    let cutters = search.shape.cutters.iter().filter(|cutter| cutter.1 == axis);
    let wins = |&(player, _)| Wins { player, known: vec![[None, None]; horizon + 1], filler: None };
    let mut study = Study {
        axis,
        longest: board.start_grid(),
        tile: if let BoardStart::Tiled(tile) = &board.start { axis.length(tile) } else { 1 },
        values: vec![None; horizon + 1],
        fates: vec![[None; 2]; horizon + 1],
        solved: BTreeMap::new(),
        cutters: cutters.map(wins).collect(),
        search,
    };
    let stopped = stop_of(study.work())?;
    study.combine();
    Ok(Theorem { stopped, ..study.conclude(parameter) })
}

impl Study<'_> {
    fn work(&mut self) -> Result<(), Halt> {
        let mut quota = SECOND / 128;
        loop {
            if self.search.shape.valued {
                self.value_boards(quota)?;
                self.add_values(quota)?;
            }
            self.combine();
            self.search_boards(quota)?;
            let open = self.lengths(None);
            let hopeful = open.end().is_none() && !self.cutters.is_empty();
            let done = (1..self.fates.len()).all(|length| self.outcome(length).is_some());
            if done && !hopeful || quota >= LAST_QUOTA[usize::from(hopeful)] {
                return Ok(());
            }
            quota *= 4;
        }
    }

    /// The start of this length, unless `where` rules it out.
    fn start(&self, length: usize) -> Result<Option<Grid>, Halt> {
        let grid = self.axis.slice(&self.longest, 0..length);
        let standing = self.search.shape.board.standing(&grid, &self.search.meter.budget)?;
        Ok((!matches!(standing, Standing::Absent)).then_some(grid))
    }

    fn value_boards(&mut self, quota: u64) -> Result<(), Halt> {
        let end = self.search.meter.work + quota;
        for length in 1..self.values.len() {
            // A theorem that leaves no board open needs no more values.
            if self.values[length].is_some() || self.lengths(None).end() == Some(1) {
                continue;
            }
            let Some(grid) = self.start(length)? else { break };
            let found =
                self.search.within(end.saturating_sub(self.search.meter.work), |search| {
                    let terms = search.parts(&grid)?;
                    let value = search.value(&terms)?;
                    let mut fate =
                        |mover| search.calculate(|forms, budget| forms.fate(value, mover, budget));
                    Ok((value, [fate(Player::Left)?, fate(Player::Right)?]))
                })?;
            let Some((value, fates)) = found else { break };
            self.solved.insert(length, self.search.describe(value)?);
            (self.values[length], self.fates[length]) = (Some(value), fates.map(Some));
            if length.is_power_of_two() {
                self.combine();
            }
        }
        Ok(())
    }

    /// Finds the boards that a sum of values settles.
    fn add_values(&mut self, quota: u64) -> Result<(), Halt> {
        let horizon = self.values.len() - 1;
        let piece = |start: usize, width: usize| {
            self.values[width].filter(|_| start.is_multiple_of(self.tile))
        };
        for wins in &mut self.cutters {
            self.search.within(quota, |search| {
                let bounds = Bounds::new(search, wins.player, (horizon, horizon), piece)?;
                for length in 1..=horizon {
                    let Some(chain) = bounds.best(search, length)? else { continue };
                    for turn in (0..2).filter(|&turn| chain.wins[turn]) {
                        wins.offer(turn, chain.links.iter().map(|link| link.width).collect());
                    }
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    /// Searches the shortest open boards for their outcomes alone.
    fn search_boards(&mut self, quota: u64) -> Result<(), Halt> {
        let (mut failures, end) = (0, self.search.meter.work + FAILURES as u64 * quota);
        for length in 1..self.fates.len() {
            for &mover in self.search.shape.movers() {
                if self.fate(length, mover).is_some()
                    || failures == FAILURES
                    || self.search.meter.work > end
                {
                    continue;
                }
                let Some(grid) = self.start(length)? else { continue };
                match self.search.within(quota / 2, |search| search.fate_of(&grid, mover))? {
                    Some((fate, _)) if self.search.shape.partizan => {
                        self.fates[length][mover as usize] = Some(fate)
                    }
                    Some((fate, _)) => self.fates[length] = [Some(fate); 2],
                    None => failures += 1,
                }
                if self.fates[length][mover as usize].is_some() {
                    self.combine();
                }
            }
        }
        Ok(())
    }

    /// Draws the consequences of what was found directly.
    fn combine(&mut self) {
        for wins in &mut self.cutters {
            for (length, fates) in self.fates.iter().enumerate() {
                let [ours, theirs] = [wins.player, wins.player.other()].map(|p| fates[p as usize]);
                let won = [ours == Some(Fate::Win), theirs == Some(Fate::Loss)];
                (0..2).filter(|&turn| won[turn]).for_each(|turn| wins.offer(turn, vec![length]));
            }
            wins.close(self.tile);
        }
    }

    fn fate(&self, length: usize, mover: Player) -> Option<Fate> {
        let cut = |wins: &Wins| {
            let turn = usize::from(wins.player != mover);
            wins.wins(length, turn).then_some([Fate::Win, Fate::Loss][turn])
        };
        let direct = self.fates.get(length).and_then(|fates| fates[mover as usize]);
        direct.or_else(|| self.cutters.iter().find_map(cut))
    }

    fn outcome(&self, length: usize) -> Option<Outcome> {
        Some(Outcome::of(self.fate(length, Player::Left)?, self.fate(length, Player::Right)?))
    }

    /// The lengths with this outcome, or with none that is known.
    fn lengths(&self, outcome: Option<Outcome>) -> Lengths {
        let period = self.cutters.iter().filter_map(|wins| wins.filler).fold(1, |a, b| a.lcm(&b));
        Lengths::new(|length| self.outcome(length) == outcome, self.fates.len(), period)
    }

    fn conclude(&self, parameter: &str) -> Theorem {
        let shape = &self.search.shape;
        let (mut argument, mut used) = (Vec::new(), BTreeSet::new());
        for wins in self.cutters.iter().take(shape.movers().len()) {
            argument.push(cut::principle(shape, wins.player, self.axis));
            argument.extend(self.induction(wins, parameter));
            if wins.filler.is_some() {
                used.extend(
                    wins.bases(0).chain(wins.bases(1)).flatten().copied().chain(wins.filler),
                );
            }
        }
        if self.cutters.is_empty() {
            argument.push(format!(
                "The cutting argument does not apply: it needs normal play that always ends, no endings, no `if` on a \
                 move, a player whose moves all lie in one {0}, and a `where` that only forbids patterns of one {0}. \
                 Short boards were solved directly.",
                self.axis.line()
            ));
        }
        let piece = |width: usize| {
            let direct = self.fates[width].iter().any(Option::is_some);
            let (value, used) = (self.solved.get(&width).cloned(), used.contains(&width));
            Some(Piece { width, outcome: self.outcome(width).filter(|_| direct)?, value, used })
        };
        let region = |outcome| Some((outcome, self.lengths(Some(outcome)).claim(parameter)?));
        let open = self.lengths(None);
        Theorem {
            parameter: parameter.to_owned(),
            axis: self.axis,
            proved_from: open.end(),
            regions: Outcome::ALL.into_iter().filter_map(region).collect(),
            open: open.claim(parameter),
            unsettled: open.few,
            pieces: (1..self.fates.len()).filter_map(piece).collect(),
            argument,
            stopped: None,
        }
    }

    /// The step and the base cases, as sentences.
    fn induction(&self, wins: &Wins, n: &str) -> Vec<String> {
        let shape = &self.search.shape;
        let player = if shape.partizan { &shape.players[wins.player as usize] } else { "A player" };
        let Some(filler) = wins.filler else {
            return vec![format!(
                "No board that was solved can be repeated and is won by {} moving second, so that gives no induction.",
                if shape.partizan { player } else { "the player" }
            )];
        };
        let value = match self.solved.get(&filler) {
            Some(BoardValue::Form(form)) => {
                form.notation.as_ref().map(|value| format!(" (value {value})"))
            }
            _ => None,
        };
        let mut sentences = vec![format!(
            "{player} wins {n} = {filler}{} moving second. So a win at {n} gives the same win at {n} + {filler}: cut off a \
             piece of width {filler}, and answer there each move made in it.",
            value.unwrap_or_default()
        )];
        for (turn, when) in ["first", "second"].into_iter().enumerate() {
            let bases: Vec<_> = wins.bases(turn).map(|widths| partition(widths)).collect();
            if !bases.is_empty() {
                sentences
                    .push(format!("{player} wins moving {when} at {n} = {}.", bases.join(", ")));
            }
        }
        sentences.push("A length with widths after it is won as the sum of those pieces; the others were solved directly.".into());
        sentences
    }
}

/// A length, and its pieces if there are several: `17 (4 + 13)`.
fn partition(widths: &[usize]) -> String {
    let run = |equal: &[usize]| match equal.len() {
        1 => equal[0].to_string(),
        count => format!("{count} × {}", equal[0]),
    };
    let runs: Vec<_> = widths.chunk_by(|a, b| a == b).map(run).collect();
    match widths {
        [only] => only.to_string(),
        _ => format!("{} ({})", widths.iter().sum::<usize>(), runs.join(" + ")),
    }
}
