//! Who wins a partizan sum under normal play, without its value.
//!
//! Parts that are small or already valued are added into one canonical form, and a part cancels
//! its negative. After each move the sum is negated, so Left is always to move. The search stops at
//! the first winning move. It tries the table first, and then the moves that do most for the mover's
//! mobility against the opponent's.
//!
//! The table knows a sum by the sum of its parts' hashes, so an option is looked up without being built.

use std::sync::Arc;

use lastmove_rules::Player::Left;
use lastmove_rules::{Error, Fate, Player};
use lastmove_values::Value;
use rustc_hash::FxHashMap;

use super::shared::key;
use super::{MAX_DEPTH, Search, Unwind};
use crate::kernel::{Part, Term, hash_of};

/// A part with at most this many cells that can change is valued.
const SMALL: u32 = 8;
/// The options of so many parts are kept.
const KEPT: usize = 1 << 13;

/// A sum of parts and a value.
#[derive(Clone)]
struct State {
    /// The parts without values, sorted.
    terms: Vec<Term>,
    rest: Value,
}

/// What a search needs to know of some parts. It adds up as they do.
#[derive(Clone, Copy, Debug, Default)]
struct Summary {
    /// The hashes of the parts that differ from their negatives, and of the others.
    odd: u128,
    even: u128,
    /// Left's placements less Right's, both together, and the cells.
    lead: i64,
    size: i64,
    cells: u32,
}

impl Summary {
    fn plus(self, other: Summary) -> Summary {
        Summary {
            odd: self.odd.wrapping_add(other.odd),
            even: self.even ^ other.even,
            lead: self.lead + other.lead,
            size: self.size + other.size,
            cells: self.cells.saturating_add(other.cells),
        }
    }

    fn negated(self) -> Summary {
        Summary { odd: self.odd.wrapping_neg(), lead: -self.lead, ..self }
    }
}

/// Left's options in a part, each negated: its parts without values, their summary, and the rest.
#[derive(Debug, Default)]
struct Choices {
    terms: Vec<Term>,
    all: Vec<(std::ops::Range<usize>, Summary, Value)>,
}

/// What one search keeps for itself.
#[derive(Debug, Default)]
pub(super) struct Cache {
    choices: Vec<Option<(Part, Arc<Choices>)>>,
    choice_bytes: usize,
    hashes: FxHashMap<Value, u128>,
}

impl Cache {
    pub fn bytes(&self) -> usize {
        self.choice_bytes + 64 * self.hashes.len()
    }
}

impl Choices {
    fn bytes(&self) -> usize {
        size_of_val(&self.terms[..]) + size_of_val(&self.all[..])
    }
}

/// An option: the part that is moved in and the choice there, or else a move in the rest.
struct Next {
    by: Option<(usize, usize)>,
    rest: Value,
    hash: u128,
    cells: u32,
    rank: i64,
}

impl Search {
    pub(super) fn wins_sum(&mut self, terms: &[Term], mover: Player) -> Result<bool, Error> {
        let turned = terms.iter().map(|term| term.negated_if(mover != Left));
        let (small, large): (Vec<Term>, Vec<Term>) = turned.partition(|term| self.is_small(term));
        let state = State { terms: reduced(large), rest: self.form(&small)? };
        self.unwound(state, |search, state| search.wins(state, 0))
    }

    /// How early a search would try a move by `mover` to these parts: the less, the earlier.
    pub fn rank(&mut self, terms: &[Term], mover: Player) -> Result<i64, Error> {
        if !(self.ruleset.normal && self.ruleset.partizan) {
            return Ok(terms.iter().map(|term| super::grundy::weight(term) as i64).sum());
        }
        let turned = terms.iter().map(|term| term.negated_if(mover == Left));
        let (small, large): (Vec<Term>, Vec<Term>) = turned.partition(|term| term.cells <= SMALL);
        let rest = self.form(&small)?;
        Ok(self.rank_of(self.summary(&large), rest))
    }

