//! The read-only pages. They share nothing with the host but the database file.
//!
//! `connection` bounds the readers, `routes` answers them, `press` sets a story when it has
//! changed, and `shelf` keeps each `sheet` that was set, within a fixed amount of room.

mod connection;
mod issue;
mod page;
mod press;
mod routes;
mod sheet;
mod shelf;

use std::path::Path;

use anyhow::Context;
pub(crate) use connection::accept;
use tokio::net::TcpListener;

/// Serves until `shutdown`. It makes short reads of the database on the thread that polls it, so
/// give it a runtime of its own.
pub async fn serve(
    listener: TcpListener,
    database: &Path,
    prefix: &str,
    shutdown: impl Future<Output = ()>,
) -> anyhow::Result<()> {
    let press = press::Press::open(database, prefix)
        .with_context(|| format!("the web page cannot read {}", database.display()))?;
    tokio::select! {
        () = accept(listener, routes::router(press)) => {}
        () = shutdown => {}
    }
    Ok(())
}
