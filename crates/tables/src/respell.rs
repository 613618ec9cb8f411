//! The same moves in the spelling that the fast paths read.
//!
//! A table needs only the positions that a move reaches, so its variables may change. Only rules
//! that can never be an error are touched, since a message names the variables as they are written.

use std::borrow::Cow;

use lastmove_rules::{Expr, Function, Game, Kind, Move, Part, Range, Var};
use num_traits::ToPrimitive;

use crate::Options;
use crate::word::{Safety, conjuncts};

/// The most rules that one may be written out as.
const MOST_COPIES: usize = 64;

/// A game with the same positions and the same moves between them.
pub(crate) fn respelt<'a>(game: &'a Game, options: &Options) -> Cow<'a, Game> {
    let Some(piles) = game.piles().filter(|piles| options.respell && piles.moves.len() <= 256)
    else {
        return Cow::Borrowed(game);
    };
    let others: Vec<Option<Vec<Move>>> = piles.moves.iter().map(spellings).collect();
    if others.iter().all(Option::is_none) {
        return Cow::Borrowed(game);
    }
    let mut piles = piles.clone();
    let each = others.into_iter().zip(piles.moves);
    piles.moves = each.flat_map(|(other, rule)| other.unwrap_or(vec![rule])).collect();
    let mut game = game.clone();
    game.kind = Kind::Piles(piles);
    Cow::Owned(game)
}

fn spellings(rule: &Move) -> Option<Vec<Move>> {
    let mut safety = Safety::new(rule.target.len());
    rule.binders.iter().all(|binder| safety.bind(binder)).then_some(())?;
    for part in conjuncts(&rule.guard) {
        if safety.cond(part) && safety.refutes(part) {
            return Some(Vec::new());
        }
        safety.assume(part).then_some(())?;
    }
    rule.target.iter().all(|pile| safety.integer(pile)).then_some(())?;
    let (mut rules, mut changed) = (vec![rule.clone()], false);
    for index in (0..rule.binders.len()).rev() {
        if let Some(values) = factor_values(rule, index)
            && rules.len() * values.len() <= MOST_COPIES
        {
            let copies = |rule: Move| values.iter().map(move |value| fixed(&rule, index, value));
            (rules, changed) = (rules.into_iter().flat_map(copies).collect(), true);
        }
    }
    for rule in &mut rules {
        (0..rule.target.len())
            .for_each(|pile| changed |= by_amount(rule, pile).or(up_to_pile(rule, pile)).is_some());
    }
    changed.then_some(rules)
}

/// Whether some number in the rule's condition or target passes `test`.
fn has(rule: &Move, test: impl Fn(&Expr) -> bool) -> bool {
    let mut found = false;
    let mut visit = |part: Part<'_>| found |= matches!(part, Part::Expr(expr) if test(expr));
    rule.guard.visit(&mut visit);
    rule.target.iter().for_each(|pile| pile.visit(&mut visit));
    found
}

/// The few values of a variable that multiplies another, as `i` does in `a - i * k`.
fn factor_values(rule: &Move, index: usize) -> Option<Vec<Expr>> {
    let binder = &rule.binders[index];
    let number = |expr: &Expr| if let Expr::Int(n) = expr { n.to_i32() } else { None };
    let values: Vec<i32> = match &binder.range {
        Range::Interval(low, high) => (number(low)?..=number(high)?).take(9).collect(),
        Range::Set(members) => members.iter().map(number).collect::<Option<_>>()?,
        Range::From(_) => return None,
    };
    let scope = rule.target.len() + rule.binders.len();
    let has_other = |expr: &Expr| (0..scope).any(|var| var != binder.var && expr.uses(var));
    let multiplies = |expr: &Expr| match expr {
        Expr::Mul(x, y) => {
            (x.uses(binder.var) && has_other(y)) || (y.uses(binder.var) && has_other(x))
        }
        _ => false,
    };
    (values.len() <= 8 && has(rule, multiplies))
        .then(|| values.into_iter().map(|value| Expr::Int(value.into())).collect())
}

/// The rule with a value in place of one of its variables.
fn fixed(rule: &Move, index: usize, value: &Expr) -> Move {
    let mut copy = rule.clone();
    let gone = copy.binders.remove(index).var;
    // What the slots below `scope` become.
    let slots = |scope: Var| -> Vec<Expr> {
        let slot = |var| {
            if var == gone { value.clone() } else { Expr::Var(var - usize::from(var > gone)) }
        };
        (0..scope).map(slot).collect()
    };
    for binder in &mut copy.binders[index..] {
        let (slots, var) = (slots(binder.var), binder.var - 1);
        binder.range.exprs_mut().into_iter().for_each(|end| *end = end.substitute(&slots, var));
        binder.var = var;
    }
    let slots = slots(rule.target.len() + rule.binders.len());
    copy.guard = rule.guard.substitute(&slots, slots.len() - 1);
    copy.target.iter_mut().for_each(|pile| *pile = pile.substitute(&slots, slots.len() - 1));
    copy
}

/// Where the last variable is what `pile` becomes, and the condition speaks of the amount that is
/// taken, as in `move m for m in 0..n - 1 if is_square(n - m)`, makes that amount the variable.
fn by_amount(rule: &mut Move, pile: usize) -> Option<()> {
    let binder = rule.binders.last()?;
    let (whole, var) = (Expr::Var(pile), Expr::Var(binder.var));
    let less = |part: &Expr| match part {
        Expr::Sub(x, y) if **x == whole => (**y).clone(),
        Expr::Int(zero) if zero.bits() == 0 => whole.clone(),
        _ if *part == whole => Expr::Int(0.into()),
        _ => Expr::Sub(whole.clone().into(), part.clone().into()),
    };
    let Range::Interval(low, high) = &binder.range else { return None };
    let (range, amount) = (Range::Interval(less(high), less(low)), less(&var));
    if rule.target[pile] != var || !has(rule, |expr| *expr == amount) {
        return None;
    }
    let swap = |expr: &Expr| (*expr == var || *expr == amount).then(|| less(expr));
    rule.binders.last_mut()?.range = range;
    rule.guard.replace(&swap);
    rule.target.iter_mut().for_each(|pile| pile.replace(&swap));
    Some(())
}

/// Where the last variable is taken from `pile`, and may be up to the largest of several piles, ends
/// its range at that one. No larger amount is allowed anyway.
fn up_to_pile(rule: &mut Move, pile: usize) -> Option<()> {
    let binder = rule.binders.last_mut()?;
    let (whole, var) = (Expr::Var(pile), Expr::Var(binder.var));
    let Expr::Sub(from, taken) = &rule.target[pile] else { return None };
    let is_multiple = matches!(&**taken, Expr::Mul(factor, other)
        if **other == var && matches!(&**factor, Expr::Int(n) if *n > 0.into()));
    let Range::Interval(_, high) = &mut binder.range else { return None };
    let is_bound = matches!(high, Expr::Call(Function::Max, all) if all.contains(&whole));
    (is_bound && **from == whole && (**taken == var || is_multiple)).then(|| *high = whole)
}
