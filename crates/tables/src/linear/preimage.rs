//! The sources of a piece's moves to a given target, as runs of evenly spaced cells.
//!
//! The target fixes some of the piece's variables, by a triangular system. The others are nested
//! loops, whose bounds come from eliminating the inner variables (Ancourt and Irigoin, "Scanning
//! polyhedra with DO loops", 1991). The innermost loop is handed over whole, as a run.

use super::form::VARS;
use super::piece::Roles;
use super::{Form, Piece, Solver};

pub(crate) struct Preimage {
    fixed: usize,
    /// The loops that are run here. One more is left, unless `step` is 0.
    outer: usize,
    target: Vec<Form>,
    source: Vec<Form>,
    /// The rows on the fixed variables alone.
    checks: Vec<Form>,
    /// For each loop, the rows in which its variable is the last.
    bounds: Vec<Vec<Form>>,
    /// From one cell of a run to the next. It is 0 or lexicographically positive.
    pub step: Vec<i64>,
    /// Whether only the edge of the grid ends a run.
    pub endless: bool,
}

impl Preimage {
    /// For an arranged piece, in a grid with each coordinate `i` in `0..=last[i]`. Gives nothing
    /// if a loop has no bound, or the arithmetic might overflow.
    pub fn new(piece: &Piece, roles: Roles, last: &[i64], solver: &mut Solver) -> Option<Preimage> {
        let Roles { fixed, hidden, all } = roles;
        let mut system = piece.rows().to_vec();
        for ((from, to), &last) in piece.source().iter().zip(piece.target()).zip(last) {
            if from != to {
                system.extend([*from, from.negated().shifted(last)?]);
            }
        }
        let outer_rows = |row: &&Form| row.last_var() < Some(fixed);
        let mut checks: Vec<Form> = system.iter().filter(outer_rows).copied().collect();
        let mut bounds = vec![Vec::new(); all - fixed];
        let given = system.clone();
        for var in (fixed..all).rev() {
            // Elimination may drop rows, so the given ones are put back.
            let rows = system.iter().chain(&given).filter(|row| row.last_var() == Some(var));
            let list = &mut bounds[var - fixed];
            list.extend(rows.map(|row| row.tightened()));
            list.sort_unstable();
            list.dedup_by(|weak, strong| weak.0[..VARS] == strong.0[..VARS]);
            if var > fixed && solver.eliminate(&mut system, var).is_none() {
                checks.push(Form::number(-1)?);
            }
        }
        let runs = all > hidden;
        let preimage = Preimage {
            fixed,
            outer: all - fixed - usize::from(runs),
            target: piece.target().to_vec(),
            source: piece.source().to_vec(),
            checks,
            bounds,
            step: piece
                .source()
                .iter()
                .map(|form| if runs { form.0[all - 1] } else { 0 })
                .collect(),
            endless: runs && piece.rows().iter().all(|row| row.0[all - 1] >= 0),
        };
        preimage.is_safe(last).then_some(preimage)
    }

    fn is_safe(&self, last: &[i64]) -> bool {
        let mut sizes = Vec::new();
        for (form, &last) in self.target.iter().zip(last) {
            if form.0[sizes.len()] != 0 {
                sizes.push((last as f64 + form.size(&sizes)) / form.0[sizes.len()] as f64);
            }
        }
        for rows in &self.bounds {
            let var = sizes.len();
            let side = |sign: i64| {
                let rows = rows.iter().filter(|row| row.0[var] * sign > 0);
                let limits = rows.map(|row| 1.0 + row.size(&sizes) / row.0[var].abs() as f64);
                limits.fold(f64::INFINITY, f64::min)
            };
            sizes.push(side(1).max(side(-1)));
        }
        let lists = [&self.target, &self.source, &self.checks].into_iter().chain(&self.bounds);
        lists.flatten().all(|form| form.fits(&sizes))
    }

    /// Visits the first cell and the length of each run of sources within the grid. A visit with
    /// length 0 stands for a pass of the loops that found nothing.
    #[inline]
    pub fn each<E>(
        &self,
        target: &[i64],
        visit: &mut impl FnMut(&[i64], i64) -> Result<(), E>,
    ) -> Result<(), E> {
        let (mut values, mut known) = ([0; VARS], 0);
        for (form, coordinate) in self.target.iter().zip(target) {
            let (pivot, rest) = (form.0[known], coordinate - form.at(&values[..known]));
            match pivot {
                0 if rest == 0 => continue,
                1 => values[known] = rest,
                2.. if rest % pivot == 0 => values[known] = rest / pivot,
                _ => return Ok(()),
            }
            known += 1;
        }
        if self.checks.iter().any(|row| row.at(&values[..known]) < 0) {
            return Ok(());
        }
        self.enter(0, &mut values, visit)
    }

    fn enter<E>(
        &self,
        depth: usize,
        values: &mut [i64; VARS],
        visit: &mut impl FnMut(&[i64], i64) -> Result<(), E>,
    ) -> Result<(), E> {
        let (mut var, mut length) = (self.fixed + depth, 1);
        if let Some(rows) = self.bounds.get(depth) {
            let (low, high) = range(rows, &values[..var], (i64::MIN, i64::MAX));
            if low > high {
                return visit(&[], 0);
            }
            if depth < self.outer {
                return (low..=high).try_for_each(|value| {
                    values[var] = value;
                    self.enter(depth + 1, values, visit)
                });
            }
            values[var] = low;
            (var, length) = (var + 1, high - low + 1);
        }
        let mut start = [0; VARS];
        for (coordinate, form) in start.iter_mut().zip(&self.source) {
            *coordinate = form.at(&values[..var]);
        }
        visit(&start[..self.source.len()], length)
    }
}

/// The part of `low..=high` in which the variable after `known` satisfies `rows`.
#[inline]
pub(super) fn range(rows: &[Form], known: &[i64], (mut low, mut high): (i64, i64)) -> (i64, i64) {
    for row in rows {
        let rest = row.at(known);
        match row.0[known.len()] {
            1 => low = low.max(-rest),
            -1 => high = high.min(rest),
            0 if rest >= 0 => {}
            0 => return (1, 0),
            factor @ 2.. => low = low.max(-rest.div_euclid(factor)),
            factor => high = high.min(rest.div_euclid(-factor)),
        }
    }
    (low, high)
}
