//! The lines of a grid in one direction, and which of them are closed.
//!
//! A line is named by the point at which its first changing coordinate is least. Names are
//! numbered so that the lines through one row are consecutive, and a row can read them by words.

use super::bits::straddle;
use crate::simd::Block;

/// Numbers the lines in a direction that leaves the row.
pub(crate) struct LineMap {
    pub step: Vec<i64>,
    /// The first coordinate that changes.
    lead: usize,
    /// What each coordinate adds to the number, what a step adds, and the number of the origin.
    weights: Vec<i64>,
    step_weight: i64,
    origin: i64,
    /// What the last coordinate but one adds to the number, if that is the same everywhere.
    pub next_row: Option<isize>,
    pub lines: u64,
}

impl LineMap {
    /// For a lexicographically positive `step`, with each coordinate `i` in `0..=last[i]`.
    pub fn new(step: &[i64], last: &[i64]) -> Option<LineMap> {
        let lead = step.iter().position(|&change| change != 0)?;
        let most_steps = last[lead] / step[lead];
        let (mut weights, mut step_weight) = (vec![0; step.len()], 0i64);
        let (mut lines, mut origin) = (1i64, 0);
        for i in (0..step.len()).rev() {
            let drift = if i > lead { step[i].checked_mul(most_steps)? } else { 0 };
            let size = if i == lead { step[i].min(last[i] + 1) } else { last[i] + 1 };
            let more = lines.checked_mul(size.checked_add(drift.checked_abs()?)?)?;
            more.checked_mul(last[lead] + 1).filter(|&bound| bound < 1 << 60)?;
            weights[i] = lines;
            origin += drift.max(0) * lines;
            step_weight = step_weight.checked_add(step[i].checked_mul(lines)?)?;
            lines = more;
        }
        let next_row = match step.len() - 2 {
            i if i == lead => (step[i] == 1).then(|| (weights[i] - step_weight) as isize),
            i => Some(weights[i] as isize),
        };
        let (step, lines) = (step.to_vec(), lines as u64);
        Some(LineMap { step, lead, weights, step_weight, origin, next_row, lines })
    }

    /// The line through a cell. Given a row's prefix, that through its first cell.
    #[inline(always)]
    pub fn line(&self, cell: &[i64]) -> usize {
        let (lead, stride) = (cell[self.lead], self.step[self.lead]);
        let steps = if stride == 1 { lead } else { lead / stride };
        let number = cell.iter().zip(&self.weights).map(|(c, weight)| c * weight).sum::<i64>();
        (self.origin + number - steps * self.step_weight) as usize
    }
}

/// A set of closed lines that can find the next open one quickly.
pub(super) struct Closed {
    lines: Vec<u64>,
    /// Each level has a bit for each word of the level below, set once that word is full.
    levels: Vec<Vec<u64>>,
}

impl Closed {
    /// Only a set that `skips` can find the next open line.
    pub fn new(lines: u64, skips: bool) -> Closed {
        // Spare words let a row read past its end, and keep some bit clear on each level.
        let mut words = lines as usize / 64 + 20;
        let mut closed = Closed { lines: vec![0; words], levels: Vec::new() };
        while skips && words > 2 {
            words = words / 64 + 2;
            closed.levels.push(vec![0; words]);
        }
        closed
    }

    #[inline(always)]
    pub fn contains(&self, line: usize) -> bool {
        self.lines[line / 64] >> (line % 64) & 1 == 1
    }

    /// Closes line `first + i` for each bit `i`.
    #[inline(always)]
    pub fn close(&mut self, first: usize, bits: u64) {
        let [(index, low), (_, high)] = straddle(first as i64, bits);
        let words = &mut self.lines[index..index + 2];
        words[0] |= low;
        words[1] |= high;
        if !self.levels.is_empty() {
            self.note_full(index);
            self.note_full(index + 1);
        }
    }

    fn note_full(&mut self, mut index: usize) {
        let mut word = self.lines[index];
        for level in &mut self.levels {
            if word != u64::MAX {
                break;
            }
            level[index / 64] |= 1 << (index % 64);
            index /= 64;
            word = level[index];
        }
    }

    /// Which of the lines from `first` on are closed.
    #[inline(always)]
    pub fn window<B: Block>(&self, first: usize) -> B {
        B::window(&self.lines[first / 64..], first as u32 % 64)
    }

    /// The first open line from `line` on.
    pub fn next_open(&self, line: usize) -> usize {
        next_clear(&self.lines, &self.levels, line)
    }
}

fn next_clear(words: &[u64], levels: &[Vec<u64>], bit: usize) -> usize {
    let clear = !words[bit / 64] >> (bit % 64);
    if clear != 0 {
        return bit + clear.trailing_zeros() as usize;
    }
    let index = match levels.split_first() {
        Some((level, higher)) => next_clear(level, higher, bit / 64 + 1),
        None => bit / 64 + 1,
    };
    64 * index + words[index].trailing_ones() as usize
}
