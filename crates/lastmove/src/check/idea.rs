//! A user's own strategy: an invariant or a pairing.

use lastmove_rules::{Budget, Item, Outcome};
use lastmove_strategies::{Finding, Idea, examine};

use crate::family::parameters;
use crate::guess::share;
use crate::kinds::lists::prove::PATIENCE;
use crate::{Check, Claim, Error, Game, Kind, Position, Verdict, gate};

impl Game {
    /// Proves or refutes that a player who leaves a position in which `claim` holds can always do so
    /// again, and wins. `parameter` names the parameters that vary, as in `"m,n"`.
    pub fn check_invariant(
        &self,
        claim: &str,
        parameter: Option<&str>,
        budget: &Budget,
    ) -> Result<Check, Error> {
        self.check_idea(Idea::Invariant(claim), parameter, budget)
    }

    /// The same for answering each move with its image under a map, such as `x -> n + 1 - x`.
    pub fn check_pairing(
        &self,
        map: &str,
        parameter: Option<&str>,
        budget: &Budget,
    ) -> Result<Check, Error> {
        self.check_idea(Idea::Pairing(map), parameter, budget)
    }

    /// The position whose parts these are where the game is taken as one on lists.
    fn position_of(&self, parts: &[Item], varied: &[String]) -> Result<Position, Error> {
        let (own, values) = parts.split_at(parts.len() - varied.len());
        let values: Vec<_> =
            varied.iter().cloned().zip(values.iter().flat_map(Item::numbers).cloned()).collect();
        Ok(match self.kind() {
            Kind::Lists => Position::Lists(own.to_vec()),
            Kind::Board => Position::Board(
                self.with(&values)?
                    .rules()
                    .board()
                    .map_or(String::new(), |board| board.with_cells(own).to_string()),
            ),
            _ => self.numbered(own.iter().flat_map(Item::numbers).cloned().collect()),
        })
    }

    fn check_idea(
        &self,
        idea: Idea<'_>,
        parameter: Option<&str>,
        budget: &Budget,
    ) -> Result<Check, Error> {
        let varied = parameter.map_or(Vec::new(), parameters);
        let game = Game::of(self.rules().on_lists(&varied)?);
        let names: Vec<String> = game
            .start_statement()
            .iter()
            .flat_map(|own| &own.binders)
            .map(|own| own.name.clone())
            .collect();
        let mut check = Check {
            play: Some(Vec::new()),
            ..Check::new(Verdict::Conjectured, Outcome::P, &names)
        };
        match examine(
            game.rules(),
            idea,
            [&share(budget, PATIENCE / 4, 0.3), &share(budget, PATIENCE, 0.85)],
        )? {
            Finding::Proved(proof) => {
                check.player = proof.keeper().map(|own| self.players()[own as usize].clone());
                return gate::admit_strategy(
                    &game,
                    Check {
                        status: Verdict::Proved,
                        certificate: Some(proof.certificate()),
                        ..check
                    },
                    budget,
                );
            }
            Finding::Refuted(point, play) => {
                check.play = Some(
                    play.iter()
                        .map(|own| self.position_of(own, &varied))
                        .collect::<Result<_, _>>()?,
                );
                (check.status, check.start) = (
                    Verdict::Refuted,
                    point
                        .iter()
                        .map(|own| own.number().cloned())
                        .collect::<Option<_>>()
                        .filter(|_| !point.is_empty()),
                );
            }
            Finding::Unbeaten(bound) => {
                // The lost positions of a game whose play ends are an invariant, and their proof takes one move at a time.
                if let (Idea::Invariant(text), Some(engine), false) =
                    (idea, game.engine().lists(), game.is_partizan())
                    && let Some(proved) = engine.prove_claim(
                        &game,
                        (&Claim::new(text), &names),
                        &share(budget, PATIENCE, 0.3),
                    )
                {
                    return gate::admit_claim(
                        &game,
                        &Claim::new(text),
                        Check { play: check.play, ..proved },
                        budget,
                    );
                }
                (check.checked_up_to, check.stopped) = (bound, budget.check().err());
            }
        }
        Ok(check)
    }
}
