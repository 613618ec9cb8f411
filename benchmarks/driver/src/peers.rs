//! lastmove on one thread against other programs, and against itself on two.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::measure::{medians, run};

const CRAM: &str = "lastmove ask cram --set rows=5 --set n=8 --time-limit 600 --json";

/// One row of the comparison with a peer.
struct Match {
    work: String,
    peer: String,
    ours: String,
    theirs: String,
    /// Our answer and theirs, in one form.
    answers: fn(&Value, &str) -> [String; 2],
    at_most: f64,
}

pub fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn counts_by_value(answer: &Value) -> BTreeMap<u64, u64> {
    let pairs = answer["grundy"].as_object().into_iter().flatten();
    let pairs =
        pairs.filter_map(|(value, count)| Some((value.parse().ok()?, text(count).parse().ok()?)));
    pairs.filter(|&(_, count)| count > 0).collect()
}

pub fn count(game: &str, max: u64) -> String {
    let grundy =
        if game.ends_with("-grundy") || game.starts_with("octal") { " --grundy" } else { "" };
    format!("lastmove count games/speed/{game}.game --max {max} --method table --json{grundy}")
}

/// `source` is a file of `benchmarks/baseline`.
fn against_c(source: &str, game: &str, max: u64) -> Match {
    let (program, _) = source.split_once('.').expect("a file name");
    let losing =
        |ours: &Value, theirs: &str| [text(&ours["counts"]["P"]), theirs.trim().to_owned()];
    let sum = |ours: &Value, theirs: &str| {
        let sum: u64 = counts_by_value(ours).iter().map(|(value, count)| value * count).sum();
        [sum.to_string(), theirs.trim().to_owned()]
    };
    Match {
        work: format!("{game} to {max}"),
        peer: source.to_owned(),
        ours: count(game, max),
        theirs: format!("{program} {game} {max}"),
        answers: if game.ends_with("-grundy") { sum } else { losing },
        at_most: 1.0,
    }
}

/// ogsolve is timed with whichever of its methods is fastest on an eighth of the work.
fn against_ogsolve(code: &str) -> Match {
    let max = (1 << 20) - 1;
    let line = |method: &str, max: u64| format!("ogsolve -m {method} -n {max} -s {code}");
    let timed =
        ["rc", "rcs", "rc2", "rc2s"].map(|method| (run(&line(method, max / 8)).seconds, method));
    let (_, method) = timed.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).expect("four methods");
    let histograms = |ours: &Value, theirs: &str| {
        let pair = |word: &str| {
            // Some methods count even and odd heaps apart, as `value:even+odd`.
            let (value, counts) = word.split_once(':')?;
            let count = counts.split('+').map(str::parse::<u64>).sum::<Result<u64, _>>().ok()?;
            Some((value.parse().ok()?, count)).filter(|_| count > 0)
        };
        let theirs: BTreeMap<u64, u64> = theirs.split_whitespace().filter_map(pair).collect();
        [counts_by_value(ours), theirs].map(|counts| format!("{counts:?}"))
    };
    Match {
        work: format!("2^20 Grundy values of {code}"),
        peer: format!("ogsolve -m {method}"),
        ours: count(&format!("octal-{code}"), max),
        theirs: line(method, max),
        answers: histograms,
        at_most: 1.0 / 3.0,
    }
}

fn against_cgt(rows: u32, columns: u32) -> Match {
    Match {
        work: format!("the value of Domineering {rows}x{columns}"),
        peer: "cgt".to_owned(),
        ours: format!("lastmove ask domineering --set rows={rows} --set n={columns} --json"),
        theirs: format!("cgt-domineering {rows} {columns}"),
        answers: |ours, theirs| {
            [&text(&ours["value"]), theirs].map(|value| value.split_whitespace().collect())
        },
        at_most: 0.1,
    }
}

fn clobber(rows: u32, columns: u32) -> String {
    format!(
        "ask games/speed/clobber.game --set rows={rows} --set n={columns} --time-limit 600 --json"
    )
}

fn against_release(rows: u32, columns: u32) -> Match {
    Match {
        work: format!("the outcome of Clobber {rows}x{columns}"),
        peer: "lastmove at 9d8b959".to_owned(),
        ours: format!("lastmove {} --outcome-only", clobber(rows, columns)),
        theirs: format!("lastmove-9d8b959 {} --threads 1", clobber(rows, columns)),
        answers: |ours, theirs| {
            let theirs: Value = serde_json::from_str(theirs).expect("JSON");
            [ours, &theirs].map(|answer| text(&answer["outcome"]))
        },
        at_most: 0.3,
    }
}

