//! Exit codes, and how errors and warnings are shown.

use std::io::{self, Write};
use std::path::Path;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use lastmove::{Diagnostic, Error, Span, Stop, plain};
use serde_json::json;

use crate::session::{Session, takes_colour};
use crate::{output, progress};

/// How many characters of a long line are shown on each side of a fault.
const CONTEXT: usize = 48;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Answered = 0,
    False = 1,
    BadInput = 2,
    Unsettled = 3,
    Bug = 70,
}

/// A text that errors point into, with the name of its file.
pub struct Source {
    pub name: String,
    pub text: String,
}

/// Why a command has no result.
#[derive(Debug)]
pub enum Failure {
    /// Bad input. The name is that of the file which the diagnostic's own text came from.
    Input(Box<Diagnostic>, Option<String>),
    Stopped(Stop),
    Unsettled(String),
    Io(io::Error),
    /// A panic, whose message has been printed.
    Internal,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Input(diagnostic) => Failure::Input(diagnostic, None),
            Error::Stopped(stop) => Failure::Stopped(stop),
            other => Failure::Unsettled(other.to_string()),
        }
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Failure::Input(Box::new(diagnostic), None)
    }
}

impl From<Stop> for Failure {
    fn from(stop: Stop) -> Self {
        Failure::Stopped(stop)
    }
}

impl From<io::Error> for Failure {
    /// A writer that is stopped part of the way passes its [`Stop`] inside the error.
    fn from(error: io::Error) -> Self {
        error.downcast::<Stop>().map_or_else(Failure::Io, Failure::Stopped)
    }
}

impl Failure {
    pub fn file(verb: &str, path: &Path, error: &io::Error) -> Failure {
        Diagnostic::new(format!("cannot {verb} {}: {error}", path.display())).into()
    }

    /// Says that the text of the diagnostic is that of this file.
    pub fn in_file(self, path: &Path) -> Failure {
        match self {
            Failure::Input(diagnostic, _) => {
                Failure::Input(diagnostic, Some(path.display().to_string()))
            }
            other => other,
        }
    }

    /// Prints the failure on standard error, and with `--json` on standard output too.
    pub fn report(self, session: &Session) -> Exit {
        let (diagnostic, file, exit) = match self {
            Failure::Input(diagnostic, file) => (*diagnostic, file, Exit::BadInput),
            Failure::Stopped(stop) => return report_open(&stop.to_string(), Some(stop), session),
            Failure::Unsettled(reason) => return report_open(&reason, None, session),
            Failure::Io(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                return Exit::Answered;
            }
            Failure::Io(error) => (Diagnostic::new(error.to_string()), None, Exit::BadInput),
            Failure::Internal => (
                Diagnostic::new("this is a bug in lastmove")
                    .help("please report it, with the rules and the command"),
                None,
                Exit::Bug,
            ),
        };
        let own = diagnostic
            .text
            .clone()
            .map(|text| Source { name: file.unwrap_or_else(|| "<argument>".into()), text });
        let source = own.as_ref().or(session.rules.get());
        output::note(&render(Level::ERROR, &diagnostic, source));
        if session.json {
            let mut error = json!({ "message": diagnostic.message, "help": diagnostic.help });
            if let (Some(span), Some(source)) = (diagnostic.span, source) {
                let (line, column) = span.line_column(&source.text);
                (error["file"], error["line"], error["column"]) =
                    (json!(source.name), json!(line), json!(column));
            }
            let _ = session.show(&json!({ "error": error }), Vec::new);
        }
        exit
    }
}

/// How to get past a limit.
pub fn advice(stop: Option<Stop>) -> Option<String> {
    match stop? {
        Stop::Time => Some("A larger --time-limit may settle it.".into()),
        Stop::Memory => Some("A larger --memory-limit may settle it.".into()),
        _ => None,
    }
}

/// The word for a limit in JSON.
fn word(stop: Stop) -> &'static str {
    match stop {
        Stop::Time => "time",
        Stop::Memory => "memory",
        Stop::Steps => "steps",
        _ => "interrupted",
    }
}

/// Says why a question is still open.
fn report_open(reason: &str, stop: Option<Stop>, session: &Session) -> Exit {
    let reached = progress::reached().filter(|_| stop.is_some());
    let mut lines = vec![format!("Not settled: {reason}.")];
    lines.extend(reached.iter().map(|reached| format!("The work had come this far: {reached}.")));
    lines.extend(advice(stop));
    output::note(output::lines(&lines).trim_end());
    if session.json {
        let result = json!({ "status": "unknown", "stopped": stop.map(word), "reached": reached, "error": { "message": reason } });
        let _ = session.show(&result, Vec::new);
    }
    Exit::Unsettled
}

