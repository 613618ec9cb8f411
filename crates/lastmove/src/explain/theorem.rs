//! A solution in words.

use std::collections::BTreeMap;

use lastmove_rules::{Cond, Outcome};

use super::question::{details, verdict};
use super::{Section, Topic, closed, counted, listed, outcome_for, sentence};
use crate::position::tuple;
use crate::{Game, Kind, Lengths, Rank, Sequence, Solution, Starts, Status};

const MOVER: &str = "the player to move";

/// How many losing positions a sentence lists.
const LISTED: usize = 16;

/// The order in which outcomes are described. The last that occurs may be left to "otherwise".
const ORDER: [Outcome; 5] = [Outcome::P, Outcome::L, Outcome::R, Outcome::D, Outcome::N];

/// A solution as a textbook would state it, without the game's title.
pub fn solution(game: &Game, solution: &Solution) -> Vec<Section> {
    let theorem = match (&solution.sequence, &solution.lengths) {
        (Some(sequence), _) => heaps(game, solution, sequence),
        (_, Some(lengths)) => boards(game, solution, lengths),
        _ if game.kind() == Kind::Board => one_board(game, solution),
        _ => piles(game, solution),
    };
    let mut start = solution.starts.as_ref().map_or(Vec::new(), |starts| family(game, starts));
    if let Some(answer) = &solution.start {
        if game.kind() != Kind::Board {
            start.push(format!(
                "From the start, {}, {}.",
                answer.position,
                verdict("the first player", game, answer)
            ));
        }
        start.extend(details(game, answer, 3));
    } else if let Some(text) = start_text(game).filter(|_| start.is_empty()) {
        start.push(format!("Not settled: who wins from the start, {text}"));
    }
    let mut limit: Vec<String> = solution
        .obstacle
        .iter()
        .map(|obstacle| format!("There is no proof: {obstacle}."))
        .collect();
    limit.extend(solution.stopped.map(|stop| format!("The search stopped because {stop}.")));
    let termination =
        if solution.argument.is_empty() { ranks(&solution.ranks) } else { Vec::new() };
    [
        (Topic::Theorem, theorem),
        (Topic::Start, start),
        (Topic::Observations, observations(solution)),
        (Topic::Strategy, solution.strategy.clone()),
        (Topic::Argument, solution.argument.clone()),
        (Topic::Termination, termination),
        (Topic::Limit, limit),
    ]
    .into_iter()
    .filter(|(_, lines)| !lines.is_empty())
    .map(|(topic, lines)| Section { topic, lines })
    .collect()
}

/// "Proved for all a, b", or the like for a conjecture.
fn opening(status: Status, variables: &[String], bound: Option<u64>) -> String {
    let variables = variables.join(", ");
    match (status, bound) {
        (Status::Proved, _) => format!("Proved for all {variables}"),
        (_, Some(bound)) => format!("Conjectured, and checked for all {variables} up to {bound}"),
        (_, None) => "Conjectured".into(),
    }
}

/// A clause for each claim. That of the last outcome is left out where it is simply the rest.
fn clauses(
    mover: &str,
    game: &Game,
    regions: &BTreeMap<Outcome, String>,
    occurring: &[Outcome],
) -> Vec<String> {
    let occurring: Vec<Outcome> =
        ORDER.into_iter().filter(|outcome| occurring.contains(outcome)).collect();
    let Some((&last, others)) = occurring.split_last() else {
        return vec!["the outcome of every position that exists is known".into()];
    };
    if others.is_empty() {
        return vec![format!("{}, in every case", outcome_for(mover, game, last))];
    }
    let clause = |outcome: &Outcome| {
        Some(format!(
            "{} exactly when {}",
            outcome_for(mover, game, *outcome),
            regions.get(outcome)?
        ))
    };
    let mut clauses: Vec<String> = others.iter().filter_map(clause).collect();
    if clauses.len() < others.len() {
        clauses.extend(clause(&last));
    } else if occurring != [Outcome::P, Outcome::N] {
        clauses.push(format!("Otherwise {}", outcome_for(mover, game, last)));
    }
    clauses
}

