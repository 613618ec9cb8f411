//! The single inferences of a proof.

use lastmove_rules::{Cond, Fate};
use lastmove_theorem::piles::Region;
use lastmove_theorem::written::{Aim, Premises, Reason, Residues, Source};

use super::{and, capitalised};
use crate::kinds::tuple;
use crate::present::Writer;
use crate::present::text::{Text, math};

/// The most entries of a table of residues that are each given with all their arguments.
const SPELLED: usize = 9;

pub(super) fn numbers<T: ToString>(values: &[T]) -> Text {
    math(values.iter().map(T::to_string).collect::<Vec<_>>().join(", "))
}

fn positions(all: &[Vec<i64>]) -> Text {
    numbers(&all.iter().map(|own| tuple(own)).collect::<Vec<_>>())
}

impl Writer<'_> {
    /// "(1), (3)", and of which set if there are several.
    fn kinds(&self, region: Region, families: &[usize]) -> Text {
        let whose = if region.fate == Fate::Draw || region.mover.is_some() {
            Text::from(" of ") + self.set(region)
        } else {
            Text::default()
        };
        Text::joined(families.iter().map(|at| format!("({})", at + 1).into()), ", ") + whose
    }

    /// Why one of some options holds, as a clause that can follow "since".
    fn source(&self, source: Source) -> Option<Text> {
        let within = |which: &str, region: Region| {
            Text::from(format!("the {which} is in ")) + self.set(region)
        };
        Some(match source {
            Source::Before(region) => within("old position", region),
            Source::After(region) => within("new position", region),
            Source::Here(region, true) => within("position", region),
            Source::Here(region, false) => Text::from("the position is not in ") + self.set(region),
            Source::Rules | Source::Lemma(_) | Source::Cases => return None,
        })
    }

    /// "Since A and B, " with its source, or as much of that as there is.
    fn since(&self, given: &Premises, source: Option<Source>) -> Text {
        let facts = (!given.facts.is_empty()).then(|| self.conds(&given.facts));
        let reasons = and(facts.into_iter().chain(source.and_then(|own| self.source(own))));
        let by = match source {
            Some(Source::Lemma(lemma)) => self.lemma_name(lemma),
            Some(Source::Rules) => "by the rules".into(),
            _ => Text::default(),
        };
        let reasons = (!reasons.0.is_empty()).then(|| Text::from("since ") + reasons);
        let parts = reasons.into_iter().chain((!by.flat().is_empty()).then_some(by));
        let clauses = parts.fold(Text::default(), |all, own| all + own + ", ");
        match (given.follows, clauses.0.is_empty()) {
            (false, false) => capitalised(clauses),
            (true, false) => Text::from("So, ") + clauses,
            (_, true) => "So ".into(),
        }
    }

    fn residues(&self, Residues { parts, entries }: &Residues) -> Text {
        let (scope, Some((last, others))) = (self.lettered(), parts.split_last()) else {
            return Text::default();
        };
        let choices = others.iter().fold(vec![Vec::new()], |all: Vec<Vec<i64>>, part| {
            all.iter()
                .flat_map(|own| part.1.iter().map(|&value| [&own[..], &[value]].concat()))
                .collect()
        });
        if entries.len() <= SPELLED {
            let all: Vec<_> = choices
                .iter()
                .flat_map(|own| last.1.iter().map(|&value| [&own[..], &[value]].concat()))
                .collect();
            let quantities: Vec<_> = parts.iter().map(|own| own.0.clone()).collect();
            return Text::from("the residues ")
                + positions(&all)
                + " of "
                + scope.tuple(&quantities)
                + " give "
                + numbers(entries)
                + " in turn";
        }
        let row =
            |(choice, row): (&Vec<i64>, &[i64])| math(tuple(choice)) + " gives " + numbers(row);
        let quantities: Vec<_> = others.iter().map(|own| own.0.clone()).collect();
        Text::from("with ")
            + scope.expr(&last.0)
            + " at "
            + numbers(&last.1)
            + " in turn, "
            + scope.tuple(&quantities)
            + " at "
            + Text::joined(choices.iter().zip(entries.chunks(last.1.len())).map(row), "; ")
    }

    fn shows(&self, aim: Aim, items: &[(Cond, Vec<Cond>)]) -> Text {
        let item = |(goal, given): &(Cond, Vec<Cond>)| match given[..] {
            [] if items.len() > 1 && matches!(goal, Cond::Or(_)) => self.lettered().clause(goal),
            [] => self.cond(goal),
            _ => self.cond(goal) + " (from " + self.conds(given) + ")",
        };
        let what = match aim {
            Aim::Legal => Text::from("This is allowed"),
            Aim::Lands(region, None) => Text::from("It lands in ") + self.set(region),
            Aim::Lands(region, Some(family)) => {
                Text::from("It lands in ") + self.kinds(region, &[family])
            }
            Aim::Nearer => "It brings the end nearer".into(),
        };
        what + if items.is_empty() {
            Text::default()
        } else {
            Text::from(": ") + and(items.iter().map(item))
        } + "."
    }

    pub(super) fn inference(&self, reason: &Reason) -> Option<Text> {
        Some(match reason {
            Reason::Since(given, so, Some(Source::After(region))) => {
                self.since(given, None) + "the new position is in " + self.set(*region) + " only if " + self.conds(so) + "."
            }
            Reason::Since(given, so, source) => self.since(given, *source) + self.conds(so) + ".",
            Reason::Table(given, so, table) => self.since(given, None) + self.cond(so) + ": " + self.residues(table) + ".",
            Reason::Clash(given, so, but) => match (&given.facts[..], so) {
                ([], None) => Text::from("But ") + self.cond(but) + ".",
                (_, Some(so)) => self.since(given, None) + self.cond(so) + "; but " + self.cond(but) + ".",
                (_, None) => Text::from("Here ") + self.conds(&given.facts) + ", but " + self.cond(but) + ".",
            },
            Reason::Needs(needs, given) => Text::from("That needs ") + Text::joined(needs.iter().map(|own| self.cond(own)), " or ") + "; but " + self.conds(given) + ".",
            Reason::Try(all) => Text::from("Try ") + Text::joined(all.iter().map(|own| self.conds(own)), ", each with ") + ".",
            Reason::Either(given, so) if so.is_empty() => Text::from("Each is impossible, since ") + self.conds(given) + ".",
            Reason::Either(given, so) if given.is_empty() => Text::from("Each gives ") + self.conds(so) + ".",
            Reason::Either(given, so) => Text::from("With ") + self.conds(given) + ", each that can occur gives " + self.conds(so) + ".",
            Reason::Throughout(facts) => Text::from("Each case uses ") + self.conds(facts) + ".",
            Reason::Absurd => "That is plainly not so.".into(),
            Reason::Say(Source::Cases, cond) => Text::from("By symmetry, say ") + self.cond(cond) + ".",
            Reason::Say(source, cond) => self.since(&Premises::default(), Some(*source)) + "we may say by symmetry that " + self.cond(cond) + ".",
            Reason::Index(letter, either) => {
                Text::from("By Beatty's theorem, ") + self.cond(either) + " for some " + math(letter) + "."
            }
            Reason::Cases(source, given, by_symmetry) => {
                let is_silent = matches!(source, Source::Cases | Source::Before(_) | Source::After(_) | Source::Here(_, true));
                match (is_silent && given.facts.is_empty(), by_symmetry) {
                    (true, false) => Text::default(),
                    (true, true) => "Up to symmetry:".into(),
                    (false, false) => self.since(given, Some(*source)) + "one of these holds:",
                    (false, true) => self.since(given, Some(*source)) + "one of these holds, up to symmetry:",
                }
            }
            Reason::If(cond) => Text::from("Case ") + self.cond(cond) + ".",
            Reason::Family(Source::Before(region), families) => Text::from("From ") + self.kinds(*region, families) + ":",
            Reason::Family(Source::After(region), families) => Text::from("To ") + self.kinds(*region, families) + ":",
            Reason::Family(Source::Here(region, _), families) => Text::from("In ") + self.kinds(*region, families) + ":",
            Reason::Play(play) => Text::from("Move to ") + self.lettered().tuple(&play.to) + self.values(play) + ".",
            Reason::Only(all) => Text::from("The only such positions are ") + positions(all) + ".",
            Reason::Moves(families, all, to) => {
                let own = |(from, to): &(Vec<i64>, Vec<Vec<i64>>)| math(tuple(from)) + if to.is_empty() { " has no move".into() } else { Text::from(" moves only to ") + positions(to) };
                let kinds = Text::joined(families.iter().map(|at| format!("({})", at + 1).into()), ", ");
                let none = if all.iter().any(|own| !own.1.is_empty()) { Text::from(", none in ") + self.set(*to) } else { Text::default() };
                Text::from("In ") + kinds + if all.is_empty() { " the game is over".into() } else { Text::from(", ") + Text::joined(all.iter().map(own), "; ") + none } + "."
            }
            Reason::Listed(all) => {
                let own = |(from, to): &(Vec<i64>, Option<Vec<i64>>)| math(tuple(from)) + to.as_ref().map_or(" has no move, and so is won".into(), |to| Text::from(" to ") + math(tuple(to)));
                Text::from("These are all, with their moves: ") + Text::joined(all.iter().map(own), "; ") + "."
            }
            Reason::Shows(aim, items) => self.shows(*aim, items),
            Reason::Stuck => "Of these positions, those that are not lost have no move, so the player to move has won.".into(),
            Reason::Computed => "The prover checked this by computer; no short reason was found.".into(),
            Reason::Finished(region, families) => {
                Text::from("In ") + self.kinds(*region, families) + " the game is over."
            }
            _ => return None,
        })
    }
}
