//! The runner: what all builds and runs of one judge share.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};

use judge_sandbox::{Bytes, Cancel, Isolation, Sandbox, SandboxLayout};

use crate::cache::{Cache, lock};
use crate::javac::CompileServers;
use crate::key::Key;
use crate::language::Family;
use crate::machine::Machine;
use crate::toolchain::{Toolchain, Toolchains};
use crate::{Language, Languages, RunnerError, Source, ToolchainReport, source};

/// What a [`Runner`] is made from.
#[derive(Clone, Debug)]
pub struct RunnerSettings {
    /// The isolation of compilers and programs alike.
    pub isolation: Isolation,
    /// The languages that it knows.
    pub languages: Languages,
    /// The folder of the build cache, which other judges may share.
    pub cache: PathBuf,
    /// The size that the cache is kept under, apart from what is in use.
    pub cache_cap: Bytes,
    /// Raising it stops every build and run.
    pub cancel: Cancel,
}

/// Builds and runs programs. Clones share one cache and one set of toolchains.
#[derive(Clone, Debug)]
pub struct Runner(Arc<RunnerState>, Cancel);

#[derive(Debug)]
struct RunnerState {
    settings: RunnerSettings,
    cache: Arc<Cache>,
    machine: Machine,
    toolchains: Toolchains,
    compile_servers: CompileServers,
    /// Whether each check with a sample program has passed.
    passed_checks: Mutex<HashMap<Key, Arc<AtomicBool>>>,
    /// How many builds were announced, by language.
    expected: Mutex<HashMap<String, usize>>,
}

impl Runner {
    /// Opens the cache. No toolchain is looked for until it is needed.
    pub fn new(settings: RunnerSettings) -> Result<Self, RunnerError> {
        let cache = Cache::open(Some(&settings.cache), settings.cache_cap)?;
        let cancel = settings.cancel.clone();
        let state = RunnerState {
            machine: Machine::inspect(settings.isolation != Isolation::Full),
            settings,
            toolchains: Toolchains::new(Arc::clone(&cache)),
            cache,
            compile_servers: CompileServers::default(),
            passed_checks: Mutex::default(),
            expected: Mutex::default(),
        };
        Ok(Self(Arc::new(state), cancel))
    }

    /// The same runner, whose builds and runs only this flag stops.
    pub fn cancelled_by(&self, cancel: Cancel) -> Self {
        Self(Arc::clone(&self.0), cancel)
    }

    /// The isolation that everything runs under.
    pub fn isolation(&self) -> Isolation {
        self.0.settings.isolation
    }

    /// The languages that it knows.
    pub fn languages(&self) -> &Languages {
        &self.0.settings.languages
    }

    /// What to tell the user when a temporary folder stands in for the cache.
    pub fn cache_warning(&self) -> Option<&str> {
        self.0.cache.warning()
    }

    /// Each condition of the machine under which a right program could fail, in words.
    pub fn machine_warnings(&self) -> Vec<String> {
        self.0.machine.warnings(self.cache().root())
    }

    /// For each language, its compiler or interpreter, or what to install.
    pub fn toolchains(&self) -> Vec<ToolchainReport> {
        let toolchains = &self.0.toolchains;
        std::thread::scope(|scope| {
            let languages = self.languages().iter();
            let asked: Vec<_> = languages
                .map(|language| scope.spawn(|| toolchains.report(language)))
                .collect();
            asked
                .into_iter()
                .filter_map(|thread| thread.join().ok())
                .collect()
        })
    }

    /// The user's files that a source is built from, as absolute paths. No toolchain need be
    /// installed.
    pub fn dependencies(&self, source: &Source) -> Result<Vec<PathBuf>, RunnerError> {
        Ok(self.gather(source)?.1.origins)
    }

    pub(crate) fn gather<'a>(
        &'a self,
        source: &'a Source,
    ) -> Result<(&'a Language, source::Bundle), RunnerError> {
        // A toolchain that is missing is reported by the build.
        let is_installed = |language: &Language, module: &str| {
            self.toolchain(language, source.own)
                .is_ok_and(|it| it.tool.modules.has(module))
        };
        source::gather(source, self.languages(), &is_installed)
    }

    /// Announces builds, so that work which pays off only over several of them starts with the
    /// first. Gives the best order to start them in, as indices: the first of each language sets
    /// that work going, and those that gain most by it come last, when it is done.
    pub fn expect(&self, sources: &[Source]) -> Vec<usize> {
        let mut expected = lock(&self.0.expected);
        let mut seen = HashSet::new();
        let mut order: Vec<(i8, usize)> = Vec::new();
        for (index, source) in sources.iter().enumerate() {
            let Some(language) = source.likely_language(self.languages()) else {
                order.push((0, index));
                continue;
            };
            *expected.entry(language.name().to_owned()).or_default() += 1;
            let gain = match language.family {
                Family::C => 2,
                family => i8::from(family.is_jvm()),
            };
            let is_first = seen.insert(language.name());
            order.push((if is_first { -gain } else { gain }, index));
        }
        order.sort_unstable();
        order.into_iter().map(|(_, index)| index).collect()
    }

    pub(crate) fn expected(&self, language: &Language) -> usize {
        lock(&self.0.expected)
            .get(language.name())
            .copied()
            .unwrap_or(0)
    }

    /// Its cache.
    pub fn cache(&self) -> &Arc<Cache> {
        &self.0.cache
    }

    pub(crate) fn compile_servers(&self) -> &CompileServers {
        &self.0.compile_servers
    }

    pub(crate) fn machine(&self) -> &Machine {
        &self.0.machine
    }

    pub(crate) fn has_passed(&self, check: Key) -> Arc<AtomicBool> {
        Arc::clone(lock(&self.0.passed_checks).entry(check).or_default())
    }

    pub(crate) fn toolchain(
        &self,
        language: &Language,
        own: bool,
    ) -> Result<Arc<Toolchain>, RunnerError> {
        self.0.toolchains.get(language, own)
    }

    pub(crate) fn sandbox(&self, layout: &SandboxLayout) -> Result<Sandbox, RunnerError> {
        Ok(Sandbox::open(self.isolation(), layout, &self.1)?)
    }
}
