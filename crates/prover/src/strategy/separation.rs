//! Why a move leaves the losing set: a quantity that has some values there, and others after it.
//!
//! The quantity and its values are guessed from samples. Both halves of the statement are then
//! decided with automata, and a counterexample joins the samples.

use std::collections::BTreeSet;

use lastmove_automata::{Automaton, Numeration};
use lastmove_rules::{Cond, Expr};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::witness::{dot, forms};
use crate::obstacle::{Attempt, Obstacle};
use crate::prove::Rule;
use crate::scope::Scope;
use crate::theorem::Theorem;

const SAMPLE: usize = 64;
const ROUNDS: usize = 8;
/// The most values that a reader is shown in a list, or in a range with two ends.
const MOST_VALUES: usize = 12;

/// The reason for one rule.
pub(super) enum Reason {
    /// No losing position has such a move.
    NoMove,
    /// `inside` holds in all losing positions, and `after` in all that the rule reaches from them.
    Separated { quantity: Expr, inside: Box<Cond>, after: Box<Cond> },
}

enum Quantity {
    Linear(Vec<i64>),
    NimSum,
}

impl Quantity {
    fn value(&self, position: &[i64]) -> i64 {
        match self {
            Quantity::Linear(form) => dot(form, position),
            Quantity::NimSum => position.iter().fold(0, |sum, pile| sum ^ pile),
        }
    }

    fn text(&self, names: &[String]) -> String {
        let Quantity::Linear(form) = self else { return format!("({})", names.join(" xor ")) };
        let terms = form.iter().zip(names).map(|(factor, name)| format!("({factor}) * {name}"));
        format!("({})", terms.collect::<Vec<_>>().join(" + "))
    }
}

fn residues(quantity: &str, modulus: i64, values: &BTreeSet<i64>) -> String {
    let list: Vec<String> = values.iter().map(i64::to_string).collect();
    match (modulus, &list[..]) {
        (2, [only]) => format!("{}({quantity})", if only == "0" { "even" } else { "odd" }),
        (_, [only]) => format!("{quantity} % {modulus} == {only}"),
        _ if list.len() > 3 && list.len() as i64 + 1 == modulus => {
            let missing = (0..modulus).find(|residue| !values.contains(residue)).unwrap_or(0);
            format!("{quantity} % {modulus} != {missing}")
        }
        _ => format!("{quantity} % {modulus} in {{{}}}", list.join(", ")),
    }
}

/// Two claims that exclude each other, one for each set of values.
fn apart(quantity: &str, modulus: Option<i64>, values: &[BTreeSet<i64>; 2]) -> Option<[String; 2]> {
    let [inside, after] = values;
    if let Some(modulus) = modulus {
        let is_short = |set: &BTreeSet<i64>| set.len() <= MOST_VALUES;
        let claims = values.each_ref().map(|set| residues(quantity, modulus, set));
        return values.iter().all(is_short).then_some(claims);
    }
    let (&low, &high) = inside.first().zip(inside.last())?;
    let (below, above) = (*after.last()? < low, *after.first()? > high);
    let range = match high - low {
        0 => Some(format!("{quantity} == {low}")),
        1..=4 => Some(format!("{quantity} in {low}..{high}")),
        _ => None,
    };
    match (below, above) {
        (true, _) => {
            Some([range.unwrap_or(format!("{quantity} >= {low}")), format!("{quantity} < {low}")])
        }
        (_, true) => {
            Some([range.unwrap_or(format!("{quantity} <= {high}")), format!("{quantity} > {high}")])
        }
        _ if low == high => Some([range?, format!("{quantity} != {low}")]),
        _ => None,
    }
}

pub(super) struct Separator<'a> {
    theorem: &'a Theorem,
    scope: &'a Scope<'a>,
    /// The plainest first.
    quantities: Vec<Quantity>,
    moduli: Vec<Option<i64>>,
}

impl<'a> Separator<'a> {
    pub(super) fn new(theorem: &'a Theorem, scope: &'a Scope<'a>, moduli: &[i64]) -> Self {
        let width = theorem.piles.names.len();
        let all = match width {
            0..=2 => forms(width, &[1, -1, 2, -2, 3, -3, 4, -4], 2),
            3 => forms(width, &[1, -1, 2, -2], 3),
            _ => forms(width, &[1, -1], if width <= 6 { width } else { 2 }),
        };
        let leads_upwards =
            |form: &Vec<i64>| form.iter().find(|&&c| c != 0).is_some_and(|&c| c > 0);
        let mut quantities: Vec<_> =
            all.into_iter().filter(leads_upwards).map(Quantity::Linear).collect();
        if width > 2 && scope.numeration() == Numeration::BINARY {
            quantities.push(Quantity::NimSum);
        }
        let moduli = [None].into_iter().chain(moduli.iter().copied().map(Some)).collect();
        Separator { theorem, scope, quantities, moduli }
    }

    /// The plainest quantity that tells the samples apart, and a claim for each.
    fn guess(&self, samples: &[Vec<Vec<i64>>; 2]) -> Option<(String, [String; 2])> {
        let names = &self.theorem.piles.names;
        let separates = |quantity: &Quantity, modulus: Option<i64>| {
            let reduced = |position: &Vec<i64>| {
                let value = quantity.value(position);
                modulus.map_or(value, |modulus| value.rem_euclid(modulus))
            };
            let inside: BTreeSet<i64> = samples[0].iter().map(reduced).collect();
            let outside = |position| Some(reduced(position)).filter(|v| !inside.contains(v));
            let after = samples[1].iter().map(outside).collect::<Option<_>>()?;
            let text = quantity.text(names);
            apart(&text, modulus, &[inside, after]).map(|claims| (text, claims))
        };
        (self.quantities.iter())
            .find_map(|quantity| self.moduli.iter().find_map(|&m| separates(quantity, m)))
    }

    /// Why `rule` never leads from one losing position to another.
    pub(super) fn reason(&self, rule: &Rule) -> Attempt<Reason> {
        let (game, limits) = (&self.theorem.game, self.scope.limits);
        let lost = &self.theorem.fates[0].loses;
        let moves = rule.landing_in(&self.scope.domain, limits)?.and(lost, limits)?;
        if moves.is_empty() {
            return Ok(Reason::NoMove);
        }
        let small = |member: &[BigUint]| -> Option<Vec<i64>> {
            member.iter().map(|n| n.to_i32().map(i64::from)).collect()
        };
        let mut samples = [Vec::new(), Vec::new()];
        let mut unexplained: [Automaton; 2] = [lost.clone(), moves.clone()];
        for _ in 0..ROUNDS {
            let [positions, steps] = unexplained.each_ref().map(|set| set.members(SAMPLE, limits));
            samples[0].extend(positions?.iter().filter_map(|member| small(member)));
            samples[1].extend(steps?.iter().filter_map(|member| small(&rule.ends(member).1)));
            let Some((quantity, [inside, after])) = self.guess(&samples) else { break };
            let (inside, after) = (game.parse_claim(&inside)?, game.parse_claim(&after)?);
            let reached = rule.after(&self.scope.claim(&after)?, limits)?;
            unexplained =
                [lost.minus(&self.scope.claim(&inside)?, limits)?, moves.minus(&reached, limits)?];
            if unexplained.iter().all(Automaton::is_empty) {
                let quantity = game.parse_expr(&quantity)?;
                return Ok(Reason::Separated {
                    quantity,
                    inside: inside.into(),
                    after: after.into(),
                });
            }
        }
        Err(Obstacle::Unsupported("a move that no single quantity explains"))
    }
}
