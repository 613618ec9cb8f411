//! The two ways in which a user's text enters an export: as a line comment, and as a name.

use lastmove_rules::{Game, plain};

/// `text` behind `marker`, which starts a comment that only a line break ends. Every line gets its
/// own marker, and control characters are spelled out.
pub(crate) fn comment(marker: &str, text: &str) -> String {
    let lines = text.split(['\n', '\r']).filter(|line| !line.trim().is_empty());
    lines.map(|line| format!("{marker} {}\n", plain(line.replace('\t', " ").trim_end()))).collect()
}

/// The rules as written, and the values that their parameters have.
pub(crate) fn rules(marker: &str, game: &Game) -> String {
    let mut heading = comment(marker, "The rules, from which lastmove wrote this file:");
    heading += &comment(&format!("{marker}  "), &game.source);
    for (name, value) in &game.params {
        heading += &comment(marker, &format!("Here {name} = {value}."));
    }
    heading
}

/// The same, and how a position says who is to move.
pub(crate) fn heading(marker: &str, game: &Game) -> String {
    let mut heading = rules(marker, game);
    if game.partizan {
        let [left, right] = &game.players;
        let turn = format!("The last coordinate is 0 if {left} is to move, and 1 if {right} is.");
        heading += &comment(marker, &turn);
    }
    heading
}

/// Distinct identifiers that no tool and no export reserves: a single letter stays, and any other
/// name ends in an underscore.
pub(crate) fn identifiers<'a>(names: impl IntoIterator<Item = &'a String>) -> Vec<String> {
    let mut taken: Vec<String> = Vec::new();
    for (slot, name) in names.into_iter().enumerate() {
        let is_plain = name.len() <= 24
            && name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        let mut identifier = match name.len() {
            _ if !is_plain => format!("x{slot}_"),
            1 => name.clone(),
            _ => format!("{name}_"),
        };
        while taken.contains(&identifier) {
            identifier.push('_');
        }
        taken.push(identifier);
    }
    taken
}
