//! Strategies from the starts, for every value of their variables.
//!
//! The starts are split by the parities of the variables until one strategy serves each class. It is
//! found on a few starts of middling size. The small starts on which it fails are searched, or split off.

use itertools::Itertools;
use lastmove_lists::Solver;
use lastmove_rules::Comparison::{Eq, Ge, Le};
use lastmove_rules::ListFunction::Len;
use lastmove_rules::{Budget, Collection, Cond, Expr, Fate, Function, Game, Loop, Player, Predicate, Range, Shape};
use lastmove_terms::Witness;
use lastmove_terms::lists::{Invariant, Plan, Rules, Strategy, each, member, stored};
use num_traits::ToPrimitive;

use crate::fit::{Fitter, Sample};
use crate::keeping::{Games, invariant};
use crate::pairings::{Kind, Pairing};
use crate::rank::{Bounds, variables};
use crate::table::{Move, Slots, Table, inside};
use crate::{Found, Miss, Proof, stealing, tried};

/// How far above its least value each variable is small, and how far it is tried at all.
const SMALL: i64 = 3;
const SPAN: i64 = 13;
/// The most first moves after which a pairing is played.
const MOST_OPENINGS: usize = 4;
/// The most strategies for one class that go to the prover.
const MOST_PROOFS: usize = 3;

/// Some starts.
#[derive(Clone, Default)]
pub(crate) struct Class {
    /// The conditions that tell them, each with whether it holds.
    tests: Vec<(Cond, bool)>,
    /// The first variable whose parity is open.
    split: usize,
}

/// A position that play from the starts of a class comes to.
#[derive(Clone)]
struct Root {
    /// Its parts, in terms of the start's variables.
    parts: Vec<Expr>,
    mover: Player,
    /// The same at some starts.
    samples: Vec<Slots>,
}

/// A strategy with the invariants that it adds.
type Arm = (Strategy, Vec<(Invariant, Option<Pairing>)>);

pub(crate) struct Finder<'a> {
    pub table: Table<'a>,
    pub proof: Proof,
    /// The starts that are looked at, with the values of their variables: the small ones first.
    pub starts: Vec<(Vec<i64>, Slots)>,
    least: Vec<i64>,
    pub bounds: Bounds,
    /// The starts, and the positions of some games.
    pub games: Vec<(Slots, Player)>,
    /// The only pairing that may be used, and then only as it stands, if a user has given one.
    pub only: Option<Pairing>,
}

impl Class {
    fn with(&self, test: Cond, holds: bool) -> Class {
        Class { tests: [&self.tests[..], &[(test, holds)]].concat(), ..*self }
    }

    fn cond(&self) -> Cond {
        Cond::all(self.tests.iter().map(|(test, holds)| if *holds { test.clone() } else { !test.clone() }))
    }

    /// The strategy that is this one for the class, and claims nothing of other starts.
    fn alone(&self, strategy: Strategy) -> Strategy {
        self.tests.iter().rev().fold(strategy, |own, (test, holds)| Strategy::If(test.clone(), if *holds { [own, Strategy::Open] } else { [Strategy::Open, own] }.into()))
    }
}

