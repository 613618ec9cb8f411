//! The fate of a position, by a depth-first search that stops at the first winning move.
//!
//! A node that waits on one further up the path stays open, as in Tarjan's algorithm. When its
//! strongly connected component is complete, retrograde analysis settles it, and what is left is
//! drawn. The graph may be infinite, so a pass stays within a horizon on the positions' weight.
//! A draw needs a component that does not depend on anything beyond it.

use lastmove_rules::{Error, Fate, Player, Verdict};

use crate::graph::Graph;
use crate::layout::{pack, packed, unpack};
use crate::table::{Keys, Slot, Table};

/// An option is looked up so many steps late, when its slot has come from memory.
const LAG: usize = 8;

/// The slots of the last options, and their keys if those are long.
pub(crate) type Recent = [(Slot, Vec<u8>); LAG];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum State {
    /// With its rank: a win has a lost option of lower rank, and all options of a loss are lower.
    Settled(Fate, u32),
    /// With its place among the open nodes.
    Open(u32),
    /// Not settled within the horizon of this pass.
    Unsettled(u32),
}

/// What is known of a node's options so far.
#[derive(Clone, Copy, Debug)]
struct Open {
    node: usize,
    /// How many options are open.
    waits: usize,
    has_draw: bool,
    /// Whether an option depends on what lies beyond the horizon.
    is_cut: bool,
}

/// A node on the path.
#[derive(Clone, Debug)]
struct Frame {
    /// Its place among the open nodes.
    place: usize,
    /// The first open node that it is known to reach.
    low: usize,
    /// Where its options begin among the keys, and among those to try.
    options: usize,
    untried: usize,
    /// The edges that were there before it.
    edges: usize,
}

/// The state of one pass.
#[derive(Clone, Debug, Default)]
struct Pass {
    horizon: f64,
    path: Vec<Frame>,
    open: Vec<Open>,
    /// From an option to its parent, by their places among the open nodes.
    edges: Vec<(u32, u32)>,
    options: Keys,
    /// The weight and the index of each option to try. The lightest of a node is last.
    untried: Vec<(f64, usize)>,
    words: Vec<i64>,
    key: Vec<u8>,
    recent: Recent,
    option: Vec<i64>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Search {
    /// A key is the mover, and then the position.
    table: Table<State>,
    /// The fates once more, in few enough bytes to stay in cache.
    fates: Vec<Option<Fate>>,
    /// Whether it matters who is to move.
    has_sides: bool,
    misere: bool,
    /// The player who is given the endings that are draws.
    given_draws: Option<Player>,
    rank: u32,
    pass: u32,
    /// The lists of the last pass, which are empty, if they are small enough to keep.
    spare: Option<Box<Pass>>,
}

impl Search {
    pub fn new(has_sides: bool, misere: bool, given_draws: Option<Player>) -> Search {
        Search {
            has_sides: has_sides || given_draws.is_some(),
            misere,
            given_draws,
            ..Search::default()
        }
    }

    pub fn visited(&self) -> usize {
        self.table.entries.len()
    }

    pub fn bytes(&self) -> usize {
        self.table.bytes() + self.fates.capacity()
    }

    fn side(&self, mover: Player) -> u8 {
        if self.has_sides { mover as u8 } else { 0 }
    }

    fn write_key(&self, words: &[i64], mover: Player, key: &mut Vec<u8>) {
        key.clear();
        key.push(self.side(mover));
        pack(words, key);
    }

    /// The fate of a representative. Endless play is a draw.
    pub fn fate(&mut self, graph: &mut Graph, words: &[i64], mover: Player) -> Result<Fate, Error> {
        let mut pass = self.spare.take().unwrap_or_default();
        let mut growth = 2.0;
        pass.horizon = 4.0 * graph.layout.weight(words) + 64.0;
        self.write_key(words, mover, &mut pass.key);
        let root = self
            .table
            .find(&pass.key)
            .map_or_else(|| self.table.insert(&pass.key, State::Unsettled(0)), Ok)?;
        loop {
            if let State::Settled(fate, _) = self.table.entries[root] {
                self.spare = Some(pass).filter(|pass| pass.options.bytes() < 1 << 20);
                return Ok(fate);
            }
            self.pass += 1;
            self.write_key(words, mover, &mut pass.key);
            if let Err(error) = self.run(graph, &mut pass, root) {
                pass.open.iter().for_each(|open| self.leave(open.node));
                return Err(error);
            }
            (pass.horizon, growth) = (pass.horizon * growth, growth * 1.5);
        }
    }

