//! Are the answers current, and the examples right?

use judge_problem::lock::has_lock;
use judge_problem::{ProblemError, SAMPLE, Test, TestSet, Verdict};

use super::{Checked, Health, Topic, Verification, counted, or_undecided};
use judge_engine::exec::{ANSWERING, Case, Start, Worker};
use judge_engine::{Phase, Result};

const REGENERATE: &str = "run `judge gen`";

impl Verification<'_> {
    /// `gap` is what the suite lacks to be whole.
    pub(super) fn answers(&self, set: &TestSet, gap: Option<ProblemError>) -> Result<[Checked; 2]> {
        let (examples, others): (Vec<&Test>, Vec<&Test>) =
            set.tests.iter().partition(|test| test.is_in(SAMPLE));
        self.engine
            .begin(Phase::Answering, Some(set.tests.len() as u64));
        // `gen` refuses a package.
        let (remedy, remedy_for_gap) = if self.problem.is_package() {
            ("mend the reference or the answer", "add the missing file")
        } else {
            (
                "mend the reference, or run `judge gen`; delete a regression test's .ans file to have it written again",
                REGENERATE,
            )
        };
        let mut answers = or_undecided(
            Topic::Answers,
            self.check_reference(Topic::Answers, &others, "answer", remedy),
        )?;
        for change in self.staleness()? {
            answers.add(
                Health::Failed,
                format!("the suite is stale: {change}"),
                REGENERATE,
            );
        }
        if let Some(gap) = gap {
            answers.add(Health::Failed, gap.to_string(), remedy_for_gap);
        }
        let remedy = "mend the example or the reference, whichever is wrong";
        let mut checked = or_undecided(
            Topic::Examples,
            self.check_reference(Topic::Examples, &examples, "example", remedy),
        )?;
        if examples.is_empty() && !self.problem.groups.is_empty() {
            let remedy = "write data/sample/1.in and 1.ans by hand: they are the one check on the reference that no program made";
            checked.add(Health::Warning, "there are no examples".into(), remedy);
        }
        Ok([answers, checked])
    }

    /// Tests that `gen` never made, and has nothing to make from, cannot be stale.
    fn staleness(&self) -> Result<Vec<String>> {
        let problem = self.problem;
        let is_generated = has_lock(problem.require_folder()?)
            || problem
                .groups
                .iter()
                .any(|group| group.count + group.inputs.len() > 0);
        if is_generated && !problem.is_package() {
            self.engine.staleness(problem)
        } else {
            Ok(Vec::new())
        }
    }

    fn check_reference(
        &self,
        topic: Topic,
        tests: &[&Test],
        noun: &str,
        remedy: &'static str,
    ) -> Result<Checked> {
        let (engine, problem) = (self.engine, self.problem);
        if tests.is_empty() {
            return Ok(Checked::skipped(
                topic,
                &format!("there are no {noun}s to check"),
            ));
        } else if problem.reference.is_none() {
            return Ok(Checked::skipped(topic, "there is no reference"));
        }
        let programs = self.build(ANSWERING)?;
        // `None` for a test that is left out, and else the reason if the output does not pass.
        let check = |worker: &mut Worker, test: &&Test| {
            let (case, format) = (Case::read(test)?, problem.format.as_ref());
            // The check of the inputs has named it, and a reference may do anything on it.
            if format.is_some_and(|it| it.format.read(&case.input).is_err()) {
                tracing::debug!(test.name, "the reference is not run: the input is invalid");
                return Ok(None);
            }
            let answer = worker.answer(&case, Start::Cold)?;
            match &answer.fault {
                Some(fault)
                    if matches!(fault.verdict, Verdict::WrongAnswer | Verdict::JudgeError) =>
                {
                    Ok(Some(Some(fault.reason.clone())))
                }
                _ => worker.require(answer, &test.name).map(|_| Some(None)),
            }
        };
        let faults = engine.map_in_order(tests, || programs.worker(), check)?;
        let count = counted(faults.iter().flatten().count(), noun);
        let mut checked = Checked::new(topic, format!("{count} checked against the reference"));
        for (Test { name, .. }, fault) in tests.iter().zip(faults) {
            if let Some(Some(reason)) = fault {
                let message = format!("{name}: the reference's output does not pass: {reason}");
                checked.add(Health::Failed, message, remedy);
            }
        }
        Ok(checked)
    }
}
