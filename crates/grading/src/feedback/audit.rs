//! Stress-tests the accepted programs.

use std::collections::BTreeSet;
use std::time::Duration;

use judge_engine::jobs::stress::StressOptions;
use judge_engine::{Engine, Phase, Result};
use judge_problem::Verdict;
use judge_runner::Key;

use super::for_each;
use super::guesses::{NO_MODEL_TEST, SearchedProblem};
use super::search::{CounterexampleSearch, SEED, SearchTask};
use crate::GradeError;
use crate::programs::JudgedProgram;
use crate::report::{AuditResult, SubmissionResult};

/// Programs that run side by side use more CPU time than they would alone, so an audit that ends in
/// a timeout is made again when the others are done.
pub(super) fn add(
    engine: &Engine,
    search: &CounterexampleSearch,
    searched: &SearchedProblem,
    right: &[&JudgedProgram],
    budget: Duration,
    rows: &mut [SubmissionResult],
) -> Result<BTreeSet<String>> {
    let audit_one = |(program, judged): &JudgedProgram, is_alone| -> Result<AuditResult> {
        let source = &program.source;
        let agreeing = searched.agreeing(engine, Some(source))?;
        let task = SearchTask {
            source,
            judged,
            agreeing: &agreeing.map_err(GradeError::Argument)?,
            budget,
        };
        search.audit(task, is_alone)
    };
    // The audit of another function may have caught it already.
    let mut right = right.to_vec();
    right.retain(|(it, _)| rows[it.row].audit.iter().all(|it| it.failure.is_none()));
    engine.begin(Phase::Auditing, Some(right.len() as u64));
    let mut audits = for_each(engine, &right, |program| audit_one(program, false))?;
    let mut errors = BTreeSet::new();
    for program in &right {
        let Some(mut audited) = audits.remove(&program.0.row) else {
            continue;
        };
        let found = audited.as_ref().ok().and_then(|it| it.failure.as_ref());
        let had_company = engine.jobs().min(right.len()) > 1;
        if had_company && found.is_some_and(|it| it.verdict == Verdict::TimeLimit) {
            audited = audit_one(program, true);
            engine.check_cancelled()?;
        }
        match audited {
            Ok(mut audit) => {
                if let Some(earlier) = &rows[program.0.row].audit {
                    audit.cases += earlier.cases;
                    audit.exhausted &= earlier.exhausted;
                }
                rows[program.0.row].audit = Some(audit);
            }
            Err(error) => errors.extend([error.to_string()]),
        }
    }
    Ok(errors)
}

impl CounterexampleSearch<'_> {
    /// Stress-tests an accepted program. `is_alone` says that no other search runs meanwhile.
    fn audit(&self, task: SearchTask<'_>, is_alone: bool) -> Result<AuditResult> {
        let model = self.usual_model();
        let with_arguments = model.as_ref().filter(|it| it.0.settings.has_side_inputs());
        let arguments = with_arguments.map(|(test, _)| test.key()).transpose()?;
        let key = Key::of("audit").add(arguments).add(is_alone).finish();
        let result = self.kept_or(task, key, || {
            let options = StressOptions {
                budget: Some(task.budget),
                shrink_budget: task.budget,
                ..StressOptions::new(SEED)
            };
            let Some((_, problem)) = model else {
                return Err(GradeError::Argument(NO_MODEL_TEST.into()).into());
            };
            let report = self.stress(&problem, task, options)?;
            self.failure_of_the_problem(&report)
                .map_or_else(|| Ok(self.result(report, None)), Err)
        })?;
        Ok(AuditResult {
            cases: result.cases,
            exhausted: result.exhausted,
            secret: result.withheld.is_some(),
            failure: result.evidence.or(result.withheld),
        })
    }
}
