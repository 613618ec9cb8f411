//! Finds the move that leaves a given position, without running through long ranges.
//!
//! Where a pile of a rule's target is `c * k + rest`, only one value of the variable `k` can give
//! the wanted pile. The variable's range is cut down to that value, and the plain interpreter
//! judges what is left. So no move is ever invented, and taking 10^99 from 10^100 is one step.

use std::ops::ControlFlow;

use lastmove_rules::{Expr, Function, Grid, HeapMoves, Heaps, Kind, Move, Piles, Range, Step, Var};
use num_bigint::BigInt;
use num_traits::{ToPrimitive, Zero};

use super::{Choice, Turn, moves};
use crate::{Budget, Error, Player, Position};

/// The most narrowed copies that are made of one rule.
const MOST_COPIES: usize = 256;

/// `c` and `rest`, if `expr` is `c * var + rest` and `var` does not occur in `rest`.
fn split(expr: &Expr, var: Var) -> Option<(BigInt, Expr)> {
    let pair = |x, y| Some((split(x, var)?, split(y, var)?));
    Some(match expr {
        Expr::Var(found) if *found == var => (1.into(), Expr::Int(BigInt::ZERO)),
        _ if !expr.uses(var) => (BigInt::ZERO, expr.clone()),
        Expr::Neg(x) => split(x, var).map(|(c, rest)| (-c, Expr::Neg(rest.into())))?,
        Expr::Add(x, y) => {
            pair(x, y).map(|((c, r), (d, s))| (c + d, Expr::Add(r.into(), s.into())))?
        }
        Expr::Sub(x, y) => {
            pair(x, y).map(|((c, r), (d, s))| (c - d, Expr::Sub(r.into(), s.into())))?
        }
        Expr::Mul(x, y) => match (&**x, &**y) {
            (Expr::Int(factor), other) | (other, Expr::Int(factor)) => {
                let (c, rest) = split(other, var)?;
                (c * factor, Expr::Mul(Expr::Int(factor.clone()).into(), rest.into()))
            }
            _ => return None,
        },
        _ => return None,
    })
}

/// Copies of `rule` that together keep each of its uses in which pile `i` comes out among
/// `wanted(i)`.
fn narrow(rule: &Move, wanted: &dyn Fn(usize) -> Vec<BigInt>) -> Vec<Move> {
    let mut copies = vec![rule.clone()];
    for (depth, binder) in rule.binders.iter().enumerate() {
        let Range::Interval(low, high) = &binder.range else { continue };
        // A range is evaluated before the guard, and outside the scope of this and later variables.
        let is_safe = |rest: &Expr| {
            is_total(rest) && !rule.binders[depth..].iter().any(|later| rest.uses(later.var))
        };
        let solved = rule.target.iter().enumerate().find_map(|(pile, target)| {
            split(target, binder.var)
                .filter(|(c, rest)| !c.is_zero() && is_safe(rest))
                .map(|line| (wanted(pile), line))
        });
        let Some((sizes, (c, rest))) =
            solved.filter(|(sizes, _)| copies.len() * sizes.len() <= MOST_COPIES)
        else {
            continue;
        };
        let range = |size: &BigInt| {
            let gap = Expr::Sub(Expr::Int(size.clone()).into(), rest.clone().into());
            let value = Expr::Div(gap.into(), Expr::Int(c.clone()).into());
            let bound =
                |function, end: &Expr| Expr::Call(function, vec![end.clone(), value.clone()]);
            Range::Interval(bound(Function::Max, low), bound(Function::Min, high))
        };
        let with = |copy: &Move, size| {
            let mut copy = copy.clone();
            copy.binders[depth].range = range(size);
            copy
        };
        copies = copies.iter().flat_map(|copy| sizes.iter().map(|size| with(copy, size))).collect();
    }
    copies
}

/// Whether `expr` has a value wherever its variables do.
fn is_total(expr: &Expr) -> bool {
    match expr {
        Expr::Int(_) | Expr::Var(_) => true,
        Expr::Neg(x) => is_total(x),
        Expr::Add(x, y) | Expr::Sub(x, y) | Expr::Mul(x, y) => is_total(x) && is_total(y),
        Expr::Call(Function::Abs | Function::Min | Function::Max, arguments) => {
            arguments.iter().all(is_total)
        }
        _ => false,
    }
}

