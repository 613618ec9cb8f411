//! A proof that all play ends, by a lexicographic rank of piles and their small weighted sums.
//!
//! A form that no move raises, and that is bounded below wherever a move lowers it by at least 1,
//! can be lowered only finitely often. The moves that always lower it are set aside, and the rest
//! are ranked in the same way. Of a move that is not linear, only the signs of its changes are used.

use lastmove_rules::{Expr, Move, Piles};

use super::form::VARS;
use super::layout::weighted_sums;
use super::{Context, Form, Piece, Solver, Upper, pieces};
use crate::word::{Safety, conjuncts};

/// Whether a rank was found, within the allowance of `solver`.
pub(crate) fn play_ends(piles: &Piles, solver: &mut Solver) -> Option<()> {
    let context = Context::new(piles, solver)?;
    let mut moves = Vec::new();
    for rule in &piles.moves {
        for piece in pieces(rule, solver).or_else(|| signs(rule))? {
            let system = piece.system(&context)?;
            moves.extend((!solver.is_empty(&system)).then_some((piece, system)));
        }
    }
    let all: Vec<usize> = (0..piles.names.len()).collect();
    let forms = all.iter().map(|&pile| Form::var(pile)).chain(weighted_sums(&all));
    let forms: Vec<Form> = forms.flat_map(|form| [form, form.negated()]).collect();
    while !moves.is_empty() {
        let lowered = forms.iter().find_map(|form| {
            let mut lowers = |(piece, system): &(Piece, Vec<Form>)| {
                let rise = solver.upper(system, &piece.rise(form)?);
                let depth = solver.upper(system, &form.after(piece.source())?.negated());
                let falls = rise < Upper::AtMost(0) && depth != Upper::Unknown;
                (rise <= Upper::AtMost(0)).then_some(falls)
            };
            let lowered: Vec<bool> = moves.iter().map(&mut lowers).collect::<Option<_>>()?;
            lowered.contains(&true).then_some(lowered)
        });
        let mut lowered = lowered?.into_iter();
        moves.retain(|_| lowered.next() == Some(false));
    }
    Some(())
}

/// A piece that holds every use of `rule`.
fn signs(rule: &Move) -> Option<Vec<Piece>> {
    let piles = Some(rule.target.len()).filter(|piles| 2 * piles <= VARS)?;
    let mut rows = Vec::new();
    for (pile, sign) in (0..piles).flat_map(|pile| [(pile, 1), (pile, -1)]) {
        if let Some(least) = [1, 0].into_iter().find(|&least| moves_by(rule, pile, sign, least)) {
            let change = Form::var(piles + pile).plus(-1, &Form::var(pile))?;
            rows.push(change.times(sign)?.shifted(-least)?);
        }
    }
    let ends: Vec<Form> = (0..2 * piles).map(Form::var).collect();
    Some(Vec::from_iter(Piece::new(&ends, rows, Vec::new())?))
}

/// Whether `sign` times the change that `rule` makes to `pile` plainly is at least `least`.
pub(crate) fn moves_by(rule: &Move, pile: usize, sign: i64, least: i64) -> bool {
    let mut safety = Safety::new(rule.target.len());
    for binder in &rule.binders {
        safety.bind(binder);
    }
    for part in conjuncts(&rule.guard) {
        safety.assume(part);
    }
    let (before, after) = (&Expr::Var(pile), &rule.target[pile]);
    let (high, low) = if sign > 0 { (after, before) } else { (before, after) };
    let change = high.linear().plus(-1, low.linear());
    change.is_some_and(|change| safety.at_least(&change.to_expr(), least))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn play_is_said_to_end_only_if_it_does() {
        for (ends, rules) in [
            (true, "move (a + k^2, 3b) for k in 1..b\nnext wins if a > 99"),
            (true, "move (a + 1, b)\nmove (a, b - 1)\nprevious wins if a > 9"),
            (true, "move (a - 1, b + a * a)\nmove (a, b - 1)"),
            (true, "move (a - 2, b + 1)\nmove (a + 1, b - 2)"),
            (false, "move (a + 1, b)"),
            (false, "move (a + 1, b)\nnext wins if a == 9"),
            (false, "move (a + k^2, b) for k in 0..b\nnext wins if a > 99"),
            (false, "move (a + 1, b - 1)\nmove (a - 1, b + 1)"),
            (false, "move (a + 1, b)\nmove (a * b % 5, b)\nwhere a < 9"),
            (false, "move (a + 1, b + 1)\nnext wins if a > b + 9"),
        ] {
            let game = lastmove_rules::Game::parse(&format!("piles a, b\n{rules}")).unwrap();
            let found = play_ends(game.piles().unwrap(), &mut Solver::new(1 << 25));
            assert_eq!(found.is_some(), ends, "{rules}");
        }
    }
}
