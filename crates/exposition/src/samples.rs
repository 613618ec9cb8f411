//! Points at which formulas are tried out. They guide the search, and prove nothing.

use std::rc::Rc;

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use lastmove_rules::Stop;
use rustc_hash::FxHashMap;

use crate::algebra::{Algebra, AtomId, FactId, Form, Formula, Function, Normal};

/// A set of samples.
pub(crate) type Bits = FixedBitSet;

/// What stands for a missing value. A fact about one is false.
const UNDEFINED: i64 = i64::MIN;

#[derive(Clone)]
pub(crate) struct Samples {
    pub(crate) points: Vec<Vec<i64>>,
    columns: FxHashMap<AtomId, Rc<[i64]>>,
    truths: FxHashMap<Normal, Bits>,
}

/// The side of a box of about `most` points, with these bounds.
fn side(bounds: &[Option<i64>], most: usize) -> i64 {
    let size = |side: i64| {
        bounds.iter().map(|own| own.map_or(side, |own| side.min(own + 1)) as f64).product::<f64>()
    };
    (2..=300).take_while(|&own| size(own) <= most as f64).last().unwrap_or(1)
}

/// The points of a box, and then random ones: near each other, and near the constants of the rules.
pub(crate) fn points(
    bounds: &[Option<i64>],
    constants: &[i64],
    [boxed, random]: [usize; 2],
) -> Vec<Vec<i64>> {
    let side = side(bounds, boxed);
    let ranges = bounds.iter().map(|own| 0..own.map_or(side, |own| side.min(own + 1)));
    let mut rng = fastrand::Rng::with_seed(0);
    let large =
        constants.iter().copied().filter(|own| (side / 2..1 << 28).contains(own)).collect_vec();
    let far = (0..random).map(|_| {
        let scale = rng
            .choice(&large)
            .filter(|_| rng.bool())
            .map_or([12, 40, 200][rng.usize(..3)], |&own| own);
        let mut point: Vec<i64> = Vec::new();
        for _ in bounds {
            let near = match rng.u8(..8) {
                0 => 1,
                1 => scale,
                2 | 3 if !point.is_empty() => point[rng.usize(..point.len())],
                _ => rng.i64(0..=2 * scale),
            };
            point.push((near + [0, 0, 1, -1][rng.usize(..4)]).max(0));
        }
        rng.shuffle(&mut point);
        let within =
            |(value, bound): (i64, &Option<i64>)| bound.map_or(value, |bound| value % (bound + 1));
        point.into_iter().zip(bounds).map(within).collect_vec()
    });
    ranges.multi_cartesian_product().chain(far).unique().collect()
}

impl Samples {
    pub(crate) fn new(variables: &[AtomId], points: Vec<Vec<i64>>) -> Samples {
        let column = |(at, &variable): (usize, &AtomId)| {
            (variable, points.iter().map(|own| own[at]).collect())
        };
        Samples {
            columns: variables.iter().enumerate().map(column).collect(),
            truths: FxHashMap::default(),
            points,
        }
    }

    pub(crate) fn only(&self, variables: &[AtomId], bits: &Bits) -> Samples {
        Samples::new(variables, bits.ones().map(|at| self.points[at].clone()).collect())
    }

    pub(crate) fn every(&self) -> Bits {
        let mut all = Bits::with_capacity(self.points.len());
        all.insert_range(..);
        all
    }

    fn column(&mut self, algebra: &Algebra<'_>, atom: AtomId) -> Result<Rc<[i64]>, Stop> {
        if let Some(column) = self.columns.get(&atom) {
            return Ok(column.clone());
        }
        let mut column = vec![UNDEFINED; self.points.len()];
        if let Some((function, given)) = algebra.applied(atom) {
            let given = given
                .iter()
                .map(|own| self.values(algebra, own))
                .collect::<Result<Vec<_>, Stop>>()?;
            let mut row = Vec::new();
            for (at, value) in column.iter_mut().enumerate() {
                algebra.meter.spend(if let Function::Opaque(_) = function { 2000 } else { 20 })?;
                row.clear();
                row.extend(given.iter().map(|own| own[at]));
                *value = function
                    .value(&row, algebra.meter.budget())
                    .filter(|own| own.unsigned_abs() < 1 << 36)
                    .unwrap_or(UNDEFINED);
            }
        }
        Ok(self.columns.entry(atom).or_insert(column.into()).clone())
    }

    pub(crate) fn values(&mut self, algebra: &Algebra<'_>, form: &Form) -> Result<Vec<i64>, Stop> {
        let mut values = vec![form.constant; self.points.len()];
        algebra.meter.spend(values.len() * (2 + form.terms.len()))?;
        for &(atom, factor) in &form.terms {
            for (sum, &value) in values.iter_mut().zip(self.column(algebra, atom)?.iter()) {
                let is_missing = *sum == UNDEFINED || value == UNDEFINED;
                *sum = if is_missing {
                    UNDEFINED
                } else {
                    sum.wrapping_add(value.wrapping_mul(factor))
                };
            }
        }
        Ok(values)
    }

    pub(crate) fn fact(&mut self, algebra: &Algebra<'_>, fact: FactId) -> Result<Bits, Stop> {
        let normal = algebra.normal(fact);
        if !self.truths.contains_key(normal) {
            let values = self.values(algebra, normal.form().unwrap_or(&Form::default()))?;
            let holds = |chunk: &[i64]| {
                chunk.iter().rev().fold(0, |word, &own| {
                    word << 1 | usize::from(own != UNDEFINED && normal.accepts(own))
                })
            };
            let bits = Bits::with_capacity_and_blocks(
                values.len(),
                values.chunks(usize::BITS as usize).map(holds),
            );
            self.truths.insert(normal.clone(), bits);
        }
        Ok(self.truths[normal].clone())
    }

    /// Where a formula holds.
    pub(crate) fn holds(&mut self, algebra: &Algebra<'_>, formula: &Formula) -> Result<Bits, Stop> {
        match formula {
            Formula::Fact(fact) => self.fact(algebra, *fact),
            Formula::All(parts) => parts.iter().try_fold(self.every(), |all, part| {
                Ok(if all.is_clear() { all } else { &all & &self.holds(algebra, part)? })
            }),
            Formula::Any(parts) => {
                parts.iter().try_fold(Bits::with_capacity(self.points.len()), |any, part| {
                    Ok(&any | &self.holds(algebra, part)?)
                })
            }
        }
    }
}

pub(crate) fn minus(first: &Bits, second: &Bits) -> Bits {
    let mut rest = first.clone();
    rest.difference_with(second);
    rest
}
