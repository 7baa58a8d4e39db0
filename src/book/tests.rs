use std::io::{Cursor, Read};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::{Value, json};

use super::{Binder, Book, Cover, Format, escape, prose};
use crate::games::kit::{Chart, Entry, Seat};

fn bound(players: &[&str], entries: impl IntoIterator<Item = Entry>) -> Book {
    let cover = Cover {
        game: "game",
        title: "A Game",
        blurb: "a story in turns",
        designer: "Someone",
        date: jiff::civil::date(2026, 3, 4),
        players: players.iter().map(|name| name.to_string()).collect(),
        over: true,
    };
    let mut binder = Binder::new(cover, &[]);
    (0..).zip(entries).for_each(|(number, entry)| binder.add(number, entry));
    binder.finish()
}

fn model(entries: impl IntoIterator<Item = Entry>) -> Value {
    serde_json::to_value(bound(&["Ana", "Bo"], entries)).unwrap()
}

fn text_of(book: &Book, format: Format) -> String {
    String::from_utf8(book.render(format).unwrap()).unwrap()
}

fn unzipped(book: &Book) -> Vec<(String, String)> {
    let mut zip = zip::ZipArchive::new(Cursor::new(book.render(Format::Epub).unwrap())).unwrap();
    let file = |at| {
        let (mut file, mut text) = (zip.by_index(at).ok()?, String::new());
        file.read_to_string(&mut text).unwrap();
        Some((file.name().to_owned(), text))
    };
    (0..).map_while(file).collect()
}

fn section(label: &str) -> Entry {
    Entry::Section { label: label.into(), title: String::new() }
}

fn fact(label: &str, text: &str, sole: bool) -> Entry {
    Entry::Fact { label: label.into(), text: text.into(), sole }
}

fn speech(speaker: &str, text: &str) -> Entry {
    Entry::Speech { speaker: speaker.into(), text: text.into() }
}

fn mark(row: &str, chart: Chart) -> Entry {
    Entry::Mark { title: "Picture".into(), row: row.into(), chart }
}

/// Every kind of entry, with `typed` wherever a player's text can be.
fn book_of(typed: &str) -> Book {
    let text = || typed.to_owned();
    let marked = |title: &str, chart| Entry::Mark { title: title.into(), row: text(), chart };
    let entries = [
        fact("One", typed, true),
        fact(typed, typed, false),
        fact(typed, typed, false),
        Entry::Cast { player: Seat(0), name: text(), role: text() },
        Entry::Section { label: "Part 1".into(), title: text() },
        speech(typed, typed),
        speech(typed, typed),
        Entry::Action { actor: text(), text: text() },
        Entry::Narration { text: text() },
        Entry::Direction { text: text() },
        Entry::Roll { die: 3, text: text() },
        Entry::Prose { author: Seat(0), text: text() },
        fact(typed, typed, false),
        marked("Tracks", Chart::Track { level: 2, of: 6 }),
        marked("Grid", Chart::Cell { player: Seat(0), text: text() }),
        marked("Strands", Chart::Strand { id: 1, text: text() }),
        marked("Strands", Chart::StrandEnds { id: 1, note: text() }),
        Entry::Close { label: "Cut".into() },
        Entry::Remark { player: Seat(0), text: text() },
    ];
    bound(&[typed], entries)
}

/// The structure that a renderer with every extension finds in `markdown`, and its words.
fn parsed(markdown: &str) -> (Vec<String>, String) {
    let (mut structure, mut words) = (Vec::new(), String::new());
    for event in Parser::new_ext(markdown, Options::all() - Options::ENABLE_SMART_PUNCTUATION) {
        match event {
            Event::Text(text) => words.push_str(&text),
            Event::End(_) | Event::HardBreak | Event::Start(Tag::Paragraph) => {}
            other => structure.push(format!("{other:?}")),
        }
    }
    (structure, words)
}

