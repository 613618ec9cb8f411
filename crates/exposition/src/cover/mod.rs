//! A strategy for one region, as a tree of cases with a proved move at each leaf.
//!
//! The moves come from solving the conditions for landing in the set that is aimed at. Samples
//! say which move serves where, and so plan the tree. A leaf that is wrong gives a new sample.

mod builder;
mod choices;
mod planner;
mod witnesses;

use std::rc::Rc;

use itertools::Itertools;
use lastmove_rules::{Fate, Player, Stop};
use lastmove_theorem::piles::Region;

use self::builder::Builder;
use self::planner::{Planner, Priced};
use crate::algebra::{FactId, Form, Formula};
use crate::author::Author;
use crate::ending::Measure;
use crate::model::LARGEST_LISTED;
use crate::samples::{Bits, Samples};
use crate::search::{Clause, Proof};
use crate::sets::{Set, find};

/// How often the samples are widened by a counterexample.
const ROUNDS: usize = 8;

/// A move as a function of the position, and what it has to meet.
#[derive(Clone, Debug)]
pub(crate) struct Candidate {
    pub(crate) rule: usize,
    pub(crate) values: Vec<Form>,
    pub(crate) target: Vec<Form>,
    /// The family that it aims at, where the families are numbered.
    pub(crate) family: Option<usize>,
    /// That it is allowed, lands where it should, and lowers the rank.
    pub(crate) goals: [Formula; 3],
}

#[derive(Clone, Debug)]
pub(crate) enum Tree {
    /// There is no proof where only the prover has checked it.
    Move(Rc<Candidate>, Option<Proof>),
    /// Each rule of the mover is ruled out.
    Stuck(Vec<(usize, Option<Proof>)>),
    /// No position is here.
    Empty(Option<Proof>),
    /// The only positions here, each with its move unless it has none.
    Listed(Vec<(Vec<i64>, Option<Candidate>)>),
    /// The first of these that works. Only the prover has checked that one does.
    First(Vec<Rc<Candidate>>),
    /// A fact and its denial.
    Test([(FactId, Box<Tree>); 2]),
    /// By symmetry, the first option of a clause holds.
    Say(Rc<Clause>, Box<Tree>),
}

/// How to play in one region.
pub(crate) struct Cover {
    pub(crate) from: Region,
    /// Any move will do, if there is none.
    pub(crate) to: Option<Region>,
    /// That the position exists, is not over, and is in the region.
    pub(crate) domain: Formula,
    pub(crate) tree: Tree,
    pub(crate) cost: usize,
}

enum Halt {
    Wrong(Vec<i64>),
    Stopped(Stop),
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Halt {
        Halt::Stopped(stop)
    }
}

/// The last is `None` where having no move wins.
type Moves = Vec<Option<Rc<Candidate>>>;
type Built = Result<Option<(Tree, usize)>, Halt>;

/// Something that may be assumed by symmetry, and what may be assumed after it.
struct Assumption {
    clause: Rc<Clause>,
    next: Vec<usize>,
}

impl Tree {
    pub(crate) fn has_symmetry(&self) -> bool {
        match self {
            Tree::Test(branches) => branches.iter().any(|own| own.1.has_symmetry()),
            tree => matches!(tree, Tree::Say(..)),
        }
    }

    pub(crate) fn leaves(&self) -> usize {
        match self {
            Tree::Test(branches) => branches.iter().map(|own| own.1.leaves()).sum(),
            Tree::Say(_, tree) => tree.leaves(),
            _ => 1,
        }
    }
}

impl Author<'_> {
    /// A strategy for the region `from`. Won positions move to lost ones, drawn ones to drawn ones,
    /// and lost ones anywhere.
    pub(crate) fn cover(
        &mut self,
        sets: &[Set],
        from: Region,
        measure: Option<&Measure>,
    ) -> Result<Option<Cover>, Stop> {
        let (model, other) = (self.model, from.mover.map(Player::other));
        let fate = if from.fate == Fate::Win { Fate::Loss } else { Fate::Draw };
        let nothing = Set::new(Region { mover: other, fate }, &Formula::truth(false));
        let to = (from.fate != Fate::Loss).then(|| find(sets, other, fate).unwrap_or(&nothing));
        let (context, domain) = self.region(sets, from);
        let candidates = self.candidates(from, to, measure)?.into_iter().map(Rc::new).collect_vec();
        let mut assumptions = Vec::new();
        let first = self.assumptions(
            &context,
            &mut assumptions,
            to.is_some_and(|own| own.pairs.is_some()),
        )?;
        let mut points = self.samples.points.clone();
        for _ in 0..ROUNDS {
            let mut samples = Samples::new(&model.piles, points.clone());
            let inside = samples.holds(&self.algebra, &domain)?;
            let mut samples = samples.only(&model.piles, &inside);
            let (mut moves, mut priced) = self.moves(&candidates, &mut samples)?;
            if model.game.misere && from.fate == Fate::Win {
                moves.push(None);
                priced.push(Priced { holds: self.without_move(from.mover, &samples), cost: 20 });
            }
            let (tests, prices) = self.tests(&context, &moves, &mut samples)?;
            let mut assumed = assumptions
                .iter()
                .map(|own| samples.holds(&self.algebra, &own.clause.options[0]))
                .collect::<Result<Vec<_>, Stop>>()?;
            assumed.push(samples.every());
            let mut far = Bits::with_capacity(samples.points.len());
            far.extend(samples.points.iter().positions(|own| {
                own.iter().any(|&own| own > LARGEST_LISTED / model.piles.len() as i64)
            }));
            let planner = Planner::new(priced, prices, &mut assumed, far);
            let every = assumed.pop().unwrap_or_default();
            let mut builder = Builder {
                author: self,
                mover: from.mover,
                domain: &domain,
                moves,
                tests,
                planner,
                assumptions: &assumptions,
                assumed,
            };
            let meter = builder.author.algebra.meter;
            let built = match meter.within(meter.left().unwrap_or(u64::MAX) / 3 * 2, || {
                builder.tree(&context, &[], &every, &first)
            }) {
                Ok(None) | Err(Halt::Stopped(Stop::Steps)) => builder.first(&every),
                built => built,
            };
            match built {
                Ok(built) => {
                    return Ok(built.map(|(tree, cost)| Cover {
                        from,
                        to: to.map(|own| own.region),
                        domain,
                        tree,
                        cost,
                    }));
                }
                Err(Halt::Stopped(stop)) => return Err(stop),
                Err(Halt::Wrong(point)) if points.contains(&point) => break,
                Err(Halt::Wrong(point)) => points.extend(self.near(&point)),
            }
        }
        Ok(None)
    }

    /// A position, its images, and those near it.
    fn near(&self, point: &[i64]) -> Vec<Vec<i64>> {
        let mut rng = fastrand::Rng::with_seed(0);
        let shifted = (0..60).map(|_| {
            point
                .iter()
                .map(|own| (own + [0, 0, 1, -1, 2, -2, 3][rng.usize(..7)]).max(0))
                .collect_vec()
        });
        [point.to_vec()]
            .into_iter()
            .chain(self.group.iter().map(|own| own.apply(point)))
            .chain(shifted)
            .collect()
    }
}
