//! A proof in linear arithmetic without quantifiers, for Lean and SMT solvers.
//!
//! Wherever the argument says that some move exists, the proof lists the moves to try. The winner's
//! come from the strategy. For the others (any move at all in misère play, a move that keeps a draw)
//! the members of short ranges and the ends of long ones are tried on a box of positions.

use lastmove_rules::{Budget, Cond, Expr, Outcome, Player};
use num_bigint::BigInt;

use crate::lemmas::{self, Hint, Reach};
use crate::logic::{Formula, Term};
use crate::lower::{Lowering, MOST_CASES, naming};
use crate::model::{Model, Rank, turn_of};
use crate::{Error, Result, Solved, decline};
use lastmove_prover::{LemmaProof, Planned};
use lastmove_terms::{Obligation, Witness};

/// About how many positions the moves without a proof are tried on.
const SAMPLE: u32 = 4096;

/// One move, as a function of the position.
#[derive(Clone)]
pub(crate) struct Case {
    pub(crate) rule: usize,
    pub(crate) values: Vec<Term>,
    /// Where it is the move to make, if no earlier case is. A list has these for all or for none.
    pub(crate) when: Option<Formula>,
}

pub(crate) struct LinearProof {
    pub(crate) model: Model,
    pub(crate) lost: Formula,
    /// The positions that are neither this nor lost are won.
    pub(crate) drawn: Formula,
    pub(crate) rank: Rank,
    /// From a won position, one of these reaches a lost one and brings the end nearer.
    pub(crate) winning: Vec<Case>,
    /// From a drawn position one of these keeps the draw, and in misère play one of them is
    /// allowed in a lost position.
    pub(crate) waiting: Vec<Case>,
    /// What the terms may be beyond linear ones.
    pub(crate) reach: Reach,
    /// The instances of lemmas for each rule, and last for all else.
    pub(crate) hints: Vec<Vec<Hint>>,
}

struct Builder<'a> {
    solved: Solved<'a>,
    model: &'a Model,
    lowering: &'a Lowering<'a>,
}

impl LinearProof {
    pub(crate) fn new(solved: Solved<'_>, reach: Reach, budget: &Budget) -> Result<LinearProof> {
        let Solved { game, piles, .. } = solved;
        let mut lowering = Lowering::new(None, budget);
        lowering.reach = solved.lemmas.map_or(Reach::Linear, |_| reach);
        let lowering = &lowering;
        let model = Model::new(game, piles, lowering)?;
        let builder = Builder { solved, model: &model, lowering };
        let (lost, drawn) = builder.claims()?;
        let mut rank = model.rank(solved, lowering)?;
        if let Some(lemmas) = solved.lemmas {
            let (winning, waiting) = (builder.witnesses(lemmas)?, builder.witnesses(lemmas)?);
            let hints = builder.hints(lemmas)?;
            return Ok(LinearProof { model, lost, drawn, rank, winning, waiting, reach, hints });
        }
        let mut strategy = Some(solved.plans).filter(|plans| !plans.is_empty());
        if rank.rounds > 1 {
            if piles.bounds().contains(&None) {
                return decline(
                    "the proof that play ends needs retrograde analysis besides a rank",
                );
            }
            // The strategy's moves need not lower the new rank.
            (rank, strategy) = (crate::finite::rank(solved, budget)?, None);
        }
        let winning = match strategy {
            Some(strategy) => builder.winning(strategy)?,
            None => builder.every_move(0..piles.moves.len())?,
        };
        let mut waiting = Vec::new();
        if game.misere || drawn != Formula::FALSE {
            for rule in 0..piles.moves.len() {
                waiting.extend(builder.candidates(rule)?.0);
            }
        }
        let hints = (0..=piles.moves.len()).map(|_| Vec::new()).collect();
        let proof =
            LinearProof { model, lost, drawn, rank, winning, waiting, reach: Reach::Linear, hints };
        proof.test_on_sample(budget)?;
        Ok(proof)
    }

