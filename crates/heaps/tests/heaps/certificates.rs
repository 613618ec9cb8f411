//! The independent checker accepts each kind of proved period.

use lastmove_heaps::{Status, solve};
use lastmove_rules::{Budget, Game};
use lastmove_verify::verify;

#[test]
fn proved_periods_verify() {
    let games = [
        "octal 0.07",
        "octal 0.156",
        "octal 4.7",
        "heap n\nparam most = 2\nmove (a, n - k - a) for k in 1..most, a in 0..n - k",
        "heap n\nmove n - k for k in 1..n if odd(k)",
        "heap n\nmove n - k for k in 3..n",
        "heap n\nmove n - k for k in 1..n\nmove (a, n - a) for a in 1..n - 1",
        "heap n\nmove (a, b, n - a - b) for a in 1..n, b in 1..n - a - 1",
        "heap n\nplay misere\nmove n - k for k in {1, 4}",
        "heap n\nLeft move n - k for k in {1, 3}\nRight move n - k for k in {2, 3}",
    ];
    for rules in games {
        let (game, budget) = (Game::parse(rules).unwrap(), Budget::default());
        let solution = solve(&game, &budget).unwrap();
        assert_eq!(solution.status, Status::Proved, "{rules}");
        let verified = verify(&solution.certificate(&game).unwrap().to_json(), &budget);
        assert_eq!(verified.map(|v| v.claims.get(&'P').cloned()), Ok(solution.losing), "{rules}");
    }
}
