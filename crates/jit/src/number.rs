//! Compiles numbers: integers, fractions, and sums with one square root.

use lastmove_rules::{Comparison, Expr, Function};
use num_traits::ToPrimitive;

use crate::{Emitter, Label, Value, Word};

/// `(whole + roots * sqrt(radicand)) / bottom`, where `bottom` is positive. The parts that a number
/// does not need are constants, and so cost nothing.
#[derive(Clone, Copy)]
pub(crate) struct Surd {
    whole: Word,
    roots: Word,
    radicand: Word,
    bottom: Word,
}

impl From<Word> for Surd {
    fn from(whole: Word) -> Surd {
        Surd { whole, roots: 0.into(), radicand: 0.into(), bottom: 1.into() }
    }
}

impl Emitter {
    /// The value of a number. One that is no integer goes to the interpreter.
    pub fn int(&mut self, expr: &Expr) -> Word {
        let number = self.number(expr);
        self.integer_or(number, self.exact)
    }

    /// The ceiling of a number if `up`, and otherwise its floor.
    pub fn round(&mut self, expr: &Expr, up: bool) -> Word {
        let Expr::Call(function @ (Function::Min | Function::Max), all) = expr else {
            let number = self.number(expr);
            return self.rounded(number, up);
        };
        let all: Vec<Word> = all.iter().map(|own| self.round(own, up)).collect();
        self.function(*function, &all)
    }

    /// Two words that are in the order of two numbers.
    pub(crate) fn ordered(&mut self, x: &Expr, y: &Expr) -> (Word, Word) {
        let (x, y) = (self.number(x), self.number(y));
        if x.roots.is(0) && y.roots.is(0) {
            return (self.multiply(x.whole, y.bottom), self.multiply(y.whole, x.bottom));
        }
        let gap = Surd { bottom: 1.into(), ..self.sum(x, -1, y) };
        let (floor, ceiling) = (self.rounded(gap, false), self.rounded(gap, true));
        (self.add(floor, ceiling), 0.into())
    }

    /// The number as a word. If it is no integer, the code goes to `label`.
    pub(crate) fn integer_or(&mut self, x: Surd, label: Label) -> Word {
        let floor = self.rounded(x, false);
        if !x.roots.is(0) {
            let ceiling = self.rounded(x, true);
            self.branch(floor, Comparison::Ne, ceiling, label);
        } else if !x.bottom.is(1) {
            let rest = self.remainder(x.whole, x.bottom);
            self.branch(rest, Comparison::Ne, 0, label);
        }
        floor
    }

    fn rounded(&mut self, x: Surd, up: bool) -> Word {
        let mut top = x.whole;
        if !x.roots.is(0) {
            let square = self.multiply(x.roots, x.roots);
            let square = self.multiply(square.within(0, i64::MAX), x.radicand);
            let root = self.root(square);
            let back = self.multiply(root, root);
            let is_short = self.compare(back, Comparison::Lt, square);
            // The root is rounded away from 0 if its sign is that of the rounding.
            let is_negative = self.compare(x.roots, Comparison::Lt, 0.into());
            let is_away = self.xor(i64::from(up).into(), is_negative);
            let more = self.and(is_short, is_away);
            let (size, sign) = (self.add(root, more), self.add_product(1.into(), is_negative, -2));
            let signed = self.multiply(size, sign);
            top = self.add(top, signed);
        }
        if up {
            let more = self.subtract(x.bottom, 1);
            top = self.add(top, more);
        }
        self.quotient(top, x.bottom)
    }

