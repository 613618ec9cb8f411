//! What a report says, and in which order.

use lastmove_rules::{Fate, Outcome, Player};
use lastmove_theorem::Subject;

use super::document::{Block, Document};
use crate::explain::{self, Topic};
use crate::present::draw::escape::{Aliases, latex};
use crate::present::draw::shorten;
use crate::present::text::{Passage, Text, code, math};
use crate::present::{Writer, listed, pictures, rules};
use crate::{Budget, Error, Game, Kind, Picture, Position, Solution, Status};

/// The most bytes of rules, or of one claim, that are printed.
const LONGEST: usize = 20_000;

/// The most states of an automaton that is written out as a table.
const MOST_STATES: usize = 64;

struct Author<'a> {
    game: &'a Game,
    solution: &'a Solution,
    budget: &'a Budget,
    sections: Vec<(Topic, Vec<Passage>)>,
    blocks: Vec<Block>,
}

pub(super) fn document(
    game: &Game,
    solution: &Solution,
    budget: &Budget,
) -> Result<Document, Error> {
    let sections = Writer::report(game).of(solution.theorem()).solution(solution);
    let mut author = Author { game, solution, budget, sections, blocks: vec![] };
    author
        .section("The rules", |author| author.blocks.extend(rules::blocks(game, author.varied())));
    let picture = game.picture(solution, budget)?;
    author.section("Small cases", |author| author.small_cases(picture));
    let heading = match solution.status {
        Status::Proved => "Theorem",
        Status::Conjectured => "Conjecture",
        _ => "What is known",
    };
    author.section(heading, Author::statement);
    let is_proved = solution.status == Status::Proved;
    author.section(if is_proved { "Proof" } else { "What is missing" }, Author::proof);
    author.section(
        if is_proved { "Strategy" } else { "Strategy, if the pattern holds" },
        Author::strategy,
    );
    author.section("The rules as they were typed", Author::source);
    let title = game.title().map_or("A two-player game".to_owned(), |title| shorten(title, 200));
    Ok(Document { title, aliases: Aliases::new([game.source()], latex), blocks: author.blocks })
}

/// A sentence, cut short if it is too long to print.
fn bounded(text: Text) -> Text {
    if text.flat().len() <= LONGEST { text } else { shorten(&text.flat(), LONGEST).into() }
}

/// Every sentence of some passages, in order.
fn sentences(passages: &[Passage]) -> Vec<Text> {
    let own = |passage: &Passage| {
        [vec![bounded(passage.text.clone())], sentences(&passage.below)].concat()
    };
    passages.iter().flat_map(own).filter(|text| !text.0.is_empty()).collect()
}

