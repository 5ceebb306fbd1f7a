//! Makes a header in a process that outlives the judge, since making it takes longer than the run
//! that first wants it. The process is this executable started again, with its job in a variable.

use std::env;
use std::error::Error;
use std::fs::File;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Stdio;
use std::sync::atomic::{AtomicBool, Ordering};

use judge_sandbox::{Bytes, Cancel, Command, Ending, Isolation, Limits, Sandbox, SandboxLayout};
use serde::{Deserialize, Serialize};

use super::HeaderSource;
use crate::RunnerError;
use crate::build::compiler::{BuildContext, for_compiling};
use crate::build::optional_entry::REFUSED;
use crate::cache::Cache;

const JOB_VARIABLE: &str = "JUDGE_HEADER_JOB";
/// It takes little from a search that is running, and still ends within one.
const NICENESS: i32 = 5;

/// Whether this executable would do a job if it were started with one. A test's would not.
static TAKES_JOBS: AtomicBool = AtomicBool::new(false);

#[derive(Serialize, Deserialize)]
struct HeaderJob {
    source: HeaderSource,
    cache: PathBuf,
    cache_cap: u64,
    isolation: Isolation,
    toolchain: Vec<PathBuf>,
    compiler: PathBuf,
    env: Vec<(PathBuf, PathBuf)>,
    limits: Limits,
}

/// If this process was started to serve a sandbox or to make a header, does so and exits.
/// Otherwise returns at once. Call it first in `main`.
pub fn serve_if_helper() {
    judge_sandbox::serve_if_helper();
    TAKES_JOBS.store(true, Ordering::Relaxed);
    if let Ok(job) = env::var(JOB_VARIABLE) {
        let done = serde_json::from_str(&job).is_ok_and(|job: HeaderJob| job.run().is_ok());
        std::process::exit(i32::from(!done));
    }
}

pub(super) fn is_possible() -> bool {
    TAKES_JOBS.load(Ordering::Relaxed)
}

/// Starts the job, and does not wait. A header only saves time, so a failure is just logged.
pub(super) fn start(context: BuildContext<'_>, source: HeaderSource) {
    let started = spawn(context, source).map_err(|error| error.to_string());
    tracing::debug!(?started, "making a precompiled header in the background");
}

fn spawn(context: BuildContext<'_>, source: HeaderSource) -> Result<(), Box<dyn Error>> {
    let (toolchain, cache) = (context.toolchain, context.runner.cache());
    let command = toolchain.command(vec![toolchain.tool.path.clone().into()], context.limits());
    let env = command.env.into_iter().chain(context.environment());
    let job = HeaderJob {
        source,
        cache: cache.root().with_file_name(""),
        cache_cap: cache.cap().get(),
        isolation: context.runner.isolation(),
        toolchain: toolchain.layout().toolchain,
        compiler: command.program,
        env: Vec::from_iter(env.map(|(name, value)| (name.into(), value.into()))),
        limits: command.limits,
    };
    let mut child = std::process::Command::new("/proc/self/exe")
        .arg0("judge-header")
        .env(JOB_VARIABLE, serde_json::to_string(&job)?)
        .current_dir("/")
        // Whoever reads the judge's output waits for every process that holds it.
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .process_group(0)
        .spawn()?;
    std::thread::Builder::new().spawn(move || child.wait())?;
    Ok(())
}

impl HeaderJob {
    fn run(self) -> Result<(), Box<dyn Error>> {
        let _ = rustix::process::setpriority_process(None, NICENESS);
        // One job runs at a time, and a second for the same header finds it made.
        let turn = File::open(&self.cache)?;
        let _ = turn.lock();
        let cache = Cache::open(Some(&self.cache), Bytes::new(self.cache_cap))?;
        let (key, cancel) = (self.source.key(), Cancel::new()?);
        let made = cache.get_or_compile(&key, |draft| {
            let written = self.source.write_to(draft);
            written.map_err(|cause| cache.failure(cause))?;
            let layout = SandboxLayout {
                toolchain: self.toolchain,
                ..SandboxLayout::default()
            };
            let mut command = Command::new(self.compiler, self.limits);
            command.args = self.source.arguments().collect();
            let env = self.env.into_iter();
            command.env = Vec::from_iter(env.map(|(name, value)| (name.into(), value.into())));
            command.folder = Some(draft.to_owned());
            let sandbox = Sandbox::open(self.isolation, &for_compiling(layout, draft), &cancel)?;
            Ok::<_, RunnerError>(match sandbox.run(&command)?.ending {
                Ending::Exited(0) => Ok(()),
                ending => Err(ending),
            })
        })?;
        // A busy machine may have left it no time, and then the next build tries again.
        if made.is_err_and(|ending| ending != Ending::Idle) {
            cache.write_note(&key, REFUSED);
        }
        Ok(())
    }
}
