//! Theorems about boards, in words.

use lastmove_rules::{Comparison, Cond, Expr, Outcome, Player, counted};
use lastmove_theorem::boards::{Axis, Obstacle, Pieces, Reason, Valued};
use lastmove_theorem::{Evidence, Lengths, Statement};

use super::question::verdict;
use super::statement::{ORDER, opening, stated};
use super::text::{Passage, Text, code, math};
use super::{Writer, outcome_for, pairings, sentence};
use crate::{By, Solution};

/// How many kinds of piece an argument names.
const NAMED_PIECES: usize = 12;

impl Writer<'_> {
    /// Who wins the one board.
    pub(super) fn one_board(&self, solution: &Solution) -> Vec<Text> {
        let board = self.game.rules().board();
        let size =
            board.map_or(String::new(), |board| format!("{} x {} ", board.rows, board.columns));
        let line = match &solution.start {
            Some(start) if start.outcome == Outcome::P => {
                format!("Proved for the {size}board: the second player wins.")
            }
            Some(start) => {
                format!(
                    "Proved for the {size}board: {}.",
                    verdict("the first player", self.game, start)
                )
            }
            None => format!("Unknown: the {size}board was not settled."),
        };
        vec![line.into()]
    }

    /// Who wins the boards of every length.
    pub(super) fn lengths(&self, statement: &Statement, lengths: &Lengths) -> Vec<Text> {
        let (scope, name) = (self.scope(&statement.variables), &statement.variables[0]);
        let is_conjecture = matches!(statement.evidence, Evidence::Fit(_));
        let exactly = if lengths.open.is_none() || is_conjecture { " exactly " } else { " " };
        let clause = |outcome: Outcome| {
            let meaning = Text::from(match outcome {
                Outcome::P => "the second player wins".into(),
                _ => outcome_for("the first player", self.game, outcome),
            });
            Some(match statement.regions.get(&outcome)? {
                Cond::Bool(true) => meaning + ", at every length",
                region => meaning + exactly + scope.when(region),
            })
        };
        let clauses = ORDER.into_iter().filter_map(clause);
        if is_conjecture {
            return stated(opening(statement.evidence, &statement.variables), clauses.collect());
        }
        let all = |from: usize| {
            Text::from("Proved for all ") + scope.cond(&Expr::Var(0).is(Comparison::Ge, from))
        };
        let heading = match lengths.proved_from {
            _ if statement.regions.is_empty() => {
                return vec!["Unknown: no board was settled.".into()];
            }
            Some(1) => all(1) + ".",
            Some(from) => all(from) + ", and for the shorter boards that are named here.",
            None => Text::from("Unknown for long boards. These ") + math(name) + " are settled.",
        };
        let open =
            lengths.open.iter().map(|open| Text::from("Not settled: ") + scope.cond(open) + ".");
        [heading].into_iter().chain(clauses.map(sentence)).chain(open).collect()
    }

    /// The list that belongs to a step.
    pub(super) fn board_list(&self, reason: &Reason) -> Vec<Passage> {
        let row = |Valued { position, options, value }: &Valued| {
            let whole = format!("{{{}|{}}}", options[0].join(", "), options[1].join(", "));
            (code(position)
                + " is "
                + math(if whole == *value { whole } else { format!("{whole} = {value}") })
                + ".")
                .into()
        };
        match reason {
            Reason::Values(rows) => rows.iter().map(row).collect(),
            Reason::Safe(listed) => pairings::completions(listed),
            _ => Vec::new(),
        }
    }

    pub(super) fn board_step(&self, reason: &Reason) -> Text {
        let name = |player: Player| &self.game.players()[player as usize][..];
        let who = |player: &Option<Player>| player.map_or("A player", name);
        match reason {
            Reason::MayCut(None, axis) => {
                let line = line(*axis);
                format!("No move covers two {line}s, so the board is the sum of its pieces when it is cut between {line}s.").into()
            }
            Reason::MayCut(Some(player), axis) => {
                let (line, ours, theirs) = (line(*axis), name(*player), name(player.other()));
                format!(
                    "No move of {theirs} covers two {line}s, so cutting the board between {line}s takes moves \
                     from {ours} alone: what {ours} wins on the pieces, {ours} wins on the board."
                ).into()
            }
            Reason::Pieces(kinds) => {
                let more = kinds.len().checked_sub(NAMED_PIECES).filter(|&more| more > 0);
                let more = more.map(|more| format!("pieces of {}", counted(more, "more kind")).into());
                let named = kinds.iter().take(NAMED_PIECES).map(pieces).chain(more);
                Text::from("Cut the board into ") + Text::joined(named, "; ") + "."
            }
            Reason::EachPieceWon(player, opens) => format!(
                "{0} wins each piece moving second, and so answers every move in the piece where it was made.{1} So {0} wins the board whoever starts.",
                name(*player),
                if *opens { format!(" Moving first, {} begins in a piece whose value is not 0.", name(*player)) } else { String::new() }
            ).into(),
            Reason::OnePieceOpens(player) => format!(
                "By these values, {0} wins one piece moving first, and each of the others moving second. So {0} begins in that one, then answers every move in the piece where it was made, and always has a move.",
                name(*player)
            ).into(),
            Reason::Starts(player) => format!("Suppose that {} starts.", name(*player)).into(),
            Reason::SumWon(player, wins) => {
                let when = if *wins == [true; 2] { "whoever starts" } else { moving(wins[0]) };
                format!("{} wins the sum of these pieces {when}, and so the whole board too.", name(*player)).into()
            }
            Reason::InductionStep { player, parameter: n, piece: Pieces { width, value, .. } } => {
                let value = value.iter().map(|value| Text::from(format!(" (value {value})")));
                Text::from(format!("{} wins ", who(player)))
                    + math(format!("{n} = {width}"))
                    + Text::joined(value, "")
                    + " moving second. So a win at " + math(n) + " gives the same win at " + math(format!("{n} + {width}"))
                    + format!(": cut off a piece of width {width}, and answer there each move made in it.")
            }
            Reason::BaseCases { player, parameter, starts, partitions } => {
                let lengths: Vec<_> = partitions.iter().map(|widths| partition(widths)).collect();
                Text::from(format!("{} wins {} at ", who(player), moving(*starts)))
                    + math(format!("{parameter} = {}", lengths.join(", "))) + "."
            }
            Reason::BaseCasesShown => {
                "A length with widths after it is won as the sum of those pieces; the others were solved directly.".into()
            }
            Reason::Pairing { opens, takes_wins, naming } => pairings::strategy(*opens, *takes_wins, *naming),
            Reason::Agreement => "Partners hold the same symbol whenever the opponent is to move: they do when the answers begin, and each answer restores that.".into(),
            Reason::Answer(image) => pairings::answer(*image),
            Reason::Safe(listed) => pairings::safe(listed),
            Reason::LastAnswer(symbol, adds) => {
                Text::from(format!("Every move {} the number of cells with ", if *adds { "raises" } else { "lowers" })) + code(symbol.to_string())
                    + ", so play ends. The player who answers always has an answer that does not lose, and so wins."
            }
            Reason::KeepsToPieces(player) => format!(
                "{0} never moves across a cut, and always moves so that the values of the pieces add up to {1}, where positive favours {2}.",
                name(*player), ["at least 0", "at most 0"][*player as usize], name(Player::Left)
            ).into(),
            Reason::ComputedValues => "The values of the pieces were found by computer.".into(),
            Reason::Values(_) => format!(
                "In Conway's theory a position has the value {{values of {0}'s options | values of {1}'s options}}, and the values of pieces add. \
                 A value stays the same if an option is left out that is no better than another, or if one to which the opponent has an answer as good as the position itself is replaced by the options after that answer. \
                 If numbers lie strictly between the two sides, the value is the one with the least denominator, and then the nearest to 0. \
                 {1} wins moving first where some option of {1} is at most 0, and moving second where no option of {0} is at least 0. \
                 These are all positions of the pieces, up to moving or mirroring the parts that still have moves. A / starts a new row:",
                name(Player::Left), name(Player::Right)
            ).into(),
            Reason::Switches { player, terms, total } => {
                let term = |(count, number): &(usize, String)| if *count == 1 { format!("({number})") } else { format!("{count} * ({number})") };
                let (sum, ours) = (terms.iter().map(term).collect::<Vec<_>>().join(" + "), name(*player));
                let [bound, sign] = [["above any number below $b$", ">"], ["below any number above $a$", "<"]][*player as usize];
                self.mixed(&format!(
                    "For numbers $a >= b$, two copies of the switch ${{a | b}}$ add up to $a + b$, and a single one is {bound}. Counted so, the pieces give ${sum} = {total} {sign} 0$. "
                )) + format!("So {ours} wins their sum whoever starts, and the whole board too.")
            }
            Reason::EveryLine(count) => format!(
                "Every line of play was checked: the opponent can be to move in {}, and loses from each.",
                counted(*count as usize, "position")
            ).into(),
            Reason::EveryPlacement => "Each move that can arise was checked: it leaves the same move on the partner cells \
                allowed and safe. So there is always an answer, and since play ends, the opponent runs out of safe moves.".into(),
            Reason::UnreadSymbols => "Symbols that no pattern reads count as the same.".into(),
        }
    }
}

