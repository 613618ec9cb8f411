//! What a case knows: facts, and clauses of which one option holds.

use crate::algebra::{AtomId, FactId, Form, Formula};
use lastmove_theorem::written::{Lemma, Source};
use std::rc::Rc;

/// Some options, of which one holds.
#[derive(Clone, Debug)]
pub(crate) struct Clause {
    pub(crate) source: Source,
    pub(crate) options: Vec<Formula>,
    /// Whether the options are the numbered families of a region.
    pub(crate) is_numbered: bool,
    /// The facts that it takes for granted.
    pub(crate) given: Vec<FactId>,
    /// The conditions of a lemma that follow from those, each from one.
    pub(crate) conditions: Vec<FactId>,
    /// Whether its last option, a lemma's conclusion, is still among them.
    pub(crate) is_forward: bool,
    /// What it takes for granted besides, and the reader need not be told again.
    pub(crate) background: Formula,
    /// The clause that had more options.
    pub(crate) whole: Option<Rc<Clause>>,
}

impl Clause {
    pub(crate) fn new(source: Source, options: Vec<Formula>) -> Clause {
        let background = if let Source::Lemma(_) | Source::Cases = source {
            Formula::truth(true)
        } else {
            Formula::any(options.clone())
        };
        Clause {
            source,
            options,
            is_numbered: false,
            given: Vec::new(),
            conditions: Vec::new(),
            is_forward: true,
            background,
            whole: None,
        }
    }

    /// Whether the case is not settled without it, as a rule.
    pub(super) fn is_main(&self) -> bool {
        match self.source {
            Source::Lemma(Lemma::Definition) => {
                self.options.iter().all(|own| own.units().len() > 1)
            }
            Source::Lemma(lemma) => matches!(lemma, Lemma::TopBit | Lemma::Beatty),
            _ => true,
        }
    }
}

/// What is known in one case.
#[derive(Clone, Default)]
pub(crate) struct Context {
    pub(crate) facts: Vec<FactId>,
    pub(crate) clauses: Vec<Rc<Clause>>,
    /// Changes of variables that keep all that was assumed.
    pub(crate) symmetries: Vec<Rc<Vec<(AtomId, Form)>>>,
}

impl Context {
    pub(crate) fn assume(&mut self, formula: &Formula, source: Source) {
        for part in formula.conjuncts() {
            match part {
                Formula::Fact(fact) if self.facts.contains(&fact) => {}
                Formula::Fact(fact) => self.facts.push(fact),
                _ => self.clauses.push(Clause::new(source, part.disjuncts()).into()),
            }
        }
    }

    /// That the position is in one of these families.
    pub(crate) fn assume_families(&mut self, families: &[Formula], source: Source) {
        match families {
            [only] => self.assume(only, source),
            _ => self.clauses.push(
                Clause { is_numbered: true, ..Clause::new(source, families.to_vec()) }.into(),
            ),
        }
    }
}
