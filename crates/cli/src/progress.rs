//! The progress bar. It appears on a terminal only, and only once the work has gone on a while.

use std::io::{self, IsTerminal};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

const DELAY: Duration = Duration::from_millis(700);

struct Work {
    began: Instant,
    stage: String,
    done: u64,
    total: u64,
    bar: Option<ProgressBar>,
}

static WORK: Mutex<Option<Work>> = Mutex::new(None);

fn work() -> MutexGuard<'static, Option<Work>> {
    WORK.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Records how far the work has come. A total of 0 is not known.
pub fn update(stage: &str, done: u64, total: u64) {
    let mut work = work();
    let work = work.get_or_insert_with(|| Work {
        began: Instant::now(),
        stage: String::new(),
        done,
        total,
        bar: None,
    });
    stage.clone_into(&mut work.stage);
    (work.done, work.total) = (done, total);
}

/// The last step that was counted, in words.
pub fn reached() -> Option<String> {
    work().as_ref().filter(|work| work.done > 0).map(
        |Work { stage, done, total, .. }| match total {
            0 => format!("{stage}, {done}"),
            _ => format!("{stage}, {done} of {total}"),
        },
    )
}

/// Brings the bar up to date.
pub fn draw() {
    let mut work = work();
    let Some(work) =
        work.as_mut().filter(|work| work.began.elapsed() > DELAY && io::stderr().is_terminal())
    else {
        return;
    };
    let template = match work.total {
        0 => "{spinner} {msg} ({elapsed})",
        _ => "{spinner} {msg} [{bar:24}] {pos}/{len} ({elapsed})",
    };
    let Ok(style) = ProgressStyle::with_template(template) else { return };
    let bar = work.bar.get_or_insert_with(|| ProgressBar::new(0).with_elapsed(DELAY));
    bar.set_style(style.progress_chars("=> ").tick_chars("|/-\\ "));
    bar.update(|state| {
        state.set_len(work.total);
        state.set_pos(work.done);
    });
    bar.set_message(work.stage.clone());
    bar.tick();
}

/// Takes the bar away, until there is more progress.
pub fn clear() {
    if let Some(bar) = work().take().and_then(|work| work.bar) {
        bar.finish_and_clear();
    }
}
