//! Counters, backups, deleting and pruning.

use std::path::Path;

use rusqlite::Connection;
use rusqlite::backup::{Backup, StepResult};

use super::{Durability, Person, Result, Store, TableId, open};
use crate::games::kit::Moment;

const DAY: u64 = 24 * 60 * 60;
/// How long a message's id is known. A network repeats only what it brought last.
const SEEN_FOR: u64 = 7 * DAY;
/// How long a letter waits for someone who has no open table, or a room that has none.
const LETTERS_FOR: u64 = 30 * DAY;
/// One round of pruning deletes no more rows of a kind than this, so that no move waits for it.
const PRUNED_AT_ONCE: usize = 10_000;

#[derive(Clone, Copy)]
pub enum Counter {
    Clock,
    Starts,
    Ideas,
    OwesRewrite,
}

impl Counter {
    fn name(self) -> &'static str {
        match self {
            Self::Clock => "clock",
            Self::Starts => "starts",
            Self::Ideas => "ideas",
            Self::OwesRewrite => "owes_rewrite",
        }
    }
}

impl Store {
    pub fn counter(&self, counter: Counter) -> Result<u64> {
        Ok(self.value("SELECT value FROM counters WHERE name = ?", [counter.name()])?.unwrap_or(0))
    }

    pub fn set_counter(&self, counter: Counter, value: u64) -> Result<()> {
        self.run("REPLACE INTO counters VALUES (?, ?)", (counter.name(), value)).map(drop)
    }

    /// Adds one, and gives the sum.
    pub fn count(&self, counter: Counter) -> Result<u64> {
        let value = self.counter(counter)? + 1;
        self.set_counter(counter, value).map(|()| value)
    }

    /// Copies one moment of the database to a new file that only its owner can read. `progress`
    /// gets the pages done and the pages in all.
    pub fn back_up(&self, to: &Path, mut progress: impl FnMut(u64, u64)) -> Result<()> {
        open::create_private(to)?;
        let mut copy = Connection::open(to)?;
        self.at_one_moment(|| {
            // A read fixes the moment. Without one, each write would start the copy again.
            self.counter(Counter::Clock)?;
            let backup = Backup::new(&self.db, &mut copy)?;
            loop {
                let step = backup.step(4096)?;
                let pages = backup.progress();
                progress((pages.pagecount - pages.remaining) as u64, pages.pagecount as u64);
                if step == StepResult::Done {
                    return Ok(());
                }
            }
        })
    }

    /// Erases a table with its story, Secrets and drafts. Tells whether there was one.
    pub fn delete_table(&self, table: TableId) -> Result<bool> {
        let found = self.transaction(Durability::Disk, || {
            for rows in ["keys", "story", "undo", "secrets", "drafts"] {
                self.run(&format!("DELETE FROM {rows} WHERE id BETWEEN ? AND ?"), table.rows())?;
            }
            for sql in [
                "DELETE FROM snapshots WHERE id = ?",
                "DELETE FROM timers WHERE id = ?",
                "DELETE FROM people WHERE at_table = ?",
                "DELETE FROM choices WHERE at_table = ?",
                "DELETE FROM outbox WHERE letter ->> 'table' = ?",
                "UPDATE rooms SET previous = NULL WHERE previous = ?",
                "UPDATE rooms SET current = previous, previous = NULL WHERE current = ?",
            ] {
                self.run(sql, [table])?;
            }
            self.run("DELETE FROM rooms WHERE current IS NULL", ())?;
            self.leave_no_copy()?;
            self.run("DELETE FROM tables WHERE id = ?", [table])
        })?;
        Ok(found > 0)
    }

    /// Erases what is kept of a person outside their tables.
    pub fn erase_person(&self, person: &Person) -> Result<()> {
        self.drop_choice(person, None)?;
        self.run("DELETE FROM guesses WHERE network = ? AND player = ?", person.key()).map(drop)
    }

    /// Deletes some of the bookkeeping that is no longer needed.
    pub fn prune(&self, now: Moment) -> Result<()> {
        self.run("DELETE FROM guesses WHERE since < ?", [now.saturating_sub(DAY)])?;
        self.run(
            "DELETE FROM seen WHERE moment < ? AND n IN (SELECT n FROM seen ORDER BY n LIMIT ?)",
            (now.saturating_sub(SEEN_FOR), PRUNED_AT_ONCE),
        )?;
        self.run(
            "DELETE FROM outbox WHERE id IN (
                SELECT id FROM outbox WHERE held AND posted < ? AND NOT EXISTS
                    (SELECT 1 FROM tables WHERE open AND tables.id = letter ->> 'table')
                LIMIT ?)",
            (now.saturating_sub(LETTERS_FOR), PRUNED_AT_ONCE),
        )?;
        Ok(())
    }

    /// How many rows this connection has written.
    pub fn writes(&self) -> u64 {
        self.db.total_changes()
    }

    /// Every row that play can change, for comparing one state with another. It holds Secrets.
    #[doc(hidden)]
    pub fn dump(&self) -> Result<Vec<String>> {
        let mut dump = Vec::new();
        for rows in ["snapshots", "rooms", "timers", "people", "story", "undo", "secrets", "drafts"]
        {
            dump.extend(self.all(&format!("SELECT * FROM {rows}"), (), |row| {
                let values = (0..row.as_ref().column_count()).map(|at| row.get(at));
                Ok(format!("{:?}", values.collect::<Result<Vec<rusqlite::types::Value>, _>>()?))
            })?);
        }
        Ok(dump)
    }
}
