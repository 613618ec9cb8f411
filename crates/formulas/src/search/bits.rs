//! Sets of sample points.

/// A set of indices below a fixed bound.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Bits(Vec<u64>);

impl Bits {
    /// The indices below `bound` that pass a test.
    pub fn of(bound: usize, mut test: impl FnMut(usize) -> bool) -> Bits {
        let mut words = vec![0; bound.div_ceil(64)];
        (0..bound).for_each(|i| words[i / 64] |= u64::from(test(i)) << (i % 64));
        Bits(words)
    }

    /// The indices that lie in `other`, or those that do not.
    pub fn within(&self, other: &Bits, inside: bool) -> Bits {
        let flip = if inside { 0 } else { u64::MAX };
        Bits(self.0.iter().zip(&other.0).map(|(a, b)| a & (b ^ flip)).collect())
    }

    /// The indices at which two sets differ.
    pub fn difference(&self, other: &Bits) -> Bits {
        Bits(self.0.iter().zip(&other.0).map(|(a, b)| a ^ b).collect())
    }

    pub fn count(&self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }

    pub fn indices(&self) -> Vec<usize> {
        let mut indices = Vec::with_capacity(self.count() as usize);
        for (i, mut word) in self.0.iter().copied().enumerate() {
            while word != 0 {
                indices.push(i * 64 + word.trailing_zeros() as usize);
                word &= word - 1;
            }
        }
        indices
    }
}

/// The points where a formula must be true, and those where it must be false.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Task {
    pub yes: Bits,
    pub no: Bits,
}

impl Task {
    /// The part of the task that lies in `points`, or outside them.
    pub fn within(&self, points: &Bits, inside: bool) -> Task {
        Task { yes: self.yes.within(points, inside), no: self.no.within(points, inside) }
    }

    /// The task itself for `true`, and its opposite for `false`.
    pub fn towards(&self, label: bool) -> Task {
        if label { self.clone() } else { Task { yes: self.no.clone(), no: self.yes.clone() } }
    }

    /// The constant that solves the task, if one does.
    pub fn constant(&self) -> Option<bool> {
        if self.yes.is_empty() { Some(false) } else { self.no.is_empty().then_some(true) }
    }

    /// The bits that it takes to list the labels.
    pub fn entropy(&self) -> f32 {
        entropy(self.yes.count(), self.no.count())
    }
}

/// The bits that it takes to list so many labels of two kinds.
pub(crate) fn entropy(yes: u32, no: u32) -> f32 {
    let term = |count: u32| count as f32 * (count.max(1) as f32).log2();
    term(yes + no) - term(yes) - term(no)
}
