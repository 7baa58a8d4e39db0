//! The write-ahead log. A sync that lengthens it must also write the file system's own records, so a
//! commit is quicker in a log that has begun again at its start.

use std::time::Duration;

use super::{Result, Store, open};

/// About forty moves.
const ROWS_A_LAP: u64 = 256;

impl Store {
    /// For a moment when no reply waits. It waits for no reader, and if it fails, the log only grows.
    pub fn rewind_log(&self) {
        if self.writes() >= self.rewound_at.get() + ROWS_A_LAP {
            self.rewound_at.set(self.writes());
            let _ = self.value::<bool>("PRAGMA wal_checkpoint(PASSIVE)", ());
        }
    }

    /// Tells whether it could, without waiting for a reader.
    pub(super) fn empty_log(&self) -> Result<bool> {
        self.db.busy_timeout(Duration::ZERO)?;
        let is_busy = self.value::<bool>("PRAGMA wal_checkpoint(TRUNCATE)", ());
        self.db.busy_timeout(open::PATIENCE)?;
        Ok(is_busy? == Some(false))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::Counter;

    #[test]
    fn a_log_that_is_rewound_stops_growing_and_loses_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("games.db");
        let store = Store::open(&path).unwrap();
        let lengths = [(); 3].map(|()| {
            for _ in 0..ROWS_A_LAP + 1 {
                store.count(Counter::Ideas).unwrap();
                store.rewind_log();
            }
            folder.path().join("games.db-wal").metadata().unwrap().len()
        });
        assert_eq!(lengths[1], lengths[2]);
        let reader = Store::open_read_only(&path).unwrap();
        assert_eq!(reader.counter(Counter::Ideas).unwrap(), 3 * (ROWS_A_LAP + 1));
    }
}
