//! A report before it has a format. It holds no markup, so each writer escapes all of it.

use crate::Picture;

/// The marks round an exponent in [`Piece::Math`].
pub(super) const RAISE: char = '⁽';
pub(super) const LOWER: char = '⁾';

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Piece {
    Words(String),
    /// A formula in Unicode symbols.
    Math(String),
    /// A part of the rule language.
    Code(String),
}

/// A sentence, or a part of one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Text(pub(super) Vec<Piece>);

pub(super) fn math(formula: impl Into<String>) -> Text {
    Text(vec![Piece::Math(formula.into())])
}

pub(super) fn code(source: impl Into<String>) -> Text {
    Text(vec![Piece::Code(source.into())])
}

impl From<&str> for Text {
    fn from(words: &str) -> Text {
        Text(vec![Piece::Words(words.to_owned())])
    }
}

impl From<String> for Text {
    fn from(words: String) -> Text {
        Text(vec![Piece::Words(words)])
    }
}

impl<T: Into<Text>> std::ops::Add<T> for Text {
    type Output = Text;

    fn add(mut self, more: T) -> Text {
        for piece in more.into().0 {
            match (self.0.last_mut(), piece) {
                (Some(Piece::Words(text)), Piece::Words(more))
                | (Some(Piece::Math(text)), Piece::Math(more)) => *text += &more,
                (_, Piece::Words(more)) if more.is_empty() => {}
                (_, piece) => self.0.push(piece),
            }
        }
        self
    }
}

impl Text {
    pub(super) fn joined(parts: impl IntoIterator<Item = Text>, gap: &str) -> Text {
        parts.into_iter().reduce(|text, part| text + gap + part).unwrap_or_default()
    }

    /// Its characters, without their styles.
    pub(super) fn flat(&self) -> String {
        let parts =
            self.0.iter().map(|(Piece::Words(s) | Piece::Math(s) | Piece::Code(s))| s.as_str());
        parts.collect()
    }
}

/// Splits a formula into names and single other characters.
pub(super) fn tokens(formula: &str) -> impl Iterator<Item = &str> {
    let mut rest = formula;
    std::iter::from_fn(move || {
        let first = rest.chars().next()?;
        let in_name = |c: char| c != 'φ' && (c.is_alphanumeric() || c == '_');
        let length = match in_name(first) && !first.is_ascii_digit() {
            true => rest.find(|c| !in_name(c)).unwrap_or(rest.len()),
            false => first.len_utf8(),
        };
        let token;
        (token, rest) = rest.split_at(length);
        Some(token)
    })
}

#[derive(Clone, Debug)]
pub(super) enum Block {
    Heading(String),
    /// The heading of one step of a proof.
    Step(Text),
    Paragraph(Text),
    /// It has at least one item.
    List(Vec<Text>),
    /// A theorem or a conjecture, set off from the rest.
    Statement(Vec<Text>),
    /// A picture and its caption.
    Figure(Box<Picture>, Text),
    /// The first row is the header.
    Table(Vec<Vec<String>>),
    Listing(String),
}

#[derive(Clone, Debug)]
pub(super) struct Document {
    pub(super) title: String,
    pub(super) blocks: Vec<Block>,
}
