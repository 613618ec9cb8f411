//! Decides states from the entries of their targets: by the interpreter at first, and by compiled
//! code once that has become worth its making.

use lastmove_jit::IS_AVAILABLE;
use lastmove_rules::{Error, Game, Meter, Player, Standing};
use web_time::Instant;

use super::frame::{Frame, Row, is_decided};
use super::kernel::{Caller, Kernel, MOST_VALUES, Source, Style};
use super::planes::Planes;
use super::trial::{TURN, Trial};
use super::{Entry, Halt, VALUES};
use crate::Options;
use crate::cuboid::PILES;
use crate::depth::least_missing;
use crate::graph::Code;
use crate::machine::{Flow, Machine, Numbers};

/// So many times the work before compiling comes before the first trial.
const FIRST_TRIAL: u64 = 4;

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
    states: Tier,
    caller: Option<Caller>,
    /// The kernel of the other style, the trial that is under way, and the work before the next.
    rival: Option<Kernel>,
    trial: Option<Trial>,
    next_trial: u64,
    /// The largest piles of the open targets outside the frame that the last scan met.
    pub needed: Row,
    targets: Vec<u64>,
    values: Vec<u32>,
    marks: Vec<bool>,
}

impl<'a> Scanner<'a> {
    pub fn new(game: &'a Game, planes: &'a Planes, options: &Options) -> Result<Self, Error> {
        Ok(Scanner {
            planes,
            game: Machine::new(game, options)?,
            machines: planes
                .all
                .iter()
                .map(|plane| Machine::of(game, &plane.rules, options))
                .collect(),
            warm_up: options
                .compile_after
                .filter(|_| IS_AVAILABLE && options.words)
                .unwrap_or(u64::MAX),
            rows: Tier::default(),
            states: Tier::default(),
            caller: None,
            trial: None,
            rival: None,
            next_trial: options.compile_after.map_or(0, |after| FIRST_TRIAL.saturating_mul(after)),
            targets: Vec::new(),
            needed: [0; PILES],
            values: Vec::new(),
            marks: Vec::new(),
        })
    }

    /// Drops the code for a frame that is gone.
    pub fn forget(&mut self) {
        (self.rows, self.states, self.rival, self.trial) = Default::default();
    }

    /// The kernel for rows, unless a trial is under way.
    pub fn kernel(&self) -> Option<&Kernel> {
        self.rows.kernel.as_ref().filter(|_| self.trial.is_none())
    }

