//! Arithmetic on words, with interval bounds. An operation is checked only if it may overflow.

use lastmove_rules::Comparison;

use crate::op::{Binary, Op, Unary};
use crate::{Emitter, Word, runtime};

/// The bounds of a sum, a difference or a product.
fn bounds(how: Binary, x: Word, y: Word) -> (i128, i128) {
    let ([a, b], [c, d]) = ([x.low, x.high].map(i128::from), [y.low, y.high].map(i128::from));
    match how {
        Binary::Add => (a + c, b + d),
        Binary::Subtract => (a - d, b - c),
        _ => [a * d, b * c, b * d].iter().fold((a * c, a * c), |(l, h), &n| (l.min(n), h.max(n))),
    }
}

fn clamped(n: i128) -> i64 {
    n.clamp(i64::MIN.into(), i64::MAX.into()) as i64
}

/// The least number of the form 2^k - 1 that is not below a natural number.
fn ones(n: i64) -> i64 {
    u64::MAX.checked_shr(n.leading_zeros()).unwrap_or(0) as i64
}

impl Emitter {
    pub(crate) fn binary(
        &mut self,
        how: Binary,
        x: Word,
        y: Word,
        (low, high): (i64, i64),
    ) -> Word {
        if low == high {
            low.into()
        } else {
            self.result(low, high, |to| Op::Binary(to, how, x, y))
        }
    }

    pub(crate) fn unary(&mut self, how: Unary, x: Word, (low, high): (i64, i64)) -> Word {
        if low == high { low.into() } else { self.result(low, high, |to| Op::Unary(to, how, x)) }
    }

    /// A sum, a difference or a product, modulo 2^64.
    pub(crate) fn wrapping(&mut self, how: Binary, x: Word, y: Word) -> Word {
        let neutral = i64::from(how == Binary::Multiply);
        if y.is(neutral) {
            return x;
        } else if x.is(neutral) && how != Binary::Subtract {
            return y;
        }
        let (low, high) = bounds(how, x, y);
        let known = low.try_into().ok().zip(high.try_into().ok());
        self.binary(how, x, y, known.unwrap_or((i64::MIN, i64::MAX)))
    }

    fn checked(&mut self, how: Binary, x: Word, y: Word) -> Word {
        let ((low, high), exact) = (bounds(how, x, y), self.exact);
        if low >= i64::MIN.into() && high <= i64::MAX.into() {
            return self.wrapping(how, x, y);
        }
        self.result(clamped(low), clamped(high), |to| Op::Checked(to, how, x, y, exact))
    }

    /// `x + y`.
    pub fn add(&mut self, x: Word, y: impl Into<Word>) -> Word {
        self.checked(Binary::Add, x, y.into())
    }

    /// `x - y`.
    pub fn subtract(&mut self, x: Word, y: impl Into<Word>) -> Word {
        self.checked(Binary::Subtract, x, y.into())
    }

    /// `x * y`.
    pub fn multiply(&mut self, x: Word, y: impl Into<Word>) -> Word {
        self.checked(Binary::Multiply, x, y.into())
    }

    /// `sum + x * factor`, where the caller knows that it does not overflow.
    pub fn add_product(&mut self, sum: Word, x: Word, factor: i64) -> Word {
        let product = self.wrapping(Binary::Multiply, x, factor.into());
        self.wrapping(Binary::Add, sum, product)
    }

    pub(crate) fn negate(&mut self, x: Word) -> Word {
        self.subtract(0.into(), x)
    }

    /// The smaller of two words.
    pub fn min(&mut self, x: Word, y: Word) -> Word {
        match () {
            () if x.high <= y.low => x,
            () if y.high <= x.low => y,
            () => self.binary(Binary::Min, x, y, (x.low.min(y.low), x.high.min(y.high))),
        }
    }

    /// The larger of two words.
    pub fn max(&mut self, x: Word, y: Word) -> Word {
        match () {
            () if x.low >= y.high => x,
            () if y.low >= x.high => y,
            () => self.binary(Binary::Max, x, y, (x.low.max(y.low), x.high.max(y.high))),
        }
    }

    /// The absolute value.
    pub fn abs(&mut self, x: Word) -> Word {
        if x.low >= 0 {
            return x;
        }
        let negated = self.negate(x);
        self.max(x, negated).within(0, i64::MAX)
    }

