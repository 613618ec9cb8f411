//! `lastmove solve`.

use std::path::PathBuf;
use std::time::Duration;

use lastmove::{Budget, Game, Solution, Status, explain};

use crate::failure::{Exit, Failure, advice};
use crate::output;
use crate::session::Session;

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
        output::print(&output::lines(&text(&game, &solution)))?;
        // The picture is an extra: it gets a moment, and a fault of the rules within it is no error.
        let moment =
            Budget::default().with_memory(budget.memory()).with_time(Duration::from_millis(250));
        if let Ok(Some(picture)) = game.picture(&solution, &moment) {
            output::print(&format!("\n{}", picture.to_text(session.colour)))?;
        }
    }
    if let Some(path) = &args.certificate {
        match solution.certificate() {
            Ok(text) => output::write_file(path, |out| out.write_all(text.as_bytes()))?,
            Err(cause) => {
                output::note(&lastmove::plain(&format!(
                    "{} was not written: {cause}.",
                    path.display()
                )));
                return Ok(Exit::Unsettled);
            }
        }
    }
    Ok(if is_proved { Exit::Answered } else { Exit::Unsettled })
}

/// The game's title, with the values of the parameters that are fixed.
pub fn heading(game: &Game, variables: &[String]) -> Option<String> {
    let fixed = game.parameters().iter().filter(|(name, _)| !variables.contains(name));
    let settings =
        fixed.map(|(name, value)| format!("{name} = {value}")).collect::<Vec<_>>().join(", ");
    match (game.title(), settings.is_empty()) {
        (title, true) => title.map(String::from),
        (Some(title), false) => Some(format!("{title} ({settings})")),
        (None, false) => Some(format!("With {settings}")),
    }
}

fn text(game: &Game, solution: &Solution) -> Vec<String> {
    let mut lines: Vec<String> = heading(game, &solution.variables).into_iter().collect();
    for section in explain::solution(game, solution) {
        match (section.topic.heading(), &section.lines[..]) {
            (None, _) => lines.extend(section.lines),
            (Some(heading), [only]) => lines.extend([String::new(), format!("{heading}: {only}")]),
            (Some(heading), _) => {
                lines.extend([String::new(), format!("{heading}:")]);
                lines.extend(section.lines.iter().map(|line| format!("  {line}")));
            }
        }
    }
    lines.extend(advice(solution.stopped).filter(|_| solution.status != Status::Proved));
    lines
}
