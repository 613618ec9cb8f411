//! From checked expressions to compiled ones, with linear parts gathered into sums.

use lastmove_rules::{Binder, Cond, Expr, Range, Var};
use num_traits::ToPrimitive;

use super::term::{SLOTS, Sum, Term, Test, Values};

impl Sum {
    /// `self + factor * other`.
    pub(super) fn plus(&self, factor: i64, other: &Sum) -> Option<Sum> {
        let mut terms = self.terms.clone();
        for &(var, coefficient) in &other.terms {
            let added = coefficient.checked_mul(factor)?;
            match terms.binary_search_by_key(&var, |term| term.0) {
                Ok(at) => terms[at].1 = terms[at].1.checked_add(added)?,
                Err(at) => terms.insert(at, (var, added)),
            }
        }
        terms.retain(|term| term.1 != 0);
        let constant = self.constant.checked_add(other.constant.checked_mul(factor)?)?;
        Some(Sum { constant, terms })
    }
}

impl Term {
    pub fn new(expr: &Expr) -> Term {
        let pair = |x: &Expr, y: &Expr| Box::new([Term::new(x), Term::new(y)]);
        match expr {
            Expr::Int(value) => value.to_i64().map_or(Term::Exact, Term::constant),
            Expr::Var(var) if *var < SLOTS => {
                Term::Sum(Sum { constant: 0, terms: vec![(*var, 1)] })
            }
            Expr::Phi | Expr::Var(_) => Term::Exact,
            Expr::Neg(x) => Term::new(x).times(Term::constant(-1)),
            Expr::Add(x, y) => Term::new(x).plus(Term::new(y)),
            Expr::Sub(x, y) => Term::difference(x, y),
            Expr::Mul(x, y) => Term::new(x).times(Term::new(y)),
            Expr::Div(x, y) => Term::Div(pair(x, y)),
            Expr::Mod(x, y) => Term::Mod(pair(x, y)),
            Expr::Pow(x, y) => Term::Pow(pair(x, y)),
            Expr::Call(function, args) => Term::Call(*function, terms(args)),
            Expr::If(cond, x, y) => Term::If(Box::new(Test::new(cond)), pair(x, y)),
        }
    }

    fn constant(constant: i64) -> Term {
        Term::Sum(Sum { constant, terms: Vec::new() })
    }

    fn difference(x: &Expr, y: &Expr) -> Term {
        Term::new(x).plus(Term::new(y).times(Term::constant(-1)))
    }

    fn plus(self, other: Term) -> Term {
        match (&self, &other) {
            (Term::Sum(x), Term::Sum(y)) => x.plus(1, y).map_or(Term::Exact, Term::Sum),
            (_, Term::Sum(Sum { constant: 0, terms })) if terms.is_empty() => self,
            _ => Term::Add(Box::new([self, other])),
        }
    }

    fn times(self, other: Term) -> Term {
        match (&self, &other) {
            (Term::Sum(x), Term::Sum(y)) | (Term::Sum(y), Term::Sum(x)) if x.terms.is_empty() => {
                Sum::default().plus(x.constant, y).map_or(Term::Exact, Term::Sum)
            }
            _ => Term::Mul(Box::new([self, other])),
        }
    }

    /// The variables that it may read, as a bit set.
    pub fn reads(&self) -> u32 {
        match self {
            Term::Sum(sum) => sum.terms.iter().fold(0, |set, term| set | 1 << term.0),
            Term::Add(args)
            | Term::Mul(args)
            | Term::Div(args)
            | Term::Mod(args)
            | Term::Pow(args) => reads(&args[..]),
            Term::Call(_, args) => reads(args),
            Term::If(test, arms) => test.reads() | reads(&arms[..]),
            Term::Exact => u32::MAX,
        }
    }
}

fn terms(exprs: &[Expr]) -> Vec<Term> {
    exprs.iter().map(Term::new).collect()
}

fn reads(terms: &[Term]) -> u32 {
    terms.iter().fold(0, |set, term| set | term.reads())
}

impl Values {
    pub(super) fn new(range: &Range) -> Values {
        match range {
            Range::Interval(low, high) => Values::Interval(Term::new(low), Term::new(high)),
            Range::From(low) => Values::Interval(Term::new(low), Term::Exact),
            Range::Set(members) => Values::Set(terms(members)),
        }
    }

    fn reads(&self) -> u32 {
        match self {
            Values::Interval(low, high) => low.reads() | high.reads(),
            Values::Set(members) => reads(members),
        }
    }
}

impl Test {
    pub fn new(cond: &Cond) -> Test {
        let not = |test| Test::Not(Box::new(test));
        match cond {
            Cond::Bool(true) => Test::All(Vec::new()),
            Cond::Bool(false) => Test::Any(Vec::new()),
            Cond::Not(cond) => not(Test::new(cond)),
            Cond::And(conds) => Test::All(conds.iter().map(Test::new).collect()),
            Cond::Or(conds) => Test::Any(conds.iter().map(Test::new).collect()),
            Cond::Compare(comparison, x, y) => Test::Sign(*comparison, Term::difference(x, y)),
            Cond::In(x, range) => Test::In(Term::new(x), Values::new(range)),
            Cond::Test(predicate, args) => Test::Is(*predicate, terms(args)),
            Cond::If(cond, x, y) => Test::If(Box::new([cond, x, y].map(|part| Test::new(part)))),
            Cond::Exists(binder, body) => Test::exists(binder, Test::new(body)),
            Cond::Forall(binder, body) => not(Test::exists(binder, not(Test::new(body)))),
            Cond::Occurs(_) => Test::Exact,
        }
    }

    fn exists(binder: &Binder, body: Test) -> Test {
        let var: Var = binder.var;
        if var < SLOTS {
            Test::Exists(var, Values::new(&binder.range), Box::new(body))
        } else {
            Test::Exact
        }
    }

    /// The variables that it may read or write, as a bit set.
    pub fn reads(&self) -> u32 {
        let all = |tests: &[Test]| tests.iter().fold(0, |set, test| set | test.reads());
        match self {
            Test::Not(test) => test.reads(),
            Test::All(tests) | Test::Any(tests) => all(tests),
            Test::Sign(_, term) => term.reads(),
            Test::In(term, values) => term.reads() | values.reads(),
            Test::Is(_, args) => reads(args),
            Test::If(parts) => all(&parts[..]),
            Test::Exists(var, values, body) => 1 << var | values.reads() | body.reads(),
            Test::Exact => u32::MAX,
        }
    }
}

/// The parts of a nest of `and`s, from the left.
pub(crate) fn conjuncts(cond: &Cond) -> Vec<&Cond> {
    match cond {
        Cond::Bool(true) => Vec::new(),
        Cond::And(parts) => parts.iter().flat_map(conjuncts).collect(),
        _ => vec![cond],
    }
}
