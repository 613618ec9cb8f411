//! Sentences before they have a format. They hold no markup, so each writer escapes all of them.

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Piece {
    Words(String),
    /// A formula, as the printer wrote it.
    Math(String),
    /// A part of the rule language.
    Code(String),
}

/// A sentence, or a part of one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Text(pub(crate) Vec<Piece>);

pub(crate) fn math(formula: impl Into<String>) -> Text {
    Text(vec![Piece::Math(formula.into())])
}

pub(crate) fn code(source: impl Into<String>) -> Text {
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
                (_, Piece::Words(more) | Piece::Math(more)) if more.is_empty() => {}
                (_, piece) => self.0.push(piece),
            }
        }
        self
    }
}

impl Text {
    pub(crate) fn joined(parts: impl IntoIterator<Item = Text>, gap: &str) -> Text {
        parts.into_iter().reduce(|text, part| text + gap + part).unwrap_or_default()
    }

    /// Its characters, without their styles.
    pub(crate) fn flat(&self) -> String {
        let parts =
            self.0.iter().map(|(Piece::Words(s) | Piece::Math(s) | Piece::Code(s))| s.as_str());
        parts.collect()
    }
}

/// Splits a formula into names and single other characters.
pub(crate) fn tokens(formula: &str) -> impl Iterator<Item = &str> {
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

/// A sentence, and those that belong to it.
#[derive(Clone, Debug)]
pub(crate) struct Passage {
    pub(crate) text: Text,
    pub(crate) below: Vec<Passage>,
}

impl<T: Into<Text>> From<T> for Passage {
    fn from(text: T) -> Passage {
        Passage { text: text.into(), below: Vec::new() }
    }
}

/// Passages as plain lines. Those that belong to another are indented.
pub(crate) fn lines(passages: &[Passage]) -> Vec<String> {
    let own = |passage: &Passage| {
        let below = lines(&passage.below).into_iter().map(|line| format!("  {line}"));
        std::iter::once(passage.text.flat()).chain(below)
    };
    passages.iter().filter(|passage| !passage.text.0.is_empty()).flat_map(own).collect()
}

/// Every sentence of some passages, in order.
pub(crate) fn sentences(passages: &[Passage]) -> Vec<Text> {
    let own = |passage: &Passage| [vec![passage.text.clone()], sentences(&passage.below)].concat();
    passages.iter().flat_map(own).filter(|text| !text.0.is_empty()).collect()
}
