//! A user's own idea for a strategy: its proof, or the shortest game that beats it.

use itertools::Itertools;
use lastmove_rules::ListFunction::Len;
use lastmove_rules::{Budget, Collection, Cond, Diagnostic, Error, Expr, Game, Item, Shape};
use lastmove_terms::lists::{Plan, Rules, Strategy, identity};

use crate::keeping::{Games, invariant};
use crate::pairings::{Kind, Pairing};
use crate::referee::play;
use crate::starts::{Class, Finder};
use crate::table::Table;
use crate::{Found, Miss, Proof};

/// What a player is to do.
#[derive(Clone, Copy, Debug)]
pub enum Idea<'a> {
    /// Always leave a position in which this claim holds.
    Invariant(&'a str),
    /// Answer each move with its image under this map.
    Pairing(&'a str),
}

/// What became of an idea.
#[derive(Debug)]
pub enum Finding {
    /// It wins wherever it applies.
    Proved(Box<Proof>),
    /// These positions, from the start with these variables, lead to where it fails.
    Refuted(Vec<Item>, Vec<Vec<Item>>),
    /// No game beats it from the starts whose variables are at most this, if all games were played from any.
    Unbeaten(Option<u64>),
}

/// An idea as conditions.
pub(crate) struct Stated {
    /// Where the keeper begins.
    pub holds: Cond,
    /// What an answer must meet.
    pub relation: Cond,
    pub pairing: Option<Pairing>,
}

/// The pairings that a text may mean: with each list its own partner, and with two exchanged.
fn pairings(table: &Table<'_>, text: &str) -> Result<Vec<Pairing>, Error> {
    let refuse = |message: &str| {
        Error::from(
            Diagnostic::new(message)
                .help("write `x -> n + 1 - x`, or `(i, j) -> (n + 1 - i, j)` for pairs and boards"),
        )
    };
    let (left, right) = text.split_once("->").ok_or_else(|| refuse("the pairing has no `->`"))?;
    let letters = left
        .trim()
        .trim_start_matches('(')
        .trim_end_matches(')')
        .split(',')
        .map(|own| own.trim().to_owned())
        .collect_vec();
    let is_name = |own: &String| {
        own.starts_with(char::is_alphabetic)
            && own.chars().all(|own| own.is_alphanumeric() || own == '_')
    };
    (letters.iter().all(is_name) && letters.iter().all_unique()).then_some(()).ok_or_else(
        || refuse("the left side of the pairing must be a name, or different names in brackets"),
    )?;
    let is_row = |own: &Shape| own.collection.is_some_and(Collection::is_ordered);
    let is_paired = |&part: &usize| {
        let shape = &table.shapes[part];
        shape.collection.is_some()
            && letters.len() == if is_row(shape) { 1 } else { shape.arity.unwrap_or(1) }
            && table.rules.lists.moves.iter().any(|own| own.changes(part))
    };
    let part = (0..table.rules.parts()).find(is_paired).ok_or_else(|| {
        refuse("no list that a move changes has elements or places with that many numbers")
    })?;
    let (names, shapes) = table.rules.variables(None);
    let names = names
        .into_iter()
        .map(|own| if letters.contains(&own) { own + "'" } else { own })
        .chain(letters.clone())
        .collect_vec();
    let image = table.rules.game.parse_typed_expr(
        (&names, &[shapes, vec![Shape::default(); letters.len()]].concat()),
        right.trim(),
    )?;
    let image = match (letters.len(), image.items()) {
        (1, None) => vec![image],
        (count, Some(members)) if count > 1 && members.len() == count => members.to_vec(),
        (1, _) => return Err(refuse("the two sides of the pairing do not have as many numbers")),
        (count, _) => (1..=count).map(|own| image.clone().at(own)).collect(),
    };
    let kind = if is_row(&table.shapes[part]) {
        Kind::Places([1.into(), Expr::Var(part).apply(Len)])
    } else {
        Kind::Elements
    };
    Ok(Pairing::partners(table, part)
        .into_iter()
        .map(|parts| Pairing {
            kind: kind.clone(),
            scope: table.scope(),
            image: image.clone(),
            reflects: None,
            parts,
        })
        .collect())
}

/// Proves an invariant for each player who may come to keep it.
fn keep(rules: &Rules, holds: &Cond, within_reach: bool, budget: &Budget) -> Found<Proof> {
    let (mut table, mut proof, starter) = (
        Table::new(rules, budget),
        Proof::new(rules),
        rules.game.starter.filter(|_| rules.lists.start.is_some()),
    );
    let (mut positions, mut start) = (Vec::new(), Strategy::Open);
    if within_reach {
        let finder = Finder::new(rules, true, budget)?;
        for own in finder.starts.iter().take(8) {
            positions
                .extend(table.wander(&own.1, rules.starter(), 4)?.into_iter().map(|own| own.0));
        }
        proof = finder.proof;
    } else {
        proof.ends_everywhere(&mut table, &[])?;
        positions = table.samples(600);
    }
    positions.retain(|own| table.holds(holds, own));
    let mut plan = proof.plan.clone();
    for &keeper in rules.game.movers() {
        let (own, mut games) = (invariant(keeper, holds.clone()), Games::default());
        let played = positions
            .iter()
            .take(120)
            .zip(1..)
            .try_for_each(|(at, seed)| games.play(&mut table, &own, at, seed));
        match played.and_then(|()| games.fitted(&table, own, None)) {
            // The first player need not be able to keep what they can never leave.
            Err(Miss::Open) if rules.game.partizan && starter == Some(keeper) => {
                start = Strategy::If(
                    holds.clone(),
                    [Strategy::Keep(0), Strategy::Outside(holds.clone())].into(),
                )
            }
            own => plan.invariants.push(own?),
        }
    }
    proof.pairings = vec![None; plan.invariants.len()];
    proof.prove(Plan { start, ..plan }, budget).map(|()| proof)
}

fn prove(rules: &Rules, stated: &Stated, budget: &Budget) -> Found<Proof> {
    let Some(pairing) = &stated.pairing else {
        rules.turns_freely(lastmove_rules::Part::Cond(&stated.holds))?;
        return keep(rules, &stated.holds, false, budget).or_else(|miss| {
            if matches!(miss, Miss::Stopped(_)) {
                Err(miss)
            } else {
                keep(rules, &stated.holds, true, budget)
            }
        });
    };
    let mut finder = Finder::new(rules, false, budget)?;
    finder.only = Some(pairing.clone());
    let start = finder.solve(&Class::default())?;
    (!start.leaves().contains(&&Strategy::Open)).then_some(()).ok_or(Miss::Open)?;
    finder.finish(start)
}

/// Plays against an idea for part of the time, and then tries to prove it. The game is one on lists or piles.
pub fn examine(
    game: &Game,
    idea: Idea<'_>,
    [playing, proving]: [&Budget; 2],
) -> Result<Finding, Error> {
    let rules = Rules::of(game);
    let plain = rules.clone().ok().or_else(|| {
        Some(Rules { game: game.clone(), lists: game.lists()?.clone(), uses: Vec::new() })
    });
    let plain = plain.ok_or_else(|| {
        Diagnostic::new("a strategy can be checked for piles, lists and boards")
            .help("write heaps as `position a: bag of heaps`")
    })?;
    let mut table = Table::new(&plain, playing);
    let readings = match idea {
        Idea::Invariant(text) => {
            let (names, shapes) = plain.variables(None);
            vec![Stated {
                holds: game
                    .parse_typed_claim((&names, &shapes), text)?
                    .substitute(&identity(names.len()), names.len()),
                relation: Cond::Bool(true),
                pairing: None,
            }]
        }
        Idea::Pairing(text) => pairings(&table, text)?
            .into_iter()
            .map(|own| Stated {
                holds: own.symmetric(&table, None),
                relation: own.relation(&table),
                pairing: Some(own),
            })
            .collect(),
    };
    let mut longest: Option<Finding> = None;
    for stated in &readings {
        match play(&mut table, stated, plain.lists.start.is_some())? {
            unbeaten @ Finding::Unbeaten(..) => {
                return Ok(rules
                    .ok()
                    .and_then(|rules| prove(&rules, stated, proving).ok())
                    .map_or(unbeaten, |own| Finding::Proved(own.into())));
            }
            refuted => {
                longest = [refuted].into_iter().chain(longest).max_by_key(|own| {
                    if let Finding::Refuted(_, line) = own { line.len() } else { 0 }
                })
            }
        }
    }
    Ok(longest.unwrap_or(Finding::Unbeaten(None)))
}
