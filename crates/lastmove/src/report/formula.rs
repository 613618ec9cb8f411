//! Expressions as mathematics, and conditions as clauses.

use lastmove_rules::{Binder, Comparison, Cond, Expr, Function, Grid, Predicate, Range};
use num_traits::Signed;

use super::document::{LOWER, RAISE, Text, code, math};
use crate::draw::shorten;

/// How tightly an expression holds together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Grip {
    Loose,
    Sum,
    Product,
    Atom,
}

/// The names of the variables in scope, by slot.
#[derive(Clone, Debug)]
pub(super) struct Scope(pub(super) Vec<String>);

fn bracketed(text: Text) -> Text {
    math("(") + text + math(")")
}

/// In quotes, since a full stop after it would look like an empty cell.
pub(super) fn pattern(grid: &Grid) -> Text {
    code(format!("\"{}\"", shorten(&grid.to_string(), 120)))
}

impl Scope {
    /// The scope with one more variable. A name that is taken gets a prime, as defines that were
    /// written out may reuse one.
    pub(super) fn with(&self, binder: &Binder) -> Scope {
        let mut names = self.0.clone();
        names.resize(binder.var, String::new());
        let mut name = binder.name.clone();
        while names.contains(&name) {
            name.push('\'');
        }
        names.push(name);
        Scope(names)
    }

    pub(super) fn expr(&self, expr: &Expr) -> Text {
        self.held(expr, Grip::Loose)
    }

    pub(super) fn list(&self, exprs: &[Expr]) -> Text {
        let parts = exprs.iter().map(|expr| self.expr(expr));
        parts.reduce(|text, part| text + math(", ") + part).unwrap_or_default()
    }

    /// One expression as it is, and any other number as a tuple.
    pub(super) fn tuple(&self, exprs: &[Expr]) -> Text {
        if exprs.len() == 1 { self.list(exprs) } else { bracketed(self.list(exprs)) }
    }

    /// The expression, in brackets if it holds together less tightly than `least`.
    fn held(&self, expr: &Expr, least: Grip) -> Text {
        let infix =
            |x, left, sign: &str, y, right| self.held(x, left) + math(sign) + self.held(y, right);
        let (grip, text) = match expr {
            Expr::Int(n) if n.is_negative() => (Grip::Sum, math(format!("−{}", n.abs()))),
            Expr::Int(n) => (Grip::Atom, math(n.to_string())),
            Expr::Phi => (Grip::Atom, math("φ")),
            Expr::Var(var) => (Grip::Atom, math(self.0.get(*var).cloned().unwrap_or_default())),
            Expr::Neg(x) => (Grip::Sum, math("−") + self.held(x, Grip::Atom)),
            Expr::Add(x, y) => (Grip::Sum, infix(x, Grip::Sum, " + ", y, Grip::Product)),
            Expr::Sub(x, y) => (Grip::Sum, infix(x, Grip::Sum, " − ", y, Grip::Product)),
            Expr::Mul(x, y) => {
                let is_letter = |x: &Expr| {
                    matches!(x, Expr::Phi | Expr::Var(_))
                        && self.expr(x).flat().chars().count() == 1
                };
                let touches =
                    matches!(**x, Expr::Int(_)) && is_letter(y) || is_letter(x) && **y == Expr::Phi;
                (
                    Grip::Product,
                    infix(x, Grip::Product, if touches { "" } else { " · " }, y, Grip::Atom),
                )
            }
            Expr::Div(x, y) => (Grip::Product, infix(x, Grip::Product, "/", y, Grip::Atom)),
            // Readers differ on how tightly these bind, so they always have brackets inside others.
            Expr::Mod(x, y) => (Grip::Loose, infix(x, Grip::Atom, " mod ", y, Grip::Atom)),
            Expr::Call(Function::Xor, xs) if xs.len() == 2 => {
                let left = if matches!(xs[0], Expr::Call(Function::Xor, _)) {
                    Grip::Loose
                } else {
                    Grip::Atom
                };
                (Grip::Loose, infix(&xs[0], left, " ⊕ ", &xs[1], Grip::Atom))
            }
            Expr::Pow(x, y) => {
                let base = if matches!(**x, Expr::Pow(..)) {
                    bracketed(self.expr(x))
                } else {
                    self.held(x, Grip::Atom)
                };
                match self.expr(y) {
                    power
                        if power
                            .0
                            .iter()
                            .all(|piece| matches!(piece, super::document::Piece::Math(_))) =>
                    {
                        (Grip::Atom, base + math(format!("{RAISE}{}{LOWER}", power.flat())))
                    }
                    power => (Grip::Loose, base + " to the power " + power),
                }
            }
            Expr::Call(function, xs) => {
                let (open, close) = match function {
                    Function::Abs => ("|", "|"),
                    Function::Floor => ("⌊", "⌋"),
                    Function::Ceil => ("⌈", "⌉"),
                    Function::Sqrt => ("√(", ")"),
                    Function::Min => ("min(", ")"),
                    Function::Max => ("max(", ")"),
                    Function::Gcd => ("gcd(", ")"),
                    Function::Xor => ("xor(", ")"),
                    Function::BitAnd => ("bitand(", ")"),
                    Function::BitOr => ("bitor(", ")"),
                    Function::Popcount => ("popcount(", ")"),
                    Function::DigitSum => ("digitsum(", ")"),
                    Function::Digit => ("digit(", ")"),
                    Function::Valuation => ("valuation(", ")"),
                };
                (Grip::Atom, math(open) + self.list(xs) + math(close))
            }
            Expr::If(test, yes, no) => {
                let text =
                    self.expr(yes) + " if " + self.cond(test) + ", and otherwise " + self.expr(no);
                (Grip::Atom, Text::from("(") + text + ")")
            }
        };
        if grip < least { bracketed(text) } else { text }
    }

