//! The written solution of a game, to hand out.

mod compose;
mod document;
mod example;
mod html;
mod latex;
mod markdown;
#[cfg(test)]
mod tests;

pub(super) use document::Block;

use crate::{Budget, Error, Game, Solution};

/// The rules in words, the answer with its status, the small cases with their picture, the
/// strategy, the proof, and a game played by that strategy. Titles, labels and names stay plain text in every format.
#[derive(Clone, Debug)]
pub struct Report(document::Document);

impl Game {
    /// Writes up a solution of this game. The budget is for the small cases.
    pub fn report(&self, solution: &Solution, budget: &Budget) -> Result<Report, Error> {
        compose::document(solution.game(self), solution, budget).map(Report)
    }
}

impl Report {
    /// One HTML file with no script, which refers to nothing outside itself.
    pub fn to_html(&self) -> String {
        html::write(&self.0)
    }

    /// A part of an HTML page, as for a notebook: the answer and its picture, with the rest folded.
    pub fn to_html_fragment(&self) -> String {
        html::fragment(&self.0)
    }

    /// Markdown, with the pictures as text.
    pub fn to_markdown(&self) -> String {
        markdown::write(&self.0)
    }

    /// A LaTeX document for pdfLaTeX, which needs only the packages that come with LaTeX itself.
    pub fn to_latex(&self) -> String {
        latex::write(&self.0)
    }
}
