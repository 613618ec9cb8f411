//! Fates, values and winning moves, each by the best method that the rules allow.

mod count;

use std::collections::BTreeSet;
use std::fmt;
use std::ops::ControlFlow;

use lastmove_rules::{
    Budget, Collection, Error, Fate, Game, Item, Lists, Meter, Player, Standing, Stop,
};
use lastmove_values::{Forms, Value};

use crate::graph::Graph;
use crate::masks::{self, Masks};
use crate::search::Search;
use crate::values::{Nimbers, Values, each_component};

/// Smaller sets share the one table, which serves a box better.
const LEAST_MASKED: usize = 10;
/// The most numbers that the listed moves hold in all, beyond the first.
const MOST_LISTED: usize = 500_000;

/// Winning moves. Always making the first one wins.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct WinningMoves {
    /// The label of each, and the position that it leaves.
    pub moves: Vec<(String, Vec<Item>)>,
    /// Whether there are no others.
    pub is_complete: bool,
    /// The limit that ended the search for more.
    pub stopped: Option<Stop>,
}

/// Solves the positions of one game, and keeps what it finds.
///
/// Positions must exist, and have each list in the order in which it is read.
pub struct Solver {
    game: Game,
    graph: Graph,
    /// The parts that hold components, if play is normal and the game is their sum.
    summands: Option<Vec<usize>>,
    /// One search, or one that gives each player the drawn endings.
    searches: Vec<Search>,
    nimbers: Values<Nimbers>,
    forms: Values<Forms>,
    suits_masks: bool,
    masks: Option<Masks>,
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver").field("visited", &self.visited()).finish()
    }
}

impl Solver {
    /// A solver for a game with these rules.
    pub fn new(game: &Game, rules: &Lists) -> Solver {
        let summands = rules.summands().filter(|_| !game.misere);
        let given_draws = match game.endless.filter(|_| game.has_drawn_ending()) {
            Some(winner) => vec![Some(winner), Some(winner.other())],
            None => vec![None],
        };
        Solver {
            game: game.clone(),
            graph: Graph::new(rules),
            searches: (given_draws.into_iter())
                .map(|given| Search::new(game.partizan, game.misere, given))
                .collect(),
            nimbers: Values::new(summands.clone()),
            forms: Values::new(summands.clone()),
            summands,
            suits_masks: masks::suit(rules),
            masks: None,
        }
    }

    /// How many positions it holds.
    pub fn visited(&self) -> usize {
        let searched: usize = self.searches.iter().map(Search::visited).sum();
        searched
            + self.nimbers.visited()
            + self.forms.visited()
            + self.masks.as_ref().map_or(0, Masks::visited)
    }

    /// Whether fates come from the values of components.
    pub fn is_sum(&self) -> bool {
        self.summands.is_some()
    }

    /// Compiles the rules at once if `compiles`, and otherwise never. No result depends on it.
    pub fn compile(&mut self, compiles: bool) {
        self.graph.warm_up = compiles.then_some(0);
    }

    /// Drops all that it holds.
    pub fn forget(&mut self) {
        *self = Solver::new(&self.game, &self.graph.rules);
    }

    fn take_up(&mut self, position: &[Item], budget: &Budget) -> Vec<i64> {
        self.graph.work_under(budget);
        self.graph.layout.words(position)
    }

    /// What best play gives `mover`, with endless play given to whoever the rules say wins it.
    pub fn fate(
        &mut self,
        position: &[Item],
        mover: Player,
        budget: &Budget,
    ) -> Result<Fate, Error> {
        let words = self.take_up(position, budget);
        self.fate_of(&words, mover, &Meter::new(budget))
    }

    fn fate_of(&mut self, words: &[i64], mover: Player, meter: &Meter) -> Result<Fate, Error> {
        if self.is_sum() && self.game.partizan {
            if let Some(value) = self.forms.value(&mut self.graph, words, meter)? {
                return Ok(self.forms.algebra.fate(value, mover, meter)?);
            }
        } else if self.is_sum() {
            if let Some(value) = self.nimbers.value(&mut self.graph, words, meter)? {
                return Ok(if value == 0 { Fate::Loss } else { Fate::Win });
            }
        } else if self.suits_masks
            && let Some(fate) = self.fate_by_masks(&self.graph.layout.items(words), mover, meter)?
        {
            return Ok(fate);
        }
        self.searched(words, mover)
    }

