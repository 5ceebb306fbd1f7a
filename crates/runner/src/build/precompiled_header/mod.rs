//! Precompiled headers, which save most of the time that a C++ solution takes to compile.
//!
//! A header is made from a file's [`Preamble`], with that build's own flags, and stands in for the
//! preamble while the file is compiled. Files share a header only if their preambles are the same,
//! so the compiler's state after it is the same either way.

mod background;
mod preamble;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::compiler::{BuildContext, CompilerFailure};
use super::optional_entry;
use crate::RunnerError;
use crate::cache::CacheEntry;
use crate::key::Key;
use crate::source::{Bundle, Recipe};
pub use background::serve_if_helper;
use preamble::Preamble;

/// It stays beside the precompiled file, for a compiler that finds that unfit.
const SEED: &str = "preamble.h";
const PRECOMPILED: &str = "preamble.h.gch";
const REPLAY: &str = "preamble_options.h";

/// A header that is ready for one unit.
pub(super) struct PrecompiledHeader {
    entry: CacheEntry,
    /// What to compile in place of the unit's text.
    pub(super) rest: String,
}

impl PrecompiledHeader {
    pub(super) fn folder(&self) -> &Path {
        self.entry.path()
    }

    pub(super) fn flags(&self) -> impl Iterator<Item = String> {
        let include = |name| {
            [
                "-include".into(),
                self.folder().join(name).display().to_string(),
            ]
        };
        [SEED, REPLAY].map(include).into_iter().flatten()
    }
}

/// Everything that a header is made from.
#[derive(Serialize, Deserialize)]
struct HeaderSource {
    toolchain_key: String,
    flags: Vec<String>,
    seed: String,
    replay: String,
}

impl HeaderSource {
    fn key(&self) -> Key {
        let mut key = Key::of("header");
        key.add(&self.toolchain_key).add(&self.flags);
        key.add(&self.seed).add(&self.replay).finish()
    }

    fn write_to(&self, draft: &Path) -> io::Result<()> {
        fs::write(draft.join(SEED), &self.seed)?;
        fs::write(draft.join(REPLAY), &self.replay)
    }

    fn arguments(&self) -> impl Iterator<Item = OsString> {
        let rest = ["-c", "-x", "c++-header", SEED, "-o", PRECOMPILED];
        let flags = self.flags.iter().map(String::as_str);
        flags.chain(rest).map(OsString::from)
    }
}

/// The header for a unit of the bundle, if there is one.
///
/// Only a class waits for a header, and only for the common one, which saves it more than it costs.
/// A user's own program has its header made in the background, for the build after the next edit.
pub(super) fn get(
    context: BuildContext<'_>,
    bundle: &Bundle,
    unit: &str,
    flags: &[String],
) -> Result<Option<PrecompiledHeader>, RunnerError> {
    let planned = plan(context, &bundle.recipe, bundle.text(unit), flags);
    let Some((preamble, source)) = planned else {
        return Ok(None);
    };
    let (key, cache) = (source.key(), context.runner.cache());
    let is_class = optional_entry::are_many_expected(context);
    let entry = if !background::is_possible() || is_class && preamble.is_common() {
        optional_entry::get(context, &key, |draft| {
            source
                .write_to(draft)
                .map_err(|cause| cache.failure(cause))?;
            let compiler = OsString::from(&context.toolchain.tool.path);
            let words = std::iter::once(compiler).chain(source.arguments());
            context
                .open_sandbox(draft, draft, &[])?
                .run(words.collect())
        })?
    } else {
        let entry = cache.get(&key)?;
        // A temporary cache ends with this judge.
        let is_wanted = !is_class && unit == bundle.main && cache.warning().is_none();
        if entry.is_none() && is_wanted && optional_entry::is_due(context, &key, bundle.own) {
            background::start(context, source);
        }
        entry
    };
    Ok(entry.map(|entry| PrecompiledHeader {
        entry,
        rest: preamble.rest(),
    }))
}

/// The header for a unit of a variant, if it has been made.
pub(super) fn find(
    context: BuildContext<'_>,
    recipe: &Recipe,
    text: &[u8],
    flags: &[String],
) -> Result<Option<PrecompiledHeader>, RunnerError> {
    let Some((preamble, source)) = plan(context, recipe, text, flags) else {
        return Ok(None);
    };
    let (entry, rest) = (context.runner.cache().get(&source.key())?, preamble.rest());
    Ok(entry.map(|entry| PrecompiledHeader { entry, rest }))
}

/// Has the header that [`find`] did not find made in the background.
pub(super) fn order(context: BuildContext<'_>, recipe: &Recipe, text: &[u8], flags: &[String]) {
    if let Some((_, source)) = plan(context, recipe, text, flags)
        && background::is_possible()
        && context.runner.cache().warning().is_none()
        && optional_entry::is_due(context, &source.key(), true)
    {
        background::start(context, source);
    }
}

/// The preamble of a unit and what its header is made from, if it may have one.
fn plan<'a>(
    context: BuildContext<'_>,
    recipe: &Recipe,
    text: &'a [u8],
    flags: &[String],
) -> Option<(Preamble<'a>, HeaderSource)> {
    let text = str::from_utf8(text).ok();
    let preamble = Preamble::of(text.filter(|_| is_safe(context, recipe, flags))?)?;
    let toolchain_key = Key::of("toolchain").add(context.toolchain).finish();
    let source = HeaderSource {
        toolchain_key: toolchain_key.to_string(),
        flags: flags.to_vec(),
        seed: preamble.seed(),
        replay: preamble.replay(),
    };
    let has_local = preamble.headers().any(is_local);
    (!has_local).then_some((preamble, source))
}

/// Whether a header may be the cause of a failure, or a message points into it and not at the source.
pub(super) fn is_in_doubt(failure: &CompilerFailure) -> bool {
    let points_into =
        |line: &str| (line.contains(SEED) || line.contains(REPLAY)) && !line.contains("from ");
    failure.says(&[".gch", "PCH", "precompiled header"]) || failure.output.lines().any(points_into)
}

/// Whether the user keeps a header of this name among the system's, and so may change it.
fn is_local(name: &str) -> bool {
    Path::new("/usr/local/include").join(name).exists()
}

fn is_safe(context: BuildContext<'_>, recipe: &Recipe, flags: &[String]) -> bool {
    // Clang's headers have another format and other rules.
    let is_gcc = !context.toolchain.tool.version.contains("clang");
    let is_cpp = context.language.is_source(Path::new("a.cpp")) && !context.language.own_compile;
    let changes_includes = |flag: &String| {
        ["-i", "-I", "-x"]
            .iter()
            .any(|start| flag.starts_with(start))
    };
    // A library may have a header of its own under a standard name, such as `vector` or `math.h`.
    let is_standard = |name: &PathBuf| {
        let is_bare = name.extension().is_none() && name.components().count() == 1;
        let is_gnu = name.starts_with("bits") || name.starts_with("ext");
        is_bare || is_gnu || Path::new("/usr/include").join(name).exists()
    };
    is_gcc
        && is_cpp
        && !flags.iter().any(changes_includes)
        && !recipe.searchable.iter().any(is_standard)
}
