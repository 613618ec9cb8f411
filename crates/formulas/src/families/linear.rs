//! Linear forms, the least and greatest of piles, and their remainders.

use num_integer::Integer;

use super::{Breadth, Library};
use crate::Vocabulary::Linear;
use crate::evidence::advance;
use crate::syntax::{Formula, MAX, MIN, Term};

pub(super) fn offer(library: &mut Library) {
    let piles = library.evidence.piles();
    let moduli = moduli(library);
    let few = &moduli[..moduli.len().min(library.pick([2, 4, 8]))];
    let (total, largest) = match piles {
        ..=2 => library.pick([(2, 1), (4, 3), (9, 5)]),
        3 => library.pick([(3, 1), (4, 2), (5, 3)]),
        4 => library.pick([(2, 1), (4, 1), (5, 2)]),
        5 | 6 => library.pick([(2, 1), (4, 1), (6, 1)]),
        7..=16 => (2, 1),
        _ => (1, 1),
    };
    for form in forms(piles, total, largest) {
        let weight: i64 = form.iter().map(|c| c.abs()).sum();
        let plain = weight <= 1 || (piles <= 3 && form.iter().all(|c| c.abs() <= 1));
        let moduli = if plain {
            &moduli
        } else if piles <= 4 {
            few
        } else {
            &[][..]
        };
        library.add_with_remainders(Linear, Term::form(&form), moduli);
    }
    if piles > 3 {
        library.add_with_remainders(Linear, Term::form(&vec![1; piles]), &moduli);
    }
    let mut groups = library.survey.interchangeable.clone();
    groups.push((0..piles).collect());
    if library.breadth > Breadth::Narrow && piles <= 5 {
        groups.extend((0..piles).flat_map(|j| (0..j).map(move |i| vec![i, j])));
    }
    groups.retain(|group| (2..=Term::MOST_ARGUMENTS).contains(&group.len()));
    groups.sort();
    groups.dedup();
    for group in groups {
        let main = group.len() == piles || library.survey.interchangeable.contains(&group);
        extremes(library, &group, if main { &moduli } else { &[2] });
    }
    if library.breadth > Breadth::Narrow {
        congruences(library);
        quotients(library, few);
    }
    splits(library);
}

/// The moduli to try, the likeliest first.
fn moduli(library: &Library) -> Vec<i64> {
    let periods = &library.survey.periods;
    let mut moduli = vec![2];
    moduli.extend(periods);
    moduli.extend((3..=12).filter(|d| periods.iter().any(|period| period % d == 0)));
    let short = library.evidence.max.iter().all(|&max| max < 24);
    moduli.extend(3..=library.pick([if short { 4 } else { 2 }, 6, 10]));
    let constants = library.evidence.constants.iter().rev().take(library.pick([1, 2, 6]));
    moduli.extend(constants.flat_map(|&c| [c, c + 1]));
    let mut distinct = Vec::new();
    for modulus in moduli {
        if modulus > 1 && !distinct.contains(&modulus) {
            distinct.push(modulus);
        }
    }
    distinct
}

/// The primitive forms, up to sign, whose coefficients are at most `largest` each and `total` in all.
fn forms(piles: usize, total: i64, largest: i64) -> Vec<Vec<i64>> {
    let mut forms: Vec<(Vec<i64>, i64)> = vec![(Vec::new(), 0)];
    for _ in 0..piles {
        let extend = |(form, weight): &(Vec<i64>, i64)| {
            let room = largest.min(total - weight);
            let range = if *weight == 0 { 0 } else { -room }..=room;
            range.rev().map(|c| ([&form[..], &[c]].concat(), weight + c.abs())).collect::<Vec<_>>()
        };
        forms = forms.iter().flat_map(extend).collect();
    }
    let forms = forms.into_iter().map(|form| form.0);
    forms.filter(|form| form.iter().fold(0, |common, c| c.gcd(&common)) == 1).collect()
}

