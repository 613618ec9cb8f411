//! The states of a cell, and the rules that decide each.
//!
//! A cell has a state for each side. It has one more for each *cone*: the cells that any number of
//! some fixed steps reach from it, as along a ray, or in taking from several piles at once. That
//! state is the best, for whoever moves there, of the cell and of the cones one step on. So a move
//! into a cone costs a few entries, however many targets it has.

use lastmove_rules::{Cond, Error, Expr, Game, Meter, Move, Piles, Player};

use super::Entry;
use super::frame::Axis;
use crate::Options;
use crate::cuboid::Cuboid;
use crate::linear::{self, Cone, Context, Solver, moves_by};
use crate::word::{Nest, Safety, conjuncts};

/// The most cones that get a plane.
const CONES: usize = 24;

/// One state of every cell.
pub(super) struct Plane {
    /// Whose turn it is; `None` for a cone.
    pub mover: Option<Player>,
    /// Its moves, without `where` or an ending: the entries of their targets show those.
    pub rules: Piles,
    /// The loops of each move, and the plane of its targets.
    pub moves: Vec<(Nest, usize)>,
}

pub(super) struct Planes {
    pub sides: usize,
    /// The sides, and then the cones.
    pub all: Vec<Plane>,
    pub axes: Vec<Axis>,
}

/// Moves, each with the plane of its targets.
type Moves = Vec<(Move, usize)>;

impl Planes {
    pub fn new<E: Entry>(
        game: &Game,
        cuboid: &Cuboid,
        options: &Options,
        meter: &Meter,
    ) -> Result<Planes, Error> {
        let (piles, sides) = (game.expect_piles()?, 1 + usize::from(game.partizan));
        let bare = Piles::clone(piles).with_only(Vec::new());
        let mut solver = Solver::new(cuboid.cells.saturating_mul(100).clamp(1 << 23, 1 << 26));
        let pays = options.rays && !E::IS_GRUNDY && cuboid.cells >= 10 * options.small;
        let (mut moves, mut steps) = (vec![Moves::new(); sides], Vec::new());
        for rule in &piles.moves {
            let cones = pays.then(|| cones(rule, &bare, &mut solver)).flatten();
            for side in (0..sides).filter(|&side| rule.is_for(Player::BOTH[side])) {
                let (other, mut more) = (sides - 1 - side, steps.clone());
                let fits = |more: &[_]| {
                    let planes = (sides + more.len()) as u128;
                    more.len() <= CONES && meter.fits(2 * planes * u128::from(cuboid.cells)).is_ok()
                };
                match cones.as_ref().map(|own| entering(rule, own, (other, sides), &mut more)) {
                    Some(entering) if fits(&more) => {
                        moves[side].extend(entering);
                        steps = more;
                    }
                    _ => moves[side].push((Move { mover: None, ..rule.clone() }, other)),
                }
            }
        }
        meter.spend(solver.work)?;
        for (index, (side, steps)) in steps.iter().enumerate() {
            let like = &piles.moves[0];
            let here = (shift(like, Cond::Bool(true), &vec![0; piles.names.len()]), *side);
            let onwards =
                steps.iter().map(|step| (shift(like, Cond::Bool(true), step), sides + index));
            moves.push([here].into_iter().chain(onwards).collect());
        }
        let plane = |(index, moves): (usize, Moves)| Plane {
            mover: Player::BOTH[..sides].get(index).copied(),
            moves: moves
                .iter()
                .map(|own| (Nest::new(piles.names.len(), &own.0, options), own.1))
                .collect(),
            rules: bare.clone().with_only(moves.into_iter().map(|own| own.0).collect()),
        };
        Ok(Planes {
            sides,
            all: moves.into_iter().enumerate().map(plane).collect(),
            axes: axes(piles),
        })
    }
}

/// The move that takes `step`, with the place in the source of another.
fn shift(like: &Move, guard: Cond, step: &[i64]) -> Move {
    let pile =
        |(pile, &by): (usize, &i64)| if by == 0 { Expr::Var(pile) } else { Expr::Var(pile) - by };
    let target = step.iter().enumerate().map(pile).collect();
    Move { mover: None, binders: Vec::new(), guard, target, ..like.clone() }
}

/// A rule as a condition on the piles and a union of cones, if it is one and has a long loop.
fn cones(rule: &Move, bare: &Piles, solver: &mut Solver) -> Option<(Cond, Vec<Cone>)> {
    let piles = rule.target.len();
    let is_long = rule.binders.iter().any(|own| (0..piles).any(|pile| own.range.uses(pile)));
    let is_outer = |part: &Cond| rule.binders.iter().all(|own| !part.uses(own.var));
    let (outer, inner): (Vec<Cond>, _) =
        conjuncts(&rule.guard).into_iter().cloned().partition(is_outer);
    let (outer, mut safety) = (Cond::all(outer), Safety::new(piles));
    (is_long && safety.cond(&outer)).then_some(())?;
    let (context, mut cones) = (Context::new(bare, solver)?, Vec::new());
    for piece in linear::pieces(&Move { guard: Cond::all(inner), ..rule.clone() }, solver)? {
        for (mut piece, roles) in piece.split(&context, solver)? {
            piece.simplify(roles, &context, solver)?;
            cones.push(piece.cone(roles).filter(Cone::is_closed)?);
        }
    }
    // The rule's own variables are gone, so those of quantifiers move down.
    let slots: Vec<Expr> = (0..piles + rule.binders.len()).map(Expr::Var).collect();
    Some((outer.substitute(&slots, piles), cones))
}

/// The moves into these cones of one side's states. `known` gets the cones that are new.
fn entering(
    rule: &Move,
    (guard, cones): &(Cond, Vec<Cone>),
    (side, sides): (usize, usize),
    known: &mut Vec<(usize, Vec<Vec<i64>>)>,
) -> Moves {
    let mut moves = Moves::new();
    for cone in cones {
        let own = (side, cone.steps.clone());
        if !cone.steps.is_empty() && !known.contains(&own) {
            known.push(own.clone());
        }
        let plane =
            known.iter().position(|other| *other == own).map_or(side, |index| sides + index);
        moves.extend(cone.starts.iter().map(|start| (shift(rule, guard.clone(), start), plane)));
    }
    moves
}

/// An order of the piles in which few moves lead to later cells. It is theirs, where that will do.
fn axes(piles: &Piles) -> Vec<Axis> {
    let (mut rules, mut axes): (Vec<&Move>, Vec<Axis>) =
        (piles.moves.iter().take(256).collect(), Vec::new());
    let mut unused: Vec<usize> = (0..piles.names.len()).collect();
    while let Some(&first) = unused.first() {
        let suited = unused.iter().find_map(|&pile| {
            let rises = rules.iter().any(|rule| moves_by(rule, pile, 1, 1));
            let never_falls = || rules.iter().all(|rule| moves_by(rule, pile, 1, 0));
            (!rises || never_falls()).then_some(Axis { pile, step: if rises { -1 } else { 1 } })
        });
        let axis = suited.unwrap_or(Axis { pile: first, step: 1 });
        rules.retain(|rule| !moves_by(rule, axis.pile, -axis.step, 1));
        unused.retain(|&pile| pile != axis.pile);
        axes.push(axis);
    }
    axes
}
