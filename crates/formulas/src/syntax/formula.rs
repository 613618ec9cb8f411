//! Conditions: atoms that confine a term to some values, joined by `and`, `or` and `if`.

use super::{Term, number_cost};

/// The cost of an `and` or an `or`.
pub(crate) const JOIN: u32 = 3;
/// The cost of an `if`, with its `then` and `else`.
pub(crate) const SPLIT: u32 = 8;

/// A set of integers.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Values {
    /// Both ends included. The extremes of `i64` stand for no end.
    Range(i64, i64),
    /// In increasing order.
    List(Vec<i64>),
}

impl Values {
    pub fn contains(&self, value: i64) -> bool {
        match self {
            Values::Range(low, high) => (*low..=*high).contains(&value),
            Values::List(list) => list.binary_search(&value).is_ok(),
        }
    }

    /// The cost of confining a term to a range; `difference` is [`Term::is_difference`].
    pub fn range_cost(low: i64, high: i64, difference: bool) -> u32 {
        match (low, high) {
            (0, 0) | (i64::MIN, -1 | 0) | (0 | 1, i64::MAX) if difference => 0,
            (i64::MIN, end) | (end, i64::MAX) => 2 + number_cost(end),
            _ if low == high => 2 + number_cost(low),
            _ => 4 + number_cost(low) + number_cost(high),
        }
    }
}

/// A term lies among some values, or outside them.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Atom {
    pub term: Term,
    pub values: Values,
    pub inside: bool,
}

impl Atom {
    /// The atom in its normal form, in which equal conditions tend to be equal atoms.
    pub fn new(term: Term, values: Values, inside: bool) -> Atom {
        use Values::{List, Range};
        match (&term, values) {
            (_, List(list)) if list.len() == 1 => Atom::new(term, Range(list[0], list[0]), inside),
            (_, values)
                if term.modulus() == Some(2) && values.contains(0) != values.contains(1) =>
            {
                let value = i64::from(values.contains(1) == inside);
                Atom { term, values: Range(value, value), inside: true }
            }
            (_, Range(i64::MIN, high)) if !inside => {
                Atom::new(term, Range(high.saturating_add(1), i64::MAX), true)
            }
            (_, Range(low, i64::MAX)) if !inside => {
                Atom::new(term, Range(i64::MIN, low.saturating_sub(1)), true)
            }
            (Term::Sum(parts, constant), values)
                if *constant != 0 || parts.first().is_some_and(|part| part.1 < 0) =>
            {
                let sign = parts.first().map_or(1, |part| part.1.signum());
                let moved = |value: i64| match value {
                    i64::MIN | i64::MAX if sign < 0 => !value,
                    i64::MIN | i64::MAX => value,
                    _ => (value - constant) * sign,
                };
                let values = match values {
                    Range(low, high) if sign < 0 => Range(moved(high), moved(low)),
                    Range(low, high) => Range(moved(low), moved(high)),
                    List(list) if sign < 0 => List(list.into_iter().rev().map(moved).collect()),
                    List(list) => List(list.into_iter().map(moved).collect()),
                };
                Atom { term: term.plus(-constant).times(sign), values, inside }
            }
            (_, values) => Atom { term, values, inside },
        }
    }

    pub fn cost(&self) -> u32 {
        let values = match &self.values {
            _ if self.term.is_test() => u32::from(self.values.contains(0)),
            Values::Range(low, high) => {
                let gap = u32::from(!self.inside && low < high);
                Values::range_cost(*low, *high, self.term.is_difference()) + 2 * gap
            }
            Values::List(list) => {
                // A list of values of `x + 7y` is a riddle, however short.
                let riddle = match &self.term {
                    Term::Sum(parts, _) => 1 + 2 * u32::from(parts.iter().any(|p| p.1.abs() > 1)),
                    _ => 0,
                };
                2 + list.iter().map(|&n| 1 + riddle + number_cost(n)).sum::<u32>()
            }
        };
        self.term.cost() + values + u32::from(!self.inside)
    }
}

/// A condition on the piles, with negations pushed into the atoms.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Formula {
    Constant(bool),
    Atom(Atom),
    /// A disjunction if the flag is true, and else a conjunction: the flag is the value with
    /// which one part decides the whole.
    Join(bool, Vec<Formula>),
    If(Box<[Formula; 3]>),
}

impl Formula {
    pub fn range(term: &Term, low: i64, high: i64) -> Formula {
        Formula::Atom(Atom::new(term.clone(), Values::Range(low, high), true))
    }

    pub fn equals(term: &Term, value: i64) -> Formula {
        Formula::range(term, value, value)
    }

