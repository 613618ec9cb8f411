//! Sets of lengths that are periodic in the end, as claims in the rule language.

/// A set of natural numbers.
pub(super) struct Lengths {
    /// The members below `from`.
    pub few: Vec<usize>,
    /// The least number from which membership has the period.
    from: usize,
    period: usize,
    residues: Vec<usize>,
}

impl Lengths {
    /// The set of `n >= 1` with `member(n)`, which has this period from `from` on.
    pub fn new(member: impl Fn(usize) -> bool, mut from: usize, period: usize) -> Lengths {
        let repeats = |step: &usize| (from..from + period).all(|n| member(n) == member(n + step));
        let period =
            (1..period).filter(|&step| period.is_multiple_of(step)).find(repeats).unwrap_or(period);
        while from > 1 && member(from - 1) == member(from - 1 + period) {
            from -= 1;
        }
        let mut residues: Vec<_> =
            (from..from + period).filter(|&n| member(n)).map(|n| n % period).collect();
        residues.sort_unstable();
        Lengths { few: (1..from).filter(|&n| member(n)).collect(), from, period, residues }
    }

    /// The number after the last member, if the set is finite.
    pub fn end(&self) -> Option<usize> {
        self.residues.is_empty().then_some(self.from)
    }

    /// The claim that `name` is a member; `None` if the set is empty.
    pub fn claim(&self, name: &str) -> Option<String> {
        let among = |numbers: &[usize]| match numbers {
            [only] => format!("== {only}"),
            _ => format!(
                "in {{{}}}",
                numbers.iter().map(usize::to_string).collect::<Vec<_>>().join(", ")
            ),
        };
        let mut cases = Vec::new();
        if !self.few.is_empty() {
            cases.push(format!("{name} {}", among(&self.few)));
        }
        let Lengths { from, period, .. } = self;
        match (self.residues.is_empty(), period) {
            (true, _) => {}
            (false, 1) => cases.push(format!("{name} >= {from}")),
            (false, _) => cases
                .push(format!("{name} >= {from} and {name} % {period} {}", among(&self.residues))),
        }
        (!cases.is_empty()).then(|| cases.join(" or "))
    }
}
