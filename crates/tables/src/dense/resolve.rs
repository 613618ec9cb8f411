//! Decides a state that waits for later ones.
//!
//! A search in depth scans a state again each time that one of its targets has been left, so it
//! keeps only its path, and makes two scans for each state. Where play repeats, some states are left
//! waiting for one another. They are scanned again for as long as that decides enough of them, and
//! only the rest get edges, for retrograde analysis. What that leaves is drawn.

use super::{Dense, Entry, Halt};
use crate::graph::Code;

/// So many scans of all waiting states cost about what their edges do.
const SCANS: usize = 4;

/// Space that is used again for each search.
#[derive(Default)]
pub(super) struct Search {
    path: Vec<u64>,
    waiting: Vec<u64>,
    /// For each state, the first edge into it, counted from 1.
    heads: Vec<u32>,
    /// The edges between the waiting states, at their last scan.
    edges: usize,
    /// Whether a move was seen to leave the frame, so that its states cannot be taken all at once.
    is_open: bool,
}

impl<E: Entry> Dense<'_, E> {
    fn fits(&self, more: usize) -> Result<(), Halt> {
        let Search { path, waiting, heads, .. } = &self.search;
        Ok(self.meter.fits(
            self.frame.bytes() + 4 * heads.len() + 16 * (path.len() + waiting.len()) + more,
        )?)
    }

    pub(super) fn resolve(&mut self, root: u64) -> Result<(), Halt> {
        let (mut scans, mut repeats) = (0, 0);
        self.search.waiting.clear();
        self.search.path.clear();
        self.search.path.extend((!self.frame.is_decided(root)).then_some(root));
        while let Some(&state) = self.search.path.last() {
            let (frame, mut fresh) = (&self.frame, None);
            self.scanner.scan(frame, &[state], self.meter, |_, targets| {
                let is_fresh =
                    |&target: &u64| frame.entries[target as usize].get() == Code::FRESH.number();
                fresh = targets.iter().copied().rfind(is_fresh);
                repeats += usize::from(!targets.iter().all(is_fresh));
                Ok(())
            })?;
            scans += 1;
            if scans % (1 << 12) == 0 {
                self.fits(0)?;
                // A large knot is undone more quickly in the order of the entries.
                if repeats > 0
                    && scans > frame.entries.len() / 64
                    && !self.search.is_open
                    && !E::IS_GRUNDY
                {
                    return self.resolve_all(root);
                }
            }
            if let Some(target) = fresh {
                self.search.path.push(target);
                continue;
            }
            if !self.frame.is_decided(state) {
                if self.scanner.needed.iter().any(|&pile| pile > 0) {
                    self.frame =
                        self.frame.grown(&self.scanner.needed, self.meter)?.ok_or(Halt::GaveUp)?;
                    self.search = Search { is_open: true, ..Search::default() };
                    return Err(Halt::Grown);
                } else if E::IS_GRUNDY {
                    return Err(Halt::GaveUp);
                }
                self.search.waiting.push(state);
            }
            self.search.path.pop();
        }
        self.settle_cycles()
    }

    /// Takes every undecided state for waiting, unless one has a move out of the frame.
    fn resolve_all(&mut self, root: u64) -> Result<(), Halt> {
        self.fits(8 * self.frame.entries.len())?;
        self.search.waiting = Vec::with_capacity(self.frame.entries.len());
        let all = 0..self.frame.entries.len() as u64;
        self.search.waiting.extend(all.filter(|&state| !self.frame.is_decided(state)));
        self.rescan()?;
        if self.scanner.needed.iter().all(|&pile| pile == 0) {
            return self.settle_cycles();
        }
        self.end_waiting(Code::FRESH);
        self.search.is_open = true;
        self.resolve(root)
    }

    fn end_waiting(&mut self, code: Code) {
        let open = self.search.waiting.drain(..).filter(|&state| !self.frame.is_decided(state));
        open.for_each(|state| self.frame.entries[state as usize].put(code.number()));
    }

    /// Scans the waiting states, and gives how many that decides.
    fn rescan(&mut self) -> Result<usize, Halt> {
        let (frame, Search { waiting, edges, .. }) = (&self.frame, &mut self.search);
        *edges = 0;
        self.scanner.scan(frame, waiting, self.meter, |_, targets| {
            *edges += targets.len();
            Ok(())
        })?;
        let (before, mut kept) = (waiting.len(), 0);
        for place in 0..before {
            waiting[kept] = waiting[place];
            kept += usize::from(!frame.is_decided(waiting[place]));
        }
        waiting.truncate(kept);
        Ok(before - kept)
    }

    fn settle_cycles(&mut self) -> Result<(), Halt> {
        let mut wasted = 0;
        while !self.search.waiting.is_empty() {
            self.search.waiting.reverse();
            let (decided, left) = (self.rescan()?, self.search.waiting.len());
            // A scan that decides next to nothing stands for many more like it.
            wasted += [8, 64, 512].iter().filter(|&&share| share * decided < left).count().pow(2);
            if decided > 0 && wasted >= SCANS {
                self.retrograde()?;
            }
            if decided == 0 || wasted >= SCANS {
                self.end_waiting(Code::DRAW);
            }
        }
        Ok(())
    }

    fn retrograde(&mut self) -> Result<(), Halt> {
        if self.search.heads.is_empty() {
            self.fits(4 * self.frame.entries.len())?;
            self.search.heads = vec![0; self.frame.entries.len()];
        }
        let (frame, meter, Search { waiting, heads, edges, .. }) =
            (&self.frame, self.meter, &mut self.search);
        meter.fits(frame.bytes() + 4 * heads.len() + 28 * waiting.len() + 8 * *edges)?;
        if waiting.len().max(*edges) >= u32::MAX as usize {
            return Err(Halt::GaveUp);
        }
        // For each edge, the place of its source and the next edge with the same target. For each
        // place, how many targets it still waits for.
        let (mut edges, mut counts): (Vec<(u32, u32)>, _) =
            (Vec::with_capacity(*edges), vec![0u32; waiting.len()]);
        self.scanner.scan(frame, waiting, meter, |place, targets| {
            counts[place] = targets.len() as u32;
            for &target in targets {
                edges.push((place as u32, heads[target as usize]));
                heads[target as usize] = edges.len() as u32;
            }
            Ok(())
        })?;
        meter.spend(8 * edges.len())?;
        let mut decided: Vec<u64> =
            waiting.iter().copied().filter(|&own| frame.is_decided(own)).collect();
        let mut next = Vec::new();
        while !decided.is_empty() {
            for state in decided.drain(..).map(|state| state as usize) {
                let (is_lost, mut edge) =
                    (frame.entries[state].get() == Code::LOSS.number(), heads[state]);
                while let Some(&(source, later)) = edges.get((edge as usize).wrapping_sub(1)) {
                    let count = &mut counts[source as usize];
                    next.extend(
                        (*count == 1 || is_lost && *count > 0).then(|| waiting[source as usize]),
                    );
                    (*count, edge) = (if is_lost { 0 } else { count.saturating_sub(1) }, later);
                }
            }
            self.scanner.scan(frame, &next, meter, |_, _| Ok(()))?;
            std::mem::swap(&mut decided, &mut next);
        }
        Ok(())
    }
}
