//! What the formulas of a case force.

use super::{Case, Closed, Node, Search};
use crate::simplex::{Conflict, Literal, Reasons};
use crate::{Open, Tree};
use lastmove_terms::Polynomial;
use num_bigint::BigUint;
use std::rc::Rc;

impl Search<'_> {
    pub(super) fn assert(
        &self,
        case: &mut Case,
        literal: Literal,
        reasons: Reasons,
    ) -> Result<(), Open> {
        let (form, terms) = &self.forms[literal.form as usize];
        let mut new: Vec<u32> = form.terms().flat_map(|term| term.0).copied().collect();
        while let Some(number) = new.pop() {
            let (atom, generation) = (
                self.terms.atom(number),
                self.generations.get(&number).copied().unwrap_or(case.generation),
            );
            if case.atoms.insert(number, generation).is_none() {
                case.meanings
                    .extend(crate::lists::meaning(self.terms, number).map(|own| (own, generation)));
                new.extend(atom.given.iter().flat_map(Polynomial::terms).flat_map(|term| term.0));
            }
        }
        case.simplex.assert(literal, terms, reasons)
    }

    /// Asserts what a formula that is not known to be false forces, and says whether any was new.
    pub(super) fn force(
        &self,
        case: &mut Case,
        node: &Node,
        reasons: &Reasons,
    ) -> Result<bool, Open> {
        match node {
            Node::Literal(literal)
                if case.simplex.knows(*literal).or(case.simplex.knows(!*literal)).is_some() =>
            {
                Ok(false)
            }
            Node::Literal(literal) => self.assert(case, *literal, reasons.clone()).map(|()| true),
            Node::All(parts) => parts
                .iter()
                .try_fold(false, |is_new, part| Ok(self.force(case, part, reasons)? | is_new)),
            Node::Any(parts) => {
                let mut left =
                    (0..parts.len()).filter(|&index| !case.denies(&parts[index], &mut None));
                let (Some(only), None) = (left.next(), left.next()) else { return Ok(false) };
                let mut all = BigUint::clone(reasons);
                (0..parts.len())
                    .filter(|&index| index != only)
                    .for_each(|index| _ = case.denies(&parts[index], &mut Some(&mut all)));
                self.force(case, &parts[only], &Rc::new(all))
            }
        }
    }

    pub(super) fn sum(&self, conflict: Conflict) -> Closed {
        let reasons = conflict.iter().fold(BigUint::ZERO, |all, own| all | &*own.2);
        Closed {
            tree: Tree::Sum(
                conflict.into_iter().map(|own| (own.0, self.polynomial(own.1))).collect(),
            ),
            reasons,
        }
    }

    /// Draws the consequences, and closes the case if they contradict each other.
    pub(super) fn propagate(&self, case: &mut Case) -> Result<Option<Closed>, Open> {
        let (mut formulas, mut is_new) = (std::mem::take(&mut case.formulas), true);
        while std::mem::take(&mut is_new) {
            self.meter.spend(20 * formulas.len())?;
            for (node, reasons) in &formulas {
                if case.denies(node, &mut None) {
                    let mut reasons = BigUint::clone(reasons);
                    case.denies(node, &mut Some(&mut reasons));
                    return Ok(Some(Closed { tree: Tree::Clash, reasons }));
                }
                is_new |= self.force(case, node, reasons)?;
            }
        }
        formulas.retain(|own| !case.affirms(&own.0));
        case.formulas = formulas;
        Ok(case.simplex.solve(self.meter)?.map(|conflict| self.sum(conflict)))
    }
}
