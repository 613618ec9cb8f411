//! Compiled rules and the dense engine, on random games.

use lastmove_rules::Budget;
use lastmove_tables::{GrundyTable, Options, Table};

use crate::common::{cells, check, compare, compiled, game, options};
use crate::generate::Maker;
use crate::random::{is_tame, seeds};

const CONES: &[&str] = &[
    "move (a - k, b - l, c) for k in 0..a, l in 0..b if k + l > 0",
    "move (a, b - k, c - l) for k in #..b, l in 0..c",
    "move (x, y, z) for x in 0..a, y in 0..b, z in 0..c if x + y + z < a + b + c",
    "move (a - k, b - k, c - l) for k in 1..a, l in 1..c",
    "move (a - k, b + k, c) for k in 1..a",
    "move (a, b, c - k) for k in 1..c if @ ~ @",
    "move (b, a, c) if @ ~ #",
];

fn general() -> Options {
    options(|o| (o.sieve, o.dense, o.compile_after) = (false, false, None))
}

fn of_any_player(maker: &mut Maker, rule: impl FnOnce(&mut Maker) -> String) -> String {
    maker.pick(&["", "", "", "Left ", "Right "]) + &rule(maker)
}

#[test]
fn linear_games() {
    for seed in seeds(200) {
        let mut maker = Maker::new(seed, 1 + seed as usize % 4);
        let text = maker.game(|maker| of_any_player(maker, Maker::linear)) + &maker.convention();
        let max = maker.corner(if maker.piles == 1 { 70 } else { 100 });
        if is_tame(&text, &max) {
            check(&text, &max, &[compiled(|_| {}), compiled(|o| o.rays = false)]).unwrap();
        }
    }
}

#[test]
fn moves_into_cones() {
    for seed in seeds(100) {
        let mut maker = Maker::new(seed, 3);
        let mut text = maker.game(|maker| of_any_player(maker, |maker| maker.pick(CONES)));
        text += &(maker.convention() + &maker.pick(&["", "", "draw if @ == # and @ ~ 3"]));
        check(&text, &maker.corner(130), &[compiled(|_| {}), options(|o| o.sieve = false)])
            .unwrap();
    }
}

#[test]
fn numbers_that_overflow_a_word() {
    let moves = [
        "move (a - k, b) for k in 1..a if (k * 2^62 + @) % 7 ~ #",
        "move (a - 1, (b * 3037000500 * 3037000500) % (b + 1))",
        "move (a - #, b) if #^(@ + 50) ~ @ * 2^60",
        "move (a, b - k) for k in {1, 2^(@ + 58) % 5 + 1}",
        "move (a - k + 9223372036854775800, b) for k in 9223372036854775801..9223372036854775800 + a",
        "move (a - 1, b - 2^(@ + 55) + 2^55)",
        "move (a, b - 1) if @ - 9223372036854775807 - # < -9223372036854775807",
        "move (a - #, b - 1) if floor(@ * 2^31 * phi) % 3 ~ 1",
    ];
    for seed in seeds(60) {
        let mut maker = Maker::new(seed, 2);
        let text = maker.game(|maker| maker.pick(&moves)) + &maker.convention();
        check(&text, &maker.corner(200), &[compiled(|_| {})]).unwrap();
    }
}

#[test]
fn grundy_values() {
    let mut tables = 0;
    for seed in seeds(120) {
        let mut maker = Maker::new(seed, 1 + seed as usize % 2);
        let text = maker.game(if seed % 3 == 0 { Maker::linear } else { Maker::nonlinear });
        let (game, max) = (game(&text), maker.corner(100));
        let values = |options: Options| {
            let options = options.with_work(1 << 24);
            let table = GrundyTable::compute(&game, &max, &options, &Budget::default()).ok()?;
            Some(cells(&max).iter().map(|cell| table.value(cell)).collect::<Vec<_>>())
        };
        let Some(truth) = values(general()) else { continue };
        assert_eq!(values(compiled(|_| {})), Some(truth), "{text}");
        tables += 1;
    }
    assert!(tables > 30, "{tables}");
}

#[test]
fn a_large_table_does_not_depend_on_the_threads() {
    let moves = [
        "move (a - k, b - #) for k in 1..9 if (a + k * b) % 5 ~ #",
        "move (a, b - k) for k in 1..# if k * b % 7 != a % 3",
        "move (a - 1, b + #) if b < 2000",
        "move (a - #, floor(b / 2))",
        "move (a, b + 1) if b % 900 == # and a % 150 == 9",
    ];
    for seed in seeds(6) {
        let mut maker = Maker::new(seed, 2);
        let rules = [0; 4].map(|_| of_any_player(&mut maker, |maker| maker.pick(&moves)) + "\n");
        let text = format!("piles a, b\n{}{}", rules.concat(), maker.convention());
        let table = |options: Options, threads: usize| {
            let budget = Budget::default().with_threads(threads);
            Table::compute(&game(&text), &[200, 2100], &options, &budget).unwrap()
        };
        compare(&table(compiled(|_| {}), 2 + seed as usize % 2), &table(general(), 1), &text);
    }
}
