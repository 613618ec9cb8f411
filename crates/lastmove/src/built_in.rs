//! The games that come with lastmove: every file of `games/`.

use serde::Serialize;

use crate::error::refuse;
use crate::{Error, Game};

const GAMES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/games.rs"));

/// A game that comes with lastmove.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct BuiltIn {
    /// The name that commands take.
    pub name: &'static str,
    /// The title that its rules give.
    pub title: String,
    /// A line of its mathematics: the comment that opens its rules.
    pub about: String,
    /// Where it was published: the comment that starts with `Source:`.
    pub citation: Option<String>,
    /// Its rules.
    pub source: &'static str,
}

impl BuiltIn {
    /// All of them, by name.
    pub fn all() -> impl Iterator<Item = BuiltIn> {
        GAMES.iter().map(BuiltIn::read)
    }

    /// The one with this name, in any letter case. The error suggests a name that is near.
    pub fn named(name: &str) -> Result<BuiltIn, Error> {
        let typed = name.trim().to_lowercase().replace([' ', '_'], "-").replace(['\'', '’'], "");
        if let Some(game) = GAMES.iter().find(|game| game.0 == typed) {
            return Ok(BuiltIn::read(game));
        }
        let typed: String = typed.trim_end_matches(".game").chars().take(64).collect();
        let likeness = |known: &str| {
            let is_part = typed.len() >= 3 && known.contains(&typed) || typed.starts_with(known);
            strsim::normalized_damerau_levenshtein(&typed, known).max(if is_part {
                0.6
            } else {
                0.0
            })
        };
        let nearest = GAMES
            .iter()
            .rev()
            .map(|game| (likeness(game.0), game.0))
            .max_by(|a, b| a.0.total_cmp(&b.0));
        let help = match nearest {
            Some((likeness, nearest)) if likeness >= 0.6 => format!("did you mean `{nearest}`?"),
            _ => "`lastmove list` shows the built-in games".to_owned(),
        };
        refuse(format!("there is no built-in game `{name}`"), help)
    }

    fn read(&(name, source): &(&'static str, &'static str)) -> BuiltIn {
        let opening: Vec<&str> =
            source.lines().map_while(|line| line.strip_prefix('#')).map(str::trim).collect();
        let opening = opening.join(" ");
        let (about, citation) = match opening.split_once("Source:") {
            Some((about, citation)) => (about.trim(), Some(citation.trim().to_owned())),
            None => (opening.as_str(), None),
        };
        let title = source.lines().find_map(|line| line.strip_prefix("game ")?.split('"').nth(1));
        BuiltIn {
            name,
            title: title.unwrap_or(name).to_owned(),
            about: about.to_owned(),
            citation,
            source,
        }
    }
}

impl Game {
    /// The built-in game with this name.
    pub fn built_in(name: &str) -> Result<Game, Error> {
        Game::parse(BuiltIn::named(name)?.source)
    }
}