    pub(crate) fn number(&mut self, expr: &Expr) -> Surd {
        if !self.is_live() {
            return Word::from(1).into();
        }
        let word = match expr {
            Expr::Int(n) => n.to_i64().map_or_else(|| self.give_up(), Word::from),
            Expr::Phi => {
                let [whole, roots, radicand, bottom] = [1, 1, 5, 2].map(Word::from);
                return Surd { whole, roots, radicand, bottom };
            }
            Expr::Neg(x) => {
                let x = self.number(x);
                return self.sum(Word::from(0).into(), -1, x);
            }
            Expr::Add(x, y) | Expr::Sub(x, y) | Expr::Mul(x, y) | Expr::Div(x, y) => {
                let (x, y) = (self.number(x), self.number(y));
                return match expr {
                    Expr::Add(..) => self.sum(x, 1, y),
                    Expr::Sub(..) => self.sum(x, -1, y),
                    Expr::Mul(..) => self.product(x, y),
                    _ => self.ratio(x, y),
                };
            }
            Expr::Mod(x, y) => {
                let (x, y) = (self.int(x), self.int(y));
                let size = self.abs(y);
                let size = self.confine(size, (1, i64::MAX), self.exact);
                self.remainder(x, size)
            }
            Expr::Pow(x, y) => {
                let (x, y) = (self.int(x), self.int(y));
                self.power(x, y)
            }
            Expr::Call(Function::Sqrt, given) => {
                let square = self.int(&given[0]);
                let radicand = self.confine(square, (0, i64::MAX), self.exact);
                return Surd { roots: 1.into(), radicand, ..Word::from(0).into() };
            }
            Expr::Call(Function::Floor, given) => self.round(&given[0], false),
            Expr::Call(Function::Ceil, given) => self.round(&given[0], true),
            Expr::Call(function, given) => {
                let given: Vec<Word> = given.iter().map(|own| self.int(own)).collect();
                self.function(*function, &given)
            }
            Expr::If(test, yes, no) => {
                let (result, mut low, mut high) = (self.variable(0), i64::MAX, i64::MIN);
                self.either(test, |emitter, holds| {
                    let value = emitter.int(if holds { yes } else { no });
                    (low, high) = (low.min(value.low), high.max(value.high));
                    emitter.set(result, value);
                });
                self.get(result).within(low, high)
            }
            Expr::Var(_) | Expr::Apply(..) | Expr::Join(..) => match self.value(expr) {
                Value::Int(word) => word,
                _ => self.give_up(),
            },
        };
        word.into()
    }

    fn common_radicand(&mut self, x: Surd, y: Surd) -> Word {
        match () {
            () if x.roots.is(0) => y.radicand,
            () if y.roots.is(0) || x.radicand == y.radicand => x.radicand,
            () => self.give_up(),
        }
    }

    /// `x + sign * y`.
    fn sum(&mut self, x: Surd, sign: i64, y: Surd) -> Surd {
        let mut part = |own: Word, other: Word| {
            let (own, other) = (self.multiply(own, y.bottom), self.multiply(other, x.bottom));
            if sign > 0 { self.add(own, other) } else { self.subtract(own, other) }
        };
        let (whole, roots) = (part(x.whole, y.whole), part(x.roots, y.roots));
        let radicand = self.common_radicand(x, y);
        Surd { whole, roots, radicand, bottom: self.multiply(x.bottom, y.bottom) }
    }

    fn product(&mut self, x: Surd, y: Surd) -> Surd {
        let radicand = self.common_radicand(x, y);
        let (wholes, both) = (self.multiply(x.whole, y.whole), self.multiply(x.roots, y.roots));
        let squared = self.multiply(both, radicand);
        let (own, other) = (self.multiply(x.roots, y.whole), self.multiply(x.whole, y.roots));
        let bottom = self.multiply(x.bottom, y.bottom);
        Surd { whole: self.add(wholes, squared), roots: self.add(own, other), radicand, bottom }
    }

    fn ratio(&mut self, mut x: Surd, mut y: Surd) -> Surd {
        if !y.roots.is(0) {
            let conjugate = Surd { roots: self.negate(y.roots), ..y };
            x = self.product(x, conjugate);
            y = Surd { roots: 0.into(), ..self.product(y, conjugate) };
        }
        let size = self.abs(y.whole);
        let bottom = self.confine(size, (1, i64::MAX), self.exact);
        let is_negative = self.compare(y.whole, Comparison::Lt, 0.into());
        let sign = self.add_product(1.into(), is_negative, -2);
        let whole = self.multiply(y.bottom, sign);
        self.product(x, Surd { bottom, ..whole.into() })
    }
}
