//! Turns an event into an input for the host.

use anyhow::Result;
use greenroom_port::{Inbound, Input, Manner, MessageId, Origin, Sender, Typed};
use matrix_sdk::Room;
use matrix_sdk::deserialized_responses::{VerificationLevel, VerificationState};
use matrix_sdk::ruma::events::room::message::{
    FileMessageEventContent, MessageType, Relation, RoomMessageEventContent,
};
use matrix_sdk::ruma::events::room::redaction::SyncRoomRedactionEvent;
use matrix_sdk::ruma::events::{AnySyncMessageLikeEvent, SyncMessageLikeEvent};
use matrix_sdk::ruma::{EventId, OwnedEventId, UserId};

use crate::account::{Session, player_id, room_id};
use crate::attachment;
use crate::chats::{self, Standing};
use crate::failure::{Failure, persist};
use crate::memory::Role;
use crate::timeline::Heard;
use crate::typed::{Body, Person};

/// What an event comes to.
enum Gist {
    Words { body: Body, acted: bool, thread: Option<OwnedEventId> },
    Edit { original: OwnedEventId, body: Option<Body> },
    Reaction(String),
    File(Box<FileMessageEventContent>),
    Unreadable(String),
}

/// For a file this waits for the download: see [`is_file`].
pub async fn hear(session: &Session, heard: &Heard) -> Result<Vec<Input>> {
    match gist(heard) {
        Some(gist) => report(session, heard, gist).await,
        None => Ok(Vec::new()),
    }
}

pub async fn unreadable(session: &Session, heard: &Heard, why: &str) -> Result<Vec<Input>> {
    report(session, heard, Gist::Unreadable(why.into())).await
}

pub fn is_file(heard: &Heard) -> bool {
    matches!(gist(heard), Some(Gist::File(_)))
}

async fn report(session: &Session, heard: &Heard, mut gist: Gist) -> Result<Vec<Input>> {
    let (account, room) = (&session.account, &heard.room);
    let mut inputs = Vec::new();
    let origin = match account.role(room.room_id()) {
        Some(Role::Chat(player)) if player == heard.sender => {
            if let Some(why) = objection(room, &player).await? {
                gist = Gist::Unreadable(why);
            } else if matches!(gist, Gist::Words { .. } | Gist::File(_)) {
                // The answer goes where they last wrote.
                inputs.extend(chats::adopt(session, room.room_id(), &player));
            }
            Origin::Private
        }
        Some(Role::Chat(_)) | None => return Ok(inputs),
        Some(_) if matches!(gist, Gist::File(_)) => return Ok(inputs),
        Some(_) => Origin::Room {
            room: room_id(&account.latest(room.room_id())),
            encrypted: room.encryption_state().is_encrypted()
                || heard.event.encryption_info().is_some(),
        },
    };
    inputs.push(input(session, heard, origin, gist).await?);
    Ok(inputs)
}

/// Why what the player says in this chat cannot be taken as private.
async fn objection(chat: &Room, player: &UserId) -> Result<Option<String>> {
    Ok(match persist(|| chats::standing(chat, player)).await {
        Ok(Standing::Private(_)) => None,
        Ok(Standing::Exposed(flaw)) => Some(format!(
            "the chat where you wrote {flaw}, so it is not private. Please send that again here."
        )),
        Err(error) if Failure::of(&error).is_general() => return Err(error),
        Err(_) => {
            Some("I could not check that our chat is private. Please send that again.".into())
        }
    })
}

