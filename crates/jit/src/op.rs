//! The instructions that an emitter records, and a backend translates.

use lastmove_rules::Comparison;

/// A 64-bit integer of the compiled code, with bounds that it is known to be within.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Word {
    /// It means nothing if the bounds are equal.
    pub(crate) register: u32,
    pub(crate) low: i64,
    pub(crate) high: i64,
}

impl From<i64> for Word {
    fn from(value: i64) -> Word {
        Word { register: 0, low: value, high: value }
    }
}

impl Word {
    /// The least value that it may have.
    pub fn low(self) -> i64 {
        self.low
    }

    /// The largest value that it may have.
    pub fn high(self) -> i64 {
        self.high
    }

    /// The value, if it is known.
    pub fn constant(self) -> Option<i64> {
        (self.low == self.high).then_some(self.low)
    }

    /// The same word, where the caller knows that it is within these bounds.
    #[must_use]
    pub fn within(self, low: i64, high: i64) -> Word {
        let low = low.clamp(self.low, self.high);
        Word { low, high: high.clamp(low, self.high), ..self }
    }

    pub(crate) fn is(self, value: i64) -> bool {
        self.constant() == Some(value)
    }
}

/// A place in the code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label(pub(crate) u32);

/// The bytes of a number in memory. The narrow ones have no sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Width {
    Byte = 1,
    Short = 2,
    Half = 4,
    Full = 8,
}

/// These wrap. `Divide` and `ShiftRight` take no sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    Min,
    Max,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Unary {
    Copy,
    Popcount,
    TrailingZeros,
    /// All ones for a negative number, and otherwise 0.
    Sign,
    /// The floor of the square root, of a natural number below 2^52.
    Root,
}

/// The first `u32` of each is the register that is written.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(any(target_arch = "x86_64", target_arch = "aarch64")), allow(dead_code))]
pub(crate) enum Op {
    Unary(u32, Unary, Word),
    Binary(u32, Binary, Word, Word),
    /// A sum, a difference or a product, which jumps if it overflows.
    Checked(u32, Binary, Word, Word, Label),
    /// 1 if the comparison holds, and otherwise 0.
    Compare(u32, Comparison, Word, Word),
    Load(u32, Width, Word),
    /// The address, and then the value.
    Store(Width, Word, Word),
    /// The address of so many words of the call's own.
    Scratch(u32, u32),
    Call(u32, usize, [Word; 4]),
    Branch(Comparison, Word, Word, Label),
    /// Jumps if the first is negative, or not below the second, which is natural.
    Outside(Word, Word, Label),
    Jump(Label),
    /// With whether it is seldom reached.
    Place(Label, bool),
    Return(Word),
}

impl Op {
    /// The register that it writes.
    #[cfg_attr(not(any(target_arch = "x86_64", target_arch = "aarch64")), allow(dead_code))]
    pub fn result(&self) -> Option<u32> {
        match *self {
            Op::Unary(to, ..)
            | Op::Binary(to, ..)
            | Op::Checked(to, ..)
            | Op::Compare(to, ..)
            | Op::Load(to, ..)
            | Op::Scratch(to, _)
            | Op::Call(to, ..) => Some(to),
            _ => None,
        }
    }

    /// The label that it may jump to.
    pub fn target(&self) -> Option<Label> {
        match *self {
            Op::Checked(.., to) | Op::Branch(.., to) | Op::Outside(.., to) | Op::Jump(to) => {
                Some(to)
            }
            _ => None,
        }
    }
}
