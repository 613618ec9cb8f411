//! Runs the library on a thread of its own, so that Python stays free and Ctrl-C is obeyed.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, LazyLock};
use std::thread;
use std::time::Duration;

use lastmove::{Budget, Diagnostic};
use pyo3::create_exception;
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;

create_exception!(lastmove, Error, PyValueError, "The rules or the question are at fault.");
create_exception!(lastmove, Unsettled, Error, "A limit was reached, or no method has the answer.");

/// How often Python is asked for signals.
const POLL: Duration = Duration::from_millis(40);

static MEMORY: LazyLock<u64> = LazyLock::new(lastmove_cli::memory_limit);

/// Seconds, and threads.
#[derive(Default, FromPyObject)]
pub struct Limits(Option<f64>, Option<usize>);

/// The rules that diagnostics point into.
#[derive(Clone, Default)]
pub struct Source {
    pub name: String,
    pub rules: String,
}

impl Source {
    pub fn show(&self, diagnostic: &Diagnostic, is_error: bool) -> String {
        lastmove_cli::diagnosis(diagnostic, is_error, &self.name, &self.rules)
    }

    pub fn raise(&self, error: lastmove::Error) -> PyErr {
        match error {
            lastmove::Error::Input(diagnostic) => Error::new_err(self.show(&diagnostic, true)),
            other => Unsettled::new_err(other.to_string()),
        }
    }
}

pub fn run<T: Send + 'static>(
    py: Python<'_>,
    source: &Source,
    Limits(seconds, threads): Limits,
    job: impl FnOnce(&Budget) -> Result<T, lastmove::Error> + Send + 'static,
) -> PyResult<T> {
    let cancel = Arc::new(AtomicBool::new(false));
    let threads = threads.unwrap_or_else(|| thread::available_parallelism().map_or(1, usize::from));
    let mut budget =
        Budget::default().with_memory(*MEMORY).with_threads(threads).with_cancel(cancel.clone());
    if let Some(seconds) = seconds.filter(|own| *own != f64::INFINITY) {
        let time = Duration::try_from_secs_f64(seconds);
        budget = budget.with_time(
            time.map_err(|_| Error::new_err("a time limit is a number of seconds from 0 on"))?,
        );
    }
    let (sender, mut receiver) = mpsc::channel();
    thread::Builder::new()
        .stack_size(lastmove_cli::STACK)
        .spawn(move || drop(sender.send(job(&budget))))?;
    loop {
        let waiting = &mut receiver;
        match py.detach(move || waiting.recv_timeout(POLL)) {
            Ok(result) => return result.map_err(|error| source.raise(error)),
            Err(RecvTimeoutError::Timeout) => {
                py.check_signals().inspect_err(|_| cancel.store(true, Ordering::Relaxed))?;
            }
            Err(RecvTimeoutError::Disconnected) => {
                return Err(PyRuntimeError::new_err(
                    "this is a bug in lastmove; please report it, with the rules",
                ));
            }
        }
    }
}
