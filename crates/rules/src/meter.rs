//! The count of work and memory that every engine keeps.
//!
//! Work is counted in steps, so a cap ends a search at the same place in every run, and the clock
//! is seldom read. An engine chooses what its step is: anything from one nanosecond to a hundred.

use std::borrow::Cow;
use std::cell::Cell;

use crate::{Budget, Diagnostic, Error, Stop};

const STEPS_BETWEEN_POLLS: u64 = 1 << 14;

/// Counts steps and bytes against a [`Budget`], and against a cap on the steps.
///
/// Once [`Meter::spend`] has failed it fails at every call, until the cause is gone. A meter
/// belongs to one thread. Counts may be of any integer type.
#[derive(Debug)]
pub struct Meter<'a> {
    budget: Cow<'a, Budget>,
    spent: Cell<u64>,
    /// The most that `spent` may be.
    cap: Cell<u64>,
    /// Up to this count, which is at most the cap, spending is an addition and a comparison.
    unchecked: Cell<u64>,
    held: Cell<u64>,
}

/// The cap that [`Meter::limit`] replaced.
#[derive(Clone, Copy, Debug)]
pub struct Cap(u64);

#[inline(always)]
fn saturated(count: impl TryInto<u64>) -> u64 {
    count.try_into().unwrap_or(u64::MAX)
}

impl<'a> Meter<'a> {
    /// A meter without a cap. Its first step polls the budget.
    pub fn new(budget: &'a Budget) -> Self {
        Meter::start(Cow::Borrowed(budget), 0)
    }

    /// The same, for a meter that outlives the call that brought the budget.
    pub fn owning(budget: Budget) -> Self {
        Meter::start(Cow::Owned(budget), 0)
    }

    /// For one call of the interpreter, most of which cost less than a look at the clock.
    #[inline]
    pub fn under(budget: &'a Budget) -> Self {
        Meter::start(Cow::Borrowed(budget), STEPS_BETWEEN_POLLS / 4)
    }

    /// Allows a fixed number of steps, so that the result does not depend on the clock.
    pub fn allowing(steps: u64) -> Self {
        let meter = Meter::owning(Budget::default());
        meter.allow(steps);
        meter
    }

    #[inline]
    fn start(budget: Cow<'a, Budget>, unchecked: u64) -> Self {
        let (spent, held) = Default::default();
        Meter { budget, spent, cap: u64::MAX.into(), unchecked: unchecked.into(), held }
    }

    /// The budget that is polled.
    #[inline]
    pub fn budget(&self) -> &Budget {
        &self.budget
    }

    /// Counts steps. Fails with [`Stop::Steps`] past the cap, and now and then as
    /// [`Meter::check`] does.
    #[inline(always)]
    pub fn spend(&self, steps: impl TryInto<u64>) -> Result<(), Stop> {
        let spent = self.spent.get().saturating_add(saturated(steps));
        self.spent.set(spent);
        if spent <= self.unchecked.get() { Ok(()) } else { self.poll() }
    }

    /// Pays for a product, a quotient or a root of numbers of so many bits. With `right` 0, it
    /// pays for a sum or a copy.
    pub fn spend_product(&self, left: u64, right: u64) -> Result<(), Stop> {
        let (left, right) = (left / 64 + 1, right / 64 + 1);
        self.spend(left + right + left.saturating_mul(right) / 256)
    }

    #[cold]
    fn poll(&self) -> Result<(), Stop> {
        self.check()?;
        self.foresee(0)?;
        let next = self.spent().saturating_add(STEPS_BETWEEN_POLLS);
        self.unchecked.set(next.min(self.cap.get()));
        Ok(())
    }

    /// Fails if the budget has run out, or too much is held. It reads the clock, and ignores the cap.
    pub fn check(&self) -> Result<(), Stop> {
        self.budget.check().and(self.fits(0)).inspect_err(|_| self.unchecked.set(0))
    }

