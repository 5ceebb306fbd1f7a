//! Other builds of a program, which show what it does and never give a verdict.

use std::ffi::OsString;
use std::sync::Arc;

use super::{Artifact, Program, ProgramParts, SOURCES};
use crate::cache::CacheEntry;
use crate::call::Callable;
use crate::language::Family;
use crate::source::Recipe;

/// The name of a traced build's [`judge_trace::Sites`] in its entry.
pub(crate) const SITES: &str = "sites.json";

/// Another build of a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variant {
    /// Writes a trace of each run. C and C++ are not optimised.
    Traced,
    /// The same executable, in which memory that it has not written holds a large positive number.
    Unoptimised,
    /// Has the sanitizers, and a negative number in such memory.
    Sanitized,
    /// Traced, with [`UNSET`] in such memory. Each read of that counts as a comparison.
    UnsetReads,
}

/// The byte that GCC fills variables with, and that [`Variant::UnsetReads`] has in all unset memory.
pub(crate) const UNSET: u8 = 0xfe;

impl Program {
    pub(crate) fn recipe(&self) -> &Recipe {
        &self.0.recipe
    }

    /// Whether it is in C or C++.
    pub fn is_native(&self) -> bool {
        self.0.language.family == Family::C
    }

    /// Whether it has the sanitizers.
    pub fn is_sanitized(&self) -> bool {
        self.0.artifact.sanitized
    }

    /// Whether it includes all of the C++ library, which takes seconds to compile.
    pub fn is_slow_to_compile(&self) -> bool {
        self.0.recipe.includes_everything
    }

    /// This program, as it was built again into `entry` with these flags.
    pub(crate) fn as_variant(
        &self,
        variant: Variant,
        entry: CacheEntry,
        flags: Vec<String>,
    ) -> Self {
        let (parts, sanitized) = (&*self.0, variant == Variant::Sanitized);
        let Artifact { base, main, .. } = &parts.artifact;
        let script = entry.path().join(SOURCES).join(base).join(main);
        Self(Arc::new(ProgramParts {
            artifact: Artifact {
                flags,
                sanitized,
                is_static: parts.artifact.is_static && !sanitized,
                // The last object is the judge's.
                objects: parts.artifact.objects + usize::from(parts.artifact.objects > 0),
                ..parts.artifact.clone()
            },
            main: OsString::from(std::path::PathBuf::from_iter(script.components())),
            entry,
            preload: None,
            checks_leaks: false,
            variant: Some(variant),
            // Instrumenting Python drops these statements, and moves the others.
            callable: parts.callable.clone().map(|callable| Callable {
                trials: Vec::new(),
                ..callable
            }),
            ..parts.clone()
        }))
    }
}
