//! A report as one HTML file.

use lastmove_rules::Notation;

use super::document::{Block, Document};
use crate::present::draw::escape::html;
use crate::present::text::{Passage, Piece, Text, tokens};

const STYLE: &str = "\
body{max-width:44rem;margin:2rem auto;padding:0 1rem;color:#1c1c1c;background:#fff;font:17px/1.5 Georgia,serif;overflow-wrap:anywhere}
h1,h2{color:#12356b;line-height:1.2;break-after:avoid}li{margin:.2em 0}h2{margin-top:1.6em;font-size:1.25em}
figure{margin:1em 0;text-align:center;break-inside:avoid}svg{max-width:100%;height:auto}
figcaption{font-size:.9em;color:#555}
.statement{padding:.1em 1em;border-left:4px solid #12356b;background:#f2f6fb;break-inside:avoid}
pre{padding:.7em;background:#f4f3ee;font-size:.8em;white-space:pre-wrap}code{font-size:.9em;background:#f4f3ee}
table{margin:1em auto;border-collapse:collapse}th,td{padding:.1em .8em;border-bottom:1px solid #ccc;text-align:left}";

fn formula(formula: &str) -> String {
    let token = |token: &str| match token.chars().collect::<Vec<_>>()[..] {
        [Notation::RAISE] => "<sup>".to_owned(),
        [Notation::LOWER] => "</sup>".to_owned(),
        [letter] if letter.is_alphabetic() => format!("<i>{letter}</i>"),
        _ => html(token),
    };
    tokens(formula).map(token).collect()
}

fn inline(text: &Text) -> String {
    let piece = |piece: &Piece| match piece {
        Piece::Words(words) => html(words),
        Piece::Math(text) => formula(text),
        Piece::Code(code) => format!("<code>{}</code>", html(code)),
    };
    text.0.iter().map(piece).collect()
}

fn each(tag: &str, items: impl Iterator<Item = String>) -> String {
    items.map(|item| format!("<{tag}>{item}</{tag}>\n")).collect()
}

fn list(items: &[Passage]) -> String {
    let item = |own: &Passage| {
        inline(&own.text) + &if own.below.is_empty() { String::new() } else { list(&own.below) }
    };
    format!("<ul>\n{}</ul>\n", each("li", items.iter().map(item)))
}

pub(super) fn write(document: &Document) -> String {
    let title = html(&document.title);
    let mut out = format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'; img-src data:\">\n\
         <title>{title}</title>\n<style>\n{STYLE}\n</style>\n<h1>{title}</h1>\n"
    );
    out.extend(document.blocks.iter().map(block));
    out + "</html>\n"
}

/// The answer and its picture, with the other sections folded.
pub(super) fn fragment(document: &Document) -> String {
    let mut out = format!("<div class=\"lastmove\">\n<h3>{}</h3>\n", html(&document.title));
    let sections = document.blocks.chunk_by(|_, next| !matches!(next, Block::Heading(_)));
    let is_shown = |blocks: &&[Block]| blocks.iter().any(|own| matches!(own, Block::Statement(_)));
    let (shown, folded): (Vec<_>, Vec<_>) = sections.partition(is_shown);
    out.extend(shown.iter().flat_map(|section| &section[1..]).map(block));
    for section in folded {
        let [Block::Heading(heading), blocks @ ..] = section else { continue };
        let open =
            if blocks.iter().any(|own| matches!(own, Block::Figure(..))) { " open" } else { "" };
        let blocks: String = blocks.iter().map(block).collect();
        out +=
            &format!("<details{open}><summary>{}</summary>\n{blocks}</details>\n", html(heading));
    }
    // A notebook would take the text between two dollars for mathematics.
    out.replace('$', "<tspan>$</tspan>") + "</div>\n"
}

fn block(block: &Block) -> String {
    match block {
        Block::Heading(heading) => format!("<h2>{}</h2>\n", html(heading)),
        Block::Paragraph(text) => format!("<p>{}</p>\n", inline(text)),
        Block::List(items) => list(items),
        Block::Statement(lines) => {
            format!("<div class=\"statement\">\n{}</div>\n", each("p", lines.iter().map(inline)))
        }
        Block::Figure(picture, caption) => {
            format!(
                "<figure>\n{}<figcaption>{}</figcaption>\n</figure>\n",
                picture.to_svg(),
                inline(caption)
            )
        }
        Block::Table(rows) => {
            let row = |(i, row): (usize, &Vec<String>)| {
                each(if i == 0 { "th" } else { "td" }, row.iter().map(|cell| html(cell)))
            };
            format!("<table>\n{}</table>\n", each("tr", rows.iter().enumerate().map(row)))
        }
        Block::Listing(text) => {
            format!("<pre>{}</pre>\n", text.lines().map(html).collect::<Vec<_>>().join("\n"))
        }
    }
}
