//! A proved period in the form that the independent checker reads.

use lastmove_rules::{Game, Outcome};
use lastmove_verify as format;

use crate::Solution;

impl Solution {
    /// The certificate of its period and its claims, where `game` is the game that was solved.
    ///
    /// There is none without a proof, or if the proof rests on the canonical forms of a partizan
    /// game whose moves split heaps.
    pub fn certificate(&self, game: &Game) -> Option<format::Certificate> {
        let proof = self.proof.as_ref()?;
        let codes = proof.codes.clone().map(|code| format::Code::new(code.digits, code.repeat));
        let proof = if let Some(grundy) = &self.grundy {
            let ([code, _], period) = (codes, grundy.period.try_into().ok()?);
            format::Proof::Period(format::Period::new(
                grundy.values.clone(),
                period,
                grundy.saltus,
                code,
            ))
        } else {
            let outcomes = self.outcomes.as_ref().filter(|_| proof.h == 1)?;
            let letters =
                outcomes.values.iter().map(|&index| Outcome::ALL[index as usize].letter());
            let period = outcomes.period.try_into().ok()?;
            format::Proof::Outcomes(format::Outcomes::new(letters.collect(), period, codes))
        };
        let losing = self.losing.clone().map(|claim| (Outcome::P, claim));
        let claims = self.regions.iter().cloned().chain(losing);
        let parameters = game.params.iter().map(|(name, value)| (name.clone(), value.to_string()));
        let mut certificate = format::Certificate::new(&game.source, proof);
        certificate.parameters = parameters.collect();
        certificate.claims = claims.map(|(outcome, claim)| (outcome.letter(), claim)).collect();
        Some(certificate)
    }
}
