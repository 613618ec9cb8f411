//! The independent checker accepts what the prover proves.

use lastmove_prover::solve;
use lastmove_rules::{Game, Outcome};
use lastmove_verify::verify;

use crate::{budget, game};

#[test]
fn fresh_certificates_verify() {
    let names = [
        "cards",
        "chase-round-a-ring",
        "circular-nim-4-2",
        "last-stone-split",
        "shift-only",
        "take-up-to-twice-the-last-amount",
        "wythoff",
    ];
    let finite =
        "piles n\nparam most = 9\nwhere n <= most\nmove n - k for k in 1..n if is_prime(k)";
    let finite = Game::parse_with(finite, &[("most".into(), 30.into())]).unwrap();
    for game in names.map(game).into_iter().chain([finite]) {
        let solution = solve(&game, &budget()).unwrap();
        let verified = verify(&solution.certificate().unwrap().to_json(), &budget()).unwrap();
        assert_eq!(verified.claims.get(&'P'), solution.regions.get(&Outcome::P));
        assert_eq!(verified.start_claims.is_empty(), solution.starts.is_none());
    }
}
