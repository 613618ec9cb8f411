//! Arguments and strategies about lists, in words.

use lastmove_rules::{Cond, Expr, Fate, Player};
use lastmove_theorem::lists::{Kept, Pairing, Play, Reason};
use lastmove_theorem::piles::Region;

use super::Writer;
use super::formula::Scope;
use super::text::{Text, code, math};
use crate::By;

/// What a step rests on. The arithmetic about lists is not written out.
pub(super) fn ground(reason: &Reason) -> By {
    match reason {
        Reason::Case(..) | Reason::After(_) => By::Cases,
        Reason::Conclusion | Reason::Kept | Reason::Steals => By::Lemma,
        Reason::Lost(..) | Reason::Keeps(_) | Reason::Move(_) => By::Algebra,
        _ => By::Computer,
    }
}

impl Writer<'_> {
    fn symbols(&self) -> Vec<String> {
        self.theorem.iter().flat_map(|own| &own.symbols).map(|own| own.name.clone()).collect()
    }

    fn of_lists(&self) -> Scope {
        self.scope(&self.symbols())
    }

    /// A rule by its label or its number, with the values of its variables.
    fn used(&self, play: &Play) -> Text {
        let rule = match &play.rule {
            Ok(label) => code(format!("\"{label}\"")),
            Err(index) => format!("move {}", index + 1).into(),
        };
        let (scope, rule) = (
            self.scope(&play.names),
            rule + play.form.map_or(String::new(), |own| format!(" (form {own})")),
        );
        let values = play
            .values
            .iter()
            .filter_map(|(name, value)| Some(scope.expr(value.as_ref()?) + " for " + math(name)));
        let values = Text::joined(values, " and ");
        let chosen = play
            .chosen
            .iter()
            .map(|(letter, own)| Text::from(", where ") + math(letter) + " is " + scope.expr(own));
        if values.0.is_empty() { rule } else { rule + " with " + values + Text::joined(chosen, "") }
    }

    /// What the letters mean, where a board is taken as sets of cells.
    pub(super) fn cells(&self) -> Option<Text> {
        let symbols = self.game.rules().board().filter(|_| !self.symbols().is_empty())?.symbols();
        let sets = symbols.iter().zip(self.symbols()).map(|(symbol, name)| {
            math(name) + " is the set of the cells with " + code(format!("\"{symbol}\""))
        });
        Some(Text::from("A cell is (row, column), and ") + Text::joined(sets, ", ") + self.mixed(". A move is placed by its top left cell $(i, j)$, and has a form for each of its patterns."))
    }

    fn paired(&self, pairing: &Pairing) -> Text {
        let scope = self.scope(&[self.symbols(), pairing.letters.clone()].concat());
        let own: Vec<Expr> =
            (self.symbols().len()..).take(pairing.letters.len()).map(Expr::Var).collect();
        let name = match pairing.reflects.as_deref() {
            Some([true] | [true, true]) => "Reflect in the centre: pair ",
            Some([true, false] | [false, true]) => "Reflect in the middle line: pair ",
            _ => "Pair ",
        };
        let swaps = pairing
            .swaps
            .iter()
            .map(|[x, y]| Text::from(", with ") + math(x) + " and " + math(y) + " exchanged");
        Text::from(name)
            + if pairing.is_of_places { "place " } else { "" }
            + scope.tuple(&own)
            + " with "
            + scope.tuple(&pairing.image)
            + Text::joined(swaps, "")
            + ". Always leave a position in which partners agree."
    }

    fn of_all_positions(&self, reason: &Reason) -> Option<Text> {
        let set = |mover: Option<Player>| self.set(Region { mover, fate: Fate::Loss });
        let (scope, lost) = (self.of_lists(), set(None));
        Some(match reason {
            Reason::Lost(mover, cond) => {
                let turn = mover.map_or(String::new(), |own| format!(", with {} to move,", self.game.players()[own as usize]));
                Text::from("Let ") + set(*mover) + " be the positions" + turn + " in which " + scope.cond(cond) + "."
            }
            Reason::Finished => Text::from("Where the game is over, the player to move has lost if the position is in ") + lost + ", and has won if it is not.",
            Reason::Closed(play) => Text::from("From a position in ") + lost.clone() + ", " + self.used(play) + " never leads into " + lost + ".",
            Reason::Covered => Text::from("From a position outside ") + lost.clone() + " where the game goes on, one of these moves is legal and leads into " + lost + ":",
            Reason::Alternates(value) => Text::from("Every move changes the parity of ") + scope.expr(value) + ", and play can stop outside " + lost + " only if the player to move has won. So that parity decides who wins, whatever the moves are.",
            Reason::TryInTurn => "Make the first of these moves that is legal and leaves a position that the opponent loses:".into(),
            Reason::AnyMove => "Make any move: the parity of the length of play is fixed.".into(),
            Reason::Move(play) => self.used(play) + ".",
            Reason::Conclusion => Text::from("Play ends, no move stays in ") + lost.clone() + ", and from outside there is a move into it. By induction, the player to move loses exactly in " + lost + ".",
            Reason::AtStart => Text::from("The start is in ") + lost + " exactly in the cases that the answer gives.",
            _ => return None,
        })
    }

    pub(super) fn list_step(&self, reason: &Reason) -> Text {
        let (scope, winner) = (self.of_lists(), |fate: &Fate| {
            if *fate == Fate::Win { "the first player wins" } else { "the second player wins" }
        });
        match reason {
            Reason::Reach(cond) => Text::from("At the start and after every move, ") + scope.cond(cond) + ".",
            Reason::Falls(rank) if rank.len() == 1 => Text::from("Every move lowers ") + scope.tuple(rank) + ", which is not negative before it. So play ends.",
            Reason::Falls(rank) => Text::from("Every move lowers ") + scope.tuple(rank) + " lexicographically, in a place that was not negative. So play ends.",
            Reason::Case(Cond::Bool(true), fate) => format!("From every start, {}.", winner(fate)).into(),
            Reason::Case(cond, fate) => Text::from("If ") + scope.cond(cond) + format!(", {}.", winner(fate)),
            Reason::Opens(play) => Text::from("Begin with ") + self.used(play) + ".",
            Reason::After(play) => Text::from("If the opponent begins with ") + self.used(play) + ", number the ring's places from there.",
            Reason::Pairs(pairing) => self.paired(pairing),
            Reason::Twins => "Pair equal elements. Always leave each one an even number of times.".into(),
            Reason::Keeps(all) => {
                let part = |own: &Kept| match own {
                    Kept::Holds(cond) => scope.cond(cond),
                    Kept::Shrinks(name) => math(name) + " has gained no element since the strategy began",
                    Kept::Grows(name) => math(name) + " has lost no element since the strategy began",
                };
                Text::from("The winner always leaves a position in which these hold: ") + Text::joined(all.iter().map(part), "; ") + "."
            }
            Reason::Answers(made, answers) => {
                let choice = if answers.len() > 1 { ", whichever is legal and restores the position." } else { "." };
                Text::from("Answer ") + self.used(made) + " by " + Text::joined(answers.iter().map(|own| self.used(own)), ", or ") + choice
            }
            Reason::Restores => "That holds where the strategy begins, and the opponent has not won in such a position. After each move from it, the strategy's answer is legal and restores it, unless the winner has won already.".into(),
            Reason::Kept => "So the winner is never the one who loses, and play ends.".into(),
            Reason::Absorbs(play, is_cast) => {
                let same = if *is_cast { "a position with the same moves, in all later play" } else { "the same position" };
                Text::from("Consider the opening ") + self.used(play) + format!(". Every answer to it can be made as the first move, and then leads to {same}.")
            }
            Reason::Steals => "If that opening does not win, the second player has a winning answer, and the first player wins by beginning with it (strategy stealing).".into(),
            Reason::Searched(values, fate) => {
                let values = values.iter().map(|(name, value)| math(format!("{name} = {value}")));
                Text::from("For ") + Text::joined(values, " and ") + format!(", a search of all play shows that {}.", winner(fate))
            }
            other => self.of_all_positions(other).unwrap_or_default(),
        }
    }
}
