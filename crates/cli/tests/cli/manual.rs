//! Runs every `console` block of README.md and docs/*.md.
//!
//! The blocks of one page share a folder, in which `games` is the repository's. After a line
//! `$ COMMAND` come `? CODE` if the exit code is not 0, and then what it prints. There a line
//! `...` stands for any lines, and `[..]` for any text. `$ cat FILE` makes the file if it is not
//! there yet. Commands other than `lastmove` and `cat` are not run, and neither is `serve`.
//!
//! With `LASTMOVE_BLESS=1`, output that differs is written into the page.

use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

use crate::{BINARY, Desk, repository};

fn line_fits(pattern: &str, line: &str) -> bool {
    let Some((head, tail)) = pattern.split_once("[..]") else {
        return pattern.trim_end() == line.trim_end();
    };
    line.strip_prefix(head).is_some_and(|rest| {
        (0..=rest.len()).any(|at| rest.get(at..).is_some_and(|rest| line_fits(tail, rest)))
    })
}

fn fits(pattern: &[&str], lines: &[&str]) -> bool {
    match pattern {
        [] => lines.iter().all(|line| line.trim().is_empty()),
        ["...", rest @ ..] => (0..=lines.len()).any(|skipped| fits(rest, &lines[skipped..])),
        [first, rest @ ..] => {
            line_fits(first, lines.first().unwrap_or(&""))
                && fits(rest, lines.get(1..).unwrap_or_default())
        }
    }
}

/// What a command prints, in the form of the manual, if that is not what the page `expected`.
fn differs(desk: &Desk, command: &str, expected: &[&str]) -> Option<String> {
    if let Some(file) =
        command.strip_prefix("cat ").filter(|file| !file.contains(' ') && !desk.path(file).exists())
    {
        fs::write(desk.path(file), expected.join("\n") + "\n").unwrap();
        return None;
    }
    if !(command.contains("lastmove ") || command.starts_with("cat "))
        || command.starts_with("cargo")
        || command.contains("lastmove serve")
    {
        return None;
    }
    let path =
        format!("{}:{}", Path::new(BINARY).parent().unwrap().display(), env::var("PATH").unwrap());
    let mut shell = Command::new("sh");
    shell
        .args(["-c", &format!("exec 2>&1\n{command}")])
        .env("PATH", path)
        .current_dir(desk.path(""))
        .stdin(Stdio::null());
    let output = shell.output().unwrap();
    let code = output
        .status
        .code()
        .filter(|&code| code != 0)
        .map_or(String::new(), |code| format!("? {code}\n"));
    let printed = code.clone() + &String::from_utf8_lossy(&output.stdout);
    let is_code_shown = code.is_empty() || expected.first() == Some(&code.trim_end());
    (!is_code_shown || !fits(expected, &printed.lines().collect::<Vec<_>>())).then_some(printed)
}

/// Runs a page, and gives the number of its commands and a report of each that differs.
fn run(page: &Path) -> (usize, Vec<String>) {
    let (text, desk) = (fs::read_to_string(page).unwrap(), Desk::new());
    std::os::unix::fs::symlink(repository("games"), desk.path("games")).unwrap();
    let (mut lines, mut in_block) = (text.lines().peekable(), false);
    let (mut blessed, mut commands, mut faults) = (String::new(), 0, Vec::new());
    while let Some(line) = lines.next() {
        blessed += &format!("{line}\n");
        in_block = if line.starts_with("```") { line == "```console" } else { in_block };
        let Some(command) = line.strip_prefix("$ ").filter(|_| in_block) else { continue };
        let expected: Vec<&str> = std::iter::from_fn(|| {
            lines.next_if(|line| !line.starts_with("$ ") && !line.starts_with("```"))
        })
        .collect();
        commands += 1;
        let printed = differs(&desk, command, &expected);
        faults.extend(
            printed.iter().map(|printed| format!("{}:\n$ {command}\n{printed}", page.display())),
        );
        blessed +=
            &printed.unwrap_or_else(|| expected.iter().map(|line| format!("{line}\n")).collect());
    }
    if env::var_os("LASTMOVE_BLESS").is_some() && !faults.is_empty() {
        fs::write(page, blessed).unwrap();
    }
    (commands, faults)
}

#[test]
fn the_transcripts_are_true() {
    let docs = fs::read_dir(repository("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs
        .chain([repository("README.md")])
        .filter(|page| page.is_file() && page.extension().is_some_and(|ending| ending == "md"));
    let (commands, faults): (Vec<usize>, Vec<Vec<String>>) = pages.map(|page| run(&page)).unzip();
    assert!(commands.iter().sum::<usize>() > 10);
    assert!(
        faults.concat().is_empty(),
        "these print something else now:\n\n{}",
        faults.concat().join("\n")
    );
}

#[test]
fn wildcards_fit_only_what_they_stand_for() {
    assert!(fits(&["a", "...", "d [..] s"], &["a", "b", "c", "d 0.1 s"]));
    assert!(
        !fits(&["a", "..."], &["b"])
            && !fits(&["a"], &["a", "b"])
            && !fits(&["a", "b"], &["a"])
            && !fits(&["a[..]c"], &["abd"])
    );
}