fn tags(markup: &str) -> Vec<&str> {
    markup.split('<').skip(1).map(|tag| tag.split_once('>').unwrap().0).collect()
}

const MARKUP: [&str; 14] = [
    "<script>alert(1)</script>",
    "\"><img src=x onerror='alert(1)'>",
    "[here](javascript:alert(1))",
    "![x](https://example.org/x.png)",
    "<https://example.org> &amp; &#60; ]]>",
    "[x]: https://example.org",
    "# a | b {#c} #",
    "> 1. `code` ~~gone~~ $x$ ^up^",
    "- dash",
    "12) twelve",
    "=1+1 {0} %s {{ x }}",
    "```",
    ": term",
    "back\\slash\\",
];

#[test]
fn players_markup_changes_the_structure_of_no_format() {
    let plain = book_of("word");
    let (plain_html, plain_epub) = (text_of(&plain, Format::Html), unzipped(&plain));
    for typed in MARKUP {
        let book = book_of(typed);
        let (structure, words) = parsed(&text_of(&book, Format::Markdown));
        let (plain_structure, plain_words) = parsed(&text_of(&plain, Format::Markdown));
        assert_eq!(structure, plain_structure, "{typed}");
        let expected = plain_words.replace("word", typed).replace("WORD", &typed.to_uppercase());
        assert_eq!(words, expected);
        assert_eq!(tags(&text_of(&book, Format::Html)), tags(&plain_html), "{typed}");
        for ((_, file), (_, plain_file)) in unzipped(&book).iter().zip(&plain_epub) {
            assert_eq!(tags(file), tags(plain_file), "{typed}");
        }
        let json: Value = serde_json::from_str(&text_of(&book, Format::Json)).unwrap();
        assert_eq!(json["sections"][0]["blocks"][0]["text"], typed);
    }
}

#[test]
fn characters_that_xml_forbids_are_dropped() {
    let (typed, clean) = (book_of("a\0\u{1}\u{1b}\u{9f}\u{ffff}\u{202e}b"), book_of("ab"));
    for format in Format::ALL {
        assert_eq!(typed.render(format).unwrap(), clean.render(format).unwrap(), "{format}");
    }
}

#[test]
fn a_line_break_starts_no_markdown_block() {
    let structure = |typed| parsed(&text_of(&book_of(typed), Format::Markdown)).0;
    assert_eq!(structure("a\r\n\n    b\n===\n---\n+ c\u{2028}1. d"), structure("word"));
}

#[test]
fn a_chapter_keeps_its_emphasis_and_paragraphs_and_nothing_else() {
    let text = "*One* **two** _three_ 2 \\* 2\n  [a](b)\n\n\n* * *\n\n* item *four*\n# five";
    let book = bound(&["Ana"], [section("1"), Entry::Prose { author: Seat(0), text: text.into() }]);
    let expected = "<p dir=\"auto\"><em>One</em> <strong>two</strong> <em>three</em> 2 * 2\n[a](b)</p>\n\
         <p class=\"ornament\" dir=\"auto\">* * *</p>\n\
         <p dir=\"auto\">* item <em>four</em>\n# five</p>";
    assert!(text_of(&book, Format::Html).contains(expected));
}

#[test]
fn facts_head_a_section_until_its_text_begins() {
    let book = model([
        fact("Town", "a port", true),
        fact("Rumour", "one", false),
        fact("Town", "a mine", true),
        fact("Rumour", "two", false),
        section("Scene 1"),
        fact("Mood", "grim", true),
        speech("Pike", "Well."),
        fact("Change", "first", true),
        fact("Change", "second", true),
    ]);
    assert_eq!(
        book["programme"]["facts"],
        json!([{"label": "Town", "texts": ["a mine"]}, {"label": "Rumour", "texts": ["one", "two"]}])
    );
    assert_eq!(book["sections"][0]["facts"], json!([{"label": "Mood", "texts": ["grim"]}]));
    let notes = &book["sections"][0]["blocks"].as_array().unwrap()[1..];
    assert_eq!(notes, [json!({"kind": "note", "label": "Change", "text": "second"})]);
}

