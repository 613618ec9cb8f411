//! The legal moves of a turn, with their labels, from the plain interpreter.

use std::collections::HashSet;
use std::ops::ControlFlow;

use lastmove_rules::{Board, BoardStep, Grid, HeapMoves, Heaps, Kind, Piles, Step};
use num_bigint::BigInt;

use super::{Choice, Turn, cells, tidy};
use crate::{Budget, Error, Position};

/// The most bytes that a list of moves holds, however many are asked for.
const MOST_BYTES: usize = 64 << 20;

pub(super) fn of_piles(rules: &Piles, step: Step<'_>) -> Choice {
    let label = rules.moves[step.rule].label_for(step.values);
    Choice { label, to: Position::Piles(step.to.to_vec()), cells: vec![] }
}

/// The move on `heaps[index]`.
pub(super) fn of_heaps(rules: &Heaps, heaps: &[BigInt], index: usize, step: Step<'_>) -> Choice {
    let (heap, parts) = (&heaps[index], step.to);
    let taken = heap - parts.iter().sum::<BigInt>();
    let list = parts.iter().map(BigInt::to_string).collect::<Vec<_>>().join(" and ");
    let label = match &rules.moves {
        HeapMoves::Written(moves) if moves[step.rule].label.is_some() => {
            format!("on the heap of {heap}, {}", moves[step.rule].label_for(step.values))
        }
        _ if parts.is_empty() => format!("take the whole heap of {heap}"),
        _ if parts.len() == 1 => format!("take {taken} from the heap of {heap}"),
        _ if taken == BigInt::ZERO => format!("split the heap of {heap} into {list}"),
        _ if taken > BigInt::ZERO => {
            format!("take {taken} from the heap of {heap}, leaving {list}")
        }
        _ => format!("replace the heap of {heap} with {list}"),
    };
    let to = [&heaps[..index], parts, &heaps[index + 1..]].concat();
    Choice { label, to: tidy(Position::Heaps(to)), cells: vec![] }
}

pub(super) fn of_board(rules: &Board, from: &Grid, step: BoardStep<'_>) -> Choice {
    let changed = (0..from.cells.len()).filter(|&i| from.cells[i] != step.to.cells[i]);
    let changed: Vec<_> = changed.map(|i| (i / from.columns, i % from.columns)).collect();
    let label = match (&rules.moves[step.rule].label, cells::names(&changed)) {
        (label, names) if names.is_empty() => label.clone().unwrap_or_else(|| "pass".to_owned()),
        (Some(label), names) => format!("{label}: {names}"),
        (None, names) => names,
    };
    Choice { label, to: Position::Board(step.to.to_string()), cells: changed }
}

impl Turn {
    /// The first `most` legal moves, in the order of the rules, and one for each position that
    /// can be left. Of very large positions there may be fewer.
    pub fn choices(&self, most: usize, budget: &Budget) -> Result<Vec<Choice>, Error> {
        let size = match &self.position {
            Position::Piles(numbers) | Position::Heaps(numbers) => {
                numbers.iter().map(|number| 40 + number.bits() as usize).sum()
            }
            Position::Board(rows) => rows.len(),
        };
        let most = most.min((MOST_BYTES / (200 + 2 * size)).max(1));
        let (mut choices, mut seen) = (Vec::new(), HashSet::new());
        if most > 0 && self.result.is_none() {
            self.each_choice(budget, &mut |choice| {
                if seen.insert(choice.to.clone()) {
                    choices.push(choice);
                }
                if choices.len() < most {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                }
            })?;
        }
        Ok(choices)
    }

    pub(super) fn each_choice(
        &self,
        budget: &Budget,
        visit: &mut dyn FnMut(Choice) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let (numbers, mover) = (self.position.numbers().unwrap_or_default(), self.mover);
        let mut flow = ControlFlow::Continue(());
        match &self.game.rules().kind {
            Kind::Piles(rules) => {
                rules
                    .each_move(numbers, mover, budget, &mut |step| visit(of_piles(rules, step)))?;
            }
            Kind::Heaps(rules) => {
                for index in (0..numbers.len()).filter(|&i| i == 0 || numbers[i - 1] != numbers[i])
                {
                    budget.check()?;
                    rules.each_move(&numbers[index], mover, budget, &mut |step| {
                        flow = visit(of_heaps(rules, numbers, index, step));
                        flow
                    })?;
                    if flow.is_break() {
                        break;
                    }
                }
            }
            Kind::Board(rules) => {
                let from = Grid::parse(&self.position.to_string())?;
                rules.each_move(&from, mover, budget, &mut |step| {
                    if budget.check().is_err() {
                        return ControlFlow::Break(());
                    }
                    visit(of_board(rules, &from, step))
                })?;
                budget.check()?;
            }
        }
        Ok(())
    }
}