pub fn peers(runs: usize) {
    let mut matches = vec![
        against_c("expert.c", "three-pile-wythoff", 2000),
        against_c("expert.c", "subtract-a-square", 20_000_000),
        against_c("expert.c", "take-a-common-divisor", 1500),
        against_c("expert.c", "wythoff-grundy", 4000),
    ];
    matches.extend(["0.161", "0.6"].map(against_ogsolve));
    matches.extend([against_cgt(5, 5), against_cgt(2, 16)]);
    matches.push(Match {
        work: "the Grundy value of Cram 5x8".to_owned(),
        peer: "igsolve".to_owned(),
        ours: CRAM.to_owned(),
        theirs: "igsolve cram -r 5 -c 8".to_owned(),
        answers: |ours, theirs| {
            let nimber =
                theirs.lines().find_map(|line| line.strip_prefix("Nimber of initial position: "));
            [text(&ours["grundy"]), nimber.unwrap_or_default().to_owned()]
        },
        at_most: 0.7,
    });
    matches.push(Match {
        work: "`solve take-and-move`".to_owned(),
        peer: "MONA, given the answer".to_owned(),
        ours: "lastmove solve take-and-move --json".to_owned(),
        theirs: "mona -q benchmarks/baseline/take-and-move.mona".to_owned(),
        answers: |ours, theirs| {
            let given = if theirs.contains("Formula is valid") {
                "proved: abs(a - b) <= 1"
            } else {
                theirs
            };
            [format!("{}: {}", text(&ours["status"]), text(&ours["losing"])), given.to_owned()]
        },
        at_most: 5.0,
    });

    matches.extend([against_release(1, 38), against_release(4, 5)]);
    print(matches, runs);
}

/// The loops that a user would write.
pub fn loops(runs: usize) {
    let plain = [
        ("take-a-digit", 50_000_000),
        ("guarded-steps", 6000),
        ("own-pile-steps", 6000),
        ("euclid", 5000),
        ("misere-squares", 2_000_000),
        ("middle-splits", 60_000),
    ];
    let shapes = [
        ("pour-or-take", 2000),
        ("clock-faces", 1999),
        ("circular-nim-6-4", 9),
        ("five-neighbours", 31),
        ("queen-against-rook", 1200),
        ("divide-or-take-a-prime", 2_000_000),
        ("count-up", 20_000_000),
        ("guarded-splits", 30_000),
        ("bounded-by-the-other-grundy", 1500),
    ];
    let of_lists = |source: &str, game: &str, max: u64, length: u32| {
        let row = against_c(source, game, max);
        let (work, ours) =
            (format!("{}, {length} long", row.work), format!("{} --length {length}", row.ours));
        Match { work, ours, ..row }
    };
    let starts = Match {
        ours:
            "lastmove count games/speed/erase-divisors.game --for n --max 30 --method table --json"
                .to_owned(),
        ..against_c("plain.cpp", "erase-divisors", 30)
    };
    let lists = [starts, of_lists("plain.cpp", "two-piles-at-once", 25, 6)];
    let shapes = shapes.map(|(game, max)| against_c("shapes.cpp", game, max));
    let shapes = shapes.into_iter().chain([of_lists("shapes.cpp", "flip-in-a-row", 2, 13)]);
    let mut matches = Vec::from(plain.map(|(game, max)| against_c("plain.cpp", game, max)));
    matches.extend(lists.map(|row| Match { at_most: 0.5, ..row }));
    matches.extend(shapes.map(|row| Match { at_most: 1.5, ..row }));
    print(matches, runs);
}

pub fn threads(runs: usize) {
    let works = [
        ("euclid to 10000", count("euclid", 10_000)),
        ("five-neighbours to 39", count("five-neighbours", 39)),
        ("Clobber 1x38", format!("lastmove {} --outcome-only", clobber(1, 38))),
        ("Cram 5x8", CRAM.to_owned()),
        ("two-piles-at-once to 25, 6 long", count("two-piles-at-once", 25) + " --length 6"),
    ];
    println!("| work | one thread, s | two, s | speed-up |\n|---|---|---|---|");
    for (work, line) in works {
        let lines = [1, 2].map(|threads| format!("{line} --threads {threads}"));
        let [one, two] = medians([&lines[0], &lines[1]], runs);
        assert_eq!(one.output, two.output, "{work}");
        println!(
            "| {work} | {:.3} | {:.3} | {:.2} |",
            one.seconds,
            two.seconds,
            one.seconds / two.seconds
        );
    }
}

fn print(matches: Vec<Match>, runs: usize) {
    println!("| work | peer | ours, s | theirs, s | ratio | at most | ours, MB | theirs, MB | |");
    println!("|---|---|---|---|---|---|---|---|---|");
    for Match { work, peer, ours, theirs, answers, at_most } in matches {
        let [ours, theirs] = medians([&format!("{ours} --threads 1"), &theirs], runs);
        let [mine, other] =
            answers(&serde_json::from_str(&ours.output).expect("JSON"), &theirs.output);
        let ratio = ours.seconds / theirs.seconds;
        let verdict = match () {
            () if mine != other => format!("the answers differ: {mine:.80} and {other:.80}"),
            () if ratio > at_most => "too slow".to_owned(),
            () if ours.megabytes > (4.0 * theirs.megabytes).max(64.0) => "too large".to_owned(),
            () => "met".to_owned(),
        };
        println!(
            "| {work} | {peer} | {:.3} | {:.3} | {ratio:.3} | {at_most:.2} | {:.0} | {:.0} | {verdict} |",
            ours.seconds, theirs.seconds, ours.megabytes, theirs.megabytes
        );
    }
}