    fn fate_by_masks(
        &mut self,
        position: &[Item],
        mover: Player,
        meter: &Meter,
    ) -> Result<Option<Fate>, Error> {
        let [set] = position else { return Ok(None) };
        let is_covered = self.masks.as_ref().is_some_and(|masks| masks.bits(set).is_some());
        if !is_covered && (LEAST_MASKED..=masks::MOST).contains(&set.elements().len()) {
            self.masks = Masks::new(&self.game, &self.graph.rules, set, meter.budget())?;
        }
        let Some(masks) = &mut self.masks else { return Ok(None) };
        Ok(masks.bits(set).map(|bits| masks.fate(bits, mover, meter)).transpose()?)
    }

    fn searched(&mut self, words: &[i64], mover: Player) -> Result<Fate, Error> {
        let words = self.graph.representative(words);
        let fate = self.searches[0].fate(&mut self.graph, &words, mover)?;
        let Some(winner) = self.game.endless else { return Ok(fate) };
        // What the other player comes to by forcing the game to an end.
        let (forced, escaped) =
            if winner == mover { (Fate::Loss, Fate::Win) } else { (Fate::Win, Fate::Loss) };
        if fate == forced {
            return Ok(fate);
        }
        let is_drawn = match self.searches.get_mut(1) {
            Some(search) => search.fate(&mut self.graph, &words, mover)? == forced,
            None => false,
        };
        Ok(if is_drawn { Fate::Draw } else { escaped })
    }

    /// Whether positions can have values: play is normal, and ends only for want of a move.
    fn is_valued(&self) -> bool {
        !self.game.misere && self.graph.rules.endings.is_empty()
    }

    /// The Grundy value, if the game is impartial and valued, and play from here must end.
    pub fn grundy(&mut self, position: &[Item], meter: &Meter) -> Result<Option<u64>, Error> {
        if self.game.partizan || !self.is_valued() {
            return Ok(None);
        }
        let words = self.take_up(position, meter.budget());
        self.nimbers.value(&mut self.graph, &words, meter)
    }

    /// The same for a partizan game: the canonical form, with the store that it belongs to.
    pub fn form(
        &mut self,
        position: &[Item],
        meter: &Meter,
    ) -> Result<Option<(Value, &Forms)>, Error> {
        if !self.game.partizan || !self.is_valued() {
            return Ok(None);
        }
        let words = self.take_up(position, meter.budget());
        let value = self.forms.value(&mut self.graph, &words, meter)?;
        Ok(value.map(|value| (value, &self.forms.algebra)))
    }

    /// At most `most` of the moves that win for `mover`, who must be winning.
    pub fn winning_moves(
        &mut self,
        position: &[Item],
        mover: Player,
        most: usize,
        budget: &Budget,
    ) -> Result<WinningMoves, Error> {
        let size: usize = position.iter().map(|item| item.numbers().count()).sum();
        let most = most.min(1 + MOST_LISTED / (1 + size));
        let mut found = WinningMoves { is_complete: true, ..WinningMoves::default() };
        let mut list = || {
            if self.graph.rules.standing(position, budget)? != Standing::Open {
                return Ok(());
            }
            match self.is_sum().then(|| self.grundy(position, &Meter::new(budget))).transpose()? {
                Some(Some(total)) => self.moves_in_sum(position, total, most, budget, &mut found),
                _ => self.moves_by_trial(position, mover, most, budget, &mut found),
            }
        };
        match list() {
            Err(Error::Stopped(stop)) => (found.stopped, found.is_complete) = (Some(stop), false),
            result => result?,
        }
        Ok(found)
    }

