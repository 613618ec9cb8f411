//! Expressions and conditions back as text in the rule language, with their sums collected.

use lastmove_rules::{Comparison, Cond, Expr, Function, Predicate, Range};
use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};

/// How tightly a piece of text binds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Binding {
    Choice,
    Xor,
    Sum,
    Product,
    Atom,
}

/// What a slot stands for.
#[derive(Clone, Debug)]
pub(super) struct Sum {
    /// In order of first appearance.
    terms: Vec<(BigInt, Spelt)>,
    constant: BigInt,
}

#[derive(Clone, PartialEq, Eq)]
struct Spelt(String, Binding);

impl std::fmt::Debug for Spelt {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

impl Spelt {
    fn at(&self, least: Binding) -> String {
        if self.1 < least { format!("({})", self.0) } else { self.0.clone() }
    }
}

impl Sum {
    pub(super) fn name(name: &str) -> Sum {
        Sum::of(name.to_owned(), Binding::Atom)
    }

    fn of(text: String, binding: Binding) -> Sum {
        Sum { terms: vec![(BigInt::one(), Spelt(text, binding))], constant: BigInt::ZERO }
    }

    fn number(constant: BigInt) -> Sum {
        Sum { terms: Vec::new(), constant }
    }

    fn plus(mut self, other: Sum, factor: &BigInt) -> Sum {
        for (coefficient, term) in other.terms {
            match self.terms.iter_mut().find(|own| own.1 == term) {
                Some(own) => own.0 += coefficient * factor,
                None => self.terms.push((coefficient * factor, term)),
            }
        }
        self.terms.retain(|term| !term.0.is_zero());
        self.constant += other.constant * factor;
        self
    }

    fn spelt(&self) -> Spelt {
        if let ([(one, only)], true) = (&self.terms[..], self.constant.is_zero())
            && one.is_one()
        {
            return only.clone();
        }
        let mut parts: Vec<(bool, String)> = Vec::new();
        for (coefficient, term) in &self.terms {
            let (size, plain) =
                (coefficient.abs(), term.0.chars().all(char::is_alphabetic) && term.0.len() == 1);
            let text = match (size.is_one(), plain) {
                // `-n % 3` is not `-(n % 3)`.
                (true, _) if coefficient.is_negative() => term.at(Binding::Atom),
                (true, _) => term.at(Binding::Product),
                (false, true) => format!("{size}{}", term.0),
                (false, false) => format!("{size} * {}", term.at(Binding::Atom)),
            };
            parts.push((coefficient.is_negative(), text));
        }
        if !self.constant.is_zero() || parts.is_empty() {
            parts.push((self.constant.is_negative(), self.constant.abs().to_string()));
        }
        if let Some(positive) = parts.iter().position(|part| !part.0) {
            parts[..=positive].rotate_right(1);
        }
        let binding = match (&parts[..], self.terms.is_empty()) {
            ([(false, _)], true) => Binding::Atom,
            ([(false, _)], false) => Binding::Product,
            _ => Binding::Sum,
        };
        let mut text = String::new();
        for (negative, part) in parts {
            text +=
                [[" + ", " - "], ["", "-"]][usize::from(text.is_empty())][usize::from(negative)];
            text += &part;
        }
        Spelt(text, binding)
    }

    pub(super) fn text(&self) -> String {
        self.spelt().at(Binding::Xor)
    }
}

/// Spells expressions, with a [`Sum`] in place of each slot.
#[derive(Clone)]
pub(super) struct Speller {
    pub(super) slots: Vec<Sum>,
}

impl Speller {
    pub(super) fn new<'a>(names: impl IntoIterator<Item = &'a String>) -> Speller {
        Speller { slots: names.into_iter().map(|name| Sum::name(name)).collect() }
    }

    fn at(&self, expression: &Expr, least: Binding) -> String {
        self.sum(expression).spelt().at(least)
    }

    fn list(&self, parts: &[Expr]) -> String {
        parts.iter().map(|part| self.at(part, Binding::Xor)).collect::<Vec<_>>().join(", ")
    }

    /// A position: in brackets, unless it has one pile.
    pub(super) fn tuple(&self, parts: &[Expr]) -> String {
        if parts.len() == 1 { self.list(parts) } else { format!("({})", self.list(parts)) }
    }

