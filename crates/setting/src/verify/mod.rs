//! `judge verify`: is this problem sound? Each check has a name, and says what to do when it fails.

mod answers;
mod bounds;
mod checker;
mod inputs;
mod loose;
mod probes;
mod submissions;
mod timing;

use judge_problem::{Fault, Problem, ProblemError, Test, TestSet};
use serde::Serialize;

use judge_engine::exec::{Programs, Start};
use judge_engine::role::Role;
use judge_engine::{Engine, Result};

pub use submissions::JudgedSubmission;
pub use timing::{SlowestRun, Timing};

/// What a check is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    /// Every input fits the format, its group and the validator.
    Inputs,
    /// The suite is up to date, and the reference agrees with its answers.
    Answers,
    /// The reference agrees with the examples.
    Examples,
    /// The suite reaches both ends of every range, and every branch.
    Bounds,
    /// Each submission gets the verdict that is expected of it.
    Submissions,
    /// The checker accepts the answers and rejects outputs that are plainly wrong.
    Checker,
    /// The time limit has room on both sides.
    TimeLimit,
}

impl Topic {
    /// Its name in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Inputs => "inputs",
            Self::Answers => "answers",
            Self::Examples => "examples",
            Self::Bounds => "bounds",
            Self::Submissions => "submissions",
            Self::Checker => "checker",
            Self::TimeLimit => "time-limit",
        }
    }
}

/// How a check came out. A later one outranks an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Health {
    /// The problem lacks what this check needs.
    Skipped,
    /// Nothing is wrong.
    Passed,
    /// Something may be wrong, or is wrong only on this machine.
    Warning,
    /// The problem is unsound.
    Failed,
    /// A program or a toolchain that the check needs failed.
    Undecided,
}

/// One thing that a check found.
#[derive(Clone, Debug)]
pub struct Concern {
    /// How bad it is.
    pub health: Health,
    /// What it is.
    pub message: String,
    /// What to do.
    pub remedy: &'static str,
}

/// One check's result.
#[derive(Clone, Debug)]
pub struct Checked {
    /// What was checked.
    pub topic: Topic,
    /// What was looked at, or why nothing was.
    pub summary: String,
    /// What was found.
    pub concerns: Vec<Concern>,
    skipped: bool,
}

impl Checked {
    fn new(topic: Topic, summary: impl Into<String>) -> Self {
        Self {
            topic,
            summary: summary.into(),
            concerns: Vec::new(),
            skipped: false,
        }
    }

    fn skipped(topic: Topic, why: &str) -> Self {
        Self {
            skipped: true,
            ..Self::new(topic, why)
        }
    }

    fn add(&mut self, health: Health, message: String, remedy: &'static str) {
        self.concerns.push(Concern {
            health,
            message,
            remedy,
        });
    }

    /// The worst of its concerns.
    pub fn health(&self) -> Health {
        let worst = self.concerns.iter().map(|concern| concern.health).max();
        worst.unwrap_or(if self.skipped {
            Health::Skipped
        } else {
            Health::Passed
        })
    }
}

/// All that `verify` learns of a problem.
pub struct Soundness {
    /// The checks, in the order of [`Topic`].
    pub checks: Vec<Checked>,
    /// The tests that the submissions ran on.
    pub set: TestSet,
    /// The submissions that ran.
    pub submissions: Vec<JudgedSubmission>,
    /// The times on either side of the limit.
    pub timing: Timing,
}

/// A problem under examination.
struct Verification<'a> {
    engine: &'a Engine,
    problem: &'a Problem,
    /// Every test on disk. Some may have no answer.
    tests: &'a [Test],
}

impl Verification<'_> {
    /// Each check builds what it needs, so that a program that does not build stops no other check.
    fn build(&self, roles: &[Role]) -> Result<Programs> {
        self.engine.build_programs(self.problem, roles, Start::Cold)
    }
}

/// Runs every check. One that cannot be made does not stop the others.
pub fn verify(engine: &Engine, problem: &Problem) -> Result<Soundness> {
    let tests = problem.tests_on_disk()?;
    let verification = Verification {
        engine,
        problem,
        tests: &tests,
    };
    let (set, gap) = match problem.test_set() {
        Ok(set) => (set, None),
        Err(
            gap @ (ProblemError::NoTests(_)
            | ProblemError::NoAnswer(_)
            | ProblemError::Incomplete { .. }),
        ) => (
            TestSet::unscored(
                tests
                    .iter()
                    .filter(|test| test.answer.exists())
                    .cloned()
                    .collect(),
            ),
            Some(gap),
        ),
        Err(error) => return Err(error.into()),
    };
    let inputs = verification
        .inputs()
        .and_then(|checked| verification.probe_validators(checked));
    let mut checks = vec![or_undecided(Topic::Inputs, inputs)?];
    let [answers, examples] = verification.answers(&set, gap)?;
    checks.extend([
        answers,
        examples,
        or_undecided(Topic::Bounds, verification.bounds())?,
    ]);
    let (mut submissions, mut timing) = (Vec::new(), Timing::default());
    checks.push(or_undecided(
        Topic::Submissions,
        verification.submissions(&set, &mut submissions),
    )?);
    let checker = verification
        .checker(&set)
        .and_then(|checked| verification.probe_checker(checked));
    checks.push(or_undecided(Topic::Checker, checker)?);
    checks.push(or_undecided(
        Topic::TimeLimit,
        verification.time_limit(&set, &submissions, &mut timing),
    )?);
    engine.warn_if_unhardened(problem)?;
    Ok(Soundness {
        checks,
        set,
        submissions,
        timing,
    })
}

/// Turns the failure of a program that a check needs into that check's result.
fn or_undecided(topic: Topic, checked: Result<Checked>) -> Result<Checked> {
    match checked {
        Err(error) if error.fault() == Fault::Judge => {
            let mut checked = Checked::new(topic, "could not be checked");
            checked.add(
                Health::Undecided,
                error.to_string(),
                "mend this program or install its toolchain; `judge doctor` lists the toolchains",
            );
            Ok(checked)
        }
        other => other,
    }
}

/// `1 test`, `2 tests`.
fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
