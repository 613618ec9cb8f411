//! What the page shows in words: solutions to typeset, the language, and the examples.

use serde_json::{Value, json};

use crate::present::Writer;
use crate::present::text::{Passage, Piece};
use crate::{BuiltIn, Game, Kind, Solution};

fn passages(all: &[Passage]) -> Vec<Value> {
    let piece = |piece: &Piece| match piece {
        Piece::Words(text) => json!({ "words": text }),
        Piece::Math(text) => json!({ "math": text }),
        Piece::Code(text) => json!({ "code": text }),
    };
    let passage = |own: &Passage| json!({ "text": own.text.0.iter().map(piece).collect::<Value>(), "below": passages(&own.below) });
    all.iter().filter(|own| !own.text.0.is_empty()).map(passage).collect()
}

/// The sections of a solution, with its formulas as a textbook has them.
pub(super) fn typeset(game: &Game, solution: &Solution) -> Value {
    let sections = Writer::report(solution.game(game)).of(solution.theorem()).solution(solution);
    let sections = sections.iter().map(|(topic, own)| (topic.heading(), passages(own)));
    let shown = sections.filter(|own| !own.1.is_empty());
    shown.map(|(heading, passages)| json!({ "heading": heading, "passages": passages })).collect()
}

pub(super) fn language() -> Value {
    let [statements, keywords] = lastmove_rules::keywords();
    let function = |(name, arguments)| json!({ "name": name, "arguments": arguments });
    let functions: Value = lastmove_rules::functions().map(function).collect();
    json!({ "statements": statements, "keywords": keywords, "functions": functions })
}

fn topic(game: &Game) -> &'static str {
    match game.kind() {
        Kind::Piles if game.names().len() == 1 => "One pile",
        Kind::Piles => "Several piles",
        Kind::Heaps => "Sums of heaps",
        Kind::Lists => "Bags, rows and rings",
        Kind::Board if game.is_partizan() => "Boards, with different moves for each player",
        Kind::Board => "Boards",
    }
}

pub(super) fn games() -> Value {
    let entry = |own: BuiltIn| {
        let topic = Game::parse(own.source).ok().as_ref().map(topic);
        json!({ "name": own.name, "title": own.title, "source": own.source, "topic": topic })
    };
    BuiltIn::all().map(entry).collect()
}
