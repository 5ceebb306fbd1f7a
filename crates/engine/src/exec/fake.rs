//! Programs that are closures, so that a whole job can be tested without starting a process.
//!
//! [`program`] gives a path. Whatever is built from that path, in any role, calls the closure.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use judge_problem::config::Workspace;
use judge_problem::diagnostic::Document;
use judge_problem::{InputFormat, Problem, Reference};
use judge_runner::{Cancel, Ending, Isolation, Mode, Run, RunRequest};
use parking_lot::Mutex;

use super::Start;
use crate::{Engine, EngineOptions};

static FAKES: Mutex<BTreeMap<PathBuf, Arc<Fake>>> = Mutex::new(BTreeMap::new());

/// What a fake program sees of one run.
pub(crate) struct Call {
    /// The numbers in its input.
    pub(crate) numbers: Vec<i64>,
    pub(crate) is_warm: bool,
    /// How many runs of it came before.
    pub(crate) earlier_runs: usize,
}

/// What a fake program does.
pub(crate) enum Reply {
    Prints(i64),
    /// Prints after this much CPU time, unless it is stopped first. No real time passes.
    PrintsAfter(i64, Duration),
    Exits(i32),
    Spins,
}

pub(super) struct Fake {
    behaviour: Box<dyn Fn(&Call) -> Reply + Send + Sync>,
    is_demoted: AtomicBool,
    runs: AtomicUsize,
}

/// The path of a new fake program. It runs warm until it is demoted once.
pub(crate) fn program(behaviour: impl Fn(&Call) -> Reply + Send + Sync + 'static) -> PathBuf {
    let mut fakes = FAKES.lock();
    let path = PathBuf::from(format!("fake-{}", fakes.len()));
    let fake = Fake {
        behaviour: Box::new(behaviour),
        is_demoted: AtomicBool::new(false),
        runs: AtomicUsize::new(0),
    };
    fakes.insert(path.clone(), Arc::new(fake));
    path
}

/// How often the fake program at `path` has run.
pub(crate) fn runs_of(path: &Path) -> usize {
    FAKES.lock()[path].runs.load(Ordering::Relaxed)
}

/// A problem with no folder.
pub(crate) fn problem(
    format: &str,
    reference: impl Fn(&Call) -> Reply + Send + Sync + 'static,
) -> Problem {
    let mut problem = Problem::blank(&Workspace::find().unwrap());
    problem.format = Some(InputFormat::parse(Document::new("format", format)).unwrap());
    problem.reference = Some(Reference::Program(program(reference)));
    problem
}

impl Engine {
    pub(crate) fn for_tests(workers: usize) -> Self {
        let options = EngineOptions {
            jobs: workers.try_into().ok(),
            isolation: None,
            include: Vec::new(),
            cancel: Cancel::new().unwrap(),
            sink: Arc::new(drop),
        };
        Self::start(&Workspace::find().unwrap(), options, Isolation::None).unwrap()
    }
}

impl Call {
    pub(crate) fn sum(&self) -> i64 {
        self.numbers.iter().sum()
    }

    /// The reply of a right solution to the usual problem of these tests: add up the input.
    pub(crate) fn right(&self) -> Reply {
        Reply::Prints(self.sum())
    }

    pub(crate) fn wrong_if(&self, is_wrong: bool) -> Reply {
        Reply::Prints(self.sum() + i64::from(is_wrong))
    }
}

impl Fake {
    pub(super) fn at(path: &Path) -> Option<Arc<Self>> {
        FAKES.lock().get(path).cloned()
    }

    pub(super) fn mode(&self) -> Mode {
        match self.is_demoted.load(Ordering::Relaxed) {
            true => Mode::Cold,
            false => Mode::Fork,
        }
    }

    pub(super) fn demote(&self) {
        self.is_demoted.store(true, Ordering::Relaxed);
    }

    pub(super) fn run(&self, job: &RunRequest, timeout: Duration, start: Start) -> Run {
        let mode = match start {
            Start::Warm => self.mode(),
            Start::Cold => Mode::Cold,
        };
        let words = str::from_utf8(&job.input).unwrap().split_whitespace();
        let call = Call {
            numbers: words.map(|word| word.parse().unwrap()).collect(),
            is_warm: mode != Mode::Cold,
            earlier_runs: self.runs.fetch_add(1, Ordering::Relaxed),
        };
        let (ending, printed, cpu) = match (self.behaviour)(&call) {
            Reply::Prints(number) => (Ending::Exited(0), Some(number), Duration::ZERO),
            Reply::PrintsAfter(number, cpu) if cpu <= timeout => {
                (Ending::Exited(0), Some(number), cpu)
            }
            Reply::PrintsAfter(..) | Reply::Spins => (Ending::OutOfTime, None, timeout),
            Reply::Exits(code) => (Ending::Exited(code), None, Duration::ZERO),
        };
        let mut run = Run::bare(ending, mode);
        run.stdout = printed
            .map_or(Vec::new(), |number| format!("{number}\n").into())
            .into();
        run.usage.cpu = cpu;
        run
    }
}
