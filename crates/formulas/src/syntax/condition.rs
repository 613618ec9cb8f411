//! Formulas as conditions of the rule language, arranged as a textbook would.

use lastmove_rules::Comparison::{self, Eq, Ge, Gt, Le, Lt, Ne};
use lastmove_rules::Function::Floor;
use lastmove_rules::{Cond, Expr, Predicate, Range};

use super::irrational::product;
use super::{ABS, Atom, Formula, Meaning, Term, Values};

impl Formula {
    /// The condition on so many piles.
    pub fn condition(&self, piles: usize) -> Cond {
        Builder { piles }.formula(self)
    }
}

struct Builder {
    piles: usize,
}

impl Builder {
    fn formula(&self, formula: &Formula) -> Cond {
        match formula {
            Formula::Constant(value) => Cond::Bool(*value),
            Formula::Atom(atom) => self.atom(atom),
            Formula::Join(true, parts) => Cond::any(parts.iter().map(|part| self.formula(part))),
            Formula::Join(false, parts) => self.conjunction(parts),
            Formula::If(parts) => {
                let [test, yes, no] = parts.each_ref().map(|part| Box::new(self.formula(part)));
                Cond::If(test, yes, no)
            }
        }
    }

    /// Equations between piles are put in chains: `a == b == c`.
    fn conjunction(&self, parts: &[Formula]) -> Cond {
        let mut chains: Vec<(usize, Vec<usize>)> = Vec::new();
        let mut conditions = Vec::new();
        for part in parts {
            let Some(pair) = equated_piles(part) else {
                conditions.push(self.formula(part));
                continue;
            };
            match chains.iter_mut().find(|chain| pair.iter().any(|i| chain.1.contains(i))) {
                Some(chain) => chain.1.extend(pair),
                None => {
                    chains.push((conditions.len(), pair.to_vec()));
                    conditions.push(Cond::Bool(true));
                }
            }
        }
        for (place, mut piles) in chains {
            piles.sort_unstable();
            piles.dedup();
            let link = |pair: &[usize]| Expr::Var(pair[0]).is(Eq, Expr::Var(pair[1]));
            conditions[place] = Cond::all(piles.windows(2).map(link));
        }
        Cond::all(conditions)
    }

    fn atom(&self, atom: &Atom) -> Cond {
        let Atom { term, values, inside } = atom;
        let equals = if *inside { Eq } else { Ne };
        let unless = |holds: bool, condition: Cond| if holds { condition } else { !condition };
        match (term, values) {
            (Term::Call(function, arguments), _) if term.is_test() => {
                unless(values.contains(1) == *inside, self.test(&function.meaning, arguments))
            }
            (Term::Call(..), Values::Range(0, 0)) => self.comparison(unsigned(term), equals, 0),
            (Term::Call(..), Values::Range(1, i64::MAX)) if unsigned(term) != term => {
                self.comparison(unsigned(term), Ne, 0)
            }
            (Term::Mod(inner, 2), &Values::Range(low, high)) if low == high => {
                let parity = if low == 0 { Predicate::Even } else { Predicate::Odd };
                Cond::Test(parity, vec![self.term(unsigned(inner))])
            }
            (Term::Mod(inner, modulus), Values::Range(0, 0)) if *inside => {
                Cond::Test(Predicate::Divides, vec![(*modulus).into(), self.term(unsigned(inner))])
            }
            (_, &Values::Range(low, high)) if low == high => self.comparison(term, equals, low),
            (_, Values::Range(i64::MIN, 0)) if term.is_natural() => {
                self.formula(&Formula::equals(term, 0))
            }
            (Term::Mod(_, modulus), &Values::Range(low, i64::MAX)) if low == modulus - 1 => {
                self.comparison(term, Eq, low)
            }
            (Term::Mod(..), Values::Range(1, i64::MAX)) => self.comparison(term, Ne, 0),
            (_, &Values::Range(i64::MIN, high)) => {
                let strict = if term.is_difference() { high < 0 } else { high > 9 };
                self.comparison(term, if strict { Lt } else { Le }, high + i64::from(strict))
            }
            (_, Values::Range(1, i64::MAX)) => self.comparison(term, Gt, 0),
            (_, &Values::Range(low, i64::MAX)) => self.comparison(term, Ge, low),
            (_, &Values::Range(low, high)) => {
                unless(*inside, Cond::In(self.term(term), Range::Interval(low.into(), high.into())))
            }
            (_, Values::List(list)) => {
                let members = list.iter().map(|&value| value.into()).collect();
                unless(*inside, Cond::In(self.term(term), Range::Set(members)))
            }
        }
    }