/// The least and greatest of a group of piles, and what they are compared with.
fn extremes(library: &mut Library, group: &[usize], moduli: &[i64]) {
    let piles: Vec<Term> = group.iter().map(|&i| Term::Pile(i)).collect();
    let (least, most) = (MIN.of(piles.clone()), MAX.of(piles.clone()));
    let total = Term::sum(piles.iter().map(|pile| (pile.clone(), 1)), 0);
    let mut terms = vec![least.clone(), most.clone()];
    let mut compared = Vec::new();
    if piles.len() == library.evidence.piles() {
        library.splits.extend((1..=3).map(|small| Formula::range(&most, i64::MIN, small)));
    }
    if let [a, b] = &piles[..] {
        terms.push(a.distance(b));
        if moduli.len() > 1 || library.evidence.piles() == 2 {
            let ratios = [(2, 1), (3, 1), (3, 2), (4, 1), (4, 3), (5, 2), (5, 3)];
            for (p, q) in &ratios[..library.pick([1, 3, 7])] {
                compared.push(most.times(*q).minus(&least.times(*p)));
            }
        }
    } else {
        terms.extend([most.minus(&least), total.minus(&most), total.minus(&least)]);
        compared.push(most.times(2).minus(&total));
        library.splits.push(Formula::range(&compared[0], 0, i64::MAX));
        library.splits.push(Formula::equals(&total.modulo(2), 0));
        if let [_, _, _] = piles[..] {
            let middle = total.minus(&least).minus(&most);
            compared.extend([middle.minus(&least), most.minus(&middle)]);
            terms.push(middle);
        }
    }
    if library.evidence.piles() > 2 {
        for pile in library.piles() {
            if piles.len() > 2 || !piles.contains(&pile) {
                compared.extend(
                    terms.iter().take(if piles.len() == 2 { 3 } else { 2 }).map(|t| pile.minus(t)),
                );
            }
        }
    }
    terms.into_iter().for_each(|term| library.add_with_remainders(Linear, term, moduli));
    compared.into_iter().for_each(|term| library.add(Linear, term));
}

/// Congruences with any coefficients, for the periods that the set shows.
fn congruences(library: &mut Library) {
    let piles = library.evidence.piles();
    let mut terms = Vec::new();
    for &modulus in library.survey.periods.iter().filter(|&&m| m > 2 && piles > 1) {
        let mut top = vec![modulus - 1; piles];
        top[0] = if piles == 2 { 1 } else { 2.min(modulus - 1) };
        if crate::evidence::volume(&top) > library.pick([0, 200, 1000]) {
            continue;
        }
        let mut form = vec![0; piles];
        while advance(&mut form, &top) {
            let centred = |&c: &i64| if 2 * c > modulus { c - modulus } else { c };
            let mut centred: Vec<i64> = form.iter().map(centred).collect();
            if centred.contains(&1) {
                terms.push(Term::form(&centred).modulo(modulus));
                if piles == 2 {
                    centred.reverse();
                    terms.push(Term::form(&centred).modulo(modulus));
                }
            }
        }
    }
    library.add_best(Linear, terms, library.pick([0, 6, 16]));
}

/// Comparisons of quotients, and of remainders, of two piles.
fn quotients(library: &mut Library, moduli: &[i64]) {
    let mut terms = Vec::new();
    let piles = library.piles();
    for (j, b) in piles.iter().enumerate().take(4) {
        for a in &piles[..j] {
            for &m in moduli {
                let (p, q) = (a.over(m), b.over(m));
                terms.push(p.minus(&q));
                terms.extend((m > 2).then(|| a.modulo(m).minus(&b.modulo(m))));
                terms.extend(
                    [a.modulo(m).minus(b), b.modulo(m).minus(a)].into_iter().filter(|_| m > 2),
                );
                terms.push(Term::sum([(p.clone(), 1), (q.clone(), 1)], 0).modulo(2));
                terms.push(Term::sum([(p, 1), (b.clone(), 1)], 0).modulo(2));
                terms.push(Term::sum([(q, 1), (a.clone(), 1)], 0).modulo(2));
                terms.push(a.plus(1).over(m).minus(&b.plus(1).over(m)));
            }
        }
    }
    library.add_best(Linear, terms, library.pick([0, 6, 20]));
}

/// The cases that a person would try first: a flag's value, which pile is larger, parities.
fn splits(library: &mut Library) {
    let piles = library.piles();
    for (pile, &max) in piles.iter().zip(&library.evidence.max).take(6) {
        if max <= 2 {
            library.splits.extend((0..=max / 2 * 2).map(|value| Formula::equals(pile, value)));
        } else {
            library.splits.push(Formula::equals(&pile.modulo(2), 0));
        }
    }
    for [a, b] in library.pairs().iter().take(3) {
        library.splits.push(match a {
            Term::Pile(_) => Formula::range(&a.minus(b), i64::MIN, 0),
            _ => Formula::equals(&a.modulo(2), 0),
        });
    }
}
