//! The tests that a package keeps for its own validators and its checker.

use std::path::PathBuf;

use crate::test::TestSettings;

/// An input or an output, with the ruling that it must get.
#[derive(Debug)]
pub struct Probe {
    /// What to call it.
    pub name: String,
    /// The input's file.
    pub input: PathBuf,
    /// Whether the input is meant byte for byte.
    pub is_verbatim: bool,
    /// The output and the answer, if it is the checker that is tested.
    pub checked: Option<(PathBuf, PathBuf)>,
    /// Whether it must be accepted, or refused.
    pub must_pass: bool,
    /// The arguments of the program that is tested.
    pub settings: TestSettings,
}
