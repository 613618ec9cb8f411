//! The check that a parameter is one side of the board, and enters the rules nowhere else.
//!
//! Trying some values would prove nothing, since a rule may say `if n < 1000`. So the parser is
//! asked instead: the parameter is renamed in its declaration and in one place that is a whole side
//! of the board. If the rules still parse, no other place uses it.

use lastmove_rules::{Board, BoardStart, Diagnostic, Error, Game};
use num_bigint::BigInt;

use crate::Axis;

/// How many places that look like the declaration, or like the side, are tried.
const MAX_PLACES: usize = 6;
const CROSSES: [char; 4] = ['x', 'X', '×', '*'];
/// A statement that nothing which might continue a side of the board can continue.
const FENCE: &str = "\nmove \".\" -> \".\" ";

/// The axis whose length is `parameter`.
pub(super) fn axis(game: &Game, board: &Board, parameter: &str) -> Result<Axis, Error> {
    let shown = lastmove_rules::plain(parameter);
    if !game.params.iter().any(|(name, _)| name == parameter) {
        let help = format!("declare it with `param {shown} = 8`, and write `board 2 x {shown}`");
        return Err(Diagnostic::new(format!("the rules have no parameter `{shown}`"))
            .help(help)
            .into());
    }
    if matches!(board.start, BoardStart::Rows(_)) {
        let fault = Diagnostic::new("the start is written out, so the board has only one size");
        return Err(fault.help("use `start tiled`").into());
    }
    // Without its declaration, `phi` would silently mean the golden ratio.
    let is_constant = Game::parse("piles _").is_ok_and(|blank| blank.parse_expr(parameter).is_ok());
    let source = &game.source[..];
    let places = || source.match_indices(parameter).map(|(at, _)| (at, at + parameter.len()));
    let declared = places().filter(|&(start, end)| {
        !source[..start].ends_with(char::is_alphanumeric)
            && source[end..].trim_start().starts_with('=')
    });
    let sides: Vec<_> = places().filter_map(|place| side(source, place)).take(MAX_PLACES).collect();
    for declaration in declared.take(MAX_PLACES).filter(|_| !is_constant) {
        if let Some(&(axis, _)) =
            sides.iter().find(|side| is_only_use(game, parameter, declaration, **side))
        {
            return Ok(axis);
        }
    }
    let message = format!("`{shown}` must be one side of the board, and be used nowhere else");
    Err(Diagnostic::new(message)
        .help(format!("write `board 2 x {shown}`, and keep `{shown}` out of the other statements"))
        .into())
}

/// If the text at `place` looks like a side of the board: which, and its span with the `x`.
fn side(source: &str, (start, end): (usize, usize)) -> Option<(Axis, (usize, usize))> {
    let is_space = |c: char| matches!(c, ' ' | '\t' | '\u{a0}');
    let before = source[..start].trim_end_matches(is_space);
    if let Some(rows) = before.strip_suffix(CROSSES) {
        return Some((Axis::Columns, (rows.len(), end)));
    }
    let columns = source[end..].trim_start_matches(is_space).strip_prefix(CROSSES)?;
    let word = before.get(before.len().checked_sub("board".len())?..)?;
    word.eq_ignore_ascii_case("board")
        .then_some((Axis::Rows, (start, source.len() - columns.len())))
}

fn is_only_use(
    game: &Game,
    parameter: &str,
    declaration: (usize, usize),
    (axis, side): (Axis, (usize, usize)),
) -> bool {
    let fresh = (0..).map(|n| format!("side_{n}_")).find(|name| !game.source.contains(name));
    let fresh = fresh.unwrap_or_default();
    let written = match axis {
        Axis::Columns => format!(" x {fresh}{FENCE}"),
        Axis::Rows => format!(" {fresh} x "),
    };
    let mut edits = [(declaration, &fresh), (side, &written)];
    edits.sort();
    if edits[0].0.1 > edits[1].0.0 {
        return false;
    }
    let mut text = game.source.clone();
    for ((start, end), new) in edits.into_iter().rev() {
        text.replace_range(start..end, new);
    }
    let others = game.params.iter().filter(|(name, _)| name != parameter);
    [1, 2].into_iter().all(|length: usize| {
        let set: Vec<_> =
            others.clone().cloned().chain([(fresh.clone(), BigInt::from(length))]).collect();
        Game::parse_with(&text, &set).is_ok_and(|renamed| {
            renamed.params.iter().all(|(name, _)| name != parameter)
                && renamed.board().is_some_and(|board| axis.length(&board.start_grid()) == length)
        })
    })
}
