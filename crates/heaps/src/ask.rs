//! Who wins a sum of heaps, and with which moves.

use std::collections::BTreeSet;
use std::sync::Arc;

use lastmove_rules::{Budget, Diagnostic, Error, Fate, Game, Outcome, Player, Stop};
use lastmove_values::Value;
use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

use crate::grundy::Grundy;
use crate::misere::Misere;
use crate::partizan::{self, Canonical, Fates};
use crate::proof::Proof;
use crate::rules::Rules;
use crate::search::{Search, Sequence};
use crate::singles::{Singles, distinct};
use crate::solve::WITHOUT_THEOREM;
use crate::{Options, find};

/// The most winning moves that are listed.
pub(crate) const MOST_MOVES: usize = 100;

/// Up to this heap, a table is quicker than a search of the heaps that play reaches.
const NEAR: u32 = 1 << 17;

/// A move after which the opponent loses.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WinningMove {
    /// Who makes it; `None` in an impartial game.
    pub mover: Option<Player>,
    /// The rule's label with its variables filled in, if it has one.
    pub label: Option<String>,
    /// The heaps afterwards: the parts, ascending, stand where the heap stood. Zeros are left out.
    pub to: Vec<BigInt>,
}

/// The verdict on a position.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer {
    /// The fate of each player who might start.
    pub fates: [Fate; 2],
    /// The outcome class.
    pub outcome: Outcome,
    /// The Grundy value, in impartial normal play.
    pub grundy: Option<BigInt>,
    /// The canonical form, in partizan normal play, unless it is too long to print.
    pub value: Option<String>,
    /// At most 100 winning moves, which lead to different positions for each mover. A mover who
    /// wins, and has a move, has at least one here.
    pub winning_moves: Vec<WinningMove>,
    /// Whether there is no other winning move.
    pub all_moves_listed: bool,
    /// The period that it rests on, unless every heap that matters was computed.
    pub proof: Option<Arc<Proof>>,
}

/// Solves the sum of `heaps`, which may have any size if a period is `known` or is proved now.
pub fn ask(
    game: &Game,
    heaps: &[BigInt],
    known: &[Arc<Proof>],
    budget: &Budget,
) -> Result<Answer, Error> {
    if let Some(heap) = heaps.iter().find(|heap| heap.is_negative()) {
        return Err(Diagnostic::new(format!("a heap cannot be negative, but one is {heap}")).into());
    }
    let heaps: Vec<BigInt> = heaps.iter().filter(|heap| heap.is_positive()).cloned().collect();
    let rules = Rules::new(game, budget)?;
    let answer = Answer {
        fates: [Fate::Loss; 2],
        outcome: Outcome::P,
        grundy: None,
        value: None,
        winning_moves: Vec::new(),
        all_moves_listed: true,
        proof: None,
    };
    let mut question = Question { rules: &rules, heaps: &heaps, known, budget, answer };
    let has_fates = heaps.len() == 1 && rules.provable().is_some() && !rules.may_split();
    let is_tabulated =
        matches!(&heaps[..], [heap] if *heap <= (NEAR << 8).into()) && !rules.may_split();
    match (game.misere, game.partizan) {
        (false, false) => question.by_grundy_values()?,
        // The outcomes of single heaps repeat, even where their canonical forms grow for ever.
        (false, true) if has_fates => {
            let is_far = heaps[0] > WITHOUT_THEOREM.0.into();
            match question.by_canonical_forms(WITHOUT_THEOREM.1 >> if is_far { 4 } else { 0 }) {
                Err(Error::Stopped(Stop::Steps | Stop::Memory)) => question.by_fates(),
                result => result,
            }?;
        }
        (false, true) => question.by_canonical_forms(u64::MAX)?,
        (true, _) if has_fates => question.by_fates()?,
        (true, _) if is_tabulated => match question.by_fates() {
            Err(Error::Input(_) | Error::Stopped(Stop::Memory)) => question.by_search(),
            result => result,
        }?,
        (true, _) => question.by_search()?,
    }
    let Answer { fates: [left, right], .. } = question.answer;
    Ok(Answer { outcome: Outcome::of(left, right), ..question.answer })
}

