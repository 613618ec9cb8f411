use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;
use std::time::Duration;

use fastrand::Rng;
use lastmove_lists::{Limits, Solver, each_in_box, sample};
use lastmove_rules::{Budget, Fate, Game, Item, Meter, Outcome, Player, Standing, parse_items};

use crate::games::random_rules;
use crate::reference::{self, Node};

fn position(game: &Game, text: &str) -> Vec<Item> {
    let rules = game.lists().unwrap();
    parse_items(text, &rules.names, &rules.shapes).unwrap()
}

fn solver(game: &Game) -> Solver {
    Solver::new(game, game.lists().unwrap())
}

fn grundy(game: &Game, node: &Node, known: &mut BTreeMap<Node, u64>) -> u64 {
    if !known.contains_key(node) {
        let options = reference::options(game, node).unwrap();
        let values: BTreeSet<u64> =
            options.iter().map(|option| grundy(game, option, known)).collect();
        known.insert(node.clone(), (0..).find(|value| !values.contains(value)).unwrap());
    }
    known[node]
}

/// Holds the solver against the reference from one position, and says whether that was possible.
fn agrees(game: &Game, solver: &mut Solver, start: &[Item]) -> bool {
    let Some(fates) = reference::fates(game, start) else { return false };
    let budget = Budget::default().with_time(Duration::from_secs(60));
    let roots = Player::BOTH.map(|mover| (start.to_vec(), mover));
    for node in roots.iter().chain(fates.keys().step_by(7).take(12)) {
        let case = format!("{}at {} for {:?}", game.source, Item::written(&node.0), node.1);
        assert_eq!(solver.fate(&node.0, node.1, &budget).unwrap(), fates[node], "{case}");
        if fates[node] == Fate::Win
            && game.lists().unwrap().standing(&node.0, &budget).unwrap() == Standing::Open
        {
            let found = solver.winning_moves(&node.0, node.1, 1_000, &budget).unwrap();
            let options = reference::options(game, node).unwrap().into_iter();
            let winning: BTreeSet<_> =
                options.filter(|own| fates[own] == Fate::Loss).map(|own| own.0).collect();
            assert_eq!(
                found.moves.into_iter().map(|own| own.1).collect::<BTreeSet<_>>(),
                winning,
                "{case}"
            );
        }
    }
    if let Some(value) = solver.grundy(start, &Meter::new(&budget)).unwrap() {
        assert_eq!(value, grundy(game, &roots[0], &mut BTreeMap::new()), "{}", game.source);
    }
    true
}

#[test]
fn random_games_have_the_fates_moves_and_values_of_the_reference() {
    let (mut random, mut compared) = (Rng::with_seed(1), 0);
    let count = std::env::var("GAMES").map_or(400, |own| own.parse().unwrap());
    for round in 0..count {
        let text = random_rules(&mut random);
        let game = Game::parse(&text).unwrap_or_else(|error| panic!("{text}{error}"));
        let mut solver = solver(&game);
        solver.compile(round % 3 > 0);
        for _ in 0..2 {
            let start =
                sample(&game.lists().unwrap().shapes, Limits { max: 4, length: 4 }, &mut random)
                    .unwrap();
            compared += usize::from(agrees(&game, &mut solver, &start));
        }
    }
    assert!(compared > count, "{compared}");
}

#[test]
fn a_count_is_that_of_the_fates_whatever_the_threads() {
    let games = [
        ("a: bag of heaps\nmove x, y -> x - k, y - l for k in 1..x, l in 1..y", 9, 6),
        ("a: bag of heaps\nmove x, y -> x - k, y - l for k in 1..2, l in 1..3\nplay misere", 9, 6),
        ("a: row of 0..2\nLeft move 1, x -> x, 0\nRight move 2, x -> x, 1 if x < 2", 2, 8),
        ("a: ring of 0..3\nmove x, y -> y, x if x > y + 1\nmove 1, 1 -> 0", 3, 7),
        ("a: bag\nmove x -> x - 1 if x > 0 and (x * 2^61 + sum(a)) % 3 > 0", 7, 4),
    ];
    for (rules, max, length) in games {
        let (game, limits) =
            (Game::parse(&format!("position {rules}")).unwrap(), Limits { max, length });
        let (mut plain, mut expected, budget) = (solver(&game), [0; 5], Budget::default());
        plain.compile(false);
        let _ = each_in_box(&game.lists().unwrap().shapes, limits, &mut |position| {
            let [left, right] =
                Player::BOTH.map(|mover| plain.fate(position, mover, &budget).unwrap());
            expected[Outcome::of(left, right) as usize] += 1;
            ControlFlow::Continue(())
        });
        for threads in [1, 2] {
            let (mut fast, budget) = (solver(&game), Budget::default().with_threads(threads));
            fast.compile(true);
            assert_eq!(fast.count(limits, &|_, _| true, &budget).unwrap(), expected, "{rules}");
        }
    }
}

