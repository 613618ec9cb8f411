//! The formula for a whole family, as a conjecture.
//!
//! Members whose formulas differ only in their numbers share a template, and each number of the
//! template is fitted as a function of the parameters. The result is then compared with the other
//! members on a box, since `even(n)` is `2 divides n` although it reads differently.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use lastmove::{BigInt, Budget, Condition, Game};
use serde::Serialize;

use super::fit::fit;
use crate::sweep::record::{Record, Set};

/// How many templates are tried, and how many parameters may vary.
const TEMPLATES: usize = 4;
const MOST_PARAMETERS: usize = 8;

/// About how many positions two formulas are compared on.
const POSITIONS: u32 = 600;

#[derive(Serialize)]
pub struct General {
    status: &'static str,
    /// The parameters that vary.
    pub parameters: Vec<String>,
    /// The claim, in the piles and those parameters.
    pub losing: String,
    /// How many members it fits.
    pub fits: usize,
    /// The members with a formula that it does not fit.
    pub exceptions: Vec<Set>,
}

/// Whether it is that of a run of remainders, and the text between its numbers.
type Template = (bool, Vec<String>);

/// The numbers of each member that has a template, by the member's place.
type Group = BTreeMap<usize, Vec<i64>>;

struct Member<'a> {
    set: &'a Set,
    point: Vec<i64>,
    losing: &'a str,
}

/// The text between the numbers of a formula, and the numbers.
fn template(formula: &str) -> Option<(Vec<String>, Vec<i64>)> {
    let (mut pieces, mut numbers, mut rest) = (vec![String::new()], Vec::new(), formula);
    let is_name = |c: char| c.is_alphanumeric() || c == '_';
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '0'..='9' => rest.find(|c: char| !c.is_ascii_digit()),
            _ if is_name(first) => rest.find(|c| !is_name(c)),
            _ => Some(first.len_utf8()),
        };
        let token;
        (token, rest) = rest.split_at(length.unwrap_or(rest.len()));
        if first.is_ascii_digit() {
            numbers.push(token.parse().ok()?);
            pieces.push(String::new());
        } else {
            pieces.last_mut()?.push_str(token);
        }
    }
    Some((pieces, numbers))
}

/// A template with formulas in the place of its numbers, bracketed where they need it.
fn filled(pieces: &[String], formulas: &[String]) -> String {
    let mut text = pieces[0].clone();
    for (formula, after) in formulas.iter().zip(&pieces[1..]) {
        let opens = ["=", "<", ">", "{", ",", "(", "..", " in", " and", " or"]
            .iter()
            .any(|token| text.trim_end().ends_with(token));
        let closes = [" =", " <", " >", " !", "}", ",", ")", "..", " and ", " or "]
            .iter()
            .any(|token| after.starts_with(token));
        let is_bare = !formula.contains([' ', '-', '^'])
            || (opens || text.is_empty()) && (closes || after.is_empty());
        text += &if is_bare { formula.clone() } else { format!("({formula})") };
        if after.starts_with(|c: char| c.is_alphabetic() || c == '(')
            && formula.parse::<u64>().is_err()
        {
            text += " * ";
        }
        text += after;
    }
    text
}

/// The positions on which formulas are compared, and a game to read them with.
struct Bench<'a> {
    reader: Game,
    variables: &'a [String],
    budget: &'a Budget,
}