    /// The same for a move by Right.
    fn rank_of(&self, parts: Summary, rest: Value) -> i64 {
        let [left, right] = self.forms.scaled_stops(rest).map(|stop| stop >> 28);
        if parts.cells == 0 { i64::MIN } else { 8 * (left + right + 8 * parts.lead) + parts.size }
    }

    fn is_small(&self, term: &Term) -> bool {
        term.cells <= SMALL || self.has_form(term.part)
    }

    fn summary(&self, terms: &[Term]) -> Summary {
        terms.iter().fold(Summary::default(), |sum, term| {
            let (hash, [left, right]) = (self.kernel.hash(term.part), term.mobility.map(i64::from));
            let odd = if term.part.is_negated() { hash.wrapping_neg() } else { hash };
            let (odd, even) = if term.is_own_negative { (0, hash) } else { (odd, 0) };
            sum.plus(Summary {
                odd,
                even,
                lead: left - right,
                size: left + right,
                cells: term.cells,
            })
        })
    }

    /// A hash that depends on the value alone, and not on the store that holds it.
    fn value_hash(&mut self, value: Value) -> Result<u128, Error> {
        let mut pending = Vec::new();
        loop {
            let top = pending.last().copied().unwrap_or(value);
            if let Some(&hash) = self.cache.hashes.get(&top) {
                if pending.pop().is_none() {
                    return Ok(hash);
                }
                continue;
            }
            let (mut words, before) = (vec![0; 4], pending.len());
            match self.forms.as_number(top) {
                Some(number) => words.extend(number.to_string().bytes().map(u64::from)),
                None => {
                    for (side, player) in words.chunks_mut(2).zip(Player::BOTH) {
                        let options = self.forms.options(top, player, &self.meter)?;
                        pending.extend(
                            options.iter().filter(|&own| !self.cache.hashes.contains_key(own)),
                        );
                        let known = options.iter().filter_map(|own| self.cache.hashes.get(own));
                        side.copy_from_slice(
                            &key(known.fold(0, |sum, &own| own.wrapping_add(sum))),
                        );
                    }
                }
            }
            if pending.len() == before {
                self.cache.hashes.insert(top, hash_of(&words));
            }
        }
    }

    fn hash(&mut self, parts: Summary, rest: Value) -> Result<u128, Error> {
        Ok(parts.odd.wrapping_add(parts.even ^ self.value_hash(rest)?))
    }

    fn choices(&mut self, part: Part) -> Result<Arc<Choices>, Error> {
        let place = (self.kernel.hash(part) as usize ^ usize::from(part.is_negated())) % KEPT;
        self.cache.choices.resize(KEPT, None);
        if let Some((_, known)) = self.cache.choices[place].as_ref().filter(|own| own.0 == part) {
            return Ok(known.clone());
        }
        let moves = self.moves(part, Left)?;
        let mut choices = Choices {
            terms: Vec::with_capacity(moves.len()),
            all: Vec::with_capacity(moves.len()),
        };
        for terms in moves.iter() {
            let (first, mut rest) = (choices.terms.len(), Value::ZERO);
            for term in terms.iter().map(|term| term.negated_if(true)) {
                if self.is_small(&term) {
                    let value = self.part_form(term.part)?;
                    rest = self.forms.add(rest, value, &self.meter)?;
                } else {
                    choices.terms.push(term);
                }
            }
            choices.all.push((
                first..choices.terms.len(),
                self.summary(&choices.terms[first..]),
                rest,
            ));
        }
        let choices = Arc::new(choices);
        let old = self.cache.choices[place].replace((part, choices.clone()));
        self.cache.choice_bytes += choices.bytes();
        self.cache.choice_bytes -= old.map_or(0, |old| old.1.bytes());
        Ok(choices)
    }

