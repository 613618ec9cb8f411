//! The calls of the web page: JSON in, JSON out, with no socket, thread or file.
//!
//! Each call carries its rules, so a [`Page`] keeps only a cache.
//!
//! ```
//! use lastmove::Budget;
//! use lastmove::page::{Call, Page};
//!
//! let page = Page::new(std::time::Duration::from_secs(30));
//! let call = Call::read("map", br#"{"rules": "piles n\nmove n - 1", "min": [0], "max": [3]}"#)?;
//! let reply = page.answer(&call, &Budget::default());
//! assert_eq!(reply, r#"{"result":{"letters":"PNPN","values":null}}"#);
//! # Ok::<(), lastmove::Error>(())
//! ```

mod boxes;
mod opening;
mod words;

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::error::refuse;
use crate::{
    Budget, Choice, Claim, Diagnostic, Error, Fate, Game, Kind, Language, Player, Solution, Stop,
    Turn, explain,
};

/// The most time for a map, a cell or a move.
const MOVE_TIME: Duration = Duration::from_secs(10);
/// How many games keep their theorems.
const REMEMBERED: usize = 4;
const MOST_MOVES: usize = 2000;

/// The fields of all calls. Each reads those that it needs.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct Question {
    rules: String,
    parameter: Option<String>,
    format: Option<Format>,
    claim: String,
    /// Whether the claim is about the family of starts.
    about_start: bool,
    length: Option<usize>,
    min: Vec<u32>,
    max: Vec<u32>,
    grundy: bool,
    position: String,
    /// 0 for the first-named player.
    mover: u8,
    /// A move as it was typed.
    text: Option<String>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Format {
    Html,
    Md,
    Tex,
    Py,
    Cpp,
}

type Handler = fn(&Page, &Question, &Budget) -> Result<Value, Error>;

const CALLS: [(&str, Handler); 11] = [
    ("games", |_, _, _| Ok(words::games())),
    ("language", |_, _, _| Ok(words::language())),
    ("positions", Page::positions),
    ("parse", Page::parse),
    ("solve", Page::solve),
    ("report", Page::report),
    ("check", Page::check),
    ("map", Page::map),
    ("cell", Page::cell),
    ("turn", Page::turn),
    ("move", Page::choose),
];

/// A call that has been read.
#[derive(Debug)]
pub struct Call(Handler, Question);

impl Call {
    /// The names of the calls.
    pub fn names() -> impl Iterator<Item = &'static str> {
        CALLS.iter().map(|call| call.0)
    }

    /// Reads the JSON object that is sent with the call of this name.
    pub fn read(name: &str, json: &[u8]) -> Result<Call, Error> {
        let Some((_, handler)) = CALLS.iter().find(|call| call.0 == name) else {
            let names = Call::names().collect::<Vec<_>>().join(", ");
            return refuse(format!("there is no call `{name}`"), format!("the calls are {names}"));
        };
        let malformed = |error| Diagnostic::new(format!("the call's JSON cannot be read: {error}"));
        Ok(Call(*handler, serde_json::from_slice(json).map_err(malformed)?))
    }
}

#[derive(Debug)]
struct Entry {
    rules: String,
    game: Game,
    /// The last solution, with the parameter that it is for.
    solved: Option<(Option<String>, Arc<Solution>)>,
}

/// Answers calls, from any number of threads at once.
#[derive(Debug)]
pub struct Page {
    time: Duration,
    /// The most recently used comes last.
    cache: Mutex<VecDeque<Entry>>,
}

/// A diagnostic, with its place in the rules in the UTF-16 units that a browser counts.
fn fault(diagnostic: &Diagnostic, rules: &str) -> Value {
    let mut fault = json!({ "message": diagnostic.message, "help": diagnostic.help });
    if let (Some(span), None) = (diagnostic.span, &diagnostic.text) {
        let units =
            |offset| json!(rules[..rules.floor_char_boundary(offset)].encode_utf16().count());
        (fault["start"], fault["end"]) = (units(span.start), units(span.end));
        fault["line"] = json!(span.line_column(rules).0);
    }
    fault
}

