//! Exact values, identities across all sizes of number, and the bounds on piles.

use lastmove_rules::{Budget, Standing};
use num_bigint::BigInt;
use num_integer::Integer;

use crate::{big, game};

#[test]
fn expressions_have_their_exact_values() {
    let rules = game("piles a\ndefine below(x) = exists k in 0..x: k * k == x + 4");
    let budget = Budget::default();
    for case in "12/2a = 6/5; -a^2 = -25; 2^3^2 = 512; 2a^2 = 50; -7 % -a = 3; (a/2) % 2 = 1/2; \
        2^-a = 1/32; phi^2 - phi = 1; 1/phi = (-1 + sqrt(5))/2; sqrt(8) - 2sqrt(2) = 0; 0^0 = 1; \
        floor(sqrt(2) + sqrt(3) - sqrt(a)) = 0; ceil(-phi) = -1; 1 + 2 xor a = 6; 1.5a = 15/2; \
        digitsum(10^60 - 1, 10) = 540; digit(a, 2, 2) = 1; digit(a, 10^30, 2) = 0; gcd(-a, 0) = 5; \
        valuation(-3 * 10^77, a) = 77; popcount(2^70 - 1) = 70; (-1)^(10^30 + a) = -1; \
        -(-9223372036854775807 - 1) = 9223372036854775808; floor(10^20 * phi) = 161803398874989484820"
        .split("; ")
    {
        let (text, value) = case.split_once(" = ").unwrap();
        let found = rules.parse_expr(text).unwrap().eval(&big(&[5]), &budget).unwrap();
        assert_eq!(found.to_string(), value, "{text}");
    }
    for claim in "is_prime(2^61 - 1); not is_prime(3215031751 * 43); not is_prime(1); is_power(1, a); \
        is_power(-8, -2); not is_power(8, -2); not is_power(0, 2); is_fibonacci(0); is_fibonacci(144); \
        not is_fibonacci(4); 0 divides 0; not 0 divides a; not even(a/2) and not odd(a/2); \
        a/2 not in 1..9; (a, 1) in {(1, 5), (5, 1)}; even(a) == odd(4); exists k in 12..12: below(k); \
        1 <= a < 6 != 7; a == 5 or 1/0 == 1; forall k in 3..2: false"
        .split("; ")
    {
        assert!(rules.parse_claim(claim).unwrap().holds(&big(&[5]), &budget).unwrap(), "{claim}");
    }
    let open = rules.parse_claim("exists k: a == floor(k * phi) + k").unwrap();
    assert!(open.holds(&big(&[5]), &budget).is_err());
    let within = |bound: i64| open.holds_within(&big(&[5]), &bound.into(), &budget).unwrap();
    assert!(within(2) && !within(1));
}

#[test]
fn identities_hold_at_every_size() {
    let (rules, budget) = (game("piles a, b, c"), Budget::default());
    let identities = "a/b + c/a == (a*a + b*c)/(a*b) and floor(a/b) * b + a % b == a and \
        floor(sqrt(a))^2 <= a < (floor(sqrt(a)) + 1)^2 and sqrt(a*c*c) == c * sqrt(a) and \
        (sqrt(a) + sqrt(b))^2 == a + b + 2sqrt(a*b) and (a + phi)/(a + phi) == 1 and \
        (sqrt(a) + sqrt(b) > sqrt(c)) == (a + b >= c or 4a*b > (c - a - b)^2) and \
        floor(a * phi) == floor((a + floor(sqrt(5a^2)))/2) and ceil(-a/b) == -floor(a/b) and \
        a + b == (a xor b) + 2bitand(a, b) and digitsum(a, 2) == popcount(a) and is_square(a*a)";
    let identities = rules.parse_claim(identities).unwrap();
    let gcd = rules.parse_expr("gcd(a*c, b*c)").unwrap();
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..1500 {
        let vars = [(); 3].map(|()| {
            let bits = [2, 5, 31, 62, 63, 64, 130, 400][rng.usize(..8)];
            (0..bits).fold(BigInt::ZERO, |n, _| n * 2 + rng.u8(..2)) + 1
        });
        assert!(identities.holds(&vars, &budget).unwrap(), "{vars:?}");
        let expected = vars[0].gcd(&vars[1]) * &vars[2];
        assert_eq!(gcd.eval(&vars, &budget).unwrap().to_integer(), Some(expected));
    }
}

/// A random text of a grammar in which `C` is a condition and `E` an expression.
fn random(form: &str, depth: u32, rng: &mut fastrand::Rng) -> String {
    let conditions = "E <= E;E < E;E == E;E > E;E != E;E <= 4;E in E..E;E in {E, E};C and C;C and C;C or C;not C";
    let expressions = "a;b;c;0;2;5;-1;E + E;E - E;E * E;E^2;E/2;min(E, E);max(E, E)";
    let expand = |c: char| {
        let (forms, leaves) = match c {
            'C' => (conditions, 8),
            'E' => (expressions, 7),
            c => return c.to_string(),
        };
        let forms: Vec<&str> = forms.split(';').collect();
        let form = forms[rng.usize(..if depth == 0 { leaves } else { forms.len() })];
        format!("({})", random(form, depth.saturating_sub(1), rng))
    };
    form.chars().map(expand).collect()
}

#[test]
fn no_position_passes_the_bounds() {
    let bounds =
        |text: &str| game(&format!("piles a, b, c\nwhere {text}")).piles().unwrap().bounds();
    let some = |caps: [i64; 3]| big(&caps).into_iter().map(Some).collect::<Vec<_>>();
    assert_eq!(bounds("a <= b and b < c and c in {2, 5}"), some([4, 4, 5]));
    assert_eq!(bounds("a + 2b <= 9 and (c == 1 or not c^2 > 50)"), some([9, 4, 7]));
    let (mut rng, mut bounded) = (fastrand::Rng::with_seed(2), 0);
    for _ in 0..3000 {
        let rules = game(&random("piles a, b, c\nwhere C and C", 3, &mut rng));
        let piles = rules.piles().unwrap();
        let caps = piles.bounds();
        bounded += usize::from(caps.iter().any(Option::is_some));
        for position in (0..512).map(|i| big(&[i & 7, i >> 3 & 7, i >> 6])) {
            if position.iter().zip(&caps).any(|(n, cap)| cap.as_ref().is_some_and(|cap| n > cap)) {
                let standing = piles.standing(&position, &Budget::default());
                assert_eq!(standing, Ok(Standing::Absent), "{} at {position:?}", rules.source);
            }
        }
    }
    assert!(bounded > 500, "{bounded}");
}
