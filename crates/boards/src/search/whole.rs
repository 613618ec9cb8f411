//! The fate of a whole position, where play ends but parts have no values: misère play, endings.
//!
//! Depth first, with a table. Options that have ended or are in the table go first.

use lastmove_rules::{Error, Fate, Player};

use super::{MAX_DEPTH, Search, Unwind};
use crate::kernel::{Part, Term};

type Task = (Part, Player);

impl Search {
    pub(super) fn whole_fate(&mut self, part: Part, mover: Player) -> Result<Fate, Error> {
        self.unwound((part, mover), |search, &task| search.whole_fate_at(task, 0))
    }

    fn hash_of_task(&self, (part, mover): Task) -> u128 {
        self.kernel.hash(part).wrapping_mul(1 + 2 * mover as u128)
    }

    fn recorded(&self, task: Task) -> Option<Fate> {
        let ended = task.0.verdict().map(|verdict| verdict.fate(task.1));
        ended.or_else(|| self.recall(self.hash_of_task(task)))
    }

    fn whole_fate_at(&mut self, task: Task, depth: u32) -> Result<Fate, Unwind<Task>> {
        if let Some(fate) = self.recorded(task) {
            return Ok(fate);
        }
        if depth > MAX_DEPTH {
            return Err(Unwind::Deep(task));
        }
        let moves = self.moves(task.0, task.1)?;
        let opponent = self.ruleset.mover(task.1.other());
        let named = |terms: &[Term]| (terms[0], self.hash_of_task((terms[0].part, opponent)));
        let options: Vec<(Term, u128)> = moves.iter().map(named).collect();
        let mut best = if options.is_empty() { self.stuck() } else { Fate::Loss };
        let wins =
            options.iter().any(|own| self.recorded((own.0.part, opponent)) == Some(Fate::Loss))
                || self.any(
                    &options,
                    |own| (own.1 as u64, own.0.cells),
                    |search, own| {
                        let fate = search.whole_fate_at((own.0.part, opponent), depth + 1)?;
                        best = if fate == Fate::Draw { fate } else { best };
                        Ok::<_, Unwind<Task>>(fate == Fate::Loss)
                    },
                )?;
        let fate = if wins { Fate::Win } else { best };
        self.remember(self.hash_of_task(task), fate);
        Ok(fate)
    }
}
