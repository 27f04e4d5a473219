//! Results kept between runs: one small file each, named by a hash of everything that the result depends on.

use std::path::PathBuf;
use std::{fs, io};

use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

/// Raise this when a kept value changes its shape or its meaning, as it does when a probe's flags change.
const FORMAT_VERSION: u32 = 1;

#[derive(Clone, Debug)]
pub struct Key(Sha256);

impl Key {
    pub fn new(kind: &str) -> Self {
        Self(Sha256::new()).with(kind)
    }

    pub fn with(mut self, part: impl AsRef<[u8]>) -> Self {
        // The length keeps ("ab", "c") apart from ("a", "bc").
        self.0.update((part.as_ref().len() as u64).to_le_bytes());
        self.0.update(part);
        self
    }
}

pub(super) struct Kept {
    pub folder: PathBuf,
    /// The program's version and routing.
    pub origin: String,
}

impl Kept {
    /// A damaged or half-written file is a miss.
    pub fn get<T: DeserializeOwned>(&self, key: &Key) -> Option<T> {
        serde_json::from_slice(&fs::read(self.path(key)).ok()?).ok()
    }

    pub fn put(&self, key: &Key, value: &impl Serialize) -> io::Result<()> {
        let path = self.path(key);
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(path, serde_json::to_vec(value)?)
    }

    fn path(&self, key: &Key) -> PathBuf {
        let hash = key.clone().with(&self.origin).0.finalize();
        self.folder.join(format!("v{FORMAT_VERSION}")).join(format!("{hash:x}.json"))
    }
}
