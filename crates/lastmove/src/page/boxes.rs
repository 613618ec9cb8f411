//! The calls that show many positions at once.

use serde_json::{Value, json};

use super::{Page, Question};
use crate::{Bounds, Budget, Diagnostic, Error, Outcome, Stop};

const MOST_CELLS: u64 = 1 << 20;
/// The most positions that are listed.
const MOST_LISTED: usize = 600;

impl Page {
    /// A letter for each point of a box, in lexicographic order, and perhaps a Grundy value.
    pub(super) fn map(&self, question: &Question, budget: &Budget) -> Result<Value, Error> {
        let (game, min, max) = (self.game(question)?, &question.min, &question.max);
        let sides: Vec<u64> = min
            .iter()
            .zip(max)
            .map(|(&min, &max)| u64::from(max.saturating_sub(min)) + 1)
            .collect();
        let cells = sides.iter().fold(1u64, |cells, &side| cells.saturating_mul(side));
        if cells > MOST_CELLS || min.len() != game.names().len() || max.len() != min.len() {
            return Err(Diagnostic::new(format!(
                "a map has a range for each pile, and at most {MOST_CELLS} cells"
            ))
            .into());
        }
        let budget = self.short(budget);
        let exact = |corner: &[u32]| corner.iter().map(|&size| size.into()).collect();
        let table = game.table(&Bounds::each(exact(min), exact(max)), question.grundy, &budget)?;
        let (mut letters, mut values, mut point) =
            (String::new(), Vec::new(), vec![0; sides.len()]);
        for mut index in 0..cells {
            for pile in (0..sides.len()).rev() {
                point[pile] = u64::from(min[pile]) + index % sides[pile];
                index /= sides[pile];
            }
            let (exists, mut outcome) = (table.exists(&point), table.outcome(&point));
            if exists && outcome.is_none() && !question.grundy && budget.check().is_ok() {
                outcome = game.engine().deduce(&game, &point, &budget).unwrap_or(None);
            }
            letters.push(outcome.map_or(if exists { '?' } else { ' ' }, Outcome::letter));
            values.extend(question.grundy.then(|| table.grundy(&point)));
        }
        Ok(json!({ "letters": letters, "values": question.grundy.then_some(values) }))
    }

    /// The first positions of a box of any kind, with their outcomes.
    pub(super) fn positions(&self, question: &Question, budget: &Budget) -> Result<Value, Error> {
        let (game, mut found) = (self.game(question)?, Vec::new());
        let mut bounds = Bounds::up_to(question.max.first().copied().unwrap_or(3));
        bounds.length = question.length;
        let visited = game.rows(&bounds, false, &self.short(budget), |row| {
            if found.len() == MOST_LISTED {
                return Err(Stop::Steps.into());
            }
            let outcome = row.outcome.map_or('?', Outcome::letter);
            found.push(json!({ "text": row.position.to_string(), "position": row.position, "outcome": outcome }));
            Ok(())
        });
        match visited {
            Err(error) if found.is_empty() || matches!(error, Error::Input(_)) => Err(error),
            visited => Ok(json!({ "positions": found, "complete": visited == Ok(None) })),
        }
    }
}
