//! An argument as the steps of `proof`: each with its sentence, its ground and its claim.

use lastmove_theorem::{Reason, Step, Subject, Theorem};

use super::{Writer, boards, heaps, lists, written};
use crate::{By, ProofStep};

impl Writer<'_> {
    /// The proof of all that is proved. Without an argument it is one step, by computer.
    pub(crate) fn whole_proof(&self, theorem: &Theorem) -> Vec<ProofStep> {
        // The argument about a board goes on from its strategy.
        let steps = &[
            if matches!(theorem.subject, Subject::Start) { &theorem.strategy[..] } else { &[] },
            &theorem.argument,
        ]
        .concat();
        let text =
            "The prover checked the theorem by computer; no short proof was found.".to_owned();
        match (theorem.has_proof(), steps.is_empty()) {
            (false, _) => Vec::new(),
            (true, true) => vec![ProofStep {
                text,
                by: By::Computer,
                claim: None,
                variables: Vec::new(),
                steps: Vec::new(),
            }],
            (true, false) => self.proof(steps),
        }
    }

    fn proof(&self, steps: &[Step]) -> Vec<ProofStep> {
        let own = |step: &Step| {
            let steps = match &step.reason {
                Reason::Heaps(_) => self.as_pile(&step.steps, |writer| writer.proof(&step.steps)),
                _ => self.proof(&step.steps),
            };
            let by = match &step.reason {
                Reason::Written(reason) => written::ground(reason, !steps.is_empty()),
                Reason::Heaps(reason) => heaps::ground(*reason, !steps.is_empty()),
                Reason::Boards(reason) => boards::ground(reason, !steps.is_empty()),
                Reason::Lists(reason) => lists::ground(reason),
                Reason::ZeroNimSum => By::Lemma,
                Reason::MoveToLoss => By::Computer,
            };
            let claim = step
                .claim
                .as_ref()
                .map(|own| self.game.rules().printer(&own.variables).cond(&own.condition));
            let variables = step.claim.iter().flat_map(|own| own.variables.clone()).collect();
            let said = if step.steps.is_empty() {
                super::lines(&self.steps(std::slice::from_ref(step)))
                    .iter()
                    .map(|own| own.trim())
                    .collect::<Vec<_>>()
                    .join(" ")
            } else {
                self.step(step).flat()
            };
            let text =
                Some(said).filter(|own| !own.is_empty()).unwrap_or_else(|| "Cases:".to_owned());
            ProofStep { text, by, claim, variables, steps }
        };
        steps.iter().map(own).collect()
    }
}
