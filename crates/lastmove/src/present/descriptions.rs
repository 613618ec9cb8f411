//! The losing positions as a person would describe them, beside their formula.

use lastmove_rules::{Cond, Expr, Outcome, Part, Predicate};
use lastmove_theorem::{Evidence, Statement};

use super::Writer;
use super::statement::first_losing;
use super::text::{Text, math};

/// The most characters of a formula that a summary gives.
const LONGEST_BRIEF: usize = 400;

impl Writer<'_> {
    /// "exactly when ...", for the region of an outcome.
    pub(super) fn exactly(&self, statement: &Statement, outcome: Outcome) -> Option<Text> {
        let text = match self.theorem.and_then(|own| own.described.get(&outcome)) {
            Some(own) => match &own.orders {
                Some(orders) => {
                    Text::from("when, if need be after ")
                        + self.orders(orders)
                        + ", "
                        + self.lettered().cond(&own.condition)
                }
                None => self.lettered().when(&own.condition),
            },
            None => self.scope(&statement.variables).when(statement.regions.get(&outcome)?),
        };
        let is_long = self.is_brief && text.flat().len() > LONGEST_BRIEF;
        Some(
            Text::from(" exactly ")
                + if is_long {
                    "where a long formula holds, which `--verbose` and `--json` give".into()
                } else {
                    text
                },
        )
    }

    /// What the statement about all positions needs beside it.
    pub(super) fn glosses(&self, statement: &Statement) -> Vec<Text> {
        let Some(losing) = statement.regions.get(&Outcome::P) else { return Vec::new() };
        let is_described = self.theorem.is_some_and(|own| own.described.contains_key(&Outcome::P));
        let formula = self.scope(&statement.variables).cond(losing);
        let mut lines =
            if is_described { self.notations() } else { self.powers(statement, losing) };
        if is_described
            && self.is_terminal
            && (!self.is_brief || formula.flat().len() <= LONGEST_BRIEF / 4)
        {
            lines.push(Text::from("As a claim: ") + formula.clone() + ".");
        }
        if let Some(pairs) = self.pairs() {
            lines.push(Text::from("These are ") + pairs + ".");
        }
        let is_hidden = self.is_brief && !is_described && formula.flat().len() > LONGEST_BRIEF;
        lines.extend(first_losing(statement, "positions").filter(|_| is_hidden));
        lines
    }

    /// The theorem with the start put into it, where it has letters for functions.
    pub(super) fn at_the_start(&self, starts: &Statement) -> Option<Text> {
        let (theorem, start) = self
            .theorem
            .zip(self.game.rules().piles()?.start.as_ref())
            .filter(|own| !own.0.argument.is_empty())?;
        let described = theorem
            .described
            .get(&Outcome::P)
            .filter(|own| own.orders.is_none())
            .map(|own| &own.condition);
        let (count, letters) =
            (starts.variables.len(), theorem.symbols.len().saturating_sub(start.target.len()));
        let values: Vec<Expr> =
            start.target.iter().cloned().chain((count..count + letters).map(Expr::Var)).collect();
        let mut losing = described.filter(|_| letters > 0)?.substitute(&values, count + letters);
        losing.replace(&|own| Some(own.clone().collected()));
        let text = self
            .lettered_at(starts.variables.clone(), &|own| {
                own.substitute(&values, count + letters).collected()
            })
            .cond(&losing);
        let is_new = starts.evidence == Evidence::Proof
            && starts
                .regions
                .get(&Outcome::P)
                .is_some_and(|own| !matches!(own, Cond::Bool(_)) && *own != losing);
        let is_useful =
            is_new && !self.game.rules().has_two_starts() && text.flat().len() <= LONGEST_BRIEF / 2;
        is_useful.then(|| {
            Text::from("The proof below gives these starts as ")
                + text
                + ". That the two forms agree was checked by computer."
        })
    }

    /// What it means for a pile that something is a power, such as `n = 2^k - 2`.
    pub(super) fn powers(&self, statement: &Statement, cond: &Cond) -> Vec<Text> {
        let (mut names, mut lines) = (statement.variables.clone(), Vec::new());
        let letter = ["k", "j", "i"].into_iter().find(|own| !names.iter().any(|name| name == own));
        names.extend(letter.map(str::to_owned));
        let (scope, exponent) = (self.scope(&names), Expr::Var(statement.variables.len()));
        cond.visit(&mut |part| {
            let (Part::Cond(test @ Cond::Test(Predicate::Power, given)), Some(letter)) =
                (part, letter)
            else {
                return;
            };
            let power = Expr::Pow(given[1].clone().into(), exponent.clone().into());
            let line = solved(&given[0], power, statement.variables.len()).filter(|_| {
                matches!(
                    (&given[0], &given[1]),
                    (Expr::Add(..) | Expr::Sub(..) | Expr::Div(..), Expr::Int(_))
                )
            });
            let line = line.map(|(pile, value)| {
                let quoted = if self.is_terminal {
                    scope.cond(test) + " means"
                } else {
                    Text::from("That ") + scope.cond(test) + " means"
                };
                quoted
                    + " that "
                    + scope.expr(&pile)
                    + math(" = ")
                    + scope.expr(&value)
                    + " for some "
                    + self.mixed(&format!("${letter} >= 0$."))
            });
            lines.extend(line.filter(|own| !lines.contains(own)));
        });
        lines
    }
}

/// The variable of `side`, and what it is where `side` equals `value`.
fn solved(side: &Expr, value: Expr, variables: usize) -> Option<(Expr, Expr)> {
    match side {
        Expr::Var(slot) if *slot < variables => Some((side.clone(), value)),
        Expr::Add(x, y) if matches!(**y, Expr::Int(_)) => {
            solved(x, Expr::Sub(value.into(), y.clone()), variables)
        }
        Expr::Sub(x, y) if matches!(**y, Expr::Int(_)) => {
            solved(x, Expr::Add(value.into(), y.clone()), variables)
        }
        Expr::Div(x, y) if matches!(**y, Expr::Int(_)) => {
            solved(x, Expr::Mul(y.clone(), value.into()), variables)
        }
        _ => None,
    }
}
