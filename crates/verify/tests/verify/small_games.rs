//! Of all the ways to give fates to the positions of a tiny game, only the true one is accepted.

use fastrand::Rng;
use lastmove_rules::{Fate, Game, Player};
use lastmove_verify::{Certificate, Mover, Proof, Rank, Sets};

use crate::brute_force::{fates, listing};
use crate::check;

/// A random graph, cycles and all.
fn rules(rng: &mut Rng, size: u64, partizan: bool) -> String {
    let mut text = format!("piles p\nwhere p < {size}\n");
    text += ["", "", "play misere\n"][rng.usize(..3)];
    let endings = ["next wins", "previous wins", "draw", "Right wins"];
    if rng.bool() {
        text += &format!("{} if p == 0\n", endings[rng.usize(..3 + usize::from(partizan))]);
    }
    for index in 0..rng.usize(3..7) {
        let mover = if partizan { ["Left ", "Right ", ""][index % 3] } else { "" };
        text += &format!("{mover}move {} if p == {}\n", rng.u64(..=size), rng.u64(..size));
    }
    text
}

#[test]
fn only_the_truth_is_accepted() {
    for seed in 0..30 {
        let mut rng = Rng::with_seed(seed);
        let (size, movers) = if seed % 3 == 0 { (2, 2) } else { (4, 1) };
        let rules = rules(&mut rng, size, movers == 2);
        let truth = fates(&Game::parse(&rules).unwrap(), size).unwrap();
        for guess in 0..81 {
            let fate = |p: u64, mover: Player| {
                let digit = guess / 3usize.pow((p + size * mover as u64) as u32) % 3;
                [Fate::Win, Fate::Loss, Fate::Draw][digit]
            };
            let certificate = |proof: fn(Sets) -> Proof, rank: Option<Rank>| {
                let sets = |&mover: &Player| {
                    let [lost, drawn] = [Fate::Loss, Fate::Draw].map(|wanted| {
                        let members = (0..size).filter(|&p| fate(p, mover) == wanted);
                        listing(&members.map(|p| vec![p]).collect::<Vec<_>>(), 1, [2, 0])
                    });
                    Mover::new(lost, drawn, rank.clone())
                };
                let sets = Sets::new([2, 0], Player::BOTH[..movers].iter().map(sets).collect());
                check(&Certificate::new(&rules, proof(sets))).is_ok()
            };
            let is_right = |p, mover| truth[&(vec![p], mover)] == fate(p, mover);
            let is_true = (0..size).all(|p| Player::BOTH[..movers].iter().all(|&m| is_right(p, m)));
            assert_eq!(certificate(Proof::Exhaustion, None), is_true, "{rules}{guess}");
            let depth = Rank::new(vec![], vec![], 9);
            assert_eq!(certificate(Proof::Induction, Some(depth)), is_true, "{rules}{guess}");
            let mut part =
                || vec![["p", "3 - p", "p % 2", "1", "p - 1"][rng.usize(..5)].to_owned()];
            let any = Rank::new(part(), part(), 3);
            assert!(is_true || !certificate(Proof::Induction, Some(any)), "{rules}{guess}");
        }
    }
}
