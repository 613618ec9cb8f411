use super::*;

fn turn(rules: &str, position: &str) -> Turn {
    let game = Game::parse(rules).unwrap();
    game.turn(&game.position(position).unwrap(), Player::Left, &Budget::default()).unwrap()
}

fn built_in(name: &str) -> &'static str {
    crate::BuiltIn::named(name).unwrap().source
}

const TANGLED: &str = "piles a, b\nwhere a + b != 5\nsymmetric
    move (a - 2j - k, b + k - j) for j in 0..a, k in j/2..3 if j + k > 0
    move (floor(a / k), b) for k in 2..a";
const TOADS: &str = "board 1 x 6\nLeft move \"x.\" -> \".x\"\nRight move \".o\" -> \"o.\"
    Left move \"xo.\" -> \".ox\"\nRight move \".xo\" -> \"ox.\"";

/// Games with cycles, draws, endings, misère play, sides, heaps and boards.
fn games() -> Vec<(&'static str, &'static [&'static str])> {
    vec![
        (built_in("wythoff"), &["9,12", "8,13"]),
        (built_in("cards"), &["7,4", "6,6", "3,9"]),
        (built_in("last-stone-split"), &["9,12", "7,8"]),
        (
            "piles m, n\nmove (m - 1, n + 1)\nmove (m + 1, n - 1)\nmove (m - 2, n) if n == 0",
            &["3,2", "2,0", "1,1"],
        ),
        (
            "piles n\nplay misere\nLeft move n - k for k in {1, 4}\nRight move n - k for k in 2..3",
            &["11", "14", "6"],
        ),
        (built_in("kayles"), &["9", "7,7", "5,3,1"]),
        ("octal 0.137\nplay misere", &["8", "6,3"]),
        (built_in("domineering"), &["..../....", ".../.../..."]),
        (built_in("no-black-square"), &[".../.../..."]),
        (TOADS, &["xx..oo", "xx.o.o"]),
    ]
}

#[test]
fn the_best_move_gets_what_the_position_holds_against_random_play() {
    let (budget, mut random) = (Budget::default(), fastrand::Rng::with_seed(7));
    for (rules, starts) in games() {
        for (start, solver) in
            starts.iter().flat_map(|start| Player::BOTH.map(|solver| (start, solver)))
        {
            let mut turn = turn(rules, start);
            let mut promise = None;
            for _ in 0..200 {
                if turn.result().is_some() {
                    break;
                }
                let choice = if turn.mover() == solver {
                    let (choice, fate) = turn.best(&budget).unwrap();
                    let rank =
                        [Fate::Loss, Fate::Draw, Fate::Win].iter().position(|&f| Some(f) == fate);
                    assert!(rank.is_some() && rank >= promise, "{rules} at {}", turn.position());
                    promise = rank;
                    assert!(
                        turn.choices(999, &budget)
                            .unwrap()
                            .iter()
                            .any(|legal| legal.to == choice.to)
                    );
                    choice
                } else {
                    random.choice(turn.choices(999, &budget).unwrap()).unwrap()
                };
                turn = turn.after(&choice, &budget).unwrap();
            }
            let won = if turn.mover() == solver { Fate::Win } else { Fate::Loss };
            assert!(promise != Some(2) || turn.result() == Some(won), "{rules} from {start}");
        }
    }
}

#[test]
fn the_moves_marked_as_winning_are_those_that_leave_a_loss() {
    let budget = Budget::default();
    for (rules, starts) in games() {
        for turn in starts.iter().map(|start| turn(rules, start)) {
            for (choice, wins) in turn.rated(999, &budget).unwrap() {
                let fate = turn.game.ask(&choice.to, &budget).unwrap().fates[1];
                assert_eq!(wins, Some(fate == Fate::Loss), "{rules}: {choice:?}");
            }
        }
    }
}

#[test]
fn exactly_the_listed_moves_are_read() {
    let budget = Budget::default();
    let splits = "heap n\nmove (a, b, n - 2a - b) for a in 1..n, b in 0..2 if a != b";
    for rules in [built_in("wythoff"), TANGLED, built_in("kayles"), "octal 4.37", splits] {
        for from in ["9,4", "6,6", "0,7"] {
            let turn = turn(rules, from);
            let listed = turn.choices(999, &budget).unwrap();
            let width = if turn.game.kind() == crate::Kind::Heaps { 3 } else { 2 };
            for code in 0..11u32.pow(width) {
                let sizes: Vec<_> =
                    (0..width).map(|i| (code / 11u32.pow(i) % 11).to_string()).collect();
                let (text, to) =
                    (sizes.join(","), tidy(turn.game.position(&sizes.join(",")).unwrap()));
                let read = turn.read(&text, &budget).ok().map(|choice| choice.to);
                assert_eq!(
                    read,
                    listed.iter().any(|choice| choice.to == to).then_some(to),
                    "{rules}: {from} to {text}"
                );
            }
        }
    }
}

#[test]
fn huge_positions_are_played_without_listing_their_moves() {
    let budget = Budget::default();
    let turn = self::turn(built_in("wythoff"), "10^100, 10^100 + 1");
    assert_eq!(turn.best(&budget).unwrap().0.to.to_string(), "(1, 2)");
    assert!(turn.read("5, 6", &budget).is_ok() && turn.read("5, 7", &budget).is_err());
    let turn = self::turn(built_in("kayles"), "10^30");
    assert!(turn.read("10^30 -> 10^29, 9 * 10^29 - 2", &budget).is_ok());
    assert!(turn.read("10^30 -> 10^29, 9 * 10^29 - 3", &budget).is_err());
}

#[test]
fn an_illegal_move_is_explained() {
    let sides = "piles n\nLeft move n - 1\nRight move n - 2";
    for (rules, position, text, reason) in [
        (built_in("wythoff"), "9,12", "6,10", "that takes 3 from m and takes 2 from n"),
        (built_in("wythoff"), "9,12", "9,12", "no pass"),
        (built_in("wythoff"), "9,12", "9", "2 piles"),
        (built_in("wythoff"), "9,12", "what", "the present one is (9, 12)"),
        (built_in("last-stone-split"), "9,12", "0,9", "`where a >= 1 and b >= 1`"),
        ("piles n\nmove n - k for k in 1..3 if k != 2", "9", "7", "the `if` of `move n - k"),
        (sides, "9", "7", "only Right may"),
        (built_in("kayles"), "7,3", "6 -> 2", "there is no heap of 6"),
        (built_in("kayles"), "7,3", "7 -> 2, 2", "no move turns a heap of 7 into (2, 2)"),
        (built_in("kayles"), "7,3", "6,2", "exactly one heap"),
        (built_in("domineering"), ".../...", "a1 b1", "only Horizontal may"),
        (built_in("domineering"), ".../...", "d1", "from a1 to c2"),
        (built_in("domineering"), "#../...", "a2", "only Horizontal may"),
        (built_in("domineering"), "#../...", "a1", "no move changes a1"),
        (built_in("domineering"), "../../..", "a2", "a1 a2, or a2 a3"),
    ] {
        let error = turn(rules, position).read(text, &Budget::default()).unwrap_err().to_string();
        assert!(error.contains(reason), "{text}: {error}");
    }
}

#[test]
fn a_move_may_be_typed_in_several_ways() {
    for (rules, position, texts, to) in [
        (built_in("wythoff"), "9,12", &["4,7", "(4, 7)", "Take 5 from both piles"][..], "(4, 7)"),
        (built_in("kayles"), "3,7", &["7 -> 2, 4", "2,3,4,0"], "(4, 3, 2)"),
        (built_in("kayles"), "1", &["1 ->", "1 -> 0", "0"], "()"),
        (built_in("domineering"), "../..", &["b1", "B2 b1", ".#/.#"], ".#/.#"),
    ] {
        for text in texts {
            assert_eq!(
                turn(rules, position).read(text, &Budget::default()).unwrap().to.to_string(),
                to
            );
        }
    }
}

#[test]
fn a_rule_that_the_piles_rule_out_takes_no_time() {
    let rules = "piles a, b\nmove (a - k, b) for k in 1..a if odd(k) and a >= b\nmove (a, b - 1)";
    let moves = turn(rules, "10^30, 10^30 + 1").choices(5, &Budget::default()).unwrap();
    assert_eq!(moves.len(), 1);
}
