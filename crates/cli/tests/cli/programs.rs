//! Exported programs are run, and compared with `ask`. They need `python3` and `c++`.

use std::fs;
use std::process::{Command, Output};
use std::time::Duration;

use lastmove::{BigInt, Bounds, Budget, BuiltIn, Game, Kind, Language, Position, Status};
use serde_json::Value;

use crate::{Desk, repository};

const RUNS: [&[&str]; 2] = [&["python3", "wins.py"], &["./wins"]];

fn compile(desk: &Desk) {
    let flags = ["-std=c++14", "-Wall", "-Werror", "-ftrapv", "wins.cpp", "-o", "wins"];
    let built = Command::new("c++").args(flags).current_dir(desk.path("")).output().unwrap();
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
}

fn feed(desk: &Desk, run: &[&str], input: &str) -> Output {
    fs::write(desk.path("input"), input).unwrap();
    let input = fs::File::open(desk.path("input")).unwrap();
    let program = if run.len() == 1 { desk.path(run[0]) } else { run[0].into() };
    Command::new(program).args(&run[1..]).current_dir(desk.path("")).stdin(input).output().unwrap()
}

fn exported(rules: &str, code: i32) -> Desk {
    let desk = Desk::new().with("a.game", rules);
    for (language, file) in [("python", "wins.py"), ("cpp", "wins.cpp")] {
        desk.run(code, &["export", "a.game", "--to", language, "-o", file, "--time-limit", "10"]);
    }
    compile(&desk);
    desk
}

#[track_caller]
fn assert_prints(desk: &Desk, input: &str, letters: &str) {
    for run in RUNS {
        let output = feed(desk, run, input);
        let printed: String = String::from_utf8_lossy(&output.stdout).lines().collect();
        assert_eq!(printed, letters, "{run:?}: {}", String::from_utf8_lossy(&output.stderr));
    }
}

#[test]
#[ignore = "needs python3 and c++"]
fn cpp_refuses_what_is_beyond_its_range_and_python_takes_it() {
    let desk = exported(BuiltIn::named("wythoff").unwrap().source, 0);
    assert!(
        desk.read("wins.cpp")
            .starts_with("// Proved for all sizes.\n// Exact for numbers up to 10^18.")
    );
    // The Fibonacci numbers F(2k) and F(2k + 1) lose, and F(2k + 1) and F(2k + 2) do not.
    let pairs = "259695496911122585, 420196140727489673\n\n420196140727489673 679891637638612258\n";
    assert_prints(&desk, pairs, "NP");
    for huge in ["1000000000000000001 1", &format!("{} 1", "9".repeat(50))] {
        let refused = feed(&desk, RUNS[1], huge);
        assert!(
            String::from_utf8_lossy(&refused.stderr).contains("range") && refused.stdout.is_empty()
        );
        assert_eq!(feed(&desk, RUNS[0], huge).stdout, b"N\n");
    }
    for run in RUNS {
        for wrong in ["1", "1 2 3", "-1 2", "1.5 2", "a b"] {
            let refused = feed(&desk, run, wrong);
            assert!(!refused.status.success() && refused.stdout.is_empty(), "{run:?} {wrong}");
        }
    }
}

#[test]
#[ignore = "needs python3 and c++"]
fn names_and_labels_stay_text() {
    let rules = "game \"*/ ''' ??/\"\n# why??/ \n# coding: utf-7 \\\npiles int, lambda, größe\n\
                 move \"\u{1b}exit(1) \\ \" (int - 1, lambda, größe)\nmove (int, lambda - 1, größe - 1) # \\";
    assert_prints(&exported(rules, 0), "0 0 0\n1 0 0\n1 1 1\n2 1 5\n", "PNPN");
}

#[test]
#[ignore = "needs python3 and c++"]
fn a_conjecture_says_so_at_its_top() {
    let desk = exported("piles n\nmove n - k for k in 1..n if k <= 3 or odd(popcount(k^2) * k)", 3);
    assert!(desk.read("wins.py").starts_with("# Conjectured"));
    assert_prints(&desk, "4\n5\n", "PN");
}