impl Author<'_> {
    /// A heading and what `write` adds; nothing if that is nothing.
    fn section(&mut self, heading: &str, write: impl FnOnce(&mut Self)) {
        self.blocks.push(Block::Heading(heading.to_owned()));
        write(self);
        self.blocks.pop_if(|block| matches!(block, Block::Heading(_)));
    }

    /// The parameter of a board that the solution is in terms of.
    fn varied(&self) -> Option<&str> {
        let is_varied =
            matches!(self.solution.theorem().subject, Subject::Lengths(_) | Subject::Starts);
        self.solution.variables.first().filter(|_| is_varied).map(String::as_str)
    }

    fn say(&mut self, text: impl Into<Text>) {
        self.blocks.push(Block::Paragraph(text.into()));
    }

    fn passages(&self, topic: Topic) -> Vec<Passage> {
        let sections = self.sections.iter().filter(|section| section.0 == topic);
        let passages = sections.flat_map(|section| &section.1);
        passages.filter(|passage| !passage.text.0.is_empty()).cloned().collect()
    }

    /// Paragraphs, with the sentences that belong to one as a list.
    fn paragraphs(&mut self, topics: &[Topic]) {
        for &topic in topics {
            for Passage { text, below } in self.passages(topic) {
                let is_step = topic == Topic::Argument && !below.is_empty();
                let block = if is_step { Block::Step } else { Block::Paragraph };
                self.blocks.push(block(bounded(text)));
                let items = sentences(&below);
                self.blocks.extend((!items.is_empty()).then_some(Block::List(items)));
            }
        }
    }

    fn small_cases(&mut self, picture: Option<Picture>) {
        let solution = self.solution;
        let caption = match &solution.theorem().subject {
            Subject::Positions => Some(
                "Who wins each small position. The player to move wins by handing over a losing one.",
            ),
            Subject::Heaps(sequence) if !sequence.first_values.is_empty() => Some(
                "The Grundy value of a heap is the least number that is not the value of a position one move away. \
                 The value of several heaps is the nim-sum of theirs, and the player to move loses at 0.",
            ),
            Subject::Heaps(_) => Some("Who wins each single heap."),
            Subject::Lists(_) if solution.starts.is_none() => {
                Some("Who wins each list of two small numbers.")
            }
            Subject::Lists(_) | Subject::Starts => Some("Who wins each of the first starts."),
            Subject::Start | Subject::Lengths(_) => None,
        };
        let figure = picture.zip(caption);
        self.blocks.extend(figure.map(|(own, caption)| Block::Figure(own.into(), caption.into())));
        let first = &solution.first_losing[..solution.first_losing.len().min(16)];
        // Where there is no formula, the statement lists them.
        if first.len() > 2 && solution.losing.is_some() {
            self.say(Text::from("The first losing positions are ") + math(listed(first, 16)) + ".");
        }
        if let Some((name, boards)) = pictures::short_boards(self.game, solution, self.budget) {
            let has_values = boards.iter().any(|(_, _, value)| value.is_some());
            let row = |cells: [String; 3]| cells[..2 + usize::from(has_values)].to_vec();
            let mut rows = vec![row([name, "outcome".into(), "value".into()])];
            rows.extend(boards.into_iter().take(20).map(|(n, outcome, value)| {
                let value = value.filter(|value| value.len() <= 40).unwrap_or_default();
                row([n.to_string(), explain::outcome(self.game, outcome), value])
            }));
            self.blocks.push(Block::Table(rows));
        }
    }

    fn statement(&mut self) {
        let lines = sentences(&self.passages(Topic::Theorem));
        let all = lines.iter().map(Text::flat).collect::<String>();
        self.blocks.push(Block::Statement(lines));
        let symbols = [
            ('φ', Text::from("Here ") + math("φ = (1 + √5)/2") + " is the golden ratio. "),
            ('⌊', math("⌊x⌋") + " is the largest integer not above " + math("x") + ". "),
            ('⊕', math("x ⊕ y") + " is the nim-sum: binary addition without carries. "),
        ];
        let used =
            symbols.into_iter().filter(|(symbol, _)| all.contains(*symbol)).map(|(_, words)| words);
        self.blocks.extend(used.reduce(|text, more| text + more).map(Block::Paragraph));
        self.paragraphs(&[Topic::Observations, Topic::Start]);
    }

    fn proof(&mut self) {
        let solution = self.solution;
        if solution.status != Status::Proved {
            self.say(match solution.status {
                Status::Conjectured => "The pattern is not proved. It fits the positions that were computed, and may fail beyond them.",
                _ => "There is no theorem for all sizes. Only the cases that are named above are settled.",
            });
        }
        self.paragraphs(&[Topic::Argument]);
        let subject = &solution.theorem().subject;
        if solution.status == Status::Proved && matches!(subject, Subject::Positions) {
            self.induction();
        }
        if let (Subject::Start, Some(answer)) = (subject, &solution.start) {
            // A pairing or a cut is both the strategy and the proof.
            self.paragraphs(&[Topic::Strategy]);
            if answer.reason.is_empty() {
                self.say("Every line of play that matters was searched by computer.");
            }
            let caption = match (&answer.pairing, answer.cuts.first()) {
                (Some(_), _) => "Cells with the same number are partners.".to_owned(),
                (_, Some(cut)) => format!("{} never moves across a cut.", cut.player),
                _ => "The board at the start.".to_owned(),
            };
            self.blocks.extend(
                answer.picture().map(|picture| Block::Figure(picture.into(), caption.into())),
            );
        }
        self.paragraphs(&[Topic::Termination, Topic::Limit, Topic::Check]);
    }

    /// What the prover checked, for piles.
    fn induction(&mut self) {
        let (game, solution) = (self.game, self.solution);
        if solution.ranks.is_empty() {
            return self.say("The game has finitely many positions, and each was settled by computer, working back from the end.");
        }
        let numeration = solution.automaton.as_ref().map_or("", |automaton| &automaton.numeration);
        let method = format!(
            "by computer for all sizes, with finite automata that read the digits of the numbers ({numeration})"
        );
        if !solution.argument.is_empty() {
            self.say(format!("The theorem was also decided {method}."));
        } else {
            self.say("Call a position lost or won if the theorem says so of the player to move. The theorem agrees with the rules where the game is over. Everywhere else:");
            let mut facts: Vec<Text> = vec![
                "every move from a lost position leads to a won one;".into(),
                "every won position has a move to a lost one;".into(),
            ];
            if solution.outcomes.contains(&Outcome::D) {
                facts.push(
                    "a drawn position has a move to a drawn one, and none to a lost one;".into(),
                );
            }
            facts.push("the winner can choose such moves so that play ends.".into());
            self.blocks.push(Block::List(facts));
            self.say(format!("So the winner can always hand over a lost position, until the game is over. Each of these facts was decided {method}."));
        }

        // Without a formula, the automaton is the statement.
        let automaton = solution.theorem().statement.automaton.as_ref();
        let Some(losing) = automaton.filter(|_| !game.is_partizan()) else { return };
        if solution.losing.is_some() && !solution.argument.is_empty() {
            return;
        }
        let Some((automaton, arrows)) = Picture::losing_automaton(losing, MOST_STATES) else {
            return;
        };
        let reading = Text::from("It starts in state 0 and reads one digit of each of ")
            + math(game.names().join(", "))
            + " at a time, the most significant first, with zeros in front of the shorter numbers. Digits that have no arrow reject.";
        if losing.states() <= 8 && arrows <= 20 {
            let caption = Text::from(
                "This automaton ends in a double circle exactly for the losing positions. ",
            ) + reading;
            self.blocks.push(Block::Figure(automaton.into(), caption));
        } else if solution.losing.is_none() {
            self.say(Text::from("This automaton accepts exactly the losing positions. ") + reading);
            self.blocks.push(Block::Listing(automaton.to_text(false)));
        }
    }

    fn strategy(&mut self) {
        match self.solution.start.as_ref().filter(|_| matches!(self.solution.theorem().subject, Subject::Start)) {
            // The proof has just said the rest.
            Some(start) if start.pairing.is_some() => self.say("Keep to the pairing in the picture."),
            Some(start) => start.cuts.iter().for_each(|cut| {
                self.say(format!("{} plays the pieces as a sum of separate boards, and never moves across a cut.", cut.player));
            }),
            None => self.paragraphs(&[Topic::Strategy]),
        }
        if self.solution.status == Status::Proved
            && let Some(example) = self.example()
        {
            self.say(example);
        }
    }

    /// A small position that the player to move wins, and how.
    fn example(&self) -> Option<Text> {
        let game = self.game;
        let width = if game.kind() == Kind::Heaps { 2 } else { game.names().len() };
        let budget = self.budget.clone().with_time(std::time::Duration::from_secs(2));
        let won = |first: usize| {
            let position: Position =
                game.numbered((0..width).map(|pile| (first + 3 * pile).into()).collect());
            let turn = game.turn(&position, Player::Left, &budget).ok()?;
            let (choice, _) =
                turn.best(&budget).ok().filter(|(_, fate)| *fate == Some(Fate::Win))?;
            let who =
                if game.is_partizan() { game.players()[0].as_str() } else { "the player to move" };
            let from = Text::from("For example, at ") + math(turn.position().to_string());
            Some(
                from + format!(" {who} wins by going to ")
                    + math(choice.to.to_string())
                    + format!(" ({}).", shorten(&choice.label, 200)),
            )
        };
        (9..14).chain(1..9).filter(|_| width > 0).find_map(won)
    }

    fn source(&mut self) {
        let game = self.game;
        if game.source().len() > LONGEST {
            return self.say("They are too long to print.");
        }
        self.blocks.push(Block::Listing(
            game.source().trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"),
        ));
        let fixed = game
            .parameters()
            .iter()
            .filter(|(name, _)| self.varied().is_none() || !self.solution.variables.contains(name));
        let values: Vec<Text> =
            fixed.map(|(name, value)| code(shorten(&format!("{name} = {value}"), 200))).collect();
        if !values.is_empty() {
            self.say(Text::from("This report is for ") + Text::joined(values, ", ") + ".");
        }
    }
}
