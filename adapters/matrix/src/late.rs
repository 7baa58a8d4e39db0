//! Events that cannot be read yet: their key is late, or they are files to fetch.
//!
//! Each waits in a lane for its sender and room, with whatever that sender says after it, so that
//! their order holds and nobody else is kept waiting. Only its id is stored.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::Result;
use greenroom_port::Input;
use matrix_sdk::deserialized_responses::{
    TimelineEventKind, UnableToDecryptInfo, UnableToDecryptReason as Reason,
};
use matrix_sdk::ruma::{OwnedEventId, OwnedRoomId, OwnedUserId};
use serde::{Deserialize, Serialize};
use tokio::sync::{Semaphore, watch};
use tokio::time::{Instant, timeout_at};
use tokio_util::sync::CancellationToken;
use tracing::{debug, warn};

use crate::account::{Session, lock};
use crate::failure::{Failure, persist};
use crate::hear;
use crate::memory::{self, Role};
use crate::timeline::Heard;

/// After this the sender is asked to send it again, and so it must never run.
const KEY_WAIT: Duration = Duration::from_secs(40);
/// Beyond this many, a waiting event is dropped from memory and fetched again in its turn.
const MOST_KEPT: usize = 256;
/// A restart can leave an event waiting in every room, and each fetch at once takes a connection.
const MOST_AT_ONCE: usize = 4;
const MOST_TOLD: usize = 10_000;
const NO_KEY: &str = "I could not decrypt your message, so please send it again. \
    In Element, type /discardsession first.";
const WITHHELD: &str = "your app keeps its keys from me, so I cannot read you. \
    Let it send to unverified sessions, then try again.";

#[derive(Clone, Serialize, Deserialize)]
pub struct Ticket {
    number: u64,
    room: OwnedRoomId,
    sender: OwnedUserId,
    id: OwnedEventId,
}

type Lane = (OwnedRoomId, OwnedUserId);

pub struct Lanes {
    session: Session,
    /// For each lane, a token that is cancelled when its last event is done.
    tails: HashMap<Lane, CancellationToken>,
    /// Cancelled once the host has the batch in hand, which the newly deferred must not overtake.
    gate: CancellationToken,
    next_number: u64,
    shared: Arc<Shared>,
}

struct Shared {
    turns: Semaphore,
    keys_came: watch::Sender<()>,
    /// The encryption sessions whose sender knows that the bot cannot read them.
    told: Mutex<HashSet<(OwnedUserId, Option<String>)>>,
}

impl Shared {
    /// The work takes no memory until its turn comes.
    async fn in_turn<F: Future>(&self, work: impl FnOnce() -> F) -> F::Output {
        let _turn = self.turns.acquire().await;
        Box::pin(work()).await
    }
}

impl Lanes {
    /// Takes up the events that were waiting when the last session ended.
    pub fn resume(session: &Session) -> Self {
        let (tails, gate, keys_came, told) = Default::default();
        let shared = Arc::new(Shared { turns: Semaphore::new(MOST_AT_ONCE), keys_came, told });
        let mut lanes = Self { session: session.clone(), tails, gate, next_number: 0, shared };
        let mut tickets = session.account.memory.tickets();
        tickets.sort_by_key(|ticket| ticket.number);
        tickets.into_iter().for_each(|ticket| lanes.line_up(ticket, None));
        lanes
    }

    pub fn must_wait(&self, heard: &Heard) -> bool {
        let room = heard.room.room_id();
        let lane = self.tails.get(&(room.to_owned(), heard.sender.clone()));
        lane.is_some_and(|tail| !tail.is_cancelled())
            || sealed(heard).is_some()
            || matches!(self.session.account.role(room), Some(Role::Chat(_)))
                && hear::is_file(heard)
    }

    /// The input must go to the host with the sync token. Then call [`Self::release`].
    pub fn defer(&mut self, heard: Heard) -> Input {
        let ticket = Ticket {
            number: self.next_number,
            room: heard.room.room_id().to_owned(),
            sender: heard.sender.clone(),
            id: heard.id.clone(),
        };
        debug!("{} must wait", ticket.id);
        let input = self.session.account.memory.set(memory::late(&heard.id), Some(ticket.clone()));
        let waiting = Arc::strong_count(&self.shared);
        self.line_up(ticket, Some(heard).filter(|_| waiting <= MOST_KEPT));
        input
    }

