//! A built program.

mod command;
mod variant;

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::sync::Arc;

use judge_sandbox::{Blob, Limits};
use serde::{Deserialize, Serialize};

use crate::cache::CacheEntry;
use crate::call::Callable;
use crate::error::RunnerError;
use crate::language::{Allowance, Family, Language, WarmHost, widen};
use crate::source::{Bundle, FileNames, Pitfalls, Recipe, SecretCode, UnrunDriver};
use crate::toolchain::Toolchain;
pub use variant::Variant;
pub(crate) use variant::{SITES, UNSET};

// The folders and the executable of a build's cache entry.
pub(crate) const SOURCES: &str = "src";
pub(crate) const OUTPUT: &str = "out";
pub(crate) const PROGRAM: &str = "program";
/// The name of a JVM's class-data archive in its own entry.
pub(crate) const ARCHIVE: &str = "classes.jsa";
/// The name of the preloaded library in its own entry.
pub(crate) const PRELOAD: &str = "libjudge_preload.so";

const SANITIZER_TIME: Allowance = Allowance {
    factor: 3.0,
    extra: 1.0,
};
/// A small allocation takes several times its size with its red zones, and shadow memory comes on
/// top.
const SANITIZER_MEMORY: Allowance = Allowance {
    factor: 4.0,
    extra: 512.0,
};

/// A program that is checked for leaks is not optimised, and the checker records each block.
const LEAK_CHECK_TIME: Allowance = Allowance {
    factor: 3.0,
    extra: 1.0,
};
const LEAK_CHECK_MEMORY: Allowance = Allowance {
    factor: 4.0,
    extra: 16.0,
};

/// What is known of a program once it has compiled. It is stored with the build.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Artifact {
    /// The submission's folder within the copy of the sources.
    pub(crate) base: PathBuf,
    /// Where that folder was during the build: some compilers record it.
    pub(crate) built_in: String,
    /// The main file, relative to that folder.
    pub(crate) main: String,
    pub(crate) main_class: Option<String>,
    pub(crate) jars: Vec<String>,
    pub(crate) objects: usize,
    pub(crate) flags: Vec<String>,
    pub(crate) is_static: bool,
    /// Whether it was compiled with [`SECOND_TRY`](crate::source::SECOND_TRY).
    #[serde(default)]
    pub(crate) is_second_try: bool,
    pub(crate) sanitized: bool,
    /// Whether it is a Python program that needs nothing of the `site` module.
    pub(crate) skips_site: bool,
    /// The bytes of memory that its code and static arrays span.
    pub(crate) image: u64,
    pub(crate) names: FileNames,
    #[serde(default)]
    pub(crate) pitfalls: Pitfalls,
}

/// A program that is ready to run. Its files stay in the cache while a clone of it lives.
#[derive(Clone, Debug)]
pub struct Program(Arc<ProgramParts>);

#[derive(Clone, Debug)]
struct ProgramParts {
    language: Language,
    toolchain: Arc<Toolchain>,
    entry: CacheEntry,
    artifact: Artifact,
    /// Library classes for a JVM to start from.
    archive: Option<CacheEntry>,
    preload: Option<CacheEntry>,
    checks_leaks: bool,
    has_build_command: bool,
    ignores_makefile: bool,
    main: OsString,
    /// The user's flags, which an interpreter takes on each run.
    flags: Vec<String>,
    guess: Option<String>,
    own: bool,
    data_files: Vec<String>,
    unrun_driver: Option<UnrunDriver>,
    enables_assertions: bool,
    secret: SecretCode,
    callable: Option<Callable>,
    recipe: Recipe,
    variant: Option<Variant>,
}

impl Program {
    pub(crate) fn new(
        language: &Language,
        toolchain: Arc<Toolchain>,
        entry: CacheEntry,
        artifact: Artifact,
        archive: Option<CacheEntry>,
        preload: Option<CacheEntry>,
        bundle: Bundle,
    ) -> Self {
        let script = entry
            .path()
            .join(SOURCES)
            .join(&artifact.base)
            .join(&artifact.main);
        let script: PathBuf = script.components().collect();
        Self(Arc::new(ProgramParts {
            language: language.clone(),
            main: artifact
                .main_class
                .clone()
                .map_or(script.into(), OsString::from),
            toolchain,
            entry,
            artifact,
            archive,
            preload,
            checks_leaks: bundle.forbid_leaks,
            has_build_command: bundle.build.is_some(),
            ignores_makefile: bundle.ignores_makefile,
            flags: bundle.flags,
            guess: bundle.guess,
            own: bundle.own,
            data_files: bundle.data_files,
            unrun_driver: bundle.unrun_driver,
            enables_assertions: bundle.enables_assertions,
            secret: bundle.secret,
            callable: bundle.callable,
            recipe: Recipe {
                units: bundle.units,
                search_flags: bundle.search_flags,
                ..bundle.recipe
            },
            variant: None,
        }))
    }

    /// Says which of its files is in an encoding that was guessed, if one is.
    pub(crate) fn guess(&self) -> Option<&String> {
        self.0.guess.as_ref()
    }

    /// The name of its language.
    pub fn language(&self) -> &str {
        self.0.language.name()
    }

