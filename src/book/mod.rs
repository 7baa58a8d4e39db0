//! A story as a book: entries are bound into one model, which each format sets in its own way.

mod bind;
pub(crate) mod clean;
mod epub;
mod escape;
mod format;
pub(crate) mod html;
mod markdown;
mod model;
pub(crate) mod picture;
mod prose;
mod read;
#[cfg(test)]
mod tests;

use std::io::{Cursor, Seek, Write};

use bind::Binder;
pub use format::{Format, UnknownFormat};
pub use model::{Book, Cover};
pub use read::{NoSuchTable, export};

impl Book {
    pub fn render(&self, format: Format) -> anyhow::Result<Vec<u8>> {
        let mut bytes = Cursor::new(Vec::new());
        self.write(format, &mut bytes).map(|()| bytes.into_inner())
    }

    /// Holds no more of the result than a piece at a time.
    pub fn write(&self, format: Format, out: &mut (impl Write + Seek)) -> anyhow::Result<()> {
        match format {
            Format::Markdown => markdown::write(self, out)?,
            Format::Html => html::write(self, out)?,
            Format::Epub => epub::write(self, out)?,
            Format::Json => {
                serde_json::to_writer_pretty(&mut *out, self)?;
                writeln!(out)?;
            }
        }
        Ok(())
    }

    /// "the-town-2027-01-02.epub".
    pub fn file_name(&self, format: Format) -> String {
        let words = self.cover.title.split(|letter: char| !letter.is_ascii_alphanumeric());
        let title = words.collect::<Vec<_>>().join("-").to_lowercase();
        format!("{title}-{}.{}", self.cover.date, format.extension())
    }
}
