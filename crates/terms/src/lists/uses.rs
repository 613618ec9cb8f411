//! A move of a game on lists, as a condition and a new position in terms of some integers.
//!
//! The integers are the picked elements of a bag or a set, the place and the lengths of what is
//! picked in a row or a ring, and the variables of the loops. A ring keeps its places, as a row does.

use lastmove_rules::Comparison::{Eq, Ge, Gt, Le, Ne};
use lastmove_rules::ListFunction::{
    Choices, Concat, Count, Distinct, Interval, Len, List, Permutations, Slice, Sorted, Subsets,
};
use lastmove_rules::{
    Arrow, Binding, Collection, Comparison, Cond, Expr, ListMove, ListPredicate, Lists, Loop,
    Pattern, Pick, Range, Shape,
};

use super::Found;
use crate::Beyond;

/// The bound variables of what is built here take the slots from this one on, until the variables are counted.
const FAR: usize = 1 << 10;

/// The uses of one rule. Its variables take the slots after the parts.
#[derive(Clone, Debug)]
pub struct Use {
    /// What the rule calls each variable.
    pub names: Vec<String>,
    /// A list that has all the values of each, in terms of those before it.
    pub domains: Vec<Expr>,
    /// That these values make a move.
    pub legal: Cond,
    /// The position that it leaves.
    pub to: Vec<Expr>,
    /// Each name that the rule's label may use, with what it stands for.
    pub labels: Vec<(String, Expr)>,
}

/// The first slots, as expressions.
pub fn identity(scope: usize) -> Vec<Expr> {
    (0..scope).map(Expr::Var).collect()
}

/// An expression whose bound variables start at `scope`, for use inside so many more loops.
pub fn inside(expr: &Expr, scope: usize, more: usize) -> Expr {
    expr.substitute(&identity(scope), scope + more)
}

/// The loop over a list with this shape, whose variable takes the slot `scope`, and its numbers.
pub fn each(shape: &Shape, list: Expr, scope: usize) -> (Loop, Vec<Expr>) {
    let name = |own: &str| Binding::Name(own.to_owned());
    let binding = shape.arity.map_or(name("x"), |arity| {
        Binding::Tuple(["i", "j", "k"].into_iter().cycle().take(arity).map(name).collect())
    });
    let numbers = binding.names(Expr::Var(scope)).into_iter().map(|own| own.1).collect();
    (Loop { binding, var: scope, list }, numbers)
}

/// A comparison of two numbers, or of two tuples.
pub fn compared(is_tuple: bool, how: Comparison, first: Expr, second: Expr) -> Cond {
    if is_tuple {
        Cond::Holds(ListPredicate::Compare(how), vec![first, second])
    } else {
        first.is(how, second)
    }
}

/// `element in list`.
pub fn member(element: Expr, list: Expr) -> Cond {
    Cond::Holds(ListPredicate::Member, vec![element, list])
}

/// `[*[y for y in list if y != gone], *[gone for i in 2..count(list, gone)]]`.
fn without(list: &Expr, gone: &Expr, is_tuple: bool, scope: usize) -> Expr {
    let others = Loop::new("y", scope, list.clone()).collect(
        Expr::Var(scope),
        compared(is_tuple, Ne, Expr::Var(scope), inside(gone, scope, 1)),
    );
    let copies = Expr::interval(2, Expr::Apply(Count, vec![list.clone(), gone.clone()]));
    Expr::Apply(
        Concat,
        vec![
            others,
            Loop::new("i", scope, copies).collect(inside(gone, scope, 1), Cond::Bool(true)),
        ],
    )
}

/// The list and the element, if the expression is one that [`without`] makes.
pub(super) fn as_without(expr: &Expr) -> Option<[&Expr; 2]> {
    let Expr::Apply(Concat, parts) = expr else { return None };
    let [_, Expr::Join(copies, _)] = &parts[..] else { return None };
    let Expr::Apply(Interval, ends) = &copies.list else { return None };
    let [_, Expr::Apply(Count, given)] = &ends[..] else { return None };
    let [list, gone] = &given[..] else { return None };
    [false, true]
        .into_iter()
        .any(|is_tuple| without(list, gone, is_tuple, copies.var) == *expr)
        .then_some([list, gone])
}

