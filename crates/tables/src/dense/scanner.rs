//! Decides states from the entries of their targets: by the interpreter at first, and by compiled
//! code once that has become worth its making.

use lastmove_jit::IS_AVAILABLE;
use lastmove_rules::{Error, Game, Meter, Player, Standing};

use super::frame::{Frame, Row, is_decided};
use super::kernel::{Caller, Kernel, MOST_VALUES, Source};
use super::planes::Planes;
use super::{Entry, Halt, VALUES};
use crate::Options;
use crate::cuboid::PILES;
use crate::depth::least_missing;
use crate::graph::Code;
use crate::machine::{Flow, Machine, Numbers};

/// The work after which the two directions of the loops are first compared.
const FIRST_TRIAL: u64 = 1 << 22;

/// A kernel, once the interpreter has done as much work in its place as compiling it takes.
#[derive(Default)]
struct Tier {
    kernel: Option<Kernel>,
    interpreted: u64,
    is_tried: bool,
}

impl Tier {
    #[inline]
    fn get(&mut self, after: u64, compile: impl FnOnce() -> Option<Kernel>) -> Option<&Kernel> {
        if !self.is_tried && self.interpreted >= after {
            (self.kernel, self.is_tried) = (compile(), true);
        }
        self.kernel.as_ref()
    }
}

pub(super) struct Scanner<'a> {
    planes: &'a Planes,
    /// The game, and the rules of each plane.
    game: Machine<'a>,
    machines: Vec<Machine<'a>>,
    warm_up: u64,
    rows: Tier,
    states: Vec<Tier>,
    caller: Option<Caller>,
    /// The direction of the loops, the kernel for the other, and when they are next compared.
    downwards: bool,
    rival: Option<Kernel>,
    next_trial: u64,
    /// After a scan that did not decide: the undecided targets in the frame, and the largest piles
    /// of those outside it.
    pub targets: Vec<usize>,
    pub needed: Row,
    values: Vec<u32>,
    marks: Vec<bool>,
}

impl<'a> Scanner<'a> {
    pub fn new(game: &'a Game, planes: &'a Planes, options: &Options) -> Result<Self, Error> {
        Ok(Scanner {
            planes,
            game: Machine::new(game, options)?,
            machines: planes.all.iter().map(|plane| Machine::of(game, &plane.rules, options)).collect(),
            warm_up: options.compile_after.filter(|_| IS_AVAILABLE && options.words).unwrap_or(u64::MAX),
            rows: Tier::default(),
            states: planes.all.iter().map(|_| Tier::default()).collect(),
            caller: None,
            downwards: false,
            rival: None,
            next_trial: options.compile_after.map_or(0, |after| FIRST_TRIAL.min(4 * after)),
            targets: Vec::new(),
            needed: [0; PILES],
            values: Vec::new(),
            marks: Vec::new(),
        })
    }

    /// Drops the code for a frame that is gone.
    pub fn forget(&mut self) {
        self.states.iter_mut().chain([&mut self.rows]).for_each(|tier| *tier = Tier::default());
        self.rival = None;
    }

    pub fn kernel(&self) -> Option<&Kernel> {
        self.rows.kernel.as_ref()
    }

