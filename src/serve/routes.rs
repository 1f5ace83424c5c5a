//! All that the server answers. No part of an address is ever taken as a file's name.

use std::convert::Infallible;
use std::sync::Arc;

use axum::body::Body;
use axum::extract::{Query, State};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use axum::{Router, middleware};
use futures_util::stream;
use tokio::sync::mpsc;

use super::address::Address;
use super::edited::Edited;
use super::files::Files;
use super::slice::Slice;
use super::updates::{self, Update};
use super::workers::Workers;
use super::{full_grid, guard, page};
use crate::error::{Error, Result};
use crate::report::{Report, write_csv};
use crate::results::Results;

struct Server {
    files: Files,
    workers: Workers,
}

type Shared = State<Arc<Server>>;
type Pairs = Query<Vec<(String, String)>>;
type Refusal = (StatusCode, String);

pub fn router(files: Files) -> Router {
    let pages = Router::new()
        .route("/", get(Html(page::shell())))
        .route("/stamp", get(stamp))
        .route("/updates", get(updates))
        .route("/report.html", get(report))
        .route("/cells.csv", get(csv));
    let with_asset =
        |router: Router<_>, (path, kind, text)| router.route(path, get(([(CONTENT_TYPE, kind)], text)));
    (page::ASSETS.into_iter().fold(pages, with_asset))
        .fallback((StatusCode::NOT_FOUND, "The workbench has no such page."))
        .layer(middleware::from_fn(guard::guard))
        .with_state(Arc::new(Server { files, workers: Workers::new() }))
}

/// A word that changes whenever the files do.
async fn stamp(State(server): Shared) -> Result<String, StatusCode> {
    let status = tokio::task::spawn_blocking(move || server.files.status().stamp());
    status.await.map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)
}

/// A line of JSON for each update, as it is ready. A request has only a handful.
async fn updates(State(server): Shared, Query(pairs): Pairs) -> Result<Response, Refusal> {
    let address = Address::read(pairs).map_err(refusal(StatusCode::BAD_REQUEST))?;
    let (sender, mut receiver) = mpsc::unbounded_channel::<Update>();
    tokio::spawn(async move {
        let (shared, out) = (Arc::clone(&server), sender.clone());
        let work = server.workers.run(move |watch| {
            updates::answer(&shared.files, &address, watch, |update| drop(out.send(update)))
        });
        tokio::select! {
            done = work => if let Err(error) = done {
                drop(sender.send(Update::failed(&error)));
            },
            () = sender.closed() => {}
        }
    });
    let line = |update: Update| Ok::<_, Infallible>(update.line());
    let lines = stream::poll_fn(move |context| receiver.poll_recv(context).map(|update| update.map(line)));
    Ok(([(CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(lines)).into_response())
}

async fn report(server: Shared, pairs: Pairs) -> Result<Response, Refusal> {
    download(server, pairs, "text/html; charset=utf-8", |results| Ok(Report::of(results)?.html.into_bytes()))
        .await
}

async fn csv(server: Shared, pairs: Pairs) -> Result<Response, Refusal> {
    let write = |results: &Results| {
        let mut bytes = Vec::new();
        write_csv(results, &mut bytes).map(|()| bytes)
    };
    download(server, pairs, "text/csv; charset=utf-8", write).await
}

/// The whole sweep as the page plots it, as `write` gives it.
async fn download(
    State(server): Shared,
    Query(pairs): Pairs,
    kind: &'static str,
    write: fn(&Results) -> Result<Vec<u8>>,
) -> Result<Response, Refusal> {
    let address = Address::read(pairs).map_err(refusal(StatusCode::BAD_REQUEST))?;
    let shared = Arc::clone(&server);
    let bytes = server.workers.run(move |watch| {
        let status = shared.files.status();
        let edited = Edited::new(status.version, &address.now.changes, watch)?;
        // A file is kept and passed on, so it must not quietly be of something else than was asked for.
        match status.mistake.or_else(|| edited.refused.first().map(|refused| refused.error.clone())) {
            Some(error) => Err(error),
            None => write(&full_grid::results(&Slice::new(edited, &address)?, watch)?),
        }
    });
    let bytes = bytes.await.map_err(refusal(StatusCode::UNPROCESSABLE_ENTITY))?;
    Ok(([(CONTENT_TYPE, kind)], bytes).into_response())
}

fn refusal(status: StatusCode) -> impl Fn(Error) -> Refusal {
    move |error| (status, error.to_string())
}
