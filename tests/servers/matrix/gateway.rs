//! Stands between a client and its homeserver, and spoils chosen requests.

use std::ops::Range;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use axum::body::to_bytes;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use greenroom_matrix::matrix_sdk::reqwest::RequestBuilder;
use tokio::net::TcpListener;
use tokio::task::JoinHandle;

use super::server::{HTTP, Server};
use super::{RUNTIME, wait};
use crate::daemon::eventually;

#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
    /// 502, and the server never sees it.
    Refuse,
    /// The server carries it out, but the answer is 502.
    LoseAnswer,
    /// It seems to succeed, but reaches the server only on `mend`.
    Defer,
    /// The answer is that the token has expired.
    Expire,
}

#[derive(Default)]
struct Shared {
    upstream: String,
    faults: Vec<(&'static str, Fault)>,
    deferred: Vec<RequestBuilder>,
    /// Each answered request's path and status, and when it was under way.
    answered: Vec<(String, StatusCode, Range<Instant>)>,
}

pub struct Gateway {
    pub url: String,
    shared: Arc<Mutex<Shared>>,
    task: JoinHandle<()>,
}

impl Gateway {
    pub fn to(server: Server) -> Self {
        let shared = Arc::new(Mutex::new(Shared { upstream: server.url(), ..Shared::default() }));
        let listener = wait(TcpListener::bind("127.0.0.1:0")).unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let routes = axum::Router::new().fallback(pass).with_state(shared.clone());
        let task = RUNTIME.spawn(async { axum::serve(listener, routes).await.unwrap() });
        Self { url, shared, task }
    }

    /// Applies to each request whose path holds `part`, until `mend`.
    pub fn spoil(&self, part: &'static str, fault: Fault) {
        self.shared.lock().unwrap().faults.push((part, fault));
    }

    pub fn mend(&self) {
        let mut shared = self.shared.lock().unwrap();
        shared.faults.clear();
        let deferred = std::mem::take(&mut shared.deferred);
        drop(shared);
        for request in deferred {
            wait(async { request.send().await }).unwrap().error_for_status().unwrap();
        }
    }

    /// How many requests whose path holds `part` got `status`.
    pub fn count(&self, part: &str, status: u16) -> usize {
        let answered = &self.shared.lock().unwrap().answered;
        answered.iter().filter(|(path, got, _)| path.contains(part) && *got == status).count()
    }

    /// The most requests whose path holds `part` that were under way together.
    pub fn most_at_once(&self, part: &str) -> usize {
        let answered = &self.shared.lock().unwrap().answered;
        let spans = || answered.iter().filter(|(path, ..)| path.contains(part)).map(|one| &one.2);
        let beside = |span: &Range<_>| spans().filter(|other| other.contains(&span.start)).count();
        spans().map(beside).max().unwrap_or(0)
    }

    #[track_caller]
    pub fn wait_for(&self, times: usize, part: &str, status: u16) {
        let what = format!("{times} times {status} for {part}");
        eventually(&what, || (self.count(part, status) >= times).then_some(()));
    }
}

impl Drop for Gateway {
    fn drop(&mut self) {
        self.task.abort();
    }
}

async fn pass(State(shared): State<Arc<Mutex<Shared>>>, request: Request) -> Response {
    let (head, body) = request.into_parts();
    let body = to_bytes(body, usize::MAX).await.unwrap_or_default();
    let (path, began) = (head.uri.path().to_owned(), Instant::now());
    let (url, fault) = {
        let shared = shared.lock().unwrap();
        let fault = shared.faults.iter().find(|(part, _)| path.contains(part));
        (format!("{}{}", shared.upstream, head.uri), fault.map(|&(_, fault)| fault))
    };
    let request = HTTP.request(head.method, url).headers(head.headers).body(body);
    let bad_gateway = || StatusCode::BAD_GATEWAY.into_response();
    let response = match fault {
        Some(Fault::Refuse) => bad_gateway(),
        Some(Fault::Expire) => {
            let error = r#"{"errcode": "M_UNKNOWN_TOKEN", "error": "", "soft_logout": true}"#;
            (StatusCode::UNAUTHORIZED, error).into_response()
        }
        Some(Fault::Defer) => {
            shared.lock().unwrap().deferred.push(request);
            "{}".into_response()
        }
        _ => match request.send().await {
            Ok(answer) if fault.is_none() => {
                let (status, mut headers) = (answer.status(), answer.headers().clone());
                headers.remove("transfer-encoding");
                let body = answer.bytes().await;
                body.map_or_else(|_| bad_gateway(), |body| (status, headers, body).into_response())
            }
            _ => bad_gateway(),
        },
    };
    shared.lock().unwrap().answered.push((path, response.status(), began..Instant::now()));
    response
}
