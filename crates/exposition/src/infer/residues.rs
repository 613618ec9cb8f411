//! The residues that a form can have, as a sum of multiples of forms whose residues are known.

use itertools::Itertools;
use lastmove_rules::Comparison;
use num_integer::Integer;

use super::sums::sharpened;
use super::{Ground, Inference, MOST_FACTS};
use crate::algebra::{Algebra, Among, Fact, FactId, Form, Normal, inverse};

/// The most entries of a table that a reader is asked to check.
pub(crate) const MOST_ENTRIES: usize = 40;

/// A form with few values or residues, and the facts that say so.
#[derive(Clone, Debug)]
pub(super) struct Known {
    among: Among,
    from: Vec<FactId>,
}

/// How a residue comes about.
#[derive(Clone, Debug)]
pub(crate) struct Table {
    /// The forms that vary, each with its values or residues.
    pub(crate) parts: Vec<Among>,
    /// The residue for each choice of those, the last changing the fastest.
    pub(crate) entries: Vec<i64>,
}

pub(super) fn knowns(algebra: &Algebra<'_>, facts: &[FactId]) -> Vec<Known> {
    let mut all = Vec::new();
    for &fact in facts {
        let mut add = |among: Among, from: Vec<FactId>| all.push(Known { among, from });
        match (algebra.normal(fact), algebra.fact(fact)) {
            (Normal::Zero(form), _) => add(Among::new(form.clone(), 0, [0]), vec![fact]),
            (Normal::Among(own), Fact::Among(shown))
                if own.modulus == shown.modulus && own.sign_of(&shown.form).is_some() =>
            {
                add(shown.clone(), vec![fact]);
            }
            (Normal::Among(among), _) => add(among.clone(), vec![fact]),
            (Normal::AtLeast(low), _) if low.leads_upwards() => {
                for &other in facts {
                    if let Normal::AtLeast(high) = algebra.normal(other)
                        && let Some(0..12) = (low + high).as_number()
                    {
                        add(
                            Among::new(low.bare(), 0, -low.constant..=high.constant),
                            vec![fact, other],
                        );
                    }
                }
            }
            _ => {}
        }
    }
    // Two facts about one quantity say more together.
    for (first, second) in (0..all.len()).cartesian_product(0..all.len()) {
        let bare = |own: &Known| {
            let Among { form, modulus, values } = &own.among;
            Normal::Among(Among::new(
                form.bare(),
                *modulus,
                values.iter().map(|value| value - form.constant),
            ))
        };
        if all[first].among.values.len() > 1
            && let Some(Normal::Among(among)) = sharpened(&bare(&all[first]), &bare(&all[second]))
        {
            all.push(Known { among, from: [&all[first].from[..], &all[second].from].concat() });
        }
    }
    all
}

struct Search<'a> {
    knowns: &'a [Known],
    modulus: i64,
    /// Each known form in the sum so far, with its factor.
    chosen: Vec<(Known, i64)>,
    found: Vec<(Vec<(Known, i64)>, i64)>,
    work: usize,
}

/// A known form, listed by a modulus that settles `factor` times it modulo `modulus`.
fn listed(among: &Among, factor: i64, modulus: i64) -> Option<Among> {
    let needed = modulus / factor.gcd(&modulus);
    if among.modulus % needed == 0 {
        return Some(among.clone());
    }
    let wider = among.modulus.lcm(&needed);
    (wider <= MOST_ENTRIES as i64)
        .then(|| Among::new(among.form.clone(), wider, (0..wider).filter(|&own| among.has(own))))
}

impl Search<'_> {
    fn extend(&mut self, rest: &Form, entries: usize) {
        let (rest, modulus) = (rest.reduced(self.modulus), self.modulus);
        self.work += 100;
        let holders = |atom| {
            self.knowns.iter().filter(move |own| own.among.form.coefficient(atom) % modulus != 0)
        };
        let Some(&(atom, wanted)) = rest.terms.iter().min_by_key(|term| holders(term.0).count())
        else {
            return self.found.push((self.chosen.clone(), rest.constant));
        };
        let free = Known { among: Among::new(Form::atom(atom), 1, [0]), from: Vec::new() };
        let facts: usize = self.chosen.iter().map(|own| own.0.from.len()).sum();
        for known in holders(atom).chain((wanted.gcd(&modulus) > 1).then_some(&free)) {
            let own = known.among.form.coefficient(atom);
            let common = own.gcd(&modulus);
            let is_used = self.chosen.iter().any(|own| own.0.among.form == known.among.form);
            if is_used
                || wanted % common != 0
                || facts + known.from.len() > MOST_FACTS
                || self.chosen.len() > MOST_FACTS
                || self.work > 30_000
            {
                continue;
            }
            let Some(factor) =
                inverse(own / common, modulus / common).map(|own| own * (wanted / common))
            else {
                continue;
            };
            let Some(among) = listed(&known.among, factor, modulus) else { continue };
            let count = among.values.len();
            if entries * count <= MOST_ENTRIES
                && (among.modulus != modulus || count as i64 != modulus)
            {
                let rest = rest.mixed(1, &among.form, -factor);
                self.chosen.push((Known { among, from: known.from.clone() }, factor));
                self.extend(&rest, entries * count);
                self.chosen.pop();
            }
        }
    }
}

/// What the known forms say of `form` modulo `modulus`, in each way that was found.
pub(super) fn derive(
    algebra: &mut Algebra<'_>,
    knowns: &[Known],
    form: &Form,
    modulus: i64,
    work: &mut usize,
) -> Vec<Inference> {
    let mut search = Search { knowns, modulus, chosen: Vec::new(), found: Vec::new(), work: 0 };
    search.extend(form, 1);
    *work += search.work;
    let mut all = Vec::new();
    for (sum, constant) in search.found {
        let entries = sum.iter().fold(vec![constant], |entries, (known, factor)| {
            let pairs = entries.iter().cartesian_product(known.among.values.iter());
            pairs
                .map(|(entry, value)| {
                    (entry + factor * value.rem_euclid(modulus)).rem_euclid(modulus)
                })
                .collect()
        });
        let result = Among::new(form.clone(), modulus, entries.iter().copied());
        let from = sum.iter().flat_map(|own| own.0.from.iter().copied()).unique().collect_vec();
        if (result.values.len() as i64) < modulus && !from.is_empty() {
            let parts = sum
                .into_iter()
                .map(|own| own.0.among)
                .filter(|own| own.values.len() > 1)
                .collect_vec();
            let ground = if parts.len() > 1 {
                Ground::Residues(Table { parts, entries }.into())
            } else {
                Ground::Sum
            };
            all.push(Inference { from, gives: vec![algebra.id(Fact::Among(result))], ground });
        }
    }
    all
}

/// The quantities whose residues could sharpen these facts.
pub(super) fn bounded(algebra: &Algebra<'_>, facts: &[FactId]) -> Vec<Form> {
    let form = |&fact: &FactId| match (algebra.normal(fact), algebra.fact(fact)) {
        (Normal::AtLeast(form) | Normal::Zero(form), Fact::Compare(_, how, _))
            if *how != Comparison::Ne =>
        {
            Some(if form.leads_upwards() { form.bare() } else { -&form.bare() })
        }
        _ => None,
    };
    facts.iter().filter_map(form).unique().collect()
}