/// The heaps of `from` that `to` lacks. Both come largest first.
pub(super) fn difference(from: &[BigInt], to: &[BigInt]) -> Vec<BigInt> {
    let mut others = to.iter().peekable();
    let lacks = |heap: &&BigInt| {
        while others.next_if(|other| other > heap).is_some() {}
        others.next_if_eq(heap).is_none()
    };
    from.iter().filter(lacks).cloned().collect()
}

fn by_piles(
    rules: &Piles,
    from: &[BigInt],
    to: &[BigInt],
    mover: Player,
    budget: &Budget,
) -> Result<Option<Choice>, Error> {
    let mut narrowed = rules.clone();
    narrowed.moves =
        rules.moves.iter().flat_map(|rule| narrow(rule, &|pile| vec![to[pile].clone()])).collect();
    let mut found = None;
    narrowed.each_move(from, mover, budget, &mut |step| {
        found = (step.to == to).then(|| moves::of_piles(&narrowed, step));
        stop_at(&found)
    })?;
    Ok(found)
}

fn by_heaps(
    rules: &Heaps,
    from: &[BigInt],
    to: &[BigInt],
    mover: Player,
    budget: &Budget,
) -> Result<Option<Choice>, Error> {
    let (played, mut parts) = (difference(from, to), difference(to, from));
    let [heap] = &played[..] else { return Ok(None) };
    let index = from.iter().position(|other| other == heap).unwrap_or(0);
    parts.reverse();
    let written = match &rules.moves {
        HeapMoves::Written(written) => written,
        HeapMoves::Octal(code) => {
            let taken = (heap - parts.iter().sum::<BigInt>()).to_usize();
            let allows = |&taken: &usize| {
                parts.len() <= 2
                    && code.get(taken).is_some_and(|digit| digit >> parts.len() & 1 == 1)
            };
            return Ok(taken.filter(allows).map(|rule| {
                moves::of_heaps(rules, from, index, Step { rule, values: &[], to: &parts })
            }));
        }
    };
    let mut narrowed = rules.clone();
    let sizes = [&parts[..], &[BigInt::ZERO]].concat();
    narrowed.moves = HeapMoves::Written(
        written.iter().flat_map(|rule| narrow(rule, &|_| sizes.clone())).collect(),
    );
    let mut found = None;
    narrowed.each_move(heap, mover, budget, &mut |step| {
        let mut left = step.to.to_vec();
        left.sort();
        found = (left == parts).then(|| moves::of_heaps(&narrowed, from, index, step));
        stop_at(&found)
    })?;
    Ok(found)
}

fn stop_at(found: &Option<Choice>) -> ControlFlow<()> {
    if found.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}

impl Turn {
    /// The legal move that leaves `to`, which is a tidy position of this game.
    pub(super) fn reach(&self, to: &Position, budget: &Budget) -> Result<Option<Choice>, Error> {
        self.reach_by(&self.game.rules().kind, self.mover, to, budget)
    }

    /// The same under other rules, or for the other player.
    pub(super) fn reach_by(
        &self,
        rules: &Kind,
        mover: Player,
        to: &Position,
        budget: &Budget,
    ) -> Result<Option<Choice>, Error> {
        let (from, numbers) =
            (self.position.numbers().unwrap_or_default(), to.numbers().unwrap_or_default());
        match rules {
            Kind::Piles(rules) => by_piles(rules, from, numbers, mover, budget),
            Kind::Heaps(rules) => by_heaps(rules, from, numbers, mover, budget),
            Kind::Board(rules) => {
                let (from, to) =
                    (Grid::parse(&self.position.to_string())?, Grid::parse(&to.to_string())?);
                let mut found = None;
                rules.each_move(&from, mover, budget, &mut |step| {
                    found = (*step.to == to).then(|| moves::of_board(rules, &from, step));
                    stop_at(&found)
                })?;
                Ok(found)
            }
        }
    }
}
