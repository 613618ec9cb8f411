//! `lastmove serve`: the web page, on 127.0.0.1.
//!
//! Any site that the user visits can send requests here, so each one must name this server as its
//! host and, if it names an origin, as that too. No request reads or writes a file.

mod api;
mod http;

use std::net::{Ipv4Addr, TcpListener};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use lastmove::{Budget, Diagnostic};
use serde_json::{Value, json};

use self::api::{Api, Question};
use self::http::{Connection, Head, Refusal};
use crate::failure::{Exit, Failure};
use crate::session::{PROOF_TIME, Session};

const CONNECTIONS: usize = 32;
const JOBS: usize = 4;
/// The default memory limit of one job.
const MEMORY: u64 = 1 << 30;
/// How long a job waits for another to end.
const QUEUE_TIME: Duration = Duration::from_secs(2);
/// How often progress is sent. A send that fails cancels the job.
const HEARTBEAT: Duration = Duration::from_millis(100);

const BUSY: Refusal =
    Refusal("503 Service Unavailable", "The server is busy. Cancel some work, or try again.");

const FILES: [(&str, &str, &str); 8] = [
    ("/", "text/html", include_str!("../../web/index.html")),
    ("/page.css", "text/css", include_str!("../../web/page.css")),
    ("/page.js", "text/javascript", include_str!("../../web/page.js")),
    ("/api.js", "text/javascript", include_str!("../../web/api.js")),
    ("/atlas.js", "text/javascript", include_str!("../../web/atlas.js")),
    ("/canvas.js", "text/javascript", include_str!("../../web/canvas.js")),
    ("/dom.js", "text/javascript", include_str!("../../web/dom.js")),
    ("/play.js", "text/javascript", include_str!("../../web/play.js")),
];

#[derive(clap::Args)]
#[command(after_help = "Examples:
  lastmove serve
  lastmove serve --port 0 --time-limit 120")]
pub struct Args {
    /// The port on 127.0.0.1; 0 takes any that is free
    #[arg(long, default_value_t = 8420, value_name = "N")]
    port: u16,
}

/// A count of free places.
struct Places(Mutex<usize>, Condvar);

struct Place<'a>(&'a Places);

impl Places {
    fn new(count: usize) -> Places {
        Places(Mutex::new(count), Condvar::new())
    }

    fn take(&self, wait: Duration) -> Option<Place<'_>> {
        let (mut free, _) =
            self.1.wait_timeout_while(self.0.lock().ok()?, wait, |free| *free == 0).ok()?;
        *free = free.checked_sub(1)?;
        Some(Place(self))
    }
}

impl Drop for Place<'_> {
    fn drop(&mut self) {
        *self.0.0.lock().unwrap_or_else(PoisonError::into_inner) += 1;
        self.0.1.notify_one();
    }
}

struct Server {
    port: u16,
    api: Api,
    budget: Budget,
    jobs: Places,
}

impl Server {
    fn admit(&self, head: &Head) -> Result<(), Refusal> {
        let host = head.field("Host")?.unwrap_or_default();
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        if !["127.0.0.1", "localhost"].contains(&name) || port != self.port.to_string() {
            return Err(Refusal(
                "403 Forbidden",
                "The Host must be 127.0.0.1 or localhost, with this port.",
            ));
        }
        match head.field("Origin")? {
            Some(origin) if origin.strip_prefix("http://") != Some(host) => {
                Err(Refusal("403 Forbidden", "Only this server's own page may call it."))
            }
            _ => Ok(()),
        }
    }

    fn respond(&self, connection: &mut Connection) -> Result<(), Refusal> {
        const NOT_FOUND: Refusal = Refusal("404 Not Found", "There is nothing here.");
        let head = connection.head()?;
        self.admit(&head)?;
        match (head.method.as_str(), head.path.strip_prefix("/api/")) {
            ("GET" | "HEAD", None) => {
                let (_, media, text) =
                    FILES.iter().find(|(path, ..)| *path == head.path).ok_or(NOT_FOUND)?;
                let text = if head.method == "GET" { text } else { "" };
                let _ = connection.begin("200 OK", media).and_then(|()| connection.send(text));
                Ok(())
            }
            ("POST", Some(name)) => {
                let call = api::call(name).ok_or(NOT_FOUND)?;
                // A page of another origin cannot send this type without asking, and nobody says yes.
                if head.field("Content-Type")?.and_then(|media| media.split(';').next())
                    != Some("application/json")
                {
                    return Err(Refusal(
                        "415 Unsupported Media Type",
                        "The request must be application/json.",
                    ));
                }
                let question = serde_json::from_slice(&connection.body(&head)?);
                let question = question.map_err(|_| {
                    Refusal("400 Bad Request", "The request is not the JSON that the page sends.")
                })?;
                self.work(connection, call, &question)
            }
            _ => Err(Refusal(
                "405 Method Not Allowed",
                "The page is read with GET, and called with POST.",
            )),
        }
    }

