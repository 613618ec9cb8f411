//! Linear forms, and bounds on them over systems of inequalities.
//!
//! A system is a list of forms, each at least 0, in integer variables. Bounds come from
//! Fourier-Motzkin elimination, with each row divided by the gcd of its coefficients and rounded.
//! Rows that overflow or are too many are dropped. That only weakens a system, so every bound
//! that is found is true, though one may be missed.

use num_integer::Integer;

/// The variables of a form.
pub(super) const VARS: usize = 14;
/// The column of the quantity that is being bounded, and that of the constant.
const OBJECTIVE: usize = VARS;
const CONSTANT: usize = VARS + 1;

/// The most rows that elimination keeps.
const ROWS: usize = 160;
/// No entry of a form is larger than this, so that negation and small offsets cannot overflow.
const LARGEST: u64 = 1 << 61;

/// A constant plus multiples of variables.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Form(pub [i64; VARS + 2]);

impl Form {
    pub fn var(var: usize) -> Form {
        let mut form = Form::default();
        form.0[var] = 1;
        form
    }

    pub fn number(value: i64) -> Option<Form> {
        Form::default().shifted(value)
    }

    pub fn constant(&self) -> i64 {
        self.0[CONSTANT]
    }

    /// The value, if no variable occurs.
    pub fn as_number(&self) -> Option<i64> {
        self.last_var().is_none().then_some(self.constant())
    }

    pub fn last_var(&self) -> Option<usize> {
        self.0[..CONSTANT].iter().rposition(|&factor| factor != 0)
    }

    pub fn shifted(mut self, by: i64) -> Option<Form> {
        self.0[CONSTANT] = add_product(self.constant(), 1, by)?;
        Some(self)
    }

    pub fn negated(self) -> Form {
        Form(self.0.map(|entry| -entry))
    }

    /// `self + factor * other`.
    pub fn plus(mut self, factor: i64, other: &Form) -> Option<Form> {
        for (entry, &added) in self.0.iter_mut().zip(&other.0) {
            if added != 0 {
                *entry = add_product(*entry, factor, added)?;
            }
        }
        Some(self)
    }

    pub fn times(&self, factor: i64) -> Option<Form> {
        if factor == 1 { Some(*self) } else { Form::default().plus(factor, self) }
    }

    /// This form with `values[i]` in place of each variable `i`.
    pub fn after(&self, values: &[Form]) -> Option<Form> {
        let mut terms = self.0.iter().zip(values).filter(|term| *term.0 != 0);
        terms.try_fold(Form::number(self.constant())?, |sum, (&f, value)| sum.plus(f, value))
    }

    /// The constant and the terms of the first variables. The caller rules out overflow.
    #[inline]
    pub fn at(&self, values: &[i64]) -> i64 {
        self.0.iter().zip(values).fold(self.constant(), |sum, (f, value)| sum + f * value)
    }

    /// Whether it is at least 0 wherever each variable `i` is in `0..=last[i]`.
    pub fn holds_under(&self, last: &[i64]) -> bool {
        let worst = self.0.iter().zip(last).map(|(&f, &last)| f.min(0).saturating_mul(last));
        worst.fold(self.constant(), i64::saturating_add) >= 0
    }

    /// A bound on its size, and on that of its partial sums, from bounds on the variables' sizes.
    pub fn size(&self, sizes: &[f64]) -> f64 {
        let terms = self.0.iter().zip(sizes).map(|(&f, size)| f.abs() as f64 * size);
        self.constant().abs() as f64 + terms.sum::<f64>()
    }

    /// Whether [`Form::at`] is safe for variables of these sizes.
    pub fn fits(&self, sizes: &[f64]) -> bool {
        self.size(sizes) < (LARGEST / 2) as f64
    }

    /// The same inequality on integers, with coprime coefficients.
    pub fn tightened(mut self) -> Form {
        let mut common = 0;
        for factor in self.0[..CONSTANT].iter().filter(|&&factor| factor != 0) {
            common = if factor.abs() == 1 { 1 } else { factor.gcd(&common) };
            if common == 1 {
                break;
            }
        }
        if common > 1 {
            self.0 = self.0.map(|entry| entry.div_euclid(common));
        }
        self
    }
}

