//! A proof as the steps of a theorem.

use itertools::Itertools;
use lastmove_rules::{Cond, Expr, Fate, ListFunction, ListPredicate, Outcome, Part, Predicate};
use lastmove_terms::Witness;
use lastmove_terms::lists::{Strategy, identity, inside};
use lastmove_theorem::lists::{self, Kept, Play, Reason};
use lastmove_theorem::piles::{Case, Region};
use lastmove_theorem::written::Symbol;
use lastmove_theorem::{Regions, Step, Theorem};

use crate::Proof;
use crate::pairings::{Kind, Pairing};

impl Proof {
    fn scope(&self) -> usize {
        self.rules.variables(None).0.len()
    }

    /// Any use of a rule.
    fn any(&self, rule: usize) -> Play {
        let values = self
            .rules
            .variables(Some(rule))
            .0
            .into_iter()
            .skip(self.scope())
            .take(self.rules.uses[rule].names.len())
            .map(|own| (own, None));
        let moves = &self.rules.lists.moves;
        let alike = (0..moves.len())
            .filter(|&own| {
                moves[own].label.is_some()
                    && (&moves[own].label, moves[own].mover)
                        == (&moves[rule].label, moves[rule].mover)
            })
            .collect_vec();
        let form = alike
            .iter()
            .position(|&own| own == rule)
            .filter(|_| alike.len() > 1)
            .map(|own| own + 1);
        Play {
            form,
            rule: self.rules.lists.moves[rule].label.clone().ok_or(rule),
            values: values.collect(),
            names: Vec::new(),
            chosen: None,
        }
    }

    fn written(&self, own: &Witness, answered: Option<usize>) -> Play {
        let mut names = self.rules.variables(answered).0;
        let (scope, mut choices) = (names.len(), Vec::new());
        for value in &own.values {
            value.visit(&mut |part| match part {
                Part::Expr(own @ Expr::Apply(ListFunction::Min | ListFunction::Max, given)) if matches!(&given[..], [Expr::Join(over, _)] if over.var == scope) => choices.push(own.clone()),
                _ => {}
            });
        }
        let variables = &self.rules.uses[own.rule].names;
        let letter = ["t", "p", "q"]
            .into_iter()
            .map(String::from)
            .find(|own| !names.contains(own) && !variables.contains(own));
        let chosen =
            letter.zip(choices.into_iter().duplicates().next().map(|own| inside(&own, scope, 1)));
        let value = |own: &Expr| {
            let mut value = inside(own, scope, 1);
            value.replace(&|own| {
                chosen.iter().any(|chosen| chosen.1 == *own).then_some(Expr::Var(scope))
            });
            Some(value)
        };
        let values = variables.iter().cloned().zip(own.values.iter().map(value)).collect();
        names.push(chosen.as_ref().map_or(String::new(), |own| own.0.clone()));
        Play { values, names, chosen, ..self.any(own.rule) }
    }

    fn pairing(&self, own: &Pairing) -> Reason {
        let (names, is_of_places) = (self.rules.variables(None).0, own.kind != Kind::Elements);
        let letters = if own.image.len() == 1 && !is_of_places { "xyzuvw" } else { "ijuvxy" }
            .chars()
            .map(String::from)
            .filter(|own| !names.contains(own));
        let swaps = own
            .parts
            .iter()
            .find(|own| own[0] != own[1])
            .map(|own| own.map(|part| names[part].clone()));
        let letters = letters.pad_using(3, |own| format!("x{own}")).take(own.image.len()).collect();
        if own.kind == Kind::Twins {
            Reason::Twins
        } else {
            Reason::Pairs(lists::Pairing {
                letters,
                image: own.image.clone(),
                reflects: own.reflects.clone(),
                is_of_places,
                swaps,
            })
        }
    }

    /// The parts of an invariant that speak of the position, and not only of the start's variables.
    fn kept(&self, holds: &Cond) -> Vec<Kept> {
        let (names, parts) =
            (&self.rules.lists.names, self.rules.parts() - self.rules.game.lifted.len());
        let kept = |own: &Cond| {
            let Cond::Over(true, over, body) = own else { return None };
            let Cond::Holds(ListPredicate::Member, given) = &**body else { return None };
            match (&over.list, &given[1]) {
                (Expr::Var(_), Expr::Var(_)) => None,
                (Expr::Var(part), _) if given[0] == Expr::Var(over.var) => {
                    Some(Kept::Shrinks(names[*part].clone()))
                }
                (_, Expr::Var(part)) if given[0] == Expr::Var(over.var) => {
                    Some(Kept::Grows(names[*part].clone()))
                }
                _ => None,
            }
        };
        let all = if let Cond::And(all) = holds { &all[..] } else { std::slice::from_ref(holds) };
        let all = all
            .iter()
            .unique()
            .filter(|own| (0..parts).any(|slot| own.uses(slot)))
            .map(|own| kept(own).unwrap_or(Kept::Holds(own.clone())));
        let mut joined = Vec::new();
        for own in all {
            match (joined.last_mut(), own) {
                (
                    Some(Kept::Holds(Cond::Over(true, over, x))),
                    Kept::Holds(Cond::Over(true, same, y)),
                ) if *over == same => **x = Cond::all([(**x).clone(), *y]),
                (_, own) => joined.push(own),
            }
        }
        joined
    }

