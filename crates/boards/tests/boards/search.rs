//! Every fast path of the search against plain search, on random rules.

use std::collections::BTreeSet;

use fastrand::Rng;
use lastmove_boards::{Answer, BoardValue, Effort, Options, ask};
use lastmove_rules::{Budget, Fate, Game, Grid, Player};
use lastmove_values::Forms;

use crate::random::{self, Recipe};
use crate::reference::{self, Graph};
use crate::{CRAM, DOMINEERING, game};

/// All fast paths on, and each of them off.
fn switches() -> Vec<Options> {
    let mut all = vec![Options::default(); 9];
    all[1].bit_boards = false;
    all[2].splitting = false;
    all[3].symmetry = false;
    all[4].tiles = false;
    all[5].pairing = false;
    all[6].value = Effort::Skip;
    all[7].compile_after = Some(0);
    (all[8].together_after, all[8].value, all[8].pairing) = (0, Effort::Skip, false);
    all
}

fn check(game: &Game, grid: &Grid, graph: &Graph, answer: &Answer) {
    let case = format!("\"{grid}\" under\n{}", game.source);
    assert_eq!(answer.fates, graph.fates(grid), "{case}");
    assert!(answer.moves_complete, "{case}");
    for mover in Player::BOTH {
        let mut winning = reference::options(game, grid, mover);
        winning.retain(|next| graph.fates(next)[mover.other() as usize] == Fate::Loss);
        let own = answer.winning_moves.iter().filter(|play| play.mover.is_none_or(|m| m == mover));
        assert_eq!(own.map(|play| play.to.clone()).collect::<BTreeSet<_>>(), winning, "{case}");
    }
    if let Some(found) = &answer.value {
        let mut forms = Forms::new();
        let value = graph.value(&mut forms);
        match found {
            BoardValue::Grundy(size) => assert_eq!(Some(*size), forms.as_nimber(value), "{case}"),
            BoardValue::Form(form) => assert_eq!(form.braces, forms.braces(value), "{case}"),
        }
    }
}

#[test]
fn answers_match_plain_search_on_random_rules() {
    let (mut rng, budget) = (Rng::with_seed(1), Budget::default().with_threads(2));
    let (mut valued, mut drawn) = (0, 0);
    for round in 0..700 {
        let recipe = Recipe { partizan: round % 2 == 0, narrow: false, wild: round % 3 > 0 };
        let game = game(&random::rules(&mut rng, 1, recipe), &[]);
        let size = rng.choice([(1, 9), (2, 4), (3, 3), (4, 2), (3, 4), (2, 6)]).unwrap();
        let grid = random::grid(&mut rng, size, "..........ab#");
        let Some(graph) = Graph::new(&game, &grid, 500) else { continue };
        for options in switches() {
            let answer = ask(&game, &grid, &options, &budget).unwrap();
            check(&game, &grid, &graph, &answer);
            valued += usize::from(answer.value.is_some());
            drawn += usize::from(answer.fates.contains(&Fate::Draw));
        }
    }
    assert!(valued > 450 && drawn > 40, "{valued} {drawn}");
}

#[test]
fn parts_are_right_across_word_boundaries() {
    let (mut rng, budget) = (Rng::with_seed(2), Budget::default());
    let mut checked = 0;
    for round in 0..300 {
        let recipe = Recipe { partizan: round % 2 == 0, narrow: false, wild: round % 3 == 0 };
        let game = game(&random::rules(&mut rng, 1, recipe), &[]);
        let (rows, columns) =
            rng.choice([(2, 32), (2, 33), (3, 63), (3, 65), (22, 3), (5, 13)]).unwrap();
        let mut grid = random::grid(&mut rng, (rows, columns), "#");
        for (row, column) in (0..3).flat_map(|row| (0..4).map(move |column| (row, column))) {
            let at = (row * columns + column + 62) % grid.cells.len();
            grid.cells[at] = rng.choice(['.', '.', '.', 'a', '#']).unwrap();
        }
        let Some(graph) = Graph::new(&game, &grid, 100) else { continue };
        for options in &switches()[..3] {
            check(&game, &grid, &graph, &ask(&game, &grid, options, &budget).unwrap());
        }
        checked += 1;
    }
    assert!(checked > 100);
}

#[test]
fn the_outcome_search_agrees_with_values_on_larger_boards() {
    let (mut rng, budget) = (Rng::with_seed(3), Budget::default());
    let trominoes = "board 1 x 1\nLeft move \"../.?\" -> \"##/#?\" turned\nRight move \"...\" -> \"HHH\" turned";
    for (rules, size) in
        [(DOMINEERING, (4, 5)), (DOMINEERING, (2, 13)), (CRAM, (4, 6)), (trominoes, (4, 4))]
    {
        let game = game(rules, &[]);
        for _ in 0..8 {
            let grid = random::grid(&mut rng, size, "....#");
            let mut options = Options::default();
            (options.value, options.moves, options.cutting) = (Effort::Skip, Effort::Skip, false);
            let quick = ask(&game, &grid, &options, &budget).unwrap();
            options.value = Effort::Full;
            let tiled = ask(&game, &grid, &options, &budget).unwrap();
            (options.tiles, options.symmetry) = (false, false);
            let general = ask(&game, &grid, &options, &budget).unwrap();
            assert_eq!((quick.fates, &tiled.value), (general.fates, &general.value), "{grid}");
        }
    }
}

