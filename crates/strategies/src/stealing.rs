//! Strategy stealing: a first move after which every move could have been made first.

use itertools::Itertools;
use lastmove_rules::ListFunction::Concat;
use lastmove_rules::{Collection, Cond, Expr, Fate, Player};
use lastmove_terms::Witness;
use lastmove_terms::lists::{Stealing, each, identity, inside, member, stored};

use crate::Found;
use crate::fit::Sample;
use crate::keeping::Games;
use crate::rank::Bounds;
use crate::table::{Move, Slots, Table};

/// Whether each move after the opening can be made at the start, and leads to a position that `cast` makes the same.
fn is_absorbed(
    table: &mut Table<'_>,
    start: &Slots,
    opened: &Slots,
    cast: &dyn Fn(&Table<'_>, &Slots) -> Option<Slots>,
) -> Found<bool> {
    if let Some(fate) = table.ended(opened, Player::Left) {
        return Ok(fate == Fate::Loss);
    }
    // Most openings fail at once, with no need for all their answers.
    for direct in table.moves(start, Player::Left)?.iter().rev().take(12) {
        if table
            .after(opened, direct.rule, &direct.values)
            .is_some_and(|own| Some(own.to) != cast(table, &direct.to))
        {
            return Ok(false);
        }
    }
    let moves = table.moves(opened, Player::Left)?;
    let is_direct = |own: &Move| {
        table
            .after(start, own.rule, &own.values)
            .and_then(|direct| cast(table, &direct.to))
            .is_some_and(|direct| direct == own.to)
    };
    Ok(moves.iter().all(is_direct) && !(moves.is_empty() && table.rules.game.misere))
}

/// The first moves that may be stolen from, each with whether what it adds stays.
pub(crate) fn openings(
    table: &mut Table<'_>,
    start: &Slots,
    with_shadow: bool,
) -> Found<Vec<Move>> {
    let mut all = Vec::new();
    for own in table.moves(start, Player::Left)?.iter() {
        let cast = |table: &Table<'_>, direct: &Slots| {
            let part =
                |(at, item): (usize, &lastmove_rules::Item)| match table.shapes[at].collection {
                    Some(Collection::Set) if with_shadow => {
                        let added = own.to[at]
                            .elements()
                            .iter()
                            .filter(|own| !start[at].elements().contains(own));
                        lastmove_rules::Item::List(
                            item.elements().iter().chain(added).cloned().sorted().dedup().collect(),
                        )
                    }
                    _ => item.clone(),
                };
            Some(direct.iter().enumerate().map(part).collect())
        };
        all.extend(is_absorbed(table, start, &own.to, &cast)?.then(|| own.clone()));
    }
    Ok(all)
}

/// The argument for an opening. `parts` are those at the start and after it.
pub(crate) fn stealing(
    table: &mut Table<'_>,
    opening: Witness,
    starts: &[Slots],
    shadow: Option<(&Bounds, [&[Expr]; 2])>,
) -> Found<Stealing> {
    let (scope, mut samples) = (table.scope(), Vec::new());
    for opened in starts
        .iter()
        .filter(|_| table.rules.game.misere)
        .filter_map(|own| table.play(own, &opening))
        .collect_vec()
    {
        samples.push(Sample {
            good: table.moves(&opened.to, Player::Left)?.to_vec(),
            slots: opened.to,
        });
    }
    let shadow = shadow.map(|(bounds, [before, after])| {
        let (mut holds, mut parts) = (Vec::new(), identity(table.rules.parts()));
        for part in (0..parts.len()).filter(|&own| {
            table.shapes[own].collection == Some(Collection::Set) && before[own] != after[own]
        }) {
            let (shape, over) =
                (&table.shapes[part], each(&table.shapes[part], after[part].clone(), scope).0);
            let added = over.collect(
                Expr::Var(scope),
                !member(Expr::Var(scope), inside(&before[part], scope, 1)),
            );
            holds.push(Cond::Over(
                false,
                each(shape, Expr::Var(part), scope).0.into(),
                Cond::Bool(true).into(),
            ));
            holds.extend(bounds.of(table, part));
            parts[part] = stored(shape, Expr::Apply(Concat, vec![Expr::Var(part), added]), scope);
        }
        (Cond::all(holds), parts)
    });
    Ok(Stealing { opening, escapes: Games::escapes(table, &samples)?, shadow })
}
