//! Inspects what a compiler made.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use super::attempt::BuildOptions;
use super::compiler::BuildContext;
use super::{jvm, object_name, python_site};
use crate::language::Family;
use crate::program::{Artifact, OUTPUT, PROGRAM};
use crate::source::Bundle;

impl Artifact {
    /// `None` when what compiled has no `main`.
    pub(super) fn of(
        context: BuildContext<'_>,
        bundle: &Bundle,
        attempt: &BuildOptions,
        draft: &Path,
        folder: &Path,
    ) -> Option<Self> {
        let (language, output) = (context.language, draft.join(OUTPUT));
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
        let objects = if language.link.is_some() && bundle.build.is_none() {
            bundle.units.len()
        } else {
            0
        };
        let mut pitfalls = bundle.pitfalls.clone();
        if objects > 0 {
            // What the preprocessor dropped, as under `#ifndef ONLINE_JUDGE`, is not in the
            // objects.
            let is_compiled = |name: &String| {
                let mut files =
                    (0..objects).filter_map(|index| fs::read(output.join(object_name(index))).ok());
                files.any(|object| memchr::memmem::find(&object, name.as_bytes()).is_some())
            };
            pitfalls.reads = pitfalls.reads.filter(is_compiled);
            pitfalls.writes = pitfalls.writes.filter(is_compiled);
        }
        let flags = attempt.flags(context, bundle);
        let sanitized = match bundle.build {
            Some(_) => has_address_sanitizer(&output.join(PROGRAM)),
            None => flags.iter().any(|flag| flag.starts_with("-fsanitize=")),
        };
        Some(Self {
            base: bundle.base.clone(),
            built_in: folder.to_string_lossy().into_owned(),
            main: bundle.main.clone(),
            main_class,
            jars: bundle.jars.clone(),
            objects,
            sanitized,
            skips_site: language.family == Family::Python && python_site::is_needless(bundle),
            flags,
            is_static: attempt.is_static,
            is_second_try: attempt.is_second_try,
            image: image.unwrap_or(0),
            names: bundle.names.clone(),
            pitfalls,
        })
    }
}

pub(super) fn has_address_sanitizer(program: &Path) -> bool {
    fs::read(program).is_ok_and(|bytes| memchr::memmem::find(&bytes, b"__asan_init").is_some())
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
