//! States a solution and its reason in words.

use lastmove_rules::HeapMoves;

use crate::period::Period;
use crate::proof::{Proof, Theorem};
use crate::rules::Rules;
use crate::solve::Solution;

/// The sentences of [`Solution::argument`].
pub(crate) fn sentences(rules: &Rules<'_>, solution: &Solution) -> Vec<String> {
    let (grundy, checked) = (rules.has_grundy_values(), solution.checked_up_to);
    let mut text = Vec::new();
    if grundy {
        text.push(
            "A sum of heaps is losing exactly when the nim-sum of their Grundy values is 0 \
             (Sprague and Grundy)."
                .into(),
        );
    }
    let subject = if grundy { "Grundy values" } else { "outcomes of single heaps" };
    let period = if grundy { &solution.grundy } else { &solution.outcomes };
    match (period, &solution.proof) {
        (Some(period), Some(proof)) => {
            text.push(format!("The {subject} {}.", repeat(period)));
            text.extend(reason(rules, proof));
        }
        (Some(period), None) => text.push(format!(
            "Up to heap {checked}, the {subject} {}. That this goes on is a conjecture.",
            repeat(period)
        )),
        (None, _) => {
            text.push(format!("The {subject} show no period up to heap {checked}."));
            text.extend(solution.largest.map(|(n, g)| format!("The largest is G({n}) = {g}.")));
        }
    }
    if rules.provable().is_none() {
        text.push(if rules.game.misere && rules.may_split() {
            "No theorem on periods applies to misère play with moves that split a heap.".into()
        } else {
            "No theorem on periods applies: they need moves that do not depend on the heaps' \
             sizes, and these were not shown to be such."
                .into()
        });
    }
    if !grundy {
        text.push("The outcomes of single heaps do not determine those of sums.".into());
    }
    text
}

fn repeat(period: &Period) -> String {
    let Period { preperiod, period, saltus, .. } = period;
    match saltus {
        0 => format!("have period {period} from heap {preperiod} on"),
        _ => format!("satisfy G(n + {period}) = G(n) + {saltus} from heap {preperiod} on"),
    }
}

fn reason(rules: &Rules<'_>, proof: &Proof) -> Vec<String> {
    let &Proof { n0, p, saltus, t, h, .. } = proof;
    let heaps = if h == 1 { "one heap".into() } else { format!("{h} heaps") };
    let what = match (rules.has_grundy_values(), rules.may_split()) {
        (true, _) => "Grundy value",
        (false, true) => "canonical form",
        (false, false) => "outcome",
    };
    let checked = format!(
        "Heap n + {p} has the same {what} as heap n for {n0} <= n < {}, by computation.",
        h * (n0 + p) + t
    );
    let shape = match rules.heaps.moves {
        HeapMoves::Octal(_) => "By the code",
        HeapMoves::Written(_) => "By the form of the rules",
    };
    let independent = format!("{shape}, the moves do not depend on the heap's size");
    match proof.theorem {
        Theorem::GuySmith => vec![
            format!("{independent}; each takes at most {t} and leaves at most {heaps}."),
            checked,
            format!(
                "From there on, every move leaves a heap so large that adding or removing {p} \
                 keeps its {what}. So heaps n and n + {p} have equal options, and the period goes \
                 on for ever (the theorem of Guy and Smith)."
            ),
        ],
        Theorem::RepeatingDigits => vec![
            format!(
                "{independent}; each leaves at most {heaps}, and from {t} on, taking {p} more \
                 allows the same moves."
            ),
            checked,
            format!(
                "From there on, a move from heap n or n + {p} is matched in the other by changing \
                 by {p} the amount taken or the largest heap left, so the period goes on for ever."
            ),
        ],
        Theorem::TakeAnyAmount => vec![
            format!("{independent}; none splits a heap, and any amount from {t} on may be taken."),
            format!(
                "By computation G(n + {p}) = G(n) + {saltus} for {n0} <= n < {}, and the values \
                 that a move can reach below heap {} are those less than {saltus} and those below \
                 heap {n0} raised by {saltus}.",
                n0 + t,
                n0 + p
            ),
            format!(
                "By induction the options of heap n + {p} are then those of heap n raised by \
                 {saltus}, and all smaller numbers, so the pattern goes on for ever."
            ),
        ],
        Theorem::Carries => vec![
            format!("{independent}; each leaves at most {heaps}."),
            format!(
                "An automaton that reads binary digits and tracks the carries checked, for every \
                 heap from {n0} on, that the formula gives the least value that no move reaches."
            ),
            "By induction on the heap, the formula gives the Grundy values.".into(),
        ],
    }
}
