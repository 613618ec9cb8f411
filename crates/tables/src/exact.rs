//! Calls of the interpreter, which is exact and words the errors.

use std::ops::ControlFlow;

use lastmove_rules::{Budget, Diagnostic, Error, Expr, Piles, Player, Step, Stop};
use num_bigint::BigInt;

/// Visits every move from an open position, unless the visitor must stop.
pub(crate) fn moves(
    piles: &Piles,
    position: &[BigInt],
    mover: Player,
    budget: &Budget,
    visit: &mut dyn FnMut(Step) -> Result<(), Stop>,
) -> Result<(), Error> {
    let mut result = Ok(());
    piles.each_move(position, mover, budget, &mut |step| {
        result = visit(step);
        if result.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    Ok(result?)
}

/// One term of a sum over positions.
pub(crate) fn term(expr: &Expr, position: &[BigInt], budget: &Budget) -> Result<BigInt, Error> {
    expr.eval(position, budget)?.to_integer().ok_or_else(|| {
        let message = format!("the term of the sum at {} is not an integer", tuple(position));
        Diagnostic::new(message).help("round it with `floor`, or clear the fraction").into()
    })
}

/// A position, for a message.
pub(crate) fn tuple(position: &[BigInt]) -> String {
    let piles: Vec<String> = position.iter().map(ToString::to_string).collect();
    format!("({})", piles.join(", "))
}
