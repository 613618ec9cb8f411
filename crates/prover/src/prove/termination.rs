//! The third part of a proof: the winner's play ends.
//!
//! A rank is a tuple of natural numbers for each unfinished position, ordered lexicographically.
//! A move *advances* if it finishes the game, or lowers the rank, or keeps the rank and reaches a
//! position that is already *settled*. In each round, first the won positions that have an
//! advancing move to a lost one are settled, and then the lost positions all of whose moves
//! advance. If that settles everything, the pair (rank, when it was settled) falls with every
//! move, so play ends.
//!
//! One round is the textbook argument: the winner lowers the rank and the loser cannot raise it.
//! With the empty rank, the rounds are retrograde analysis.

use lastmove_automata::{Automaton, Formula};
use lastmove_rules::{Budget, Comparison, Error, Expr};
use num_bigint::{BigInt, BigUint};

use super::{Arena, Fates, Rule};
use crate::obstacle::Attempt;
use crate::scope::Scope;

/// Why one player's wins end.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rank {
    /// The rank of a position in which this player is to move and wins, in the rule language.
    pub winning: Vec<String>,
    /// The rank of a position in which the opponent is to move and loses. It is as long.
    pub losing: Vec<String>,
    /// How many rounds settle every position.
    pub rounds: usize,
}

/// A rank that has been checked.
#[derive(Clone, Debug)]
pub(crate) struct Termination {
    pub(crate) rank: Rank,
    /// Whether every move of the game lowers the rank, so that any winning move will do.
    pub(crate) always_advances: bool,
    /// The two tuples of `rank`, parsed.
    pub(crate) winning: Vec<Expr>,
    pub(crate) losing: Vec<Expr>,
    /// The unfinished lost positions that are settled after each round. The last has them all.
    /// There are none if every move advances.
    pub(crate) settled: Vec<Automaton>,
}

impl Termination {
    /// How far from the end a lost position is; `None` if the game is over there.
    pub(crate) fn distance(
        &self,
        lost: &[BigUint],
        budget: &Budget,
    ) -> Result<Option<(Vec<BigInt>, usize)>, Error> {
        let Some(round) = self.settled.iter().position(|set| set.contains(lost)) else {
            return Ok(None);
        };
        let position = crate::theorem::signed(lost);
        let rank = self.losing.iter().map(|part| Ok(part.eval(&position, budget)?.floor()));
        Ok(Some((rank.collect::<Result<_, Error>>()?, round)))
    }

    /// Subsets of a rule's winning `moves` into `lost`. From each position, one member of each
    /// of them is enough to include an advancing move, if the rule has one.
    pub(crate) fn best_moves(
        &self,
        scope: &Scope<'_>,
        rule: &Rule,
        moves: &Automaton,
        lost: &Automaton,
    ) -> Attempt<Vec<Automaton>> {
        let Some(unfinished) = self.settled.last() else { return Ok(vec![moves.clone()]) };
        let landing = |set: &Automaton| -> Attempt<_> {
            Ok(moves.and(&rule.after(set, scope.limits)?, scope.limits)?)
        };
        let steps = Steps::new(scope, rule, landing(unfinished)?, &self.winning, &self.losing)?;
        let mut sets =
            vec![landing(&lost.minus(unfinished, scope.limits)?)?, steps.lowering.clone()];
        for settled in &self.settled {
            sets.push(steps.keeping.and(&rule.after(settled, scope.limits)?, scope.limits)?);
        }
        Ok(sets)
    }
}

/// One rule's moves between unfinished positions, by what they do to the rank.
struct Steps<'r> {
    rule: &'r Rule,
    all: Automaton,
    lowering: Automaton,
    keeping: Automaton,
}

impl<'r> Steps<'r> {
    fn new(
        scope: &Scope<'_>,
        rule: &'r Rule,
        all: Automaton,
        before: &[Expr],
        after: &[Expr],
    ) -> Attempt<Self> {
        let limits = scope.limits;
        let (mut lowering, mut keeping) = (all.minus(&all, limits)?, all.clone());
        for (before, after) in before.iter().zip(after) {
            let compared = |keeping: &Automaton, how| -> Attempt<Automaton> {
                let set =
                    scope.compile(keeping, |l| l.across_move(after, how, before, &rule.changed))?;
                Ok(keeping.and(&set, limits)?)
            };
            let lower = compared(&keeping, Comparison::Lt)?;
            let rest = keeping.minus(&lower, limits)?;
            keeping = if rest.is_empty() { rest } else { compared(&rest, Comparison::Eq)? };
            lowering = lowering.or(&lower, limits)?;
        }
        Ok(Steps { rule, all, lowering, keeping })
    }

    /// The moves that lower the rank, or keep it and land in `settled`.
    fn advancing(&self, arena: &Arena<'_>, settled: &Automaton) -> Attempt<Automaton> {
        let limits = arena.scope.limits;
        let level = self.keeping.and(&self.rule.after(settled, limits)?, limits)?;
        Ok(self.lowering.or(&level, limits)?)
    }
}

