//! The workbench's host on this machine: a server for its page, over the files on disk.

mod assets;
mod guard;
mod routes;
mod saved_files;
mod workers;

use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, TcpListener};

use axum::serve::ListenerExt;

use self::saved_files::SavedFiles;
use crate::error::{Error, Result};
use crate::workbench::Subject;

/// Files that have been read, and a port that is listening.
pub struct Server {
    files: SavedFiles,
    listener: TcpListener,
    port: u16,
}

impl Server {
    /// Listens on loopback only. Port 0 takes any free one.
    pub fn open(subject: Subject, port: u16) -> Result<Self> {
        let files = SavedFiles::open(subject)?;
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
            let cause = match error.kind() {
                ErrorKind::AddrInUse => format!("port {port} is in use, perhaps by another workbench"),
                _ => format!("cannot listen on port {port}: {error}"),
            };
            Error::new(cause).remedy("name another with `--port N`, or take any free one with `--port 0`")
        })?;
        let port = listener.local_addr().map_err(failed)?.port();
        Ok(Self { files, listener, port })
    }

    pub fn address(&self) -> String {
        format!("http://{}:{}/", Ipv4Addr::LOCALHOST, self.port)
    }

    /// Answers requests until the program is ended.
    pub fn serve(self) -> Result<()> {
        let serve = async {
            self.listener.set_nonblocking(true)?;
            // An update must not wait for the one before it to be acknowledged.
            let listener = tokio::net::TcpListener::from_std(self.listener)?
                .tap_io(|stream| drop(stream.set_nodelay(true)));
            axum::serve(listener, routes::router(self.files)).await
        };
        workers::runtime().and_then(|runtime| runtime.block_on(serve)).map_err(failed)
    }
}

fn failed(error: io::Error) -> Error {
    Error::new(format!("cannot serve the workbench: {error}"))
}