fn word(fate: Fate) -> &'static str {
    match fate {
        Fate::Win => "win",
        Fate::Loss => "loss",
        Fate::Draw => "draw",
    }
}

fn choice(choice: &Choice, wins: Option<bool>) -> Value {
    json!({ "label": choice.label, "to": choice.to.to_string(), "cells": choice.cells, "wins": wins })
}

fn view(turn: &Turn, moves: Vec<Value>) -> Value {
    let (position, complete) = (turn.position(), moves.len() < MOST_MOVES);
    let result = turn.result().map(word);
    json!({ "text": position.to_string(), "position": position, "result": result, "moves": moves, "complete": complete })
}

impl Page {
    /// A page whose solutions and claims get this much time each.
    pub fn new(time: Duration) -> Page {
        Page { time, cache: Mutex::default() }
    }

    /// The reply, which is one line of JSON: `{"result": ...}` or `{"error": {"message": ...}}`.
    pub fn answer(&self, Call(handler, question): &Call, budget: &Budget) -> String {
        match handler(self, question, budget) {
            Ok(result) => json!({ "result": result }),
            Err(Error::Input(diagnostic)) => {
                json!({ "error": fault(&diagnostic, &question.rules) })
            }
            Err(error) => json!({ "error": { "message": error.to_string() } }),
        }
        .to_string()
    }

    fn long(&self, budget: &Budget) -> Budget {
        budget.clone().with_time(self.time)
    }

    fn short(&self, budget: &Budget) -> Budget {
        self.long(budget).with_time(MOVE_TIME)
    }

    fn cache(&self) -> MutexGuard<'_, VecDeque<Entry>> {
        self.cache.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn game(&self, question: &Question) -> Result<Game, Error> {
        let (rules, game) = (question.rules.clone(), Game::parse(&question.rules)?);
        let mut cache = self.cache();
        let known = cache
            .iter()
            .position(|entry| entry.rules == rules)
            .and_then(|place| cache.remove(place));
        let entry = known.unwrap_or(Entry { rules, game, solved: None });
        if cache.len() == REMEMBERED {
            cache.pop_front();
        }
        let game = entry.game.clone();
        cache.push_back(entry);
        Ok(game)
    }

    /// Solves the game, unless `reuse` is set and it has been solved.
    fn solution(
        &self,
        question: &Question,
        reuse: bool,
        budget: &Budget,
    ) -> Result<(Game, Arc<Solution>), Error> {
        let game = self.game(question)?;
        let known = self
            .cache()
            .iter()
            .find(|entry| entry.rules == question.rules)
            .and_then(|entry| entry.solved.clone());
        if let Some((_, solution)) =
            known.filter(|(parameter, _)| reuse && *parameter == question.parameter)
        {
            return Ok((game, solution));
        }
        let solution = Arc::new(match &question.parameter {
            Some(name) => game.solve_for(name, &self.long(budget))?,
            None => game.solve(&self.long(budget))?,
        });
        if solution.stopped == Some(Stop::Cancelled) {
            return Err(Stop::Cancelled.into());
        }
        if let Some(entry) = self.cache().iter_mut().find(|entry| entry.rules == question.rules) {
            entry.solved = Some((question.parameter.clone(), solution.clone()));
        }
        Ok((game, solution))
    }

    fn parse(&self, question: &Question, budget: &Budget) -> Result<Value, Error> {
        let game = self.game(question)?;
        let family = game.start_statement().into_iter().flat_map(|start| &start.binders);
        let shapes = game.rules().lists().into_iter().flat_map(|lists| &lists.shapes);
        Ok(json!({
            "family": family.map(|binder| &binder.name).collect::<Vec<_>>(),
            "collections": shapes.map(|shape| shape.collection.map(|own| own.name())).collect::<Value>(),
            "endless": game.rules().endless.map(|winner| winner as u8),
            "title": game.title(),
            "kind": game.kind(),
            "names": game.names(),
            "players": game.players(),
            "parameters": game.parameters().iter().map(|(name, _)| name).collect::<Vec<_>>(),
            "partizan": game.is_partizan(),
            "start": game.opening(&self.short(budget)).ok().map(|start| start.to_string()),
            "warnings": game.warnings().iter().map(|warning| fault(warning, &question.rules)).collect::<Value>(),
        }))
    }

