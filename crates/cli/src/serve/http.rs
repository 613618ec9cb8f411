//! As little of HTTP/1.1 as one page needs: one request on each connection, of a bounded size,
//! read within a bounded time.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::{Duration, Instant};

/// Browsers send every local server's cookies, so the head needs some room.
const MOST_HEAD: u64 = 32 << 10;
const MOST_BODY: u64 = 2 << 20;

/// How long a whole request, or one part of a response, may take to cross.
const PATIENCE: Duration = Duration::from_secs(5);

const POLICY: &str = "Connection: close\r\nCache-Control: no-store\r\n\
    X-Content-Type-Options: nosniff\r\nReferrer-Policy: same-origin\r\n\
    Cross-Origin-Resource-Policy: same-origin\r\n\
    Content-Security-Policy: default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'\r\n";

/// A status line and the reason for it.
pub struct Refusal(pub &'static str, pub &'static str);

const MALFORMED: Refusal = Refusal("400 Bad Request", "The request is not HTTP/1.1.");

impl From<io::Error> for Refusal {
    fn from(error: io::Error) -> Refusal {
        match error.kind() {
            io::ErrorKind::TimedOut | io::ErrorKind::WouldBlock => {
                Refusal("408 Request Timeout", "The request took more than 5 seconds to arrive.")
            }
            _ => MALFORMED,
        }
    }
}

pub struct Head {
    pub method: String,
    /// Without the query.
    pub path: String,
    fields: Vec<(String, String)>,
}

impl Head {
    /// The value of a field, which may not be given twice.
    pub fn field(&self, name: &str) -> Result<Option<&str>, Refusal> {
        let mut values = self.fields.iter().filter(|(key, _)| key.eq_ignore_ascii_case(name));
        let first = values.next().map(|(_, value)| value.as_str());
        if values.next().is_some() { Err(MALFORMED) } else { Ok(first) }
    }
}

/// A stream with one deadline for all reads or writes, so that a trickle cannot hold it open.
struct Timed {
    stream: TcpStream,
    deadline: Instant,
}

impl Timed {
    fn left(&self) -> io::Result<Option<Duration>> {
        let left = self.deadline.saturating_duration_since(Instant::now());
        if left.is_zero() { Err(io::ErrorKind::TimedOut.into()) } else { Ok(Some(left)) }
    }
}

impl Read for Timed {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.stream.set_read_timeout(self.left()?)?;
        self.stream.read(buffer)
    }
}

impl Write for Timed {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stream.set_write_timeout(self.left()?)?;
        self.stream.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub struct Connection(BufReader<Timed>);

impl Connection {
    pub fn new(stream: TcpStream) -> Connection {
        let _ = stream.set_nodelay(true);
        Connection(BufReader::new(Timed { stream, deadline: Instant::now() + PATIENCE }))
    }

    /// Whether a request begins in time. Browsers open connections that they never use.
    pub fn is_used(&mut self) -> bool {
        self.0.fill_buf().is_ok_and(|bytes| !bytes.is_empty())
    }

    pub fn head(&mut self) -> Result<Head, Refusal> {
        let (mut reader, mut bytes) = (self.0.by_ref().take(MOST_HEAD), Vec::new());
        while !bytes.ends_with(b"\r\n\r\n") {
            if reader.read_until(b'\n', &mut bytes)? == 0 {
                let too_large = Refusal(
                    "431 Request Header Fields Too Large",
                    "The request's head is over 32 KiB.",
                );
                return Err(if reader.limit() == 0 { too_large } else { MALFORMED });
            }
        }
        let text = String::from_utf8_lossy(&bytes);
        let mut lines = text.trim_end().split("\r\n");
        let words: Vec<&str> = lines.next().unwrap_or_default().split(' ').collect();
        let [method, target, "HTTP/1.1" | "HTTP/1.0"] = words[..] else { return Err(MALFORMED) };
        let field = |line: &str| {
            line.split_once(':').map(|(key, value)| (key.to_owned(), value.trim().to_owned()))
        };
        let fields = lines.map(field).collect::<Option<_>>().ok_or(MALFORMED)?;
        let path = target.split('?').next().unwrap_or_default().to_owned();
        Ok(Head { method: method.to_owned(), path, fields })
    }

    pub fn body(&mut self, head: &Head) -> Result<Vec<u8>, Refusal> {
        let (Some(length), None) =
            (head.field("Content-Length")?, head.field("Transfer-Encoding")?)
        else {
            return Err(Refusal(
                "411 Length Required",
                "The request must give its Content-Length.",
            ));
        };
        let length: u64 = length.parse().map_err(|_| MALFORMED)?;
        if length > MOST_BODY {
            return Err(Refusal(
                "413 Content Too Large",
                "The request is over the limit of 2 MiB.",
            ));
        }
        let mut body = vec![0; length as usize];
        self.0.read_exact(&mut body)?;
        Ok(body)
    }

    /// Sends the head of a response. Its body runs until the connection closes.
    pub fn begin(&mut self, status: &str, media: &str) -> io::Result<()> {
        self.send(&format!(
            "HTTP/1.1 {status}\r\nContent-Type: {media}; charset=utf-8\r\n{POLICY}\r\n"
        ))
    }

    pub fn send(&mut self, text: &str) -> io::Result<()> {
        let timed = self.0.get_mut();
        timed.deadline = Instant::now() + PATIENCE;
        timed.write_all(text.as_bytes())
    }

    pub fn refuse(&mut self, Refusal(status, reason): Refusal) {
        let _ = self.begin(status, "text/plain").and_then(|()| self.send(reason));
    }

    /// Closes, and reads on for at most `linger`: unread bytes would reset the connection before
    /// the client has seen the response.
    pub fn close(mut self, linger: Duration) {
        let timed = self.0.get_mut();
        timed.deadline = Instant::now() + linger;
        let _ =
            timed.stream.shutdown(Shutdown::Write).and_then(|()| io::copy(timed, &mut io::sink()));
    }
}
