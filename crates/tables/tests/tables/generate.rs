//! Seeded random games.

use fastrand::Rng;

const NAMES: [&str; 4] = ["a", "b", "c", "d"];

pub struct Maker {
    pub rng: Rng,
    pub piles: usize,
}

impl Maker {
    pub fn new(seed: u64, piles: usize) -> Maker {
        Maker { rng: Rng::with_seed(seed), piles }
    }

    /// One of `choices`, with each `#` a small number, `@` a pile and `~` a comparison.
    pub fn pick(&mut self, choices: &[&str]) -> String {
        let choice = choices[self.rng.usize(..choices.len())];
        let fill = |c: char| match c {
            '#' => self.rng.u32(1..5).to_string(),
            '@' => NAMES[self.rng.usize(..self.piles)].to_string(),
            '~' => ["<", "<=", ">", ">=", "==", "!="][self.rng.usize(..6)].to_string(),
            _ => c.to_string(),
        };
        choice.chars().map(fill).collect()
    }

    /// A target in which one pile takes a change from `first`, and the others from `rest`. `$`
    /// is the pile itself.
    fn target(&mut self, first: &[&str], rest: &[&str]) -> String {
        let (piles, chosen) = (self.piles, self.rng.usize(..self.piles));
        let pile = |i| self.pick(if i == chosen { first } else { rest }).replace('$', NAMES[i]);
        format!("({})", (0..piles).map(pile).collect::<Vec<_>>().join(", "))
    }

    /// A fixed step or a ray that raises no pile.
    pub fn shift(&mut self) -> String {
        if self.rng.u32(..3) == 0 {
            let target =
                self.target(&["$ - #", "$ - #", "$ - 63", "$ - 64", "$ - 65"], &["$", "$ - #"]);
            return format!("move {target}");
        }
        let target =
            self.target(&["$ - k", "$ - k", "$ - #k", "$ - k - #"], &["$", "$", "$ - k", "$ - #"]);
        let rest = self.pick(&["", "", "", "if odd(k)", "if k % 3 != 0", "if k > #", "if k <= #"]);
        format!("move {target} for k in 1..{} {rest}", NAMES[..self.piles].join(" + "))
    }

    pub fn linear(&mut self) -> String {
        match self.rng.u32(..8) {
            0 | 1 => self.shift(),
            2 => {
                let target = self.target(
                    &[
                        "$ - #",
                        "floor($ / 2) - 1",
                        "ceil($ / 3) - #",
                        "min($, @) - 1",
                        "$ - 1 - @ % 3",
                    ],
                    &[
                        "$",
                        "$",
                        "$ + 1",
                        "$ - 1",
                        "@",
                        "0",
                        "abs($ - 2)",
                        "(if @ ~ 3 then $ else 1)",
                    ],
                );
                let rest = ["", "if @ ~ @", "if even(@)", "if @ in {1, #, 7}", "if @ not in 2..5"];
                format!("move {target} {}", self.pick(&rest))
            }
            3..=5 => {
                let target = self.target(
                    &["$ - k", "$ - k", "$ - 2k", "k - 1"],
                    &["$", "$", "$", "$ - k", "$ - k", "$ + k", "k", "$ - #k", "min($, k)"],
                );
                let range =
                    ["1..@", "1..@/2", "#..9", "1..min(@, @)", "{1, #, @ + 1}", "1..max(@, #) - 1"];
                let rest =
                    ["", "", "if k ~ @", "if @ ~ @", "if (k + @) % # == 1", "if k == 2 or k ~ 5"];
                format!("move {target} for k in {} {}", self.pick(&range), self.pick(&rest))
            }
            _ => {
                let target =
                    self.target(&["$ - k", "$ - k", "$ - k - l"], &["$ - l", "$ - l", "$", "l"]);
                let rest = self.pick(&[
                    "",
                    "if k <= l < #k + #",
                    "if abs(k - l) < #",
                    "if #k ~ #l",
                    "if odd(k) and even(l)",
                    "if # divides k + l",
                    "if k + l <= 9 or l < 2",
                ]);
                format!("move {target} for {} {rest}", self.pick(&["k in 1..@, l in 0..@"]))
            }
        }
    }

    pub fn nonlinear(&mut self) -> String {
        let target = self.target(
            &[
                "$ - k",
                "$ - k",
                "$ - k^2",
                "$ - k * k",
                "$ - k * (k + 1) / 2",
                "$ - k * @",
                "$ / k - 1",
            ],
            &["$", "$", "$ - k", "$ - popcount(k)"],
        );
        let range =
            ["1..@", "1..sqrt(@)", "1..@ + @", "1..@/2", "0..@", "1..floor(@ / phi)", "1..@/@"];
        let rest = self.pick(&[
            "",
            "",
            "if k divides @",
            "if k > 0 and @ % k == 0 and k divides @ - 3",
            "if @ % k == 0",
            "if is_square(k) and k <= @",
            "if is_prime(k) or is_power(k, 2)",
            "if is_fibonacci(k) and k * k ~ @",
            "if gcd(k, @) == 1 and digitsum(k, 3) ~ valuation(@, 2)",
            "if (k xor @) ~ bitand(k, @) + digit(@, 1, 2)",
            "if exists j in 1..k: j * j + j == 2k",
            "if k * 4000000000000000000 ~ @ * 2000000000000000000",
        ]);
        format!("move {target} for k in {} {rest}", self.pick(&range))
    }

    /// Up to three moves from `rule`, perhaps with a `where`, an ending that has a Grundy value,
    /// and the symmetric copies.
    pub fn game(&mut self, mut rule: impl FnMut(&mut Maker) -> String) -> String {
        let mut lines = vec![format!("piles {}", NAMES[..self.piles].join(", "))];
        for _ in 0..self.rng.u32(1..4) {
            lines.push(rule(self));
        }
        let wheres = ["where @ >= 1", "where @ ~ @ + #", "where @ != #", "where (@ + @) % 5 != 1"];
        let endings = ["@ + @ <= #", "@ == 0", "max(@, @) < #", "abs(@ - 2@) == #", "@ * @ == 6"];
        if self.rng.u32(..3) == 0 {
            lines.push(self.pick(&wheres));
        }
        if self.rng.u32(..3) == 0 {
            lines.push(format!("previous wins if {}", self.pick(&endings)));
        }
        if self.piles == 2 && self.rng.bool() {
            lines.push("symmetric".into());
        }
        lines.join("\n") + "\n"
    }

    /// A change of who wins.
    pub fn convention(&mut self) -> String {
        self.pick(&["", "", "play misere\n", "next wins if @ ~ # and @ < 3\n"])
    }

    /// A box of at most about `cells` cells.
    pub fn corner(&mut self, cells: u64) -> Vec<u64> {
        let side = (cells as f64).powf(1.0 / self.piles as f64) as u64;
        (0..self.piles).map(|_| self.rng.u64(side / 2..=side)).collect()
    }
}
