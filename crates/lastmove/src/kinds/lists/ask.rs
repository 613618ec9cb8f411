//! One position of lists.

use lastmove_lists::Solver;
use lastmove_rules::{Budget, Diagnostic, Fate, Item, Meter, Standing, Stop, brief};
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::oracle::movers;
use super::prove::PATIENCE;
use super::{ListEngine, parts};
use crate::engine::Question;
use crate::guess::{reach, share};
use crate::{Answer, Basis, Error, Game, Move, Position};

/// From this size on, a heap is left to the engine of heaps, which knows periods.
const LARGE_HEAP: u64 = 2_000;
/// A position with such a number, or such a list, is hardly searched before a theorem is looked for.
const LARGE_NUMBER: u64 = 200;
const LONG_LIST: usize = 60;
/// But not if its numbers have so few binary digits in all.
const SEARCHED_BITS: u64 = 48;
/// The work that is spent on a value which the outcome did not need.
const STEPS_FOR_A_VALUE: u64 = 5_000_000;

impl ListEngine {
    pub(super) fn answer(
        &self,
        game: &Game,
        question: Question<'_>,
        budget: &Budget,
    ) -> Result<Answer, Error> {
        let mut position = parts(question.position)?.to_vec();
        self.rules.shapes.iter().zip(&mut position).for_each(|(shape, item)| shape.arrange(item));
        if self.rules.standing(&position, budget)? == Standing::Absent {
            let message = format!("there is no position {}", brief(&question.position.to_string()));
            let error = Diagnostic::new(message).help("it fails `where`, or a part's range");
            return Err(self.rules.exists_span.into_iter().fold(error, Diagnostic::at).into());
        }
        let (largest, longest) = reach(&position);
        let is_large = largest > LARGE_NUMBER || longest > LONG_LIST;
        let oracle = self.has_oracle();
        if question.may_prove && game.rules().endless.is_none() && oracle != Some(false) {
            // A sum is quick to work out at any length.
            let numbers = position.iter().flat_map(Item::numbers);
            let is_vast =
                longest > LONG_LIST || numbers.map(BigInt::bits).sum::<u64>() > SEARCHED_BITS;
            let is_hard = is_large && is_vast && (self.heaps.is_none() || game.rules().misere);
            let first =
                share(budget, PATIENCE, if is_hard || oracle.is_some() { 0.002 } else { 0.1 });
            match self.work_out(game, (&position, question), &first) {
                Ok(answer) if answer.stopped.is_none() => return Ok(answer),
                Err(error @ Error::Input(_)) if !error.is_past_a_limit() => return Err(error),
                _ => {}
            }
            let finding = share(budget, PATIENCE, if is_large { 0.7 } else { 0.25 });
            if let Some(answer) = self.by_theorem(
                game,
                (&position, question),
                [&finding, &share(budget, PATIENCE, 0.8)],
            )? {
                return Ok(answer);
            }
        }
        self.work_out(game, (&position, question), budget)
    }

    fn work_out(
        &self,
        game: &Game,
        (position, question): (&[Item], Question<'_>),
        budget: &Budget,
    ) -> Result<Answer, Error> {
        if let Some(answer) = self.as_heaps(position, question, budget)? {
            return Ok(answer);
        }
        self.with_solver(|solver| {
            let movers = movers(game, question);
            let mut fates = [solver.fate(position, movers[0], budget)?; 2];
            if let Some(&other) = movers.get(1) {
                fates[other as usize] = solver.fate(position, other, budget)?;
            }
            let mut answer = Answer::new(game, question.position.clone(), fates, Basis::Computed);
            if !question.in_full {
                return Ok(answer);
            }
            for &mover in movers.iter().filter(|&&mover| fates[mover as usize] == Fate::Win) {
                let found = solver.winning_moves(
                    position,
                    mover,
                    Answer::MOST_MOVES / movers.len(),
                    budget,
                )?;
                let play =
                    |(label, to)| Move::new(game, Some(mover), Some(label), Position::Lists(to));
                answer.winning_moves.extend(found.moves.into_iter().map(play));
                answer.moves_complete &= found.is_complete;
                answer.stopped = answer.stopped.or(found.stopped);
            }
            match add_value(solver, position, &mut answer, budget) {
                Err(Error::Stopped(Stop::Steps)) => {}
                Err(Error::Stopped(stop)) => answer.stopped = Some(stop),
                result => result?,
            }
            Ok(answer)
        })
    }

    /// The answer for a sum with large heaps, if its rules are those of a game of heaps.
    fn as_heaps(
        &self,
        position: &[Item],
        question: Question<'_>,
        budget: &Budget,
    ) -> Result<Option<Answer>, Error> {
        let (Some(game), [bag]) = (&self.heaps, position) else { return Ok(None) };
        if bag.numbers().all(|heap| heap.to_u64().is_some_and(|heap| heap < LARGE_HEAP)) {
            return Ok(None);
        }
        let heaps = Position::Heaps(bag.numbers().cloned().collect());
        let mut answer =
            match game.engine().ask(game, Question { position: &heaps, ..question }, budget) {
                Err(Error::Input(_)) => return Ok(None),
                result => result?,
            };
        for play in &mut answer.winning_moves {
            let heaps = play.to.numbers().unwrap_or_default();
            let mut bag = Item::List(heaps.iter().cloned().map(Item::Number).collect());
            self.rules.shapes[0].arrange(&mut bag);
            play.to = Position::Lists(vec![bag]);
        }
        Ok(Some(Answer { position: question.position.clone(), ..answer }))
    }
}

fn add_value(
    solver: &mut Solver,
    position: &[Item],
    answer: &mut Answer,
    budget: &Budget,
) -> Result<(), Error> {
    let meter = Meter::new(budget);
    if !solver.is_sum() {
        meter.allow(STEPS_FOR_A_VALUE);
    }
    answer.grundy = solver.grundy(position, &meter)?.map(Into::into);
    answer.value = solver.form(position, &meter)?.and_then(|(value, forms)| forms.braces(value));
    Ok(())
}
