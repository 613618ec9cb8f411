//! Proofs about lists, for all positions or from the starts.

mod format;

use std::collections::HashMap;
use std::ops::ControlFlow;

use lastmove_rules::{Budget, Cond, Expr, Fate, Game, Item, Player, Shape, Standing, parse_number};
use lastmove_terms::lists::{self as plan, Plan, Rules};
use lastmove_terms::{Beyond, Terms, Witness};

pub use self::format::{Invariant, ListProof, Move, Strategy};
use crate::lemmas::{check_obligation, claims};
use crate::{Certificate, Checked, Claims, Failure, beyond, reading, reject};

/// The most positions of a search, and the most moves of one line.
const MOST_POSITIONS: usize = 200_000;
const DEEPEST: usize = 200;

fn outside(Beyond(what): Beyond) -> Failure {
    Failure::Rejected(format!("a proof about lists cannot speak of {what}"))
}

type Variables = (Vec<String>, Vec<Shape>);

struct Reader<'a>(&'a Rules);

impl Reader<'_> {
    fn cond(&self, (names, shapes): &Variables, text: &str) -> Checked<Cond> {
        reading("a claim", self.0.game.parse_typed_claim((names, shapes), text))
    }

    fn exprs(&self, (names, shapes): &Variables, texts: &[String]) -> Checked<Vec<Expr>> {
        texts
            .iter()
            .map(|text| reading("a term", self.0.game.parse_typed_expr((names, shapes), text)))
            .collect()
    }

    fn witness(&self, answered: Option<usize>, (rule, values): &Move) -> Checked<Witness> {
        if answered.is_some_and(|own| own >= self.0.uses.len()) {
            return reject("an answer is for a rule that the game does not have");
        }
        Ok(Witness { rule: *rule, values: self.exprs(&self.0.variables(answered), values)? })
    }

    fn witnesses(&self, all: &[Move]) -> Checked<Vec<Witness>> {
        all.iter().map(|own| self.witness(None, own)).collect()
    }

    fn invariant(&self, own: &Invariant) -> Checked<plan::Invariant> {
        Ok(plan::Invariant {
            keeper: Player::BOTH[usize::from(own.is_second)],
            holds: self.cond(&self.0.variables(None), &own.holds)?,
            answers: own
                .answers
                .iter()
                .map(|own| Ok((own.0, self.witness(Some(own.0), &own.1)?)))
                .collect::<Checked<_>>()?,
            escapes: self.witnesses(&own.escapes)?,
            relation: self.cond(&self.0.related(), &own.relation)?,
        })
    }

    fn strategy(&self, strategy: &Strategy) -> Checked<plan::Strategy> {
        let here = &self.0.variables(None);
        Ok(match strategy {
            Strategy::Open => plan::Strategy::Open,
            Strategy::If(test, both) => plan::Strategy::If(
                self.cond(here, test)?,
                Box::new([self.strategy(&both[0])?, self.strategy(&both[1])?]),
            ),
            Strategy::Keep(index) => plan::Strategy::Keep(*index),
            Strategy::Move(own, next) => {
                plan::Strategy::Move(self.witness(None, own)?, self.strategy(next)?.into())
            }
            Strategy::Every(all) => plan::Strategy::Every(
                all.iter().map(|own| self.strategy(own)).collect::<Checked<_>>()?,
            ),
            Strategy::Steal(opening, escapes, shadow) => {
                let shadow = shadow
                    .as_ref()
                    .map(|own| Checked::Ok((self.cond(here, &own.0)?, self.exprs(here, &own.1)?)))
                    .transpose()?;
                plan::Strategy::Steal(Box::new(plan::Stealing {
                    opening: self.witness(None, opening)?,
                    escapes: self.witnesses(escapes)?,
                    shadow,
                }))
            }
            Strategy::Search(point, wins) => {
                let point = point
                    .iter()
                    .map(|own| reading("a start", parse_number(own)))
                    .collect::<Checked<_>>()?;
                plan::Strategy::Search(point, if *wins { Fate::Win } else { Fate::Loss })
            }
            Strategy::Outside(holds) => plan::Strategy::Outside(self.cond(here, holds)?),
        })
    }
}