    /// Whether the winner's cases say where each of them applies.
    pub(crate) fn has_conditions(&self) -> bool {
        self.winning.first().is_some_and(|case| case.when.is_some())
    }

    /// The positions that the allowed moves among `cases` reach.
    fn options(&self, cases: &[Case], position: &[BigInt]) -> Vec<Vec<BigInt>> {
        let option = |case: &Case| {
            let rule = &self.model.rules[case.rule];
            let slots = [position, &values(&case.values, position)?].concat();
            let to = values(&rule.target, &slots)?;
            (rule.guard.holds(&slots) && self.model.legal.holds(&to)).then_some(to)
        };
        cases.iter().filter_map(option).collect()
    }

    /// Declines if the guessed moves fail on a small position, as the other tool would then.
    fn test_on_sample(&self, budget: &Budget) -> Result<()> {
        if self.has_conditions() && !self.model.misere && self.drawn == Formula::FALSE {
            return Ok(());
        }
        let width = self.model.names.len() as u32;
        let side = num_integer::Roots::nth_root(&SAMPLE, width).max(2);
        for index in 0..side.pow(width).min(SAMPLE) {
            budget.check()?;
            let position: Vec<BigInt> =
                (0..width).map(|place| (index / side.pow(place) % side).into()).collect();
            if !self.model.legal.holds(&position) || self.model.ended.holds(&position) {
                continue;
            }
            let options = self.options(&self.waiting, &position);
            if self.lost.holds(&position) {
                if self.model.misere && options.is_empty() {
                    return decline("no formula was found for a move from each losing position");
                }
            } else if self.drawn.holds(&position) {
                if !options.iter().any(|to| self.drawn.holds(to)) {
                    return decline("no formula was found for the moves that keep a draw");
                }
            } else if !self.has_conditions() {
                // Trying moves one by one cannot tell that one leaves the opponent without a move.
                let rank = values(&self.rank.won, &position);
                let wins = |to: &Vec<BigInt>| {
                    self.lost.holds(to)
                        && (self.model.ended.holds(to) || values(&self.rank.lost, to) < rank)
                };
                let is_stuck = self.model.misere && options.is_empty();
                if !is_stuck && !self.options(&self.winning, &position).iter().any(wins) {
                    return decline("no formula was found that says when to make which move");
                }
            }
        }
        Ok(())
    }
}

fn values(terms: &[Term], slots: &[BigInt]) -> Option<Vec<BigInt>> {
    terms.iter().map(|term| term.value(slots)).collect()
}