/// The first clause after its opening, and the others as sentences.
fn stated(opening: &str, clauses: &[String]) -> Vec<String> {
    let line = |(place, clause): (usize, &String)| {
        if place == 0 { format!("{opening}: {clause}.") } else { sentence(clause) }
    };
    clauses.iter().enumerate().map(line).collect()
}

fn first_losing(solution: &Solution, what: &str) -> Option<String> {
    let first = &solution.first_losing;
    (!first.is_empty())
        .then(|| closed(format!("The first losing {what} are {}", listed(first, LISTED))))
}

fn piles(game: &Game, solution: &Solution) -> Vec<String> {
    if solution.status == Status::Unknown {
        let seen = match solution.checked_up_to {
            Some(bound) => format!(
                "no pattern was found in the positions with {} up to {bound}",
                solution.variables.join(", ")
            ),
            None => "no box of positions was settled".into(),
        };
        return [format!("Unknown: {seen}.")]
            .into_iter()
            .chain(first_losing(solution, "positions"))
            .collect();
    }
    let mut opening = opening(solution.status, &solution.variables, solution.checked_up_to);
    if solution.status == Status::Proved
        && game.rules().piles().is_some_and(|piles| piles.exists != Cond::Bool(true))
    {
        opening += " that the rules allow";
    }
    let mut clauses = clauses(MOVER, game, &solution.regions, &solution.outcomes);
    let nameless: Vec<char> = solution
        .outcomes
        .iter()
        .filter(|outcome| !solution.regions.contains_key(outcome))
        .map(|outcome| outcome.letter())
        .collect();
    let Some(automaton) = solution.automaton.as_ref().filter(|_| nameless.len() > 1) else {
        return stated(&opening, &clauses);
    };
    let digits = match automaton.numeration.as_str() {
        base if base.starts_with("base") => base.to_owned(),
        "Fibonacci" => "the Fibonacci numeration".into(),
        recurrence => format!("the numeration {recurrence}"),
    };
    let mut lines = if nameless.contains(&'P') {
        let size = counted(automaton.states, "state");
        clauses.insert(0, format!("{MOVER} loses exactly when an automaton of {size} accepts the piles, written in {digits}"));
        let mut lines = stated(&opening, &clauses);
        lines.push("No short formula was found for that set.".into());
        lines.extend(first_losing(solution, "positions"));
        lines
    } else {
        clauses.push(format!(
            "the outcomes {} are told apart by automata that read the piles in {digits}",
            listed(&nameless, 5)
        ));
        stated(&opening, &clauses)
    };
    lines.push("`ask` and `count` use the theorem, for piles of any size.".into());
    lines
}

/// The `start` statement as the rules write it, without its keyword.
fn start_text(game: &Game) -> Option<String> {
    let span = game.start_statement()?.span;
    let lines = game.source().get(span.start..span.end)?.lines();
    let words: Vec<&str> = lines
        .flat_map(|line| line.split('#').next().unwrap_or_default().split_whitespace())
        .collect();
    let text = words.join(" ");
    let is_keyword = text.get(..5).is_some_and(|word| word.eq_ignore_ascii_case("start"));
    Some(text[if is_keyword { 5 } else { 0 }..].trim().to_owned())
}

