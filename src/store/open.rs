//! Opening a database: whose it is, its version and its settings.

use std::cell::Cell;
use std::fs::OpenOptions;
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;
use std::time::Duration;

use rusqlite::config::DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE as NO_CHECKPOINT_ON_CLOSE;
use rusqlite::{Connection, OpenFlags};
use rusqlite_migration::{M, Migrations};

use super::{Durability, Error, Result, Store};

/// "grrm", in the file's header.
const APPLICATION_ID: i32 = 0x6772_726d;

/// Released ones never change: a new format is a new file.
const MIGRATIONS: &[M] =
    &[M::up(concat!("PRAGMA application_id = 0x6772726d;", include_str!("migrations/1.sql")))];

/// How long to wait for another process's lock before giving an error.
pub(super) const PATIENCE: Duration = Duration::from_secs(1);

impl Store {
    /// Makes the file if there is none, and brings it up to this version.
    pub fn open(path: &Path) -> Result<Self> {
        if !path.exists() {
            create_private(path)?;
        }
        let db = connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        db.set_db_config(NO_CHECKPOINT_ON_CLOSE, true)?;
        version(&db)?;
        db.set_db_config(NO_CHECKPOINT_ON_CLOSE, false)?;
        Self::ready(db, Some(path))
    }

    pub fn in_memory() -> Result<Self> {
        Self::ready(Connection::open_in_memory()?, None)
    }

    /// Safe beside a running daemon.
    pub fn open_read_only(path: &Path) -> Result<Self> {
        if !path.try_exists()? {
            return Err(Error::Missing);
        }
        let db = connect(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        match version(&db)? {
            0 => Err(Error::Missing),
            version if version < MIGRATIONS.len() => Err(Error::Older),
            _ => Ok(Self::with(db, Some(path))),
        }
    }

    fn ready(mut db: Connection, path: Option<&Path>) -> Result<Self> {
        // A move rewrites a few small rows, so small pages mean less to write, and the longer log
        // lets more of those writes share a checkpoint. `temp_store` keeps Secrets out of files.
        db.execute_batch(
            "PRAGMA page_size = 2048; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
             PRAGMA wal_autocheckpoint = 6000; PRAGMA journal_size_limit = 16777216;
             PRAGMA cache_size = -2000; PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY;",
        )?;
        Migrations::from_slice(MIGRATIONS).to_latest(&mut db)?;
        let store = Self::with(db, path);
        // The last run may have been killed between erasing something and scrubbing.
        store.leave_no_trace();
        Ok(store)
    }

    fn with(db: Connection, path: Option<&Path>) -> Self {
        db.set_prepared_statement_cache_capacity(128);
        let (path, durability) = (path.map(Path::to_owned), Cell::new(Durability::Disk));
        Self { db, path, durability, debts: Default::default(), rewound_at: Cell::new(0) }
    }
}

/// SQLite gives the write-ahead log the permissions of the database.
pub(super) fn create_private(path: &Path) -> Result<()> {
    OpenOptions::new().write(true).create_new(true).mode(0o600).open(path)?;
    Ok(())
}

fn connect(path: &Path, access: OpenFlags) -> Result<Connection> {
    let db = Connection::open_with_flags(path, access | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    db.busy_timeout(PATIENCE)?;
    Ok(db)
}

/// The format's number, or 0 for an empty file. It writes nothing.
fn version(db: &Connection) -> Result<usize> {
    let (application, version, objects): (i32, i64, u32) = db.query_row(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
         FROM pragma_application_id, pragma_user_version",
        (),
        |row| row.try_into(),
    )?;
    match (application, usize::try_from(version)) {
        (0, Ok(0)) if objects == 0 => Ok(0),
        (APPLICATION_ID, Ok(version)) if version <= MIGRATIONS.len() => Ok(version),
        (APPLICATION_ID, Ok(_)) => Err(Error::Newer),
        _ => Err(Error::NotOurs),
    }
}
