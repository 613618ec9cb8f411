//! The strategies that are tried for a class of starts: pairings, with or without a first move, and stealing.

use crate::fit::{Fitter, Sample};
use crate::keeping::{Games, invariant};
use crate::pairings::{Kind, Pairing};
use crate::rank::variables;
use crate::starts::{Arm, Finder, Root, shifted};
use crate::table::{Move, Slots};
use crate::{Found, Miss, stealing, tried};
use itertools::Itertools;
use lastmove_rules::Comparison::{Eq, Ge, Le};
use lastmove_rules::ListFunction::{self, Len};
use lastmove_rules::{Collection, Cond, Expr, Function, Loop};
use lastmove_terms::Witness;
use lastmove_terms::lists::{Invariant, Strategy, each, inside, member};

/// The most first moves after which a pairing is played.
const MOST_OPENINGS: usize = 4;

/// Is offered each strategy that is found, until it says that it has enough.
type Accept<'a, Finder> = &'a mut dyn FnMut(&mut Finder, Arm) -> Found<bool>;

/// A list with the same elements, which is quicker to look into.
fn unordered(list: &Expr) -> &Expr {
    match list {
        Expr::Apply(ListFunction::Sorted | ListFunction::Distinct, inner) => unordered(&inner[0]),
        _ => list,
    }
}