fn family(game: &Game, starts: &Starts) -> Vec<String> {
    let mut lines = vec![format!("The start is {}", start_text(game).unwrap_or_default())];
    if !lines[0].ends_with("..") {
        lines[0].push('.');
    }
    let opening = match starts.status {
        Status::Proved => "Proved for all starts".into(),
        status => opening(status, &starts.variables, starts.checked_up_to),
    };
    let is_there =
        |outcome: &Outcome| starts.regions.get(outcome).is_some_and(|claim| claim != "false");
    let mut occurring: Vec<Outcome> = Outcome::ALL.into_iter().filter(is_there).collect();
    if starts.status != Status::Unknown && !occurring.is_empty() {
        // An outcome without a claim may occur too, so none is left to "otherwise".
        if occurring.len() > 1 && occurring.contains(&Outcome::P) {
            occurring.retain(|outcome| *outcome != Outcome::N || starts.regions.len() > 2);
        }
        let clause = |outcome: &Outcome| match starts.regions[outcome].as_str() {
            "true" => format!("{}, in every case", outcome_for("the first player", game, *outcome)),
            claim => {
                format!("{} exactly when {claim}", outcome_for("the first player", game, *outcome))
            }
        };
        let clauses: Vec<String> =
            ORDER.iter().filter(|outcome| occurring.contains(outcome)).map(clause).collect();
        lines.extend(stated(&opening, &clauses));
    }
    if !starts.regions.contains_key(&Outcome::P) && !starts.first_losing.is_empty() {
        let first = listed(starts.first_losing.iter().map(|values| tuple(values)), LISTED);
        lines.push(closed(format!(
            "No formula was found for it. The first player loses for {} = {first}",
            tuple(&starts.variables)
        )));
    } else if lines.len() == 1 && starts.regions.contains_key(&Outcome::P) {
        lines.push(format!("{opening}: the first player never loses."));
    }
    lines
}

fn observations(solution: &Solution) -> Vec<String> {
    let Some(seen) = solution
        .observations
        .as_ref()
        .filter(|seen| solution.status == Status::Unknown && seen.positions > 0)
    else {
        return Vec::new();
    };
    let share = 100.0 * seen.losing as f64 / seen.positions as f64;
    let mut lines = vec![format!(
        "Of those {} positions, {} are losing ({share:.2}%).",
        seen.positions, seen.losing
    )];
    if !seen.slopes.is_empty() {
        let slopes = listed(seen.slopes.iter().map(|slope| format!("{slope:.3}")), 8);
        lines.push(closed(format!(
            "They lie near {} of slope {slopes}",
            if seen.slopes.len() == 1 { "a line" } else { "lines" }
        )));
    }
    lines
}

fn heaps(game: &Game, solution: &Solution, sequence: &Sequence) -> Vec<String> {
    let (name, has_values) = (&solution.variables[0], crate::heaps::has_grundy_values(game));
    let subject = if has_values { "Grundy values" } else { "outcomes of single heaps" };
    let opening = |status| opening(status, &solution.variables, solution.checked_up_to);
    let mut lines = vec![match (sequence.period.zip(sequence.preperiod), sequence.saltus) {
        (None, _) => format!(
            "Unknown: the {subject} show no period for {name} up to {}.",
            solution.checked_up_to.unwrap_or(0)
        ),
        (Some((period, start)), None | Some(0)) => format!(
            "{}: the {subject} have period {period} from {name} = {start} on.",
            opening(solution.status)
        ),
        (Some((period, start)), Some(saltus)) => {
            format!(
                "{}: the Grundy values satisfy G({name} + {period}) = G({name}) + {saltus} from {name} = {start} on.",
                opening(solution.status)
            )
        }
    }];
    if !sequence.first_values.is_empty() {
        lines.push(format!(
            "From G(0) on they are {}, ...",
            listed(&sequence.first_values, usize::MAX)
        ));
    }
    let clauses = if sequence.outcomes_status == Status::Unknown {
        Vec::new()
    } else {
        clauses(MOVER, game, &solution.regions, &solution.outcomes)
    };
    let scope = if sequence.outcomes_status == solution.status {
        "With one heap".into()
    } else {
        format!("{}, with one heap", opening(sequence.outcomes_status))
    };
    lines.extend(stated(&scope, &clauses));
    if solution.losing.is_none() {
        lines.extend(first_losing(solution, "single heaps"));
    }
    lines
}

