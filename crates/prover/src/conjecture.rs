//! Formulas that fit what was computed, where there is no proof.
//!
//! A formula is fitted to a box, and is kept only if it also holds at points outside it.

use std::collections::{BTreeMap, BTreeSet};

use lastmove_formulas::{Effort, Guess, Problem, Vocabulary};
use lastmove_rules::{Budget, Cond, Error, Fate, Game, Outcome, Player};
use lastmove_tables::Table;
use lastmove_theorem::{Evidence, Observations, Regions, Statement, Theorem};
use num_bigint::BigInt;

use crate::boxes::{cells, exact, order};
use crate::describe::complete;
use crate::guess::{Part, Witness, largest_number, spread};
use crate::observed::{Both, CHECKED_CELLS, Observed, outcome};
use crate::solve::FIRST;

/// A box that ends below this is narrow.
const NARROW: u64 = 16;

/// A set of points that a statement describes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Class {
    Outcome(Outcome),
    /// The fate of this player as the one who starts.
    Starter(Player, Fate),
}

const LOSING: Class = Class::Outcome(Outcome::P);

impl Class {
    fn has(self, both: Both) -> bool {
        match self {
            Class::Outcome(own) => outcome(both) == own,
            Class::Starter(player, fate) => both[player as usize] == fate,
        }
    }
}

/// The formulas that fit so far.
pub(crate) type Fitted = BTreeMap<Class, Guess>;

/// Fits formulas to what was observed.
pub(crate) struct Fitter<'a, 'b> {
    pub(crate) observed: &'a Observed<'b>,
    /// The numbers in the rules.
    pub(crate) constants: &'a [u64],
    /// Further points, and whether each is losing.
    pub(crate) witnesses: &'a [Witness],
    pub(crate) budget: &'a Budget,
}

impl Fitter<'_, '_> {
    /// Some points that `guess` gets wrong: in the box if there are any, and otherwise outside it.
    fn errors(&self, class: Class, guess: &Guess) -> Result<Vec<Witness>, Error> {
        let is_right = |point: &[u64], member: bool| -> Result<bool, Error> {
            // Where a pile is 0 the condition may have no value, which only the interpreter sees.
            if point.iter().sum::<u64>() < 32 {
                return match guess.condition.holds(&exact(point), self.budget) {
                    Err(stopped @ Error::Stopped(_)) => Err(stopped),
                    holds => Ok(holds == Ok(member)),
                };
            }
            Ok(guess.holds(point) == member)
        };
        let known = self.witnesses.iter().filter(|_| class == LOSING).cloned();
        let inside = self.observed.each().map(|(point, both)| (point, class.has(both)));
        let mut wrong = Vec::new();
        for (point, member) in known.chain(inside) {
            if wrong.len() < 32 && !is_right(&point, member)? {
                wrong.push((point, member));
            }
        }
        if wrong.is_empty() {
            let outside =
                self.observed.outside.iter().map(|(p, both)| (p.clone(), class.has(*both)));
            wrong.extend(outside.filter(|(point, member)| guess.holds(point) != *member).take(32));
        }
        Ok(self.budget.check().map(|()| wrong)?)
    }

    /// Whether `guess` is right at every known point.
    pub(crate) fn agrees(&self, class: Class, guess: &Guess) -> Result<bool, Error> {
        Ok(self.errors(class, guess)?.is_empty())
    }

    /// Whether the points that were seen are large enough to test every number in `condition`.
    fn reaches(&self, condition: &Cond) -> bool {
        let sums = self.witnesses.iter().map(|witness| witness.0.iter().sum());
        let reach = sums.chain([self.observed.max.iter().sum::<u64>()]).max().unwrap_or(0).max(64);
        largest_number(condition) <= reach
    }

    /// A convincing formula for `class` that is right at every known point.
    fn fit(&self, class: Class) -> Result<Option<Guess>, Error> {
        let Fitter { observed, constants, .. } = *self;
        let count = observed.fates().filter(|&both| class.has(both)).count() as u64;
        let each = |visit: &mut dyn FnMut(&[u64])| {
            observed.each().filter(|seen| class.has(seen.1)).for_each(|seen| visit(&seen.0));
        };
        let member = |point: &[u64]| observed.at(point).map(|both| class.has(both));
        let members = spread(&each, count);
        let mut witnesses = if class == LOSING { self.witnesses.to_vec() } else { Vec::new() };
        for effort in [Effort::Normal, Effort::Thorough, Effort::Thorough] {
            let (max, members, member, vocabulary) =
                (&observed.max, &members, &member, Vocabulary::Any);
            let problem = Problem {
                member,
                max,
                members,
                witnesses: &witnesses,
                constants,
                vocabulary,
                effort,
            };
            let guess = lastmove_formulas::guess(&problem, self.budget)?;
            let Some(guess) = guess.filter(|g| g.convincing && self.reaches(&g.condition)) else {
                if effort == Effort::Normal { continue } else { break }
            };
            match self.errors(class, &guess)? {
                wrong if wrong.is_empty() => return Ok(Some(guess)),
                wrong => witnesses.extend(wrong),
            }
        }
        Ok(None)
    }

