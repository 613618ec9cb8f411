//! Messages, pipes, signals, and text that must stay text.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use serde_json::json;

use crate::Desk;

#[test]
fn an_error_gives_its_place_its_excerpt_and_a_fix() {
    let desk = Desk::new().with("bad.game", "piles stones\r\n\tmove stoens - 1\r\n");
    let error = desk.json(2, &["solve", "bad.game"])["error"].take();
    assert_eq!(
        [&error["file"], &error["line"], &error["column"]],
        [&json!("bad.game"), &json!(2), &json!(7)]
    );
    let message = desk.run(2, &["solve", "bad.game"]).err;
    for part in ["--> bad.game:2:7", "move stoens - 1", "^^^^^^", "help: did you mean `stones`?"] {
        assert!(message.contains(part), "{message}");
    }
    assert!(
        desk.json(2, &["count", "wythoff"])["error"]["message"].as_str().unwrap().contains("--max")
    );
}

#[test]
fn a_long_line_is_cut_and_a_long_file_refused() {
    let desk = Desk::new()
        .with("deep", format!("piles n\nmove {}n", "(".repeat(50_000)))
        .with("long", "#".repeat(5 << 20));
    let message = desk.run(2, &["solve", "deep"]).err;
    assert!(message.contains("200") && message.len() < 600, "{message}");
    assert!(desk.run(2, &["solve", "long"]).err.contains("1 MiB"));
    desk.run(2, &["ask", "take-1-2-3", "9^9^9"]);
}

#[test]
fn rules_come_from_standard_input_and_warnings_go_to_standard_error() {
    let desk = Desk::new();
    let mut child =
        desk.command(&["ask", "-", "2,3", "--json"]).stdin(Stdio::piped()).spawn().unwrap();
    let utf16: Vec<u8> = "\u{feff}piles a, b\nmove (a − 1, b) if a ^ b > 0"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    child.stdin.take().unwrap().write_all(&utf16).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(
        serde_json::from_slice::<serde_json::Value>(&output.stdout).unwrap()["outcome"],
        "P"
    );
    assert!(String::from_utf8_lossy(&output.stderr).contains("<stdin>:2:"));
}

#[test]
fn escapes_stay_plain_text() {
    let rules = "game \"\u{1b}[2J\u{9b}1m\u{202e}\"\npiles n\nmove \"\u{1b}]0;x\u{7}\" n - 1\n";
    let desk = Desk::new().with("g", rules).with("bad", format!("{rules}move \"\u{1b}[1m\" m"));
    let commands: [(i32, &[&str]); 7] = [
        (0, &["solve", "g", "--certificate", "c"]),
        (0, &["verify", "c"]),
        (0, &["ask", "g", "1"]),
        (0, &["table", "g", "--max", "3"]),
        (2, &["solve", "bad"]),
        (2, &["solve", "\u{1b}[2J"]),
        (2, &["\u{1b}[2J"]),
    ];
    for (code, args) in commands {
        for run in [desk.run(code, args), desk.run(code, &[args, &["--json"]].concat())] {
            assert!(
                !(run.out + &run.err).contains(['\u{1b}', '\u{9b}', '\u{7}', '\u{202e}']),
                "{args:?}"
            );
        }
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    let desk = Desk::new();
    let mut child =
        desk.command(&["table", "wythoff", "--max", "1000", "--format", "csv"]).spawn().unwrap();
    assert_eq!(
        BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap(),
        "m,n,outcome"
    );
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    let desk = Desk::new();
    let full = File::options().write(true).open("/dev/full").unwrap();
    let output = desk.command(&["list"]).stdout(full).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write"));
}

#[test]
fn a_file_that_cannot_be_finished_leaves_the_old_one() {
    let desk = Desk::new().with("t.csv", "old");
    desk.run(3, &["table", "wythoff", "--max", "100000", "-o", "t.csv", "--time-limit", "0.3"]);
    assert_eq!(desk.read("t.csv"), "old");
    assert_eq!(std::fs::read_dir(desk.path("")).unwrap().count(), 1);
}

#[test]
fn ctrl_c_prints_what_is_known() {
    // The warning about `^` shows that the handler is in place.
    let rules = "piles a, b\nmove (a - k * k, b) for k in 1..a\nmove (a, b - k) for k in 1..b if is_prime(k) or a ^ b == 7";
    let desk = Desk::new().with("g", rules);
    let mut child = desk.command(&["solve", "g", "--json"]).spawn().unwrap();
    let mut warnings = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(warnings.next().unwrap().unwrap().starts_with("warning"));
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill -INT {}", child.id())])
            .status()
            .unwrap()
            .success()
    );
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(3));
    assert_eq!(
        serde_json::from_slice::<serde_json::Value>(&output.stdout).unwrap()["stopped"],
        "interrupted"
    );
}
