//! One version of a page, in pieces, and what a reader of an earlier version lacks.

use std::io::{self, Write};
use std::ops::Range;

use sha2::{Digest, Sha256};

/// A reader who is further behind is sent every piece.
const MOST_VERSIONS: usize = 64;

pub struct Issue {
    pieces: Vec<Piece>,
    /// This one, then those before it.
    versions: Vec<String>,
}

struct Piece {
    span: Range<usize>,
    digest: [u8; 32],
    /// How many earlier versions in a row had it, in this place.
    age: usize,
}

impl Issue {
    /// Writes the markup to `out`, and keeps none of it.
    pub fn set(
        texts: impl Iterator<Item = String>,
        before: Option<&Self>,
        out: &mut impl Write,
    ) -> io::Result<Self> {
        let (mut pieces, mut whole, mut end) = (Vec::new(), Sha256::new(), 0);
        for (place, text) in texts.enumerate() {
            out.write_all(text.as_bytes())?;
            let digest = Sha256::digest(&text).into();
            let earlier = before.and_then(|before| before.pieces.get(place));
            let age = earlier.filter(|piece| piece.digest == digest).map_or(0, |same| same.age + 1);
            pieces.push(Piece { span: end..end + text.len(), digest, age });
            whole.update(digest);
            end += text.len();
        }
        // Not the table's revision, which would tell of moves made in private.
        let version = format!("{:.20x}", whole.finalize());
        let earlier = before.iter().flat_map(|before| before.versions.iter().cloned());
        let versions = std::iter::once(version).chain(earlier).take(MOST_VERSIONS).collect();
        Ok(Self { pieces, versions })
    }

    pub fn version(&self) -> &str {
        &self.versions[0]
    }

    /// Where each piece lies in the markup, unless `version` had it too.
    pub fn since(&self, version: &str) -> impl Iterator<Item = Option<Range<usize>>> {
        let behind = self.versions.iter().position(|known| known == version);
        let is_new = move |piece: &Piece| behind.is_none_or(|behind| piece.age < behind);
        self.pieces.iter().map(move |piece| is_new(piece).then(|| piece.span.clone()))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 64,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn a_reader_of_any_earlier_version_ends_with_the_latest(
            pages in prop::collection::vec(prop::collection::vec("[ab]", 0..5), 1..80)
        ) {
            let (mut latest, mut versions) = (None, Vec::new());
            for page in &pages {
                let issue = Issue::set(page.iter().cloned(), latest.as_ref(), &mut io::sink());
                versions.push(latest.insert(issue.unwrap()).version().to_owned());
            }
            let (latest, markup) = (latest.unwrap(), pages.last().unwrap().concat());
            for (had, version) in pages.iter().zip(versions) {
                let parts = latest.since(&version).enumerate();
                let has = parts.map(|(at, span)| span.map_or_else(|| &*had[at], |span| &markup[span]));
                prop_assert_eq!(&has.collect::<String>(), &markup);
            }
        }
    }
}
