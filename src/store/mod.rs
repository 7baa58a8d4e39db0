//! SQLite. This module has all the SQL, and no rules.

mod erasure;
mod error;
mod ids;
mod letter;
mod networks;
mod open;
mod operator;
mod outbox;
mod people;
mod story;
mod tables;
mod upkeep;
mod vault;
mod wal;

use std::cell::Cell;
use std::path::{Path, PathBuf};

pub use error::{Error, Result};
pub use ids::{Address, HolderId, Person, Room, TableId};
pub use letter::{Body, Envelope, Letter, Notice};
pub use networks::NetworkRow;
pub use people::KeyDigest;
use rusqlite::{Connection, OptionalExtension, Params, Row};
pub use story::{Attribution, Spoken};
pub use tables::{Snapshot, TableRow, Tally};
pub use upkeep::Counter;

pub struct Store {
    db: Connection,
    path: Option<PathBuf>,
    durability: Cell<Durability>,
    debts: erasure::Debts,
    /// How many rows had been written when the log last began again.
    rewound_at: Cell<u64>,
}

/// What a commit must survive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Durability {
    /// A power cut. Everything that is answered needs this.
    Disk,
    /// The death of the process. Enough for bookkeeping whose loss only repeats a message.
    Process,
}

impl Store {
    /// `None` in memory.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Commits all that `work` writes, or if it fails, nothing. Inside another, it is part of that.
    pub fn transaction<T, E: From<Error>>(
        &self,
        durability: Durability,
        work: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        if !self.db.is_autocommit() {
            return work();
        }
        self.set_durability(durability)?;
        // A scrub that has failed before is not tried again at every commit.
        let owed = self.debts.scrub.replace(false);
        let result = self.bracket("BEGIN IMMEDIATE", "COMMIT", "ROLLBACK", work);
        // Now, while no reply waits for it. If it fails, the next transaction tries again.
        let _ = self.set_durability(Durability::Disk);
        self.scrub();
        self.debts.scrub.set(self.debts.scrub.get() || owed);
        result
    }

    fn set_durability(&self, durability: Durability) -> Result<()> {
        if self.durability.get() != durability {
            let level = if durability == Durability::Disk { "FULL" } else { "NORMAL" };
            self.db.pragma_update(None, "synchronous", level)?;
            self.durability.set(durability);
        }
        Ok(())
    }

    /// Inside a transaction: if `work` fails, what it wrote is taken back and the rest stands.
    pub fn tentatively<T, E: From<Error>>(
        &self,
        work: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        self.bracket("SAVEPOINT one", "RELEASE one", "ROLLBACK TO one; RELEASE one", work)
    }

    /// All that `read` sees belongs to one commit. It holds up no writer.
    pub fn at_one_moment<T, E: From<Error>>(
        &self,
        read: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        self.tentatively(read)
    }

    fn bracket<T, E: From<Error>>(
        &self,
        begin: &str,
        end: &str,
        abandon: &str,
        work: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        self.run(begin, ())?;
        let result = work().and_then(|value| Ok(self.run(end, ()).map(|_| value)?));
        // After some errors, such as a full disk, SQLite has rolled back already.
        if result.is_err() && !self.db.is_autocommit() {
            self.db.execute_batch(abandon).map_err(Error::from)?;
        }
        result
    }

    /// The number of rows changed.
    fn run(&self, sql: &str, params: impl Params) -> Result<usize> {
        Ok(self.db.prepare_cached(sql)?.execute(params)?)
    }

    fn one<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnOnce(&Row) -> rusqlite::Result<T>,
    ) -> Result<Option<T>> {
        Ok(self.db.prepare_cached(sql)?.query_row(params, read).optional()?)
    }

    fn all<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        Ok(self.db.prepare_cached(sql)?.query_map(params, read)?.collect::<Result<_, _>>()?)
    }

    /// The first column of the first row.
    fn value<T: rusqlite::types::FromSql>(
        &self,
        sql: &str,
        params: impl Params,
    ) -> Result<Option<T>> {
        Ok(self.one(sql, params, |row| row.get::<_, Option<T>>(0))?.flatten())
    }
}

/// Reads stored JSON. The error tells where it went wrong, and quotes none of it.
pub fn from_json<T: serde::de::DeserializeOwned>(json: &str) -> Result<T> {
    Ok(serde_json::from_str(json)?)
}

pub fn to_json(value: &impl serde::Serialize) -> String {
    let mut json = Vec::with_capacity(1024);
    serde_json::to_writer(&mut json, value).expect("a value that JSON can hold");
    String::from_utf8(json).expect("JSON is UTF-8")
}
