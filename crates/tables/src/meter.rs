//! Counts work, so that limits are deterministic and the clock is seldom read.

use lastmove_rules::{Budget, Stop};

/// The work between two looks at the budget: about a millisecond.
const POLL: u64 = 1 << 20;

/// The work spent so far, in units of about a nanosecond, and the cap on it.
pub(crate) struct Meter<'a> {
    pub budget: &'a Budget,
    spent: u64,
    cap: u64,
    next_poll: u64,
}

impl<'a> Meter<'a> {
    pub fn new(budget: &'a Budget, cap: Option<u64>) -> Self {
        Meter { budget, spent: 0, cap: cap.unwrap_or(u64::MAX), next_poll: 0 }
    }

    #[inline]
    pub fn spend(&mut self, work: u64) -> Result<(), Stop> {
        self.spent += work;
        if self.spent >= self.next_poll { self.poll() } else { Ok(()) }
    }

    #[cold]
    fn poll(&mut self) -> Result<(), Stop> {
        if self.spent > self.cap {
            return Err(Stop::Time);
        }
        self.next_poll = (self.spent + POLL).min(self.cap.saturating_add(1));
        self.budget.check()
    }

    /// Refuses at once a job that is known to need `work` more.
    pub fn foresee(&self, work: u64) -> Result<(), Stop> {
        if self.spent.saturating_add(work) > self.cap { Err(Stop::Time) } else { Ok(()) }
    }

    /// Runs `job` with at most `allowance` more work, and gives `None` if that was too little.
    pub fn ration<T>(
        &mut self,
        allowance: u64,
        job: impl FnOnce(&mut Self) -> Result<T, lastmove_rules::Error>,
    ) -> Result<Option<T>, lastmove_rules::Error> {
        let cap = self.cap;
        self.cap = cap.min(self.spent.saturating_add(allowance));
        self.next_poll = 0;
        let result = job(self);
        self.cap = cap;
        match result {
            Err(lastmove_rules::Error::Stopped(Stop::Time)) => {
                self.poll()?;
                Ok(None)
            }
            result => result.map(Some),
        }
    }

    pub fn spent(&self) -> u64 {
        self.spent
    }

    pub fn is_capped(&self) -> bool {
        self.cap != u64::MAX
    }
}