    /// A problem's limits with the allowances of its language, and of the sanitizers if it has
    /// them.
    pub fn limits(&self, base: Limits) -> Limits {
        let limits = widen(base, self.0.language.time, self.0.language.memory);
        if self.0.artifact.sanitized {
            widen(limits, SANITIZER_TIME, SANITIZER_MEMORY)
        } else if self.checks_leaks() {
            widen(limits, LEAK_CHECK_TIME, LEAK_CHECK_MEMORY)
        } else {
            limits
        }
    }

    /// A hash of every input of its build: sources, flags, commands and toolchain.
    pub fn key(&self) -> &str {
        self.0.entry.key().as_str()
    }

    /// Whether it is a Python program that starts without the installed packages, and so sooner.
    /// One that is started in the user's own way never does: `-m coverage run` needs them.
    pub fn skips_site(&self) -> bool {
        let ProgramParts {
            language,
            artifact,
            flags,
            ..
        } = &*self.0;
        artifact.skips_site && flags.is_empty() && !language.own_start && !language.own_compile
    }

    pub(crate) fn definition(&self) -> &Language {
        &self.0.language
    }

    pub(crate) fn toolchain(&self) -> &Arc<Toolchain> {
        &self.0.toolchain
    }

    pub(crate) fn flags(&self) -> &[String] {
        &self.0.flags
    }

    pub(crate) fn is_own(&self) -> bool {
        self.0.own
    }

    pub(crate) fn unrun_driver(&self) -> Option<&UnrunDriver> {
        self.0.unrun_driver.as_ref()
    }

    pub(crate) fn callable(&self) -> Option<&Callable> {
        self.0.callable.as_ref()
    }

    /// Whether its language's syntax is known, so that [`Source::forbid`](crate::Source::forbid)
    /// was checked.
    pub fn has_known_syntax(&self) -> bool {
        self.0.language.dialect().is_some()
    }

    /// Whether [`Source::forbid_leaks`](crate::Source::forbid_leaks) holds for its runs.
    pub fn checks_leaks(&self) -> bool {
        self.0.checks_leaks
    }

    /// Whether [`Source::build`](crate::Source::build) built it.
    pub fn has_build_command(&self) -> bool {
        self.0.has_build_command
    }

    /// Whether it came with a Makefile that played no part in its build.
    pub fn ignores_makefile(&self) -> bool {
        self.0.ignores_makefile
    }

    pub(crate) fn secret(&self) -> &SecretCode {
        &self.0.secret
    }

    /// The supplied files that each run finds in its working folder.
    pub(crate) fn data_files(&self) -> Result<Vec<(String, Blob)>, RunnerError> {
        let read = |name: &String| match std::fs::read(self.sources().join(name)) {
            Ok(bytes) => Ok((name.clone(), bytes.into())),
            Err(cause) => Err(RunnerError::io(
                format!("read the supplied file {name}"),
                cause,
            )),
        };
        self.0.data_files.iter().map(read).collect()
    }

    pub(crate) fn entry(&self) -> &CacheEntry {
        &self.0.entry
    }

    pub(crate) fn artifact(&self) -> &Artifact {
        &self.0.artifact
    }

    /// The submission's folder in the copy of its sources.
    pub(crate) fn sources(&self) -> PathBuf {
        self.0
            .entry
            .path()
            .join(SOURCES)
            .join(&self.0.artifact.base)
            .components()
            .collect()
    }

    /// The folder that the compiler wrote to.
    pub(crate) fn output(&self) -> PathBuf {
        self.0.entry.path().join(OUTPUT)
    }

    pub(crate) fn executable(&self) -> PathBuf {
        self.output().join(PROGRAM)
    }

    pub(crate) fn is_static(&self) -> bool {
        self.0.artifact.is_static
    }

    /// The main class, or else the path of the main file.
    pub(crate) fn main(&self) -> &OsStr {
        &self.0.main
    }

    pub(crate) fn class_path(&self) -> Vec<PathBuf> {
        let mut paths = vec![self.output()];
        paths.extend(
            self.0
                .artifact
                .jars
                .iter()
                .map(|jar| self.sources().join(jar)),
        );
        if self.0.language.family == Family::Kotlin {
            let library = self.0.toolchain.tool.home.join("lib");
            // Before Kotlin 1.8, what needs a newer JDK was in jars of its own.
            let jars =
                ["", "-jdk7", "-jdk8"].map(|part| library.join(format!("kotlin-stdlib{part}.jar")));
            paths.extend(jars.into_iter().filter(|jar| jar.exists()));
        }
        paths
    }

    pub(crate) fn warm_host(&self) -> WarmHost {
        let ProgramParts {
            language, artifact, ..
        } = &*self.0;
        let fits = match language.warm {
            _ if self.checks_leaks() || self.has_build_command() => false,
            WarmHost::Native => artifact.objects > 0,
            WarmHost::Rust => language
                .compile
                .as_ref()
                .is_some_and(|compile| compile.has("flags")),
            WarmHost::Jvm => artifact.main_class.is_some(),
            WarmHost::Python | WarmHost::Pypy | WarmHost::Node | WarmHost::None => true,
        };
        if fits { language.warm } else { WarmHost::None }
    }
}

pub(crate) fn join_paths(paths: impl IntoIterator<Item = PathBuf>) -> OsString {
    let paths: Vec<OsString> = paths.into_iter().map(Into::into).collect();
    paths.join(":".as_ref())
}
