//! The cutting argument for one position.
//!
//! If the opponent has no move across a line, and no `where` pattern lies across it, a player can
//! give up the moves across it and play the two sides as a sum. What that player wins in the sum of
//! the pieces is won on the board. Pieces are valued by rising width, and equal pieces once.

use std::collections::hash_map::Entry;
use std::ops::ControlFlow;

use itertools::Itertools;
use lastmove_rules::{Error, Grid, Player};
use lastmove_theorem::Step;
use lastmove_theorem::boards::{Pieces, Reason};
use lastmove_values::{Forms, Value};
use lastmove_verify::boards::{Method, Rest};
use rustc_hash::FxHashMap;

use super::bound::{Bounds, Chain, Link};
use crate::quota::SECOND;
use crate::search::Search;
use crate::{Axis, Cut, Play, plain};

/// The quota for a partition that is plainer than the first one found.
const PLAINER: u64 = SECOND / 16;

/// A position as a row of lines, with the values of its pieces up to some width.
pub(crate) struct Strip {
    player: Player,
    axis: Axis,
    /// For each line a number, equal for equal lines.
    lines: Vec<u32>,
    /// The same for each piece of the greatest width, by its start.
    widest: Vec<u32>,
    /// The values by width less one, and start.
    values: Vec<Vec<Value>>,
    /// The greatest width with which the search for a partition has been made.
    tried: usize,
}

/// A partition that shows a win.
#[derive(Clone)]
pub(crate) struct Partition {
    pub player: Player,
    axis: Axis,
    chain: Chain,
    values: Vec<Value>,
    /// The values of the pieces' positions, if they are few.
    table: Option<Reason>,
    /// Why the sum is won.
    sum: Reason,
    /// Where there is no table: a partition with one, for the player moving first.
    opening: Option<Box<Partition>>,
}

impl Strip {
    pub fn new(grid: &Grid, player: Player, axis: Axis) -> Strip {
        let mut numbers = FxHashMap::default();
        let number = |line: usize| {
            let next = numbers.len() as u32;
            *numbers.entry(axis.slice(grid, line..line + 1).cells).or_insert(next)
        };
        let lines: Vec<_> = (0..axis.length(grid)).map(number).collect();
        Strip { player, axis, widest: vec![0; lines.len()], lines, values: Vec::new(), tried: 0 }
    }

    /// Values wider pieces and looks for a partition; `None` in the outer layer once the quota has
    /// ended or no piece can be wider.
    pub fn advance(
        &mut self,
        search: &mut Search,
        grid: &Grid,
        quota: u64,
    ) -> Result<Option<Option<Partition>>, Error> {
        let length = self.lines.len();
        let target = (self.tried * 3 / 2).max(self.tried + 1).min(length - 1);
        search.within(quota, |search| {
            while self.values.len() < target {
                self.widen(search, grid)?;
            }
            Ok(())
        })?;
        let width = self.values.len();
        if width == self.tried {
            return Ok(None);
        }
        let piece = |start: usize, width: usize| Some(self.values[width - 1][start]);
        let scan = quota.saturating_add(64 * length as u64 * width.min(16) as u64);
        let found = search.within(scan, |search| {
            Bounds::new(search, self.player, (length, width), piece)?.best(search, length)
        })?;
        let Some(chain) = found else { return Ok(None) };
        self.tried = width;
        let Some(chain) = chain else { return Ok(Some(None)) };
        let (player, wins) = (self.player, chain.wins);
        let mut partition = self.partition(chain, Reason::SumWon(player, wins));
        if let Some(counted) =
            search.within(PLAINER, |search| partition.counted(search, grid))?.flatten()
        {
            return Ok(Some(Some(counted)));
        } else if wins == [true; 2] {
            let plain = search.within(PLAINER, |search| self.plainer(search, grid))?.flatten();
            partition = plain
                .map_or(partition, |own| self.partition(own, Reason::EachPieceWon(player, true)));
        }
        partition.table =
            search.within(PLAINER, |search| search.values(&partition.pieces(grid)))?.flatten();
        if partition.table.is_none() && wins[0] {
            partition.opening = search
                .within(PLAINER, |search| self.opening(search, grid))?
                .flatten()
                .map(Box::new);
        }
        Ok(Some(Some(partition)))
    }

    fn partition(&self, chain: Chain, sum: Reason) -> Partition {
        let mut start = 0;
        let values = chain.links.iter().map(|link| {
            start += link.width;
            self.values[link.width - 1][start - link.width]
        });
        Partition {
            player: self.player,
            axis: self.axis,
            values: values.collect(),
            chain,
            table: None,
            sum,
            opening: None,
        }
    }

