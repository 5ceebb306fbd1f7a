//! Builds the mutants of one program, as many as possible at once.
//!
//! A *schema* is one source that holds many mutants, and takes the number of one as its argument. C,
//! C++ and Java mutants share a schema, and Python's share a host that takes the source as its
//! argument. Whatever cannot share gets a build of its own when its turn comes. What must hold: a
//! shared build is used only if the unchanged program still passes the first test in it.

use std::collections::BTreeMap;
use std::env;
use std::path::PathBuf;
use std::sync::Arc;

use judge_analysis::mutant::{Dialect, Mutations, PYTHON_HOST};
use judge_problem::files::{self, FileError};
use judge_problem::text;
use judge_runner::{CompileError, Languages, Runner, Source};
use tempfile::TempDir;

use super::baseline::Baseline;
use super::findings::TargetId;
use super::program_under_test::ProgramUnderTest;
use super::worker::HardenWorker;
use crate::Result;
use crate::exec::{Built, Start};
use crate::search::mix;

/// How many mutants share a build. The JVM does not compile a method that grows much larger.
pub(super) const BATCH_SIZE: usize = 200;
/// How many builds one batch's schemas may take before the rest are built alone.
const MOST_BUILDS: u32 = 8;
/// The longest source that is mutated, and the longest that fits in an argument.
const LONGEST_SOURCE: usize = 256 << 10;
const LONGEST_ARGUMENT: usize = 32 << 10;

pub(super) struct MutantSet {
    program: usize,
    pub(super) mutations: Mutations,
    /// The mutants in the order in which they are tried, so that any prefix is a fair sample.
    pub(super) order: Vec<usize>,
    /// The original's source, with the folders that it needs from anywhere else.
    source: Source,
    file_name: String,
    /// Where the changed sources are written.
    folder: TempDir,
}

impl MutantSet {
    /// The mutants of the program with this index and source, or why it has none.
    pub(super) fn of(
        runner: &Runner,
        program: usize,
        source: &Source,
        functions: &[String],
        seed: u64,
    ) -> Result<Result<Self, String>> {
        let (mut source, languages) = (source.clone(), runner.languages());
        if source.path.is_dir() {
            let mut inside = files::walk(&source.path)?;
            inside.retain(|path| languages.detect(path).is_some());
            match <[PathBuf; 1]>::try_from(inside) {
                Ok([only]) => source.path = only,
                Err(_) => return Ok(Err("it has several source files".into())),
            }
        }
        let language = match &source.language {
            Some(name) => languages.find(name),
            None => languages.detect(&source.path),
        };
        let name = language.map_or("", |language| language.name());
        // A language of the user's own, such as `cpp20`, is known by its files.
        let by_extension = || Dialect::of(Languages::builtin().detect(&source.path)?.name());
        let Some(dialect) = Dialect::of(name).or_else(by_extension) else {
            return Ok(Err("only C, C++, Java and Python are mutated".into()));
        };
        let Ok(bytes) = text::read_test(&source.path) else {
            return Ok(Err("it cannot be read".into()));
        };
        if judge_runner::notebook_code(&bytes).is_some() {
            return Ok(Err("it is a notebook".into()));
        }
        if bytes.len() > LONGEST_SOURCE {
            let kib = LONGEST_SOURCE >> 10;
            return Ok(Err(format!("it is longer than {kib} KiB")));
        }
        let needed = runner.dependencies(&source).unwrap_or_default();
        if needed.len() > 1 {
            let folders = needed.iter().filter_map(|path| path.parent());
            source.include.extend(folders.map(PathBuf::from));
            source.include.dedup();
        }
        source.language = Some(name.to_owned());
        let mutations =
            Mutations::of_functions(dialect, judge_runner::decode_source(&bytes).0, functions);
        let mut order: Vec<usize> = (0..mutations.mutants.len()).collect();
        order.sort_by_key(|&mutant| mix(mix(seed, program as u64), mutant as u64));
        let file_name = source.path.file_name().unwrap_or_default();
        Ok(Ok(Self {
            program,
            mutations,
            order,
            file_name: file_name.to_string_lossy().into_owned(),
            source,
            folder: TempDir::with_prefix("judge-mutants-")
                .map_err(FileError::writing(&env::temp_dir()))?,
        }))
    }

