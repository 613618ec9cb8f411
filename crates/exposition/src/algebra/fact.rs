//! Single facts: as they are written, and in the normal form in which they are added up.

use std::rc::Rc;

use itertools::Itertools;
use lastmove_rules::Comparison::{self, Eq, Ge, Gt, Le, Lt, Ne};
use num_integer::Integer;

use super::form::{AtomId, Form, inverse};

/// The largest modulus whose residues are listed.
pub(crate) const LARGEST_MODULUS: i64 = 5000;

/// A fact, in the shape in which the reader meets it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Fact {
    Compare(Form, Comparison, Form),
    Among(Among),
}

/// A form has one of these residues or, with the modulus 0, values. They ascend.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Among {
    pub(crate) form: Form,
    pub(crate) modulus: i64,
    pub(crate) values: Rc<[i64]>,
}

/// Forms are in lowest terms. All but those of `AtLeast` lead upwards.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Normal {
    Truth(bool),
    /// The form is at least 0.
    AtLeast(Form),
    Zero(Form),
    NonZero(Form),
    /// Its form has no constant.
    Among(Among),
}

impl Among {
    pub(crate) fn new(form: Form, modulus: i64, values: impl IntoIterator<Item = i64>) -> Among {
        let reduced = |value: i64| if modulus == 0 { value } else { value.rem_euclid(modulus) };
        Among { form, modulus, values: values.into_iter().map(reduced).sorted().dedup().collect() }
    }

    pub(crate) fn has(&self, value: i64) -> bool {
        let value = if self.modulus == 0 { value } else { value.rem_euclid(self.modulus) };
        self.values.binary_search(&value).is_ok()
    }

    /// The other residues.
    pub(crate) fn others(&self) -> Among {
        Among { values: (0..self.modulus).filter(|&own| !self.has(own)).collect(), ..self.clone() }
    }

    /// 1 or -1, if `form` is that multiple of its own form, but for a constant.
    pub(crate) fn sign_of(&self, form: &Form) -> Option<i64> {
        let (own, modulus) = (&self.form, self.modulus);
        let is_nothing = |x: i64| x == 0 || modulus > 0 && x % modulus == 0;
        [1, -1].into_iter().find(|&sign| {
            let agrees = |atom| is_nothing(form.coefficient(atom) - sign * own.coefficient(atom));
            own.atoms().all(agrees) && form.atoms().all(agrees)
        })
    }

    pub(crate) fn normal(&self) -> Normal {
        let (shift, mut modulus) = (self.form.constant, self.modulus);
        let mut form =
            if modulus > 0 { self.form.reduced(modulus) } else { self.form.clone() }.bare();
        if form.terms.is_empty() {
            return Normal::Truth(self.has(shift));
        }
        let common = form.content().gcd(&modulus);
        let shifted = self.values.iter().map(|value| value.saturating_sub(shift));
        let values: Vec<i64> =
            shifted.filter(|own| own % common == 0).map(|own| own / common).collect();
        (form, modulus) = (form.map(|own| own / common), modulus / common);
        let unit = form.content() * if form.leads_upwards() { 1 } else { -1 };
        let factor = if modulus > 0 { inverse(unit, modulus).unwrap_or(1) } else { unit };
        form = form.map(|own| own / unit);
        let own =
            Among::new(form, modulus, values.into_iter().map(|value| value.saturating_mul(factor)));
        let repeats = |step: &i64| {
            modulus % step == 0 && own.values.iter().all(|&value| own.has(value + step))
        };
        match own.values[..] {
            [] => Normal::Truth(false),
            [only] if modulus == 0 => Normal::Zero(own.form.plus(-only)),
            _ if own.values.len() as i64 == modulus => Normal::Truth(true),
            [_, _, ..] if let Some(step) = (2..=modulus / 2).find(repeats) => {
                Among::new(own.form.clone(), step, own.values.iter().copied()).normal()
            }
            _ => Normal::Among(own),
        }
    }
}

