//! Exported programs are run, and compared with `ask`. They need `python3` and `c++`.

use std::fs;
use std::process::{Command, Output};
use std::time::Duration;

use lastmove::{BigInt, Bounds, Budget, BuiltIn, Game, Kind, Language, Position, Status};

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
    let rules = "game \"*/ ''' ??/\"\n# coding: utf-7 \\\npiles int, lambda, größe\n\
                 move \"\u{2028}exit(1) \\ \" (int - 1, lambda, größe)\nmove (int, lambda - 1, größe - 1) # \\";
    assert_prints(&exported(rules, 0), "0 0 0\n1 0 0\n1 1 1\n2 1 5\n", "PNPN");
}

#[test]
#[ignore = "needs python3 and c++"]
fn a_conjecture_says_so_at_its_top() {
    let desk = exported("piles n\nmove n - k for k in 1..n if k <= 3 or odd(popcount(k^2) * k)", 3);
    assert!(desk.read("wins.py").starts_with("# Conjectured"));
    assert_prints(&desk, "4\n5\n", "PN");
}

/// Small positions, and random ones of every size up to `10^digits`, with where they win to.
fn positions(game: &Game, digits: u32, budget: &Budget) -> Vec<Position> {
    let (mut random, mut found) = (fastrand::Rng::with_seed(1), Vec::new());
    let mut bounds = Bounds::up_to(if game.kind() == Kind::Lists { 3 } else { 6 });
    bounds.length = (game.kind() == Kind::Lists).then_some(3);
    let listed = game.rows(&bounds, false, budget, |row| {
        found.push(row.position);
        Ok(())
    });
    listed.unwrap();
    random.shuffle(&mut found);
    found.truncate(60);
    for _ in 0..if game.kind() == Kind::Lists { 0 } else { 60 } {
        let most = 10u64.pow(random.u32(1..=digits));
        let count =
            if game.kind() == Kind::Heaps { random.usize(1..4) } else { game.names().len() };
        let sizes: Vec<String> = (0..count).map(|_| random.u64(1..=most).to_string()).collect();
        let Ok(position) = game.position(&sizes.join(",")) else { continue };
        let moves = game.ask(&position, budget).map(|own| own.winning_moves).unwrap_or_default();
        let limit = BigInt::from(10).pow(digits);
        let fits = |own: &Position| {
            own.numbers().is_some_and(|all| !all.is_empty() && all.iter().all(|n| *n <= limit))
        };
        found.extend(moves.into_iter().take(1).map(|own| own.to).chain([position]).filter(fits));
    }
    found
}

/// Whether the game has a proved formula for its positions. If so, its programs must agree with `ask`.
fn agrees(name: &str, game: &Game) -> bool {
    let budget = || Budget::default().with_time(Duration::from_secs(5));
    let Ok(solution) = game.solve(&budget()) else { return false };
    if solution.status != Status::Proved || solution.losing.is_none() || game.kind() == Kind::Board
    {
        return false;
    }
    let text = |language| {
        game.program(&solution, language).unwrap_or_else(|why| panic!("{name}: {why}")).text
    };
    let cpp = text(Language::Cpp);
    let digits =
        cpp.split("up to 10^").nth(1).and_then(|rest| rest.split(['.', ',']).next()?.parse().ok());
    let desk = Desk::new().with("wins.py", text(Language::Python)).with("wins.cpp", &cpp);
    let asked =
        |own: Position| Some((game.ask_outcome(&own, &budget()).ok()?.outcome.letter(), own));
    let cases: Vec<_> =
        positions(game, digits.unwrap(), &budget()).into_iter().filter_map(asked).collect();
    println!("{name}: {} positions, to 10^{}", cases.len(), digits.unwrap());
    assert!(cases.len() >= 5);
    compile(&desk);
    let input: String = cases.iter().map(|case| case.1.to_string() + "\n").collect();
    assert_prints(&desk, &input, &cases.iter().map(|case| case.0).collect::<String>());
    true
}

fn agreeing(folder: &str) -> usize {
    let paths = fs::read_dir(repository(folder)).unwrap().map(|entry| entry.unwrap().path());
    let games = paths.filter(|path| path.extension().is_some_and(|own| own == "game"));
    let verdicts: Vec<_> = games
        .map(|path| {
            let game = Game::parse(&fs::read_to_string(&path).unwrap()).unwrap();
            std::thread::spawn(move || agrees(&path.file_stem().unwrap().to_string_lossy(), &game))
                .join()
        })
        .collect();
    verdicts.into_iter().map(Result::unwrap).filter(|&agrees| agrees).count()
}

#[test]
#[ignore = "needs python3 and c++, and takes minutes"]
fn posted_theorems_agree_with_ask() {
    assert!(agreeing("games/posted") >= 45);
}

#[test]
#[ignore = "needs python3 and c++, and takes minutes"]
fn theorems_on_lists_agree_with_ask() {
    assert!(agreeing("games/lists") >= 8);
}
