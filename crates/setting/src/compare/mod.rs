//! `judge compare`: do these solutions agree, how do their times and memory compare, and how does
//! each grow?
//!
//! Every timed run is cold and has the machine to itself, and the solutions take turns, so that a
//! busy moment costs them all alike.

mod agreement;
mod axis;
mod comparer;
mod fit;
mod growth;
mod start_up;
mod statistics;
mod timed_solution;

use std::path::PathBuf;
use std::time::Duration;

use judge_problem::{Problem, ProblemError, Verdict};
use judge_runner::{Bytes, CompileError, Limits, Source};

use axis::Axis;
use comparer::{Comparer, Halt};
use judge_engine::exec::{Failure, Start};
use judge_engine::search::InputSource;
use judge_engine::{Engine, Phase, Result, Warning};
use timed_solution::{NamedCase, TimedSolution};

pub use fit::{Growth, Power};
pub use statistics::{Ratio, Spread};

/// How to compare.
#[derive(Clone, Debug)]
pub struct CompareOptions {
    /// Decides the inputs that are drawn.
    pub seed: u64,
    /// How long to go on repeating measurements. Each is made at least once.
    pub budget: Duration,
    /// How often to time each solution, at most.
    pub runs: usize,
    /// The name in the format to measure growth with; by default the one that matters most.
    pub size: Option<String>,
    /// Whether to measure growth.
    pub growth: bool,
    /// The input to time them on, in place of each one's slowest.
    pub input: Option<PathBuf>,
}

/// What came of a comparison.
pub enum Compared {
    /// One solution, by index, does not build.
    Unbuilt(usize, CompileError),
    /// One is wrong, so its time means nothing.
    Disagreed(Box<Disagreement>),
    /// They agree.
    Measured(Measurements),
}

/// An input on which a solution fails.
pub struct Disagreement {
    /// The solution, by index.
    pub solution: usize,
    /// The solution whose output stood as the answer; none if the problem has its own.
    pub against: Option<usize>,
    /// What the input is called.
    pub input: String,
    /// The evidence.
    pub failure: Failure,
}

/// Solutions side by side.
#[derive(Debug, Default)]
pub struct Measurements {
    /// How many inputs they were checked on.
    pub agreed_on: usize,
    /// What the inputs are called that they were timed on.
    pub workload: Vec<String>,
    /// The name that growth is measured with.
    pub size: Option<String>,
    /// Its largest value.
    pub largest: Option<u128>,
    /// The sizes that share a bound with it, each with the most that it was let be.
    pub held: Vec<(String, u128)>,
    /// The settings of other names, such as `m = 0`, that gave some solution its slowest times.
    pub slower_with: Vec<String>,
    /// The solutions, in the order given.
    pub solutions: Vec<Measured>,
    /// The one that ratios are to, by index.
    pub fastest: usize,
}

/// One solution's figures.
#[derive(Debug)]
pub struct Measured {
    /// Its language.
    pub language: String,
    /// The limits that applied, with the language's allowance.
    pub limits: Limits,
    /// Its CPU time for one input of the workload, in seconds.
    pub cpu: Option<Spread>,
    /// Its peak memory on the workload, in bytes.
    pub memory: Option<Spread>,
    /// The CPU time of an empty program in its language, in seconds.
    pub start_up: Option<Spread>,
    /// Its time over the fastest one's.
    pub ratio: Option<Ratio>,
    /// The same with the start-up taken from both, unless either is all start-up.
    pub net_ratio: Option<Ratio>,
    /// Its times at rising sizes.
    pub points: Vec<Point>,
    /// An input of another kind that was slower than all of those, by name, with its CPU time.
    pub slowest: Option<(String, Duration)>,
    /// The fit to those.
    pub growth: Growth,
    /// The first input on which it passed a limit, by name, with the verdict.
    pub exceeded: Option<(String, Verdict)>,
    /// The least size at which it passed a limit.
    pub ceiling: Option<u128>,
}

