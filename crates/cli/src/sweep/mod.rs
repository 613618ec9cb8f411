//! `lastmove sweep`: solves the members of a family on all cores, a line of JSON for each.

mod journal;
mod members;
pub mod record;

use std::collections::BTreeMap;
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{fs, thread};

use lastmove::{BigInt, Budget, Error, Game, Solution, Status, Stop};
use serde::Serialize;
use serde_json::json;

use self::journal::Journal;
use self::members::{Grid, Shard};
use self::record::{Limits, Set, VERSION};
use crate::failure::{Exit, Failure};
use crate::session::{PROOF_TIME, Session};
use crate::{STACK, output, progress};

/// How much longer a retry takes, unless it is given a time limit.
const RETRY_FACTOR: f64 = 4.0;

#[derive(clap::Args)]
#[command(
    after_help = "Each --set takes a value, a range such as 1..9, or a list such as 1,3,10..12. The limits apply to
each member. After an interruption, the same command resumes.

Examples:
  lastmove sweep take.game --set k=1..20 -o take.jsonl
  lastmove sweep pairs.game --set a=1..9 --set b=1..9 --where \"a < b\" --shard 3/8 -o part-3.jsonl
  lastmove sweep take.game --set k=1..20 -o take.jsonl --retry --time-limit 300"
)]
pub struct Args {
    /// A .game file, - for standard input, or a built-in game
    game: String,
    /// The file to append to
    #[arg(short, long, value_name = "FILE.jsonl")]
    output: PathBuf,
    /// Solve only the members whose parameters meet this condition
    #[arg(long = "where", value_name = "COND")]
    filter: Option<String>,
    /// Solve only every Nth member, from the Ith on
    #[arg(long, value_name = "I/N", value_parser = Shard::parse)]
    shard: Option<Shard>,
    /// Run the unsettled members again, if the limits are larger [default: four times as long]
    #[arg(long)]
    retry: bool,
    /// Keep each proved member's certificate in this folder
    #[arg(long, value_name = "DIR")]
    certificates: Option<PathBuf>,
    /// Solve each board for every value of this parameter
    #[arg(long = "for", value_name = "NAME")]
    parameter: Option<String>,
}

#[derive(Serialize)]
struct Line<'a> {
    version: u64,
    rules: &'a str,
    set: &'a Set,
    #[serde(flatten)]
    result: Finding<'a>,
    seconds: f64,
    limits: Limits,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Finding<'a> {
    Solved(&'a Solution),
    Failed { status: &'static str, error: String },
}

/// A member that is still to be solved.
struct Job {
    number: usize,
    seconds: f64,
    /// Whether its line stands, and only its certificate is wanted.
    for_certificate: bool,
}

struct Sweep<'a> {
    args: &'a Args,
    session: &'a Session,
    game: Game,
    hash: String,
    grid: Grid,
    journal: Mutex<Journal>,
    memory: u64,
}

pub fn run(args: &Args, session: &Session) -> Result<Exit, Failure> {
    let grid = Grid::parse(&session.options.set)?;
    let game = session.load_with(&args.game, &[])?;
    for name in
        grid.names().iter().filter(|name| game.parameters().iter().all(|known| known.0 != **name))
    {
        game.set(name, 0)?;
    }
    let filter =
        args.filter.as_deref().map(|text| game.condition(&grid.names(), text)).transpose()?;
    let members = grid.members(
        filter.as_ref(),
        args.shard,
        &Budget::default().with_cancel(session.interrupt.clone()),
    )?;
    let hash = record::hash(game.source());
    let journal = Mutex::new(Journal::open(&args.output, &hash)?);
    if let Some(folder) = &args.certificates {
        fs::create_dir_all(folder).map_err(|error| Failure::file("create", folder, &error))?;
    }
    let memory =
        session.options.memory_limit.unwrap_or_else(|| session.memory() / session.threads() as u64);
    let sweep = Sweep { args, session, game, hash, grid, journal, memory };
    let jobs: Vec<Job> = members.iter().filter_map(|&number| sweep.job(number)).collect();
    let solved = sweep.work(&jobs, members.len())?;
    sweep.journal().finish()?;
    sweep.report(&members, solved)
}

fn set_of(member: &[(String, BigInt)]) -> Set {
    member.iter().map(|(name, value)| (name.clone(), value.to_string())).collect()
}