    /// Refuses at once a job that is known to need more `steps` than are left.
    pub fn foresee(&self, steps: u64) -> Result<(), Stop> {
        if self.spent().saturating_add(steps) > self.cap.get() { Err(Stop::Steps) } else { Ok(()) }
    }

    /// The steps so far.
    #[inline]
    pub fn spent(&self) -> u64 {
        self.spent.get()
    }

    /// The steps that are left, if there is a cap.
    pub fn left(&self) -> Option<u64> {
        (self.cap.get() != u64::MAX).then(|| self.cap.get().saturating_sub(self.spent()))
    }

    /// Allows `steps` more, whatever the cap was. `u64::MAX` lifts the cap.
    pub fn allow(&self, steps: impl TryInto<u64>) {
        self.restore(Cap(self.spent().saturating_add(saturated(steps))));
    }

    /// Allows at most `steps` more, and gives the old cap for [`Meter::restore`].
    pub fn limit(&self, steps: impl TryInto<u64>) -> Cap {
        let outer = self.cap.get();
        self.restore(Cap(outer.min(self.spent().saturating_add(saturated(steps)))));
        Cap(outer)
    }

    /// Puts a cap back.
    pub fn restore(&self, cap: Cap) {
        self.cap.set(cap.0);
        self.unchecked.set(self.unchecked.get().min(cap.0));
    }

    /// Runs `job` with at most `steps` more.
    pub fn within<T>(&self, steps: u64, job: impl FnOnce() -> T) -> T {
        let outer = self.limit(steps);
        let result = job();
        self.restore(outer);
        result
    }

    /// Runs `job` with at most `steps` more, and gives `None` if they were too few. To pass an
    /// outer cap is still an error.
    pub fn attempt<T>(
        &self,
        steps: u64,
        job: impl FnOnce() -> Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        match self.within(steps, job) {
            Err(Error::Stopped(Stop::Steps)) => Ok(self.poll().map(|()| None)?),
            result => result.map(Some),
        }
    }

    /// Records that `bytes` are held in all. The meter fails for as long as they are too many.
    pub fn hold(&self, bytes: impl TryInto<u64>) -> Result<(), Stop> {
        self.held.set(saturated(bytes));
        self.fits(0).inspect_err(|_| self.unchecked.set(0))
    }

    /// The bytes that were last recorded.
    pub fn held(&self) -> u64 {
        self.held.get()
    }

    /// Fails unless there is room for `bytes` beside those that are held. It records nothing.
    pub fn fits(&self, bytes: impl TryInto<u128>) -> Result<(), Stop> {
        self.budget.fits(bytes.try_into().unwrap_or(u128::MAX).saturating_add(self.held().into()))
    }
}

/// Why an evaluation has no value.
#[derive(Debug)]
pub(crate) enum Fault {
    /// The operation has no value, as with a division by zero.
    Undefined(Box<Diagnostic>),
    /// A number, or the work allowed, is too large.
    Limit(Box<Diagnostic>),
    Stopped(Stop),
}

impl Fault {
    #[cold]
    pub fn undefined(message: impl Into<String>, help: &str) -> Fault {
        Fault::Undefined(Box::new(Diagnostic::new(message).help(help)))
    }

    #[cold]
    pub fn limit(diagnostic: Diagnostic) -> Fault {
        Fault::Limit(Box::new(diagnostic))
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Error {
        match fault {
            Fault::Undefined(diagnostic) | Fault::Limit(diagnostic) => Error::Input(diagnostic),
            Fault::Stopped(stop) => Error::Stopped(stop),
        }
    }
}

impl From<Stop> for Fault {
    #[cold]
    fn from(stop: Stop) -> Fault {
        match stop {
            // Only the constants of a text are evaluated under a cap.
            Stop::Steps => Fault::limit(Diagnostic::new(
                "the constants here take more than the limit of 5,000,000 steps",
            )),
            stop => Fault::Stopped(stop),
        }
    }
}
