//! Random games that are not linear: whatever lemmas prove, brute force confirms.

use std::time::Duration;

use fastrand::Rng;
use lastmove_prover::{by_lemmas, solve};
use lastmove_rules::{Budget, Game};
use lastmove_tables::{Options, Table};

use crate::brute_force;

fn rules(random: &mut Rng) -> String {
    let pick = |random: &mut Rng, all: &[&'static str]| all[random.usize(..all.len())];
    let one = [
        "n - d for d in 1..n if d divides n",
        "n - d for d in 1..n - 1 if d divides n",
        "n - d for d in 1..n if gcd(d, n) == 1",
        "n - d for d in 1..n if d == 1 or is_prime(d)",
        "n - d for d in 2..n if is_prime(d) and d divides n",
        "n - d for d in 1..n if is_power(d, 3) and not (d divides n - 1 and d > 3)",
        "n - d for d in 1..n if odd(d) and d * d <= n",
        "n - d for d in 1..n if odd(d) and d divides n + 1",
    ];
    let two = [
        "(n - j, k) for j in 1..k",
        "(n - j, k) for j in k..2k if j > 0",
        "(n - j, k) for j in {1, k + 1}",
        "(n - j * k, k) for j in 1..n if k > 0",
        "(n, k - j) for j in 1..k if j divides n",
        "(n % k, k) if 0 < k <= n",
    ];
    let (piles, forms) = if random.bool() { ("n", &one[..]) } else { ("n, k", &two[..]) };
    let mut text = format!("piles {piles}\n");
    for _ in 0..1 + random.u8(..4) / 3 {
        let mover = if random.u8(..8) == 0 { pick(random, &["Left ", "Right "]) } else { "" };
        text += &format!("{mover}move {}\n", pick(random, forms));
    }
    let extras = ["play misere", "where n >= 1", "previous wins if n == 2", "next wins if n == 0"];
    extras.iter().filter(|_| random.u8(..5) == 0).fold(text, |text, extra| text + extra + "\n")
}

fn table(game: &Game) -> Table {
    Table::compute(game, &brute_force::cube(game, 2_500), &Options::default(), &Budget::default())
        .unwrap()
}

#[test]
fn a_description_is_proved_only_if_it_is_right() {
    let claims = [
        "even(n)",
        "odd(n)",
        "4 divides n",
        "n == 0",
        "n == 1",
        "even(n) and n != 1000",
        "(k + 1) divides n",
        "n % (k + 1) == 1",
        "k == 0 or n < k",
        "n % (k + 1) == 0 or n == 1000",
    ];
    let (mut random, mut proved) = (Rng::with_seed(5), 0);
    for _ in 0..40 {
        let game = Game::parse(&rules(&mut random)).unwrap();
        for lost in claims.iter().filter_map(|claim| game.parse_claim(claim).ok()) {
            let budget = Budget::default().with_time(Duration::from_secs(1));
            let Ok(Some(lemmas)) = by_lemmas(&game, std::slice::from_ref(&lost), &budget) else {
                continue;
            };
            lastmove_verify::check(&lemmas.certificate(&game).unwrap(), &Budget::default())
                .unwrap();
            let solution = lastmove_prover::Solution {
                plans: Vec::new(),
                hints: Default::default(),
                theorem: Default::default(),
                proof: None,
                lemmas: Some(lemmas),
            };
            assert_eq!(
                brute_force::disagreement(&solution, &table(&game)),
                None,
                "{}",
                game.source
            );
            proved += 1;
        }
    }
    assert!(proved >= 8, "{proved}");
}

#[test]
#[ignore = "a minute or two"]
fn no_theorem_about_a_random_game_is_contradicted() {
    let (mut random, mut proved) = (Rng::with_seed(6), 0);
    for _ in 0..std::env::var("GAMES").map_or(30, |own| own.parse().unwrap()) {
        let game = Game::parse(&rules(&mut random)).unwrap();
        let solution = solve(&game, &Budget::default().with_time(Duration::from_secs(2))).unwrap();
        if solution.lemmas.is_some() {
            lastmove_verify::check(
                &brute_force::certificate(&game, &solution).unwrap(),
                &Budget::default(),
            )
            .unwrap();
            assert_eq!(
                brute_force::disagreement(&solution, &table(&game)),
                None,
                "{}",
                game.source
            );
            proved += 1;
        }
    }
    println!("{proved} theorems by lemmas");
    assert!(proved >= 3, "{proved}");
}
