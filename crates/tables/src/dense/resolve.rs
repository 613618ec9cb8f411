//! Decides a state that waits for later ones.
//!
//! A search in depth scans a state again each time that one of its targets has been left, so it
//! keeps only its path, and makes two scans for each state. Where play repeats, some states are left
//! waiting for one another. They are scanned again for as long as that decides many of them, and
//! only the rest get edges, for retrograde analysis. What that leaves is drawn.

use super::frame::is_decided;
use super::{Dense, Entry, Halt};
use crate::graph::Code;

/// Space that is used again for each search.
#[derive(Default)]
pub(super) struct Search {
    /// The path of the search, and later the places that are decided and not yet passed on.
    path: Vec<usize>,
    waiting: Vec<usize>,
    /// For a waiting state, its place among them.
    places: Vec<u32>,
    /// For each place: how many targets it waits for, and the first edge into it, counted from 1.
    nodes: Vec<(u32, u32)>,
    /// The place that each edge comes from, and the next edge with the same target.
    edges: Vec<(u32, u32)>,
}

impl<E: Entry> Dense<'_, E> {
    fn check_memory(&self) -> Result<(), Halt> {
        let Search { path, waiting, places, nodes, edges } = &self.search;
        let words = path.capacity() + waiting.capacity() + nodes.capacity() + edges.capacity();
        Ok(self.meter.fits(self.frame.bytes() + 4 * places.len() + 12 * words)?)
    }

    pub(super) fn resolve(&mut self, root: usize) -> Result<(), Halt> {
        if is_decided(self.frame.entries[root].get()) {
            return Ok(());
        }
        self.search.waiting.clear();
        self.search.path.clear();
        self.search.path.push(root);
        while let Some(&state) = self.search.path.last() {
            let code = self.scanner.scan(&self.frame, state, self.meter)?;
            self.frame.entries[state].put(code);
            if !is_decided(code) {
                let Search { path, waiting, .. } = &self.search;
                if path.len() == path.capacity() || waiting.len() == waiting.capacity() {
                    self.check_memory()?;
                }
                let is_fresh = |&&target: &&usize| self.frame.entries[target].get() == Code::FRESH.number();
                if let Some(&target) = self.scanner.targets.iter().rfind(is_fresh) {
                    self.search.path.push(target);
                    continue;
                }
                if self.scanner.needed.iter().any(|&pile| pile > 0) {
                    self.frame = self.frame.grown(&self.scanner.needed, self.meter)?.ok_or(Halt::GaveUp)?;
                    self.search.places = Vec::new();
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

    fn settle_cycles(&mut self) -> Result<(), Halt> {
        while !self.search.waiting.is_empty() {
            let (before, mut kept) = (self.search.waiting.len(), 0);
            self.search.waiting.reverse();
            for place in 0..before {
                let state = self.search.waiting[place];
                let code = self.scanner.scan(&self.frame, state, self.meter)?;
                self.frame.entries[state].put(code);
                self.search.waiting[kept] = state;
                kept += usize::from(!is_decided(code));
            }
            self.search.waiting.truncate(kept);
            if 4 * kept > 3 * before {
                if kept < before {
                    self.retrograde()?;
                }
                let entries = self.search.waiting.drain(..).map(|state| &self.frame.entries[state]);
                entries.filter(|own| !is_decided(own.get())).for_each(|own| own.put(Code::DRAW.number()));
            }
        }
        Ok(())
    }

    fn retrograde(&mut self) -> Result<(), Halt> {
        let (count, states) = (self.search.waiting.len(), self.frame.entries.len());
        if self.search.places.is_empty() {
            self.meter.fits(self.frame.bytes() + 4 * states)?;
            self.search.places = vec![0; states];
        }
        let Search { waiting, places, nodes, edges, .. } = &mut self.search;
        (0..).zip(&*waiting).for_each(|(place, &state)| places[state] = place);
        nodes.clear();
edges.clear();
        nodes.resize(count, (0, 0));
        for place in 0..count {
            let state = self.search.waiting[place];
            let code = self.scanner.scan(&self.frame, state, self.meter)?;
            self.frame.entries[state].put(code);
            if is_decided(code) {
                self.search.path.push(place);
                continue;
            }
            self.check_memory()?;
            let (Search { places, nodes, edges, .. }, targets) = (&mut self.search, &self.scanner.targets);
            if count.max(edges.len() + targets.len()) >= u32::MAX as usize {
                return Err(Halt::GaveUp);
            }
            nodes[place].0 = targets.len() as u32;
            for &target in targets {
                let head = &mut nodes[places[target] as usize].1;
                edges.push((place as u32, *head));
                *head = edges.len() as u32;
            }
            self.meter.spend(8 * targets.len())?;
        }
        while let Some(place) = self.search.path.pop() {
            let is_lost = self.frame.entries[self.search.waiting[place]].get() == Code::LOSS.number();
            let mut edge = self.search.nodes[place].1;
            while let Some(&(source, next)) = self.search.edges.get((edge as usize).wrapping_sub(1)) {
                let (source, state) = (source as usize, self.search.waiting[source as usize]);
                self.search.nodes[source].0 -= 1;
                if (is_lost || self.search.nodes[source].0 == 0) && !is_decided(self.frame.entries[state].get()) {
                    let code = self.scanner.scan(&self.frame, state, self.meter)?;
                    self.frame.entries[state].put(code);
                    self.search.path.push(source);
                }
                edge = next;
            }
        }
        Ok(())
    }
}
