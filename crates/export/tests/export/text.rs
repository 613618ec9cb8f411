//! A user's text stays text.

use lastmove_export::{lean, smtlib, walnut};
use lastmove_rules::{Budget, Game};

use crate::solved;

#[test]
fn titles_labels_and_comments_change_nothing_but_comments() {
    let rules = |text: &str, gap: &str| {
        format!(
            "game \"{text}\"{gap}piles n # {text}{gap}move \"{text}\"{gap}  n - k for k in 1..2"
        )
    };
    let (plain, solution) = solved(&rules("plain", "\n"));
    let budget = Budget::default();
    let code = |text: &str, marker: &str| -> Vec<String> {
        assert!(!text.contains(|c: char| c != '\n' && c.is_control()), "{text:?}");
        assert!(!text.contains(['\u{202e}', '\u{2028}']), "{text:?}");
        text.lines()
            .filter(|line| !line.trim_start().starts_with(marker))
            .map(String::from)
            .collect()
    };
    let hostile = [
        "-/ #exit /-",
        ") (exit) (|",
        "<script>",
        "\\input{x} 100%",
        "=1+1",
        "\u{1b}[2J\u{7}\t\u{202e}",
    ];
    for (text, gap) in
        hostile.iter().flat_map(|t| ["\n", "\r", "\r\n", "\u{2028}"].map(|gap| (t, gap)))
    {
        let game = Game::parse(&rules(text, gap)).unwrap();
        for (export, marker) in [(lean as fn(_, _, _) -> _, "-- "), (smtlib, "; ")] {
            let [expected, found] = [&plain, &game].map(|g| export(g, &solution, &budget).unwrap());
            assert_eq!(code(&found, marker), code(&expected, marker));
            assert!(found.contains(&lastmove_rules::plain(&text.replace('\t', " "))));
        }
        assert_eq!(walnut(&game, &solution, &budget), walnut(&plain, &solution, &budget));
    }
}

#[test]
fn names_do_not_meet_reserved_words_or_each_other() {
    let (game, solution) = solved("piles end, é, x1\nmove (end - fun, é, x1) for fun in 1..2");
    let text = lean(&game, &solution, &Budget::default()).unwrap();
    assert!(text.contains("| rule1 (end_ x1_ x1__ fun_ : Int)"), "{text}");
}
