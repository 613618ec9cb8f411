//! Play on small positions, with each move as the values of its rule's variables.

use std::rc::Rc;

use itertools::Itertools;
use lastmove_lists::{Examples, Limits, each_in_box, sample, size_of_box};
use lastmove_rules::{Budget, Collection, Cond, Expr, Fate, Item, Player, Shape};
use lastmove_terms::Witness;
use lastmove_terms::lists::{Rules, identity};
use num_traits::ToPrimitive;
use rustc_hash::FxHashMap;

use crate::{Found, Miss};

/// The parts of a position, and the variables of the start.
pub(crate) type Slots = Vec<Item>;

/// The most values of the variables that are tried in one position, and the most elements of a list.
const MOST_TRIED: usize = 20_000;
const LONGEST: usize = 400;

/// A legal use of a rule.
#[derive(Clone, Debug)]
pub(crate) struct Move {
    pub rule: usize,
    pub values: Vec<i64>,
    pub to: Slots,
}

pub(crate) struct Table<'a> {
    pub rules: &'a Rules,
    pub budget: &'a Budget,
    pub shapes: Vec<Shape>,
    here: Examples,
    /// For the slots of each rule.
    using: Vec<Examples>,
    known: FxHashMap<(Slots, Player), Rc<[Move]>>,
}

pub(crate) fn numbers(values: &[i64]) -> Vec<Item> {
    values.iter().map(|&own| own.into()).collect()
}