    pub(super) fn sum(&self, expression: &Expr) -> Sum {
        let (zero, one) = (Sum::number(BigInt::ZERO), BigInt::one());
        let infix = |x, sign, y| {
            Sum::of(
                format!("{}{sign}{}", self.at(x, Binding::Product), self.at(y, Binding::Atom)),
                Binding::Product,
            )
        };
        match expression {
            Expr::Int(n) => Sum::number(n.clone()),
            Expr::Phi => Sum::name("phi"),
            Expr::Var(slot) => self.slots.get(*slot).cloned().unwrap_or(zero),
            Expr::Neg(x) => zero.plus(self.sum(x), &-one),
            Expr::Add(x, y) => self.sum(x).plus(self.sum(y), &one),
            Expr::Sub(x, y) => self.sum(x).plus(self.sum(y), &-one),
            Expr::Mul(x, y) => match (self.sum(x), self.sum(y)) {
                (n, other) | (other, n) if n.terms.is_empty() => zero.plus(other, &n.constant),
                _ => infix(x, " * ", y),
            },
            Expr::Div(x, y) => infix(x, "/", y),
            Expr::Mod(x, y) => infix(x, " % ", y),
            Expr::Pow(x, y) => Sum::of(
                format!("{}^{}", self.at(x, Binding::Atom), self.at(y, Binding::Atom)),
                Binding::Product,
            ),
            Expr::Call(Function::Xor, parts) => {
                let parts: Vec<String> = parts
                    .iter()
                    .map(|part| match self.sum(part).spelt() {
                        Spelt(text, Binding::Xor) => text,
                        other => other.at(Binding::Product),
                    })
                    .collect();
                Sum::of(parts.join(" xor "), Binding::Xor)
            }
            Expr::Call(function, parts) => Sum::of(
                format!("{}({})", format!("{function:?}").to_lowercase(), self.list(parts)),
                Binding::Atom,
            ),
            Expr::If(test, x, y) => {
                let (x, y) = (self.at(x, Binding::Xor), self.at(y, Binding::Xor));
                Sum::of(format!("if {} then {x} else {y}", self.condition(test)), Binding::Choice)
            }
        }
    }

    pub(super) fn range(&self, range: &Range) -> String {
        match range {
            Range::Interval(low, high) => {
                format!("{}..{}", self.at(low, Binding::Sum), self.at(high, Binding::Sum))
            }
            Range::From(low) => format!("{}..", self.at(low, Binding::Sum)),
            Range::Set(members) => format!("{{{}}}", self.list(members)),
        }
    }

    /// A condition that can stand beside `and`.
    pub(super) fn conjunct(&self, part: &Cond) -> String {
        match part {
            Cond::Or(_) | Cond::If(..) | Cond::Exists(..) | Cond::Forall(..) => {
                format!("({})", self.condition(part))
            }
            _ => self.condition(part),
        }
    }

    pub(super) fn condition(&self, condition: &Cond) -> String {
        let inner = |part: &Cond| self.conjunct(part);
        let joined = |parts: &[Cond], word| parts.iter().map(inner).collect::<Vec<_>>().join(word);
        match condition {
            Cond::Bool(holds) => holds.to_string(),
            Cond::Not(part) => format!("not ({})", self.condition(part)),
            Cond::And(parts) => joined(parts, " and "),
            Cond::Or(parts) => {
                let bracketed = |part: &Cond| match part {
                    Cond::And(_) => format!("({})", self.condition(part)),
                    _ => inner(part),
                };
                parts.iter().map(bracketed).collect::<Vec<_>>().join(" or ")
            }
            Cond::Compare(how, x, y) => {
                let sign = match how {
                    Comparison::Eq => "==",
                    Comparison::Ne => "!=",
                    Comparison::Lt => "<",
                    Comparison::Le => "<=",
                    Comparison::Gt => ">",
                    Comparison::Ge => ">=",
                };
                format!("{} {sign} {}", self.at(x, Binding::Xor), self.at(y, Binding::Xor))
            }
            Cond::In(x, range) => format!("{} in {}", self.at(x, Binding::Xor), self.range(range)),
            Cond::Test(Predicate::Divides, parts) => parts
                .iter()
                .map(|part| self.at(part, Binding::Xor))
                .collect::<Vec<_>>()
                .join(" divides "),
            Cond::Test(predicate, parts) => {
                let prefix =
                    if matches!(predicate, Predicate::Even | Predicate::Odd) { "" } else { "is_" };
                format!("{prefix}{}({})", format!("{predicate:?}").to_lowercase(), self.list(parts))
            }
            Cond::If(test, x, y) => {
                format!("if {} then {} else {}", inner(test), inner(x), inner(y))
            }
            Cond::Exists(binder, body) | Cond::Forall(binder, body) => {
                let word = if matches!(condition, Cond::Exists(..)) { "exists" } else { "forall" };
                let mut scope = self.clone();
                // The variable must not capture a name in what the slots stand for.
                let mut name = binder.name.clone();
                let taken = |name: &str| self.slots.iter().any(|slot| slot.text().contains(name));
                while taken(&name) {
                    name.push('_');
                }
                scope.slots.resize(binder.var, Sum::name(""));
                scope.slots.push(Sum::name(&name));
                format!("{word} {name} in {}: {}", self.range(&binder.range), scope.condition(body))
            }
            Cond::Occurs(_) => String::new(),
        }
    }
}
