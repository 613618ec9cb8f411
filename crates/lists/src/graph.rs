//! The game's graph: by compiled code or on machine words where they do, and by the plain interpreter elsewhere.

use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

use lastmove_rules::{Budget, Cond, Error, Lists, Player, Standing, Verdict};

use crate::compiled::Compiled;
use crate::layout::{LARGE, Layout, spans};
use crate::machine::Machine;

/// So many positions take the machine on words as long as compiling the rules does.
const WARM_UP: u32 = 3000;

#[derive(Clone, Debug)]
pub(crate) struct Graph {
    pub rules: Lists,
    pub layout: Layout,
    /// The rows and rings that may be turned round without a change of fate.
    reversible: Vec<usize>,
    machine: Machine,
    /// The positions that are still to be expanded before the rules are compiled, if they ever are.
    pub warm_up: Option<u32>,
    compiled: Arc<[OnceLock<Option<Compiled>>; 2]>,
    /// Room for a mirror image.
    least: Vec<i64>,
}

impl Graph {
    pub fn new(rules: &Lists) -> Graph {
        let is_ordered =
            |&part: &usize| rules.shapes[part].collection.is_some_and(|own| own.is_ordered());
        let parts = (0..rules.shapes.len()).filter(is_ordered);
        Graph {
            rules: rules.without_twins(),
            layout: Layout::new(&rules.shapes),
            reversible: parts.filter(|&part| rules.is_reversible(part)).collect(),
            machine: Machine::default(),
            warm_up: Some(WARM_UP),
            compiled: Arc::default(),
            least: Vec::new(),
        }
    }

    pub fn work_under(&mut self, budget: &Budget) {
        self.machine.budget = budget.clone();
    }

    pub fn budget(&self) -> &Budget {
        &self.machine.budget
    }

    /// The one of its mirror images that stands for a position.
    pub fn representative(&mut self, words: &[i64]) -> Vec<i64> {
        represent(&self.layout, &self.reversible, words, &mut self.least).to_vec()
    }

    /// Whether a position that is within the parts' ranges passes `where`.
    pub fn exists(&mut self, words: &[i64]) -> Result<bool, Error> {
        if self.rules.exists == Cond::Bool(true) {
            return Ok(true);
        }
        match self
            .machine
            .enter(&self.layout.parts, words)
            .and_then(|()| self.machine.holds(&self.rules.exists))
        {
            Some(exists) => Ok(exists),
            None => {
                Ok(self.rules.standing(&self.layout.items(words), self.budget())?
                    != Standing::Absent)
            }
        }
    }

    /// The verdict, if the game is over. If it is not, `visit` sees the representative of each
    /// option until it gives true. It may see one twice.
    pub fn expand(
        &mut self,
        words: &[i64],
        mover: Player,
        mut visit: impl FnMut(&Layout, &[i64]) -> bool,
    ) -> Result<Option<Verdict>, Error> {
        let Graph { rules, layout, reversible, machine, warm_up, compiled, least } = self;
        let mut visit =
            |layout: &Layout, to: &[i64]| visit(layout, represent(layout, reversible, to, least));
        *warm_up = warm_up.map(|left| left.saturating_sub(1));
        if *warm_up == Some(0)
            && let Some(code) =
                compiled[mover as usize].get_or_init(|| Compiled::new(rules, &layout.parts, mover))
            && let Some((verdict, work)) = code.expand(words, &mut |to| visit(layout, to))
            && machine.spend(work).is_some()
        {
            return Ok(verdict);
        }
        let mut in_words = || {
            machine.enter(&layout.parts, words)?;
            for ending in &rules.endings {
                if machine.holds(&ending.when)? {
                    return Some(Some(ending.verdict));
                }
            }
            machine.each_move((rules, &layout.parts), words, mover, |to| visit(layout, to))?;
            Some(None)
        };
        if let Some(verdict) = in_words() {
            return Ok(verdict);
        }
        machine.budget.check()?;
        let position = layout.items(words);
        if let Standing::Ended(verdict) = rules.standing(&position, &machine.budget)? {
            return Ok(Some(verdict));
        }
        rules.each_move(&position, mover, &machine.budget, &mut |step| {
            let to = layout.words(&step.to);
            if visit(layout, &to) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        Ok(None)
    }
}

/// The least of a position's mirror images. `least` is room to work in.
fn represent<'a>(
    layout: &Layout,
    reversible: &[usize],
    words: &'a [i64],
    least: &'a mut Vec<i64>,
) -> &'a [i64] {
    // The words of large numbers are not in the order of the numbers.
    if reversible.is_empty() || words.iter().any(|&word| word >= LARGE) {
        return words;
    }
    least.clear();
    least.extend_from_slice(words);
    for (index, (part, span)) in spans(&layout.parts, words).enumerate() {
        if reversible.contains(&index) {
            let turned = &mut least[span.clone()];
            turned.reverse();
            turned.chunks_mut(part.width).for_each(<[i64]>::reverse);
            part.arrange(turned);
            if words[span.clone()] < *turned {
                turned.copy_from_slice(&words[span]);
            }
        }
    }
    least
}
