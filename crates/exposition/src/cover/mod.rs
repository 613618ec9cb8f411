//! A strategy for one region, as a tree of cases with a proved move at each leaf.
//!
//! The moves come from solving the conditions for landing in the set that is aimed at. Samples
//! say which move serves where, and so plan the tree. A leaf that is wrong gives a new sample.

mod planner;
mod witnesses;

use std::rc::Rc;

use itertools::Itertools;
use lastmove_rules::Comparison::{Ge, Le};
use lastmove_rules::{Fate, Player, Stop};
use lastmove_theorem::piles::Region;
use lastmove_theorem::written::{Lemma, Source};

use self::planner::{Choice, IMPOSSIBLE, Planner, Priced};
use self::witnesses::Solver;
use crate::algebra::{Among, Fact, FactId, Form, Formula, Function, Normal};
use crate::author::{Author, COMPUTED};
use crate::claims::Decision;
use crate::ending::Measure;
use crate::model::{LARGEST_LISTED, MOST_POSITIONS};
use crate::samples::{Bits, Samples, minus};
use crate::search::{Clause, Context, Proof, QUICK, THOROUGH};
use crate::sets::{Set, find};

/// How often the samples are widened by a counterexample.
const ROUNDS: usize = 8;
const MOST_TESTS: usize = 220;

/// A move as a function of the position, and what it has to meet.
#[derive(Clone, Debug)]
pub(crate) struct Candidate {
    pub(crate) rule: usize,
    pub(crate) values: Vec<Form>,
    pub(crate) target: Vec<Form>,
    /// The family that it aims at, where the families are numbered.
    pub(crate) family: Option<usize>,
    /// That it is allowed, lands where it should, and lowers the rank.
    pub(crate) goals: [Formula; 3],
}

#[derive(Clone, Debug)]
pub(crate) enum Tree {
    /// There is no proof where only the prover has checked it.
    Move(Rc<Candidate>, Option<Proof>),
    /// Each rule of the mover is ruled out.
    Stuck(Vec<(usize, Option<Proof>)>),
    /// No position is here.
    Empty(Option<Proof>),
    /// The only positions here, each with its move unless it has none.
    Listed(Vec<(Vec<i64>, Option<Candidate>)>),
    /// The first of these that works. Only the prover has checked that one does.
    First(Vec<Rc<Candidate>>),
    /// A fact and its denial.
    Test([(FactId, Box<Tree>); 2]),
    /// By symmetry, the first option of a clause holds.
    Say(Rc<Clause>, Box<Tree>),
}

/// How to play in one region.
pub(crate) struct Cover {
    pub(crate) from: Region,
    /// Any move will do, if there is none.
    pub(crate) to: Option<Region>,
    /// That the position exists, is not over, and is in the region.
    pub(crate) domain: Formula,
    pub(crate) tree: Tree,
    pub(crate) cost: usize,
}

enum Halt {
    Wrong(Vec<i64>),
    Stopped(Stop),
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Halt {
        Halt::Stopped(stop)
    }
}

/// The last is `None` where having no move wins.
type Moves = Vec<Option<Rc<Candidate>>>;
type Built = Result<Option<(Tree, usize)>, Halt>;

/// Something that may be assumed by symmetry, and what may be assumed after it.
struct Assumption {
    clause: Rc<Clause>,
    next: Vec<usize>,
}

struct Builder<'a, 'b> {
    author: &'a mut Author<'b>,
    mover: Option<Player>,
    domain: &'a Formula,
    moves: Moves,
    tests: Vec<FactId>,
    planner: Planner,
    assumptions: &'a [Assumption],
    /// Where each assumption holds.
    assumed: Vec<Bits>,
}

impl Builder<'_, '_> {
    /// Whether the prover shows the goal in this case.
    fn decide(&mut self, path: &[Formula], goal: &Formula) -> Result<bool, Halt> {
        match self
            .author
            .decide(&Formula::all([self.domain].into_iter().chain(path).cloned()), goal)?
        {
            Decision::Fails(point) => Err(Halt::Wrong(point)),
            decision => Ok(decision == Decision::Holds),
        }
    }

