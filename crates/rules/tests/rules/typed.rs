//! Files, positions and lists as people type them.

use lastmove_rules::{Game, decode, parse_list, parse_position, plain};

use crate::{big, game};

const CLEAN: &str = "game \"A game\"\npiles a, b\nplay misere\nwhere a <= 9 and b >= 0\n\
    move \"take k\" (a - k, b) for k in 1..a\n  if k != 2 * b^2 or a xor b == floor(phi * k)\n";

fn meaning(game: &Game) -> String {
    let piles = game.piles().unwrap();
    let rule = &piles.moves[0];
    let rule = (&rule.label, &rule.binders, &rule.guard, &rule.target);
    format!("{:?}", (&game.title, game.misere, &piles.exists, rule))
}

#[test]
fn each_spelling_means_the_same() {
    let spellings = "\n|\r\n;\n|\r;\n|\n\n;\n| # note\n; |\t; |\u{a0};\"take k\"|“take k”;-|−;-|–;<=|≤;\
        >=|≥;!=|≠;*|×;*|·;xor|⊕; in | ∈ ;phi|φ;misere|misère;misere|MISÈRE;piles|PILES;for|For;\
        floor|FLOOR;and|&&;^|**;^2|²;==|=;..|…;2 * b|2b;k)\n|k);game \"|\u{feff}game \"";
    for spelling in spellings.split(';') {
        let (clean, typed) = spelling.split_once('|').unwrap();
        assert!(CLEAN.contains(clean), "{clean:?}");
        assert_eq!(
            meaning(&game(&CLEAN.replace(clean, typed))),
            meaning(&game(CLEAN)),
            "{typed:?}"
        );
    }
    for names in ["куча, 石子", "ढेर, σφ", "pass, limit", "x, turn", "min, start"] {
        assert_eq!(
            game(&format!("piles {names}\nmove ({names})")).piles().unwrap().names.join(", "),
            names
        );
    }
    for size in ["2 x n", "2x3", "2×n", "2xn", "mxn", "m X n", "x x n", "(m) x 2n - 3", "2 * 3"] {
        let rules = game(&format!("param m = 2, n = 3, x = 2\nboard {size}"));
        assert_eq!(rules.board().unwrap().start_grid().to_string(), ".../...", "{size}");
    }
}

#[test]
fn each_encoding_is_read() {
    let text = "game “misère” – 1";
    for mark in ["", "\u{feff}"] {
        let marked = format!("{mark}{text}");
        assert_eq!(decode(marked.as_bytes()).unwrap(), text);
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            assert_eq!(
                decode(&marked.encode_utf16().flat_map(order).collect::<Vec<_>>()).unwrap(),
                text
            );
        }
    }
    assert_eq!(decode(b"game \x93mis\xe8re\x94 \x96 1").unwrap(), text);
    assert_eq!(plain("é\u{1b}[0m\u{202e}"), "é\\u{1b}[0m\\u{202e}");
}

#[test]
fn positions_and_lists_are_read() {
    let names = ["m", "n"].map(String::from);
    for text in ["9,12", "(9, 12)", " 3^2 , 24/2 "] {
        assert_eq!(parse_position(text).unwrap(), big(&[9, 12]));
    }
    for text in ["", "1,000", "1, -2", "1/2", "9 12", "1e9"] {
        assert!(parse_position(text).is_err(), "{text}");
    }
    for text in [
        "1,2\n3,5",
        "m;n\r\n1;2\r\n3;5\r\n",
        "\u{feff}1\t2\r3\t5",
        "1 2 # first\n\n3 5",
        "\"1\",\"2\"\n3,2^2+1",
        "The 2 pairs (so far) are (1,2) and (3, 5).",
        "[[1,2],[3,5]]",
        "m,n,outcome\n1,2,P\n3,5,P",
        "n,m\n2,1\n5,3",
        "k;m;n;remark\n1;1;2;checked\n2;3;5;new",
    ] {
        assert_eq!(parse_list(text, &names), Ok(vec![big(&[1, 2]), big(&[3, 5])]), "{text}");
    }
    for text in ["0, 4 and 8.", "n\n0\n4\n8", "{0, 4, 8, ...}", "0 4 8"] {
        assert_eq!(
            parse_list(text, &names[1..]),
            Ok(vec![big(&[0]), big(&[4]), big(&[8])]),
            "{text}"
        );
    }
    for text in [
        "(1,2), (3,5",
        "1,2\n3",
        "(1,2,3)",
        "1,000",
        "1,x",
        "1,2\n#N/A,5",
        "m,n,outcome\n1,2,P\n3,4,N",
    ] {
        assert!(parse_list(text, &names).is_err(), "{text}");
    }
}
