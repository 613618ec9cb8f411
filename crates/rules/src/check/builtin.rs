//! The names of the built-in functions.

use crate::{Function, Predicate};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Builtin {
    Function(Function),
    Predicate(Predicate),
}

/// Each function with the way to call it, which also gives its number of arguments.
pub(super) const BUILTINS: [(&str, &str, Builtin); 19] = [
    ("abs", "x", Builtin::Function(Function::Abs)),
    ("min", "x, y, ...", Builtin::Function(Function::Min)),
    ("max", "x, y, ...", Builtin::Function(Function::Max)),
    ("gcd", "x, y, ...", Builtin::Function(Function::Gcd)),
    ("floor", "x", Builtin::Function(Function::Floor)),
    ("ceil", "x", Builtin::Function(Function::Ceil)),
    ("sqrt", "x", Builtin::Function(Function::Sqrt)),
    ("bitand", "x, y", Builtin::Function(Function::BitAnd)),
    ("bitor", "x, y", Builtin::Function(Function::BitOr)),
    ("popcount", "n", Builtin::Function(Function::Popcount)),
    ("digitsum", "n, base", Builtin::Function(Function::DigitSum)),
    ("digit", "n, i, base", Builtin::Function(Function::Digit)),
    ("valuation", "n, base", Builtin::Function(Function::Valuation)),
    ("even", "n", Builtin::Predicate(Predicate::Even)),
    ("odd", "n", Builtin::Predicate(Predicate::Odd)),
    ("is_prime", "n", Builtin::Predicate(Predicate::Prime)),
    ("is_square", "n", Builtin::Predicate(Predicate::Square)),
    ("is_fibonacci", "n", Builtin::Predicate(Predicate::Fibonacci)),
    ("is_power", "n, base", Builtin::Predicate(Predicate::Power)),
];

pub(super) fn builtin(name: &str) -> Option<(&'static str, &'static str, Builtin)> {
    BUILTINS.into_iter().find(|(own, ..)| own.eq_ignore_ascii_case(name))
}

pub(super) fn is_phi(name: &str) -> bool {
    name.eq_ignore_ascii_case("phi") || matches!(name, "φ" | "ϕ" | "Φ")
}

fn name_of(wanted: Builtin) -> Option<&'static str> {
    BUILTINS.into_iter().find(|&(.., own)| own == wanted).map(|(name, ..)| name)
}

impl Function {
    /// The name in the rule language.
    pub fn name(self) -> &'static str {
        name_of(Builtin::Function(self)).unwrap_or("xor")
    }
}

impl Predicate {
    /// The name in the rule language.
    pub fn name(self) -> &'static str {
        name_of(Builtin::Predicate(self)).unwrap_or("divides")
    }
}