    /// Shows `visit` the key and the known fate of each option, until it gives true. Gives the verdict
    /// instead if the game is over.
    #[inline]
    fn each_option(
        &self,
        graph: &mut Graph,
        (words, mover): (&[i64], Player),
        recent: &mut Recent,
        mut visit: impl FnMut(&[u8], Option<Fate>) -> bool,
    ) -> Result<Option<Verdict>, Error> {
        let mut show = |(slot, key): &(Slot, Vec<u8>)| {
            let fate = self.table.find_by(*slot, key).and_then(|node| *self.fates.get(node)?);
            visit(slot.key(&mut [0; 16]).unwrap_or(key), fate)
        };
        let (mut count, mut is_enough) = (0, false);
        let verdict = graph.expand(words, mover, |_, to| {
            let own = &mut recent[count % LAG];
            is_enough = is_enough || count >= LAG && show(own);
            own.0 = packed(to).map_or_else(
                || {
                    self.write_key(to, mover.other(), &mut own.1);
                    Slot::of(&own.1)
                },
                |bits| Slot::of_number(self.side(mover.other()), bits),
            );
            count += 1;
            self.table.prefetch(own.0);
            is_enough
        });
        // A fault beyond a move that is enough does not count.
        let mut last = (count.saturating_sub(LAG)..count).map(|place| &recent[place % LAG]);
        if is_enough || last.any(show) { Ok(None) } else { verdict }
    }

    /// The fate of a representative, if it follows at once from what is known.
    pub fn foresee(
        &self,
        graph: &mut Graph,
        state: (&[i64], Player),
        recent: &mut Recent,
    ) -> Option<Fate> {
        let (mut has_move, mut wins, mut is_open) = (false, false, false);
        let verdict = self.each_option(graph, state, recent, |_, fate| {
            (has_move, wins, is_open) =
                (true, fate == Some(Fate::Loss), is_open || fate != Some(Fate::Win));
            wins
        });
        verdict.ok()?.is_none().then_some(())?;
        if wins || !has_move && self.misere {
            Some(Fate::Win)
        } else {
            (!is_open).then_some(Fate::Loss)
        }
    }

    /// Records what [`Search::foresee`] has given.
    pub fn learn(
        &mut self,
        words: &[i64],
        mover: Player,
        fate: Fate,
        key: &mut Vec<u8>,
    ) -> Result<(), Error> {
        self.write_key(words, mover, key);
        if self.table.find(key).is_none() {
            let node = self.table.insert(key, State::Unsettled(0))?;
            self.settle(node, fate);
        }
        Ok(())
    }

    /// The rank of a representative, if it is known to have this fate.
    pub fn rank(&self, words: &[i64], mover: Player, fate: Fate) -> Option<u32> {
        let mut key = Vec::new();
        self.write_key(words, mover, &mut key);
        match self.state(&key)? {
            State::Settled(own, rank) if own == fate => Some(rank),
            _ => None,
        }
    }

    fn state(&self, key: &[u8]) -> Option<State> {
        self.table.find(key).map(|node| self.table.entries[node])
    }

    fn settle(&mut self, node: usize, fate: Fate) {
        self.rank += 1;
        self.table.entries[node] = State::Settled(fate, self.rank);
        self.fates.resize(self.table.entries.len(), None);
        self.fates[node] = Some(fate);
    }

    fn leave(&mut self, node: usize) {
        if let State::Open(_) = self.table.entries[node] {
            self.table.entries[node] = State::Unsettled(self.pass);
        }
    }

    fn run(&mut self, graph: &mut Graph, pass: &mut Pass, root: usize) -> Result<(), Error> {
        self.enter(graph, pass, Some(root))?;
        while let Some(frame) = pass.path.last() {
            let is_open = matches!(self.table.entries[pass.open[frame.place].node], State::Open(_));
            if !is_open || pass.untried.len() == frame.untried {
                self.finish(pass);
                continue;
            }
            let Some((weight, option)) = pass.untried.pop() else { break };
            let node = self.table.find(pass.options.get(option));
            match node.map(|node| self.table.entries[node]) {
                Some(State::Unsettled(when)) if when != self.pass => {}
                Some(state) => {
                    self.note(pass, state);
                    continue;
                }
                None => {}
            }
            if weight > pass.horizon {
                self.note(pass, State::Unsettled(self.pass));
            } else {
                pass.key.clear();
                pass.key.extend_from_slice(pass.options.get(option));
                self.enter(graph, pass, node)?;
            }
        }
        Ok(())
    }

