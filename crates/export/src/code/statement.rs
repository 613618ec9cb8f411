//! What a program says: its arguments, which of them are positions, and their outcomes.

use lastmove_automata::Automaton;
use lastmove_rules::{
    Collection, Comparison, Cond, Expr, Game, ListFunction, Loop, Outcome, Range, Shape,
};
use lastmove_theorem::{Evidence, Statement, Status, Subject, Theorem};

use crate::{Result, decline};

pub(super) struct Program<'a> {
    pub names: Vec<String>,
    pub shapes: Vec<Shape>,
    pub exists: Cond,
    /// Each outcome with its condition, and the outcome of all else. Without it, `automaton` says.
    pub regions: Option<(Vec<(Outcome, Cond)>, Outcome)>,
    /// The losing positions, where all others are won.
    pub automaton: Option<&'a Automaton>,
    pub evidence: Evidence,
    /// What the arguments are, as a phrase.
    pub subject: &'static str,
    /// Whether its one list stands for any number of arguments.
    pub is_sum: bool,
}

/// That `test` holds of every number of a part. Loops take the slots from `free` on.
pub(super) fn of_numbers(
    part: Expr,
    depth: usize,
    free: usize,
    test: &dyn Fn(Expr) -> Cond,
) -> Cond {
    if depth == 0 {
        return test(part);
    }
    match of_numbers(Expr::Var(free), depth - 1, free + 1, test) {
        Cond::Bool(true) => Cond::Bool(true),
        body => Cond::Over(true, Box::new(Loop::new("x", free, part)), Box::new(body)),
    }
}

fn fits_shapes(shapes: &[Shape]) -> Cond {
    Cond::all(shapes.iter().enumerate().map(|(slot, shape)| {
        let is_allowed = |x: Expr| {
            let low = shape.low.clone().map(|low| x.clone().is(Comparison::Ge, Expr::Int(low)));
            let high = shape.high.clone().map(|high| x.clone().is(Comparison::Le, Expr::Int(high)));
            let members = shape.members.as_ref().map(|all| {
                Cond::In(x.clone(), Range::Set(all.iter().cloned().map(Expr::Int).collect()))
            });
            Cond::all([low, high, members].into_iter().flatten())
        };
        let length = |list: Expr| list.apply(ListFunction::Len);
        let is_set = (shape.collection == Some(Collection::Set)).then(|| {
            let different = length(Expr::Var(slot).apply(ListFunction::Distinct));
            different.is(Comparison::Eq, length(Expr::Var(slot)))
        });
        let numbers = of_numbers(Expr::Var(slot), shape.depth(), shapes.len(), &is_allowed);
        Cond::all([numbers].into_iter().chain(is_set))
    }))
}

fn regions(statement: &Statement) -> Option<(Vec<(Outcome, Cond)>, Outcome)> {
    let lacks = |own: &&Outcome| !statement.regions.contains_key(own);
    let rest = statement.outcomes.iter().find(lacks).map_or(Outcome::N, |own| *own);
    let region = |&own: &Outcome| Some((own, statement.regions.get(&own)?.clone()));
    let others = statement.outcomes.iter().filter(|&&own| own != rest);
    let others = others.map(region).collect::<Option<_>>()?;
    (!statement.regions.is_empty()).then_some((others, rest))
}

