//! Stress testing: tries inputs against the reference until one fails, then shrinks it.
//!
//! The cases form one stream: the given input, the saved counterexamples, the examples, and then
//! whatever the format or the generator makes ([`stream`]). Workers take consecutive stretches of
//! it ([`queue`]), run them warm ([`worker`]), and confirm what looks wrong cold ([`results`]). The
//! failure at the lowest position is the one that is shrunk ([`conclude`]), however many workers there are.
//! Beside the stream, one worker edits inputs that did something rare ([`guided`]).

mod answers;
mod conclude;
mod examples;
mod guided;
mod inspection;
mod largest;
mod overtime;
mod queue;
mod report;
mod results;
mod run;
mod save;
mod share;
mod slow_reference;
mod stream;
#[cfg(test)]
mod tests;
mod worker;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use judge_generator::Extent;
use judge_problem::{Problem, ProblemError, Verdict};
use judge_runner::{Blob, Source};

use crate::exec::{ANSWERING, Start};
use crate::role::Role;
use crate::search::{InputSet, InputSource, Search};
use crate::{Engine, Phase, Result};
use run::{Found, StressRun};

pub use answers::{AnswerVariety, MOST_DISTINCT};
pub use inspection::{LineCoverage, UndefinedSearch};
pub use report::{CheckedBy, End, Finding, Origin, StressReport};
pub use save::keep_input;
pub use share::UNGUIDED_CASES;
pub(crate) use share::guided_cases;

/// How to search.
#[derive(Clone, Debug)]
pub struct StressOptions {
    /// Decides every case.
    pub seed: u64,
    /// How long to search, not counting the builds and the shrinking.
    pub budget: Option<Duration>,
    /// How many distinct cases to check.
    pub cases: Option<u64>,
    /// How long to shrink a failure.
    pub shrink_budget: Duration,
    /// An input to try before any other.
    pub input: Option<PathBuf>,
    /// Whether the problem's saved counterexamples and examples run before the drawn cases.
    pub examples: bool,

    /// A statement whose examples run with them.
    pub statement: Option<PathBuf>,
    /// Programs that must all agree with the reference on a drawn or shrunk input. With no reference,
    /// they give the answers.
    pub agreeing: Vec<Source>,
    /// Drawn cases past this are skipped.
    pub cap: Extent,
    /// Whether every run gets a process of its own.
    pub cold: bool,
    /// Whether to try every input of the format, smallest first, in place of drawing them.
    pub exhaustive: bool,
    /// Whether a search that has found nothing for a while also edits the inputs that did something
    /// rare. Which failure comes first may then depend on timing.
    pub guidance: bool,
    /// Whether a clean run says which lines of the solution never ran.
    pub measures_lines: bool,
    /// Whether a clean run of C or C++ also looks for undefined behaviour.
    pub seeks_undefined_behaviour: bool,
    /// How many workers to use, at most.
    pub workers: usize,
    /// Inputs that count as the first drawn ones, where they fit the format.
    pub suggested: Vec<Blob>,
    /// Inputs that are never drawn, and that nothing is shrunk to.
    pub excluded: Arc<InputSet>,
    /// The time for the search and the shrinking together. With it no run may take long, a timeout
    /// is neither confirmed nor shrunk, and flakiness is not looked for.
    pub total_budget: Option<Duration>,
}

impl StressOptions {
    /// The usual search: ten seconds, on every worker.
    pub fn new(seed: u64) -> Self {
        Self {
            seed,
            budget: Some(Duration::from_secs(10)),
            cases: None,
            shrink_budget: Duration::from_secs(60),
            input: None,
            examples: true,
            statement: None,

            agreeing: Vec::new(),
            cap: Extent::MAX,
            cold: false,
            exhaustive: false,
            guidance: false,
            measures_lines: false,
            seeks_undefined_behaviour: false,
            workers: usize::MAX,
            suggested: Vec::new(),
            excluded: Arc::default(),
            total_budget: None,
        }
    }

    /// No search: only shrinks the failure on this input.
    pub fn shrinking(input: PathBuf) -> Self {
        Self {
            budget: None,
            cases: Some(1),
            input: Some(input),
            examples: false,
            ..Self::new(0)
        }
    }

    fn start(&self) -> Start {
        if self.cold || self.exhaustive {
            Start::Cold
        } else {
            Start::Warm
        }
    }
}

impl Engine {
    /// Searches for an input on which `source` fails, and shrinks it. An interruption during the
    /// search or the shrinking is no error: the report holds the best so far.
    pub fn stress(
        &self,
        problem: &Problem,
        source: &Source,
        options: &StressOptions,
    ) -> Result<StressReport> {
        problem.refuse_side_inputs()?;
        if options.exhaustive {
            problem.require_format()?;
        } else if problem.format.is_none() && problem.generator.is_none() && options.input.is_none()
        {
            return Err(ProblemError::NoInputs.into());
        }
        if problem.seeks_answer_in_output() {
            let message =
                "the reference's whole output is what a program's output must contain or match";
            self.report(crate::Warning::new("loose-comparison", message));
        }
        let is_own_reference = problem.is_reference(&source.path);
        if is_own_reference {
            let message = "the solution is the reference itself, so no wrong answer of theirs can show: this looks for crashes and timeouts";
            self.report(crate::Warning::new("own-reference", message));
        }
        self.begin(Phase::Building, None);
        let mut roles = [ANSWERING, &[Role::Validator]].concat();
        roles.extend((!options.exhaustive).then_some(Role::Generator));
        let (solution, programs) = self.pool.join(
            || self.build_solution(problem, source, options.start()),
            || self.build_programs(problem, &roles, options.start()),
        );
        let (mut solution, mut programs) = match (solution?, programs?) {
            (Ok(solution), programs) => (solution, programs),
            (Err(error), _) => return Ok(StressReport::unbuilt(&error)),
        };
        if !options.agreeing.is_empty() {
            programs.add_agreeing(self, &options.agreeing, 0, options.start())?;
        }
        if let Some(total_budget) = options.total_budget {
            for built in programs.reference_mut().into_iter().chain([&mut solution]) {
                built.limits.cpu = built.limits.cpu.min(total_budget / 2);
                built.limits.wall = built.limits.wall.min(total_budget);
            }
        }
        self.begin(Phase::Searching, options.cases);
        let mut inputs =
            InputSource::new(problem, options.seed).within_on(&self.clock, options.budget);
        inputs.excluded = Arc::clone(&options.excluded);
        let search = Search::new(self, programs, inputs);
        let run = StressRun::new(
            &search,
            &search.programs.problem,
            (source, &solution),
            options,
        )?;
        let (mut report, found) = run.run()?;
        report.elapsed = run.started.elapsed();
        let may_be_silence = |(_, found): &Found| {
            found.result.kind() == Some((Role::Solution, Verdict::WrongAnswer))
        };
        if report
            .answers
            .as_ref()
            .is_some_and(AnswerVariety::are_all_empty)
            && !is_own_reference
            && report.end != End::Interrupted
            && found.as_ref().is_none_or(may_be_silence)
        {
            search.require_output(&mut run.open_solution().worker, true)?;
        }
        run.inspection.finish(&run, &mut report)?;
        report.finding = found.map(|found| run.conclude(found)).transpose()?;
        if self.cancel.is_raised() {
            report.end = End::Interrupted;
        }
        report.total = run.started.elapsed();
        let programs = search.programs.sandboxed().chain([&solution]);
        report.modes = programs.map(|built| (built.role, built.mode())).collect();
        report.disagreements = search.mismatches.lock().clone();
        Ok(report)
    }
}
