//! Descriptions of the lost and the drawn positions, in the shapes that proofs can use.

mod families;
mod sequences;

use itertools::Itertools;
use lastmove_rules::{Cond, Expr, Fate, Function as Builtin, Part, Player, Predicate};
use lastmove_theorem::piles::Region;

pub(crate) use self::families::mined;
pub(crate) use self::sequences::{Pairs, pairs, smallest_term};
use crate::algebra::{Algebra, Formula};
use crate::model::Model;

/// The most families that a region is split into.
const MOST_FAMILIES: usize = 14;

/// The lost positions of one mover, or the drawn ones.
#[derive(Clone, Debug)]
pub(crate) struct Set {
    pub(crate) region: Region,
    /// It is their union.
    pub(crate) families: Vec<Formula>,
    /// The same, where it is made of pairs from Beatty sequences.
    pub(crate) pairs: Option<Pairs>,
    /// A formula that the prover can decide, if it is not the one that the theorem came with.
    pub(crate) formula: Option<Cond>,
}

impl Set {
    pub(crate) fn new(region: Region, formula: &Formula) -> Set {
        Set { region, families: formula.disjuncts(), pairs: None, formula: None }
    }

    pub(crate) fn union(&self) -> Formula {
        Formula::any(self.families.clone())
    }

    /// The set of a condition on the piles.
    pub(crate) fn of(
        algebra: &mut Algebra<'_>,
        model: &Model<'_>,
        region: Region,
        cond: &Cond,
    ) -> Option<Set> {
        let formula = algebra.formula(&in_one_base(cond), &model.slots())?;
        let is_short = formula.disjuncts().len() <= MOST_FAMILIES;
        Some(Set {
            families: if is_short { formula.disjuncts() } else { vec![formula.clone()] },
            ..Set::new(region, &formula)
        })
    }
}

/// Where powers of `b` and of `b²` both occur, the latter are those with an even valuation.
fn in_one_base(cond: &Cond) -> Cond {
    let mut bases = Vec::new();
    cond.visit(&mut |part| {
        if let Part::Cond(Cond::Test(Predicate::Power, given))
        | Part::Expr(Expr::Call(Builtin::Valuation, given)) = part
            && let Expr::Int(base) = &given[1]
        {
            bases.push(base.clone());
        }
    });
    fn rewritten(cond: &Cond, bases: &[num_bigint::BigInt]) -> Cond {
        let each = |parts: &[Cond]| parts.iter().map(|part| rewritten(part, bases)).collect_vec();
        match cond {
            Cond::And(parts) => Cond::all(each(parts)),
            Cond::Or(parts) => Cond::any(each(parts)),
            Cond::Not(inner) => !rewritten(inner, bases),
            Cond::Test(Predicate::Power, given) => {
                match bases.iter().find(|&base| given[1] == (base * base).into()) {
                    Some(base) if !matches!(given[0], Expr::Div(..)) => {
                        let given = vec![given[0].clone(), base.clone().into()];
                        let is_even = Cond::Test(
                            Predicate::Even,
                            vec![Expr::Call(Builtin::Valuation, given.clone())],
                        );
                        Cond::all([Cond::Test(Predicate::Power, given), is_even])
                    }
                    _ => cond.clone(),
                }
            }
            _ => cond.clone(),
        }
    }
    rewritten(cond, &bases)
}

/// The set of a mover with a fate, if there is one.
pub(crate) fn find(sets: &[Set], mover: Option<Player>, fate: Fate) -> Option<&Set> {
    sets.iter().find(|own| own.region == Region { mover, fate })
}