impl<'a> Table<'a> {
    pub fn new(rules: &'a Rules, budget: &'a Budget) -> Table<'a> {
        let shapes = rules.variables(None).1;
        let using = rules.uses.iter().map(|own| {
            Examples::new(
                &[rules.lists.shapes.clone(), vec![Shape::default(); own.names.len()]].concat(),
                budget,
            )
        });
        Table {
            rules,
            budget,
            here: Examples::new(&shapes, budget),
            using: using.collect(),
            shapes,
            known: FxHashMap::default(),
        }
    }

    /// How many slots a formula has.
    pub fn scope(&self) -> usize {
        self.shapes.len()
    }

    /// A condition of the rules, in the slots of a formula.
    pub fn stated(&self, cond: &Cond) -> Cond {
        cond.substitute(&identity(self.rules.parts()), self.scope())
    }

    pub fn holds(&mut self, cond: &Cond, at: &[Item]) -> bool {
        self.here.holds(cond, at) == Some(true)
    }

    /// The values of each term at each position, if it has them all.
    pub fn values<'s>(
        &mut self,
        terms: &[Expr],
        at: impl IntoIterator<Item = &'s Slots>,
    ) -> Found<Vec<Option<Vec<i64>>>> {
        Ok(self.here.values(
            &terms.iter().collect_vec(),
            &at.into_iter().map(Vec::as_slice).collect_vec(),
        )?)
    }

    /// What an ending gives the mover, if one holds.
    pub fn ended(&mut self, at: &[Item], mover: Player) -> Option<Fate> {
        let rules = self.rules;
        rules
            .lists
            .endings
            .iter()
            .find(|own| self.holds(&self.stated(&own.when), at))
            .map(|own| own.verdict.fate(mover))
    }

    /// The position that these expressions give.
    pub fn position(&self, parts: &[Expr], slots: &[Item]) -> Option<Vec<Item>> {
        let part = |(expr, shape): (&Expr, &Shape)| match expr {
            Expr::Var(slot) => slots.get(*slot).cloned(),
            _ => expr
                .item_on(shape, slots, self.budget)
                .ok()
                .filter(|own| own.elements().len() <= LONGEST),
        };
        parts.iter().zip(&self.shapes).map(part).collect()
    }

    /// The move with these values, if it is one.
    pub fn after(&mut self, at: &[Item], rule: usize, values: &[i64]) -> Option<Move> {
        let (own, (parts, others)) = (&self.rules.uses[rule], at.split_at(self.rules.parts()));
        let slots = [parts, &numbers(values)].concat();
        self.using[rule].holds(&own.legal, &slots)?.then_some(())?;
        Some(Move {
            rule,
            values: values.to_vec(),
            to: [&self.position(&own.to, &slots)?, others].concat(),
        })
    }

    /// The move that a witness names, if it is one.
    pub fn play(&mut self, at: &Slots, witness: &Witness) -> Option<Move> {
        let values = self
            .values(&witness.values, [at])
            .ok()?
            .into_iter()
            .map(|own| Some(own?[0]))
            .collect::<Option<Vec<_>>>()?;
        self.after(at, witness.rule, &values)
    }

    /// All moves of a player from a position that has not ended.
    pub fn moves(&mut self, at: &Slots, mover: Player) -> Found<Rc<[Move]>> {
        let (rules, row) =
            (self.rules, Shape { collection: Some(Collection::Row), ..Shape::default() });
        let key = (at.clone(), if rules.game.partizan { mover } else { Player::Left });
        if let Some(known) = self.known.get(&key) {
            return Ok(known.clone());
        }
        let mut all = Vec::new();
        for rule in rules.of_player(mover) {
            let mut choices = vec![Vec::new()];
            for domain in &rules.uses[rule].domains {
                let longer = |values: &Vec<i64>| {
                    let list = domain.item_on(
                        &row,
                        &[&at[..rules.parts()], &numbers(values)].concat(),
                        self.budget,
                    );
                    list.iter()
                        .flat_map(Item::numbers)
                        .filter_map(|own| Some([&values[..], &[own.to_i64()?]].concat()))
                        .collect_vec()
                };
                choices = choices.iter().flat_map(longer).take(MOST_TRIED).collect();
                (choices.len() < MOST_TRIED).then_some(()).ok_or(Miss::Open)?;
            }
            all.extend(choices.iter().filter_map(|own| self.after(at, rule, own)));
        }
        self.budget.check()?;
        if self.known.len() > 2_000 {
            self.known.clear();
        }
        Ok(self.known.entry(key).or_insert(all.into()).clone())
    }

    /// The start with these values of its variables, if there is one.
    pub fn start(&mut self, point: &[i64]) -> Option<Slots> {
        let (lists, point) = (&self.rules.lists, numbers(point));
        let start = [lists.start_at(&point, self.budget).ok()??, point].concat();
        (start.iter().all(|own| own.elements().len() <= LONGEST)
            && self.holds(&self.stated(&lists.exists), &start))
        .then_some(start)
    }

    /// Some starts in which one variable is much larger than the others.
    pub fn larger_starts(&mut self) -> Vec<Slots> {
        let points = self
            .rules
            .lists
            .start_shapes
            .iter()
            .map(|_| [1, 4, 15])
            .multi_cartesian_product()
            .take(27)
            .collect_vec();
        points.iter().filter_map(|own| self.start(own)).collect()
    }

    /// Positions that exist: those of a small box, and about so many larger ones.
    pub fn samples(&mut self, count: usize) -> Vec<Slots> {
        let (rules, mut random, mut all) = (self.rules, fastrand::Rng::with_seed(0), Vec::new());
        let (shapes, constant) = (
            &rules.lists.shapes,
            rules
                .game
                .numerals()
                .into_iter()
                .filter(|own| *own < 40)
                .max()
                .unwrap_or(0)
                .unsigned_abs(),
        );
        let boxes = [(4, 4), (3, 3), (2, 3), (2, 2), (1, 2), (1, 1)]
            .map(|(max, length)| Limits { max, length });
        if let Some(limits) =
            boxes.into_iter().find(|own| size_of_box(shapes, *own) <= count as f64)
        {
            let _ = each_in_box(shapes, limits, &mut |own| {
                all.push(own.to_vec());
                std::ops::ControlFlow::Continue(())
            });
        }
        let limits = [(3, 7), (6, 4), (7 + constant, 5), (12 + constant, 3), (2, 9), (5, 6)]
            .map(|(max, length)| Limits { max, length });
        all.extend(
            limits
                .into_iter()
                .cycle()
                .take(20 * count)
                .filter_map(|own| sample(shapes, own, &mut random)),
        );
        for (ring, at) in (0..shapes.len())
            .filter(|&own| shapes[own].collection == Some(Collection::Ring))
            .cartesian_product(0..all.len())
        {
            if let Item::List(elements) = &mut all[at][ring] {
                let by = random.usize(..=elements.len());
                elements.rotate_left(by);
            }
        }
        let blank = |own: &Shape| {
            if own.collection.is_some() {
                Item::List(Vec::new())
            } else {
                own.arity.map_or(0.into(), |arity| Item::Tuple(vec![0.into(); arity]))
            }
        };
        let (others, exists) = (
            rules.lists.start_shapes.iter().map(blank).collect_vec(),
            self.stated(&rules.lists.exists),
        );
        all.into_iter()
            .unique()
            .map(|own| [own, others.clone()].concat())
            .filter(|own| self.holds(&exists, own))
            .take(2 * count)
            .collect()
    }

    /// Positions of random games from some position, each with its mover.
    pub fn wander(
        &mut self,
        start: &Slots,
        mover: Player,
        games: u64,
    ) -> Found<Vec<(Slots, Player)>> {
        let mut all = vec![(start.clone(), mover)];
        if self.ended(start, mover).is_none() {
            all.extend(self.moves(start, mover)?.iter().map(|own| (own.to.clone(), mover.other())));
        }
        for mut random in (0..games).map(fastrand::Rng::with_seed) {
            let mut turn = all[0].clone();
            for _ in 0..40 {
                let moves = if self.ended(&turn.0, turn.1).is_none() {
                    self.moves(&turn.0, turn.1)?
                } else {
                    break;
                };
                let Some(own) = random.choice(moves.iter()) else { break };
                turn = (own.to.clone(), turn.1.other());
                all.push(turn.clone());
            }
        }
        Ok(all)
    }
}
