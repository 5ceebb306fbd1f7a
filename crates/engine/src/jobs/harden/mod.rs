//! `judge harden`: attacks a suite, and mends it.
//!
//! Every program and every mutant is a [`target`]: it runs on the suite, and if it passes, on drawn
//! inputs ([`pool`]) until one rejects it. Beside them, [`record_search`]es climb toward hard inputs,
//! and the [`behaviour_search`] looks for inputs that make the right programs do something new.
//! The [`scheduler`] shares the budget among all of these in short turns. What they find goes into
//! the [`findings`], and to disk at once; at the end all but the fewest tests that do the job
//! ([`cover`]) are taken away again. Turns are measured in time, so the tests that are found depend
//! on the machine and on the number of workers.

mod agreeing;
mod baseline;
mod behaviour_search;
mod budget;
mod conclude;
mod cover;
mod findings;
mod guided_cases;
mod mutant_set;
mod old_suite;
mod pool;
mod program_under_test;
mod record_search;
mod report;
mod scheduler;
mod target;
mod tasks;
mod traced_builds;
mod worker;

use std::time::Duration;

use judge_problem::{Problem, ProblemError, Reference};
use judge_runner::Source;

use crate::exec::{ANSWERING, Start};
use crate::role::Role;
use crate::search::{InputSource, Search};
use crate::{Engine, Error, Phase, Result, Warning};
use budget::Budget;
use findings::Findings;
use mutant_set::MutantSet;
use old_suite::OldSuite;
use pool::{CasePool, LONGEST_EDITED};
use traced_builds::TracedBuilds;
use worker::HardenWorker;

pub use report::{
    Behaviour, HardenReport, Hardness, MutantReport, MutationScore, NewTest, ProgramReport,
    Standing, TargetResult,
};

/// How to harden.
#[derive(Clone, Copy, Debug)]
pub struct HardenOptions {
    /// Decides the inputs and the order of the mutants.
    pub seed: u64,
    /// How long to take in all, builds included.
    pub budget: Option<Duration>,
    /// How many inputs each program, mutant and climb gets.
    pub cases: Option<u64>,
    /// Whether to make mutants.
    pub mutate: bool,
    /// Whether to keep inputs for being hard, or for their behaviours.
    pub climb: bool,
    /// Whether to look at what the programs do on each input.
    pub guide: bool,
    /// How many tests may be kept for their behaviours.
    pub behaviour_tests: usize,
    /// Whether to leave the problem's folder as it is.
    pub dry_run: bool,
}

/// A program to try the suite on.
#[derive(Clone, Debug)]
pub struct ClaimedProgram {
    /// What to call it.
    pub name: String,
    /// Its source.
    pub source: Source,
    /// What is said of it.
    pub claim: Claim,
}

/// What is said of a program before it runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Claim {
    /// It is right, so it is mutated, and no test should reject it.
    Right,
    /// The suite should reject it.
    Wrong,
    /// The suite should make it run out of time.
    Slow,
    /// Nothing.
    Unknown,
}

