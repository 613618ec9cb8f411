//! Questions in terms of parameters. They go to the engine where it can prove something about
//! them, and to the family of starts elsewhere.

use std::time::Duration;

use lastmove_rules::Budget;
use lastmove_theorem::{Subject, Theorem};

use crate::family::{Family, parameters};
use crate::guess::share;
use crate::{Bounds, Check, Claim, Error, Game, Kind, Solution, Status, Verdict, gate};

/// The longest that a proof is looked for before the starts are explored.
const PATIENCE: Duration = Duration::from_secs(60);

impl Game {
    /// Whether the engine of boards takes this as the length of its boards.
    fn is_length(&self, parameter: Option<&str>) -> bool {
        self.kind() == Kind::Board && parameter.is_none_or(|text| !text.contains(','))
    }

    /// Whether a parameter sets both sides of a board.
    fn is_diagonal(&self, parameter: Option<&str>) -> bool {
        let sides = parameter.and_then(|name| self.rules().symbolic(&[name]).ok()?.sides);
        sides.is_some_and(|both| both.iter().all(|own| own.uses(0)))
    }

    /// The family that a box is one of, unless the engine has a table for it.
    pub(crate) fn family_in(&self, bounds: &Bounds) -> Result<Option<Family<'_>>, Error> {
        let parameter = bounds.parameter.as_deref();
        if self.is_length(parameter) { Ok(None) } else { self.family(bounds.of_starts, parameter) }
    }

    /// The game in which these parameters, as in `"a,b"`, are further piles that no move changes.
    /// The rules must be about piles, or about a heap that no move splits.
    pub fn with_variables(&self, parameter: &str) -> Result<Game, Error> {
        Ok(Game::of(self.rules().lift(&parameters(parameter))?))
    }

    /// That game and its box, if a box over parameters has no starts to run over.
    pub(crate) fn lifted_in(&self, bounds: &Bounds) -> Result<Option<(Game, Bounds)>, Error> {
        match &bounds.parameter {
            Some(parameter) if self.kind() != Kind::Board && self.start_statement().is_none() => {
                Ok(Some((
                    self.with_variables(parameter)?,
                    Bounds { parameter: None, ..bounds.clone() },
                )))
            }
            _ => Ok(None),
        }
    }

    fn solve_lifted(&self, parameter: &str, budget: &Budget) -> Result<Solution, Error> {
        let game = self.with_variables(parameter)?;
        Ok(Solution { lifted: Some(game.clone()), ..game.solve(budget)? })
    }

    pub(crate) fn solve_in_terms_of(
        &self,
        parameter: &str,
        budget: &Budget,
    ) -> Result<Solution, Error> {
        let Some(family) = self.family(false, Some(parameter))? else {
            return self.solve_lifted(parameter, budget);
        };
        let (half, lifted) = (share(budget, PATIENCE, 0.5), self.on_lists(Some(parameter)));
        let by_strategies =
            || match lifted.as_ref().and_then(|own| Some((own, own.engine().lists()?))) {
                Some((own, engine)) => engine.of_starts(own, budget).unwrap_or_default(),
                None => Theorem::default(),
            };
        let first = match self.kind() {
            Kind::Board if self.is_length(Some(parameter)) => {
                match self.engine().solve_for(
                    self,
                    parameter,
                    &share(budget, Duration::MAX / 2, 0.8),
                ) {
                    // The parameter is not simply one side, as on a square board.
                    Err(Error::Input(_)) if lifted.is_some() => None,
                    theorem => Some(Solution::of(self, gate::admit(self, theorem?, budget))),
                }
            }
            Kind::Board | Kind::Lists => None,
            _ => self.solve_lifted(parameter, &half).ok(),
        };
        let is_done = |own: &Solution| {
            let is_stated = own.starts.as_ref().is_some_and(|own| own.status != Status::Unknown);
            is_stated
                || own.lengths.is_some()
                    && (own.theorem().has_proof() || own.status != Status::Unknown)
        };
        if let Some(solution) = first.as_ref().filter(|own| is_done(own) || budget.check().is_err())
        {
            return Ok(solution.clone());
        }
        let proved = by_strategies();
        let starts = proved.starts.clone().map_or_else(|| family.conjecture(budget), Ok)?;
        Ok(first.filter(|_| starts.regions.is_empty() && !proved.has_proof()).unwrap_or_else(
            || {
                let stopped = budget.check().err().filter(|_| proved.starts.is_none());
                let mut theorem = Theorem {
                    subject: Subject::Starts,
                    statement: starts.clone(),
                    starts: Some(starts),
                    stopped,
                    ..Theorem::default()
                };
                // A theorem about all positions that says nothing of the starts does not answer the question.
                if proved.starts.is_some() || !proved.settled.is_empty() {
                    let Theorem { settled, strategy, symbols, argument, certificate, .. } = proved;
                    theorem =
                        Theorem { settled, strategy, symbols, argument, certificate, ..theorem };
                }
                Solution::of(self, gate::admit(lifted.as_ref().unwrap_or(self), theorem, budget))
            },
        ))
    }

    /// The same game on lists, with these parameters as further parts.
    pub(crate) fn on_lists(&self, parameter: Option<&str>) -> Option<Game> {
        let rules = self.rules().on_lists(&parameter.map_or(Vec::new(), parameters)).ok()?;
        Some(if parameter.is_none() && self.kind() == Kind::Lists {
            self.clone()
        } else {
            Game::of(rules)
        })
    }

    /// Holds a claim against the first starts of a family, and proves it if a theorem gives them all.
    fn check_starts(
        &self,
        family: &Family<'_>,
        claim: &Claim,
        budget: &Budget,
    ) -> Result<Check, Error> {
        let lifted = self.on_lists(claim.parameter.as_deref());
        if let Some((game, engine)) =
            lifted.as_ref().and_then(|own| Some((own, own.engine().lists()?)))
        {
            match family.check(claim, &share(budget, PATIENCE / 100, 0.1)) {
                Ok(check) if check.status == Verdict::Refuted => return Ok(check),
                Err(error @ Error::Input(_)) => return Err(error),
                _ => {}
            }
            let claim = &Claim { about_start: true, ..claim.clone() };
            if let Some(check) =
                engine.prove_claim(game, (claim, &family.names), &share(budget, PATIENCE, 0.7))
            {
                return gate::admit_claim(game, claim, check, budget);
            }
        }
        family.check(claim, budget)
    }

    /// The check of a claim about a family that the engine does not know, if it is one.
    pub(crate) fn check_family(
        &self,
        claim: &Claim,
        budget: &Budget,
    ) -> Result<Option<Check>, Error> {
        let parameter = claim.parameter.as_deref();
        if self.is_length(parameter) && !self.is_diagonal(parameter)
            || parameter.is_none() && self.kind() != Kind::Lists
        {
            return Ok(None);
        }
        let family = self.family(claim.about_start, parameter)?;
        let Some(parameter) = parameter else {
            return family.map(|family| self.check_starts(&family, claim, budget)).transpose();
        };
        let plain = Claim { parameter: None, about_start: family.is_some(), ..claim.clone() };
        let Some(family) = family else {
            return self.with_variables(parameter)?.check(&plain, budget).map(Some);
        };
        let lifted = self.with_variables(parameter).ok().filter(|game| game.kind() == Kind::Piles);
        match lifted.map(|game| game.check(&plain, &share(budget, PATIENCE, 0.5))) {
            Some(Ok(check)) if check.status == Verdict::Proved => Ok(Some(check)),
            _ => self.check_starts(&family, claim, budget).map(Some),
        }
    }
}

