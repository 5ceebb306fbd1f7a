//! Problems, checking, stress tests, suites and grading for `judge`.
//!
//! This crate is internal to `judge`: its items may change in any release.
//!
//! Data flows one way: a [`problem::Problem`] gives inputs, the [`Engine`] builds and runs programs
//! on them, [`check`] rules on the outputs, and [`verdict`] turns each run into one verdict.
//! Progress leaves as [`Event`]s and results as plain values. Nothing here prints.

mod archive;
pub mod check;
pub mod compare;
pub mod config;
pub mod diagnostic;
mod engine;
mod error;
mod event;
pub mod failure;
pub mod files;
pub mod grading;
pub mod harden;
pub mod inputs;
mod interaction;
pub mod judging;
mod mutant;
mod package;
pub mod problem;
pub mod program;
pub mod stress;
pub mod suite;
pub mod text;
pub mod verdict;
pub mod verify;

pub use engine::{Engine, EngineOptions, best_isolation};
pub use error::{Error, Fault, Result};
pub use event::{Event, Phase, Sink};
pub use judge_generator as generator;
pub use judge_runner as runner;