    /// How to play, and why that wins.
    fn steps(&self, strategy: &Strategy) -> [Vec<Step>; 2] {
        let below = |reason: Reason, [how, why]: [Vec<Step>; 2]| {
            [how, why].map(|own| Step::of(reason.clone(), own))
        };
        match strategy {
            Strategy::Keep(index) => {
                let own = &self.plan.invariants[*index];
                let answers = own.answers.chunk_by(|x, y| x.0 == y.0).map(|all| {
                    Reason::Answers(
                        self.any(all[0].0),
                        all.iter().map(|own| self.written(&own.1, Some(own.0))).collect(),
                    )
                });
                let how = self.pairings[*index]
                    .iter()
                    .map(|own| self.pairing(own))
                    .chain(answers)
                    .map(Step::new)
                    .collect();
                [
                    how,
                    [Reason::Keeps(self.kept(&own.holds)), Reason::Restores, Reason::Kept]
                        .map(Step::new)
                        .into(),
                ]
            }
            Strategy::Move(own, next) => {
                let [how, why] = self.steps(next);
                [[vec![Step::new(Reason::Opens(self.written(own, None)))], how].concat(), why]
            }
            Strategy::Every(all) => {
                let rules = self.rules.of_player(self.rules.starter());
                rules
                    .zip(all)
                    .map(|(rule, own)| below(Reason::After(self.any(rule)), self.steps(own)))
                    .map(|[how, why]| (how, why))
                    .unzip::<_, _, Vec<_>, Vec<_>>()
                    .into()
            }
            Strategy::Steal(own) => {
                let is_cast = own.shadow.is_some();
                [
                    Vec::new(),
                    [Reason::Absorbs(self.written(&own.opening, None), is_cast), Reason::Steals]
                        .map(Step::new)
                        .into(),
                ]
            }
            _ => Default::default(),
        }
    }

    fn cases(&self, strategy: &Strategy, known: &[Cond], theorem: &mut Theorem) {
        match strategy {
            Strategy::If(test, both) => {
                let other = if let Cond::Test(Predicate::Even, given) = test {
                    Cond::Test(Predicate::Odd, given.clone())
                } else {
                    !test.clone()
                };
                self.cases(&both[0], &[known, std::slice::from_ref(test)].concat(), theorem);
                self.cases(&both[1], &[known, &[other]].concat(), theorem);
            }
            Strategy::Search(point, fate) => theorem.argument.push(Step::new(Reason::Searched(
                self.start_variables().into_iter().zip(point.clone()).collect(),
                *fate,
            ))),
            _ => {
                let Some(fate) = [Fate::Win, Fate::Loss]
                    .into_iter()
                    .find(|&own| strategy.region(own) == Cond::Bool(true))
                else {
                    return;
                };
                let ([how, why], reason) =
                    (self.steps(strategy), Reason::Case(Cond::all(known.to_vec()), fate));
                theorem.strategy.extend((!how.is_empty()).then(|| Step::of(reason.clone(), how)));
                theorem.argument.push(Step::of(reason, why));
            }
        }
    }

