//! Prints the tables of docs/performance.md. `benchmarks/run` starts it, at the repository's root.

mod measure;
mod peers;

use measure::{medians, run};
use peers::{count, loops, peers, text, threads};
use serde_json::Value;

const FOUNDING: &str =
    "wythoff cards take-and-move take-1-2-3 eat-and-split two-pile-nim last-stone-split";

/// Each workload at one size, and with about ten times as many positions; Wythoff by its side.
fn growth(runs: usize) {
    let wythoff = |max| format!("lastmove count wythoff --max {max} --method table --json");
    let sizes = [
        ("wythoff", [100_000, 1_000_000]),
        ("three-pile-wythoff", [928, 2000]),
        ("subtract-a-square", [2_000_000, 20_000_000]),
        ("take-a-common-divisor", [1500, 4743]),
        ("wythoff-grundy", [4000, 12_649]),
        ("octal-0.161", [104_857, 1_048_575]),
    ];
    println!("| game | max | s | MB | max | s | MB |\n|---|---|---|---|---|---|---|");
    for (game, maxes) in sizes {
        let lines =
            maxes.map(|max| if game == "wythoff" { wythoff(max) } else { count(game, max) });
        let measured = medians([&lines[0], &lines[1]], runs);
        let cells = maxes
            .iter()
            .zip(measured)
            .map(|(max, run)| format!("{max} | {:.3} | {:.0}", run.seconds, run.megabytes));
        println!("| {game} | {} |", cells.collect::<Vec<_>>().join(" | "));
    }
    println!(
        "\n| lists | positions | s | MB | positions | s | MB |\n|---|---|---|---|---|---|---|"
    );
    let ask = |game: &str, position: String| {
        format!("lastmove ask games/lists/{game}.game {position} --outcome-only --json")
    };
    let sum =
        |piles: u64| ask("one-to-three-from-any-heap", format!("[x%99+1 for x in 1..{piles}]"));
    let search = |stones: u64| ask("not-the-pile-just-used", format!("([{stones}],{stones})"));
    for (work, sizes, lines) in [
        ("a sum, by its piles", [100_000, 1_000_000], [100_000, 1_000_000].map(sum)),
        ("a search", [1_000_000, 10_000_000], [500_000, 5_000_000].map(search)),
    ] {
        let measured = sizes.iter().zip(medians([&lines[0], &lines[1]], runs));
        let cells = measured
            .map(|(size, run)| format!("{size} | {:.3} | {:.0}", run.seconds, run.megabytes));
        println!("| {work} | {} |", cells.collect::<Vec<_>>().join(" | "));
    }
}

fn solve(runs: usize) {
    println!("| `solve` | ms | MB |\n|---|---|---|");
    for game in FOUNDING.split(' ') {
        let [run] = medians([&format!("lastmove solve {game}")], runs);
        println!("| {game} | {:.1} | {:.0} |", 1000.0 * run.seconds, run.megabytes);
    }
}

/// The same games in the page that needs no server.
fn page(runs: usize) {
    let script = format!(
        "bash .ci/web-tools >&2 && crates/wasm/site target/site/page >&2 && \
         SITE=target/site/page node crates/cli/web/test/benchmark.js {runs} {FOUNDING}"
    );
    let status = std::process::Command::new("bash").args(["-c", &script]).status();
    assert!(status.expect("bash").success(), "the page was not measured");
}

/// The published periods that take longest, found, proved, and checked by `verify`.
fn periods(_: usize) {
    let folder = std::env::temp_dir().join(format!("lastmove-periods-{}", std::process::id()));
    std::fs::create_dir_all(&folder).expect("a temporary folder");
    let [rules, proof] = ["octal.game", "proof.json"].map(|name| folder.join(name));
    println!("| octal game | preperiod | period | `solve`, s | MB | `verify`, s |");
    println!("|---|---|---|---|---|---|");
    for (code, published) in [
        ("0.16", [105_351, 149_459]),
        ("0.56", [326_640, 144]),
        ("0.127", [46_578, 4]),
        ("0.376", [2_268_248, 4]),
        ("0.354", [10_061_916, 1180]),
    ] {
        std::fs::write(&rules, format!("octal {code}")).expect("a temporary file");
        let (rules, proof, limit) = (rules.display(), proof.display(), "--time-limit 900");
        let solved = run(&format!("lastmove solve {rules} --json --certificate {proof} {limit}"));
        let answer: Value = serde_json::from_str(&solved.output).expect("JSON");
        let found = ["preperiod", "period"].map(|field| text(&answer[field]));
        assert_eq!(found, published.map(|n: u64| n.to_string()), "{code}");
        let verified = run(&format!("lastmove verify {proof} {limit}"));
        println!(
            "| {code} | {} | {:.2} | {:.0} | {:.2} |",
            found.join(" | "),
            solved.seconds,
            solved.megabytes,
            verified.seconds
        );
    }
    std::fs::remove_dir_all(folder).expect("a temporary folder");
}

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    let runs = arguments.iter().skip_while(|argument| *argument != "--runs").nth(1);
    let runs = runs.map_or(3, |runs| runs.parse().expect("a number of runs"));
    let tables = [
        ("peers", peers as fn(usize)),
        ("loops", loops),
        ("threads", threads),
        ("growth", growth),
        ("solve", solve),
        ("page", page),
        ("periods", periods),
    ];
    let named = |name: &str| arguments.iter().any(|argument| argument == name);
    let all = !tables.iter().any(|(name, _)| named(name));
    for (_, table) in tables.into_iter().filter(|(name, _)| all || named(name)) {
        table(runs);
        println!();
    }
}