    fn stuck(&mut self, context: &Context, path: &[Formula]) -> Built {
        let (model, mover, mut proofs) = (self.author.model, self.mover, Vec::new());
        for (at, rule) in model.rules.iter().enumerate().filter(|own| own.1.is_for(mover)) {
            let mut inner = Context { symmetries: Vec::new(), ..context.clone() };
            inner.assume(&rule.legal, Source::Rules);
            let (proof, denial) = (
                self.author.algebra.prove(&inner, None, QUICK)?,
                self.author.algebra.not(&rule.legal),
            );
            if proof.is_none() && !self.decide(path, &denial)? {
                return Ok(None);
            }
            proofs.push((at, proof));
        }
        let cost = proofs
            .iter()
            .map(|own| own.1.as_ref().map_or(COMPUTED, |own| 6 + own.cost))
            .sum::<usize>();
        Ok(Some((Tree::Stuck(proofs), 10 + cost)))
    }

    fn leaf(&mut self, context: &Context, path: &[Formula], samples: &Bits) -> Built {
        let (mut best, mut hard): (Option<(Tree, usize)>, Vec<_>) = (None, Vec::new());
        let context = Context { symmetries: Vec::new(), ..context.clone() };
        for at in self.planner.serving(samples).into_iter().take(4) {
            let Some(own) = self.moves[at].clone() else { return self.stuck(&context, path) };
            let (goals, length) =
                (Formula::all(own.goals.clone()).conjuncts(), self.author.move_length(&own));
            if best.as_ref().is_some_and(|best| best.1 <= length + 20) {
                break;
            }
            match self.author.algebra.prove(&context, Some(&goals), QUICK)? {
                Some(proof) if best.as_ref().is_some_and(|best| best.1 <= length + proof.cost) => {}
                Some(proof) => {
                    best = Some((Tree::Move(own, Some(proof.clone())), length + proof.cost))
                }
                None if best.is_none() => {
                    hard.push((self.decide(path, &Formula::all(goals))?, own))
                }
                None => {}
            }
        }
        for (_, own) in hard.iter().take(if best.is_none() { 2 } else { 0 }) {
            if let Some(proof) = self.author.algebra.prove(
                &context,
                Some(&Formula::all(own.goals.clone()).conjuncts()),
                THOROUGH,
            )? {
                let cost = self.author.move_length(own) + proof.cost;
                return Ok(Some((Tree::Move(own.clone(), Some(proof)), cost)));
            }
        }
        Ok(best.or_else(|| {
            hard.into_iter().find(|own| own.0).map(|own| (Tree::Move(own.1, None), COMPUTED))
        }))
    }

