//! Depth-first search, for games without cycles or draws: Grundy values, or just who wins.
//!
//! The value of a state is the least number that is not the value of one of its targets, so the
//! mover loses just at 0. Where only the winner matters, a state is left at its first target of
//! value 0, and its other moves are never followed. Moves are tried from the last, which usually
//! takes the most and so ends soonest. No edge is kept, and time is linear in the moves of the states
//! that are opened. What is decided is kept when a search is stopped, and the next one builds on it.

use lastmove_rules::{Diagnostic, Error, Fate, Meter, Player, Standing, Stop};

use crate::cuboid::Cuboid;
use crate::machine::{Flow, Machine, Numbers};
use crate::nodes::{Horizon, Nodes, Positions};
use crate::{Cell, Partial, exact};

/// In place of a value: for a position that does not exist, is not reached yet, or is being solved.
pub(crate) const ABSENT: u32 = u32::MAX;
pub(crate) const FRESH: u32 = ABSENT - 1;
pub(crate) const ON_STACK: u32 = ABSENT - 2;

/// An open state, with the places where its entries in `targets` and in `seen` begin.
struct Frame {
    state: usize,
    targets: usize,
    seen: usize,
}

pub(crate) struct DepthFirst<'a> {
    nodes: Nodes<'a>,
    sides: usize,
    /// Whether a value other than 0 says only that the mover wins.
    winner_only: bool,
    horizon: Horizon,
    values: Vec<u32>,
    stack: Vec<Frame>,
    /// The targets that have yet to be tried, and the values of the others.
    targets: Positions,
    seen: Vec<u32>,
    marks: Vec<bool>,
}

/// The Grundy values of the cells of a box, or of those that come before a limit.
pub(crate) fn grundy_values(
    machine: &mut Machine,
    cuboid: &Cuboid,
    meter: &Meter,
) -> Result<(Vec<u32>, Option<Partial>), Error> {
    meter.foresee(cuboid.cells.saturating_mul(40))?;
    meter.fits(4 * u128::from(cuboid.cells))?;
    let (mut search, mut done) = (DepthFirst::new(machine, Some(cuboid)), 0);
    search.values.reserve_exact(cuboid.cells as usize);
    cuboid.each(|_, cell| add(&mut search.values, machine, Numbers::Small(cell), meter))?;
    let result = cuboid.each(|index, cell| {
        if index % (1 << 16) == 0 {
            meter.budget().report("tabulating", index as u64, cuboid.cells);
        }
        search.decide(machine, index, Numbers::Small(cell), meter).map(|()| done = index + 1)
    });
    search.values.truncate(cuboid.cells as usize);
    Ok((search.values, Partial::after(result, || cuboid.around_first(done))?))
}

impl<'a> DepthFirst<'a> {
    /// A search for the Grundy values of a box or, without one, for who wins.
    pub fn new(machine: &Machine, cuboid: Option<&'a Cuboid>) -> Self {
        let piles = machine.piles.names.len();
        let nodes = Nodes::new(piles, cuboid);
        let far = Horizon { positions: 1 << 25, work: u64::MAX, bits: u64::MAX };
        DepthFirst {
            horizon: cuboid.map_or(far, |_| Horizon::around(nodes.cells, 0, false)),
            nodes,
            sides: machine.sides,
            winner_only: cuboid.is_none(),
            values: Vec::new(),
            stack: Vec::new(),
            targets: Positions::new(piles),
            seen: Vec::new(),
            marks: Vec::new(),
        }
    }

    /// What is known of a state.
    pub fn cell(&self, position: Numbers, mover: Player) -> Cell {
        let value = |node| self.values[node * self.sides + mover as usize % self.sides];
        match self.nodes.find(position).map_or(FRESH, value) {
            ABSENT => Cell::Absent,
            FRESH | ON_STACK => Cell::Unsettled,
            value => Cell::Settled(if value == 0 { Fate::Loss } else { Fate::Win }),
        }
    }

    /// Decides `root` for each mover, and then every target of a mover who wins.
    pub fn solve(
        &mut self,
        machine: &mut Machine,
        root: Numbers,
        meter: &Meter,
    ) -> Result<(), Error> {
        self.stack.drain(..).for_each(|frame| self.values[frame.state] = FRESH);
        self.targets.truncate(0);
        self.seen.clear();
        // The root is the first position, so its states are numbered as the sides are.
        self.nodes.number(root, || add(&mut self.values, machine, root, meter))?;
        (0..self.sides).try_for_each(|side| self.decide(machine, side, root, meter))?;
        for side in 0..self.sides {
            let mut targets = Positions::new(machine.piles.names.len());
            if self.values[side] != 0 {
                machine.moves(root, Player::BOTH[side], meter, |step| {
                    targets.push(step.target);
                    meter.fits(self.bytes() + targets.bytes()).map(|()| Flow::More)
                })?;
            }
            for target in (0..targets.len()).map(|index| targets.get(index)) {
                let node =
                    self.nodes.number(target, || add(&mut self.values, machine, target, meter))?;
                self.decide(machine, (node + 1) * self.sides - 1 - side, target, meter)?;
            }
        }
        Ok(())
    }

