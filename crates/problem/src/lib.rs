//! What a problem is, and reading one from a folder, an archive or a package.
//!
//! This crate is internal to `judge`: its items may change in any release. It runs no program.
//!
//! Every kind of problem becomes one [`Problem`], and a command's flags are then laid over it.

pub mod archive;
pub mod check;
pub mod config;
pub mod diagnostic;
mod error;
mod fault;
pub mod files;
mod format;
pub mod lock;
pub mod pack;
pub mod package;
mod problem;
mod programs;
mod read;
mod score;
mod submission;
mod suite_guard;
mod test;
pub mod text;
mod verdict;

pub use error::ProblemError;
pub use fault::Fault;
pub use format::InputFormat;
pub use problem::{
    FixedInput, Group, HARDEN_PREFIX, ListedTests, Problem, reference_result, regression_name,
};
pub use programs::{GeneratorProgram, Interactor, Reference, Validator};
pub use read::{TIME_LIMIT_FILE, function_name, is_file_name};
pub use score::{GroupScore, Results, ScoredGroup, Scoring, TestSet, round_points};
pub use submission::{Expectation, PYTHON_2, Submission, is_python_2, language_of, program_files};
pub use suite_guard::SuiteGuard;
pub use test::pairs::answers_among;
pub use test::{
    Exit, Expected, NO_ANSWER, REGRESSION, SAMPLE, SECRET, Test, TestSettings, ValidatorArgs,
    find_tests, read_files,
};
pub use verdict::Verdict;
