//! Strategies and proofs in sentences.

use lastmove_rules::{Cond, Move, Player};

use super::Case;
use super::separation::Reason;
use super::spell::Speller;
use crate::obstacle::Attempt;
use crate::prove::Termination;
use crate::theorem::Theorem;

/// A longer formula is not written out again for each move.
const REPEATED_LENGTH: usize = 60;

pub(super) struct Writer<'a> {
    theorem: &'a Theorem,
}

impl<'a> Writer<'a> {
    pub(super) fn new(theorem: &'a Theorem) -> Self {
        Writer { theorem }
    }

    /// Spells the piles and the move's variables by their names.
    fn speller(&self, rule: &Move) -> Speller {
        Speller::new(
            self.theorem.piles.names.iter().chain(rule.binders.iter().map(|binder| &binder.name)),
        )
    }

    /// A label speaks of the piles as written, so it is not used for a copy made by `symmetric`.
    fn label(rule: &Move) -> Option<&str> {
        rule.label.as_deref().filter(|_| rule.order.is_none())
    }

    /// The position that a case moves to, in terms of the piles alone where it can be.
    fn target(&self, case: &Case) -> String {
        let rule = &self.theorem.piles.moves[case.rule];
        let mut speller = self.speller(rule);
        for (binder, value) in rule.binders.iter().zip(case.values.iter().flatten()) {
            if let Ok(value) = self.theorem.game.parse_expr(value) {
                speller.slots[binder.var] = speller.sum(&value);
            }
        }
        speller.tuple(&rule.target)
    }

    fn action(&self, case: &Case) -> String {
        let rule = &self.theorem.piles.moves[case.rule];
        let names = rule.binders.iter().map(|binder| binder.name.as_str());
        let label = Self::label(rule)
            .map_or_else(|| format!("move to {}", self.target(case)), str::to_owned);
        match &case.values {
            None => format!("{label}, with a suitable {}", names.collect::<Vec<_>>().join(" and ")),
            Some(values) if values.is_empty() || Self::label(rule).is_none() => label,
            Some(values) => {
                let values: Vec<String> =
                    names.zip(values).map(|(name, value)| format!("{name} = {value}")).collect();
                format!("{label}, with {}", values.join(" and "))
            }
        }
    }

    /// Each case as a clause that starts with its condition.
    fn clauses(&self, cases: &[Case]) -> Vec<String> {
        let clause = |(index, case): (usize, &Case)| match &case.when {
            Some(_) if cases.len() == 1 => self.action(case),
            Some(_) if index + 1 == cases.len() => format!("otherwise, {}", self.action(case)),
            Some(when) if index == 0 => format!("if {when}, {}", self.action(case)),
            Some(when) => format!("else if {when}, {}", self.action(case)),
            None => self.action(case),
        };
        cases.iter().enumerate().map(clause).collect()
    }

    pub(super) fn plan(&self, player: Player, cases: &[Case]) -> Vec<String> {
        let game = &self.theorem.game;
        let (name, other) =
            (&game.players[player as usize], &game.players[player.other() as usize]);
        let (from, to) = match game.partizan {
            true => (
                format!("Where {name} is to move and wins"),
                format!("a position that {other} loses"),
            ),
            false => ("From a winning position".to_owned(), "a losing one".to_owned()),
        };
        let endless = self
            .theorem
            .induction
            .as_ref()
            .is_some_and(|i| !i.terminations[self.theorem.side(player)].always_advances);
        let nearer = if endless { " and brings the end nearer" } else { "" };
        let opening = match cases.first() {
            None => format!("{from}, the game is already over."),
            Some(Case { when: Some(_), .. }) => format!("{from}, this reaches {to}:"),
            Some(_) => format!("{from}, one of these moves reaches {to}{nearer}:"),
        };
        std::iter::once(opening)
            .chain(self.clauses(cases).into_iter().map(|clause| format!("  {clause}")))
            .collect()
    }