impl Bench<'_> {
    /// Where a condition holds, given the values of its further names.
    fn truth(&self, condition: &Condition, further: &[i64]) -> Option<Vec<bool>> {
        self.budget.check().ok()?;
        let width = self.variables.len() as u32;
        let side = (f64::from(POSITIONS).powf(1.0 / f64::from(width)) as u64).max(2);
        let holds = |cell: u64| {
            let piles = (0..width).map(|pile| BigInt::from(cell / side.pow(pile) % side));
            condition
                .holds(
                    &piles.chain(further.iter().map(|&value| value.into())).collect::<Vec<_>>(),
                    self.budget,
                )
                .ok()
        };
        (0..side.checked_pow(width)?).map(holds).collect()
    }

    fn truth_of(&self, formula: &str) -> Option<Vec<bool>> {
        self.truth(&self.reader.condition(self.variables, formula).ok()?, &[])
    }

    /// A formula in one pile as a run of remainders, which reads alike however long the run is.
    fn as_run(&self, formula: &str) -> Option<String> {
        let [name] = self.variables else { return None };
        let truth = self.truth_of(formula)?;
        let period = (1..truth.len() / 3)
            .find(|&period| truth[period..] == truth[..truth.len() - period])?;
        let (first, last) =
            (truth[..period].iter().position(|&t| t)?, truth[..period].iter().rposition(|&t| t)?);
        truth[first..=last].iter().all(|&t| t).then(|| match first {
            0 => format!("{name} % {period} < {}", last + 1),
            _ => format!("{name} % {period} in {first}..{last}"),
        })
    }
}

/// The formula that fits most members, if one fits at least three quarters of those that have one.
pub fn find(records: &[Record], budget: &Budget) -> Option<General> {
    let first = records.iter().find(|record| record.losing.is_some())?;
    let varies =
        |name: &&String| records.iter().any(|record| record.set.get(*name) != first.set.get(*name));
    let parameters: Vec<String> = first.set.keys().filter(varies).cloned().collect();
    let members: Vec<Member<'_>> = records
        .iter()
        .filter_map(|record| {
            let point = parameters
                .iter()
                .map(|name| record.set.get(name)?.parse().ok())
                .collect::<Option<_>>()?;
            Some(Member { set: &record.set, point, losing: record.losing.as_deref()? })
        })
        .collect();
    if !(1..=MOST_PARAMETERS).contains(&parameters.len())
        || !(1..=16).contains(&first.variables.len())
    {
        return None;
    }
    let bench = Bench {
        reader: Game::parse("piles n\nmove n - 1").ok()?,
        variables: &first.variables,
        budget,
    };
    let mut templates: BTreeMap<Template, Group> = BTreeMap::new();
    for (place, member) in members.iter().enumerate() {
        for (is_run, formula) in
            [(false, Some(member.losing.to_owned())), (true, bench.as_run(member.losing))]
        {
            if let Some((pieces, numbers)) = formula.as_deref().and_then(template) {
                templates.entry((is_run, pieces)).or_default().insert(place, numbers);
            }
        }
    }
    let mut templates: Vec<_> = templates.into_iter().collect();
    templates.sort_by_key(|(_, group)| Reverse(group.len()));

    let generalise = |((is_run, pieces), group): &(Template, Group)| {
        let points: Vec<&[i64]> = group.keys().map(|&place| &members[place].point[..]).collect();
        let column = |hole: usize| group.values().map(|numbers| numbers[hole]).collect::<Vec<_>>();
        let formulas = (0..pieces.len() - 1)
            .map(|hole| fit(&parameters, &points, &column(hole)))
            .collect::<Option<Vec<_>>>()?;
        let losing = match (is_run, &formulas[..]) {
            (true, [period, one]) if one == "1" => filled(
                &[String::new(), format!(" divides {}", bench.variables[0])],
                std::slice::from_ref(period),
            ),
            _ => filled(pieces, &formulas),
        };
        let condition =
            bench.reader.condition(&[bench.variables, &parameters].concat(), &losing).ok()?;
        let agrees = |member: &Member<'_>| {
            bench
                .truth(&condition, &member.point)
                .is_some_and(|truth| Some(truth) == bench.truth_of(member.losing))
        };
        let misses = members
            .iter()
            .enumerate()
            .filter(|(place, member)| !group.contains_key(place) && !agrees(member));
        let exceptions: Vec<Set> = misses.map(|(_, member)| member.set.clone()).collect();
        let fits = members.len() - exceptions.len();
        (group.len() >= 3 && 4 * fits >= 3 * members.len() && budget.check().is_ok()).then(|| {
            General {
                status: "conjectured",
                parameters: parameters.clone(),
                losing,
                fits,
                exceptions,
            }
        })
    };
    templates
        .iter()
        .take(TEMPLATES)
        .filter_map(generalise)
        .min_by_key(|general| (general.exceptions.len(), general.losing.len()))
}
