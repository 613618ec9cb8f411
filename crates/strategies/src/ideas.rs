//! A user's own idea for a strategy: its proof, or the shortest game that beats it.

use std::collections::VecDeque;
use std::ops::ControlFlow;

use itertools::Itertools;
use lastmove_lists::Examples;
use lastmove_rules::ListFunction::Len;
use lastmove_rules::{Budget, Collection, Cond, Diagnostic, Error, Expr, Fate, Game, Item, Player, Shape, Standing};
use lastmove_terms::lists::{Plan, Rules, Strategy};
use rustc_hash::FxHashMap;

use crate::keeping::{Games, invariant};
use crate::pairings::{Kind, Pairing};
use crate::starts::{Class, Finder};
use crate::table::{Slots, Table, identity};
use crate::{Found, Miss, Proof};

/// The most positions that are looked at from one start, and how many more starts are tried for a shorter game.
const MOST_POSITIONS: usize = 20_000;
const FURTHER: usize = 6;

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
struct Stated {
    /// Where the keeper begins.
    holds: Cond,
    /// What an answer must meet.
    relation: Cond,
    pairing: Option<Pairing>,
}

/// The pairings that a text may mean: with each list its own partner, and with two exchanged.
fn pairings(table: &Table<'_>, text: &str) -> Result<Vec<Pairing>, Error> {
    let refuse = |message: &str| Error::from(Diagnostic::new(message).help("write `x -> n + 1 - x`, or `(i, j) -> (n + 1 - i, j)` for pairs and boards"));
    let (left, right) = text.split_once("->").ok_or_else(|| refuse("the pairing has no `->`"))?;
    let letters = left.trim().trim_start_matches('(').trim_end_matches(')').split(',').map(|own| own.trim().to_owned()).collect_vec();
    let is_name = |own: &String| own.starts_with(char::is_alphabetic) && own.chars().all(|own| own.is_alphanumeric() || own == '_');
    (letters.iter().all(is_name) && letters.iter().all_unique()).then_some(()).ok_or_else(|| refuse("the left side of the pairing must be a name, or different names in brackets"))?;
    let is_row = |own: &Shape| own.collection.is_some_and(Collection::is_ordered);
    let is_paired = |&part: &usize| {
        let shape = &table.shapes[part];
        shape.collection.is_some() && letters.len() == if is_row(shape) { 1 } else { shape.arity.unwrap_or(1) } && table.rules.lists.moves.iter().any(|own| own.changes(part))
    };
    let part = (0..table.rules.parts()).find(is_paired).ok_or_else(|| refuse("no list that a move changes has elements or places with that many numbers"))?;
    let (names, shapes) = table.rules.variables(None);
    let names = names.into_iter().map(|own| if letters.contains(&own) { own + "'" } else { own }).chain(letters.clone()).collect_vec();
    let image = table.rules.game.parse_typed_expr((&names, &[shapes, vec![Shape::default(); letters.len()]].concat()), right.trim())?;
    let image = match (letters.len(), image.items()) {
        (1, None) => vec![image],
        (count, Some(members)) if count > 1 && members.len() == count => members.to_vec(),
        (1, _) => return Err(refuse("the two sides of the pairing do not have as many numbers")),
        (count, _) => (1..=count).map(|own| image.clone().at(own)).collect(),
    };
    let kind = if is_row(&table.shapes[part]) { Kind::Places([1.into(), Expr::Var(part).apply(Len)]) } else { Kind::Elements };
    Ok(Pairing::partners(table, part).into_iter().map(|parts| Pairing { kind: kind.clone(), scope: table.scope(), image: image.clone(), reflects: None, parts }).collect())
}

/// The games from one start in which a player keeps to an idea.
struct Referee<'a, 'b> {
    table: &'a mut Table<'b>,
    stated: &'a Stated,
    related: Examples,
    /// Each position that the keeper leaves, with the two before it, and the answers to each move from it.
    left: Vec<(Slots, Option<(usize, Slots)>, Vec<Vec<usize>>)>,
    numbers: FxHashMap<Slots, usize>,
}

