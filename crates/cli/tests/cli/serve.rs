//! The guards of `lastmove serve`, each tried on a server that the test starts.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

/// No pattern is known for this game, so its search outlasts a short limit.
const ENDLESS: &str = "piles n\nmove n - k^2 for k in 1..sqrt(n)";

/// It is far too large to solve.
const DOMINEERING: &str = "board 9 x 9\nLeft move \"..\" -> \"##\"\nRight move \"./.\" -> \"#/#\"";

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
        stream
            .write_all(
                request
                    .replace(" HOST", &format!(" {}", self.host))
                    .replace("/HOST", &format!("/{}", self.host))
                    .as_bytes(),
            )
            .unwrap();
        stream
    }

    fn status(&self, request: &str) -> u16 {
        status(&mut self.open(request))
    }

    fn call(&self, name: &str, question: Value) -> Value {
        // In HTTP/1.0 a body is not cut into chunks.
        let response = self.response(&post(name, "", &question).replacen("/1.1", "/1.0", 1));
        serde_json::from_str(response.lines().last().unwrap()).unwrap()
    }

    fn response(&self, request: &str) -> String {
        let mut response = String::new();
        self.open(request).read_to_string(&mut response).unwrap();
        response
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
    // A tunnel brings its own port.
    for host in ["localhost:PORT", "LOCALHOST:PORT", "[::1]:PORT", "localhost:9000", "127.0.0.1"] {
        let host = host.replace("PORT", port);
        assert_eq!(get(&format!("host: {host}\r\n")), 200, "{host}");
        let call = post("games", &format!("Origin: http://{host}\r\n"), &json!({}));
        assert_eq!(server.status(&call.replace("Host: HOST", &format!("Host: {host}"))), 200);
    }
    let foreign = ["other.test:PORT", "127.0.0.1.other.test:PORT", "localhost.other.test"];
    for host in foreign.into_iter().chain(["localhost:1@other.test", "127.0.0.10", "[::2]", ""]) {
        assert_eq!(get(&format!("Host: {}\r\n", host.replace("PORT", port))), 403, "{host}");
    }
    assert_eq!(get(""), 403);
    assert_eq!(server.status("GET http://other.test/ HTTP/1.1\r\nHost: HOST\r\n\r\n"), 403);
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
fn heads_methods_and_expectations_are_as_rfc_9110_says() {
    let server = Server::start(&[]);
    let send = |line: &str| server.response(&format!("{line} HTTP/1.1\r\nHost: HOST\r\n\r\n"));
    for (path, status) in [("/", "200"), ("/nothing", "404"), ("/api/games", "405")] {
        let (head, whole) = (send(&format!("HEAD {path}")), send(&format!("GET {path}")));
        assert!(head.ends_with("\r\n\r\n") && !whole.ends_with("\r\n\r\n"), "{head}");
        assert_eq!([&head[9..12], &whole[9..12]], [status; 2]);
        assert!(whole.contains("content-security-policy: default-src 'none'"), "{whole}");
    }
    assert!(send("GET /api/games").contains("\r\nallow: POST\r\n"));
    assert!(send("DELETE /").contains("\r\nallow: GET,HEAD\r\n"));

    let request = post("games", "Expect: 100-continue\r\n", &json!({}));
    let mut stream = server.open(request.strip_suffix("{}").unwrap());
    assert_eq!(status(&mut stream), 100);
    stream.write_all(b"{}").unwrap();
    let mut rest = String::new();
    stream.read_to_string(&mut rest).unwrap();
    assert!(rest.contains("HTTP/1.1 200") && rest.contains("wythoff"), "{rest}");
}

#[test]
fn every_route_keeps_its_fields() {
    let server = Server::start(&[]);
    let question = json!({
        "rules": "piles n\nmove n - 1", "claim": "even(n)", "position": "3", "min": [0], "max": [3]
    });
    for (name, fields) in [
        ("parse", "title kind names players parameters partizan start warnings"),
        ("parse", "collections family endless"),
        ("language", "statements keywords functions"),
        ("positions", "positions complete"),
        ("solve", "status sections picture typeset losing"),
        ("report", "text"),
        ("check", "status lines counterexample"),
        ("map", "letters values"),
        ("cell", "text verdict turns"),
        ("turn", "text position result moves complete"),
        ("move", "choice fate"),
    ] {
        let reply = server.call(name, question.clone());
        assert!(fields.split(' ').all(|field| reply["result"].get(field).is_some()), "{reply}");
    }
    for (rules, kind) in [(ENDLESS, "piles"), ("octal 0.77", "heaps"), (DOMINEERING, "board")] {
        assert_eq!(server.call("parse", json!({ "rules": rules }))["result"]["kind"], kind);
    }
    assert!(server.call("games", json!({}))["result"][0]["source"].is_string());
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
    let large = " ".repeat((2 << 20) + 1);
    for (rest, expected) in [
        ("Content-Length: 99999999999\r\n\r\n", 413),
        ("Content-Length: -1\r\n\r\n", 400),
        (&format!("Content-Length: {}\r\n\r\n{large}", large.len()), 413),
        (
            &format!("Transfer-Encoding: chunked\r\n\r\n{:x}\r\n{large}\r\n0\r\n\r\n", large.len()),
            413,
        ),
        ("Transfer-Encoding: chunked\r\n\r\n2\r\n{}\r\n0\r\n\r\n", 200),
        ("Content-Length: 3\r\n\r\n{", 408),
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
    let mut waiting = server.open("GET / HTTP/1.1\r\nHost: HOST\r\n\r\n");
    // A trickle gains no time.
    waiting.set_read_timeout(Some(Duration::from_millis(200))).unwrap();
    let waited = (0..300).take_while(|_| {
        slow.iter_mut().for_each(|stream| drop(stream.write_all(b"a")));
        waiting.peek(&mut [0]).is_err()
    });
    assert!((1..300).contains(&waited.count()));
    assert_eq!(status(&mut waiting), 200);
}

#[test]
fn jobs_are_capped_and_hanging_up_cancels_each() {
    let server = Server::start(&["--time-limit", "600"]);
    let solve = |rules: &str| post("solve", "", &json!({ "rules": rules }));
    // The search for a period goes on until a limit, so no job ends while another is queued.
    let endless = solve("octal 0.6");
    let fill = |request: &String| {
        let mut tries = (0..10).map(|_| server.open(request));
        tries.find_map(|mut job| (status(&mut job) == 200).then_some(job)).expect("a free place")
    };
    let jobs = [&endless; 4].map(fill);
    assert_eq!(server.status(&endless), 503);
    drop(jobs);

    // Once the clients of other kinds of work have left, all four places are free again.
    let wythoff = lastmove::BuiltIn::named("wythoff").unwrap().source;
    let others = [
        solve(&format!("{wythoff}start (10^99999, 1)")),
        solve(DOMINEERING),
        solve(ENDLESS),
        post("check", "", &json!({ "rules": ENDLESS, "claim": "n == 0" })),
    ];
    let jobs = others.each_ref().map(fill);
    std::thread::sleep(Duration::from_secs(2));
    drop(jobs);
    drop([&endless; 4].map(fill));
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
