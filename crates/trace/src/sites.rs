//! Where the sites and the probes of a traced program are.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

/// A line of one of the program's files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Place {
    /// The file's index among those that were instrumented.
    pub file: usize,
    /// Counted from 1.
    pub line: usize,
}

/// A line that has run if a probe is set. A line may have several probes, and a probe several lines.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ProbedLine {
    pub(crate) place: Place,
    pub(crate) probe: u32,
    /// Whether it is worth naming if it never runs.
    pub(crate) is_listed: bool,
}

/// What instrumenting a program yields, besides its new code.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Sites {
    /// The place of each branch, by its site.
    pub branches: Vec<Place>,
    /// The place of each comparison, by its site.
    pub comparisons: Vec<Place>,
    /// The probe that a run sets if it overflows a signed integer or indexes past an array.
    #[serde(default)]
    pub fault_probe: Option<u32>,
    pub(crate) lines: Vec<ProbedLine>,
}

impl Sites {
    /// How many probes there are.
    pub fn probe_count(&self) -> usize {
        let ends = self.lines.iter().map(|it| it.probe as usize + 1);
        ends.max().unwrap_or(0)
    }

    /// The lines of which no probe is set, in order. A file of which nothing ran is no part of the
    /// program, and is left out.
    pub fn unreached(&self, is_set: impl Fn(u32) -> bool) -> Vec<Place> {
        let reached = self.lines.iter().filter(|it| is_set(it.probe));
        let reached = BTreeSet::from_iter(reached.map(|it| it.place));
        let files = BTreeSet::from_iter(reached.iter().map(|it| it.file));
        let listed = self.lines.iter().filter(|it| it.is_listed);
        let places = BTreeSet::from_iter(listed.map(|it| it.place));
        let unreached = places.difference(&reached).copied();
        unreached.filter(|it| files.contains(&it.file)).collect()
    }
}
