//! The outcome of a position, by whichever method finds it first.
//!
//! Search, the value, cutting and pairing take turns with a growing quota. Each keeps what it has
//! learnt, so the whole costs a small multiple of the best one.

use itertools::Itertools;
use lastmove_rules::{Error, Fate, Grid, Player};
use lastmove_verify::boards::Method;

use crate::argue::{Partition, Strip, local_pairing};
use crate::kernel::Term;
use crate::quota::SECOND;
use crate::search::Search;
use crate::{Answer, Options, Pairing, Play};

const FIRST_QUOTA: u64 = SECOND / 64;
/// On a board with so few cells that can change, the search for a cut is given up in the end.
const SEARCHABLE: u64 = 50;

/// The fates of the starters, and the arguments that gave any of them.
#[derive(Default)]
pub(crate) struct Settled {
    pub fates: [Option<Fate>; 2],
    pub terms: Vec<Term>,
    /// The steps that finding them took; all there are, if it took a team.
    pub work: u64,
    partitions: Vec<Partition>,
    pub pairing: Option<Pairing>,
}

impl Settled {
    /// Finds the fates of the starters in a position that has cells and has not ended.
    pub fn new(search: &mut Search, grid: &Grid, options: &Options) -> Result<Settled, Error> {
        let ruleset = search.ruleset.clone();
        let movers = ruleset.movers();
        let mut settled = Settled { terms: search.parts(grid)?, ..Settled::default() };
        let (mut strips, mut is_first) = (Vec::new(), true);
        let mut quota =
            if ruleset.rank.is_some() { FIRST_QUOTA.min(options.together_after) } else { u64::MAX };
        let cells: u64 = settled.terms.iter().map(|term| u64::from(term.cells)).sum();
        let is_open =
            |settled: &Settled| movers.iter().any(|&m| settled.fates[m as usize].is_none());
        loop {
            if ruleset.normal && ruleset.partizan && quota > FIRST_QUOTA {
                search.within(quota / 4, |search| search.value(&settled.terms))?;
            }
            for &mover in movers {
                if settled.fates[mover as usize].is_none() {
                    let found =
                        search.within(quota, |search| search.fate(&settled.terms, mover))?;
                    settled.fates[mover as usize] = found.map(|(fate, _)| fate);
                }
            }
            if is_open(&settled) && std::mem::take(&mut is_first) && ruleset.normal {
                let cutters =
                    ruleset.cutters.iter().filter(|_| options.cutting && ruleset.partizan);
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
                    found.into_iter().for_each(|partition| settled.accept(partition));
                }
            }
            if !is_open(&settled) {
                return Ok(Settled { work: search.meter.spent(), ..settled });
            }
            quota = quota.saturating_mul(3).clamp(1, u64::MAX / 4);
            // Whether a cut is found must not depend on the threads.
            let may_be_cut = !strips.is_empty() && (cells > SEARCHABLE || quota < SECOND);
            if quota > options.together_after && !may_be_cut {
                for &mover in movers
                    .iter()
                    .filter(|&&mover| { settled.fates }[mover as usize].is_none())
                    .collect_vec()
                {
                    settled.fates[mover as usize] = Some(search.fate_together(grid, mover)?);
                }
                return Ok(Settled { work: u64::MAX, ..settled });
            }
        }
    }

    /// Keeps a partition if it settles something new.
    fn accept(&mut self, partition: Partition) {
        let shown = [(partition.player, Fate::Win), (partition.player.other(), Fate::Loss)];
        let before = self.fates;
        for ((mover, fate), wins) in shown.into_iter().zip(partition.wins()) {
            if wins {
                self.fates[mover as usize].get_or_insert(fate);
            }
        }
        if self.fates != before {
            self.partitions
                .retain(|old| old.player != partition.player || partition.wins() != [true; 2]);
            self.partitions.push(partition);
        }
    }

    /// How the checker can confirm the fate of `mover`.
    pub fn method(&self, mover: Player) -> Method {
        let shows =
            |partition: &&Partition| partition.wins()[usize::from(partition.player != mover)];
        let cut = self.partitions.iter().find(shows).map(Partition::method);
        cut.or_else(|| self.pairing.as_ref().map(Pairing::method)).unwrap_or(Method::Search)
    }

    pub fn is_argued(&self) -> bool {
        self.pairing.is_some() || !self.partitions.is_empty()
    }

    /// Puts the arguments into an answer.
    pub fn explain(&self, search: &Search, answer: &mut Answer) {
        answer.pairing = self.pairing.clone();
        answer.strategy = self.pairing.iter().map(Pairing::strategy).collect();
        answer.argument = self.pairing.iter().flat_map(Pairing::argument).collect();
        for partition in &self.partitions {
            let (cut, [strategy, argument]) = partition.describe(&search.forms);
            answer.cuts.push(cut);
            answer.strategy.extend(strategy);
            answer.argument.extend(argument);
        }
    }

    /// Up to `limit` winning moves of `mover` that the arguments give.
    pub fn plays(
        &self,
        search: &mut Search,
        grid: &Grid,
        mover: Player,
        limit: usize,
    ) -> Result<Vec<Play>, Error> {
        match self
            .partitions
            .iter()
            .find(|partition| partition.player == mover && partition.wins()[0])
        {
            Some(partition) => partition.plays(search, grid, limit),
            None => {
                Ok(self.pairing.iter().filter_map(|pairing| pairing.first_move.clone()).collect())
            }
        }
    }
}
