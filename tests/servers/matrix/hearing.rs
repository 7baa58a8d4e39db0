//! No command is lost or repeated, and each arrives as it was meant.

use std::time::Duration;

use greenroom_matrix::matrix_sdk::encryption::LocalTrust;
use greenroom_matrix::matrix_sdk::ruma::UserId;
use greenroom_port::{Input, Manner, Origin};
use serde_json::json;

use super::gateway::{Fault, Gateway};
use super::player::Player;
use super::server::{Outages, Server};
use super::stage::Stage;
use super::wait;
use crate::daemon::eventually;
use crate::proxy::{Proxy, Way};

#[test]
#[ignore = "needs the Matrix lab"]
fn history_is_never_run() {
    let mut stage = Stage::prepare(Server::A);
    let (ana, bo) = (Player::new(Server::A, "Ana"), Player::new(Server::B, "Bo"));
    let old = ana.create_room(json!({ "initial_state": [], "invite": [stage.bot()] }));
    stage.login.ask("POST", &format!("join/{old}"), json!({}));
    ana.say(&old, "!before the first start");
    stage.start();

    let rooms = [(&ana, json!({ "initial_state": [] })), (&ana, json!({})), (&bo, json!({}))];
    for (number, (player, settings)) in rooms.into_iter().enumerate() {
        let room = player.create_room(settings);
        player.say(&room, "!before the invitation");
        player.bring(&room, stage.bot());
        player.say(&room, &number.to_string());
        stage.hears(&number.to_string(), |_| ());
    }
    ana.say(&old, "last");
    assert_eq!(stage.heard_through("last"), ["0", "1", "2", "last"]);
    assert!(!stage.notes().remembers("late/"), "old messages are not waiting for keys");
}

#[test]
#[ignore = "needs the Matrix lab"]
fn hundreds_of_messages_sent_during_downtime_arrive_once_and_in_order() {
    let (mut stage, ana, room) = Stage::with_ana_on(Server::A);
    let chat = ana.open_chat(stage.bot());
    ana.wait_for_member(&chat, stage.bot(), "join");
    ana.say(&chat, "0");
    stage.hears("0", |_| ());
    stage.kill();

    // More than a sync and a page of history together. A change of the bot's name is no new join.
    let sent: Vec<String> = (0..=245).map(|number| number.to_string()).collect();
    for (number, words) in sent.iter().enumerate().skip(1) {
        ana.say(if number % 100 == 50 { &chat } else { &room }, words);
        if number == 120 {
            let path = format!("rooms/{room}/state/m.room.member/{}", stage.bot());
            stage.login.ask("PUT", &path, json!({ "membership": "join", "displayname": "New" }));
        }
    }
    stage.gateway.spoil("/messages", Fault::Refuse);
    stage.launch();
    stage.gateway.wait_for(1, "/messages", 502);
    stage.gateway.mend();
    assert_eq!(stage.heard_through("245"), sent);
    assert!(stage.hears("1", |message| message.late));
}

#[test]
#[ignore = "needs the Matrix lab"]
fn a_message_that_was_fetched_but_not_committed_comes_again() {
    let (mut stage, ana, room) = Stage::with_ana_on(Server::A);
    stage.notes().doomed = true;
    ana.say(&room, "!cut");
    eventually("a batch to be lost", || (stage.notes().lost > 0).then_some(()));
    stage.start();
    stage.hears("!cut", |_| ());

    // Synapse has the answer with only "one" in its cache, which is not good enough to send on.
    stage.notes().doomed = true;
    ana.say(&room, "one");
    eventually("a batch to be lost", || (stage.notes().lost > 0).then_some(()));
    ana.say(&room, "two");
    stage.start();
    let notes = stage.notes();
    let last = |input: &&Input| matches!(input, Input::Message(_) | Input::Connected(true));
    assert!(matches!(notes.inputs.iter().rfind(last), Some(Input::Connected(_))));
    drop(notes);
    assert_eq!(stage.heard_through("two"), ["!cut", "one", "two"]);
}

#[test]
#[ignore = "needs the Matrix lab"]
fn play_resumes_after_the_homeserver_restarts() {
    let outages = Outages::of_c();
    let (stage, bo) = (Stage::on(Server::C), Player::new(Server::B, "Bo"));
    let room = stage.room_of(&bo);
    bo.say(&room, "before");
    stage.hears("before", |_| ());
    stage.gateway.spoil("/send/", Fault::LoseAnswer);
    stage.say(&room, "in doubt");
    bo.hears(stage.bot(), "in doubt");

    outages.stop();
    stage.wait_for("the outage", |input| matches!(input, Input::Connected(false)).then_some(()));
    bo.say(&room, "during");
    stage.say(&room, "waiting");
    stage.gateway.mend();
    outages.start();

    bo.hears(stage.bot(), "waiting");
    bo.say(&room, "after");
    assert_eq!(stage.heard_through("after"), ["before", "during", "after"]);
    assert_eq!(bo.lines(&room, stage.bot()), ["in doubt", "waiting"]);
}

