//! A report as LaTeX. It uses only the default fonts, and packages that every installation has.

use lastmove_rules::Notation;

use super::document::{Block, Document};
use crate::present::draw::escape::{Aliases, break_in_number, latex, symbol};
use crate::present::text::{Passage, Piece, Text, tokens};

const PREAMBLE: &str = r"\documentclass[11pt]{article}
\usepackage[utf8]{inputenc}
\usepackage[margin=2.5cm]{geometry}
\usepackage{color}
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.5\baselineskip}
\setlength{\partopsep}{-0.5\baselineskip}
\sloppy
\begin{document}
";

fn formula(formula: &str) -> String {
    let token = |token: &str| match token.chars().collect::<Vec<_>>()[..] {
        [Notation::RAISE] => "^{".to_owned(),
        [Notation::LOWER] => "}".to_owned(),
        [','] if formula.len() > 40 => ",\\allowbreak ".to_owned(),
        [brace @ ('{' | '}')] => format!("\\{brace}"),
        ['|'] => "\\vert ".to_owned(),
        [c] if c.is_ascii_alphanumeric() || " +/=<>(),'.".contains(c) => c.to_string(),
        [c] if let Some(name) = symbol(c) => format!("{name} "),
        _ if ["if", "then", "else", "and", "or", "not", "divides"].contains(&token) => {
            format!("\\mbox{{ {token} }}")
        }
        _ if token == "mod" => "\\bmod ".to_owned(),
        _ => format!("\\mbox{{{}}}", latex(token)),
    };
    let mut digits = 0;
    let broken = |own: &str| {
        digits = if own.starts_with(|c: char| c.is_ascii_digit()) { digits + 1 } else { 0 };
        break_in_number(digits).to_owned() + &token(own)
    };
    format!("${}$", tokens(formula).map(broken).collect::<String>())
}

/// Typewriter text that keeps its spaces, and may break at them.
fn typewriter(text: &str) -> String {
    format!("\\texttt{{{}}}", latex(&text.replace('\t', "    ")).replace(' ', "\\ "))
}

fn inline(text: &Text, aliases: &Aliases) -> String {
    let piece = |piece: &Piece| match piece {
        Piece::Words(words) => latex(&aliases.apply(words)),
        Piece::Code(code) => typewriter(&aliases.apply(code)),
        Piece::Math(text) => formula(&aliases.apply(text)),
    };
    text.0.iter().map(piece).collect()
}

fn environment(name: &str, body: String) -> String {
    format!("\\begin{{{name}}}\n{body}\\end{{{name}}}\n")
}

/// LaTeX's own lists nest only four deep, so each item is a paragraph with a margin.
fn list(items: &[Passage], depth: usize, aliases: &Aliases) -> String {
    let item = |own: &Passage| {
        let (margin, text) = (depth.min(12) * 14, inline(&own.text, aliases));
        format!(
            "{{\\leftskip={margin}pt\\parskip=2pt\\noindent\\llap{{$\\bullet$ }}{text}\\par}}\n{}",
            list(&own.below, depth + 1, aliases)
        )
    };
    items.iter().map(item).collect()
}

pub(super) fn write(document: &Document) -> String {
    let aliases = &document.aliases;
    let inline = |text| inline(text, aliases);
    let mut out = PREAMBLE.to_owned()
        + &environment("center", format!("\\LARGE {}\n", latex(&aliases.apply(&document.title))));
    for block in &document.blocks {
        out += "\n";
        out += &match block {
            Block::Heading(heading) => format!("\\section*{{{}}}\n", latex(heading)),
            Block::Paragraph(text) => inline(text) + "\n",
            Block::List(items) => list(items, 1, aliases),
            Block::Statement(lines) => {
                environment("quote", lines.iter().map(|line| inline(line) + "\\par\n").collect())
            }
            Block::Figure(picture, caption) => environment(
                "center",
                format!(
                    "{}\\par\\nopagebreak\\small {}\n",
                    picture.to_latex(aliases),
                    inline(caption)
                ),
            ),
            Block::Table(rows) => {
                let row = |row: &Vec<String>| {
                    row.iter()
                        .map(|cell| latex(&aliases.apply(cell)))
                        .collect::<Vec<_>>()
                        .join(" & ")
                        + " \\\\\n"
                };
                let mut lines: Vec<String> = rows.iter().map(row).collect();
                lines.insert(1, "\\hline\n".to_owned());
                let columns = "l".repeat(rows[0].len());
                environment(
                    "center",
                    format!(
                        "\\begin{{tabular}}{{{columns}}}\n{}\\end{{tabular}}\n",
                        lines.concat()
                    ),
                )
            }
            Block::Listing(text) => {
                let lines: String = text
                    .lines()
                    .map(|line| {
                        format!(
                            "\\hangindent=2em\\mbox{{}}{}\\par\n",
                            typewriter(&aliases.apply(line))
                        )
                    })
                    .collect();
                environment("flushleft", format!("\\small\\setlength{{\\parskip}}{{0pt}}\n{lines}"))
            }
        };
    }
    out + "\n\\end{document}\n"
}
