//! What must be shown, for a plan to be right.
//!
//! Every move lowers the rank, so play ends, and each fate follows by induction on it.

use super::Found;
use super::plan::{Invariant, Obligation, Plan, Stealing, Strategy};
use super::scene::{Rules, Scene, implies};
use super::uses::stored;
use crate::{Beyond, Witness};
use lastmove_rules::Comparison::{Eq, Ge, Lt};
use lastmove_rules::{Collection, Cond, Expr, Fate, Loop, Outcome, Part, Player, Shape};

/// How play has come from the start to where a strategy begins.
#[derive(Clone)]
enum Way {
    If(Cond),
    Move(Witness),
}

struct Author<'a> {
    plan: &'a Plan,
    rules: &'a Rules,
    shapes: Vec<Shape>,
    /// The most variables of a rule. Two blocks of so many are free.
    width: usize,
    all: Vec<Obligation>,
}

const TRUE: Cond = Cond::Bool(true);

impl Plan {
    /// All that must be shown, but for the searches.
    pub fn obligations(&self, rules: &Rules) -> Found<Vec<Obligation>> {
        let width = rules.uses.iter().map(|own| own.names.len()).max().unwrap_or(0);
        let shapes = [rules.variables(None).1, vec![Shape::default(); 2 * width]].concat();
        let mut author = Author { plan: self, rules, shapes, width, all: Vec::new() };
        [&self.reach]
            .into_iter()
            .chain(&self.lost)
            .chain(self.claims.values())
            .try_for_each(|own| rules.turns_freely(Part::Cond(own)))?;
        (self.reach == TRUE || rules.lists.start.is_some())
            .then_some(())
            .ok_or(Beyond("the reach of play without a start"))?;
        author.termination();
        if !self.lost.is_empty() {
            author.positions()?;
        } else if !self.claims.is_empty() {
            return Err(Beyond("all positions without a formula for the lost ones"));
        }
        for (index, own) in self.invariants.iter().enumerate() {
            author.invariant(index, own);
        }
        if self.start != Strategy::Open {
            (!rules.game.has_two_starts() && rules.lists.start.is_some())
                .then_some(())
                .ok_or(Beyond("a start that either player may make"))?;
            author.strategy("start", &self.start, &[], None)?;
        }
        author.start_claims()?;
        Ok(author.all)
    }
}