/// Why long boards were not settled, as a clause.
pub(super) fn obstacle(obstacle: Obstacle) -> String {
    match obstacle {
        Obstacle::NoCut(axis) => format!(
            "cutting needs normal play that always ends, no endings, no `if` on a move, a player whose moves all \
             lie in one {0}, and a `where` that only forbids patterns of one {0}",
            line(axis)
        ),
        Obstacle::NoPartition => {
            "no cuts into the boards that were solved settle all long boards".into()
        }
    }
}

fn line(axis: Axis) -> &'static str {
    if axis == Axis::Columns { "column" } else { "row" }
}

fn moving(first: bool) -> &'static str {
    if first { "moving first" } else { "moving second" }
}

fn pieces(Pieces { width, count, value }: &Pieces) -> Text {
    let value = value.as_deref().unwrap_or("too long to write");
    format!("{} of width {width} and value {value}", counted(*count, "piece")).into()
}

/// A length, and its pieces if there are several: `17 (4 + 13)`.
fn partition(widths: &[usize]) -> String {
    let run = |equal: &[usize]| match equal.len() {
        1 => equal[0].to_string(),
        count => format!("{count} × {}", equal[0]),
    };
    let runs: Vec<_> = widths.chunk_by(|a, b| a == b).map(run).collect();
    match widths {
        [only] => only.to_string(),
        _ => format!("{} ({})", widths.iter().sum::<usize>(), runs.join(" + ")),
    }
}

/// What a step rests on.
pub(super) fn ground(reason: &Reason, has_steps: bool) -> By {
    match reason {
        _ if has_steps => By::Cases,
        Reason::MayCut(..)
        | Reason::EachPieceWon(..)
        | Reason::OnePieceOpens(_)
        | Reason::Switches { .. } => By::Lemma,
        Reason::Values(..) => By::SmallCases,
        Reason::Safe(listed) if !listed.is_empty() => By::SmallCases,
        Reason::Pairing { .. }
        | Reason::UnreadSymbols
        | Reason::Agreement
        | Reason::Answer(_)
        | Reason::Safe(_)
        | Reason::LastAnswer(..)
        | Reason::Pieces(_)
        | Reason::KeepsToPieces(_)
        | Reason::Starts(_) => By::Algebra,
        _ => By::Computer,
    }
}
