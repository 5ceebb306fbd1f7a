//! One worker's sandboxes: those of the problem's programs, and those of the targets it ran last.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use judge_guidance::Observation;
use judge_problem::Verdict;
use judge_runner::{Blob, CompileError, Ending, Run, Source};

use super::budget::Budget;
use crate::Result;
use crate::exec::{Answer, Attempt, Built, Case, Executor, Start, Traced, Worker};
use crate::search::{Observer, Search};

/// How many sandboxes for targets a worker keeps open. Each may hold a JVM.
const MOST_OPEN: usize = 12;
const MOST_OBSERVERS: usize = 4;
/// The cases of a batch that are left after this long go untraced.
const LONGEST_TRACING: Duration = Duration::from_secs(1);

pub(super) struct HardenWorker<'a> {
    pub(super) search: &'a Search<'a>,
    pub(super) budget: &'a Budget,
    pub(super) own: Worker,
    open: OpenExecutors,
    /// The traced builds of the latest guided searches, by the program whose own search each is.
    observers: VecDeque<(Option<usize>, Observer)>,
}

impl<'a> HardenWorker<'a> {
    pub(super) fn new(
        search: &'a Search<'a>,
        budget: &'a Budget,
        reference_timeout: Duration,
    ) -> Self {
        let mut own = search.programs.worker();
        own.set_reference_timeout(reference_timeout);
        Self {
            search,
            budget,
            own,
            open: OpenExecutors::default(),
            observers: VecDeque::new(),
        }
    }

    pub(super) fn build(
        &self,
        source: &Source,
        start: Start,
    ) -> Result<Result<Built, CompileError>> {
        let (engine, problem) = (&self.search.engine, &self.search.programs.problem);
        engine.build_solution(problem, source, start)
    }

    pub(super) fn admits(&mut self, case: &Case, start: Start) -> Result<bool> {
        self.search.inputs.admits(&mut self.own, case, start)
    }

    /// The reference's answer, if the input is valid. A reference that crashes on it is an error.
    pub(super) fn answer(&mut self, case: &Case, start: Start) -> Result<Option<Answer>> {
        self.admits(case, start)?
            .then(|| self.own.sound_answer(case, start))
            .transpose()
    }

    /// The input with its answer, if it is valid and not too large for the reference.
    pub(super) fn answered(&mut self, input: &Blob, start: Start) -> Result<Option<Case>> {
        let case = Case::new(input.clone());
        let answer = self.answer(&case, start)?.and_then(|it| it.expected);
        Ok(answer.is_some().then(|| case.with_answer(answer)))
    }

    /// A cold run that is stopped after `timeout`; `None` if the budget ended before it did.
    pub(super) fn judge(
        &mut self,
        program: &Built,
        case: &Case,
        timeout: Duration,
    ) -> Result<Option<Attempt>> {
        // Whole tenths, so that the sandbox is not opened again for each run.
        let tenths = self.budget.left().min(timeout * 2).as_millis() as u64 / 100;
        let left = Duration::from_millis(tenths * 100 + 100);
        let executor = self.open.get(program, Start::Cold, timeout.min(left));
        let attempt = self.own.judge(executor, case, Start::Cold)?;
        Ok((timeout <= left || !was_stopped(attempt.run.ending)).then_some(attempt))
    }

    /// A warm run, which is only a reason to look closer.
    pub(super) fn screen(
        &mut self,
        program: &Built,
        case: &Case,
        timeout: Duration,
    ) -> Result<Attempt> {
        let executor = self.open.get(program, Start::Warm, timeout);
        self.own.judge(executor, case, Start::Warm)
    }

    /// Runs a prefix of `cases` warm, at least one.
    pub(super) fn run_batch(
        &mut self,
        program: &Built,
        cases: &[Case],
        timeout: Duration,
        deadline: Instant,
    ) -> Result<Vec<Run>> {
        let jobs = cases.iter().map(|case| self.own.job(program, case));
        let jobs = jobs.collect::<Result<Vec<_>>>()?;
        self.open
            .get(program, Start::Warm, timeout)
            .run_batch(&jobs, deadline)
    }

    /// Traces `programs` on each case. They must be the same whenever `search` is.
    pub(super) fn observe<'t>(
        &mut self,
        search: Option<usize>,
        programs: impl IntoIterator<Item = &'t Traced>,
        cases: &[Case],
    ) -> Result<Vec<Observation>> {
        let known = self.observers.iter().position(|(it, _)| *it == search);
        let known = known.and_then(|place| self.observers.remove(place));
        let mut observer = known.map_or_else(|| Observer::new(programs), |(_, it)| it);
        self.observers.truncate(MOST_OBSERVERS - 1);
        let deadline = self.budget.deadline_in(LONGEST_TRACING);
        let observations = observer.observe(&mut self.own, cases, deadline);
        self.observers.push_front((search, observer));
        observations
    }

    /// The verdict of a run from `run_batch`. Most print the answer itself, and need no checker.
    pub(super) fn verdict(&mut self, program: &Built, case: &Case, run: &Run) -> Result<Verdict> {
        let answer = case.answer.as_ref().filter(|it| it[..] != run.stdout[..]);
        let decision = self
            .own
            .decide(run, program.limits.cpu, case, answer, Start::Warm)?;
        Ok(decision.verdict)
    }
}

/// Whether a run did not end by itself, in time or late.
pub(super) fn was_stopped(ending: Ending) -> bool {
    matches!(ending, Ending::OutOfTime | Ending::Idle)
}

/// The one used last is at the front.
#[derive(Default)]
struct OpenExecutors(VecDeque<(Start, Executor)>);

impl OpenExecutors {
    /// Warm and cold runs get an executor each, since a new timeout closes an executor's host.
    /// Mutants that share a build share these too, and differ only in their arguments.
    fn get(&mut self, program: &Built, start: Start, timeout: Duration) -> &mut Executor {
        let is_its =
            |(kind, open): &(Start, Executor)| *kind == start && open.built.key() == program.key();
        let known = self
            .0
            .iter()
            .position(is_its)
            .and_then(|it| self.0.remove(it));
        let mut executor = known.map_or_else(|| Executor::new(program), |(_, open)| open);
        executor.built.args.clone_from(&program.args);
        executor.set_timeout(timeout);
        self.0.truncate(MOST_OPEN - 1);
        self.0.push_front((start, executor));
        &mut self.0[0].1
    }
}
