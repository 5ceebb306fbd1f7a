//! The runs of a comparison.

use std::time::Instant;

use judge_generator::Extent;
use judge_runner::{Blob, Ending, Run, Source, Usage};

use super::axis::Axis;
use super::lane::{Lane, Load, conclude};
use super::{CompareOptions, Disagreement, Measurements, Spread};
use crate::failure::Failure;
use crate::inputs::{InputCheck, RandomInputs};
use crate::judging::{Jury, Outcome, Referee, Ruled};
use crate::problem::{Problem, TestSet, TestSettings};
use crate::program::{Built, ProgramError, Role, Start};
use crate::stress::{StressError, mix};
use crate::verdict::Verdict;
use crate::{Engine, Error, Phase, Result, text};

/// How many small inputs stand in for a suite, and how small they are.
const DRAWS: usize = 20;
const SMALL: Extent = Extent {
    size: 200,
    magnitude: u128::MAX,
};
/// How many inputs of each size are measured, at most.
const SHAPES: u64 = 5;
/// A spread needs this many runs, whatever the budget.
const FEWEST_RUNS: usize = 5;

/// Why the runs end early.
pub(super) enum Halt {
    Disagreed(Box<Disagreement>),
    Error(Error),
}

impl<E: Into<Error>> From<E> for Halt {
    fn from(error: E) -> Self {
        Self::Error(error.into())
    }
}

pub(super) struct Bench<'a> {
    engine: &'a Engine,
    problem: &'a Problem,
    options: &'a CompareOptions,
    referee: Referee,
    valid: InputCheck<'a>,
    lanes: Vec<Lane>,
    results: Measurements,
}

impl<'a> Bench<'a> {
    /// Each build comes with the empty program of its language.
    pub(super) fn new(
        engine: &'a Engine,
        problem: &'a Problem,
        options: &'a CompareOptions,
        builds: &[(Built, Option<Built>)],
    ) -> Result<Self> {
        Ok(Self {
            engine,
            problem,
            options,
            referee: Jury::build(engine, problem, Start::Cold)?.referee(),
            valid: InputCheck::new(problem, || Ok(engine))?,
            lanes: builds
                .iter()
                .map(|(built, empty)| Lane::new(built, empty.as_ref()))
                .collect(),
            results: Measurements::default(),
        })
    }

