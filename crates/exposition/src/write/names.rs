//! The letters of a written proof, and facts in terms of them.

use itertools::Itertools;
use lastmove_rules::{Cond, Expr};
use lastmove_theorem::written::{Meaning, Notation, Symbol};

use crate::algebra::{Algebra, Atom, AtomId, FactId, Form, Formula, Function, Spelling};
use crate::model::Model;

/// Bound variables take the slots from here on, above those of all symbols.
const SCOPE: usize = 1000;

pub(super) struct Names {
    pub(super) symbols: Vec<Symbol>,
    /// The functions that have got a letter.
    pub(super) notations: Vec<(String, Notation)>,
    /// The letters of the two Beatty sequences, and of their index.
    pub(super) beatty: [String; 3],
    /// The atoms that have a letter in the case at hand.
    pub(super) local: Vec<(AtomId, usize)>,
    taken: Vec<String>,
}

impl Names {
    pub(super) fn new(model: &Model<'_>) -> Names {
        let piles = &model.written.names;
        let binders = model.written.moves.iter().flat_map(|own| &own.binders).map(|own| &own.name);
        let taken = piles
            .iter()
            .chain(binders)
            .chain(model.game.params.iter().map(|own| &own.0))
            .cloned()
            .collect();
        let symbols =
            piles.iter().map(|name| Symbol { name: name.clone(), argument: None }).collect();
        let mut names = Names {
            symbols,
            notations: Vec::new(),
            beatty: Default::default(),
            local: Vec::new(),
            taken,
        };
        names.beatty = ["AFU", "BGV", "kjil"].map(|own| names.free(own));
        names
    }

    /// The first of these letters that means nothing yet.
    pub(super) fn free(&self, letters: &str) -> String {
        let numbered =
            (1..).flat_map(|number| letters.chars().map(move |own| format!("{own}{number}")));
        let is_free = |own: &String| {
            !self.taken.contains(own)
                && self.notations.iter().all(|other| other.0 != *own)
                && self.local.iter().all(|other| self.symbols[other.1].name != *own)
        };
        letters.chars().map(String::from).chain(numbered).find(is_free).unwrap_or_default()
    }

    /// Whether an atom is a value of a function that is written with a letter.
    pub(super) fn has_letter(&self, algebra: &Algebra<'_>, atom: AtomId) -> bool {
        matches!(
            algebra.applied(atom),
            Some((Function::Valuation(_) | Function::LowestPower(_) | Function::Zeckendorf, _))
        )
    }

    pub(super) fn is_crowded(&self) -> bool {
        self.symbols.len() > SCOPE
    }

    fn slot(&mut self, name: String, argument: Option<Expr>) -> usize {
        let symbol = Symbol { name, argument };
        self.symbols.iter().position(|own| *own == symbol).unwrap_or_else(|| {
            self.symbols.push(symbol);
            self.symbols.len() - 1
        })
    }

    fn letter(&mut self, notation: Notation, letters: &str) -> String {
        let known = self.notations.iter().find(|own| own.1 == notation).map(|own| own.0.clone());
        known.unwrap_or_else(|| {
            let letter = self.free(letters);
            self.notations.push((letter.clone(), notation));
            letter
        })
    }

    fn spelled<T>(
        &mut self,
        algebra: &Algebra<'_>,
        atoms: impl IntoIterator<Item = AtomId>,
        job: impl FnOnce(&Spelling<'_>) -> T,
    ) -> T {
        let mut slots = self.local.clone();
        for atom in algebra
            .closure(atoms)
            .into_iter()
            .filter(|&atom| slots.iter().all(|own| own.0 != atom))
            .collect_vec()
        {
            let (name, argument) = match algebra.atom(atom) {
                Atom::Variable(name, _) => (name.to_string(), None),
                Atom::Apply(Function::Index { .. }, _) => (self.beatty[2].clone(), None),
                Atom::Apply(function, given) => {
                    let name = match *function {
                        Function::Valuation(base) => self.letter(Notation::Valuation(base), "vu"),
                        Function::LowestPower(base) => {
                            self.letter(Notation::LowestPower(base), "wu")
                        }
                        Function::Zeckendorf => self.letter(Notation::Zeckendorf, "zZ"),
                        Function::Beatty { is_upper, .. } => {
                            self.beatty[usize::from(is_upper)].clone()
                        }
                        _ => continue,
                    };
                    (name, Some(Spelling { algebra, slots: &slots, scope: SCOPE }.form(&given[0])))
                }
            };
            slots.push((atom, self.slot(name, argument)));
        }
        job(&Spelling { algebra, slots: &slots, scope: SCOPE })
    }

    pub(super) fn facts(&mut self, algebra: &Algebra<'_>, facts: &[FactId]) -> Vec<Cond> {
        self.spelled(algebra, algebra.atoms_of(facts), |own| own.facts(facts))
    }

    pub(super) fn formula(&mut self, algebra: &Algebra<'_>, formula: &Formula) -> Cond {
        self.spelled(algebra, algebra.atoms_of(&formula.facts()), |own| own.formula(formula))
    }

    pub(super) fn forms(&mut self, algebra: &Algebra<'_>, forms: &[Form]) -> Vec<Expr> {
        self.spelled(algebra, forms.iter().flat_map(Form::atoms), |own| own.forms(forms))
    }

    /// Gives a letter to each long term of a move's values: the variable's own, if it is the value.
    pub(super) fn introduce(
        &mut self,
        algebra: &Algebra<'_>,
        binders: &[AtomId],
        values: &[Form],
    ) -> Vec<(usize, Meaning)> {
        let mut lets = Vec::new();
        for atom in algebra.closure(values.iter().flat_map(Form::atoms)) {
            let Some((function, given)) = algebra.applied(atom) else { continue };
            let letters = match function {
                Function::Quotient(_) => "qtsu",
                Function::Remainder(_) | Function::Modulo => "rstu",
                Function::TopPower { .. } | Function::Opaque(_) => "ptsu",
                _ => continue,
            };
            let meaning = self.spelled(algebra, [atom], |own| match *function {
                Function::TopPower { base, below: 1 } => {
                    Meaning::TopPower(base, own.form(&given[0]))
                }
                Function::TopPower { base, below } => {
                    Meaning::TopPower(base, own.form(&given[0]) / below)
                }
                _ => Meaning::Value(own.written_out(atom)),
            });
            let name = match values
                .iter()
                .position(|own| own.as_atom() == Some(atom))
                .map(|at| algebra.atom(binders[at]))
            {
                Some(Atom::Variable(name, _)) => name.to_string(),
                _ => self.free(letters),
            };
            let slot = self.slot(name, None);
            self.local.push((atom, slot));
            lets.push((slot, meaning));
        }
        lets
    }
}
