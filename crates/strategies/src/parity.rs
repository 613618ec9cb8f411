//! Games whose winner no move can change, since the parity of one quantity tells it.

use itertools::Itertools;
use lastmove_rules::{Cond, Expr, Fate, Function, Player, Predicate};

use crate::positions::plan;
use crate::rank::features;
use crate::starts::Finder;
use crate::table::Slots;
use crate::{Found, tried};

/// The most formulas that go to the prover.
const MOST_TRIED: usize = 2;

impl Finder<'_> {
    /// The positions of a random game, each with its mover and whether they lost that game.
    fn played(&mut self, start: &Slots, seed: u64) -> Found<Vec<(Slots, Player, bool)>> {
        let (mut line, mut random) =
            (vec![(start.clone(), self.table.rules.starter())], fastrand::Rng::with_seed(seed));
        while let Some((at, mover)) = line.last().cloned().filter(|_| line.len() < 200) {
            let ended = self.table.ended(&at, mover);
            match random.choice(if ended.is_none() {
                self.table.moves(&at, mover)?.to_vec()
            } else {
                Vec::new()
            }) {
                Some(own) => line.push((own.to, mover.other())),
                None => {
                    let is_lost =
                        ended.map_or(!self.table.rules.game.misere, |fate| fate == Fate::Loss);
                    return Ok(line
                        .into_iter()
                        .map(|own| (own.0, own.1, is_lost == (own.1 == mover)))
                        .collect());
                }
            }
        }
        Ok(Vec::new())
    }

    /// Proves who wins each position that play can reach, if a parity tells the winner of every game that is tried.
    pub fn by_parity(&mut self) -> Found<bool> {
        let (mut turns, game) = (Vec::new(), &self.table.rules.game);
        for (seed, start) in
            (0..).zip(self.starts.iter().take(12).map(|own| own.1.clone()).collect_vec())
        {
            let [first, second] = [self.played(&start, seed)?, self.played(&start, seed + 100)?];
            if first.first().map(|own| own.2) != second.first().map(|own| own.2) {
                return Ok(false);
            }
            turns.extend(first.into_iter().chain(second));
        }
        let (mut all, positions) =
            (Vec::new(), turns.iter().map(|own| own.0.clone()).unique().collect_vec());
        let plain = features(&self.table, &self.bounds).concat();
        let parts = [2, 3]
            .into_iter()
            .cartesian_product(&plain)
            .map(|(by, own)| Expr::call(Function::Floor, [own.clone() / by]));
        for value in plain.iter().cloned().chain(parts) {
            let tests =
                [Predicate::Even, Predicate::Odd].map(|own| Cond::Test(own, vec![value.clone()]));
            let mut fitting = |mover: Player| {
                tests
                    .iter()
                    .find(|test| {
                        turns
                            .iter()
                            .filter(|own| own.1 == mover || !game.partizan)
                            .all(|own| self.table.holds(test, &own.0) == own.2)
                    })
                    .cloned()
            };
            all.extend(
                game.movers().iter().map(|&mover| fitting(mover)).collect::<Option<Vec<_>>>(),
            );
        }
        for lost in all.into_iter().take(MOST_TRIED) {
            for within_reach in [false, true] {
                let mut attempt = || {
                    let mut proof = self.proof.clone();
                    if within_reach {
                        proof.ends_from_starts(&mut self.table, &self.bounds, &self.games, true)?;
                    }
                    proof
                        .prove(
                            plan(&mut self.table, &proof.plan, &lost, (&positions, false))?,
                            self.table.budget,
                        )
                        .map(|()| proof)
                };
                if let Some(proof) = tried(attempt())? {
                    self.proof = proof;
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}
