//! Runs the loops of a [`Nest`] on machine words, without compiling them.

use lastmove_rules::{Cond, Error, Meter, Stop, word};

use super::term::{SLOTS, Values};
use super::{Env, Nest, Term, Test, nest};

/// Why a walk ended early.
pub(crate) enum Halt {
    /// The visitor has seen enough.
    Enough,
    /// Machine words cannot tell.
    Exact,
    Failed(Error),
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Halt {
        Halt::Failed(stop.into())
    }
}

/// The fields of a [`nest::Level`].
struct Level {
    values: Values,
    stride: (i64, i64),
    list: Option<Vec<i64>>,
    multiples: Vec<Term>,
    stops: Vec<Test>,
    tests: Vec<Test>,
}

/// The loops of one statement.
pub(crate) struct Walk {
    piles: usize,
    tests: Vec<Test>,
    levels: Vec<Level>,
    target: Vec<Term>,
    /// The work of one pass through the innermost loop.
    cost: u64,
    /// Whether the outermost range cannot fail.
    pub safe_start: bool,
    /// Whether nothing after the outermost range can fail.
    pub safe_rest: bool,
}

fn tests(conds: &[Cond]) -> Vec<Test> {
    conds.iter().map(Test::new).collect()
}

impl Walk {
    pub fn new(piles: usize, nest: &Nest) -> Walk {
        // A very long rule costs more, or the clock would be read too seldom.
        let mut nodes = 0u64;
        let all = nest.levels.iter().flat_map(|level| level.tests.iter().chain(&level.stops));
        let count = all.chain(&nest.conditions).map(|cond| cond.visit(&mut |_| nodes += 1)).count();
        nest.target.iter().for_each(|pile| pile.visit(&mut |_| nodes += 1));
        let fits = piles + nest.levels.len() <= SLOTS;
        Walk {
            piles,
            tests: if fits { tests(&nest.conditions) } else { vec![Test::Exact] },
            levels: nest.levels.iter().map(Level::new).collect(),
            target: nest.target.iter().map(Term::new).collect(),
            cost: (16 + 6 * piles + 10 * count) as u64 + nodes.saturating_sub(256),
            safe_start: nest.safe_start,
            safe_rest: nest.safe_rest,
        }
    }

    /// Visits the values of the variables and the target of each move that leaves no pile
    /// negative. Whether the target exists is the visitor's business.
    pub fn run<F>(
        &self,
        env: &mut Env,
        scratch: &mut Vec<i64>,
        meter: &Meter,
        visit: &mut F,
    ) -> Result<(), Halt>
    where
        F: FnMut(&[i64], &[i64]) -> Result<(), Halt>,
    {
        scratch.clear();
        Run { walk: self, env, scratch, meter, visit }.enter(&self.tests, 0)
    }
}

struct Run<'a, 'b, F> {
    walk: &'a Walk,
    env: &'a mut Env,
    /// A stack of lists of values, and then the target.
    scratch: &'a mut Vec<i64>,
    meter: &'a Meter<'b>,
    visit: &'a mut F,
}

impl<F: FnMut(&[i64], &[i64]) -> Result<(), Halt>> Run<'_, '_, F> {
    /// Goes on from the point where `depth` variables are set, if `tests` hold.
    #[inline(always)]
    fn enter(&mut self, tests: &[Test], depth: usize) -> Result<(), Halt> {
        let walk = self.walk;
        self.meter.spend(walk.cost + std::mem::take(&mut self.env.work))?;
        for test in tests {
            if !test.holds(self.env).ok_or(Halt::Exact)? {
                return Ok(());
            }
        }
        if depth < walk.levels.len() {
            return self.level(depth);
        }
        let start = self.scratch.len();
        let mut signs = 0;
        for term in &walk.target {
            let pile = term.int(self.env).ok_or(Halt::Exact)?;
            self.scratch.push(pile);
            signs |= pile;
        }
        if signs >= 0 {
            (self.visit)(&self.env.vars[walk.piles..][..depth], &self.scratch[start..])?;
        }
        self.scratch.truncate(start);
        Ok(())
    }

    /// Goes on with a value of a loop's variable, and tells whether larger ones may pass.
    #[inline(always)]
    fn pass(&mut self, level: &Level, depth: usize, value: i64) -> Result<bool, Halt> {
        self.env.vars[self.walk.piles + depth] = value;
        for stop in &level.stops {
            if !stop.holds(self.env).ok_or(Halt::Exact)? {
                return Ok(false);
            }
        }
        self.enter(&level.tests, depth + 1).map(|()| true)
    }

    fn level(&mut self, depth: usize) -> Result<(), Halt> {
        let level = &self.walk.levels[depth];
        let start = self.scratch.len();
        let (low, high, listed) = level.open(self.env, self.scratch).ok_or(Halt::Exact)?;
        let (step, residue) = level.stride;
        if listed {
            for at in start..self.scratch.len() {
                let value = self.scratch[at];
                if low <= value && value <= high && (step == 1 || value.rem_euclid(step) == residue)
                {
                    self.pass(level, depth, value)?;
                }
            }
            self.scratch.truncate(start);
            return Ok(());
        }
        let skip = if step == 1 { 0 } else { (residue - low.rem_euclid(step)).rem_euclid(step) };
        let mut next = low.checked_add(skip);
        while let Some(value) = next.filter(|&value| value <= high) {
            next = value.checked_add(step);
            if !self.pass(level, depth, value)? {
                break;
            }
        }
        Ok(())
    }
}

impl Level {
    fn new(level: &nest::Level) -> Level {
        Level {
            values: Values::new(&level.narrowed),
            stride: level.stride,
            list: level.list.clone(),
            multiples: level.multiples.iter().map(Term::new).collect(),
            stops: tests(&level.stops),
            tests: tests(&level.tests),
        }
    }

    /// The least and greatest value, and whether the values are those just put on `scratch`.
    fn open(&self, env: &mut Env, scratch: &mut Vec<i64>) -> Option<(i64, i64, bool)> {
        let (low, high, mut listed) = match &self.values {
            Values::Interval(low, high) => (low.round(true, env)?, high.round(false, env)?, false),
            Values::Set(members) => {
                for member in members {
                    scratch.push(member.int(env)?);
                }
                env.work += 4 * members.len() as u64;
                (i64::MIN, i64::MAX, true)
            }
        };
        if let Some(list) = &self.list {
            scratch.extend(list);
            listed = true;
        } else if low <= high && !self.multiples.is_empty() {
            let mut common = 0u64;
            for multiple in &self.multiples {
                common = word::gcd(common, multiple.int(env)?.unsigned_abs());
            }
            // Everything divides 0.
            if common != 0 {
                divisors_between(common, low, high, scratch, &mut env.work)?;
                listed = true;
            }
        }
        Some((low, high, listed))
    }
}

/// Appends a list that holds the divisors of `x` from `low` to `high`, and divisors alone.
fn divisors_between(
    x: u64,
    low: i64,
    high: i64,
    list: &mut Vec<i64>,
    work: &mut u64,
) -> Option<()> {
    match u32::try_from(x) {
        Ok(x) if low >= 0 => word::divisors(x, list, work),
        _ => {
            *work += 16 * u64::try_from(high.checked_sub(low)?).ok().filter(|&n| n < 1 << 20)?;
            list.extend((low..=high).filter(|d| x.is_multiple_of(d.unsigned_abs())));
        }
    }
    Some(())
}
