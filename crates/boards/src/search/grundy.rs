//! Grundy values, without working out those of most subpositions.
//!
//! The question is always whether a part has value `k`, that is, whether the part plus a Nim heap
//! of `k` is a loss. One option of value `k` refutes it, so most options are never visited. In a
//! sum, all parts but the largest are valued exactly and added to the heap (Lemoine and Viennot,
//! "Nimbers are inevitable", 2012). Options that the table settles go first, then the smallest.

use lastmove_rules::Player;

use super::{MAX_DEPTH, Search, Unwind};
use crate::kernel::{Part, Term};
use crate::meter::Halt;

/// What is known of a part's value: the value with the top bit set, or else a bit for each small
/// value that it does not have.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Known(u32);

impl Known {
    const EXACT: u32 = 1 << 31;
    /// The values that can be ruled out one by one.
    const SMALL: u32 = 31;

    fn value(self) -> Option<u32> {
        (self.0 & Known::EXACT != 0).then_some(self.0 & !Known::EXACT)
    }

    fn is(self, k: u32) -> Option<bool> {
        match self.value() {
            Some(value) => Some(value == k),
            None => (k < Known::SMALL && self.0 >> k & 1 == 1).then_some(false),
        }
    }

    /// Lowers the cost of a part that is likely to have value `k`, as other values are ruled out.
    fn discount(self, cost: u64, k: u32) -> u64 {
        let lower_left = (!self.0 & ((1 << k.min(Known::SMALL)) - 1)).count_ones();
        cost * u64::from(16 + lower_left) / u64::from(16 + 2 * self.0.count_ones())
    }

    fn rule_out(&mut self, k: u32) {
        if k < Known::SMALL {
            self.0 |= 1 << k;
        }
    }
}

/// A part, and the value in question; `None` asks for the value itself.
type Task = (Part, Option<u32>);

/// An option that the table does not settle.
struct Open {
    cost: u64,
    index: usize,
}

impl Search {
    /// The Grundy value of a sum of parts.
    pub(super) fn grundy(&mut self, terms: &[Term]) -> Result<u32, Halt> {
        terms
            .iter()
            .try_fold(0, |sum, term| Ok(sum ^ self.answer((term.part, None))?.0 & !Known::EXACT))
    }

    /// Whether a sum of parts is a loss for the player to move.
    pub(super) fn is_zero(&mut self, terms: &[Term]) -> Result<bool, Halt> {
        // Equal parts cancel.
        let mut terms = terms.to_vec();
        terms.sort_unstable_by_key(|term| (term.cells, term.part));
        let odd = terms.chunk_by(|a, b| a.part == b.part).filter(|equal| equal.len() % 2 == 1);
        let terms: Vec<_> = odd.map(|equal| equal[0]).collect();
        let Some((largest, rest)) = terms.split_last() else { return Ok(true) };
        let k = self.grundy(rest)?;
        Ok(self.answer((largest.part, Some(k)))?.is(k) == Some(true))
    }

    fn answer(&mut self, task: Task) -> Result<Known, Halt> {
        self.unwound(task, |search, &task| search.learn(task, 0))
    }

    fn known(&self, part: Part) -> Known {
        self.nimbers.get(&part).copied().unwrap_or_default()
    }

    /// Learns enough about a part to answer the task.
    fn learn(&mut self, (part, asked): Task, depth: u32) -> Result<Known, Unwind<Task>> {
        let mut known = self.known(part);
        if known.value().is_some() || asked.is_some_and(|k| known.is(k).is_some()) {
            return Ok(known);
        }
        if depth > MAX_DEPTH {
            return Err(Unwind::Deep((part, asked)));
        }
        let asked = asked.filter(|&k| k < Known::SMALL);
        let moves = self.moves(part, Player::Left)?;
        let mut open = Vec::with_capacity(moves.len());
        // The values of the options that are settled, and large.
        let mut large = Vec::new();
        let mut refuted = false;
        for (index, terms) in moves.iter().enumerate() {
            let (mut sum, mut unknown, mut last, mut cost) = (0, 0, Known::default(), 0);
            for term in terms {
                let entry = self.known(term.part);
                if let Some(value) = entry.value() {
                    sum ^= value;
                } else {
                    (unknown, last) = (unknown + 1, entry);
                    cost += weight(term);
                }
            }
            match asked {
                _ if unknown == 0 && sum >= Known::SMALL => large.push(sum),
                _ if unknown == 0 => known.rule_out(sum),
                Some(k) if unknown == 1 && last.is(k ^ sum).is_some() => {
                    open.push(Open { cost: cost | 1 << 63, index });
                }
                Some(k) if unknown == 1 => {
                    open.push(Open { cost: last.discount(cost, k ^ sum), index })
                }
                _ => open.push(Open { cost, index }),
            }
            refuted = asked.is_some_and(|k| known.is(k).is_some());
            if refuted {
                break;
            }
        }
        if !refuted {
            open.sort_unstable_by_key(|open| (open.cost, open.index));
            large.sort_unstable();
            // The value asked for goes first; the others are ruled out from 0 up.
            for (round, k) in asked.into_iter().chain(0..).enumerate() {
                let mut reached = known.is(k).is_some() || large.binary_search(&k).is_ok();
                let first = asked.is_some() && round == 0;
                if first || asked != Some(k) {
                    for option in &open {
                        reached =
                            reached || self.has_value(moves.get(option.index), k, depth + 1)?;
                    }
                }
                if reached {
                    known.rule_out(k);
                } else if !first {
                    known = Known(Known::EXACT | k);
                }
                if reached == first {
                    break;
                }
            }
        }
        self.nimbers.insert(part, known);
        Ok(known)
    }

    fn has_value(&mut self, terms: &[Term], mut k: u32, depth: u32) -> Result<bool, Unwind<Task>> {
        self.meter.tick(1)?;
        let unknown = |term: &&Term| terms.len() == 1 || self.known(term.part).value().is_none();
        let largest = terms.iter().filter(unknown).max_by_key(|term| weight(term));
        for term in terms.iter().filter(|&term| largest.is_none_or(|l| !std::ptr::eq(l, term))) {
            k ^= self.learn((term.part, None), depth)?.0 & !Known::EXACT;
        }
        let Some(largest) = largest else { return Ok(k == 0) };
        Ok(self.learn((largest.part, Some(k)), depth)?.is(k) == Some(true))
    }
}

/// A guess at the work that a part takes.
fn weight(term: &Term) -> u64 {
    u64::from(term.mobility[0].saturating_add(term.cells).min(1 << 16)).pow(2)
}
