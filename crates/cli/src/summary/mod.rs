//! `lastmove summary`: what the files of a sweep say, taken together.

mod fit;
mod general;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::path::PathBuf;

use lastmove::{BigInt, Diagnostic};
use serde::Serialize;

use self::general::General;
use crate::failure::{self, Exit, Failure};
use crate::output;
use crate::session::{self, Session};
use crate::sweep::record::{self, Record, Set};

/// The statuses, the best first.
const STATUSES: [&str; 5] = ["proved", "conjectured", "unknown", "error", "pending"];

/// How many members of a group the text names.
const NAMED: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Text,
    Csv,
    Json,
}

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  lastmove summary take.jsonl\n  lastmove summary part-*.jsonl --format csv -o all.csv"
)]
pub struct Args {
    /// Files that `sweep` wrote, all from the same rules
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// What to write; CSV has a row for each member [default: by the ending of the file's name, or text]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<Format>,
    /// How many answers and hard members to list
    #[arg(long, value_name = "N", default_value = "10")]
    top: usize,
    /// Write to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Serialize)]
struct Summary<'a> {
    members: usize,
    counts: BTreeMap<String, usize>,
    /// How many of the proved members have a formula for their losing positions.
    with_formula: usize,
    general: Option<General>,
    groups: Vec<Group<'a>>,
    hardest: Vec<Hard<'a>>,
}

/// The members whose answers read the same.
#[derive(Serialize)]
struct Group<'a> {
    status: &'a str,
    answer: String,
    members: Vec<&'a Set>,
}

#[derive(Serialize)]
struct Hard<'a> {
    set: &'a Set,
    status: &'a str,
    seconds: f64,
    states: Option<u64>,
}

fn standing(status: &str) -> usize {
    STATUSES.iter().position(|known| *known == status).unwrap_or(STATUSES.len())
}

/// "9 members: 8 proved, 1 unknown."
pub fn tally(counts: &BTreeMap<String, usize>) -> String {
    let mut parts: Vec<_> = counts.iter().collect();
    parts.sort_by_key(|part| standing(part.0));
    let parts: Vec<String> =
        parts.iter().map(|(status, count)| format!("{count} {status}")).collect();
    match counts.values().sum() {
        0 => "No members.".into(),
        1 => format!("1 member: {}.", parts.join(", ")),
        members => format!("{members} members: {}.", parts.join(", ")),
    }
}

/// The members of all files, in the order of their parameters. One that is there twice counts
/// once, with its best status.
fn read(files: &[PathBuf], session: &Session) -> Result<Vec<Record>, Failure> {
    let (mut members, mut first): (BTreeMap<Set, Record>, _) = (BTreeMap::new(), None);
    for path in files {
        let bytes = session::read(path, session.memory() / 4)?;
        let (records, torn) = record::parse(&bytes, path)?;
        if torn {
            failure::warn(
                &Diagnostic::new(format!(
                    "the last line of {} is unfinished, and is left out",
                    path.display()
                )),
                None,
            );
        }
        for record in records {
            let (rules, origin) = first.get_or_insert((record.rules.clone(), path));
            if *rules != record.rules {
                let mixed = format!(
                    "{} has results from other rules than the first line of {}",
                    path.display(),
                    origin.display()
                );
                return Err(Diagnostic::new(mixed).help("summarise each family by itself").into());
            }
            if members
                .get(&record.set)
                .is_none_or(|known| standing(&record.status) < standing(&known.status))
            {
                members.insert(record.set.clone(), record);
            }
        }
    }
    let mut members: Vec<Record> = members.into_values().collect();
    members.sort_by_cached_key(|member| {
        member.set.values().map(|value| value.parse::<BigInt>().ok()).collect::<Vec<_>>()
    });
    Ok(members)
}

/// A member's answer in a line, if it has one that can be compared with others.
fn answer(member: &Record) -> Option<String> {
    let mut parts = Vec::new();
    if let (Some(period), Some(preperiod)) = (member.period, member.preperiod) {
        parts.push(format!("period {period} from {preperiod}"));
    }
    parts.extend(member.losing.iter().map(|losing| format!("loses when {losing}")));
    let others = member
        .regions
        .iter()
        .filter(|(letter, claim)| !["P", "N"].contains(&letter.as_str()) && *claim != "false");
    parts.extend(others.map(|(letter, claim)| format!("{letter} when {claim}")));
    if parts.is_empty() {
        parts.extend(
            member.start_losing.iter().map(|losing| format!("the start loses when {losing}")),
        );
        parts.extend(member.start.iter().map(|start| format!("the start is {}", start.outcome)));
    }
    (!parts.is_empty()).then(|| parts.join("; "))
}