/// A list without the heaps of 0.
fn filled(shape: &Shape, list: Expr, scope: usize) -> Expr {
    match list.items() {
        _ if !shape.is_heaps => list,
        Some(items) => Expr::Apply(
            Concat,
            items
                .iter()
                .map(|own| Expr::list([own.clone()]).only_if(own.clone().is(Ne, 0)))
                .collect(),
        ),
        None => Loop::new("y", scope, list).collect(Expr::Var(scope), Expr::Var(scope).is(Ne, 0)),
    }
}

/// That a new value, or the elements of a new list, are in the range of a part.
pub(super) fn allowed(shape: &Shape, value: Expr, scope: usize) -> Cond {
    let list =
        if shape.collection.is_some() { filled(shape, value, scope) } else { Expr::list([value]) };
    let (over, numbers) = each(shape, list, scope);
    let fits = |own: Expr| {
        let ends = [(Ge, &shape.low), (Le, &shape.high)]
            .into_iter()
            .filter_map(|(how, end)| Some(own.clone().is(how, end.clone()?)));
        let listed = shape.members.iter().map(|all| {
            Cond::In(own.clone(), Range::Set(all.iter().cloned().map(Expr::Int).collect()))
        });
        // Without a range, it must still be a number.
        Cond::all(
            ends.chain(listed).chain(shape.low.is_none().then(|| own.clone().is(Eq, own.clone()))),
        )
    };
    Cond::Over(true, over.into(), Cond::all(numbers.into_iter().map(fits)).into())
}

/// What a part holds once it is given a value.
pub fn stored(shape: &Shape, value: Expr, scope: usize) -> Expr {
    match shape.collection {
        None => value,
        Some(Collection::Bag) => filled(shape, value, scope).apply(Sorted),
        Some(Collection::Set) => filled(shape, value, scope).apply(Distinct).apply(Sorted),
        Some(Collection::Row | Collection::Ring) => filled(shape, value, scope),
    }
}

/// The parts of a concatenation, with a part of its own for each element that is written out.
fn pieces(list: &Expr) -> Vec<Expr> {
    match list {
        Expr::Apply(Concat, parts) => parts.iter().flat_map(pieces).collect(),
        Expr::Apply(List, items) => items.iter().map(|own| Expr::list([own.clone()])).collect(),
        _ => vec![list.clone()],
    }
}

/// A row with new elements at some places.
fn changed(row: &Expr, changes: &[(Expr, Expr)]) -> Expr {
    let place = Expr::Var(FAR);
    let element = |old, (at, new): &(Expr, Expr)| {
        Expr::If(
            place.clone().is(Eq, inside(at, FAR, 1)).into(),
            inside(new, FAR, 1).into(),
            Box::new(old),
        )
    };
    Loop::new("i", FAR, Expr::interval(1, row.clone().apply(Len)))
        .collect(changes.iter().fold(row.clone().at(place.clone()), element), Cond::Bool(true))
}

/// What an arrow has picked.
struct Picked {
    /// The elements before its right side, and those after it.
    rest: [Expr; 2],
    /// In a row or a ring, where each pick starts.
    places: Vec<Expr>,
}

struct Builder<'a> {
    lists: &'a Lists,
    rule: &'a ListMove,
    found: Use,
    /// What each slot of the rule holds.
    slots: Vec<Expr>,
    conditions: Vec<Cond>,
}

