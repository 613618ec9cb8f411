//! One game, in which the winner keeps to the strategy of the report.

use std::time::Duration;

use lastmove_rules::{Fate, Player};
use lastmove_theorem::piles::Region;

use super::Block;
use crate::present::draw::shorten;
use crate::present::text::{Passage, Text, code, math};
use crate::{Budget, Choice, Game, Kind, Position, Solution, Status, Turn};

/// The most moves of the game, and the fewest that end the search for a better one.
const LONGEST: usize = 16;
const ENOUGH: usize = 5;
/// The most moves that are looked at in one position, and the most characters in a position.
const MOST_MOVES: usize = 500;
const LARGEST: usize = 80;

struct Players<'a> {
    game: &'a Game,
    solution: &'a Solution,
    budget: Budget,
}

impl Players<'_> {
    /// The move of the first case that applies.
    fn by_cases(&self, turn: &Turn) -> Option<Position> {
        let (position, region) = (
            turn.position().numbers()?,
            Region { mover: self.game.is_partizan().then(|| turn.mover()), fate: Fate::Win },
        );
        let case = self.solution.theorem().cases.iter().find(|own| {
            own.region == region && own.when.holds(position, &self.budget).is_ok_and(|holds| holds)
        })?;
        case.to
            .iter()
            .map(|pile| pile.eval(position, &self.budget).ok()?.to_integer())
            .collect::<Option<_>>()
            .map(Position::Piles)
    }

    /// The move on the partners of the cells that the last move changed.
    fn by_pairing(&self, choices: &[Choice], last: Option<&Choice>) -> Option<Position> {
        let pairing = self.solution.start.as_ref()?.pairing.as_ref()?;
        let Some(last) = last else { return pairing.first_move.as_ref().map(|own| own.to.clone()) };
        let numbers = |own: &Choice| {
            own.cells
                .iter()
                .map(|&(row, column)| pairing.pairs[row][column])
                .collect::<std::collections::BTreeSet<_>>()
        };
        choices
            .iter()
            .find(|own| numbers(own) == numbers(last) && own.label == last.label)
            .or(choices.iter().find(|own| numbers(own) == numbers(last)))
            .map(|own| own.to.clone())
    }

    fn winning(&self, turn: &Turn, last: Option<&Choice>) -> Option<Choice> {
        let choices = turn.choices(MOST_MOVES, &self.budget).ok()?;
        let has_pairing = self.solution.start.as_ref().is_some_and(|own| own.pairing.is_some());
        let to = match self.solution.theorem().cases.is_empty() {
            false => self.by_cases(turn)?,
            true if has_pairing => self.by_pairing(&choices, last)?,
            true => {
                return turn
                    .best(&self.budget)
                    .ok()
                    .filter(|own| own.1 == Some(Fate::Win))
                    .map(|own| own.0);
            }
        };
        choices.into_iter().find(|own| own.to == to)
    }

    /// The loser takes turns among the rules' first moves, and avoids losing at once.
    fn losing(&self, turn: &Turn, count: usize) -> Option<Choice> {
        let mut choices = turn.choices(MOST_MOVES, &self.budget).ok()?;
        let shift = (count / 2 * 3 + 1) % choices.len().max(1);
        choices.rotate_left(shift);
        let lasts = |own: &Choice| {
            turn.after(own, &self.budget).is_ok_and(|own| own.result() != Some(Fate::Win))
        };
        choices.iter().find(|own| lasts(own)).or(choices.first()).cloned()
    }

    /// The first turn, whether its player wins, and the moves, if the game is short.
    fn play(&self, start: &Position) -> Option<(Turn, bool, Vec<Choice>)> {
        let starter = self.game.mover().unwrap_or(Player::Left);
        let first = self
            .game
            .turn(start, starter, &self.budget)
            .ok()
            .filter(|_| start.to_string().len() <= LARGEST)?;
        let wins = match self.game.ask(start, &self.budget).ok()?.fates[starter as usize] {
            Fate::Draw => return None,
            fate => fate == Fate::Win,
        };
        let (mut turn, mut moves) = (first.clone(), Vec::new());
        while turn.result().is_none() {
            let choice = if (turn.mover() == starter) == wins {
                self.winning(&turn, moves.last())
            } else {
                self.losing(&turn, moves.len())
            };
            turn = turn
                .after(choice.as_ref().filter(|_| moves.len() < LONGEST)?, &self.budget)
                .ok()?;
            moves.extend(choice);
        }
        (!moves.is_empty()
            && (turn.result() == Some(Fate::Win)) == ((turn.mover() == starter) == wins))
            .then_some((first, wins, moves))
    }
}

/// The game from the start if that is short, and otherwise one from a small position.
pub(super) fn blocks(game: &Game, solution: &Solution, budget: &Budget) -> Option<Vec<Block>> {
    let players =
        Players { game, solution, budget: budget.clone().with_time(Duration::from_secs(2)) };
    let width = match game.kind() {
        Kind::Piles => game.names().len(),
        Kind::Heaps => 2,
        _ => 0,
    };
    let bounds = game.rules().piles().map(|own| own.bounds()).unwrap_or_default();
    let pile = |first: usize, at: usize| {
        bounds
            .get(at)
            .cloned()
            .flatten()
            .map_or((first + 3 * at).into(), |bound| bound.min(first.into()))
    };
    let small = (9..14)
        .chain((1..9).rev())
        .filter(|_| width > 0)
        .map(|first| game.numbered((0..width).map(|at| pile(first, at)).collect()));
    let count = game.start_statement().map_or(0, |own| own.binders.len());
    let member =
        |first: usize| game.engine().start_at(&vec![first.into(); count], budget).ok().flatten();
    let small = (9..14).chain((1..9).rev()).filter(|_| count > 0).filter_map(member).chain(small);
    let starts = solution
        .start
        .iter()
        .map(|own| own.position.clone())
        .chain(small)
        .filter(|_| solution.status == Status::Proved);
    let mut games = Vec::new();
    for own in starts.filter_map(|start| players.play(&start)) {
        let is_good = own.2.len() >= ENOUGH;
        games.push(own);
        if is_good {
            break;
        }
    }
    let (first, wins, moves) = games.into_iter().rev().max_by_key(|own| own.2.len())?;
    let name = |turn: usize| match game.is_partizan() {
        true => game.players()[(first.mover() as usize + turn) % 2].clone(),
        false => ["First", "Second"][turn % 2].to_owned(),
    };
    let shown = |position: &Position| {
        if game.kind() == Kind::Board {
            code(position.to_string())
        } else {
            math(position.to_string())
        }
    };
    let item = |(turn, own): (usize, &Choice)| {
        Passage::from(
            Text::from(format!("{}: {}, to ", name(turn), shorten(&own.label, 200)))
                + shown(&own.to)
                + ".",
        )
    };
    let winner = name(usize::from(!wins));
    let key = if game.kind() == Kind::Board {
        "Columns have letters, and rows have numbers from the top. "
    } else {
        ""
    };
    Some(vec![
        Block::Paragraph(
            Text::from(format!("{key}From "))
                + shown(first.position())
                + format!(", {winner} keeps to the strategy:"),
        ),
        Block::List(moves.iter().enumerate().map(item).collect()),
        Block::Paragraph(format!("The game is over, and {winner} has won.").into()),
    ])
}
