//! A theorem in the form that the independent checker reads.

use lastmove_automata::Automaton;
use lastmove_rules::Fate;
use lastmove_verify as format;
use rustc_hash::FxHashMap;

use crate::{Regions, Solution, Status};

impl Solution {
    /// The certificate of its theorem and of its proved claims, if it has a theorem.
    pub fn certificate(&self) -> Option<format::Certificate> {
        let theorem = self.theorem.as_ref()?;
        let mover = |&mover| {
            let [lost, drawn] =
                [Fate::Loss, Fate::Draw].map(|fate| by_digit(theorem.positions(mover, fate)));
            let rank = theorem.rank(mover).cloned().map(|rank| {
                format::Rank::new(
                    rank.winning,
                    rank.losing,
                    rank.rounds.try_into().unwrap_or(u32::MAX),
                )
            });
            format::Mover::new(lost, drawn, rank)
        };
        let (a, b) = theorem.numeration().coefficients();
        let numeration = [a.try_into().ok()?, b.try_into().ok()?];
        let sets = format::Sets::new(numeration, theorem.game.movers().iter().map(mover).collect());
        let proof = match theorem.induction {
            Some(_) => format::Proof::Induction(sets),
            None => format::Proof::Exhaustion(sets),
        };
        let claims = |regions: &Regions| {
            regions.iter().map(|(o, text)| (o.letter(), text.clone())).collect()
        };
        let starts = self.starts.as_ref().filter(|starts| starts.status == Status::Proved);
        let parameters =
            theorem.game.params.iter().map(|(name, value)| (name.clone(), value.to_string()));
        let mut certificate = format::Certificate::new(&theorem.game.source, proof);
        certificate.parameters = parameters.collect();
        certificate.claims = claims(&self.regions);
        certificate.start_claims = starts.map(|starts| claims(&starts.regions)).unwrap_or_default();
        Some(certificate)
    }
}

/// The automaton's own states come first, and then the shared ones inside a round.
fn by_digit(set: &Automaton) -> format::Automaton {
    let mut written = format::Automaton::default();
    written.next.resize(set.states(), Vec::new());
    let (radix, mut inner) = (set.numeration().radix(), FxHashMap::default());
    for state in 0..set.states() {
        written.next[state] = row(&set.transitions(state), 0, radix, &mut written.next, &mut inner);
        written.accepting.extend(set.is_accepting(state).then_some(state as u32));
    }
    written
}

type Row = Vec<Option<u32>>;

/// The row that reads digit `track` of `rounds`, which are sorted and agree before it.
fn row(
    rounds: &[(Vec<u8>, usize)],
    track: usize,
    radix: usize,
    rows: &mut Vec<Row>,
    inner: &mut FxHashMap<Row, u32>,
) -> Row {
    let mut next = vec![None; radix];
    for group in rounds.chunk_by(|x, y| x.0[track] == y.0[track]) {
        let (digits, target) = &group[0];
        next[usize::from(digits[track])] = Some(if track + 1 == digits.len() {
            *target as u32
        } else {
            let rest = row(group, track + 1, radix, rows, inner);
            *inner.entry(rest).or_insert_with_key(|rest| {
                rows.push(rest.clone());
                rows.len() as u32 - 1
            })
        });
    }
    next
}
