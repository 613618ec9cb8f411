//! Theorems about all positions, from a formula for the lost ones.

use itertools::Itertools;
use lastmove_rules::Comparison::Eq;
use lastmove_rules::ListFunction::{Element, Nimsum};
use lastmove_rules::{Budget, Collection, Cond, Expr, Fate, Game, Loop, Shape};
use lastmove_terms::Witness;
use lastmove_terms::lists::{Plan, Rules};
use num_traits::ToPrimitive;

use crate::fit::{Fitter, Sample};
use crate::pool::Folds;
use crate::table::{Slots, Table};
use crate::{Found, Miss, Proof};

/// The samples for the first try and for the second.
const SAMPLES: [usize; 2] = [250, 1200];

/// The same condition in the form that the lemmas suit: a remainder of a nim-sum is taken of each
/// term, and a product with an element that is 0 or 1 is a filter.
fn plainer(rules: &Rules, cond: &Cond, scope: usize) -> Cond {
    let is_bit = |own: &Expr| matches!(own, Expr::Apply(Element, given) if matches!(given[0], Expr::Var(part) if rules.lists.shapes.get(part).is_some_and(|own| own.is_natural() && own.high == Some(1.into()))));
    let mut cond = cond.clone();
    cond.replace(&|expr| match expr {
        Expr::Mod(sum, modulus) if matches!(&**modulus, Expr::Int(own) if own.to_u64().is_some_and(u64::is_power_of_two)) => {
            let Expr::Apply(Nimsum, list) = &**sum else { return None };
            Some(Loop::new("x", scope, list[0].clone()).collect(Expr::Var(scope) % (**modulus).clone(), Cond::Bool(true)).apply(Nimsum))
        }
        Expr::Join(over, body) => {
            let [Expr::Mul(x, y)] = body.items()? else { return None };
            let (term, bit) = [(x, y), (y, x)].into_iter().find(|own| is_bit(own.1))?;
            Some((**over).clone().collect((**term).clone(), (**bit).clone().is(Eq, 1)))
        }
        _ => None,
    });
    cond
}

/// One choice of an element with each of the rule's few amounts, if that serves all samples in place of several formulas.
fn with_each_amount(
    table: &mut Table<'_>,
    fitted: &[Witness],
    samples: &[Sample],
) -> Option<Vec<Witness>> {
    fitted.iter().filter(|_| fitted.len() > 2).find_map(|first| {
        let [_, domain] = &table.rules.uses[first.rule].domains[..] else { return None };
        (0..=table.rules.parts()).all(|slot| !domain.uses(slot)).then_some(())?;
        let amounts = domain
            .item_on(
                &Shape { collection: Some(Collection::Row), ..Shape::default() },
                &samples[0].slots,
                table.budget,
            )
            .ok()?;
        let all = amounts
            .numbers()
            .map(|own| Witness {
                rule: first.rule,
                values: vec![first.values[0].clone(), Expr::Int(own.clone())],
            })
            .collect_vec();
        let mut serves = |sample: &Sample| {
            all.iter().any(|own| {
                table
                    .play(&sample.slots, own)
                    .is_some_and(|own| sample.good.iter().any(|good| good.to == own.to))
            })
        };
        (all.len() <= 8 && samples.iter().all(&mut serves)).then_some(all)
    })
}

/// The moves that samples suggest, unless one shows that the formulas are wrong.
pub(crate) fn plan(
    table: &mut Table<'_>,
    old: &Plan,
    lost: &[Cond],
    (positions, by_neighbours): (&[Slots], bool),
) -> Found<Plan> {
    let (rules, mut witnesses, mut alternates) = (table.rules, Vec::new(), lost.len() == 1);
    for (index, &mover) in rules.game.movers().iter().enumerate() {
        let mut samples = Vec::new();
        for at in positions {
            let (is_lost, ended) = (table.holds(&lost[index], at), table.ended(at, mover));
            let moves = if ended.is_none() { table.moves(at, mover)?.to_vec() } else { Vec::new() };
            let good = moves
                .iter()
                .filter(|own| table.holds(&lost[lost.len() - 1 - index], &own.to))
                .cloned()
                .collect_vec();
            let wins = ended
                .map_or(!good.is_empty() || moves.is_empty() && rules.game.misere, |own| {
                    own == Fate::Win
                });
            (wins != is_lost).then_some(()).ok_or(Miss::Open)?;
            alternates &= is_lost || good.len() == moves.len();
            let good = if is_lost && rules.game.misere { moves } else { good };
            samples.extend((!good.is_empty()).then(|| Sample { slots: at.clone(), good }));
        }
        let pool = |rule: usize, variable: usize| {
            let mut folds = Folds::new(rules, lost, (table.scope(), &[]), rule);
            folds.by_neighbours = by_neighbours;
            folds.pool(variable)
        };
        let fitted = Fitter::new(rules, (&samples, &table.shapes), &pool, table.budget)?.cover()?;
        witnesses.extend(with_each_amount(table, &fitted, &samples).unwrap_or(fitted));
    }
    Ok(Plan { lost: lost.to_vec(), witnesses, alternates, ..old.clone() })
}

/// Proves that the player to move loses exactly where a condition on the parts holds. In a partizan game there is one for each player.
pub fn for_all_positions(game: &Game, lost: &[Cond], budget: &Budget) -> Found<Proof> {
    let rules = &Rules::of(game)?;
    let (mut table, mut proof) = (Table::new(rules, budget), Proof::new(rules));
    let lost =
        lost.iter().map(|own| plainer(rules, &table.stated(own), table.scope())).collect_vec();
    if game.has_drawn_ending() {
        return Err(Miss::Beyond("draws"));
    }
    proof.ends_everywhere(&mut table, &[])?;
    for count in SAMPLES {
        let positions = table.samples(count);
        match plan(&mut table, &proof.plan, &lost, (&positions, count > SAMPLES[0]))
            .and_then(|own| proof.prove(own, budget))
        {
            Err(Miss::Open) => {}
            result => return result.map(|()| proof),
        }
    }
    Err(Miss::Open)
}
