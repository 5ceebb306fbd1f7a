//! `judge stress --slowest`: the input on which one program takes longest.

use std::time::{Duration, Instant};

use judge_problem::{Problem, TestSettings, Verdict, text};
use judge_runner::{Blob, CompileError, Limits, Run, Source, Usage};
use parking_lot::Mutex;

use super::Metric;
use super::climb::Climber;
use crate::exec::{Built, Failure, Jury, Reference, Ruled, Start, Validator, decide_ending};
use crate::jobs::stress::{StressError, StressOptions, is_outgrown, mix};
use crate::{Engine, Error, Phase, Result};

/// The slowest input that a climb found.
pub struct Slowest {
    /// The input.
    pub input: Blob,
    /// The reference's answer, if there is a reference and it gave one in time.
    pub answer: Option<Blob>,
    /// What a cold run on it used.
    pub usage: Usage,
    /// The limits that held, with the language's allowance.
    pub limits: Limits,
    /// How the program fails on it, if it does.
    pub failure: Option<Failure>,
    /// How many inputs were tried.
    pub cases: u64,
    /// How long that took.
    pub elapsed: Duration,
    /// Whether the user cut the climb short.
    pub interrupted: bool,
}

/// The highest run of any climber.
#[derive(Default)]
struct Peak {
    best: Option<(Blob, f64, Run)>,
    /// Whether the program failed there, which ends the climb.
    failed: bool,
    cases: u64,
}

impl Engine {
    /// Climbs toward the input that takes `source` the most CPU time. It stops early at one on
    /// which the program passes a limit or crashes.
    pub fn climb_to_slowest(
        &self,
        problem: &Problem,
        source: &Source,
        options: &StressOptions,
    ) -> Result<Result<Slowest, CompileError>> {
        problem.refuse_side_inputs()?;
        let format = &problem.require_format()?.format;
        self.begin(Phase::Building, None);
        let built = match self.build_solution(problem, source, Start::Cold)? {
            Ok(built) => built,
            Err(error) => return Ok(Err(error)),
        };
        let validator = problem
            .validator
            .as_ref()
            .map(|validator| Validator::build(validator, self, Start::Warm))
            .transpose()?;
        let (jury, settings) = (
            Jury::build(self, problem, Start::Cold)?,
            TestSettings::default(),
        );
        let mut starts = Vec::new();
        if let Some(path) = &options.input {
            let invalid = |error| StressError::InvalidInput {
                path: path.clone(),
                reason: crate::jobs::inputs::describe_misfit(&error),
            };
            starts.push(Blob::from(
                format.write(&format.read(&text::read_test(path)?).map_err(invalid)?),
            ));
        }
        self.begin(Phase::Searching, options.cases);
        let (began, peak, lane) = (Instant::now(), Mutex::new(Peak::default()), Mutex::new(0..));
        let lanes = self.lanes(options.workers, || {
            let mut climber = Climber::new(
                format,
                Metric::Time,
                mix(options.seed, lane.lock().next().unwrap_or(0)),
            );
            let (mut executor, mut validator) = (
                built.executor(),
                validator.as_ref().map(Validator::executor),
            );
            let (mut referee, mut last) = (jury.referee(), None);
            let mut measure = |input: &Blob| {
                let is_refused = validator
                    .as_mut()
                    .map(|validator| validator.validate(input, Start::Warm))
                    .transpose()?;
                if peak.lock().failed || matches!(is_refused, Some(Err(_))) {
                    return Ok(None);
                }
                let run = referee.rule(&mut executor, &settings, input, None)?.run;
                let height = Metric::Time.of_run(run.usage);
                peak.lock()
                    .note(input, run, &built, last.replace((input.clone(), height)));
                Ok(Some(height))
            };
            for input in &starts {
                measure(input)?;
                measure(input)?
                    .into_iter()
                    .for_each(|height| climber.offer(input, height));
            }
            loop {
                self.carry_on()?;
                climber.step(&mut measure)?;
                self.advance(1);
                let mut peak = peak.lock();
                peak.cases += 1;
                if peak.failed
                    || options.cases.is_some_and(|most| peak.cases >= most)
                    || options
                        .budget
                        .is_some_and(|budget| began.elapsed() >= budget)
                {
                    return Ok::<(), Error>(());
                }
            }
        });
        let (ended, peak) = (lanes.into_iter().collect::<Result<()>>(), peak.into_inner());
        let elapsed = began.elapsed();
        match (ended, peak.best) {
            (Ok(()), Some((input, ..))) => self
                .rerun(problem, &jury, &built, input, peak.cases, elapsed)
                .map(Ok),
            (Err(Error::Interrupted), Some((input, _, run))) => {
                let failure = decide_ending(&run, built.limits.cpu)
                    .map(|decision| Failure::new(decision, &input, None, &run));
                Ok(Ok(Slowest {
                    input,
                    answer: None,
                    usage: run.usage,
                    limits: built.limits,
                    failure,
                    cases: peak.cases,
                    elapsed,
                    interrupted: true,
                }))
            }
            (Ok(()), None) => {
                Err(StressError::NothingChecked("no valid input was drawn".into()).into())
            }
            (Err(error), _) => Err(error),
        }
    }

    /// The reported time and verdict come from a run with the machine to itself.
    fn rerun(
        &self,
        problem: &Problem,
        jury: &Jury,
        built: &Built,
        input: Blob,
        cases: u64,
        elapsed: Duration,
    ) -> Result<Slowest> {
        self.begin(Phase::Rechecking, None);
        let (mut referee, settings) = (jury.referee(), TestSettings::default());
        let reference = problem
            .reference
            .as_ref()
            .map(|_| self.build_reference(problem, Start::Cold))
            .transpose()?;
        let answer = match reference.as_ref().map(Reference::executor) {
            Some(Reference::Program(mut reference)) => {
                reference.stop_after(built.limits.cpu * 2);
                let ruled = referee.rule(&mut reference, &settings, &input, None)?;
                if is_outgrown(&ruled.run) {
                    self.warn("the slowest input is too much for the reference, so the output is not checked".into());
                    None
                } else if ruled.decision.verdict == Verdict::Accepted {
                    Some(ruled.output)
                } else {
                    let subject = "the slowest input".to_owned();
                    return Err(reference
                        .built
                        .failed(subject, ruled.decision.reason)
                        .into());
                }
            }
            Some(mut solver) => Some(solver.answer(&input, "the slowest input")?),
            None => None,
        };
        let Ruled { run, decision, .. } =
            referee.rule(&mut built.executor(), &settings, &input, answer.as_ref())?;
        let failure = (decision.verdict != Verdict::Accepted)
            .then(|| Failure::new(decision, &input, answer.as_deref(), &run));
        Ok(Slowest {
            input,
            answer,
            usage: run.usage,
            limits: built.limits,
            failure,
            cases,
            elapsed,
            interrupted: false,
        })
    }
}

impl Peak {
    /// A time counts as the lesser of two runs in a row on one input, which is how a climber
    /// measures whatever looks like a gain.
    fn note(&mut self, input: &Blob, run: Run, built: &Built, last: Option<(Blob, f64)>) {
        let fails = decide_ending(&run, built.limits.cpu).is_some();
        let twice = last
            .filter(|(before, _)| before[..] == input[..])
            .map(|(_, height)| height.min(Metric::Time.of_run(run.usage)));
        let height = twice.unwrap_or(0.0);
        if !self.failed && (fails || self.best.as_ref().is_none_or(|(_, best, _)| height > *best)) {
            self.best = Some((input.clone(), height, run));
            self.failed = fails;
        }
    }
}
