//! Test groups: how each is made, and what it is worth.

use std::path::PathBuf;

use crate::format::InputFormat;
use crate::programs::GeneratorProgram;
use crate::score::Scoring;

/// An input that a person wrote for a group.
#[derive(Clone, Debug)]
pub enum FixedInput {
    /// In a file of its own.
    File(PathBuf),
    /// In `problem.toml`.
    Text(String),
}

/// One `[[groups]]` table, checked.
#[derive(Clone, Debug, Default)]
pub struct Group {
    /// Its name, which is also its folder in `data/secret`.
    pub name: String,
    /// What it is worth.
    pub points: f64,
    /// How the points are earned.
    pub scoring: Scoring,
    /// How many inputs are drawn, beside the fixed ones.
    pub count: usize,
    /// The problem's format, narrowed for this group.
    pub format: Option<InputFormat>,
    /// `sample`, `regression` and earlier groups, whose tests count here too.
    pub include: Vec<String>,
    /// The earlier groups, by index, that must pass whole before this one scores.
    pub depends: Vec<usize>,
    /// Inputs that are taken as they are.
    pub inputs: Vec<FixedInput>,
    /// What draws the inputs in place of the format.
    pub generator: Option<GeneratorProgram>,
}
