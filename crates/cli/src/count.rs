//! `lastmove count`.

use lastmove::{Count, explain};

use crate::args::BoxArgs;
use crate::failure::{Exit, Failure};
use crate::session::Session;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Method {
    /// Whichever is quicker
    Auto,
    /// Compute every position
    Table,
    /// Use a theorem
    Proof,
}

#[derive(clap::Args)]
#[command(after_help = "Examples:
  lastmove count wythoff --min 1 --max 30
  lastmove count wythoff --max 10^100 --where \"m < n\" --sum \"m + n\"")]
pub struct Args {
    /// A .game file, - for standard input, or a built-in game
    game: String,
    #[command(flatten)]
    bounds: BoxArgs,
    /// Count only the positions that meet this condition
    #[arg(long = "where", value_name = "COND", allow_hyphen_values = true)]
    filter: Option<String>,
    /// Add this up over the losing positions
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    sum: Option<String>,
    /// Count by Grundy value too
    #[arg(long)]
    grundy: bool,
    /// How to count
    #[arg(long, value_enum, default_value = "auto")]
    method: Method,
}

pub fn run(args: &Args, session: &Session) -> Result<Exit, Failure> {
    let game = session.load(&args.game)?;
    let mut question = Count::new(args.bounds.bounds()?);
    (question.filter, question.sum, question.grundy) =
        (args.filter.clone(), args.sum.clone(), args.grundy);
    let budget;
    (question.method, budget) = match args.method {
        Method::Auto => (lastmove::Method::Auto, session.open_budget()),
        Method::Table => (lastmove::Method::Table, session.open_budget()),
        Method::Proof => (lastmove::Method::Proof, session.budget()),
    };
    let counts = game.count(&question, &budget)?;
    session.show(&counts, || explain::counts(&game, &counts))?;
    Ok(if counts.unsettled == 0.into() { Exit::Answered } else { Exit::Unsettled })
}
