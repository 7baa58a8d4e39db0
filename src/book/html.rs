//! A book as markup that is both HTML and XHTML. The file, the EPUB and the web page share it.

use std::collections::HashMap;
use std::fmt::Display;
use std::io::{self, Write};
use std::iter;

use askama::Template;

use super::model::{Block, Book, Cover, Form, Passage, Section};
use super::picture::{Change, Drawing, GridRow, Picture, Strand};

/// The type, for every reader.
pub const TYPE: &str = include_str!("templates/type.css");
/// The colours, and the layout of screen and paper, for browsers.
pub const LAYOUT: &str = include_str!("templates/layout.css");

/// A new line changes only the last piece of its section, so this is the most that is sent again.
const BLOCKS_A_PIECE: usize = 100;

/// Markup that is whole in itself. It is not made until it is written out.
pub type Markup<'a> = Box<dyn Display + 'a>;

/// What has a line in the contents: the programme, a section, the reviews or an appendix.
pub struct Leaf<'a> {
    pub heading: Heading<'a>,
    pub pieces: Vec<Markup<'a>>,
}

#[derive(Clone, Default)]
pub struct Heading<'a> {
    pub anchor: String,
    pub label: &'a str,
    pub title: &'a str,
    pub author: Option<&'a str>,
}

/// One self-contained file.
pub fn write(book: &Book, out: &mut dyn Write) -> io::Result<()> {
    let leaves = leaves(book);
    let cover = &book.cover;
    let (title_page, colophon) = (TitlePage { cover }, Colophon { cover });
    let contents = Contents::of(&leaves, false);
    File { book, title_page, contents, leaves: &leaves, colophon }.write_into(out)
}

pub fn leaves(book: &Book) -> Vec<Leaf<'_>> {
    story(book).into_iter().chain(appendices(book, book.pictures.iter())).collect()
}

/// The programme, the sections and the reviews.
pub fn story(book: &Book) -> Vec<Leaf<'_>> {
    let mut leaves = Vec::new();
    leaves.extend(unnumbered(book.form, "programme", book.opening(), &book.programme));
    for (section, number) in book.sections.iter().zip(1..) {
        let Section { label, title, author, passage } = section;
        let (anchor, author) = (format!("s{number}"), author.as_deref());
        leaves.push(filled(
            Heading { anchor, label, title, author },
            book.form,
            "section",
            passage,
        ));
    }
    leaves.extend(unnumbered(book.form, "reviews", "Reviews", &book.reviews));
    leaves
}

pub fn appendices<'a>(
    book: &'a Book,
    pictures: impl Iterator<Item = &'a Picture>,
) -> impl Iterator<Item = Leaf<'a>> {
    pictures.zip(1..).map(move |(picture, number)| {
        let anchor = format!("appendix{number}");
        let figure = Figure { book, picture, anchor: Some(anchor.clone()) };
        let heading = Heading { anchor, label: "Appendix", title: &picture.title, author: None };
        Leaf { heading, pieces: vec![Box::new(figure)] }
    })
}

fn unnumbered<'a>(
    form: Form,
    anchor: &str,
    label: &'a str,
    passage: &'a Passage,
) -> Option<Leaf<'a>> {
    let heading = Heading { anchor: anchor.to_owned(), label, ..Heading::default() };
    (!passage.is_empty()).then(|| filled(heading, form, "matter", passage))
}

fn filled<'a>(heading: Heading<'a>, form: Form, class: &'a str, passage: &'a Passage) -> Leaf<'a> {
    let mut cued = passage.cued();
    let mut next_blocks = || cued.by_ref().take(BLOCKS_A_PIECE).collect::<Vec<_>>();
    let head = Some((heading.clone(), passage));
    let first = Piece { form, class, head, blocks: next_blocks() };
    let rest = iter::repeat_with(next_blocks).take_while(|blocks| !blocks.is_empty());
    let rest = rest.map(|blocks| Piece { form, class: "more", head: None, blocks });
    let pieces = iter::once(first).chain(rest).map(|piece| Box::new(piece) as Markup).collect();
    Leaf { heading, pieces }
}

#[derive(Template)]
#[template(path = "file.html")]
struct File<'a> {
    book: &'a Book,
    title_page: TitlePage<'a>,
    contents: Contents<'a>,
    leaves: &'a [Leaf<'a>],
    colophon: Colophon<'a>,
}

#[derive(Template)]
#[template(path = "cover.html")]
pub struct TitlePage<'a> {
    pub cover: &'a Cover,
}

#[derive(Template)]
#[template(ext = "html", source = r#"<footer class="colophon">{{ cover.credit() }}</footer>"#)]
pub struct Colophon<'a> {
    pub cover: &'a Cover,
}

#[derive(Template)]
#[template(path = "contents.html")]
pub struct Contents<'a> {
    headings: Vec<Heading<'a>>,
    /// Whether each leaf is a file of its own, as in an EPUB.
    in_files: bool,
}

impl<'a> Contents<'a> {
    pub fn of(leaves: &[Leaf<'a>], in_files: bool) -> Self {
        Self { headings: leaves.iter().map(|leaf| leaf.heading.clone()).collect(), in_files }
    }
}

#[derive(Template)]
#[template(path = "piece.html")]
struct Piece<'a> {
    form: Form,
    class: &'a str,
    head: Option<(Heading<'a>, &'a Passage)>,
    blocks: Vec<(&'a Block, bool)>,
}

#[derive(Template)]
#[template(path = "picture.html")]
pub struct Figure<'a> {
    pub book: &'a Book,
    pub picture: &'a Picture,
    pub anchor: Option<String>,
}

impl Figure<'_> {
    /// As many as type.css has.
    const TINTS: usize = 9;
    const MOST_TICKS: usize = 12;

    /// A colour for each text in a grid, so that the eye can follow it from column to column.
    fn tints(rows: &[GridRow]) -> HashMap<&str, usize> {
        let mut cells: Vec<_> = rows.iter().flat_map(|row| &row.cells).collect();
        cells.sort_by_key(|cell| cell.section);
        let mut tints = HashMap::new();
        for cell in cells {
            let next = tints.len() % Self::TINTS;
            tints.entry(cell.text.as_str()).or_insert(next);
        }
        tints
    }

    /// How far across the picture the middle of a section is.
    fn across(&self, section: &usize) -> String {
        let share = (*section as f64 - 0.5) / self.book.sections.len().max(1) as f64;
        format!("{:.1}%", 100.0 * share.clamp(0.02, 0.98))
    }

    /// A strand that is still open runs off the edge.
    fn end_of(&self, strand: &Strand) -> String {
        let end = strand.steps.last().filter(|step| step.change == Change::Resolved);
        end.map_or_else(|| "100%".to_owned(), |step| self.across(&step.section))
    }

    /// The sections that are numbered on the axis.
    fn ticks(&self) -> impl Iterator<Item = usize> {
        let sections = self.book.sections.len();
        let every = if sections > Self::MOST_TICKS { sections.div_ceil(5) } else { 1 };
        (1..=sections).step_by(every)
    }
}
