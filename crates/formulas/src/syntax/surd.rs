//! Quadratic irrationals, exactly.

use std::fmt;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::number_cost;

/// `(whole + roots * sqrt(radicand)) / denominator`, in lowest terms, with a square-free radicand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Surd {
    whole: i64,
    roots: i64,
    radicand: i64,
    denominator: i64,
}

impl Surd {
    pub const PHI: Surd = Surd { whole: 1, roots: 1, radicand: 5, denominator: 2 };

    /// The number, unless it is rational or not real.
    pub fn new(whole: i64, mut roots: i64, mut radicand: i64, denominator: i64) -> Option<Surd> {
        let mut factor = 2;
        while factor * factor <= radicand {
            if radicand % (factor * factor) == 0 {
                radicand /= factor * factor;
                roots *= factor;
            } else {
                factor += 1;
            }
        }
        (radicand > 1 && roots != 0 && denominator != 0)
            .then(|| Surd { whole, roots, radicand, denominator }.reduced())
    }

    fn reduced(self) -> Surd {
        let Surd { whole, roots, radicand, denominator } = self;
        let common = whole.gcd(&roots).gcd(&denominator) * denominator.signum();
        Surd {
            whole: whole / common,
            roots: roots / common,
            radicand,
            denominator: denominator / common,
        }
    }

    pub fn radicand(self) -> u64 {
        self.radicand.unsigned_abs()
    }

    pub fn approximate(self) -> f64 {
        (self.whole as f64 + self.roots as f64 * (self.radicand as f64).sqrt())
            / self.denominator as f64
    }

    pub fn plus(self, n: i64) -> Surd {
        Surd { whole: self.whole + n * self.denominator, ..self }
    }

    /// The product with a non-zero fraction.
    pub fn times(self, above: i64, below: i64) -> Surd {
        let (whole, roots) = (self.whole * above, self.roots * above);
        Surd { whole, roots, denominator: self.denominator * below, ..self }.reduced()
    }

    pub fn inverse(self) -> Surd {
        let Surd { whole, roots, radicand, denominator } = self;
        let norm = whole * whole - roots * roots * radicand;
        Surd {
            whole: whole * denominator,
            roots: -roots * denominator,
            radicand,
            denominator: norm,
        }
        .reduced()
    }

    /// `floor(n * self)`, saturating.
    pub fn floor_times(self, n: i64) -> i64 {
        let small = || {
            let roots = n.checked_mul(self.roots)?;
            let root = roots.checked_mul(roots)?.checked_mul(self.radicand)?.isqrt();
            let sum =
                n.checked_mul(self.whole)?.checked_add(if roots < 0 { !root } else { root })?;
            Some(sum.div_euclid(self.denominator))
        };
        small().unwrap_or_else(|| {
            let roots = BigInt::from(n) * self.roots;
            let root = (&roots * &roots * self.radicand).sqrt();
            let root = if (n < 0) != (self.roots < 0) { -root - 1 } else { root };
            let sum: BigInt = BigInt::from(n) * self.whole + root;
            let floor = sum.div_floor(&BigInt::from(self.denominator));
            floor.to_i64().unwrap_or(if floor < BigInt::ZERO { i64::MIN } else { i64::MAX })
        })
    }

    /// The same number as `(whole + roots * unit) / denominator`, where the unit is `phi` if that
    /// is shorter, with the cost of writing it so.
    fn written(self) -> (u32, Surd, bool) {
        let cost = |s: Surd, unit: u32| {
            let part = |n: i64, free: i64| if n == free { 0 } else { 1 + number_cost(n) };
            unit + part(s.whole, 0) + part(s.roots.abs(), 1) + part(s.denominator, 1)
        };
        let plain = (cost(self, 2 + number_cost(self.radicand)), self, false);
        let golden = Surd { whole: self.whole - self.roots, roots: 2 * self.roots, ..self };
        let golden = (cost(golden.reduced(), 1), golden.reduced(), true);
        if self.radicand == 5 && golden.0 <= plain.0 { golden } else { plain }
    }

    pub fn cost(self) -> u32 {
        self.written().0
    }

    /// Whether the text is a bare sum, which needs brackets as a factor.
    pub fn is_sum(self) -> bool {
        let Surd { whole, denominator, .. } = self.written().1;
        whole != 0 && denominator == 1
    }
}

impl fmt::Display for Surd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (_, Surd { whole, roots, radicand, denominator }, golden) = self.written();
        let unit = if golden { "phi".to_owned() } else { format!("sqrt({radicand})") };
        let root = if roots.abs() == 1 { unit } else { format!("{} * {unit}", roots.abs()) };
        let above = match (whole.signum(), roots > 0) {
            (0, true) => root,
            (0, false) => format!("-{root}"),
            (1, true) => format!("{root} + {whole}"),
            (_, true) => format!("{root} - {}", -whole),
            (_, false) => format!("{whole} - {root}"),
        };
        match (denominator, whole) {
            (1, _) => f.write_str(&above),
            (_, 0) => write!(f, "{above}/{denominator}"),
            _ => write!(f, "({above})/{denominator}"),
        }
    }
}