#[test]
fn bit_sets_agree_with_the_reference() {
    let moves = [
        "move a = [y for y in a if not (y divides x)] for x in a",
        "move a = [y for y in a if abs(x - y) > 1] for x in a",
        "move x, y -> nothing if y == x + 1 or y == 2 * x",
        "Left move x, y -> nothing if y == x + 1\nRight move a = [y for y in a if y % 3 != x % 3] for x in a",
        "move a = [y for y in a if y > x + 1 or y == x] for x in a",
    ];
    for (rule, play) in moves.iter().flat_map(|rule| ["", "play misere"].map(|play| (rule, play))) {
        let game = Game::parse(&format!("position a: set\n{rule}\n{play}")).unwrap();
        assert!(agrees(&game, &mut solver(&game), &position(&game, "[1..9, 12]")), "{rule}");
    }
}

#[test]
fn the_first_winning_move_ends_a_game_with_cycles() {
    let game = Game::parse("position a: ring of 0..4\nmove x -> (x + k) % 5 for k in 1..2 if x > 0\nmove x, y -> y, x if x > y + 2").unwrap();
    let (mut solver, budget) = (solver(&game), Budget::default());
    let fates = reference::fates(&game, &position(&game, "[1, 2, 3]")).unwrap();
    let mut open: Vec<Node> =
        fates.iter().filter(|own| *own.1 == Fate::Win).map(|own| own.0.clone()).collect();
    assert!(open.len() > 10);
    for _ in 0..fates.len() {
        let replies = |node: &Node| {
            solver.fate(&node.0, node.1, &budget).unwrap();
            let first =
                solver.winning_moves(&node.0, node.1, 9, &budget).unwrap().moves.remove(0).1;
            reference::options(&game, &(first, node.1.other())).unwrap()
        };
        open = open.iter().flat_map(replies).collect::<BTreeSet<_>>().into_iter().collect();
    }
    assert_eq!(open, []);
}

#[test]
fn play_that_can_grow_without_bound_is_settled_where_a_finite_part_decides() {
    let game =
        Game::parse("position x: integer, a: bag\nmove x = 3 * x if x > 0\nmove x = 0 if x > 2000")
            .unwrap();
    let fate = |text| {
        solver(&game).fate(&position(&game, text), Player::Left, &Budget::default()).unwrap()
    };
    assert_eq!(
        [fate("(1000, [])"), fate("(400, [])"), fate("(10^30, [])")],
        [Fate::Loss, Fate::Win, Fate::Win]
    );
}

#[test]
fn a_sum_visits_only_its_components() {
    let game = Game::parse("position a: bag of heaps\nmove x -> x - k for k in 1..3").unwrap();
    let (mut solver, bag) = (solver(&game), position(&game, "[x % 50 + 1 for x in 1..100001]"));
    assert_eq!(solver.grundy(&bag, &Meter::new(&Budget::default())).unwrap(), Some(2));
    assert_eq!(solver.visited(), 50);
}

#[test]
fn a_search_by_compiled_rules_stops_with_its_budget() {
    let game =
        Game::parse("position a: row of heaps\nmove x, y -> x - 1, y - k for k in 1..2").unwrap();
    let position = position(&game, "[9, 9, 9, 9, 9, 9]");
    let over = Budget::default().with_time(Duration::ZERO);
    for compiles in [true, false] {
        let mut solver = solver(&game);
        solver.compile(compiles);
        assert!(solver.fate(&position, Player::Left, &over).is_err());
        let stopped_at = solver.visited();
        solver.fate(&position, Player::Left, &Budget::default()).unwrap();
        assert!(2 * stopped_at < solver.visited(), "{stopped_at} of {}", solver.visited());
    }
}
