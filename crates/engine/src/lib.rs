//! Runs a problem's programs, and does the jobs of `judge`: stress tests, and making and hardening suites.
//!
//! This crate is internal to `judge`: its items may change in any release.
//!
//! Each layer uses only those before it: [`exec`] builds and runs programs and turns each run into
//! one verdict; [`judging`] runs submissions on a suite, and [`search`] holds the parts of a search
//! for a failing input; each of the [`jobs`] gives a report. Progress leaves as [`Event`]s and
//! results as plain values. Nothing here prints.

mod engine;
mod error;
mod event;
pub mod exec;
pub mod inference;
pub mod jobs;
pub mod judging;
pub mod role;
pub mod search;

pub use engine::{Engine, EngineOptions, best_isolation};
pub use error::{Error, JobError, Result};
pub use event::{Event, Phase, Sink, Warning};
pub use judge_generator as generator;
pub use judge_infer as infer;
pub use judge_runner as runner;
