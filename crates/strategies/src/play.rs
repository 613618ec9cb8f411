//! What a proof says of one position, of any size.

use itertools::Itertools;
use lastmove_rules::ListFunction::{Count, Len, Max, Min, Nimsum, Sum};
use lastmove_rules::{
    Budget, Collection, Cond, Expr, Fate, Game, Item, Player, Shape, Standing, fill,
};
use lastmove_terms::Witness;
use lastmove_terms::lists::{Rules, Strategy};
use num_bigint::BigInt;

use crate::Proof;
use crate::pairings::Pairing;
use crate::table::Table;

/// The most values for each variable of an answer that are tried.
const MOST_VALUES: usize = 14;

/// A fate, and for a win the label of a winning move with the position that it leaves, if one is known.
pub type Verdict = (Fate, Option<(Option<String>, Vec<Item>)>);

/// The value of a fold that uses no bound variable. Those inside it are worked out once, and not in each turn of a loop.
fn folded(expr: &Expr, at: &[Item], budget: &Budget) -> Option<Expr> {
    let Expr::Apply(function @ (Len | Sum | Min | Max | Nimsum | Count), given) = expr else {
        return None;
    };
    let mut is_closed = true;
    expr.visit(&mut |part| is_closed &= !matches!(part, lastmove_rules::Part::Expr(Expr::Var(slot)) if *slot >= at.len() && expr.uses(*slot)));
    let mut given = is_closed.then(|| given.clone())?;
    given.iter_mut().for_each(|own| own.replace(&|own| folded(own, at, budget)));
    Expr::Apply(*function, given).eval_on(at, budget).ok()?.to_integer().map(Expr::Int)
}

fn holds(cond: &Cond, at: &[Item], budget: &Budget) -> Option<bool> {
    let mut cond = cond.clone();
    cond.replace(&|own| folded(own, at, budget));
    cond.holds_on(at, None, budget).ok()
}

fn value(expr: &Expr, at: &[Item], budget: &Budget) -> Option<BigInt> {
    let mut expr = expr.clone();
    expr.replace(&|own| folded(own, at, budget));
    expr.eval_on(at, budget).ok()?.to_integer()
}

/// A move with its label, in the slots of a formula.
type Move = (Option<String>, Vec<Item>);

impl Proof {
    fn after(&self, at: &[Item], rule: usize, values: &[BigInt], budget: &Budget) -> Option<Move> {
        let (own, (parts, others)) = (&self.rules.uses[rule], at.split_at(self.rules.parts()));
        let slots =
            parts.iter().cloned().chain(values.iter().cloned().map(Item::Number)).collect_vec();
        holds(&own.legal, &slots, budget)?.then_some(())?;
        let part = |(expr, shape): (&Expr, &Shape)| {
            let mut expr = expr.clone();
            expr.replace(&|own| folded(own, &slots, budget));
            expr.item_on(shape, &slots, budget).ok()
        };
        let named = |name: &str, factor: u64| {
            Some(
                (value(&own.labels.iter().rfind(|own| own.0 == name)?.1, &slots, budget)? * factor)
                    .to_string(),
            )
        };
        let label = self.rules.lists.moves[rule].label.as_ref().map(|own| fill(own, named));
        Some((
            label,
            own.to
                .iter()
                .zip(&self.rules.lists.shapes)
                .map(part)
                .chain(others.iter().cloned().map(Some))
                .collect::<Option<_>>()?,
        ))
    }

    fn play(&self, at: &[Item], own: &Witness, budget: &Budget) -> Option<Move> {
        self.after(
            at,
            own.rule,
            &own.values.iter().map(|own| value(own, at, budget)).collect::<Option<Vec<_>>>()?,
            budget,
        )
    }

    /// The parts in some slots, as a position.
    fn arranged(&self, at: &[Item]) -> Vec<Item> {
        let mut parts = at[..self.rules.parts()].to_vec();
        self.rules.lists.shapes.iter().zip(&mut parts).for_each(|own| own.0.arrange(own.1));
        parts
    }

    fn is_lost(&self, at: &[Item], mover: Player, budget: &Budget) -> Option<bool> {
        holds(&self.plan.reach, at, budget)?.then_some(())?;
        holds(self.plan.lost.get(mover as usize).or(self.plan.lost.first())?, at, budget)
    }

