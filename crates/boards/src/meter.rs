//! Work counted in steps, so that several methods can take turns in a repeatable way.

use lastmove_rules::{Budget, Error, Stop};

/// About a second's worth of steps.
pub(crate) const SECOND: u64 = 10_000_000;

/// Why a method came back without an answer.
#[derive(Debug)]
pub(crate) enum Halt {
    /// Its quota is used up. What it learnt is kept, so a later turn goes further.
    Quota,
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Halt::Failed(error)
    }
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Self {
        Halt::Failed(stop.into())
    }
}

impl From<Halt> for Error {
    fn from(halt: Halt) -> Self {
        match halt {
            Halt::Quota => Stop::Time.into(),
            Halt::Failed(error) => error,
        }
    }
}

/// The budget, and the quota of the method at work.
#[derive(Debug, Default)]
pub(crate) struct Meter {
    pub budget: Budget,
    /// The steps done.
    pub work: u64,
    /// The step at which the quota ends.
    pub limit: u64,
    /// The bytes that the caches held when they were last counted.
    pub held: u64,
    next_poll: u64,
}

impl Meter {
    pub fn new(budget: &Budget) -> Self {
        Meter { budget: budget.clone(), limit: u64::MAX, ..Meter::default() }
    }

    #[inline]
    pub fn tick(&mut self, steps: usize) -> Result<(), Halt> {
        self.work += steps as u64;
        if self.work >= self.next_poll {
            self.next_poll = self.work + 2048;
            self.budget.check()?;
        }
        if self.work > self.limit { Err(Halt::Quota) } else { Ok(()) }
    }

    /// Fails unless there is room for `bytes` beside the caches.
    pub fn fits(&self, bytes: usize) -> Result<(), Halt> {
        Ok(self.budget.fits(u128::from(self.held) + bytes as u128)?)
    }
}

/// The limit that ended some work, if one did.
pub(crate) fn stop_of(result: Result<(), Halt>) -> Result<Option<Stop>, Error> {
    match result.map_err(Error::from) {
        Ok(()) => Ok(None),
        Err(Error::Stopped(stop)) => Ok(Some(stop)),
        Err(error) => Err(error),
    }
}
