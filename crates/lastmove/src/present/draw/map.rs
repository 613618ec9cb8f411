//! The map of a box of positions: one square for each.
//!
//! The first pile runs to the right and the second upwards. A single pile is wrapped into rows,
//! and each value of any further piles has a slice of its own.

use lastmove_rules::{Budget, Diagnostic, Error, Outcome};

use super::ink::Ink;
use super::scene::{self, Anchor, LETTER, Point, Scene, Tiles};

const MOST_CELLS: u128 = 1 << 27;
const MOST_SLICES: usize = 64;
/// The rows of a map that is cropped.
const CORNER: usize = 11;
const LONGEST_SIDE: u128 = 1 << 15;

/// The sizes of one pile that a map shows.
#[derive(Clone, Debug)]
pub(crate) struct Axis {
    pub(crate) name: String,
    pub(crate) min: u64,
    pub(crate) max: u64,
}

impl Axis {
    fn len(&self) -> u128 {
        (u128::from(self.max) + 1).saturating_sub(self.min.into())
    }
}

/// What a map shows for one position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cell {
    /// The position does not exist.
    Absent,
    /// The position is not settled.
    Unknown,
    Outcome(Outcome),
    /// A Grundy value.
    Value(u32),
}

#[derive(Clone, Debug)]
pub(crate) struct Map {
    pub(super) axes: Vec<Axis>,
    players: [String; 2],
    pub(super) columns: usize,
    pub(super) rows: usize,
    /// The caption of each slice; empty with fewer than three piles.
    pub(super) slices: Vec<String>,
    all_slices: u128,
    /// Slice by slice, and row by row from the top.
    cells: Vec<Cell>,
    /// Which cells other than values occur.
    kinds: Vec<Cell>,
    /// The largest Grundy value, if it is a map of values.
    pub(super) largest: Option<u32>,
}

impl Map {
    /// Keeps the first rows of a map of two piles.
    pub(super) fn crop(&mut self) {
        if let [_, second] = &mut self.axes[..] {
            let gone = self.rows.saturating_sub(CORNER);
            self.cells.drain(..gone * self.columns);
            (self.rows, second.max) = (self.rows - gone, second.max - gone as u64);
            self.kinds.retain(|own| self.cells.contains(own));
        }
    }

    /// Asks `cell` about each position that is shown. Of many slices, only the first are.
    pub(crate) fn new(
        axes: Vec<Axis>,
        players: &[String; 2],
        budget: &Budget,
        mut cell: impl FnMut(&[u64]) -> Cell,
    ) -> Result<Map, Error> {
        if axes.is_empty() || axes.iter().any(|axis| axis.len() == 0) {
            return Err(Diagnostic::new("the box to draw has no positions").into());
        }
        let (columns, rows) = match &axes[..] {
            [only] => {
                let width = scene::round_step((only.len() as f64).sqrt()).max(20);
                let width = only.len().min(width.into());
                (width, only.len().div_ceil(width))
            }
            _ => (axes[0].len(), axes[1].len()),
        };
        let all_slices = axes.iter().skip(2).fold(1u128, |n, axis| n.saturating_mul(axis.len()));
        let shown = all_slices.min(MOST_SLICES as u128);
        if columns.max(rows) > LONGEST_SIDE || columns * rows * shown > MOST_CELLS {
            let message = format!("a picture has at most {MOST_CELLS} cells");
            return Err(Diagnostic::new(message).help("draw a smaller box").into());
        }
        budget.fits(columns * rows * shown * (size_of::<Cell>() as u128 + 8))?;

        let (columns, rows) = (columns as usize, rows as usize);
        let mut cells = Vec::with_capacity(columns * rows * shown as usize);
        let (mut slices, mut kinds, mut largest) = (vec![], vec![], None);
        let mut position: Vec<u64> = axes.iter().map(|axis| axis.min).collect();
        for _ in 0..shown {
            let fixed = axes.iter().zip(&position).skip(2);
            let fixed = fixed.map(|(axis, size)| format!("{} = {size}", axis.name));
            slices.push(fixed.collect::<Vec<_>>().join(", "));
            for row in 0..rows {
                budget.check()?;
                let mut first = 0;
                match axes.get(1) {
                    Some(second) => position[1] = second.max - row as u64,
                    None => first = row * columns,
                }
                let count = (axes[0].len() as usize - first).min(columns);
                for offset in first..first + count {
                    position[0] = axes[0].min + offset as u64;
                    let found = cell(&position);
                    match found {
                        Cell::Value(value) => largest = largest.max(Some(value)),
                        _ if !kinds.contains(&found) => kinds.push(found),
                        _ => {}
                    }
                    cells.push(found);
                }
                cells.extend((count..columns).map(|_| Cell::Absent));
            }
            for (axis, size) in axes.iter().zip(&mut position).skip(2).rev() {
                let wraps = *size == axis.max;
                *size = if wraps { axis.min } else { *size + 1 };
                if !wraps {
                    break;
                }
            }
        }
        let players = players.clone();
        Ok(Map { axes, players, columns, rows, slices, all_slices, cells, kinds, largest })
    }

