//! Exhaustive search, with tables of what is known about each part.

mod forms;
mod grundy;
mod nimbers;
mod retrograde;
mod sums;
mod whole;

use std::sync::Arc;

use lastmove_rules::{Budget, Error, Fate, Grid, Player, Stop};
use lastmove_values::{Forms, Value};
use rustc_hash::FxHashMap;

use crate::kernel::{Kernel, Moves, Part, Term};
use crate::meter::{Halt, Meter};
use crate::shape::Shape;
use crate::{BoardValue, Form, Options, plain};

/// How deep a search recurses before it sets the rest aside, to be done first.
const MAX_DEPTH: u32 = 120;
/// How many steps on canonical forms count as one step of search.
const FORM_STEPS: u64 = 4;
/// The size of a form that is written out whatever the budget says.
const SHORT_FORM: u32 = 200;

/// Why a recursion came back without an answer.
enum Unwind<Task> {
    Halt(Halt),
    /// It is too deep. The caller works out this task, which is then remembered, and tries again.
    Deep(Task),
}

impl<Task> From<Halt> for Unwind<Task> {
    fn from(halt: Halt) -> Self {
        Unwind::Halt(halt)
    }
}

/// The searches for one game, and their tables.
#[derive(Debug)]
pub(crate) struct Search {
    pub shape: Arc<Shape>,
    pub kernel: Kernel,
    pub meter: Meter,
    pub forms: Forms,
    nimbers: nimbers::Nimbers,
    values: FxHashMap<Part, Value>,
    sums: sums::Table,
    /// The fates of whole positions, and where there are cycles how long the game then lasts.
    fates: FxHashMap<(Part, Player), (Fate, u32)>,
}

/// The memory of a table, with the larger one that it moves to if it is nearly full.
fn table_bytes<K, V>(table: &FxHashMap<K, V>) -> usize {
    let bytes = table.capacity() / 7 * 8 * (size_of::<(K, V)>() + 1);
    if table.len() + 1024 > table.capacity() { 3 * bytes } else { bytes }
}

impl Search {
    pub fn new(shape: Arc<Shape>, options: &Options) -> Search {
        Search {
            kernel: Kernel::new(shape.clone(), options),
            shape,
            meter: Meter::new(&Budget::default()),
            forms: Forms::new(),
            nimbers: nimbers::Nimbers::default(),
            values: FxHashMap::default(),
            sums: sums::Table::default(),
            fates: FxHashMap::default(),
        }
    }

    /// Runs `method` with a quota of steps; `None` if they were not enough. A quota that is in
    /// force still holds, and is an error when it ends.
    pub fn within<T>(
        &mut self,
        quota: u64,
        method: impl FnOnce(&mut Search) -> Result<T, Halt>,
    ) -> Result<Option<T>, Halt> {
        let outer = self.meter.limit;
        self.meter.limit = outer.min(self.meter.work.saturating_add(quota));
        let result = method(self);
        self.meter.limit = outer;
        match result {
            Err(Halt::Quota) => self.meter.tick(0).map(|()| None),
            result => result.map(Some),
        }
    }

    /// Does arithmetic on canonical forms, within the quota.
    #[inline]
    pub fn calculate<T>(
        &mut self,
        operation: impl FnOnce(&mut Forms, &Budget) -> Result<T, Stop>,
    ) -> Result<T, Halt> {
        let left = self.meter.limit.saturating_sub(self.meter.work).saturating_add(1);
        let before = self.forms.steps() / FORM_STEPS;
        self.forms.allow_steps(left.saturating_mul(FORM_STEPS));
        let result = operation(&mut self.forms, &self.meter.budget);
        self.meter.work += self.forms.steps() / FORM_STEPS - before;
        match result {
            Err(Stop::Time) if self.meter.budget.check().is_ok() => Err(Halt::Quota),
            result => Ok(result?),
        }
    }

