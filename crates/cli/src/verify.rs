//! `lastmove verify`.

use std::path::Path;

use serde_json::json;

use crate::failure::{Exit, Failure};
use crate::session::{self, Session};

/// The largest certificate that is read.
const MOST_BYTES: u64 = 1 << 30;

pub fn run(path: &Path, session: &Session) -> Result<Exit, Failure> {
    let bytes = session::read(path, MOST_BYTES.min(session.memory()))?;
    let text =
        lastmove::decode(&bytes).unwrap_or_else(|_| String::from_utf8_lossy(&bytes).into_owned());
    drop(bytes);
    let verified = match lastmove_verify::verify(&text, &session.open_budget()) {
        Ok(verified) => verified,
        Err(lastmove_verify::Failure::Stopped(stop)) => return Err(stop.into()),
        Err(reason) => {
            session.show(&json!({ "status": "rejected", "reason": reason.to_string() }), || {
                vec![format!("Rejected: {reason}")]
            })?;
            return Ok(Exit::False);
        }
    };
    let result = json!({
        "status": "proved",
        "reason": null,
        "rules": verified.rules,
        "parameters": verified.parameters.iter().cloned().collect::<std::collections::BTreeMap<_, _>>(),
        "theorem": verified.theorem,
        "regions": verified.claims,
        "start_regions": verified.start_claims,
    });
    session.show(&result, || {
        let mut lines = vec!["The rules:".to_owned()];
        let rules = verified.rules.replace("\r\n", "\n").replace('\t', " ");
        lines.extend(
            rules
                .split(['\n', '\r'])
                .filter(|line| !line.trim().is_empty())
                .map(|line| format!("  | {line}")),
        );
        lines.extend(
            verified.parameters.iter().map(|(name, value)| format!("With {name} = {value}.")),
        );
        lines.push("Proved:".into());
        lines.extend(verified.theorem.iter().map(|line| format!("  {line}")));
        lines
    })?;
    Ok(Exit::Answered)
}