impl<'a> Finder<'a> {
    /// Looks at some starts, and proves that play from all of them ends.
    pub fn new(rules: &'a Rules, within_reach: bool, budget: &'a Budget) -> Found<Finder<'a>> {
        let start = rules.lists.start.as_ref().filter(|own| own.binders.len() <= 3 && rules.lists.start_shapes.iter().all(Shape::is_number));
        let start = start.filter(|_| !rules.game.has_two_starts()).ok_or(Miss::Beyond("starts that are not a family of up to three numbers with one player to move"))?;
        let low = |range: &Range| range.exprs().first().and_then(|own| own.eval(&[], budget).ok()?.floor().to_i64()).unwrap_or(0);
        let (least, mut table) = (start.binders.iter().map(|own| low(&own.range)).collect_vec(), Table::new(rules, budget));
        let span = if least.len() > 1 { SPAN / 2 + 1 } else { SPAN };
        let points = least.iter().map(|&own| own..own + span).multi_cartesian_product().sorted_by_key(|own| own.iter().sum::<i64>());
        let starts = points.filter_map(|own| Some((own.clone(), table.start(&own)?))).collect_vec();
        let mut finder = Finder { table, proof: Proof::new(rules), starts, least, bounds: Bounds::default(), games: Vec::new(), only: None };
        let (mover, samples) = (finder.starter(), finder.samples(&Class::default(), 4));
        let games = samples.iter().map(|own| finder.table.wander(own, mover, 3)).collect::<Found<Vec<_>>>()?;
        finder.bounds = Bounds::new(&finder.table, &games);
        finder.games = finder.starts.iter().take(6).map(|own| (own.1.clone(), mover)).chain(games.concat()).collect();
        finder.proof.ends_from_starts(&mut finder.table, &finder.bounds, &finder.games, within_reach)?;
        Ok(finder)
    }

    pub fn starter(&self) -> Player {
        self.table.rules.game.starter.unwrap_or(Player::Left)
    }

    fn members(&mut self, class: &Class) -> Vec<(Vec<i64>, Slots)> {
        let cond = class.cond();
        self.starts.iter().filter(|own| self.table.holds(&cond, &own.1)).cloned().collect()
    }

    /// Some starts of a class that are not small, and differ in each variable if they can.
    fn samples(&mut self, class: &Class, count: usize) -> Vec<Slots> {
        let members = self.members(class);
        let smallness = |point: &[i64]| point.iter().zip(&self.least).filter(|own| *own.0 < own.1.max(&1) + SMALL - 1).count();
        let least = members.iter().map(|own| smallness(&own.0)).min();
        members.iter().filter(|own| Some(smallness(&own.0)) == least).take(count).map(|own| own.1.clone()).collect()
    }

    fn root(&mut self, class: &Class) -> Root {
        let (table, variables) = (&self.table, variables(&self.table));
        let parts = table.rules.lists.start.iter().flat_map(|own| &own.target).zip(&table.shapes).map(|(own, shape)| stored(shape, own.substitute(&variables, table.scope()), table.scope()));
        Root { parts: parts.collect(), mover: self.starter(), samples: self.samples(class, if self.least.len() > 1 { 4 } else { 3 }) }
    }

    fn after(&mut self, root: &Root, own: &Witness) -> Found<Root> {
        let slots = [&root.parts[..], &own.values].concat();
        let parts = self.table.rules.uses[own.rule].to.iter().map(|part| part.substitute(&slots, self.table.scope())).collect();
        let samples = root.samples.iter().map(|at| Some(self.table.play(at, own)?.to)).collect::<Option<_>>().ok_or(Miss::Open)?;
        Ok(Root { parts, mover: root.mover.other(), samples })
    }

    /// Formulas for first moves, each of which is among the `good` ones at every sample.
    fn openings(&self, root: &Root, good: Vec<Vec<Move>>, pairing: Option<&Pairing>) -> Found<Vec<Witness>> {
        let (table, parts) = (&self.table, self.table.rules.parts());
        let rows = self.bounds.lengths.iter().zip(&table.shapes).filter(|own| own.1.collection.is_some_and(Collection::is_ordered));
        let rows = rows.flat_map(|own| (1..=3).map(|first| [Some(first.into()), own.0[1].clone()]));
        let ends = self.bounds.numbers.iter().flatten().cloned().chain(rows).chain(variables(table).into_iter().map(|own| [Some(1.into()), Some(own)])).collect_vec();
        let sums = ends.iter().filter_map(|[low, high]| Some(low.clone()? + high.clone()?)).cartesian_product([0, -1, 1, -2]);
        let middles = sums.map(|(sum, by)| Expr::call(Function::Floor, [(sum + by).collected() / 2]));
        let tokens = (0..parts).filter(|&own| table.shapes[own].is_number()).map(|own| root.parts[own].clone()).collect_vec();
        let images = pairing.into_iter().flat_map(|own| tokens.windows(own.image.len()).flat_map(|cell| own.of(cell, table.scope())));
        let terms = ends.iter().flatten().flatten().cloned().chain([1, 2].map(Expr::from)).chain(middles).chain(images).collect_vec();
        let pool = |rule: usize, _: usize| terms.iter().map(|own| inside(own, table.scope(), table.rules.uses[rule].names.len())).collect();
        let samples = root.samples.iter().cloned().zip(good).map(|(slots, good)| Sample { slots, good }).collect_vec();
        Ok(Fitter::new(table.rules, (&samples, &table.shapes), &pool, table.budget)?.single())
    }

    /// What may stay true beside the symmetry: bounds, and that what has been taken or put stays so.
    fn lasting(&self, root: &Root, pairing: &Pairing) -> Vec<Cond> {
        let (table, scope, cell) = (&self.table, self.table.scope(), Expr::Var(self.table.scope()));
        let mut all = Vec::new();
        for (part, shape) in table.shapes.iter().enumerate().take(table.rules.parts()).filter(|own| table.rules.lists.moves.iter().any(|rule| rule.changes(own.0))) {
            let (list, first) = (Expr::Var(part), root.parts[part].clone());
            match (shape.collection, &pairing.kind) {
                (Some(Collection::Set), _) => {
                    let within = |own: &Expr, other: &Expr| Cond::Over(true, each(shape, own.clone(), scope).0.into(), member(cell.clone(), inside(other, scope, 1)).into());
                    all.extend([within(&list, &first), within(&first, &list)]);
                }
                (Some(_), Kind::Places(_)) if shape.arity.is_none() => {
                    let places = Loop::new("i", scope, Expr::interval(1, list.clone().apply(Len)));
                    all.push(list.clone().apply(Len).is(Eq, first.clone().apply(Len)));
                    all.extend([Le, Ge].map(|how| Cond::Over(true, places.clone().into(), list.clone().at(cell.clone()).is(how, inside(&first, scope, 1).at(cell.clone())).into())));
                }
                (None, _) if shape.is_number() => all.extend([Le, Ge].into_iter().cartesian_product(1..=2).map(|(how, end)| list.clone().is(how, end))),
                _ => {}
            }
            all.extend(self.bounds.of(table, part).into_iter().filter(|_| shape.collection == Some(Collection::Set) || shape.collection.is_none()));
        }
        all
    }

    /// The invariant with which the player who has just moved keeps to a pairing, if play bears that out.
    fn keep(&mut self, root: &Root, pairing: &Pairing, is_exempt: bool) -> Found<Invariant> {
        let symmetric = pairing.symmetric(&self.table, is_exempt.then_some(&root.parts));
        if std::env::var("DBG").is_ok() { eprintln!("keep {:?} {}", self.table.budget.remaining(), self.table.rules.game.printer(&[self.table.rules.variables(None).0, vec!["i".into(), "j".into()]].concat()).tuple(&pairing.image).chars().take(60).collect::<String>()); }
        let (mut own, mut games) = (invariant(root.mover.other(), symmetric.clone()), Games::default());
        own.relation = self.only.as_ref().map_or(own.relation, |only| only.relation(&self.table));
        for (seed, start) in (0..3).cartesian_product(root.samples.iter().enumerate()) {
            games.play(&mut self.table, &own, start.1, 10 * seed + start.0 as u64).inspect_err(|_| if std::env::var("DBG").is_ok() { eprintln!("  noplay") })?;
        }
        let mut lasting = self.lasting(root, pairing);
        lasting.retain(|own| games.kept.iter().all(|at| self.table.holds(own, at)));
        own.holds = Cond::all(lasting.into_iter().chain([symmetric]));
        games.fitted(&self.table, own, Some(pairing)).inspect_err(|_| if std::env::var("DBG").is_ok() { eprintln!("  nofit") })
    }

    /// A few first moves after which the position is symmetric, or else is exempt from that.
    fn entries(&mut self, root: &Root, pairing: &Pairing, is_exempt: bool) -> Found<Vec<Witness>> {
        let (symmetric, mut good) = (pairing.symmetric(&self.table, None), Vec::<Vec<Move>>::new());
        for at in &root.samples {
            good.push(self.table.moves(at, root.mover)?.iter().filter(|own| is_exempt != self.table.holds(&symmetric, &own.to)).cloned().collect());
        }
        let all = self.openings(root, good.clone(), Some(pairing))?;
        if all.len() <= MOST_OPENINGS {
            return Ok(all);
        }
        for (at, moves) in root.samples.iter().zip(&mut good).take(2) {
            for own in std::mem::take(moves) {
                let opening = Witness { rule: own.rule, values: own.values.iter().map(|&own| own.into()).collect() };
                let next = self.after(&Root { samples: vec![at.clone()], ..root.clone() }, &opening)?;
                let holds = pairing.symmetric(&self.table, is_exempt.then_some(&next.parts));
                moves.extend(tried(Games::default().play(&mut self.table, &invariant(root.mover, holds), &own.to, 0))?.map(|()| own.clone()));
            }
            if moves.is_empty() {
                return Ok(Vec::new());
            }
        }
        Ok(self.openings(root, good, Some(pairing))?.into_iter().take(MOST_OPENINGS).collect())
    }

    /// The ways in which the mover loses to a pairing, or wins by a move and then by the pairing. Each goes to `accept`, until that takes one.
    fn by_pairing(&mut self, root: &Root, opens: bool, accept: &mut dyn FnMut(&mut Self, Arm) -> Found<bool>) -> Found<bool> {
        let pairings = self.only.clone().map_or_else(|| Pairing::all(&self.table, &self.bounds, &root.parts), |own| vec![own]);
        for (is_exempt, pairing) in [false, true].into_iter().cartesian_product(&pairings) {
            let symmetric = pairing.symmetric(&self.table, None);
            let is_symmetric = root.samples.iter().all(|own| self.table.holds(&symmetric, own));
            let mut ways = Vec::from_iter((is_symmetric && !is_exempt && !opens).then_some(None));
            let may_be_exempt = self.only.is_none() && pairing.kind == Kind::Elements && root.samples.iter().all(|at| pairing.parts.iter().all(|own| at[own[0]].elements().is_empty()));
            if (!is_exempt || may_be_exempt && pairing.reflects.is_none()) && !(self.only.is_some() && is_symmetric) {
                ways.extend(self.entries(root, pairing, is_exempt)?.into_iter().map(Some));
            }
            for opening in ways {
                let next = opening.as_ref().map_or(Ok(root.clone()), |own| self.after(root, own))?;
                let Some(own) = tried(self.keep(&next, pairing, is_exempt))? else { continue };
                let strategy = opening.into_iter().fold(Strategy::Keep(0), |next, own| Strategy::Move(own, next.into()));
                if accept(self, (strategy, vec![(own, Some(pairing.clone()))]))? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    fn by_stealing(&mut self, root: &Root, accept: &mut dyn FnMut(&mut Self, Arm) -> Found<bool>) -> Found<bool> {
        let game = &self.table.rules.game;
        for with_shadow in [false, true].into_iter().filter(|_| !game.partizan && !game.has_drawn_ending() && self.only.is_none()).collect_vec() {
            let some = |own: &Slots| stealing::openings(&mut self.table, own, with_shadow).and_then(|all| if all.is_empty() { Err(Miss::Open) } else { Ok(all) });
            let Some(good) = tried(root.samples.iter().map(some).collect::<Found<_>>())? else { continue };
            for opening in self.openings(root, good, None)?.into_iter().take(2) {
                let next = self.after(root, &opening)?;
                let own = stealing::stealing(&mut self.table, opening, &root.samples, with_shadow.then_some((&self.bounds, [&root.parts, &next.parts])));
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
    fn by_answering(&mut self, root: &Root, accept: &mut dyn FnMut(&mut Self, Arm) -> Found<bool>) -> Found<bool> {
        let rules = self.table.rules;
        let is_on_ring = |rule: usize| matches!(&rules.lists.moves[rule].arrows[..], [only] if self.table.shapes[only.part].collection == Some(Collection::Ring)) && rules.uses[rule].names.len() == 1;
        if self.only.is_some() || !rules.of_player(root.mover).all(is_on_ring) {
            return Ok(false);
        }
        let (mut all, mut invariants) = (Vec::new(), Vec::new());
        for rule in rules.of_player(root.mover) {
            let Some(next) = tried(self.after(root, &Witness { rule, values: vec![1.into()] }))? else { return Ok(false) };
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

    /// Whether an arm works at a start, as far as some games tell.
    fn works(&mut self, (strategy, invariants): (&Strategy, &[(Invariant, Option<Pairing>)]), at: &Slots, mover: Player) -> Found<bool> {
        let ended = self.table.ended(at, mover);
        let mut next = |own: &Witness, strategy: &Strategy| self.table.play(at, own).map_or(Ok(None), |own| self.works((strategy, invariants), &own.to, mover.other()).map(Some));
        match strategy {
            _ if ended.is_some() => Ok(ended.is_some_and(|fate| strategy.region(fate) == Cond::Bool(true))),
            Strategy::Move(own, then) => Ok(next(own, then)? == Some(true)),
            Strategy::Every(all) => all.iter().enumerate().try_fold(true, |works, (rule, then)| Ok(works && next(&Witness { rule, values: vec![1.into()] }, then)? != Some(false))),
            Strategy::Keep(index) => Ok(tried((0..2).try_for_each(|seed| Games::default().play(&mut self.table, &invariants[*index].0, at, seed)))?.is_some()),
            Strategy::Steal(own) => {
                let opened = self.table.play(at, &own.opening).map(|own| own.to);
                Ok(stealing::openings(&mut self.table, at, own.shadow.is_some())?.into_iter().any(|own| Some(own.to) == opened))
            }
            _ => Ok(false),
        }
    }

    /// Proves an arm for a class, less the small starts on which it fails. Those get strategies of their own.
    fn adopt(&mut self, class: &Class, (strategy, mut invariants): Arm) -> Found<Strategy> {
        let (variables, least, mover) = (variables(&self.table), self.least.clone(), self.starter());
        let above = |point: &[i64]| point.iter().zip(&least).map(|own| own.0 - own.1).collect_vec();
        let (mut rest, mut others) = (class.clone(), Vec::new());
        for (point, start) in self.members(class).into_iter().filter(|own| above(&own.0).iter().all(|&own| own <= SMALL + 1)).rev() {
            if self.table.holds(&rest.cond(), &start) && !self.works((&strategy, &invariants), &start, mover)? {
                let small = above(&point).into_iter().position_min().filter(|&own| above(&point)[own] < SMALL && self.only.is_none()).ok_or(Miss::Open)?;
                let is_line = above(&point).iter().any(|&own| own >= SMALL);
                let test = Cond::all((0..point.len()).filter(|&own| own == small || !is_line).map(|own| variables[own].clone().is(Eq, point[own])));
                others.push((rest.with(test.clone(), true), (!is_line).then_some((point, start))));
                rest = rest.with(test, false);
            }
        }
        let ranges = variables.iter().zip(&least).skip(self.table.rules.game.lifted.len()).map(|(own, least)| own.clone().is(Ge, *least));
        let (known, first) = (Cond::all(ranges.chain([rest.cond()])), self.proof.plan.invariants.len());
        invariants.iter_mut().for_each(|own| own.0.holds = Cond::all([known.clone(), own.0.holds.clone()]));
        let (strategy, mut plan) = (shifted(strategy, first), self.proof.plan.clone());
        plan.invariants.extend(invariants.iter().map(|own| own.0.clone()));
        self.proof.prove(Plan { start: rest.alone(strategy.clone()), ..plan }, self.table.budget)?;
        self.proof.pairings.extend(invariants.into_iter().map(|own| own.1));
        others.into_iter().rev().try_fold(strategy, |later, (class, start)| {
            let own = if let Some(own) = start { self.search(own) } else { self.solve(&class) }?;
            Ok(Strategy::If(class.tests[class.tests.len() - 1].0.clone(), [own, later].into()))
        })
    }

    fn search(&self, (point, start): (Vec<i64>, Slots)) -> Found<Strategy> {
        let rules = self.table.rules;
        let fate = Solver::new(&rules.game, &rules.lists).fate(&start[..rules.parts()], self.starter(), self.table.budget).ok().filter(|own| *own != Fate::Draw);
        self.table.budget.check()?;
        Ok(fate.map_or(Strategy::Open, |fate| Strategy::Search(point.into_iter().map(Into::into).collect(), fate)))
    }

    /// The strategy for a class. It is open where none is found.
    pub fn solve(&mut self, class: &Class) -> Found<Strategy> {
        let (root, mut found, mut proofs) = (self.root(class), None, 0);
        if root.samples.is_empty() {
            return Ok(Strategy::Open);
        }
        let mut accept = |finder: &mut Self, arm: Arm| {
            (found, proofs) = (tried(finder.adopt(class, arm))?, proofs + 1);
            Ok(found.is_some() || proofs == MOST_PROOFS)
        };
        let mut attempt = || Ok(self.by_stealing(&root, &mut accept)? || self.by_pairing(&root, false, &mut accept)? || self.by_answering(&root, &mut accept)?);
        tried(attempt())?;
        let Some(variable) = variables(&self.table).get(class.split).cloned().filter(|_| found.is_none()) else { return Ok(found.unwrap_or(Strategy::Open)) };
        let test = Cond::Test(Predicate::Even, vec![variable]);
        let [yes, no] = [true, false].map(|holds| Class { split: class.split + 1, ..class.with(test.clone(), holds) });
        if self.members(&yes).is_empty() || self.members(&no).is_empty() {
            return self.solve(&Class { split: class.split + 1, ..class.clone() });
        }
        Ok(match [&yes, &no].map(|own| self.solve(own).unwrap_or(Strategy::Open)) {
            [Strategy::Open, Strategy::Open] => Strategy::Open,
            both => Strategy::If(test, both.into()),
        })
    }

    /// The proof of all the strategies that were found.
    pub fn finish(mut self, start: Strategy) -> Found<Proof> {
        (start != Strategy::Open).then_some(()).ok_or(self.table.budget.check().err().map_or(Miss::Open, Miss::Stopped))?;
        let budget = self.table.budget.clone().with_grace(std::time::Duration::from_millis(200));
        self.proof.prove(Plan { start, ..self.proof.plan.clone() }, &budget).map(|()| self.proof)
    }
}

/// The same strategy, where so many invariants come before its own.
fn shifted(strategy: Strategy, by: usize) -> Strategy {
    match strategy {
        Strategy::Keep(index) => Strategy::Keep(index + by),
        Strategy::Move(own, next) => Strategy::Move(own, shifted(*next, by).into()),
        Strategy::Every(all) => Strategy::Every(all.into_iter().map(|own| shifted(own, by)).collect()),
        other => other,
    }
}

/// Proves who wins the starts, or those of some classes, by a parity, by pairings and by stealing.
pub fn from_the_starts(game: &Game, budget: &Budget) -> Found<Proof> {
    let rules = Rules::of(game)?;
    let mut finder = Finder::new(&rules, false, budget)?;
    if finder.by_parity()? {
        return Ok(finder.proof);
    }
    let start = finder.solve(&Class::default())?;
    finder.finish(start)
}
