//! What each address gives. Links between them are relative, so a proxy may put them under any path.

use std::sync::Arc;

use askama::Template;
use axum::Router;
use axum::body::Body;
use axum::extract::rejection::PathRejection;
use axum::extract::{Path, RawQuery, State};
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_LENGTH, CONTENT_TYPE, RETRY_AFTER};
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::map_response;
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;

use super::page;
use super::press::{Failure, Form, Press, Print};
use super::sheet::{Part, words};
use crate::book::{Format, html};

const POLICY: &str = "default-src 'none'; style-src 'self'; script-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// On every answer. Nothing may be stored, since a link can be revoked and a line struck.
const GUARDS: [(&str, &str); 6] = [
    ("content-security-policy", POLICY),
    ("referrer-policy", "no-referrer"),
    ("x-robots-tag", "noindex, nofollow"),
    ("x-content-type-options", "nosniff"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cache-control", "no-store"),
];

/// Stands for a piece that the reader has. page.js knows it.
const SAME: &str = "<hr>";

type Reply = Result<Response, Failure>;
/// An address that cannot even be decoded gets the same answer as any other wrong one.
type Parts<T> = Result<Path<T>, PathRejection>;

pub fn router(press: Press) -> Router {
    let style = || [html::TYPE, html::LAYOUT, page::STYLE].map(words).into();
    let script = || vec![words(page::SCRIPT)];
    Router::new()
        .route("/t/page.css", get(async move || joined("text/css; charset=utf-8", style())))
        .route("/t/page.js", get(async move || joined("text/javascript; charset=utf-8", script())))
        .route("/t/{token}", get(story))
        .route("/t/{token}/", get(without_slash))
        .route("/t/{token}/changes", get(changes))
        .route("/t/{token}/story.{extension}", get(download))
        .fallback(async || Failure::NoSuchPage)
        .layer(map_response(guarded))
        .with_state(Arc::new(press))
}

async fn story(State(press): State<Arc<Press>>, token: Parts<String>) -> Reply {
    let token = parts(token)?;
    let token = unpunctuated(&token);
    whole(&*press.print(token, None).await?, token)
}

async fn download(State(press): State<Arc<Press>>, address: Parts<(String, String)>) -> Reply {
    let (token, extension) = parts(address)?;
    let format = unpunctuated(&extension).parse().map_err(|_| Failure::NoSuchPage)?;
    whole(&*press.print(&token, Some(format)).await?, &token)
}

async fn without_slash(State(press): State<Arc<Press>>, token: Parts<String>) -> Reply {
    let token = parts(token)?;
    press.print(&token, None).await?;
    Ok(Redirect::temporary(&format!("../{token}")).into_response())
}

/// The query is the version that the reader has.
async fn changes(
    State(press): State<Arc<Press>>,
    token: Parts<String>,
    RawQuery(had): RawQuery,
) -> Reply {
    let print = press.print(&parts(token)?, None).await?;
    let (issue, had) = (print.issue().ok_or(Failure::NoSuchPage)?, had.unwrap_or_default());
    if had == issue.version() {
        return Ok(StatusCode::NO_CONTENT.into_response());
    }
    let part =
        |span: Option<_>| span.map_or(words(SAME), |span| Part::Of(print.sheet.clone(), span));
    let pieces = joined(Format::Html.mime(), issue.since(&had).map(part).collect());
    Ok(([("page-version", issue.version())], pieces).into_response())
}

fn whole(print: &Print, token: &str) -> Reply {
    Ok(match &print.form {
        Form::Page { title, issue } => {
            let head = page::Head { title, token, version: issue.version() }.render()?;
            joined(Format::Html.mime(), vec![words(head), print.sheet.whole(), words(page::FOOT)])
        }
        Form::File { name, format } => {
            let saved_as = [(CONTENT_DISPOSITION, format!("attachment; filename=\"{name}\""))];
            (saved_as, joined(format.mime(), vec![print.sheet.whole()])).into_response()
        }
    })
}

fn parts<T>(address: Parts<T>) -> Result<T, Failure> {
    address.map(|Path(parts)| parts).map_err(|_| Failure::NoSuchPage)
}

/// Chat clients often take the full stop or bracket after a link for a part of it.
fn unpunctuated(end: &str) -> &str {
    end.trim_end_matches(['.', ',', ';', ':', '!', ')', '>', ' '])
}

fn joined(mime: &str, parts: Vec<Part>) -> Response {
    let length = parts.iter().map(Part::length).sum::<usize>().to_string();
    let body =
        Body::from_stream(futures_util::stream::iter(parts.into_iter().flat_map(Part::chunks)));
    ([(CONTENT_TYPE, mime), (CONTENT_LENGTH, &length)], body).into_response()
}

async fn guarded(mut response: Response) -> Response {
    for (name, value) in GUARDS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        match self {
            Self::NoSuchPage => {
                (StatusCode::NOT_FOUND, page::notice("There is no page here.")).into_response()
            }
            Self::Busy => {
                let notice = page::notice("Many people are reading. Try again in a moment.");
                (StatusCode::SERVICE_UNAVAILABLE, [(RETRY_AFTER, "10")], notice).into_response()
            }
            Self::Fault(error) => {
                tracing::warn!("a page cannot be shown: {error:#}");
                let notice = page::notice("This page cannot be shown just now.");
                (StatusCode::INTERNAL_SERVER_ERROR, notice).into_response()
            }
        }
    }
}
