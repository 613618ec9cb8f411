//! The formulas from which a winning move is put together, for a set of positions that is made of folds.
//!
//! An element is picked as the largest or the least with some property. The properties come from
//! the folds: to be counted, to be odd, to have the top bit of a nim-sum.

use itertools::Itertools;
use lastmove_rules::Comparison::{Eq, Ge, Gt, Le, Lt, Ne};
use lastmove_rules::ListFunction::{self, Count, Distinct, Interval, Len, Max, Min, Nimsum, Sum};
use lastmove_rules::{Collection, Cond, Expr, Function, Loop, Part, Predicate};
use lastmove_terms::lists::{Rules, each, identity, inside, member};

/// What a fold makes of each element of a bag, or of each place of a row. That takes the slot after the scope.
struct View {
    part: usize,
    filter: Cond,
    term: Expr,
    /// The nim-sum that it goes into, if it does.
    nimsum: Option<Expr>,
}

pub(crate) struct Folds<'a> {
    rules: &'a Rules,
    /// The slots of a sample, and those with a rule's variables.
    base: usize,
    scope: usize,
    rule: usize,
    views: Vec<View>,
    /// Other numbers that a variable may be, or be made from.
    given: Vec<Expr>,
    /// Whether a place may be chosen by its neighbour. That there is such a place is harder to prove.
    pub by_neighbours: bool,
}

fn xor(x: &Expr, y: &Expr) -> Expr {
    Expr::call(Function::Xor, [x.clone(), y.clone()])
}

/// The element at a place, or 0 if there is none.
fn element(row: usize, place: Expr) -> Expr {
    let is_there =
        Cond::all([place.clone().is(Ge, 1), place.clone().is(Le, Expr::Var(row).apply(Len))]);
    Expr::If(is_there.into(), Expr::Var(row).at(place).into(), Expr::from(0).into())
}