    /// A partition into pieces that are each won moving second, and not all 0. A reader can check
    /// that without adding values.
    fn plainer(&mut self, search: &mut Search, grid: &Grid) -> Result<Option<Chain>, Error> {
        loop {
            let found = self.piecewise(search, self.values.len(), false)?;
            if found.is_some() || self.values.len() + 1 >= self.lines.len() {
                return Ok(found);
            }
            self.widen(search, grid)?;
        }
    }

    /// A partition into small pieces that are won moving second, but for one that is won moving first.
    fn opening(&self, search: &mut Search, grid: &Grid) -> Result<Option<Partition>, Error> {
        for widest in 1..=self.values.len() {
            if let Some(chain) = self.piecewise(search, widest, true)? {
                let partition = self.partition(chain, Reason::OnePieceOpens(self.player));
                return Ok(search
                    .values(&partition.pieces(grid))?
                    .map(|table| Partition { table: Some(table), ..partition }));
            }
        }
        Ok(None)
    }

    /// A partition into pieces that are won moving second, of which one is won moving first. If it
    /// `opens`, that one need not be won moving second.
    fn piecewise(
        &self,
        search: &mut Search,
        widest: usize,
        opens: bool,
    ) -> Result<Option<Chain>, Error> {
        let length = self.lines.len();
        let mut won: FxHashMap<Value, (Value, [bool; 2])> = FxHashMap::default();
        // For each rest of the board, its first piece in a partition without such a piece, and in one with it.
        let mut first: Vec<[Option<(Link, bool)>; 2]> = vec![[None; 2]; length + 1];
        search.meter.spend(length * widest / 8)?;
        for start in (0..length).rev() {
            for (width, values) in (1..=widest.min(length - start)).zip(&self.values) {
                let (end, value) = (start + width, values[start]);
                if let Entry::Vacant(entry) = won.entry(value) {
                    let (ours, meter) = (search.seen_by(self.player, value)?, &search.meter);
                    entry.insert((
                        ours,
                        [
                            !search.forms.at_most(ours, Value::ZERO, meter)?,
                            search.forms.at_most(Value::ZERO, ours, meter)?,
                        ],
                    ));
                }
                let (slack, wins) = won[&value];
                for strict in [true, false]
                    .into_iter()
                    .filter(|&strict| wins[1] || opens && wins[0] && !strict)
                {
                    if first[end][usize::from(strict)].is_some() || (end, strict) == (length, false)
                    {
                        let link = Link { width, slack, credit: 0, rest: Rest::Alone };
                        first[start][usize::from(strict || wins[0])].get_or_insert((link, strict));
                    }
                }
            }
        }
        let (mut links, mut start, mut strict) = (Vec::new(), 0, true);
        while let Some((link, later)) = first[start][usize::from(strict)] {
            links.push(link);
            (start, strict) = (start + link.width, later);
        }
        Ok((start == length).then_some(Chain { links, total: Value::ZERO, wins: [true, !opens] }))
    }

    fn widen(&mut self, search: &mut Search, grid: &Grid) -> Result<(), Error> {
        let width = self.values.len() + 1;
        search.meter.fits(self.lines.len() * (4 * width + 64))?;
        let mut pieces = FxHashMap::default();
        let (mut numbers, mut values) = (Vec::new(), Vec::new());
        for (start, key) in self.widest.iter().zip(&self.lines[width - 1..]).enumerate() {
            if !pieces.contains_key(&key) {
                let terms = search.parts(&self.axis.slice(grid, start..start + width))?;
                pieces.insert(key, (pieces.len() as u32, search.value(&terms)?));
            }
            numbers.push(pieces[&key].0);
            values.push(pieces[&key].1);
        }
        self.widest = numbers;
        self.values.push(values);
        Ok(())
    }
}

impl Partition {
    /// Whether it shows that the player wins moving first, and moving second.
    pub fn wins(&self) -> [bool; 2] {
        self.chain.wins
    }

    /// The same, argued by a table and a count, if that can be done.
    fn counted(&self, search: &mut Search, grid: &Grid) -> Result<Option<Partition>, Error> {
        let Some(sum) =
            search.switches(self.player, &self.counts())?.filter(|_| self.wins() == [true; 2])
        else {
            return Ok(None);
        };
        Ok(search.values(&self.pieces(grid))?.map(|table| Partition {
            sum,
            table: Some(table),
            ..self.clone()
        }))
    }

    /// How many pieces have each value.
    fn counts(&self) -> Vec<(usize, Value)> {
        let counts = self.values.iter().counts();
        self.values.iter().unique().map(|own| (counts[own], *own)).collect()
    }