    fn moves_by_trial(
        &mut self,
        position: &[Item],
        mover: Player,
        most: usize,
        budget: &Budget,
        found: &mut WinningMoves,
    ) -> Result<(), Error> {
        let words = self.take_up(position, budget);
        let rules = self.graph.rules.clone();
        // Where play may repeat, the first move must make progress. The search knows one that does.
        let words = self.graph.representative(&words);
        let must_end = self.game.endless != Some(mover);
        let rank = self.searches[0].rank(&words, mover, Fate::Win).filter(|_| must_end);
        let mut seen = BTreeSet::new();
        for is_first in [true, false].into_iter().filter(|&is_first| rank.is_some() || !is_first) {
            let mut result = Ok(());
            rules.each_move(position, mover, budget, &mut |mut step| {
                let wins = if is_first {
                    let to = self.graph.layout.words(&step.to);
                    let lost = self.searches[0].rank(
                        &self.graph.representative(&to),
                        mover.other(),
                        Fate::Loss,
                    );
                    Ok(lost.is_some() && lost < rank)
                } else {
                    self.fate(&step.to, mover.other(), budget).map(|fate| fate == Fate::Loss)
                };
                match wins {
                    Ok(true) if seen.insert(step.to.clone()) => {
                        found.add(step.label(), step.to, most)
                    }
                    Ok(_) => {}
                    Err(error) => result = Err(error),
                }
                let is_done = result.is_err() || !found.is_complete || is_first && !seen.is_empty();
                if is_done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            })?;
            result?;
        }
        Ok(())
    }

    /// Tries the moves of each component alone.
    fn moves_in_sum(
        &mut self,
        position: &[Item],
        total: u64,
        most: usize,
        budget: &Budget,
        found: &mut WinningMoves,
    ) -> Result<(), Error> {
        let (words, rules) = (self.take_up(position, budget), self.graph.rules.clone());
        let summands = self.summands.clone().unwrap_or_default();
        let is_ordered =
            |part: usize| rules.shapes[part].collection.is_some_and(|own| own.is_ordered());
        let mut components: Vec<(Vec<i64>, (usize, usize))> = Vec::new();
        each_component(&self.graph.layout, Some(&summands), &words, &mut Vec::new(), |own, at| {
            if is_ordered(at.0) || components.last().is_none_or(|last| last.0 != own) {
                components.push((own.to_vec(), at));
            }
        });
        // What replaces an element of a ring goes in as it is written, and not rotated.
        let mut unrotated = rules.clone();
        let rings = unrotated
            .shapes
            .iter_mut()
            .enumerate()
            .filter(|own| summands.contains(&own.0) && is_ordered(own.0));
        rings.for_each(|(_, shape)| shape.collection = Some(Collection::Row));
        let (meter, mut seen) = (Meter::new(budget), BTreeSet::new());
        for (component, at) in components {
            let Some(own) = self.nimbers.value(&mut self.graph, &component, &meter)? else {
                continue;
            };
            let wanted = own ^ total;
            let mut result = Ok(());
            let alone = self.graph.layout.items(&component);
            unrotated.each_move(&alone, Player::Left, budget, &mut |mut step| {
                match self.grundy(&step.to, &meter) {
                    Ok(value) if value == Some(wanted) => {
                        let to = splice(&rules, &summands, position, at, &step.to);
                        if seen.insert(to.clone()) {
                            found.add(step.label(), to, most);
                        }
                    }
                    other => result = other.map(|_| ()),
                }
                if result.is_err() || !found.is_complete {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            })?;
            result?;
            if !found.is_complete {
                break;
            }
        }
        // What goes into another row could go anywhere in it.
        found.is_complete &= summands.len() == 1 || !summands.iter().any(|&part| is_ordered(part));
        Ok(())
    }
}

impl WinningMoves {
    fn add(&mut self, label: String, to: Vec<Item>, most: usize) {
        self.is_complete &= self.moves.len() < most;
        self.moves.extend(self.is_complete.then_some((label, to)));
    }
}

/// The position in which the element at a place of a part has become the components of `new`.
fn splice(
    rules: &Lists,
    summands: &[usize],
    position: &[Item],
    (from, place): (usize, usize),
    new: &[Item],
) -> Vec<Item> {
    let mut to = position.to_vec();
    for &part in summands {
        if let Item::List(elements) = &mut to[part] {
            let old = if part == from { place..place + 1 } else { 0..0 };
            elements.splice(old, new[part].elements().iter().cloned());
        }
        rules.shapes[part].arrange(&mut to[part]);
    }
    to
}
