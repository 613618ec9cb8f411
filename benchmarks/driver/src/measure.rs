//! Running a command, and what it cost.

use std::io::Read;
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

pub struct Run {
    pub seconds: f64,
    pub megabytes: f64,
    pub output: String,
}

/// Runs a command line whose words are separated by spaces; `lastmove` is the binary under test.
pub fn run(line: &str) -> Run {
    let words: Vec<&str> = line.split(' ').collect();
    let program = match words[0] {
        "lastmove" => std::env::var("LASTMOVE").expect("LASTMOVE names the binary"),
        other => other.to_owned(),
    };
    let started = Instant::now();
    let mut command = Command::new(program);
    #[allow(clippy::zombie_processes, reason = "wait4 reaps it")]
    let mut child = command.args(&words[1..]).stdout(Stdio::piped()).spawn().expect(line);
    let mut output = String::new();
    child.stdout.take().expect("a pipe").read_to_string(&mut output).expect("text");
    let ended = child.wait4().expect(line);
    let seconds = started.elapsed().as_secs_f64();
    assert!(ended.status.success(), "`{line}` failed: {output}");
    Run { seconds, megabytes: ended.rusage.maxrss as f64 / 1e6, output }
}

/// The median run of each command. They take turns, `runs` times or for half a second if that is more.
pub fn medians<const N: usize>(lines: [&str; N], runs: usize) -> [Run; N] {
    let started = Instant::now();
    let mut all = lines.map(|_| Vec::new());
    while all[0].len() < runs || started.elapsed().as_secs_f64() < 0.5 {
        all.iter_mut().zip(lines).for_each(|(runs, line)| runs.push(run(line)));
    }
    all.map(|mut runs| {
        runs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        runs.swap_remove(runs.len() / 2)
    })
}