    /// Fails if the tables have outgrown the budget.
    fn check_memory(&mut self) -> Result<(), Halt> {
        let tables = self.nimbers.bytes() + table_bytes(&self.values) + table_bytes(&self.fates);
        self.meter.held =
            (tables + self.sums.bytes() + self.kernel.bytes()) as u64 + self.forms.bytes();
        self.meter.fits(0)
    }

    fn moves(&mut self, part: Part, player: Player) -> Result<Moves, Halt> {
        self.check_memory()?;
        self.kernel.moves(part, player, &mut self.meter)
    }

    /// Runs a recursion that remembers its answers, so that the call stack stays shallow.
    fn unwound<Task, T>(
        &mut self,
        task: Task,
        recurse: impl Fn(&mut Search, &Task) -> Result<T, Unwind<Task>>,
    ) -> Result<T, Halt> {
        let mut pending = Vec::new();
        loop {
            match recurse(self, pending.last().unwrap_or(&task)) {
                Ok(answer) if pending.pop().is_none() => return Ok(answer),
                Ok(_) => {}
                Err(Unwind::Deep(deeper)) => pending.push(deeper),
                Err(Unwind::Halt(halt)) => return Err(halt),
            }
        }
    }

    /// The parts of a position that exists and has not ended.
    pub fn parts(&mut self, grid: &Grid) -> Result<Vec<Term>, Halt> {
        self.kernel.parts(grid, &mut self.meter)
    }

    /// The fate of `mover` in a sum of parts, and where there are cycles how long it takes.
    pub fn fate(&mut self, terms: &[Term], mover: Player) -> Result<(Fate, u32), Halt> {
        let mover = self.shape.mover(mover);
        let wins = match (self.shape.normal, self.shape.partizan) {
            (true, true) => self.wins_sum(terms, mover)?,
            (true, false) => !self.is_zero(terms)?,
            _ if self.shape.terminates => return Ok((self.whole_fate(terms[0].part, mover)?, 0)),
            _ => return self.retrograde(terms[0].part, mover),
        };
        Ok((if wins { Fate::Win } else { Fate::Loss }, 1))
    }

    /// [`Search::fate`] for any position that exists.
    pub fn fate_of(&mut self, grid: &Grid, mover: Player) -> Result<(Fate, u32), Halt> {
        if let Some(verdict) = plain::verdict(&self.shape, grid, &self.meter.budget)? {
            return Ok((verdict.fate(mover), 0));
        }
        let terms = self.parts(grid)?;
        self.fate(&terms, mover).map(|(fate, length)| (fate, length.saturating_add(1)))
    }

    /// The value of a sum of parts under normal play.
    pub fn value(&mut self, terms: &[Term]) -> Result<Value, Halt> {
        if self.shape.partizan {
            self.form(terms)
        } else {
            let size = self.grundy(terms)?;
            Ok(self.forms.nimber(size.into()))
        }
    }

    /// A value as data: a Grundy value if the game is impartial.
    pub fn describe(&self, value: Value) -> Result<BoardValue, Error> {
        match self.forms.as_nimber(value).filter(|_| !self.shape.partizan) {
            Some(size) => Ok(BoardValue::Grundy(size)),
            None => self.written(value).map(BoardValue::Form),
        }
    }

    pub fn written(&self, value: Value) -> Result<Form, Error> {
        // A short form costs next to nothing, and must not be lost to a budget that has just ended.
        let unlimited = Budget::default();
        let budget =
            if self.forms.size(value) <= SHORT_FORM { &unlimited } else { &self.meter.budget };
        let heat = self.forms.heat(value, budget)?;
        Ok(Form {
            notation: self.forms.notation(value),
            braces: self.forms.braces(value),
            mean: heat.mean.to_string(),
            temperature: heat.temperature.to_string(),
        })
    }

    /// The fate of a player who has no move.
    pub fn stuck(&self) -> Fate {
        if self.shape.misere { Fate::Win } else { Fate::Loss }
    }
}
