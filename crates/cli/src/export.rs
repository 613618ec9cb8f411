//! `lastmove export`.

use std::fs;
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use lastmove::{Checker, Language, Status};
use serde::Serialize;
use serde_json::json;

use crate::failure::{Exit, Failure};
use crate::output;
use crate::session::Session;

const EXAMPLES: &str = "\
Examples:
  lastmove export wythoff --to python -o wythoff.py
  lastmove export kayles --to cpp -o kayles.cpp
  lastmove export take-and-move --to lean -o proof.lean && lean proof.lean
  lastmove export take-and-move --to smtlib | z3 -in
  lastmove export wythoff --to walnut -o Walnut";

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Tool {
    /// Obligations for an SMT solver, each unsat
    Smtlib,
    /// A script and automata for Walnut
    Walnut,
    /// One file for Lean 4
    Lean,
    /// The theorem as a Python program
    #[value(alias = "py")]
    Python,
    /// The theorem as a C++ program
    #[value(alias = "c++")]
    Cpp,
}

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A .game file, - for standard input, or a built-in game
    game: String,
    /// The tool that will check the proof, or the language of a program
    #[arg(long, value_name = "TOOL")]
    to: Tool,
    /// The file to write; for Walnut, the folder
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Export the theorem for every value of these parameters
    #[arg(long = "for", value_name = "NAME")]
    parameter: Option<String>,
}

#[derive(Serialize)]
struct File {
    path: String,
    text: String,
}

/// Writes the files into a folder. The script comes last, so it never lacks its automata.
fn write_folder(folder: &Path, files: &[File]) -> Result<Vec<PathBuf>, Failure> {
    let paths: Vec<PathBuf> = files.iter().map(|file| folder.join(&file.path)).collect();
    for (path, file) in paths.iter().zip(files).rev() {
        let parent = path.parent().unwrap_or(folder);
        fs::create_dir_all(parent)
            .map_err(|error| Failure::file("make the folder", parent, &error))?;
        output::write_file(path, |out| out.write_all(file.text.as_bytes()))?;
    }
    Ok(paths)
}

pub fn run(args: &Args, session: &Session) -> Result<Exit, Failure> {
    let (status, files) = match args.to {
        Tool::Smtlib => args.proof(Checker::SmtLib, session),
        Tool::Walnut => args.proof(Checker::Walnut, session),
        Tool::Lean => args.proof(Checker::Lean, session),
        Tool::Python => args.program(Language::Python, "wins.py", session),
        Tool::Cpp => args.program(Language::Cpp, "wins.cpp", session),
    }?;
    let exit = if status == Status::Proved { Exit::Answered } else { Exit::Unsettled };
    let written = match (args.output.as_deref().filter(|path| *path != Path::new("-")), &files[..])
    {
        (Some(path), [file]) => {
            output::write_file(path, |out| out.write_all(file.text.as_bytes()))?;
            vec![path.to_owned()]
        }
        (Some(folder), _) => write_folder(folder, &files)?,
        (None, _) => {
            let headed = |file: &File| format!("==> {} <==\n{}\n", file.path, file.text);
            output::print(&match &files[..] {
                _ if session.json => output::json(&json!({ "status": status, "files": files }))?,
                [file] => file.text.clone(),
                _ => files.iter().map(headed).collect(),
            })?;
            return Ok(exit);
        }
    };
    let paths = || written.iter().map(|path| path.display().to_string());
    let files: Vec<_> = paths().map(|path| json!({ "path": path })).collect();
    session.show(&json!({ "status": status, "files": files }), || {
        paths().map(|path| format!("Wrote {path}")).collect()
    })?;
    Ok(exit)
}

impl Args {
    fn proof(&self, checker: Checker, session: &Session) -> Result<(Status, Vec<File>), Failure> {
        let game = session.load(&self.game)?;
        let game =
            self.parameter.as_ref().map_or(Ok(game.clone()), |own| game.with_variables(own))?;
        let files = game.export(checker, &session.budget())?.into_iter();
        Ok((Status::Proved, files.map(|own| File { path: own.path, text: own.text }).collect()))
    }

    fn program(
        &self,
        language: Language,
        path: &str,
        session: &Session,
    ) -> Result<(Status, Vec<File>), Failure> {
        let (game, budget) = (session.load(&self.game)?, session.budget());
        let solution = match &self.parameter {
            Some(names) => game.solve_for(names, &budget),
            None => game.solve(&budget),
        };
        let program = game.program(&solution?, language)?;
        Ok((program.status, vec![File { path: path.to_owned(), text: program.text }]))
    }
}
