//! Whether a number rises or falls with some variables.

use lastmove_rules::{Expr, Function};

use super::{Safety, Term};

/// How a number changes as some variables grow.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Trend {
    Flat,
    Up,
    Down,
    Unknown,
}

impl Trend {
    pub fn reversed(self) -> Trend {
        match self {
            Trend::Up => Trend::Down,
            Trend::Down => Trend::Up,
            same => same,
        }
    }

    pub fn and(self, other: Trend) -> Trend {
        match (self, other) {
            (Trend::Flat, trend) | (trend, Trend::Flat) => trend,
            _ if self == other => self,
            _ => Trend::Unknown,
        }
    }

    pub fn never_falls(self) -> bool {
        matches!(self, Trend::Flat | Trend::Up)
    }
}

/// The trend of `expr` in the variables of the bit set `vars`.
pub(crate) fn trend(expr: &Expr, vars: u32, safety: &mut Safety) -> Trend {
    let mut of = |x: &Expr| trend(x, vars, safety);
    match expr {
        Expr::Var(var) if vars >> var & 1 == 1 => Trend::Up,
        Expr::Neg(x) => of(x).reversed(),
        Expr::Add(x, y) => of(x).and(of(y)),
        Expr::Sub(x, y) => of(x).and(of(y).reversed()),
        Expr::Call(
            Function::Min | Function::Max | Function::Floor | Function::Ceil | Function::Sqrt,
            args,
        ) => args.iter().fold(Trend::Flat, |all, arg| all.and(of(arg))),
        _ if Term::new(expr).reads() & vars == 0 => Trend::Flat,
        Expr::Pow(base, y) if matches!(&**base, Expr::Int(n) if *n > 0.into()) => of(y),
        Expr::Mul(x, y) | Expr::Div(x, y) | Expr::Pow(x, y) => {
            let both = of(x).and(of(y));
            let plain = matches!(expr, Expr::Mul(..)) || matches!(**y, Expr::Int(_));
            if plain && safety.at_least(x, 0) && safety.at_least(y, 0) {
                both
            } else {
                Trend::Unknown
            }
        }
        _ => Trend::Unknown,
    }
}
