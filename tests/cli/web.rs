//! The pages, as a reader gets them.

mod browser;
mod chromium;
mod http;
mod privacy;
mod site;

use std::io::{ErrorKind, Read, Write};

use greenroom::book::Format;
use http::Reply;
use site::Site;

use crate::book::story::{DRAFT, IN_A_SCENE, PITCHED, Story};

fn in_a_scene() -> (Story, Site) {
    let story = Story::told(IN_A_SCENE);
    let site = Site::of(&story);
    (story, site)
}

#[test]
fn the_page_has_the_story_the_state_and_who_is_awaited() {
    let (_story, site) = in_a_scene();
    let page = site.at("");
    for part in ["Anybody there?", "id=\"s1\"", "aria-label=\"1 of 7\"", "<code>!cut</code>"] {
        assert!(page.text().contains(part), "{part} is not in {}", page.text());
    }
}

#[test]
fn a_chapter_published_on_irc_comes_with_a_link_to_it() {
    let story = Story::told(PITCHED).on_irc();
    let site = Site::of(&story);
    story.play(DRAFT);
    story.play("ana: !publish anyway\nana: !undo");
    assert!(story.play("ana: !publish anyway").contains(&format!("{}#s1", site.page)));
    assert!(site.at("").text().split_once("id=\"s1\"").unwrap().1.contains("Ann met Ben"));
}

#[test]
fn each_download_is_the_book_as_it_stands() {
    let (story, site) = in_a_scene();
    for format in Format::ALL {
        let address = format!("{}/story.{}", site.page, format.extension());
        assert!(site.at("").text().contains(&format!("href=\"{}\"", &address[3..])));
        site.get(&address);
        story.play("bo: One more line.");
        let file = site.get(&address);
        assert_eq!(file.body, story.book(format));
        assert_eq!(file.headers["content-type"], format.mime());
        assert!(
            file.headers["content-disposition"].starts_with("attachment; filename=\"the-town-")
        );
    }
}

#[test]
fn every_answer_forbids_indexing_referrers_storing_and_outside_loads() {
    let (_story, site) = in_a_scene();
    let of_the_story = ["", "/story.html", "/changes"].map(|end| site.at(end));
    let others = ["/t/page.js", "/t/wrong", "/"].map(|path| site.get(path));
    for Reply { headers, .. } in of_the_story.into_iter().chain(others) {
        assert!(headers["content-security-policy"].starts_with("default-src 'none';"));
        assert!(!headers["content-security-policy"].contains("unsafe"));
        assert!(headers["x-robots-tag"].contains("noindex"));
        assert_eq!(headers["referrer-policy"], "no-referrer");
        assert_eq!(headers["cache-control"], "no-store");
    }
}

#[test]
fn every_wrong_link_gets_the_same_answer() {
    let (_story, site) = in_a_scene();
    let nothing = site.get("/");
    assert_eq!(nothing.status, 404);
    let long = "a".repeat(10_000);
    let ends = "1 . % %25 %ff %00 wrong/ wrong/changes wrong/story.md ../story.db";
    for end in ends.split(' ').chain(["", &long]) {
        assert_eq!(site.get(&format!("/t/{end}")), nothing, "{end}");
    }
    for end in ["0", "/story.pdf", "/story.", "/other"] {
        assert_eq!(site.at(end), nothing, "{end}");
    }
    assert_eq!(site.get(&site.page[..site.page.len() - 1]), nothing);
}

#[test]
fn a_request_past_the_limit_is_refused() {
    let (_story, site) = in_a_scene();
    let mut reader = http::connect(site.port);
    let request = format!("{:a<32768}", "GET / HTTP/1.1\r\nCookie: ");
    reader.write_all(request.as_bytes()).unwrap();
    assert_eq!(Reply::read(reader).status, 431);
}

#[test]
fn a_link_works_with_what_a_chat_client_adds_to_it() {
    let (_story, site) = in_a_scene();
    for end in [".", ").", "%3E", "?utm_source=chat"] {
        assert_eq!(site.at(end), site.at(""), "{end}");
    }
    assert_eq!(site.at("/story.md.").status, 200);
    assert_eq!(site.at("/").headers["location"], site.page.replace("/t/", "../"));
}

