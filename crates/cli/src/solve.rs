//! `lastmove solve`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use lastmove::{Error, Game, Kind, Solution, Status, explain};

use crate::failure::{Exit, Failure, advice};
use crate::output;
use crate::session::Session;

/// The time for the picture.
const MOMENT: Duration = Duration::from_millis(250);

#[derive(clap::Args)]
#[command(after_help = "Examples:
  lastmove solve wythoff
  lastmove solve mine.game --set k=5 --certificate proof.json
  lastmove solve domineering --for n")]
pub struct Args {
    /// A .game file, - for standard input, or a built-in game
    game: String,
    /// Solve a board for every value of this parameter
    #[arg(long = "for", value_name = "NAME")]
    parameter: Option<String>,
    /// Write the proof to this file, for `lastmove verify`
    #[arg(long, value_name = "FILE")]
    certificate: Option<PathBuf>,
    /// Show long formulas, strategies and proofs too, and a larger map
    #[arg(long, short)]
    verbose: bool,
}

pub fn run(args: &Args, session: &Session) -> Result<Exit, Failure> {
    let game = session.load(&args.game)?;
    let budget = session.budget();
    let solution = match &args.parameter {
        Some(parameter) => game.solve_for(parameter, &budget)?,
        None => game.solve(&budget)?,
    };
    let is_proved = solution.status == Status::Proved;
    if session.json {
        output::print(&output::json(&solution)?)?;
    } else {
        output::print(&output::lines(&text(&game, &solution, args.verbose)))?;
        // The picture is an extra: it gets a moment, and a fault of the rules within it is no error.
        let moment = budget.with_grace(MOMENT).with_time(MOMENT);
        if let Ok(Some(picture)) = game.picture(&solution, &moment) {
            let picture = if args.verbose { picture } else { picture.corner() };
            output::print(&format!("\n{}", picture.to_text(session.colour)))?;
        }
    }
    if let Some(path) = &args.certificate
        && !write_certificate(path, solution.certificate())?
    {
        return Ok(Exit::Unsettled);
    }
    Ok(if is_proved { Exit::Answered } else { Exit::Unsettled })
}

/// Writes a certificate, or says why there is none. Returns whether there is one.
pub fn write_certificate(path: &Path, text: Result<String, Error>) -> Result<bool, Failure> {
    match &text {
        Ok(text) => output::write_file(path, |out| out.write_all(text.as_bytes()))?,
        Err(cause) => {
            output::note(&lastmove::plain(&format!("{} was not written: {cause}.", path.display())))
        }
    }
    Ok(text.is_ok())
}

/// The game's title, with the values of the parameters that are fixed.
pub fn heading(game: &Game, variables: &[String]) -> Option<String> {
    let fixed = game.fixed_parameters(variables).into_iter();
    let settings =
        fixed.map(|(name, value)| format!("{name} = {value}")).collect::<Vec<_>>().join(", ");
    match (game.title(), settings.is_empty()) {
        (title, true) => title.map(String::from),
        (Some(title), false) => Some(format!("{title} ({settings})")),
        (None, false) => Some(format!("With {settings}")),
    }
}

fn text(game: &Game, solution: &Solution, is_verbose: bool) -> Vec<String> {
    let mut lines: Vec<String> = heading(game, &solution.variables).into_iter().collect();
    let mut sections = if is_verbose {
        explain::solution(game, solution)
    } else {
        explain::summary(game, solution)
    };
    // The start is the question that was asked, unless the theorem is about it alone.
    if game.kind() != Kind::Board && (solution.start.is_some() || solution.starts.is_some()) {
        sections.sort_by_key(|own| own.topic != explain::Topic::Start);
    }
    for section in sections {
        match (section.topic.heading(), &section.lines[..]) {
            (None, [only]) if section.topic == explain::Topic::Check => {
                lines.extend([String::new(), only.clone()]);
            }
            (None, _) => lines.extend(section.lines),
            (Some(heading), [only]) => lines.extend([String::new(), format!("{heading}: {only}")]),
            (Some(heading), _) => {
                lines.extend([String::new(), format!("{heading}:")]);
                lines.extend(section.lines.iter().map(|line| format!("  {line}")));
            }
        }
    }
    // No limit helps against an obstacle.
    let may_help = solution.status != Status::Proved && solution.obstacle.is_none();
    lines.extend(advice(solution.stopped).filter(|_| may_help));
    lines
}
