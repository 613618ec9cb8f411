//! Reads a move as a person types it, and says why an illegal one is illegal.

use lastmove_rules::Span;

use super::referee::Referee;
use super::{Choice, Turn, tidy};
use crate::error::refuse;
use crate::present::draw::shorten;
use crate::{Budget, Diagnostic, Error, Position};

/// How many moves are searched for one with the label that was typed.
const MOST_LABELS: usize = 2000;

impl Turn {
    /// Reads a move, and refuses an illegal one with the reason.
    ///
    /// A move is the position that it leaves, or its label. On heaps it may be `7 -> 2, 4`: a heap
    /// and what is left of it. On a board it may be cells that it changes, such as `a1 b1`, where
    /// `a1` is at the top left.
    pub fn read(&self, text: &str, budget: &Budget) -> Result<Choice, Error> {
        if self.result.is_some() {
            return refuse("the game is over", "no move is left to make");
        }
        let text = &text.trim().replace('→', "->");
        let to = match self.referee().read(self, text, budget) {
            Ok(to) => tidy(to),
            Err(error) => return self.read_spelt_out(text, budget)?.ok_or(error),
        };
        match self.reach(&to, budget)? {
            Some(choice) => Ok(choice),
            None => Err(self.objection(&to, budget)),
        }
    }

    /// A move by its label, or as `LABEL -> POSITION` or `PRESENT -> POSITION`.
    fn read_spelt_out(&self, text: &str, budget: &Budget) -> Result<Option<Choice>, Error> {
        let names = |choice: &Choice, text: &str| {
            choice.label.replace('→', "->").eq_ignore_ascii_case(text.trim())
        };
        if let Some((before, after)) = text.rsplit_once("->")
            && let Ok(to) = self.game.position(after.trim()).map(tidy)
        {
            let is_present =
                self.game.position(before.trim()).is_ok_and(|own| tidy(own) == self.position);
            match self.reach(&to, budget)? {
                Some(choice) if is_present || names(&choice, before) => return Ok(Some(choice)),
                None if is_present => return Err(self.objection(&to, budget)),
                _ => {}
            }
        }
        let mut choices = self.choices(MOST_LABELS, budget)?;
        choices.retain(|choice| names(choice, text));
        Ok(choices.pop().filter(|_| choices.is_empty()))
    }

    /// What [`Turn::read`] takes, in words that can follow "type".
    pub fn how_to_move(&self) -> String {
        self.referee().how_to_move()
    }

    /// A position that is typed as numbers.
    pub(super) fn read_numbers(&self, text: &str) -> Result<Position, Error> {
        if text.contains(char::is_numeric) || text == "()" {
            return self.game.position(text);
        }
        let help =
            format!("type the position that you leave; the present one is {}", self.position);
        refuse("that is not a position", help)
    }

    /// A statement of the rules, on one line.
    fn quote(&self, span: Span) -> String {
        let text = self.game.source().get(span.start..span.end).unwrap_or_default();
        format!("`{}`", shorten(&text.split_whitespace().collect::<Vec<_>>().join(" "), 100))
    }

    /// The error for a position that `where` excludes.
    pub(super) fn excluded(&self, position: &Position) -> Error {
        let help =
            self.referee().where_span().map_or("a pile cannot be negative".to_owned(), |span| {
                format!("the rules say {}", self.quote(span))
            });
        Diagnostic::new(format!("there is no position {position}")).help(help).into()
    }

    pub(super) fn not_yours(&self) -> Error {
        let owner = &self.game.players()[self.mover.other() as usize];
        Diagnostic::new(format!("only {owner} may make that move"))
            .help(self.referee().reminder(self))
            .into()
    }

    /// The mover's `move` statements.
    pub(super) fn quoted_moves(&self) -> String {
        let statements = self.referee().statements().into_iter();
        let own = statements.filter(|(mover, _)| *mover != Some(self.mover.other()));
        let mut spans: Vec<Span> = own.map(|(_, span)| span).collect();
        spans.dedup();
        let quotes: Vec<String> = spans.iter().take(6).map(|&span| self.quote(span)).collect();
        format!(
            "your moves are {}{}",
            quotes.join(", "),
            if spans.len() > 6 { " and more" } else { "" }
        )
    }

    /// Why no legal move leaves `to`.
    fn objection(&self, to: &Position, budget: &Budget) -> Error {
        if let Err(error @ Error::Input(_)) = self.game.turn(to, self.mover.other(), budget) {
            return error;
        }
        let referee = self.referee();
        let allows =
            |rules: &dyn Referee, turn| matches!(rules.reach(turn, to, budget), Ok(Some(_)));
        let other = Turn { mover: self.mover.other(), ..self.clone() };
        if self.game.is_partizan() && allows(referee, &other) {
            return self.not_yours();
        }
        for (index, (_, span)) in referee.statements().into_iter().enumerate().take(64) {
            if referee.unguarded(index).is_some_and(|rules| allows(&*rules, self)) {
                let rule = self.quote(span);
                return Diagnostic::new(format!("the `if` of {rule} does not hold for that move"))
                    .into();
            }
        }
        if self.position != *to {
            return referee.objection(self, to).into();
        }
        let cause = "that is the present position, and the rules allow no pass here";
        Diagnostic::new(cause).help(referee.reminder(self)).into()
    }
}
