//! One submission on one test: a cold run, and the check of its output.

use judge_runner::Run;
use parking_lot::Mutex;

use super::TestResult;
use super::shelf::TestData;
use crate::check::{Check, Checker};
use crate::failure::Failure;
use crate::problem::{Problem, Test};
use crate::program::{Built, Executor, Start};
use crate::verdict::{Decision, decide};
use crate::{Engine, Result};

/// What all workers need to decide a problem's tests.
pub(super) struct Examiner {
    check: Check<Built>,
    /// Checkers outlive a submission, so that their sandboxes are opened once for each worker.
    idle: Mutex<Vec<Checker>>,
}

/// A run, decided.
pub(super) struct Attempt {
    data: TestData,
    pub(super) run: Run,
    pub(super) decision: Decision,
}

impl Examiner {
    pub(super) fn new(engine: &Engine, problem: &Problem) -> Result<Self> {
        Ok(Self {
            check: problem.check.build(engine, Start::Cold)?,
            idle: Mutex::default(),
        })
    }

    pub(super) fn attempt(&self, submission: &mut Executor, data: TestData) -> Result<Attempt> {
        let run = submission.run_on(&data.input, Start::Cold)?;
        let decision = decide(&run, submission.built.limits.cpu, |output| {
            let idle = self.idle.lock().pop();
            let mut checker = idle.unwrap_or_else(|| self.check.checker());
            let ruling = checker.rule(&data.input, output, &data.answer, Start::Cold)?;
            self.idle.lock().push(checker);
            Ok(ruling)
        })?;
        Ok(Attempt {
            data,
            run,
            decision,
        })
    }
}

impl Attempt {
    pub(super) fn result(&self) -> TestResult {
        TestResult {
            verdict: self.decision.verdict,
            reason: self.decision.reason.clone(),
            usage: self.run.usage,
        }
    }

    pub(super) fn failure(&self, test: &Test) -> Failure {
        let (input, answer) = (&self.data.input, &self.data.answer);
        Failure {
            file: Some(test.input.clone()),
            ..Failure::new(self.decision.clone(), input, Some(answer), &self.run)
        }
    }
}
