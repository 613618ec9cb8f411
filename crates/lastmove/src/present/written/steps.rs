//! The single inferences of a proof.

use lastmove_rules::{Cond, Fate};
use lastmove_theorem::piles::Region;
use lastmove_theorem::written::{Aim, Reason, Residues, Source};

use super::{and, capitalised};
use crate::present::Writer;
use crate::present::text::{Text, math};

pub(super) fn numbers<T: ToString>(values: &[T]) -> Text {
    math(values.iter().map(T::to_string).collect::<Vec<_>>().join(", "))
}

impl Writer<'_> {
    /// Why one of some options holds, as a clause that can follow "since".
    fn source(&self, source: Source) -> Option<Text> {
        let within = |which: &str, region: Region| Text::from(format!("the {which} is in ")) + self.set(region);
        Some(match source {
            Source::Before(region) => within("old position", region),
            Source::After(region) => within("new position", region),
            Source::Here(region, true) => within("position", region),
            Source::Here(region, false) => Text::from("the position is not in ") + self.set(region),
            Source::Rules | Source::Lemma(_) | Source::Cases => return None,
        })
    }

    /// "Since A and B, " with its source, or as much of that as there is.
    fn since(&self, given: &[Cond], source: Option<Source>) -> Text {
        let facts = (!given.is_empty()).then(|| self.conds(given));
        let reasons = and(facts.into_iter().chain(source.and_then(|own| self.source(own))));
        let by = match source {
            Some(Source::Lemma(lemma)) => self.lemma_name(lemma),
            Some(Source::Rules) => "by the rules".into(),
            _ => Text::default(),
        };
        let reasons = (!reasons.0.is_empty()).then(|| Text::from("since ") + reasons);
        let parts = reasons.into_iter().chain((!by.0.is_empty()).then_some(by));
        capitalised(parts.fold(Text::default(), |all, own| all + own + ", "))
    }

    fn residues(&self, Residues { parts, entries }: &Residues) -> Text {
        let (scope, Some((last, others))) = (self.lettered(), parts.split_last()) else { return Text::default() };
        let choices = others.iter().fold(vec![Vec::new()], |all: Vec<Vec<i64>>, part| {
            all.iter().flat_map(|own| part.1.iter().map(|&value| [&own[..], &[value]].concat())).collect()
        });
        let row = |(choice, row): (&Vec<i64>, &[i64])| math(crate::kinds::tuple(choice)) + " gives " + numbers(row);
        let quantities: Vec<_> = others.iter().map(|own| own.0.clone()).collect();
        Text::from("with ") + scope.expr(&last.0) + " at " + numbers(&last.1) + " in turn, " + scope.tuple(&quantities) + " at "
            + Text::joined(choices.iter().zip(entries.chunks(last.1.len())).map(row), "; ")
    }

    fn shows(&self, aim: Aim, items: &[(Cond, Vec<Cond>)]) -> Text {
        let item = |(goal, given): &(Cond, Vec<Cond>)| match given[..] {
            [] => self.conds(std::slice::from_ref(goal)),
            _ => self.cond(goal) + " (from " + self.conds(given) + ")",
        };
        let what = match aim {
            Aim::Legal => Text::from("The move is allowed"),
            Aim::Lands(region, None) => Text::from("It lands in ") + self.set(region),
            Aim::Lands(region, Some(family)) => Text::from("It lands in ") + self.set(region) + format!(", in ({})", family + 1),
            Aim::Nearer => "It brings the end nearer".into(),
        };
        what + if items.is_empty() { Text::default() } else { Text::from(": ") + and(items.iter().map(item)) } + "."
    }

    pub(super) fn inference(&self, reason: &Reason) -> Option<Text> {
        Some(match reason {
            Reason::Since(given, so, source) => {
                let since = self.since(given, *source);
                (if since.0.is_empty() { "Then ".into() } else { since }) + self.conds(so) + "."
            }
            Reason::Table(given, so, table) => self.since(given, None) + self.cond(so) + ": " + self.residues(table) + ".",
            Reason::Clash(given, so, but) => match (&given[..], so) {
                ([], _) => Text::from("But ") + self.cond(but) + ".",
                (_, Some(so)) => self.since(given, None) + self.cond(so) + "; but " + self.cond(but) + ".",
                (_, None) => Text::from("Then ") + self.conds(given) + ", but " + self.cond(but) + ".",
            },
            Reason::Absurd => "That is plainly not so.".into(),
            Reason::Say(Source::Cases, cond) => Text::from("By symmetry, say ") + self.cond(cond) + ".",
            Reason::Say(source, cond) => self.since(&[], Some(*source)) + "we may say by symmetry that " + self.cond(cond) + ".",
            Reason::Index(letter, either) => {
                Text::from("By Beatty's theorem, ") + self.cond(either) + " for some " + math(letter) + "."
            }
            Reason::Cases(source, given, by_symmetry) => {
                let is_silent = matches!(source, Source::Cases | Source::Before(_) | Source::After(_) | Source::Here(_, true));
                match (is_silent && given.is_empty(), by_symmetry) {
                    (true, false) => Text::default(),
                    (true, true) => "Up to symmetry:".into(),
                    (false, false) => self.since(given, Some(*source)) + "these are the cases:",
                    (false, true) => self.since(given, Some(*source)) + "these are the cases, up to symmetry:",
                }
            }
            Reason::If(cond) => Text::from("Case ") + self.cond(cond) + ".",
            Reason::Family(source, at) => {
                let which = match source {
                    Source::Before(_) => "From",
                    Source::After(_) => "To",
                    _ => "In",
                };
                format!("{which} ({}):", at + 1).into()
            }
            Reason::Play(play) => Text::from("Play ") + self.play(play) + ".",
            Reason::Shows(aim, items) => self.shows(*aim, items),
            Reason::Stuck => "No move is allowed, so the player to move has won.".into(),
            Reason::Computed => "The prover checked this by computer; no short reason was found.".into(),
            Reason::Finished(region, families) => {
                let which = and(families.iter().map(|at| format!("({})", at + 1).into()));
                let whose = if region.fate == Fate::Draw || region.mover.is_some() { Text::from(" of ") + self.set(*region) } else { Text::default() };
                Text::from("In ") + which + whose + " the game is over, so no move starts there."
            }
            _ => return None,
        })
    }
}
