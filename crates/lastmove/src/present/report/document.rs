//! A report before it has a format.

use crate::Picture;
use crate::present::draw::escape::Aliases;
use crate::present::text::{Passage, Text};

#[derive(Clone, Debug)]
pub(crate) enum Block {
    Heading(String),
    Paragraph(Text),
    /// It has at least one item.
    List(Vec<Passage>),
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
    /// For the formats that transliterate.
    pub(super) aliases: Aliases,
    pub(super) blocks: Vec<Block>,
}