    fn leaf<'s>(
        &self,
        strategy: &'s Strategy,
        at: &[Item],
        budget: &Budget,
    ) -> Option<&'s Strategy> {
        let Strategy::If(test, both) = strategy else { return Some(strategy) };
        self.leaf(&both[usize::from(!holds(test, at, budget)?)], at, budget)
    }

    /// The fate of the first player at the start with these variables, if the proof gives it.
    pub fn start_fate(&self, point: &[Item], budget: &Budget) -> Option<Fate> {
        let parts = self.rules.lists.start_at(point, budget).ok()??;
        (self.rules.lists.standing(&parts, budget).ok()? != Standing::Absent).then_some(())?;
        let (at, starter) = ([&parts[..], point].concat(), self.rules.starter());
        let leaf = self.leaf(&self.plan.start, &at, budget)?;
        let by_formula =
            self.is_lost(&at, starter, budget).map(|own| if own { Fate::Loss } else { Fate::Win });
        by_formula.or([Fate::Win, Fate::Loss]
            .into_iter()
            .find(|&own| leaf.region(own) == Cond::Bool(true)))
    }

    /// What a strategy says of a position that it names on its way from the start.
    fn on_the_way(
        &self,
        strategy: &Strategy,
        (at, mover): (&[Item], Player),
        asked: (&[Item], Player),
        budget: &Budget,
    ) -> Option<(Fate, Option<Move>)> {
        let strategy = self.leaf(strategy, at, budget)?;
        if self.arranged(at) == asked.0 && (mover == asked.1 || !self.rules.game.partizan) {
            let fate = [Fate::Win, Fate::Loss]
                .into_iter()
                .find(|&own| strategy.region(own) == Cond::Bool(true))?;
            return Some((
                fate,
                if let Strategy::Move(own, _) = strategy {
                    self.play(at, own, budget)
                } else {
                    None
                },
            ));
        }
        let Strategy::Every(all) = strategy else { return None };
        let first = |rule: usize| {
            self.after(at, rule, &vec![1.into(); self.rules.uses[rule].names.len()], budget)
        };
        self.rules.of_player(mover).zip(all).find_map(|(rule, next)| {
            self.on_the_way(next, (&first(rule)?.1, mover.other()), asked, budget)
        })
    }

    /// The position, and its other rotations that begin where the elements of a ring change.
    fn turned(&self, at: &[Item]) -> Vec<Vec<Item>> {
        let Some(ring) =
            self.rules.lists.shapes.iter().position(|own| own.collection == Some(Collection::Ring))
        else {
            return vec![at.to_vec()];
        };
        let all = at[ring].elements();
        let edges = (0..all.len())
            .filter(|&own| all[own] != all[(own + all.len() - 1) % all.len()])
            .flat_map(|own| (0..4).map(move |by| (own + by) % all.len()));
        let turn = |first: usize| {
            [&at[..ring], &[Item::List([&all[first..], &all[..first]].concat())], &at[ring + 1..]]
                .concat()
        };
        [0].into_iter().chain(edges).unique().map(turn).collect()
    }

    /// Numbers near those of the elements or places that lack their partners, and of the partners.
    fn unmatched(&self, pairing: &Pairing, at: &[Item], budget: &Budget) -> Vec<BigInt> {
        let (table, mut all) = (Table::new(&self.rules, budget), Vec::new());
        for (over, image, is_matched) in pairing.matched(&table) {
            let shape = Shape {
                collection: Some(Collection::Row),
                arity: image.items().map(<[Expr]>::len),
                ..Shape::default()
            };
            for cell in [image, Expr::Var(pairing.scope)] {
                let cells = over
                    .clone()
                    .collect(cell, !is_matched.clone())
                    .item_on(&shape, at, budget)
                    .unwrap_or(Item::List(Vec::new()));
                for place in 0..shape.arity.unwrap_or(1) {
                    let ends = cells
                        .elements()
                        .iter()
                        .filter_map(|own| own.numbers().nth(place))
                        .minmax()
                        .into_option();
                    all.extend(
                        ends.into_iter()
                            .flat_map(|(low, high)| [low.clone(), high.clone(), low - 1, high - 1]),
                    );
                }
            }
        }
        all.into_iter().unique().take(MOST_VALUES).collect()
    }

    fn by_invariants(
        &self,
        at: &[Item],
        mover: Player,
        budget: &Budget,
    ) -> Option<(Fate, Option<Move>)> {
        let is_kept = |own: &lastmove_terms::lists::Invariant, keeper: Player, at: &[Item]| {
            (own.keeper == keeper || !self.rules.game.partizan)
                && [&self.plan.reach, &own.holds]
                    .iter()
                    .all(|own| holds(own, at, budget) == Some(true))
        };
        let turned = self.turned(at);
        let all = || {
            turned
                .iter()
                .cartesian_product(self.plan.invariants.iter().zip(&self.pairings))
                .take_while(|_| budget.check().is_ok())
        };
        if all().any(|(at, own)| is_kept(own.0, mover.other(), at)) {
            return Some((Fate::Loss, None));
        }
        all().find_map(|(at, (own, pairing))| {
            let values = self.unmatched(pairing.as_ref()?, at, budget);
            let uses = own
                .answers
                .iter()
                .map(|own| own.1.rule)
                .unique()
                .filter(|&rule| self.rules.lists.moves[rule].is_for(mover));
            let mut moves = uses.flat_map(|rule| {
                self.rules.uses[rule]
                    .names
                    .iter()
                    .map(|_| values.iter().cloned())
                    .multi_cartesian_product()
                    .map(move |own| (rule, own))
            });
            moves
                .find_map(|(rule, values)| {
                    self.after(at, rule, &values, budget)
                        .filter(|next| is_kept(own, mover, &next.1))
                })
                .map(|own| (Fate::Win, Some(own)))
        })
    }

    /// What the proof says of a position that has not ended. `point` has the variables of the start that play came from, if they are known.
    pub fn verdict(
        &self,
        (position, mover): (&[Item], Player),
        point: Option<&[Item]>,
        budget: &Budget,
    ) -> Option<Verdict> {
        match point {
            Some(point) => self.rules.lists.start_at(point, budget).ok()?.map(drop)?,
            None => self.settles_positions().then_some(())?,
        }
        let blank = vec![Item::from(0); self.rules.lists.start_shapes.len()];
        let at = [position, point.unwrap_or(&blank)].concat();
        let (fate, found) = match self.is_lost(&at, mover, budget) {
            Some(true) => (Fate::Loss, None),
            Some(false) => {
                let moves = self
                    .plan
                    .witnesses
                    .iter()
                    .filter(|own| self.rules.lists.moves[own.rule].is_for(mover));
                (
                    Fate::Win,
                    moves
                        .filter_map(|own| self.play(&at, own, budget))
                        .find(|own| self.is_lost(&own.1, mover.other(), budget) == Some(true)),
                )
            }
            None => {
                let (start, starter) = (
                    [&self.rules.lists.start_at(point?, budget).ok()??[..], point?].concat(),
                    self.rules.starter(),
                );
                (self.rules.lists.standing(&start[..position.len()], budget).ok()?
                    != Standing::Absent)
                    .then_some(())?;
                self.on_the_way(&self.plan.start, (&start, starter), (position, mover), budget)
                    .or_else(|| self.by_invariants(&at, mover, budget))?
            }
        };
        Some((fate, found.map(|own| (own.0, self.arranged(&own.1)))))
    }
}

