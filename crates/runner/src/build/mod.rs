//! From a bundle of sources to an entry in the cache.
//!
//! An entry holds the copy of the sources, what the compiler wrote, and a record of the result. A
//! failure is recorded too, unless it might go another way next time.

mod artifact;
mod attempt;
mod command;
mod compiler;
mod diagnosis;
mod go;
mod host;
mod jvm;
mod optional_entry;
mod precompiled_header;
mod preload;
mod python_site;
mod toolchain_check;
mod variant;

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use judge_sandbox::{Ending, Isolation};
use serde::{Deserialize, Serialize};

use crate::hint::with_advice;
use crate::key::Key;
use crate::program::{Artifact, OUTPUT, SOURCES};
use crate::source::Bundle;
use crate::toolchain::Toolchain;
use crate::{Language, Program, Runner, RunnerError, Source};
use compiler::BuildContext;
pub(crate) use diagnosis::shorten;
pub use precompiled_header::serve_if_helper;

const RECORD: &str = "build.json";

/// What came of building a source.
#[derive(Clone, Debug)]
pub enum Build {
    /// It can be run.
    Ready(Program),
    /// It does not compile.
    Failed(CompileError),
}

/// Why a source does not compile.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CompileError {
    /// The language that it was compiled as.
    pub language: String,
    /// The compiler's first errors, or the limit that it passed.
    pub message: String,
    /// The likely cause, when it is a common one.
    pub hint: Option<String>,
}

type BuildRecord = Result<Artifact, CompileError>;

impl Runner {
    /// Builds a source, or finds it in the cache. Threads that build the same source wait for one
    /// compiler.
    pub fn build(&self, source: &Source) -> Result<Build, RunnerError> {
        let _span = tracing::debug_span!("build", source = %source.path.display()).entered();
        let (language, bundle) = self.gather(source)?;
        if let Some(message) = bundle.refusal {
            return Ok(Build::Failed(CompileError {
                language: language.name().to_owned(),
                message,
                hint: None,
            }));
        }
        let toolchain = match &bundle.build {
            Some(build) => self.toolchain(&language.with_tools(build.tools()), source.own)?,
            None => self.toolchain(language, source.own)?,
        };
        self.build_bundle(language, toolchain, bundle)
    }

    pub(crate) fn build_bundle(
        &self,
        language: &Language,
        toolchain: Arc<Toolchain>,
        bundle: Bundle,
    ) -> Result<Build, RunnerError> {
        let context = BuildContext {
            runner: self,
            language,
            toolchain: &toolchain,
        };
        // Without isolation a compiler can read files that are in no bundle.
        let is_confined = self.isolation() != Isolation::None;
        let key = Key::of("program")
            .add(language.build_key())
            .add(&*toolchain)
            .add(is_confined)
            .add(bundle.key())
            .add(self.machine())
            .finish();
        tracing::debug!(
            language = language.name(), main = bundle.main, units = ?bundle.units, %key,
            "gathered the sources"
        );
        let cache = self.cache();
        let mut is_new = false;
        let made = cache.get_or_compile(&key, |draft| {
            is_new = true;
            make(context, &bundle, draft)
        });
        let entry = match made? {
            Ok(entry) => entry,
            Err(error) => return Ok(failed(error, bundle)),
        };
        let record = fs::read(entry.path().join(RECORD))
            .and_then(|bytes| Ok(serde_json::from_slice::<BuildRecord>(&bytes)?));
        Ok(match record.map_err(|cause| cache.failure(cause))? {
            Ok(artifact) => {
                let archive = jvm::archive(context, is_new)?;
                let preload = preload::get(context, &bundle, &entry)?;
                Build::Ready(Program::new(
                    language, toolchain, entry, artifact, archive, preload, bundle,
                ))
            }
            Err(error) => failed(error, bundle),
        })
    }
}

/// Adds the hints that depend on what is in no key.
fn failed(error: CompileError, bundle: Bundle) -> Build {
    let makefile = bundle.ignores_makefile.then(|| {
        with_advice(
            "its Makefile was not used: the sources were compiled together, without its flags",
            "`build = { command = \"make\", program = \"NAME\" }` in problem.toml uses it",
        )
    });
    Build::Failed(CompileError {
        hint: error.hint.or(bundle.guess).or(makefile),
        ..error
    })
}

/// Fills a draft. The inner error is a failure that must not be kept.
fn make(
    context: BuildContext<'_>,
    bundle: &Bundle,
    draft: &Path,
) -> Result<Result<(), CompileError>, RunnerError> {
    let language = context.language;
    let folder = stage(context, bundle, draft)?;
    let failed = |message, hint: Option<String>| CompileError {
        language: language.name().to_owned(),
        message,
        hint: match (hint, &bundle.unrun_driver) {
            (Some(hint), Some(driver)) if hint == diagnosis::NO_MAIN => Some(driver.reason.clone()),
            (hint, _) => hint,
        },
    };
    let mut compiled = attempt::compile(context, bundle, draft, &folder)?;
    if let Err(failure) = &compiled
        && (matches!(failure.ending, Ending::Signalled(_)) || failure.says(&["Killed signal"]))
    {
        // The kernel may have ended the compiler to make room for something else.
        tracing::debug!(reason = "a signal ended the compiler", "compiling again");
        compiled = attempt::compile(context, bundle, draft, &folder)?;
    }
    let record: BuildRecord = match compiled {
        Ok(attempt) => Artifact::of(context, bundle, &attempt, draft, &folder).ok_or_else(|| {
            let main = if language.family.is_jvm() {
                "public static void main(String[])"
            } else {
                "func main in package main"
            };
            failed(
                format!("it compiles, but has no {main} to start"),
                Some(diagnosis::NO_MAIN.into()),
            )
        }),
        Err(mut failure) => {
            toolchain_check::check(context, bundle, &failure)?;
            let folders = [&folder, &draft.join(SOURCES), &draft.join(OUTPUT)].map(PathBuf::clone);
            failure.output = bundle
                .names
                .restore(&failure.output, &folders.each_ref().map(PathBuf::as_path));
            failure.output = bundle.secret.redact(failure.output, &bundle.names);
            if bundle.callable.is_some() {
                failure.output = crate::call::without_caller(&failure.output);
            }
            let error = failed(
                diagnosis::message(language.family, &failure),
                diagnosis::hint(language, &failure),
            );
            if diagnosis::may_be_machine_fault(&failure) {
                tracing::debug!(
                    reason = "the machine may be its cause",
                    "not caching a compile error"
                );
                return Ok(Err(error));
            }
            Err(error)
        }
    };
    let written = fs::File::create_new(draft.join(RECORD)).and_then(|file| {
        let mut file = io::BufWriter::new(file);
        serde_json::to_writer(&mut file, &record)?;
        io::Write::flush(&mut file)
    });
    match written {
        // Only the compiler can have put something there, which is no way to be the judge's
        // failure.
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(Err(failed(
            "compiling it wrote outside its own folder".into(),
            None,
        ))),
        written => written
            .map(Ok)
            .map_err(|cause| context.runner.cache().failure(cause)),
    }
}

/// Writes the sources into a draft, and returns the folder that the compiler starts in.
fn stage(context: BuildContext<'_>, bundle: &Bundle, draft: &Path) -> Result<PathBuf, RunnerError> {
    let sources = draft.join(SOURCES);
    bundle
        .write_to(&sources)
        .map_err(|cause| context.runner.cache().failure(cause))?;
    Ok(sources.join(&bundle.base).components().collect())
}

fn object_name(index: usize) -> String {
    format!("unit{index}.o")
}
