//! `lastmove solve`.

use lastmove::{Game, Solution, Status, explain};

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
