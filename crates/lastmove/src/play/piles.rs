//! Moves on piles.

use lastmove_rules::{Cond, Piles, Span, Standing};
use num_bigint::BigInt;
use num_traits::Signed;

use super::narrow::narrow;
use super::referee::{self, Referee, Visit};
use super::{Choice, Turn, numbers};
use crate::engine::foreign;
use crate::{Budget, Diagnostic, Error, Player, Position};

impl Referee for Piles {
    fn standing(&self, position: &Position, budget: &Budget) -> Result<Standing, Error> {
        let Position::Piles(piles) = position else { return foreign() };
        Ok(self.standing(piles, budget)?)
    }

    fn where_span(&self) -> Option<Span> {
        self.exists_span
    }

    fn each_choice(&self, turn: &Turn, budget: &Budget, visit: Visit<'_>) -> Result<(), Error> {
        // A rule whose `if` fails for the piles alone is not worth a run through its ranges.
        let (piles, mut open) = (numbers(&turn.position), self.clone());
        open.moves.retain(|rule| {
            let tests = match &rule.guard {
                Cond::And(all) => &all[..],
                one => std::slice::from_ref(one),
            };
            let is_of_piles = |test: &&Cond| !rule.binders.iter().any(|own| test.uses(own.var));
            tests.iter().filter(is_of_piles).all(|test| test.holds(piles, budget) != Ok(false))
        });
        open.each_move(piles, turn.mover, budget, &mut |step| {
            let label = open.moves[step.rule].label_for(step.values);
            visit(Choice { label, to: Position::Piles(step.to.to_vec()), cells: vec![] })
        })?;
        Ok(())
    }

    fn reach(&self, turn: &Turn, to: &Position, budget: &Budget) -> Result<Option<Choice>, Error> {
        let wanted = |pile: usize| vec![numbers(to)[pile].clone()];
        let mut narrowed = self.clone();
        narrowed.moves = self.moves.iter().flat_map(|rule| narrow(rule, &wanted)).collect();
        referee::first_to(&narrowed, turn, to, budget)
    }

    fn read(&self, turn: &Turn, text: &str, _: &Budget) -> Result<Position, Error> {
        turn.read_numbers(text)
    }

    fn how_to_move(&self) -> String {
        format!("the position that you leave, as {}", self.names.join(","))
    }

    fn statements(&self) -> Vec<(Option<Player>, Span)> {
        referee::statements(&self.moves)
    }

    fn unguarded(&self, index: usize) -> Option<Box<dyn Referee>> {
        let mut rules = self.clone();
        rules.moves = referee::unguarded(&self.moves, index)?;
        Some(Box::new(rules))
    }

    fn objection(&self, turn: &Turn, to: &Position) -> Diagnostic {
        let piles = self.names.iter().zip(numbers(&turn.position).iter().zip(numbers(to)));
        let changes: Vec<String> = (piles.filter(|(_, (old, new))| old != new))
            .map(|(name, (old, new))| match new - old {
                gain if gain.is_positive() => format!("adds {gain} to {name}"),
                gain => format!("takes {} from {name}", -gain),
            })
            .collect();
        Diagnostic::new(format!("that {}, which no move does here", changes.join(" and ")))
            .help(self.reminder(turn))
    }

    fn distance(&self, from: &Position, choice: &Choice) -> BigInt {
        numbers(from).iter().zip(numbers(&choice.to)).map(|(old, new)| (old - new).abs()).sum()
    }
}
