//! Random formulas of each family are recovered: short, and right far outside the box.

use fastrand::Rng;
use lastmove_formulas::Effort;
use lastmove_formulas::Vocabulary::{self, Linear, Provable};

use crate::sets::{Set, claim};

/// Guesses as the prover would, with witnesses from a box four times as wide.
fn recover(piles: &str, side: u64, vocabulary: Vocabulary, draw: impl Fn(&mut Rng) -> String) {
    for seed in 0..12 {
        let mut rng = Rng::with_seed(seed);
        let text = draw(&mut rng);
        let max = vec![side; piles.split(',').count()];
        let mut set = Set::written(piles, &max, &text);
        let truth = claim(&set.names, &text);
        let far: Vec<Vec<u64>> =
            (0..1000).map(|_| max.iter().map(|m| rng.u64(0..4 * m)).collect()).collect();
        let found = (0..3).find_map(|_| {
            let found =
                set.guess(vocabulary, Effort::Normal).unwrap_or_else(|| panic!("{text}")).text;
            let holds = claim(&set.names, &found);
            let wrong: Vec<_> = far.iter().filter(|point| holds(point) != truth(point)).collect();
            set.witnesses.extend(wrong.iter().take(20).map(|&point| (point.clone(), truth(point))));
            wrong.is_empty().then_some(found)
        });
        let found = found.unwrap_or_else(|| panic!("{text} was not recovered"));
        assert!(found.len() <= 2 * text.len() + 20, "{found} for {text}");
    }
}

fn linear_atom(rng: &mut Rng) -> String {
    let term = rng.choice(["a", "b", "(a + b)", "(a - b)", "min(a, b)", "abs(a - b)"]).unwrap();
    let modulus = rng.u64(2..7);
    match rng.u8(0..4) {
        0 => format!("{}a <= {}b + {}", rng.u8(1..3), rng.u8(1..3), rng.u8(0..5)),
        1 => format!("{term} >= {}", rng.u8(1..9)),
        _ => format!("{term} % {modulus} in {{{}, {}}}", rng.u64(0..modulus), rng.u64(0..modulus)),
    }
}

#[test]
fn congruences_within_regions() {
    recover("a, b", 40, Linear, |rng| {
        let [p, q, r] = [(); 3].map(|()| linear_atom(rng));
        match rng.u8(0..3) {
            0 => format!("({p} and {q}) or {r}"),
            1 => format!("({p} or {q}) and {r}"),
            _ => format!("if a <= b then {q} else {r}"),
        }
    });
}

#[test]
fn nim_sums() {
    recover("a, b, c", 15, Provable, |rng| match (rng.bool(), rng.u8(3..8)) {
        (true, m) => format!("a % {m} xor b % {m} xor c % {m} == {}", rng.u8(0..2)),
        _ => format!("(a + {}) xor b xor (c + {}) == 0", rng.u8(0..2), rng.u8(0..2)),
    });
}

#[test]
fn powers_and_valuations() {
    recover("n", 1500, Provable, |rng| {
        let (base, offset) = (rng.u8(2..4), rng.u8(0..3));
        match rng.bool() {
            true => format!("is_power((n + {offset})/{}, {base})", rng.u8(1..8)),
            false => format!("even(valuation(n + {offset}, {base})) and n > {}", rng.u8(0..9)),
        }
    });
}

#[test]
fn beatty_pairs_with_offsets_and_exceptions() {
    recover("a, b", 120, Provable, |rng| {
        let slope = rng.choice(["phi", "sqrt(2)", "(sqrt(13) - 1)/2"]).unwrap();
        let (shift, lift, start) = (rng.u8(0..3), rng.u8(0..3), rng.u8(0..4));
        format!("a + b == {start} or min(a, b) == floor((abs(a - b) + {shift}) * {slope}) + {lift}")
    });
}

#[test]
fn sums_of_games() {
    recover("a, b, c", 19, Linear, |rng| {
        let (modulus, residue) = (rng.u8(3..6), rng.u8(0..3));
        let count = |pile| format!("(if {pile} % {modulus} == {residue} then 1 else 0)");
        format!("even({} + {} + {})", count("a"), count("b"), count("c"))
    });
}
