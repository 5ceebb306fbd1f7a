//! Whether the solutions agree, and whom to blame if they do not.
//!
//! Passing the time or the memory limit is no disagreement: it is one of the things being compared.

use judge_generator::Extent;
use judge_problem::{TestSet, Verdict};
use judge_runner::{Blob, Run, Source, Usage};

use super::Disagreement;
use super::comparer::{Comparer, Halt};
use super::timed_solution::NamedCase;
use judge_engine::exec::{ANSWERING, Attempt, Case, Decision, Failure, Start};
use judge_engine::judging::{Judged, Outcome};
use judge_engine::role::{Role, describe_input};
use judge_engine::search::InputSource;
use judge_engine::{Phase, Result, Warning};

/// How many small inputs stand in for a suite, and how small they are.
const DRAWS: usize = 20;
/// How many inputs may be drawn to find them, from a generator and from a format.
const MOST_GENERATED: u64 = 1000;
const MOST_DRAWN: u64 = 5000;
const SMALL: Extent = Extent {
    size: 200,
    magnitude: u128::MAX,
};
/// The reference may be a brute force, and is waited for this many times the time limit.
const REFERENCE_TIMEOUTS: u32 = 5;

/// How each solution ended on one input, unless it was spared.
pub(super) type Finishes = Vec<Option<(Verdict, Usage)>>;

pub(super) fn is_excess(verdict: Verdict) -> bool {
    matches!(verdict, Verdict::TimeLimit | Verdict::MemoryLimit)
}

fn is_fault(verdict: Verdict) -> bool {
    verdict != Verdict::Accepted && !is_excess(verdict)
}

