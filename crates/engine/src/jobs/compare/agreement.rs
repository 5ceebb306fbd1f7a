//! Whether the solutions agree, and whom to blame if they do not.
//!
//! Passing the time or the memory limit is no disagreement: it is one of the things being compared.

use judge_generator::Extent;
use judge_problem::{Test, TestSet, Verdict, text};
use judge_runner::{Blob, Run, Source, Usage};

use super::Disagreement;
use super::comparer::{Comparer, Halt};
use super::timed_solution::NamedCase;
use crate::exec::{Decision, Failure, Reference, Ruled, Start};
use crate::jobs::inputs::RandomInputs;
use crate::jobs::stress::mix;
use crate::judging::{Judged, Outcome};
use crate::role::{ProgramError, Role};
use crate::{Phase, Result};

/// How many small inputs stand in for a suite, and how small they are.
const DRAWS: usize = 20;
const SMALL: Extent = Extent {
    size: 200,
    magnitude: u128::MAX,
};
/// The reference may be a brute force, and is waited for this many times the time limit.
const REFERENCE_TIMEOUTS: u32 = 5;

/// How each solution ended on one input, unless it was spared.
type Finishes = Vec<Option<(Verdict, Usage)>>;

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
        let is_plain = self.problem.is_plain();
        for (index, test) in set.tests.iter().enumerate() {
            let results = results_by_solution
                .iter()
                .map(|results| results[index].as_ref());
            let finishes = results.map(|result| result.map(|it| (it.verdict, it.usage)));
            self.note(
                &test.name,
                || named_case(test, is_plain),
                finishes.collect(),
            )?;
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

    pub(super) fn agree_on_draws(&mut self) -> Result<(), Halt> {
        let (problem, seed) = (self.problem, self.options.seed);
        self.engine.begin(Phase::Measuring, None);
        let inputs: Vec<Blob> = match (&problem.generator, &problem.format) {
            (Some(_), _) => {
                let mut random = RandomInputs::new(problem, || Ok(self.engine))?;
                (0..DRAWS as u64)
                    .map(|index| random.input(mix(seed, index)))
                    .collect::<Result<_>>()?
            }
            (None, Some(format)) => (0..5000)
                .filter_map(|index| format.format.case(seed, index, SMALL).ok().flatten())
                .step_by(10)
                .take(DRAWS)
                .map(|tree| format.format.write(&tree).into())
                .collect(),
            (None, None) => Vec::new(),
        };
        for (number, input) in (1..).zip(inputs) {
            self.compare_on_drawn(format!("drawn input {number}"), input, None)?;
        }
        Ok(())
    }

    /// As [`Comparer::compare_on`], unless the validator refuses the input.
    pub(super) fn compare_on_drawn(
        &mut self,
        name: String,
        input: Blob,
        size: Option<u128>,
    ) -> Result<(), Halt> {
        match self.valid.fault(&input)? {
            None => self.compare_on(&NamedCase::new(name, input), size),
            Some(_) => Ok(()),
        }
    }

    /// Runs each solution on an input that has no answer. The first output stands as one, and the
    /// reference is asked only when that is disputed.
    pub(super) fn compare_on(&mut self, named: &NamedCase, size: Option<u128>) -> Result<(), Halt> {
        let finishes = self.run_each(named, size)?;
        for (timed, finish) in self.solutions.iter_mut().zip(&finishes) {
            match size.zip(*finish) {
                Some((size, (Verdict::Accepted, usage))) => {
                    timed.by_size.entry(size).or_default().push(usage)
                }
                Some((size, _)) => timed.measured.ceiling = Some(size),
                None => {}
            }
        }
        Ok(self.note(&named.name, || Ok(named.clone()), finishes)?)
    }

    /// A solution is spared if it has passed a limit at this size or a smaller one.
    fn run_each(&mut self, named: &NamedCase, size: Option<u128>) -> Result<Finishes, Halt> {
        let mut finishes = vec![None; self.solutions.len()];
        // The answer, and the solution whose run gave it.
        let (mut answer, mut first) = (None::<Blob>, None::<(usize, Run)>);
        for (solution, finish) in finishes.iter_mut().enumerate() {
            let ceiling = self.solutions[solution].measured.ceiling;
            if ceiling.is_some() && size >= ceiling {
                continue;
            }
            let Ruled {
                run,
                mut decision,
                output,
            } = self.run(solution, named, answer.as_ref())?;
            // A checker may fail just because what stands as the answer is wrong.
            if matches!(decision.verdict, Verdict::WrongAnswer | Verdict::JudgeError)
                && let Some((other, its_run)) = &first
                && let Some(right) = self.reference_answer(named)?
            {
                let ruled = self.check(named, its_run, &right)?;
                self.require_no_fault(*other, None, named, ruled, Some(&right), its_run)?;
                decision = self.check(named, &run, &right)?;
                (answer, first) = (Some(right), None);
            }
            let (verdict, against) = (decision.verdict, first.as_ref().map(|(other, _)| *other));
            self.require_no_fault(solution, against, named, decision, answer.as_ref(), &run)?;
            *finish = Some((verdict, run.usage));
            if verdict == Verdict::Accepted && answer.is_none() {
                (answer, first) = (Some(output), Some((solution, run)));
            }
        }
        Ok(finishes)
    }

    fn check(&mut self, named: &NamedCase, run: &Run, answer: &Blob) -> Result<Decision> {
        let checker = &mut self.referee.checker;
        let ruling = checker.rule_test(
            &named.settings,
            &named.input,
            &run.stdout,
            answer,
            Start::Cold,
        )?;
        Ok(ruling.into())
    }

    /// Ends the comparison unless the run was accepted, or only passed a limit.
    pub(super) fn require_no_fault(
        &self,
        solution: usize,
        against: Option<usize>,
        named: &NamedCase,
        decision: Decision,
        answer: Option<&Blob>,
        run: &Run,
    ) -> Result<(), Halt> {
        if !is_fault(decision.verdict) {
            return Ok(());
        }
        let failure = Failure::new(
            decision,
            &named.input,
            answer.map(|answer| &answer[..]),
            run,
        );
        Err(self.disagreement(solution, against, &named.name, failure))
    }

    /// `None` if there is no reference, it gives no answer in time, or a checker alone cannot rule.
    fn reference_answer(&mut self, named: &NamedCase) -> Result<Option<Blob>> {
        if self.problem.reference.is_none()
            || self.problem.interactor.is_some()
            || self.problem.passes > 1
        {
            return Ok(None);
        }
        let mut reference = self
            .engine
            .build_reference(self.problem, Start::Cold)?
            .executor();
        reference.stop_after(self.problem.limits().cpu * REFERENCE_TIMEOUTS);
        let Reference::Program(program) = &mut reference else {
            return reference.answer(&named.input, &named.name).map(Some);
        };
        let ruled = self
            .referee
            .rule(program, &named.settings, &named.input, None)?;
        Ok((ruled.decision.verdict == Verdict::Accepted).then_some(ruled.output))
    }

    /// Takes down who passed a limit on an input. If all finished, it counts, and becomes the
    /// slowest input of those for which it is.
    fn note(
        &mut self,
        name: &str,
        named: impl Fn() -> Result<NamedCase>,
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
                timed.slowest = Some((usage.cpu, named()?));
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
            return ProgramError::Run {
                role: Role::Checker,
                name: format!("of {}", self.problem.name),
                subject: input.to_owned(),
                reason: failure.reason,
            }
            .into();
        }
        Halt::Disagreed(Box::new(Disagreement {
            solution,
            against,
            input: input.to_owned(),
            failure,
        }))
    }
}

fn named_case(test: &Test, is_plain: bool) -> Result<NamedCase> {
    let answer = (!is_plain).then(|| text::read_raw(&test.answer));
    Ok(NamedCase {
        name: test.name.clone(),
        input: text::read_test(&test.input)?,
        settings: test.settings.clone(),
        answer: answer.transpose()?,
    })
}
