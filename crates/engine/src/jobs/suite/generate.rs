//! `judge gen`: draws the inputs, has the reference answer them, checks the whole, and only then
//! replaces the old suite.

use std::path::Path;
use std::thread;
use std::time::Duration;

use judge_generator::Sampler;
use judge_problem::config::toml_file;
use judge_problem::files::relative_name;
use judge_problem::lock::{Hashes, LOCK, Lock};
use judge_problem::{
    Group, NO_ANSWER, Problem, ProblemError, REGRESSION, SAMPLE, SECRET, SuiteGuard, Test,
    find_tests, text,
};
use rayon::prelude::*;

use super::SuiteError;
use super::answers::Planned;
use super::draw::{draw_group, groups_of};
use super::staging::Staging;
use super::survey::hash_kept;
use crate::exec::{Case, Start};
use crate::role::Role;
use crate::{Engine, Phase, Result, Warning};

/// The seed of a suite that has no lock yet.
const FIRST_SEED: u64 = 1;

/// How to regenerate.
#[derive(Clone, Copy, Debug, Default)]
pub struct GenOptions {
    /// A seed for a fresh suite, in place of the lock's.
    pub seed: Option<u64>,
    /// Whether to move from the lock's sampler to the latest one.
    pub upgrade: bool,
    /// Whether to leave out the runs of the accepted submissions.
    pub skip_submissions: bool,
}

/// A suite that is now up to date.
#[derive(Clone, Debug)]
pub struct Generated {
    /// The suite's seed.
    pub seed: u64,
    /// Whether any file changed.
    pub changed: bool,
    /// The groups.
    pub groups: Vec<GeneratedGroup>,
    /// How many examples and regression tests were checked.
    pub kept: usize,
    /// How many accepted submissions agree with the reference on all of it.
    pub submissions: usize,
}

/// One group of a generated suite.
#[derive(Clone, Debug)]
pub struct GeneratedGroup {
    /// Its name.
    pub name: String,
    /// How many tests it has.
    pub tests: usize,
    /// How many draws the validator refused.
    pub discarded: u64,
}

impl Engine {
    /// Regenerates the problem's suite. On any error the old one stays whole.
    pub fn generate(&self, problem: &Problem, options: GenOptions) -> Result<Generated> {
        let folder = problem.writable_folder()?;
        let old = Lock::read(&folder.join(LOCK))?;
        let mut lock = Lock {
            version: toml_file::VERSION,
            seed: options
                .seed
                .or(old.as_ref().map(|lock| lock.seed))
                .unwrap_or(FIRST_SEED),
            sampler: old
                .as_ref()
                .filter(|_| !options.upgrade)
                .map_or(Sampler::LATEST, |lock| lock.sampler),
            sources: self.hash_sources(problem)?,
            kept: Hashes::new(),
            written: Hashes::new(),
        };
        problem.require_reference()?;
        let staging = Staging::open(folder, old.as_ref())?;
        let mut plan = self.plan_kept(problem, folder, &staging)?;
        let kept = plan.len();
        let groups = self.draw_groups(problem, &staging, &mut lock, &mut plan)?;
        if plan.is_empty() {
            return Err(ProblemError::NoFormat.into());
        }
        if let Some(test) = problem
            .test_with_side_inputs()
            .filter(|_| plan.len() > kept)
        {
            let message = format!(
                "the test `{}` has arguments or files, but drawn tests get none",
                test.name
            );
            self.report(Warning::new("arguments", message));
        }
        lock.written
            .extend(self.answer_all(problem, &staging, &plan)?);
        let submissions = match options.skip_submissions {
            true => 0,
            false => self.check_submissions(
                problem,
                plan.into_iter().map(|planned| planned.test).collect(),
            )?,
        };
        self.check_cancelled()?;
        let guard = SuiteGuard::shared(folder);
        let is_current = staging.is_current(&with_saved_tests(&lock, folder, old.as_ref())?);
        drop(guard);
        // A suite that is up to date need not wait for those who read it.
        let changed = !is_current && {
            let _guard = self.wait_for_readers(problem, folder)?;
            staging.commit(&with_saved_tests(&lock, folder, old.as_ref())?)?
        };
        self.warn_of_unused_tests(problem);
        self.warn_if_unhardened(problem)?;
        Ok(Generated {
            seed: lock.seed,
            changed,
            groups,
            kept,
            submissions,
        })
    }

