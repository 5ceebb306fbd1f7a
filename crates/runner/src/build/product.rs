//! What is known of a program once it has compiled.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::attempt::Attempt;
use super::workshop::Tools;
use super::{OUTPUT, PROGRAM, jvm, object_name, site};
use crate::language::Family;
use crate::source::{Bundle, Habits, Names};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Product {
    /// The submission's folder within the copy of the sources.
    pub(crate) base: PathBuf,
    /// Where that folder was during the build: some compilers record it.
    pub(crate) built_in: String,
    /// The way from there to the main file.
    pub(crate) main: String,
    pub(crate) main_class: Option<String>,
    pub(crate) jars: Vec<String>,
    pub(crate) objects: usize,
    pub(crate) flags: Vec<String>,
    pub(crate) is_static: bool,
    pub(crate) sanitized: bool,
    /// Whether it is a Python program that needs nothing of the `site` module.
    pub(crate) skips_site: bool,
    /// The bytes of memory that its code and static arrays span.
    pub(crate) image: u64,
    pub(crate) names: Names,
    pub(crate) habits: Habits,
}

impl Product {
    /// `None` when what compiled has no `main`.
    pub(super) fn of(
        tools: Tools<'_>,
        bundle: &Bundle,
        attempt: &Attempt,
        draft: &Path,
        folder: &Path,
    ) -> Option<Self> {
        let (language, output) = (tools.language, draft.join(OUTPUT));
        let needs_class =
            language.family.is_jvm() && language.run.as_ref().is_some_and(|run| run.has("main"));
        let main_class = if needs_class {
            Some(jvm::main_class(&output, bundle)?)
        } else {
            None
        };
        let image = image_size(&output.join(PROGRAM));
        if language.family == Family::Go && image.is_none() {
            // A package other than `main` compiles to an archive.
            return None;
        }
        let objects = if language.link.is_some() {
            bundle.units.len()
        } else {
            0
        };
        let mut habits = bundle.habits.clone();
        if objects > 0 {
            // What the preprocessor dropped, as under `#ifndef ONLINE_JUDGE`, is not in the
            // objects.
            let is_compiled = |name: &String| {
                let mut files =
                    (0..objects).filter_map(|index| fs::read(output.join(object_name(index))).ok());
                files.any(|object| memchr::memmem::find(&object, name.as_bytes()).is_some())
            };
            habits.reads = habits.reads.filter(is_compiled);
            habits.writes = habits.writes.filter(is_compiled);
        }
        let flags = attempt.flags(tools, bundle);
        Some(Self {
            base: bundle.base.clone(),
            built_in: folder.to_string_lossy().into_owned(),
            main: bundle.main.clone(),
            main_class,
            jars: bundle.jars.clone(),
            objects,
            sanitized: flags.iter().any(|flag| flag.starts_with("-fsanitize=")),
            skips_site: language.family == Family::Python && site::is_needless(bundle),
            flags,
            is_static: attempt.is_static,
            image: image.unwrap_or(0),
            names: bundle.names.clone(),
            habits,
        })
    }
}

/// The sum of the loaded segments of a 64-bit little-endian ELF file; 0 for another ELF file,
/// `None` for anything else.
fn image_size(program: &Path) -> Option<u64> {
    const LOAD: u64 = 1;
    let mut head = Vec::new();
    File::open(program)
        .ok()?
        .take(8192)
        .read_to_end(&mut head)
        .ok()?;
    if !head.strip_prefix(b"\x7fELF")?.starts_with(&[2, 1]) {
        return Some(0);
    }
    let number = |at: u64, width: usize| {
        let bytes = head.get(usize::try_from(at).ok()?..)?.get(..width)?;
        Some(
            bytes
                .iter()
                .rfold(0, |number, &byte| number << 8 | u64::from(byte)),
        )
    };
    let (table, step, count) = (number(32, 8)?, number(54, 2)?, number(56, 2)?);
    let headers = (0..count).map(|index| table.saturating_add(index * step));
    let loaded = headers.filter(|&at| number(at, 4) == Some(LOAD));
    Some(
        loaded
            .filter_map(|at| number(at + 40, 8))
            .fold(0, u64::saturating_add),
    )
}