impl Referee<'_, '_> {
    /// The positions that a player can move to, or their fate if the game is over.
    fn options(&mut self, at: &Slots, mover: Player) -> Result<Result<Vec<Slots>, Fate>, Error> {
        let (rules, budget, mut all) = (self.table.rules, self.table.budget, Vec::new());
        let (mut parts, others) = (at[..rules.parts()].to_vec(), &at[rules.parts()..]);
        rules.lists.shapes.iter().zip(&mut parts).for_each(|own| own.0.arrange(own.1));
        if let Standing::Ended(verdict) = rules.lists.standing(&parts, budget)? {
            return Ok(Err(verdict.fate(mover)));
        } else if parts[..] == at[..parts.len()] && (self.stated.pairing.is_none() || rules.uses.is_empty() || rules.lists.shapes.iter().all(|own| own.collection != Some(Collection::Ring))) {
            rules.lists.each_move(&parts, mover, budget, &mut |step| ControlFlow::Continue(all.push([&step.to[..], others].concat())))?;
        } else {
            // The places of a ring must stay where they are.
            all.extend(self.table.moves(at, mover).map_err(|_| Error::Stopped(budget.check().err().unwrap_or(lastmove_rules::Stop::Steps)))?.iter().map(|own| own.to.clone()));
        }
        Ok(if all.is_empty() { Err(if rules.game.misere { Fate::Win } else { Fate::Loss }) } else { Ok(all.into_iter().unique().collect()) })
    }

    fn holds(&self, at: &Slots) -> Result<bool, Error> {
        self.stated.holds.holds_on(at, None, self.table.budget)
    }

    fn number(&mut self, at: Slots, before: Option<(usize, Slots)>) -> usize {
        *self.numbers.entry(at.clone()).or_insert_with(|| {
            self.left.push((at, before, Vec::new()));
            self.left.len() - 1
        })
    }

    /// The positions up to one that the keeper has left.
    fn line(&self, last: usize) -> Vec<Slots> {
        let (at, before, _) = &self.left[last];
        before.iter().flat_map(|own| self.line(own.0).into_iter().chain([own.1.clone()])).chain([at.clone()]).collect()
    }

    /// The shortest game from the first positions that breaks the idea, or else whether all were played.
    fn broken(&mut self, first: Vec<Slots>, keeper: Player) -> Result<Result<Vec<Slots>, bool>, Error> {
        let (mut waiting, parts): (VecDeque<usize>, _) = (first.into_iter().map(|own| self.number(own, None)).collect(), self.table.rules.parts());
        while let Some(next) = waiting.pop_front().filter(|_| self.left.len() < MOST_POSITIONS) {
            let at = self.left[next].0.clone();
            let moves = match self.options(&at, keeper.other())? {
                Err(Fate::Loss) => continue,
                Err(_) => return Ok(Ok(self.line(next))),
                Ok(moves) => moves,
            };
            for made in moves {
                let (answers, mut good) = (self.options(&made, keeper)?, Vec::new());
                for to in answers.clone().unwrap_or_default() {
                    let fits = match self.stated.pairing {
                        Some(_) => self.related.holds(&self.stated.relation, &[&to, &made[..parts], &at[..parts]].concat()) == Some(true),
                        None => self.holds(&to)? || self.table.ended(&to, keeper.other()) == Some(Fate::Loss),
                    };
                    let count = self.left.len();
                    good.extend(fits.then(|| self.number(to, Some((next, made.clone())))));
                    waiting.extend(count..self.left.len());
                }
                match (answers, good.is_empty()) {
                    (Err(Fate::Win), _) => {}
                    (_, true) => return Ok(Ok([self.line(next), vec![made]].concat())),
                    _ => self.left[next].2.push(good),
                }
            }
        }
        Ok(if self.left.len() < MOST_POSITIONS { self.endless().ok_or(true) } else { Err(false) })
    }

