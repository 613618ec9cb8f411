//! Counting the outcomes of a box.

use lastmove_rules::{Budget, Cond, Error, Expr, Game, Meter, Outcome, Standing, Stop};
use num_bigint::BigInt;

use crate::cuboid::{Cuboid, PILES, advance, expect_piles};
use crate::machine::{EXACT_COST, Machine, Numbers};
use crate::respell::respelt;
use crate::sieve::Plan;
use crate::tally::count_table;
use crate::word::{Cuts, Env, Term, Test};
use crate::{Options, Partial, Table, exact};

/// How many positions have each outcome.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// The counts, in the order of [`Outcome::ALL`].
    pub outcomes: [u64; 5],
    /// The positions whose outcome is not settled.
    pub unsettled: u64,
    /// The sum over the losing positions, if one was asked for.
    pub sum: Option<BigInt>,
}

impl Counts {
    /// How many positions have this outcome.
    pub fn of(&self, outcome: Outcome) -> u64 {
        self.outcomes[outcome as usize]
    }
}

/// Counts the positions with each pile `i` in `min[i]..=max[i]` that exist and pass `filter`, and
/// adds up `sum` over those of them that are losing.
pub fn count(
    game: &Game,
    min: &[u64],
    max: &[u64],
    filter: Option<&Cond>,
    sum: Option<&Expr>,
    options: &Options,
    budget: &Budget,
) -> Result<Counts, Error> {
    let game = &*respelt(game, options);
    let cuboid = Cuboid::new(game.expect_piles()?.names.len(), max)?;
    let mut query = Query::new(&cuboid, min, filter, sum)?;
    let meter = options.meter(budget);
    let mut counts = Counts::default();
    let plan = if query.is_empty() { None } else { Table::plan(game, &cuboid, options, &meter)? };
    if let Some(plan) = plan {
        let losing = count_losses(&plan, &mut query, &meter)?;
        counts.outcomes[Outcome::P as usize] = losing;
        counts.outcomes[Outcome::N as usize] =
            count_cells(&plan, &query, options, &meter)? - losing;
    } else if !query.is_empty() {
        let table = Partial::refuse(Table::by(None, game, cuboid, options, &meter)?)?;
        count_table(&table, &mut query, &mut counts, &meter)?;
    }
    counts.sum = query.total();
    Ok(counts)
}

/// Counts and adds up the losing positions as the sieve finds them.
fn count_losses(plan: &Plan, query: &mut Query, meter: &Meter) -> Result<u64, Error> {
    let (low, high, mut losing) = (query.low.clone(), query.high.clone(), 0);
    let position = &mut [0; PILES][..low.len()];
    plan.run(&low, &high, meter, &mut |found, meter| {
        if query.is_plain() {
            losing += found.words.iter().map(|word| u64::from(word.1.count_ones())).sum::<u64>();
            return Ok(());
        }
        found.each(|offset| {
            for (i, pile) in position.iter_mut().enumerate() {
                *pile = (found.origin[i] + offset * found.direction[i]) as u64;
            }
            if query.admits(position, meter)? {
                losing += 1;
                query.add(position, meter)?;
            }
            Ok(())
        })
    })?;
    Ok(losing)
}

/// Counts the positions that exist and pass the filter, a stretch of a row at a time.
fn count_cells(plan: &Plan, query: &Query, options: &Options, meter: &Meter) -> Result<u64, Error> {
    let (low, high, axis) = (&query.low, &query.high, query.low.len() - 1);
    if plan.fills_box() && query.filter.is_none() {
        return Ok(low.iter().zip(high).map(|(low, high)| (high - low + 1) as u64).product());
    }
    let machine = Machine::new(plan.game(), options)?;
    let tests = machine.standings.tests().take(1).chain(query.filter.iter().map(|f| &f.1));
    let mut cuts = Cuts::along_last_pile(tests, axis + 1);
    let (mut cell, mut count) = (low.clone(), 0);
    loop {
        cell[axis] = low[axis];
        cuts.each(&mut cell, high[axis] - low[axis] + 1, |first, from, to| {
            let position = &mut [0; PILES][..=axis];
            position.iter_mut().zip(first).for_each(|(pile, &value)| *pile = value as u64);
            let exists = machine.standing(Numbers::Small(first), meter)? != Standing::Absent;
            count += if exists && query.admits(position, meter)? { (to - from) as u64 } else { 0 };
            Ok::<(), Error>(())
        })?;
        if !advance(&mut cell[..axis], low, high) {
            return Ok(count);
        }
    }
}

/// Which positions to count and what to add up, with the sum so far.
pub(crate) struct Query<'a> {
    pub low: Vec<i64>,
    pub high: Vec<i64>,
    pub filter: Option<(&'a Cond, Test)>,
    pub sum: Option<(&'a Expr, Term)>,
    small_total: i128,
    big_total: BigInt,
}

impl<'a> Query<'a> {
    pub fn new(
        cuboid: &Cuboid,
        min: &[u64],
        filter: Option<&'a Cond>,
        sum: Option<&'a Expr>,
    ) -> Result<Self, Error> {
        expect_piles(cuboid.max.len(), min.len())?;
        Ok(Query {
            low: min.iter().map(|&min| i64::try_from(min).unwrap_or(i64::MAX)).collect(),
            high: cuboid.corner(),
            filter: filter.map(|cond| (cond, Test::new(cond))),
            sum: sum.map(|expr| (expr, Term::new(expr))),
            small_total: 0,
            big_total: BigInt::ZERO,
        })
    }

    /// Whether there is neither a filter nor a sum.
    pub fn is_plain(&self) -> bool {
        self.filter.is_none() && self.sum.is_none()
    }

    pub fn is_empty(&self) -> bool {
        self.low.iter().zip(&self.high).any(|(low, high)| low > high)
    }

    /// Whether a position passes the filter.
    pub fn admits(&self, position: &[u64], meter: &Meter) -> Result<bool, Error> {
        let Some((cond, test)) = &self.filter else { return Ok(true) };
        match in_words(position, meter, |env| test.holds(env))? {
            Ok(holds) => Ok(holds),
            Err(position) => cond.holds(&position, meter.budget()),
        }
    }

    /// Adds a position's term to the sum.
    pub fn add(&mut self, position: &[u64], meter: &Meter) -> Result<(), Error> {
        let Some((expr, term)) = &self.sum else { return Ok(()) };
        match in_words(position, meter, |env| term.int(env))? {
            Ok(value) => self.small_total += i128::from(value),
            Err(position) => self.big_total += exact::term(expr, &position, meter.budget())?,
        }
        Ok(())
    }

    pub fn total(&self) -> Option<BigInt> {
        self.sum.as_ref().map(|_| &self.big_total + self.small_total)
    }
}

/// The value of compiled code, or else the position as the interpreter takes it.
fn in_words<T>(
    position: &[u64],
    meter: &Meter,
    code: impl FnOnce(&mut Env) -> Option<T>,
) -> Result<Result<T, Vec<BigInt>>, Stop> {
    let mut env = Env::at_cell(position);
    let value = code(&mut env);
    meter.spend(env.work + if value.is_some() { 20 } else { EXACT_COST })?;
    Ok(value.ok_or_else(|| Numbers::Small(&env.vars[..position.len()]).to_big()))
}