impl Builder<'_> {
    fn variable(&mut self, name: &str, domain: Expr) -> Expr {
        self.found.names.push(name.to_owned());
        self.found.domains.push(domain);
        Expr::Var(self.lists.names.len() + self.found.names.len() - 1)
    }

    fn set(&mut self, slot: usize, value: Expr) {
        self.slots.resize(self.slots.len().max(slot + 1), Expr::from(0));
        self.slots[slot] = value;
    }

    /// A variable for one member of the elements of a list, or for the whole of them.
    fn member(&mut self, name: &str, list: &Expr, member: Option<usize>) -> Expr {
        let values = member.map_or(list.clone(), |own| {
            Loop::new("y", FAR, list.clone()).collect(Expr::Var(FAR).at(own), Cond::Bool(true))
        });
        self.variable(name, values.apply(Distinct))
    }

    /// The element of a bag that a pattern picks. `member` says which member of it the pattern is for.
    fn picked(&mut self, pattern: &Pattern, part: usize, member: Option<usize>) -> Expr {
        let Pattern::New(slot) = pattern else {
            let Pattern::Tuple(members) = pattern else {
                return pattern.expr().substitute(&self.slots, FAR);
            };
            return Expr::list(
                (1..)
                    .zip(members)
                    .map(|(place, own)| self.picked(own, part, Some(place)))
                    .collect::<Vec<_>>(),
            );
        };
        let (name, list) = (
            self.rule.picked.iter().find(|own| own.1 == *slot).map_or("x", |own| &own.0),
            Expr::Var(part),
        );
        let value = match self.lists.shapes[part].arity.filter(|_| member.is_none()) {
            Some(arity) => Expr::list(
                (1..=arity)
                    .map(|own| self.member(&format!("{name}{own}"), &list, Some(own)))
                    .collect::<Vec<_>>(),
            ),
            None => self.member(name, &list, member),
        };
        self.set(*slot, value.clone());
        value
    }

    /// Fits a pattern to an element that is known.
    fn fit(&mut self, pattern: &Pattern, element: Expr, is_tuple: bool) {
        match pattern {
            Pattern::New(slot) => self.set(*slot, element),
            Pattern::Tuple(members) => (1..)
                .zip(members)
                .for_each(|(place, own)| self.fit(own, element.clone().at(place), false)),
            _ => self.conditions.push(compared(
                is_tuple,
                Eq,
                element,
                pattern.expr().substitute(&self.slots, FAR),
            )),
        }
    }

    fn in_bag(&mut self, arrow: &Arrow) -> Found<Picked> {
        let (mut rest, is_tuple) =
            (Expr::Var(arrow.part), self.lists.shapes[arrow.part].arity.is_some());
        for pick in &arrow.left {
            let Pick::One(pattern) = pick else { continue };
            let element = self.picked(pattern, arrow.part, None);
            self.conditions.push(member(element.clone(), rest.clone()));
            rest = without(&rest, &element, is_tuple, FAR);
        }
        match (
            &arrow.left.iter().filter(|own| matches!(own, Pick::Many(_))).collect::<Vec<_>>()[..],
            arrow.is_whole,
        ) {
            ([], false) => {}
            ([], true) => self
                .conditions
                .push(std::mem::replace(&mut rest, Expr::list([])).apply(Len).is(Eq, 0)),
            ([Pick::Many(Pattern::New(slot))], true) => {
                self.set(*slot, std::mem::replace(&mut rest, Expr::list([])).apply(Sorted))
            }
            _ => return Err(Beyond("a move that picks any part of a bag")),
        }
        Ok(Picked { rest: [rest, Expr::list([])], places: Vec::new() })
    }

    fn in_row(&mut self, arrow: &Arrow) -> Found<Picked> {
        let (row, shape) = (Expr::Var(arrow.part), &self.lists.shapes[arrow.part]);
        let (length, is_ring, is_tuple) = (
            row.clone().apply(Len),
            shape.collection == Some(Collection::Ring),
            shape.arity.is_some(),
        );
        let slice = |low: Expr, high: Expr| {
            Expr::Apply(Slice, vec![row.clone(), low.collected(), high.collected()])
        };
        let first = if arrow.is_whole && !is_ring {
            Expr::from(1)
        } else {
            self.variable("place", Expr::interval(1, length.clone() + 1))
        };
        let (mut places, mut count) = (Vec::new(), Expr::from(0));
        for (at, pick) in arrow.left.iter().enumerate() {
            let place = (first.clone() + count.clone()).collected();
            places.push(if is_ring && at > 0 {
                Expr::If(
                    place.clone().is(Gt, length.clone()).into(),
                    (place.clone() - length.clone()).into(),
                    place.into(),
                )
            } else {
                place
            });
            let size = match pick {
                Pick::One(_) => Expr::from(1),
                Pick::Many(Pattern::New(_))
                    if !is_ring && arrow.is_whole && at + 1 == arrow.left.len() =>
                {
                    length.clone() - count.clone()
                }
                Pick::Many(Pattern::New(_)) if !is_ring => {
                    self.variable("length", Expr::interval(0, length.clone()))
                }
                Pick::Many(_) => {
                    return Err(Beyond("a move that picks a run of a ring, or the same run twice"));
                }
            };
            if let Pick::Many(Pattern::New(slot)) = pick {
                self.conditions.push(size.clone().is(Ge, 0));
                self.set(*slot, slice(places[at].clone(), places[at].clone() + size.clone() - 1));
            }
            count = (count + size).collected();
        }
        let end = (first.clone() + count.clone()).collected();
        self.conditions.push(first.clone().is(Ge, 1));
        self.conditions.push(match is_ring {
            true => Cond::any([first.clone().is(Le, length.clone()), first.clone().is(Eq, 1)]),
            false => (end.clone() - 1).is(Le, length.clone()),
        });
        self.conditions.push(count.is(if arrow.is_whole { Eq } else { Le }, length.clone()));
        for (pick, place) in arrow.left.iter().zip(&places) {
            if let Pick::One(pattern) = pick {
                self.fit(pattern, row.clone().at(place.clone()), is_tuple);
            }
        }
        if let Some(slot) = arrow.at {
            (!is_ring).then(|| self.set(slot, first.clone())).ok_or(Beyond("a place in a ring"))?;
        }
        let rest = match (arrow.is_whole, is_ring) {
            (true, _) => [Expr::list([]), Expr::list([])],
            (_, true) => [slice(end.clone() - length.clone(), first - 1), slice(end, length)],
            _ => [slice(1.into(), first - 1), slice(end, length)],
        };
        Ok(Picked { rest, places })
    }

    /// The list that an arrow leaves, and that it may hold what is put in.
    fn put(&self, arrow: &Arrow, Picked { rest: [before, after], places }: Picked) -> (Expr, Cond) {
        let (shape, right) = (&self.lists.shapes[arrow.part], pieces(&arrow.right));
        let is_kept = |piece: &Expr| {
            arrow.left.iter().any(|own| matches!(own, Pick::Many(own) if own.expr() == *piece))
        };
        let value = |piece: &Expr| piece.substitute(&self.slots, FAR);
        let mut is_allowed = Cond::all(
            right.iter().filter(|own| !is_kept(own)).map(|own| allowed(shape, value(own), FAR)),
        );
        let is_in_place = |(pick, piece): (&Pick, &Expr)| {
            if let Pick::Many(own) = pick { own.expr() == *piece } else { piece.items().is_some() }
        };
        if !shape.is_heaps
            && !places.is_empty()
            && places.len() == right.len()
            && arrow.left.iter().zip(&right).all(is_in_place)
        {
            let changes = places
                .into_iter()
                .zip(&right)
                .filter_map(|(place, piece)| Some((place, value(piece.items()?.first()?))));
            return (changed(&Expr::Var(arrow.part), &changes.collect::<Vec<_>>()), is_allowed);
        }
        let new = Expr::Apply(
            Concat,
            right
                .iter()
                .map(|own| if is_kept(own) { value(own) } else { filled(shape, value(own), FAR) })
                .collect(),
        );
        if shape.collection == Some(Collection::Set) {
            let is_once = Expr::Apply(Count, vec![inside(&new, FAR, 1), Expr::Var(FAR)]).is(Eq, 1);
            let is_new = Cond::all([!member(Expr::Var(FAR), inside(&before, FAR, 1)), is_once]);
            is_allowed = Cond::all([
                is_allowed,
                Cond::Over(true, Loop::new("y", FAR, new.clone()).into(), is_new.into()),
            ]);
        }
        let whole = Expr::Apply(
            Concat,
            [before, new, after].into_iter().filter(|own| own.items() != Some(&[])).collect(),
        );
        (
            if shape.collection.is_some_and(Collection::is_ordered) {
                whole
            } else {
                whole.apply(Sorted)
            },
            is_allowed,
        )
    }

    /// The members of the elements of a list, if they are plainly tuples.
    fn arity(&self, list: &Expr) -> Option<usize> {
        match list {
            Expr::Var(part) => self.lists.shapes.get(*part)?.arity,
            _ => Some(list.items()?.first()?.items()?.len()),
        }
    }

    fn run(&mut self, over: &Loop) -> Found<()> {
        if matches!(over.list, Expr::Apply(Choices | Permutations | Subsets, _)) {
            return Err(Beyond("a move that chooses a list"));
        }
        self.set(over.var, 0.into());
        let list = over.list.substitute(&self.slots[..over.var], FAR);
        let name = |own: &Binding| {
            if let Binding::Name(name) = own {
                Ok(name.clone())
            } else {
                Err(Beyond("a tuple of tuples"))
            }
        };
        let names = match &over.binding {
            Binding::Tuple(members) => Some(members.iter().map(name).collect::<Found<Vec<_>>>()?),
            Binding::Name(name) => self
                .arity(&list)
                .map(|arity| (1..=arity).map(|own| format!("{name}{own}")).collect()),
        };
        let value = match (names, &list) {
            (Some(names), _) => Expr::list(
                (1..)
                    .zip(names)
                    .map(|(place, own)| self.member(&own, &list, Some(place)))
                    .collect::<Vec<_>>(),
            ),
            (None, Expr::Apply(Interval, _)) => self.variable(&name(&over.binding)?, list.clone()),
            (None, _) => self.member(&name(&over.binding)?, &list, None),
        };
        self.conditions.push(match list {
            Expr::Apply(Interval, mut ends) if ends.len() == 2 => {
                Cond::In(value.clone(), Range::Interval(ends.remove(0), ends.remove(0)))
            }
            list => member(value.clone(), list),
        });
        self.set(over.var, value);
        Ok(())
    }
}

