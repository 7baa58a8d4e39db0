//! The one owner of all state. Inputs that are at hand share a transaction, and nothing is said
//! until it has been committed.

mod desk;
mod lanes;
mod local;
mod manners;
mod round;
mod run;

use std::collections::{HashMap, HashSet};
use std::time::Instant;

use desk::{Desk, own_fault};
use greenroom_port::{Batch, Input, Medium, NetworkId, Order, PlayerId};
use lanes::{Change, Lanes};
pub use local::{Answer, Local, Said, Waiting};
use manners::Manners;
use round::Round;
pub use run::{Figures, NetworkFigures, Totals};
use tokio::sync::mpsc;

use crate::store::{self, Counter, Durability, Store};
pub use crate::table::Outcome;
use crate::table::{self, House};

pub const DEFAULT_COMMANDS_PER_SECOND: f64 = 5.0;
/// Timers rung in one transaction, so that moves get their turn between.
const RUNG_AT_ONCE: usize = 256;

#[derive(Clone, Debug)]
pub struct Settings {
    pub prefix: String,
    pub seed: Option<u64>,
    /// For each sender, after a burst.
    pub commands_per_second: f64,
    pub public_url: Option<String>,
    /// Rooms that always share their table, by the names that their adapters report.
    pub links: Vec<Vec<(NetworkId, String)>>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            prefix: "!".into(),
            seed: None,
            commands_per_second: DEFAULT_COMMANDS_PER_SECOND,
            public_url: None,
            links: Vec::new(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Network {
    pub id: NetworkId,
    pub medium: Medium,
    pub admins: Vec<PlayerId>,
    pub ignore: Vec<PlayerId>,
}

pub struct Host {
    store: Store,
    house: House,
    lanes: Lanes,
    manners: Manners,
    /// The clock as it was last committed.
    stored_clock: u64,
    last_letter: i64,
    totals: Totals,
}

impl Host {
    pub fn new(store: Store, settings: Settings) -> store::Result<Self> {
        let Settings { prefix, seed, commands_per_second, public_url, links } = settings;
        let starts = store.transaction(Durability::Disk, || store.count(Counter::Starts))?;
        let now = store.counter(Counter::Clock)?;
        Ok(Self {
            store,
            house: House { prefix, seed, public_url, links, networks: Default::default(), now },
            lanes: Lanes::default(),
            manners: Manners::new(commands_per_second),
            stored_clock: now,
            // Each run has its own range, so no id is used twice, and none needs storing.
            last_letter: (starts as i64) << 36,
            totals: Totals::default(),
        })
    }

    /// Gives the network's orders, which begin with the letters that the last run left, and all
    /// that its adapter has had remembered.
    pub fn add_network(
        &mut self,
        network: Network,
    ) -> store::Result<(mpsc::UnboundedReceiver<Order>, HashMap<String, String>)> {
        let Network { id, medium, admins, ignore } = network;
        let away = self.store.time_away(id)?;
        self.house.networks.insert(id, table::Network { medium, admins, ignore, up: false, away });
        let orders = self.lanes.open(id);
        let waiting = self.store.addresses_with_mail(id)?;
        self.lanes.apply(&self.store, waiting.into_iter().map(Change::Stirred).collect());
        Ok((orders, self.store.remembered(id)?))
    }

    pub fn store(&self) -> &Store {
        &self.store
    }

    /// Commits one network's inputs, and orders what comes of them.
    pub fn handle(&mut self, network: NetworkId, inputs: Vec<Input>) -> store::Result<()> {
        let mut batch = Batch { network, inputs, committed: None };
        self.admit(&mut batch);
        self.commit(&[batch])
    }

    /// Moves the clock on. What falls due waits for [`Self::ring`].
    pub fn pass(&mut self, seconds: u64) {
        self.house.now += seconds;
        self.house.networks.values_mut().filter(|one| !one.up).for_each(|one| one.away += seconds);
    }

    /// Rings some of the timers that are due, and tells whether there may be more.
    pub fn ring(&mut self) -> store::Result<bool> {
        let now = self.house.now;
        if self.store.next_timer()?.is_none_or(|(due, _)| due > now) {
            return Ok(false);
        }
        let mut ringing = None;
        let rung = self.transact(Durability::Disk, |round, _| {
            for _ in 0..RUNG_AT_ONCE {
                let next = round.desk.store.next_timer()?.filter(|&(due, _)| due <= now);
                let Some((_, table)) = next else { break };
                ringing = Some(table);
                round.post(round.desk.ring(table)?)?;
            }
            Ok(())
        });
        match (rung, ringing) {
            (Err(error), Some(table)) => {
                own_fault(error)?;
                self.transact(Durability::Disk, |round, _| round.desk.put_off(table))?;
            }
            (rung, _) => rung?,
        }
        Ok(true)
    }

    /// Does what must happen only once to a batch, however often its commit is tried.
    fn admit(&mut self, batch: &mut Batch) {
        let Some(network) = self.house.networks.get_mut(&batch.network) else { return };
        batch.inputs.retain_mut(|input| match input {
            Input::Connected(up) => {
                network.up = *up;
                false
            }
            Input::Message(greenroom_port::Inbound { sender, .. })
            | Input::Edit { sender, .. }
            | Input::Unreadable { sender, .. }
                if network.ignore.contains(&sender.id) =>
            {
                false
            }
            _ => self.manners.admit(batch.network, input, &self.house.prefix),
        });
    }

    fn commit(&mut self, batches: &[Batch]) -> store::Result<()> {
        let inputs =
            || batches.iter().flat_map(|one| one.inputs.iter().map(|input| (one.network, input)));
        if inputs().next().is_none() {
            return Ok(());
        }
        let is_receipt =
            |input: &Input| matches!(input, Input::Delivered(_) | Input::Progress { .. });
        let is_bookkeeping = inputs().all(|(_, input)| is_receipt(input))
            && batches.iter().all(|batch| batch.committed.is_none());
        let durability = if is_bookkeeping { Durability::Process } else { Durability::Disk };
        // An input with a fault of its own is left out, and the rest are done again.
        let mut faulty = HashSet::new();
        loop {
            let mut taking = None;
            let taken = self.transact(durability, |round, manners| {
                for (at, (network, input)) in inputs().enumerate() {
                    taking = Some(at);
                    match faulty.contains(&at) {
                        true => round.post(round.desk.apologise(network, input)?.1)?,
                        false => round.take(manners, network, input)?,
                    }
                }
                taking = None;
                Ok(())
            });
            match (taken, taking) {
                (Err(error), Some(at)) if faulty.insert(at) => own_fault(error)?,
                (taken, _) => break taken?,
            }
        }
        self.totals.inputs += inputs().count() as u64;
        Ok(())
    }

    fn transact(
        &mut self,
        durability: Durability,
        work: impl FnOnce(&mut Round, &mut Manners) -> store::Result<()>,
    ) -> store::Result<()> {
        let began = Instant::now();
        let (store, house) = (&self.store, &self.house);
        let mut round = Round {
            desk: Desk { store, house },
            lanes: &self.lanes,
            last_letter: &mut self.last_letter,
            changes: Vec::new(),
            courtesies: 0,
        };
        store.transaction(durability, || {
            if self.stored_clock != house.now {
                store.set_counter(Counter::Clock, house.now)?;
                house
                    .networks
                    .iter()
                    .try_for_each(|(&id, one)| store.set_time_away(id, one.away))?;
            }
            work(&mut round, &mut self.manners)
        })?;
        let changes = round.changes;
        self.stored_clock = self.house.now;
        self.totals.commits += 1;
        self.totals.commit_time += began.elapsed();
        self.lanes.apply(&self.store, changes);
        Ok(())
    }
}
