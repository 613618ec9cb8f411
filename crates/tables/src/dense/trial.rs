//! Which of two kernels for the same rules is quicker, by the clock.
//!
//! They take turns on short runs of new cells. The choice changes no entry.

use std::time::Duration;

/// The most cells of a turn.
pub(super) const TURN: i64 = 509;

/// The time that each kernel gets.
const LENGTH: Duration = Duration::from_micros(1500);

#[derive(Clone, Copy, Default)]
struct Score {
    time: Duration,
    cells: i64,
    /// Its longest turn, which may have waited for a page or for the processor.
    longest: Duration,
}

/// The scores of the kernel in use, and of its rival.
#[derive(Default)]
pub(super) struct Trial([Score; 2]);

impl Trial {
    pub fn is_rivals_turn(&self) -> bool {
        self.0[1].time < self.0[0].time
    }

    /// Records a turn. After the last, tells whether the rival is clearly quicker.
    pub fn record(&mut self, time: Duration, cells: i64) -> Option<bool> {
        let own = &mut self.0[usize::from(self.is_rivals_turn())];
        (own.time, own.cells, own.longest) =
            (own.time + time, own.cells + cells, own.longest.max(time));
        self.0.iter().all(|own| own.time >= LENGTH).then_some(())?;
        let pace = |own: Score| {
            (own.time - own.longest.min(own.time / 4)).as_secs_f64() / own.cells as f64
        };
        Some(pace(self.0[1]) < 0.9 * pace(self.0[0]))
    }
}