    /// Builds what the mutants of `batch` can share, by their index. One that does not compile is
    /// `None`, and one that is left out still needs a build of its own.
    pub(super) fn build_batch(
        &self,
        worker: &mut HardenWorker<'_>,
        batch: &[usize],
        original: &Baseline,
    ) -> Result<BTreeMap<usize, Option<ProgramUnderTest>>> {
        let mut builds = BTreeMap::new();
        if self.mutations.dialect == Dialect::Python {
            let text = self.mutations.original();
            if text.len() <= LONGEST_ARGUMENT
                && let (_, Ok(host)) =
                    self.build(worker, "host", "judge_host.py", PYTHON_HOST, Start::Warm)?
                && let Some(baseline) =
                    original.of_copy(worker, with_argument(&host, text.to_owned()))?
            {
                let shared = |&it: &usize| self.shared(&baseline, it, self.mutations.source(it));
                builds.extend(batch.iter().map(shared));
            }
            return Ok(builds);
        }
        let mut groups = vec![batch.to_vec()];
        groups[0].retain(|&mutant| self.mutations.is_switchable(mutant));
        for round in 0..MOST_BUILDS {
            groups.retain(|group| group.len() > 1);
            let Some(group) = groups.pop().filter(|_| !worker.budget.is_search_over()) else {
                break;
            };
            let (schema, folder) = (
                self.mutations.schema(&group),
                format!("schema-{}-{round}", batch[0]),
            );
            match self
                .build(worker, &folder, &self.file_name, &schema.text, Start::Warm)?
                .1
            {
                Ok(built) => {
                    if let Some(baseline) =
                        original.of_copy(worker, with_argument(&built, "0".into()))?
                    {
                        let shared = |(number, &it): (usize, _)| {
                            self.shared(&baseline, it, number.to_string())
                        };
                        builds.extend((1..).zip(&schema.mutants).map(shared));
                    }
                }
                Err(error) => {
                    let blame = schema.blame(&self.file_name, &error.message);
                    let (file, broken) = (&self.file_name, blame.broken.len());
                    tracing::debug!(
                        file,
                        broken,
                        "a schema does not compile, so it is tried with fewer mutants"
                    );
                    builds.extend(blame.broken.iter().map(|&mutant| (mutant, None)));
                    let mut rest = schema.mutants.clone();
                    rest.retain(|it| !blame.broken.contains(it) && !blame.suspect.contains(it));
                    if rest.len() == schema.mutants.len() {
                        groups.push(rest.split_off(rest.len() / 2));
                    }
                    groups.push(rest);
                }
            }
        }
        Ok(builds)
    }

    /// Builds one mutant by itself; `None` if it does not compile.
    pub(super) fn build_alone(
        &self,
        worker: &HardenWorker<'_>,
        mutant: usize,
        original: &Arc<Baseline>,
    ) -> Result<Option<ProgramUnderTest>> {
        let (folder, text) = (mutant.to_string(), self.mutations.source(mutant));
        let (source, built) = self.build(worker, &folder, &self.file_name, &text, Start::Cold)?;
        Ok(built
            .ok()
            .map(|built| ProgramUnderTest::new(self.id(mutant), built, original, Some(source))))
    }

    /// Whether an unchanged copy of the source can stand for it. If not, every mutant would fail.
    pub(super) fn works_as_copy(
        &self,
        worker: &mut HardenWorker<'_>,
        original: &Baseline,
    ) -> Result<bool> {
        let text = self.mutations.original();
        Ok(
            match self
                .build(worker, "copy", &self.file_name, text, Start::Cold)?
                .1
            {
                Ok(built) => original.of_copy(worker, built)?.is_some(),
                Err(_) => false,
            },
        )
    }

    pub(super) fn id(&self, mutant: usize) -> TargetId {
        TargetId {
            program: self.program,
            mutant: Some(mutant),
        }
    }

    fn shared(
        &self,
        baseline: &Arc<Baseline>,
        mutant: usize,
        argument: String,
    ) -> (usize, Option<ProgramUnderTest>) {
        let built = with_argument(&baseline.built, argument);
        let program = ProgramUnderTest::new(self.id(mutant), built, baseline, None);
        (mutant, Some(program))
    }

    fn build(
        &self,
        worker: &HardenWorker<'_>,
        folder: &str,
        name: &str,
        text: &str,
        start: Start,
    ) -> Result<(Source, Result<Built, CompileError>)> {
        let mut source = self.source.clone();
        source.path = self.folder.path().join(folder).join(name);
        files::replace(&source.path, text.as_bytes())?;
        let built = worker.build(&source, start)?;
        Ok((source, built))
    }
}

fn with_argument(shared: &Built, argument: String) -> Built {
    let mut built = shared.clone();
    built.args = vec![argument];
    built
}