    /// Ends a sync. With no key backup, keys come only as its to-device events.
    pub fn release(&mut self, to_device: bool) {
        std::mem::take(&mut self.gate).cancel();
        self.tails.retain(|_, tail| !tail.is_cancelled());
        if to_device {
            self.shared.keys_came.send_replace(());
        }
    }

    fn line_up(&mut self, ticket: Ticket, heard: Option<Heard>) {
        self.next_number = ticket.number + 1;
        let done = CancellationToken::new();
        let ahead = self.tails.insert((ticket.room.clone(), ticket.sender.clone()), done.clone());
        let (session, shared, gate) =
            (self.session.clone(), self.shared.clone(), self.gate.clone());
        self.session.spawn(async move {
            let _done = done.drop_guard();
            gate.cancelled().await;
            let deadline = Instant::now() + KEY_WAIT;
            if let Some(ahead) = ahead {
                ahead.cancelled().await;
            }
            let mut inputs =
                match Box::pin(resolve(&session, &shared, &ticket, heard, deadline)).await {
                    Ok(inputs) => inputs,
                    // The ticket stays for the next session.
                    Err(error) if Failure::of(&error).is_general() => return Err(error),
                    Err(error) => {
                        warn!("cannot read {} in {}: {error:#}", ticket.id, ticket.room);
                        Vec::new()
                    }
                };
            inputs.push(session.account.memory.set(memory::late(&ticket.id), None));
            Ok(session.account.tell(inputs).await?)
        });
    }
}

async fn resolve(
    session: &Session,
    shared: &Shared,
    ticket: &Ticket,
    heard: Option<Heard>,
    mut deadline: Instant,
) -> Result<Vec<Input>> {
    let mut keys_came = shared.keys_came.subscribe();
    let Some(room) = session.joined(&ticket.room) else { return Ok(Vec::new()) };
    let fetch = || persist(|| shared.in_turn(|| room.event(&ticket.id, None)));
    let mut heard = match heard {
        Some(heard) => heard,
        None => {
            let event = fetch().await?;
            let Ticket { id, sender, .. } = ticket.clone();
            Heard { room: room.clone(), id, sender, time: 0, late: true, event }
        }
    };
    heard.late = true;
    let mut waited = false;
    while sealed(&heard).is_some() {
        let decrypt = || room.decrypt_event(heard.event.raw().cast_ref_unchecked(), None);
        heard.event = shared.in_turn(decrypt).await?;
        let Some(info) = sealed(&heard) else { break };
        let why = match &info.reason {
            Reason::MissingMegolmSession { withheld_code: Some(code) }
                if matches!(code.as_str(), "m.unverified" | "m.blacklisted") =>
            {
                Some(WITHHELD)
            }
            Reason::MissingMegolmSession { .. } | Reason::UnknownMegolmMessageIndex => None,
            _ => Some(NO_KEY),
        };
        if why.is_some() || Instant::now() >= deadline && session.account.is_linked() {
            return Box::pin(give_up(session, shared, &heard, why.unwrap_or(NO_KEY))).await;
        }
        waited = true;
        if timeout_at(deadline, keys_came.changed()).await.is_err() && !session.account.is_linked()
        {
            session.account.linked().await;
            deadline = Instant::now() + KEY_WAIT;
        }
    }
    if waited {
        // It may have been redacted meanwhile, as people do with a message that got no answer.
        heard.event = fetch().await?;
    }
    Box::pin(hear::hear(session, &heard)).await
}

async fn give_up(
    session: &Session,
    shared: &Shared,
    heard: &Heard,
    why: &str,
) -> Result<Vec<Input>> {
    let key = (heard.sender.clone(), sealed(heard).and_then(|info| info.session_id.clone()));
    let first = {
        let mut told = lock(&shared.told);
        if told.len() >= MOST_TOLD {
            told.clear();
        }
        told.insert(key)
    };
    if !first {
        return Ok(Vec::new());
    }
    warn!("cannot decrypt {} in {}", heard.id, heard.room.room_id());
    hear::unreadable(session, heard, why).await
}

/// Why the event is still encrypted, if it is. One that was redacted has nothing left to decrypt.
fn sealed(heard: &Heard) -> Option<&UnableToDecryptInfo> {
    match &heard.event.kind {
        TimelineEventKind::UnableToDecrypt { utd_info, .. } => Some(utd_info),
        _ => None,
    }
}