    /// A game up to a position from which the opponent can keep play going for ever, if there is one.
    fn endless(&self) -> Option<Vec<Slots>> {
        let mut ends = vec![false; self.left.len()];
        let mut is_new = true;
        while std::mem::take(&mut is_new) {
            for at in (0..ends.len()).rev() {
                let now = ends[at] || self.left[at].2.iter().all(|answers| answers.iter().any(|&own| ends[own]));
                is_new |= now != std::mem::replace(&mut ends[at], now);
            }
        }
        ends.iter().position(|own| !own).map(|own| self.line(own))
    }
}

/// Where play begins: the starts, the smaller first, or without any each small position that the idea speaks of.
fn beginnings(table: &mut Table<'_>) -> Vec<Slots> {
    let lists = &table.rules.lists;
    if lists.start.is_none() {
        return table.samples(400);
    }
    let (mut points, shapes) = (Vec::new(), lists.start_shapes.iter().map(|own| Shape { low: own.low.clone().or(Some(0.into())), ..own.clone() }).collect_vec());
    let limits = lastmove_lists::Limits { max: if shapes.iter().all(Shape::is_number) { [60, 12, 6, 3][shapes.len().clamp(1, 4) - 1] } else { 3 }, length: 3 };
    let _ = lastmove_lists::each_in_box(&shapes, limits, &mut |own| if points.len() < 5_000 { ControlFlow::Continue(points.push(own.to_vec())) } else { ControlFlow::Break(()) });
    points.sort_by_key(|own| (own.iter().flat_map(Item::numbers).max().cloned(), own.iter().flat_map(Item::numbers).sum::<num_bigint::BigInt>()));
    let start = |point: Vec<Item>| {
        let parts = lists.start_at(&point, table.budget).ok()??;
        (lists.standing(&parts, table.budget).ok()? != Standing::Absent).then(|| [parts, point].concat())
    };
    points.into_iter().filter_map(start).collect()
}

fn play(table: &mut Table<'_>, stated: &Stated) -> Result<Finding, Error> {
    let (rules, starts) = (table.rules, beginnings(table));
    let (parts, has_start) = (rules.parts(), rules.lists.start.is_some());
    let movers = rules.game.starter.filter(|_| has_start).map_or(rules.game.movers().to_vec(), |own| vec![own]);
    let (mut best, mut further, mut applies, mut whole) = (None::<Vec<Slots>>, 0, false, None);
    for (start, &mover) in starts.iter().cartesian_product(&movers) {
        let size = start[parts..].iter().flat_map(Item::numbers).filter_map(|own| u64::try_from(own).ok()).max().unwrap_or(0);
        let mut referee = Referee { related: Examples::new(&rules.related().1, table.budget), table, stated, left: Vec::new(), numbers: FxHashMap::default() };
        let mut game = || {
            let options = if has_start && !referee.holds(start)? { referee.options(start, mover)?.unwrap_or_default() } else { Vec::new() };
            let entries = options.into_iter().filter_map(|own| referee.holds(&own).map(|holds| holds.then_some(own)).transpose()).collect::<Result<Vec<_>, Error>>()?;
            Ok(match entries.is_empty() {
                true if referee.holds(start)? || has_start && stated.pairing.is_some() => Some(referee.broken(vec![start.clone()], mover.other())?),
                true => None,
                false => Some(referee.broken(entries, mover)?.map(|own| [vec![start.clone()], own].concat())),
            })
        };
        let found = match game() {
            Err(Error::Stopped(stop)) if best.is_none() && !applies => return Err(stop.into()),
            Err(Error::Stopped(_)) | Ok(Some(Err(false))) => {
                (applies, whole) = (true, whole.and(size.checked_sub(1)));
                break;
            }
            found => found?,
        };
        applies |= found.is_some();
        best = best.into_iter().chain(found.and_then(Result::ok)).min_by_key(Vec::len);
        whole = Some(size).filter(|_| has_start && rules.lists.start_shapes.iter().all(Shape::is_number));
        further += usize::from(best.is_some());
        if further > FURTHER * if has_start { 1 } else { 100 } {
            break;
        }
    }
    // An idea that applies to no start wins none.
    Ok(match best.or(starts.first().filter(|_| !applies).map(|own| vec![own.clone()])) {
        Some(line) => Finding::Refuted(line[0][parts..].to_vec(), line.into_iter().map(|own| own[..parts].to_vec()).collect()),
        None => Finding::Unbeaten(whole),
    })
}