fn one_board(game: &Game, solution: &Solution) -> Vec<String> {
    let size = game
        .rules()
        .board()
        .map_or(String::new(), |board| format!("{} x {} ", board.rows, board.columns));
    vec![match &solution.start {
        Some(start) if start.outcome == Outcome::P => {
            format!("Proved for the {size}board: the second player wins.")
        }
        Some(start) => {
            format!("Proved for the {size}board: {}.", verdict("the first player", game, start))
        }
        None => format!("Unknown: the {size}board was not settled."),
    }]
}

fn boards(game: &Game, solution: &Solution, lengths: &Lengths) -> Vec<String> {
    let name = &solution.variables[0];
    let mut lines = vec![match (lengths.proved_from, lengths.unsettled.is_empty()) {
        (Some(_), true) => format!("Proved for all {name} >= 1."),
        (Some(from), false) => format!(
            "Proved for all {name} >= {from}, and for the shorter boards that are named here."
        ),
        (None, _) => format!("Unknown for long boards. These {name} are settled."),
    }];
    let exactly = if lengths.open.is_none() { "exactly " } else { "" };
    for outcome in ORDER {
        let meaning = if outcome == Outcome::P {
            "the second player wins".into()
        } else {
            outcome_for("the first player", game, outcome)
        };
        lines.extend(
            solution
                .regions
                .get(&outcome)
                .map(|claim| sentence(&format!("{meaning} {exactly}when {claim}"))),
        );
    }
    lines.extend(lengths.open.iter().map(|open| format!("Not settled: {open}.")));
    lines
}

/// A sentence for each rank, or one for both if the players have the same.
fn ranks(ranks: &[Rank]) -> Vec<String> {
    let nameless: Vec<Rank> =
        ranks.iter().map(|rank| Rank { player: None, ..rank.clone() }).collect();
    match &nameless[..] {
        [left, right] if left == right => vec![rank(left)],
        _ => ranks.iter().map(rank).collect(),
    }
}

fn rank(rank: &Rank) -> String {
    let winner = rank.player.as_deref().unwrap_or("the winner");
    let measure = |parts: &[String]| {
        if parts.len() > 1 {
            format!("{}, in dictionary order,", tuple(parts))
        } else {
            tuple(parts)
        }
    };
    if rank.winning.is_empty() {
        return format!(
            "Working back from the end shows that {winner} needs at most {}.",
            counted(rank.rounds, "move")
        );
    }
    let mut line = if rank.winning == rank.losing {
        format!("The rank {} cannot fall for ever.", measure(&rank.winning))
    } else {
        format!(
            "The rank is {} where {winner} is to move and {} where the opponent is, and it cannot fall for ever.",
            measure(&rank.winning),
            measure(&rank.losing)
        )
    };
    line += &match rank.rounds {
        0 | 1 => format!(" The opponent cannot raise it, and {winner} lowers it or ends the game"),
        rounds => format!(
            " The opponent cannot raise it, and {winner} lowers it or ends the game within {rounds} moves"
        ),
    };
    line + "."
}

/// The strategy that every solved game has, for when no better words for it were found.
pub(crate) fn plain_strategy(game: &Game, solution: &Solution) -> Vec<String> {
    let line = match game.kind() {
        Kind::Heaps if crate::heaps::has_grundy_values(game) => {
            "Move so that the nim-sum of the heaps' Grundy values becomes 0.".to_owned()
        }
        Kind::Heaps => return Vec::new(),
        _ if game.is_partizan() => {
            "Move to a position that the opponent loses when it is their turn.".into()
        }
        _ if !solution.outcomes.contains(&Outcome::N) => return Vec::new(),
        _ => "Move to a losing position.".into(),
    };
    vec![format!("{line} `ask` gives such a move, and always making the first that it lists wins.")]
}
