//! What hardening a suite yields.

use judge_analysis::mutant::{LineDiff, Mistake};
use std::path::PathBuf;
use std::time::Duration;

use judge_problem::Verdict;
use judge_runner::Blob;

use super::Claim;
use crate::search::Metric;

/// The suite before and after.
#[derive(Debug, Default)]
pub struct HardenReport {
    /// The programs whose agreement the new tests rest on, if there is no reference or the format is inferred.
    pub agreeing: Vec<String>,
    /// How long it took.
    pub elapsed: Duration,
    /// Whether the user cut it short.
    pub interrupted: bool,
    /// How many tests the suite had.
    pub tests: usize,
    /// The tests that were added, or that a dry run would add.
    pub added: Vec<NewTest>,
    /// The submissions, then the programs that the user named.
    pub programs: Vec<ProgramReport>,
    /// The mutants, program by program and line by line.
    pub mutants: Vec<MutantReport>,
}

/// A test that the suite lacked.
#[derive(Debug)]
pub struct NewTest {
    /// Its name in the suite.
    pub name: String,
    /// Its input's file, unless this was a dry run.
    pub file: Option<PathBuf>,
    /// Its input.
    pub input: Blob,
    /// The suite's records that it breaks.
    pub records: Vec<Hardness>,
    /// The weightiest behaviours that it is the first to show.
    pub behaviours: Vec<Behaviour>,
    /// How many pairs of branches, answers and special values it is the first to show together.
    pub pairs: usize,
}

/// Something that an input shows, or makes a right program do.
#[derive(Clone, Debug, PartialEq)]
pub struct Behaviour {
    /// `branch`, `answer`, `comparison`, `extreme` or `values`.
    pub kind: &'static str,
    /// It in words, without the program and the line.
    pub words: String,
    /// The program that does it, as an index into the report's programs.
    pub program: Option<usize>,
    /// The line on which it does.
    pub line: Option<usize>,
}

/// A record that an input breaks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hardness {
    /// What is measured.
    pub metric: Metric,
    /// Whose time or memory, as an index into the report's programs.
    pub program: Option<usize>,
    /// The old suite's record, if it has one.
    pub before: Option<f64>,
    /// This input's.
    pub after: f64,
}

/// What became of a program.
#[derive(Debug)]
pub struct ProgramReport {
    /// What it is called.
    pub name: String,
    /// What was said of it.
    pub claim: Claim,
    /// How it fared.
    pub result: TargetResult,
    /// Why it has no mutants, if it should have had some.
    pub unmutated: Option<String>,
}

/// What became of a mutant.
#[derive(Debug)]
pub struct MutantReport {
    /// Its original, as an index into [`HardenReport::programs`].
    pub program: usize,
    /// The kind of change.
    pub mistake: Mistake,
    /// The change.
    pub diff: LineDiff,
    /// How it fared.
    pub result: TargetResult,
}

/// How a program or a mutant fared, and how hard it was tried.
#[derive(Clone, Debug, Default)]
pub struct TargetResult {
    /// How it stands.
    pub standing: Standing,
    /// How many tests of the old suite it passed. The budget may end before the slowest have run.
    pub passed: usize,
    /// How many drawn inputs it ran on.
    pub cases: u64,
    /// Whether it is a mutant that ran far longer than its original on some input, where the budget
    /// could not wait for the time limit.
    pub stalled: bool,
}

/// How a program or a mutant stands against the suite.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Standing {
    /// The budget ended before it had run on the suite.
    #[default]
    Untried,
    /// It cannot run, for this reason. That is no rejection.
    Unbuilt(String),
    /// A test of the old suite rejects it.
    Rejected {
        /// The test's name.
        test: String,
        /// Its verdict there.
        verdict: Verdict,
        /// Whether it is a mutant that was stopped for taking far longer than its original, before
        /// the time limit.
        stopped_early: bool,
    },
    /// A new test rejects it.
    Caught {
        /// The test, as an index into [`HardenReport::added`].
        test: usize,
        /// Its verdict there.
        verdict: Verdict,
    },
    /// No difference was found, which does not show that there is none.
    Survived,
}

/// Mutants, counted by how they stand.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MutationScore {
    /// Rejected by the old suite.
    pub rejected: usize,
    /// Those of the rejected that were stopped before the time limit.
    pub stopped_early: usize,
    /// Rejected only by a new test.
    pub caught: usize,
    /// Rejected by none.
    pub survived: usize,
    /// Those of the survivors that are [stalled](TargetResult::stalled).
    pub stalled: usize,
    /// Those of the caught and the survivors that did not run on every test of the old suite.
    pub unfinished: usize,
    /// Not reached.
    pub untried: usize,
    /// Not compiled.
    pub unbuilt: usize,
}

impl MutationScore {
    /// How many the score is out of.
    pub fn tried(&self) -> usize {
        self.rejected + self.caught + self.survived
    }
}

impl HardenReport {
    /// Whether the budget ended before any program had run on the suite.
    pub fn tried_nothing(&self) -> bool {
        let standings = || self.programs.iter().map(|program| &program.result.standing);
        standings().any(|standing| *standing == Standing::Untried)
            && standings()
                .all(|standing| matches!(standing, Standing::Untried | Standing::Unbuilt(_)))
            && self.score(None).tried() == 0
    }

    /// The score of one program's mutants, or of all.
    pub fn score(&self, program: Option<usize>) -> MutationScore {
        let mut score = MutationScore::default();
        for mutant in self
            .mutants
            .iter()
            .filter(|mutant| program.is_none_or(|index| index == mutant.program))
        {
            let TargetResult {
                standing,
                passed,
                stalled,
                ..
            } = &mutant.result;
            *match standing {
                Standing::Untried => &mut score.untried,
                Standing::Unbuilt(_) => &mut score.unbuilt,
                Standing::Rejected { .. } => &mut score.rejected,
                Standing::Caught { .. } => &mut score.caught,
                Standing::Survived => &mut score.survived,
            } += 1;
            score.stopped_early += usize::from(matches!(
                standing,
                Standing::Rejected {
                    stopped_early: true,
                    ..
                }
            ));
            score.stalled += usize::from(*stalled && *standing == Standing::Survived);
            score.unfinished += usize::from(
                matches!(standing, Standing::Caught { .. } | Standing::Survived)
                    && *passed < self.tests,
            );
        }
        score
    }
}

impl ProgramReport {
    /// Whether the suite, with the new tests, is not shown to treat it as its folder says.
    pub fn contradicts_its_claim(&self) -> bool {
        let standing = &self.result.standing;
        match self.claim {
            Claim::Right => matches!(
                standing,
                Standing::Rejected { .. } | Standing::Caught { .. }
            ),
            Claim::Wrong | Claim::Slow => {
                matches!(standing, Standing::Survived | Standing::Untried)
            }
            Claim::Unknown => false,
        }
    }
}
