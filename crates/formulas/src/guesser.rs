//! The order of work: shapes first, then searches of growing breadth, each held to the evidence.

use lastmove_rules::{Budget, Stop};

use crate::evidence::{Evidence, Points};
use crate::families::{Breadth, Library};
use crate::judge::is_convincing;
use crate::search::{Search, tidy};
use crate::shapes::{SHAPES, patched};
use crate::survey::Survey;
use crate::syntax::{Formula, Term};
use crate::work::Work;
use crate::{Effort, Guess, Problem};

/// Looks for a short formula for a set.
///
/// The result is `None` if nothing fits, if the problem's parts differ in their number of piles, or
/// if a witness has a pile above 2^52.
///
/// # Errors
///
/// Only when the budget runs out.
pub fn guess(problem: &Problem, budget: &Budget) -> Result<Option<Guess>, Stop> {
    let mut work = Work::new(budget);
    let found = Evidence::gather(problem, &mut work).and_then(|mut evidence| {
        let sample = evidence.sample(problem.effort.pick([160, 256, 400]));
        evidence.include(&sample);
        let mut guesser = Guesser { evidence: &evidence, sample, best: None, hints: Vec::new() };
        guesser.run(&mut work);
        let formula = guesser.best?;
        let convincing = is_convincing(&formula, &evidence, &mut work);
        Some(Guess { text: formula.text(problem.names), convincing })
    });
    work.check().map(|()| found)
}

/// One search, repeated until its formula fits the evidence.
struct Stage {
    /// The least effort that runs it.
    effort: Effort,
    breadth: Breadth,
    width: usize,
    careful: bool,
    /// It is skipped if a formula of this cost is known.
    good_enough: u32,
    /// The steps that it may take, in thousands, at each effort.
    steps: [usize; 3],
}

const fn stage(
    effort: Effort,
    breadth: Breadth,
    (width, careful): (usize, bool),
    good_enough: u32,
    steps: [usize; 3],
) -> Stage {
    Stage { effort, breadth, width, careful, good_enough, steps }
}

const STAGES: [Stage; 6] = [
    stage(Effort::Quick, Breadth::Narrow, (2, false), 9, [1_500, 5_000, 30_000]),
    stage(Effort::Quick, Breadth::Middle, (2, false), 26, [2_000, 12_000, 60_000]),
    stage(Effort::Normal, Breadth::Narrow, (3, true), 30, [0, 8_000, 60_000]),
    stage(Effort::Normal, Breadth::Middle, (3, true), 36, [0, 15_000, 150_000]),
    stage(Effort::Thorough, Breadth::Wide, (3, false), 26, [0, 0, 120_000]),
    stage(Effort::Thorough, Breadth::Wide, (4, true), 40, [0, 0, 250_000]),
];

/// The sample grows no further than this.
const LARGEST_SAMPLE: usize = 2000;

struct Guesser<'a> {
    evidence: &'a Evidence<'a>,
    sample: Points,
    /// The cheapest formula that fits all the evidence.
    best: Option<Formula>,
    /// The linear terms that the shapes have used.
    hints: Vec<Term>,
}

impl Guesser<'_> {
    fn run(&mut self, work: &mut Work) {
        let labels = &self.evidence.points.labels;
        if let Some(&value) = [false, true].iter().find(|value| !labels.contains(&!**value)) {
            self.best = Some(Formula::Constant(value));
            return;
        }
        let effort = self.evidence.problem.effort;
        let mut survey = None;
        let mut shapes = SHAPES.iter().peekable();
        for (index, stage) in STAGES.iter().enumerate() {
            while let Some(shape) = shapes.next_if(|shape| shape.after_stages <= index) {
                if self.cost() > 40 {
                    work.allow(effort.pick([1_000_000, 30_000_000, 600_000_000]));
                    if let Some(formula) = (shape.fit)(self.evidence, work) {
                        self.hints.extend(formula.atoms().iter().map(|atom| atom.term.clone()));
                        self.hints.sort();
                        self.hints.dedup();
                        self.consider(&formula, work);
                    }
                }
            }
            if effort >= stage.effort && self.cost() > stage.good_enough && work.check().is_ok() {
                let survey = survey.get_or_insert_with(|| Survey::new(self.evidence, &self.sample));
                work.allow(1000 * effort.pick(stage.steps));
                self.search(stage, survey, work);
            }
        }
    }

    fn cost(&self) -> u32 {
        self.best.as_ref().map_or(u32::MAX, Formula::cost)
    }

    /// Searches, adds the points that the result gets wrong to the sample, and searches again.
    fn search(&mut self, stage: &Stage, survey: &Survey, work: &mut Work) -> Option<()> {
        let longest = self.evidence.problem.effort.pick([120, 250, 500]);
        while self.sample.len() < LARGEST_SAMPLE {
            let bound = self.cost().min(longest);
            let library = Library::new(
                self.evidence,
                &self.sample,
                survey,
                &self.hints,
                stage.breadth,
                work,
            )?;
            let formula = Search::new(&library, stage.width, work).run(stage.careful, bound)?;
            let wrong = self.consider(&formula, work).filter(|wrong| !wrong.is_empty())?;
            let points = &self.evidence.points;
            let before = self.sample.len();
            for label in [true, false] {
                let wrong = wrong.iter().copied().filter(|&i| points.labels[i] == label);
                for i in points.thin(wrong.collect(), 6, 20) {
                    self.sample.insert(points.point(i), label);
                }
            }
            // Nothing is new only if the evidence contradicts itself.
            (self.sample.len() > before).then_some(())?;
        }
        None
    }

    /// Keeps a formula if it is the best so far, with its errors as exceptions if they are few.
    /// Returns the errors.
    fn consider(&mut self, formula: &Formula, work: &mut Work) -> Option<Vec<usize>> {
        let wrong = self.evidence.errors(formula, work)?;
        if wrong.len() <= 24 {
            let points = &self.evidence.points;
            let mut exceptions = Points::new(self.evidence.piles());
            wrong.iter().for_each(|&i| exceptions.insert(points.point(i), points.labels[i]));
            let formula = tidy(&patched(formula, &exceptions));
            if formula.cost() < self.cost()
                && (wrong.is_empty() || self.evidence.errors(&formula, work)?.is_empty())
            {
                self.best = Some(formula);
            }
        }
        Some(wrong)
    }
}
