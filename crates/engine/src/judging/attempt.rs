//! One submission on one test: a cold run, and the check of its output.

use judge_problem::{Problem, Test};
use judge_runner::{Key, Run};
use parking_lot::Mutex;

use super::TestResult;
use super::shelf::TestData;
use crate::exec::{Decision, Executor, Failure, Jury, Referee, Ruled, Start};
use crate::{Engine, Result};

/// What all workers need to decide a problem's tests.
pub(super) struct Examiner {
    jury: Jury,
    /// All that bears on a verdict, apart from the submission and the test.
    pub(super) key: Key,
    /// Referees outlive a submission, so that their sandboxes are opened once for each worker.
    idle: Mutex<Vec<Referee>>,
}

/// A run, decided.
pub(super) struct Attempt {
    data: TestData,
    pub(super) run: Run,
    pub(super) decision: Decision,
}

impl Examiner {
    pub(super) fn new(engine: &Engine, problem: &Problem) -> Result<Self> {
        let jury = Jury::build(engine, problem, Start::Cold)?;
        Ok(Self {
            key: jury.key(problem),
            jury,
            idle: Mutex::default(),
        })
    }

    pub(super) fn attempt(
        &self,
        submission: &mut Executor,
        test: &Test,
        data: TestData,
    ) -> Result<Attempt> {
        let idle = self.idle.lock().pop();
        let mut referee = idle.unwrap_or_else(|| self.jury.referee());
        let Ruled { run, decision, .. } =
            referee.rule(submission, &test.settings, &data.input, Some(&data.answer))?;
        self.idle.lock().push(referee);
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
            points: self.decision.points,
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