    /// Adds to `fitted` the formulas that it lacks. Without one for P, no other is looked for.
    pub(crate) fn extend(&self, fitted: &mut Fitted, partizan: bool) -> Result<(), Error> {
        for classes in partitions(self.observed, partizan) {
            // The last class is what is left, unless another has no formula.
            for (place, &class) in classes.iter().enumerate() {
                let lacking = classes[..place].iter().filter(|c| !fitted.contains_key(c)).count();
                let is_rest = place + 1 == classes.len() && lacking == 0 && class != LOSING;
                if !is_rest && !fitted.contains_key(&class) {
                    fitted.extend(self.fit(class)?.map(|guess| (class, guess)));
                }
                if !fitted.contains_key(&LOSING) {
                    return Ok(());
                }
            }
        }
        Ok(())
    }
}

/// The outcomes that occur, with P first and N last; and where they leave open what one player's
/// start gives, the fates of each player.
fn partitions(observed: &Observed<'_>, partizan: bool) -> Vec<Vec<Class>> {
    use Outcome::{D, L, N, R};
    let seen: BTreeSet<Both> = observed.fates().collect();
    let occurs = |class: &Class| seen.iter().any(|&both| class.has(both));
    let others = [L, R, D, N].map(Class::Outcome).into_iter().filter(occurs);
    let mut partitions = vec![Vec::from_iter([LOSING].into_iter().chain(others))];
    if partizan && occurs(&Class::Outcome(D)) {
        let fates = |player| [Fate::Loss, Fate::Win, Fate::Draw].map(|f| Class::Starter(player, f));
        partitions.extend(Player::BOTH.map(|p| fates(p).into_iter().filter(occurs).collect()));
    }
    partitions
}

/// What was observed, with the formulas that fit it.
pub(crate) fn statement(
    observed: &Observed<'_>,
    variables: &[String],
    fitted: &Fitted,
    partizan: bool,
) -> Statement {
    let outcomes: BTreeSet<Outcome> = observed.fates().map(outcome).collect();
    let mut statement = Statement {
        variables: variables.to_vec(),
        outcomes: outcomes.into_iter().collect(),
        first_losing: first(&losing(observed)),
        evidence: Evidence::Table(observed.bound()),
        ..Statement::default()
    };
    if fitted.contains_key(&LOSING) {
        statement.evidence = Evidence::Fit(observed.bound());
        for classes in partitions(observed, partizan) {
            let known = |class: &Class| Some((*class, fitted.get(class)?.condition.clone()));
            let mut formulas: BTreeMap<Class, Cond> = classes.iter().filter_map(known).collect();
            complete(&mut formulas, classes.iter().copied());
            for class in classes {
                match (class, formulas.remove(&class)) {
                    (Class::Outcome(outcome), formula) => {
                        statement.regions.extend(formula.map(|f| (outcome, f)))
                    }
                    (Class::Starter(player, fate), formula) => {
                        _ = statement.starters.insert((player, fate), formula)
                    }
                }
            }
        }
    }
    statement
}

fn first(points: &[Vec<u64>]) -> Vec<Vec<BigInt>> {
    let mut least: Vec<_> = points.iter().map(|point| order(point)).collect();
    least.sort_unstable();
    least.iter().take(FIRST).map(|(_, point)| exact(point)).collect()
}

/// With many piles the box for conjectures is narrow. If it showed nothing, the theorem tells of
/// the whole table, in which the search found nothing either.
pub(crate) fn widen(theorem: &mut Theorem, game: &Game, table: &Table) {
    let is_whole = game.piles().is_some_and(|piles| piles.exists == Cond::Bool(true));
    let is_narrow = matches!(theorem.statement.evidence, Evidence::Table(..NARROW));
    if !(is_narrow && is_whole && table.is_settled()) || game.has_two_starts() {
        return;
    }
    let [lost, drawn] = [Fate::Loss, Fate::Draw].map(|fate| Part::new(table, Player::Left, fate));
    if let (Some(seen), ..CHECKED_CELLS, 0) = (&mut theorem.observations, lost.count, drawn.count) {
        let mut losing = Vec::new();
        lost.each(&mut |point| losing.push(point.to_vec()));
        (seen.positions, seen.losing) = (cells(table.max()), lost.count);
        theorem.statement.first_losing = first(&losing);
        theorem.statement.evidence =
            Evidence::Table(table.max().iter().copied().max().unwrap_or(0));
    }
}

fn losing(observed: &Observed<'_>) -> Vec<Vec<u64>> {
    observed.each().filter(|seen| LOSING.has(seen.1)).map(|seen| seen.0).collect()
}

pub(crate) fn observations(observed: &Observed<'_>) -> Observations {
    let losing = losing(observed);
    Observations {
        positions: observed.fates().count() as u64,
        losing: losing.len() as u64,
        drawn: observed.fates().filter(|&both| outcome(both) == Outcome::D).count() as u64,
        slopes: lastmove_formulas::slopes(&losing).iter().map(|slope| slope.value).collect(),
    }
}

/// Formulas in one variable that fit the outcomes of 0, 1, 2 and so on, none of which is D.
/// They are fitted to the first half at most, and held against the rest.
pub fn conjecture(outcomes: &[Outcome], budget: &Budget) -> Result<Regions, Error> {
    let Some(observed) = Observed::of_sequence(outcomes)? else { return Ok(Regions::new()) };
    let mut fitted = Fitted::new();
    Fitter { observed: &observed, constants: &[], witnesses: &[], budget }
        .extend(&mut fitted, false)?;
    // An outcome that is new in the later half would pass for the one that is left over.
    let Statement { regions, outcomes: seen, .. } = statement(&observed, &[], &fitted, false);
    Ok(if outcomes.iter().all(|outcome| seen.contains(outcome)) { regions } else { Regions::new() })
}
