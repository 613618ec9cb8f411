//! A refutation, and its form in a certificate.

use std::collections::BTreeMap;

use lastmove_terms::{Polynomial, Symbol, Terms};
use lastmove_verify::lemmas::{Refutation, Step};

/// Why the formula has no solution in the case at hand.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Tree {
    /// An instance of a lemma is added: its name and its arguments.
    Use(&'static str, Vec<Polynomial>, Box<Tree>),
    /// This polynomial is at least 0, or it is not.
    Split(Polynomial, Box<[Tree; 2]>),
    /// Each is known to be at least 0, and with these factors they add up to a negative number.
    Sum(Vec<(i64, Polynomial)>),
    /// A formula is false outright.
    Clash,
}

struct Writer<'a> {
    terms: &'a Terms,
    variables: &'a [String],
    names: BTreeMap<u32, String>,
    written: Refutation,
}

impl Writer<'_> {
    fn name(&mut self, number: u32) -> String {
        if let Some(name) = self.names.get(&number) {
            return name.clone();
        }
        let atom = self.terms.atom(number);
        let given: Vec<String> = atom.given.iter().map(|own| self.polynomial(own)).collect();
        let slot = given
            .first()
            .and_then(|own| own.parse::<usize>().ok())
            .filter(|_| atom.symbol == Symbol::Variable);
        let name = match (slot.and_then(|slot| self.variables.get(slot)), &atom.symbol) {
            (Some(name), _) => name.clone(),
            (_, Symbol::Witness(_)) => format!("witness#{}", self.names.len()),
            (_, symbol) => format!("{}#{}", symbol.name().replace(' ', "_"), self.names.len()),
        };
        self.written.terms.push((name.clone(), atom.symbol.name(), given));
        self.names.insert(number, name.clone());
        name
    }

    fn polynomial(&mut self, value: &Polynomial) -> String {
        let mut term = |(monomial, factor): (&Vec<u32>, &num_bigint::BigInt)| {
            monomial.iter().fold(factor.to_string(), |text, &atom| text + "*" + &self.name(atom))
        };
        let terms: Vec<String> = value.terms().map(&mut term).collect();
        if terms.is_empty() { "0".to_owned() } else { terms.join(" + ") }
    }
}

impl Tree {
    /// As a certificate has it. The first variables have the names that are given.
    pub fn written(&self, terms: &Terms, variables: &[String]) -> Refutation {
        let mut writer =
            Writer { terms, variables, names: BTreeMap::new(), written: Refutation::default() };
        for node in self.nodes() {
            let step = match node {
                Tree::Use(lemma, given, _) => Step::Use(
                    (*lemma).to_owned(),
                    given.iter().map(|own| writer.polynomial(own)).collect(),
                ),
                Tree::Split(value, _) => Step::Split(writer.polynomial(value)),
                Tree::Sum(parts) => Step::Sum(
                    parts
                        .iter()
                        .map(|own| (own.0.to_string(), writer.polynomial(&own.1)))
                        .collect(),
                ),
                Tree::Clash => Step::Clash,
            };
            writer.written.steps.push(step);
        }
        writer.written
    }

    /// Each node before its children.
    pub fn nodes(&self) -> impl Iterator<Item = &Tree> {
        let mut stack = vec![self];
        std::iter::from_fn(move || {
            let node = stack.pop()?;
            match node {
                Tree::Use(_, _, rest) => stack.push(rest),
                Tree::Split(_, cases) => stack.extend(cases.iter().rev()),
                Tree::Sum(_) | Tree::Clash => {}
            }
            Some(node)
        })
    }
}
