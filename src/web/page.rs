//! The page: the book, with the table as it stands and the downloads.

use askama::Template;
use axum::response::Html;
use greenroom_port::{Message, Span};

use crate::book::html::{self, Colophon, Contents, Figure, Markup, TitlePage};
use crate::book::picture::{Drawing, Picture};
use crate::book::{Book, Format, clean};
use crate::table::Overview;

pub const STYLE: &str = include_str!("templates/page.css");
pub const SCRIPT: &str = include_str!("templates/page.js");
pub const FOOT: &str = "</main>\n</body>\n</html>\n";

/// What comes before the pieces.
#[derive(Template)]
#[template(path = "head.html")]
pub struct Head<'a> {
    pub title: &'a str,
    pub token: &'a str,
    pub version: &'a str,
}

#[derive(Template)]
#[template(path = "shortcuts.html")]
struct Shortcuts {
    over: bool,
}

#[derive(Template)]
#[template(path = "table.html")]
struct Table<'a> {
    overview: &'a Overview,
    tracks: Vec<Figure<'a>>,
    token: &'a str,
}

#[derive(Template)]
#[template(path = "message.html")]
struct Spans<'a>(&'a Message);

/// All that a move can change, in order. Each piece is one element.
pub fn pieces<'a>(
    book: &'a Book,
    overview: &'a Overview,
    token: &'a str,
) -> impl Iterator<Item = String> {
    let cover = &book.cover;
    // A track tells how things stand now, so it goes beside the story rather than after it.
    let is_track = |picture: &&Picture| matches!(picture.drawing, Drawing::Tracks(_));
    let (tracks, others): (Vec<_>, Vec<_>) = book.pictures.iter().partition(is_track);
    let tracks = tracks.into_iter().map(|picture| Figure { book, picture, anchor: None }).collect();

    let mut leaves = html::story(book);
    let in_story = leaves.len();
    leaves.extend(html::appendices(book, others.into_iter()));
    let mut pieces: Vec<Markup> = vec![
        Box::new(format!("{}{}", TitlePage { cover }, Shortcuts { over: cover.over })),
        if leaves.len() > 1 { Box::new(Contents::of(&leaves, false)) } else { Box::new("") },
    ];
    let appendices = leaves.split_off(in_story);
    pieces.extend(leaves.into_iter().flat_map(|leaf| leaf.pieces));
    pieces.push(Box::new(Table { overview, tracks, token }));
    pieces.extend(appendices.into_iter().flat_map(|leaf| leaf.pieces));
    pieces.push(Box::new(Colophon { cover }));
    let form = book.form.name();
    pieces.into_iter().map(move |piece| format!("<div class=\"{form}\">{piece}</div>"))
}

/// A page with one sentence of ours on it.
pub fn notice(sentence: &'static str) -> Html<String> {
    Html(format!(include_str!("templates/notice.html"), sentence = sentence))
}

fn tidied(span: &Span) -> String {
    span.text().chars().filter_map(clean::tidy).collect()
}