    /// Opens the node of `pass.key`, and lists its options.
    fn enter(
        &mut self,
        graph: &mut Graph,
        pass: &mut Pass,
        node: Option<usize>,
    ) -> Result<(), Error> {
        let place = pass.open.len();
        let node = node.map_or_else(|| self.table.insert(&pass.key, State::Open(0)), Ok)?;
        self.table.entries[node] = State::Open(place as u32);
        pass.open.push(Open { node, waits: 0, has_draw: false, is_cut: false });
        let (options, untried, edges) = (pass.options.len(), pass.untried.len(), pass.edges.len());
        pass.path.push(Frame { place, low: place, options, untried, edges });
        let mover = Player::BOTH[usize::from(pass.key[0])];
        unpack(&pass.key[1..], &mut pass.words);
        let (mut has_move, mut wins) = (false, false);
        let room = (graph.budget().memory() as usize).saturating_sub(self.bytes());
        let verdict =
            self.each_option(graph, (&pass.words, mover), &mut pass.recent, |key, fate| {
                has_move = true;
                match fate {
                    Some(Fate::Win) => {}
                    Some(Fate::Loss) => wins = true,
                    _ => {
                        pass.untried.push((0.0, pass.options.len()));
                        pass.options.push(key);
                    }
                }
                wins || pass.options.bytes() > room
            })?;
        let working =
            pass.options.bytes() + 16 * pass.untried.capacity() + 8 * pass.edges.capacity();
        let held = self.bytes() + working + 64 * pass.open.capacity();
        graph.budget().fits(held as u128 + u128::from(graph.layout.bytes))?;
        match (verdict, self.given_draws) {
            (Some(Verdict::Draw), Some(player)) => {
                self.settle(node, Verdict::Wins(player).fate(mover))
            }
            (Some(verdict), _) => self.settle(node, verdict.fate(mover)),
            _ if wins || !has_move && self.misere => self.settle(node, Fate::Win),
            _ => {
                for (weight, option) in &mut pass.untried[untried..] {
                    unpack(&pass.options.get(*option)[1..], &mut pass.option);
                    *weight = graph.layout.weight(&pass.option);
                }
                pass.untried[untried..].sort_unstable_by(|x, y| y.0.total_cmp(&x.0));
            }
        }
        Ok(())
    }

    /// Tells the last node of the path the state of one of its options.
    fn note(&mut self, pass: &mut Pass, state: State) {
        let Some(frame) = pass.path.last_mut() else { return };
        let open = &mut pass.open[frame.place];
        match state {
            State::Settled(Fate::Win, _) => {}
            State::Settled(Fate::Loss, _) => self.settle(open.node, Fate::Win),
            State::Settled(Fate::Draw, _) => open.has_draw = true,
            State::Unsettled(_) => open.is_cut = true,
            State::Open(place) => {
                open.waits += 1;
                frame.low = frame.low.min(place as usize);
                pass.edges.push((place, frame.place as u32));
            }
        }
    }

    /// Takes the last node off the path.
    fn finish(&mut self, pass: &mut Pass) {
        let Some(frame) = pass.path.pop() else { return };
        pass.options.truncate(frame.options);
        pass.untried.truncate(frame.untried);
        let open = pass.open[frame.place];
        self.settle_if_lost(open);
        if frame.low == frame.place {
            self.retrograde(
                &mut pass.open[frame.place..],
                frame.place,
                &mut pass.edges[frame.edges..],
            );
            pass.open.truncate(frame.place);
            pass.edges.truncate(frame.edges);
        } else if let Some(parent) = pass.path.last_mut() {
            parent.low = parent.low.min(frame.low);
        }
        self.note(pass, self.table.entries[open.node]);
    }

    fn is_open(&self, open: Open) -> bool {
        matches!(self.table.entries[open.node], State::Open(_))
    }

    fn settle_if_lost(&mut self, open: Open) -> bool {
        let is_lost = self.is_open(open) && open.waits == 0 && !open.has_draw && !open.is_cut;
        if is_lost {
            self.settle(open.node, Fate::Loss);
        }
        is_lost
    }

    /// Settles a component, whose first node has the place `first`.
    fn retrograde(&mut self, nodes: &mut [Open], first: usize, edges: &mut [(u32, u32)]) {
        if nodes.len() == 1 && !self.is_open(nodes[0]) {
            return;
        }
        edges.sort_unstable();
        let mut queue: Vec<usize> = (0..nodes.len()).filter(|&i| !self.is_open(nodes[i])).collect();
        let mut next = 0;
        while let Some(&option) = queue.get(next) {
            next += 1;
            let State::Settled(fate, _) = self.table.entries[nodes[option].node] else { continue };
            let from = edges.partition_point(|edge| (edge.0 as usize) < first + option);
            for edge in edges[from..].iter().take_while(|edge| edge.0 as usize == first + option) {
                let parent = edge.1 as usize - first;
                nodes[parent].waits -= 1;
                nodes[parent].has_draw |= fate == Fate::Draw;
                if fate == Fate::Loss && self.is_open(nodes[parent]) {
                    self.settle(nodes[parent].node, Fate::Win);
                    queue.push(parent);
                } else if self.settle_if_lost(nodes[parent]) {
                    queue.push(parent);
                }
            }
        }
        let is_cut = nodes.iter().any(|&open| open.is_cut && self.is_open(open));
        for &open in &*nodes {
            if is_cut {
                self.leave(open.node);
            } else if self.is_open(open) {
                self.settle(open.node, Fate::Draw);
            }
        }
    }
}
