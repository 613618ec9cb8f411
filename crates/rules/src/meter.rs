//! The count of the interpreter's work, and the reasons for which it stops.

use crate::{Budget, Diagnostic, Error, Stop};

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

/// Counts steps, each some tens of nanoseconds, and polls the budget now and then.
pub(crate) struct Meter<'a> {
    budget: Option<&'a Budget>,
    spent: u64,
    /// The count at which the budget is polled next; without a budget, all that is allowed.
    next: u64,
}

const STEPS_BETWEEN_POLLS: u64 = 4096;

impl<'a> Meter<'a> {
    pub fn under(budget: &'a Budget) -> Self {
        Meter { budget: Some(budget), spent: 0, next: STEPS_BETWEEN_POLLS }
    }

    /// Allows a fixed number of steps, so that the result does not depend on the clock.
    pub fn allowing(steps: u64) -> Self {
        Meter { budget: None, spent: 0, next: steps }
    }

    #[inline]
    pub fn spend(&mut self, steps: u64) -> Result<(), Fault> {
        self.spent = self.spent.saturating_add(steps);
        if self.spent < self.next { Ok(()) } else { self.poll() }
    }

    pub fn spent(&self) -> u64 {
        self.spent
    }

    /// Pays for a product, a quotient or a root of numbers of so many bits.
    pub fn spend_product(&mut self, left: u64, right: u64) -> Result<(), Fault> {
        let (left, right) = (left / 64 + 1, right / 64 + 1);
        self.spend(left + right + left.saturating_mul(right) / 256)
    }

    /// Fails if so many bytes would pass the memory limit.
    pub fn hold(&self, bytes: u64) -> Result<(), Fault> {
        self.budget.map_or(Ok(()), |budget| budget.fits(bytes.into()).map_err(Fault::Stopped))
    }

    #[cold]
    fn poll(&mut self) -> Result<(), Fault> {
        let Some(budget) = self.budget else {
            let message = "the constants here take more than the limit of 5,000,000 steps";
            return Err(Fault::limit(Diagnostic::new(message)));
        };
        self.next = self.spent.saturating_add(STEPS_BETWEEN_POLLS);
        budget.check().map_err(Fault::Stopped)
    }
}
