//! Random games, with every form of move and every function of lists.

use fastrand::Rng;

const ANY_LIST: &[&str] = &[
    "x -> x - k for k in 1..2",
    "x -> k, x - k for k in 1..x - 1",
    "x -> x - 1",
    "x -> nothing if odd(x)",
    "x -> x / 2 if even(x) and x > 0",
    "x -> x - d for d in divisors(x) if d < x",
    "x -> x / p for p in prime_factors(x)",
    "x -> (x + 1) % 4",
    "x, y -> x + y",
    "x, y -> nothing if x + y > 3",
    "x, y -> y, x if x > y",
    "x, x -> nothing",
    "x, y -> x - k, y - l for k in 1..x, l in 1..y",
    "x, y -> x - k, y - l for k in 1..2, l in 1..y if k != l",
    "x -> x - 1 if x * 2^62 % 3 != sum(a) % 3",
    "1, 0 -> 0, 1",
    "x, y -> abs(x - y) if x / 3 < y",
    "x, *r -> *[y - 1 for y in r] if len(r) < 3",
    "*r, x -> *reversed(r) if len(r) > 0 and sum(r) <= x",
    "[x, *r] -> [*r, x - 1]",
    "[*r, x] -> distinct(r) if x >= mex(r)",
    "nothing -> 1 if len(a) < 3",
    "a = [y for y in a if not (y divides x)] for x in a",
    "a = [y for y in a if abs(x - y) > 1] for x in a",
    "a = [y for y in a if y != x and y != z] for x in a, z in a if x < z and odd(x + z)",
    "a = [floor(y / 2) for y in a] if max(a) > min(a)",
    "a = b for b in subsets(a) if len(b) == len(a) - 2 and nimsum(b) != 1",
    "a = b[2..len(b)] for b in permutations(a[1..3]) if b > sorted(b)",
    "a = b for b in choices([0..x - 1] for x in a[1..2]) if len(a) > 0 and product(b) < 3",
    "x -> *digits(x, 2) if x > 2 and count(a, x) == 1",
    "x -> x - gcd(a) if x > 0 and x - 1 in a",
    "x -> x - 2 if connected([(y, y + 1) for y in a], min(a), x)",
    "x -> x - 1 if forall y in a: exists k in 0..y: k * k == y or k > 1",
];
const ROW: &[&str] = &["x -> x - i at i", "a[i] = a[i - 1] for i in 2..len(a) if a[i] > a[i - 1]"];
const PAIRS: &[&str] = &[
    "(m, n) -> (k, n), (m - k, n) for k in 1..m - 1",
    "(m, n) -> (m, n - 1)",
    "(m, n) -> (n, m) if m > n",
    "(m, m) -> nothing",
    "(m, n), (n, k) -> (m, k)",
    "a = [(u, v) for (u, v) in a if u != m and v != m] for (m, n) in a",
    "p -> nothing if p == max(a) and p[1] > 0",
];
const WITH_NUMBER: &[&str] = &[
    "x -> x - k; last = k for k in 1..2 if k != last",
    "last = last - 1",
    "x -> last; last = x - 1",
];

pub fn random_rules(random: &mut Rng) -> String {
    let pick = |random: &mut Rng, all: &[&'static str]| all[random.usize(..all.len())];
    let collection = pick(random, &["bag", "set", "row", "ring"]);
    let contents = pick(random, &["", "", " of heaps", " of heaps", " of 0..3", " of pairs"]);
    let (has_number, is_partizan) =
        (contents != " of pairs" && random.u8(..5) == 0, random.u8(..3) == 0);
    let mut text =
        format!("position a: {collection}{contents}{}\n", if has_number { ", last" } else { "" });
    for _ in 0..random.usize(1..4) {
        let forms = match random.u8(..6) {
            _ if contents == " of pairs" => PAIRS,
            0 if collection == "row" => ROW,
            1 | 2 if has_number => WITH_NUMBER,
            3 => &ANY_LIST[..8],
            _ => ANY_LIST,
        };
        let mover = if is_partizan { pick(random, &["Left ", "Right ", ""]) } else { "" };
        text += &format!("{mover}move {}\n", pick(random, forms));
    }
    let extras = [
        "play misere",
        "where len(a) != 2",
        "next wins if len(a) == 1",
        "draw if len(a) == 3",
        "Left wins endless play",
    ];
    extras.iter().filter(|_| random.u8(..7) == 0).fold(text, |text, extra| text + extra + "\n")
}
