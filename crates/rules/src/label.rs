//! What one use of a move is called.

use num_bigint::BigInt;
use num_traits::{Signed, Zero};

use crate::eval::Machine;
use crate::meter::Meter;
use crate::syntax::lex::{continues_name, run};
use crate::{Expr, Move, limits};

const ORDINALS: [&str; limits::PILES] = [
    "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth",
    "11th", "12th", "13th", "14th", "15th", "16th",
];

/// Whether an `a` that `rest` follows is the article: a singular noun or an adjective comes next.
fn is_article(rest: &str) -> bool {
    const AFTER_A_NUMBER: [&str; 22] = [
        "from", "and", "or", "to", "of", "off", "on", "onto", "in", "into", "out", "at", "by",
        "for", "with", "away", "across", "each", "more", "squared", "if", "is",
    ];
    let Some(rest) = rest.strip_prefix(' ') else { return false };
    let next = &rest[..run(rest, char::is_alphanumeric)];
    let plural = next.ends_with('s') && !next.ends_with("ss") && !next.ends_with("us");
    !next.is_empty() && !plural && !AFTER_A_NUMBER.contains(&next)
}

impl Move {
    /// The label, with the name of each `for` variable replaced by its value: "take 3 from the
    /// first pile". A move without a label, and a copy made by `symmetric`, whose label may name
    /// the wrong pile, are described by what they do.
    pub fn label_for(&self, values: &[BigInt]) -> String {
        let filled = self.label.as_ref().map(|label| self.fill(label, values));
        if let (Some(label), None) = (&filled, &self.order) {
            return label.clone();
        }
        self.describe(values).unwrap_or_else(|| {
            let pairs = self.binders.iter().zip(values).map(|(b, v)| format!("{} = {v}", b.name));
            let label = filled.unwrap_or_else(|| match pairs.collect::<Vec<_>>().join(", ") {
                pairs if pairs.is_empty() => "move".to_owned(),
                pairs => format!("move with {pairs}"),
            });
            let Some(order) = &self.order else { return label };
            let order: Vec<String> = order.iter().map(|pile| (pile + 1).to_string()).collect();
            format!("{label} (with the piles in the order {})", order.join(", "))
        })
    }

    fn fill(&self, label: &str, values: &[BigInt]) -> String {
        let (mut filled, mut rest) = (String::new(), label);
        while !rest.is_empty() {
            let (gap, from_word) = rest.split_at(run(rest, |c| !continues_name(c)));
            let (word, after) = from_word.split_at(run(from_word, continues_name));
            // A word such as `2k` is a product.
            let (factor, name) = word.split_at(run(word, |c| c.is_ascii_digit()).min(18));
            let value = self.binders.iter().zip(values).find(|(binder, _)| binder.name == name);
            let is_english = matches!(word, "a" | "A") && is_article(after)
                || matches!(gap, "'" | "’") && !filled.is_empty();
            filled += gap;
            match value.filter(|_| !is_english) {
                Some((_, value)) => filled += &(value * factor.parse().unwrap_or(1u64)).to_string(),
                None => filled += word,
            }
            rest = after;
        }
        filled
    }

    /// The change to each pile in words, if each is by an amount that the variables decide.
    fn describe(&self, values: &[BigInt]) -> Option<String> {
        let piles = self.target.len();
        // With several heaps left, the slots after the first are not piles.
        if piles == 0 || self.binders.first().is_some_and(|binder| binder.var != piles) {
            return None;
        }
        let vars: Vec<BigInt> =
            vec![BigInt::ZERO; piles].into_iter().chain(values.to_vec()).collect();
        let mut machine = Machine::new(&vars, Meter::allowing(limits::CONSTANT_WORK));
        let mut changes = Vec::new();
        for (pile, target) in self.target.iter().enumerate() {
            if !is_shift(target, pile, piles) {
                return None;
            }
            let change = machine.number(target).ok()?.to_integer()?;
            let (verb, way) = if change.is_negative() { ("take", "from") } else { ("add", "to") };
            if !change.is_zero() {
                let place = format!(" {way} the {} pile", ORDINALS.get(pile)?);
                changes.push(format!(
                    "{verb} {}{}",
                    change.abs(),
                    if piles > 1 { &place } else { "" }
                ));
            }
        }
        Some(match changes.split_last() {
            None => "pass".to_owned(),
            Some((only, [])) => only.clone(),
            Some((last, others)) => format!("{} and {last}", others.join(", ")),
        })
    }
}

/// Whether `expr` is `pile` plus something in which no pile occurs.
fn is_shift(expr: &Expr, pile: usize, piles: usize) -> bool {
    let fixed = |expr: &Expr| !(0..piles).any(|pile| expr.uses(pile));
    match expr {
        Expr::Var(var) => *var == pile,
        Expr::Add(x, y) if fixed(x) => is_shift(y, pile, piles),
        Expr::Add(x, y) | Expr::Sub(x, y) => fixed(y) && is_shift(x, pile, piles),
        _ => false,
    }
}
