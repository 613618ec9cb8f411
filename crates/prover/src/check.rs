//! Proving or refuting a user's claim: "exactly these positions have this outcome".

use lastmove_automata::{Automaton, Limits, Numeration};
use lastmove_rules::{
    Binder, Budget, Cond, Diagnostic, Error, Expr, Game, Outcome, Part, Piles, Range, Start, Stop,
};
use lastmove_tables::{Options, Table};
use num_bigint::{BigInt, BigUint};

use crate::boxes::{Shape, cells, exact, order};
use crate::conjecture::{Evidence, Seen, family, variables};
use crate::lower::{Lowering, tracks};
use crate::obstacle::{Attempt, Obstacle, limits, optional};
use crate::prove::{Verdict, by_induction, in_some_numeration};
use crate::scope::Scope;
use crate::search::{Search, first_error};
use crate::theorem::{Theorem, signed};

/// The most cells that are compared with a claim one by one.
const MOST_CELLS: u64 = 1 << 22;

/// A claim about a game.
#[derive(Clone, Copy, Debug)]
pub struct Claim<'a> {
    /// A condition in the rule language.
    pub text: &'a str,
    /// The outcome that it is said to describe exactly.
    pub outcome: Outcome,
    /// Whether it is about the start's variables, and not the piles.
    pub about_start: bool,
}

/// A position about which a claim is wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counterexample {
    /// The position.
    pub position: Vec<BigInt>,
    /// Its true outcome.
    pub outcome: Outcome,
    /// The start's variables, if the claim was about them.
    pub start: Option<Vec<BigInt>>,
    /// Whether it is known to be the least, by sum and then lexicographically.
    pub least: bool,
    /// Set if an earlier position may be a counterexample too: the claim's quantifiers without an
    /// end were tried only up to this value there.
    pub quantified_up_to: Option<u64>,
}

/// What became of a claim.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Finding {
    /// It holds for all sizes.
    Proved,
    /// It is false.
    Refuted(Counterexample),
    /// It fits everything up to these values of its variables. They are empty if no box could be
    /// checked, because of a limit or of a quantifier without an end.
    Conjectured(Vec<u64>),
}

/// The result of [`check`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Check {
    /// What became of the claim.
    pub finding: Finding,
    /// The limit that left it a conjecture, if one did.
    pub stopped: Option<Stop>,
}

struct Checker<'a> {
    game: &'a Game,
    piles: &'a Piles,
    start: Option<&'a Start>,
    condition: Cond,
    outcome: Outcome,
    limits: &'a Limits<'a>,
    budget: &'a Budget,
    /// The claim as an automaton, which is exact even where its quantifiers have no end.
    set: Option<Automaton>,
    checked: Vec<u64>,
    /// A counterexample that may not be the least.
    found: Option<Counterexample>,
    /// Whether a quantifier without an end left some point open, so that larger boxes are no use.
    undecided: bool,
}

/// Proves or refutes `claim`, or says how far it was checked.
pub fn check(game: &Game, claim: &Claim<'_>, budget: &Budget) -> Result<Check, Error> {
    let piles = game.expect_piles()?;
    let start = claim.about_start.then(|| family(piles)).transpose().map_err(|_| {
        Diagnostic::new("the rules have no family of starts over the natural numbers")
            .help("add a line such as `start (s, 0) for s in 1..`")
    })?;
    let condition = match start {
        Some(start) => game.parse_claim_over(&variables(start), claim.text)?,
        None => game.parse_claim(claim.text)?,
    };
    let limits = limits(budget);
    let mut checker = Checker {
        game,
        piles,
        start,
        condition,
        outcome: claim.outcome,
        limits: &limits,
        budget,
        set: None,
        checked: Vec::new(),
        found: None,
        undecided: false,
    };
    let (finding, stopped) = match checker.run() {
        Ok(finding) => (finding, None),
        Err(Error::Stopped(stop)) => (None, Some(stop)),
        Err(error) => return Err(error),
    };
    Ok(match finding.or(checker.found.map(Finding::Refuted)) {
        Some(finding) => Check { finding, stopped: None },
        None => Check { finding: Finding::Conjectured(checker.checked), stopped },
    })
}

