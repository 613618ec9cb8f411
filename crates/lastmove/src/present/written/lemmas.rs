//! The textbook lemmas, and the functions that get letters.

use lastmove_rules::{Expr, Function};
use lastmove_theorem::written::{Lemma, Notation, Reason};

use crate::present::Writer;
use crate::present::text::{Text, math};

impl Writer<'_> {
    /// Words in which each part between dollar signs is a formula. It is typed as in the rule
    /// language, and a report sets it with the usual signs.
    pub(in crate::present) fn mixed(&self, source: &str) -> Text {
        const SIGNS: [(&str, &str); 8] = [
            (">=", "≥"),
            ("<=", "≤"),
            ("!=", "≠"),
            (" - ", " − "),
            (" xor ", " ⊕ "),
            ("phi", "φ"),
            (" * ", " · "),
            ("^2", "²"),
        ];
        let formula = |own: &str| {
            if self.is_terminal {
                own.to_owned()
            } else {
                SIGNS.iter().fold(own.to_owned(), |text, sign| text.replace(sign.0, sign.1))
            }
        };
        let piece =
            |(at, own): (usize, &str)| if at % 2 == 1 { math(formula(own)) } else { own.into() };
        Text::joined(source.split('$').enumerate().map(piece), "")
    }

    fn letter(&self, wanted: fn(Notation) -> bool) -> String {
        self.argued(|own| {
            if let Reason::Notation(letter, own) = own {
                wanted(*own).then(|| letter.clone())
            } else {
                None
            }
        })
        .unwrap_or_default()
    }

    pub(super) fn notation(&self, letter: &str, notation: Notation) -> Text {
        self.mixed(&match notation {
            Notation::Valuation(base) => format!("Write ${letter}(x)$ for the number of times that {base} divides $x$, and put ${letter}(0) = 0$."),
            Notation::LowestPower(base) => format!("Write ${letter}(x)$ for the largest power of {base} that divides $x$."),
            Notation::Zeckendorf => format!(
                "By Zeckendorf's theorem, each $x >= 1$ is in just one way a sum of Fibonacci numbers $1, 2, 3, 5, 8, ...$ of which no two are neighbours. Write ${letter}(x)$ for the smallest term."
            ),
        })
    }

    /// What the letters of the statement and of the strategy mean.
    pub(in crate::present) fn notations(&self) -> Vec<Text> {
        let steps = self.theorem.iter().flat_map(|own| &own.argument).filter_map(super::written);
        let own = |reason: &Reason| match reason {
            Reason::Notation(letter, notation) => Some(self.notation(letter, *notation)),
            Reason::Periodic(table) => self.grundy_values(table),
            _ => None,
        };
        steps.filter_map(own).collect()
    }

    /// "the pairs (A(k), B(k)) and their mirror images, where ...", if the lost positions are such.
    pub(in crate::present) fn pairs(&self) -> Option<Text> {
        let Reason::Pairs { letters: [a, b, k], slopes, offset, .. } =
            self.argued(|own| matches!(own, Reason::Pairs { .. }).then_some(own))?
        else {
            return None;
        };
        let plus = if *offset == 0 { String::new() } else { format!(" + {offset}") };
        let floor = |slope: &Expr| {
            self.scope(std::slice::from_ref(k))
                .expr(&Expr::call(Function::Floor, [Expr::Var(0) * slope.clone()]))
        };
        Some(
            self.mixed(&format!("the pairs $({a}({k}){plus}, {b}({k}){plus})$ and their mirror images, for ${k} = 0, 1, 2, ...$, where ${a}({k}) = $"))
                + floor(&slopes[0]) + self.mixed(&format!(" and ${b}({k}) = $")) + floor(&slopes[1]),
        )
    }

    /// How a step cites a lemma.
    pub(super) fn lemma_name(&self, lemma: Lemma) -> Text {
        match lemma {
            Lemma::Substitution => "",
            Lemma::Definition => "by definition",
            Lemma::ValuationOfSum => "by the rule for the valuation of a sum",
            Lemma::Powers => "by the definition of a power",
            Lemma::PowerGap => "by the gap between powers",
            Lemma::NextTerm | Lemma::NextPower => "by the lemma on the next term",
            Lemma::BrokenTerm | Lemma::BrokenPower => "by the lemma on a broken term",
            Lemma::Beatty => "by Beatty's theorem",
            Lemma::Rising => "as the sequence rises",
            Lemma::OneInLine => "as one pile of a pair settles the other",
            Lemma::OneInDiagonal => "as the difference settles the pair",
            Lemma::Remainders => "by the rule for remainders",
            Lemma::Divisors => "by the definition of a divisor",
            Lemma::Primes => "by the definition of a prime",
            Lemma::OneTerm => "by cancellation",
            Lemma::LowestBit => "by the lemma on the lowest bit",
            Lemma::TopBit => "by the lemma on the top bit",
        }
        .into()
    }

    fn beatty(&self) -> Option<Text> {
        let Reason::Pairs { letters: [a, b, k], slopes, gap, .. } =
            self.argued(|own| matches!(own, Reason::Pairs { .. }).then_some(own))?
        else {
            return None;
        };
        let (scope, step) =
            (self.scope(&[]), if *gap == 1 { k.clone() } else { format!("{gap}{k}") });
        let sum = Expr::from(1) / slopes[0].clone() + Expr::from(1) / slopes[1].clone();
        Some(
            Text::from("The two factors are irrational, and ") + scope.expr(&sum) + self.mixed(&format!(
                "$ = 1$. So by Beatty's theorem each positive integer is exactly one of the ${a}({k})$ and ${b}({k})$, while ${a}(0) = {b}(0) = 0$: one pile of a pair settles the other. \
                 The factors differ by {gap}, so ${b}({k}) = {a}({k}) + {step}$: the difference of the piles{} settles the pair too, which is what the formula in the answer says.",
                if *gap == 1 { String::new() } else { format!(" is a multiple of {gap}, and") }
            )),
        )
    }

    /// A lemma with its proof.
    pub(super) fn textbook(&self, lemma: Lemma) -> Text {
        let (z, w) = (
            self.letter(|own| own == Notation::Zeckendorf),
            self.letter(|own| matches!(own, Notation::LowestPower(_))),
        );
        self.mixed(&match lemma {
            Lemma::Beatty => return self.beatty().unwrap_or_default(),
            Lemma::NextTerm => format!(
                "Lemma on the next term: if $y = x - {z}(x) >= 1$, then ${z}(y) > 2{z}(x)$. For ${z}(y)$ is the next term of $x$, and the Fibonacci number two places after $f$ is more than $2f$."
            ),
            Lemma::BrokenTerm => format!(
                "Lemma on a broken term: if $1 <= t < {z}(x)$, then ${z}(x - t) <= 2t$. For the terms of ${z}(x) - t$ take the place of ${z}(x)$, so $f = {z}(x - t)$ is the smallest of them. \
                 If $f > 2t$, then $t$ is below the Fibonacci number before $f$, and those terms with the terms of $t$ make a second Zeckendorf sum for ${z}(x)$."
            ),
            Lemma::NextPower => format!(
                "Lemma on the next term: ${w}(x)$ goes into $x$ an odd number of times, so adding it to $x$ or taking it away leaves a multiple of $2{w}(x)$."
            ),
            Lemma::BrokenPower => format!(
                "Lemma on a broken term: if $1 <= t < {w}(x)$, then ${w}(x - t) = {w}(x + t) = {w}(t) <= t$, as $x$ is a multiple of a higher power than $t$ is."
            ),
            Lemma::OneTerm => "Cancellation: if $x xor y = x xor z$, then $y = z$. So changing just one term changes a nim-sum.".to_owned(),
            Lemma::LowestBit => "Lemma on the lowest bit: adding or taking $t >= 1$ flips the binary digit at the place of the lowest 1 of $t$. So doing that to an odd number of terms changes a nim-sum.".to_owned(),
            Lemma::TopBit => "Lemma on the top bit: if a nim-sum $s$ is not 0, some term $x$ has a 1 at the place of the top bit of $s$. Then $x xor s$, the nim-sum of the other terms, is less than $x$.".to_owned(),
            _ => String::new(),
        })
    }
}
