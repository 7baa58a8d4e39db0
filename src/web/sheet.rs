//! A page or book that has been set. A long one waits in a nameless file, and not in memory.

use std::io::{self, BufWriter, Seek};
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::sync::Arc;

use axum::body::Bytes;
use tempfile::{SpooledData, SpooledTempFile};

use super::shelf::Space;

const LONGEST_IN_MEMORY: usize = 256 << 10;
/// So many bytes in a file take the shelf space of one in memory.
const FILE_DISCOUNT: usize = 16;
/// What a reader is given at a time.
const CHUNK: usize = 32 << 10;

/// A sheet that is being written.
pub type Proof = BufWriter<SpooledTempFile>;

pub struct Sheet {
    text: SpooledData,
    length: usize,
    _space: Space,
}

/// Some of an answer's body.
pub enum Part {
    Words(Bytes),
    Of(Arc<Sheet>, Range<usize>),
}

impl Sheet {
    pub fn begin(folder: &Path) -> Proof {
        BufWriter::with_capacity(CHUNK, SpooledTempFile::new_in(LONGEST_IN_MEMORY, folder))
    }

    /// `reserve` is asked for the shelf space that it takes.
    pub fn finish<E: From<io::Error>>(
        proof: Proof,
        reserve: impl FnOnce(usize) -> Result<Space, E>,
    ) -> Result<Arc<Self>, E> {
        let mut text = proof.into_inner().map_err(io::Error::from)?;
        let length = text.seek(io::SeekFrom::End(0))? as usize;
        let mut text = text.into_inner();
        if let SpooledData::InMemory(bytes) = &mut text {
            // The shelf counts only its length.
            bytes.get_mut().shrink_to_fit();
        }
        let _space = reserve(length.min(LONGEST_IN_MEMORY).max(length / FILE_DISCOUNT))?;
        Ok(Arc::new(Self { text, length, _space }))
    }

    pub fn whole(self: &Arc<Self>) -> Part {
        Part::Of(self.clone(), 0..self.length)
    }

    fn read(&self, span: Range<usize>) -> io::Result<Bytes> {
        match &self.text {
            SpooledData::InMemory(bytes) => Ok(Bytes::copy_from_slice(&bytes.get_ref()[span])),
            SpooledData::OnDisk(file) => {
                let mut bytes = vec![0; span.len()];
                file.read_exact_at(&mut bytes, span.start as u64).map(|()| bytes.into())
            }
        }
    }
}

impl Part {
    pub fn length(&self) -> usize {
        match self {
            Self::Words(bytes) => bytes.len(),
            Self::Of(_, span) => span.len(),
        }
    }

    /// Each is read only when it is asked for.
    pub fn chunks(self) -> impl Iterator<Item = io::Result<Bytes>> {
        let length = self.length();
        (0..length).step_by(CHUNK).map(move |start| {
            let end = length.min(start + CHUNK);
            match &self {
                Self::Words(bytes) => Ok(bytes.slice(start..end)),
                Self::Of(sheet, span) => sheet.read(span.start + start..span.start + end),
            }
        })
    }
}

pub fn words(text: impl Into<Bytes>) -> Part {
    Part::Words(text.into())
}
