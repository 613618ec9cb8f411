//! Comparing a list of positions with a box.

use std::collections::{BTreeMap, BTreeSet};

use lastmove_rules::{Budget, Outcome};
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::{Check, Counterexample, Differences, Verdict};
use crate::bounds::exact;
use crate::error::refuse;
use crate::{Bounds, Error, Game, Position};

/// The memory that a difference takes, for each pile and besides.
const BYTES: (u128, u128) = (160, 200);

/// A question for [`Game::check_list`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct List {
    /// The positions of the box that are said to have the outcome.
    pub positions: Vec<Position>,
    /// The box.
    pub bounds: Bounds,
    /// The outcome.
    pub outcome: Outcome,
    /// Whether a position stands for every order of its piles. A difference is then named once.
    pub either_order: bool,
}

impl List {
    /// The claim that exactly these positions of a box are losing.
    pub fn new(positions: Vec<Position>, bounds: Bounds) -> List {
        List { positions, bounds, outcome: Outcome::P, either_order: false }
    }

    /// What a position is known by.
    fn key<T: Clone + Ord>(&self, numbers: &[T]) -> Vec<T> {
        let mut key = numbers.to_vec();
        if self.either_order {
            key.sort_unstable();
        }
        key
    }
}

impl Game {
    /// Compares a list with every position of a box, and names what is missing and what is extra.
    pub fn check_list(&self, list: &List, budget: &Budget) -> Result<Check, Error> {
        let extent = list.bounds.of(self)?;
        let table = self.table(&list.bounds, false, budget)?;
        let width = extent.names.len();
        // The box as it was asked for: a listed position beyond a pile's own bound is wrong.
        let asked = |pile: usize| &list.bounds.max[pile.min(list.bounds.max.len() - 1)];
        let mut listed: BTreeMap<Vec<u64>, (&[BigInt], bool)> = BTreeMap::new();
        let mut outside = Vec::new();
        for position in &list.positions {
            let Some(numbers) = position.numbers().filter(|numbers| numbers.len() == width) else {
                return refuse(
                    format!("the list has {position}, which is no position of this game"),
                    format!("each entry gives {}", extent.names.join(", ")),
                );
            };
            match numbers.iter().map(ToPrimitive::to_u64).collect::<Option<Vec<u64>>>() {
                Some(point) => drop(listed.entry(list.key(&point)).or_insert((numbers, false))),
                None => outside.push(numbers.to_vec()),
            }
        }

        let (mut missing, mut extra, mut named) = (Vec::new(), Vec::new(), BTreeSet::new());
        table.each(budget, |point| {
            let entry = if list.either_order {
                listed.get_mut(&list.key(point))
            } else {
                listed.get_mut(point)
            };
            let is_listed = entry.map(|entry| entry.1 = true).is_some();
            let is_wrong =
                table.outcome(point).is_some_and(|outcome| (outcome == list.outcome) != is_listed);
            if is_wrong && named.insert((is_listed, list.key(point))) {
                if is_listed { &mut extra } else { &mut missing }.push(exact(point));
                budget.fits(named.len() as u128 * (BYTES.0 * width as u128 + BYTES.1))?;
            }
            Ok::<(), Error>(())
        })?;
        for &(numbers, _) in listed.values().filter(|entry| !entry.1) {
            let is_inside = numbers
                .iter()
                .enumerate()
                .all(|(pile, n)| &extent.min[pile] <= n && n <= asked(pile));
            if is_inside { &mut extra } else { &mut outside }.push(numbers.to_vec());
        }

        let order = |numbers: &Vec<BigInt>| (numbers.iter().sum::<BigInt>(), numbers.clone());
        let least = missing.iter().chain(&extra).min_by_key(|numbers| order(numbers)).cloned();
        let [missing, extra, outside] = [missing, extra, outside].map(|mut part| {
            part.sort_by_cached_key(order);
            part.into_iter().map(|numbers| self.numbered(numbers)).collect()
        });
        let status = if table.is_settled() { Verdict::Proved } else { Verdict::Conjectured };
        let check = Check {
            differences: Some(Differences { missing, extra, outside }),
            stopped: table.stopped(),
            ..Check::new(status, list.outcome, &extent.names)
        };
        let Some(numbers) = least else { return Ok(check) };
        let outcome =
            table.outcome(&numbers.iter().filter_map(ToPrimitive::to_u64).collect::<Vec<_>>());
        let least = status == Verdict::Proved;
        Ok(check.refuted(Counterexample {
            position: self.numbered(numbers),
            outcome,
            start: None,
            least,
            quantified_up_to: None,
        }))
    }
}