impl Fact {
    pub(crate) fn forms(&self) -> impl Iterator<Item = &Form> {
        let (first, second) = match self {
            Fact::Compare(left, _, right) => (left, Some(right)),
            Fact::Among(among) => (&among.form, None),
        };
        [first].into_iter().chain(second)
    }

    pub(crate) fn atoms(&self) -> impl Iterator<Item = AtomId> {
        self.forms().flat_map(Form::atoms)
    }

    /// Its denial, unless that takes several facts.
    pub(crate) fn denied(&self) -> Option<Fact> {
        match self {
            Fact::Compare(left, how, right) => {
                Some(Fact::Compare(left.clone(), how.negated(), right.clone()))
            }
            Fact::Among(among) => (among.modulus > 0).then(|| Fact::Among(among.others())),
        }
    }

    pub(crate) fn normal(&self) -> Normal {
        match self {
            Fact::Compare(left, Ge, right) | Fact::Compare(right, Le, left) => {
                Normal::at_least(left - right)
            }
            Fact::Compare(left, Gt, right) | Fact::Compare(right, Lt, left) => {
                Normal::at_least((left - right).plus(-1))
            }
            Fact::Compare(left, how, right) => Normal::zero(left - right, *how == Eq),
            Fact::Among(among) => among.normal(),
        }
    }
}

impl Normal {
    pub(crate) fn at_least(form: Form) -> Normal {
        match form.content() {
            0 => Normal::Truth(form.constant >= 0),
            1 => Normal::AtLeast(form),
            common => Normal::AtLeast(form.map(|own| own.div_euclid(common))),
        }
    }

    pub(crate) fn zero(form: Form, is_zero: bool) -> Normal {
        match form.divided(form.content() * if form.leads_upwards() { 1 } else { -1 }) {
            Some(form) if is_zero => Normal::Zero(form),
            Some(form) => Normal::NonZero(form),
            None => Normal::Truth((form == Form::default()) == is_zero),
        }
    }

    pub(crate) fn form(&self) -> Option<&Form> {
        match self {
            Normal::Truth(_) => None,
            Normal::AtLeast(form) | Normal::Zero(form) | Normal::NonZero(form) => Some(form),
            Normal::Among(among) => Some(&among.form),
        }
    }

    /// Whether it holds where its form has this value.
    pub(crate) fn accepts(&self, value: i64) -> bool {
        match self {
            Normal::Truth(truth) => *truth,
            Normal::AtLeast(_) => value >= 0,
            Normal::Zero(_) => value == 0,
            Normal::NonZero(_) => value != 0,
            Normal::Among(among) => among.has(value),
        }
    }

    /// As a person would write it: with no term subtracted.
    pub(crate) fn tidy(&self) -> Fact {
        let (form, how, turned) = match self {
            Normal::Truth(truth) => {
                return Fact::Compare(Form::number(0), Eq, Form::number(i64::from(!truth)));
            }
            Normal::Among(among) => return Fact::Among(among.clone()),
            Normal::AtLeast(form) => (form, Ge, Le),
            Normal::Zero(form) => (form, Eq, Eq),
            Normal::NonZero(form) => (form, Ne, Ne),
        };
        let (above, below) =
            (form.bare().map(|own| own.max(0)), form.bare().map(|own| (-own).max(0)));
        let is_sided = !above.terms.is_empty() && !below.terms.is_empty();
        let (above, how, turned, below) = match form.constant {
            -1 if how == Ge && is_sided => (above, Gt, Lt, below),
            constant if above.terms.is_empty() || is_sided && constant > 0 => {
                (above.plus(constant), how, turned, below)
            }
            constant => (above, how, turned, below.plus(-constant)),
        };
        let size = |side: &Form| {
            (
                side.terms.is_empty(),
                side.terms.len() + usize::from(side.constant != 0),
                side.atoms().next(),
            )
        };
        if size(&below) < size(&above) {
            Fact::Compare(below, turned, above)
        } else {
            Fact::Compare(above, how, below)
        }
    }
}