impl Engine {
    /// Adds the fewest tests that reject whatever the suite lets through: the problem's own
    /// submissions, their mutants, and `extra_programs`. An interruption is no error: what was found is
    /// kept, and the report says so.
    pub fn harden(
        &self,
        problem: &Problem,
        extra_programs: Vec<ClaimedProgram>,
        options: HardenOptions,
    ) -> Result<HardenReport> {
        if !problem.lacks_answers() {
            problem.require_reference()?;
        }
        if problem.lacks_inputs() {
            return Err(ProblemError::NoInputs.into());
        }
        // A mutant of the reference may use whatever the reference does.
        let problem = &Problem {
            forbid: Vec::new(),
            ..problem.clone()
        };
        problem.refuse_side_inputs()?;
        if !options.dry_run {
            problem.writable_folder()?;
        }
        let mut programs = self.own_programs(problem)?;
        programs.extend(extra_programs);
        self.begin(Phase::Building, None);
        let suite = OldSuite::read(self, problem)?;
        let budget = Budget::start(options.budget);
        let mut search = self.harden_search(problem, &options)?;
        let agreeing = agreeing::choose(self, problem, &programs, &mut search.programs)?;
        if options.climb && options.guide && search.inputs.is_inferred() {
            let message = "the format is inferred, so no test is kept only for its special values or branches: save it with `judge infer --save`, and check it against the statement";
            self.report(Warning::new("no-behaviour-tests", message));
        }
        let reference = search.programs.in_role(Role::Reference).next();
        let reference_timeout = reference
            .map_or(problem.limits(), |it| it.allowed(problem.limits()))
            .cpu
            * 2;
        search.require_output(
            &mut HardenWorker::new(&search, &budget, reference_timeout).own,
            false,
        )?;
        let pool = CasePool::new(search.inputs.format(), reference_timeout);
        for test in (0..suite.len()).filter(|&test| suite.bytes[test] <= LONGEST_EDITED as u64) {
            pool.add_to_corpus(&suite.case(test)?.input);
        }
        let findings = Findings::new((!options.dry_run).then_some(problem), suite, pool);
        let mut mutants = Vec::new();
        for (index, program) in programs.iter().enumerate() {
            let set = (options.mutate && program.claim == Claim::Right).then(|| {
                MutantSet::of(
                    &self.runner,
                    index,
                    &program.source,
                    &problem.functions,
                    options.seed,
                )
            });
            let note = |reason| findings.lock().unmutated.insert(index, reason);
            mutants.push(set.transpose()?.and_then(|set| set.map_err(note).ok()));
        }
        let new_worker = || HardenWorker::new(&search, &budget, reference_timeout);
        let traced_builds = options.guide.then(|| TracedBuilds::new(&programs));
        let work = (&programs[..], &mutants[..], traced_builds.as_ref());
        let ended = tasks::run(self, options, work, &findings, new_worker)
            .and_then(|()| findings.confirm_choice(self, new_worker));
        let report = HardenReport {
            agreeing,
            elapsed: budget.began.elapsed(),
            interrupted: self.cancel.is_raised(),
            ..findings.conclude(&programs, &mutants)?
        };
        if ended.is_ok() && !options.dry_run && !report.tried_nothing() {
            problem.note_hardened()?;
        }
        match ended {
            Ok(()) | Err(Error::Interrupted) => Ok(report),
            Err(error) => Err(error),
        }
    }

    fn harden_search<'a>(
        &self,
        problem: &'a Problem,
        options: &HardenOptions,
    ) -> Result<Search<'a>> {
        let roles = [ANSWERING, &[Role::Validator, Role::Generator]].concat();
        let mut programs = self.build_programs(problem, &roles, Start::Warm)?;
        let generators = problem.groups.iter().flat_map(|group| &group.generator);
        programs.add_generators(self, generators, Start::Warm)?;
        // The progress that is shown is the budget's, not that of each shrinking.
        let mut search = Search::new(
            &self.without_progress(),
            programs,
            InputSource::new(problem, options.seed).within(options.budget),
        );
        // No one input is worth a long wait: another will do.
        search.retries_reference = false;
        Ok(search)
    }

    /// The submissions, and the reference if it is a program that is not among them.
    fn own_programs(&self, problem: &Problem) -> Result<Vec<ClaimedProgram>> {
        let mut programs = Vec::new();
        for submission in problem.submissions(self.runner.languages())? {
            let claim = match &submission.expectation {
                expected if expected.is_correct() => Claim::Right,
                expected if expected.is_too_slow() => Claim::Slow,
                expected if expected.is_wrong() => Claim::Wrong,
                _ => Claim::Unknown,
            };
            match submission.unrunnable {
                Some(reason) => self.report(Warning::new(
                    "not-run",
                    format!("{} was not run: {reason}", submission.name),
                )),
                None => programs.push(ClaimedProgram {
                    name: submission.name,
                    source: submission.source,
                    claim,
                }),
            }
        }
        // A reference beside accepted submissions may be a brute force that no limit binds.
        if let Some(Reference::Program(path)) = &problem.reference
            && programs.iter().all(|program| program.claim != Claim::Right)
        {
            let name = judge_problem::files::relative_name(path, problem.require_folder()?);
            programs.insert(
                0,
                ClaimedProgram {
                    name,
                    source: self.own_source(path, &[]),
                    claim: Claim::Right,
                },
            );
        }
        Ok(programs)
    }
}
