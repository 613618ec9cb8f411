//! The messages for the games of `tests/faulty`. `UPDATE_SNAPSHOTS=1` rewrites the snapshot.

use lastmove_rules::{Budget, Error, Game};

#[test]
fn messages_are_as_in_the_snapshot() {
    let mut messages = String::new();
    for (name, text) in crate::games_in("tests/faulty") {
        let played = Game::parse(&text).and_then(|game| {
            crate::options(&game, &[3, 0], &Budget::default()).map(|_| game.warnings)
        });
        let (level, fault) = match played {
            Ok(warnings) => ("warning", warnings.first().expect(&name).clone()),
            Err(Error::Input(fault)) => ("error", *fault),
            Err(other) => panic!("{name}: {other}"),
        };
        let (line, column) = fault.span.expect(&name).line_column(&text);
        messages += &format!("{name}:{line}:{column}: {level}: {fault}\n");
    }
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/faulty/messages.txt");
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        std::fs::write(path, &messages).unwrap();
    }
    assert_eq!(messages, std::fs::read_to_string(path).unwrap().replace('\r', ""));
}
