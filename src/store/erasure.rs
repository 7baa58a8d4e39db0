//! Getting erased text off the disk. `secure_delete` zeroes a deleted row, but the write-ahead log
//! keeps its earlier pages, and a page that the row was once moved out of may keep a copy.

use std::cell::Cell;
use std::time::{Duration, Instant};

use super::{Counter, Result, Store};

/// A rewrite of the file holds up play, so rewrites may run on for only this long without a rest.
const BRIEF: Duration = Duration::from_millis(250);
/// Each owes a rest this many times as long, so that `!forget` cannot be used to stall the host.
const REST: u32 = 50;
const AFTER_FAILURE: Duration = Duration::from_secs(60);

#[derive(Default)]
pub(super) struct Debts {
    pub scrub: Cell<bool>,
    next_rewrite: Cell<Option<Instant>>,
}

impl Store {
    /// What is being erased must not linger in the write-ahead log. That is emptied after this
    /// transaction, or else by a later [`Self::scrub`].
    pub fn leave_no_trace(&self) {
        self.debts.scrub.set(true);
    }

    /// Nor may a stray copy stay in the file, which is therefore rewritten, even after a crash.
    pub fn leave_no_copy(&self) -> Result<()> {
        self.leave_no_trace();
        self.set_counter(Counter::OwesRewrite, 1)
    }

    /// Does what is owed, if it can without waiting for a reader.
    pub fn scrub(&self) {
        if self.debts.scrub.get() && self.db.is_autocommit() {
            let (rewritten, emptied) = (self.rewrite_file(), self.empty_log());
            self.debts.scrub.set(!matches!((rewritten, emptied), (Ok(true), Ok(true))));
        }
    }

    /// Tells whether no rewrite is owed any more.
    fn rewrite_file(&self) -> Result<bool> {
        if self.path.is_none() || self.counter(Counter::OwesRewrite)? == 0 {
            return Ok(true);
        }
        let (began, due) = (Instant::now(), self.debts.next_rewrite.get());
        if due.is_some_and(|due| began < due) {
            return Ok(false);
        }
        // The copy may be too big for memory. SQLite's temporary files are private and nameless.
        let rewritten = self.db.execute_batch("PRAGMA temp_store = FILE; VACUUM");
        self.db.execute_batch("PRAGMA temp_store = MEMORY")?;
        let next = match &rewritten {
            Ok(()) => next_rewrite(due, began, began.elapsed()),
            Err(error) => {
                tracing::warn!("cannot rewrite the database to finish an erasure yet: {error}");
                Instant::now() + AFTER_FAILURE
            }
        };
        self.debts.next_rewrite.set(Some(next));
        rewritten?;
        self.set_counter(Counter::OwesRewrite, 0).map(|()| true)
    }
}

/// The time for which a rewrite has been `due` counts as rest, up to a point.
fn next_rewrite(due: Option<Instant>, began: Instant, took: Duration) -> Instant {
    let rested = due.map_or(Duration::MAX, |due| began - due).min(BRIEF * REST);
    began + took * REST - rested
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rewrites_without_end_take_a_small_share_of_the_time_however_quick_each_is() {
        for took in [5, 200, 3000].map(Duration::from_millis) {
            let start = Instant::now();
            let (mut now, mut due, mut busy) = (start, None, Duration::ZERO);
            while now - start < Duration::from_secs(3600) {
                busy += took;
                due = Some(next_rewrite(due, now, took));
                now = due.unwrap().max(now + took);
            }
            assert!((70..=76).contains(&busy.as_secs()), "{busy:?} in rewrites of {took:?}");
        }
    }

    #[test]
    fn a_few_quick_rewrites_wait_for_nothing() {
        let (now, took) = (Instant::now(), Duration::from_millis(20));
        let due = (0..10).fold(None, |due, _| Some(next_rewrite(due, now, took)));
        assert!(due.unwrap() <= now);
    }
}
