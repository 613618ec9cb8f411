//! Parity checks: "an even number of the piles lie in their sets".
//!
//! In a sum of games, each bit of the nim-sum of the Grundy values is such a check. The checks that
//! every member passes form the null space of a matrix over GF(2), with a row for each member and
//! a column for each value of each pile. Each pile's set is then described as a periodic sequence.

use super::{Breadth, Library};
use crate::Vocabulary::Linear;
use crate::shapes::Periodic;
use crate::syntax::{Formula, Term};

/// More independent checks than this are a sign of too few members.
const MOST_CHECKS: usize = 4;

/// A bit for each value below 64 of each pile.
type Row = [u64; 6];

fn has(row: &Row, column: usize) -> bool {
    row[column / 64] >> (column % 64) & 1 == 1
}

fn add(row: &mut Row, other: &Row) {
    row.iter_mut().zip(other).for_each(|(word, other)| *word ^= other);
}

pub(super) fn offer(library: &mut Library) {
    let evidence = library.evidence;
    if library.breadth == Breadth::Narrow || !(2..=6).contains(&evidence.piles()) {
        return;
    }
    // The rows stay fully reduced, so a member needs only the rows of its own columns.
    let mut rows: Vec<Option<Row>> = vec![None; 6 * 64];
    let mut seen = Row::default();
    let small = |(point, label): &(&[i64], bool)| *label && point.iter().all(|&x| x < 64);
    for (point, _) in evidence.points.iter().filter(small) {
        let mut row = Row::default();
        for (pile, &x) in point.iter().enumerate() {
            seen[pile] |= 1 << x;
            row[pile] ^= 1 << x;
            rows[64 * pile + x as usize].iter().for_each(|other| add(&mut row, other));
        }
        if let Some(pile) = row.iter().rposition(|&word| word != 0) {
            let pivot = 64 * pile + row[pile].ilog2() as usize;
            rows.iter_mut().flatten().filter(|other| has(other, pivot)).for_each(|o| add(o, &row));
            rows[pivot] = Some(row);
        }
    }
    library.steps += 100_000 + 10 * evidence.points.len();
    // Complementing a pile's set only flips the parity, so each set leaves out the pile's least value.
    let least =
        |column: usize| column >= 64 && column % 64 == seen[column / 64].trailing_zeros() as usize;
    let free = (0..rows.len()).filter(|&c| has(&seen, c) && rows[c].is_none() && !least(c));
    let check = |column: usize| {
        let mut check = Row::default();
        let pivots = (0..rows.len()).filter(|&c| rows[c].is_some_and(|row| has(&row, column)));
        pivots.chain([column]).for_each(|c| check[c / 64] |= 1 << (c % 64));
        check
    };
    let basis: Vec<Row> = free.take(MOST_CHECKS + 1).map(check).collect();
    if basis.len() > MOST_CHECKS {
        return;
    }
    let mut terms = Vec::new();
    for choice in 1..1 << basis.len() {
        let mut check = Row::default();
        (0..basis.len()).filter(|i| choice >> i & 1 == 1).for_each(|i| add(&mut check, &basis[i]));
        let summands = (0..evidence.piles()).map(|i| Some((summand(i, check[i], seen[i])?, 1)));
        terms.extend(summands.collect::<Option<Vec<_>>>().map(|all| Term::sum(all, 0).modulo(2)));
    }
    terms.into_iter().for_each(|term| library.add(Linear, term));
}

/// A term whose parity tells whether a pile lies in a set, of which the values `seen` are known.
fn summand(pile: usize, set: u64, seen: u64) -> Option<Term> {
    let length = seen.checked_ilog2()? + 1;
    let pile = Term::Pile(pile);
    let plain = [Term::int(0), pile.clone(), pile.over(2), pile.plus(1).over(2)];
    let with = |plain: &Term, flip: bool| {
        let odd = |x: u32| (set >> x & 1 == 1) ^ flip ^ (plain.value(&[i64::from(x); 6]) % 2 == 1);
        let labels: Vec<_> = (0..length).map(|x| (seen >> x & 1 == 1).then(|| odd(x))).collect();
        let listed = (0..length).filter(|&x| labels[x as usize] == Some(true)).map(i64::from);
        let rest = match Periodic::fit(&labels) {
            Some(periodic) => periodic.formula(&pile),
            None if length <= 12 => Formula::among(&pile, &listed.collect::<Vec<_>>()),
            None => return None,
        };
        Some(match rest {
            Formula::Constant(_) => plain.clone(),
            _ => Term::sum([(plain.clone(), 1), (Term::Indicator(Box::new(rest)), 1)], 0),
        })
    };
    plain
        .iter()
        .flat_map(|plain| [with(plain, false), with(plain, true)])
        .flatten()
        .min_by_key(Term::cost)
}