async fn input(session: &Session, heard: &Heard, origin: Origin, gist: Gist) -> Result<Input> {
    let room = &heard.room;
    let (id, sender) = (message_id(&heard.id), sender(room, &heard.sender).await?);
    let (text, manner, thread) = match gist {
        Gist::Words { body, acted, thread } => {
            let text = plain(room, &body).await?;
            match body.command_to(&person(room, &session.account.bot).await?, &text) {
                _ if acted => (text, Manner::Acted, thread),
                Some(command) => (command.to_owned(), Manner::Addressed, thread),
                None => (text, Manner::Said, thread),
            }
        }
        Gist::Reaction(key) => (key, Manner::Reacted, None),
        Gist::File(file) => match attachment::read(session, &file).await {
            Ok(text) => (text, Manner::Uploaded, None),
            Err(why) => return Ok(Input::Unreadable { id, sender, origin, why: why.into() }),
        },
        Gist::Edit { original, body } => {
            let text = match body {
                Some(body) => Some(Typed::new(plain(room, &body).await?)),
                None => None,
            };
            return Ok(Input::Edit { sender, origin, original: message_id(&original), text });
        }
        Gist::Unreadable(why) => return Ok(Input::Unreadable { id, sender, origin, why }),
    };
    let (text, thread) = (Typed::new(text), thread.as_deref().map(message_id));
    let (id, late) = (Some(id), heard.late);
    Ok(Input::Message(Inbound { id, sender, origin, text, manner, late, thread }))
}

fn gist(heard: &Heard) -> Option<Gist> {
    let forged = VerificationState::Unverified(VerificationLevel::MismatchedSender);
    if heard.event.encryption_info().is_some_and(|info| info.verification_state == forged) {
        return None;
    }
    match heard.event.raw().deserialize_as_unchecked().ok()? {
        AnySyncMessageLikeEvent::RoomMessage(SyncMessageLikeEvent::Original(message)) => {
            gist_of_message(message.content)
        }
        AnySyncMessageLikeEvent::Reaction(SyncMessageLikeEvent::Original(reaction)) => {
            Some(Gist::Reaction(reaction.content.relates_to.key))
        }
        AnySyncMessageLikeEvent::RoomRedaction(SyncRoomRedactionEvent::Original(redaction)) => {
            let rules = heard.room.clone_info().room_version_rules_or_default().redaction;
            Some(Gist::Edit { original: redaction.redacts(&rules).to_owned(), body: None })
        }
        _ => None,
    }
}

fn gist_of_message(content: RoomMessageEventContent) -> Option<Gist> {
    let (quotes, thread) = match content.relates_to {
        Some(Relation::Replacement(edit)) => {
            let new = edit.new_content;
            let body = Body::of(new.msgtype, new.mentions, false)?;
            return Some(Gist::Edit { original: edit.event_id, body: Some(body) });
        }
        Some(Relation::Thread(thread)) => (thread.in_reply_to.is_some(), Some(thread.event_id)),
        Some(Relation::Reply(_)) => (true, None),
        _ => (false, None),
    };
    match content.msgtype {
        MessageType::File(file) => Some(Gist::File(Box::new(file))),
        words => {
            let acted = matches!(words, MessageType::Emote(_));
            Some(Gist::Words { body: Body::of(words, content.mentions, quotes)?, acted, thread })
        }
    }
}

/// The text with names in place of pills.
async fn plain(room: &Room, body: &Body) -> Result<String> {
    let mut people = Vec::new();
    for user in body.people() {
        people.push(person(room, user).await?);
    }
    Ok(body.text(&people))
}

pub fn message_id(event: &EventId) -> MessageId {
    MessageId::new(event.as_str())
}

/// The SDK's `get_member` would ask its store for much more than this needs.
pub async fn sender(room: &Room, user: &UserId) -> Result<Sender> {
    let mut known = profile(room, user).await?;
    // The sync brings the members who speak in it, but not those who spoke in a gap.
    if known.is_none() {
        match persist(|| room.sync_members()).await {
            Err(error) if Failure::of(&error).is_general() => return Err(error),
            _ => known = profile(room, user).await?,
        }
    }
    let name = known.unwrap_or_else(|| Person::new(user, None)).name;
    let moderator = room.power_levels_or_default().await.user_can_kick(user);
    Ok(Sender { id: player_id(user), name, guest: None, moderator })
}

async fn person(room: &Room, user: &UserId) -> Result<Person> {
    Ok(profile(room, user).await?.unwrap_or_else(|| Person::new(user, None)))
}

async fn profile(room: &Room, user: &UserId) -> Result<Option<Person>> {
    let profile = room.client().state_store().get_profile(room.room_id(), user).await?;
    Ok(profile.map(|event| Person::new(user, event.content.displayname.as_deref())))
}