    /// Whether Left wins by starting.
    fn wins(&mut self, state: &State, depth: u32) -> Result<bool, Unwind<State>> {
        if state.terms.is_empty() {
            return Ok(self.forms.fate(state.rest, Left, &self.meter)? == Fate::Win);
        }
        let hash = self.hash(self.summary(&state.terms), state.rest)?;
        if let Some(fate) = self.recall(hash) {
            return Ok(fate == Fate::Win);
        }
        if depth > MAX_DEPTH {
            return Err(Unwind::Deep(state.clone()));
        }
        self.check_memory()?;
        let choices = state.terms.iter().map(|term| self.choices(term.part));
        let choices: Vec<Arc<Choices>> = choices.collect::<Result<_, _>>()?;
        let wins = match self.open_options(state, &choices)? {
            None => true,
            Some(open) => self.any(
                &open,
                |next| (next.hash as u64, next.cells),
                |search, next| {
                    let others = state
                        .terms
                        .iter()
                        .enumerate()
                        .filter(|own| next.by.is_none_or(|by| by.0 != own.0));
                    let mut terms: Vec<Term> = others.map(|own| own.1.negated_if(true)).collect();
                    if let Some((part, choice)) = next.by {
                        terms.extend(&choices[part].terms[choices[part].all[choice].0.clone()]);
                    }
                    search
                        .wins(&State { terms: reduced(terms), rest: next.rest }, depth + 1)
                        .map(|wins| !wins)
                },
            )?,
        };
        self.remember(hash, if wins { Fate::Win } else { Fate::Loss });
        Ok(wins)
    }

    /// The options that are not settled, the most promising first; `None` if one is known to win.
    fn open_options(
        &mut self,
        state: &State,
        choices: &[Arc<Choices>],
    ) -> Result<Option<Vec<Next>>, Error> {
        let count = choices.iter().map(|own| own.all.len()).sum::<usize>();
        self.meter.spend(4 + count + state.terms.len().pow(2) / 8)?;
        self.meter.fits(
            (count * size_of::<Next>() + size_of_val(&state.terms[..])) * MAX_DEPTH as usize,
        )?;
        let (mut open, rest) =
            (Vec::with_capacity(count + 4), self.forms.negate(state.rest, &self.meter)?);
        let mut add = |search: &mut Search, by, parts: Summary, rest: Value| -> Result<(), Error> {
            let hash = search.hash(parts, rest)?;
            search.facts.prefetch(key(hash));
            open.push(Next {
                by,
                rest,
                hash,
                cells: parts.cells,
                rank: search.rank_of(parts, rest),
            });
            Ok(())
        };
        for (index, term) in state.terms.iter().enumerate() {
            if index > 0 && state.terms[index - 1].part == term.part {
                continue;
            }
            let others =
                self.summary(&state.terms[..index]).plus(self.summary(&state.terms[index + 1..]));
            for (choice, &(_, parts, value)) in choices[index].all.iter().enumerate() {
                let rest = self.forms.add(rest, value, &self.meter)?;
                add(self, Some((index, choice)), others.negated().plus(parts), rest)?;
            }
        }
        let parts = self.summary(&state.terms).negated();
        for option in self.forms.options(rest, Player::Right, &self.meter)? {
            add(self, None, parts, option)?;
        }
        let mut wins = false;
        open.retain(|next| {
            self.recall(next.hash).inspect(|&fate| wins |= fate == Fate::Loss).is_none()
        });
        open.sort_by_key(|next| next.rank);
        Ok((!wins).then_some(open))
    }
}

/// The terms in order, less those that cancel.
fn reduced(mut terms: Vec<Term>) -> Vec<Term> {
    terms.sort_unstable_by_key(|term| (term.part.plain(), term.part));
    let mut kept = 0;
    for place in 0..terms.len() {
        if kept > 0 && terms[kept - 1].part == terms[place].negated_if(true).part {
            kept -= 1;
        } else {
            terms[kept] = terms[place];
            kept += 1;
        }
    }
    terms.truncate(kept);
    terms
}