pub fn warn(diagnostic: &Diagnostic, source: Option<&Source>) {
    output::note(&render(Level::WARNING, diagnostic, source));
}

/// Prints help, the version, or what is wrong with the command line.
pub fn usage(error: &clap::Error, arguments: &[std::ffi::OsString]) -> Exit {
    if !error.use_stderr() {
        let _ = error.print();
        return Exit::Answered;
    }
    let text: Vec<String> = error.render().to_string().lines().map(String::from).collect();
    let _ = io::stderr().write_all(output::lines(&text).as_bytes());
    if arguments.iter().any(|argument| argument == "--json") {
        let cause: Vec<&str> =
            text.iter().map(|line| line.trim()).take_while(|line| !line.is_empty()).collect();
        let error = json!({ "error": { "message": cause.join(" ").trim_start_matches("error: "), "help": null } });
        let _ = output::json(&error).and_then(|text| output::print(&text));
    }
    Exit::BadInput
}

/// The part of its line that is shown round a span, and the span's place in that.
fn excerpt(text: &str, span: Span) -> (String, std::ops::Range<usize>) {
    let start = text.floor_char_boundary(span.start);
    let is_break = |c| matches!(c, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}');
    let line = text[..start].trim_end_matches(|c| !is_break(c)).len()
        ..text[start..].find(is_break).map_or(text.len(), |at| start + at);
    let end = text.floor_char_boundary(span.end).clamp(start, line.end);
    let shown = |part: &str| plain(&part.replace('\t', " "));
    let head = |part: &str| match part.char_indices().nth(CONTEXT + 16) {
        Some((cut, _)) => shown(&part[..cut]) + "...",
        None => shown(part),
    };
    let before = &text[line.start..start];
    let before = match before.char_indices().nth_back(2 * CONTEXT) {
        Some(_) => {
            format!("...{}", shown(&before[before.floor_char_boundary(before.len() - CONTEXT)..]))
        }
        None => shown(before),
    };
    let fault = head(&text[start..end]);
    let place = before.len()..before.len() + fault.len();
    (before + &fault + &head(&text[end..line.end]), place)
}

/// An error or a warning about some rules as the command shows it, without colour.
pub fn diagnosis(diagnostic: &Diagnostic, is_error: bool, name: &str, rules: &str) -> String {
    let (name, text) = diagnostic.text.as_deref().map_or((name, rules), |own| ("<argument>", own));
    let source = Source { name: name.to_owned(), text: text.to_owned() };
    let level = if is_error { Level::ERROR } else { Level::WARNING };
    rendered(Renderer::plain(), level, diagnostic, Some(&source))
}

fn render(level: Level<'_>, diagnostic: &Diagnostic, source: Option<&Source>) -> String {
    let renderer = if takes_colour(&io::stderr()) { Renderer::styled() } else { Renderer::plain() };
    rendered(renderer, level, diagnostic, source)
}

fn rendered(
    renderer: Renderer,
    level: Level<'_>,
    diagnostic: &Diagnostic,
    source: Option<&Source>,
) -> String {
    // The renderer would count the column within the excerpt, so the place is put in afterwards.
    const PLACE: &str = "PLACE";
    let mut group = Group::with_title(level.primary_title(plain(&diagnostic.message)));
    let mut place = None;
    if let (Some(span), Some(source)) = (diagnostic.span, source) {
        let (line, column) = span.line_column(&source.text);
        let (text, fault) = excerpt(&source.text, span);
        place = Some(format!("{}:{line}:{column}", plain(&source.name)));
        group = group.element(
            Snippet::source(text)
                .path(PLACE)
                .line_start(line)
                .annotation(AnnotationKind::Primary.span(fault)),
        );
    }
    if let Some(help) = &diagnostic.help {
        group = group.element(Level::HELP.message(plain(help)));
    }
    let mut lines: Vec<String> =
        renderer.term_width(4096).render(&[group]).lines().map(String::from).collect();
    if let (Some(place), Some(line)) = (place, lines.get_mut(1)) {
        line.replace_range(line.find(PLACE).unwrap_or(line.len()).., &place);
    }
    lines.join("\n")
}
