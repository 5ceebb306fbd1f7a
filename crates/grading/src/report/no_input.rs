//! The failing students who have no input to look at, and what the teacher can do about it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::ClassReport;

/// Why a program that fails a test has no counterexample.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum NoInput {
    /// There was no time for a search.
    NotSought,
    /// Nothing can make new inputs.
    NoInputs,
    /// Nothing can answer new inputs.
    NoAnswers,
    /// The failed tests' arguments, files or demands suit no input that may be shown.
    TiedToTests,
    /// It only runs out of time, and no short input was found that shows it.
    OnlyTimeouts,
    /// The search found nothing that the student may see.
    NotFound,
}

impl NoInput {
    fn remedy(self) -> String {
        let own = match self {
            Self::NotSought => "No search was made: give it time with --feedback-budget",
            Self::NoInputs => "No new inputs can be made: add an input.format or a generator",
            Self::NoAnswers => "Nothing gives the answers to new inputs: add a reference solution",
            Self::TiedToTests => {
                "The failed tests have arguments, files or demands that no new input can take: give them a `hint`"
            }
            Self::OnlyTimeouts => {
                "No short input was found that takes too long: give the tests that time out a `hint`, such as how large they are"
            }
            Self::NotFound => {
                "The search found none that is unlike the secret tests: raise --feedback-budget. If only a test's own input fails, give that test a `hint`"
            }
        };
        format!(
            "{own}. Or show a test that fails: move it to data/sample, mark it `visible`, or give --reveal-secret"
        )
    }
}

/// Students who fail one problem, and for one reason are shown no input.
#[derive(Clone, Debug, Serialize)]
pub struct WithoutInput<'a> {
    /// The problem.
    pub problem: &'a str,
    /// The reason.
    pub why: NoInput,
    /// The students.
    pub students: Vec<&'a str>,
    /// The reason in words, and what would help. It has no final full stop.
    pub remedy: String,
}

impl ClassReport {
    /// The failing students whose pages have no input, by problem and reason.
    pub fn without_input(&self) -> Vec<WithoutInput<'_>> {
        let mut students: BTreeMap<_, Vec<&str>> = BTreeMap::new();
        for row in &self.submissions {
            if let Some(why) = row.no_input {
                let key = (row.problem.as_str(), why);
                students.entry(key).or_default().push(&row.student);
            }
        }
        let entry = |((problem, why), students): ((_, NoInput), _)| WithoutInput {
            problem,
            why,
            students,
            remedy: why.remedy(),
        };
        students.into_iter().map(entry).collect()
    }
}
