//! Lost positions that are pairs from Beatty sequences, or that the Zeckendorf sum of a pile tells.

use std::rc::Rc;

use itertools::Itertools;
use lastmove_rules::Comparison::{Eq, Ge, Gt, Le, Ne};
use lastmove_rules::{Binder, Cond, Expr, Function as Builtin, Predicate, Range, Stop};
use lastmove_theorem::piles::Region;
use lastmove_theorem::written::{Lemma, Source};

use super::Set;
use crate::algebra::{Algebra, Form, Formula, Function, slopes};
use crate::model::Model;
use crate::samples::{Bits, Samples};
use crate::search::Clause;

/// The pairs `(A(k) + offset, B(k) + offset)` and their mirror images, where `B(k) = A(k) + gap * k`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pairs {
    pub(crate) gap: i64,
    pub(crate) offset: i64,
}

impl Pairs {
    fn member(self, algebra: &mut Algebra<'_>, index: &Form) -> [Form; 2] {
        [false, true].map(|is_upper| {
            algebra
                .apply(Function::Beatty { gap: self.gap, is_upper }, vec![index.clone()])
                .plus(self.offset)
        })
    }

    /// That a position is the pair with this index, and that it is its mirror image.
    pub(crate) fn at(
        self,
        algebra: &mut Algebra<'_>,
        position: &[Form],
        index: &Form,
    ) -> [Formula; 2] {
        let member = self.member(algebra, index);
        [0, 1].map(|first| {
            let [x, y] =
                [0, 1].map(|pile| algebra.compare(&position[pile], Eq, &member[pile ^ first]));
            Formula::all([x, y, algebra.at_least(index, 0)])
        })
    }

    /// The index at which the first pile occurs, and that of the diagonal at or below the position.
    pub(crate) fn indices(self, algebra: &mut Algebra<'_>, position: &[Form]) -> [Form; 2] {
        let own =
            algebra.apply(Function::Index { gap: self.gap }, vec![position[0].plus(-self.offset)]);
        [own, algebra.apply(Function::Quotient(self.gap), vec![&position[1] - &position[0]])]
    }

    /// Beatty's theorem, for the first pile.
    pub(crate) fn theorem(self, algebra: &mut Algebra<'_>, position: &[Form]) -> Clause {
        let [index, _] = self.indices(algebra, position);
        let options =
            self.member(algebra, &index).map(|own| algebra.compare(&position[0], Eq, &own));
        let background = algebra.at_least(&position[0], self.offset);
        Clause { background, ..Clause::new(Source::Lemma(Lemma::Beatty), options.into()) }
    }

    /// What holds of any two positions of the set, as `both` says that these are.
    pub(crate) fn lines(
        self,
        algebra: &mut Algebra<'_>,
        [old, new]: [&[Form]; 2],
        both: &Formula,
    ) -> Vec<Rc<Clause>> {
        let [same, other] =
            [Eq, Ne].map(|how| [0, 1].map(|pile| algebra.compare(&new[pile], how, &old[pile])));
        let change = &(&new[0] - &new[1]) - &(&old[0] - &old[1]);
        let apart = [(Ge, self.gap), (Le, -self.gap)]
            .map(|own| algebra.compare(&change, own.0, &Form::number(own.1)));
        let clauses = [
            (Lemma::OneInLine, Formula::any([other[0].clone(), same[1].clone()])),
            (Lemma::OneInLine, Formula::any([other[1].clone(), same[0].clone()])),
            (Lemma::OneInDiagonal, Formula::any(apart.into_iter().chain([Formula::all(same)]))),
        ];
        let clause = |(lemma, formula): (Lemma, Formula)| {
            Clause {
                background: both.clone(),
                ..Clause::new(Source::Lemma(lemma), formula.disjuncts())
            }
            .into()
        };
        clauses.into_iter().filter(|own| !own.1.is(true)).map(clause).collect()
    }

