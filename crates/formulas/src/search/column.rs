//! A term with its values on the sample, and the cheapest atom that picks out some of them.

use super::bits::{Bits, entropy};
use crate::evidence::{Evidence, Points};
use crate::syntax::{ABS, Atom, MAX, MIN, Term, Values};

/// How many points of each label, `[yes, no]`, share one value of a term.
pub(crate) type Tally = [u16; 2];

/// A term, tabulated.
pub(crate) struct Column {
    pub term: Term,
    pub cost: u32,
    /// The values that the term takes, in increasing order.
    pub values: Vec<i64>,
    /// For each point, the index of its value.
    pub classes: Vec<u16>,
}

impl Column {
    /// The column of a term, from its value at each point.
    pub fn new(term: Term, at_points: &[i64]) -> Column {
        let low = at_points.iter().copied().min().unwrap_or(0);
        let width = at_points.iter().copied().max().unwrap_or(0).abs_diff(low);
        let mut values = Vec::new();
        let classes = if width < 8 * at_points.len() as u64 {
            let mut ranks = vec![0; width as usize + 1];
            at_points.iter().for_each(|value| ranks[(value - low) as usize] = 1);
            for (offset, rank) in ranks.iter_mut().enumerate().filter(|entry| *entry.1 == 1) {
                *rank = values.len() as u16;
                values.push(low + offset as i64);
            }
            at_points.iter().map(|value| ranks[(value - low) as usize]).collect()
        } else {
            values.extend_from_slice(at_points);
            values.sort_unstable();
            values.dedup();
            at_points.iter().map(|value| values.partition_point(|v| v < value) as u16).collect()
        };
        Column { cost: term.cost(), term, values, classes }
    }

    pub fn tabulate(term: Term, sample: &Points) -> Column {
        let values = term.values(sample);
        Column::new(term, &values)
    }

    /// Whether the term is so simple that a few points are reason enough to use it.
    pub fn is_plain(&self) -> bool {
        match &self.term {
            Term::Sum(parts, _) => {
                self.cost <= 10 && parts.iter().all(|part| matches!(part, (Term::Pile(_), -1 | 1)))
            }
            Term::Call(function, _) => self.cost <= 10 && [&ABS, &MIN, &MAX].contains(function),
            _ => self.cost <= 3,
        }
    }

    /// The column of this term's remainder.
    pub fn modulo(&self, modulus: i64) -> Column {
        let residues: Vec<i64> = self.values.iter().map(|v| v.rem_euclid(modulus)).collect();
        let mut column = Column::new(self.term.modulo(modulus), &residues);
        column.classes = self.classes.iter().map(|&c| column.classes[usize::from(c)]).collect();
        column
    }

    /// Counts the labels of each class.
    pub fn tally(&self, yes: &[usize], no: &[usize], tallies: &mut Vec<Tally>) {
        tallies.clear();
        tallies.resize(self.values.len(), [0, 0]);
        yes.iter().for_each(|&i| tallies[usize::from(self.classes[i])][0] += 1);
        no.iter().for_each(|&i| tallies[usize::from(self.classes[i])][1] += 1);
    }

    /// The most bits that one comparison, or the whole of a remainder, tells about the labels.
    pub fn information(&self, yes: &[usize], no: &[usize]) -> f32 {
        let mut tallies = Vec::new();
        self.tally(yes, no, &mut tallies);
        let (yes, no) = (yes.len() as u32, no.len() as u32);
        let counts = tallies.iter().map(|tally| tally.map(u32::from));
        let left = if self.term.modulus().is_some() {
            counts.map(|[p, n]| entropy(p, n) + 1.0).sum()
        } else {
            let split = |[p, n]: [u32; 2]| entropy(p, n) + entropy(yes - p, no - n) + 4.0;
            let mut below = [0, 0];
            let splits = counts.map(|[p, n]| {
                below = [below[0] + p, below[1] + n];
                split(below).min(if p + n > 2 { split([p, n]) } else { f32::MAX })
            });
            splits.fold(f32::MAX, f32::min)
        };
        entropy(yes, no) - left
    }

    /// The points at which an atom of this term holds.
    pub fn points(&self, values: &Values, inside: bool) -> Bits {
        let holds: Vec<bool> = self.values.iter().map(|&v| values.contains(v) == inside).collect();
        Bits::of(self.classes.len(), |i| holds[usize::from(self.classes[i])])
    }

    /// The cheapest atom that is true on the values `wanted` and false on `unwanted`, and where it
    /// holds. Both lists are increasing, and neither is empty.
    pub fn separate(&self, wanted: &[i64], unwanted: &[i64], evidence: &Evidence) -> (Atom, Bits) {
        let mut options = Vec::new();
        for (taken, left, inside) in [(wanted, unwanted, true), (unwanted, wanted, false)] {
            let (low, high) = (taken[0], taken[taken.len() - 1]);
            let below = left.partition_point(|&v| v < low);
            let clear = left.get(below).is_none_or(|&next| next > high);
            if low == high {
                options.push((Values::Range(low, high), inside));
            } else if inside || self.term.modulus().is_some() || taken.len() <= 8 {
                options.push((Values::List(taken.to_vec()), inside));
            }
            if clear {
                let low =
                    left[..below].last().map_or(i64::MIN, |&v| boundary(v, low, evidence) + 1);
                let high = left.get(below).map_or(i64::MAX, |&v| boundary(high, v, evidence));
                options.push((Values::Range(low, high), inside));
            }
        }
        let atom = |(values, inside): &(Values, bool)| {
            Atom::new(self.term.clone(), values.clone(), *inside)
        };
        let best = (0..options.len()).min_by_key(|&i| atom(&options[i]).cost()).unwrap_or(0);
        (atom(&options[best]), self.points(&options[best].0, options[best].1))
    }
}

/// The likeliest last value before a change that lies somewhere in `below..above`.
///
/// It is a constant of the rules if one fits. A value beyond the box comes from a witness, which
/// tends to be the first of its kind. Otherwise it is the value nearest to 0.
fn boundary(below: i64, above: i64, evidence: &Evidence) -> i64 {
    let gap = below..above;
    let reach = evidence.max.iter().copied().max().unwrap_or(0);
    let mut given = evidence.constants.iter().filter(|&&c| c > 9).flat_map(|&c| [c - 1, c, -c]);
    match given.find(|c| gap.contains(c)) {
        _ if gap.contains(&0) => 0,
        Some(constant) => constant,
        None if !evidence.problem.witnesses.is_empty() && above > reach => above - 1,
        None => 0.clamp(below, above - 1),
    }
}