/// Small positions, and random ones of every size up to `10^digits`, each with a winning move's.
fn cases(game: &Game, digits: u32, heaps: usize) -> Vec<(Position, char)> {
    let budget = Budget::default().with_time(Duration::from_secs(2));
    let (mut random, mut found) = (fastrand::Rng::with_seed(1), Vec::new());
    let mut bounds = Bounds::up_to(if game.kind() == Kind::Lists { 3 } else { 6 });
    bounds.length = (game.kind() == Kind::Lists).then_some(3);
    let listed = game.rows(&bounds, false, &budget, |row| {
        found.extend(row.outcome.map(|outcome| (row.position, outcome.letter())));
        Ok(())
    });
    listed.unwrap();
    random.shuffle(&mut found);
    found.truncate(60);
    let limit = BigInt::from(10).pow(digits);
    let fits = |all: &[BigInt]| {
        (1..=heaps.max(game.names().len())).contains(&all.len()) && all.iter().all(|n| *n <= limit)
    };
    for _ in 0..if game.kind() == Kind::Lists { 0 } else { 60 } {
        let (most, count) =
            (10u64.pow(random.u32(1..=digits)), game.names().len().max(random.usize(1..=heaps)));
        let sizes: Vec<String> = (0..count).map(|_| random.u64(1..=most).to_string()).collect();
        let Ok(answer) = game.position(&sizes.join(",")).and_then(|own| game.ask(&own, &budget))
        else {
            continue;
        };
        let after = answer
            .winning_moves
            .into_iter()
            .map(|own| own.to)
            .find(|own| own.numbers().is_some_and(fits));
        let after = after.and_then(|own| game.ask_outcome(&own, &budget).ok());
        found.extend(after.map(|own| (own.position, own.outcome.letter())));
        found.push((answer.position, answer.outcome.letter()));
    }
    found
}

/// Whether the game has a proved formula for its positions. If so, its programs must agree with `ask`.
fn agrees(path: &str) -> bool {
    let game = Game::parse(&fs::read_to_string(crate::game(path)).unwrap()).unwrap();
    let solution = game.solve(&Budget::default().with_time(Duration::from_secs(4))).ok();
    let Some(solution) =
        solution.filter(|own| own.status == Status::Proved && own.losing.is_some())
    else {
        return false;
    };
    let text = |language| game.program(&solution, language).expect(path).text;
    let (python, cpp) = (text(Language::Python), text(Language::Cpp));
    let digits =
        cpp.split("up to 10^").nth(1).and_then(|rest| rest.split(['.', ',']).next()?.parse().ok());
    let cases = cases(&game, digits.unwrap(), if python.contains("def wins(*") { 3 } else { 1 });
    println!("{path}: {} positions, to 10^{}", cases.len(), digits.unwrap());
    assert!(cases.len() >= 5 && (game.kind() == Kind::Lists || digits >= Some(18)));
    let desk = Desk::new().with("wins.py", python).with("wins.cpp", cpp);
    compile(&desk);
    let input: String = cases.iter().map(|case| case.0.to_string() + "\n").collect();
    assert_prints(&desk, &input, &cases.iter().map(|case| case.1).collect::<String>());
    true
}

#[test]
#[ignore = "needs python3 and c++, and takes minutes"]
fn posted_theorems_agree_with_ask() {
    let expected = fs::read_to_string(repository("games/posted/expected.jsonl")).unwrap();
    let games = expected.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let games = games.filter(|own| own["kind"] != "board" && own["kind"] != "open");
    let agreeing = games.filter(|own| agrees(&format!("posted/{}", own["name"].as_str().unwrap())));
    assert!(agreeing.count() >= 40);
}

#[test]
#[ignore = "needs python3 and c++"]
fn theorems_on_bags_rows_and_rings_agree_with_ask() {
    let games = "greedy-nim nim-on-any-number-of-piles one-or-one-from-all not-the-pile-just-used \
                 only-the-front-pile remove-a-head-flip-its-neighbours beat-the-last-card";
    assert!(games.split(' ').filter(|name| agrees(&format!("lists/{name}"))).count() >= 5);
}
