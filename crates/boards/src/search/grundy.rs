//! Grundy values, without working out those of most subpositions.
//!
//! The question is always whether a part has value `k`, that is, whether the part plus a Nim heap
//! of `k` is a loss. One option of value `k` refutes it, so most options are never visited. In a
//! sum, all parts but the largest are valued exactly and added to the heap (Lemoine and Viennot,
//! "Nimbers are inevitable", 2012). Options that the table settles go first, then the smallest.

use lastmove_rules::Error;

use super::nimbers::Known;
use super::shared::scatter;
use super::{MAX_DEPTH, Search, Unwind};
use crate::kernel::{Moves, Part, Term};

/// How many options are listed between the fetch of a slot and its use.
const LAG: usize = 3;

/// A part, and the value in question; `None` asks for the value itself.
type Task = (Part, Option<u32>);

/// An option that the table does not settle.
struct Open {
    cost: u64,
    index: usize,
}

/// What the table says of the first options of a part.
struct Survey {
    asked: Option<u32>,
    known: Known,
    seen: usize,
    open: Vec<Open>,
    /// The values of the options that are settled, and large.
    large: Vec<u32>,
}

impl Survey {
    /// Looks up the options before `end`, until one shows that the value is not that asked for.
    #[inline]
    fn refutes(&mut self, moves: &Moves, end: usize, look_up: impl Fn(Part) -> Known) -> bool {
        while self.asked.is_none_or(|k| self.known.is(k).is_none()) {
            if self.seen == end {
                return false;
            }
            let (mut sum, mut unknown, mut last, mut cost) = (0, 0, Known::default(), 0);
            for term in moves.get(self.seen) {
                let entry = look_up(term.part);
                if let Some(value) = entry.value() {
                    sum ^= value;
                } else {
                    (unknown, last) = (unknown + 1, entry);
                    cost += weight(term);
                }
            }
            let index = self.seen;
            match self.asked {
                _ if unknown == 0 && sum >= Known::SMALL => self.large.push(sum),
                _ if unknown == 0 => self.known.rule_out(sum),
                Some(k) if unknown == 1 && last.is(k ^ sum).is_some() => {
                    self.open.push(Open { cost: cost | 1 << 63, index });
                }
                Some(k) if unknown == 1 => {
                    self.open.push(Open { cost: last.discount(cost, k ^ sum), index })
                }
                _ => self.open.push(Open { cost, index }),
            }
            self.seen += 1;
        }
        true
    }
}

impl Search {
    /// The Grundy value of a sum of parts.
    pub(super) fn grundy(&mut self, terms: &[Term]) -> Result<u32, Error> {
        terms
            .iter()
            .try_fold(0, |sum, term| Ok(sum ^ self.answer((term.part, None))?.value().unwrap_or(0)))
    }

    /// Whether a sum of parts is a loss for the player to move.
    pub(super) fn is_zero(&mut self, terms: &[Term]) -> Result<bool, Error> {
        // Equal parts cancel.
        let mut terms = terms.to_vec();
        terms.sort_unstable_by_key(|term| (term.cells, term.part));
        let odd = terms.chunk_by(|a, b| a.part == b.part).filter(|equal| equal.len() % 2 == 1);
        let terms: Vec<_> = odd.map(|equal| equal[0]).collect();
        let Some((largest, rest)) = terms.split_last() else { return Ok(true) };
        let k = self.grundy(rest)?;
        Ok(self.answer((largest.part, Some(k)))?.is(k) == Some(true))
    }

    fn answer(&mut self, task: Task) -> Result<Known, Error> {
        self.unwound(task, |search, &task| search.learn(task, 0))
    }

    fn known(&self, part: Part) -> Known {
        self.nimbers.get(part, &self.kernel)
    }

    /// Learns enough about a part to answer the task.
    fn learn(&mut self, (part, asked): Task, depth: u32) -> Result<Known, Unwind<Task>> {
        let known = self.known(part);
        if known.value().is_some() || asked.is_some_and(|k| known.is(k).is_some()) {
            return Ok(known);
        }
        if depth > MAX_DEPTH {
            return Err(Unwind::Deep((part, asked)));
        }
        let asked = asked.filter(|&k| k < Known::SMALL);
        self.check_memory()?;
        let mut survey =
            Survey { asked, known, seen: 0, open: Vec::with_capacity(48), large: Vec::new() };
        let nimbers = &self.nimbers;
        // Each option is looked up some steps late, when its slots have come from memory.
        let moves = self.kernel.moves_until(part, &self.meter, |kernel, moves| {
            moves.get(moves.len() - 1).iter().for_each(|term| nimbers.prefetch(term.part));
            survey.refutes(moves, moves.len().saturating_sub(LAG), |part| nimbers.get(part, kernel))
        })?;
        let refuted = survey.refutes(&moves, moves.len(), |part| self.known(part));
        let Survey { mut known, mut open, mut large, .. } = survey;

        if !refuted {
            let name = |option: &Open| {
                let largest = moves.get(option.index).iter().max_by_key(|term| term.cells);
                largest.map_or((0, 0), |term| (term.part.name(), term.cells))
            };
            // Ties are broken alike everywhere, so that different parts lead to the same options.
            open.sort_unstable_by_key(|open| (open.cost, scatter(name(open).0), open.index));
            large.sort_unstable();
            // The value asked for goes first; the others are ruled out from 0 up.
            for (round, k) in asked.into_iter().chain(0..).enumerate() {
                let mut reached = known.is(k).is_some() || large.binary_search(&k).is_ok();
                let first = asked.is_some() && round == 0;
                if first || asked != Some(k) {
                    let has_value = |search: &mut Search, option: &Open| {
                        search.has_value(moves.get(option.index), k, depth + 1)
                    };
                    reached = reached || self.any(&open, name, has_value)?;
                }
                if reached {
                    known.rule_out(k);
                } else if !first {
                    known = Known::exactly(k);
                }
                if reached == first {
                    break;
                }
            }
        }
        self.nimbers.insert(part, known, &self.kernel);
        Ok(known)
    }

    fn has_value(&mut self, terms: &[Term], mut k: u32, depth: u32) -> Result<bool, Unwind<Task>> {
        self.meter.spend(1)?;
        let unknown = |term: &&Term| terms.len() == 1 || self.known(term.part).value().is_none();
        let largest = terms.iter().filter(unknown).max_by_key(|term| weight(term));
        for term in terms.iter().filter(|&term| largest.is_none_or(|l| !std::ptr::eq(l, term))) {
            k ^= self.learn((term.part, None), depth)?.value().unwrap_or(0);
        }
        let Some(largest) = largest else { return Ok(k == 0) };
        Ok(self.learn((largest.part, Some(k)), depth)?.is(k) == Some(true))
    }
}

/// A guess at the work that a part takes.
pub(super) fn weight(term: &Term) -> u64 {
    (u64::from(term.mobility[0]) + u64::from(term.cells)).min(1 << 12).pow(3)
}
