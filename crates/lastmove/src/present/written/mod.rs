//! Proofs that a reader checks by hand, and strategies in cases, in words.

mod lemmas;
mod moves;
mod parts;
mod steps;
mod tables;

use lastmove_rules::{Cond, Expr, Fate};
use lastmove_theorem::Step;
use lastmove_theorem::piles::Region;
use lastmove_theorem::written::Reason;

use super::Writer;
use super::formula::Scope;
use super::text::{Passage, Piece, Text, math};
use crate::By;

/// What a step says, if it is a written one.
pub(super) fn written(step: &Step) -> Option<&Reason> {
    if let lastmove_theorem::Reason::Written(reason) = &step.reason { Some(reason) } else { None }
}

/// "a", "a and b", or "a, b and c".
fn and(parts: impl IntoIterator<Item = Text>) -> Text {
    let mut parts: Vec<Text> = parts.into_iter().collect();
    match (parts.pop(), parts.is_empty()) {
        (Some(last), false) => Text::joined(parts, ", ") + " and " + last,
        (last, _) => last.unwrap_or_default(),
    }
}

/// With a capital letter, if it starts with a word of ours.
fn capitalised(mut text: Text) -> Text {
    if let Some(Piece::Words(words)) = text.0.first_mut()
        && let Some(first) = words.get_mut(..1)
    {
        first.make_ascii_uppercase();
    }
    text
}

/// What a step rests on.
pub(super) fn ground(reason: &Reason, has_steps: bool) -> By {
    use lastmove_theorem::written::{Lemma, Source};
    match reason {
        Reason::Computed | Reason::ComputedEnd => By::Computer,
        Reason::Table(..) | Reason::Periodic(_) => By::Residues,
        Reason::Rows(_) | Reason::Only(_) | Reason::Moves(..) | Reason::Listed(_) => By::SmallCases,
        _ if has_steps => By::Cases,
        Reason::Since(_, _, Some(Source::Lemma(Lemma::Substitution))) => By::Algebra,
        Reason::Since(_, _, Some(Source::Lemma(_))) | Reason::Say(Source::Lemma(_), _) => By::Lemma,
        Reason::Textbook(_) | Reason::Index(..) | Reason::Sum | Reason::Conclusion(_) => By::Lemma,
        _ => By::Algebra,
    }
}

impl Writer<'_> {
    /// The scope of the theorem's symbols.
    pub(super) fn lettered(&self) -> Scope {
        self.lettered_at(self.game.names().to_vec(), &|own| own.clone())
    }

    /// The same with other variables in place of the piles, into which `moved` puts an argument.
    pub(super) fn lettered_at(
        &self,
        mut names: Vec<String>,
        moved: &dyn Fn(&Expr) -> Expr,
    ) -> Scope {
        for symbol in self.theorem.iter().flat_map(|own| &own.symbols).skip(self.game.names().len())
        {
            let argument =
                symbol.argument.as_ref().map(|own| self.scope(&names).expr(&moved(own)).flat());
            names.push(
                argument.map_or(symbol.name.clone(), |own| format!("{}({own})", symbol.name)),
            );
        }
        self.scope(&names)
    }

    /// The first step of the argument that `pick` makes something of.
    fn argued<'s, T>(&'s self, pick: impl Fn(&'s Reason) -> Option<T>) -> Option<T> {
        let steps = self.theorem.iter().flat_map(|own| &own.argument);
        steps.flat_map(|own| [own].into_iter().chain(&own.steps)).filter_map(written).find_map(pick)
    }

    /// Facts, with "and" before the last.
    fn conds(&self, conds: &[Cond]) -> Text {
        let scope = self.lettered();
        let own = |cond: &Cond| {
            if conds.len() > 1 && !matches!(cond, Cond::And(_)) {
                scope.clause(cond)
            } else {
                scope.cond(cond)
            }
        };
        and(conds.iter().map(own))
    }

    fn cond(&self, cond: &Cond) -> Text {
        self.lettered().cond(cond)
    }

    /// The letter of the lost or the drawn positions of a mover.
    pub(super) fn set(&self, region: Region) -> Text {
        let letters =
            if region.fate == Fate::Draw { ["D", "T", "Drawn"] } else { ["S", "L", "Lost"] };
        let letter = letters
            .into_iter()
            .find(|own| !self.game.names().iter().any(|name| name == own))
            .unwrap_or(letters[2]);
        math(letter)
            + region
                .mover
                .map_or(String::new(), |own| format!("({})", self.game.players()[own as usize]))
    }

    fn mover(&self, region: Region) -> &str {
        region.mover.map_or(super::MOVER, |own| &self.game.players()[own as usize])
    }

    /// A step's own sentence.
    pub(super) fn written_step(&self, reason: &Reason, step: &Step) -> Text {
        self.part(reason, step).or_else(|| self.inference(reason)).unwrap_or_default()
    }

    /// A step as a paragraph. What follows in a line runs on, and cases stand below.
    pub(super) fn paragraph(&self, step: &Step) -> Passage {
        let mut passage = Passage::from(self.step(step));
        if let Some(Reason::Rows(rows)) = written(step) {
            return self.rows(rows);
        }
        let is_item = |step: &Step| {
            matches!(
                written(step),
                Some(
                    Reason::Moves(..)
                        | Reason::Suppose(..)
                        | Reason::Rule(..)
                        | Reason::If(_)
                        | Reason::Family(..)
                        | Reason::Advice(..)
                )
            )
        };
        for own in &step.steps {
            let inner = self.paragraph(own);
            if is_item(own)
                && (step.steps.len() > 1 || matches!(written(own), Some(Reason::Advice(..))))
                || !passage.below.is_empty()
            {
                passage.below.push(inner);
            } else {
                let gap =
                    if passage.text.0.is_empty() || inner.text.0.is_empty() { "" } else { " " };
                passage = Passage { text: passage.text + gap + inner.text, below: inner.below };
            }
        }
        passage
    }
}
