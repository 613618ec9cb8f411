//! What lastmove makes of `games/lists` and `games/starts`: a line for each game, and the totals.
//!
//! Arguments pick games by parts of their names. `--answers` leaves out the formulas.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;
use std::time::{Duration, Instant};

use lastmove::{Bounds, Budget, Count, Game, Item, Position, Solution};
use lastmove_lists::{Limits, sample};
use lastmove_rules::{Cond, Standing};
use serde_json::Value;

type Outcome<T> = Result<T, Box<dyn Error>>;

fn seconds(limit: u64) -> Budget {
    Budget::default().with_time(Duration::from_secs(limit))
}

fn parameters(row: &Value) -> Vec<String> {
    row["for"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(|name| Some(name.as_str()?.to_owned()))
        .collect()
}

/// Whether the counts, cases and outcomes are those expected.
fn answers(game: &Game, row: &Value) -> Outcome<bool> {
    let (mut bounds, budget) = (Bounds::up_to(row["max"].as_u64().ok_or("no max")?), seconds(120));
    let mut found = BTreeMap::new();
    if let Some(outcomes) = row["outcomes"].as_object() {
        let names = parameters(row);
        let is_parameter = game.parameters().iter().any(|own| own.0 == names[0]);
        (bounds.parameter, bounds.of_starts) =
            (is_parameter.then(|| names.join(",")), !is_parameter);
        game.rows(&bounds, false, &budget, |row| {
            let point: Vec<String> =
                row.position.numbers().into_iter().flatten().map(ToString::to_string).collect();
            found.insert(
                point.join(","),
                Value::from(row.outcome.map(|own| own.letter().to_string())),
            );
            Ok(())
        })?;
        return Ok(found.into_iter().collect::<serde_json::Map<_, _>>() == *outcomes);
    }
    bounds.length = row["length"].as_u64().map(|length| length as usize);
    let counts = game.count(&Count::new(bounds), &budget)?.counts;
    let count = |letter: &str| {
        counts
            .iter()
            .find(|own| own.0.letter().to_string() == letter)
            .map_or("0".into(), |own| own.1.to_string())
    };
    let mut is_right = ["P", "N", "D", "L", "R"]
        .iter()
        .all(|&letter| count(letter) == row["counts"][letter].as_u64().unwrap_or(0).to_string());
    for (position, letter) in row["cases"].as_object().into_iter().flatten() {
        is_right &=
            *letter == game.ask(&game.position(position)?, &budget)?.outcome.letter().to_string();
    }
    Ok(is_right)
}

/// Whether two claims agree on many more positions, or starts, than can be solved.
fn agree(game: &Game, names: &[String], claims: [&str; 2]) -> Outcome<bool> {
    let rules = lastmove_rules::Game::parse(game.source())?;
    let read = |text| {
        if names.is_empty() { rules.parse_claim(text) } else { rules.parse_claim_over(names, text) }
    };
    let claims: [Cond; 2] = [read(claims[0])?, read(claims[1])?];
    let (mut random, budget) = (fastrand::Rng::with_seed(7), seconds(60));
    let piles = vec![lastmove_rules::Shape::natural(); game.names().len()];
    for _ in 0..20_000 {
        let limits = Limits { max: 1 << random.u8(1..7), length: random.usize(..10) };
        let values = if names.is_empty() {
            let values =
                sample(rules.lists().map_or(&piles, |own| &own.shapes), limits, &mut random)
                    .ok_or("no sample")?;
            let numbers: Vec<_> = values.iter().flat_map(Item::numbers).cloned().collect();
            let is_absent = match rules.lists() {
                Some(lists) => lists.standing(&values, &budget)? == Standing::Absent,
                None => {
                    game.turn(&Position::Piles(numbers), lastmove::Player::Left, &budget).is_err()
                }
            };
            if is_absent {
                continue;
            }
            values
        } else {
            let least = |name: &String| rules.least(name).cloned().unwrap_or(1.into());
            let values: Vec<_> =
                names.iter().map(|name| least(name) + random.u64(..limits.max)).collect();
            values.into_iter().map(Item::Number).collect()
        };
        let holds = |cond: &Cond| cond.holds_on(&values, Some(400), &budget);
        if let Ok(expected) = holds(&claims[0])
            && holds(&claims[1]).ok() != Some(expected)
        {
            println!("    they differ at {}", Item::written(&values));
            return Ok(false);
        }
    }
    Ok(true)
}

fn solved(game: &Game, names: &[String]) -> Outcome<Solution> {
    let is_parameter =
        names.first().is_some_and(|name| game.parameters().iter().any(|own| own.0 == *name));
    Ok(if is_parameter {
        game.solve_for(&names.join(","), &seconds(20))?
    } else {
        game.solve(&seconds(20))?
    })
}

fn main() -> Outcome<()> {
    let (flags, wanted): (Vec<String>, Vec<String>) =
        std::env::args().skip(1).partition(|own| own.starts_with("--"));
    let mut totals: BTreeMap<String, usize> = BTreeMap::new();
    for (folder, field) in [("lists", "losing"), ("starts", "start_losing")] {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../games").join(folder);
        for line in std::fs::read_to_string(path.join("expected.jsonl"))?.lines() {
            let row: Value = serde_json::from_str(line)?;
            let name = row["name"].as_str().ok_or("no name")?;
            if !wanted.is_empty()
                && !wanted.iter().any(|part| format!("{folder}/{name}").contains(part))
            {
                continue;
            }
            let (text, names) =
                (std::fs::read_to_string(path.join(format!("{name}.game")))?, parameters(&row));
            let began = Instant::now();
            let (verdict, detail) = if flags.iter().any(|flag| flag == "--answers") {
                match Game::parse(&text).map_err(Into::into).and_then(|game| answers(&game, &row)) {
                    Ok(is_right) => (
                        if is_right { "as expected" } else { "NOT as expected" }.to_owned(),
                        String::new(),
                    ),
                    Err(error) => ("FAILED".to_owned(), error.to_string()),
                }
            } else {
                let game = Game::parse(&text)?;
                let solution = solved(&game, &names)?;
                let status = solution
                    .starts
                    .as_ref()
                    .filter(|_| !names.is_empty())
                    .map_or(solution.status, |own| own.status);
                let found = if names.is_empty() { solution.losing } else { solution.start_losing };
                let verdict = match (row[field].as_str(), &found) {
                    (_, None) => "no formula",
                    (None, _) => "a formula, with none to compare",
                    (Some(known), Some(found)) if agree(&game, &names, [known, found])? => "right",
                    _ => "WRONG",
                };
                let group = if row[field].is_null() {
                    "open"
                } else if row["short"] == false {
                    "long"
                } else {
                    "short"
                };
                (format!("{group}: {verdict}, {status:?}"), found.unwrap_or_default())
            };
            println!(
                "{folder}/{name}\t{verdict}\t{:.1} s\t{detail}",
                began.elapsed().as_secs_f64()
            );
            *totals.entry(format!("{folder}, {verdict}")).or_default() += 1;
        }
    }
    totals.iter().for_each(|(group, count)| println!("{count:4}  {group}"));
    Ok(())
}
