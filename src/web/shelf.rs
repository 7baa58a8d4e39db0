//! Keeps what has been set, for the next reader. Its room also counts what slow readers still hold.

use std::collections::VecDeque;
use std::sync::Arc;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

const MOST_ITEMS: usize = 1024;

pub struct Shelf<K, V> {
    /// The one that was wanted longest ago is first.
    items: VecDeque<(K, V)>,
    room: Arc<Semaphore>,
    size: u32,
}

/// Some of a shelf's room, until it is dropped.
pub type Space = OwnedSemaphorePermit;

impl<K: PartialEq, V> Shelf<K, V> {
    pub fn of_bytes(size: u32) -> Self {
        Self { items: VecDeque::new(), room: Arc::new(Semaphore::new(size as usize)), size }
    }

    pub fn take(&mut self, key: &K) -> Option<V> {
        let at = self.items.iter().rposition(|(known, _)| known == key)?;
        self.items.remove(at).map(|(_, value)| value)
    }

    pub fn put(&mut self, key: K, value: V) {
        self.take(&key);
        if self.items.len() == MOST_ITEMS {
            self.items.pop_front();
        }
        self.items.push_back((key, value));
    }

    /// Throws out old items to make room. What is larger than the whole shelf must have it to
    /// itself. `None` if readers hold too much.
    pub fn reserve(&mut self, bytes: usize) -> Option<Space> {
        let share = bytes.min(self.size as usize) as u32;
        loop {
            if let Ok(space) = self.room.clone().try_acquire_many_owned(share) {
                return Some(space);
            }
            self.items.pop_front()?;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oldest_item_makes_room() {
        let mut shelf = Shelf::of_bytes(10);
        for key in ["a", "b", "c"] {
            let space = shelf.reserve(4).unwrap();
            shelf.put(key, space);
        }
        assert_eq!(["a", "b", "c"].map(|key| shelf.take(&key).is_some()), [false, true, true]);
    }

    #[test]
    fn what_a_reader_holds_counts_until_they_let_go() {
        let mut shelf = Shelf::<(), Space>::of_bytes(10);
        let held = shelf.reserve(8).unwrap();
        assert!(shelf.reserve(3).is_none());
        assert!(shelf.reserve(2).is_some());
        drop(held);
        assert!(shelf.reserve(50).is_some());
    }
}