/// What a move leaves of a heap, ascending.
pub(crate) type Parts = Vec<BigInt>;

struct Question<'a> {
    rules: &'a Rules<'a>,
    heaps: &'a [BigInt],
    known: &'a [Arc<Proof>],
    budget: &'a Budget,
    answer: Answer,
}

impl Question<'_> {
    /// Lists the winning moves. `find` gives those of a mover in the heap with an index: all, or
    /// more than [`MOST_MOVES`] different ones.
    fn list(
        &mut self,
        mut find: impl FnMut(usize, Player) -> Result<Vec<Parts>, Error>,
    ) -> Result<(), Error> {
        let fates = self.answer.fates;
        let movers =
            self.rules.movers().iter().filter(|&&mover| fates[mover as usize] == Fate::Win);
        let mut lists = Vec::new();
        for &mover in movers {
            let (mut moves, mut seen) = (Vec::new(), BTreeSet::new());
            for (index, heap) in self.heaps.iter().enumerate() {
                if moves.len() <= MOST_MOVES && seen.insert(heap) {
                    let found = find(index, mover)?;
                    moves.extend(found.into_iter().map(|found| (mover, index, found)));
                }
            }
            lists.push(moves);
        }
        // Each of two winners is sure of half the list.
        let second = lists.get(1).map_or(0, Vec::len).min(MOST_MOVES / 2);
        self.answer.all_moves_listed &= lists.iter().map(Vec::len).sum::<usize>() <= MOST_MOVES;
        lists.iter_mut().take(1).for_each(|first| first.truncate(MOST_MOVES - second));
        for (mover, index, parts) in lists.into_iter().flatten().take(MOST_MOVES) {
            self.answer.winning_moves.push(WinningMove {
                mover: self.rules.game.partizan.then_some(mover),
                label: self.rules.heaps.label(&self.heaps[index], mover, &parts),
                to: replace(self.heaps, index, &parts),
            });
        }
        Ok(())
    }

    /// Computes `sequence` as far as the largest heap.
    fn tabulate(&mut self, sequence: &mut dyn Sequence, most_work: u64) -> Result<Singles, Error> {
        let mut search = Search::new(self.rules, &Options::default());
        let largest = self.heaps.iter().max().unwrap_or(&BigInt::ZERO);
        search.most_work = most_work;
        self.answer.proof = search.reach(sequence, largest, self.known, self.budget)?;
        Ok(Singles::table(sequence.values().to_vec(), search.proved))
    }

    fn by_grundy_values(&mut self) -> Result<(), Error> {
        let Question { rules, heaps, budget, .. } = *self;
        let mut grundy = Grundy::new(rules, &Options::default(), budget);
        let singles = if grundy.has_fast_moves() || rules.codes.is_some() {
            self.tabulate(&mut grundy, u64::MAX)?
        } else {
            // A table may have a fault at a heap that play does not reach.
            let is_near = heaps.iter().all(|heap| *heap <= NEAR.into());
            match is_near.then(|| self.tabulate(&mut grundy, u64::MAX)) {
                None | Some(Err(Error::Input(_))) => {
                    Singles::reachable_grundy_values(rules, heaps, budget)
                }
                Some(table) => table,
            }?
        };
        let total = heaps.iter().fold(BigInt::ZERO, |sum, heap| sum ^ singles.value(heap));
        self.answer.fates = [if total.is_positive() { Fate::Win } else { Fate::Loss }; 2];
        let mut complete = true;
        self.list(|index, mover| {
            let n = &heaps[index];
            let wanted = &total ^ singles.value(n);
            if let Some((code, period)) = singles.rising(rules, n) {
                complete &= code.most_heaps() == 1;
                let found = find::with_value(code, period, n, &wanted, budget)?;
                return Ok(distinct(found));
            }
            let Some(wanted) = wanted.to_u64() else { return Ok(Vec::new()) };
            let test = |values: &[u64]| Ok(values.iter().fold(0, |sum, v| sum ^ v) == wanted);
            singles.moves(rules, n, mover, budget, test)
        })?;
        self.answer.all_moves_listed &= complete;
        self.answer.grundy = Some(total);
        Ok(())
    }

    fn by_canonical_forms(&mut self, most_work: u64) -> Result<(), Error> {
        let Question { rules, heaps, budget, .. } = *self;
        let mut canonical = Canonical::new(rules, budget);
        let singles = if rules.codes.is_some() {
            self.tabulate(&mut canonical, most_work)?
        } else {
            Singles::reachable_forms(rules, &mut canonical, heaps, budget)?
        };
        let numbers: Vec<u32> =
            heaps.iter().map(|heap| singles.value(heap).to_u32().unwrap_or(0)).collect();
        let total = canonical.sum(Value::ZERO, numbers.iter().copied())?;
        for mover in Player::BOTH {
            self.answer.fates[mover as usize] = canonical.fate(total, mover)?;
        }
        self.answer.value = canonical.forms.notation(total);
        self.list(|index, mover| {
            let others = numbers[..index].iter().chain(&numbers[index + 1..]).copied();
            let others = canonical.sum(Value::ZERO, others)?;
            singles.moves(rules, &heaps[index], mover, budget, |numbers| {
                let sum = canonical.sum(others, numbers.iter().map(|&n| n as u32))?;
                Ok(canonical.fate(sum, mover.other())? == Fate::Loss)
            })
        })
    }

    /// One heap, which no move splits.
    fn by_fates(&mut self) -> Result<(), Error> {
        let Question { rules, heaps, budget, .. } = *self;
        let singles = self.tabulate(&mut Fates::new(rules), u64::MAX)?;
        let wins = |heap: &BigInt| singles.value(heap).to_u32().unwrap_or(0);
        self.answer.fates = Player::BOTH.map(|mover| partizan::fate(wins(&heaps[0]), mover));
        self.list(|_, mover| {
            singles.moves(rules, &heaps[0], mover, budget, |left| {
                let left = left.first().map_or_else(|| wins(&BigInt::ZERO), |&left| left as u32);
                Ok(partizan::fate(left, mover.other()) == Fate::Loss)
            })
        })
    }

    fn by_search(&mut self) -> Result<(), Error> {
        let Question { rules, heaps, budget, .. } = *self;
        let mut misere = Misere::new(rules);
        for mover in Player::BOTH {
            let wins = misere.wins(heaps, mover, budget)?;
            self.answer.fates[mover as usize] = if wins { Fate::Win } else { Fate::Loss };
        }
        self.list(|index, mover| {
            interpreted(rules, &heaps[index], mover, budget, |parts| {
                Ok(!misere.wins(&replace(heaps, index, parts), mover.other(), budget)?)
            })
        })
    }
}

fn replace(heaps: &[BigInt], index: usize, parts: &[BigInt]) -> Vec<BigInt> {
    [&heaps[..index], parts, &heaps[index + 1..]].concat()
}

/// The different options of heap `n` that pass `test`, up to one more than [`MOST_MOVES`].
pub(crate) fn interpreted(
    rules: &Rules<'_>,
    n: &BigInt,
    mover: Player,
    budget: &Budget,
    mut test: impl FnMut(&[BigInt]) -> Result<bool, Error>,
) -> Result<Vec<Parts>, Error> {
    let mut found: Vec<Parts> = Vec::new();
    rules.interpreter.each(n, mover, budget, |parts| {
        if test(parts)? {
            let mut parts = parts.to_vec();
            parts.sort();
            if !found.contains(&parts) {
                found.push(parts);
            }
        }
        Ok(found.len() <= MOST_MOVES)
    })?;
    Ok(found)
}
