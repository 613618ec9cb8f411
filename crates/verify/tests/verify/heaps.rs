//! Periods of random codes are accepted exactly when brute force agrees.

use fastrand::Rng;
use lastmove_rules::Game;
use lastmove_verify::{Certificate, Code, Outcomes, Period, Proof};

use crate::brute_force::{grundy_values, heap_outcomes};
use crate::check;

/// The code written out as moves.
fn written(code: &Code, mover: &str) -> String {
    let (first, cycle) = (code.digits.len(), code.repeat.len());
    let mut text = String::new();
    for (t, digit) in code.digits.iter().chain(&code.repeat).enumerate() {
        let range = if t < first { format!("{t}..{t}") } else { format!("{t}..n") };
        let turn = if t < first { "true".to_owned() } else { format!("{cycle} divides k - {t}") };
        let forms = [
            format!("0 for k in {range} if k == n and"),
            format!("n - k for k in {range} if k < n and"),
            format!("(a, n - k - a) for k in {range}, a in 1..(n - k)/2 if"),
            format!(
                "(a, n - k - a - b, b) for k in {range}, a in 1..n/3, b in a..(n - k - a)/2 if"
            ),
        ];
        for (_, form) in forms.iter().enumerate().filter(|(heaps, _)| digit >> heaps & 1 == 1) {
            text += &format!("{mover} move {form} {turn}\n");
        }
    }
    text
}

fn random_code(rng: &mut Rng, below: u8) -> Code {
    let mut digits = vec![0, rng.u8(1..below)];
    digits.extend((0..rng.usize(..3)).map(|_| rng.u8(..below)));
    let repeat = if rng.u8(..3) == 0 { vec![rng.u8(..below.min(8)), rng.u8(..4)] } else { vec![] };
    Code::new(digits, repeat)
}

/// Every short period that fits the first terms, and whether it fits all.
fn guesses<T: PartialEq>(terms: &[T]) -> Vec<(usize, usize, bool)> {
    let fits =
        |start: usize, period, end| (start + period..end).all(|n| terms[n] == terms[n - period]);
    let all = (0..7).flat_map(|start| (1..9).map(move |period| (start, period)));
    let plausible = all.filter(|&(start, period)| fits(start, period, start + period + 3));
    plausible
        .map(|(start, period)| (start, period, fits(start, period, terms.len())))
        .take(5)
        .collect()
}

#[test]
fn periods_of_values_agree_with_brute_force() {
    let mut verdicts = [0, 0];
    for seed in 0..60 {
        let code = random_code(&mut Rng::with_seed(seed), [4, 8, 8, 16][seed as usize % 4]);
        let rules = format!("heap n\n{}", written(&code, ""));
        let values = grundy_values(&Game::parse(&rules).unwrap(), 70).unwrap();
        for (start, period, is_true) in guesses(&values) {
            let period =
                Period::new(values[..start + period].to_vec(), period as u32, 0, code.clone());
            let verdict = check(&Certificate::new(&rules, Proof::Period(period)));
            assert_eq!(verdict.is_ok(), is_true, "{rules}{verdict:?}");
            verdicts[usize::from(is_true)] += 1;
        }
    }
    assert!(verdicts.iter().all(|&count| count > 10), "{verdicts:?}");
}

#[test]
fn periods_of_outcomes_agree_with_brute_force() {
    let mut verdicts = [0, 0];
    for seed in 0..60 {
        let mut rng = Rng::with_seed(seed);
        let codes = [random_code(&mut rng, 4), random_code(&mut rng, 4)];
        let (left, right) = (written(&codes[0], "Left"), written(&codes[1], "Right"));
        let rules = format!("heap n\nplay {}\n{left}{right}", ["normal", "misere"][rng.usize(..2)]);
        let letters = heap_outcomes(&Game::parse(&rules).unwrap(), 70).unwrap();
        for (start, period, is_true) in guesses(letters.as_bytes()) {
            let outcomes =
                Outcomes::new(letters[..start + period].into(), period as u32, codes.clone());
            let verdict = check(&Certificate::new(&rules, Proof::Outcomes(outcomes)));
            assert_eq!(verdict.is_ok(), is_true, "{rules}{verdict:?}");
            verdicts[usize::from(is_true)] += 1;
        }
    }
    assert!(verdicts.iter().all(|&count| count > 3), "{verdicts:?}");
}

/// In 0.45 the period starts only at 498, and few heaps are rare.
#[test]
fn a_long_preperiod_must_be_given_in_full() {
    let values = grundy_values(&Game::parse("octal 0.45").unwrap(), 518).unwrap();
    let with = |values: &[u32]| {
        let period = Period::new(values.to_vec(), 20, 0, Code::new(vec![0, 4, 5], vec![]));
        check(&Certificate::new("octal 0.45", Proof::Period(period))).is_ok()
    };
    assert!(with(&values));
    assert!(!with(&values[..517]));
    for heap in (0..518).step_by(7) {
        let mut changed = values.clone();
        changed[heap] ^= 1 + heap as u32 % 7;
        assert!(!with(&changed), "{heap}");
    }
}
