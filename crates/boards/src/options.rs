//! What a caller wants worked out, and which methods may be used.

/// How much work an optional part of an answer is worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// Leave it out.
    Skip,
    /// Give up after a quota of work. The quota counts steps, so the result is repeatable.
    Affordable,
    /// Go on until the budget ends.
    Full,
}

/// What to work out beyond the outcome, and a switch for each fast path. All are on by default.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The Grundy value or the canonical form.
    pub value: Effort,
    /// The winning moves. With [`Effort::Affordable`] the quota starts after the first.
    pub moves: Effort,
    /// Match patterns on bit boards. Without it the interpreter makes every move, and splitting,
    /// symmetry and tiles are off too.
    pub bit_boards: bool,
    /// Split positions into independent parts.
    pub splitting: bool,
    /// Identify positions that a symmetry of the rules maps to each other.
    pub symmetry: bool,
    /// Use the one-word kernel where every move lays a tile on free cells.
    pub tiles: bool,
    /// For so many parts of one width, moves are made without compiling the rules; `None` for all.
    pub compile_after: Option<u32>,
    /// The steps after which a search goes on with every thread, and without a quota.
    pub together_after: u64,
    /// Settle long boards by cutting them.
    pub cutting: bool,
    /// Settle impartial boards, and parts made of tiles, by a pairing strategy.
    pub pairing: bool,
}

impl Default for Options {
    fn default() -> Self {
        Options {
            value: Effort::Affordable,
            moves: Effort::Affordable,
            bit_boards: true,
            splitting: true,
            symmetry: true,
            tiles: true,
            compile_after: Some(100),
            together_after: crate::quota::SECOND / 8,
            cutting: true,
            pairing: true,
        }
    }
}
