//! Plain solvers that use nothing but the interpreter, and random games.

use std::collections::{BTreeSet, HashMap};
use std::ops::ControlFlow;

use fastrand::Rng;
use lastmove_rules::{Budget, Error, Game, Kind, Player};
use num_bigint::BigInt;

pub fn parse(text: &str) -> Game {
    Game::parse(text).unwrap_or_else(|error| panic!("{text}: {error}"))
}

/// The `heap n` game with these statements.
pub fn heap(moves: &str) -> Game {
    parse(&format!("heap n\n{moves}"))
}

pub fn big(heaps: &[usize]) -> Vec<BigInt> {
    heaps.iter().map(|&heap| heap.into()).collect()
}

pub fn small(heaps: &[BigInt]) -> Vec<usize> {
    let mut heaps: Vec<usize> = heaps.iter().map(|heap| heap.try_into().unwrap()).collect();
    heaps.sort_unstable();
    heaps
}

/// What `mover` may leave of heap `n`.
pub fn options(game: &Game, n: usize, mover: Player) -> Result<BTreeSet<Vec<usize>>, Error> {
    let Kind::Heaps(heaps) = &game.kind else { panic!("not a heap game") };
    let mut options = BTreeSet::new();
    heaps.each_move(&n.into(), mover, &Budget::default(), &mut |step| {
        options.insert(small(step.to));
        ControlFlow::Continue(())
    })?;
    Ok(options)
}

pub fn grundy(game: &Game, max: usize) -> Result<Vec<u64>, Error> {
    let mut values: Vec<u64> = Vec::new();
    for n in 0..=max {
        let sum = |heaps: &Vec<usize>| heaps.iter().fold(0, |sum, &heap| sum ^ values[heap]);
        let seen: BTreeSet<u64> = options(game, n, Player::Left)?.iter().map(sum).collect();
        values.extend((0..).find(|value| !seen.contains(value)));
    }
    Ok(values)
}

/// The positions one move away, each ascending.
pub fn successors(game: &Game, heaps: &[usize], mover: Player) -> BTreeSet<Vec<usize>> {
    let mut all = BTreeSet::new();
    for (i, &n) in heaps.iter().enumerate() {
        for parts in options(game, n, mover).unwrap() {
            let mut next = [&heaps[..i], &parts, &heaps[i + 1..]].concat();
            next.sort_unstable();
            all.insert(next);
        }
    }
    all
}

/// Whether a mover wins a position.
#[derive(Default)]
pub struct Minimax(HashMap<(Vec<usize>, Player), bool>);

impl Minimax {
    pub fn wins(&mut self, game: &Game, heaps: &[usize], mover: Player) -> bool {
        let key = (heaps.to_vec(), mover);
        if let Some(&wins) = self.0.get(&key) {
            return wins;
        }
        let next = successors(game, heaps, mover);
        let wins = next.is_empty() && game.misere
            || next.iter().any(|next| !self.wins(game, next, mover.other()));
        self.0.insert(key, wins);
        wins
    }
}

/// A move of a code that leaves at most `most` heaps.
pub fn code_move(rng: &mut Rng, most: usize) -> String {
    let (t, m) = (rng.usize(1..5), rng.usize(2..4));
    let moves = [
        format!("n - {t}"),
        format!("n - k for k in {{{t}, {}}}", rng.usize(1..9)),
        format!("n - {t} if n > {t}"),
        format!("0 if n == {t}"),
        format!("n - k for k in {}..n", t + m),
        format!("n - k for k in {t}..n - 1 if k % {m} == 1"),
        format!("(a, n - {t} - a) for a in 0..n"),
        format!("(a, n - {} - a) for a in 1..(n - {})/2", t - 1, t - 1),
        format!("(a, b) for a in 1..n, b in a..n - a - {t}"),
        format!("(a, b, n - {t} - a - b) for a in 1..n/3, b in a..(n - {t} - a)/2"),
    ];
    format!("move {}\n", moves[rng.usize(..[6, 9, 10][most - 1])])
}

/// A partizan game whose moves split heaps, and whose values repeat, as few such games' do.
pub fn partizan_splits(rng: &mut Rng) -> String {
    // Each player's digits for taking 1 and 2, in hexadecimal.
    let codes = [0x0304, 0x0340, 0x0342, 0x0412, 0x0420, 0x0513, 0x0530, 0x0622, 0xF0F0, 0xF030];
    let (code, mut text) = (codes[rng.usize(..codes.len())], String::new());
    let players = if rng.bool() { ["Left", "Right"] } else { ["Right", "Left"] };
    for bit in (0..16).filter(|bit| code >> bit & 1 == 1) {
        let t = 2 - bit / 4 % 2;
        let rule = [
            format!("0 if n == {t}"),
            format!("n - {t} if n > {t}"),
            format!("(a, n - {t} - a) for a in 1..n - {t} - 1"),
            format!("(a, b, n - {t} - a - b) for a in 1..n/3, b in a..(n - {t} - a)/2"),
        ];
        text += &format!("{} move {}\n", players[bit / 8], rule[bit % 4]);
    }
    text
}

/// A move that is no code.
pub fn other_move(rng: &mut Rng) -> String {
    let t = rng.usize(1..5);
    let moves = [
        format!("n - k for k in {t}..n/2"),
        format!("k for k in n/3..n - {t}"),
        format!("n - k for k in 1..n % {t} + 1"),
        "n - k^2 for k in 1..sqrt(n)".into(),
        "n - k*k for k in 1..n if odd(k) and k*k <= n".into(),
        "n - k for k in 1..n if is_prime(k)".into(),
        format!("n - 3k for k in 1..n % {}", t + 2),
        "floor(n/2)".into(),
        format!("n - {t} if even(n)"),
        "(n/2, n/2, 1) if even(n)".into(),
        "(a, n - a) for a in 1..n - 1 if 2a != n".into(),
        format!("(a, n - a) for a in n/{}..n/2 if a > 0", t + 2),
        format!("(a, n - {t} - a) for a in n/3..n/2"),
        format!("(a, n - a) for a in 1..n - 1 if a * n % 5 < {t}"),
    ];
    format!("move {}\n", moves[rng.usize(..moves.len())])
}