    fn source<'b, E>(&self, frame: &'b Frame<E>) -> Source<'b, E>
    where
        'a: 'b,
    {
        let (planes, downwards) = (self.planes, self.downwards);
        Source { frame, planes, piles: self.game.piles, stuck: self.game.stuck, downwards }
    }

    /// Decides up to `count` cells from this one on, and gives how many it did.
    pub fn run<E: Entry>(&mut self, frame: &Frame<E>, cell: &Row, count: i64, meter: &Meter) -> Result<i64, Halt> {
        let (source, mut cell, mut done) = (self.source(frame), *cell, 0);
        let after = self.warm_up.saturating_sub(16 * frame.cells as u64);
        while done < count {
            let (mut more, spent) = (0, meter.spent());
            if let Some(kernel) = self.rows.get(after, || Kernel::of_rows(&source)) {
                let caller = self.caller.get_or_insert_with(Caller::new::<E>);
                let (own, work) = kernel.run(frame, &cell, count - done, caller);
                meter.spend(work)?;
                if own < count - done && !(caller.is_tired() && own > 0) {
                    return Ok(done + own);
                }
                more = own;
                if kernel.is_reversible && spent >= self.next_trial {
                    self.next_trial = spent.saturating_mul(4);
                    self.compare_directions(frame, &cell, own, work);
                }
            } else {
                for plane in 0..frame.planes {
                    let code = self.interpret(frame, plane, &cell, meter);
                    self.rows.interpreted += meter.spent() - spent;
                    match code {
                        Ok(code) if is_decided(code) => frame.entries[plane * frame.cells + frame.index(&cell)].put(code),
                        Err(halt @ Halt::Stopped(_)) => return Err(halt),
                        _ => return Ok(done),
                    }
                }
                more += 1;
            }
            frame.step(&mut cell, more);
            done += more;
        }
        Ok(done)
    }

    /// Decides some cells again with the loops reversed, and keeps to that if it is much quicker.
    fn compare_directions<E: Entry>(&mut self, frame: &Frame<E>, cell: &Row, count: i64, work: u64) {
        let source = Source { downwards: !self.downwards, ..self.source(frame) };
        self.rival = self.rival.take().or_else(|| Kernel::of_rows(&source));
        let (Some(rival), Some(caller)) = (&self.rival, &mut self.caller) else { return };
        let (done, other) = rival.run(frame, cell, count, caller);
        if done == count && other < work - work / 5 {
            std::mem::swap(&mut self.rival, &mut self.rows.kernel);
            self.downwards = !self.downwards;
        }
    }

    /// The code that a state gets from the entries as they are, or else `WAITING`.
    #[inline]
    pub fn scan<E: Entry>(&mut self, frame: &Frame<E>, state: usize, meter: &Meter) -> Result<u32, Halt> {
        let ((plane, cell), source) = (frame.state(state), self.source(frame));
        if let Some(kernel) = self.states[plane].get(self.warm_up, || Kernel::of_plane(&source, plane)) {
            let caller = self.caller.get_or_insert_with(Caller::new::<E>);
            let (code, work) = kernel.scan(frame, &cell, caller);
            meter.spend(work)?;
            if let Some(code) = code {
                if !is_decided(code) {
                    self.targets.clear();
                    self.targets.extend(caller.targets());
                    self.needed.copy_from_slice(caller.needed());
                }
                return Ok(code);
            }
        }
        let spent = meter.spent();
        let code = self.interpret(frame, plane, &cell, meter);
        self.states[plane].interpreted += meter.spent() - spent;
        code
    }

    fn interpret<E: Entry>(&mut self, frame: &Frame<E>, plane: usize, cell: &Row, meter: &Meter) -> Result<u32, Halt> {
        let (planes, game, position) = (&self.planes.all, &self.game, &cell[..frame.max.len()]);
        // The code of a state that needs no move.
        let settled = |plane: usize, position: Numbers| -> Result<Option<u32>, Error> {
            let Some(mover) = planes[plane].mover else { return Ok(None) };
            Ok(match game.standing(position, meter)? {
                Standing::Absent => Some(Code::ABSENT.number()),
                Standing::Ended(verdict) => Some(E::ended(verdict.fate(mover))),
                Standing::Open => None,
            })
        };
        if let Some(code) = settled(plane, Numbers::Small(position))? {
            return Ok(code);
        }
        let (mut common, mut won, mut failure) = (Code::ABSENT.number(), false, None);
        self.needed.fill(0);
 self.targets.clear();
 self.values.clear();
        self.machines[plane].moves(Numbers::Small(position), Player::Left, meter, |step| {
            let to = planes[plane].moves[step.rule].1;
            let code = match step.target {
                Numbers::Small(piles) if piles.iter().zip(&frame.max).all(|(pile, max)| pile <= max) => {
                    let state = to * frame.cells + frame.index(piles);
                    let code = frame.entries[state].get();
                    self.targets.extend((!is_decided(code)).then_some(state));
                    code
                }
                target => settled(to, target).unwrap_or_else(|error| failure.replace(error).and(None)).unwrap_or_else(|| {
                    let piles = if let Numbers::Small(piles) = target { piles } else { &[i64::MAX] };
                    self.needed.iter_mut().zip(piles).for_each(|(most, &pile)| *most = pile.max(*most));
                    Code::FRESH.number()
                }),
            };
            match code.checked_sub(VALUES) {
                Some(value) if E::IS_GRUNDY => self.values.push(value),
                Some(_) => won = true,
                None => common &= code,
            }
            meter.fits(frame.bytes() + 16 * (self.targets.len() + self.values.len()))?;
            Ok(if won || failure.is_some() { Flow::Enough } else { Flow::More })
        })?;
        failure.map_or(Ok(()), Err)?;
        let is_cone = planes[plane].mover.is_none();
        Ok(match Code(common as u8) {
            _ if won => if is_cone { Code::LOSS } else { Code::WIN }.number(),
            _ if !is_decided(common) => Code::WAITING.number(),
            _ if E::IS_GRUNDY => Some(VALUES + least_missing(&self.values, &mut self.marks))
                .filter(|&code| code as usize <= MOST_VALUES)
                .ok_or(Halt::GaveUp)?,
            Code::WIN if !is_cone => Code::LOSS.number(),
            Code::ABSENT if !is_cone => Code::of(game.stuck).number(),
            _ => common,
        })
    }
}
