//! The lines of a sweep's file, as they are read back.

use std::collections::BTreeMap;
use std::path::Path;

use lastmove::Diagnostic;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::failure::Failure;

/// The version of the format that is written. Every earlier one is still read.
pub const VERSION: u64 = 1;

/// How every line starts.
const OPENING: &[u8] = br#"{"version":"#;

/// The value of each parameter that `--set` named, in decimal.
pub type Set = BTreeMap<String, String>;

/// The limits that a member had.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Limits {
    pub seconds: f64,
    pub mebibytes: u64,
}

/// The fields of a line that resuming and summaries need.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Record {
    pub rules: String,
    pub set: Set,
    pub status: String,
    pub seconds: f64,
    pub limits: Limits,
    pub variables: Vec<String>,
    pub losing: Option<String>,
    pub start_losing: Option<String>,
    pub regions: BTreeMap<String, String>,
    pub automaton: Option<Automaton>,
    pub checked_up_to: Option<u64>,
    pub period: Option<u64>,
    pub preperiod: Option<u64>,
    pub start: Option<Start>,
    pub stopped: Option<String>,
}

#[derive(Clone, Deserialize)]
pub struct Automaton {
    pub numeration: String,
    pub states: u64,
}

#[derive(Clone, Deserialize)]
pub struct Start {
    pub outcome: String,
}

/// The FNV-1a hash of rules. Line ends, blank lines, indentation and lines of comment are left
/// out, so a file that was only tidied or copied to another system is still the same.
pub fn hash(rules: &str) -> String {
    let lines = rules
        .split(['\n', '\r'])
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.starts_with('#'));
    let bytes = lines.flat_map(|line| line.bytes().chain([b'\n']));
    let hash = bytes.fold(0xcbf2_9ce4_8422_2325u64, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    });
    format!("{hash:016x}")
}

/// `a=1 b=2`.
pub fn label(set: &Set) -> String {
    set.iter().map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join(" ")
}

/// The records of a file's whole lines, and whether a torn one came after them.
pub fn parse(bytes: &[u8], path: &Path) -> Result<(Vec<Record>, bool), Failure> {
    let mut records = Vec::new();
    let bytes = bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes);
    for (index, line) in bytes.split_inclusive(|&byte| byte == b'\n').enumerate() {
        let fault = |cause: String, help| {
            Diagnostic::new(format!("line {} of {} {cause}", index + 1, path.display())).help(help)
        };
        let foreign = || {
            fault(
                "is no result of a sweep".into(),
                "name a file that `lastmove sweep` wrote, or a new one",
            )
        };
        let text = line.trim_ascii();
        let value: Value = match serde_json::from_slice(text) {
            _ if text.is_empty() => continue,
            Ok(value) => value,
            // A kill leaves the start of a line, and a power cut may leave zero bytes.
            Err(_)
                if !line.ends_with(b"\n")
                    && !text.contains(&b'\r')
                    && text.iter().zip(OPENING).all(|(a, b)| a == b || *a == 0) =>
            {
                return Ok((records, true));
            }
            Err(_) => return Err(foreign().into()),
        };
        match value["version"].as_u64() {
            Some(version) if version > VERSION => {
                return Err(fault(
                    format!("has version {version}, and this release reads up to {VERSION}"),
                    "upgrade lastmove",
                )
                .into());
            }
            Some(_) => {}
            None => return Err(foreign().into()),
        }
        let record = Record::deserialize(value)
            .ok()
            .filter(|record| !record.rules.is_empty() && !record.status.is_empty());
        records.push(record.ok_or_else(foreign)?);
    }
    Ok((records, false))
}
