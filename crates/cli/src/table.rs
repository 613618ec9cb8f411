//! `lastmove table`.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use lastmove::{Budget, Diagnostic, Picture, Stop, Table};

use crate::args::BoxArgs;
use crate::failure::{Exit, Failure, advice};
use crate::output;
use crate::session::Session;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Text,
    Csv,
    Json,
    Svg,
    Png,
}

#[derive(clap::Args)]
#[command(after_help = "Examples:
  lastmove table wythoff --max 30
  lastmove table kayles --max 100 --grundy --format csv
  lastmove table wythoff --max 2000 -o wythoff.png")]
pub struct Args {
    /// A .game file, - for standard input, or a built-in game
    game: String,
    #[command(flatten)]
    bounds: BoxArgs,
    /// Give Grundy values too
    #[arg(long)]
    grundy: bool,
    /// What to write [default: by the ending of the file's name, or text]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<Format>,
    /// Write to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(args: &Args, session: &Session) -> Result<Exit, Failure> {
    let game = session.load(&args.game)?;
    let by_ending = output::format_of(args.output.as_deref());
    let format =
        args.format.or(by_ending).unwrap_or(if session.json { Format::Json } else { Format::Text });
    if format == Format::Png && args.output.is_none() && io::stdout().is_terminal() {
        return Err(Diagnostic::new("a PNG cannot be shown in a terminal")
            .help("add `-o FILE.png`")
            .into());
    }
    let budget = session.open_budget();
    let table = game.table(&args.bounds.bounds()?, args.grundy, &budget)?;
    // A table that a limit cut short is still written.
    let budget = if table.stopped().is_some() { Budget::default() } else { budget };
    let path = args.output.as_deref();
    let draw = |bytes: &dyn Fn(Picture) -> Vec<u8>| {
        let bytes = bytes(table.picture(&game, &budget)?.with_title(game.title()));
        Ok::<_, Failure>(output::write_to(path, |out| out.write_all(&bytes))?)
    };
    match format {
        Format::Csv => output::write_to(path, |out| csv(&table, out, &budget))?,
        Format::Json => output::write_to(path, |out| json(&table, out, &budget))?,
        Format::Text if table.has_grundy() && table.names().len() == 1 => {
            output::write_to(path, |out| values(&table, out, &budget))?
        }
        Format::Text => {
            draw(&|picture| picture.to_text(session.colour && path.is_none()).into_bytes())?
        }
        Format::Svg => draw(&|picture| picture.to_svg().into_bytes())?,
        Format::Png => draw(&|picture| picture.to_png())?,
    }
    if let (Some(path), true) = (&args.output, session.json) {
        session.show(&serde_json::json!({ "file": path.display().to_string(), "settled": table.is_settled() }), Vec::new)?;
    }
    if table.is_settled() {
        return Ok(Exit::Answered);
    }
    let cause = table
        .stopped()
        .map_or("play from them can grow past every bound that was tried".into(), |stop| {
            stop.to_string()
        });
    output::note(&format!("The positions marked ? are not settled, because {cause}."));
    advice(table.stopped()).iter().for_each(|advice| output::note(advice));
    Ok(Exit::Unsettled)
}

/// Why the rows were not all written.
struct Halt(io::Error);

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Halt {
        Halt(io::Error::other(stop))
    }
}

/// Writes a piece for each position: `row` gets an empty buffer to fill.
fn rows(
    table: &Table,
    out: &mut dyn Write,
    budget: &Budget,
    mut row: impl FnMut(&mut Vec<u8>, &[u64]),
) -> io::Result<()> {
    let mut buffer = Vec::new();
    let written = table.each(budget, |point| {
        buffer.clear();
        row(&mut buffer, point);
        out.write_all(&buffer).map_err(Halt)
    });
    written.map_err(|Halt(error)| error)
}

fn push_number(buffer: &mut Vec<u8>, number: u64) {
    buffer.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}

fn letter(table: &Table, point: &[u64]) -> u8 {
    table.outcome(point).map_or(b'?', |outcome| outcome.letter() as u8)
}

/// The Grundy values of one pile, ten to a line.
fn values(table: &Table, out: &mut dyn Write, budget: &Budget) -> io::Result<()> {
    let (min, max, name) = (table.min()[0], table.max()[0], lastmove::plain(&table.names()[0]));
    let largest = (min..=max).filter_map(|n| table.grundy(&[n])).max().unwrap_or(0);
    let (margin, width) =
        (max.to_string().len().max(name.chars().count()), largest.to_string().len().max(2) + 1);
    let header: String =
        (0..10).map(|offset| format!("{:>width$}", format!("+{offset}"))).collect();
    writeln!(out, "{name:>margin$} {header}")?;
    for first in (min - min % 10..=max).step_by(10) {
        budget.check().map_err(io::Error::other)?;
        let mut line = format!("{first:>margin$} ");
        for n in first..first + 10 {
            let absent = || if table.exists(&[n]) { "?" } else { "" }.to_owned();
            line += &format!(
                "{:>width$}",
                table.grundy(&[n]).map_or_else(absent, |value| value.to_string())
            );
        }
        writeln!(out, "{}", line.trim_end())?;
    }
    writeln!(out, "Grundy values; the player to move loses at 0")
}

fn csv(table: &Table, out: &mut dyn Write, budget: &Budget) -> io::Result<()> {
    let names: Vec<String> = table.names().iter().map(|name| output::csv_field(name)).collect();
    writeln!(
        out,
        "{},outcome{}",
        names.join(","),
        if table.has_grundy() { ",grundy" } else { "" }
    )?;
    rows(table, out, budget, |row, point| {
        for &pile in point {
            push_number(row, pile);
            row.push(b',');
        }
        row.push(letter(table, point));
        if table.has_grundy() {
            row.push(b',');
            table.grundy(point).into_iter().for_each(|value| push_number(row, value));
        }
        row.push(b'\n');
    })
}

fn json(table: &Table, out: &mut dyn Write, budget: &Budget) -> io::Result<()> {
    write!(out, r#"{{"variables":{},"rows":["#, output::json(&table.names())?.trim_end())?;
    let mut separator: &[u8] = b"";
    rows(table, out, budget, |row, point| {
        row.extend_from_slice(std::mem::replace(&mut separator, b","));
        for (place, &pile) in point.iter().enumerate() {
            row.extend_from_slice(if place == 0 { br#"{"position":[""# } else { br#"",""# });
            push_number(row, pile);
        }
        row.extend_from_slice(br#""],"outcome":"#);
        match letter(table, point) {
            b'?' => row.extend_from_slice(b"null"),
            letter => row.extend_from_slice(&[b'"', letter, b'"']),
        }
        if let Some(value) = table.grundy(point) {
            row.extend_from_slice(br#","grundy":""#);
            push_number(row, value);
            row.push(b'"');
        }
        row.push(b'}');
    })?;
    writeln!(out, "]}}")
}