#[test]
#[ignore = "needs the Matrix lab"]
fn play_resumes_by_itself_when_connections_are_cut_delayed_or_stalled() {
    let (mut stage, ana) = (Stage::prepare(Server::A), Player::new(Server::A, "Ana"));
    let proxy = Proxy::to(Server::A.url().rsplit(':').next().unwrap().parse().unwrap());
    stage.settings.homeserver = format!("http://127.0.0.1:{}", proxy.port).parse().ok();
    stage.start();
    let room = stage.room_of(&ana);
    let faults = ["delayed", "cut", "stalled"];
    for fault in faults {
        match fault {
            "delayed" => proxy.delay(Duration::from_millis(200)),
            "cut" => proxy.cut(),
            _ => proxy.stall(Way::ToClient),
        }
        let complaints = || stage.log().matches("WARN").count();
        let before = complaints();
        ana.say(&room, fault);
        let reply = stage.say(&room, fault);
        if fault != "delayed" {
            eventually("the bot to notice", || (complaints() > before).then_some(()));
            proxy.mend();
        }
        stage.delivered(reply);
        stage.hears(fault, |_| ());
    }
    ana.hears(stage.bot(), "stalled");
    assert_eq!(stage.heard_through("stalled"), faults);
    assert_eq!(ana.lines(&room, stage.bot()), faults);
}

/// A player whose keys go no further than the gateway until it is mended.
fn player_with_slow_keys() -> (Player, Gateway) {
    let gateway = Gateway::to(Server::A);
    gateway.spoil("/sendToDevice/", Fault::Defer);
    (Player::with(Server::A.register("Ana"), |client| client.homeserver_url(&gateway.url)), gateway)
}

#[test]
#[ignore = "needs the Matrix lab"]
fn messages_wait_for_a_late_key_across_a_restart_and_hold_up_nobody_else() {
    let (mut stage, bo, room) = Stage::with_ana_on(Server::A);
    let (ana, keys) = player_with_slow_keys();
    bo.bring(&room, ana.id());
    ana.wait_for_member(&room, stage.bot(), "join");
    ana.say(&room, "one");
    ana.redact(&room, &ana.say(&room, "taken back"));
    ana.say(&room, "two");
    bo.say(&room, "meanwhile");
    assert_eq!(stage.heard_through("meanwhile"), ["meanwhile"]);

    stage.start();
    keys.mend();
    ana.say(&room, "three");
    assert_eq!(stage.heard_through("three"), ["meanwhile", "one", "two", "three"]);
    assert!(!stage.notes().remembers("late/"));
}

#[test]
#[ignore = "needs the Matrix lab"]
fn messages_that_waited_in_many_rooms_are_fetched_a_few_at_a_time() {
    let (mut stage, (ana, keys)) = (Stage::on(Server::A), player_with_slow_keys());
    let rooms = [(); 8].map(|()| stage.room_of(&ana));
    rooms.iter().for_each(|room| drop(ana.say(room, room)));
    let waits =
        |input: &Input| matches!(input, Input::Remember { key, .. } if key.starts_with("late/"));
    eventually("all to wait", || (stage.count(waits) >= rooms.len()).then_some(()));

    stage.kill();
    keys.mend();
    stage.start();
    rooms.iter().for_each(|room| stage.hears(room, |_| ()));
    assert!((1..=4).contains(&stage.gateway.most_at_once("/event/")));
}

#[test]
#[ignore = "needs the Matrix lab"]
fn a_sender_whose_key_never_comes_is_told_once_and_the_message_never_runs() {
    let (stage, (ana, keys)) = (Stage::on(Server::A), player_with_slow_keys());
    let room = stage.room_of(&ana);
    ana.say(&room, "!cut");
    ana.say(&room, "!cut");
    assert!(stage.unreadable(1)[0].contains("/discardsession"));
    eventually("both to be given up", || (!stage.notes().remembers("late/")).then_some(()));

    keys.mend();
    ana.say(&room, "again");
    assert_eq!(stage.heard_through("again"), ["again"]);
    assert_eq!(stage.unreadable(1).len(), 1);
}

#[test]
#[ignore = "needs the Matrix lab"]
fn a_sender_who_withholds_keys_is_told_why() {
    let (stage, ana, room) = Stage::with_ana_on(Server::A);
    ana.wait_for_device(stage.bot(), &stage.device());
    let bot = UserId::parse(stage.bot()).unwrap();
    let device = wait(ana.client.encryption().get_device(&bot, stage.device().as_str().into()));
    wait(device.unwrap().unwrap().set_local_trust(LocalTrust::BlackListed)).unwrap();
    ana.say(&room, "!join");
    assert!(stage.unreadable(1)[0].contains("unverified sessions"));
}

