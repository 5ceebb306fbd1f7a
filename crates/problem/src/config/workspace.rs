//! The settings of `judge.toml`.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};

use judge_runner::{
    Bytes, Cache, CacheEntry, DEFAULT_CACHE_CAP, Encoding, Key, LanguageError, LanguageSettings,
    Languages,
};
use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;

use super::{LimitSettings, Mebibytes, toml_file};
use crate::diagnostic::{Diagnostic, Document};
use crate::error::Result;
use crate::files::FileError;

const FILE: &str = "judge.toml";

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct JudgeToml {
    #[serde(rename = "version")]
    _version: Option<IgnoredAny>,
    problems: Option<PathBuf>,
    #[serde(default)]
    limits: LimitSettings,
    cache: Option<Mebibytes>,
    encoding: Option<Encoding>,
    #[serde(default)]
    languages: BTreeMap<Spanned<String>, LanguageSettings>,
}

/// What `apply` makes of a file's `[languages.NAME]` tables. A mistake points at its table.
pub(crate) fn read_languages(
    document: &Document,
    tables: BTreeMap<Spanned<String>, LanguageSettings>,
    apply: impl FnOnce(BTreeMap<String, LanguageSettings>) -> Result<Languages, LanguageError>,
) -> Result<Languages, Diagnostic> {
    let places: Vec<_> = tables.keys().cloned().collect();
    let tables = tables
        .into_iter()
        .map(|(name, table)| (name.into_inner(), table));
    apply(tables.collect()).map_err(|error| {
        let place = places
            .iter()
            .find(|name| name.get_ref() == error.language());
        document.mistake(place.map_or(0..0, Spanned::span), error)
    })
}

/// Settings that hold for every problem.
#[derive(Clone)]
pub struct Workspace {
    /// Its `judge.toml`, if there is one.
    pub file: Option<PathBuf>,
    /// The folder that holds the problems.
    pub problems: PathBuf,
    /// The limits of a problem that states none.
    pub limits: LimitSettings,
    /// The built-in languages, with the user's changes.
    pub languages: Languages,
    /// The size at which the build cache drops its oldest entries.
    pub cache_cap: Bytes,
    /// The encoding of text that is neither UTF-8 nor marked.
    pub encoding: Option<Encoding>,
}

impl Workspace {
    /// Reads the nearest `judge.toml` at or above the current folder. With none, all is default.
    pub fn find() -> Result<Self> {
        let here = env::current_dir().map_err(FileError::reading(Path::new(".")))?;
        // The root is kept relative, so that messages and repeat commands stay short.
        let mut root = PathBuf::new();
        for folder in here.ancestors() {
            if folder.join(FILE).is_file() {
                return Self::at(&root);
            }
            root.push("..");
        }
        Self::read(Path::new(""), &Document::new(FILE, ""))
    }

    /// Reads the `judge.toml` in `root`.
    pub fn at(root: &Path) -> Result<Self> {
        let file = root.join(FILE);
        let settings = Self::read(root, &Document::read(&file)?)?;
        Ok(Self {
            file: Some(file),
            ..settings
        })
    }

    fn read(root: &Path, document: &Document) -> Result<Self> {
        let manifest: JudgeToml = toml_file::parse(document)?;
        let languages = read_languages(document, manifest.languages, Languages::with)?;
        Ok(Self {
            file: None,
            problems: root.join(manifest.problems.unwrap_or_else(|| "testcases".into())),
            limits: manifest.limits,
            languages,
            cache_cap: manifest.cache.map_or(DEFAULT_CACHE_CAP, |cap| cap.0),
            encoding: manifest.encoding,
        })
    }

    /// The cache's folder for something made from a package, in which nothing is ever written.
    pub(crate) fn cache_entry(&self, key: &Key) -> Result<CacheEntry> {
        Ok(Cache::open(Cache::user_folder().as_deref(), self.cache_cap)?.entry(key)?)
    }
}
