//! The rules of a pile game, as formulas.

use itertools::Itertools;
use lastmove_rules::{Comparison, Expr, Game, Move, Piles, Player, Stop, Verdict};
use lastmove_theorem::written::Source;
use num_traits::ToPrimitive;

use crate::algebra::{Algebra, AtomId, Form, Formula, Ratio};
use crate::samples::{self, Samples};
use crate::search::Context;

/// A move of the rules or, if its result has a `min`, a `max` or an `if` of the position, one case of that.
#[derive(Clone)]
pub(crate) struct Rule {
    /// Its place among the game's moves.
    pub(crate) written: usize,
    pub(crate) mover: Option<Player>,
    pub(crate) binders: Vec<AtomId>,
    /// The ranges of the variables, and the rule's condition.
    pub(crate) limits: Formula,
    /// Those, and that the new position exists.
    pub(crate) legal: Formula,
    /// The same, less what plainly follows from the rest.
    pub(crate) needs: Formula,
    pub(crate) target: Vec<Form>,
}

/// The most positions that a reader is asked to go through, and the largest pile among them.
pub(crate) const MOST_POSITIONS: usize = 30;
pub(crate) const LARGEST_LISTED: i64 = 40;
const MOST_TERMS: usize = 16;

pub(crate) struct Model<'a> {
    pub(crate) game: &'a Game,
    pub(crate) written: &'a Piles,
    pub(crate) piles: Vec<AtomId>,
    pub(crate) exists: Formula,
    /// Each ending as it is written.
    pub(crate) endings: Vec<(Formula, Verdict)>,
    /// That none holds.
    pub(crate) open: Formula,
    pub(crate) rules: Vec<Rule>,
    pub(crate) bounds: Vec<Option<i64>>,
    pub(crate) constants: Vec<i64>,
}

impl Rule {
    pub(crate) fn is_for(&self, mover: Option<Player>) -> bool {
        self.mover.is_none() || self.mover == mover
    }
}