/// What best play gives a player, where play is known to end.
fn fate(
    rules: &Rules,
    turn: (Vec<Item>, Player),
    known: &mut HashMap<(Vec<Item>, Player), Fate>,
    depth: usize,
    budget: &Budget,
) -> Checked<Fate> {
    if let Some(&found) = known.get(&turn) {
        return Ok(found);
    } else if known.len() > MOST_POSITIONS || depth > DEEPEST {
        return beyond("a search of this size");
    } else if let Standing::Ended(verdict) =
        reading("the rules", rules.lists.standing(&turn.0, budget))?
    {
        return Ok(verdict.fate(turn.1));
    }
    let mut options = Vec::new();
    reading(
        "the rules",
        rules.lists.each_move(&turn.0, turn.1, budget, &mut |step| {
            options.push(step.to);
            ControlFlow::Continue(())
        }),
    )?;
    let mut best = if options.is_empty() && rules.game.misere { Fate::Win } else { Fate::Loss };
    for next in options {
        best = match fate(rules, (next, turn.1.other()), known, depth + 1, budget)? {
            Fate::Loss => Fate::Win,
            Fate::Draw => Fate::Draw,
            Fate::Win => best,
        };
        if best == Fate::Win {
            break;
        }
    }
    known.insert(turn, best);
    Ok(best)
}

/// The plan that a proof's texts give. The solver proves that very plan, since reading may fold constants.
#[doc(hidden)]
pub fn read(rules: &Rules, proof: &ListProof, [positions, starts]: [&Claims; 2]) -> Checked<Plan> {
    let (reader, here, game) = (Reader(rules), &rules.variables(None), &rules.game);
    Ok(Plan {
        reach: reader.cond(here, &proof.reach)?,
        rank: reader.exprs(here, &proof.rank)?,
        lost: proof.lost.iter().map(|own| reader.cond(here, own)).collect::<Checked<_>>()?,
        witnesses: reader.witnesses(&proof.witnesses)?,
        alternates: proof.alternates,
        invariants: proof
            .invariants
            .iter()
            .map(|own| reader.invariant(own))
            .collect::<Checked<_>>()?,
        start: reader.strategy(&proof.start)?,
        claims: claims(positions, |text| {
            game.parse_typed_claim((&rules.lists.names, &rules.lists.shapes), text)
        })?,
        start_claims: claims(starts, |text| game.parse_start_claim(text))?,
    })
}

/// Checks a proof, and returns the sentences for what its strategies show.
pub(crate) fn check(
    game: &Game,
    certificate: &Certificate,
    proof: &ListProof,
    budget: &Budget,
) -> Checked<Vec<String>> {
    let rules = Rules::of(game).map_err(outside)?;
    let plan = read(&rules, proof, [&certificate.claims, &certificate.start_claims])?;
    for obligation in plan.obligations(&rules).map_err(outside)? {
        let mut terms = Terms::default();
        let denial = obligation.denial(&mut terms).map_err(outside)?;
        check_obligation(&obligation.name, denial, &mut terms, &proof.refutations, budget)?;
    }
    for leaf in plan.start.leaves() {
        let plan::Strategy::Search(point, stated) = leaf else { continue };
        let point: Vec<Item> = point.iter().cloned().map(Item::Number).collect();
        let Some(start) = reading("the start", rules.lists.start_at(&point, budget))? else {
            continue;
        };
        if fate(&rules, (start, rules.starter()), &mut HashMap::new(), 0, budget)? != *stated {
            return reject(format!(
                "the search from the start {} has another result",
                Item::written(&point)
            ));
        }
    }
    let printer = game.printer(&rules.variables(None).0);
    let settled = [(Fate::Loss, "loses"), (Fate::Win, "wins")]
        .map(|(fate, verb)| (plan.start.region(fate), verb))
        .into_iter();
    let settled = settled.filter(|own| own.0 != Cond::Bool(false) && plan.start_claims.is_empty());
    let within = if plan.reach == Cond::Bool(true) {
        String::new()
    } else {
        format!(" in which {}", printer.cond(&plan.reach))
    };
    let has_ring = rules
        .lists
        .shapes
        .iter()
        .any(|own| own.collection == Some(lastmove_rules::Collection::Ring));
    let rings = if has_ring {
        " Here a ring is not turned: it keeps its places, as a row does."
    } else {
        ""
    };
    let kept = plan.invariants.iter().map(|own| {
        let keeper = if game.partizan { &game.players[own.keeper as usize] } else { "a player" };
        format!(
            "Among the positions{within}, once {keeper} has left one in which {}, they can always do so again, and win.{rings}",
            printer.cond(&own.holds)
        )
    });
    Ok(settled
        .map(|own| {
            format!("At the start, the first player {} whenever {}.", own.1, printer.cond(&own.0))
        })
        .chain(kept)
        .collect())
}
