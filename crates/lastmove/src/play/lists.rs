//! The rules of a game of lists, for playing by hand.

use std::time::Duration;

use lastmove_rules::{
    Budget, Cond, Diagnostic, Item, ListMove, Lists, Player, Span, Standing, parse_items,
};
use lastmove_strategies::move_between;
use num_bigint::BigInt;
use num_traits::Signed;

use super::referee::{Referee, Visit, first_to};
use super::{Choice, Turn};
use crate::guess::share;
use crate::kinds::lists::parts;
use crate::{Error, Position};

impl Referee for Lists {
    fn standing(&self, position: &Position, budget: &Budget) -> Result<Standing, Error> {
        Ok(self.standing(parts(position)?, budget)?)
    }

    fn where_span(&self) -> Option<Span> {
        self.exists_span
    }

    fn each_choice(&self, turn: &Turn, budget: &Budget, visit: Visit<'_>) -> Result<(), Error> {
        Ok(self.each_move(parts(&turn.position)?, turn.mover, budget, &mut |mut step| {
            visit(Choice { label: step.label(), to: Position::Lists(step.to), cells: vec![] })
        })?)
    }

    fn reach(&self, turn: &Turn, to: &Position, budget: &Budget) -> Result<Option<Choice>, Error> {
        match first_to(self, turn, to, &share(budget, Duration::from_millis(400), 0.5)) {
            Err(Error::Stopped(_)) => {}
            result => return result,
        }
        match move_between(
            turn.game.rules(),
            (parts(&turn.position)?, turn.mover),
            parts(to)?,
            &share(budget, Duration::from_secs(10), 0.5),
        ) {
            Some(label) => Ok(Some(Choice {
                label: label.unwrap_or_else(|| "move".to_owned()),
                to: to.clone(),
                cells: Vec::new(),
            })),
            None => first_to(self, turn, to, budget),
        }
    }

    fn read(&self, _: &Turn, text: &str, _: &Budget) -> Result<Position, Error> {
        Ok(Position::Lists(parse_items(text, &self.names, &self.shapes)?))
    }

    fn how_to_move(&self) -> String {
        match &self.names[..] {
            [one] => format!("the `{one}` that you leave"),
            names => format!("the position that you leave, as ({})", names.join(", ")),
        }
    }

    fn statements(&self) -> Vec<(Option<Player>, Span)> {
        self.moves.iter().map(|rule| (rule.mover, rule.span)).collect()
    }

    fn unguarded(&self, index: usize) -> Option<Box<dyn Referee>> {
        let mut rules = self.clone();
        rules.moves = vec![ListMove { guard: Cond::Bool(true), ..self.moves.get(index)?.clone() }];
        Some(Box::new(rules))
    }

    fn objection(&self, turn: &Turn, to: &Position) -> Diagnostic {
        let to = lastmove_rules::brief(&to.to_string());
        Diagnostic::new(format!("no move leaves {to} from here")).help(self.reminder(turn))
    }

    fn distance(&self, from: &Position, choice: &Choice) -> BigInt {
        let size = |position: &Position| -> BigInt {
            let numbers = parts(position).unwrap_or_default().iter().flat_map(Item::numbers);
            numbers.map(|number| number.abs() + 1).sum()
        };
        (size(from) - size(&choice.to)).abs()
    }
}