impl Finder<'_> {
    fn after(&mut self, root: &Root, own: &Witness) -> Found<Root> {
        let slots = [&root.parts[..], &own.values].concat();
        let parts = self.table.rules.uses[own.rule]
            .to
            .iter()
            .map(|part| part.substitute(&slots, self.table.scope()))
            .collect();
        let samples = root
            .samples
            .iter()
            .map(|at| Some(self.table.play(at, own)?.to))
            .collect::<Option<_>>()
            .ok_or(Miss::Open)?;
        Ok(Root { parts, mover: root.mover.other(), samples })
    }

    /// Formulas for first moves, each of which is among the `good` ones at every sample.
    fn openings(
        &self,
        root: &Root,
        good: Vec<Vec<Move>>,
        pairing: Option<&Pairing>,
    ) -> Found<Vec<Witness>> {
        let (table, parts) = (&self.table, self.table.rules.parts());
        let rows = self
            .bounds
            .lengths
            .iter()
            .zip(&table.shapes)
            .filter(|own| own.1.collection.is_some_and(Collection::is_ordered));
        let rows = rows.flat_map(|own| (1..=3).map(|first| [Some(first.into()), own.0[1].clone()]));
        let ends = self
            .bounds
            .numbers
            .iter()
            .flatten()
            .cloned()
            .chain(rows)
            .chain(variables(table).into_iter().map(|own| [Some(1.into()), Some(own)]))
            .collect_vec();
        let sums = ends
            .iter()
            .filter_map(|[low, high]| Some(low.clone()? + high.clone()?))
            .cartesian_product([0, -1, 1, -2]);
        let middles =
            sums.map(|(sum, by)| Expr::call(Function::Floor, [(sum + by).collected() / 2]));
        let tokens = (0..parts)
            .filter(|&own| table.shapes[own].is_number())
            .map(|own| root.parts[own].clone())
            .collect_vec();
        let images = pairing.into_iter().flat_map(|own| {
            tokens.windows(own.image.len()).flat_map(|cell| own.of(cell, table.scope()))
        });
        let terms = ends
            .iter()
            .flatten()
            .flatten()
            .cloned()
            .chain([1, 2].map(Expr::from))
            .chain(middles)
            .chain(images)
            .chain(variables(table).into_iter().map(|own| own - 1))
            .collect_vec();
        let pool = |rule: usize, _: usize| {
            terms
                .iter()
                .map(|own| inside(own, table.scope(), table.rules.uses[rule].names.len()))
                .collect()
        };
        let samples = root
            .samples
            .iter()
            .cloned()
            .zip(good)
            .map(|(slots, good)| Sample { slots, good })
            .collect_vec();
        Ok(Fitter::new(table.rules, (&samples, &table.shapes), &pool, table.budget)?.single())
    }

    /// What may stay true beside the symmetry: bounds, and that what has been taken or put stays so.
    fn lasting(&self, root: &Root, pairing: &Pairing) -> Vec<Cond> {
        let (table, scope, cell) = (&self.table, self.table.scope(), Expr::Var(self.table.scope()));
        let mut all = Vec::new();
        for (part, shape) in table
            .shapes
            .iter()
            .enumerate()
            .take(table.rules.parts())
            .filter(|own| table.rules.lists.moves.iter().any(|rule| rule.changes(own.0)))
        {
            let (list, first) = (Expr::Var(part), root.parts[part].clone());
            match (shape.collection, &pairing.kind) {
                (Some(Collection::Set), _) => {
                    let within = |own: &Expr, other: &Expr| {
                        Cond::Over(
                            true,
                            each(shape, own.clone(), scope).0.into(),
                            member(cell.clone(), inside(unordered(other), scope, 1)).into(),
                        )
                    };
                    all.extend([within(&list, &first), within(&first, &list)]);
                }
                (Some(_), Kind::Places(_)) if shape.arity.is_none() => {
                    let places = Loop::new("i", scope, Expr::interval(1, list.clone().apply(Len)));
                    all.push(list.clone().apply(Len).is(Eq, first.clone().apply(Len)));
                    all.extend([Le, Ge].map(|how| {
                        Cond::Over(
                            true,
                            places.clone().into(),
                            list.clone()
                                .at(cell.clone())
                                .is(how, inside(&first, scope, 1).at(cell.clone()))
                                .into(),
                        )
                    }));
                }
                (None, _) if shape.is_number() => all.extend(
                    [Le, Ge]
                        .into_iter()
                        .cartesian_product(1..=2)
                        .map(|(how, end)| list.clone().is(how, end)),
                ),
                _ => {}
            }
            all.extend(self.bounds.of(table, part).into_iter().filter(|_| {
                shape.collection == Some(Collection::Set) || shape.collection.is_none()
            }));
        }
        all
    }

    /// The invariant with which the player who has just moved keeps to a pairing, if play bears that out.
    fn keep(&mut self, root: &Root, pairing: &Pairing, is_exempt: bool) -> Found<Invariant> {
        let symmetric = pairing.symmetric(&self.table, is_exempt.then_some(&root.parts));
        let (mut own, mut games) =
            (invariant(root.mover.other(), symmetric.clone()), Games::default());
        own.relation = self.only.as_ref().map_or(own.relation, |only| only.relation(&self.table));
        for (seed, start) in (0..3).cartesian_product(root.samples.iter().enumerate()) {
            games.play(&mut self.table, &own, start.1, 10 * seed + start.0 as u64)?;
        }
        let mut lasting = self.lasting(root, pairing);
        lasting.retain(|own| games.kept.iter().all(|at| self.table.holds(own, at)));
        // The symmetry rules out most positions quickly, but a row must have its length first.
        lasting.insert(if pairing.kind == Kind::Elements { 0 } else { lasting.len() }, symmetric);
        own.holds = Cond::all(lasting);
        games.fitted(&self.table, own, Some(pairing))
    }

    /// A few first moves after which the position is symmetric, or else is exempt from that.
    fn entries(&mut self, root: &Root, pairing: &Pairing, is_exempt: bool) -> Found<Vec<Witness>> {
        let (symmetric, mut good) = (pairing.symmetric(&self.table, None), Vec::<Vec<Move>>::new());
        for at in &root.samples {
            good.push(
                self.table
                    .moves(at, root.mover)?
                    .iter()
                    .filter(|own| is_exempt != self.table.holds(&symmetric, &own.to))
                    .cloned()
                    .collect(),
            );
        }
        let all = self.openings(root, good.clone(), Some(pairing))?;
        if all.len() <= MOST_OPENINGS {
            return Ok(all);
        }
        for (at, moves) in root.samples.iter().zip(&mut good).take(2) {
            for own in std::mem::take(moves) {
                let opening = Witness {
                    rule: own.rule,
                    values: own.values.iter().map(|&own| own.into()).collect(),
                };
                let next =
                    self.after(&Root { samples: vec![at.clone()], ..root.clone() }, &opening)?;
                let holds = pairing.symmetric(&self.table, is_exempt.then_some(&next.parts));
                moves.extend(
                    tried(Games::default().play(
                        &mut self.table,
                        &invariant(root.mover, holds),
                        &own.to,
                        0,
                    ))?
                    .map(|()| own.clone()),
                );
            }
            if moves.is_empty() {
                return Ok(Vec::new());
            }
        }
        Ok(self.openings(root, good, Some(pairing))?.into_iter().take(MOST_OPENINGS).collect())
    }

    /// The ways in which the mover loses to a pairing, or wins by a move and then by the pairing. Each goes to `accept`, until that takes one.
    pub fn by_pairing(
        &mut self,
        root: &Root,
        opens: bool,
        accept: Accept<'_, Self>,
    ) -> Found<bool> {
        let pairings = self
            .only
            .clone()
            .map_or_else(|| Pairing::all(&self.table, &self.bounds, &root.parts), |own| vec![own]);
        for (is_exempt, pairing) in [false, true].into_iter().cartesian_product(&pairings) {
            let symmetric = pairing.symmetric(&self.table, None);
            let is_symmetric = root.samples.iter().all(|own| self.table.holds(&symmetric, own));
            let mut ways = Vec::from_iter((is_symmetric && !is_exempt && !opens).then_some(None));
            let may_be_exempt = self.only.is_none()
                && pairing.kind == Kind::Elements
                && root
                    .samples
                    .iter()
                    .all(|at| pairing.parts.iter().all(|own| at[own[0]].elements().is_empty()));
            if (!is_exempt || may_be_exempt && pairing.reflects.is_none())
                && !(self.only.is_some() && is_symmetric)
            {
                ways.extend(self.entries(root, pairing, is_exempt)?.into_iter().map(Some));
            }
            for opening in ways {
                let next =
                    opening.as_ref().map_or(Ok(root.clone()), |own| self.after(root, own))?;
                let Some(own) = tried(self.keep(&next, pairing, is_exempt))? else { continue };
                let strategy = opening
                    .into_iter()
                    .fold(Strategy::Keep(0), |next, own| Strategy::Move(own, next.into()));
                if accept(self, (strategy, vec![(own, Some(pairing.clone()))]))? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    pub fn by_stealing(&mut self, root: &Root, accept: Accept<'_, Self>) -> Found<bool> {
        let game = &self.table.rules.game;
        for with_shadow in [false, true]
            .into_iter()
            .filter(|_| !game.partizan && !game.has_drawn_ending() && self.only.is_none())
            .collect_vec()
        {
            let some = |own: &Slots| {
                stealing::openings(&mut self.table, own, with_shadow)
                    .and_then(|all| if all.is_empty() { Err(Miss::Open) } else { Ok(all) })
            };
            let Some(good) = tried(root.samples.iter().map(some).collect::<Found<_>>())? else {
                continue;
            };
            for opening in self.openings(root, good, None)?.into_iter().take(2) {
                let next = self.after(root, &opening)?;
                let own = stealing::stealing(
                    &mut self.table,
                    opening,
                    &root.samples,
                    with_shadow.then_some((&self.bounds, [&root.parts, &next.parts])),
                );
                if let Some(own) = tried(own)?
                    && accept(self, (Strategy::Steal(own.into()), Vec::new()))?
                {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// The mover loses if, on a ring that is all alike, each rule at the first place is answered by an opening.
    pub fn by_answering(&mut self, root: &Root, accept: Accept<'_, Self>) -> Found<bool> {
        let rules = self.table.rules;
        let is_on_ring = |rule: usize| {
            matches!(&rules.lists.moves[rule].arrows[..], [only] if self.table.shapes[only.part].collection == Some(Collection::Ring))
                && rules.uses[rule].names.len() == 1
        };
        if self.only.is_some() || !rules.of_player(root.mover).all(is_on_ring) {
            return Ok(false);
        }
        let (mut all, mut invariants) = (Vec::new(), Vec::new());
        for rule in rules.of_player(root.mover) {
            let Some(next) = tried(self.after(root, &Witness { rule, values: vec![1.into()] }))?
            else {
                return Ok(false);
            };
            let mut take = |_: &mut Self, (strategy, own): Arm| {
                all.push(shifted(strategy, invariants.len()));
                invariants.extend(own);
                Ok(true)
            };
            if !self.by_pairing(&next, true, &mut take)? {
                return Ok(false);
            }
        }
        accept(self, (Strategy::Every(all), invariants))
    }
}
