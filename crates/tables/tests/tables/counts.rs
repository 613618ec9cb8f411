//! Counts and sums.

use lastmove_rules::{Budget, Outcome};
use lastmove_tables::{Options, count, reference};
use num_bigint::BigInt;

use crate::common::{cells, game, options, read};
use crate::generate::Maker;
use crate::random::{is_tame, seeds};

#[test]
fn wythoff_to_thirty() {
    let game = game(&read("speed/wythoff-grundy.game"));
    let (options, budget) = (Options::default(), Budget::default());
    let counts = count(&game, &[1, 1], &[30, 30], None, None, &options, &budget).unwrap();
    assert_eq!((counts.of(Outcome::P), counts.of(Outcome::N)), (22, 878));
    let none = count(&game, &[31, 1], &[30, 30], None, None, &options, &budget).unwrap();
    assert_eq!(none.outcomes, [0; 5]);
    let half = game.parse_expr("m / 2").unwrap();
    let error = count(&game, &[0, 0], &[30, 30], None, Some(&half), &options, &budget);
    assert!(error.unwrap_err().to_string().contains("(1, 2) is not an integer"));
}

#[test]
fn random_counts_match_the_reference() {
    let budget = Budget::default();
    for seed in seeds(150) {
        let mut maker = Maker::new(seed, 1 + seed as usize % 3);
        let text = maker.game(Maker::linear) + &maker.convention();
        let (game, max) = (game(&text), maker.corner(90));
        if !is_tame(&text, &max) {
            continue;
        }
        let min: Vec<u64> = max.iter().map(|_| maker.rng.u64(..3)).collect();
        let filter = maker.pick(&["true", "2@ ~ @ + #", "min(@, 7) ~ @", "odd(@ * @)"]);
        let filter = game.parse_claim(&filter).unwrap();
        let sum = game.parse_expr(&maker.pick(&["@", "@ * 10^18 - @"])).unwrap();
        let truth = reference::solve(&game, &max, &budget).unwrap();
        let (mut expected, mut total) = ([0; 5], BigInt::ZERO);
        for cell in cells(&max).iter().filter(|cell| cell.iter().zip(&min).all(|(c, m)| c >= m)) {
            let position: Vec<BigInt> = cell.iter().map(|&pile| pile.into()).collect();
            let admitted = seed % 2 == 0 || filter.holds(&position, &budget).unwrap();
            if let Some(outcome) = truth.outcome(cell).filter(|_| admitted) {
                expected[outcome as usize] += 1;
                if outcome == Outcome::P {
                    total += sum.eval(&position, &budget).unwrap().to_integer().unwrap();
                }
            }
        }
        let (filter, sum) = ((seed % 2 == 1).then_some(&filter), (seed % 4 > 0).then_some(&sum));
        for options in [options(|_| {}), options(|o| o.sieve = false)] {
            let counts = count(&game, &min, &max, filter, sum, &options, &budget).unwrap();
            if truth.is_settled() {
                assert_eq!(counts.outcomes, expected, "{text}{min:?} {max:?}");
                assert_eq!(counts.sum, sum.map(|_| total.clone()), "{text}");
            }
        }
    }
}