impl Author<'_> {
    fn add(&mut self, name: String, holds: Cond) {
        self.all.push(Obligation { name, shapes: self.shapes.clone(), holds });
    }

    fn scene(&self, mover: Player) -> Scene {
        Scene {
            slots: (0..self.shapes.len() - 2 * self.width).map(Expr::Var).collect(),
            before: Vec::new(),
            scope: self.shapes.len(),
            mover,
        }
    }

    /// That `body` holds at any position.
    fn anywhere(&self, mover: Player, body: impl FnOnce(Scene) -> Cond) -> Cond {
        let scene = self.scene(mover);
        implies(
            Cond::all([
                scene.stated(&self.rules.lists.exists, self.rules.parts()),
                scene.cond(&self.plan.reach),
            ]),
            body(scene),
        )
    }

    fn free(&self, rule: usize, block: usize) -> Vec<Expr> {
        (self.shapes.len() - (2 - block) * self.width..)
            .take(self.rules.uses[rule].names.len())
            .map(Expr::Var)
            .collect()
    }

    /// That `then` holds after any use of a rule.
    fn after(&self, scene: &Scene, rule: usize, then: impl FnOnce(Scene) -> Cond) -> Cond {
        self.rules.if_open(scene, self.rules.step(scene, (rule, &self.free(rule, 0)), true, then))
    }

    /// That one of some moves leads to where `then` holds.
    fn one_of<'w>(
        &self,
        scene: &Scene,
        (all, slots): (impl IntoIterator<Item = &'w Witness>, &[Expr]),
        then: impl Fn(Scene) -> Cond,
    ) -> Cond {
        Cond::any(all.into_iter().map(|own| self.rules.play(scene, (own, slots), false, &then)))
    }

    /// That the mover has won for want of a move.
    fn is_stuck(&self, scene: &Scene) -> Cond {
        let never = |rule: usize| {
            self.rules.step(scene, (rule, &self.free(rule, 1)), true, |_| Cond::Bool(false))
        };
        if self.rules.game.misere {
            Cond::all(self.rules.of_player(scene.mover).map(never))
        } else {
            Cond::Bool(false)
        }
    }

    /// That the mover has not won already.
    fn has_not_won(&self, scene: &Scene, escapes: &[Witness]) -> Cond {
        let goes_on = if self.rules.game.misere {
            self.one_of(scene, (escapes, &scene.slots), |_| TRUE)
        } else {
            TRUE
        };
        self.rules.unless_ended(scene, |fate| Cond::Bool(fate == Fate::Loss), goes_on)
    }

    fn termination(&mut self) {
        let plan = self.plan;
        if self.rules.lists.start.is_some() {
            self.add(
                "start".into(),
                self.rules
                    .at_start(&self.scene(self.rules.starter()), |scene| scene.cond(&plan.reach)),
            );
        }
        self.add(
            "defined".into(),
            self.anywhere(Player::Left, |scene| self.rules.if_open(&scene, TRUE)),
        );
        for rule in 0..self.rules.uses.len() {
            let falls = |old: &Scene, new: Scene| {
                let old = Scene { scope: new.scope, ..old.clone() };
                plan.rank.iter().rev().fold(Cond::Bool(false), |later, own| {
                    let [old, new] = [&old, &new].map(|scene| scene.expr(own));
                    Cond::any([
                        Cond::all([new.clone().is(Lt, old.clone()), old.clone().is(Ge, 0)]),
                        Cond::all([new.is(Eq, old), later]),
                    ])
                })
            };
            self.add(
                format!("rule {rule} falls"),
                self.anywhere(Player::Left, |old| self.after(&old, rule, |new| falls(&old, new))),
            );
            if plan.reach != TRUE {
                self.add(
                    format!("rule {rule} within reach"),
                    self.anywhere(Player::Left, |old| {
                        self.after(&old, rule, |new| new.cond(&plan.reach))
                    }),
                );
            }
        }
    }

    fn is_lost(&self, scene: &Scene, mover: Player) -> Cond {
        scene.cond(&self.plan.lost[(mover as usize).min(self.plan.lost.len() - 1)])
    }

    /// That a claim holds exactly where the fates that `is_lost` tells make an outcome.
    fn agrees(&self, claim: Cond, outcome: Outcome, is_lost: impl Fn(Player) -> Cond) -> Cond {
        let game = &self.rules.game;
        let movers =
            if game.has_two_starts() { Player::BOTH.to_vec() } else { vec![self.rules.starter()] };
        let has = |fates: [Fate; 2], mover: Player| match fates[mover as usize] {
            Fate::Loss => is_lost(mover),
            Fate::Win => !is_lost(mover),
            Fate::Draw => Cond::Bool(false),
        };
        let pairs = [Fate::Win, Fate::Loss]
            .into_iter()
            .flat_map(|left| [Fate::Win, Fate::Loss].map(|right| [left, right]));
        let pairs = pairs.filter(|own| {
            Outcome::of(own[0], own[1]) == outcome && (game.has_two_starts() || own[0] == own[1])
        });
        let region =
            Cond::any(pairs.map(|fates| Cond::all(movers.iter().map(|&mover| has(fates, mover)))));
        Cond::If(claim.into(), region.clone().into(), (!region).into())
    }

    fn positions(&mut self) -> Found<()> {
        let (plan, rules) = (self.plan, self.rules);
        let is_general = plan.reach == TRUE
            && rules
                .lists
                .start_shapes
                .iter()
                .zip(rules.parts()..)
                .all(|(_, slot)| plan.lost.iter().all(|own| !own.uses(slot)));
        if rules.game.has_drawn_ending()
            || plan.lost.len() != rules.game.movers().len()
            || !is_general && !plan.claims.is_empty()
        {
            return Err(Beyond("draws, or positions that play does not reach"));
        }
        for (index, &mover) in rules.game.movers().iter().enumerate() {
            let lost = |scene: &Scene| self.is_lost(scene, scene.mover);
            let wins = |scene: &Scene| {
                let moves = Cond::any([
                    self.one_of(scene, (&plan.witnesses, &scene.slots), |new| lost(&new)),
                    self.is_stuck(scene),
                ]);
                rules.unless_ended(scene, |fate| Cond::Bool(fate == Fate::Win), moves)
            };
            let mut all = vec![
                (
                    format!("endings for {index}"),
                    self.anywhere(mover, |scene| {
                        implies(lost(&scene), self.has_not_won(&scene, &plan.witnesses))
                    }),
                ),
                (
                    format!("covered for {index}"),
                    self.anywhere(mover, |scene| Cond::any([lost(&scene), wins(&scene)])),
                ),
            ];
            for rule in rules.of_player(mover) {
                all.push((
                    format!("rule {rule} closed for {index}"),
                    self.anywhere(mover, |old| {
                        implies(lost(&old), self.after(&old, rule, |new| !lost(&new)))
                    }),
                ));
                let flips = self.anywhere(mover, |old| {
                    Cond::any([lost(&old), self.after(&old, rule, |new| lost(&new))])
                });
                all.extend(
                    plan.alternates.then(|| (format!("rule {rule} alternates for {index}"), flips)),
                );
            }
            all.into_iter().for_each(|own| self.add(own.0, own.1));
        }
        for (&outcome, claim) in &plan.claims {
            let agrees = |scene: Scene| {
                self.agrees(scene.stated(claim, rules.parts()), outcome, |mover| {
                    self.is_lost(&scene, mover)
                })
            };
            self.add(format!("claim {}", outcome.letter()), self.anywhere(Player::Left, agrees));
        }
        Ok(())
    }

    fn start_claims(&mut self) -> Found<()> {
        let (plan, parts) = (self.plan, self.rules.parts());
        let is_open = plan
            .start
            .leaves()
            .iter()
            .any(|own| matches!(own, Strategy::Open | Strategy::Outside(_)));
        for (&outcome, claim) in &plan.start_claims {
            (!plan.lost.is_empty() || !is_open)
                .then_some(())
                .ok_or(Beyond("all starts while some are open"))?;
            let agrees = |scene: Scene| {
                let is_lost = |mover| {
                    if plan.lost.is_empty() {
                        scene.cond(&plan.start.region(Fate::Loss))
                    } else {
                        self.is_lost(&scene, mover)
                    }
                };
                self.agrees(claim.substitute(&scene.slots[parts..], scene.scope), outcome, is_lost)
            };
            self.add(
                format!("start {}", outcome.letter()),
                self.rules.at_start(&self.scene(self.rules.starter()), agrees),
            );
        }
        Ok(())
    }

    fn invariant(&mut self, index: usize, own: &Invariant) {
        let (rules, mover) = (self.rules, own.keeper.other());
        self.add(
            format!("invariant {index} endings"),
            self.anywhere(mover, |scene| {
                implies(scene.cond(&own.holds), self.has_not_won(&scene, &own.escapes))
            }),
        );
        for rule in rules.of_player(mover) {
            let answered = |new: Scene| {
                let (answers, old) = (
                    own.answers.iter().filter(|own| own.0 == rule).map(|own| &own.1),
                    &new.before[new.before.len() - rules.parts()..],
                );
                let is_back = |last: Scene| {
                    let relation = own.relation.substitute(
                        &[&last.slots, &new.slots[..rules.parts()], old].concat(),
                        last.scope,
                    );
                    Cond::all([
                        relation,
                        rules.unless_ended(
                            &last,
                            |fate| Cond::Bool(fate == Fate::Loss),
                            last.cond(&own.holds),
                        ),
                    ])
                };
                let moves = Cond::any([
                    self.one_of(&new, (answers, &[&new.slots[..], &new.before].concat()), is_back),
                    self.is_stuck(&new),
                ]);
                rules.unless_ended(&new, |fate| Cond::Bool(fate == Fate::Win), moves)
            };
            self.add(
                format!("invariant {index} rule {rule}"),
                self.anywhere(mover, |old| {
                    implies(old.cond(&own.holds), self.after(&old, rule, answered))
                }),
            );
        }
    }

    /// That `body` holds wherever play comes this way.
    fn along(&self, scene: Scene, ways: &[Way], body: &dyn Fn(Scene) -> Cond) -> Cond {
        match ways.split_first() {
            None => body(scene),
            Some((Way::If(test), later)) => {
                implies(scene.cond(test), self.along(scene, later, body))
            }
            Some((Way::Move(own), later)) => self.rules.if_open(
                &scene,
                self.rules
                    .play(&scene, (own, &scene.slots), true, |new| self.along(new, later, body)),
            ),
        }
    }

    fn reached(&mut self, name: String, ways: &[Way], body: &dyn Fn(&Self, Scene) -> Cond) {
        self.add(
            name,
            self.rules.at_start(&self.scene(self.rules.starter()), |scene| {
                self.along(scene, ways, &|scene| body(self, scene))
            }),
        );
    }

    /// `wanted` is the fate that the mover must have here, if play has begun.
    fn strategy(
        &mut self,
        name: &str,
        strategy: &Strategy,
        ways: &[Way],
        wanted: Option<Fate>,
    ) -> Found<()> {
        let (rules, plan, then) = (self.rules, self.plan, |way: Way| [ways, &[way]].concat());
        let moves = ways.iter().filter(|own| matches!(own, Way::Move(_))).count();
        let mover = Player::BOTH[(self.rules.starter() as usize + moves) % 2];
        let is_wanted = |fate: Fate| {
            matches!(strategy, Strategy::If(..))
                || !matches!(strategy, Strategy::Search(..)) && strategy.region(fate) == TRUE
        };
        wanted
            .is_none_or(is_wanted)
            .then_some(())
            .ok_or(Beyond("a strategy for the wrong player"))?;
        match strategy {
            Strategy::Open => {}
            Strategy::If(test, both) => {
                self.strategy(
                    &format!("{name} yes"),
                    &both[0],
                    &then(Way::If(test.clone())),
                    wanted,
                )?;
                self.strategy(
                    &format!("{name} no"),
                    &both[1],
                    &then(Way::If(!test.clone())),
                    wanted,
                )?;
            }
            Strategy::Keep(index) => {
                let own = plan
                    .invariants
                    .get(*index)
                    .filter(|own| !rules.game.partizan || own.keeper != mover)
                    .ok_or(Beyond("an invariant of the wrong player"))?;
                self.reached(format!("{name} keeps"), ways, &|_, scene| {
                    rules.unless_ended(
                        &scene,
                        |fate| Cond::Bool(fate == Fate::Loss),
                        scene.cond(&own.holds),
                    )
                });
            }
            Strategy::Move(own, next) => {
                let is_legal =
                    |scene: &Scene| rules.play(scene, (own, &scene.slots), false, |_| TRUE);
                self.reached(format!("{name} moves"), ways, &|_, scene| {
                    rules.unless_ended(
                        &scene,
                        |fate| Cond::Bool(fate == Fate::Win),
                        is_legal(&scene),
                    )
                });
                self.strategy(
                    &format!("{name} then"),
                    next,
                    &then(Way::Move(own.clone())),
                    Some(Fate::Loss),
                )?;
            }
            Strategy::Every(all) => {
                (all.len() == rules.of_player(mover).count())
                    .then_some(())
                    .ok_or(Beyond("a strategy that leaves out a rule"))?;
                self.reached(format!("{name} has not won"), ways, &|own, scene| {
                    own.has_not_won(&scene, &[])
                });
                for (rule, next) in rules.of_player(mover).zip(all) {
                    let values =
                        self.first_place(&format!("{name} rule {rule} anywhere"), rule, ways)?;
                    self.strategy(
                        &format!("{name} rule {rule}"),
                        next,
                        &then(Way::Move(Witness { rule, values })),
                        Some(Fate::Win),
                    )?;
                }
            }
            Strategy::Steal(own) => self.stealing(name, own, ways)?,
            Strategy::Search(point, _) => {
                (point.len() == rules.lists.start_shapes.len())
                    .then_some(())
                    .ok_or(Beyond("a search from no start"))?;
                let is_there = Cond::all(
                    point
                        .iter()
                        .zip(rules.parts()..)
                        .map(|(value, slot)| Expr::Var(slot).is(Eq, value.clone())),
                );
                self.reached(format!("{name} is searched"), ways, &|_, scene| {
                    scene.cond(&is_there)
                });
            }
            Strategy::Outside(holds) => {
                for rule in rules.of_player(mover) {
                    self.reached(
                        format!("{name} rule {rule} stays outside"),
                        ways,
                        &|own, scene| own.after(&scene, rule, |new| !new.cond(holds)),
                    );
                }
            }
        }
        Ok(())
    }

    /// The values with which a rule makes all its moves, up to a rotation of a ring.
    fn first_place(&mut self, name: &str, rule: usize, ways: &[Way]) -> Found<Vec<Expr>> {
        let (lists, count) = (&self.rules.lists, self.rules.uses[rule].names.len());
        let ring = match &lists.moves[rule].arrows[..] {
            _ if count == 0 => return Ok(Vec::new()),
            [only]
                if count == 1
                    && lists.shapes[only.part].collection == Some(Collection::Ring)
                    && lists.shapes[only.part].arity.is_none() =>
            {
                only.part
            }
            _ => return Err(Beyond("every use of a rule that has variables")),
        };
        self.reached(name.to_owned(), ways, &|_, scene| {
            let (ring, element) = (&scene.slots[ring], Expr::Var(scene.scope));
            Cond::Over(
                true,
                Loop::new("y", scene.scope, ring.clone()).into(),
                element.is(Eq, ring.clone().at(1)).into(),
            )
        });
        Ok(vec![1.into()])
    }

    /// Goes on at the shadow of a position.
    fn shadowed(&self, own: &Stealing, scene: &Scene, body: impl FnOnce(Scene) -> Cond) -> Cond {
        let Some((_, parts)) = &own.shadow else { return body(scene.clone()) };
        let part = |(slot, (value, shape)): (usize, (&Expr, &Shape))| {
            if *value == Expr::Var(slot) {
                scene.expr(value)
            } else {
                stored(shape, scene.expr(value), scene.scope)
            }
        };
        scene.at(
            &parts.iter().zip(&self.rules.lists.shapes).enumerate().map(part).collect::<Vec<_>>(),
            body,
        )
    }

    /// That a rule's free use is legal at `scene` too, and leads to where the shadow is `shadow`.
    fn follows(&self, own: &Stealing, scene: &Scene, rule: usize, shadow: &Scene) -> Cond {
        self.rules.step(
            &Scene { scope: shadow.scope, ..scene.clone() },
            (rule, &self.free(rule, 0)),
            false,
            |new| {
                let holds = own.shadow.as_ref().map_or(TRUE, |own| new.cond(&own.0));
                Cond::all([
                    holds,
                    self.shadowed(own, &new, |cast| {
                        self.rules.same(&cast.slots, &shadow.slots, cast.scope)
                    }),
                ])
            },
        )
    }

    fn stealing(&mut self, name: &str, own: &Stealing, ways: &[Way]) -> Found<()> {
        let rules = self.rules;
        let is_whole = own.shadow.as_ref().is_none_or(|own| own.1.len() == rules.parts());
        (is_whole && !rules.game.partizan && !rules.game.has_drawn_ending())
            .then_some(())
            .ok_or(Beyond("strategy stealing where the players differ or can draw"))?;
        let opened = |scene: &Scene, then: &dyn Fn(Scene) -> Cond| {
            rules.unless_ended(
                scene,
                |fate| Cond::Bool(fate == Fate::Win),
                rules.play(scene, (&own.opening, &scene.slots), false, then),
            )
        };
        self.reached(format!("{name} opens"), ways, &|author, scene| {
            opened(&scene, &|new| author.has_not_won(&new, &own.escapes))
        });
        for rule in 0..rules.uses.len() {
            self.reached(format!("{name} steals rule {rule}"), ways, &|author, scene| {
                opened(&scene, &|new| {
                    author.after(&new, rule, |last| author.follows(own, &scene, rule, &last))
                })
            });
        }
        let Some((holds, _)) = &own.shadow else { return Ok(()) };
        let beside = |author: &Self, body: &dyn Fn(&Scene, Scene) -> Cond| {
            author.anywhere(Player::Left, |scene| {
                implies(
                    scene.cond(holds),
                    author.shadowed(own, &scene, |cast| {
                        body(&Scene { scope: cast.scope, ..scene.clone() }, cast)
                    }),
                )
            })
        };
        let ends = |scene: &Scene, fate: Option<Fate>| {
            rules.unless_ended(
                scene,
                |own| Cond::Bool(Some(own) == fate),
                Cond::Bool(fate.is_none()),
            )
        };
        self.add(
            format!("{name} shadow endings"),
            beside(self, &|scene, cast| {
                rules.unless_ended(scene, |fate| ends(&cast, Some(fate)), ends(&cast, None))
            }),
        );
        for rule in 0..rules.uses.len() {
            let is_legal =
                |cast: &Scene| rules.step(cast, (rule, &self.free(rule, 0)), false, |_| TRUE);
            let forth = beside(self, &|scene, cast| {
                self.after(scene, rule, |new| is_legal(&Scene { scope: new.scope, ..cast.clone() }))
            });
            let back = beside(self, &|scene, cast| {
                self.after(&cast, rule, |last| self.follows(own, scene, rule, &last))
            });
            self.add(format!("{name} shadow has rule {rule}"), forth);
            self.add(format!("{name} shadow keeps rule {rule}"), back);
        }
        Ok(())
    }
}
