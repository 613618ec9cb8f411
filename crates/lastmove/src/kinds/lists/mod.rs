//! Games whose positions are made of lists.

mod ask;
mod boxes;
mod check;
mod kernel;
mod oracle;
pub(crate) mod prove;
mod solve;
mod survey;

use std::sync::{Arc, Mutex, PoisonError};

use lastmove_lists::Solver;
use lastmove_rules::{Budget, Item, Lists, Standing, Start, Stop, parse_items};
use lastmove_strategies::Proof;
use lastmove_theorem::Theorem;

use crate::bounds::Extent;
use crate::count::Counter;
use crate::engine::{Cells, Engine, Question, Rows, foreign};
use crate::error::refuse;
use crate::play::Referee;
use crate::present::rules::Description;
use crate::present::rules_of_lists;
use crate::{Answer, Bounds, Check, Claim, Counts, Error, Game, Kind, Picture, Position, Solution};

pub(crate) struct ListEngine {
    rules: Lists,
    solver: Mutex<Solver>,
    /// The same game as one of heaps, if it is one.
    heaps: Option<Game>,
    /// The last proof that was found.
    proof: Mutex<Option<Arc<Proof>>>,
    /// The proof that answers questions, once that has been looked for.
    oracle: Mutex<Option<Option<oracle::Oracle>>>,
}

/// The parts of a position of lists.
pub(crate) fn parts(position: &Position) -> Result<&[Item], Error> {
    if let Position::Lists(parts) = position { Ok(parts) } else { foreign() }
}

impl ListEngine {
    pub fn new(game: &lastmove_rules::Game, rules: Lists) -> ListEngine {
        let solver = Mutex::new(Solver::new(game, &rules));
        ListEngine {
            rules,
            solver,
            heaps: game.as_heaps().map(Game::of),
            proof: Mutex::default(),
            oracle: Mutex::default(),
        }
    }

    /// The position with these parts, or the start with these variables, if it exists.
    fn located(
        &self,
        values: &[Item],
        is_start: bool,
        budget: &Budget,
    ) -> Result<Option<Vec<Item>>, Error> {
        let position =
            if is_start { self.rules.start_at(values, budget)? } else { Some(values.to_vec()) };
        let Some(position) = position else { return Ok(None) };
        Ok((self.rules.standing(&position, budget)? != Standing::Absent).then_some(position))
    }

    /// A solver that has filled the memory starts afresh for the next job.
    fn with_solver<T>(
        &self,
        job: impl FnOnce(&mut Solver) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let mut solver = self.solver.lock().unwrap_or_else(PoisonError::into_inner);
        let result = job(&mut solver);
        if matches!(result, Err(Error::Stopped(Stop::Memory))) {
            solver.forget();
        }
        result
    }
}

impl Engine for ListEngine {
    fn kind(&self) -> Kind {
        Kind::Lists
    }

    fn names(&self) -> &[String] {
        &self.rules.names
    }

    fn referee(&self) -> &dyn Referee {
        &self.rules
    }

    fn coordinates(&self, _: &Game, parameter: Option<&str>) -> Result<Vec<String>, Error> {
        match parameter {
            None => Ok(self.rules.names.clone()),
            Some(_) => refuse(
                "`--for` needs a `start` whose variables are numbers",
                "add one, or make the parameter a part of the position",
            ),
        }
    }

    fn position(&self, text: &str) -> Result<Position, Error> {
        Ok(Position::Lists(parse_items(text, &self.rules.names, &self.rules.shapes)?))
    }

    fn start_statement(&self) -> Option<&Start> {
        self.rules.start.as_ref()
    }

    fn start_at(&self, values: &[Item], budget: &Budget) -> Result<Option<Position>, Error> {
        Ok(self.rules.start_at(values, budget)?.map(Position::Lists))
    }

    fn example(&self) -> String {
        let limits = lastmove_lists::Limits { max: 7, length: 3 };
        let example =
            lastmove_lists::sample(&self.rules.shapes, limits, &mut fastrand::Rng::with_seed(1));
        example.map_or_else(
            || self.rules.names.join(","),
            |parts| format!("'{}'", Item::written(&parts)),
        )
    }

    fn solve(&self, game: &Game, budget: &Budget) -> Result<(Theorem, Option<Answer>), Error> {
        Ok((self.theorem(game, budget)?, None))
    }

    fn forget(&self) {
        self.keep(None);
    }

    fn lists(&self) -> Option<&ListEngine> {
        Some(self)
    }

    fn ask(&self, game: &Game, question: Question<'_>, budget: &Budget) -> Result<Answer, Error> {
        self.answer(game, question, budget)
    }

    fn check(&self, game: &Game, claim: &Claim, budget: &Budget) -> Result<Check, Error> {
        self.test(game, claim, budget)
    }

    fn table(&self, _: &Game, _: &Extent, _: bool, _: &Budget) -> Result<Arc<dyn Cells>, Error> {
        refuse(
            "positions made of lists are not the points of a grid",
            "take their rows, or the table of the starts",
        )
    }

    fn rows(
        &self,
        game: &Game,
        of: (&Bounds, bool),
        budget: &Budget,
        visit: Rows<'_>,
    ) -> Result<Option<Stop>, Error> {
        self.each_row(game, of, budget, visit)
    }

    fn describe(&self, game: &Game, _: Option<&str>) -> Option<Description<'_>> {
        Some(rules_of_lists::lists(game, &self.rules))
    }

    fn picture(
        &self,
        game: &Game,
        solution: &Solution,
        budget: &Budget,
    ) -> Result<Option<Picture>, Error> {
        match &solution.starts {
            Some(starts) if game.family(true, None)?.is_some() => {
                game.map_of_starts(None, starts, budget).map(Some)
            }
            _ => self.map_of_pairs(game, budget),
        }
    }

    fn count(&self, counter: &Counter<'_>, budget: &Budget) -> Result<Counts, Error> {
        self.counts(counter, budget)
    }
}
