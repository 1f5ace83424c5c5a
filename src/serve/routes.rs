//! All that the server answers. No part of an address is ever taken as a file's name.

use std::convert::Infallible;
use std::sync::Arc;

use axum::body::Body;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{Html, IntoResponse};
use axum::routing::get;
use axum::{Router, middleware};
use futures_util::stream;
use tokio::sync::mpsc;

use super::saved_files::SavedFiles;
use super::workers::{LONGEST, Workers};
use super::{assets, guard};
use crate::workbench::{Request, Update};

struct Shared {
    files: SavedFiles,
    workers: Workers,
}

pub fn router(files: SavedFiles) -> Router {
    let mut router = Router::new()
        .route("/", get(Html(assets::page())))
        .route("/stamp", get(stamp))
        .route("/ask/{kind}", get(ask));
    for (kind, files) in [
        ("text/javascript; charset=utf-8", assets::SCRIPTS),
        ("text/css; charset=utf-8", assets::STYLE_SHEETS),
    ] {
        for &(path, text) in files {
            router = router.route(path, get(([(CONTENT_TYPE, kind)], text)));
        }
    }
    (router.fallback((StatusCode::NOT_FOUND, "The workbench has no such page.")))
        .layer(middleware::from_fn(guard::guard))
        .with_state(Arc::new(Shared { files, workers: Workers::new() }))
}

async fn stamp(State(shared): State<Arc<Shared>>) -> Result<String, StatusCode> {
    let stamp = tokio::task::spawn_blocking(move || shared.files.refresh());
    stamp.await.map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)
}

/// A line of JSON for each update, as it is ready.
async fn ask(
    State(shared): State<Arc<Shared>>,
    Path(kind): Path<String>,
    Query(mut query): Query<Vec<(String, String)>>,
) -> impl IntoResponse {
    let (sender, mut receiver) = mpsc::unbounded_channel::<Update>();
    // A search shows its progress, and has a button that stops it.
    let limit = (kind != "tune").then_some(LONGEST);
    tokio::spawn(async move {
        let (own, out) = (Arc::clone(&shared), sender.clone());
        let work = shared.workers.run(limit, move |watch| {
            own.files.refresh();
            // A page that was just loaded knows no good version, and one that does names it first.
            query.extend(own.files.workbench.last_good().map(|name| ("good".to_owned(), name)));
            let send = |update| drop(out.send(update));
            own.files.workbench.answer(&Request { kind: &kind, query: &query, send: &send, watch })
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
    ([(CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(lines))
}
