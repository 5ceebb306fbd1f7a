//! What the guided searches of one `harden` share: traced builds, and the running of proposed inputs.
//!
//! A traced run gives no verdict. An input is *observed* when it is valid, the reference has answered
//! it, and some programs have been traced on it. What must hold: a program is built for tracing at most
//! once, and only when a search first asks for it.

use std::time::{Duration, Instant};

use judge_generator::{Extent, Input};
use judge_guidance::{Constants, Observation};
use parking_lot::Mutex;

use super::pool::CasePool;
use super::worker::HardenWorker;
use super::{Claim, ClaimedProgram};
use crate::Result;
use crate::exec::{Case, Start, Traced};
use crate::search::{Candidate, Observer};

/// How many right programs are traced. Each costs a build, and a run on every input.
const MOST_RIGHT: usize = 3;
/// How many small inputs show what a traced run of a program costs.
const TRIAL_RUNS: u64 = 9;
/// A right program is left out if its runs take this long, and ten times as long as another's.
const SLOW_RUN: Duration = Duration::from_millis(3);
/// The most values of an observed input at first, and after some were slow to trace.
const MOST_VALUES: u64 = 20_000;
const FEWEST_VALUES: u64 = 60;
const SLOW_BATCH: Duration = Duration::from_millis(250);
/// How many inputs are observed at one go.
pub(super) const BATCH: usize = 32;

/// Traced programs, each with its index among all.
type TracedPrograms = Vec<(usize, Traced)>;

pub(super) struct TracedBuilds<'a> {
    programs: &'a [ClaimedProgram],
    /// Each program's traced build, once it has been asked for. It has none if it does not compile.
    traced: Vec<Mutex<Option<Option<Traced>>>>,
    right: Mutex<Option<TracedPrograms>>,
}

impl<'a> TracedBuilds<'a> {
    pub(super) fn new(programs: &'a [ClaimedProgram]) -> Self {
        Self {
            programs,
            traced: programs.iter().map(|_| Mutex::default()).collect(),
            right: Mutex::default(),
        }
    }

    /// The constants of the right programs, after those of `own`.
    pub(super) fn constants(&self, worker: &HardenWorker<'_>, own: Option<usize>) -> Constants {
        let indexes = own.into_iter().chain(self.right_indexes());
        let sources: Vec<_> = indexes.map(|index| &self.programs[index].source).collect();
        let search = worker.search;
        search
            .engine
            .constants_of(&search.programs.problem, sources)
    }

    /// The right programs or, given `own`, that one and the first right one.
    pub(super) fn traced_set(
        &self,
        worker: &mut HardenWorker<'_>,
        own: Option<usize>,
    ) -> Result<TracedSet> {
        let mut programs = self.right(worker)?;
        if let Some(own) = own {
            programs.truncate(1);
            programs.retain(|(index, _)| *index != own);
            programs.extend(self.traced(worker, own)?.map(|traced| (own, traced)));
        }
        Ok(TracedSet {
            own,
            programs,
            most_values: MOST_VALUES,
        })
    }

    fn right_indexes(&self) -> impl Iterator<Item = usize> {
        (0..self.programs.len()).filter(|&index| self.programs[index].claim == Claim::Right)
    }

    /// The right programs that can be traced quickly.
    fn right(&self, worker: &mut HardenWorker<'_>) -> Result<TracedPrograms> {
        let mut right = self.right.lock();
        if let Some(known) = &*right {
            return Ok(known.clone());
        }
        let mut timed = Vec::new();
        for index in self.right_indexes() {
            if timed.len() < MOST_RIGHT
                && let Some(traced) = self.traced(worker, index)?
            {
                timed.push((usual_time(worker, &traced)?, (index, traced)));
            }
        }
        let quickest = timed.iter().map(|(time, _)| *time).min();
        let most = SLOW_RUN.max(quickest.unwrap_or_default() * 10);
        let programs = timed.into_iter().filter_map(|(time, program)| {
            let name = &self.programs[program.0].name;
            tracing::debug!(name, ?time, ?most, "a traced run was timed");
            (time <= most).then_some(program)
        });
        Ok(right.insert(programs.collect()).clone())
    }