impl Builder<'_> {
    fn witnesses(&self, proof: &LemmaProof) -> Result<Vec<Case>> {
        let value = |value: &Expr| {
            naming("the strategy uses", self.lowering.term(value, &self.model.scope))
        };
        let case = |own: &Witness| {
            Ok(Case {
                rule: own.rule,
                values: own.values.iter().map(value).collect::<Result<_>>()?,
                when: None,
            })
        };
        proof.plan.witnesses.iter().map(case).collect()
    }

    fn hints(&self, proof: &LemmaProof) -> Result<Vec<Vec<Hint>>> {
        let (piles, width, rules) =
            (self.solved.piles.names.len(), self.model.names.len(), &self.model.rules);
        let group = |index: usize| {
            let is_wanted = |obligation| match obligation {
                Obligation::Closed(rule, _) | Obligation::Falls(rule) => rule == index,
                Obligation::Covered(_) | Obligation::Moves(_) | Obligation::Endings(_) => {
                    index == rules.len()
                }
                _ => false,
            };
            let slots = width + rules.get(index).map_or(0, |rule| rule.variables.len());
            lemmas::hints(proof, is_wanted, [piles, width, slots], self.lowering.reach)
        };
        (0..=rules.len()).map(group).collect()
    }

    fn claim(&self, claim: &Cond) -> Result<Formula> {
        self.lowering.formula(claim, &self.model.scope)
    }

    /// The positions with one of these outcomes, from their formulas or from those of the others.
    fn region(&self, wanted: &[Outcome]) -> Result<Formula> {
        let statement = &self.solved.theorem.statement;
        let union = |inside: bool| -> Result<Formula> {
            let outcomes = statement.outcomes.iter().filter(|o| wanted.contains(o) == inside);
            let formula = |outcome| match statement.regions.get(outcome) {
                Some(claim) => naming("the theorem's formula uses", self.claim(claim)),
                None => decline("the theorem has no formula, only an automaton"),
            };
            Ok(Formula::any(outcomes.map(formula).collect::<Result<Vec<_>>>()?))
        };
        union(true).or_else(|error| union(false).map(Formula::negated).map_err(|_| error))
    }

    /// The lost and the drawn positions.
    fn claims(&self) -> Result<(Formula, Formula)> {
        let Solved { game, piles, theorem, .. } = self.solved;
        if game.partizan && theorem.statement.outcomes.contains(&Outcome::D) {
            return decline("the formula for draws does not say which player's start is drawn");
        }
        let left = self.region(&[Outcome::P, Outcome::R])?;
        let right = self.region(&[Outcome::P, Outcome::L])?;
        let lost = Formula::choice(turn_of(Player::Left, piles), left, right);
        Ok((lost, self.region(&[Outcome::D])?))
    }

    /// Moves by one rule that are worth trying, and whether they are all its moves.
    fn candidates(&self, rule: usize) -> Result<(Vec<Case>, bool)> {
        let (mut partial, mut complete) = (vec![(Vec::new(), self.model.scope.clone())], true);
        for binder in &self.solved.piles.moves[rule].binders {
            let mut longer = Vec::new();
            for (values, scope) in partial {
                let (next, all) =
                    naming("the rules use", self.lowering.candidates(binder, &scope))?;
                complete &= all;
                longer.extend(
                    next.into_iter().map(|(v, scope)| ([&values[..], &[v]].concat(), scope)),
                );
                if longer.len() > MOST_CASES {
                    return decline("the proof would have to try too many moves one by one");
                }
            }
            partial = longer;
        }
        let cases = partial.into_iter().map(|(values, _)| Case { rule, values, when: None });
        Ok((cases.collect(), complete))
    }

    /// All the moves by these rules, for want of a formula that picks the winning one.
    fn every_move(&self, rules: impl IntoIterator<Item = usize>) -> Result<Vec<Case>> {
        let mut cases = Vec::new();
        for rule in rules {
            match self.candidates(rule)? {
                (all, true) => cases.extend(all),
                _ => return decline("no formula was found for the winning moves"),
            }
        }
        Ok(cases)
    }

    fn winning(&self, plans: &[(Player, Vec<Planned>)]) -> Result<Vec<Case>> {
        let witness = |value: &Expr| {
            let term = self.lowering.term(value, &self.model.scope);
            naming("the strategy uses", term)
        };
        let mut cases = Vec::new();
        for (player, plan) in plans {
            let turn = self.solved.game.partizan.then(|| turn_of(*player, self.solved.piles));
            for (index, case) in plan.iter().enumerate() {
                let Some(values) = &case.values else {
                    cases.extend(self.every_move([case.rule])?);
                    continue;
                };
                let when = match case.when.as_ref().map(|when| self.claim(when)) {
                    Some(_) if index + 1 == plan.len() => Some(Formula::Bool(true)),
                    Some(Err(error @ Error::Stopped(_))) => return Err(error),
                    when => when.and_then(Result::ok),
                };
                cases.push(Case {
                    rule: case.rule,
                    values: values.iter().map(witness).collect::<Result<_>>()?,
                    when: when.map(|when| Formula::all(turn.clone().into_iter().chain([when]))),
                });
            }
        }
        if cases.iter().any(|case| case.when.is_none()) {
            cases.iter_mut().for_each(|case| case.when = None);
        }
        Ok(cases)
    }
}
