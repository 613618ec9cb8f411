//! A long search, on every thread.
//!
//! All members search the same position, with one table. Each puts off the options that another is
//! working on, but for the first, and now and then starts again from the top, which drops work that
//! has become needless. This follows Weill's ABDADA.
//!
//! A team works on a copy of the tables and hands back only fates and Grundy values. So nothing that
//! has a quota of steps depends on the threads, or on their timing.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};
use std::thread;

use lastmove_rules::{Error, Fate, Grid, Player};

use super::Search;
use super::shared::scatter;

/// The most members. More would mostly repeat one another's work.
const MEMBERS: usize = 16;
/// The least steps between two starts.
const SLICE: u64 = 1 << 16;
/// Options with fewer cells than this are not worth putting off.
const LARGE: u32 = 14;

/// The options that some member is working on, by their hashes.
pub(super) type Busy = Arc<[AtomicU64]>;

impl Search {
    /// Runs `job` on every member of the team until one is done. In between, the first also tries
    /// `aside`, with an eighth of the steps.
    fn together<T: Send + Sync>(
        &mut self,
        job: impl Fn(&mut Search) -> Result<T, Error> + Sync,
        aside: impl Fn(&mut Search) -> Result<(), Error> + Sync,
    ) -> Result<T, Error> {
        if self.team.is_empty() {
            self.team = self.members();
        }
        let result = OnceLock::new();
        let work = &|member: &mut Search, is_first: bool| {
            let (start, mut next_aside) = (member.meter.spent(), 8 * SLICE);
            while result.get().is_none() {
                let spent = member.meter.spent() - start;
                let found = if is_first && spent >= next_aside {
                    next_aside *= 2;
                    member.within(spent / 8, &aside).map(|_| None)
                } else {
                    member.within(SLICE + spent / 256, &job)
                };
                found.transpose().into_iter().for_each(|found| drop(result.set(found)));
            }
        };
        thread::scope(|scope| {
            let Some((first, others)) = self.team.split_first_mut() else { return };
            for member in others {
                // The others do the work of one that cannot be started.
                let _ = thread::Builder::new().spawn_scoped(scope, move || work(member, false));
            }
            work(first, true);
        });
        result.into_inner().unwrap_or(Err(lastmove_rules::Stop::Cancelled.into()))
    }

    fn members(&self) -> Vec<Search> {
        let count = self.meter.budget().threads().min(MEMBERS);
        let (nimbers, facts) = (self.nimbers.copy(), self.facts.copy());
        let busy: Option<Busy> =
            (count > 1).then(|| (0..1 << 12).map(|_| AtomicU64::new(0)).collect());
        let member = |_| Search {
            nimbers: nimbers.clone(),
            facts: facts.clone(),
            busy: busy.clone(),
            members: count as u64,
            ..Search::of(self.ruleset.clone(), &self.options, self.meter.budget())
        };
        (0..count).map(member).collect()
    }

    /// Whether a team has been at work.
    pub fn has_team(&self) -> bool {
        !self.team.is_empty()
    }

    /// The fate of `mover` in a position that exists, where play ends. No quota holds for it.
    pub fn fate_together(&mut self, grid: &Grid, mover: Player) -> Result<Fate, Error> {
        // Some partizan sums are valued far sooner than they are searched.
        let has_forms = self.ruleset.normal && self.ruleset.partizan;
        let value = |member: &mut Search| {
            let terms = if has_forms { member.parts(grid)? } else { Vec::new() };
            member.form(&terms).map(drop)
        };
        self.together(|member| Ok(member.fate_of(grid, mover)?.0), value)
    }

    /// The same for the Grundy value of a position that has not ended.
    pub fn grundy_together(&mut self, grid: &Grid) -> Result<u32, Error> {
        let value = |member: &mut Search| {
            let terms = member.parts(grid)?;
            member.grundy(&terms)
        };
        self.together(value, |_| Ok(()))
    }

    /// Whether some option passes `test`. `name` gives an option's hash, and the cells in it.
    #[inline]
    pub(super) fn any<T, E>(
        &mut self,
        options: &[T],
        name: impl Fn(&T) -> (u64, u32),
        mut test: impl FnMut(&mut Search, &T) -> Result<bool, E>,
    ) -> Result<bool, E> {
        let (mut later, mut next) = (Vec::new(), 0usize);
        while let Some(option) =
            options.get(next).or_else(|| later.get(next - options.len()).copied())
        {
            next += 1;
            let (hash, cells) = if self.busy.is_some() { name(option) } else { (0, 0) };
            let (hash, is_large) = (scatter(hash) | 1, cells >= LARGE);
            let mark = |search: &Search, mark: u64| {
                let busy = search.busy.as_ref().filter(|_| is_large);
                busy.map(|busy| busy[(hash >> 52) as usize].swap(mark, Relaxed))
            };
            if mark(self, hash) == Some(hash) && (2..=options.len()).contains(&next) {
                later.push(option);
                continue;
            }
            let passes = test(self, option);
            mark(self, 0);
            if passes? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
