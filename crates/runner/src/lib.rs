//! From a source file to its outputs: languages, builds and runs for judge (internal).
//!
//! A [`Source`] is gathered into a self-contained copy, compiled in the sandbox by the toolchain of
//! its [`Language`], and kept in a cache that several judges may share. The result is a
//! [`Program`], which a [`Session`] runs on one input after another. This crate knows nothing of
//! problems or answers.
//!
//! Each module uses only those before it: `error`, `hint`, `key`, `cache`, `machine`, `language`,
//! `toolchain`, `call`, `source`, `program`, `javac`, `runner`, `build`, `run`, `warm`, `trace`.
//!
//! What a submission does is never an error: it is a [`Build::Failed`] or the [`Ending`] of a
//! [`Run`]. A [`RunnerError`] other than [`RunnerError::Source`] is the judge's own failure.

mod build;
mod cache;
mod call;
mod encoding;
mod error;
pub mod hint;
mod javac;
mod key;
mod language;
mod machine;
mod program;
mod run;
mod runner;
mod source;
mod toolchain;
mod trace;
mod warm;

pub use build::{Build, CompileError, serve_if_helper};
pub use cache::{Cache, CacheEntry, DEFAULT_CACHE_CAP};
pub use call::Called;
pub use encoding::{Encoding, Guess, decode};
pub use error::{RunnerError, SourceError};
pub use judge_sandbox::{
    Blob, BlobWriter, BudgetClock, Bytes, Cancel, Ending, Isolation, Limits, Timer, Unavailable,
    Usage, is_ignored, probe, reset_inherited_state,
};
pub use judge_trace::{Branch, Comparison, Operands, Trace};
pub use key::{Key, KeyBuilder, KeyPart};
pub use language::{Language, LanguageError, LanguageSettings, Languages, PYTHON_2};
pub use program::{Program, Variant};
pub use run::{Buffering, Mode, Run, RunRequest, Running, Session};
pub use runner::{Runner, RunnerSettings};
pub use source::{
    BuildCommand, CodeToken, Parameters, Source, decode_source, has_makefile, is_makefile,
    notebook_code, reads_as_python_2, unsupplied_imports,
};
pub use toolchain::{FoundToolchain, ToolchainReport};
pub use trace::{Fault, SourceLine, TraceReader, UnreachedLines};
pub use warm::{Host, WarmProgram};
