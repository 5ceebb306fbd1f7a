//! `suite.lock`: what a suite was made from, and the hash of each of its files.

use std::collections::BTreeMap;
use std::path::Path;

use judge_generator::Sampler;
use serde::{Deserialize, Serialize};

use crate::config::toml_file;
use crate::diagnostic::Document;
use crate::error::Result;
use crate::text;

/// The file's name.
pub const LOCK: &str = "suite.lock";
const HEADING: &str =
    "# Written by `judge gen`. Commit it: with it, the suite regenerates to the same bytes.\n";

/// Hashes, by the name of what was hashed.
pub type Hashes = BTreeMap<String, String>;

/// The contents of `suite.lock`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lock {
    /// The version of the file's layout.
    pub version: u32,
    /// Decides every drawn test.
    pub seed: u64,
    /// The way of drawing.
    #[serde(with = "sampler_version")]
    pub sampler: Sampler,
    /// The format, the groups and the programs.
    pub sources: Hashes,
    /// The files that people wrote, by their paths in the problem's folder.
    pub kept: Hashes,
    /// The files that `gen` wrote, and may replace.
    pub written: Hashes,
}

impl Lock {
    /// The lock in this file, if there is one.
    pub fn read(path: &Path) -> Result<Option<Self>> {
        if !path.exists() {
            return Ok(None);
        }
        let lock = toml_file::parse(&Document::read(path)?).map_err(|mistake| {
            let help = mistake.help.clone();
            mistake
                .with_help(help.or_else(|| Some("restore this file from version control".into())))
        })?;
        Ok(Some(lock))
    }

    /// The file's text.
    pub fn to_text(&self) -> String {
        // Strings and integers below 2^63 always serialise.
        format!("{HEADING}{}", toml::to_string(self).unwrap_or_default())
    }
}

/// The first 128 bits of BLAKE3, in hexadecimal.
pub fn hash(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex()[..32].to_owned()
}

/// The hash of a text file as programs receive it, so that a checkout with CRLF is not stale.
pub fn hash_file(path: &Path) -> Result<String> {
    Ok(hash(&text::read_test(path)?))
}

/// Whether `gen` has made the suite in `folder`.
pub fn has_lock(folder: &Path) -> bool {
    folder.join(LOCK).exists()
}

/// A secret test's file that the lock in `folder` lists, and that is gone.
pub(crate) fn missing_file(folder: &Path) -> Result<Option<String>> {
    let names = Lock::read(&folder.join(LOCK))?
        .into_iter()
        .flat_map(|lock| lock.written.into_keys());
    Ok(names
        .filter(|name| name.starts_with("data/secret/"))
        .find(|name| !folder.join(name).is_file()))
}

mod sampler_version {
    use judge_generator::Sampler;
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    pub(super) fn serialize<S: Serializer>(sampler: &Sampler, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_u32(sampler.version())
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(source: D) -> Result<Sampler, D::Error> {
        let version = u32::deserialize(source)?;
        Sampler::from_version(version).ok_or_else(|| {
            D::Error::custom(format!(
                "this release of judge has no sampler {version}: upgrade judge"
            ))
        })
    }
}