    fn listed(&mut self, path: &[Formula]) -> Built {
        let (model, algebra) = (self.author.model, &mut self.author.algebra);
        let Some(points) =
            model.positions(algebra, &Formula::all(path.to_vec()), MOST_POSITIONS)?
        else {
            return Ok(None);
        };
        let mut samples = Samples::new(&model.piles, points);
        let (inside, mut all) = (samples.holds(algebra, self.domain)?, Vec::new());
        'points: for at in inside.ones() {
            let point = samples.points[at].clone();
            for own in self.moves.iter().flatten() {
                let algebra = &self.author.algebra;
                if samples.holds(algebra, &Formula::all(own.goals.clone()))?[at] {
                    let mut fixed = |forms: &[Form]| {
                        forms
                            .iter()
                            .map(|own| Ok(Form::number(samples.values(algebra, own)?[at])))
                            .collect::<Result<Vec<_>, Stop>>()
                    };
                    all.push((
                        point,
                        Some(Candidate {
                            values: fixed(&own.values)?,
                            target: fixed(&own.target)?,
                            ..(**own).clone()
                        }),
                    ));
                    continue 'points;
                }
            }
            if !matches!(self.moves.last(), Some(None))
                || self.author.options(&point, self.mover, 1).is_none_or(|own| !own.is_empty())
            {
                return Ok(None);
            }
            all.push((point, None));
        }
        let cost = 10 + all.len() * (1 + 2 * model.piles.len());
        Ok(Some((Tree::Listed(all), cost)))
    }

    /// The moves in a row, where no tree was found.
    fn first(&mut self, samples: &Bits) -> Built {
        let Some(chosen) = self.planner.greedy(samples) else { return Ok(None) };
        let moves = chosen.iter().sorted().filter_map(|&at| self.moves[at].clone()).collect_vec();
        let (model, mover, mut goal) = (
            self.author.model,
            self.mover,
            moves.iter().map(|own| Formula::all(own.goals.clone())).collect_vec(),
        );
        if moves.len() < chosen.len() {
            let legal = Formula::any(
                model.rules.iter().filter(|own| own.is_for(mover)).map(|own| own.legal.clone()),
            );
            goal.push(self.author.algebra.not(&legal));
        }
        Ok(self.decide(&[], &Formula::any(goal))?.then_some((Tree::First(moves), 2 * COMPUTED)))
    }

    fn test(&mut self, at: usize, context: &Context, path: &[Formula], samples: &Bits) -> Built {
        let (mut branches, mut cost) = (Vec::new(), 0);
        let halves = [
            samples & &self.planner.tests[at].holds,
            minus(samples, &self.planner.tests[at].holds),
        ];
        let facts = [Some(self.tests[at]), self.author.algebra.denial(self.tests[at])];
        for (fact, half) in facts.into_iter().flatten().zip(halves) {
            let fact = self.author.narrowed(fact, &context.facts);
            let inner =
                self.author.algebra.within_case(context, &Formula::Fact(fact), Source::Cases)?;
            let Some((tree, own)) =
                self.tree(&inner, &[path, &[Formula::Fact(fact)]].concat(), &half, &[])?
            else {
                return Ok(None);
            };
            cost += own + tree.leaves() * self.author.algebra.lengths(&[fact]);
            branches.push((fact, Box::new(tree)));
        }
        branches.sort_by_key(|own| own.1.leaves());
        Ok(branches.try_into().ok().map(|own| (Tree::Test(own), cost)))
    }

    /// The least estimate, with some of these assumptions and those that they allow.
    fn estimate(&mut self, samples: &Bits, assumptions: &[usize]) -> usize {
        let all = self.assumptions;
        let each = assumptions
            .iter()
            .map(|&at| 8 + self.estimate(&(samples & &self.assumed[at]), &all[at].next));
        each.min().unwrap_or(IMPOSSIBLE).min(self.planner.cost(samples, 0))
    }

    fn tree(
        &mut self,
        context: &Context,
        path: &[Formula],
        samples: &Bits,
        assumptions: &[usize],
    ) -> Built {
        if samples.is_clear() {
            let proof = self.author.algebra.prove(context, None, THOROUGH)?;
            let cost = proof.as_ref().map_or(COMPUTED, |own| own.cost);
            return Ok((proof.is_some() || self.decide(path, &Formula::truth(false))?)
                .then_some((Tree::Empty(proof), cost)));
        }
        let all = self.assumptions;
        let mut choices = self
            .planner
            .choices(samples, path.len())
            .into_iter()
            .map(|own| (own.0, Ok(own.1)))
            .collect_vec();
        choices.extend(assumptions.iter().map(|&at| {
            (8 + self.estimate(&(samples & &self.assumed[at]), &all[at].next), Err(at))
        }));
        self.author.algebra.meter.spend(std::mem::take(&mut self.planner.work))?;
        choices.sort_by_key(|own| own.0);
        let (mut best, least): (Option<(Tree, usize)>, usize) =
            (None, choices.first().map_or(0, |own| own.0));
        for (tried, (estimate, choice)) in
            choices.into_iter().filter(|own| own.0 < IMPOSSIBLE).take(3).enumerate()
        {
            let is_good = |best: &(Tree, usize)| {
                best.1 < COMPUTED
                    && (path.len() > 1
                        || tried > 1
                        || 2 * estimate > 3 * least
                        || self.author.is_short_of_work())
            };
            if best.as_ref().is_some_and(is_good) {
                break;
            }
            let built = match choice {
                Ok(Choice::Leaf) => self.leaf(context, path, samples),
                Ok(Choice::List) => self.listed(path),
                Ok(Choice::Test(at)) => self.test(at, context, path, samples),
                Err(at) => {
                    let Assumption { clause, next } = &all[at];
                    let inner = self.author.algebra.within_case(
                        context,
                        &clause.options[0],
                        clause.source,
                    )?;
                    let built = self.tree(
                        &inner,
                        &[path, &clause.options[..1]].concat(),
                        &(samples & &self.assumed[at]),
                        next,
                    );
                    built.map(|own| {
                        own.map(|(tree, cost)| (Tree::Say(clause.clone(), tree.into()), cost + 8))
                    })
                }
            };
            match built {
                Err(Halt::Stopped(Stop::Steps) | Halt::Wrong(_))
                    if best.as_ref().is_some_and(|own| own.1 < COMPUTED) =>
                {
                    break;
                }
                Err(Halt::Stopped(Stop::Steps)) if best.is_some() => break,
                built => best = best.into_iter().chain(built?).min_by_key(|own| own.1),
            }
        }
        Ok(best)
    }
}