impl Comparer<'_> {
    pub(super) fn agree_on_suite(&mut self, set: &TestSet, sources: &[Source]) -> Result<(), Halt> {
        let mut results_by_solution = Vec::new();
        let outcomes = self.engine.judge(self.problem, set, sources)?;
        for (solution, outcome) in outcomes.into_iter().enumerate() {
            let judged = match outcome {
                Outcome::Judged(judged) => judged,
                Outcome::Unbuilt(error) => return Err(Halt::Unbuilt(solution, error)),
                Outcome::Undecided(error) => return Err(error.into()),
            };
            if let Some((test, failure)) = self.fault_on_suite(set, &judged, &sources[solution])? {
                return Err(self.disagreement(solution, None, &set.tests[test].name, failure));
            }
            results_by_solution.push(judged.tests);
        }
        // The tests say what is right, even if that is nothing.
        self.has_printed = true;
        // An interactor may need the answer. For any other problem, a timed run is not checked again.
        let read = if self.worker.is_plain {
            Case::read_input
        } else {
            Case::read
        };
        for (index, test) in set.tests.iter().enumerate() {
            let results = results_by_solution
                .iter()
                .map(|results| results[index].as_ref());
            let finishes = results.map(|result| result.map(|it| (it.verdict, it.usage)));
            self.note(&test.name, || read(test), finishes.collect())?;
        }
        Ok(())
    }

    /// The first test that a solution fails other than by passing a limit.
    fn fault_on_suite(
        &self,
        set: &TestSet,
        judged: &Judged,
        source: &Source,
    ) -> Result<Option<(usize, Failure)>> {
        let Some(test) = judged
            .tests
            .iter()
            .position(|result| result.as_ref().is_some_and(|it| is_fault(it.verdict)))
        else {
            return Ok(None);
        };
        if let Some(failure) = judged.failure.clone().filter(|(first, _)| *first == test) {
            return Ok(Some(failure));
        }
        // Only the first failure comes with its evidence, and that was a timeout.
        let alone = TestSet::unscored(vec![set.tests[test].clone()]);
        match self
            .engine
            .judge(self.problem, &alone, std::slice::from_ref(source))?
            .pop()
        {
            Some(Outcome::Judged(again)) => Ok(again.failure.map(|(_, failure)| (test, failure))),
            Some(Outcome::Undecided(error)) => Err(error),
            _ => Ok(None),
        }
    }

    pub(super) fn agree_on_draws(&mut self, inputs: &InputSource<'_>) -> Result<(), Halt> {
        self.engine.begin(Phase::Measuring, None);
        let mut cases = Vec::new();
        if inputs.has_generator {
            let roles = [Role::Validator, Role::Generator];
            let mut worker = self
                .engine
                .build_programs(self.problem, &roles, Start::Cold)?
                .worker();
            for index in 0..MOST_GENERATED {
                if cases.len() < DRAWS
                    && let Some(made) = inputs.generate(&mut worker, index, Start::Cold)?
                    && inputs.admits(&mut worker, &made.case, Start::Cold)?
                {
                    cases.push(made.case);
                }
            }
        } else {
            let drawn = (0..MOST_DRAWN).filter_map(|index| inputs.draw(index, SMALL).ok()?);
            cases.extend(drawn.step_by(10).take(DRAWS).map(|drawn| drawn.case));
        }
        for (number, case) in (1..).zip(cases) {
            self.compare_on_drawn(format!("drawn input {number}"), case, None)?;
        }
        Ok(())
    }

    /// As [`Comparer::compare_on`], unless the validator refuses the input.
    pub(super) fn compare_on_drawn(
        &mut self,
        name: String,
        case: Case,
        point: Option<(u128, usize)>,
    ) -> Result<(), Halt> {
        match self.worker.validate(&case)? {
            None => return self.compare_on(&NamedCase { name, case }, point),
            Some(invalid) => tracing::debug!(name, %invalid, "an input is skipped"),
        }
        Ok(())
    }

    /// As [`Comparer::try_on`], and the times count toward `point`: a size, and a series by number.
    pub(super) fn compare_on(
        &mut self,
        named: &NamedCase,
        point: Option<(u128, usize)>,
    ) -> Result<(), Halt> {
        let finishes = self.try_on(named, point.map(|(size, _)| size))?;
        for (timed, finish) in self.solutions.iter_mut().zip(finishes) {
            match point.zip(finish) {
                Some(((size, series), (Verdict::Accepted, usage))) => {
                    let at_size = timed.by_size.entry(size).or_default();
                    at_size.entry(series).or_default().push(usage);
                }
                Some(((size, _), _)) => timed.measured.ceiling = Some(size),
                None => {}
            }
        }
        Ok(())
    }

    /// Runs each solution on an input that has no answer. The first output stands as one, and the
    /// reference is asked only when that is disputed.
    pub(super) fn try_on(
        &mut self,
        named: &NamedCase,
        size: Option<u128>,
    ) -> Result<Finishes, Halt> {
        let finishes = match self.run_each(named, size) {
            Err(Halt::Disagreed(found)) if self.may_be_invalid(size) => {
                self.report_skipped(named, &found);
                return Ok(vec![None; self.solutions.len()]);
            }
            finishes => finishes?,
        };
        self.note(&named.name, || Ok(named.case.clone()), finishes.clone())?;
        Ok(finishes)
    }

    /// Whether the input comes from an inferred format, and so weighs less than the suite that was passed.
    fn may_be_invalid(&self, size: Option<u128>) -> bool {
        self.problem
            .format
            .as_ref()
            .is_some_and(|it| it.is_inferred)
            && (size.is_some() || self.options.input.is_none())
            && self.problem.test_set().is_ok()
    }

    fn report_skipped(&mut self, named: &NamedCase, found: &Disagreement) {
        if std::mem::replace(&mut self.has_skipped, true) {
            return;
        }
        let message = format!(
            "inputs that a solution fails on are not timed, since the inferred format may allow too much; \
            the first was {}, for solution {}: {}",
            describe_input(&named.case.input),
            found.solution + 1,
            found.failure.reason
        );
        self.engine
            .report(Warning::new("fails-on-inferred-input", message));
    }

    /// A solution is spared if it has passed a limit at this size or a smaller one.
    fn run_each(&mut self, named: &NamedCase, size: Option<u128>) -> Result<Finishes, Halt> {
        let mut finishes = vec![None; self.solutions.len()];
        // The case with its answer, once it has one, and the solution whose run gave that.
        let (mut named, mut first) = (named.clone(), None::<(usize, Run)>);
        for (solution, finish) in finishes.iter_mut().enumerate() {
            let ceiling = self.solutions[solution].measured.ceiling;
            if ceiling.is_some() && size >= ceiling {
                continue;
            }
            let Attempt {
                run,
                mut decision,
                output,
            } = self.run(solution, &named.case)?;
            // A checker may fail just because what stands as the answer is wrong.
            if matches!(decision.verdict, Verdict::WrongAnswer | Verdict::JudgeError)
                && let Some((other, its_run)) = &first
                && let Some(right) = self.reference_answer(&named)?
            {
                named.case.answer = Some(right.clone());
                let mut check = |run: &Run| {
                    self.worker
                        .check(&named.case, &run.stdout, &right, Start::Cold)
                };
                let (its, own) = (check(its_run)?, check(&run)?);
                self.require_no_fault(*other, None, &named, its.into(), its_run)?;
                (decision, first) = (own.into(), None);
            }
            let (verdict, against) = (decision.verdict, first.as_ref().map(|(other, _)| *other));
            self.require_no_fault(solution, against, &named, decision, &run)?;
            *finish = Some((verdict, run.usage));
            if verdict == Verdict::Accepted && named.case.answer.is_none() {
                (named.case.answer, first) = (Some(output), Some((solution, run)));
            }
        }
        Ok(finishes)
    }

    /// Ends the comparison unless the run was accepted, or only passed a limit.
    pub(super) fn require_no_fault(
        &self,
        solution: usize,
        against: Option<usize>,
        named: &NamedCase,
        decision: Decision,
        run: &Run,
    ) -> Result<(), Halt> {
        if !is_fault(decision.verdict) {
            return Ok(());
        }
        let failure = Failure::new(
            decision,
            &named.case.input,
            named.case.answer.as_deref(),
            run,
        );
        Err(self.disagreement(solution, against, &named.name, failure))
    }

    /// `None` if there is no reference, it gives no answer in time, or a checker alone cannot rule.
    fn reference_answer(&self, named: &NamedCase) -> Result<Option<Blob>> {
        let problem = self.problem;
        if problem.interactor.is_some() || problem.passes > 1 {
            return Ok(None);
        }
        let mut worker = self
            .engine
            .build_programs(problem, ANSWERING, Start::Cold)?
            .worker();
        worker.set_reference_timeout(problem.limits().cpu * REFERENCE_TIMEOUTS);
        let answer = worker
            .answer(&named.case.with_answer(None), Start::Cold)?
            .expected;
        tracing::debug!(
            named.name,
            answered = answer.is_some(),
            "two solutions differ, so the reference was asked"
        );
        Ok(answer)
    }

    /// Takes down who passed a limit on an input. If all finished, it counts, and becomes the
    /// slowest input of those for which it is.
    fn note(
        &mut self,
        name: &str,
        case: impl Fn() -> Result<Case>,
        finishes: Finishes,
    ) -> Result<()> {
        let all_passed = finishes
            .iter()
            .all(|finish| matches!(finish, Some((Verdict::Accepted, _))));
        self.results.agreed_on += usize::from(all_passed);
        for (timed, finish) in self.solutions.iter_mut().zip(finishes) {
            let Some((verdict, usage)) = finish else {
                continue;
            };
            if is_excess(verdict) {
                timed.note_excess(name, verdict);
            } else if all_passed
                && timed
                    .slowest
                    .as_ref()
                    .is_none_or(|(cpu, _)| usage.cpu > *cpu)
            {
                let (name, case) = (name.to_owned(), case()?);
                timed.slowest = Some((usage.cpu, NamedCase { name, case }));
            }
        }
        Ok(())
    }

    fn disagreement(
        &self,
        solution: usize,
        against: Option<usize>,
        input: &str,
        failure: Failure,
    ) -> Halt {
        if failure.verdict == Verdict::JudgeError {
            return Halt::Error(self.worker.checker_failed(input.to_owned(), failure.reason));
        }
        Halt::Disagreed(Box::new(Disagreement {
            solution,
            against,
            input: input.to_owned(),
            failure,
        }))
    }
}
