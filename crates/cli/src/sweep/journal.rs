//! The file that a sweep appends to.
//!
//! At every moment it holds whole lines, one for each finished member, and after them at most
//! the start of one more, which the next run drops. A line is changed only by replacing the
//! whole file in one step. A lock keeps a second sweep out.

use std::collections::BTreeMap;
use std::fs::{File, TryLockError};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use lastmove::Diagnostic;

use super::record::{self, Limits, Set};
use crate::failure::Failure;
use crate::output;

/// What the file says of one member.
#[derive(Clone)]
pub struct Entry {
    pub status: String,
    pub limits: Limits,
    /// The place of its line.
    line: usize,
}

pub struct Journal {
    path: PathBuf,
    file: File,
    entries: BTreeMap<Set, Entry>,
    lines: usize,
    /// Whether a write failed. Nothing may follow a line that may be torn.
    broken: bool,
}

impl Journal {
    /// Opens or creates the file for rules with this hash.
    pub fn open(path: &Path, rules: &str) -> Result<Journal, Failure> {
        let name = path.display();
        if path == Path::new("-") || path.metadata().is_ok_and(|found| !found.is_file()) {
            return Err(Diagnostic::new(format!("a sweep cannot be resumed from {name}"))
                .help("name an ordinary file")
                .into());
        }
        let failed = |error: io::Error| Failure::file("write", path, &error);
        let mut file =
            File::options().read(true).append(true).create(true).open(path).map_err(failed)?;
        // Some network file systems have no locks, and the sweep goes on without one there.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(Diagnostic::new(format!("another sweep is writing {name}"))
                .help("give each shard a file of its own")
                .into());
        }
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).map_err(failed)?;
        let (records, torn) = record::parse(&bytes, path)?;
        if records.iter().any(|record| record.rules != rules) {
            return Err(Diagnostic::new(format!("{name} was made from other rules"))
                .help("write to another file, or remove this one")
                .into());
        }
        let whole = bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
        if torn {
            file.set_len(whole as u64).map_err(failed)?;
        } else if whole < bytes.len() {
            file.write_all(b"\n").map_err(failed)?;
        }
        let lines = records.len();
        let entry = |(line, record): (usize, record::Record)| {
            (record.set, Entry { status: record.status, limits: record.limits, line })
        };
        Ok(Journal {
            path: path.to_owned(),
            file,
            entries: records.into_iter().enumerate().map(entry).collect(),
            lines,
            broken: false,
        })
    }

    pub fn entry(&self, set: &Set) -> Option<&Entry> {
        self.entries.get(set)
    }

    /// Records a member's line, in the place of its earlier one if it has one.
    pub fn record(
        &mut self,
        set: Set,
        status: String,
        limits: Limits,
        text: &str,
    ) -> Result<(), Failure> {
        let line = self.entries.get(&set).map_or(self.lines, |earlier| earlier.line);
        let written = match self.broken {
            true => Err(io::Error::other("an earlier write failed")),
            false if line < self.lines => self.rewrite(line, text),
            false => self.file.write_all(text.as_bytes()),
        };
        self.broken = written.is_err();
        written.map_err(|error| Failure::file("write", &self.path, &error))?;
        self.lines = self.lines.max(line + 1);
        self.entries.insert(set, Entry { status, limits, line });
        Ok(())
    }

    fn rewrite(&mut self, place: usize, text: &str) -> io::Result<()> {
        let mut bytes = Vec::new();
        self.file.rewind()?;
        self.file.read_to_end(&mut bytes)?;
        let lines = bytes
            .split_inclusive(|&byte| byte == b'\n')
            .filter(|line| !line.trim_ascii().is_empty());
        let lines: Vec<&[u8]> = lines
            .enumerate()
            .map(|(index, line)| if index == place { text.as_bytes() } else { line })
            .collect();
        self.file = output::replace(&self.path, |mut draft| {
            let _ = draft.try_lock();
            draft.write_all(&lines.concat())
        })?;
        Ok(())
    }

    /// Waits until the lines are on the disk.
    pub fn finish(&self) -> Result<(), Failure> {
        self.file.sync_data().map_err(|error| Failure::file("write", &self.path, &error))
    }
}