    fn wait_for_readers(&self, problem: &Problem, folder: &Path) -> Result<SuiteGuard> {
        let mut polls = 0;
        loop {
            if let Some(guard) = SuiteGuard::try_exclusive(folder) {
                return Ok(guard);
            }
            polls += 1;
            if polls == 10 {
                let message = format!(
                    "another judge is using the tests of {}; they are replaced when it ends",
                    problem.name
                );
                self.report(Warning::new("suite-in-use", message));
            }
            self.check_cancelled()?;
            thread::sleep(Duration::from_millis(50));
        }
    }

    /// Validates the examples and the regression inputs.
    fn plan_kept(
        &self,
        problem: &Problem,
        folder: &Path,
        staging: &Staging,
    ) -> Result<Vec<Planned>> {
        let data = folder.join("data");
        let mut worker = self
            .build_programs(problem, &[Role::Validator], Start::Cold)?
            .worker();
        let mut plan = Vec::new();
        for kind in [SAMPLE, REGRESSION] {
            for mut test in find_tests(&data.join(kind), &data)? {
                if let Some(invalid) = worker.validate(&Case::new(text::read_test(&test.input)?))? {
                    return Err(SuiteError::invalid(test.input.display(), &invalid));
                }
                test.read_side_files()?;
                test.settings.verbatim = problem.verbatim;
                let name = relative_name(&test.answer, folder);
                let is_ours = kind == REGRESSION && (staging.owns(&name) || !test.answer.exists());
                if is_ours {
                    test.answer = staging.path(&name);
                } else if !test.answer.exists() && problem.interactor.is_some() {
                    test.answer = NO_ANSWER.into();
                } else if !test.answer.exists() {
                    return Err(SuiteError::UnansweredExample(test.input).into());
                }
                plan.push(Planned {
                    test,
                    answer_name: is_ours.then_some(name),
                });
            }
        }
        Ok(plan)
    }

    fn draw_groups(
        &self,
        problem: &Problem,
        staging: &Staging,
        lock: &mut Lock,
        plan: &mut Vec<Planned>,
    ) -> Result<Vec<GeneratedGroup>> {
        let groups = groups_of(problem);
        let size = |group: &Group| group.count + group.inputs.len();
        self.begin(
            Phase::Generating,
            Some(groups.iter().map(size).sum::<usize>() as u64),
        );
        let source = (lock.sampler, lock.seed);
        let draw = |group: &Group| {
            let mut inputs = Vec::new();
            let width = size(group).to_string().len().max(2);
            let drawn = draw_group(self, problem, group, source, |index, input| {
                let name = format!("{SECRET}/{}/{:0width$}", group.name, index + 1);
                inputs.push((staging.write(&format!("data/{name}.in"), input)?, name));
                Ok(())
            })?;
            Ok((drawn, inputs))
        };
        let drawn: Vec<Result<_>> = self
            .pool
            .install(|| groups.par_iter().with_max_len(1).map(draw).collect());
        let mut generated = Vec::new();
        for (group, drawn) in groups.iter().zip(drawn) {
            let (drawn, inputs) = drawn?;
            if drawn.inputs < size(group) {
                let (name, found, wanted) = (&group.name, drawn.inputs, size(group));
                self.report(Warning::new("few-tests", format!(
                    "the group `{name}` has {found} tests, not {wanted}: no other input was found"
                )));
            }
            for (hash, name) in inputs {
                let (input, answer) = (format!("data/{name}.in"), format!("data/{name}.ans"));
                let test = Test::new(name, staging.path(&input), staging.path(&answer));
                lock.written.insert(input, hash);
                plan.push(Planned {
                    test,
                    answer_name: Some(answer),
                });
            }
            generated.push(GeneratedGroup {
                name: group.name.clone(),
                tests: drawn.inputs,
                discarded: drawn.discarded,
            });
        }
        Ok(generated)
    }
}

/// The new `lock`, with the regression tests that were saved or removed since `old` was read.
fn with_saved_tests(lock: &Lock, folder: &Path, old: Option<&Lock>) -> Result<Lock> {
    let mut lock = lock.clone();
    let is_saved = |name: &str| name.starts_with(&format!("data/{REGRESSION}/"));
    let is_new =
        |name: &String| is_saved(name) && old.is_none_or(|old| !old.written.contains_key(name));
    for (name, hash) in Lock::read(&folder.join(LOCK))?
        .into_iter()
        .flat_map(|it| it.written)
    {
        if is_new(&name) {
            lock.written.entry(name).or_insert(hash);
        }
    }
    lock.written
        .retain(|name, _| !is_saved(name) || folder.join(name).with_extension("in").is_file());
    lock.kept = hash_kept(folder, &lock.written)?;
    Ok(lock)
}
