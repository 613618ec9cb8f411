//! Doubly periodic patterns in the plane, and their formulas as congruences.

use num_integer::Integer;

use super::cases::{by_cases, residues};
use crate::syntax::{Formula, Term};

/// Labels that repeat under the lattice with the basis `(width, 0)`, `(shear, height)`.
pub(super) struct Pattern {
    width: i64,
    shear: i64,
    height: i64,
    /// The labels of the rectangle `width` by `height`, row by row.
    labels: Vec<bool>,
}

pub(super) fn cross(a: [i64; 2], b: [i64; 2]) -> i64 {
    a[0] * b[1] - a[1] * b[0]
}

impl Pattern {
    /// The pattern with two independent periods, if the points show all of it and agree.
    pub fn new(
        [a, b]: [[i64; 2]; 2],
        points: impl Iterator<Item = ([i64; 2], bool)>,
    ) -> Option<Pattern> {
        let bezout = a[1].extended_gcd(&b[1]);
        let area = cross(a, b).abs();
        let (height, width) = (bezout.gcd, area / bezout.gcd);
        let shear = (bezout.x * a[0] + bezout.y * b[0]).rem_euclid(width);
        let mut pattern = Pattern { width, shear, height, labels: Vec::new() };
        let mut labels = vec![None; area as usize];
        for (point, label) in points {
            (*labels[pattern.cell(point)].get_or_insert(label) == label).then_some(())?;
        }
        pattern.labels = labels.into_iter().collect::<Option<_>>()?;
        Some(pattern)
    }

    fn cell(&self, [x, y]: [i64; 2]) -> usize {
        let column = (x - y / self.height * self.shear).rem_euclid(self.width);
        (y % self.height * self.width + column) as usize
    }

    pub fn label(&self, point: [i64; 2]) -> bool {
        self.labels[self.cell(point)]
    }

    /// The plane modulo the lattice is a product of two cyclic groups, the order of one dividing
    /// that of the other. The remainders of two linear forms are coordinates in them.
    pub fn formula(&self) -> Formula {
        let minor = self.width.gcd(&self.shear).gcd(&self.height);
        let major = self.width * self.height / minor;
        let forms = (1..=major + 1)
            .flat_map(|size| (0..=size).rev().flat_map(move |p| [[p, size - p], [p, p - size]]));
        let mut forms = forms.filter(|&[p, q]| {
            p.gcd(&q) == 1
                && (p * self.width) % major == 0
                && (p * self.shear + q * self.height) % major == 0
        });
        let Some(main) = forms.next() else { return Formula::Constant(false) };
        let bezout = main[0].extended_gcd(&main[1]);
        let others = [[1, 0], [0, 1], [1, 1], [-bezout.y, bezout.x]];
        let other = others.into_iter().find(|&other| cross(main, other).gcd(&minor) == 1);
        let other = other.unwrap_or([1, 0]);
        let mut tables = vec![vec![None; major as usize]; minor as usize];
        for (cell, &label) in self.labels.iter().enumerate() {
            let (y, x) = (cell as i64).div_rem(&self.width);
            let remainder =
                |[p, q]: [i64; 2], modulus| (p * x + q * y).rem_euclid(modulus) as usize;
            tables[remainder(other, minor)][remainder(main, major)] = Some(label);
        }
        let row =
            |(r, table): (usize, &Vec<_>)| (vec![r as i64], residues(&Term::form(&main), table));
        let rows: Vec<_> = tables.iter().enumerate().map(row).collect();
        by_cases(&[Term::form(&other).modulo(minor)], &rows, true)
    }
}
