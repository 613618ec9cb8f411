//! Numbers and files, as people type and save them.

use num_bigint::BigInt;

use crate::Error;

/// Reads an integer, which may be an expression such as `10^100`.
pub fn number(text: &str) -> Result<BigInt, Error> {
    Ok(lastmove_rules::parse_number(text)?)
}

/// Reads natural numbers with commas between them, such as `9,12` or `(10^100, 3)`.
pub fn numbers(text: &str) -> Result<Vec<BigInt>, Error> {
    Ok(lastmove_rules::parse_position(text)?)
}

/// Reads up to 1 MiB as text: UTF-8 or UTF-16, with or without a byte-order mark, and otherwise
/// Windows-1252.
pub fn decode(bytes: &[u8]) -> Result<String, Error> {
    Ok(lastmove_rules::decode(bytes)?)
}

/// Makes one line safe for a terminal: controls, line breaks and the characters that change the
/// direction of text are shown escaped.
pub fn plain(text: &str) -> String {
    lastmove_rules::plain(text)
}