#[test]
fn a_revoked_link_is_as_if_it_had_never_been() {
    let (story, site) = in_a_scene();
    let ends = ["", "/story.epub", "/changes"];
    assert_eq!(ends.map(|end| site.at(end).status), [200; 3]);
    story.play("bo: !export off");
    ends.iter().for_each(|end| assert_eq!(site.at(end), site.get("/"), "{end}"));
    let new = site.get(&story.link());
    assert!(new.text().contains("Anybody there?") && !new.text().contains(&site.page[3..]));
    assert_eq!(site.at("").status, 404);
}

#[test]
fn nothing_can_be_changed_through_the_page() {
    let (story, site) = in_a_scene();
    let rows = || story.store().dump().unwrap();
    let before = rows();
    for method in ["POST", "PUT", "DELETE"] {
        assert_eq!(Reply::read(http::ask(site.port, method, &site.page, "")).status, 405);
    }
    assert_eq!(site.at("").status, 200);
    assert_eq!(rows(), before);
}

#[test]
fn a_reader_is_sent_only_what_has_changed() {
    let (story, site) = in_a_scene();
    for number in 0..250 {
        story.play(&format!("bo: Line {number}."));
    }
    let version = site.version();
    assert_eq!(site.changes(&version).status, 204);
    story.play("bo: The latest.");
    let changes = site.changes(&version);
    assert!(changes.text().contains("The latest.") && !changes.text().contains("Line 150."));
    assert!(site.changes("unknown").text().contains("Line 150."));
}

#[test]
fn a_story_too_long_to_keep_in_memory_is_served_whole_and_leaves_no_file() {
    let (story, site) = in_a_scene();
    let files = || std::fs::read_dir(story.file(".")).unwrap().count();
    let before = files();
    for number in 0..150 {
        story.play(&format!("bo: Line {number}. {}", "Rain & wind. ".repeat(200)));
    }
    let version = site.version();
    story.play("bo: The latest.");
    for format in Format::ALL {
        assert_eq!(site.at(&format!("/story.{}", format.extension())).body, story.book(format));
    }
    let (page, changes) = (site.at(""), site.changes(&version));
    assert_eq!(page.text().matches("Rain &#38; wind.").count(), 150 * 200);
    assert!(changes.text().contains("The latest.") && !changes.text().contains("Line 50."));
    assert!(changes.text().split("<hr>").all(|piece| page.text().contains(piece)));
    assert_eq!(files(), before);
}

#[test]
fn readers_who_stall_hold_up_no_move_and_no_erasing() {
    let (story, site) = in_a_scene();
    // More than the sockets' buffers hold: each `<` is five bytes on the page.
    for _ in 0..150 {
        story.play(&format!("bo: a{}", "<".repeat(9_000)));
    }
    let mut stalled: Vec<_> = (0..8).map(|_| http::ask(site.port, "GET", &site.page, "")).collect();
    stalled.iter().for_each(|reader| assert_eq!(reader.peek(&mut [0]).unwrap(), 1));
    story.play("bo: Still here.");
    story.play("ana (private): !forget\nana (private): !forget yes");
    let log = std::fs::metadata(story.file("story.db-wal")).unwrap();
    assert_eq!(log.len(), 0, "an open read has kept an erased Secret in the log");
    assert!(site.at("").text().contains("Still here."));
    assert!(Reply::read(stalled.remove(0)).text().ends_with("</html>\n"));
}

#[test]
fn readers_past_the_limit_wait_their_turn() {
    let (story, site) = in_a_scene();
    let mut silent: Vec<_> = (0..256).map(|_| http::connect(site.port)).collect();
    let mut next = http::ask(site.port, "GET", &site.page, "");
    story.play("bo: Still here.");
    next.set_nonblocking(true).unwrap();
    assert_eq!(next.read(&mut [0]).unwrap_err().kind(), ErrorKind::WouldBlock);
    next.set_nonblocking(false).unwrap();
    silent.pop();
    assert!(Reply::read(next).text().contains("Still here."));
}