    /// One piece of each kind.
    fn pieces(&self, grid: &Grid) -> Vec<Grid> {
        let ends = self
            .chain
            .links
            .iter()
            .scan(0, |end, link| Some(*end..*end + link.width).inspect(|own| *end = own.end));
        ends.map(|lines| self.axis.slice(grid, lines)).unique().collect()
    }

    pub fn method(&self) -> Method {
        self.chain.method(self.axis)
    }

    /// Up to `limit` moves inside a piece after which the sum is still won moving second.
    pub fn plays(
        &self,
        search: &mut Search,
        grid: &Grid,
        limit: usize,
    ) -> Result<Vec<Play>, Error> {
        let (ruleset, budget) = (search.ruleset.clone(), search.meter.budget().clone());
        let mut known: FxHashMap<(Grid, Value), Vec<(usize, Grid)>> = FxHashMap::default();
        let (mut plays, mut start) = (Vec::new(), 0);
        for (link, &value) in self.chain.links.iter().zip(&self.values) {
            let lines = start..start + link.width;
            start = lines.end;
            let key = (self.axis.slice(grid, lines.clone()), link.slack);
            if !known.contains_key(&key) {
                // What the piece must be worth after the move.
                let ours = search.seen_by(self.player, value)?;
                let held = search.forms.add(self.chain.total, link.slack, &search.meter)?;
                let owed = search.forms.negate(held, &search.meter)?;
                let needed = search.forms.add(ours, owed, &search.meter)?;
                let mut good = Vec::new();
                plain::each_play(&ruleset, &key.0, self.player, &budget, |step| {
                    let terms = search.parts(step.to)?;
                    let left = search.value(&terms)?;
                    let left = search.seen_by(self.player, left)?;
                    if search.forms.at_most(needed, left, &search.meter)? {
                        good.push((step.rule, step.to.clone()));
                    }
                    Ok(ControlFlow::Continue(()))
                })?;
                known.insert(key.clone(), good);
            }
            for (rule, piece) in known[&key].iter().take(limit - plays.len()) {
                let mut to = grid.clone();
                for (at, &symbol) in self.axis.cells(grid, lines.clone()).zip(&piece.cells) {
                    to.cells[at] = symbol;
                }
                plays.push(plain::play(&ruleset, self.player, *rule, to));
            }
            if plays.len() == limit {
                break;
            }
        }
        Ok(plays)
    }

    /// The partition as data, the strategy, and the argument.
    pub fn describe(&self, forms: &Forms) -> (Cut, [Vec<Step>; 2]) {
        let pieces: Vec<_> =
            self.chain.links.iter().zip(&self.values).map(|(link, &v)| (link.width, v)).collect();
        let (mut numbers, mut kinds, mut runs) = (FxHashMap::default(), Vec::new(), Vec::new());
        for equal in pieces.chunk_by(|a, b| a == b) {
            let (width, value) = equal[0];
            let (kind, braces) = numbers.entry(equal[0]).or_insert_with(|| {
                kinds.push(Pieces {
                    width,
                    count: 0,
                    value: forms.braces(value).or_else(|| forms.notation(value)),
                });
                (kinds.len() - 1, forms.braces(value).or_else(|| forms.notation(value)))
            });
            kinds[*kind].count += equal.len();
            runs.push(Pieces { width, count: equal.len(), value: braces.clone() });
        }
        let (player, axis) = (self.player, self.axis);
        let (pieces, values) =
            (Reason::Pieces(kinds), self.table.clone().unwrap_or(Reason::ComputedValues));
        let strategy = [pieces.clone(), Reason::KeepsToPieces(player)].map(Step::new).into();
        let mut argument = vec![Step::new(Reason::MayCut(Some(player), axis.into()))];
        if let Some(opening) = &self.opening {
            let (_, [pieces, steps]) = opening.describe(forms);
            argument.extend(
                [Step::new(Reason::Starts(player)), pieces[0].clone()]
                    .into_iter()
                    .chain(steps.into_iter().skip(1)),
            );
        }
        let again =
            self.opening.iter().flat_map(|_| [Reason::Starts(player.other()), pieces.clone()]);
        let sum = if let Reason::EachPieceWon(..) = self.sum {
            Reason::EachPieceWon(player, self.opening.is_none())
        } else {
            self.sum.clone()
        };
        let rest = again.chain([values, sum]).filter(|_| self.opening.is_none() || self.wins()[1]);
        argument.extend(rest.map(Step::new));
        (Cut { player, axis, runs }, [strategy, argument])
    }
}
