//! The members of a family: every combination of the `--set` values that passes `--where`.

use lastmove::{BigInt, Budget, Condition, Diagnostic};

use crate::failure::Failure;
use crate::session::setting;

/// The most combinations that one sweep goes through.
const MOST: usize = 10_000_000;

/// Part `index` of `of`, both from 1.
#[derive(Clone, Copy)]
pub struct Shard {
    index: usize,
    of: usize,
}

impl Shard {
    pub fn parse(text: &str) -> Result<Shard, &'static str> {
        let numbers = text
            .split_once('/')
            .and_then(|(index, of)| index.trim().parse().ok().zip(of.trim().parse().ok()));
        let shard = numbers.map(|(index, of)| Shard { index, of });
        shard
            .filter(|shard| (1..=shard.of).contains(&shard.index))
            .ok_or("write I/N with I from 1 to N, such as 3/8")
    }
}

/// The values of one parameter: runs of consecutive integers, each with its first and its length.
struct Axis {
    name: String,
    runs: Vec<(BigInt, usize)>,
}

/// The combinations, numbered so that the last `--set` changes fastest.
pub struct Grid {
    axes: Vec<Axis>,
    size: usize,
}

fn too_many() -> Failure {
    Diagnostic::new(format!("the sweep has more than the limit of {MOST} combinations"))
        .help("split the ranges over several sweeps")
        .into()
}

impl Axis {
    /// Reads `a=3`, `a=1..9` or `a=1,3,10..12`. A value that is given twice counts once.
    fn parse(text: &str) -> Result<Axis, Failure> {
        let (name, values) = setting(text)?;
        let values =
            values.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')).unwrap_or(values);
        let mut depth = 0;
        let is_separator = |c: char| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            c == ',' && depth == 0
        };
        let mut ranges = Vec::new();
        for part in values.split(is_separator) {
            let (first, last) = part.split_once("..").unwrap_or((part, part));
            let (first, last) = (lastmove::number(first)?, lastmove::number(last)?);
            if first > last {
                return Err(Diagnostic::new(format!("the range in `--set {text}` is empty"))
                    .help("put the smaller end first")
                    .into());
            }
            ranges.push((first, last + 1));
        }
        ranges.sort();
        let (mut runs, mut covered) = (Vec::new(), ranges[0].0.clone());
        for (first, end) in ranges {
            let first = first.max(covered.clone());
            if first < end {
                runs.push((
                    first.clone(),
                    usize::try_from(&end - first)
                        .ok()
                        .filter(|&n| n <= MOST)
                        .ok_or_else(too_many)?,
                ));
                covered = end;
            }
        }
        Ok(Axis { name: name.to_owned(), runs })
    }

    fn len(&self) -> usize {
        self.runs.iter().map(|run| run.1).sum()
    }

    fn value(&self, mut place: usize) -> BigInt {
        for (first, length) in &self.runs {
            if place < *length {
                return first + place;
            }
            place -= length;
        }
        BigInt::ZERO
    }
}

impl Grid {
    pub fn parse(settings: &[String]) -> Result<Grid, Failure> {
        if settings.is_empty() {
            return Err(Diagnostic::new("a sweep needs a parameter to vary")
                .help("add `--set NAME=1..9`")
                .into());
        }
        let mut axes: Vec<Axis> = Vec::new();
        for text in settings {
            let axis = Axis::parse(text)?;
            axes.retain(|earlier| earlier.name != axis.name);
            axes.push(axis);
        }
        let size = axes.iter().try_fold(1usize, |size, axis| {
            size.checked_mul(axis.len()).filter(|&size| size <= MOST)
        });
        Ok(Grid { size: size.ok_or_else(too_many)?, axes })
    }

    pub fn names(&self) -> Vec<String> {
        self.axes.iter().map(|axis| axis.name.clone()).collect()
    }

    fn values(&self, mut number: usize) -> Vec<BigInt> {
        let mut values = vec![BigInt::ZERO; self.axes.len()];
        for (value, axis) in values.iter_mut().zip(&self.axes).rev() {
            *value = axis.value(number % axis.len());
            number /= axis.len();
        }
        values
    }

    /// The combination with this number.
    pub fn member(&self, number: usize) -> Vec<(String, BigInt)> {
        self.names().into_iter().zip(self.values(number)).collect()
    }

    /// The numbers of the members. Shards take them in turn, so hard neighbours are spread out.
    pub fn members(
        &self,
        filter: Option<&Condition>,
        shard: Option<Shard>,
        budget: &Budget,
    ) -> Result<Vec<usize>, Failure> {
        let Shard { index, of } = shard.unwrap_or(Shard { index: 1, of: 1 });
        let (mut members, mut passed) = (Vec::new(), 0);
        for number in 0..self.size {
            if number % 1024 == 0 {
                budget.check()?;
            }
            if filter.map_or(Ok(true), |filter| filter.holds(&self.values(number), budget))? {
                members.extend((passed % of == index - 1).then_some(number));
                passed += 1;
            }
        }
        Ok(members)
    }
}
