//! The guided cases of a stress test: edits of the inputs on which the programs did something rare.
//!
//! One worker has the [`Guide`], and gives it turns between its batches of drawn cases (`share.rs`).
//! What must hold: a guided case is admitted, run, checked and confirmed just as a drawn one is; it
//! never moves the cap, so the drawn cases stay what they would be without it; and its failure gives way
//! to that of any drawn case in hand, which the seed alone repeats.

use std::time::{Duration, Instant};

use judge_generator::{Extent, Input};
use judge_guidance::{Guide, Observation};
use rustc_hash::FxHashMap;

use super::Origin;
use super::run::StressRun;
use super::share::{self, Progress, Throughput};
use super::stream::{COLD_SHARE, StreamCase};
use super::worker::StressWorker;
use crate::Result;
use crate::exec::{Case, Traced};
use crate::role::Role;
use crate::search::{Candidate, CaseResult, Observer, mix};

/// Where every guided case stands in the stream: after all others.
const POSITION: u64 = u64::MAX - 2;
/// In a search for a time, a step of the guide is cut short after this.
const LONGEST_STEP: Duration = Duration::from_secs(1);
/// In a search for a number of cases, guidance ends after this many steps in a row with no new one.
const MOST_FRUITLESS: u32 = 50;
/// The most of the examples, and their greatest size, that the guide starts from.
const EXAMPLES: usize = 64;
const LARGEST_EXAMPLE: u64 = 4096;
/// An input that is slow for the reference with no more values than this is slow for its numbers.
const SHORT: u64 = 12;

/// The state of guidance, which one worker holds.
pub(super) struct GuidedSearch<'a> {
    guide: Guide<'a>,
    traced: Vec<Traced>,
    runs: GuidedRuns,
    time: Duration,
}

struct GuidedRuns {
    observer: Observer,
    /// The ways in which each comparison of the solution has come out.
    orders: FxHashMap<u32, u8>,
    /// Within the search's cap, and lower where a guided input was too much for the reference.
    cap: Extent,
    /// The end of this step, and the count of guided cases at which it ends.
    deadline: Option<Instant>,
    quota: u64,
}

impl<'a> GuidedSearch<'a> {
    fn start(run: &StressRun<'a>) -> Option<Self> {
        let (search, format) = (run.search, run.search.inputs.format()?);
        let constants = search
            .engine
            .constants_of(&search.programs.problem, [run.source]);
        tracing::debug!(
            numbers = constants.numbers().len(),
            texts = constants.texts().len(),
            "guidance starts"
        );
        let mut guide = Guide::new(format, constants, run.options.seed);
        let examples = run
            .stream
            .known_values()
            .filter(|it| it.extent().size <= LARGEST_EXAMPLE);
        examples
            .take(EXAMPLES)
            .for_each(|input| guide.offer(input.clone()));
        let mut traced = vec![run.inspection.traced().clone()];
        let reference = search.programs.in_role(Role::Reference);
        traced.extend(reference.map(|built| search.engine.start_tracing(built)));
        let runs = GuidedRuns {
            observer: Observer::new(&traced),
            orders: FxHashMap::default(),
            cap: Extent::MAX,
            deadline: None,
            quota: u64::MAX,
        };
        Some(Self {
            guide,
            traced,
            runs,
            time: Duration::ZERO,
        })
    }
}

impl GuidedRuns {
    /// Whether a comparison of the solution came out a new way. An index one past the end hides there, so
    /// such a case is the first that the sanitized build should see.
    fn has_new_order(&mut self, observation: &Observation) -> bool {
        let comparisons = observation
            .traces
            .iter()
            .take(1)
            .flat_map(|it| &it.comparisons);
        comparisons.fold(false, |has_new, comparison| {
            let known = self.orders.entry(comparison.site).or_default();
            let is_new = comparison.orders & !*known != 0;
            *known |= comparison.orders;
            has_new || is_new
        })
    }
}