    /// Waits for the build, so that its time counts against the search that asked for it.
    fn traced(&self, worker: &HardenWorker<'_>, index: usize) -> Result<Option<Traced>> {
        let mut known = self.traced[index].lock();
        if known.is_none() {
            // The program's own task reports why it cannot be built.
            let built = worker.build(&self.programs[index].source, Start::Cold);
            let built = built.ok().and_then(Result::ok);
            *known = Some(built.map(|built| worker.search.engine.start_tracing(&built)));
        }
        let end = worker
            .budget
            .total
            .map(|all| worker.budget.deadline_in(all));
        let traced = known.clone().flatten().filter(|it| it.wait_until(end));
        worker.search.engine.check_cancelled()?;
        Ok(traced)
    }
}

/// The median time of a traced run on the first drawn inputs.
fn usual_time(worker: &mut HardenWorker<'_>, traced: &Traced) -> Result<Duration> {
    let (mut observer, mut times) = (Observer::new([traced]), Vec::new());
    for index in 0..TRIAL_RUNS {
        if let Ok(Some(drawn)) = worker.search.inputs.draw(index, Extent::MAX)
            && !worker.budget.is_search_over()
        {
            let began = Instant::now();
            observer.observe(&mut worker.own, &[drawn.case], began)?;
            times.push(began.elapsed());
        }
    }
    times.sort_unstable();
    Ok(times.get(times.len() / 2).copied().unwrap_or_default())
}

/// The programs that one search traces.
pub(super) struct TracedSet {
    /// The program whose own search it is.
    own: Option<usize>,
    pub(super) programs: TracedPrograms,
    /// It falls when large inputs are slow to trace.
    pub(super) most_values: u64,
}

impl TracedSet {
    /// The largest input that is worth proposing.
    pub(super) fn cap(&self, pool: &CasePool) -> Extent {
        let cap = pool.guided_cap();
        Extent {
            size: cap.size.min(self.most_values),
            ..cap
        }
    }

    /// An observation of each answered case. The largest has `size` values.
    pub(super) fn observe(
        &mut self,
        worker: &mut HardenWorker<'_>,
        cases: &[Case],
        size: u64,
    ) -> Result<Vec<Observation>> {
        let began = Instant::now();
        let traced = self.programs.iter().map(|(_, traced)| traced);
        let observations = worker.observe(self.own, traced, cases)?;
        if began.elapsed() > SLOW_BATCH && size > FEWEST_VALUES {
            self.most_values = self.most_values.min(size / 2).max(FEWEST_VALUES);
            tracing::debug!(self.most_values, "larger inputs are slow to trace");
        }
        Ok(observations)
    }

    /// Answers and observes a prefix of `inputs`, at least one. One that is
    /// not valid, or too large, gives `None`.
    pub(super) fn run(
        &mut self,
        worker: &mut HardenWorker<'_>,
        pool: &CasePool,
        inputs: &[Input],
        deadline: Instant,
    ) -> Result<Vec<Option<(Case, Observation)>>> {
        let (source, mut results) = (&worker.search.inputs, Vec::new());
        let Some(format) = source.format() else {
            return Ok(results);
        };
        while results.len() < inputs.len() && (results.is_empty() || Instant::now() < deadline) {
            let (mut answered, mut size) = (Vec::new(), 0);
            for values in inputs[results.len()..].iter().take(BATCH) {
                worker.search.engine.check_cancelled()?;
                let candidate = Candidate::of_values(format, values.clone(), source.ending);
                let case = match candidate.extent.size <= self.most_values {
                    true => pool.answer_guided(worker, candidate)?,
                    false => None,
                };
                size = size.max(case.as_ref().map_or(0, |_| values.extent().size));
                answered.push(case);
                if Instant::now() >= deadline {
                    break;
                }
            }
            let cases: Vec<Case> = answered.iter().flatten().cloned().collect();
            let mut observations = self.observe(worker, &cases, size)?.into_iter();
            let with_observation = |case: Option<Case>| Some((case?, observations.next()?));
            results.extend(answered.into_iter().map(with_observation));
        }
        Ok(results)
    }
}
