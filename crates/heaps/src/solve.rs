//! The description of all single heaps.

use std::time::Duration;

use lastmove_rules::{Budget, Error, Game, Outcome, Stop};

use crate::period::{self, Period};
use crate::proof::Proof;
use crate::rules::Rules;
use crate::search::{Search, Sequence, sequence_for};
use crate::{Options, argument, claim};

/// The heaps and the work after which a search ends if no theorem applies.
const WITHOUT_THEOREM: (usize, u64) = (1 << 20, 4_000_000_000);
/// The same if one may apply, and no time limit ends the search.
const WITHOUT_DEADLINE: (usize, u64) = (1 << 25, 100_000_000_000);

/// How much is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// It holds for heaps of every size.
    Proved,
    /// It fits every heap up to [`Solution::checked_up_to`].
    Conjectured,
    /// No pattern was found.
    Unknown,
}

/// What is known of all single heaps.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// The standing of `grundy` or, in partizan or misère play, of `outcomes`.
    pub status: Status,
    /// The least period of the Grundy values, which only impartial normal play has.
    pub grundy: Option<Period>,
    /// The least period of the outcomes; each value is an index into [`Outcome::ALL`].
    pub outcomes: Option<Period>,
    /// The standing of `outcomes` and `regions`. It can be better than `status`.
    pub outcomes_status: Status,
    /// A claim for each outcome that occurs, where it has a short one.
    pub regions: Vec<(Outcome, String)>,
    /// A claim for the losing single heaps, where there is a short one.
    pub losing: Option<String>,
    /// The largest heap that was computed.
    pub checked_up_to: u64,
    /// The first computed heap with the largest Grundy value, and that value.
    pub largest: Option<(u64, u32)>,
    /// The limit that ended the search, if one did.
    pub stopped: Option<Stop>,
    /// What a certificate needs, if the status is [`Status::Proved`].
    pub proof: Option<Proof>,
    /// The result and its reason, a sentence each.
    pub argument: Vec<String>,
}

/// Looks for the period of the single heaps, and proves it where a theorem applies.
///
/// A limit is no error: the solution then says which one was reached, and what is known.
pub fn solve(game: &Game, budget: &Budget) -> Result<Solution, Error> {
    let mut solution = Solution {
        status: Status::Unknown,
        grundy: None,
        outcomes: None,
        outcomes_status: Status::Unknown,
        regions: Vec::new(),
        losing: None,
        checked_up_to: 0,
        largest: None,
        stopped: None,
        proof: None,
        argument: Vec::new(),
    };
    let Some(rules) = solution.unless_stopped(Rules::new(game, budget))? else {
        solution.argument.push("No heap was computed.".into());
        return Ok(solution);
    };
    let options = Options::default();
    let mut sequence = sequence_for(&rules, &options, budget);
    let mut search = Search::new(&rules, &options);
    let has_deadline = budget.remaining().is_some();
    let grundy = rules.has_grundy_values();
    let ran = search.run(&mut *sequence, budget, |search, sequence| {
        let (heaps, work) = match search.codes {
            Some(_) if grundy && has_deadline => return false,
            Some(_) if grundy => WITHOUT_DEADLINE,
            Some(_) if !rules.may_split() => (WITHOUT_DEADLINE.0, 4 * WITHOUT_THEOREM.1),
            _ => WITHOUT_THEOREM,
        };
        sequence.values().len() > heaps || sequence.work() > work
    });
    solution.unless_stopped(ran)?;
    solution.describe(&*sequence, search);
    if let Some(outcomes) = &solution.outcomes {
        let claim = |outcome: Outcome| claim::describe(&rules.heaps.name, outcomes, outcome as u32);
        let occurs = |outcome: &Outcome| outcomes.values.contains(&(*outcome as u32));
        let occurring = Outcome::ALL.into_iter().filter(occurs);
        solution.regions = occurring.filter_map(|o| Some((o, claim(o)?))).collect();
        solution.losing = claim(Outcome::P);
    }
    solution.argument = argument::sentences(&rules, &solution);
    Ok(solution)
}

impl Solution {
    /// Notes a limit, and passes any other error on.
    fn unless_stopped<T>(&mut self, result: Result<T, Error>) -> Result<Option<T>, Error> {
        if let Err(Error::Stopped(stop)) = result {
            self.stopped = Some(stop);
            return Ok(None);
        }
        result.map(Some)
    }

    fn describe(&mut self, sequence: &dyn Sequence, search: Search<'_>) {
        let values = sequence.values();
        let grundy = sequence.are_grundy_values();
        let outcome = |value| sequence.outcome(value) as u32;
        self.checked_up_to = values.len().saturating_sub(1) as u64;
        if let Some(&value) = values.iter().max().filter(|_| grundy) {
            self.largest = values.iter().position(|&v| v == value).map(|n| (n as u64, value));
        }
        if let Some((period, proof)) = search.proved {
            self.outcomes = Some(outcomes_of(&period, outcome));
            (self.status, self.outcomes_status) = (Status::Proved, Status::Proved);
            (self.grundy, self.proof) = (grundy.then_some(period), Some(proof));
            return;
        }
        // The limit may have passed already, so this last look has its own, and a short one.
        let grace = Budget::default().with_time(Duration::from_millis(300));
        let budget = if self.stopped.is_some() { grace } else { Budget::default() };
        let convincing = |found: Result<Option<Period>, Stop>| {
            let holds = |period: &Period| search.refuted.as_ref() != Some(period);
            found.ok()?.filter(|period| period.is_convincing(values.len()) && holds(period))
        };
        if grundy {
            self.grundy = convincing(period::plain(values, &budget))
                .or_else(|| convincing(period::arithmetic(values, &budget)));
        }
        self.outcomes =
            self.grundy.as_ref().map(|period| outcomes_of(period, outcome)).or_else(|| {
                budget.check().ok()?;
                let outcomes: Vec<u32> = values.iter().map(|&value| outcome(value)).collect();
                convincing(period::plain(&outcomes, &budget))
            });
        let status = |found| if found { Status::Conjectured } else { Status::Unknown };
        self.outcomes_status = status(self.outcomes.is_some());
        self.status = if grundy { status(self.grundy.is_some()) } else { self.outcomes_status };
    }
}

/// The least period of the outcomes of a periodic sequence.
pub(crate) fn outcomes_of(period: &Period, outcome: impl Fn(u32) -> u32) -> Period {
    if period.saltus == 0 {
        return period.map(outcome);
    }
    // After one period, every value is positive.
    let values = period.values.iter().copied().chain([1]).collect();
    Period { preperiod: period.values.len(), period: 1, saltus: 0, values }.map(outcome)
}
