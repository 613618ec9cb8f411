//! What the server answers, and to whom.
//!
//! Any site that the user visits can send requests here, so each one must name this machine as its
//! host and, if it names an origin, that host as that too. No request reads or writes a file.

use std::sync::Arc;

use axum::Router;
use axum::body::{Body, Bytes, HttpBody};
use axum::extract::{DefaultBodyLimit, FromRequest, Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{map_request, map_response};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use lastmove::page::Call;
use tokio::time::timeout;

use super::PATIENCE;
use super::jobs::Jobs;

const MOST_BODY: usize = 2 << 20;

/// The names of this machine. Any port goes with them, since a tunnel may bring another.
const HOSTS: [&str; 3] = ["127.0.0.1", "localhost", "[::1]"];

/// The editor writes its own style sheet into the page.
const POLICY: [(&str, &str); 5] = [
    ("cache-control", "no-store"),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; \
         img-src data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
];

/// Scripts of the page, each with its path.
macro_rules! scripts {
    ($($name:literal)*) => {
        [$((concat!("/", $name, ".js"), include_str!(concat!("../../web/", $name, ".js")))),*]
    };
}

const SCRIPTS: &[(&str, &str)] = &scripts!(
    "api" "atlas" "canvas" "catalogue" "claims" "dom" "editor" "key" "link" "map" "page" "play"
    "positions" "shelf" "solution" "storage" "transport" "typeset" "vendor/codemirror"
);

const FILES: [(&str, &str, &str); 2] = [
    ("/", "text/html", include_str!("../../web/index.html")),
    ("/page.css", "text/css", include_str!("../../web/page.css")),
];

type Refusal = (StatusCode, &'static str);

pub fn router(jobs: Jobs) -> Router {
    let mut router = Router::new();
    let scripts = SCRIPTS.iter().map(|&(path, text)| (path, "text/javascript", text));
    for (path, media, text) in FILES.into_iter().chain(scripts) {
        router = router.route(path, get(move || async move { typed(media, text) }));
    }
    for name in Call::names() {
        let handler = move |State(jobs), request| call(jobs, name, request);
        router = router.route(&format!("/api/{name}"), post(handler));
    }
    let misused = "The page is read with GET, and called with POST.";
    router
        .fallback((StatusCode::NOT_FOUND, "There is nothing here."))
        .method_not_allowed_fallback((StatusCode::METHOD_NOT_ALLOWED, misused))
        .layer((map_response(confine), map_request(admit), DefaultBodyLimit::max(MOST_BODY)))
        .with_state(Arc::new(jobs))
}

fn typed(media: &str, body: impl Into<Body>) -> Response {
    ([(header::CONTENT_TYPE, format!("{media}; charset=utf-8"))], body.into()).into_response()
}

async fn confine(mut response: Response) -> Response {
    for (name, value) in POLICY {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

/// The value of a field in lower case. It may not be given twice.
fn field(request: &Request, name: &str) -> Result<Option<String>, Refusal> {
    let mut values = request.headers().get_all(name).into_iter();
    match (values.next(), values.next()) {
        (_, Some(_)) => Err((StatusCode::BAD_REQUEST, "A field of the request is given twice.")),
        (value, _) => Ok(value.map(|v| String::from_utf8_lossy(v.as_bytes()).to_ascii_lowercase())),
    }
}

fn is_local(host: &str) -> bool {
    let is_port =
        |rest: &str| rest.strip_prefix(':').is_some_and(|port| port.parse::<u16>().is_ok());
    HOSTS
        .iter()
        .filter_map(|name| host.strip_prefix(name))
        .any(|rest| rest.is_empty() || is_port(rest))
}

async fn admit(request: Request) -> Result<Request, Refusal> {
    let host = field(&request, "host")?.unwrap_or_default();
    let target = request.uri().authority();
    if !is_local(&host) || target.is_some_and(|target| *target != *host) {
        return Err((StatusCode::FORBIDDEN, "The Host must be 127.0.0.1, localhost or [::1]."));
    }
    if field(&request, "origin")?.is_some_and(|origin| origin != format!("http://{host}")) {
        return Err((StatusCode::FORBIDDEN, "Only this server's own page may call it."));
    }
    Ok(request)
}

async fn call(jobs: Arc<Jobs>, name: &str, request: Request) -> axum::response::Result<Response> {
    // A page of another origin cannot send this type without asking, and nobody says yes.
    let media = field(&request, "content-type")?.unwrap_or_default();
    if media.split(';').next().map(str::trim) != Some("application/json") {
        Err((StatusCode::UNSUPPORTED_MEDIA_TYPE, "The request must be application/json."))?;
    }
    if request.body().size_hint().lower() > MOST_BODY as u64 {
        Err((StatusCode::PAYLOAD_TOO_LARGE, "The request is over the limit of 2 MiB."))?;
    }
    let slow = (StatusCode::REQUEST_TIMEOUT, "The request took more than 5 seconds to arrive.");
    let body = timeout(PATIENCE, Bytes::from_request(request, &())).await.map_err(|_| slow)??;
    let call = Call::read(name, &body).map_err(|why| (StatusCode::BAD_REQUEST, why.to_string()))?;
    let busy = "The server is busy. Cancel some work, or try again.";
    let lines = jobs.start(call).await.ok_or((StatusCode::SERVICE_UNAVAILABLE, busy))?;
    Ok(typed("application/x-ndjson", lines))
}
