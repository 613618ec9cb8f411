//! Moves, and advice on where to make them.

use lastmove_rules::{Cond, Expr, Fate, Move};
use lastmove_theorem::Step;
use lastmove_theorem::piles::Region;
use lastmove_theorem::written::{Meaning, Orders, Play, Reason};

use super::{and, capitalised, written};
use crate::present::Writer;
use crate::present::text::{Text, math};

impl Writer<'_> {
    fn rule(&self, index: usize) -> &Move {
        &self.game.rules().piles().map_or(&[][..], |piles| &piles.moves)[index]
    }

    /// `"take k" to (a - k, b)`.
    pub(super) fn moving(&self, rule: usize, to: &[Expr]) -> Text {
        let label = self
            .rule(rule)
            .label
            .as_ref()
            .map_or("A move".to_owned(), |label| format!("\"{label}\""));
        Text::from(label + " to ") + self.lettered().tuple(to)
    }

    /// ", with k = 2", if a move has letters.
    pub(super) fn values(&self, play: &Play) -> Text {
        let (scope, rule) = (self.lettered(), self.rule(play.rule));
        let name = |slot: usize| scope.expr(&Expr::Var(slot));
        let lets = play.lets.iter().map(|(slot, meaning)| match meaning {
            Meaning::Value(value) => name(*slot) + math(" = ") + scope.expr(value),
            Meaning::TopPower(base, of) => {
                name(*slot) + format!(" the largest power of {base} up to ") + scope.expr(of)
            }
        });
        let is_let = |value: &Expr, binder: &str| {
            play.lets.iter().any(|own| *value == Expr::Var(own.0) && name(own.0).flat() == binder)
        };
        let values =
            rule.binders.iter().zip(&play.values).filter(|own| !is_let(own.1, &own.0.name));
        let with =
            and(lets
                .chain(values.map(|(binder, value)| {
                    math(format!("{} = ", binder.name)) + scope.expr(value)
                })));
        if with.0.is_empty() { with } else { Text::from(", with ") + with }
    }

    /// What may be done to the piles: "a and b are exchanged".
    pub(in crate::present) fn orders(&self, Orders { generators, count }: &Orders) -> Text {
        let names = self.game.names();
        let moved: Vec<usize> = (0..names.len())
            .filter(|&pile| generators.iter().any(|own| own[pile] != pile))
            .collect();
        let piles = and(moved.iter().map(|&pile| math(&names[pile])));
        let tuple = |order: &Vec<usize>| {
            math(crate::kinds::tuple(&order.iter().map(|&pile| &names[pile]).collect::<Vec<_>>()))
        };
        match moved.len() {
            2 => piles + " are exchanged",
            size if *count == (1..=size).product::<usize>() => piles + " are put in any order",
            _ => {
                tuple(&(0..names.len()).collect())
                    + " is changed to "
                    + Text::joined(generators.iter().map(tuple), " or ")
                    + if generators.len() > 1 || *count > 2 { ", any number of times" } else { "" }
            }
        }
    }

    pub(super) fn plan(&self, region: Region, orders: Option<&Orders>, step: &Step) -> Text {
        let (who, has_choice) = (self.mover(region), step.steps.len() > 1);
        let fate = if region.fate == Fate::Draw { "holds a draw" } else { "wins" };
        let opening = match region.mover {
            Some(_) => format!("Where {who} is to move and {fate}"),
            None => format!("Where {who} {fate}"),
        };
        if step.steps.is_empty() {
            return (opening + ", the game is over, if there is such a position at all.").into();
        }
        let unless = if self.game.rules().misere || !self.game.rules().endings().is_empty() {
            " and the game is not over"
        } else {
            ""
        };
        let index = self.argued(|own| {
            if let Reason::Index(letter, either) = own {
                Some(Text::from(", where ") + math(letter) + " is such that " + self.cond(either))
            } else {
                None
            }
        });
        let applies = if has_choice { "one of these cases applies" } else { "this applies" };
        let is_certain =
            |own: &Step| matches!(written(own), Some(Reason::Advice(when, _)) if when.is_empty());
        Text::from(opening + unless)
            + match orders {
                Some(orders) => {
                    Text::from(format!(", {applies}, if need be after ")) + self.orders(orders)
                }
                None if has_choice => ", use the first case that applies".into(),
                None if step.steps.iter().all(is_certain) => Text::default(),
                None => format!(", {applies}").into(),
            }
            + index.unwrap_or_default()
            + ":"
    }

    pub(super) fn advised(&self, when: &[Cond], play: &Play) -> Text {
        let action = match self.rule(play.rule).label {
            Some(_) => Text::from("play ") + self.moving(play.rule, &play.to),
            None => Text::from("move to ") + self.lettered().tuple(&play.to),
        };
        (if when.is_empty() {
            capitalised(action)
        } else {
            Text::from("If ") + self.conds(when) + ", " + action
        }) + self.values(play)
            + "."
    }
}
