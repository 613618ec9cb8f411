//! Text as people save it, and text that is safe to show.

use crate::{Diagnostic, Error, Span, limits};

/// Reads a file's bytes as text: UTF-8 or UTF-16, with or without a byte-order mark, and
/// otherwise Windows-1252.
pub fn decode(bytes: &[u8]) -> Result<String, Error> {
    if bytes.len() > limits::BYTES {
        return Err(limits::too_long().into());
    }
    // Without a mark, UTF-16 shows by the zero bytes of its ASCII characters.
    let zeros = |from: usize| bytes.iter().skip(from).step_by(2).filter(|&&b| b == 0).count();
    let text = match bytes {
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        _ if zeros(1) > zeros(0) => utf16(bytes, u16::from_le_bytes),
        _ if zeros(0) > 0 => utf16(bytes, u16::from_be_bytes),
        _ => {
            let bytes = bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes);
            let fallback = |_| bytes.iter().map(|&b| windows_1252(b)).collect();
            Some(str::from_utf8(bytes).map_or_else(fallback, str::to_owned))
        }
    };
    text.filter(|text| !text.contains('\0')).ok_or_else(|| {
        Diagnostic::new("this is not a text file").help("save it as plain text in UTF-8").into()
    })
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Option<String> {
    let (pairs, []) = bytes.as_chunks() else { return None };
    char::decode_utf16(pairs.iter().map(|&pair| unit(pair))).collect::<Result<_, _>>().ok()
}

fn windows_1252(byte: u8) -> char {
    const HIGH: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";
    byte.checked_sub(0x80).and_then(|i| HIGH.chars().nth(i.into())).unwrap_or(byte.into())
}

/// Makes a line of user text safe for a terminal: control characters, line breaks and the
/// characters that change the direction of text are shown escaped.
pub fn plain(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if is_unprintable(c) { safe.extend(c.escape_default()) } else { safe.push(c) }
    }
    safe
}

pub(crate) fn is_unprintable(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}')
        || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

pub(crate) fn is_line_break(c: char) -> bool {
    matches!(c, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

pub(crate) fn is_minus(c: char) -> bool {
    matches!(c, '-' | '−' | '\u{2010}'..='\u{2014}')
}

/// The text made safe, with the middle left out if it is long.
pub(crate) fn brief(text: &str) -> String {
    let chars: Vec<char> = text.chars().collect();
    if chars.len() <= 80 {
        return plain(text);
    }
    let ends = chars[..40].iter().chain(&['…']).chain(&chars[chars.len() - 20..]);
    plain(&ends.collect::<String>())
}

/// "1 pile" or "3 piles".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A question that names the candidate nearest to a misspelt `word`, if one is near.
pub(crate) fn suggest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let letters = |word: &str| word.to_lowercase().chars().take(40).collect::<Vec<_>>();
    let typed = letters(word);
    let allowed = typed.len().div_ceil(4).min(typed.len() / 3 + typed.len() / 5);
    let (_, best) = known
        .into_iter()
        .map(|name| (distance(&typed, &letters(name)), name))
        .filter(|&(distance, _)| distance <= allowed)
        .min()?;
    Some(format!("did you mean `{}`?", brief(best)))
}

/// The edit distance, in which swapping two neighbours is one edit.
fn distance(a: &[char], b: &[char]) -> usize {
    let mut d = vec![vec![0; b.len() + 1]; a.len() + 1];
    for i in 0..=a.len() {
        for j in 0..=b.len() {
            if i == 0 || j == 0 {
                d[i][j] = i + j;
                continue;
            }
            let replace = d[i - 1][j - 1] + usize::from(a[i - 1] != b[j - 1]);
            d[i][j] = replace.min(d[i - 1][j] + 1).min(d[i][j - 1] + 1);
            if i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1] {
                d[i][j] = d[i][j].min(d[i - 2][j - 2] + 1);
            }
        }
    }
    d[a.len()][b.len()]
}

impl Span {
    /// The line and the column of the start, both from 1. Columns count characters.
    pub fn line_column(&self, source: &str) -> (usize, usize) {
        let (mut line, mut column, mut previous) = (1, 1, '\0');
        for (_, c) in source.char_indices().take_while(|&(at, _)| at < self.start) {
            if is_line_break(c) {
                line += usize::from((previous, c) != ('\r', '\n'));
                column = 1;
            } else if c != '\u{feff}' {
                column += 1;
            }
            previous = c;
        }
        (line, column)
    }

    /// From the start of this span to the end of `last`.
    pub(crate) fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end }
    }
}

impl Diagnostic {
    /// Adds the likely fix, if there is one.
    pub(crate) fn maybe_help(mut self, help: Option<impl Into<String>>) -> Self {
        self.help = help.map(Into::into).or(self.help);
        self
    }
}

impl Error {
    /// Edits the diagnostic, if this is a fault of the input.
    pub(crate) fn amend(mut self, edit: impl FnOnce(&mut Diagnostic)) -> Error {
        if let Error::Input(diagnostic) = &mut self {
            edit(diagnostic);
        }
        self
    }

    /// Says that the span points into `text`, and not into the game's source.
    pub(crate) fn within(self, text: &str) -> Error {
        self.amend(|diagnostic| diagnostic.text = Some(text.to_owned()))
    }
}
