//! Runs moves as they are written, with a count of the work.

use std::ops::ControlFlow;

use lastmove_rules::{
    Budget, Cond, Error, Expr, HeapMoves, Heaps, Meter, Move, Part, Player, Step,
};
use lastmove_tables::NimSums;
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use crate::Options;

/// The work of one pass through a move's condition and targets.
const STEP: u64 = 300;

/// Runs some or all of a game's moves.
pub(crate) struct Interpreter {
    heaps: Heaps,
    /// Whether [`Interpreter::mark`] may use machine words, and what does it.
    uses_words: bool,
    sums: Option<NimSums>,
}

impl Interpreter {
    /// Runs all the moves.
    pub(crate) fn new(heaps: &Heaps) -> Self {
        Interpreter { heaps: heaps.clone(), uses_words: false, sums: None }
    }

    /// Runs no move yet.
    pub(crate) fn idle(heaps: &Heaps, options: &Options) -> Self {
        let mut heaps = heaps.clone();
        heaps.moves = HeapMoves::Written(Vec::new());
        Interpreter { heaps, uses_words: options.recognition, sums: None }
    }

    /// Runs this move too.
    pub(crate) fn add(&mut self, rule: Move) {
        if let HeapMoves::Written(moves) = &mut self.heaps.moves {
            moves.push(rule);
        }
        self.sums = None;
    }

    fn written(&self) -> &[Move] {
        if let HeapMoves::Written(moves) = &self.heaps.moves { moves } else { &[] }
    }

    /// Visits the non-empty heaps of each move, as long as `visit` returns true.
    /// Returns an estimate of the work.
    pub(crate) fn each(
        &self,
        n: &BigInt,
        mover: Player,
        budget: &Budget,
        mut visit: impl FnMut(&[BigInt]) -> Result<bool, Error>,
    ) -> Result<u64, Error> {
        let (mut steps, mut result) = (1, Ok(true));
        self.heaps.each_move(n, mover, budget, &mut |Step { to, .. }| {
            steps += 1;
            result = visit(to);
            if result == Ok(true) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        // The uses that a condition rejects are not seen here; a range is taken to be n/4 long.
        let length = n.to_u64().unwrap_or(0) / 4;
        let filtered = self.written().iter().filter(|rule| rule.guard != Cond::Bool(true));
        let rejected = filtered.map(|rule| {
            let growing = rule.binders.iter().filter(|binder| binder.range.uses(0));
            length.saturating_pow(growing.count() as u32).min(1 << 32)
        });
        result.map(|_| STEP * steps.max(rejected.sum()))
    }

    /// Does what [`NimSums::mark`] does, for any heap.
    pub(crate) fn mark(
        &mut self,
        values: &[u32],
        marks: &mut [u32],
        budget: &Budget,
    ) -> Result<u64, Error> {
        if self.uses_words && self.sums.is_none() && !self.written().is_empty() {
            self.sums = Some(NimSums::new(self.written(), &Default::default()));
        }
        if let Some(work) =
            self.sums.as_mut().and_then(|own| own.mark(values, marks, &Meter::under(budget)))
        {
            return Ok(work);
        }
        self.each_small(values.len(), Player::Left, budget, |heaps| {
            marks[heaps.iter().fold(0, |sum, &heap| sum ^ values[heap]) as usize] =
                values.len() as u32;
        })
    }

    /// Like [`Interpreter::each`], for a heap of a table.
    pub(crate) fn each_small(
        &self,
        n: usize,
        mover: Player,
        budget: &Budget,
        mut visit: impl FnMut(&[usize]),
    ) -> Result<u64, Error> {
        if matches!(&self.heaps.moves, HeapMoves::Written(moves) if moves.is_empty()) {
            return Ok(0);
        }
        let mut small = Vec::new();
        self.each(&n.into(), mover, budget, |heaps| {
            small.clear();
            small.extend(heaps.iter().filter_map(BigInt::to_usize));
            visit(&small);
            Ok(true)
        })
    }
}

/// The value of `expr`, if it has one and that is an integer.
pub(crate) fn integer(expr: &Expr, slots: &[BigInt], budget: &Budget) -> Option<BigInt> {
    expr.eval(slots, budget).ok()?.to_integer()
}

/// Whether a variable of one of these slots occurs in `part`, free or bound.
pub(crate) fn uses(part: Part<'_>, slots: impl Fn(usize) -> bool) -> bool {
    let mut found = false;
    part.visit(&mut |part| found |= matches!(part, Part::Expr(&Expr::Var(slot)) if slots(slot)));
    found
}

/// Whether `expr` has no variable.
pub(crate) fn is_constant(expr: &Expr) -> bool {
    !uses(Part::Expr(expr), |_| true)
}
