//! The written proof and the playable strategy of a solution, as plain fields.

use lastmove_rules::Fate;
use lastmove_theorem::piles;
use serde::Serialize;

use crate::Game;

/// What a reader checks a step by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum By {
    /// Adding at most four earlier facts, or putting one into another.
    Algebra,
    /// A printed table of at most 40 entries.
    Residues,
    /// A printed list of at most 30 positions.
    #[serde(rename = "small cases")]
    SmallCases,
    /// Its own steps, which cover everything.
    Cases,
    /// A named textbook result.
    Lemma,
    /// Nothing: only the computer has checked it.
    Computer,
}

/// One step of a proof.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ProofStep {
    /// What it says.
    pub text: String,
    /// What it rests on.
    pub by: By,
    /// The same as a claim that holds for all natural values of `variables`, where it has one.
    pub claim: Option<String>,
    /// The claim's variables.
    pub variables: Vec<String>,
    /// The steps that it is made of.
    pub steps: Vec<ProofStep>,
}

impl ProofStep {
    /// This step and all those below it, in the order in which they are read.
    pub fn all(&self) -> Vec<&ProofStep> {
        [self].into_iter().chain(self.steps.iter().flat_map(ProofStep::all)).collect()
    }
}

/// One case of a strategy. In a won position that has not ended, the first case whose `when` holds
/// is a legal, winning move, and always making that move wins.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Case {
    /// A claim about the position.
    pub when: String,
    /// The label of the move.
    pub label: String,
    /// An expression for each pile of the new position.
    pub to: Vec<String>,
    /// The player whom it is for, where the players differ.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub player: Option<String>,
    /// Whether it is for drawn positions, in which it holds the draw.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub draws: bool,
}

impl Case {
    pub(crate) fn of(game: &Game, case: &piles::Case) -> Case {
        let printer = game.rules().printer(game.names());
        let of_piles = game.rules().piles().and_then(|own| own.moves.get(case.rule)?.label.clone());
        Case {
            when: printer.cond(&case.when),
            label: of_piles
                .or_else(|| game.rules().lists()?.moves.get(case.rule)?.label.clone())
                .unwrap_or_else(|| format!("move to {}", printer.tuple(&case.to))),
            to: case.to.iter().map(|pile| printer.expr(pile)).collect(),
            player: case.region.mover.map(|own| game.players()[own as usize].clone()),
            draws: case.region.fate == Fate::Draw,
        }
    }
}
