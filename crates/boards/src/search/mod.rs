//! Exhaustive search, with tables of what is known about each part.

mod forms;
mod grundy;
mod nimbers;
mod retrograde;
mod shared;
mod sums;
mod team;
mod whole;

use std::sync::Arc;

use lastmove_rules::{Budget, Diagnostic, Error, Fate, Game, Grid, Meter, Player, Stop};
use lastmove_values::{Forms, Value};
use rustc_hash::FxHashMap;

use crate::kernel::{Kernel, Moves, Part, Term};
use crate::ruleset::Ruleset;
use crate::{BoardValue, Form, Options, plain};

/// How deep a search recurses before it sets the rest aside, to be done first.
const MAX_DEPTH: u32 = 120;

/// Why a recursion came back without an answer.
enum Unwind<Task> {
    Failed(Error),
    /// It is too deep. The caller works out this task, which is then remembered, and tries again.
    Deep(Task),
}

impl<Task, E: Into<Error>> From<E> for Unwind<Task> {
    fn from(error: E) -> Self {
        Unwind::Failed(error.into())
    }
}

/// The searches for one game, and their tables.
#[derive(Debug)]
pub(crate) struct Search {
    pub ruleset: Arc<Ruleset>,
    pub kernel: Kernel,
    pub meter: Meter<'static>,
    pub forms: Forms,
    nimbers: nimbers::Nimbers,
    values: FxHashMap<Part, Value>,
    /// The fates of sums and of whole positions, by their hashes.
    facts: shared::Table<2>,
    cache: sums::Cache,
    /// Where there are cycles: the fates of whole positions, and how long the game then lasts.
    fates: FxHashMap<(Part, Player), (Fate, u32)>,
    pub options: Options,
    /// Its team, once it has needed one.
    team: Vec<Search>,
    /// The size of the team that it belongs to, and what the others are working on.
    members: u64,
    busy: Option<team::Busy>,
}

/// The memory of a table, with the larger one that it moves to if it is nearly full.
fn table_bytes<K, V>(table: &FxHashMap<K, V>) -> usize {
    let bytes = table.capacity() / 7 * 8 * (size_of::<(K, V)>() + 1);
    if table.len() + 1024 > table.capacity() { 3 * bytes } else { bytes }
}

impl Search {
    /// Fails unless the game is played on a board.
    pub fn new(game: &Game, options: &Options, budget: &Budget) -> Result<Search, Error> {
        let board =
            game.board().ok_or_else(|| Diagnostic::new("this game is not played on a board"))?;
        Ok(Search::of(Arc::new(Ruleset::new(game, board, options)), options, budget))
    }

    fn of(ruleset: Arc<Ruleset>, options: &Options, budget: &Budget) -> Search {
        Search {
            kernel: Kernel::new(ruleset.clone(), options),
            ruleset,
            meter: Meter::owning(budget.clone()),
            forms: Forms::new(),
            nimbers: nimbers::Nimbers::default(),
            values: FxHashMap::default(),
            facts: shared::Table::default(),
            cache: sums::Cache::default(),
            fates: FxHashMap::default(),
            options: options.clone(),
            team: Vec::new(),
            members: 1,
            busy: None,
        }
    }

    #[inline]
    fn recall(&self, hash: u128) -> Option<Fate> {
        [Fate::Win, Fate::Loss, Fate::Draw]
            .get(usize::from(self.facts.get(shared::key(hash))).wrapping_sub(1))
            .copied()
    }

    fn remember(&mut self, hash: u128, fate: Fate) {
        self.facts.insert(shared::key(hash), fate as u16 + 1);
    }

    /// Runs `method` with a quota of steps; `None` if they were not enough. A quota that is in
    /// force still holds, and is an error when it ends.
    pub fn within<T>(
        &mut self,
        quota: u64,
        method: impl FnOnce(&mut Search) -> Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        let outer = self.meter.limit(quota);
        let result = method(self);
        self.meter.restore(outer);
        match result {
            Err(Error::Stopped(Stop::Steps)) => Ok(self.meter.foresee(0).map(|()| None)?),
            result => result.map(Some),
        }
    }