#[test]
#[ignore = "needs the Matrix lab"]
fn a_message_redacted_before_it_was_fetched_is_not_waited_for() {
    let (mut stage, ana, room) = Stage::with_ana_on(Server::A);
    stage.kill();
    ana.redact(&room, &ana.say(&room, "!end"));
    ana.say(&room, "next");
    stage.start();
    assert_eq!(stage.heard_through("next"), ["next"]);
    let waited =
        |input: &Input| matches!(input, Input::Remember { key, .. } if key.starts_with("late/"));
    assert_eq!(stage.count(waited), 0);
}

#[test]
#[ignore = "needs the Matrix lab"]
fn replies_pills_emotes_threads_edits_and_reactions_are_understood() {
    let (stage, ana, room) = Stage::with_ana_on(Server::A);
    let (bo, bot) = (Player::new(Server::B, "Bo"), stage.bot());
    ana.bring(&room, bo.id());
    bo.wait_for_member(&room, bot, "join");
    let send = |content| bo.send(&room, "m.room.message", content);
    let pill = |id: &str, name: &str| format!("<a href=\"https://matrix.to/#/{id}\">{name}</a>");
    let html = |body: &str, html: String| json!({ "msgtype": "m.text", "body": body, "format": "org.matrix.custom.html", "formatted_body": html });

    let first = bo.say(&room, "a line");
    send(json!({ "msgtype": "m.notice", "body": "!another bot" }));
    send(json!({
        "msgtype": "m.text", "body": format!("> <{bot}> Type !end\n\n!join"),
        "m.mentions": { "user_ids": [bot] }, "m.relates_to": { "m.in_reply_to": { "event_id": first } },
    }));
    send(html("Host: status", format!("{}: status", pill(bot, "Host"))));
    send(html(&format!("!skip {}", ana.id()), format!("!skip {}", pill(ana.id(), "Ana"))));
    send(json!({ "msgtype": "m.emote", "body": "bows" }));
    bo.edit(&room, &first, "!end");
    let clap = json!({ "rel_type": "m.annotation", "event_id": first, "key": "👏" });
    bo.send(&room, "m.reaction", json!({ "m.relates_to": clap }));
    let thread = json!({ "rel_type": "m.thread", "event_id": first });
    send(json!({ "msgtype": "m.text", "body": "!hand", "m.relates_to": thread }));

    let heard = stage.heard_through("!hand");
    assert_eq!(heard, ["a line", "!join", "status", "!skip Ana", "bows", "👏", "!hand"]);
    let manners: Vec<_> = stage.notes().messages().map(|message| message.manner).collect();
    use Manner::{Acted, Addressed, Reacted, Said};
    assert_eq!(manners, [Said, Said, Addressed, Said, Acted, Reacted, Said]);
    assert_eq!(stage.hears("!hand", |message| message.thread.clone()).unwrap().as_str(), first);
    let (sender, origin) = stage.hears("!join", |said| (said.sender.clone(), said.origin.clone()));
    assert_eq!(
        (sender.id.as_str(), sender.name.as_str(), sender.moderator),
        (bo.id(), "Bo", false)
    );
    assert!(
        matches!(origin, Origin::Room { room: here, encrypted: true } if here.as_str() == room)
    );

    ana.redact(&room, &first);
    let edit_by = |name: &str| {
        stage.wait_for("an edit", |input| match input {
            Input::Edit { sender, original, text, .. } if sender.name == name => {
                assert_eq!(original.as_str(), first);
                Some((text.as_ref().map(|text| text.expose().to_owned()), sender.moderator))
            }
            _ => None,
        })
    };
    assert_eq!([edit_by("Bo"), edit_by("Ana")], [(Some("!end".into()), false), (None, true)]);
}

#[test]
#[ignore = "needs the Matrix lab"]
fn a_chapter_may_be_uploaded_and_a_file_that_will_not_do_is_explained() {
    let (stage, ana, room) = Stage::with_ana_on(Server::B);
    let chat = ana.open_chat(stage.bot());
    ana.wait_for_member(&chat, stage.bot(), "join");
    let huge = vec![b'a'; 300_000];
    ana.upload(&room, "minutes.txt", b"not for the bot", 15);
    ana.upload(&chat, "huge.txt", &huge, huge.len());
    ana.upload(&chat, "chapter.docx", b"PK", 2);
    assert_eq!(stage.unreadable(2).len(), 2);
    assert_eq!(stage.gateway.count("/download/", 200), 0);

    ana.upload(&chat, "liar.txt", &huge, 10);
    ana.upload(&chat, "One.MD", "\u{feff}It *rained*.\r\n".as_bytes(), 17);
    ana.say(&chat, "!publish");
    assert_eq!(stage.heard_through("!publish"), ["It *rained*.\n", "!publish"]);
    let how = stage.hears("It *rained*.\n", |file| (file.manner, file.origin.clone()));
    assert_eq!(how, (Manner::Uploaded, Origin::Private));
    let why = stage.unreadable(3);
    assert!(why[0].contains("100 kB") && why[1].contains(".txt or .md") && why[2] == why[0]);
}