impl Game {
    /// The parameters that keep their values while these names vary.
    pub fn fixed_parameters(&self, variables: &[String]) -> Vec<(String, num_bigint::BigInt)> {
        let varied = || self.parameters().iter().filter(|own| variables.contains(&own.0));
        let shifted = |by: u8| {
            self.with(&varied().map(|own| (own.0.clone(), &own.1 + by)).collect::<Vec<_>>())
        };
        let others: Vec<Game> = [1, 2, 7]
            .into_iter()
            .filter(|_| varied().next().is_some())
            .filter_map(|by| shifted(by).ok())
            .collect();
        let is_fixed = |own: &&(String, num_bigint::BigInt)| {
            !variables.contains(&own.0)
                && others.iter().all(|other| other.parameters().contains(own))
        };
        self.parameters().iter().filter(is_fixed).cloned().collect()
    }

    /// A sentence on the range of the parameters among these variables, if there are any.
    pub(crate) fn ranges_of(&self, variables: &[String]) -> Option<String> {
        let rules = self.rules();
        let is_parameter = |name: &&String| {
            rules.lifted.contains(name) || rules.params.iter().any(|own| own.0 == **name)
        };
        let range = |name: &String| {
            format!("{name} >= {}", rules.least(name).map_or("1".to_owned(), ToString::to_string))
        };
        let ranges: Vec<String> = variables.iter().filter(is_parameter).map(range).collect();
        (!ranges.is_empty() && self.kind() != Kind::Board)
            .then(|| format!("Here {}.", ranges.join(" and ")))
    }
}