impl<'a> Model<'a> {
    pub(crate) fn new(algebra: &mut Algebra<'_>, game: &'a Game) -> Option<Model<'a>> {
        let written = game.piles()?;
        let piles = written.names.iter().map(|name| algebra.variable(name)).collect_vec();
        let bounds = written
            .bounds()
            .iter()
            .map(|own| own.as_ref()?.to_i32().map(|own| i64::from(own).max(0)))
            .collect();
        let parameters = game.params.iter().filter_map(|own| own.1.to_i64());
        let constants = game.numerals().into_iter().chain(parameters).sorted().dedup().collect();
        let (exists, open) = (Formula::truth(true), Formula::truth(true));
        let mut model = Model {
            game,
            written,
            piles,
            exists,
            endings: Vec::new(),
            open,
            rules: Vec::new(),
            bounds,
            constants,
        };
        let (slots, here) = (model.slots(), model.here());
        let natural = here.iter().map(|pile| algebra.at_least(pile, 0)).collect_vec();
        algebra.tacit.extend(natural.iter().flat_map(Formula::facts));
        model.exists =
            Formula::all([algebra.formula(&written.exists, &slots)?].into_iter().chain(natural));
        model.exists = plainer(algebra, &model.exists, &Formula::truth(true)).ok()?;
        for ending in &written.endings {
            let when = algebra.formula(&ending.when, &slots)?;
            model.open = Formula::all([model.open, algebra.not(&when)]);
            model.endings.push((when, ending.verdict));
        }
        for (at, rule) in written.moves.iter().enumerate() {
            let cases = model.rules(algebra, at, rule)?;
            model.rules.extend(cases);
        }
        Some(model)
    }

    fn rules(&self, algebra: &mut Algebra<'_>, written: usize, rule: &Move) -> Option<Vec<Rule>> {
        let (mut slots, mut binders, mut limits) = (self.slots(), Vec::new(), Vec::new());
        for binder in &rule.binders {
            binders.push(algebra.variable(&binder.name));
            slots.extend(binders.last().map(|&own| Ratio::from(Form::atom(own))));
            // A range speaks only of the slots before its variable, but may bind the same slot.
            let mut range = binder.range.clone();
            let before = (0..binder.var).map(Expr::Var).collect_vec();
            range
                .exprs_mut()
                .into_iter()
                .for_each(|end| *end = end.substitute(&before, slots.len()));
            limits.push(algebra.within(&Expr::Var(binder.var), &range, &slots)?);
        }
        limits.push(algebra.formula(&rule.guard, &slots)?);
        let target = rule
            .target
            .iter()
            .map(|pile| algebra.integer(pile, &slots))
            .collect::<Option<Vec<_>>>()?;
        let (limits, truth) = (Formula::all(limits), Formula::truth(true));
        let whole = Rule {
            written,
            mover: rule.mover,
            binders,
            limits,
            legal: truth.clone(),
            needs: truth,
            target,
        };
        let is_of_piles = |&atom: &AtomId| {
            whole.binders.iter().all(|&own| !algebra.depends(&Form::atom(atom), own))
        };
        let atoms = algebra
            .closure(whole.target.iter().flat_map(Form::atoms))
            .into_iter()
            .filter(is_of_piles)
            .collect_vec();
        let Some((atom, cases)) =
            atoms.into_iter().find_map(|atom| Some((atom, algebra.branches(atom)?)))
        else {
            return self.completed(algebra, whole).map(|own| vec![own]);
        };
        let case = |(when, value): (Formula, Form)| {
            let chosen = [(atom, value)];
            let limits = Formula::all([when, algebra.with(&whole.limits, &chosen)]);
            let target = algebra.forms_with(&whole.target, &chosen);
            self.completed(algebra, Rule { limits, target, ..whole.clone() })
        };
        cases.into_iter().map(case).collect()
    }

    /// Adds what it takes for the new position to exist.
    fn completed(&self, algebra: &mut Algebra<'_>, rule: Rule) -> Option<Rule> {
        let (limits, exists) = (&rule.limits, algebra.with(&self.exists, &self.at(&rule.target)));
        let is_new = |algebra: &Algebra<'_>, part: &Formula| {
            let known = limits.units().into_iter().chain(self.exists.units());
            part.as_fact().is_none_or(|fact| {
                known.into_iter().all(|own| algebra.normal(own) != algebra.normal(fact))
            })
        };
        let legal = Formula::all(
            [limits.clone()]
                .into_iter()
                .chain(exists.conjuncts().into_iter().filter(|own| is_new(algebra, own))),
        );
        let needs = plainer(algebra, &legal, &self.exists).ok()?;
        Some(Rule { legal, needs, ..rule })
    }

    pub(crate) fn here(&self) -> Vec<Form> {
        self.piles.iter().copied().map(Form::atom).collect()
    }

    pub(crate) fn slots(&self) -> Vec<Ratio> {
        self.here().into_iter().map(Ratio::from).collect()
    }

    /// What makes a formula speak of another position.
    pub(crate) fn at(&self, position: &[Form]) -> Vec<(AtomId, Form)> {
        self.piles.iter().copied().zip(position.iter().cloned()).collect()
    }

    /// The players to move whose fates may differ.
    pub(crate) fn movers(&self) -> Vec<Option<Player>> {
        if self.game.partizan { Player::BOTH.map(Some).into() } else { vec![None] }
    }

    /// That the position exists, and the game goes on.
    pub(crate) fn playing(&self) -> Context {
        let mut context = Context::default();
        context.assume(&self.exists, Source::Rules);
        context.assume(&self.open, Source::Rules);
        context
    }

    /// The positions at which a formula holds, if it plainly bounds them and they are at most `most`.
    pub(crate) fn positions(
        &self,
        algebra: &mut Algebra<'_>,
        formula: &Formula,
        most: usize,
    ) -> Result<Option<Vec<Vec<i64>>>, Stop> {
        let (terms, mut ranges) = (formula.terms(MOST_TERMS), Vec::new());
        for pile in self.here() {
            let mut bound = 0;
            for term in &terms {
                let known = [&self.exists.units(), &term[..]].concat();
                let mut is_within = |bound: i64| match algebra
                    .compare(&pile, Comparison::Le, &Form::number(bound))
                    .as_fact()
                {
                    Some(fact) => algebra.implies(&known, fact),
                    None => Ok(false),
                };
                if terms.len() == MOST_TERMS || !is_within(LARGEST_LISTED)? {
                    return Ok(None);
                }
                while bound < LARGEST_LISTED && !is_within(bound)? {
                    bound += 1;
                }
            }
            ranges.push(0..=bound);
        }
        if ranges.iter().map(|own| (own.end() + 1) as f64).product::<f64>() > 2000.0 {
            return Ok(None);
        }
        let mut all =
            Samples::new(&self.piles, ranges.into_iter().multi_cartesian_product().collect());
        let inside = all.holds(algebra, &Formula::all([self.exists.clone(), formula.clone()]))?;
        Ok(Some(all.only(&self.piles, &inside).points).filter(|own| own.len() <= most))
    }

    /// Positions that exist: those of a box, and random ones.
    pub(crate) fn samples(
        &self,
        algebra: &Algebra<'_>,
        counts: [usize; 2],
    ) -> Result<Samples, Stop> {
        let mut all =
            Samples::new(&self.piles, samples::points(&self.bounds, &self.constants, counts));
        let exists = all.holds(algebra, &self.exists)?;
        Ok(all.only(&self.piles, &exists))
    }
}

/// A formula, less the parts that follow from one other part and what is known.
fn plainer(algebra: &mut Algebra<'_>, formula: &Formula, known: &Formula) -> Result<Formula, Stop> {
    let (mut kept, given) = (formula.conjuncts(), known.units());
    for part in formula.conjuncts().into_iter().rev() {
        let mut is_spare = known.conjuncts().contains(&part);
        let others = kept
            .iter()
            .filter(|own| **own != part)
            .filter_map(Formula::as_fact)
            .map(|own| vec![own]);
        for other in others.chain([Vec::new()]).collect_vec() {
            if let Some(fact) = part.as_fact().filter(|_| !is_spare) {
                is_spare = algebra.implies(&[&other[..], &given].concat(), fact)?;
            }
        }
        kept.retain(|own| !is_spare || *own != part);
    }
    Ok(Formula::all(kept))
}