    pub(super) fn slice(&self, index: usize) -> &[Cell] {
        &self.cells[index * self.columns * self.rows..][..self.columns * self.rows]
    }

    pub(super) fn ink(&self, cell: Cell) -> Ink {
        match cell {
            Cell::Absent => Ink::PAPER,
            Cell::Unknown => Ink::GREY,
            Cell::Outcome(outcome) => Ink::of_outcome(outcome),
            Cell::Value(value) => Ink::of_value(value, self.largest.unwrap_or(0)),
        }
    }

    /// The size of the second pile in a row, or of the only pile at the row's left end.
    pub(super) fn row_number(&self, row: usize) -> u64 {
        match self.axes.get(1) {
            Some(second) => second.max - row as u64,
            None => self.axes[0].min + (row * self.columns) as u64,
        }
    }

    /// The labels of every `step`th column.
    pub(super) fn column_labels(&self, step: u64) -> Vec<(usize, String)> {
        let wrapped = self.axes.len() == 1 && self.rows > 1;
        let (first, sign) = if wrapped { (0, "+") } else { (self.axes[0].min, "") };
        scene::ticks(first, self.columns, step).map(|(i, n)| (i, format!("{sign}{n}"))).collect()
    }

    /// The number of characters in the longest label of a column.
    pub(super) fn column_digits(&self) -> usize {
        self.column_labels(1).last().map_or(1, |(_, label)| label.len())
    }

    /// The number of characters in the longest label of a row.
    pub(super) fn row_digits(&self) -> usize {
        self.row_number(0).max(self.row_number(self.rows - 1)).to_string().len()
    }

    /// Each cell that occurs, other than a value, with its meaning.
    pub(super) fn key(&self) -> Vec<(Cell, String)> {
        let wins = |player: usize| format!("{} wins", scene::shorten(&self.players[player], 40));
        let all = [
            (Cell::Outcome(Outcome::P), "the player to move loses".to_owned()),
            (Cell::Outcome(Outcome::N), "the player to move wins".to_owned()),
            (Cell::Outcome(Outcome::L), wins(0)),
            (Cell::Outcome(Outcome::R), wins(1)),
            (Cell::Outcome(Outcome::D), "a draw".to_owned()),
            (Cell::Unknown, "not settled".to_owned()),
            (Cell::Absent, "no such position".to_owned()),
        ];
        all.into_iter().filter(|(cell, _)| self.kinds.contains(cell)).collect()
    }

    /// Says so if slices are left out.
    pub(super) fn omission(&self) -> Option<String> {
        let shown = self.slices.len();
        (self.all_slices > shown as u128)
            .then(|| format!("the first {shown} of {} slices", self.all_slices))
    }

