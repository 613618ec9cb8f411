//! Cuts a line of positions into stretches on which some conditions do not change.
//!
//! A comparison of sums, minima, maxima and absolute values is continuous and always equals one
//! of a few linear sums, so it can change only where one of them changes sign. Any other
//! condition that varies along the line cuts it into single positions.

use lastmove_rules::Function;

use super::term::{Sum, Values};
use super::{Env, Term, Test};

/// The most linear sums that one number may be made of.
const SUMS: usize = 64;

pub(crate) struct Cuts {
    /// Each sum that matters, with its change along the line. `None` if there are other causes.
    sums: Option<Vec<(Sum, i64)>>,
    direction: Vec<i64>,
    points: Vec<i64>,
}

impl Cuts {
    /// For lines along which the piles change by `direction`.
    pub fn new<'a>(tests: impl IntoIterator<Item = &'a Test>, direction: &[i64]) -> Cuts {
        let moving = direction.iter().rev().fold(0, |set, &step| set << 1 | u32::from(step != 0));
        let mut sums = Vec::new();
        let linear = tests.into_iter().try_for_each(|test| gather(test, moving, &mut sums));
        let step = Env::at(direction);
        let sloped = |sum: Sum| {
            let slope = sum.value(&step)?.checked_sub(sum.constant)?;
            Some((sum, slope))
        };
        let mut sums =
            linear.and_then(|()| sums.into_iter().map(sloped).collect::<Option<Vec<_>>>());
        sums.iter_mut().for_each(|sums| sums.retain(|sum| sum.1 != 0));
        Cuts { sums, direction: direction.to_vec(), points: Vec::new() }
    }

    pub fn along_last_pile<'a>(tests: impl IntoIterator<Item = &'a Test>, piles: usize) -> Cuts {
        Cuts::new(tests, &(1..=piles).map(|pile| i64::from(pile == piles)).collect::<Vec<_>>())
    }

    /// Whether stretches can be longer than one position.
    pub fn is_linear(&self) -> bool {
        self.sums.is_some()
    }

    /// Visits each stretch of the `length` positions from `position` on: its first position, its
    /// offset, and the offset after its last.
    pub fn each<E>(
        &mut self,
        position: &mut [i64],
        length: i64,
        mut visit: impl FnMut(&[i64], i64, i64) -> Result<(), E>,
    ) -> Result<(), E> {
        let cut = self.find(&Env::at(position), length).is_some();
        let (mut from, mut points) = (0, self.points.iter());
        while from < length {
            let to = if cut { points.next().copied().unwrap_or(length) } else { from + 1 };
            visit(position, from, to)?;
            for (pile, step) in position.iter_mut().zip(&self.direction) {
                *pile += step * (to - from);
            }
            from = to;
        }
        Ok(())
    }

    fn find(&mut self, env: &Env, length: i64) -> Option<()> {
        self.points.clear();
        for (sum, slope) in self.sums.as_ref()? {
            let gap = sum.value(env)?.checked_mul(-slope.signum())?;
            let root = if slope.abs() == 1 { gap } else { gap.div_euclid(slope.checked_abs()?) };
            let points = [root, root.saturating_add(1)];
            self.points.extend(points.into_iter().filter(|point| (1..length).contains(point)));
        }
        self.points.sort_unstable();
        self.points.dedup();
        Some(())
    }
}

fn gather(test: &Test, moving: u32, sums: &mut Vec<Sum>) -> Option<()> {
    let mut all = |tests: &[Test]| tests.iter().try_for_each(|test| gather(test, moving, sums));
    match test {
        Test::Not(test) => return gather(test, moving, sums),
        Test::All(tests) | Test::Any(tests) => return all(tests),
        Test::If(parts) => return all(&parts[..]),
        _ if test.reads() & moving == 0 => {}
        Test::Sign(_, term) => sums.extend(parts(term)?),
        Test::In(term, Values::Interval(low, high)) => {
            for end in [low, high] {
                sums.extend(combined(&parts(term)?, -1, &parts(end)?)?);
            }
        }
        Test::In(term, Values::Set(members)) => {
            for member in members {
                sums.extend(combined(&parts(term)?, -1, &parts(member)?)?);
            }
        }
        _ => return None,
    }
    Some(())
}

/// Sums of which `term` always equals one, if it is continuous and piecewise linear.
fn parts(term: &Term) -> Option<Vec<Sum>> {
    let scaled = |factor, term| combined(&[Sum::default()], factor, &parts(term)?);
    let sums = match term {
        Term::Sum(sum) => vec![sum.clone()],
        Term::Add(args) => combined(&parts(&args[0])?, 1, &parts(&args[1])?)?,
        Term::Mul(args) => match &**args {
            [Term::Sum(by), term] | [term, Term::Sum(by)] if by.terms.is_empty() => {
                scaled(by.constant, term)?
            }
            _ => return None,
        },
        Term::Call(Function::Abs, args) => {
            let sums = parts(&args[0])?;
            [combined(&[Sum::default()], -1, &sums)?, sums].concat()
        }
        Term::Call(Function::Min | Function::Max, args) => {
            args.iter().map(parts).collect::<Option<Vec<_>>>()?.concat()
        }
        _ => return None,
    };
    (sums.len() <= SUMS).then_some(sums)
}

/// Each `x + factor * y`.
fn combined(xs: &[Sum], factor: i64, ys: &[Sum]) -> Option<Vec<Sum>> {
    xs.iter().flat_map(|x| ys.iter().map(move |y| x.plus(factor, y))).collect()
}