impl Tree {
    pub(crate) fn has_symmetry(&self) -> bool {
        match self {
            Tree::Test(branches) => branches.iter().any(|own| own.1.has_symmetry()),
            tree => matches!(tree, Tree::Say(..)),
        }
    }

    pub(crate) fn leaves(&self) -> usize {
        match self {
            Tree::Test(branches) => branches.iter().map(|own| own.1.leaves()).sum(),
            Tree::Say(_, tree) => tree.leaves(),
            _ => 1,
        }
    }
}

impl Author<'_> {
    fn move_length(&self, own: &Candidate) -> usize {
        let lengths =
            own.values.iter().chain(&own.target).map(|form| self.algebra.form_length(form));
        11 + 2 * own.values.len() + lengths.sum::<usize>()
    }

    /// A fact about residues, without those that a known fact rules out.
    fn narrowed(&mut self, fact: FactId, known: &[FactId]) -> FactId {
        let Normal::Among(mut own) = self.algebra.normal(fact).clone() else {
            return self.algebra.tidy(fact);
        };
        for &other in known {
            if let Normal::Among(other) = self.algebra.normal(other)
                && (&other.form, other.modulus) == (&own.form, own.modulus)
            {
                own = Among::new(
                    own.form,
                    own.modulus,
                    own.values.iter().copied().filter(|&value| other.has(value)),
                );
            }
        }
        self.algebra.id(Fact::Among(own))
    }

    /// What a position has to meet to be in a set, in each way, with the number of the family.
    fn aims(&mut self, to: Option<&Set>, target: &[Form]) -> Vec<(Option<usize>, Formula)> {
        let Some(set) = to else { return vec![(None, Formula::truth(true))] };
        if let Some(pairs) = set.pairs {
            let indices = pairs.indices(&mut self.algebra, &self.model.here());
            return indices
                .iter()
                .flat_map(|index| pairs.at(&mut self.algebra, target, index))
                .map(|own| (None, own))
                .collect();
        }
        let aim = |(at, family): (usize, &Formula)| {
            (
                (set.families.len() > 1).then_some(at),
                self.algebra.with(family, &self.model.at(target)),
            )
        };
        set.families.iter().enumerate().map(aim).collect()
    }

    fn candidates(
        &mut self,
        from: Region,
        to: Option<&Set>,
        measure: Option<&Measure>,
    ) -> Result<Vec<Candidate>, Stop> {
        let (model, mut all) = (self.model, Vec::new());
        let atoms = self.algebra.atoms_of(&to.map_or(Vec::new(), |own| own.union().facts()));
        let is_term = |&atom: &usize| {
            matches!(
                self.algebra.applied(atom),
                Some((Function::Zeckendorf | Function::LowestPower(_), _))
            )
        };
        let terms = atoms.into_iter().filter(is_term).map(Form::atom).collect_vec();
        for (at, rule) in model.rules.iter().enumerate().filter(|own| own.1.is_for(from.mover)) {
            let nearer = measure.map_or(Formula::truth(true), |own| {
                own.nearer(&mut self.algebra, model, &rule.target)
            });
            let seeds = self.problem.witnesses.iter().filter(|own| own.0 == rule.written);
            let seeds = seeds
                .filter_map(|own| {
                    own.1
                        .iter()
                        .map(|value| self.algebra.integer(value, &model.slots()))
                        .collect::<Option<Vec<_>>>()
                })
                .collect_vec();
            for (family, aim) in
                self.aims(to, &rule.target).into_iter().filter(|own| !own.1.is(false))
            {
                let mut solver = Solver {
                    algebra: &mut self.algebra,
                    binders: &rule.binders,
                    target: &rule.target,
                    terms: &terms,
                    found: seeds.clone(),
                };
                for facts in Formula::all([aim.clone(), rule.legal.clone()]).terms(12) {
                    solver.solve(&facts, rule.binders.iter().copied().map(Form::atom).collect())?;
                }
                for values in solver.found {
                    let chosen =
                        rule.binders.iter().copied().zip(values.iter().cloned()).collect_vec();
                    let mut goals =
                        [&rule.needs, &aim, &nearer].map(|own| self.algebra.with(own, &chosen));
                    goals[0] = Formula::all([
                        self.algebra.guards(values.iter().flat_map(Form::atoms)),
                        goals[0].clone(),
                    ]);
                    let target = self.algebra.forms_with(&rule.target, &chosen);
                    all.extend((!goals.iter().any(|own| own.is(false))).then_some(Candidate {
                        rule: at,
                        values,
                        target,
                        family,
                        goals,
                    }));
                }
            }
        }
        Ok(all)
    }

    /// The clauses of which symmetry leaves one option, each with those that may follow it.
    fn assumptions(
        &mut self,
        context: &Context,
        all: &mut Vec<Assumption>,
        is_rising: bool,
    ) -> Result<Vec<usize>, Stop> {
        let (here, mut found) = (self.model.here(), Vec::new());
        let images = |pile: &Form| {
            context
                .symmetries
                .iter()
                .flat_map(|own| own.iter())
                .filter(|own| pile.as_atom() == Some(own.0))
                .map(|own| own.1.clone())
                .collect_vec()
        };
        let orbits = here.iter().map(|pile| {
            images(pile).into_iter().chain([pile.clone()]).sorted().dedup().collect_vec()
        });
        let mut clauses = context
            .clauses
            .iter()
            .filter(|own| own.source != Source::Rules && own.given.is_empty())
            .cloned()
            .collect_vec();
        for orbit in orbits.filter(|own| own.len() > 1).unique().collect_vec() {
            let how = if orbit.len() == 2 && !is_rising { Ge } else { Le };
            let mut chain = |order: Vec<&Form>| {
                Formula::all(
                    order
                        .into_iter()
                        .tuple_windows()
                        .map(|(x, y)| self.algebra.compare(x, how, y))
                        .collect_vec(),
                )
            };
            let mut all = Vec::from_iter(
                (orbit.len() <= 4)
                    .then(|| orbit.iter().permutations(orbit.len()).map(&mut chain).collect_vec()),
            );
            for how in [Le, Ge].into_iter().filter(|_| orbit.len() > 2) {
                all.push(
                    orbit
                        .iter()
                        .map(|x| {
                            Formula::all(
                                orbit.iter().map(|y| self.algebra.compare(x, how, y)).collect_vec(),
                            )
                        })
                        .collect(),
                );
                all.extend(orbit[1..].iter().filter(|_| how == Ge).map(|y| {
                    vec![
                        self.algebra.compare(&orbit[0], Ge, y),
                        self.algebra.compare(y, Ge, &orbit[0]),
                    ]
                }));
            }
            clauses.extend(
                all.into_iter().map(|options| Rc::new(Clause::new(Source::Cases, options))),
            );
        }
        for clause in clauses.into_iter().filter(|own| own.options.len() > 1) {
            if all.len() < 24
                && self.algebra.representatives(&clause.options, &context.symmetries)? == [0]
            {
                let mut inner =
                    self.algebra.within_case(context, &clause.options[0], clause.source)?;
                inner.clauses.retain(|own| !Rc::ptr_eq(own, &clause));
                let is_smaller = inner.symmetries.len() < context.symmetries.len();
                let next =
                    if is_smaller { self.assumptions(&inner, all, is_rising)? } else { continue };
                all.push(Assumption { clause, next });
                found.push(all.len() - 1);
            }
        }
        Ok(found)
    }

    /// What is known in a region, as a context and as a formula.
    fn region(&mut self, sets: &[Set], from: Region) -> (Context, Formula) {
        let (model, here) = (self.model, self.model.here());
        let (mut context, mut domain) =
            (model.playing(), vec![model.exists.clone(), model.open.clone()]);
        for set in sets.iter().filter(|own| {
            own.region.mover == from.mover && (own.region == from || from.fate == Fate::Win)
        }) {
            let is_inside = set.region == from;
            domain.push(if is_inside { set.union() } else { self.algebra.not(&set.union()) });
            let source = Source::Here(set.region, is_inside);
            match set.pairs {
                _ if is_inside => context.assume_families(&set.families, source),
                None => context.assume(&self.algebra.not(&set.union()), source),
                Some(pairs) => {
                    let [index, _] = pairs.indices(&mut self.algebra, &here);
                    for own in pairs.at(&mut self.algebra, &here, &index) {
                        context.assume(&self.algebra.not(&Formula::of(&own.units()[..2])), source);
                    }
                    context.clauses.push(pairs.theorem(&mut self.algebra, &here).into());
                }
            }
            for atom in self.algebra.atoms_of(&set.union().facts()) {
                let Some([lowers, is_zero]) = self.algebra.top_bit(atom) else { continue };
                let denial = self.algebra.not(&is_zero);
                let clause = match denial.as_fact().filter(|own| context.facts.contains(own)) {
                    Some(_) => Clause {
                        background: denial,
                        ..Clause::new(Source::Lemma(Lemma::TopBit), lowers.disjuncts())
                    },
                    None => Clause::new(
                        Source::Lemma(Lemma::TopBit),
                        Formula::any([is_zero, lowers]).disjuncts(),
                    ),
                };
                context.clauses.push(clause.into());
            }
        }
        context.symmetries = self.group.iter().map(|own| own.of_piles(model)).collect();
        (context, Formula::all(domain))
    }

    /// The facts that a tree may ask about, the shortest first.
    fn tests(
        &mut self,
        context: &Context,
        moves: &[Option<Rc<Candidate>>],
        samples: &mut Samples,
    ) -> Result<(Vec<FactId>, Vec<Priced>), Stop> {
        let here = self.model.here();
        let mut facts = context
            .clauses
            .iter()
            .flat_map(|own| &own.options)
            .chain(moves.iter().flatten().flat_map(|own| &own.goals))
            .flat_map(Formula::facts)
            .collect_vec();
        facts.extend(
            here.iter()
                .tuple_combinations()
                .flat_map(|(x, y)| self.algebra.compare(x, Ge, y).facts())
                .collect_vec(),
        );
        for fact in facts.iter().copied().unique().collect_vec() {
            let mut pairs = Vec::new();
            if let Normal::Among(own) = self.algebra.normal(fact) {
                pairs.extend(
                    own.form
                        .atoms()
                        .filter(|own| self.model.piles.contains(own))
                        .map(|atom| (Form::atom(atom), own.modulus)),
                );
            }
            for (function, given) in self
                .algebra
                .atoms_of(&[fact])
                .into_iter()
                .filter_map(|atom| self.algebra.applied(atom))
            {
                pairs.extend(
                    if let Function::Quotient(own) | Function::Valuation(own) = function {
                        Some((given[0].clone(), *own))
                    } else {
                        None
                    },
                );
            }
            for (form, modulus) in pairs.into_iter().filter(|own| own.1 <= 4) {
                facts.extend(
                    (0..modulus)
                        .flat_map(|own| {
                            self.algebra
                                .state(Fact::Among(Among::new(form.clone(), modulus, [own])))
                                .facts()
                        })
                        .collect_vec(),
                );
            }
        }
        let mut all = Vec::new();
        for fact in facts.into_iter().unique() {
            let each = if matches!(self.algebra.normal(fact), Normal::Among(own) if own.modulus == 0)
            {
                self.algebra.each_value(fact)
            } else {
                vec![Formula::Fact(fact)]
            };
            for fact in each.iter().flat_map(Formula::facts) {
                let (fact, mut is_defined) = (self.algebra.tidy(fact), true);
                let atoms = self.algebra.atoms_of(&[fact]);
                for guard in self.algebra.guards(atoms.iter().copied()).facts() {
                    is_defined = is_defined && self.algebra.implies(&context.facts, guard)?;
                }
                let is_rounded = |&&atom: &&usize| {
                    matches!(
                        self.algebra.applied(atom),
                        Some((
                            Function::Quotient(_)
                                | Function::Remainder(_)
                                | Function::TopPower { .. },
                            _
                        ))
                    )
                };
                let cost =
                    1 + self.algebra.length(fact) + 12 * atoms.iter().filter(is_rounded).count();
                all.extend(is_defined.then_some((cost, fact)));
            }
        }
        let (mut facts, mut tests) = (Vec::new(), Vec::<Priced>::new());
        for (cost, fact) in all.into_iter().unique().sorted_by_key(|own| own.0).take(3 * MOST_TESTS)
        {
            let holds = samples.fact(&self.algebra, fact)?;
            if !holds.is_clear()
                && !holds.is_full()
                && tests.len() < MOST_TESTS
                && tests.iter().all(|own| own.holds != holds)
            {
                facts.push(fact);
                tests.push(Priced { holds, cost });
            }
        }
        Ok((facts, tests))
    }

    /// The samples at which the mover has no move.
    fn without_move(&self, mover: Option<Player>, samples: &Samples) -> Bits {
        let mut stuck = Bits::with_capacity(samples.points.len());
        stuck.extend(
            samples
                .points
                .iter()
                .positions(|point| self.options(point, mover, 1).is_some_and(|own| own.is_empty())),
        );
        stuck
    }

    /// The moves that serve some sample, without those that a cheaper one makes needless everywhere.
    fn moves(
        &mut self,
        candidates: &[Rc<Candidate>],
        samples: &mut Samples,
    ) -> Result<(Moves, Vec<Priced>), Stop> {
        let mut all = Vec::new();
        for own in candidates {
            let atoms = self.algebra.closure(own.values.iter().flat_map(Form::atoms));
            let functions =
                atoms.into_iter().filter(|&atom| self.algebra.applied(atom).is_some()).count();
            let goals = Formula::all(own.goals.clone());
            let cost = self.move_length(own) + 6 * functions * functions + 3 * goals.facts().len();
            all.push((own.clone(), Priced { holds: samples.holds(&self.algebra, &goals)?, cost }));
        }
        let (mut moves, mut priced) = (Vec::new(), Vec::<Priced>::new());
        for (own, price) in
            all.into_iter().filter(|own| !own.1.holds.is_clear()).sorted_by_key(|own| own.1.cost)
        {
            if priced.iter().filter(|other| price.holds.is_subset(&other.holds)).nth(2).is_none() {
                moves.push(Some(own));
                priced.push(price);
            }
        }
        Ok((moves, priced))
    }

    /// A strategy for the region `from`. Won positions move to lost ones, drawn ones to drawn ones,
    /// and lost ones anywhere.
    pub(crate) fn cover(
        &mut self,
        sets: &[Set],
        from: Region,
        measure: Option<&Measure>,
    ) -> Result<Option<Cover>, Stop> {
        let (model, other) = (self.model, from.mover.map(Player::other));
        let fate = if from.fate == Fate::Win { Fate::Loss } else { Fate::Draw };
        let nothing = Set::new(Region { mover: other, fate }, &Formula::truth(false));
        let to = (from.fate != Fate::Loss).then(|| find(sets, other, fate).unwrap_or(&nothing));
        let (context, domain) = self.region(sets, from);
        let candidates = self.candidates(from, to, measure)?.into_iter().map(Rc::new).collect_vec();
        let mut assumptions = Vec::new();
        let first = self.assumptions(
            &context,
            &mut assumptions,
            to.is_some_and(|own| own.pairs.is_some()),
        )?;
        let mut points = self.samples.points.clone();
        for _ in 0..ROUNDS {
            let mut samples = Samples::new(&model.piles, points.clone());
            let inside = samples.holds(&self.algebra, &domain)?;
            let mut samples = samples.only(&model.piles, &inside);
            let (mut moves, mut priced) = self.moves(&candidates, &mut samples)?;
            if model.game.misere && from.fate == Fate::Win {
                moves.push(None);
                priced.push(Priced { holds: self.without_move(from.mover, &samples), cost: 20 });
            }
            let (tests, prices) = self.tests(&context, &moves, &mut samples)?;
            let mut assumed = assumptions
                .iter()
                .map(|own| samples.holds(&self.algebra, &own.clause.options[0]))
                .collect::<Result<Vec<_>, Stop>>()?;
            assumed.push(samples.every());
            let mut far = Bits::with_capacity(samples.points.len());
            far.extend(samples.points.iter().positions(|own| {
                own.iter().any(|&own| own > LARGEST_LISTED / model.piles.len() as i64)
            }));
            let planner = Planner::new(priced, prices, &mut assumed, far);
            let every = assumed.pop().unwrap_or_default();
            let mut builder = Builder {
                author: self,
                mover: from.mover,
                domain: &domain,
                moves,
                tests,
                planner,
                assumptions: &assumptions,
                assumed,
            };
            let meter = builder.author.algebra.meter;
            let built = match meter.within(meter.left().unwrap_or(u64::MAX) / 3 * 2, || {
                builder.tree(&context, &[], &every, &first)
            }) {
                Ok(None) | Err(Halt::Stopped(Stop::Steps)) => builder.first(&every),
                built => built,
            };
            match built {
                Ok(built) => {
                    return Ok(built.map(|(tree, cost)| Cover {
                        from,
                        to: to.map(|own| own.region),
                        domain,
                        tree,
                        cost,
                    }));
                }
                Err(Halt::Stopped(stop)) => return Err(stop),
                Err(Halt::Wrong(point)) if points.contains(&point) => break,
                Err(Halt::Wrong(point)) => points.extend(self.near(&point)),
            }
        }
        Ok(None)
    }

    /// A position, its images, and those near it.
    fn near(&self, point: &[i64]) -> Vec<Vec<i64>> {
        let mut rng = fastrand::Rng::with_seed(0);
        let shifted = (0..60).map(|_| {
            point
                .iter()
                .map(|own| (own + [0, 0, 1, -1, 2, -2, 3][rng.usize(..7)]).max(0))
                .collect_vec()
        });
        [point.to_vec()]
            .into_iter()
            .chain(self.group.iter().map(|own| own.apply(point)))
            .chain(shifted)
            .collect()
    }
}