#[test]
fn random_tiles_get_the_same_values_from_both_kernels() {
    let (mut rng, budget) = (Rng::with_seed(5), Budget::default());
    let tiles =
        [".", "..", "./.", ".?.", "../.?", ".?/?.", "...", "?./..", "./?/?/?/?/?/.", ".??????."];
    let sizes = [(6, 8), (7, 7), (8, 6), (5, 9), (3, 16), (16, 3), (7, 6), (1, 20)];
    let mut large = 0;
    for round in 0..200 {
        let mut rules = "board 1 x 1".to_owned();
        for player in if round % 3 == 0 { ["Left ", "Right "] } else { ["", ""] } {
            let tile = rng.choice(tiles).unwrap();
            let turned = if rng.bool() { " turned" } else { "" };
            rules +=
                &format!("\n{player}move \"{tile}\" -> \"{}\"{turned}", tile.replace('.', "#"));
        }
        let size = rng.choice(sizes).unwrap();
        let (game, grid) = (game(&rules, &[]), random::grid(&mut rng, size, "..###"));
        let mut options = Options::default();
        (options.value, options.moves, options.cutting) = (Effort::Full, Effort::Skip, false);
        let tiled = ask(&game, &grid, &options, &budget).unwrap();
        (options.tiles, options.pairing) = (false, false);
        let general = ask(&game, &grid, &options, &budget).unwrap();
        assert_eq!((tiled.fates, &tiled.value), (general.fates, &general.value), "{grid}\n{rules}");
        large += usize::from(matches!(tiled.value, Some(BoardValue::Grundy(2..))));
    }
    assert!(large > 10, "{large}");
}

#[test]
fn compiled_pieces_and_teams_agree_with_the_general_kernel() {
    let mut rng = Rng::with_seed(6);
    let games = [
        "Left move \"xo\" -> \".x\" turned\nRight move \"ox\" -> \".o\" turned",
        "Left move \"xo\" -> \".x\" turned\nRight move \"ox\" -> \".o\"",
        "Left move \"xo.\" -> \"..x\" turned\nRight move \"ox.\" -> \"..o\" turned",
        "Left move \"xo\" -> \"..\" turned\nRight move \"oo\" -> \"x.\" turned",
        "move \"xo\" -> \".x\" turned\nmove \"ox\" -> \".o\" turned",
        "move \"xo\" -> \".x\" turned\nmove \"xx\" -> \"o.\"\nplay misere",
    ];
    for round in 0..90 {
        let game = game(&format!("board 1 x 1\n{}", games[round % games.len()]), &[]);
        let size = rng.choice([(1, 18), (2, 8), (3, 5), (4, 4), (7, 2)]).unwrap();
        let grid = random::grid(&mut rng, size, "xxxooo.");
        let mut options = Options::default();
        (options.value, options.moves, options.cutting) = (Effort::Skip, Effort::Full, false);
        let answer = |options: &Options, threads: usize| {
            let answer =
                ask(&game, &grid, options, &Budget::default().with_threads(threads)).unwrap();
            (
                answer.fates,
                answer.winning_moves.into_iter().map(|play| play.to).collect::<BTreeSet<_>>(),
            )
        };
        (options.compile_after, options.together_after) = (Some(0), 0);
        let fast = answer(&options, 1 + round / 6 % 3);
        (options.compile_after, options.together_after, options.symmetry) = (None, u64::MAX, false);
        assert_eq!(fast, answer(&options, 1), "{grid}\n{}", game.source);
    }
}

#[test]
fn always_making_the_first_winning_move_ends_the_game() {
    let (mut rng, budget) = (Rng::with_seed(4), Budget::default());
    let mut won = 0;
    for round in 0..400 {
        let recipe = Recipe { partizan: round % 2 == 0, narrow: false, wild: true };
        let game = game(&random::rules(&mut rng, 1, recipe), &[]);
        let mut grid = random::grid(&mut rng, (2, 3), ".....ab");
        if Graph::new(&game, &grid, 400).is_none_or(|graph| graph.fates(&grid)[0] != Fate::Win) {
            continue;
        }
        let (mut mover, mut seen) = (Player::Left, BTreeSet::new());
        while reference::final_fate(&game, &grid, mover).is_none() {
            assert!(seen.insert((grid.clone(), mover)), "{}", game.source);
            grid = match mover {
                Player::Left => {
                    ask(&game, &grid, &Options::default(), &budget)
                        .unwrap()
                        .winning_moves
                        .remove(0)
                        .to
                }
                Player::Right => rng.choice(reference::options(&game, &grid, mover)).unwrap(),
            };
            mover = mover.other();
        }
        assert_eq!(
            reference::final_fate(&game, &grid, mover),
            Some([Fate::Win, Fate::Loss][mover as usize])
        );
        won += 1;
    }
    assert!(won > 50);
}
