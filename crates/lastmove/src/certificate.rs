//! The proof behind a solution, as a file that `lastmove-verify` checks.

use std::sync::Arc;

use crate::{Error, Game, Solution, Status};

/// An engine's own result, which a certificate is made from when one is asked for.
#[derive(Clone, Debug)]
pub(crate) enum Proof {
    Piles(Arc<lastmove_prover::Solution>),
    Heaps(Arc<lastmove_heaps::Solution>, Game),
}

impl Solution {
    /// The text of a certificate: the rules, the theorem and its proof, as versioned JSON.
    ///
    /// Theorems about piles and periods of heaps have one. The error says why others have none.
    pub fn certificate(&self) -> Result<String, Error> {
        let certificate = match &self.proof {
            _ if self.status != Status::Proved => Err("nothing was proved"),
            Some(Proof::Piles(found)) => {
                found.certificate().ok_or("this numeration has no certificate")
            }
            Some(Proof::Heaps(found, game)) => found
                .certificate(game.rules())
                .ok_or("a proof by canonical forms has no certificate"),
            None => Err("results about boards have no certificate"),
        };
        certificate
            .map(|certificate| certificate.to_json())
            .map_err(|cause| Error::Unsettled(cause.into()))
    }
}
