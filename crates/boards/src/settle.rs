//! The outcome of a position, by whichever method finds it first.
//!
//! Search, the value, cutting and pairing take turns with a growing quota. Each keeps what it has
//! learnt, so the whole costs a small multiple of the best one.

use lastmove_rules::{Fate, Grid, Player};

use crate::argue::{Proof, Strip, local_pairing};
use crate::kernel::Term;
use crate::meter::{Halt, SECOND};
use crate::search::Search;
use crate::{Options, Pairing, Play, Reason};

const FIRST_QUOTA: u64 = SECOND / 64;

/// The fates that were asked for, and the arguments that gave any of them.
#[derive(Default)]
pub(crate) struct Settled {
    pub fates: [Option<Fate>; 2],
    pub terms: Vec<Term>,
    proofs: Vec<Proof>,
    pairing: Option<Pairing>,
}

impl Settled {
    /// Finds the fates of `movers` in a position that has cells and has not ended.
    pub fn new(
        search: &mut Search,
        grid: &Grid,
        movers: &[Player],
        options: &Options,
    ) -> Result<Settled, Halt> {
        let shape = search.shape.clone();
        let mut settled = Settled { terms: search.parts(grid)?, ..Settled::default() };
        let mut strips = Vec::new();
        let mut quota = if shape.normal { FIRST_QUOTA } else { u64::MAX };
        let is_open =
            |settled: &Settled| movers.iter().any(|&m| settled.fates[m as usize].is_none());
        loop {
            if shape.normal && shape.partizan && quota > FIRST_QUOTA {
                search.within(quota / 4, |search| search.value(&settled.terms))?;
            }
            for &mover in movers {
                if settled.fates[mover as usize].is_none() {
                    let found =
                        search.within(quota, |search| search.fate(&settled.terms, mover))?;
                    settled.fates[mover as usize] = found.map(|(fate, _)| fate);
                }
            }
            if is_open(&settled) && quota == FIRST_QUOTA {
                let cutters = shape.cutters.iter().filter(|_| options.cutting && shape.partizan);
                let long = cutters.filter(|(_, axis)| axis.length(grid) > 1);
                strips.extend(long.map(|&(player, axis)| Strip::new(grid, player, axis)));
                if options.pairing {
                    let quota = SECOND + 1000 * grid.cells.len() as u64;
                    settled.pairing = search.within(quota, |s| local_pairing(s, grid))?.flatten();
                }
                if let Some(pairing) = &settled.pairing {
                    let fate = if pairing.first_move.is_some() { Fate::Win } else { Fate::Loss };
                    settled.fates = [Some(fate); 2];
                }
            }
            for strip in &mut strips {
                while is_open(&settled)
                    && let Some(found) = strip.advance(search, grid, 2 * quota)?
                {
                    found.into_iter().for_each(|proof| settled.accept(proof));
                }
            }
            if !is_open(&settled) {
                return Ok(settled);
            }
            quota = quota.saturating_mul(3).min(u64::MAX / 4);
        }
    }

    /// Keeps a proof if it settles something new.
    fn accept(&mut self, proof: Proof) {
        let shown = [(proof.player, Fate::Win), (proof.player.other(), Fate::Loss)];
        let before = self.fates;
        for ((mover, fate), wins) in shown.into_iter().zip(proof.wins()) {
            if wins {
                self.fates[mover as usize].get_or_insert(fate);
            }
        }
        if self.fates != before {
            self.proofs.retain(|old| old.player != proof.player || proof.wins() != [true; 2]);
            self.proofs.push(proof);
        }
    }

    pub fn is_argued(&self) -> bool {
        self.pairing.is_some() || !self.proofs.is_empty()
    }

    pub fn reason(&self, search: &Search) -> Result<Option<Reason>, Halt> {
        if self.proofs.is_empty() {
            return Ok(self.pairing.clone().map(Reason::Pairing));
        }
        let cuts: Result<_, _> = self.proofs.iter().map(|proof| proof.describe(search)).collect();
        Ok(Some(Reason::Cuts(cuts?)))
    }

    /// Up to `limit` winning moves of `mover` that the arguments give.
    pub fn plays(
        &self,
        search: &mut Search,
        grid: &Grid,
        mover: Player,
        limit: usize,
    ) -> Result<Vec<Play>, Halt> {
        match self.proofs.iter().find(|proof| proof.player == mover && proof.wins()[0]) {
            Some(proof) => proof.plays(search, grid, limit),
            None => {
                Ok(self.pairing.iter().filter_map(|pairing| pairing.first_move.clone()).collect())
            }
        }
    }
}