    fn of_positions(&self, theorem: &mut Theorem) {
        let (plan, rules) = (&self.plan, &self.rules);
        let moves = plan
            .witnesses
            .iter()
            .map(|own| Step::new(Reason::Move(self.written(own, None))))
            .collect_vec();
        let lost =
            rules.game.movers().iter().zip(&plan.lost).map(|(&mover, own)| {
                Reason::Lost(rules.game.partizan.then_some(mover), own.clone())
            });
        theorem.argument.extend(
            lost.chain(
                (!rules.lists.endings.is_empty() || rules.game.misere).then_some(Reason::Finished),
            )
            .map(Step::new),
        );
        match &plan.lost[..] {
            [Cond::Test(Predicate::Even | Predicate::Odd, given)] if plan.alternates => {
                theorem.argument.push(Step::new(Reason::Alternates(given[0].clone())))
            }
            _ => theorem.argument.extend(
                (0..rules.uses.len())
                    .map(|own| Step::new(Reason::Closed(self.any(own))))
                    .chain([Step::of(Reason::Covered, moves.clone())]),
            ),
        }
        theorem.strategy.push(if plan.alternates {
            Step::new(Reason::AnyMove)
        } else {
            Step::of(Reason::TryInTurn, moves)
        });
        let (parts, near) = (identity(rules.parts()), identity(self.scope()));
        for (&mover, own) in
            rules.game.movers().iter().cartesian_product(&plan.witnesses).filter(|own| {
                rules.lists.moves[own.1.rule].is_for(*own.0) && self.settles_positions()
            })
        {
            let (rule, values) = (
                &rules.uses[own.rule],
                own.values.iter().map(|own| own.substitute(&near, parts.len())).collect_vec(),
            );
            let slots = [&parts[..], &values].concat();
            let to = rule.to.iter().map(|part| part.substitute(&slots, parts.len())).collect_vec();
            let lands = plan.lost[(mover.other() as usize).min(plan.lost.len() - 1)]
                .substitute(&near, parts.len())
                .substitute(&to, parts.len());
            let (region, when) = (
                Region { mover: rules.game.partizan.then_some(mover), fate: Fate::Win },
                Cond::all([rule.legal.substitute(&slots, parts.len()), lands]),
            );
            theorem.cases.push(Case { region, when, rule: own.rule, values, to });
        }
    }

    /// The only player for whom it has an invariant, if the players differ and there is just one.
    pub fn keeper(&self) -> Option<lastmove_rules::Player> {
        self.plan
            .invariants
            .iter()
            .map(|own| own.keeper)
            .all_equal_value()
            .ok()
            .filter(|_| self.rules.game.partizan)
    }

    /// Whether it gives the fate of every position.
    pub fn settles_positions(&self) -> bool {
        !self.plan.lost.is_empty() && self.plan.reach == Cond::Bool(true)
    }

    /// Whether it gives the fate of every start.
    pub fn settles_starts(&self) -> bool {
        self.rules.lists.start.is_some()
            && !self.rules.game.has_two_starts()
            && (!self.plan.lost.is_empty() || !self.plan.start.leaves().contains(&&Strategy::Open))
    }

    /// The starts that the first player loses and wins, as the proof tells them, in terms of the start's variables.
    pub fn start_regions(&self) -> Regions {
        let (parts, count, lifted) =
            (self.rules.parts(), self.rules.lists.start_shapes.len(), self.rules.game.lifted.len());
        let start = self
            .rules
            .lists
            .start
            .iter()
            .flat_map(|own| &own.target)
            .zip(&self.rules.lists.shapes)
            .map(|(own, shape)| lastmove_terms::lists::stored(shape, own.clone(), count));
        let slots = start
            .take(parts - lifted)
            .chain(identity(lifted))
            .chain((0..count).map(Expr::Var))
            .collect_vec();
        let lost = self
            .plan
            .lost
            .get(self.rules.game.starter.map_or(0, |own| own as usize))
            .or(self.plan.lost.first());
        let region = |fate: Fate| {
            lost.map_or_else(
                || self.plan.start.region(fate),
                |own| if fate == Fate::Loss { own.clone() } else { !own.clone() },
            )
        };
        [(Outcome::P, Fate::Loss), (Outcome::N, Fate::Win)]
            .map(|(outcome, fate)| (outcome, region(fate).substitute(&slots, count)))
            .into()
    }

    /// Puts the strategy, the argument and the certificate into a theorem.
    pub fn state(&self, theorem: &mut Theorem) {
        theorem.symbols = self
            .rules
            .variables(None)
            .0
            .into_iter()
            .map(|name| Symbol { name, argument: None })
            .collect();
        let reach =
            (self.plan.reach != Cond::Bool(true)).then(|| Reason::Reach(self.plan.reach.clone()));
        theorem.argument = reach
            .into_iter()
            .chain([Reason::Falls(self.plan.rank.clone())])
            .map(Step::new)
            .collect();
        if self.plan.lost.is_empty() {
            self.cases(&self.plan.start, &[], theorem);
        } else {
            self.of_positions(theorem);
            theorem.argument.push(Step::new(Reason::Conclusion));
            theorem.argument.extend(
                self.plan
                    .start_claims
                    .contains_key(&Outcome::P)
                    .then(|| Step::new(Reason::AtStart)),
            );
        }
        if self.plan.lost.is_empty() && self.plan.start_claims.is_empty() {
            theorem.settled =
                self.start_regions().into_iter().filter(|own| own.1 != Cond::Bool(false)).collect();
        }
        theorem.certificate = Some(self.certificate());
    }
}
