//! The outcomes of all positions of a box, which stay words throughout.
//!
//! They are taken in batches. With several threads, each first settles those of its share whose
//! fates follow at once from the table. The rest are then searched in order.

use std::ops::ControlFlow;
use std::thread;

use lastmove_rules::{Budget, Error, Fate, Meter, Outcome, Player};

use super::Solver;
use crate::Limits;
use crate::boxes::each_in_words;
use crate::graph::Graph;
use crate::layout::spans;

/// The positions of a batch, for each thread.
const SHARE: usize = 1 << 11;

impl Solver {
    /// How many positions of a box have each outcome, in the order of [`Outcome::ALL`]. Only those
    /// count of which `is_inside` admits each number, given its part.
    pub fn count(
        &mut self,
        limits: Limits,
        is_inside: &dyn Fn(usize, i64) -> bool,
        budget: &Budget,
    ) -> Result<[u64; 5], Error> {
        self.graph.work_under(budget);
        let (meter, shapes) = (Meter::new(budget), self.graph.rules.shapes.clone());
        let (mut counts, mut batch, mut result) = ([0; 5], Vec::new(), Ok(()));
        let mut step = |words: &[i64]| {
            meter.spend(16 + words.len())?;
            let is_wanted = (spans(&self.graph.layout.parts, words).enumerate())
                .all(|(part, (_, span))| words[span].iter().all(|&number| is_inside(part, number)));
            if is_wanted && self.graph.exists(words)? {
                batch.push(self.graph.representative(words));
            }
            if batch.len() * (1 + words.len() / 64) >= SHARE * budget.threads() {
                self.count_batch(&mut batch, &mut counts, &meter)?;
            }
            Ok(())
        };
        let _ = each_in_words(&shapes, limits, &mut |words| {
            result = step(words);
            if result.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        result.and_then(|()| self.count_batch(&mut batch, &mut counts, &meter)).map(|()| counts)
    }

    fn count_batch(
        &mut self,
        batch: &mut Vec<Vec<i64>>,
        counts: &mut [u64; 5],
        meter: &Meter,
    ) -> Result<(), Error> {
        let starter = [self.game.starter.unwrap_or(Player::Left)];
        let movers = if self.game.has_two_starts() { &Player::BOTH[..] } else { &starter };
        let (mut foreseen, mut key) =
            (self.foresee(batch, movers, meter.budget().threads()).into_iter(), Vec::new());
        for words in batch.drain(..) {
            let mut fates = [Fate::Draw; 2];
            for (fate, &mover) in fates.iter_mut().zip(movers) {
                *fate = match foreseen.next().flatten() {
                    Some(fate) => {
                        self.searches[0].learn(&words, mover, fate, &mut key).map(|()| fate)
                    }
                    None => self.fate_of(&words, mover, meter),
                }?;
            }
            counts[Outcome::of(fates[0], fates[movers.len() - 1]) as usize] += 1;
        }
        Ok(meter.fits(self.searches[0].bytes())?)
    }

    /// For each position and each mover, the fate if it follows at once. It may be cut short.
    fn foresee(&self, batch: &[Vec<i64>], movers: &[Player], threads: usize) -> Vec<Option<Fate>> {
        let is_plain = !self.is_sum() && !self.suits_masks && self.game.endless.is_none();
        if threads == 1 || !is_plain || batch.len() < SHARE {
            return Vec::new();
        }
        let work = |share: &[Vec<i64>]| {
            let (mut graph, mut recent): (Graph, _) = (self.graph.clone(), Default::default());
            let states =
                share.iter().flat_map(|words| movers.iter().map(move |&mover| (&words[..], mover)));
            states.map(|state| self.searches[0].foresee(&mut graph, state, &mut recent)).collect()
        };
        thread::scope(|scope| {
            let (own, others) = batch.split_at(batch.len() / threads);
            let start =
                |share| thread::Builder::new().spawn_scoped(scope, move || work(share)).ok();
            let helpers: Vec<_> = others.chunks(own.len() + 1).map_while(start).collect();
            let mut fates: Vec<Option<Fate>> = work(own);
            fates.extend(helpers.into_iter().map_while(|helper| helper.join().ok()).flatten());
            fates
        })
    }
}