/// Numbers that the variables of a move between two positions may be: what came and went, the places of that, and their differences.
fn changes(from: &[Item], to: &[Item]) -> Vec<BigInt> {
    let mut all: Vec<BigInt> = Vec::new();
    for (old, new) in from.iter().zip(to).filter(|own| own.0 != own.1) {
        let (these, those) = (old.elements(), new.elements());
        let first = these.iter().zip(those).take_while(|own| own.0 == own.1).count();
        let last = these[first..]
            .iter()
            .rev()
            .zip(those[first..].iter().rev())
            .take_while(|own| own.0 == own.1)
            .count();
        let mut counts = std::collections::BTreeMap::<&Item, i64>::new();
        [(these, 1), (those, -1)].into_iter().for_each(|(list, sign)| {
            list.iter().for_each(|own| *counts.entry(own).or_default() += sign)
        });
        all.extend(
            counts
                .into_iter()
                .filter(|own| own.1 != 0)
                .take(4)
                .flat_map(|own| own.0.numbers())
                .chain([old, new].into_iter().filter_map(Item::number))
                .cloned(),
        );
        all.extend([first + 1, first, these.len() - last].map(BigInt::from));
    }
    let differences = all
        .iter()
        .tuple_combinations()
        .map(|(x, y)| BigInt::from((x - y).magnitude().clone()))
        .collect_vec();
    all.into_iter().chain(differences).unique().collect()
}

/// The label of a move from one position to another, if it is found from what has changed. It runs through no list of moves.
pub fn move_between(
    game: &Game,
    (from, mover): (&[Item], Player),
    to: &[Item],
    budget: &Budget,
) -> Option<Option<String>> {
    let (proof, values) = (Proof::new(&Rules::of(game).ok()?), changes(from, to));
    let uses = proof.rules.of_player(mover).flat_map(|rule| {
        proof.rules.uses[rule]
            .names
            .iter()
            .map(|_| values.iter().cloned())
            .multi_cartesian_product()
            .map(move |own| (rule, own))
    });
    let mut moves = uses
        .take_while(|_| budget.check().is_ok())
        .filter_map(|(rule, values)| proof.after(from, rule, &values, budget));
    moves.find(|own| proof.arranged(&own.1) == to).map(|own| own.0)
}