    fn source<'b, E>(&self, frame: &'b Frame<E>) -> Source<'b, E>
    where
        'a: 'b,
    {
        Source {
            frame,
            planes: self.planes,
            piles: self.game.piles,
            stuck: self.game.stuck,
            style: Style::Upwards,
        }
    }

    /// Decides up to `count` cells from this one on, and gives how many it did.
    pub fn run<E: Entry>(
        &mut self,
        frame: &Frame<E>,
        cell: &Row,
        count: i64,
        meter: &Meter,
    ) -> Result<i64, Halt> {
        let (source, mut cell, mut done) = (self.source(frame), *cell, 0);
        let after = self.warm_up.saturating_sub(16 * frame.cells as u64);
        while done < count {
            let Some(kernel) = self.rows.get(after, || Kernel::of_rows(&source)) else {
                if !self.interpret_cell(frame, &cell, meter)? {
                    break;
                }
                frame.step(&mut cell, 1);
                done += 1;
                continue;
            };
            // Work that is capped must be the same in every run.
            if meter.spent() >= self.next_trial && meter.left().is_none() {
                let rival = || Kernel::of_rows(&Source { style: kernel.rival?, ..source });
                self.rival = self.rival.take().or_else(rival);
                self.trial = self.rival.is_some().then(Trial::default);
                self.next_trial = meter.spent().saturating_mul(6).max(1 << 20);
            }
            let caller = self.caller.get_or_insert_with(Caller::new::<E>);
            let wanted = if self.trial.is_some() { TURN.min(count - done) } else { count - done };
            let (more, work) = match self.trial.as_mut().zip(self.rival.as_ref()) {
                None => kernel.run(frame, &cell, wanted, caller),
                Some((trial, rival)) => {
                    let (own, start) =
                        (if trial.is_rivals_turn() { rival } else { kernel }, Instant::now());
                    let result = own.run(frame, &cell, wanted, caller);
                    if let Some(is_quicker) = trial.record(start.elapsed(), result.0) {
                        self.trial = None;
                        if is_quicker {
                            std::mem::swap(&mut self.rival, &mut self.rows.kernel);
                        }
                    }
                    result
                }
            };
            meter.spend(work)?;
            frame.step(&mut cell, more);
            done += more;
            if more < wanted && !(caller.is_tired() && more > 0) {
                break;
            }
        }
        Ok(done)
    }

    /// Decides the states of a cell without compiled code, and tells whether it could.
    fn interpret_cell<E: Entry>(
        &mut self,
        frame: &Frame<E>,
        cell: &Row,
        meter: &Meter,
    ) -> Result<bool, Halt> {
        for plane in 0..frame.planes {
            let spent = meter.spent();
            let code = self.interpret(frame, plane, cell, meter);
            self.rows.interpreted += meter.spent() - spent;
            match code {
                Ok(code) if is_decided(code) => {
                    frame.entries[plane * frame.cells + frame.index(cell)].put(code)
                }
                Err(halt @ Halt::Stopped(_)) => return Err(halt),
                _ => return Ok(false),
            }
        }
        Ok(true)
    }

    /// Gives each state the code that follows from the entries as they are, or else `WAITING`.
    /// `waits` sees the place of each such state, and its undecided targets in the frame.
    #[inline]
    pub fn scan<E: Entry>(
        &mut self,
        frame: &Frame<E>,
        states: &[u64],
        meter: &Meter,
        mut waits: impl FnMut(usize, &[u64]) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        let (source, mut done) = (self.source(frame), 0);
        self.needed.fill(0);
        while let Some(&state) = states.get(done) {
            if let Some(kernel) = self.states.get(self.warm_up, || Kernel::of_states(&source)) {
                let caller = self.caller.get_or_insert_with(Caller::new::<E>);
                let (count, work) = kernel.scan(frame, &states[done..], caller);
                meter.spend(work)?;
                for place in (0..count).filter(|place| !frame.is_decided(states[done + place])) {
                    waits(done + place, caller.targets(place))?;
                }
                self.needed
                    .iter_mut()
                    .zip(caller.needed())
                    .for_each(|(most, &pile)| *most = pile.max(*most));
                done += count;
                if count > 0 {
                    continue;
                }
            }
            let ((plane, cell), spent) = (frame.state(state as usize), meter.spent());
            frame.entries[state as usize].put(self.interpret(frame, plane, &cell, meter)?);
            self.states.interpreted += meter.spent() - spent;
            if !frame.is_decided(state) {
                waits(done, &self.targets)?;
            }
            done += 1;
        }
        Ok(())
    }

    fn interpret<E: Entry>(
        &mut self,
        frame: &Frame<E>,
        plane: usize,
        cell: &Row,
        meter: &Meter,
    ) -> Result<u32, Halt> {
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
        self.targets.clear();
        self.values.clear();
        self.machines[plane].moves(Numbers::Small(position), Player::Left, meter, |step| {
            let to = planes[plane].moves[step.rule].1;
            let code = match step.target {
                Numbers::Small(piles)
                    if piles.iter().zip(&frame.max).all(|(pile, max)| pile <= max) =>
                {
                    let state = to * frame.cells + frame.index(piles);
                    let code = frame.entries[state].get();
                    self.targets.extend((!is_decided(code)).then_some(state as u64));
                    code
                }
                target => settled(to, target)
                    .unwrap_or_else(|error| failure.replace(error).and(None))
                    .unwrap_or_else(|| {
                        let piles =
                            if let Numbers::Small(piles) = target { piles } else { &[i64::MAX] };
                        self.needed
                            .iter_mut()
                            .zip(piles)
                            .for_each(|(most, &pile)| *most = pile.max(*most));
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
                .filter(|&code| (code as usize) < MOST_VALUES)
                .ok_or(Halt::GaveUp)?,
            Code::WIN if !is_cone => Code::LOSS.number(),
            Code::ABSENT if !is_cone => Code::of(game.stuck).number(),
            _ => common,
        })
    }
}