    /// Moves what is subtracted to the other side, and puts the simpler side first.
    fn comparison(&self, term: &Term, mut relation: Comparison, mut constant: i64) -> Cond {
        let (Term::Sum(parts, _), true) = (term, term.is_difference()) else {
            return self.term(term).is(relation, constant);
        };
        let side = |sign: i64| {
            let parts = parts.iter().filter(|part| part.1.signum() == sign);
            Term::sum(parts.map(|(term, factor)| (term.clone(), factor * sign)), 0)
        };
        let (mut left, mut right) = (side(1), side(-1));
        let rounded = |side: &Term| matches!(side, Term::Scaled(..));
        if right.cost() + 4 < left.cost()
            || (rounded(&left) && !rounded(&right))
            || (relation == Eq
                && constant < 0
                && right.cost() <= left.cost() + 4
                && rounded(&left) >= rounded(&right))
        {
            (left, right, constant) = (right, left, -constant);
            relation = relation.mirrored();
        }
        let right = match (&right, relation, constant) {
            // An integer is at most a number exactly when it is at most its floor.
            (Term::Scaled(term, factor), Le | Gt, 0) => product(self.term(term), *factor),
            _ => self.term(&right.plus(constant)),
        };
        self.term(&left).is(relation, right)
    }

    fn term(&self, term: &Term) -> Expr {
        let indicator = |test| Expr::If(Box::new(test), Box::new(1.into()), Box::new(0.into()));
        match term {
            Term::Pile(i) => Expr::Var(*i),
            Term::Sum(parts, constant) => {
                Expr::sum(parts.iter().map(|(term, factor)| (*factor, self.term(term))), *constant)
            }
            Term::Mod(term, modulus) => self.term(term) % *modulus,
            Term::Quotient(term, divisor) => Expr::call(Floor, [self.term(term) / *divisor]),
            Term::Scaled(term, factor) => Expr::call(Floor, [product(self.term(term), *factor)]),
            Term::Call(function, arguments) => match function.meaning {
                Meaning::Function(function) => Expr::call(function, self.terms(arguments)),
                Meaning::Number(build) => build(&|i| self.term(&arguments[i])),
                ref test => indicator(self.test(test, arguments)),
            },
            Term::Indicator(formula) => indicator(self.formula(formula)),
        }
    }

    fn terms(&self, terms: &[Term]) -> Vec<Expr> {
        terms.iter().map(|term| self.term(term)).collect()
    }

    fn test(&self, meaning: &Meaning, arguments: &[Term]) -> Cond {
        match meaning {
            Meaning::Predicate(predicate) => Cond::Test(*predicate, self.terms(arguments)),
            Meaning::Test(build) => build(&|i| self.term(&arguments[i]), self.piles),
            Meaning::Function(_) | Meaning::Number(_) => unreachable!("only tests are tested"),
        }
    }
}

/// The term without an outer `abs`.
fn unsigned(term: &Term) -> &Term {
    match term {
        Term::Call(function, arguments) if **function == ABS => &arguments[0],
        _ => term,
    }
}

/// The two piles that a formula says are equal, if it says just that.
fn equated_piles(formula: &Formula) -> Option<[usize; 2]> {
    match formula {
        Formula::Atom(Atom {
            term: Term::Sum(parts, 0),
            values: Values::Range(0, 0),
            inside: true,
        }) => match parts[..] {
            [(Term::Pile(i), 1), (Term::Pile(j), -1)] => Some([i, j]),
            _ => None,
        },
        _ => None,
    }
}
