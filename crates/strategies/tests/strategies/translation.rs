//! Moves as conditions, and conditions as formulas.

use std::collections::BTreeSet;

use fastrand::Rng;
use itertools::Itertools;
use lastmove_rules::{Budget, Collection, Cond, Expr, Game, Item, Meter, Player, Shape};
use lastmove_terms::Terms;
use lastmove_terms::lists::{Obligation, Rules};

use crate::{games::random_rules, position, reference};

const TERMS: &[&str] = &[
    "len(a)",
    "sum(a)",
    "max(a)",
    "min(a)",
    "nimsum(a)",
    "nimsum(a) % 2",
    "count(a, 1)",
    "count(a, max(a) - 1)",
    "len(distinct(a))",
    "sum(x * x for x in a if odd(x))",
    "sum(x - min(a) for x in a)",
    "max(x for x in a if x < max(a))",
    "sum(count(a, x) for x in a)",
];
const OF_ROWS: &[&str] = &[
    "sum(i * a[i] for i in 1..len(a))",
    "nimsum(a[i] for i in 1..len(a) if even(i))",
    "sum(a[2..3])",
    "min(i for i in 1..len(a) if a[i] > 1)",
];

/// Each legal use of a rule, as the rule and the values of its variables.
fn uses(rules: &Rules, at: &[Item], mover: Player) -> Option<Vec<(usize, Vec<Item>)>> {
    let (budget, row, mut all) = (
        Budget::default(),
        Shape { collection: Some(Collection::Row), ..Shape::default() },
        Vec::new(),
    );
    for rule in rules.of_player(mover) {
        let mut choices = vec![at.to_vec()];
        for domain in &rules.uses[rule].domains {
            let values = |slots: &Vec<Item>| {
                domain
                    .item_on(&row, slots, &budget)
                    .map_or(Vec::new(), |own| own.elements().to_vec())
            };
            choices = choices
                .iter()
                .flat_map(|slots| {
                    values(slots).into_iter().map(|own| [slots.clone(), vec![own]].concat())
                })
                .collect();
        }
        for slots in choices {
            all.extend(
                rules.uses[rule]
                    .legal
                    .holds_on(&slots, None, &budget)
                    .ok()?
                    .then_some((rule, slots)),
            );
        }
    }
    Some(all)
}

fn arranged(rules: &Rules, rule: usize, slots: &[Item]) -> Vec<Item> {
    let part = |(expr, shape): (&Expr, &Shape)| {
        let mut item = expr.item_on(shape, slots, &Budget::default()).unwrap();
        shape.arrange(&mut item);
        item
    };
    rules.uses[rule].to.iter().zip(&rules.lists.shapes).map(part).collect()
}

fn game(random: &mut Rng) -> Option<(Rules, Vec<Item>)> {
    let game = Game::parse(&random_rules(random)).ok()?;
    Some((Rules::of(&game).ok()?, position(&game, random)?))
}

#[test]
fn the_uses_of_the_rules_are_the_moves() {
    let mut compared = 0;
    for (rules, at) in (0..1500).filter_map(|seed| game(&mut Rng::with_seed(seed))) {
        let Some((all, options)) = uses(&rules, &at, Player::Left)
            .zip(reference::options(&rules.game, &(at.clone(), Player::Left)).ok())
        else {
            continue;
        };
        let found: BTreeSet<_> =
            all.iter().map(|(rule, slots)| arranged(&rules, *rule, slots)).collect();
        assert_eq!(
            found,
            options.into_iter().map(|own| own.0).collect(),
            "{}at {}",
            rules.game.source,
            Item::written(&at)
        );
        compared += usize::from(!found.is_empty());
    }
    assert!(compared > 250, "{compared}");
}

/// A claim that only this position meets.
fn only(rules: &Rules, at: &[Item]) -> String {
    let all = at[0].elements();
    let each = match rules.lists.shapes[0].collection.is_some_and(Collection::is_ordered) {
        true => (1..)
            .zip(at[0].numbers())
            .map(|(place, own)| format!("a[{place}] == {own}"))
            .collect_vec(),
        false => at[0]
            .numbers()
            .dedup_with_count()
            .map(|(count, own)| format!("count(a, {own}) == {count}"))
            .collect(),
    };
    [format!("len(a) == {}", all.len())]
        .into_iter()
        .chain(each)
        .chain(at[1..].iter().flat_map(Item::numbers).map(|own| format!("last == {own}")))
        .join(" and ")
}

fn is_proved(rules: &Rules, holds: Cond) -> bool {
    let (mut terms, budget) = (Terms::default(), Budget::default());
    let Ok(denial) =
        (Obligation { name: String::new(), shapes: rules.lists.shapes.clone(), holds })
            .denial(&mut terms)
    else {
        return false;
    };
    let meter = Meter::new(&budget);
    meter.within(400_000, || lastmove_arithmetic::refute(&denial, &mut terms, &meter)).is_ok()
}

#[test]
fn a_fold_after_a_move_is_never_proved_to_have_another_value() {
    let (mut proved, budget) = (0, Budget::default());
    for seed in 0..1200 {
        let random = &mut Rng::with_seed(seed);
        let Some((rules, at)) = game(random).filter(|own| own.0.lists.shapes[0].arity.is_none())
        else {
            continue;
        };
        let Some((rule, slots)) =
            uses(&rules, &at, Player::Left).and_then(|all| random.choice(all))
        else {
            continue;
        };
        let is_row = rules.lists.shapes[0].collection == Some(Collection::Row);
        let term =
            random.choice(if is_row && random.clone().bool() { OF_ROWS } else { TERMS }).unwrap();
        let (parts, claim) = (rules.parts(), |text: &str| rules.game.parse_claim(text).unwrap());
        let values = (0..parts)
            .map(Expr::Var)
            .chain(slots[parts..].iter().flat_map(Item::numbers).cloned().map(Expr::Int))
            .collect_vec();
        let to = rules.uses[rule].to.iter().map(|own| own.substitute(&values, parts)).collect_vec();
        let has = |value: i64| claim(&format!("{term} == {value}")).substitute(&to, parts);
        let Some(value) =
            (0..60).find(|&own| has(own).holds_on(&at, None, &budget).unwrap_or(false))
        else {
            continue;
        };
        let there = |cond: Cond| Cond::any([!claim(&only(&rules, &at)), cond]);
        assert!(
            !is_proved(&rules, there(!has(value))),
            "{}{term} after {}",
            rules.game.source,
            Item::written(&slots)
        );
        proved += usize::from(is_proved(&rules, there(has(value))));
    }
    assert!(proved > 80, "{proved}");
}
