//! The fields `cases` and `proof` as a user's program reads them, and the order of a solution.

use lastmove_rules::{Budget, Game, parse_condition};
use num_bigint::BigInt;
use serde_json::Value;

use crate::{Desk, game, json};

const READABLE: [&str; 14] = [
    "cards",
    "eat-and-split",
    "last-stone-split",
    "take-1-2-3",
    "take-and-move",
    "two-pile-nim",
    "wythoff",
    "posted/at-most-half-misere",
    "posted/even-total-for-alice",
    "posted/nim-distinct-piles",
    "posted/nim-with-trapdoors",
    "posted/one-bean-or-a-whole-small-heap",
    "posted/take-2-or-4-versus-1-or-3",
    "posted/take-up-to-twice-the-last-amount",
];

pub fn steps(proof: &Value) -> Vec<&Value> {
    proof
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|own| [vec![own], steps(&own["steps"])].concat())
        .collect()
}

fn texts(list: &Value) -> Vec<String> {
    list.as_array().unwrap().iter().map(|own| own.as_str().unwrap().to_owned()).collect()
}

#[test]
fn proofs_are_short_and_their_claims_hold_as_printed() {
    let (budget, mut rng) = (Budget::default(), fastrand::Rng::with_seed(1));
    for name in READABLE {
        let solution =
            json(0, &["solve", &if name.contains('/') { game(name) } else { name.to_owned() }]);
        let steps = steps(&solution["proof"]);
        let words: usize =
            steps.iter().map(|own| own["text"].as_str().unwrap().split_whitespace().count()).sum();
        assert!(
            (50..=700).contains(&words) && steps.iter().all(|own| own["by"] != "computer"),
            "{name}: {words}"
        );
        assert!(solution["cases"].is_array(), "{name}");
        for step in steps.iter().filter(|own| own["claim"].is_string()) {
            let variables = texts(&step["variables"]);
            let claim = parse_condition(&variables, step["claim"].as_str().unwrap()).unwrap();
            for most in [4, 9, 40].repeat(100) {
                let values: Vec<BigInt> = variables.iter().map(|_| rng.u8(..most).into()).collect();
                assert_eq!(
                    claim.holds(&values, &budget).ok(),
                    Some(true),
                    "{name}: {step} at {values:?}"
                );
            }
        }
    }
}

#[test]
fn the_printed_cases_of_wythoffs_game_win() {
    let (solution, budget) = (json(0, &["solve", "wythoff"]), Budget::default());
    let rules = Game::parse("piles m, n").unwrap();
    let holds = |text: &Value, at: &[BigInt]| {
        rules.parse_claim(text.as_str().unwrap()).unwrap().holds(at, &budget).unwrap()
    };
    for at in (0..900)
        .map(|own| [own / 30, own % 30].map(BigInt::from))
        .filter(|own| !holds(&solution["losing"], own))
    {
        let case = solution["cases"]
            .as_array()
            .unwrap()
            .iter()
            .find(|own| holds(&own["when"], &at))
            .unwrap();
        let to: Vec<BigInt> = texts(&case["to"])
            .iter()
            .map(|own| rules.parse_expr(own).unwrap().eval(&at, &budget).unwrap().floor())
            .collect();
        let taken = [&at[0] - &to[0], &at[1] - &to[1]];
        assert!(
            holds(&solution["losing"], &to)
                && taken.iter().all(|own| *own >= 0.into())
                && (taken[0] == taken[1] || taken.contains(&0.into()))
        );
    }
}

#[test]
fn a_long_proof_waits_for_verbose() {
    let (desk, file) = (Desk::new(), game("posted/silver-dollar-three-coins"));
    let [brief, whole] =
        [&[][..], &["--verbose"]].map(|flag| desk.run(0, &[&["solve", &file], flag].concat()).out);
    assert!(
        brief.contains("`--verbose`")
            && !brief.contains("No move leads")
            && whole.contains("No move leads")
    );
}

#[test]
fn the_start_leads_and_powers_are_spelled_out() {
    let desk =
        Desk::new().with("g.game", "piles n\nmove n - k for k in 1..n if 2k <= n + 1\nstart 100");
    let out = desk.run(0, &["solve", "g.game"]).out;
    assert!(
        out.starts_with("From the start, 100, the first player wins.")
            && out.contains("n = 2^k - 2"),
        "{out}"
    );
}

#[test]
fn a_report_is_in_the_order_of_a_solution() {
    let desk = Desk::new();
    for name in ["wythoff", "no-black-square"] {
        desk.run(0, &["report", name, "-o", "r.md"]);
        let report = desk.read("r.md");
        let headings: Vec<&str> =
            report.lines().filter_map(|own| own.strip_prefix("## ")).collect();
        assert_eq!(headings[1..6], ["Answer", "Small cases", "Strategy", "Proof", "A game"]);
    }
}

#[test]
fn pairings_have_names_and_small_pieces_have_tables() {
    let cram = json(0, &["solve", &game("posted/cram"), "--set", "rows=4", "--set", "n=6"]);
    assert!(cram["strategy"].as_str().unwrap().contains("reflect in the centre"));
    for solution in [cram, json(0, &["solve", "no-black-square"])] {
        assert!(steps(&solution["proof"]).iter().all(|own| own["by"] != "computer"));
    }
    // Only the answer to a start by Vertical needs a piece that is too large for a table.
    let domineering = json(0, &["solve", "domineering"]);
    let grounds =
        |by: &str| steps(&domineering["proof"]).iter().filter(|own| own["by"] == by).count();
    assert_eq!([grounds("small cases"), grounds("computer")], [1, 1]);
}

#[test]
fn moores_nim_has_a_formula() {
    let rules = "piles a, b, c, d\nsymmetric\nmove (a - i, b - j, c, d) for i in 0..a, j in 0..b if i + j > 0";
    assert!(
        Desk::new().with("g.game", rules).json(0, &["solve", "g.game"])["losing"]
            .as_str()
            .unwrap()
            .contains("bitor")
    );
}
