//! Moves that pick two elements of a bag and treat them alike, and so find each target twice.

use super::{ListMove, ListPredicate, Lists, Pattern, Pick};
use crate::check::sort_operands;
use crate::walk::PartMut;
use crate::{Comparison, Cond, Expr, Var};

impl Lists {
    /// Rules with the same targets, in which such elements are picked in ascending order only.
    #[must_use]
    pub fn without_twins(&self) -> Lists {
        let mut rules = self.clone();
        for (rule, written) in rules.moves.iter_mut().zip(&self.moves).take(64) {
            for arrow in &written.arrows {
                let shape = &self.shapes[arrow.part];
                for picks in arrow
                    .left
                    .windows(2)
                    .filter(|_| shape.collection.is_some_and(|own| !own.is_ordered()))
                {
                    let &[Pick::One(Pattern::New(x)), Pick::One(Pattern::New(y))] = picks else {
                        continue;
                    };
                    if self.outline(written, [x, x]) == self.outline(written, [x, y]) {
                        let ascends = match shape.arity {
                            None => Expr::Var(x).is(Comparison::Le, Expr::Var(y)),
                            Some(_) => Cond::Holds(
                                ListPredicate::Compare(Comparison::Le),
                                vec![Expr::Var(x), Expr::Var(y)],
                            ),
                        };
                        rule.guard = Cond::all([ascends, rule.guard.clone()]);
                    }
                }
            }
        }
        rules
    }

    /// All that a move does, with two variables exchanged, and in an order that does not show it.
    fn outline(&self, rule: &ListMove, [x, y]: [Var; 2]) -> (Vec<Expr>, Cond) {
        let mut slots: Vec<Expr> = (0..=x.max(y)).map(Expr::Var).collect();
        slots.swap(x, y);
        let repeated =
            rule.arrows.iter().flat_map(|arrow| &arrow.left).filter_map(|pick| match pick {
                Pick::One(Pattern::New(_)) | Pick::Many(Pattern::New(_)) => None,
                Pick::One(pattern) | Pick::Many(pattern) => Some(pattern.expr()),
            });
        let all = rule.exprs().cloned().chain(repeated);
        let mut exprs: Vec<Expr> = all.map(|expr| expr.substitute(&slots, slots.len())).collect();
        let mut guard = rule.guard.substitute(&slots, slots.len());
        exprs
            .iter_mut()
            .map(PartMut::Expr)
            .chain([PartMut::Cond(&mut guard)])
            .for_each(sort_operands);
        for (arrow, right) in rule.arrows.iter().zip(&mut exprs) {
            let is_ordered = self.shapes[arrow.part].collection.is_some_and(|own| own.is_ordered());
            if let Some(mut items) = right.items().filter(|_| !is_ordered).map(<[Expr]>::to_vec) {
                items.sort();
                *right = Expr::list(items);
            }
        }
        (exprs, guard)
    }
}