/// A solution at one size.
#[derive(Clone, Copy, Debug)]
pub struct Point {
    /// The value of the name.
    pub size: u128,
    /// The CPU time over the inputs of that size, in seconds.
    pub cpu: Spread,
    /// The most memory that any of them took.
    pub memory: Bytes,
}

impl Measurements {
    /// Whether a solution kept within the limits up to the largest size, if that was measured.
    pub fn fits(&self, solution: &Measured) -> Option<bool> {
        let reached = solution.points.last().map(|point| point.size) == Some(self.largest?);
        match solution.exceeded {
            Some(_) => Some(false),
            None => reached.then_some(true),
        }
    }
}

/// Checks that the solutions agree, and measures them.
pub fn compare(
    engine: &Engine,
    problem: &Problem,
    sources: &[Source],
    options: &CompareOptions,
) -> Result<Compared> {
    if options.size.is_some() || options.input.is_some() {
        problem.refuse_side_inputs()?;
    }
    let axis = match (&options.size, &problem.format) {
        (Some(name), _) => Some(Axis::named(problem.require_format()?, name, options.seed)?),
        (None, Some(format)) if options.growth && problem.generator.is_none() => {
            match problem.refuse_side_inputs() {
                Ok(()) => Axis::likeliest(&format.format, options.seed),
                Err(reason) => {
                    engine.report(Warning::new(
                        "growth-not-measured",
                        format!("growth is not measured: {reason}"),
                    ));
                    None
                }
            }
        }
        (None, _) => None,
    };
    let inputs = InputSource::new(problem, options.seed);
    let mut given = None;
    if let Some(path) = &options.input {
        let (name, case) = (path.display().to_string(), inputs.given(path, None)?.case);
        given = Some(NamedCase { name, case });
    }
    let set = match problem.test_set() {
        Err(ProblemError::NoFolder | ProblemError::NoTests(_)) => None,
        set => Some(set?),
    };
    if set.is_none() && problem.format.is_none() && problem.generator.is_none() && given.is_none() {
        return Err(ProblemError::NoInputs.into());
    }
    engine.begin(Phase::Building, None);
    engine.runner.expect(sources);
    // A later build may make the JVM's class archive. Opened again, they all start from it.
    let solutions =
        build_timed(engine, problem, sources).and_then(|_| build_timed(engine, problem, sources));
    let measured = solutions.and_then(|solutions| {
        let mut comparer = Comparer::new(engine, problem, options, solutions)?;
        match &set {
            Some(set) => comparer.agree_on_suite(set, sources)?,
            None => comparer.agree_on_draws(&inputs)?,
        }
        // Inputs from a guess must not make up for a suite of which no test was finished.
        let failed_suite = set.is_some() && comparer.results.agreed_on == 0;
        if let Some(axis) = axis.filter(|_| !(failed_suite && inputs.is_inferred())) {
            comparer.grow(axis)?;
        }
        comparer.time(given)
    });
    match measured {
        Ok(measurements) => Ok(Compared::Measured(measurements)),
        Err(Halt::Unbuilt(solution, error)) => Ok(Compared::Unbuilt(solution, error)),
        Err(Halt::Disagreed(disagreement)) => Ok(Compared::Disagreed(disagreement)),
        Err(Halt::Error(error)) => Err(error),
    }
}

fn build_timed(
    engine: &Engine,
    problem: &Problem,
    sources: &[Source],
) -> Result<Vec<TimedSolution>, Halt> {
    let open = |(index, source)| {
        let built = engine.build_solution(problem, source, Start::Cold)?;
        let built = built.map_err(|error| Halt::Unbuilt(index, error))?;
        let empty = start_up::empty_like(engine, problem, source, &built)?;
        Ok(TimedSolution::new(&built, empty.as_ref()))
    };
    sources.iter().enumerate().map(open).collect()
}
