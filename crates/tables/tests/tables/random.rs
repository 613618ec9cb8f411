//! Random games, with each fast path on and off, against the reference solver.

use lastmove_rules::{Budget, Fate, Player};
use lastmove_tables::{Options, Table};

use crate::common::{check, game, listed, options, settings};
use crate::generate::Maker;

/// How many games to try. `TABLES_ROUNDS` multiplies it, for a longer search.
pub fn seeds(count: u64) -> std::ops::Range<u64> {
    0..count * std::env::var("TABLES_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap())
}

/// Whether play from the box stays within a small set, so that the reference solver is quick.
pub fn is_tame(text: &str, max: &[u64]) -> bool {
    let options = options(|o| (o.sieve, o.narrowing, o.work) = (false, false, Some(3_000_000)));
    // With a pass, and with every ending a draw, nothing is decided and all is explored.
    let stuck = text.replace("previous wins if", "draw if").replace("next wins if", "draw if");
    let looped = format!("{stuck}move ({})", game(text).piles().unwrap().names.join(", "));
    Table::compute(&game(&looped), max, &options, &Budget::default()).is_ok_and(|t| t.is_settled())
}

/// Whether the sieve took the game, which shows in the work.
fn is_sieved(text: &str, max: &[u64]) -> bool {
    let work = |options: Options| {
        Table::compute(&game(text), max, &options, &Budget::default()).unwrap().work()
    };
    work(options(|o| o.words = false)) < work(options(|o| (o.sieve, o.words) = (false, false)))
}

#[test]
fn linear_games() {
    let mut sieved = 0;
    for seed in seeds(300) {
        let mut maker = Maker::new(seed, [1, 2, 2, 2, 3, 4][seed as usize % 6]);
        let text = maker.game(Maker::linear) + &maker.convention();
        let max = maker.corner(if maker.piles == 1 { 70 } else { 100 });
        if is_tame(&text, &max) {
            check(&text, &max, &settings()[..5 + seed as usize % 2]).unwrap();
            sieved += usize::from(seed < 100 && is_sieved(&text, &max));
        }
    }
    assert!(sieved > 20, "{sieved}");
}

#[test]
fn nonlinear_games_and_their_errors() {
    let (mut tables, mut errors) = (0, 0);
    for seed in seeds(300) {
        let mut maker = Maker::new(seed, 1 + seed as usize % 2);
        let rule = |m: &mut Maker| if m.rng.u32(..4) == 0 { m.shift() } else { m.nonlinear() };
        let text = maker.game(rule) + &maker.convention();
        match check(&text, &maker.corner(80), &settings()) {
            Ok(_) => tables += 1,
            Err(_) => errors += 1,
        }
    }
    assert!(tables > 50 && errors > 50, "{tables} tables, {errors} errors");
}

#[test]
fn other_spellings() {
    let moves = [
        "move (x, b) for x in 0..a - 1 if is_square(a - x)",
        "move (a, x) for x in #..b - 1 if (b - x) divides a + #",
        "move (x, b + 1) for x in a/3..a - 2 if is_prime(a - x) or x ~ #",
        "move (x, b - j) for j in 0..2, x in 0..a if (a - x) * j ~ # and a - x + j > 0",
        "move (x, b - (a - x)) for x in 0..a - 1 if exists j in 1..3: a - x == j * j + #",
        "move (a - i * k, b - j * k) for i in 0..2, j in {0, 1}, k in 1..max(a, b, #) if i + j > 0",
        "move (a - k, b - 1) for k in #..max(a, b)",
        "move (a - k, b - i * k) for k in 1..a, i in 1..3, l in i..k if forall j in 1..i: l + j ~ #",
    ];
    let mut quicker = 0;
    for seed in seeds(80) {
        let mut maker = Maker::new(seed, 2);
        let text = maker.game(|maker| maker.pick(&moves)) + &maker.convention();
        let (max, both) = (maker.corner(100), [true, false].map(|on| options(|o| o.respell = on)));
        check(&text, &max, &both).unwrap();
        let work = |options| Table::compute(&game(&text), &[99, 99], options, &Budget::default());
        if seed < 12 {
            quicker += usize::from(work(&both[0]).unwrap().work() < work(&both[1]).unwrap().work());
        }
    }
    assert!(quicker > 2, "{quicker}");
}

#[test]
fn games_with_cycles_draws_and_named_players() {
    let mut with_draws = 0;
    for seed in seeds(300) {
        let mut maker = Maker::new(seed, 2);
        let rule = |maker: &mut Maker| {
            let mover = maker.pick(&["", "", "Left ", "Right "]);
            let moves =
                ["move (b, a) if a ~ #", "move (a - 1, b + 1) if b < 9", "move ((a + #) % 7, b)"];
            mover + &if maker.rng.bool() { maker.pick(&moves) } else { maker.shift() }
        };
        let mut text = maker.game(rule) + &maker.convention();
        text += &maker.pick(&["", "", "draw if @ == # and @ ~ 3", "Left wins if @ + @ == #"]);
        let truth = check(&text, &maker.corner(50), &settings()[3..]).unwrap();
        assert!(truth.is_settled());
        with_draws += usize::from(!listed(&truth, Player::Left, Fate::Draw).is_empty());
    }
    assert!(with_draws > 30, "{with_draws}");
}
