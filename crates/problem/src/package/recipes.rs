//! The tests that a standard Polygon package leaves out: it holds the commands that make them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use judge_runner::CacheEntry;

use crate::test::Test;

/// A generator with its arguments.
pub type Command = (PathBuf, Vec<String>);

/// How to make a package's missing tests.
#[derive(Debug)]
pub struct Recipes {
    /// Where they are kept.
    pub entry: CacheEntry,
    /// What each command makes: an input, from its standard output or from a file that it writes.
    pub inputs: BTreeMap<Command, Vec<(PathBuf, Option<String>)>>,
    /// The tests whose answer the main solution gives.
    pub unanswered: Vec<Test>,
    /// The main solution.
    pub main: Option<PathBuf>,
}
