//! The outcomes of a box of positions.

use std::time::Duration;

use lastmove_rules::{Budget, Outcome, Player, Stop};
use lastmove_tables::{self as tables, Cell, GrundyTable, Options};

use crate::heaps::outcome_of;
use crate::{Bounds, Error, Game, Kind, boards};

/// How long one board of a table may take, where the budget has no time limit.
const BOARD_TIME: Duration = Duration::from_secs(10);

/// The result of [`Game::table`].
#[derive(Clone, Debug)]
pub struct Table {
    names: Vec<String>,
    min: Vec<u64>,
    max: Vec<u64>,
    cells: Cells,
    has_grundy: bool,
    stopped: Option<Stop>,
}

#[derive(Clone, Debug)]
enum Cells {
    Piles(tables::Table),
    PileValues(GrundyTable),
    /// These two start at the heap of 0.
    Heaps(Vec<Outcome>),
    HeapValues(Vec<u64>),
    /// From the least value of the parameter on. Those past the end are unsettled.
    Boards(Vec<Board>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Board {
    Absent,
    Unsettled,
    Settled(Outcome, Option<u64>),
}

impl Game {
    /// Computes the outcomes of a box and, if `grundy` is set, the Grundy values. Moves that leave
    /// the box are followed.
    pub fn table(&self, bounds: &Bounds, grundy: bool, budget: &Budget) -> Result<Table, Error> {
        let extent = bounds.of(self)?;
        let ((min, max), rules, options) = (extent.words()?, self.rules(), Options::default());
        let mut stopped = None;
        let cells = match (self.kind(), grundy) {
            (Kind::Piles, false) => {
                Cells::Piles(tables::Table::compute(rules, &max, &options, budget)?)
            }
            (Kind::Piles, true) => {
                Cells::PileValues(GrundyTable::compute(rules, &max, &options, budget)?)
            }
            (Kind::Heaps, false) => Cells::Heaps(lastmove_heaps::outcomes(rules, max[0], budget)?),
            (Kind::Heaps, true) => Cells::HeapValues(lastmove_heaps::grundy_values(
                rules,
                max[0],
                &Default::default(),
                budget,
            )?),
            (Kind::Board, _) => {
                // The longest board must be one that the rules allow.
                self.set(&extent.names[0], max[0])?;
                budget.fits(u128::from(max[0] - min[0]) * size_of::<Board>() as u128)?;
                let mut boards = Vec::new();
                for n in min[0]..=max[0] {
                    budget.report("solving boards", n - min[0], max[0] - min[0] + 1);
                    boards.push(self.board(&extent.names[0], n, grundy, &mut stopped, budget)?);
                    if let Err(stop) = budget.check() {
                        stopped = if n < max[0] { Some(stop) } else { stopped };
                        break;
                    }
                }
                Cells::Boards(boards)
            }
        };
        Ok(Table { names: extent.names, min, max, cells, has_grundy: grundy, stopped })
    }

    /// One board of a table. A hard one gets only a share of the time, as longer ones may be easy.
    fn board(
        &self,
        name: &str,
        n: u64,
        grundy: bool,
        stopped: &mut Option<Stop>,
        budget: &Budget,
    ) -> Result<Board, Error> {
        let has_cells =
            |game: &Game| game.rules().board().is_some_and(|board| board.rows * board.columns > 0);
        let Some(game) = self.set(name, n).ok().filter(has_cells) else { return Ok(Board::Absent) };
        let share =
            budget.clone().with_time(budget.remaining().map_or(BOARD_TIME, |left| left / 2));
        match boards::settle_start(&game, grundy, &share) {
            Ok((outcome, value)) => Ok(Board::Settled(outcome, value.filter(|_| grundy))),
            Err(Error::Stopped(stop)) => {
                *stopped = Some(stop);
                Ok(Board::Unsettled)
            }
            Err(error) => Err(error),
        }
    }
}

impl Table {
    /// What the coordinates are: the piles, the heap, or a board's parameter.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The least value of each coordinate.
    pub fn min(&self) -> &[u64] {
        &self.min
    }

    /// The largest value of each. It is less than was asked for where the rules bound a pile.
    pub fn max(&self) -> &[u64] {
        &self.max
    }

    /// Whether it holds Grundy values.
    pub fn has_grundy(&self) -> bool {
        self.has_grundy
    }

    /// The limit that left some boards unsettled, if one did.
    pub fn stopped(&self) -> Option<Stop> {
        self.stopped
    }

    fn contains(&self, point: &[u64]) -> bool {
        point.len() == self.min.len()
            && (0..point.len()).all(|i| (self.min[i]..=self.max[i]).contains(&point[i]))
    }

    fn board(&self, boards: &[Board], point: &[u64]) -> Board {
        boards.get((point[0] - self.min[0]) as usize).copied().unwrap_or(Board::Unsettled)
    }

    /// Whether this is a position of the game that lies in the box.
    pub fn exists(&self, point: &[u64]) -> bool {
        self.contains(point)
            && match &self.cells {
                Cells::Piles(table) => table.cell(point, Player::Left) != Cell::Absent,
                Cells::PileValues(table) => table.value(point).is_some(),
                Cells::Heaps(_) | Cells::HeapValues(_) => true,
                Cells::Boards(boards) => self.board(boards, point) != Board::Absent,
            }
    }

    /// The outcome; `None` if the position does not exist, or is not settled.
    pub fn outcome(&self, point: &[u64]) -> Option<Outcome> {
        match self.contains(point).then_some(&self.cells)? {
            Cells::Piles(table) => table.outcome(point),
            Cells::PileValues(_) | Cells::HeapValues(_) => self.grundy(point).map(outcome_of),
            Cells::Heaps(outcomes) => Some(outcomes[point[0] as usize]),
            Cells::Boards(boards) => match self.board(boards, point) {
                Board::Settled(outcome, _) => Some(outcome),
                _ => None,
            },
        }
    }

    /// The Grundy value, if the table holds them and the position is settled.
    pub fn grundy(&self, point: &[u64]) -> Option<u64> {
        match self.contains(point).then_some(&self.cells)? {
            Cells::PileValues(table) => table.value(point).map(u64::from),
            Cells::HeapValues(values) => Some(values[point[0] as usize]),
            Cells::Boards(boards) => match self.board(boards, point) {
                Board::Settled(_, value) => value,
                _ => None,
            },
            Cells::Piles(_) | Cells::Heaps(_) => None,
        }
    }

    /// Whether every position has its outcome. Where play can grow for ever, some may not.
    pub fn is_settled(&self) -> bool {
        match &self.cells {
            Cells::Piles(table) if !table.is_settled() => {
                let mut settled = true;
                for mover in Player::BOTH {
                    table.each_unsettled(mover, &mut |point| {
                        settled &= !self.contains(point) || table.outcome(point).is_some()
                    });
                }
                settled
            }
            _ => self.stopped.is_none(),
        }
    }

    /// Visits the positions that exist, in lexicographic order, until `visit` fails or the budget
    /// is spent.
    pub fn each<E: From<Stop>>(
        &self,
        budget: &Budget,
        mut visit: impl FnMut(&[u64]) -> Result<(), E>,
    ) -> Result<(), E> {
        let (mut point, mut steps) = (self.min.clone(), 0u32);
        while self.contains(&point) {
            steps = steps.wrapping_add(1);
            if steps % 4096 == 0 {
                budget.check()?;
            }
            if self.exists(&point) {
                visit(&point)?;
            }
            let Some(pile) = (0..point.len()).rfind(|&pile| point[pile] < self.max[pile]) else {
                break;
            };
            point[pile] += 1;
            point[pile + 1..].copy_from_slice(&self.min[pile + 1..]);
        }
        Ok(())
    }
}
