//! Compiles conditions to jumps. What a comparison shows of a variable narrows its bounds.

use lastmove_rules::Comparison::{self, Eq, Ge, Gt, Le, Lt, Ne};
use lastmove_rules::{Cond, Expr, ListPredicate, Range};

use crate::{Emitter, Label, Value, Word};

/// Whether a comparison holds, if the bounds tell.
pub(crate) fn decided(x: Word, how: Comparison, y: Word) -> Option<bool> {
    let (least, most) = (x.low.cmp(&y.high), x.high.cmp(&y.low));
    let verdict = how.accepts(least);
    let may_be_equal = least.is_le() && most.is_ge();
    (how.accepts(most) == verdict && (!may_be_equal || how.accepts(0.cmp(&0)) == verdict))
        .then_some(verdict)
}

/// `x`, given that it stands in this comparison to `y`.
fn narrowed(x: Word, how: Comparison, y: Word) -> Word {
    match how {
        Eq => x.within(y.low, y.high),
        Lt => x.within(i64::MIN, y.high.saturating_sub(1)),
        Le => x.within(i64::MIN, y.high),
        Gt => x.within(y.low.saturating_add(1), i64::MAX),
        Ge => x.within(y.low, i64::MAX),
        Ne if y.is(x.low) => narrowed(x, Gt, y),
        Ne => x,
    }
}

impl Emitter {
    /// Goes to `otherwise` unless a condition holds. The variables keep what that shows of them.
    pub fn require(&mut self, cond: &Cond, otherwise: Label) {
        self.demand(cond, true, otherwise);
    }

    /// Writes `body` once for where a condition holds, and once for where it does not.
    pub fn either(&mut self, cond: &Cond, mut body: impl FnMut(&mut Emitter, bool)) {
        let (other, end) = (self.label(), self.label());
        self.scope(|emitter| {
            emitter.require(cond, other);
            body(emitter, true);
        });
        self.jump(end);
        self.place(other);
        self.scope(|emitter| body(emitter, false));
        self.place(end);
    }

    /// Goes to `otherwise` unless a condition has this truth value.
    fn demand(&mut self, cond: &Cond, truth: bool, otherwise: Label) {
        if !self.is_live() {
            return;
        }
        match (cond, truth) {
            (Cond::Bool(value), _) if *value == truth => {}
            (Cond::Bool(_), _) => self.jump(otherwise),
            (Cond::Not(inner), _) => self.demand(inner, !truth, otherwise),
            (Cond::And(all), true) | (Cond::Or(all), false) => {
                all.iter().for_each(|part| self.demand(part, truth, otherwise));
            }
            (Cond::Compare(how, x, y), _) => {
                self.comparison(x, if truth { *how } else { how.negated() }, y, otherwise);
            }
            (Cond::If(test, yes, no), _) => self.either(test, |emitter, holds| {
                emitter.demand(if holds { yes } else { no }, truth, otherwise);
            }),
            (Cond::Exists(binder, body), false) | (Cond::Forall(binder, body), true) => {
                let prepays = std::mem::take(&mut self.prepays);
                self.each_value(&binder.range, &mut |emitter, value| {
                    emitter.bind(binder.var, value);
                    emitter.demand(body, truth, otherwise);
                });
                self.prepays = prepays;
            }
            (Cond::Over(is_all, over, body), _) if *is_all == truth => {
                self.each_settled(&over.list, &mut |emitter, value| {
                    emitter.bind(over.var, value);
                    emitter.demand(body, truth, otherwise);
                });
            }
            (Cond::Test(predicate, given), true) => {
                let given: Vec<_> = given.iter().map(|own| self.number(own)).collect();
                let given: Vec<Word> =
                    given.iter().map(|&own| self.integer_or(own, otherwise)).collect();
                self.predicate(
                    *predicate,
                    given[0],
                    given.get(1).map_or(0.into(), |&y| y),
                    otherwise,
                );
            }
            (Cond::In(x, range), true) => self.membership(x, range, otherwise),
            (Cond::Holds(ListPredicate::Member, given), true) => {
                let count = self.count(&given[1], &given[0]);
                self.branch(count, Eq, 0, otherwise);
            }
            (Cond::Holds(ListPredicate::Compare(how), given), true) => {
                let (x, y) = (self.value(&given[0]), self.value(&given[1]));
                let (x, y) = self.first_difference(&x, &y);
                self.branch(x, how.negated(), y, otherwise);
            }
            (Cond::Holds(ListPredicate::Connected, _) | Cond::Occurs(_), _) => drop(self.give_up()),
            // Each other case is the opposite of one above.
            _ => {
                let end = self.label();
                self.scope(|emitter| emitter.demand(cond, !truth, end));
                self.jump(otherwise);
                self.place(end);
            }
        }
    }

    fn comparison(&mut self, x: &Expr, how: Comparison, y: &Expr, otherwise: Label) {
        let (left, right) = self.ordered(x, y);
        self.branch(left, how.negated(), right, otherwise);
        for (side, own, how, other) in [(x, left, how, right), (y, right, how.mirrored(), left)] {
            // The word is the variable's only if it was not scaled.
            if let Expr::Var(var) = side
                && let Some(Value::Int(word)) = self.slots.get_mut(*var)
                && *word == own
            {
                *word = narrowed(own, how, other);
            }
        }
    }

    fn membership(&mut self, x: &Expr, range: &Range, otherwise: Label) {
        match range {
            Range::Interval(low, high) => {
                let (x, low, high) =
                    (self.number(x), self.round(low, true), self.round(high, false));
                let x = self.integer_or(x, otherwise);
                self.branch(x, Lt, low, otherwise);
                self.branch(x, Gt, high, otherwise);
            }
            Range::Set(members) => {
                let pairs: Vec<_> = members.iter().map(|member| self.ordered(x, member)).collect();
                let end = self.label();
                pairs.into_iter().for_each(|(x, member)| self.branch(x, Eq, member, end));
                self.jump(otherwise);
                self.place(end);
            }
            Range::From(_) => drop(self.give_up()),
        }
    }

    /// Writes `body` for the values of a range.
    pub fn each_value(&mut self, range: &Range, body: &mut dyn FnMut(&mut Emitter, Word)) {
        match range {
            Range::Interval(low, high) => {
                let ends = (self.round(low, true), self.round(high, false));
                self.repeat(ends, 1, |emitter, value, _| body(emitter, value));
            }
            Range::Set(members) => {
                let members: Vec<Word> = members.iter().map(|member| self.int(member)).collect();
                self.each_word(&members, body);
            }
            Range::From(_) => drop(self.give_up()),
        }
    }
}
