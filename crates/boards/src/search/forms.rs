//! The canonical form of a part, from those of all its options. Each part is worked out once.

use lastmove_rules::{Error, Player};
use lastmove_values::Value;

use super::{MAX_DEPTH, Search, Unwind};
use crate::kernel::{Part, Term};

impl Search {
    /// The canonical form of a sum of parts.
    pub(super) fn form(&mut self, terms: &[Term]) -> Result<Value, Error> {
        let mut values = Vec::with_capacity(terms.len());
        for term in terms {
            values.push(self.part_form(term.part)?);
        }
        // Equal terms often cancel, so they are added to each other first.
        values.sort_unstable();
        values.chunk_by(|a, b| a == b).try_fold(Value::ZERO, |total, equal| {
            let multiple = self.forms.times(equal[0], equal.len() as u64, &self.meter)?;
            Ok(self.forms.add(total, multiple, &self.meter)?)
        })
    }

    pub(super) fn part_form(&mut self, part: Part) -> Result<Value, Error> {
        self.unwound(part, |search, &part| search.form_at(part, 0))
    }

    pub(super) fn has_form(&self, part: Part) -> bool {
        self.values.contains_key(&part.plain())
    }

    #[inline]
    fn form_at(&mut self, part: Part, depth: u32) -> Result<Value, Unwind<Part>> {
        let plain = part.plain();
        let value = match self.values.get(&plain) {
            Some(&value) => value,
            None => self.new_form(plain, depth)?,
        };
        if part == plain {
            return Ok(value);
        }
        Ok(self.forms.negate(value, &self.meter)?)
    }

    fn new_form(&mut self, part: Part, depth: u32) -> Result<Value, Unwind<Part>> {
        if depth > MAX_DEPTH {
            return Err(Unwind::Deep(part));
        }
        let mut sides = [Vec::new(), Vec::new()];
        for (player, options) in Player::BOTH.into_iter().zip(&mut sides) {
            let moves = self.moves(part, player)?;
            options.reserve(moves.len());
            for terms in moves.iter() {
                let mut total = Value::ZERO;
                for term in terms {
                    let value = self.form_at(term.part, depth + 1)?;
                    total = match total {
                        Value::ZERO => value,
                        _ => self.forms.add(total, value, &self.meter)?,
                    };
                }
                options.push(total);
            }
        }
        let [left, right] = &sides;
        let value = self.forms.from_options(left, right, &self.meter)?;
        self.values.insert(part, value);
        Ok(value)
    }
}
