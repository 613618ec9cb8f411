//! The parts of a proof: what is defined, what is to be shown, and what follows.

use lastmove_rules::{Cond, Expr, Fate, Player};
use lastmove_theorem::Step;
use lastmove_theorem::piles::Region;
use lastmove_theorem::written::{Fall, Reason};

use super::{and, capitalised};
use crate::present::Writer;
use crate::present::text::Text;

impl Writer<'_> {
    fn definition(&self, region: Region, families: &[Cond]) -> Text {
        let numbered =
            |(at, own): (usize, &Cond)| Text::from(format!("({}) ", at + 1)) + self.cond(own);
        let whose = region
            .mover
            .map_or(String::new(), |_| format!(", with {} to move,", self.mover(region)));
        Text::from("Let ")
            + self.set(region)
            + match families {
                [] => " be empty".into(),
                [Cond::Bool(true)] => Text::from(" be all positions") + whose.trim_end_matches(','),
                [only] => Text::from(format!(" be the positions{whose} where ")) + self.cond(only),
                _ => {
                    Text::from(format!(" be the positions{whose} of these kinds: "))
                        + Text::joined(families.iter().enumerate().map(numbered), "; ")
                }
            }
            + "."
    }

    /// "outside S", or "in D".
    fn place(&self, region: Region) -> Text {
        if region.fate != Fate::Win {
            return Text::from("in ") + self.set(region);
        }
        let drawn = Region { fate: Fate::Draw, ..region };
        let has_draws =
            self.argued(|own| matches!(own, Reason::Set(own, _) if *own == drawn).then_some(()));
        Text::from("outside ")
            + and([Region { fate: Fate::Loss, ..region }]
                .into_iter()
                .chain(has_draws.map(|()| drawn))
                .map(|own| self.set(own)))
    }

    fn reaches(&self, from: Region, to: Option<Region>) -> Text {
        let rules = self.game.rules();
        let unless = match (rules.misere && from.fate == Fate::Win, rules.endings().is_empty()) {
            (false, true) => "",
            _ => ", unless the game is over",
        };
        let who = from.mover.map_or("there is".to_owned(), |_| format!("{} has", self.mover(from)));
        Text::from("From every position ")
            + self.place(from)
            + format!(" {who} a move")
            + to.map_or(Text::default(), |to| Text::from(" into ") + self.set(to))
            + unless
            + "."
    }

    fn ending(&self, when: &Cond, fate: Fate, region: Region, is_indirect: bool) -> Text {
        let result = match fate {
            Fate::Win => format!("{} has won", self.mover(region)),
            Fate::Loss => format!("{} has lost", self.mover(region)),
            Fate::Draw => "it is a draw".to_owned(),
        };
        let (is, not) = if fate == region.fate { ("is", "is not") } else { ("is not", "is") };
        Text::from("Where the game ends because ")
            + self.cond(when)
            + format!(", {result}, and the position {is} in ")
            + self.set(region)
            + if is_indirect { format!(". Suppose that it {not}.") } else { ".".to_owned() }
    }

    fn falls(&self, reason: &Reason, has_steps: bool) -> Option<Text> {
        let Reason::Falls { winner, ranks, fall, amounts, by_symmetry, may_end } = reason else {
            return None;
        };
        let scope = self.lettered();
        let rank = |parts: &[Expr]| {
            scope.tuple(parts) + if parts.len() > 1 { ", in dictionary order," } else { "" }
        };
        let mut distinct: Vec<&Expr> = Vec::new();
        amounts.iter().for_each(|own| distinct.extend((!distinct.contains(&own)).then_some(own)));
        let amounts = Text::joined(distinct.iter().map(|own| scope.expr(own)), " or ");
        let by = match (distinct.is_empty(), has_steps) {
            (true, _) => Text::default(),
            (false, false) => Text::from(" (by ") + amounts.clone() + ")",
            (false, true) => Text::from(" (by ") + amounts.clone() + ", or as below)",
        };
        let (unless, symmetry) = (
            if *may_end { " that does not end the game" } else { "" },
            if *by_symmetry { " Up to symmetry:" } else { "" },
        );
        let lost = self.set(Region { mover: winner.map(Player::other), fate: Fate::Loss });
        let whose = winner.map_or("the winner's moves".to_owned(), |own| {
            format!("the winning moves of {}", self.game.players()[own as usize])
        });
        let measure = match ranks[0] == ranks[1] {
            true => rank(&ranks[0]),
            false => {
                Text::from("the rank, which is ")
                    + rank(&ranks[1])
                    + " in "
                    + lost.clone()
                    + " and "
                    + rank(&ranks[0])
                    + " outside it,"
            }
        };
        Some(
            match fall {
                Fall::Always => {
                    Text::from("Play ends: ")
                        + measure
                        + format!(" is never negative, and every move{unless} lowers it")
                        + by
                        + "."
                }
                Fall::Strategy => {
                    Text::from("Play by this strategy ends: ")
                        + measure
                        + format!(" is never negative, {whose} lower it, and no move from ")
                        + lost
                        + format!("{unless} raises it")
                        + if distinct.is_empty() {
                            by
                        } else {
                            Text::from(": each takes ")
                                + amounts
                                + if has_steps { " off it, or is below" } else { " off it" }
                        }
                        + "."
                }
            } + symmetry,
        )
    }

    fn conclusion(&self, has_draws: bool) -> Text {
        let rules = self.game.rules();
        let set = |fate| match rules.partizan {
            true => Text::from("their own ") + self.set(Region { mover: None, fate }),
            false => self.set(Region { mover: None, fate }),
        };
        let other = if rules.partizan {
            Text::from("the opponent's ") + self.set(Region { mover: None, fate: Fate::Loss })
        } else {
            set(Fate::Loss)
        };
        let outside = and([Fate::Loss].into_iter().chain(has_draws.then_some(Fate::Draw)).map(set));
        let (won, lost) = if rules.misere || !rules.endings().is_empty() {
            ("has won already or ", "has lost already or ")
        } else {
            ("", "cannot move or ")
        };
        let endless = rules.endless.map_or("it is a draw".to_owned(), |own| {
            format!("endless play counts as a win for {}", self.game.players()[own as usize])
        });
        let draws = Text::from(" In ")
            + set(Fate::Draw)
            + format!(
                " a player can keep the draw but cannot move to a lost position, so neither side can force a win, and {endless}."
            );
        Text::from("So a player outside ")
            + outside
            + format!(" {won}can move into ")
            + other
            + ", and one in "
            + set(Fate::Loss)
            + format!(
                " {lost}must hand back a position outside. As such play ends, the former wins."
            )
            + self.outcomes(has_draws)
            + if has_draws { draws } else { Text::default() }
    }

    /// How the two players' sets give the outcomes, where either may start.
    fn outcomes(&self, has_draws: bool) -> Text {
        let [left, right] =
            Player::BOTH.map(|own| self.set(Region { mover: Some(own), fate: Fate::Loss }));
        let text = Text::from(" So whoever starts loses in both ")
            + left
            + " and "
            + right
            + ", and wins outside both; in just one, the player who is named there loses whoever starts.";
        if self.game.rules().has_two_starts() && !has_draws { text } else { Text::default() }
    }

    pub(super) fn part(&self, reason: &Reason, step: &Step) -> Option<Text> {
        Some(match reason {
            Reason::Plan(region, orders) => self.plan(*region, orders.as_ref(), step),
            Reason::NeverWins(player) => {
                format!("{} never wins.", self.game.players()[*player as usize]).into()
            }
            Reason::Advice(when, play) => self.advised(when, play),
            Reason::Notation(letter, notation) => self.notation(letter, *notation),
            Reason::Set(region, families) => self.definition(*region, families),
            Reason::Pairs { .. } => {
                Text::from("Let ")
                    + self.set(Region { mover: None, fate: Fate::Loss })
                    + " be "
                    + self.pairs()?
                    + "."
            }
            Reason::Textbook(lemma) => self.textbook(*lemma),
            Reason::Symmetry(orders) => {
                Text::from("Nothing changes if ") + self.orders(orders) + "."
            }
            Reason::Ending(when, fate, region, is_indirect) => {
                self.ending(when, *fate, *region, *is_indirect)
            }
            Reason::Closed(from, to, by_symmetry) => {
                let whose =
                    from.mover.map_or(String::new(), |_| format!(" of {}", self.mover(*from)));
                let suppose = match (step.steps.len(), by_symmetry) {
                    (0, _) => "",
                    (_, true) => " Suppose one does. Up to symmetry:",
                    (_, false) => " Suppose one does:",
                };
                Text::from(format!("No move{whose} leads from "))
                    + self.set(*from)
                    + " to "
                    + self.set(*to)
                    + "."
                    + suppose
            }
            Reason::Suppose(rule, limits, to) => {
                self.moving(*rule, to)
                    + if limits.is_empty() {
                        Text::default()
                    } else {
                        Text::from(", with ") + self.conds(limits)
                    }
                    + "."
            }
            Reason::Rule(rule, to) => self.moving(*rule, to) + ":",
            Reason::Reaches(from, to) => self.reaches(*from, *to),
            Reason::Falls { .. } => self.falls(reason, !step.steps.is_empty())?,
            Reason::ComputedEnd => {
                "The prover checked by computer that play ends; no short reason was found.".into()
            }
            Reason::Conclusion(has_draws) => capitalised(self.conclusion(*has_draws)),
            Reason::Rows(rows) => self.rows(rows).text,
            Reason::Sum => self.sum(),
            Reason::Periodic(table) => self.periodic(table),
            _ => return None,
        })
    }
}
