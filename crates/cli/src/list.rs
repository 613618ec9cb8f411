//! `lastmove list`.

use lastmove::BuiltIn;
use serde_json::json;

use crate::failure::{Exit, Failure};
use crate::session::Session;

pub fn run(game: Option<&str>, session: &Session) -> Result<Exit, Failure> {
    if let Some(name) = game {
        let game = BuiltIn::named(name)?;
        session.show(&game, || game.source.lines().map(String::from).collect())?;
        return Ok(Exit::Answered);
    }
    let games: Vec<BuiltIn> = BuiltIn::all().collect();
    let width = games.iter().map(|game| game.name.len()).max().unwrap_or(0);
    let entry = |game: &BuiltIn| {
        let notes = [Some(&game.about), game.citation.as_ref()]
            .into_iter()
            .flatten()
            .filter(|note| !note.is_empty());
        let mut lines = vec![format!("{:width$}  {}", game.name, game.title)];
        lines.extend(notes.map(|note| format!("    {note}")));
        lines
    };
    session.show(&json!({ "games": games }), || games.iter().flat_map(entry).collect())?;
    Ok(Exit::Answered)
}
