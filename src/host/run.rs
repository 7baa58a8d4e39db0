//! The daemon's loop: batches, the clock, upkeep, and waiting out a disk that cannot be written.

use std::future::Future;
use std::pin::pin;
use std::time::Duration;

use greenroom_port::{Batch, NetworkId};
use tokio::sync::mpsc;
use tokio::time::{MissedTickBehavior, interval};

use super::Host;
use crate::store::{self, Durability, Tally};

/// Batches that share one transaction, at most.
const AT_ONCE: usize = 256;
/// Seconds between rounds of upkeep. A kill loses no more of the clock than this.
const UPKEEP: u64 = 60;

#[derive(Clone, Copy, Debug, Default)]
pub struct Totals {
    pub inputs: u64,
    pub commits: u64,
    pub commit_time: Duration,
    pub failed_commits: u64,
    /// The latest commit failed, and is being tried again.
    pub failing: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Figures {
    pub totals: Totals,
    pub tables: Tally,
    pub networks: Vec<NetworkFigures>,
}

#[derive(Clone, Copy, Debug)]
pub struct NetworkFigures {
    pub id: NetworkId,
    pub connected: bool,
    /// Letters that wait for the server, not counting those held for someone who is away.
    pub queued: u64,
    pub oldest_seconds: u64,
}

impl Host {
    /// Serves until every inbox has been dropped. Once `stop` is ready, the adapters' orders close.
    /// It blocks, so it needs a thread of its own.
    pub fn run(
        mut self,
        mut batches: mpsc::Receiver<Batch>,
        stop: impl Future<Output = ()>,
        mut each_second: impl FnMut(&Host),
    ) -> store::Result<()> {
        tokio::runtime::Builder::new_current_thread().enable_time().build()?.block_on(async {
            let (mut stop, mut is_stopping) = (pin!(stop), false);
            let mut at_hand = Vec::new();
            // The clock counts ticks, so time in which the host could not play counts for nothing.
            let mut seconds = interval(Duration::from_secs(1));
            seconds.set_missed_tick_behavior(MissedTickBehavior::Skip);
            let mut more_timers = false;
            loop {
                let result = tokio::select! {
                    () = &mut stop, if !is_stopping => {
                        is_stopping = true;
                        self.lanes.close();
                        continue;
                    }
                    _ = seconds.tick() => {
                        each_second(&self);
                        self.serve(&mut at_hand).and_then(|()| self.tick()).map(|more| more_timers = more)
                    }
                    count = batches.recv_many(&mut at_hand, AT_ONCE), if at_hand.is_empty() => {
                        if count == 0 {
                            return self.transact(Durability::Disk, |_, _| Ok(()));
                        }
                        at_hand.iter_mut().for_each(|batch| self.admit(batch));
                        self.serve(&mut at_hand)
                    }
                    () = tokio::task::yield_now(), if more_timers && !self.totals.failing => {
                        self.ring().map(|more| more_timers = more)
                    }
                };
                match result {
                    Err(error) if is_stopping => return Err(error),
                    result => self.note(result),
                }
            }
        })
    }

    pub fn totals(&self) -> Totals {
        self.totals
    }

    /// It counts the tables, so ask only when someone wants to know.
    pub fn figures(&self) -> store::Result<Figures> {
        let mut networks = Vec::new();
        for (&id, network) in &self.house.networks {
            let (queued, oldest) = self.store.backlog(id)?;
            let oldest_seconds = oldest.map_or(0, |posted| self.house.now.saturating_sub(posted));
            networks.push(NetworkFigures { id, connected: network.up, queued, oldest_seconds });
        }
        Ok(Figures { totals: self.totals, tables: self.store.tally()?, networks })
    }

    /// Batches that cannot be committed stay at hand, and no more are taken until they are.
    fn serve(&mut self, at_hand: &mut Vec<Batch>) -> store::Result<()> {
        self.commit(at_hand)?;
        for committed in at_hand.drain(..).filter_map(|batch| batch.committed) {
            let _ = committed.send(());
        }
        Ok(())
    }

    /// Tells whether more timers may be due.
    fn tick(&mut self) -> store::Result<bool> {
        if !self.totals.failing {
            self.pass(1);
        }
        if self.house.now.is_multiple_of(UPKEEP) {
            self.manners.tidy(self.house.now);
            self.transact(Durability::Process, |round, _| {
                round.desk.store.prune(round.desk.house.now)
            })?;
        }
        self.store.scrub();
        self.store.rewind_log();
        self.ring()
    }

    fn note(&mut self, result: store::Result<()>) {
        match (&result, self.totals.failing) {
            (Err(error), false) => {
                tracing::error!("cannot write the database, so play waits until I can: {error}");
            }
            (Ok(()), true) => tracing::info!("the database can be written again, and play goes on"),
            _ => {}
        }
        self.totals.failing = result.is_err();
        self.totals.failed_commits += u64::from(result.is_err());
    }
}