/// `x + factor * y`, if it may be an entry of a form.
pub(super) fn add_product(x: i64, factor: i64, y: i64) -> Option<i64> {
    x.checked_add(factor.checked_mul(y)?).filter(|sum| sum.unsigned_abs() <= LARGEST)
}

/// What is known of the greatest value of a form. Weaker answers compare as greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Upper {
    /// The system has no solution.
    Empty,
    AtMost(i64),
    Unknown,
}

/// Finds bounds until its allowance of work is spent, and after that finds none.
pub(crate) struct Solver {
    pub work: u64,
    allowance: u64,
}

impl Solver {
    pub fn new(allowance: u64) -> Solver {
        Solver { work: 0, allowance }
    }

    /// Counts work, and gives nothing once the allowance is spent.
    pub fn spend(&mut self, work: usize) -> Option<()> {
        self.work += work as u64;
        (self.work <= self.allowance).then_some(())
    }

    pub fn is_empty(&mut self, rows: &[Form]) -> bool {
        self.upper(rows, &Form::default()) == Upper::Empty
    }

    /// Whether `row >= 0` follows from `rows`.
    pub fn implies(&mut self, rows: &[Form], row: &Form) -> bool {
        let weaker = |known: &Form| {
            known.0[..CONSTANT] == row.0[..CONSTANT] && known.constant() <= row.constant()
        };
        rows.iter().any(weaker) || self.upper(rows, &row.negated()) <= Upper::AtMost(0)
    }

    pub fn upper(&mut self, rows: &[Form], form: &Form) -> Upper {
        if self.spend(4 * rows.len()).is_none() {
            return Upper::Unknown;
        }
        let mut goal = *form;
        goal.0[OBJECTIVE] = -1;
        let mut system = Vec::with_capacity(rows.len() + 8);
        if [goal].iter().chain(rows).any(|row| insert(&mut system, *row).is_none()) {
            return Upper::Empty;
        }
        while self.spend(30 * system.len()).is_some() {
            let (mut above, mut below) = ([0i32; VARS], [0i32; VARS]);
            for row in &system {
                for var in 0..VARS {
                    above[var] += i32::from(row.0[var] > 0);
                    below[var] += i32::from(row.0[var] < 0);
                }
            }
            let growth = |&var: &usize| above[var] * below[var] - above[var] - below[var];
            let Some(var) = (0..VARS).filter(|&v| above[v] + below[v] > 0).min_by_key(growth)
            else {
                // Tightening has left only rows of the form `c - objective >= 0`.
                return system.first().map_or(Upper::Unknown, |row| Upper::AtMost(row.constant()));
            };
            if self.eliminate(&mut system, var).is_none() {
                return Upper::Empty;
            }
        }
        Upper::Unknown
    }

    /// Replaces the rows that hold `var` by consequences that do not. Gives nothing if one of
    /// them is plainly false.
    pub fn eliminate(&mut self, system: &mut Vec<Form>, var: usize) -> Option<()> {
        let bounds: Vec<Form> = system.extract_if(.., |row| row.0[var] != 0).collect();
        for low in bounds.iter().filter(|row| row.0[var] > 0) {
            for high in bounds.iter().filter(|row| row.0[var] < 0) {
                self.work += 40 + 3 * system.len() as u64;
                if let Some(row) = low.times(-high.0[var]).and_then(|l| l.plus(low.0[var], high)) {
                    insert(system, row)?;
                }
            }
        }
        Some(())
    }
}

/// Adds a row unless a stronger one is there. Gives nothing if it is plainly false.
fn insert(system: &mut Vec<Form>, row: Form) -> Option<()> {
    if let Some(value) = row.as_number() {
        return (value >= 0).then_some(());
    }
    let (row, room) = (row.tightened(), system.len() < ROWS);
    let parallel = |known: &&mut Form| known.0.iter().zip(&row.0[..CONSTANT]).all(|(a, b)| a == b);
    match system.iter_mut().find(parallel) {
        Some(known) => known.0[CONSTANT] = known.constant().min(row.constant()),
        None if room => system.push(row),
        None => {}
    }
    Some(())
}