    /// Answers in lines of JSON: progress, and then a result or an error.
    fn work(
        &self,
        connection: &mut Connection,
        call: api::Call,
        question: &Question,
    ) -> Result<(), Refusal> {
        let _place = self.jobs.take(QUEUE_TIME).ok_or(BUSY)?;
        let report = |stage: &str, done: u64, total: u64| json!({ "progress": { "stage": stage, "done": done, "total": total } });
        let (cancel, progress) =
            (Arc::new(AtomicBool::new(false)), Arc::new(Mutex::new(("working".to_owned(), 0, 0))));
        let latest = progress.clone();
        let budget = self.budget.clone().with_cancel(cancel.clone()).with_progress(move |step| {
            if let Ok(mut latest) = latest.try_lock() {
                step.stage.clone_into(&mut latest.0);
                (latest.1, latest.2) = (step.done, step.total);
            }
        });
        thread::scope(|scope| {
            let (sender, receiver) = mpsc::channel::<Value>();
            let job = move || drop(sender.send(self.api.answer(call, question, &budget)));
            let worker = thread::Builder::new()
                .stack_size(crate::STACK)
                .spawn_scoped(scope, job)
                .map_err(|_| BUSY)?;
            let mut sent = connection.begin("200 OK", "application/x-ndjson");
            while sent.is_ok() {
                let line = match receiver.recv_timeout(HEARTBEAT) {
                    Ok(line) => line,
                    Err(RecvTimeoutError::Disconnected) => {
                        json!({ "error": { "message": "this is a bug in lastmove" } })
                    }
                    Err(RecvTimeoutError::Timeout) => {
                        let latest = progress.lock().unwrap_or_else(PoisonError::into_inner);
                        report(&latest.0, latest.1, latest.2)
                    }
                };
                sent = connection.send(&format!("{line}\n"));
                if line.get("progress").is_none() {
                    break;
                }
            }
            cancel.store(true, Ordering::Relaxed);
            drop(worker.join());
            Ok(())
        })
    }
}

pub fn run(args: &Args, session: &Session) -> Result<Exit, Failure> {
    if !session.options.set.is_empty() {
        return Err(Diagnostic::new("`serve` has no game for `--set` to act on")
            .help("edit the `param` line on the page")
            .into());
    }
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, args.port)).map_err(|error| {
        Diagnostic::new(format!("cannot listen on port {}: {error}", args.port))
            .help("`--port 0` takes any port that is free")
    })?;
    let port = listener.local_addr()?.port();
    let memory =
        session.options.memory_limit.unwrap_or_else(|| MEMORY.min(session.memory() / JOBS as u64));
    let server = Server {
        port,
        api: Api::new(session.options.time_limit.unwrap_or(PROOF_TIME)),
        budget: Budget::default().with_memory(memory).with_threads(session.threads()),
        jobs: Places::new(JOBS),
    };
    let url = format!("http://127.0.0.1:{port}/");
    session.show(&json!({ "url": url }), || {
        vec![format!("Open {url} in a browser. Ctrl-C stops the server.")]
    })?;

    let (server, connections) = (&server, &Places::new(CONNECTIONS));
    thread::scope(|scope| {
        loop {
            let Ok((stream, _)) = listener.accept() else {
                // The process may be out of descriptors for the moment.
                thread::sleep(HEARTBEAT);
                continue;
            };
            let mut connection = Connection::new(stream);
            let Some(place) = connections.take(Duration::ZERO) else {
                connection.refuse(BUSY);
                connection.close(Duration::from_millis(10));
                continue;
            };
            let serve = move || {
                if connection.is_used()
                    && let Err(refusal) = server.respond(&mut connection)
                {
                    connection.refuse(refusal);
                }
                connection.close(Duration::from_secs(1));
                drop(place);
            };
            drop(thread::Builder::new().spawn_scoped(scope, serve));
        }
    })
}
