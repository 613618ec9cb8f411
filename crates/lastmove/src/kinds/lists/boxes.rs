//! Boxes of positions made of lists: their rows, their counts, and claims about them.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use itertools::Itertools;
use lastmove_lists::{Limits, Solver, each_in_box};
use lastmove_rules::{
    Budget, Collection, Diagnostic, Item, MOST_ELEMENTS, Meter, Outcome, Player, Shape, Stop,
};
use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive, Zero};

use super::{ListEngine, parts};
use crate::bounds::Extent;
use crate::count::Counter;
use crate::engine::Rows;
use crate::error::refuse;
use crate::family::Outcomes;
use crate::{Basis, Bounds, Counts, Error, Game, Method, Picture, Position, Row, Table};

/// The outcome of a position that exists.
pub(super) fn outcome(
    game: &Game,
    solver: &mut Solver,
    position: &[Item],
    budget: &Budget,
) -> Result<Outcome, Error> {
    let rules = game.rules();
    let first = solver.fate(position, rules.starter.unwrap_or(Player::Left), budget)?;
    let second =
        if rules.has_two_starts() { solver.fate(position, Player::Right, budget)? } else { first };
    Ok(Outcome::of(first, second))
}

impl ListEngine {
    fn limits(shapes: &[Shape], max: &[BigInt], length: Option<usize>) -> Result<Limits, Error> {
        let is_unbounded =
            |shape: &Shape| shape.collection.is_some_and(|own| own != Collection::Set);
        let length = match length {
            None if shapes.iter().any(is_unbounded) => {
                return refuse(
                    "a box of lists needs their greatest length",
                    "add `--length 4`, say",
                );
            }
            Some(length) if length > MOST_ELEMENTS => {
                return refuse(
                    format!("a list has at most {MOST_ELEMENTS} elements"),
                    "lower `--length`",
                );
            }
            length => length.unwrap_or(MOST_ELEMENTS),
        };
        Ok(Limits {
            max: max.iter().max().and_then(ToPrimitive::to_u64).ok_or(Stop::Memory)?,
            length,
        })
    }

    pub(super) fn each_row(
        &self,
        game: &Game,
        (bounds, grundy): (&Bounds, bool),
        budget: &Budget,
        visit: Rows<'_>,
    ) -> Result<Option<Stop>, Error> {
        let shapes = if bounds.of_starts { &self.rules.start_shapes } else { &self.rules.shapes };
        let extent = bounds.of(game)?;
        let limits = Self::limits(shapes, &extent.max, bounds.length)?;
        if grundy && !(game.has_grundy_values() && self.rules.endings.is_empty()) {
            let help = "they need normal play, the same moves for both players, and no endings";
            return refuse("this game has no Grundy values", help);
        }
        let is_inside = |(item, (min, max)): (&Item, (&BigInt, &BigInt))| {
            item.numbers().all(|number| number.abs() <= *max && (min.is_zero() || number >= min))
        };
        let meter = Meter::new(budget);
        let mut step = |values: &[Item]| {
            meter.spend(16)?;
            let is_wanted = values.iter().zip(extent.min.iter().zip(&extent.max)).all(is_inside);
            let Some(position) =
                self.located(values, bounds.of_starts, budget)?.filter(|_| is_wanted)
            else {
                return Ok(());
            };
            let (outcome, grundy) = self.with_solver(|solver| {
                let value = if grundy { solver.grundy(&position, &meter)? } else { None };
                Ok((Some(outcome(game, solver, &position, budget)?), value))
            })?;
            visit(Row { position: Position::Lists(values.to_vec()), outcome, grundy })
        };
        let mut result = Ok(());
        let _ = each_in_box(shapes, limits, &mut |values| {
            result = step(values);
            if result.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        match result {
            Err(Error::Stopped(stop)) => Ok(Some(stop)),
            result => result.map(|()| None),
        }
    }

    /// Who wins the lists of two small numbers, if a position is one list of naturals.
    pub(super) fn map_of_pairs(
        &self,
        game: &Game,
        budget: &Budget,
    ) -> Result<Option<Picture>, Error> {
        const SIDE: u64 = 12;
        let [shape] = &self.rules.shapes[..] else { return Ok(None) };
        let (least, mut known) = (u64::from(shape.is_heaps), BTreeMap::new());
        for point in (least..=SIDE).flat_map(|x| (least..=SIDE).map(move |y| vec![x, y])) {
            let mut list = Item::List(point.iter().map(|&n| Item::Number(n.into())).collect());
            shape.arrange(&mut list);
            let solve =
                |own: Vec<Item>| self.with_solver(|solver| outcome(game, solver, &own, budget));
            match self.located(&[list], false, budget).and_then(|own| own.map(solve).transpose()) {
                Ok(outcome) => known.insert(point, outcome),
                Err(Error::Input(_)) => return Ok(None),
                Err(error) => return Err(error),
            };
        }
        if known.values().flatten().count() < 25 {
            return Ok(None);
        }
        let names = [1, 2].map(|place| format!("{}[{place}]", self.rules.names[0]));
        let cells = Outcomes { known, least: vec![least; 2], stopped: None };
        let table = Table::of(names.into(), vec![least; 2], vec![SIDE; 2], cells);
        Ok(Some(table.picture(game, budget)?))
    }

    pub(super) fn counts(&self, counter: &Counter<'_>, budget: &Budget) -> Result<Counts, Error> {
        let question = counter.question;
        if question.method == Method::Proof {
            return refuse("no theorem counts this", "leave out `--method proof`");
        }
        if counter.filter.is_none()
            && counter.sum.is_none()
            && !question.grundy
            && !question.bounds.of_starts
        {
            let Extent { min, max, .. } = &counter.extent;
            let limits = Self::limits(&self.rules.shapes, max, question.bounds.length)?;
            let [min, max] = [min, max]
                .map(|all| all.iter().map(|n| n.to_i64().unwrap_or(i64::MAX)).collect_vec());
            let is_inside =
                |part: usize, n: i64| n.abs() <= max[part] && (min[part] == 0 || n >= min[part]);
            let counts =
                self.with_solver(|solver| Ok(solver.count(limits, &is_inside, budget)?))?;
            return Ok(Counts::new(Outcome::ALL.into_iter().zip(counts), None, Basis::Computed));
        }
        let (mut counts, mut values) = (BTreeMap::new(), BTreeMap::new());
        let mut sum = counter.sum.as_ref().map(|_| BigInt::ZERO);
        let stopped =
            self.each_row(counter.game, (&question.bounds, question.grundy), budget, &mut |row| {
                let position = parts(&row.position)?;
                if !counter
                    .filter
                    .as_ref()
                    .map_or(Ok(true), |cond| cond.holds_on(position, None, budget))?
                {
                    return Ok(());
                }
                row.outcome.into_iter().for_each(|own| *counts.entry(own).or_insert(0u64) += 1);
                row.grundy.into_iter().for_each(|own| *values.entry(own.into()).or_default() += 1);
                if let (Some(sum), Some(term), Some(Outcome::P)) =
                    (&mut sum, &counter.sum, row.outcome)
                {
                    let fraction = || {
                        Diagnostic::new(format!(
                            "the term of the sum is no integer at {}",
                            row.position
                        ))
                    };
                    *sum += term.eval_on(position, budget)?.to_integer().ok_or_else(fraction)?;
                }
                Ok(())
            })?;
        stopped.map_or(Ok(()), Err)?;
        Ok(Counts {
            grundy: question.grundy.then_some(values),
            ..Counts::new(counts, sum, Basis::Computed)
        })
    }
}
