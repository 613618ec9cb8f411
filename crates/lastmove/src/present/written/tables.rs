//! Proofs that are tables.

use lastmove_rules::{Fate, Player};
use lastmove_theorem::written::{Entries, Periodic, Row};

use super::and;
use super::steps::numbers;
use crate::kinds::tuple;
use crate::present::Writer;
use crate::present::text::{Passage, Text, math};

impl Writer<'_> {
    fn row(&self, Row { position, mover, fate, to }: &Row) -> Text {
        let who = mover.map_or(String::new(), |own| {
            format!(" with {} to move", self.game.players()[own as usize])
        });
        let moves = math(to.iter().flatten().map(|own| tuple(own)).collect::<Vec<_>>().join(", "));
        let (fate, why) = match (fate, to.as_deref()) {
            (Fate::Win, Some([_])) => ("won", Text::from("move to ") + moves),
            (Fate::Loss, Some([_, ..])) => ("lost", Text::from("the only moves are to ") + moves),
            (Fate::Draw, Some(_)) => ("drawn", Text::from("the moves are to ") + moves),
            (fate, to) => (
                ["won", "lost", "drawn"][*fate as usize],
                if to.is_some() { "there is no move" } else { "the game is over" }.into(),
            ),
        };
        math(tuple(position)) + format!("{who} is {fate}: ") + why + "."
    }

    pub(super) fn rows(&self, rows: &[Row]) -> Passage {
        let mut text = Text::from(
            "Here is every position. One is won if a move leads to a lost one above it, and lost if all its moves lead to won ones above it. So the winner's play climbs the list, and ends.",
        );
        if rows.iter().any(|own| own.fate == Fate::Draw) {
            text = text
                + " A drawn one that is not over has a move to a drawn one, and none to a lost one, so neither side can force a win there.";
        }
        Passage { text, below: rows.iter().map(|own| self.row(own).into()).collect() }
    }

    pub(super) fn sum(&self) -> Text {
        "Each move changes one pile, whatever the others are. The Grundy value of a pile is the least number that is not the value of a pile one move away. \
         By the theorem of Sprague and Grundy, the player to move loses exactly when the nim-sum of the values is 0."
            .into()
    }

    /// "G(0), G(1), ... are ...", with how they go on.
    pub(super) fn grundy_values(&self, table: &Periodic) -> Option<Text> {
        let Entries::Grundy(letter, values) = &table.entries else { return None };
        let shown: Vec<String> = values[..table.preperiod + table.period]
            .iter()
            .map(|own| own.map_or("-".to_owned(), |own| own.to_string()))
            .collect();
        let (period, from) = (table.period, table.preperiod);
        Some(
            self.mixed(&format!("Here ${letter}(0), {letter}(1), ...$ are "))
                + numbers(&shown)
                + self.mixed(&format!(
                    ", and ${letter}(x + {period}) = {letter}(x)$ for $x >= {from}$."
                )),
        )
    }

    pub(super) fn periodic(&self, table: &Periodic) -> Text {
        let Periodic { piles, preperiod, period, reach, regular, entries } = table;
        let (names, x) = (self.game.names(), &self.game.names()[piles[0]]);
        let opening = match entries {
            Entries::Grundy(letter, values) => {
                let values: Vec<String> = values
                    .iter()
                    .map(|own| own.map_or("-".to_owned(), |own| own.to_string()))
                    .collect();
                Text::from("For ")
                    + and(piles.iter().map(|&pile| math(&names[pile])))
                    + self.mixed(&format!(
                        ", that rule gives the values ${letter}(0), {letter}(1), ...$ in turn: "
                    ))
                    + numbers(&values)
            }
            Entries::Lost(lost) if names.len() == 1 && !self.game.is_partizan() => {
                let sizes: Vec<usize> =
                    (0..lost.len()).filter(|&size| !lost[size].is_empty()).collect();
                Text::from(
                    "A position is won if a move leads to a lost one, and otherwise lost, unless the game is over. Going through ",
                ) + math(x)
                    + format!(" from 0 to {} in turn, the lost ones are ", lost.len() - 1)
                    + numbers(&sizes)
            }
            Entries::Lost(lost) => {
                let state = |(piles, mover): &(Vec<i64>, Option<Player>)| {
                    let who = mover.map(|own| self.game.players()[own as usize].clone());
                    tuple(&piles.iter().map(i64::to_string).chain(who).collect::<Vec<_>>())
                        .replace(", ", ",")
                };
                let entry = |(size, own): (usize, &Vec<_>)| {
                    format!("{size}: {{{}}}", own.iter().map(state).collect::<Vec<_>>().join(","))
                };
                let others = names
                    .iter()
                    .filter(|own| *own != x)
                    .map(math)
                    .chain(self.game.is_partizan().then(|| "the player to move".into()));
                Text::from(
                    "A position is won if a move leads to a lost one, and otherwise lost, unless the game is over. For each ",
                ) + math(x)
                    + " in turn, these are the values of "
                    + and(others)
                    + " with which it is lost. "
                    + lost.iter().enumerate().map(entry).collect::<Vec<_>>().join("; ")
            }
        };
        opening + self.mixed(&format!(
            ". The entries at ${x}$ and ${x} + {period}$ agree for ${preperiod} <= {x} < {regular}$. A move takes from 1 to {reach} off ${x}$, so play ends, and for ${x} >= {regular}$ the rules allow the same at ${x} + {period}$ as at ${x}$. \
             So by induction they agree for all ${x} >= {preperiod}$. The answer has the same period, and the same entries."
        ))
    }
}
