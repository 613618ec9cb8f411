//! Each fast path gives the values that plain search gives.

use fastrand::Rng;
use lastmove_heaps::{Options, count, grundy_values};
use lastmove_rules::{Budget, Game, Outcome};
use num_bigint::BigInt;

use crate::plain::{self, code_move, heap, other_move, parse};

/// The options in which bit 0, 1, 2 and 3 turn on the periods, recognition, sparse space and vectors.
pub fn switches(bits: u8) -> Options {
    let mut options = Options::default();
    [options.periods, options.recognition, options.sparse, options.vector] =
        [1, 2, 4, 8].map(|bit| bits & bit != 0);
    options
}

fn values(game: &Game, max: usize, bits: u8, threads: usize) -> Vec<u64> {
    let budget = Budget::default().with_threads(threads);
    grundy_values(game, max as u64, &switches(bits), &budget).unwrap().0
}

#[test]
fn random_rules() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..120 {
        let any = |_| if rng.bool() { code_move(&mut rng, 3) } else { other_move(&mut rng) };
        let text: String = (0..3).map(any).collect();
        let (game, max) = (heap(&text), [31, 63, 64, 65][rng.usize(..4)]);
        let expected = plain::grundy(&game, max).unwrap();
        for bits in [0b0000, 0b0010, 0b0110, 0b1111] {
            assert_eq!(values(&game, max, bits, 1), expected, "{text}{bits:b}");
        }
    }
}

#[test]
fn moves_that_are_compiled_or_split_a_stretch() {
    for text in [
        "move n - 1\nmove (a, n - a) for a in n/3..n/2",
        "move (a, n - a) for a in 1..n - 1 if (a * a + n) % 7 < 3",
        "move n - k for k in 1..n if gcd(k, n) == 1 and k * 2^54 % 5 > 1",
    ] {
        assert_eq!(values(&heap(text), 700, 0b1110, 1), plain::grundy(&heap(text), 700).unwrap());
    }
}

#[test]
fn values_of_many_words() {
    for text in [
        "move n - 1\nmove (a, b, n - 2 - a - b) for a in 0..n/3, b in a..(n - 2 - a)/2",
        "move n - k for k in 2..90\nmove (a, n - a) for a in 1..n/2",
        "move n - k for k in 1..2n/3\nmove n - k for k in 20..40",
    ] {
        assert_eq!(values(&heap(text), 200, 0b1110, 1), plain::grundy(&heap(text), 200).unwrap());
    }
    // Past 64 words, the sets use their second level; past 2^16, the scans stop.
    let half = values(&heap("move n - k for k in 1..n/2"), 20_000, 0b1110, 1);
    assert!((1..10_000).all(|n| half[2 * n] == n as u64 && half[2 * n + 1] == half[n]));
    let lasker = heap("move n - k for k in 1..n\nmove (a, n - a) for a in 1..n/2");
    assert_eq!(values(&lasker, 4200, 0b1110, 1), values(&lasker, 4200, 0b1111, 1));
}

#[test]
fn sparse_space() {
    let mut rng = Rng::with_seed(2);
    let mut games = vec![
        ("octal 0.161".to_owned(), 12_000),
        ("octal 0.6".to_owned(), 30_000),
        ("octal 0.106".to_owned(), 9000),
        ("octal 0.205".to_owned(), 9000),
        ("octal 0.007".to_owned(), 6000),
        ("heap n\nmove (a, n - a) for a in 1..n if 2a < n".to_owned(), 29_000),
        (
            "heap n\nmove n - k^2 for k in 1..sqrt(n)\nmove (a, n - 1 - a) for a in 1..n"
                .to_owned(),
            4096,
        ),
    ];
    for _ in 0..10 {
        let digits: String = (0..rng.usize(1..5)).map(|_| rng.digit(8)).collect();
        let max = [3071, 3584, 4097][rng.usize(..3)];
        games.push((format!("octal {}.{digits}{}", 4 * rng.u8(..2), rng.u8(4..8)), max));
    }
    for (text, max) in games {
        let game = parse(&text);
        let expected = values(&game, max, 0b0010, 1);
        assert_eq!(expected[..=130], plain::grundy(&game, 130).unwrap(), "{text}");
        assert!(values(&game, max, 0b0110, 1) == expected, "{text}");
        assert!(values(&game, max, 0b1110, 2) == expected, "{text}");
    }
}

#[test]
fn counts_by_period_are_counts_by_table() {
    let mut rng = Rng::with_seed(3);
    let budget = Budget::default();
    for _ in 0..150 {
        let text = code_move(&mut rng, 1) + &code_move(&mut rng, 1);
        let (game, min, max) =
            (heap(&text), [rng.usize(..6), rng.usize(..400)][rng.usize(..2)], rng.usize(..500));
        let counted =
            count(&game, [&min.into(), &max.into()], true, &Options::default(), &[], &budget);
        let counted = counted.unwrap();
        let mut expected = std::collections::BTreeMap::<BigInt, BigInt>::new();
        for &value in values(&game, max, 0b1110, 1).iter().skip(min) {
            *expected.entry(value.into()).or_default() += 1;
        }
        let losing = counted.outcomes.iter().find(|(outcome, _)| *outcome == Outcome::P);
        assert_eq!(losing.map(|(_, count)| count), expected.get(&BigInt::ZERO), "{text}");
        assert_eq!(counted.grundy, Vec::from_iter(expected), "{text}");
    }
}

#[test]
fn huge_counts() {
    let (game, max) = (heap("move n - k for k in 1..3"), BigInt::from(10).pow(30));
    let counted =
        count(&game, [&1.into(), &max], false, &Options::default(), &[], &Budget::default());
    assert_eq!(counted.unwrap().outcomes, [(Outcome::P, &max / 4), (Outcome::N, &max / 4 * 3)]);
}