    /// The term takes one of these values, which are in increasing order.
    pub fn among(term: &Term, list: &[i64]) -> Formula {
        match *list {
            [] => Formula::Constant(false),
            [low, _, .., high] if high - low + 1 == list.len() as i64 => {
                Formula::range(term, low, high)
            }
            _ => Formula::Atom(Atom::new(term.clone(), Values::List(list.to_vec()), true)),
        }
    }

    /// A disjunction or conjunction, flattened and without constants or repeats.
    pub fn join(decisive: bool, parts: impl IntoIterator<Item = Formula>) -> Formula {
        let mut flat = Vec::new();
        for part in parts {
            match part {
                Formula::Constant(value) if value == decisive => return part,
                Formula::Constant(_) => {}
                Formula::Join(inner, parts) if inner == decisive => flat.extend(parts),
                _ if flat.len() < 64 && flat.contains(&part) => {}
                _ => flat.push(part),
            }
        }
        match flat.len() {
            0 => Formula::Constant(!decisive),
            1 => flat.swap_remove(0),
            _ => Formula::Join(decisive, flat),
        }
    }

    pub fn all(parts: impl IntoIterator<Item = Formula>) -> Formula {
        Formula::join(false, parts)
    }

    pub fn any(parts: impl IntoIterator<Item = Formula>) -> Formula {
        Formula::join(true, parts)
    }

    /// `if condition then yes else no`, without the `if` where it can be spared.
    pub fn branch(condition: Formula, yes: Formula, no: Formula) -> Formula {
        match (condition, yes, no) {
            (Formula::Constant(true), only, _) | (Formula::Constant(false), _, only) => only,
            (_, yes, no) if yes == no => yes,
            (c, Formula::Constant(true), no) => Formula::any([c, no]),
            (c, Formula::Constant(false), no) => Formula::all([c.negated(), no]),
            (c, yes, Formula::Constant(true)) => Formula::any([c.negated(), yes]),
            (c, yes, Formula::Constant(false)) => Formula::all([c, yes]),
            (c, yes, no) => Formula::If(Box::new([c, yes, no])),
        }
    }

    pub fn negated(&self) -> Formula {
        match self {
            Formula::Constant(value) => Formula::Constant(!value),
            Formula::Atom(Atom { term, values, inside }) => {
                Formula::Atom(Atom::new(term.clone(), values.clone(), !inside))
            }
            Formula::Join(decisive, parts) => {
                Formula::Join(!decisive, parts.iter().map(Formula::negated).collect())
            }
            Formula::If(parts) => {
                Formula::If(Box::new([parts[0].clone(), parts[1].negated(), parts[2].negated()]))
            }
        }
    }

    pub fn holds(&self, point: &[i64]) -> bool {
        match self {
            Formula::Constant(value) => *value,
            Formula::Atom(atom) => atom.values.contains(atom.term.value(point)) == atom.inside,
            Formula::Join(decisive, parts) => {
                parts.iter().any(|part| part.holds(point) == *decisive) == *decisive
            }
            Formula::If(parts) => parts[if parts[0].holds(point) { 1 } else { 2 }].holds(point),
        }
    }

    pub fn cost(&self) -> u32 {
        let parts = self.parts().iter().map(Formula::cost).sum::<u32>();
        match self {
            Formula::Constant(_) => 0,
            Formula::Atom(atom) => atom.cost(),
            Formula::Join(_, all) => parts + JOIN * (all.len() as u32 - 1),
            Formula::If(_) => parts + SPLIT,
        }
    }

    pub fn parts(&self) -> &[Formula] {
        match self {
            Formula::Constant(_) | Formula::Atom(_) => &[],
            Formula::Join(_, parts) => parts,
            Formula::If(parts) => &parts[..],
        }
    }

    /// The atoms, from left to right.
    pub fn atoms(&self) -> Vec<&Atom> {
        match self {
            Formula::Atom(atom) => vec![atom],
            _ => self.parts().iter().flat_map(Formula::atoms).collect(),
        }
    }

    /// The formula with `change` applied to each of its immediate parts.
    pub fn map(&self, mut change: impl FnMut(&Formula) -> Formula) -> Formula {
        match self {
            Formula::Constant(_) | Formula::Atom(_) => self.clone(),
            Formula::Join(decisive, parts) => Formula::join(*decisive, parts.iter().map(change)),
            Formula::If(parts) => {
                Formula::branch(change(&parts[0]), change(&parts[1]), change(&parts[2]))
            }
        }
    }

    /// The formula with each pile replaced.
    pub fn substitute(&self, piles: &[Term]) -> Formula {
        match self {
            Formula::Atom(Atom { term, values, inside }) => {
                Formula::Atom(Atom::new(term.substitute(piles), values.clone(), *inside))
            }
            _ => self.map(|part| part.substitute(piles)),
        }
    }
}