    /// Why one rule never leads from a losing position to another.
    fn leaves(&self, rule: &Move, reason: Option<&Reason>, losing: &str, claim: &Cond) -> String {
        let speller = self.speller(rule);
        let target = speller.tuple(&rule.target);
        let mut limits: Vec<String> = rule
            .binders
            .iter()
            .map(|binder| format!("{} in {}", binder.name, speller.range(&binder.range)))
            .collect();
        limits.extend((rule.guard != Cond::Bool(true)).then(|| speller.conjunct(&rule.guard)));
        let limits = if limits.is_empty() {
            String::new()
        } else {
            format!(" with {}", limits.join(" and "))
        };
        let name = Self::label(rule).map_or(String::new(), |label| format!(" \"{label}\""));
        let the_move = format!("move{name} to {target}{limits}");
        let moved = Speller { slots: rule.target.iter().map(|pile| speller.sum(pile)).collect() };
        match reason {
            Some(Reason::NoMove) => format!("No position of S allows the {the_move}."),
            Some(Reason::Separated { quantity, inside, after }) => format!(
                "Throughout S, {}. The {the_move} changes {} to {}, and from S that gives {}.",
                speller.condition(inside),
                speller.sum(quantity).text(),
                moved.sum(quantity).text(),
                moved.condition(after)
            ),
            None if losing.len() > REPEATED_LENGTH => {
                format!("The {the_move} leaves S, wherever it is allowed.")
            }
            None => format!(
                "The {the_move} would need {}, which cannot hold together with {losing} where the move is allowed.",
                moved.condition(claim)
            ),
        }
    }

    pub(super) fn argument(
        &self,
        losing: &str,
        reasons: &[(usize, Option<Reason>)],
        cases: &[Case],
        termination: &Termination,
    ) -> Attempt<Vec<(String, Vec<String>)>> {
        let (game, piles) = (&self.theorem.game, &self.theorem.piles);
        let claim = game.parse_claim(losing)?;
        let mut finished = vec![format!("Let S be the set of positions with {losing}.")];
        if !piles.endings.is_empty() {
            finished.push("A position at which the game ends is in S exactly when the player who has just moved wins there.".to_owned());
        }
        finished.push(match game.misere {
            true => "A position in which play goes on but no move is left is not in S; the player to move wins there.".to_owned(),
            false => "A position in which play goes on but no move is left is in S; the player to move loses there.".to_owned(),
        });

        let mut enters: Vec<String> = Vec::new();
        if cases.len() > 1 && cases[0].when.is_none() {
            enters.push(
                "Outside S, at least one of these moves is allowed and lands in S.".to_owned(),
            );
        } else if !cases.is_empty() {
            enters.push("Take a position outside S at which the game is not over.".to_owned());
        }
        for (clause, case) in self.clauses(cases).into_iter().zip(cases) {
            let lands = match (Self::label(&piles.moves[case.rule]), &case.when) {
                (Some(_), Some(_)) => format!(": this gives {}, which is in S", self.target(case)),
                (Some(_), None) => format!(", to {}", self.target(case)),
                (None, Some(_)) => ", which is in S".to_owned(),
                (None, None) => String::new(),
            };
            let mut letters = clause.chars();
            enters.push(
                letters
                    .next()
                    .into_iter()
                    .flat_map(char::to_uppercase)
                    .chain(letters)
                    .collect::<String>()
                    + &lands
                    + ".",
            );
        }
        let leaves = |(rule, reason): &(usize, Option<Reason>)| {
            self.leaves(&piles.moves[*rule], reason.as_ref(), losing, &claim)
        };
        Ok(vec![("Finished positions agree with the claim".to_owned(), finished),
            ("No move stays in S".to_owned(), reasons.iter().map(leaves).collect()),
            ("Every other position has a move into S".to_owned(), enters),
            ("Play ends".to_owned(), vec![
                termination.explain(),
                "So a player who starts outside S can always return to S, never runs out of moves first, and wins; a player who starts in S has to leave it, and loses.".to_owned(),
            ]),
        ])
    }
}

impl Termination {
    /// Why the winner's play ends, in a sentence.
    pub(crate) fn explain(&self) -> String {
        let rank = &self.rank;
        let tuple = |parts: &[String]| match parts {
            [only] => format!("the natural number {only}"),
            _ => format!(
                "the tuple of natural numbers ({}), ordered lexicographically",
                parts.join(", ")
            ),
        };
        if self.always_advances {
            return format!("Every move lowers {}.", rank.winning.join(", "));
        } else if rank.winning.is_empty() {
            return format!("The winner can finish the game within {} turns.", rank.rounds + 1);
        }
        let mut measure = tuple(&rank.winning);
        if rank.losing != rank.winning {
            measure += &format!(", taken as {} on the loser's turn", rank.losing.join(", "));
        }
        match rank.rounds {
            1 => format!(
                "Consider {measure}. Until the game is over, the winner's moves lower it and the loser's cannot raise it."
            ),
            rounds => format!(
                "Consider {measure}. Until the game is over, no move of the loser or of the strategy raises it, and it falls at least once in {rounds} turns."
            ),
        }
    }
}
