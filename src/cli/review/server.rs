//! The marking page over HTTP, for the one browser that was given its address.

use crate::class::{Change, Marking, Refusal};
use crate::common::error::{Context, Result};
use crate::common::parallel::lock;
use crate::common::text;
use crate::report::html::{self, Class, Row, Student};
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::{HeaderName, HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Serialize;
use std::collections::BTreeSet;
use std::net::TcpListener;
use std::sync::{Arc, Mutex, MutexGuard};

/// Room for one ruling on every criterion of a very large class.
const LARGEST_REQUEST: usize = 32 << 20;
const HTML: &str = "text/html; charset=utf-8";
const JSON: &str = "application/json";
/// The page holds grades, and its address the token.
const PRIVACY: [(HeaderName, &str); 4] = [
    (header::CACHE_CONTROL, "no-store"),
    (header::REFERRER_POLICY, "same-origin"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::X_FRAME_OPTIONS, "DENY"),
];

pub struct Site {
    /// With the port.
    pub host: String,
    pub token: String,
    /// Tells this class from any other that the port has served.
    pub class: String,
    pub marking: Mutex<Marking>,
    pub on_ruling: Box<dyn Fn() + Send + Sync>,
}

/// The answer to some changes.
#[derive(Serialize)]
struct Ruled<'a> {
    version: u64,
    refusals: Vec<Refusal>,
    students: Vec<Row<'a>>,
}

impl Site {
    pub fn address(&self) -> String {
        format!("http://{}/{}/", self.host, self.token)
    }

    pub fn marking(&self) -> MutexGuard<'_, Marking> {
        lock(&self.marking)
    }
}

pub fn serve(site: Arc<Site>, listener: TcpListener) -> Result<()> {
    let at = |path: &str| format!("/{}/{path}", site.token);
    let router = Router::new()
        .route(&at(""), get(|State(site)| answer(site, HTML, page)))
        .route(&at("version"), get(|State(site)| answer(site, JSON, version)))
        .route(&at("class"), get(|State(site)| answer(site, JSON, class)))
        .route(
            &at("student"),
            post(|State(site), Json(id): Json<String>| answer(site, JSON, move |site| student(site, &id))),
        )
        .route(
            &at("rulings"),
            post(|State(site), Json(changes): Json<Vec<Change>>| {
                answer(site, JSON, move |site| rule(site, &changes))
            }),
        )
        .fallback((
            StatusCode::FORBIDDEN,
            "Use the address that `mazegrade review` printed when it last started.",
        ))
        .layer(DefaultBodyLimit::max(LARGEST_REQUEST))
        .layer(middleware::from_fn_with_state(site.clone(), guard))
        .with_state(site.clone());
    listener.set_nonblocking(true)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    Ok(runtime.block_on(async { axum::serve(tokio::net::TcpListener::from_std(listener)?, router).await })?)
}

/// Another site's page must not reach this one, whether by its own name for this machine or by the real one.
async fn guard(State(site): State<Arc<Site>>, request: Request, next: Next) -> Response {
    let headers = request.headers();
    let is_own_host = headers.get(header::HOST).is_some_and(|host| *host == site.host);
    let is_own_origin =
        headers.get(header::ORIGIN).is_none_or(|origin| *origin == format!("http://{}", site.host));
    if !(is_own_host && is_own_origin) {
        return (StatusCode::FORBIDDEN, "Only the page at the printed address is served.").into_response();
    }
    let mut response = next.run(request).await;
    response.headers_mut().extend(PRIVACY.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

/// An error is told as text, which the page shows.
async fn answer(
    site: Arc<Site>,
    kind: &'static str,
    work: impl FnOnce(&Site) -> Result<String> + Send + 'static,
) -> Response {
    let done = tokio::task::spawn_blocking(move || work(&site)).await;
    match done.context("the grader met a bug of its own").flatten() {
        Ok(body) => ([(header::CONTENT_TYPE, kind)], body).into_response(),
        Err(error) => (StatusCode::CONFLICT, text::safe(&format!("{error:#}"))).into_response(),
    }
}

fn page(site: &Site) -> Result<String> {
    let mut marking = site.marking();
    // The page opens on the last good rulings, and hears of a fault when it asks for the version.
    let _ = marking.refresh();
    Ok(html::served(&marking.edition().results, &site.class))
}

fn version(site: &Site) -> Result<String> {
    let mut marking = site.marking();
    marking.refresh()?;
    Ok(marking.version().to_string())
}

fn class(site: &Site) -> Result<String> {
    let marking = site.marking();
    let (version, edition) = (marking.version(), marking.edition().clone());
    drop(marking);
    Ok(format!("[{version},{}]", Class::of(&edition.results).json()?))
}

fn student(site: &Site, id: &str) -> Result<String> {
    let edition = site.marking().edition().clone();
    let result = edition.results.of(id).context("This student is no longer in the class.")?;
    Student::of(result, &edition.sources_of(id)).json()
}

fn rule(site: &Site, changes: &[Change]) -> Result<String> {
    let mut marking = site.marking();
    let refusals = marking.rule(changes)?;
    (site.on_ruling)();
    let ids: BTreeSet<&String> = changes.iter().map(|change| &change.student).collect();
    let students = marking.edition().results.submissions.iter().filter(|result| ids.contains(&result.id));
    Ok(serde_json::to_string(&Ruled {
        version: marking.version(),
        refusals,
        students: students.map(Row::of).collect(),
    })?)
}