    fn bitwise(&mut self, how: Binary, x: Word, y: Word, on_numbers: fn(i64, i64) -> i64) -> Word {
        let (low, high) = match (x.constant().zip(y.constant()), how) {
            (Some((x, y)), _) => return on_numbers(x, y).into(),
            (_, Binary::And) if x.low >= 0 && y.low >= 0 => (0, x.high.min(y.high)),
            (_, Binary::And) if y.low >= 0 => (0, y.high),
            _ if x.low >= 0 && y.low >= 0 => (0, ones(x.high.max(y.high))),
            _ => (i64::MIN, i64::MAX),
        };
        self.binary(how, x, y, (low, high))
    }

    /// The bits that are in both words.
    pub fn and(&mut self, x: Word, y: impl Into<Word>) -> Word {
        self.bitwise(Binary::And, x, y.into(), |x, y| x & y)
    }

    /// The bits that are in either word.
    pub fn or(&mut self, x: Word, y: Word) -> Word {
        if x.is(0) { y } else { self.bitwise(Binary::Or, x, y, |x, y| x | y) }
    }

    /// The bits that are in one of the words.
    pub fn xor(&mut self, x: Word, y: Word) -> Word {
        if x.is(0) { y } else { self.bitwise(Binary::Xor, x, y, |x, y| x ^ y) }
    }

    /// The bits moved up by `by` places or, if that is negative, down. Zeros come in.
    pub fn shift(&mut self, x: Word, by: i32) -> Word {
        let places = i64::from(by.abs()).into();
        match by {
            0 => x,
            1.. => self.binary(Binary::ShiftLeft, x, places, (i64::MIN, i64::MAX)),
            _ if x.low >= 0 => {
                self.binary(Binary::ShiftRight, x, places, (x.low >> -by, x.high >> -by))
            }
            _ => self.binary(Binary::ShiftRight, x, places, (0, i64::MAX)),
        }
    }

    /// How many bits are 1.
    pub fn popcount(&mut self, x: Word) -> Word {
        self.unary(Unary::Popcount, x, (0, 64))
    }

    /// 1 if a comparison holds, and otherwise 0.
    pub fn compare(&mut self, x: Word, how: Comparison, y: Word) -> Word {
        match crate::condition::decided(x, how, y) {
            Some(holds) => i64::from(holds).into(),
            None => self.result(0, 1, |to| Op::Compare(to, how, x, y)),
        }
    }

    /// The floor of `x / y`, where `y` is known to be positive.
    pub fn quotient(&mut self, x: Word, y: Word) -> Word {
        let y = self.confine(y, (1, i64::MAX), self.exact);
        if y.is(1) || y.low < 1 {
            return x;
        }
        let ends = |n: i64| [n.div_euclid(y.low), n.div_euclid(y.high)];
        let ([a, b], [c, d]) = (ends(x.low), ends(x.high));
        let (low, high) = (a.min(b), c.max(d));
        if x.low < 0 {
            // The complement of a negative number is natural, and that turns the rounding round.
            let sign = self.unary(Unary::Sign, x, (-1, 0));
            let natural = self.xor(x, sign).within(0, x.high.max(!x.low));
            let quotient = self.quotient(natural, y);
            return self.xor(quotient, sign).within(low, high);
        }
        match y.constant() {
            Some(by) if by.count_ones() == 1 => self.shift(x, -(by.ilog2() as i32)),
            Some(by) if x.high < 1 << 31 && by < 1 << 31 => {
                // The reciprocal is less than 1/2^shift too large, which adds less than 1/by.
                let shift = 32 + by.ilog2();
                let scaled = self.multiply(x, (1 << shift) / by + 1);
                self.shift(scaled, -(shift as i32)).within(low, high)
            }
            _ => self.binary(Binary::Divide, x, y, (low, high)),
        }
    }

    /// What [`Emitter::quotient`] leaves.
    pub fn remainder(&mut self, x: Word, y: Word) -> Word {
        match y.constant() {
            _ if x.low >= 0 && x.high < y.low => x,
            Some(by @ 1..) if by.count_ones() == 1 => self.and(x, by - 1),
            _ => {
                let quotient = self.quotient(x, y);
                let whole = self.wrapping(Binary::Multiply, quotient, y);
                let most = if x.low >= 0 { x.high } else { i64::MAX };
                self.wrapping(Binary::Subtract, x, whole).within(0, most.min(y.high.max(1) - 1))
            }
        }
    }

    /// The floor of the square root. A negative number goes to the interpreter.
    pub(crate) fn root(&mut self, x: Word) -> Word {
        let x = self.confine(x, (0, i64::MAX), self.exact);
        let (low, high) = (x.low.max(0).isqrt(), x.high.max(0).isqrt());
        if x.high < 1 << 52 {
            return self.unary(Unary::Root, x, (low, high));
        }
        self.call(runtime::root, &[x]).within(low, high)
    }
}
