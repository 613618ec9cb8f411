//! `lastmove ask`.

use lastmove::{Kind, explain};

use crate::failure::{Exit, Failure};
use crate::output;
use crate::session::Session;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  lastmove ask wythoff 24,26
  lastmove ask take-1-2-3 10^100+1
  lastmove ask domineering
  lastmove ask domineering \"..#/...\"")]
pub struct Args {
    /// A .game file, - for standard input, or a built-in game
    game: String,
    /// Piles or heaps such as 9,12, or a board such as xo./.ox [default: the game's start]
    #[arg(allow_negative_numbers = true)]
    position: Vec<String>,
}

pub fn run(args: &Args, session: &Session) -> Result<Exit, Failure> {
    let game = session.load(&args.game)?;
    let words = &args.position;
    let position = match (words.is_empty(), game.kind()) {
        (true, _) => game.start()?,
        (false, Kind::Board) => game.position(&words.join("/"))?,
        // The shell splits both `9 12` and `9, 12` in two.
        (false, _) if words.iter().all(|word| word.bytes().all(|b| b.is_ascii_digit())) => {
            game.position(&words.join(","))?
        }
        (false, _) => game.position(&words.join(" "))?,
    };
    let answer = game.ask(&position, &session.budget())?;
    session.show(&answer, || explain::answer(&game, &answer))?;
    let has_marks = answer.pairing.is_some() || !answer.cuts.is_empty();
    if let Some(picture) = answer.picture().filter(|_| has_marks && !session.json) {
        output::print(&format!("\n{}", picture.to_text(session.colour)))?;
    }
    Ok(Exit::Answered)
}
