//! Writes an eventually periodic set of heaps as a claim in the rule language.

use crate::period::Period;

/// Longer claims are of no use to a reader.
const MOST_BYTES: usize = 2000;

/// The shortest claim found for the heaps whose term in `sequence` is `wanted`.
pub(crate) fn describe(name: &str, sequence: &Period, wanted: u32) -> Option<String> {
    let Period { preperiod, period, values, .. } = sequence.map(|value| (value == wanted).into());
    let holds = |n: usize| values[n] == 1;
    let shift = period - preperiod % period;
    let regular = |n: usize| holds(preperiod + (n + shift) % period);
    let (residues, others): (Vec<usize>, _) = (0..period).partition(|&r| regular(r));
    let remainder = format!("{name} % {period}");
    let rule = if residues.is_empty() || others.is_empty() {
        None
    } else {
        let both = [member(&remainder, &residues, true), member(&remainder, &others, false)];
        both.into_iter().min_by_key(String::len)
    };

    // The rule holds from `from` on, with exceptions both ways.
    let spell = |from: usize| {
        let follows = |n: usize| n >= from && regular(n);
        let extra: Vec<usize> = (0..preperiod).filter(|&n| holds(n) && !follows(n)).collect();
        let missing: Vec<usize> = (0..preperiod).filter(|&n| !holds(n) && follows(n)).collect();
        let mut all = Vec::from_iter((from > 0).then(|| format!("{name} >= {from}")));
        all.extend(rule.clone());
        all.extend((!missing.is_empty()).then(|| member(name, &missing, false)));
        let extra = (!extra.is_empty()).then(|| member(name, &extra, true));
        match (extra, all.join(" and ")) {
            (extra, _) if residues.is_empty() => extra.unwrap_or_else(|| "false".into()),
            (_, all) if all.is_empty() => "true".into(),
            (None, all) => all,
            (Some(extra), _) if all.len() > 1 => format!("{extra} or ({})", all.join(" and ")),
            (Some(extra), all) => format!("{extra} or {all}"),
        }
    };
    let past_missing = (0..preperiod).rfind(|&n| regular(n) && !holds(n)).map_or(0, |n| n + 1);
    let shortest = [spell(past_missing), spell(0)].into_iter().min_by_key(String::len);
    shortest.filter(|claim| claim.len() <= MOST_BYTES)
}

/// That `x` is, or is not, one of `members`, which ascend and are not empty.
fn member(x: &str, members: &[usize], is: bool) -> String {
    let (first, last) = (members[0], members[members.len() - 1]);
    let within = if is { "in" } else { "not in" };
    match members.len() {
        1 => format!("{x} {} {first}", if is { "==" } else { "!=" }),
        count if count == last + 1 => format!("{x} {} {count}", if is { "<" } else { ">=" }),
        count if count > 2 && count == last - first + 1 => format!("{x} {within} {first}..{last}"),
        _ => {
            let members: Vec<_> = members.iter().take(MOST_BYTES).map(usize::to_string).collect();
            format!("{x} {within} {{{}}}", members.join(", "))
        }
    }
}