    /// Fails if the tables have outgrown the budget.
    fn check_memory(&mut self) -> Result<(), Error> {
        let tables = table_bytes(&self.values) + table_bytes(&self.fates) + self.cache.bytes();
        let own = (tables + self.kernel.bytes()) as u64 + self.forms.bytes();
        let shared = self.nimbers.bytes() + self.facts.bytes() / 2 * 5;
        Ok(self.meter.hold(self.members * own + shared as u64)?)
    }

    fn moves(&mut self, part: Part, player: Player) -> Result<Moves, Error> {
        self.check_memory()?;
        self.kernel.moves(part, player, &self.meter)
    }

    /// Runs a recursion that remembers its answers, so that the call stack stays shallow.
    fn unwound<Task, T>(
        &mut self,
        task: Task,
        recurse: impl Fn(&mut Search, &Task) -> Result<T, Unwind<Task>>,
    ) -> Result<T, Error> {
        let mut pending = Vec::new();
        loop {
            match recurse(self, pending.last().unwrap_or(&task)) {
                Ok(answer) if pending.pop().is_none() => return Ok(answer),
                Ok(_) => {}
                Err(Unwind::Deep(deeper)) => pending.push(deeper),
                Err(Unwind::Failed(error)) => return Err(error),
            }
        }
    }

    /// The parts of a position that exists and has not ended.
    pub fn parts(&mut self, grid: &Grid) -> Result<Vec<Term>, Error> {
        self.kernel.parts(grid, &self.meter)
    }

    /// The fate of `mover` in a sum of parts, and where there are cycles how long it takes.
    pub fn fate(&mut self, terms: &[Term], mover: Player) -> Result<(Fate, u32), Error> {
        let mover = self.ruleset.mover(mover);
        let wins = match (self.ruleset.normal, self.ruleset.partizan) {
            (true, true) => self.wins_sum(terms, mover)?,
            (true, false) => !self.is_zero(terms)?,
            _ if self.ruleset.rank.is_some() => {
                return Ok((self.whole_fate(terms[0].part, mover)?, 0));
            }
            _ => return self.retrograde(terms[0].part, mover),
        };
        Ok((if wins { Fate::Win } else { Fate::Loss }, 1))
    }

    /// [`Search::fate`] for any position that exists.
    pub fn fate_of(&mut self, grid: &Grid, mover: Player) -> Result<(Fate, u32), Error> {
        if let Some(verdict) = plain::verdict(&self.ruleset, grid, self.meter.budget())? {
            return Ok((verdict.fate(mover), 0));
        }
        let terms = self.parts(grid)?;
        self.fate(&terms, mover).map(|(fate, length)| (fate, length.saturating_add(1)))
    }

    /// The value of a sum of parts under normal play.
    pub fn value(&mut self, terms: &[Term]) -> Result<Value, Error> {
        if self.ruleset.partizan {
            self.form(terms)
        } else {
            let size = self.grundy(terms)?;
            Ok(self.forms.nimber(size.into()))
        }
    }

    /// A value as data: a Grundy value if the game is impartial.
    pub fn describe(&self, value: Value) -> Result<BoardValue, Error> {
        if let Some(size) = self.forms.as_nimber(value).filter(|_| !self.ruleset.partizan) {
            return Ok(BoardValue::Grundy(size));
        }
        let heat = self.forms.heat(value, &self.meter)?;
        Ok(BoardValue::Form(Form {
            notation: self.forms.notation(value),
            braces: self.forms.braces(value),
            mean: heat.mean.to_string(),
            temperature: heat.temperature.to_string(),
        }))
    }

    /// The fate of a player who has no move.
    pub fn stuck(&self) -> Fate {
        if self.ruleset.misere { Fate::Win } else { Fate::Loss }
    }
}