    pub(super) fn scene(&self) -> Scene {
        let what = if self.largest.is_some() { "Grundy values" } else { "Outcomes" };
        let ranges = self.axes.iter().map(|a| format!("{} from {} to {}", a.name, a.min, a.max));
        let mut scene = Scene::new(format!("{what} for {}", ranges.collect::<Vec<_>>().join(", ")));

        let across = (self.slices.len() as f64).sqrt().ceil();
        let extent = across * self.columns.max(self.rows) as f64;
        let side = if extent <= 600.0 {
            (600.0 / extent).floor().min(24.0)
        } else {
            scene.scale = (extent / 600.0).ceil();
            1.0 / scene.scale
        };
        let left = 16.0 + LETTER * self.row_digits() as f64;
        let name = scene::width(&scene::shorten(&self.axes[0].name, 12));
        let caption = self.slices.iter().map(|caption| scene::width(caption)).fold(0.0, f64::max);
        let pitch_x = left + (side * self.columns as f64 + name).max(caption.min(300.0)) + 12.0;
        let pitch_y = side * self.rows as f64 + 54.0;
        for index in 0..self.slices.len() {
            let (x, y) = (index as f64 % across, (index as f64 / across).floor());
            let at = ((left + x * pitch_x).round(), (26.0 + y * pitch_y).round());
            self.draw_slice(&mut scene, index, at, side);
        }

        let mut legend = vec![];
        if let Some(largest) = self.largest {
            legend.push((Ink::NAVY, "Grundy value 0 (losing)".to_owned()));
            let steps = u64::from(largest.min(6));
            for step in 0..steps {
                let value = 1 + (step * u64::from(largest - 1) / (steps - 1).max(1)) as u32;
                legend.push((self.ink(Cell::Value(value)), value.to_string()));
            }
        }
        legend.extend(self.key().into_iter().map(|(cell, words)| match cell {
            Cell::Outcome(outcome) => (self.ink(cell), format!("{}: {words}", outcome.letter())),
            _ => (self.ink(cell), words),
        }));
        scene.legend(left, &legend);
        if let Some(omission) = self.omission() {
            scene.label((left, scene.height + 6.0), Anchor::Start, &omission);
        }
        scene
    }

    fn draw_slice(&self, scene: &mut Scene, index: usize, (x, y): Point, side: f64) {
        let cells = self.slice(index);
        let inks = cells.iter().map(|&cell| self.ink(cell).0).collect();
        scene.tiles(Tiles { at: (x, y), side, columns: self.columns, inks }, Ink::PAPER);
        let centre = |i: usize| (i as f64 + 0.5) * side;
        let (right, bottom) = (x + side * self.columns as f64, y + side * self.rows as f64);

        // Two colours explain themselves; more are told apart by letters too.
        let lettered = self.key().iter().filter(|(cell, _)| *cell != Cell::Absent).count() > 2;
        let digits = self.largest.unwrap_or(0).to_string().len();
        let size = (1.4 * side / digits as f64).min(0.6 * side).min(12.0).floor();
        for (i, &cell) in cells.iter().enumerate().take(if size >= 7.0 { cells.len() } else { 0 }) {
            let text = match cell {
                Cell::Value(value) => value.to_string(),
                Cell::Outcome(outcome) if lettered && outcome != Outcome::N => {
                    outcome.letter().to_string()
                }
                Cell::Unknown => "?".to_owned(),
                _ => continue,
            };
            let at = (x + centre(i % self.columns), y + centre(i / self.columns));
            scene.text(at, size, Anchor::Middle, self.ink(cell).contrast(), &text);
        }

        let step = scene::round_step((LETTER * self.column_digits() as f64 + 14.0) / side);
        for (column, label) in self.column_labels(step) {
            scene.fill((x + centre(column) - 0.5, bottom), (1.0, 4.0), Ink::GREY);
            scene.label((x + centre(column), bottom + 13.0), Anchor::Middle, &label);
        }
        let step = if self.axes.len() == 1 { scene::round_step(20.0 / side) } else { step };
        let rows: Vec<usize> = match self.axes.get(1) {
            Some(second) => {
                scene::ticks(second.min, self.rows, step).map(|(i, _)| self.rows - 1 - i).collect()
            }
            None => (0..self.rows).step_by(step as usize).collect(),
        };
        for row in rows {
            scene.fill((x - 4.0, y + centre(row) - 0.5), (4.0, 1.0), Ink::GREY);
            scene.label((x - 7.0, y + centre(row)), Anchor::End, &self.row_number(row).to_string());
        }

        let name = |axis: &Axis| scene::shorten(&axis.name, 12);
        let upright = name(self.axes.get(1).unwrap_or(&self.axes[0]));
        scene.label((x - 14.0, y - 13.0), Anchor::Start, &upright);
        if self.axes.len() > 1 {
            scene.label((right + 7.0, bottom - 3.0), Anchor::Start, &name(&self.axes[0]));
        }
        if self.axes.len() > 2 {
            let at = (x + scene::width(&upright) + 2.0, y - 13.0);
            let caption = scene::shorten(&self.slices[index], 37);
            scene.text(at, scene::LABEL, Anchor::Start, Ink::RUST, &caption);
        }
    }
}