    fn formula(self) -> Cond {
        let [x, y] = [0, 1].map(Expr::Var);
        let difference = Expr::call(Builtin::Abs, [x.clone() - y.clone()]);
        let index = if self.gap == 1 { difference } else { difference / self.gap };
        let [slope, _] = slopes(self.gap);
        let lower = (Expr::call(Builtin::Floor, [index * slope]) + self.offset).linear().to_expr();
        let is_multiple = (self.gap > 1)
            .then(|| Cond::Test(Predicate::Divides, vec![self.gap.into(), x.clone() - y.clone()]));
        Cond::all(is_multiple.into_iter().chain([Expr::call(Builtin::Min, [x, y]).is(Eq, lower)]))
    }
}

/// The set as such pairs, if the samples are.
pub(crate) fn pairs(
    algebra: &mut Algebra<'_>,
    model: &Model<'_>,
    region: Region,
    (samples, members): (&mut Samples, &Bits),
) -> Result<Option<Set>, Stop> {
    let rising = members
        .ones()
        .map(|at| &samples.points[at])
        .filter(|own| own.len() == 2 && own[0] <= own[1]);
    let Some((first, second)) = rising.sorted().next_tuple() else { return Ok(None) };
    let pairs = Pairs { gap: second[1] - second[0], offset: first[0] };
    let least = samples.points.iter().flatten().min();
    if !(1..=20).contains(&pairs.gap)
        || first[1] != first[0]
        || second[0] != first[0] + 1
        || least != Some(&pairs.offset)
    {
        return Ok(None);
    }
    let here = model.here();
    let families = [0, 1].map(|lower| {
        let index =
            algebra.apply(Function::Quotient(pairs.gap), vec![&here[1 - lower] - &here[lower]]);
        pairs.at(algebra, &here, &index)[lower].clone()
    });
    let set = Set {
        region,
        families: families.into(),
        pairs: Some(pairs),
        formula: Some(pairs.formula()),
    };
    Ok((samples.holds(algebra, &set.union())? == *members).then_some(set))
}

/// That the smallest Zeckendorf term of `x` is above `y`, or `x` is 0, in a form that automata decide:
/// the word of the floors of multiples of phi, read on from `x`, stays like its own start for long enough.
fn is_above(x: Expr, y: Expr, slot: usize) -> Cond {
    let floor = |own: Expr| Expr::call(Builtin::Floor, [own.collected() * Expr::Phi]);
    let (step, range) = (Expr::Var(slot), Range::Interval(1.into(), floor(y + 1) - 1));
    let agrees = (floor(x.clone() + step.clone()) - floor(x + 1)).is(Eq, floor(step) - 1);
    Cond::Forall(Binder { name: "j".into(), var: slot, range }.into(), agrees.into())
}

/// The set as the positions in which one pile's smallest Zeckendorf term is above another pile.
pub(crate) fn smallest_term(
    algebra: &mut Algebra<'_>,
    model: &Model<'_>,
    region: Region,
    (samples, members): (&mut Samples, &Bits),
) -> Result<Option<Set>, Stop> {
    let (here, width) = (model.here(), model.piles.len());
    for ((pile, limit), offset) in (0..width)
        .cartesian_product(0..width)
        .filter(|own| own.0 != own.1 && width <= 3)
        .cartesian_product(0..=3)
    {
        let (rest, least) = (here[pile].plus(-offset), Form::number(offset));
        let term = algebra.apply(Function::Zeckendorf, vec![rest]);
        let is_large = Formula::all([
            algebra.compare(&here[pile], Gt, &least),
            algebra.compare(&term, Gt, &here[limit]),
        ]);
        let formula = Formula::any([algebra.compare(&here[pile], Eq, &least), is_large]);
        if samples.holds(algebra, &formula)? == *members {
            let enough = (offset > 0).then(|| Expr::Var(pile).is(Ge, offset));
            let cond = Cond::all(enough.into_iter().chain([is_above(
                Expr::Var(pile) - offset,
                Expr::Var(limit),
                width,
            )]));
            return Ok(Some(Set { formula: Some(cond), ..Set::new(region, &formula) }));
        }
    }
    Ok(None)
}