fn summarise<'a>(members: &'a [Record], top: usize, session: &Session) -> Summary<'a> {
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    let mut groups: BTreeMap<(&str, String), (usize, Vec<&Set>)> = BTreeMap::new();
    for (place, member) in members.iter().enumerate() {
        *counts.entry(member.status.clone()).or_default() += 1;
        if let Some(answer) = answer(member) {
            groups
                .entry((&member.status, answer))
                .or_insert((place, Vec::new()))
                .1
                .push(&member.set);
        }
    }
    let mut groups: Vec<_> = groups.into_iter().collect();
    groups.sort_by_key(|(_, (first, members))| (Reverse(members.len()), *first));
    let mut hardest: Vec<&Record> =
        members.iter().filter(|member| member.status != "error").collect();
    hardest.sort_by(|a, b| {
        standing(&b.status).cmp(&standing(&a.status)).then(b.seconds.total_cmp(&a.seconds))
    });
    let hard = |member: &'a Record| Hard {
        set: &member.set,
        status: &member.status,
        seconds: member.seconds,
        states: member.automaton.as_ref().map(|automaton| automaton.states),
    };
    Summary {
        members: members.len(),
        counts,
        with_formula: members
            .iter()
            .filter(|member| member.status == "proved" && member.losing.is_some())
            .count(),
        general: general::find(members, &session.budget()),
        groups: groups
            .into_iter()
            .map(|((status, answer), (_, members))| Group { status, answer, members })
            .collect(),
        hardest: hardest.into_iter().take(top).map(hard).collect(),
    }
}

fn named<'a>(sets: impl ExactSizeIterator<Item = &'a Set>) -> String {
    let more = if sets.len() > NAMED { "; ..." } else { "" };
    sets.take(NAMED).map(record::label).collect::<Vec<_>>().join("; ") + more
}

fn text(summary: &Summary<'_>, top: usize) -> Vec<String> {
    let mut lines = vec![tally(&summary.counts)];
    if summary.with_formula > 0 {
        lines.push(format!(
            "Proved with a formula for the losing positions: {}.",
            summary.with_formula
        ));
    }
    if let Some(general) = &summary.general {
        lines.push(format!(
            "Conjectured for all {}: the player to move loses exactly when {}.",
            general.parameters.join(", "),
            general.losing
        ));
        lines.push(match general.exceptions.len() {
            0 => format!("That fits all {} members that have a formula.", general.fits),
            _ => format!(
                "That fits {} members, but not {}.",
                general.fits,
                named(general.exceptions.iter())
            ),
        });
    }
    if !summary.groups.is_empty() && top > 0 {
        lines.extend([
            String::new(),
            format!("Answers ({}), the commonest first:", summary.groups.len()),
        ]);
        for group in summary.groups.iter().take(top) {
            lines.push(format!("{:>6} {}: {}", group.members.len(), group.status, group.answer));
            lines.push(format!("         {}", named(group.members.iter().copied())));
        }
    }
    if !summary.hardest.is_empty() {
        lines.extend([String::new(), "Hardest:".into()]);
        for hard in &summary.hardest {
            let states = hard.states.map_or(String::new(), |states| format!(", {states} states"));
            lines.push(format!(
                "  {}: {} after {:.2} s{states}",
                record::label(hard.set),
                hard.status,
                hard.seconds
            ));
        }
    }
    lines
}

fn csv(members: &[Record], out: &mut dyn Write) -> io::Result<()> {
    const COLUMNS: [&str; 10] = [
        "status",
        "losing",
        "start_losing",
        "numeration",
        "states",
        "period",
        "preperiod",
        "checked_up_to",
        "stopped",
        "seconds",
    ];
    let names: BTreeSet<&str> =
        members.iter().flat_map(|member| member.set.keys().map(String::as_str)).collect();
    let mut row = |fields: Vec<String>| {
        writeln!(
            out,
            "{}",
            fields.iter().map(|field| output::csv_field(field)).collect::<Vec<_>>().join(",")
        )
    };
    row(names.iter().chain(&COLUMNS).map(|name| name.to_string()).collect())?;
    for member in members {
        let number = |number: Option<u64>| number.map(|number| number.to_string());
        let fields: [Option<String>; COLUMNS.len()] = [
            Some(member.status.clone()),
            member.losing.clone(),
            member.start_losing.clone(),
            member.automaton.as_ref().map(|automaton| automaton.numeration.clone()),
            number(member.automaton.as_ref().map(|automaton| automaton.states)),
            number(member.period),
            number(member.preperiod),
            number(member.checked_up_to),
            member.stopped.clone(),
            Some(member.seconds.to_string()),
        ];
        row(names
            .iter()
            .map(|name| member.set.get(*name).cloned())
            .chain(fields)
            .map(Option::unwrap_or_default)
            .collect())?;
    }
    Ok(())
}

pub fn run(args: &Args, session: &Session) -> Result<Exit, Failure> {
    let members = read(&args.files, session)?;
    let path = args.output.as_deref();
    let format = args.format.or(output::format_of(path)).unwrap_or(if session.json {
        Format::Json
    } else {
        Format::Text
    });
    let written = match format {
        Format::Csv => {
            return output::write_to(path, |out| csv(&members, out))
                .map(|()| Exit::Answered)
                .map_err(Failure::from);
        }
        Format::Json => output::json(&summarise(&members, args.top, session))?,
        Format::Text => output::lines(&text(&summarise(&members, args.top, session), args.top)),
    };
    output::write_to(path, |out| out.write_all(written.as_bytes()))?;
    Ok(Exit::Answered)
}