#[test]
fn only_a_play_has_a_cast_for_each_section() {
    let cast = Entry::Cast { player: Seat(1), name: "Pike".into(), role: "vet".into() };
    let roles = json!([{"name": "Pike", "role": "vet", "player": "Bo"}]);
    let screenplay = model([section("Scene 1"), cast.clone()]);
    assert_eq!(screenplay["form"], "screenplay");
    assert_eq!(screenplay["programme"]["cast"], roles);
    let play = model([
        section("Act 1"),
        mark("", Chart::Cell { player: Seat(1), text: "Lead".into() }),
        cast,
    ]);
    assert_eq!(play["form"], "play");
    assert_eq!(play["pictures"][0]["rows"][0]["name"], "Bo");
    assert_eq!(play["sections"][0]["cast"], roles);
}

#[test]
fn a_strand_is_followed_from_section_to_section() {
    let book = model([
        section("1"),
        mark("Ann", Chart::Strand { id: 7, text: "owes".into() }),
        mark("Ann", Chart::StrandEnds { id: 8, note: "never began".into() }),
        section("2"),
        mark("Ann", Chart::Strand { id: 7, text: "owes more".into() }),
        section("3"),
        mark("Ann", Chart::StrandEnds { id: 7, note: "paid".into() }),
    ]);
    let steps = json!([
        {"section": 1, "change": "revealed", "text": "owes"},
        {"section": 2, "change": "revised", "text": "owes more"},
        {"section": 3, "change": "resolved", "text": "paid"},
    ]);
    assert_eq!(
        book["pictures"][0]["rows"],
        json!([{"name": "Ann", "strands": [{"steps": steps}]}])
    );
}

#[test]
fn a_long_section_takes_several_files_of_an_epub_and_loses_no_line() {
    let lines = (0..2_500).map(|number| speech("Pike", &format!("line {number}.")));
    let files = unzipped(&bound(&["Ana"], [section("Scene 1")].into_iter().chain(lines)));
    let counts: Vec<_> = files.iter().map(|(_, text)| text.matches(">line ").count()).collect();
    assert!(counts.ends_with(&[0, 1_000, 1_000, 500, 0]), "{counts:?}");
    assert_eq!(files[0], ("mimetype".into(), "application/epub+zip".into()));
}

#[test]
fn formats_are_named_as_people_type_them() {
    for (typed, format) in
        [("MarkDown", Format::Markdown), (".md", Format::Markdown), (" EPUB ", Format::Epub)]
    {
        assert_eq!(typed.parse(), Ok(format));
    }
    assert!("pdf".parse::<Format>().is_err());
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2_000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn escaped_text_reads_back_as_itself(typed in "[ -/:-@\\[-`{-~a1é]{0,12}") {
        let typed = typed.trim();
        prop_assert_eq!(parsed(&escape::literal(typed)), (Vec::new(), typed.to_owned()));
    }

    #[test]
    fn prose_loses_nothing_but_marks_of_emphasis(typed in "[-*_\\\\ \n`<>#a1.]{0,16}") {
        let paragraphs = prose::paragraphs(&typed);
        for paragraph in &paragraphs {
            let structure = parsed(&paragraph.markdown).0;
            let is_emphasis = |tag: &String| tag == "Start(Emphasis)" || tag == "Start(Strong)";
            prop_assert!(structure.iter().all(is_emphasis), "{structure:?}");
        }
        let runs = paragraphs.iter().flat_map(|paragraph| &paragraph.runs);
        let shown: String = runs.map(|run| run.text.as_str()).collect();
        let letters = |text: &str| text.replace(['*', '_', '\\', ' ', '\n'], "");
        prop_assert_eq!(letters(&shown), letters(&typed));
    }
}