    /// `1 ≤ k ≤ m`, or the like.
    pub(super) fn member(&self, value: Text, range: &Range) -> Text {
        match range {
            Range::Interval(low, high) => {
                self.expr(low) + math(" ≤ ") + value + math(" ≤ ") + self.expr(high)
            }
            Range::From(low) => value + math(" ≥ ") + self.expr(low),
            Range::Set(values) => value + math(" ∈ {") + self.list(values) + math("}"),
        }
    }

    /// The ranges of `binders`, and the scope inside them.
    pub(super) fn ranges(&self, binders: &[Binder]) -> (Vec<Text>, Scope) {
        let (mut ranges, mut scope) = (Vec::new(), self.clone());
        for binder in binders {
            let inner = scope.with(binder);
            ranges.push(scope.member(inner.expr(&Expr::Var(binder.var)), &binder.range));
            scope = inner;
        }
        (ranges, scope)
    }

    /// A clause that can stand beside others: a compound one has brackets.
    pub(super) fn clause(&self, cond: &Cond) -> Text {
        match cond {
            Cond::And(_) | Cond::Or(_) | Cond::If(..) | Cond::Exists(..) | Cond::Forall(..) => {
                Text::from("(") + self.cond(cond) + ")"
            }
            _ => self.cond(cond),
        }
    }

    pub(super) fn cond(&self, cond: &Cond) -> Text {
        match cond {
            Cond::Bool(true) | Cond::Bool(false) => {
                math(if *cond == Cond::Bool(true) { "0 = 0" } else { "0 = 1" })
            }
            Cond::And(parts) => Text::joined(parts.iter().map(|part| self.clause(part)), " and "),
            Cond::Or(parts) => Text::joined(parts.iter().map(|part| self.clause(part)), " or "),
            Cond::Compare(comparison, x, y) => {
                let sign = match comparison {
                    Comparison::Eq => " = ",
                    Comparison::Ne => " ≠ ",
                    Comparison::Lt => " < ",
                    Comparison::Le => " ≤ ",
                    Comparison::Gt => " > ",
                    Comparison::Ge => " ≥ ",
                };
                self.expr(x) + math(sign) + self.expr(y)
            }
            Cond::In(x, range @ Range::Set(_)) => self.member(self.expr(x), range),
            Cond::In(x, range) if is_whole(x) => self.member(self.expr(x), range),
            Cond::In(x, range) => {
                self.expr(x) + " is an integer with " + self.member(self.expr(x), range)
            }
            Cond::Test(predicate, xs) => self.test(*predicate, xs, true),
            Cond::Occurs(grids) => occurs(grids, "occurs"),
            Cond::Not(inner) => match &**inner {
                Cond::Test(predicate, xs) => self.test(*predicate, xs, false),
                Cond::Occurs(grids) => occurs(grids, "occurs nowhere"),
                Cond::In(x, Range::Set(values)) => {
                    self.expr(x) + math(" ∉ {") + self.list(values) + math("}")
                }
                other => Text::from("not (") + self.cond(other) + ")",
            },
            Cond::If(test, yes, no) => {
                self.clause(yes) + " if " + self.clause(test) + ", and otherwise " + self.clause(no)
            }
            Cond::Exists(binder, body) | Cond::Forall(binder, body) => {
                let (range, inner) = self.ranges(std::slice::from_ref(binder));
                let which = if matches!(cond, Cond::Exists(..)) {
                    "for some integer "
                } else {
                    "for every integer "
                };
                let name = match binder.range {
                    Range::Interval(..) => inner.expr(&Expr::Var(binder.var)) + " with ",
                    _ => Text::default(),
                };
                Text::from(which) + name + Text::joined(range, "") + ", " + inner.cond(body)
            }
        }
    }

    fn test(&self, predicate: Predicate, xs: &[Expr], holds: bool) -> Text {
        let (first, second) = (self.list(&xs[..1]), self.list(&xs[1..]));
        let quality = match predicate {
            Predicate::Divides => {
                return first + if holds { " divides " } else { " does not divide " } + second;
            }
            Predicate::Even => "even",
            Predicate::Odd => "odd",
            Predicate::Prime => "prime",
            Predicate::Square => "a square",
            Predicate::Fibonacci => "a Fibonacci number",
            Predicate::Power => "a power of ",
        };
        first + if holds { " is " } else { " is not " } + quality + second
    }
}

/// Whether `expr` is surely an integer.
fn is_whole(expr: &Expr) -> bool {
    match expr {
        Expr::Int(_) | Expr::Var(_) => true,
        Expr::Add(x, y) | Expr::Sub(x, y) | Expr::Mul(x, y) | Expr::Mod(x, y) => {
            is_whole(x) && is_whole(y)
        }
        Expr::Call(function, xs) => *function != Function::Sqrt && xs.iter().all(is_whole),
        _ => false,
    }
}

fn occurs(grids: &[Grid], verb: &str) -> Text {
    let article = if grids.len() > 1 { "a pattern among " } else { "the pattern " };
    Text::from(article)
        + Text::joined(grids.iter().map(pattern), ", ")
        + format!(" {verb} on the board")
}
