//! What a student may see of their own submission.
//!
//! A program's output, its standard error, an exception's message and even its exit code can all
//! echo the input. So of a secret test a student sees the verdict, the time and the memory, and no
//! words at all.

use judge_runner::hint::remove_advice;

use super::{ClassReport, ProblemSummary, SubmissionResult, SubmissionState};

impl ClassReport {
    /// The submission without anything that tells of a secret test or of the teacher's machine.
    /// Everything that goes to a student is made from this.
    pub fn for_student(
        &self,
        summary: &ProblemSummary,
        submission: &SubmissionResult,
    ) -> SubmissionResult {
        let mut shown = SubmissionResult {
            path: None,
            ..submission.clone()
        };
        if shown.state == SubmissionState::Undecided {
            // A checker's last words can quote the test.
            shown.reason =
                Some("The judge could not grade this. That says nothing of the program.".into());
        }
        let audit = shown
            .audit
            .as_mut()
            .and_then(|audit| audit.failure.as_mut());
        let failures = shown.failure.iter_mut().chain(&mut shown.counterexample);
        for evidence in failures.chain(audit) {
            evidence.file = None;
            evidence.hint.iter_mut().for_each(remove_advice);
        }
        shown.compiler.iter_mut().for_each(remove_advice);
        if self.basis.reveal_secret && shown.state != SubmissionState::Undecided {
            return shown;
        }
        // A failed example is also the counterexample, unless a smaller one was found.
        shown.failure = None;
        for (result, test) in shown.tests.iter_mut().zip(&summary.tests) {
            result
                .reason
                .take_if(|_| test.secret || shown.state == SubmissionState::Undecided);
        }
        shown
    }
}
