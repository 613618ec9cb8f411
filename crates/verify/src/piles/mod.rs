//! Theorems about pile games: the sets are the truth, and the claims are the sets.

mod exhaustion;
mod induction;
mod termination;

use lastmove_rules::{Budget, Fate, Game, Outcome, Piles, Player};

use crate::logic::{Formula, Linear, Set, Space};
use crate::scope::Scope;
use crate::translate::Truth;
use crate::{Certificate, Checked, Claims, Proof, Sets, beyond, reject};

/// The positions that exist, by what they hold for one player to move.
struct Fates {
    mover: Player,
    won: Set,
    lost: Set,
    drawn: Set,
}

impl Fates {
    fn of(&self, fate: Fate) -> &Set {
        match fate {
            Fate::Win => &self.won,
            Fate::Loss => &self.lost,
            Fate::Draw => &self.drawn,
        }
    }
}

pub fn check(game: &Game, certificate: &Certificate, sets: &Sets, budget: &Budget) -> Checked<()> {
    let Some(piles) = game.piles() else {
        return reject("the proof is about piles, but the rules are not");
    };
    let movers = &Player::BOTH[..1 + usize::from(game.partizan)];
    if sets.movers.len() != movers.len() {
        return reject(format!("these rules need sets for {} movers", movers.len()));
    }
    let space = Space::new(sets.numeration, budget)?;
    let scope = Scope::new(game, &space, &piles.names)?;
    let solved = match certificate.proof {
        Proof::Exhaustion(_) => Some(exhaustion::solve(&scope, piles, movers)?),
        _ => None,
    };
    let exists = match &solved {
        Some(solved) => solved.positions(&scope, Player::Left, None)?,
        None => {
            let condition = scope.translator.condition(&piles.exists, &scope.slots)?;
            scope.select(&scope.everything()?, condition, "`where`")?
        }
    };
    for (&track, bound) in scope.tracks.iter().zip(piles.bounds()) {
        if let Some(bound) = bound {
            scope.translator.expect_at_most(track, &bound);
            scope.translator.expect_at_most(track + 1, &bound);
        }
    }

    let mut fates = Vec::new();
    for (&mover, given) in movers.iter().zip(&sets.movers) {
        let (lost, drawn) = (scope.load(&given.lost)?, scope.load(&given.drawn)?);
        let not_won = space.or(&lost, &drawn)?;
        scope.require_none(
            &space.and(&lost, &drawn)?,
            "the position is called both lost and drawn",
        )?;
        scope.require_none(
            &space.minus(&not_won, &exists)?,
            "a position that does not exist is given a fate",
        )?;
        fates.push(Fates { mover, won: space.minus(&exists, &not_won)?, lost, drawn });
    }
    match solved {
        Some(_) if sets.movers.iter().any(|given| given.rank.is_some()) => {
            return reject("a proof by exhaustion has no rank");
        }
        Some(solved) => solved.compare(&scope, &fates)?,
        None => {
            let arena = induction::check(&scope, piles, &exists, &fates)?;
            termination::check(&arena, &fates, &sets.movers)?;
        }
    }

    let (left, right) = (&fates[0], &fates[fates.len() - 1]);
    let region = |outcome| match outcome {
        Outcome::P => space.and(&left.lost, &right.lost),
        Outcome::N => space.and(&left.won, &right.won),
        Outcome::L => space.and(&left.won, &right.lost),
        Outcome::R => space.and(&left.lost, &right.won),
        Outcome::D => space.or(&left.drawn, &right.drawn),
    };
    scope.check_claims(&certificate.claims, &exists, region)?;
    if certificate.start_claims.is_empty() {
        return Ok(());
    }
    check_starts(&scope, piles, &certificate.start_claims, &exists, region)
}

/// The claims speak of the values of the start's variables whose position exists.
fn check_starts(
    positions: &Scope<'_>,
    piles: &Piles,
    claims: &Claims,
    exists: &Set,
    region: impl Fn(Outcome) -> Checked<Set>,
) -> Checked<()> {
    let Some(start) = piles.start.as_ref().filter(|start| !start.binders.is_empty()) else {
        return reject("there are claims about starts, but the rules have no family of starts");
    };
    let names: Vec<String> = start.binders.iter().map(|binder| binder.name.clone()).collect();
    let scope = Scope::new(positions.game, positions.space, &names)?;
    let (translator, slots, mut family) = (&scope.translator, &scope.slots, scope.everything()?);
    let negative = translator.bind_all(&start.binders, &[], &[], &|values| {
        let natural = |value: &Linear| Formula::at_least_zero(value.clone());
        Ok(Truth::of(Formula::all(values.iter().map(natural)).not()))
    })?;
    if !scope.select(&family, negative, "a range of the start")?.is_empty() {
        return beyond("a start whose variables may be negative");
    }
    for (index, binder) in start.binders.iter().enumerate() {
        let in_range = translator.within(&slots[index], &binder.range, &slots[..index])?;
        family = scope.select(&family, in_range, "a range of the start")?;
    }
    let starts_in = |set: &Set| {
        let lands = |position: &Vec<Linear>| translator.member(position, set).map(Truth::of);
        scope.select(&family, translator.target(&start.target, slots, &lands)?, "the start")
    };
    scope.check_claims(claims, &starts_in(exists)?, |outcome| starts_in(&region(outcome)?))
}
