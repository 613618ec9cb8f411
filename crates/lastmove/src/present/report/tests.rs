use std::time::Duration;

use super::*;
use crate::present::draw::escape::Aliases;
use crate::present::{Writer, rules};

fn report(rules: &str, seconds: u64) -> Report {
    let game = Game::parse(rules).unwrap();
    let solution = game.solve(&Budget::default().with_time(Duration::from_secs(seconds))).unwrap();
    game.report(&solution, &Budget::default()).unwrap()
}

#[test]
fn formulas_keep_their_meaning() {
    let game = Game::parse("piles m, n\nmove (m - 1, n)").unwrap();
    for (claim, words) in [
        ("m - (n - 1) == 2(m + n)", "m − (n − 1) = 2 · (m + n)"),
        ("(m + n) % 3 != m + n % 3", "(m + n) mod 3 ≠ m + (n mod 3)"),
        ("m / (2n) < m / 2 * n", "m/(2n) < m/2 · n"),
        ("(m xor n) + 1 == m xor (n + 1)", "(m ⊕ n) + 1 = m ⊕ (n + 1)"),
        ("(-m)^2 >= 2^(n + 1)", "(−m)⁽2⁾ ≥ 2⁽n + 1⁾"),
        ("even(m) and (odd(n) or m > 3)", "m is even and (n is odd or m > 3)"),
        ("not 3 divides m or n not in {1, 2}", "3 does not divide m or n ∉ {1, 2}"),
        ("not (m < 1 and n < 1)", "not (m < 1 and n < 1)"),
        ("m / 2 in 1..n", "m/2 is an integer with 1 ≤ m/2 ≤ n"),
        ("exists k: m == floor(k * phi)", "for some integer k ≥ 0, m = ⌊kφ⌋"),
        (
            "(forall k in 1..n: m != k) or m == 1",
            "(for every integer k with 1 ≤ k ≤ n, m ≠ k) or m = 1",
        ),
    ] {
        let cond = game.rules().parse_claim(claim).unwrap();
        assert_eq!(Writer::report(&game).scope(game.names()).cond(&cond).flat(), words);
    }
}

#[test]
fn a_report_has_rules_answer_cases_strategy_and_proof() {
    let text = report(crate::BuiltIn::named("last-stone-split").unwrap().source, 60).to_markdown();
    let headings: Vec<_> = text.lines().filter_map(|line| line.strip_prefix("## ")).collect();
    assert_eq!(headings[..5], ["The rules", "Answer", "Small cases", "Strategy", "Proof"]);
    for words in [
        "in which a ≥ 1 and b ≥ 1.",
        "go to (k, a − k), where 1 ≤ k ≤ a − 1.",
        "the player who has just moved loses if a = 1 or b = 1.",
        "\n  2    . P P . . . P P . . .",
        "> Proved for all a, b",
        "keeps to the strategy:\n\n- First: ",
    ] {
        assert!(text.contains(words), "{words} is not in {text}");
    }
}

#[test]
fn a_family_of_boards_is_described_by_its_parameter() {
    let game = Game::built_in("domineering").unwrap();
    let first = |varied| format!("{:?}", rules::blocks(&game, varied)[0]);
    assert!(first(None).contains("2 × 2011") && first(Some("n")).contains("2 × n"));
}

#[test]
fn nothing_is_called_a_theorem_without_a_proof() {
    let text = report("piles n\nmove n - k^2 for k in 1..sqrt(n)", 1).to_markdown();
    assert!(text.contains("## What is known") && text.contains("There is no theorem"), "{text}");
    assert!(!text.contains("## Answer") && !text.contains("## Proof") && !text.contains("Proved"));
}

#[test]
fn hostile_words_stay_words_in_every_format() {
    let words = "=1+1 <script> \\input{x} 100% $^^5c [a](b) ``` \u{1b}[31m\u{202e} игра 石";
    for rest in [
        "piles n\nmove \"@\" n - 1",
        "heap n\nmove \"@\" (n - 1)",
        "board 1 x 3\nmove \"@\" \"..\" -> \"<%\"",
    ] {
        let rules =
            format!("game \"{words}\"\n{}\n# </pre> \\end{{document}}", rest.replace('@', words));
        let report = report(&rules, 60);
        let (html, markdown, latex) = (report.to_html(), report.to_markdown(), report.to_latex());
        assert!(![&html, &markdown, &latex].iter().any(|text| text.contains(['\x1b', '\u{202e}'])));

        assert!(
            html.contains("<h1>=1+1 &lt;script&gt; \\input{x} 100%") && !html.contains("<script")
        );
        assert_eq!(html.matches("</pre>").count(), html.matches("<pre>").count());

        assert!(latex.is_ascii() && latex.contains("igra"));
        assert!(
            !latex.contains("\\input")
                && !latex.contains("^^")
                && !latex.replace("\\%", "").contains('%')
        );
        assert_eq!(latex.matches("\\end{document}").count(), 1);

        let (prose, listing) = markdown.split_once("\n````text\n").unwrap();
        assert!(
            prose.starts_with("# =1+1 \\<script\\> \\\\input{x} 100% \\$^^5c \\[a\\](b) \\`\\`\\`")
        );
        assert!(prose.contains("\n- \\=1+1 \\<script") && !prose.contains("<script>"));
        assert!(listing.ends_with("\\end{document}\n````\n"));
    }
}

#[test]
fn names_in_other_scripts_stay_apart_in_latex() {
    let latex = report(
        "piles 石, 十\nmove (石 - k, 十) for k in 1..石\nmove (石, 十 - k) for k in 1..十",
        60,
    )
    .to_latex();
    assert!(latex.contains("\\mbox{Shi2} = \\mbox{Shi1}"), "{latex}");
    assert!(latex.split("Shi").skip(1).all(|after| after.starts_with(['1', '2'])), "{latex}");
    let aliases = Aliases::new(["а a a1 é e"], crate::present::draw::escape::latex);
    assert_eq!(aliases.apply("а + a + a1 + é"), "a2 + a + a1 + é");
}

#[test]
fn a_long_number_can_break_in_latex() {
    let latex = report("piles n\nmove n - k for k in 1..3\nstart 10^300 + 1", 60).to_latex();
    let longest = latex.split(|c: char| !c.is_ascii_digit()).map(str::len).max();
    assert_eq!(longest, Some(20));
}