/// The unfinished positions that matter for one winner.
pub(super) struct Contest {
    pub(super) side: usize,
    /// The winner is to move.
    pub(super) won: Automaton,
    /// The loser is to move.
    pub(super) lost: Automaton,
    /// The won positions in which no move ends the game at once.
    pub(super) undecided: Automaton,
}

impl Contest {
    /// `guess` must be a fixed point.
    pub(super) fn new(arena: &Arena<'_>, guess: &[Fates], side: usize) -> Attempt<Contest> {
        let (limits, other) = (arena.scope.limits, arena.opponent(side));
        let won = guess[side].wins.and(arena.unfinished(side)?, limits)?;
        let lost = guess[other].loses.and(arena.unfinished(other)?, limits)?;
        let undecided =
            arena.without_move(side, &won, &guess[other].loses.minus(&lost, limits)?)?;
        Ok(Contest { side, won, lost, undecided })
    }

    /// The winner's moves that matter, rule by rule.
    pub(super) fn winner_moves<'r>(
        &self,
        arena: &'r Arena<'_>,
    ) -> Attempt<Vec<(&'r Rule, Automaton)>> {
        between(arena, self.side, &self.undecided, &self.lost)
    }

    /// The loser's moves that do not end the game, rule by rule.
    pub(super) fn loser_moves<'r>(
        &self,
        arena: &'r Arena<'_>,
    ) -> Attempt<Vec<(&'r Rule, Automaton)>> {
        between(arena, arena.opponent(self.side), &self.lost, &self.won)
    }
}

fn between<'r>(
    arena: &'r Arena<'_>,
    side: usize,
    from: &Automaton,
    to: &Automaton,
) -> Attempt<Vec<(&'r Rule, Automaton)>> {
    let limits = arena.scope.limits;
    let moves = |rule| Ok((rule, Rule::landing_in(rule, to, limits)?.and(from, limits)?));
    arena.rules_of(side).map(moves).collect()
}

/// What a check of a rank found.
pub(super) enum Ranking {
    Ends(Termination),
    /// These positions were not settled: won ones, and lost ones.
    Unsettled([Automaton; 2]),
}

/// Checks `rank`, with at most its number of rounds.
pub(super) fn check_rank(arena: &Arena<'_>, contest: &Contest, rank: Rank) -> Attempt<Ranking> {
    let limits = arena.scope.limits;
    let parse = |texts: &[String]| -> Attempt<Vec<Expr>> {
        Ok(texts.iter().map(|text| arena.game.parse_expr(text)).collect::<Result<_, _>>()?)
    };
    let (winning, losing) = (parse(&rank.winning)?, parse(&rank.losing)?);
    let unnatural = |parts: &[Expr], set: &Automaton| -> Attempt<Automaton> {
        let natural = arena.scope.compile(set, |lowering| {
            parts
                .iter()
                .map(|part| lowering.is_natural(part))
                .collect::<Attempt<Vec<_>>>()
                .map(Formula::all)
        })?;
        Ok(set.minus(&natural, limits)?)
    };
    let unbounded = [unnatural(&winning, &contest.won)?, unnatural(&losing, &contest.lost)?];
    if unbounded.iter().any(|set| !set.is_empty()) {
        return Ok(Ranking::Unsettled(unbounded));
    }

    let steps = |moves: Vec<_>, before: &[Expr], after: &[Expr]| -> Attempt<Vec<Steps<'_>>> {
        moves
            .into_iter()
            .map(|(rule, all)| Steps::new(&arena.scope, rule, all, before, after))
            .collect()
    };
    let winner = steps(contest.winner_moves(arena)?, &winning, &losing)?;
    let loser = steps(contest.loser_moves(arena)?, &losing, &winning)?;
    let mut settled = Vec::new();
    let mut lost_left = contest.lost.clone();
    let mut won_left = contest.undecided.clone();
    for round in 1..=rank.rounds {
        let lost_settled = contest.lost.minus(&lost_left, limits)?;
        for steps in &winner {
            if !won_left.is_empty() {
                let moves = steps.advancing(arena, &lost_settled)?;
                won_left = won_left.minus(&steps.rule.sources(&moves, limits)?, limits)?;
            }
        }
        let won_settled = contest.won.minus(&won_left, limits)?;
        let mut left = lost_left.minus(&lost_left, limits)?;
        for steps in &loser {
            let stalling = steps.all.minus(&steps.advancing(arena, &won_settled)?, limits)?;
            left = left.or(&steps.rule.sources(&stalling, limits)?, limits)?;
        }
        if won_left.is_empty() && left.is_empty() {
            settled.push(contest.lost.clone());
            let rank = Rank { rounds: round, ..rank };
            return Ok(Ranking::Ends(Termination {
                rank,
                always_advances: false,
                winning,
                losing,
                settled,
            }));
        } else if left == lost_left {
            break;
        }
        lost_left = left;
        settled.push(contest.lost.minus(&lost_left, limits)?);
    }
    Ok(Ranking::Unsettled([won_left, lost_left]))
}
