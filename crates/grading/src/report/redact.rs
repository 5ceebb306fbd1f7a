//! What a student may see of their own submission.
//!
//! A program's output, its standard error, an exception's message and even its exit code can all
//! echo the input. So of a secret test a student sees the verdict, the time and the memory, and no
//! words at all: not even its name, which may say what it tests. Only a [`Diagnosis`] tells more.
//!
//! [`Diagnosis`]: super::Diagnosis

use judge_runner::hint::remove_advice;

use super::{ClassReport, Evidence, ProblemSummary, SubmissionResult, SubmissionState};

impl ClassReport {
    /// The submission without anything that tells of a secret test or of the teacher's machine.
    /// Everything that goes to a student is made from this, and from diagnoses.
    pub fn for_student(
        &self,
        summary: &ProblemSummary,
        submission: &SubmissionResult,
    ) -> SubmissionResult {
        let mut shown = SubmissionResult {
            path: None,
            wrong_outputs: None,
            ..submission.clone()
        };
        if shown.state == SubmissionState::Undecided {
            // A checker's last words can quote the test.
            shown.reason =
                Some("The judge could not grade this. That says nothing of the program.".into());
        }
        // A report of an earlier release has no failed example, unless it is the first failure.
        let is_example = |failure: &Evidence| {
            let mut examples = summary.tests.iter().filter(|test| !test.secret);
            examples.any(|test| failure.test.as_ref() == Some(&test.name))
        };
        shown.failed_example = (shown.failed_example.take())
            .or_else(|| shown.failure.clone().filter(is_example))
            .filter(|_| shown.state != SubmissionState::Undecided);
        shown.audit.take_if(|audit| audit.secret);
        let audit = shown
            .audit
            .as_mut()
            .and_then(|audit| audit.failure.as_mut());
        let failures = shown.failure.iter_mut().chain(&mut shown.counterexample);
        for evidence in failures.chain(&mut shown.failed_example).chain(audit) {
            evidence.file = None;
            evidence.hint.iter_mut().for_each(remove_advice);
        }
        shown.compiler.iter_mut().for_each(remove_advice);
        if self.basis.reveal_secret && shown.state != SubmissionState::Undecided {
            return shown;
        }
        shown.failure = None;
        let mut secrets = 0;
        for (result, test) in shown.tests.iter_mut().zip(&summary.tests) {
            result
                .reason
                .take_if(|_| test.secret || shown.state == SubmissionState::Undecided);
            if test.secret {
                secrets += 1;
                result.name = format!("secret test {secrets}");
            }
        }
        shown
    }
}