    fn decide(
        &mut self,
        machine: &mut Machine,
        state: usize,
        position: Numbers,
        meter: &Meter,
    ) -> Result<(), Error> {
        if self.values[state] == FRESH {
            self.open(machine, state, position, meter)?;
        }
        while let Some(frame) = self.stack.last() {
            let seen = &self.seen[frame.seen..];
            if self.targets.len() == frame.targets || (self.winner_only && seen.last() == Some(&0))
            {
                self.values[frame.state] = match seen {
                    [] => u32::from(machine.stuck == Fate::Win),
                    _ => least_missing(seen, &mut self.marks),
                };
                self.targets.truncate(frame.targets);
                self.seen.truncate(frame.seen);
                self.stack.pop();
                continue;
            }
            meter.spend(50)?;
            let target = self.targets.get(self.targets.len() - 1);
            let node =
                self.nodes.number(target, || add(&mut self.values, machine, target, meter))?;
            let state = node * self.sides + (frame.state + 1) % self.sides;
            match self.values[state] {
                ON_STACK => {
                    let position = exact::tuple(&target.to_big());
                    return Err(endless(&format!("it can return to {position}")));
                }
                FRESH => self.open(machine, state, self.nodes.get(node).numbers(), meter)?,
                value => {
                    self.seen.extend((value != ABSENT).then_some(value));
                    self.targets.truncate(self.targets.len() - 1);
                }
            }
        }
        Ok(())
    }

    /// Puts a state on the stack, with its targets.
    fn open(
        &mut self,
        machine: &mut Machine,
        state: usize,
        position: Numbers,
        meter: &Meter,
    ) -> Result<(), Error> {
        let (side, first) = (state & (self.sides - 1), self.seen.len());
        self.stack.push(Frame { state, targets: self.targets.len(), seen: first });
        self.values[state] = ON_STACK;
        meter.fits(self.bytes())?;
        let (mut outside, mut within) = (self.nodes.outside(), true);
        machine.moves(position, Player::BOTH[side], meter, |step| {
            let node = self.nodes.find(step.target);
            match node.map_or(FRESH, |node| self.values[(node + 1) * self.sides - 1 - side]) {
                ABSENT => {}
                FRESH | ON_STACK => {
                    self.targets.push(step.target);
                    outside += usize::from(node.is_none());
                    within = outside <= self.horizon.positions && self.horizon.admits(step.target);
                    meter.fits(self.bytes())?;
                }
                1.. if self.winner_only && self.seen.len() > first => {}
                value => {
                    if self.seen.len() == self.seen.capacity() {
                        meter.fits(self.bytes())?;
                    }
                    self.seen.push(value);
                    if self.winner_only && value == 0 {
                        return Ok(Flow::Enough);
                    }
                }
            }
            Ok(if within { Flow::More } else { Flow::Enough })
        })?;
        match (within, self.winner_only) {
            (true, _) => Ok(()),
            (false, true) => Err(Stop::Memory.into()),
            (false, false) => Err(endless("moves lead far beyond this box")),
        }
    }

    pub fn bytes(&self) -> u64 {
        let lists = 4 * self.values.len() + 8 * self.seen.len() + 48 * self.stack.len();
        self.nodes.bytes() + self.targets.bytes() + lists as u64
    }
}

/// Appends the states of a new position.
fn add(
    values: &mut Vec<u32>,
    machine: &Machine,
    position: Numbers,
    meter: &Meter,
) -> Result<(), Error> {
    let standing = machine.standing(position, meter)?;
    values.extend(Player::BOTH[..machine.sides].iter().map(|&mover| match standing {
        Standing::Absent => ABSENT,
        Standing::Ended(verdict) => u32::from(verdict.fate(mover) == Fate::Win),
        Standing::Open => FRESH,
    }));
    Ok(())
}

pub(crate) fn least_missing(values: &[u32], marks: &mut Vec<bool>) -> u32 {
    marks.clear();
    marks.resize(values.len(), false);
    for &value in values {
        if let Some(mark) = marks.get_mut(value as usize) {
            *mark = true;
        }
    }
    marks.iter().take_while(|&&mark| mark).count() as u32
}

fn endless(cause: &str) -> Error {
    let message = format!("Grundy values need play to end, and {cause}");
    Diagnostic::new(message).help("ask for outcomes instead").into()
}