/// Whether `condition`, found to be `value` with its open quantifiers cut short, truly is so.
fn survives_longer_search(condition: &Cond, value: bool) -> bool {
    let is_open = |binder: &Binder| matches!(binder.range, Range::From(_));
    match condition {
        Cond::Not(inner) => survives_longer_search(inner, !value),
        Cond::And(parts) | Cond::Or(parts) => {
            parts.iter().all(|part| survives_longer_search(part, value))
        }
        Cond::Exists(binder, body) | Cond::Forall(binder, body)
            if !has_open_range(&binder.range) =>
        {
            (!is_open(binder) || value == matches!(condition, Cond::Exists(..)))
                && survives_longer_search(body, value)
        }
        _ => !has_open_quantifier(condition),
    }
}

fn has_open_range(range: &Range) -> bool {
    has_open_quantifier(&Cond::In(Expr::Phi, range.clone()))
}

fn has_open_quantifier(condition: &Cond) -> bool {
    let mut open = false;
    condition.visit(&mut |part| {
        if let Part::Cond(Cond::Exists(binder, _) | Cond::Forall(binder, _)) = part {
            open |= matches!(binder.range, Range::From(_));
        }
    });
    open
}

impl Checker<'_> {
    fn width(&self) -> usize {
        self.start.map_or(self.piles.names.len(), |start| start.binders.len())
    }

    fn run(&mut self) -> Result<Option<Finding>, Error> {
        self.set = optional(self.limits.within(1 << 25, || self.compile()), self.budget)?;
        let shape = Shape::of(self.piles);
        let mut side = shape.side_within(1 << 10);
        if let Some(finding) = self.scan_table(side, None)? {
            return Ok(Some(finding));
        }

        // Half of the time goes to proofs, and the rest to larger tables.
        let half = self
            .budget
            .remaining()
            .map_or(self.budget.clone(), |left| self.budget.clone().with_time(left / 2));
        let limits = limits(&half);
        let mut search = Search::new(self.game, self.piles, &limits, &half);
        let mut limit = None;
        let theorem = match self.find_theorem(&mut search, &limits, &half) {
            Ok(Ok(finding)) => return Ok(Some(finding)),
            Ok(Err(theorem)) => theorem,
            Err(Error::Stopped(stop)) => {
                limit = Some(stop);
                None
            }
            Err(error) => return Err(error),
        };
        if let Some(theorem) = &theorem {
            if let Some(finding) = optional(self.compare(theorem), self.budget)? {
                return Ok(Some(finding));
            }
            return self.scan_theorem(theorem);
        }
        while !self.undecided
            && shape.growing(side) > 0
            && cells(&shape.max(shape.after(side))) <= MOST_CELLS
        {
            side = shape.after(side);
            let work = self
                .budget
                .remaining()
                .map_or(u64::MAX, |left| left.as_nanos().min(4_000_000_000) as u64 / 2);
            match self.scan_table(side, Some(work)) {
                Ok(None) => {}
                Err(Error::Stopped(_)) if self.budget.check().is_ok() => break,
                other => return other,
            }
        }
        limit.map_or(Ok(None), |stop| Err(stop.into()))
    }

    /// The claim on all tuples, if it is defined on all of them.
    fn compile(&self) -> Attempt<Automaton> {
        in_some_numeration(Numeration::BINARY, |numeration| {
            let all = Automaton::constant(numeration, true)
                .widened(&tracks(self.width()), self.limits)?;
            Scope::new(all, vec![None; self.width()], self.limits, self.budget)
                .claim(&self.condition)
        })
    }

    /// Settles the claim directly if it can, and otherwise looks for a theorem to compare it with.
    fn find_theorem(
        &self,
        search: &mut Search<'_>,
        limits: &Limits<'_>,
        budget: &Budget,
    ) -> Result<Result<Finding, Option<Theorem>>, Error> {
        let numeration = |first| {
            in_some_numeration(first, |numeration| {
                let mut lowering =
                    Lowering::new(numeration, &vec![None; self.width()], limits, budget);
                lowering.condition(&self.condition).map(|_| numeration)
            })
        };
        // A claim that is read in both of these is linear, and is read in any numeration.
        let needed =
            [Numeration::BINARY, Numeration::FIBONACCI].map(|first| numeration(first).ok());
        if self.start.is_none()
            && !self.game.partizan
            && [Outcome::P, Outcome::N].contains(&self.outcome)
        {
            let direct = limits.within(1 << 27, || {
                let first = needed[0].ok_or(Obstacle::Unsupported("a claim beyond automata"))?;
                let arena = in_some_numeration(first, |numeration| search.arena(numeration))?;
                let claimed = arena.scope.claim(&self.condition)?;
                let rest = arena.scope.domain.minus(&claimed, limits)?;
                let loses = if self.outcome == Outcome::P { &claimed } else { &rest };
                let guess = [arena.fates(loses, &rest.minus(&rest, limits)?)?];
                Ok(match by_induction(&arena, &guess)? {
                    Verdict::Proved(_) => Some(Finding::Proved),
                    Verdict::Endless => None,
                    Verdict::Refuted => first_error(&arena, &guess)?.map(|(position, lost)| {
                        let outcome = if lost { Outcome::P } else { Outcome::N };
                        let position = signed(&position);
                        Finding::Refuted(Counterexample {
                            position,
                            outcome,
                            start: None,
                            least: true,
                            quantified_up_to: None,
                        })
                    }),
                })
            });
            if let Some(finding) = optional(direct, budget)?.flatten() {
                return Ok(Ok(finding));
            }
        }
        let theorem = search.run()?;
        // A linear answer is found in base 2 first, and can be found again where the claim is read.
        if let (Some(found), [Some(needed), Some(same)]) = (&theorem, needed)
            && needed == same
            && found.numeration() != needed
        {
            let budget = budget
                .remaining()
                .map_or(budget.clone(), |left| budget.clone().with_time(left / 4));
            let limits = crate::obstacle::limits(&budget);
            let mut search = Search::new(self.game, self.piles, &limits, &budget);
            search.confine(needed);
            return Ok(Err(search.run().ok().flatten().or(theorem)));
        }
        Ok(Err(theorem))
    }

    fn compare(&self, theorem: &Theorem) -> Attempt<Finding> {
        let (limits, budget) = (self.limits, self.budget);
        let mut truth = theorem.region_within(self.outcome, limits)?;
        let mut scope = theorem.scope(limits, budget);
        if self.start.is_some() {
            truth = theorem.starts_in(&truth, limits, budget)?;
            scope = Scope::new(
                theorem.starts_in(&theorem.exists, limits, budget)?,
                vec![None; self.width()],
                limits,
                budget,
            );
        }
        if let Some(error) = scope.fault_in(&self.condition)? {
            return Err(error.into());
        }
        let wrong = scope.claim(&self.condition)?.differs(&truth, limits)?;
        let Some(point) = wrong.least(&tracks(self.width()), limits)? else {
            return Ok(Finding::Proved);
        };
        let (point, lost) = (signed(&point), Obstacle::Unsupported("a start that is no position"));
        let position = self.position(&point)?.ok_or(lost.clone())?;
        let outcome = theorem.outcome(&position).ok_or(lost)?;
        let start = self.start.map(|_| point);
        Ok(Finding::Refuted(Counterexample {
            position,
            outcome,
            start,
            least: true,
            quantified_up_to: None,
        }))
    }

    fn position(&self, point: &[BigInt]) -> Result<Option<Vec<BigInt>>, Error> {
        self.start.map_or(Ok(Some(point.to_vec())), |start| start.member(point, self.budget))
    }

    fn scan_table(&mut self, side: u64, work: Option<u64>) -> Result<Option<Finding>, Error> {
        let options = work.map_or(Options::default(), |work| Options::default().with_work(work));
        let table =
            Table::compute(self.game, &Shape::of(self.piles).max(side), &options, self.budget)?;
        let evidence = match self.start {
            Some(start) => Evidence::of_starts(self.piles, start, &table, self.budget)?,
            None => Evidence::gather(
                &Shape::of(self.piles),
                side,
                MOST_CELLS,
                &|point| Ok(Seen::in_table(&table, point)),
                self.budget,
            )?,
        };
        evidence.map_or(Ok(None), |evidence| self.scan(&evidence))
    }

    fn scan_theorem(&mut self, theorem: &Theorem) -> Result<Option<Finding>, Error> {
        let shape = if self.start.is_some() {
            Shape::new(&vec![None; self.width()])
        } else {
            Shape::of(self.piles)
        };
        for most in [1 << 14, 1 << 18] {
            if self.undecided {
                break;
            }
            let seen = |point: &[u64]| {
                let outcome =
                    self.position(&exact(point))?.and_then(|position| theorem.outcome(&position));
                Ok(outcome.map_or(Seen::Absent, Seen::Known))
            };
            let Some(evidence) = Evidence::gather(&shape, u64::MAX, most, &seen, self.budget)?
            else {
                break;
            };
            if let Some(finding) = self.scan(&evidence)? {
                return Ok(Some(finding));
            }
        }
        Ok(None)
    }

    /// Whether the claim holds at `point`, and the bound that open quantifiers had, if any.
    fn holds(&self, point: &[u64], reach: u64) -> Result<(bool, Option<u64>), Error> {
        if let Some(set) = &self.set {
            return Ok((
                set.contains(&point.iter().map(|&n| BigUint::from(n)).collect::<Vec<_>>()),
                None,
            ));
        }
        let (values, bound) = (exact(point), reach * (point.iter().sum::<u64>() + 8));
        match self.condition.holds(&values, self.budget) {
            Err(Error::Input(_)) => {
                Ok((self.condition.holds_within(&values, &bound.into(), self.budget)?, Some(bound)))
            }
            result => Ok((result?, None)),
        }
    }

    /// Compares the claim with every point of a box. A counterexample is final only if the box
    /// holds every point that comes before it.
    fn scan(&mut self, evidence: &Evidence) -> Result<Option<Finding>, Error> {
        let mut wrong: Option<((u64, Vec<u64>), Outcome)> = None;
        // The points at which the claim seems wrong only because a search was cut short.
        let mut doubtful = Vec::new();
        for (index, (point, outcome)) in evidence.each().enumerate() {
            if index % 256 == 0 {
                self.budget.check()?;
            }
            let is_right = |holds: bool| holds == (outcome == self.outcome);
            if wrong.as_ref().is_some_and(|least| least.0 < order(&point))
                || is_right(self.holds(&point, 1)?.0)
            {
                continue;
            }
            let (holds, bound) = self.holds(&point, 32)?;
            match bound.filter(|_| !survives_longer_search(&self.condition, holds)) {
                _ if is_right(holds) => {}
                Some(bound) => doubtful.push((order(&point), bound)),
                None => wrong = Some((order(&point), outcome)),
            }
            if doubtful.len() > 64 {
                break;
            }
        }
        if wrong.is_none() && !doubtful.is_empty() {
            self.undecided = true;
            return Ok(None);
        }
        let earlier = |(point, _): &&(_, u64)| wrong.as_ref().is_some_and(|wrong| *point < wrong.0);
        let quantified_up_to = doubtful.iter().find(earlier).map(|doubt| doubt.1);
        let Some(((sum, point), outcome)) = wrong else {
            self.checked = evidence.max.clone();
            return Ok(None);
        };
        let whole = Shape::of(self.piles).max(sum + 1);
        let least = evidence
            .max
            .iter()
            .enumerate()
            .all(|(i, &max)| max >= if self.start.is_some() { sum } else { whole[i] });
        self.undecided = !doubtful.is_empty();
        let least = least && quantified_up_to.is_none() && doubtful.len() <= 64;
        let Some(position) = self.position(&exact(&point))? else { return Ok(None) };
        let start = self.start.map(|_| exact(&point));
        self.found = Some(Counterexample { position, outcome, start, least, quantified_up_to });
        Ok(self.found.clone().filter(|_| least).map(Finding::Refuted))
    }
}
