//! Sets the formulas inside a sentence of the solver's as mathematics.
//!
//! A run of words that look like a formula is read by the parser and written out again. It is
//! taken whole or left as it is, since a part of a formula may group differently from the whole.

use lastmove_rules::{Cond, Game, Range};

use super::document::{Text, tokens};
use super::formula::Scope;

/// The longest run that is typeset, in bytes.
const LONGEST: usize = 2000;

fn is_variable(token: &str, names: &[String]) -> bool {
    names.iter().any(|name| name == token)
        || token.len() == 1 && token.as_bytes()[0].is_ascii_alphabetic()
}

fn looks_like_formula(word: &str, names: &[String]) -> bool {
    let tokens: Vec<&str> = tokens(word).collect();
    tokens.iter().enumerate().all(|(place, &token)| match tokens.get(place + 1) {
        _ if !token.starts_with(char::is_alphabetic) => true,
        // `G(n)` is no product.
        Some(&"(") => !is_variable(token, names),
        _ => is_variable(token, names) || ["phi", "xor", "in", "divides"].contains(&token),
    })
}

/// How many more brackets open than close.
fn depth(text: &str) -> isize {
    text.matches(['(', '{']).count() as isize - text.matches([')', '}']).count() as isize
}

/// A condition, an expression or a tuple with a variable in it.
fn formula(game: &Game, names: &[String], source: &str) -> Option<Text> {
    let mut scope: Vec<String> =
        tokens(source).filter(|token| is_variable(token, names)).map(String::from).collect();
    scope.sort();
    scope.dedup();
    if scope.is_empty()
        || !source.contains([' ', '('])
        || source.starts_with("- ")
        || source.len() > LONGEST
    {
        return None;
    }
    let (read, scope) =
        (|text: &str| game.parse_claim_over(&scope, text).ok(), Scope(scope.clone()));
    let list = |text: &str| match read(&format!("phi in {{{text}}}"))? {
        Cond::In(_, Range::Set(parts)) => Some(scope.tuple(&parts)),
        _ => None,
    };
    let condition = read(source).map(|cond| scope.cond(&cond));
    condition
        .or_else(|| list(source))
        .or_else(|| list(source.strip_prefix('(')?.strip_suffix(')')?))
}

/// A run of words, less the punctuation round it, as a formula if it is one.
fn run(game: &Game, names: &[String], run: &str) -> Text {
    let mut source = run.trim_end_matches([' ', '.', ',', ';', ':']);
    source = source.strip_suffix(" in").unwrap_or(source);
    while depth(source) < 0
        && let Some(rest) = source.strip_suffix(')')
    {
        source = rest;
    }
    let after = &run[source.len()..];
    let mut inner = source.strip_prefix("in ").unwrap_or(source);
    while depth(inner) > 0
        && let Some(rest) = inner.strip_prefix('(')
    {
        inner = rest;
    }
    let before = &source[..source.len() - inner.len()];
    formula(game, names, inner).map_or_else(|| run.into(), |text| Text::from(before) + text + after)
}

/// `names` are the variables that have more than one letter. Quoted labels are left alone.
pub(super) fn typeset(game: &Game, names: &[String], line: &str) -> Text {
    let parts: Vec<&str> = line.split('"').collect();
    if parts.len().is_multiple_of(2) {
        return line.into();
    }
    let mut text = Text::default();
    for (place, part) in parts.into_iter().enumerate() {
        if place % 2 == 1 {
            text = text + format!("“{part}”");
            continue;
        }
        let mut pending = String::new();
        for word in part.split_inclusive(' ') {
            if !looks_like_formula(word.trim_end(), names) || word == " " {
                text = text + run(game, names, &std::mem::take(&mut pending)) + word;
                continue;
            }
            pending += word;
            if word.trim_end().ends_with([',', ';', ':', '.']) && depth(&pending) <= 0 {
                text = text + run(game, names, &std::mem::take(&mut pending));
            }
        }
        text = text + run(game, names, &pending);
    }
    text
}
