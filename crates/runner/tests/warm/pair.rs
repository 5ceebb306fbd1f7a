//! One program, open both warm and cold.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use judge_runner::{
    Build, Bytes, Cancel, DEFAULT_CACHE_CAP, Host, Isolation, Languages, Limits, Run, RunRequest,
    Runner, RunnerError, RunnerSettings, Session, Source, WarmProgram, probe,
};

pub(crate) const LIMITS: Limits = Limits {
    cpu: Duration::from_secs(5),
    wall: Duration::from_secs(30),
    memory: Bytes::mib(256),
    output: Bytes::mib(8),
};

pub(crate) struct Pair {
    pub(crate) warmed: WarmProgram,
    pub(crate) host: Host,
    pub(crate) cancel: Cancel,
    cold: Session,
}

pub(crate) fn program(name: &str) -> Source {
    Source::new(
        Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("tests/warm/programs")
            .join(name),
    )
}

pub(crate) fn job(input: impl AsRef<[u8]>) -> RunRequest {
    RunRequest {
        input: input.as_ref().into(),
        ..RunRequest::default()
    }
}

pub(crate) fn no_deadline() -> Instant {
    Instant::now() + Duration::from_secs(3600)
}

/// The levels that this machine offers, strongest first.
pub(crate) fn isolations() -> Vec<Isolation> {
    let all = [Isolation::Full, Isolation::Basic, Isolation::None];
    all.into_iter()
        .filter(|&level| probe(level).is_ok())
        .collect()
}

/// Whether to try every input and every combination, which takes minutes.
pub(crate) fn thorough() -> bool {
    std::env::var_os("JUDGE_TEST_THOROUGH").is_some()
}

/// Every level for C, which is quick; for other languages the strongest, unless [`thorough`].
pub(crate) fn isolations_for(source: &Source) -> Vec<Isolation> {
    let mut levels = isolations();
    if !thorough()
        && source
            .path
            .extension()
            .is_none_or(|extension| extension != "c")
    {
        levels.truncate(1);
    }
    levels
}

impl Pair {
    /// `None`, outside CI, if the language is not installed.
    pub(crate) fn open(source: &Source, isolation: Isolation, limits: Limits) -> Option<Self> {
        let cancel = Cancel::new().unwrap();
        let runner = Runner::new(RunnerSettings {
            isolation,
            languages: Languages::builtin(),
            cache: PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("warm-cache"),
            cache_cap: DEFAULT_CACHE_CAP,
            cancel: cancel.clone(),
        })
        .unwrap();
        let program = match runner.build(source) {
            Ok(Build::Ready(program)) => program,
            Err(missing @ RunnerError::ToolchainMissing { .. })
                if std::env::var_os("CI").is_none() =>
            {
                report_skip(&missing);
                return None;
            }
            other => panic!("{}: {other:?}", source.path.display()),
        };
        let warmed = runner.warm(&program).unwrap();
        // A short time limit is meant for the warm runs. A cold one also pays for its runtime's start.
        let cold_limits = Limits {
            cpu: LIMITS.cpu,
            ..limits
        };
        Some(Self {
            host: runner.host(&warmed, limits),
            cold: runner.open(&program, cold_limits).unwrap(),
            warmed,
            cancel,
        })
    }

    /// Runs one batch warm, and asserts that each of its runs is what a cold run gives.
    pub(crate) fn compare(&mut self, jobs: &[RunRequest], label: &str) -> Vec<Run> {
        let runs = self.host.run(jobs, no_deadline()).unwrap();
        for (index, (warm, job)) in runs.iter().zip(jobs).enumerate() {
            let cold = self.cold.run(job).unwrap();
            assert_eq!(
                warm.ending, cold.ending,
                "{label}, case {index}: {:?}",
                cold.reason
            );
            if matches!(warm.ending, judge_runner::Ending::Exited(_)) {
                let [warm_text, cold_text] =
                    [warm, &cold].map(|run| String::from_utf8_lossy(&run.stdout));
                assert_eq!(warm_text, cold_text, "{label}, case {index}");
                assert_eq!(warm.collected, cold.collected, "{label}, case {index}");
            }
        }
        runs
    }
}

#[expect(clippy::print_stderr, reason = "a skipped test says what to install")]
fn report_skip(missing: &RunnerError) {
    eprintln!("skipped: {missing}");
}
