//! Compiled numbers and conditions, held against the interpreter on seeded random ones.

use fastrand::Rng;
use lastmove_jit::{Code, Emitter, IS_AVAILABLE, Width, Word};
use lastmove_rules::{Budget, Cond, parse_condition};
use num_bigint::BigInt;

/// `N` is a number, `C` a condition, and `S` a small constant.
const NUMBERS: &[&str] = &[
    "(N + N)",
    "(N - N)",
    "(N * N)",
    "(S * N)",
    "(-N)",
    "(N / N)",
    "(N % N)",
    "(N % S)",
    "floor(N / N)",
    "floor(N / S)",
    "ceil(N / S)",
    "floor(N / -S)",
    "ceil(N / N + N / S)",
    "floor(N * phi)",
    "ceil(N / phi)",
    "floor(sqrt(N))",
    "ceil(N - N * sqrt(S))",
    "floor(N / (1 + sqrt(S)))",
    "(N)^S",
    "S^(N % 70)",
    "(N)^(N % 5)",
    "abs(N)",
    "min(N, N)",
    "max(N, N, N)",
    "floor(min(N / S, N))",
    "gcd(N, N)",
    "(N xor N)",
    "bitand(N, N)",
    "bitor(N, N)",
    "popcount(N)",
    "digitsum(N, S)",
    "digitsum(N, N)",
    "digit(N, N, S)",
    "digit(N, S, N)",
    "valuation(N, S)",
    "valuation(N, N)",
    "(if C then N else N)",
];
const CONDITIONS: &[&str] = &[
    "N < N",
    "N <= N",
    "N == N",
    "N != N",
    "N > N",
    "N >= S",
    "N / S < N",
    "N * phi > N",
    "sqrt(N) <= N",
    "(C and C)",
    "(C or C)",
    "(not C)",
    "N divides N",
    "S divides N",
    "even(N)",
    "odd(N / S)",
    "is_prime(N % 100003)",
    "is_square(N)",
    "is_fibonacci(N)",
    "is_power(N, S)",
    "is_power(N, N)",
    "N in N..N",
    "N not in {N, S}",
    "(exists k in 0..N % 9: k * N == N)",
    "(forall k in {S, N}: k + N > N)",
    "(a > S and C)",
    "(b != 0 and b < c and C)",
];
const EDGES: [i64; 9] =
    [0, 1 << 16, 1 << 31, 3_037_000_500, 1 << 32, 1 << 53, 1 << 61, 1 << 62, i64::MAX];
const NAMES: [&str; 3] = ["a", "b", "c"];

fn expand(rng: &mut Rng, form: &str, depth: u32) -> String {
    let fill = |symbol: char| {
        let choices = match symbol {
            'S' => return rng.choice([1, 2, 2, 3, 4, 5, 7, 10]).unwrap().to_string(),
            'N' if depth == 0 && rng.u8(..30) == 0 => {
                return rng.choice(EDGES).unwrap().to_string();
            }
            'N' if depth == 0 || rng.u8(..3) == 0 => &["a", "b", "c", "a", "b", "S"],
            'N' => NUMBERS,
            'C' if depth == 0 => &CONDITIONS[..6],
            'C' => CONDITIONS,
            _ => return symbol.to_string(),
        };
        let form = choices[rng.usize(..choices.len())];
        expand(rng, form, depth.saturating_sub(1))
    };
    form.chars().map(fill).collect()
}

/// A number that is small, or near a power at which something overflows.
fn number(rng: &mut Rng, is_small: bool) -> i64 {
    let edge = if is_small || rng.bool() { 12 } else { rng.choice(EDGES).unwrap() };
    (if rng.u8(..5) == 0 { -edge } else { edge }).saturating_add(rng.i64(-12..=12))
}

/// Code that returns 1 and puts what `write` gives after the variables, or else returns 0.
fn compile(bounds: &[(i64, i64)], write: impl FnOnce(&mut Emitter) -> Word) -> (Code, Word) {
    let mut emitter = Emitter::default();
    let words = emitter.argument();
    for (var, &(low, high)) in bounds.iter().enumerate() {
        let word = emitter.load(words, var as i64, Width::Full).within(low, high);
        emitter.bind(var, word);
    }
    let value = write(&mut emitter);
    emitter.store(words, 3, Width::Full, value);
    emitter.leave(1);
    emitter.place(emitter.exact);
    emitter.leave(0);
    (emitter.finish().unwrap(), value)
}

/// Holds what `write` compiles against `interpret`, on random conditions of this form.
fn compare(
    form: &str,
    write: impl Fn(&mut Emitter, &Cond) -> Word,
    interpret: impl Fn(&Cond, &[BigInt]) -> Option<BigInt>,
) {
    let rounds = std::env::var("JIT_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap());
    let (mut answered, mut overflows, mut faults) = (0, 0, 0);
    for seed in (0..1500 * rounds).filter(|_| IS_AVAILABLE) {
        let rng = &mut Rng::with_seed(seed);
        let (text, is_small) = (expand(rng, form, 1 + seed as u32 % 3), seed % 4 == 0);
        let Ok(cond @ (Cond::Compare(..) | Cond::Or(_))) =
            parse_condition(&NAMES.map(String::from), &text)
        else {
            continue;
        };
        let points = [0; 24].map(|_| [0; 3].map(|_| number(rng, is_small)));
        let points = &points[..[1, 2, 4, 24, 24][seed as usize % 5]];
        let column = |var: usize| points.iter().map(move |point| point[var]);
        let bounds = [0, 1, 2].map(|var| (column(var).min().unwrap(), column(var).max().unwrap()));
        let (code, result) = compile(&bounds, |emitter| write(emitter, &cond));
        for &[a, b, c] in points {
            let (mut words, truth) = ([a, b, c, 0], interpret(&cond, &[a, b, c].map(BigInt::from)));
            // SAFETY: the code reads three words, within their bounds, and writes the fourth.
            #[allow(unsafe_code)]
            if unsafe { code.run(&mut words) } == 1 {
                assert_eq!(Some(words[3].into()), truth, "{text} at {a}, {b}, {c} in {bounds:?}");
                assert!(
                    (result.low()..=result.high()).contains(&words[3]),
                    "{text} at {a}, {b}, {c}"
                );
                answered += 1;
            } else {
                *if truth.is_some() { &mut overflows } else { &mut faults } += 1;
            }
        }
    }
    let is_varied = answered > 4 * overflows && overflows > 100 && faults > 100;
    assert!(is_varied || !IS_AVAILABLE, "{answered}, {overflows}, {faults}");
}

#[test]
fn a_compiled_number_is_the_interpreters_or_is_left_to_it() {
    let left = |cond: &Cond| match cond {
        Cond::Compare(_, left, _) => left.clone(),
        _ => panic!("{cond:?}"),
    };
    compare(
        "N == a + b",
        |emitter, cond| emitter.int(&left(cond)),
        |cond, slots| left(cond).eval(slots, &Budget::default()).ok()?.to_integer(),
    );
}

#[test]
fn a_compiled_condition_is_the_interpreters_or_is_left_to_it() {
    compare(
        "C or a == 99",
        |emitter, cond| {
            let truth = emitter.variable(0);
            emitter.either(cond, |emitter, holds| emitter.set(truth, i64::from(holds)));
            emitter.get(truth)
        },
        |cond, slots| Some(u8::from(cond.holds(slots, &Budget::default()).ok()?).into()),
    );
}