impl<'a> Folds<'a> {
    /// For the variables of a rule, in samples with `base` slots. The conditions have those of a formula.
    pub fn new(
        rules: &'a Rules,
        conds: &[Cond],
        (base, given): (usize, &[usize]),
        rule: usize,
    ) -> Folds<'a> {
        let (scope, own) = (base + rules.uses[rule].names.len(), rules.variables(None).1.len());
        let scalars = (0..rules.parts())
            .filter(|&own| rules.lists.shapes[own].is_number())
            .chain(given.iter().copied());
        let mut folds = Folds {
            rules,
            base,
            scope,
            rule,
            views: Vec::new(),
            by_neighbours: false,
            given: scalars.map(Expr::Var).collect(),
        };
        conds.iter().for_each(|cond| {
            folds.gather(Part::Cond(&cond.substitute(&identity(own), scope)), None)
        });
        folds
    }

    fn is_row(&self, part: usize) -> bool {
        self.rules.lists.shapes[part].collection.is_some_and(Collection::is_ordered)
    }

    /// The list that a loop runs through, and what its variable is in terms of the element or the place.
    fn source(&self, list: &Expr) -> Option<(usize, Expr)> {
        match list {
            Expr::Var(part)
                if *part < self.rules.parts() && self.rules.lists.shapes[*part].arity.is_none() =>
            {
                Some((
                    *part,
                    if self.is_row(*part) {
                        list.clone().at(Expr::Var(self.scope))
                    } else {
                        Expr::Var(self.scope)
                    },
                ))
            }
            Expr::Apply(Interval, ends) => (0..self.rules.parts())
                .find(|&own| self.is_row(own) && ends[1].uses(own))
                .map(|own| (own, Expr::Var(self.scope))),
            _ => None,
        }
    }

    fn gather(&mut self, node: Part<'_>, nimsum: Option<&Expr>) {
        let (scope, slots) =
            (self.scope, |own: Expr| identity(self.scope).into_iter().chain([own]).collect_vec());
        let nimsum = match node {
            Part::Expr(own @ (Expr::Apply(Nimsum, _) | Expr::Call(Function::Xor, _))) => {
                nimsum.or(Some(own))
            }
            Part::Expr(Expr::Join(..)) => nimsum,
            _ => None,
        };
        let view = |part, filter, term| View { part, filter, term, nimsum: nimsum.cloned() };
        match node {
            Part::Expr(Expr::Join(over, body)) => {
                let (filter, item) = if let Expr::If(test, yes, _) = &**body {
                    ((**test).clone(), &**yes)
                } else {
                    (Cond::Bool(true), &**body)
                };
                let own = self.source(&over.list).zip(item.items().and_then(<[Expr]>::first)).map(
                    |((part, own), term)| {
                        view(
                            part,
                            filter.substitute(&slots(own.clone()), scope + 1),
                            term.substitute(&slots(own), scope + 1),
                        )
                    },
                );
                return self.views.extend(own);
            }
            Part::Cond(Cond::Over(_, over, body)) => {
                let own = self.source(&over.list).map(|(part, own)| {
                    view(part, body.substitute(&slots(own.clone()), scope + 1), own)
                });
                return self.views.extend(own);
            }
            Part::Cond(Cond::Exists(..) | Cond::Forall(..)) => return,
            Part::Expr(Expr::Apply(function @ (Nimsum | Sum | Count), given))
                if matches!(given[0], Expr::Var(_)) =>
            {
                let filter = |own: &Expr| {
                    if *function == Count {
                        own.clone().is(Eq, inside(&given[1], scope, 1))
                    } else {
                        Cond::Bool(true)
                    }
                };
                self.views.extend(
                    self.source(&given[0]).map(|(part, own)| view(part, filter(&own), own)),
                );
            }
            _ => {}
        }
        node.each_child(&mut |child| self.gather(child, nimsum));
    }

    /// `function` of the values of a loop that meet a condition. A closed term in that is worked out once.
    fn chosen(&self, function: ListFunction, over: &Loop, (value, test): (&Expr, &Cond)) -> Expr {
        if *test == Cond::Bool(true)
            && *value == Expr::Var(over.var)
            && matches!(over.list, Expr::Var(_))
        {
            return over.list.clone().apply(function);
        }
        over.clone().collect(value.clone(), test.clone()).apply(function)
    }

    /// Properties of the element, or the place, in the slot after the scope. `value` is the element.
    fn properties(&self, part: usize, value: &Expr, earlier: &[Expr]) -> Vec<Cond> {
        let (mut all, is_odd) =
            (vec![Cond::Bool(true)], |own: &Expr| Cond::Test(Predicate::Odd, vec![own.clone()]));
        for view in self.views.iter().filter(|own| own.part == part) {
            let top = view
                .nimsum
                .iter()
                .map(|sum| xor(&view.term, &inside(sum, self.scope, 1)).is(Lt, view.term.clone()));
            all.extend(
                top.chain([Cond::Bool(true), is_odd(&view.term), view.term.clone().is(Ne, 0)])
                    .map(|own| Cond::all([view.filter.clone(), own])),
            );
            all.push(!view.filter.clone());
        }
        let numerals = self
            .rules
            .game
            .numerals()
            .into_iter()
            .filter(|own| *own <= 6)
            .chain([1, 0, 2])
            .sorted()
            .dedup()
            .map(Expr::from);
        for other in numerals.chain(self.given.iter().cloned()) {
            all.extend([Gt, Eq].map(|how| value.clone().is(how, other.clone())));
        }
        all.extend([is_odd(value), Cond::Test(Predicate::Even, vec![value.clone()])]);
        all.extend(
            earlier
                .iter()
                .cartesian_product([Lt, Gt])
                .map(|(own, how)| value.clone().is(how, own.clone())),
        );
        all.into_iter().filter(|own| *own != Cond::Bool(false)).unique().collect()
    }

    fn variables(&self, count: usize) -> Vec<Expr> {
        (self.base..self.base + count).map(Expr::Var).collect()
    }

    /// A member of an element of a bag or a set. Those before it are the variables just before.
    fn picks(&self, part: usize, place: usize, variable: usize) -> Vec<Expr> {
        let ((over, members), earlier) = (
            each(&self.rules.lists.shapes[part], Expr::Var(part), self.scope),
            self.variables(variable),
        );
        let same = Cond::all(
            members
                .iter()
                .zip(&earlier[variable.saturating_sub(place)..])
                .take(place)
                .map(|own| own.0.clone().is(Eq, own.1.clone())),
        );
        let tests = members
            .iter()
            .flat_map(|own| self.properties(part, own, &earlier[..variable.saturating_sub(place)]))
            .map(|own| Cond::all([same.clone(), own]))
            .unique()
            .collect_vec();
        let chosen = tests
            .iter()
            .cartesian_product([Max, Min])
            .map(|(test, function)| self.chosen(function, &over, (&members[place], test)));
        earlier.iter().cloned().chain((0..3).map(Expr::from)).chain(chosen).collect()
    }

    /// The places of a row that have a property, each the first or the last.
    fn places(&self, part: usize) -> Vec<Expr> {
        let (row, place) = (Expr::Var(part), Expr::Var(self.scope));
        let over = |less: usize| {
            Loop::new(
                "i",
                self.scope,
                Expr::interval(1, (row.clone().apply(Len) - less).collected()),
            )
        };
        let tests = self
            .properties(part, &row.clone().at(place.clone()), &[])
            .into_iter()
            .skip(1)
            .map(|own| (over(0), own));
        let beside = [Ne, Eq, Lt, Gt].map(|how| {
            (over(1), row.clone().at(place.clone()).is(how, row.clone().at(place.clone() + 1)))
        });
        let all = tests
            .chain(beside.into_iter().filter(|_| self.by_neighbours))
            .filter(|_| self.rules.lists.shapes[part].arity.is_none())
            .collect_vec();
        all.iter()
            .cartesian_product([Min, Max])
            .map(|((over, test), function)| self.chosen(function, over, (&place, test)))
            .collect()
    }

    /// What a term of a nim-sum, at this element or place, must be and must lose for the nim-sum to be 0.
    fn balancing(&self, part: usize, at: &Expr) -> Vec<[Expr; 2]> {
        let slots = identity(self.scope).into_iter().chain([at.clone()]).collect_vec();
        let own = |view: &View| {
            let mut term = view.term.substitute(&slots, self.scope);
            term.replace(&|own| {
                (*own == Expr::Var(part).at(at.clone())).then(|| element(part, at.clone()))
            });
            let wanted = xor(&term, view.nimsum.as_ref()?);
            Some([wanted.clone(), term - wanted])
        };
        self.views.iter().filter(|own| own.part == part).filter_map(own).collect()
    }

    fn place(&self, part: usize) -> Vec<Expr> {
        let (length, is_ring) = (
            Expr::Var(part).apply(Len),
            self.rules.lists.shapes[part].collection == Some(Collection::Ring),
        );
        let before = |(by, place): (i64, &Expr)| match is_ring && by > 0 {
            true => Expr::If(
                place.clone().is(Gt, by).into(),
                (place.clone() - by).into(),
                (place.clone() + length.clone() - by).into(),
            ),
            false => (place.clone() - by).collected(),
        };
        let places = self.places(part);
        let wanted = places
            .iter()
            .take(4)
            .flat_map(|own| self.balancing(part, own))
            .map(|[own, _]| own)
            .collect_vec();
        let ends =
            [Expr::from(1), 2.into(), length.clone(), length.clone() - 1, length.clone() + 1];
        ends.into_iter()
            .chain((0..3).cartesian_product(&places).map(before))
            .chain(wanted)
            .collect()
    }

    fn amounts(&self, variable: usize, ends: &[Expr]) -> Vec<Expr> {
        let (lists, earlier) = (&self.rules.lists, self.variables(variable));
        let mut all = ends
            .iter()
            .cloned()
            .chain((0..4).chain(self.rules.game.numerals()).map(Expr::from))
            .chain(self.given.clone())
            .collect_vec();
        let (mut elements, mut others) = (
            earlier.clone(),
            [1, 2].map(Expr::from).into_iter().chain(self.given.clone()).collect_vec(),
        );
        for part in lists.moves[self.rule]
            .arrows
            .iter()
            .map(|own| own.part)
            .filter(|&own| lists.shapes[own].arity.is_none())
        {
            let first = earlier
                .first()
                .filter(|_| !lists.moves[self.rule].arrows[0].is_whole)
                .cloned()
                .unwrap_or(1.into());
            let keys = if self.is_row(part) {
                (0..3).map(|by| (first.clone() + by).collected()).collect_vec()
            } else {
                earlier.clone()
            };
            all.extend(keys.iter().flat_map(|own| self.balancing(part, own)).flatten());
            if self.is_row(part) {
                elements.extend(keys.into_iter().map(|own| element(part, own)));
                all.extend(
                    self.places(part)
                        .into_iter()
                        .take(8)
                        .cartesian_product(-1..=1)
                        .map(|(own, by)| (own - first.clone() + by).collected()),
                );
                continue;
            }
            let (over, value) =
                (Loop::new("y", self.scope, Expr::Var(part)), Expr::Var(self.scope));
            others.extend(
                earlier
                    .iter()
                    .map(|own| {
                        self.chosen(Max, &over, (&value, &value.clone().is(Lt, own.clone())))
                    })
                    .chain([Expr::Var(part).apply(Min)]),
            );
            if let [low, high] = ends {
                let (over, is_free) = (
                    Loop::new("y", self.scope, Expr::interval(low.clone(), high.clone())),
                    !member(value.clone(), Expr::Var(part)),
                );
                all.extend([Max, Min].map(|own| self.chosen(own, &over, (&value, &is_free))));
            }
        }
        all.extend(
            elements.iter().cloned().chain(
                elements.iter().cartesian_product(&others).map(|(x, y)| x.clone() - y.clone()),
            ),
        );
        all.extend(
            others
                .iter()
                .cartesian_product([0, 1, 2, -1])
                .map(|(own, by)| (own.clone() + by).collected()),
        );
        all.extend(elements.iter().map(|own| Expr::call(Function::Floor, [own.clone() / 2])));
        all.extend(
            self.given
                .iter()
                .cartesian_product(ends.iter().tuples())
                .map(|(own, (low, high))| (low.clone() + high.clone() - own.clone()).collected()),
        );
        all
    }

    /// The formulas for a variable.
    pub fn pool(&self, variable: usize) -> Vec<Expr> {
        let (own, parts) = (&self.rules.uses[self.rule], self.rules.parts());
        let domain = own.domains[variable]
            .substitute(&[identity(parts), self.variables(own.names.len())].concat(), self.scope);
        let is_bag = |part: usize| part < parts && !self.is_row(part);
        match &domain {
            Expr::Apply(Distinct, list) => match &list[0] {
                Expr::Var(part) if is_bag(*part) => self.picks(*part, 0, variable),
                Expr::Join(over, body)
                    if let (&Expr::Var(part), Some([Expr::Apply(_, place)])) =
                        (&over.list, body.items())
                        && is_bag(part) =>
                {
                    self.picks(
                        part,
                        (0..3).find(|own| place.get(1) == Some(&Expr::from(own + 1))).unwrap_or(0),
                        variable,
                    )
                }
                list => [Min, Max]
                    .map(|own| list.clone().apply(own))
                    .into_iter()
                    .chain(self.amounts(variable, &[]))
                    .collect(),
            },
            Expr::Apply(_, ends) => match (0..parts)
                .find(|&part| ends[1] == Expr::Var(part).apply(Len) + 1 && self.is_row(part))
            {
                Some(part) => self.place(part),
                None => self.amounts(variable, ends),
            },
            _ => Vec::new(),
        }
    }
}