/// Proves an invariant for each player who may come to keep it.
fn keep(rules: &Rules, holds: &Cond, within_reach: bool, budget: &Budget) -> Found<Proof> {
    let (mut table, mut proof, starter) = (Table::new(rules, budget), Proof::new(rules), rules.game.starter.filter(|_| rules.lists.start.is_some()));
    let (mut positions, mut start) = (Vec::new(), Strategy::Open);
    if within_reach {
        let finder = Finder::new(rules, true, budget)?;
        for own in finder.starts.iter().take(8) {
            positions.extend(table.wander(&own.1, finder.starter(), 4)?.into_iter().map(|own| own.0));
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
        let played = positions.iter().take(120).zip(1..).try_for_each(|(at, seed)| games.play(&mut table, &own, at, seed));
        match played.and_then(|()| games.fitted(&table, own, None)) {
            // The first player need not be able to keep what they can never leave.
            Err(Miss::Open) if rules.game.partizan && starter == Some(keeper) => start = Strategy::If(holds.clone(), [Strategy::Keep(0), Strategy::Outside(holds.clone())].into()),
            own => plan.invariants.push(own?),
        }
    }
    proof.pairings = vec![None; plan.invariants.len()];
    proof.prove(Plan { start, ..plan }, budget).map(|()| proof)
}

fn prove(rules: &Rules, stated: &Stated, budget: &Budget) -> Found<Proof> {
    let Some(pairing) = &stated.pairing else {
        return keep(rules, &stated.holds, false, budget).or_else(|miss| if matches!(miss, Miss::Stopped(_)) { Err(miss) } else { keep(rules, &stated.holds, true, budget) });
    };
    let mut finder = Finder::new(rules, false, budget)?;
    finder.only = Some(pairing.clone());
    let start = finder.solve(&Class::default())?;
    (!start.leaves().contains(&&Strategy::Open)).then_some(()).ok_or(Miss::Open)?;
    finder.finish(start)
}

/// Plays against an idea for part of the time, and then tries to prove it. The game is one on lists or piles.
pub fn examine(game: &Game, idea: Idea<'_>, [playing, proving]: [&Budget; 2]) -> Result<Finding, Error> {
    let rules = Rules::of(game);
    let plain = rules.clone().ok().or_else(|| Some(Rules { game: game.clone(), lists: game.lists()?.clone(), uses: Vec::new() }));
    let plain = plain.ok_or_else(|| Diagnostic::new("a strategy can be checked for piles, lists and boards").help("write heaps as `position a: bag of heaps`"))?;
    let mut table = Table::new(&plain, playing);
    let readings = match idea {
        Idea::Invariant(text) => {
            let (names, shapes) = plain.variables(None);
            vec![Stated { holds: game.parse_typed_claim((&names, &shapes), text)?.substitute(&identity(names.len()), names.len()), relation: Cond::Bool(true), pairing: None }]
        }
        Idea::Pairing(text) => pairings(&table, text)?.into_iter().map(|own| Stated { holds: own.symmetric(&table, None), relation: own.relation(&table), pairing: Some(own) }).collect(),
    };
    let mut longest: Option<Finding> = None;
    for stated in &readings {
        match play(&mut table, stated)? {
            unbeaten @ Finding::Unbeaten(..) => return Ok(rules.ok().and_then(|rules| prove(&rules, stated, proving).ok()).map_or(unbeaten, |own| Finding::Proved(own.into()))),
            refuted => longest = [refuted].into_iter().chain(longest).max_by_key(|own| if let Finding::Refuted(_, line) = own { line.len() } else { 0 }),
        }
    }
    Ok(longest.unwrap_or(Finding::Unbeaten(None)))
}