impl<'a> StressWorker<'_, 'a> {
    /// In a search for a time, gives the guide a step if it is due one, and says whether it was.
    pub(super) fn guide_if_due(&mut self) -> Result<bool> {
        let run = self.run;
        if !self.guides
            || run.options.cases.is_some()
            || !run.queue.is_open()
            || run.queue.front().0 <= run.stream.known()
        {
            return Ok(false);
        }
        let began = run.started.elapsed();
        let guided = Throughput {
            time: self.guidance.as_ref().map_or(Duration::ZERO, |it| it.time),
            cases: self.guided_cases,
        };
        let drawn = Throughput {
            time: began.saturating_sub(guided.time),
            cases: self.cases - guided.cases,
        };
        let progress = match &self.guidance {
            _ if self.unseen.texts().next().is_some() => Progress::MissingAnswer,
            Some(guidance) if !guidance.guide.is_gaining() => Progress::Stalled,
            _ => Progress::Gaining,
        };
        if !share::is_due(began, run.workers, drawn, guided, progress) {
            return Ok(false);
        }
        let Some(mut guidance) = self.guidance.take().or_else(|| GuidedSearch::start(run)) else {
            return Ok(false);
        };
        guidance.runs.deadline = Some(run.deadline_in(LONGEST_STEP));
        let outcome = self.step(&mut guidance);
        guidance.time += run.started.elapsed().saturating_sub(began);
        self.guidance = Some(guidance);
        outcome.map(|()| true)
    }

    /// In a search for a number of cases, checks up to `quota` guided ones. They depend on the seed and
    /// on what the programs do, and not on timing, so the traced builds are waited for.
    pub(super) fn guide_for(&mut self, quota: u64) -> Result<()> {
        let run = self.run;
        let Some(mut guidance) = GuidedSearch::start(run) else {
            return Ok(());
        };
        let left = |budget: Duration| {
            Instant::now().checked_add(budget.saturating_sub(run.started.elapsed()))
        };
        for traced in &guidance.traced {
            traced.wait_until(run.options.budget.and_then(left));
        }
        guidance.runs.quota = quota;
        let mut fruitless = 0;
        while fruitless < MOST_FRUITLESS && !self.must_stop(&guidance.runs) {
            run.search.engine.check_cancelled()?;
            let before = self.guided_cases;
            self.step(&mut guidance)?;
            fruitless = if self.guided_cases == before {
                fruitless + 1
            } else {
                0
            };
        }
        Ok(())
    }

    fn step(&mut self, guidance: &mut GuidedSearch<'a>) -> Result<()> {
        let GuidedSearch { guide, runs, .. } = guidance;
        let most = self.run.cap.lock().most;
        runs.cap.size = runs.cap.size.min(most.size);
        runs.cap.magnitude = runs.cap.magnitude.min(most.magnitude);
        let mut cap = runs.cap;
        // A generator is often kept small because the reference is right only on small inputs.
        if self.run.search.inputs.has_generator {
            let generated = self.run.queue.drawn_extent();
            cap.size = cap.size.min(generated.size);
            cap.magnitude = cap.magnitude.min(generated.magnitude);
        }
        let before = self.cases;
        let outcome = guide.step(cap, &mut |inputs| self.run_guided(runs, inputs));
        self.run.search.engine.advance(self.cases - before);
        self.run.inspection.collect(&mut self.passed);
        outcome
    }

    fn must_stop(&self, runs: &GuidedRuns) -> bool {
        self.run.is_out_of_time()
            || !self.run.would_win(POSITION)
            || self.guided_cases >= runs.quota
            || runs
                .deadline
                .is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// Checks the inputs, and then traces those that passed. It gives nothing once the step must stop.
    fn run_guided(
        &mut self,
        runs: &mut GuidedRuns,
        inputs: &[Input],
    ) -> Result<Vec<Option<Observation>>> {
        let mut observations = vec![None; inputs.len()];
        let (mut places, mut passed) = (Vec::new(), Vec::new());
        let outcome = self.admit_guided(runs, inputs).and_then(|admitted| {
            let mut admitted = admitted.into_iter();
            while !self.pending.is_empty() && !self.must_stop(runs) {
                for (result, place) in self.run_slice()?.into_iter().zip(&mut admitted) {
                    let cpu = [&result.solution, &result.reference]
                        .map(|it| it.as_ref().map_or(Duration::ZERO, |run| run.usage.cpu));
                    match self.finish_guided(runs, result)? {
                        // A warm run is timed by the clock, so only a search for a time may go by that.
                        Some(case)
                            if runs.deadline.is_some()
                                && cpu[0] + cpu[1] > Observer::LONGEST_TRACED =>
                        {
                            observations[place] = Some(Observer::untraced(&case));
                        }
                        Some(case) => {
                            places.push(place);
                            passed.push(case);
                        }
                        None => {}
                    }
                }
                // The rest of a batch is likely to be as slow as the input that lowered the cap.
                if self.pending.iter().any(|it| !it.fits(runs.cap)) {
                    break;
                }
            }
            Ok(())
        });
        self.pending.clear();
        outcome?;
        if self.must_stop(runs) {
            return Ok(Vec::new());
        }
        let _running = self.run.search.machine.read();
        let deadline = runs
            .deadline
            .unwrap_or_else(|| self.run.deadline_in(10 * LONGEST_STEP));
        let observed = runs
            .observer
            .observe(&mut self.solution.worker, &passed, deadline)?;
        for ((place, case), observation) in places.into_iter().zip(passed).zip(observed) {
            if self.run.inspection.is_on() && runs.has_new_order(&observation) {
                self.passed.add_notable(case);
            }
            observations[place] = Some(observation);
        }
        Ok(observations)
    }

    /// Makes the valid inputs pending, and gives their places among `inputs`.
    fn admit_guided(&mut self, runs: &GuidedRuns, inputs: &[Input]) -> Result<Vec<usize>> {
        let (run, source) = (self.run, &self.run.search.inputs);
        let _running = run.search.machine.read();
        self.solution
            .worker
            .set_reference_timeout(run.cap.lock().reference_timeout);
        let mut places = Vec::with_capacity(inputs.len());
        for (place, input) in inputs.iter().enumerate() {
            let Some(format) = source.format().filter(|_| !self.must_stop(runs)) else {
                break;
            };
            let candidate = Candidate::of_values(format, input.clone(), source.ending);
            let mut guided = StreamCase::new(POSITION, Origin::Guided, candidate);
            if guided.fits(runs.cap)
                && source.admits(&mut self.solution.worker, &guided.case, run.options.start())?
            {
                guided.also_cold =
                    mix(source.seed, self.guided_cases + place as u64).is_multiple_of(COLD_SHARE);
                guided.ordinal = POSITION;
                self.pending.push_back(guided);
                places.push(place);
            }
        }
        Ok(places)
    }

    /// Takes the first pending case to its end. If it passed, gives it with what the guide is to take for
    /// its answer.
    fn finish_guided(&mut self, runs: &mut GuidedRuns, result: CaseResult) -> Result<Option<Case>> {
        let Some(guided) = self
            .pending
            .pop_front()
            .filter(|_| self.guided_cases < runs.quota && self.run.would_win(POSITION))
        else {
            return Ok(None);
        };
        if result.is_too_large() {
            let Extent { size, magnitude } = guided.extent;
            match size > SHORT {
                true => runs.cap.size = runs.cap.size.min(size * 3 / 4),
                false => runs.cap.magnitude = runs.cap.magnitude.min(magnitude / 4),
            }
            tracing::debug!(cap = ?runs.cap, "guided inputs are capped: the reference is slow");
        }
        if self.skips_unanswerable(&guided, &result) {
            return Ok(None);
        }
        let (is_answered, has_failed) = (self.is_answered(&result), result.fault.is_some());
        let output = result.solution.as_ref().map(|run| run.stdout.clone());
        let case = guided.case.with_answer(result.answer.clone().or(output));
        let is_new = is_answered && self.run.queue.remember(guided.fingerprint);
        self.guided_cases += u64::from(is_new);
        if is_new || has_failed {
            self.count_and_confirm(guided, result, is_new)?;
        }
        Ok((is_answered && !has_failed).then_some(case))
    }
}