    fn solve(&self, question: &Question, budget: &Budget) -> Result<Value, Error> {
        let (game, solution) = self.solution(question, false, budget)?;
        let sections = explain::solution(&game, &solution);
        let sections: Value = sections
            .iter()
            .map(|section| json!({ "heading": section.topic.heading(), "lines": section.lines }))
            .collect();
        // The page has its own map of piles.
        let picture = if game.kind() == Kind::Piles {
            None
        } else {
            game.picture(&solution, &self.short(budget))?
        };
        Ok(json!({
            "status": solution.status,
            "sections": sections,
            "typeset": words::typeset(&game, &solution),
            "losing": solution.losing.as_ref().or(solution.start_losing.as_ref()),
            "picture": picture.map(|picture| picture.to_svg()),
        }))
    }

    fn report(&self, question: &Question, budget: &Budget) -> Result<Value, Error> {
        let (game, solution) = self.solution(question, true, budget)?;
        let report = || game.report(&solution, &self.short(budget).with_time(MOVE_TIME / 2));
        let text = match question.format.unwrap_or(Format::Html) {
            Format::Html => report()?.to_html(),
            Format::Md => report()?.to_markdown(),
            Format::Tex => report()?.to_latex(),
            Format::Py => game.program(&solution, Language::Python)?.text,
            Format::Cpp => game.program(&solution, Language::Cpp)?.text,
        };
        Ok(json!({ "text": text }))
    }

    fn check(&self, question: &Question, budget: &Budget) -> Result<Value, Error> {
        let game = self.game(question)?;
        let (about_start, parameter) = (question.about_start, question.parameter.clone());
        let claim = Claim { about_start, parameter, ..Claim::new(&question.claim) };
        let check = game.check(&claim, &self.long(budget))?;
        let counterexample = check.counterexample.as_ref().map(|example| &example.position);
        Ok(
            json!({ "status": check.status, "lines": explain::check(&game, &check), "counterexample": counterexample }),
        )
    }

    /// Who wins a position, and each player's moves with the winning ones marked.
    fn cell(&self, question: &Question, budget: &Budget) -> Result<Value, Error> {
        let (game, budget) = (self.game(question)?, self.short(budget));
        let position = game.position(&question.position)?;
        let mut turns = Vec::new();
        for mover in Player::BOTH.into_iter().take(1 + usize::from(game.is_partizan())) {
            let turn = game.turn(&position, mover, &budget)?;
            let moves = turn.rated(MOST_MOVES, &budget.clone().with_time(MOVE_TIME / 3))?;
            turns.push(view(
                &turn,
                moves.iter().map(|(found, wins)| choice(found, *wins)).collect(),
            ));
        }
        let verdict = match game.ask(&position, &budget.with_time(MOVE_TIME / 3)) {
            Ok(answer) => explain::answer(&game, &answer).swap_remove(0),
            Err(error) => format!("{position} is not settled: {error}."),
        };
        Ok(json!({ "text": position.to_string(), "verdict": verdict, "turns": turns }))
    }

    fn turn_of(&self, question: &Question, budget: &Budget) -> Result<Turn, Error> {
        let game = self.game(question)?;
        game.turn(
            &game.position(&question.position)?,
            Player::BOTH[usize::from(question.mover > 0)],
            budget,
        )
    }

    fn turn(&self, question: &Question, budget: &Budget) -> Result<Value, Error> {
        let budget = self.short(budget);
        let turn = self.turn_of(question, &budget)?;
        Ok(view(
            &turn,
            turn.choices(MOST_MOVES, &budget)?.iter().map(|found| choice(found, None)).collect(),
        ))
    }

    /// The move that was typed, or else the best.
    fn choose(&self, question: &Question, budget: &Budget) -> Result<Value, Error> {
        let budget = self.short(budget);
        let turn = self.turn_of(question, &budget)?;
        let (found, fate) = match &question.text {
            Some(text) => (turn.read(text, &budget)?, None),
            None => turn.best(&budget)?,
        };
        Ok(json!({ "choice": choice(&found, None), "fate": fate.map(word) }))
    }
}