impl<'a> Program<'a> {
    fn stating(statement: &'a Statement, subject: &'static str) -> Program<'a> {
        let is_plain = statement.outcomes.iter().all(|own| [Outcome::P, Outcome::N].contains(own));
        let reads_all = |own: &&Automaton| own.tracks().len() == statement.variables.len();
        Program {
            names: statement.variables.clone(),
            shapes: vec![Shape::natural(); statement.variables.len()],
            exists: Cond::Bool(true),
            regions: regions(statement),
            automaton: statement.automaton.as_ref().filter(reads_all).filter(|_| is_plain),
            evidence: statement.evidence,
            subject,
            is_sum: false,
        }
    }

    fn has_answer(&self) -> bool {
        (self.regions.is_some() || self.automaton.is_some())
            && self.evidence.status() != Status::Unknown
    }

    fn of_starts(game: &Game, statement: &'a Statement) -> Program<'a> {
        let mut program = Program::stating(statement, "the start with these values");
        let start = game.piles().map(|own| &own.start).or(game.lists().map(|own| &own.start));
        let binders = start.and_then(Option::as_ref).map_or(&[][..], |own| &own.binders);
        if binders.iter().map(|own| &own.name).eq(&program.names) {
            program.shapes = game.lists().map_or(program.shapes, |own| own.start_shapes.clone());
            let numbers = binders.iter().filter(|own| program.shapes[own.var].is_number());
            let ranges = numbers.map(|own| Cond::In(Expr::Var(own.var), own.range.clone()));
            program.exists = Cond::all(ranges);
        } else {
            for (name, shape) in program.names.iter().zip(&mut program.shapes) {
                shape.low = game.least(name).cloned().or(Some(1.into()));
            }
        }
        program
    }

    /// Any number of heaps, by the nim-sum of their Grundy values.
    fn of_heaps(theorem: &'a Theorem) -> Option<Program<'a>> {
        let grundy = theorem.grundy.as_ref()?;
        let is_there = Expr::Var(1).is(Comparison::Gt, 0);
        let value = grundy.formula.substitute(&[Expr::Var(1)], 2);
        let values = Loop::new(grundy.variables.first()?, 1, Expr::Var(0)).collect(value, is_there);
        let losing = values.apply(ListFunction::Nimsum).is(Comparison::Eq, 0);
        let bound = theorem.evidence().bound().or(theorem.statement.evidence.bound());
        Some(Program {
            names: vec!["heaps".into()],
            shapes: vec![Shape { collection: Some(Collection::Row), ..Shape::natural() }],
            regions: Some((vec![(Outcome::P, losing)], Outcome::N)),
            automaton: None,
            evidence: if grundy.status == Status::Proved {
                Evidence::Proof
            } else {
                Evidence::Fit(bound?)
            },
            is_sum: true,
            ..Program::stating(&theorem.statement, "these heaps")
        })
    }

    /// The most that the theorem says, where what is proved comes before what is conjectured.
    pub fn of(game: &Game, theorem: &'a Theorem) -> Result<Program<'a>> {
        let mut own = Program::stating(&theorem.statement, "this position");
        let mut found = Vec::new();
        match &theorem.subject {
            Subject::Start => {
                return decline("it is about one board; `--for n` gives every length");
            }
            Subject::Starts => own = Program::of_starts(game, &theorem.statement),
            Subject::Lengths(lengths) => {
                own.subject = "the board of this length";
                own.shapes[0].low = Some(1.into());
                let open = lengths.open.clone().filter(|_| own.evidence == Evidence::Proof);
                own.exists = open.map_or(Cond::Bool(true), |open| !open);
            }
            Subject::Heaps(_) => {
                own.subject = "this one heap";
                found.extend(Program::of_heaps(theorem));
            }
            Subject::Positions | Subject::Lists(_) => {
                own.shapes = game.lists().map_or(own.shapes, |own| own.shapes.clone());
                let exists = game.piles().map(|own| &own.exists);
                own.exists =
                    exists.or(game.lists().map(|own| &own.exists)).map_or(own.exists, Cond::clone);
            }
        }
        found.push(own);
        found.extend(theorem.starts.iter().map(|starts| Program::of_starts(game, starts)));
        found.retain(|own| own.has_answer() && own.shapes.len() == own.names.len());
        // An answer for all positions is worth more than one for the starts.
        let rank =
            |own: &Program| (own.subject.starts_with("the start"), own.evidence != Evidence::Proof);
        let Some(mut program) = found.into_iter().min_by_key(rank) else {
            return decline("there is no formula for who wins");
        };
        if game.has_two_starts() && theorem.statement.outcomes.contains(&Outcome::D) {
            // That outcome does not say which of the two starts is the draw.
            program.subject = "this position, unless its outcome is D";
        }
        program.exists = Cond::all([fits_shapes(&program.shapes), program.exists]);
        Ok(program)
    }
}
