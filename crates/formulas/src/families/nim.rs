//! Nim-sums: of piles, with offsets, of remainders and quotients, and of gaps between piles.

use lastmove_rules::Function::{BitAnd, BitOr, Xor};

use super::{Breadth, Library};
use crate::Vocabulary::Digits;
use crate::evidence::advance;
use crate::syntax::{Function, Meaning, Term};

static XOR: Function =
    Function::new("xor", Meaning::Function(Xor), 3, |x| x.iter().fold(0, |sum, x| sum ^ x))
        .commutative();
pub(super) static AND: Function =
    Function::new("bitand", Meaning::Function(BitAnd), 5, |x| x[0] & x[1]).commutative();
pub(super) static OR: Function =
    Function::new("bitor", Meaning::Function(BitOr), 5, |x| x[0] | x[1]).commutative();

pub(super) fn offer(library: &mut Library) {
    let binary = Digits { base: 2 };
    let mut piles = library.piles();
    piles.truncate(Term::MOST_ARGUMENTS);
    if piles.len() < 2 || !library.allows(binary) {
        return;
    }
    let mut operands = vec![piles.clone(), library.long_piles()];
    if (4..=6).contains(&piles.len()) {
        operands.extend((0..piles.len()).map(|i| [&piles[..i], &piles[i + 1..]].concat()));
        operands.extend((0..2).map(|first| piles.iter().skip(first).step_by(2).cloned().collect()));
    }
    operands.retain(|operands| operands.len() > 1);
    operands.dedup();
    let mut moduli = library.survey.periods.clone();
    moduli.extend(library.evidence.constants.iter().rev().take(2).map(|c| c + 1));
    moduli.extend(3..=library.pick([2, 6, 10]));
    moduli.retain(|&modulus| modulus > 2);
    let mut terms = Vec::new();
    for (index, operands) in operands.iter().enumerate() {
        let mut each = |change: &dyn Fn(&Term) -> Term| {
            terms.push(XOR.of(operands.iter().map(change).collect::<Vec<_>>()));
        };
        each(&Term::clone);
        each(&|pile| pile.plus(1));
        if index < 2 {
            moduli.iter().for_each(|&modulus| each(&|pile| pile.modulo(modulus)));
            each(&|pile| pile.distance(&Term::int(1)));
        }
        if index < 2 && library.breadth > Breadth::Narrow {
            for divisor in 2..=4 {
                each(&|pile| pile.over(divisor));
                each(&|pile| pile.plus(1).over(divisor));
                each(&|pile| pile.plus(divisor));
            }
            moduli.iter().for_each(|&m| each(&|pile| pile.plus(m - 1).modulo(m)));
        }
    }
    terms.extend(gaps(&piles));
    terms.extend(columns(&piles));
    if library.breadth > Breadth::Narrow && piles.len() <= 4 {
        terms.extend(offsets(&piles, library.pick([0, 1, 3])));
    }
    for [a, b] in library.pairs().into_iter().take(library.pick([1, 3, 6])) {
        terms.push(AND.of([a.clone(), b.clone()]));
        terms.push(AND.of([a.clone(), b.clone()]).minus(&a));
        terms.push(AND.of([a, b.clone()]).minus(&b));
    }
    library.add_best(binary, terms, library.pick([2, 5, 12]));
}

/// What is 0 when each binary place that is in use has the same number of ones.
fn columns(piles: &[Term]) -> Vec<Term> {
    let Some(used) = piles.iter().cloned().reduce(|x, y| OR.of([x, y])).filter(|_| piles.len() > 3)
    else {
        return Vec::new();
    };
    let less =
        |ones: usize| piles.iter().fold(used.times(ones as i64), |rest, pile| rest.minus(pile));
    (2..piles.len()).map(less).chain([XOR.of(piles.to_vec()).minus(&used)]).collect()
}

/// The nim-sums of the gaps between neighbouring piles, paired off from either end.
fn gaps(piles: &[Term]) -> Vec<Term> {
    let mut terms = Vec::new();
    let reversed: Vec<Term> = piles.iter().rev().cloned().collect();
    for order in [piles, &reversed] {
        // Coins that may not share a square leave one square less between them.
        for apart in [0, 1] {
            let gap = |pair: &[Term]| match pair {
                [a, b] => a.distance(&b.plus(apart)),
                _ => pair[0].clone(),
            };
            let gaps: Vec<Term> = order.chunks(2).map(gap).collect();
            if gaps.len() > 2 {
                terms.push(XOR.of(gaps));
            }
        }
    }
    terms
}

/// Nim-sums in which each pile has its own offset, and each pile against the nim-sum of the rest.
fn offsets(piles: &[Term], largest: i64) -> Vec<Term> {
    let mut terms = Vec::new();
    let mut offsets = vec![0; piles.len()];
    while advance(&mut offsets, &vec![largest; piles.len()]) {
        terms.push(XOR.of(piles.iter().zip(&offsets).map(|(p, &c)| p.plus(c)).collect::<Vec<_>>()));
    }
    for i in (0..piles.len()).filter(|_| piles.len() > 2) {
        terms.push(piles[i].minus(&XOR.of([&piles[..i], &piles[i + 1..]].concat())));
    }
    terms
}