    /// Passing a limit is no disagreement: it is one of the things being compared.
    pub(super) fn agree_on_suite(&mut self, set: &TestSet, sources: &[Source]) -> Result<(), Halt> {
        let mut sheets = Vec::new();
        for (solution, outcome) in self
            .engine
            .judge(self.problem, set, sources)?
            .into_iter()
            .enumerate()
        {
            let judged = match outcome {
                Outcome::Judged(judged) => judged,
                Outcome::Undecided(error) => return Err(error.into()),
                Outcome::Unbuilt(_) => continue,
            };
            let failed = || {
                (0..set.tests.len())
                    .filter_map(|test| Some((test, judged.tests[test].as_ref()?.verdict)))
                    .filter(|(_, verdict)| *verdict != Verdict::Accepted)
            };
            if let Some((test, _)) = failed().find(|(_, verdict)| !is_excess(*verdict)) {
                // The evidence is of the first failure alone, which may be a timeout.
                let alone = || TestSet::unscored(vec![set.tests[test].clone()]);
                let failure = match judged.failure.clone().filter(|(first, _)| *first == test) {
                    Some((_, failure)) => Some(failure),
                    None => {
                        self.engine
                            .judge(self.problem, &alone(), &sources[solution..=solution])?[0]
                            .first_failure()
                            .map(|(_, failure)| failure.clone())
                    }
                };
                failure.map_or(Ok(()), |failure| {
                    Err(self.disagreement(solution, None, &set.tests[test].name, failure))
                })?;
            }
            self.lanes[solution].measured.exceeded = failed()
                .next()
                .map(|(test, verdict)| (set.tests[test].name.clone(), verdict));
            sheets.push(judged.tests);
        }
        for (index, test) in set.tests.iter().enumerate() {
            let passed = sheets.iter().map(|sheet| {
                sheet[index]
                    .as_ref()
                    .filter(|result| result.verdict == Verdict::Accepted)
                    .map(|result| result.usage)
            });
            let load = || {
                let answer = (!self.problem.is_plain())
                    .then(|| text::read_raw(&test.answer))
                    .transpose()?;
                Ok(Load {
                    name: test.name.clone(),
                    input: text::read_test(&test.input)?,
                    settings: test.settings.clone(),
                    answer,
                })
            };
            self.note(load, &passed.collect::<Vec<_>>())?;
        }
        Ok(())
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
            (None, Some(format)) => {
                let trees = (0..5000)
                    .filter_map(|index| format.format.case(seed, index, SMALL).ok().flatten());
                trees
                    .step_by(10)
                    .take(DRAWS)
                    .map(|tree| format.format.write(&tree).into())
                    .collect()
            }
            (None, None) => Vec::new(),
        };
        for (number, input) in (1..).zip(inputs) {
            if self.valid.fault(&input)?.is_none() {
                self.race(&format!("drawn input {number}"), &input, None)?;
            }
        }
        Ok(())
    }

    /// Each round takes one shape up through all sizes, so that every size has the same shapes.
    pub(super) fn grow(&mut self, axis: &Axis<'_>) -> Result<(), Halt> {
        self.engine.begin(Phase::Measuring, None);
        (self.results.size, self.results.largest) =
            (Some(axis.name.clone()), axis.sizes.last().copied());
        let began = Instant::now();
        for shape in 0..SHAPES {
            for &size in &axis.sizes {
                let Some(input) = axis.input(size, shape).map(Blob::from) else {
                    continue;
                };
                if self.valid.fault(&input)?.is_none() {
                    self.race(&format!("{} = {size}", axis.name), &input, Some(size))?;
                }
            }
            let next = began
                .elapsed()
                .mul_f64((shape + 2) as f64 / (shape + 1) as f64);
            if next > self.options.budget / 2 {
                break;
            }
        }
        Ok(())
    }

    pub(super) fn time(&mut self) -> Result<(), Halt> {
        self.engine.begin(Phase::Measuring, None);
        if let Some(path) = &self.options.input {
            self.lanes.iter_mut().for_each(|lane| lane.slowest = None);
            self.race(&path.display().to_string(), &text::read_test(path)?, None)?;
        }
        if self.results.agreed_on == 0
            && self
                .lanes
                .iter()
                .all(|lane| lane.measured.exceeded.is_none())
        {
            return Err(StressError::NothingChecked("no valid input was drawn".into()).into());
        }
        let mut workload: Vec<Load> = Vec::new();
        for (_, load) in self.lanes.iter().filter_map(|lane| lane.slowest.clone()) {
            if workload.iter().all(|other| other.input != load.input) {
                workload.push(load);
            }
        }
        let mut samples: Vec<[Vec<f64>; 3]> = vec![Default::default(); self.lanes.len()];
        let began = Instant::now();
        for round in 0..if workload.is_empty() {
            0
        } else {
            self.options.runs
        } {
            if round >= FEWEST_RUNS && began.elapsed() > self.options.budget / 2 {
                break;
            }
            for (lane, [cpu, memory, start_up]) in self.lanes.iter_mut().zip(&mut samples) {
                let run = |load: &Load| {
                    Ok(self
                        .referee
                        .rule(
                            &mut lane.executor,
                            &load.settings,
                            &load.input,
                            load.answer.as_ref(),
                        )?
                        .run)
                };
                let runs = workload.iter().map(run).collect::<Result<Vec<Run>>>()?;
                cpu.push(
                    runs.iter()
                        .map(|run| run.usage.cpu.as_secs_f64())
                        .sum::<f64>()
                        / runs.len() as f64,
                );
                memory.extend(
                    runs.iter()
                        .map(|run| run.usage.memory.get() as f64)
                        .reduce(f64::max),
                );
                let idle = lane
                    .empty
                    .as_mut()
                    .map(|empty| empty.run_on(&Blob::default(), Start::Cold))
                    .transpose()?;
                start_up.extend(
                    idle.filter(|run| run.ending == Ending::Exited(0))
                        .map(|run| run.usage.cpu.as_secs_f64()),
                );
                self.engine.advance(runs.len() as u64);
            }
        }
        for (Lane { measured, .. }, samples) in self.lanes.iter_mut().zip(samples) {
            [measured.cpu, measured.memory, measured.start_up] =
                samples.map(|values| Spread::of(&values));
        }
        self.results.workload = workload.into_iter().map(|load| load.name).collect();
        Ok(())
    }

    /// Runs each solution on one input, unless it has passed a limit at this size or a smaller one.
    /// The first output stands as the answer for the others.
    fn race(&mut self, name: &str, input: &Blob, size: Option<u128>) -> Result<(), Halt> {
        let (mut first, mut usages) = (None::<(usize, Blob)>, vec![None; self.lanes.len()]);
        for (solution, usage) in usages.iter_mut().enumerate() {
            let lane = &mut self.lanes[solution];
            if size
                .zip(lane.measured.ceiling)
                .is_some_and(|(size, ceiling)| size >= ceiling)
            {
                continue;
            }
            let answer = first.as_ref().map(|(_, answer)| answer);
            let Ruled {
                run,
                decision,
                output,
            } = self
                .referee
                .rule(&mut lane.executor, &TestSettings::default(), input, answer)?;
            self.engine.advance(1);
            if decision.verdict == Verdict::Accepted {
                *usage = Some(run.usage);
                size.into_iter()
                    .for_each(|size| lane.by_size.entry(size).or_default().push(run.usage));
                first.get_or_insert((solution, output));
            } else if is_excess(decision.verdict) {
                lane.measured
                    .exceeded
                    .get_or_insert((name.to_owned(), decision.verdict));
                lane.measured.ceiling = size.or(lane.measured.ceiling);
            } else {
                let (against, answer) = first.unzip();
                return Err(self.disagreement(
                    solution,
                    against,
                    name,
                    Failure::new(decision, input, answer.as_deref(), &run),
                ));
            }
        }
        let load = Load {
            name: name.to_owned(),
            input: input.clone(),
            settings: TestSettings::default(),
            answer: None,
        };
        Ok(self.note(|| Ok(load.clone()), &usages)?)
    }

    /// Counts an input that every solution has passed, and makes it the slowest of those for which it is.
    fn note(&mut self, load: impl Fn() -> Result<Load>, usages: &[Option<Usage>]) -> Result<()> {
        let Some(usages) = usages.iter().copied().collect::<Option<Vec<Usage>>>() else {
            return Ok(());
        };
        self.results.agreed_on += 1;
        for (lane, usage) in self.lanes.iter_mut().zip(usages) {
            if lane
                .slowest
                .as_ref()
                .is_none_or(|(cpu, ..)| usage.cpu > *cpu)
            {
                lane.slowest = Some((usage.cpu, load()?));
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
            let name = format!("of {}", self.problem.name);
            return ProgramError::Run {
                role: Role::Checker,
                name,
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

    pub(super) fn into_measurements(self) -> Measurements {
        conclude(self.lanes, self.results)
    }
}

fn is_excess(verdict: Verdict) -> bool {
    matches!(verdict, Verdict::TimeLimit | Verdict::MemoryLimit)
}
