//! A book as EPUB 3. The same story always gives the same bytes.

use std::io::{Seek, Write};

use askama::Template;
use sha2::{Digest, Sha256};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, ZipWriter};

use super::Format;
use super::html::{self, Colophon, Contents, Heading, Leaf, Markup, TitlePage};
use super::model::Book;

/// E-readers open a file whole, so a long section takes several.
const PIECES_A_FILE: usize = 10;

#[derive(Template)]
#[template(path = "epub_page.xml")]
struct Page<'a> {
    book: &'a Book,
    name: String,
    title: &'a str,
    pieces: &'a [Markup<'a>],
}

#[derive(Template)]
#[template(path = "epub_package.xml")]
struct Package<'a> {
    book: &'a Book,
    /// Made from the text, so that a library takes a longer story for a new book.
    identifier: String,
    /// Each page's name, and what must be declared of it.
    pages: Vec<(String, Option<&'static str>)>,
}

pub fn write(book: &Book, out: impl Write + Seek) -> anyhow::Result<()> {
    let (leaves, cover) = (html::leaves(book), &book.cover);
    let front: [Markup; 2] = [Box::new(TitlePage { cover }), Box::new(Colophon { cover })];
    let contents: [Markup; 1] = [Box::new(Contents::of(&leaves, true))];
    let mut pages = vec![
        Page { book, name: "cover".into(), title: cover.title, pieces: &front },
        Page { book, name: "contents".into(), title: "Contents", pieces: &contents },
    ];
    pages.extend(leaves.iter().flat_map(|leaf| paginate(book, leaf)));

    let mut zip = ZipWriter::new(out);
    let packed = SimpleFileOptions::default().last_modified_time(DateTime::default());
    let mut add = |name: &str, options: SimpleFileOptions, text: &str| -> anyhow::Result<()> {
        zip.start_file(name, options)?;
        Ok(zip.write_all(text.as_bytes())?)
    };
    // Readers know an EPUB by this file, which must come first and uncompressed.
    add("mimetype", packed.compression_method(CompressionMethod::Stored), Format::Epub.mime())?;
    add("META-INF/container.xml", packed, include_str!("templates/epub_container.xml"))?;
    add("book/type.css", packed, html::TYPE)?;
    let (mut hash, mut declared) = (Sha256::new(), Vec::new());
    for page in pages {
        let text = page.render()?;
        add(&format!("book/{}.xhtml", page.name), packed, &text)?;
        hash.update(&text);
        declared.push((page.name, property(&text)));
    }
    let identifier = format!("greenroom:{:.32x}", hash.finalize());
    add("book/package.opf", packed, &Package { book, identifier, pages: declared }.render()?)?;
    Ok(zip.finish().map(drop)?)
}

fn paginate<'a>(book: &'a Book, leaf: &'a Leaf) -> impl Iterator<Item = Page<'a>> {
    let Heading { anchor, label, .. } = &leaf.heading;
    leaf.pieces.chunks(PIECES_A_FILE).enumerate().map(move |(place, pieces)| {
        let name = if place == 0 { anchor.clone() } else { format!("{anchor}-{place}") };
        Page { book, name, title: label, pieces }
    })
}

/// Players' `<` is escaped, so any tag is ours.
fn property(page: &str) -> Option<&'static str> {
    let properties = [("<nav", "nav"), ("<svg", "svg")];
    properties.into_iter().find(|(tag, _)| page.contains(tag)).map(|(_, property)| property)
}