impl Use {
    /// The uses of a rule.
    pub fn of(lists: &Lists, rule: &ListMove) -> Found<Use> {
        let parts = lists.names.len();
        let found = Use {
            names: Vec::new(),
            domains: Vec::new(),
            legal: Cond::Bool(true),
            to: identity(parts),
            labels: Vec::new(),
        };
        let mut builder =
            Builder { lists, rule, found, slots: identity(parts), conditions: Vec::new() };
        let is_row =
            |arrow: &Arrow| lists.shapes[arrow.part].collection.is_some_and(Collection::is_ordered);
        let picked = rule
            .arrows
            .iter()
            .map(|own| if is_row(own) { builder.in_row(own) } else { builder.in_bag(own) })
            .collect::<Found<Vec<_>>>()?;
        rule.loops.iter().try_for_each(|own| builder.run(own))?;
        let (mut to, mut values, mut admitted) = (identity(parts), Vec::new(), Vec::new());
        for (arrow, picked) in rule.arrows.iter().zip(picked) {
            let (list, is_allowed) = builder.put(arrow, picked);
            to[arrow.part] = list;
            values.push(arrow.right.substitute(&builder.slots, FAR));
            admitted.push(is_allowed);
        }
        for update in &rule.updates {
            let (shape, value, row) = (
                &lists.shapes[update.part],
                update.value.substitute(&builder.slots, FAR),
                Expr::Var(update.part),
            );
            let place = update.place.as_ref().map(|own| own.substitute(&builder.slots, FAR));
            values.extend(
                [value.clone()].into_iter().chain(place.clone().map(|own| row.clone().at(own))),
            );
            admitted.push(allowed(
                shape,
                if place.is_some() { Expr::list([value.clone()]) } else { value.clone() },
                FAR,
            ));
            to[update.part] = stored(
                shape,
                place.map_or(value.clone(), |place| changed(&row, &[(place, value)])),
                FAR,
            );
        }
        let Builder { mut found, slots, conditions, .. } = builder;
        // The interpreter works out every new value before it looks at any.
        let have_values = Cond::Over(
            true,
            Loop::new("y", FAR, Expr::list(values)).into(),
            Cond::Bool(true).into(),
        );
        let legal = conditions
            .into_iter()
            .chain([rule.guard.substitute(&slots, FAR), have_values])
            .chain(admitted)
            .chain([lists.exists.substitute(&to, FAR)]);
        let (scope, near) = (parts + found.names.len(), identity(FAR));
        (scope.max(slots.len()) < FAR).then_some(()).ok_or(Beyond("a rule of this size"))?;
        found.legal = Cond::all(legal).substitute(&near, scope);
        found.to = to.iter().map(|own| own.substitute(&near, scope)).collect();
        found.domains = found.domains.iter().map(|own| own.substitute(&near, scope)).collect();
        found.labels = rule
            .variables()
            .into_iter()
            .map(|own| (own.0.to_owned(), own.1.substitute(&slots, FAR).substitute(&near, scope)))
            .collect();
        Ok(found)
    }
}
