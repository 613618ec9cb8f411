//! A report as Markdown: CommonMark, with tables.

use lastmove_rules::Notation;

use super::document::{Block, Document};
use crate::plain;
use crate::present::text::{Passage, Piece, Text};

/// Puts a backslash before each character that could start markup inside a line.
fn escape(text: &str) -> String {
    let (text, mut out) = (plain(text), String::new());
    for (at, c) in text.char_indices() {
        // Some readers turn bare addresses into links.
        let starts_link =
            c == ':' && text[at..].starts_with("://") || c == '.' && text[..at].ends_with("www");
        if "\\`*_[]<>&|~#$@".contains(c) || starts_link {
            out.push('\\');
        }
        out.push(c);
    }
    out
}

/// More backticks than any run in `text`.
fn fence(text: &str, least: usize) -> String {
    "`".repeat(text.split(|c| c != '`').map(|run| run.len() + 1).fold(least, usize::max))
}

fn inline(text: &Text) -> String {
    let piece = |piece: &Piece| match piece {
        Piece::Words(words) => escape(words),
        Piece::Math(formula) => {
            escape(formula).replace(Notation::RAISE, "<sup>").replace(Notation::LOWER, "</sup>")
        }
        Piece::Code(code) => {
            let pad = if code.contains('`') { " " } else { "" };
            format!("{0}{pad}{1}{pad}{0}", fence(code, 1), plain(code))
        }
    };
    let line: String = text.0.iter().map(piece).collect();
    // At the start of a line, a sign or a number could start a list or a rule.
    let (line, digits) = (line.trim(), line.trim().bytes().take_while(u8::is_ascii_digit).count());
    let marks: &[char] = if digits == 0 { &['-', '+', '='] } else { &['.', ')'] };
    let guard = if line[digits..].starts_with(marks) { "\\" } else { "" };
    format!("{}{guard}{}", &line[..digits], &line[digits..])
}

fn listing(text: &str) -> String {
    let lines: String =
        text.lines().map(|line| plain(&line.replace('\t', "    ")) + "\n").collect();
    format!("{0}text\n{lines}{0}\n", fence(text, 3))
}

fn list(items: &[Passage], depth: usize) -> String {
    let item = |own: &Passage| {
        format!("{}- {}\n{}", "  ".repeat(depth), inline(&own.text), list(&own.below, depth + 1))
    };
    items.iter().map(item).collect()
}

pub(super) fn write(document: &Document) -> String {
    let mut out = format!("# {}\n", escape(&document.title));
    for block in &document.blocks {
        out += "\n";
        out += &match block {
            Block::Heading(heading) => format!("## {}\n", escape(heading)),
            Block::Paragraph(text) => inline(text) + "\n",
            Block::List(items) => list(items, 0),
            Block::Statement(lines) => lines
                .iter()
                .map(|line| format!("> {}\n", inline(line)))
                .collect::<Vec<_>>()
                .join(">\n"),
            Block::Figure(picture, caption) => {
                format!("{}\n{}\n", listing(&picture.to_text(false)), inline(caption))
            }
            Block::Table(rows) => {
                let row = |row: &Vec<String>| {
                    row.iter().map(|cell| format!("| {} ", escape(cell))).collect::<String>()
                        + "|\n"
                };
                let mut lines: Vec<String> = rows.iter().map(row).collect();
                lines.insert(1, "|---".repeat(rows[0].len()) + "|\n");
                lines.concat()
            }
            Block::Listing(text) => listing(text),
        };
    }
    out
}
