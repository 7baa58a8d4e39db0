//! Sets stories for readers: one at a time, and only when the table has changed.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::issue::Issue;
use super::page;
use super::sheet::Sheet;
use super::shelf::Shelf;
use crate::book::{Book, Format};
use crate::store::{self, Store, TableId};
use crate::table;

const SHELF_BYTES: u32 = 16 << 20;

pub struct Press {
    /// For look-ups, which must not wait behind a long story.
    index: Mutex<Store>,
    /// Whoever holds it may set a story. Turns go in order of arrival.
    reader: Arc<tokio::sync::Mutex<Store>>,
    shelf: Mutex<Shelf<Order, (u64, Arc<Print>)>>,
    /// For long sheets. The database's is private, and on a real disk.
    folder: PathBuf,
    prefix: String,
}

#[derive(Clone, PartialEq)]
struct Order {
    token: String,
    /// `None` for the page.
    format: Option<Format>,
}

pub struct Print {
    pub form: Form,
    pub sheet: Arc<Sheet>,
}

pub enum Form {
    Page { title: String, issue: Issue },
    File { name: String, format: Format },
}

pub enum Failure {
    NoSuchPage,
    /// Slow readers hold all the room that the pages may use.
    Busy,
    Fault(anyhow::Error),
}

impl<E: Into<anyhow::Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Fault(error.into())
    }
}

impl Press {
    pub fn open(database: &Path, prefix: &str) -> store::Result<Self> {
        Ok(Self {
            index: Mutex::new(Store::open_read_only(database)?),
            reader: Arc::new(Store::open_read_only(database)?.into()),
            shelf: Mutex::new(Shelf::of_bytes(SHELF_BYTES)),
            folder: database.with_file_name("."),
            prefix: prefix.to_owned(),
        })
    }

    /// The page, or with a `format` the file. It is never older than the request.
    pub async fn print(
        self: Arc<Self>,
        token: &str,
        format: Option<Format>,
    ) -> Result<Arc<Print>, Failure> {
        let (_, revision) = look_up(&lock(&self.index), token)?;
        let order = Order { token: token.to_owned(), format };
        if let Some(print) = self.shelved(&order, revision) {
            return Ok(print);
        }
        let store = self.reader.clone().lock_owned().await;
        // Readers who waited together share the work of the first.
        if let Some(print) = self.shelved(&order, revision) {
            return Ok(print);
        }
        tokio::task::spawn_blocking(move || self.set(&store, order)).await?
    }

    /// What was set at this revision or later.
    fn shelved(&self, order: &Order, least: u64) -> Option<Arc<Print>> {
        let mut shelf = lock(&self.shelf);
        let (revision, print) = shelf.take(order)?;
        shelf.put(order.clone(), (revision, print.clone()));
        (revision >= least).then_some(print)
    }

    fn set(&self, store: &Store, order: Order) -> Result<Arc<Print>, Failure> {
        let (revision, overview, book) = store.at_one_moment(|| {
            let (table, revision) = look_up(store, &order.token)?;
            let overview = table::overview(store, table, &self.prefix)?;
            let overview = overview.ok_or(Failure::NoSuchPage)?;
            let book = Book::of(store, table, &overview)?;
            Ok::<_, Failure>((revision, overview, book))
        })?;
        let before = lock(&self.shelf).take(&order).map(|(_, print)| print);
        let mut proof = Sheet::begin(&self.folder);
        let form = match order.format {
            Some(format) => {
                book.write(format, &mut proof)?;
                Form::File { name: book.file_name(format), format }
            }
            None => {
                let pieces = page::pieces(&book, &overview, &order.token);
                let issue =
                    Issue::set(pieces, before.as_deref().and_then(Print::issue), &mut proof);
                Form::Page { title: book.cover.heading(), issue: issue? }
            }
        };
        drop(before);
        let sheet =
            Sheet::finish(proof, |size| lock(&self.shelf).reserve(size).ok_or(Failure::Busy))?;
        let print = Arc::new(Print { form, sheet });
        lock(&self.shelf).put(order, (revision, print.clone()));
        Ok(print)
    }
}

impl Print {
    pub fn issue(&self) -> Option<&Issue> {
        match &self.form {
            Form::Page { issue, .. } => Some(issue),
            Form::File { .. } => None,
        }
    }
}

/// The table that has this link now, and its revision.
fn look_up(store: &Store, token: &str) -> Result<(TableId, u64), Failure> {
    let table = store.table_with_page(token)?.ok_or(Failure::NoSuchPage)?;
    Ok((table, store.revision(table)?.ok_or(Failure::NoSuchPage)?))
}

/// A panic leaves neither a connection nor the shelf half changed.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
