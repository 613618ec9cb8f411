//! The sieve on boxes whose rows cross the boundaries of words, chunks and blocks. They are too
//! large for the interpreter, so the general engine stands in for the reference solver.

use lastmove_rules::{Budget, Fate, Player};
use lastmove_tables::{Options, Table};

use crate::common::{compare, game, listed, options, read, settings};
use crate::generate::Maker;
use crate::random::seeds;

/// Tells whether the general engine was quick enough for the comparison to be made.
fn agree(text: &str, max: &[u64], work: u64) -> bool {
    let game = game(text);
    let compute = |options: &Options| Table::compute(&game, max, options, &Budget::default());
    let Ok(truth) = compute(&options(|o| (o.sieve, o.work) = (false, Some(work)))) else {
        return false;
    };
    for options in settings()[..4].iter().filter(|_| truth.is_settled()) {
        compare(&compute(options).unwrap(), &truth, &format!("{text}\n{max:?} {options:?}"));
    }
    truth.is_settled()
}

#[test]
fn rows_of_several_words() {
    let mut compared = 0;
    for seed in seeds(120) {
        let mut maker = Maker::new(seed, 1 + usize::from(seed % 4 > 0));
        let rule = if seed % 2 == 0 { Maker::linear } else { Maker::shift };
        let text = maker.game(rule) + &maker.convention();
        let mut max = vec![maker.rng.u64(..8); maker.piles];
        max[maker.rng.usize(..maker.piles)] =
            [62, 63, 64, 127, 128, 511, 512, 700][maker.rng.usize(..8)];
        compared += usize::from(agree(&text, &max, 30_000_000));
    }
    assert!(compared > 60, "{compared}");
}

#[test]
fn squares_of_more_than_a_word() {
    let mut compared = 0;
    for seed in seeds(30) {
        let mut maker = Maker::new(seed, 2);
        let text = maker.game(Maker::shift) + &maker.convention();
        compared += usize::from(agree(&text, &[70, 129], 100_000_000));
    }
    assert!(compared > 20, "{compared}");
}

#[test]
fn a_ray_may_start_later_in_the_row_of_its_target() {
    assert!(agree("piles a, b\nmove (a - 3, 0)", &[20, 2], u64::MAX));
    assert!(agree("piles a, b\nwhere b >= 1 or a < 9\nmove (a - 3, 1)", &[20, 3], u64::MAX));
}

#[test]
fn three_piles_with_rays_in_every_direction() {
    assert!(agree(&read("speed/three-pile-wythoff.game"), &[9, 12, 600], u64::MAX));
}

#[test]
fn steps_longer_than_a_block() {
    for rules in [
        "move n - k^3 for k in 1..60",
        "move n - k for k in {1, 32767, 32768, 32769, 40001, 65600}\nplay misere",
        "move n - k for k in 1..2000\nmove n - k^2 for k in 181..190\nwhere n % 1000 < 9",
    ] {
        assert!(agree(&format!("piles n\n{rules}"), &[100_000], u64::MAX));
    }
}

#[test]
fn long_rows_skip_closed_lines_and_keep_a_list() {
    let side = 20_000;
    let wythoff = game(&read("speed/wythoff-grundy.game"));
    let table = Table::compute(&wythoff, &[side; 2], &Options::default(), &Budget::default());
    let lower = |k: u64| (k + (5 * k * k).isqrt()) / 2;
    let pairs =
        (0..side).flat_map(|k| [vec![lower(k), lower(k) + k], vec![lower(k) + k, lower(k)]]);
    let mut pairs: Vec<_> = pairs.filter(|pair| pair.iter().all(|&pile| pile <= side)).collect();
    pairs.sort();
    pairs.dedup();
    let table = table.unwrap();
    assert_eq!(listed(&table, Player::Left, Fate::Loss), pairs);
    assert!(table.work() < 1000 * side, "{}", table.work());
    assert_eq!(table.outcome(&[9, 15]).unwrap().letter(), 'P');
    assert_eq!(table.outcome(&[9, 16]).unwrap().letter(), 'N');
}

#[test]
fn long_rows_agree_with_plain_marks() {
    let names = ["research/misere-wythoff", "research/terminal-wythoff", "research/near-equal"];
    for name in names.into_iter().chain(["posted/maharaja-nim"]) {
        let game = game(&read(&format!("{name}.game")));
        let [with, without] = [true, false].map(|fast| {
            let options = options(|o| (o.rays, o.vectors) = (fast, fast));
            let table = Table::compute(&game, &[1500, 4500], &options, &Budget::default());
            listed(&table.unwrap(), Player::Left, Fate::Loss)
        });
        assert_eq!(with, without, "{name}");
    }
}