impl Sweep<'_> {
    fn journal(&self) -> MutexGuard<'_, Journal> {
        self.journal.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Where a member's certificate goes, if they are kept.
    fn certificate(&self, set: &Set) -> Option<PathBuf> {
        let name = record::label(set).replace(' ', ",");
        let name = if name.len() > 200 { record::hash(&name) } else { name };
        Some(self.args.certificates.as_ref()?.join(name + ".json"))
    }

    /// What remains to be done for a member.
    fn job(&self, number: usize) -> Option<Job> {
        let (set, given) = (set_of(&self.grid.member(number)), self.session.options.time_limit);
        let seconds = given.unwrap_or(PROOF_TIME).as_secs_f64();
        let Some(entry) = self.journal().entry(&set).cloned() else {
            return Some(Job { number, seconds, for_certificate: false });
        };
        if entry.status == "proved" {
            let seconds = seconds.max(entry.limits.seconds);
            return self.certificate(&set).filter(|path| !path.exists()).map(|_| Job {
                number,
                seconds,
                for_certificate: true,
            });
        }
        let seconds = if given.is_some() {
            seconds
        } else {
            seconds.max(RETRY_FACTOR * entry.limits.seconds)
        };
        let has_more_memory = self.session.options.memory_limit.is_some()
            && self.memory >> 20 > entry.limits.mebibytes;
        let is_larger = seconds > entry.limits.seconds + 1e-6 || has_more_memory;
        (self.args.retry && is_larger).then_some(Job { number, seconds, for_certificate: false })
    }

    /// Does the jobs, a thread each at a time, and says how many were finished.
    fn work(&self, jobs: &[Job], members: usize) -> Result<usize, Failure> {
        let (next, done, failed) =
            (AtomicUsize::new(0), AtomicUsize::new(0), AtomicBool::new(false));
        let show = |done: usize| {
            progress::update(
                "solving members",
                (members - jobs.len() + done) as u64,
                members as u64,
            )
        };
        let worker = || {
            while !failed.load(Ordering::Relaxed) && !self.session.interrupt.load(Ordering::Relaxed)
            {
                let Some(job) = jobs.get(next.fetch_add(1, Ordering::Relaxed)) else { break };
                if self.solve(job).inspect_err(|_| failed.store(true, Ordering::Relaxed))? {
                    show(done.fetch_add(1, Ordering::Relaxed) + 1);
                }
            }
            Ok::<(), Failure>(())
        };
        show(0);
        thread::scope(|scope| {
            let spawn =
                |_| thread::Builder::new().stack_size(STACK).spawn_scoped(scope, worker).ok();
            let others: Vec<_> =
                (1..self.session.threads().min(jobs.len())).filter_map(spawn).collect();
            let own = worker();
            others
                .into_iter()
                .map(|other| other.join().unwrap_or(Err(Failure::Internal)))
                .fold(own, Result::and)
        })?;
        Ok(done.into_inner())
    }

    /// Solves a member and records it, unless it is interrupted.
    fn solve(&self, job: &Job) -> Result<bool, Failure> {
        let (member, began) = (self.grid.member(job.number), Instant::now());
        let limit = Duration::try_from_secs_f64(job.seconds).unwrap_or(Duration::MAX);
        let budget = Budget::default()
            .with_time(limit)
            .with_memory(self.memory)
            .with_cancel(self.session.interrupt.clone());
        let solve = || {
            let game = Game::parse_with(self.game.source(), &member)?;
            self.args
                .parameter
                .as_ref()
                .map_or_else(|| game.solve(&budget), |name| game.solve_for(name, &budget))
        };
        // A bug that one member meets must not cost the others.
        let found = panic::catch_unwind(AssertUnwindSafe(solve))
            .unwrap_or_else(|_| Err(Error::Unsettled("this is a bug in lastmove".into())));
        if self.session.interrupt.load(Ordering::Relaxed) {
            return Ok(false);
        }
        let (set, seconds) = (set_of(&member), began.elapsed().as_micros() as f64 / 1e6);
        // The certificate comes first, so a member that has its line has that too.
        if let (Some(path), Ok(solution)) = (self.certificate(&set), &found)
            && let Ok(text) = solution.certificate()
        {
            output::write_file(&path, |out| out.write_all(text.as_bytes()))?;
        }
        if job.for_certificate {
            return Ok(true);
        }
        let (status, result) = match &found {
            Ok(solution) if solution.status == Status::Proved => {
                ("proved", Finding::Solved(solution))
            }
            Ok(solution) if solution.status == Status::Conjectured => {
                ("conjectured", Finding::Solved(solution))
            }
            Ok(solution) => ("unknown", Finding::Solved(solution)),
            Err(error) => {
                let status = if matches!(error, Error::Input(_)) { "error" } else { "unknown" };
                (status, Finding::Failed { status, error: error.to_string() })
            }
        };
        if let ("error", Finding::Failed { error, .. }) = (status, &result) {
            output::note(&lastmove::plain(&format!(
                "error: with {}: {error}",
                record::label(&set)
            )));
        }
        let limits = Limits { seconds: job.seconds, mebibytes: self.memory >> 20 };
        let text = output::json(&Line {
            version: VERSION,
            rules: &self.hash,
            set: &set,
            result,
            seconds,
            limits,
        })?;
        self.journal().record(set, status.to_owned(), limits, &text)?;
        Ok(true)
    }

    fn report(&self, members: &[usize], solved: usize) -> Result<Exit, Failure> {
        let mut counts: BTreeMap<String, usize> = BTreeMap::new();
        for &number in members {
            let status = self
                .journal()
                .entry(&set_of(&self.grid.member(number)))
                .map(|entry| entry.status.clone());
            *counts.entry(status.unwrap_or("pending".into())).or_default() += 1;
        }
        let (file, interrupted) =
            (self.args.output.display(), self.session.interrupt.load(Ordering::Relaxed));
        let unsettled = counts.keys().any(|status| status != "proved");
        let result = json!({ "file": file.to_string(), "members": members.len(), "solved_now": solved, "counts": counts });
        self.session.show(&result, || {
            let mut lines = vec![crate::summary::tally(&counts), format!("This run solved {solved}. The results are in {file}.")];
            if interrupted {
                lines.push(format!("It stopped because {}; the same command resumes.", Stop::Cancelled));
            } else if counts.contains_key("unknown") || counts.contains_key("conjectured") {
                lines.push("--retry with a larger --time-limit or --memory-limit runs the unsettled members again.".into());
            }
            lines
        })?;
        Ok(match counts.contains_key("error") {
            _ if interrupted => Exit::Unsettled,
            true => Exit::BadInput,
            false if unsettled => Exit::Unsettled,
            false => Exit::Answered,
        })
    }
}
