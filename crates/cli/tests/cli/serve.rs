//! The guards of `lastmove serve`, each tried on a server that the test starts.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

/// No pattern is known for this game, so its search outlasts a short limit.
const ENDLESS: &str = "piles n\nmove n - k^2 for k in 1..sqrt(n)";

struct Server {
    child: Child,
    host: String,
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Server {
    fn start(options: &[&str]) -> Server {
        let mut command = Command::new(env!("CARGO_BIN_EXE_lastmove"));
        command.args(["serve", "--port", "0", "--json", "--threads", "1"]).args(options);
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let url: Value = serde_json::from_str(&line).unwrap();
        let host = url["url"].as_str().unwrap().trim_start_matches("http://").trim_end_matches('/');
        assert!(host.starts_with("127.0.0.1:"));
        Server { child, host: host.to_owned() }
    }

    /// Sends a request, in which `HOST` stands for the server's own address.
    fn open(&self, request: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        stream.write_all(request.replace("HOST", &self.host).as_bytes()).unwrap();
        stream
    }

    fn status(&self, request: &str) -> u16 {
        status(&mut self.open(request))
    }

    fn call(&self, name: &str, question: Value) -> Value {
        let mut response = String::new();
        self.open(&post(name, "", &question)).read_to_string(&mut response).unwrap();
        serde_json::from_str(response.lines().last().unwrap()).unwrap()
    }
}

fn status(stream: &mut TcpStream) -> u16 {
    let mut start = [0; 12];
    stream.read_exact(&mut start).unwrap();
    String::from_utf8_lossy(&start[9..]).parse().unwrap()
}

fn post(name: &str, fields: &str, question: &Value) -> String {
    let (body, media) = (question.to_string(), "Content-Type: application/json");
    let length = body.len();
    format!(
        "POST /api/{name} HTTP/1.1\r\nHost: HOST\r\n{fields}{media}\r\nContent-Length: {length}\r\n\r\n{body}"
    )
}

#[test]
fn only_its_own_host_and_origin_are_answered() {
    let server = Server::start(&[]);
    let port = server.host.split_once(':').unwrap().1;
    let get = |fields: &str| server.status(&format!("GET / HTTP/1.1\r\n{fields}\r\n"));
    assert_eq!(get("Host: HOST\r\n"), 200);
    assert_eq!(get(&format!("host: localhost:{port}\r\n")), 200);
    for host in ["other.test:PORT", "127.0.0.1.other.test:PORT", "127.0.0.1", "127.0.0.1:1", ""] {
        assert_eq!(get(&format!("Host: {}\r\n", host.replace("PORT", port))), 403, "{host}");
    }
    assert_eq!(get(""), 403);
    assert_eq!(get("Host: HOST\r\nHost: other.test\r\n"), 400);

    let from =
        |origin: &str| server.status(&post("games", &format!("Origin: {origin}\r\n"), &json!({})));
    assert_eq!(from("http://HOST"), 200);
    for origin in ["http://other.test", "null", "http://127.0.0.1:1", "http://HOST.other.test"] {
        assert_eq!(from(origin), 403, "{origin}");
    }
    assert_eq!(
        server.status(&post("games", "", &json!({})).replace("application/json", "text/plain")),
        415
    );
    assert_eq!(server.status("OPTIONS /api/games HTTP/1.1\r\nHost: HOST\r\n\r\n"), 405);
}

#[test]
fn no_request_reads_a_file() {
    let server = Server::start(&[]);
    for path in ["/Cargo.toml", "/../cli/Cargo.toml", "/web/page.js", "/package.json"] {
        assert_eq!(
            server.status(&format!("GET {path} HTTP/1.1\r\nHost: HOST\r\n\r\n")),
            404,
            "{path}"
        );
    }
    let path = "../lastmove/games/wythoff.game";
    assert!(std::path::Path::new(path).is_file());
    assert_eq!(server.call("parse", json!({ "rules": path }))["error"]["line"], 1);
}

#[test]
fn large_and_malformed_requests_are_refused() {
    let server = Server::start(&[]);
    let head = "POST /api/parse HTTP/1.1\r\nHost: HOST\r\nContent-Type: application/json\r\n";
    for (rest, expected) in [
        ("Content-Length: 99999999999\r\n\r\n", 413),
        ("Content-Length: -1\r\n\r\n", 400),
        ("Transfer-Encoding: chunked\r\n\r\n0\r\n\r\n", 411),
        ("Content-Length: 3\r\n\r\n{]}", 400),
        (&format!("Cookie: {}", "x".repeat(40_000)), 431),
    ] {
        assert_eq!(server.status(&format!("{head}{rest}")), expected);
    }
    assert_eq!(server.status("hello\r\n\r\n"), 400);
    let map = json!({ "rules": "piles a, b\nmove (a - 1, b)", "min": [0, 0], "max": [9999, 9999] });
    assert!(server.call("map", map)["error"]["message"].as_str().unwrap().contains("at most"));
}

#[test]
fn slow_requests_are_cut_off_and_connections_are_capped() {
    let server = Server::start(&[]);
    let mut slow: Vec<_> = (0..32).map(|_| server.open("GET / HTTP/1.1\r\n")).collect();
    assert_eq!(server.status(""), 503);
    // A trickle gains no time.
    slow[0].set_read_timeout(Some(Duration::from_millis(200))).unwrap();
    assert!((0..300).any(|_| slow[0].write_all(b"a").is_err() || slow[0].peek(&mut [0]).is_ok()));
    slow[0].set_read_timeout(None).unwrap();
    assert!(slow.iter_mut().all(|stream| status(stream) == 408));
}

#[test]
fn jobs_are_capped_and_hanging_up_cancels_one() {
    let server = Server::start(&["--time-limit", "600"]);
    // The search for a period goes on until a limit, so no job ends while another is queued.
    let solve = post("solve", "", &json!({ "rules": "octal 0.6" }));
    let mut jobs: Vec<_> = (0..4).map(|_| server.open(&solve)).collect();
    assert!(jobs.iter_mut().all(|job| status(job) == 200));
    assert_eq!(server.status(&solve), 503);
    drop(jobs);
    assert!((0..5).any(|_| server.status(&post("games", "", &json!({}))) == 200));
}

#[test]
fn each_job_has_a_time_limit_and_a_memory_limit() {
    let server = Server::start(&["--time-limit", "0.3"]);
    let solved = server.call("solve", json!({ "rules": ENDLESS }));
    assert!(solved["result"]["sections"].to_string().contains("time limit"), "{solved}");
    let server = Server::start(&["--memory-limit", "16M"]);
    let map = server.call(
        "map",
        json!({ "rules": ENDLESS, "min": [4_000_000_000u32], "max": [4_000_000_001u32] }),
    );
    assert_eq!(map["error"]["message"], "the memory limit was reached");
}

#[test]
fn a_fault_is_placed_in_the_units_that_a_browser_counts() {
    let rules = "game \"🎲é\"\npiles n\nmove n - x";
    let error = &Server::start(&[]).call("parse", json!({ "rules": rules }))["error"];
    assert_eq!([&error["line"], &error["start"], &error["end"]], [3, 28, 29]);
}
