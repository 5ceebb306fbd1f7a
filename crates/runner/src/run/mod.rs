//! Cold runs: a new process for each input.

mod call;
mod crash;
mod ending;
mod leaks;
mod line_by_line;
mod mode;
mod sample_check;
mod symptoms;

use std::os::fd::OwnedFd;
use std::sync::Arc;
use std::time::Duration;

use judge_sandbox::{
    Blob, Bytes, Command, Ending, FinishedRun, Limits, Process, Sandbox, Streams, Usage,
};
use rustix::process::Signal;

use crate::call::Called;
use crate::language::Family;
use crate::machine::Termination;
use crate::{Program, Runner, RunnerError};
use leaks::LeakReport;
pub use mode::Mode;
use sample_check::SampleCheck;

pub use line_by_line::Buffering;

/// What one run is given.
#[derive(Clone, Debug, Default)]
pub struct RunRequest {
    /// Its standard input.
    pub input: Blob,
    /// Its arguments.
    pub args: Vec<String>,
    /// Files that it can read by these names in its working folder.
    pub files: Vec<(String, Blob)>,
    /// Relative paths that it may write, read back after the run. Their folders exist.
    pub collect: Vec<String>,
    /// A folder whose files are read back after a cold run, whatever their names.
    pub collect_folder: Option<String>,
    /// Whether a cold run gets its input a line at a time, which fills in [`Run::reads`].
    pub line_by_line: bool,
}

impl RunRequest {
    /// Its own files, and those of `data_files` whose names it leaves free.
    pub(crate) fn files_with(&self, data_files: &[(String, Blob)]) -> Vec<(String, Blob)> {
        let is_free = |(name, _): &&(String, Blob)| {
            !self.collect.contains(name) && self.files.iter().all(|(own, _)| own != name)
        };
        self.files
            .iter()
            .chain(data_files.iter().filter(is_free))
            .cloned()
            .collect()
    }
}

/// What came of one run.
#[derive(Clone, Debug)]
pub struct Run {
    /// How it ended. A failed allocation is [`Ending::OutOfMemory`], whatever crash followed.
    pub ending: Ending,
    /// Its standard output.
    pub stdout: Blob,
    /// Its standard error, with the user's own file names in it after a crash.
    pub stderr: Blob,
    /// The time and memory that it used.
    pub usage: Usage,
    /// The files of [`RunRequest::collect`], where it wrote them.
    pub collected: Vec<Option<Blob>>,
    /// The files of [`RunRequest::collect_folder`], by their names there.
    pub folder: Vec<(String, Blob)>,
    /// The length of its output each time that it waited for a line.
    pub reads: Vec<usize>,
    /// The ending in words, unless it exited with 0.
    pub reason: Option<String>,
    /// A likely cause to show if the run fails, which it may do by a wrong answer.
    pub hint: Option<String>,
    /// Whether an exception or a panic ended it, rather than an exit of its own.
    pub uncaught: bool,
    /// How it was started.
    pub mode: Mode,
    /// The call that it made, if the program is a function.
    pub called: Option<Arc<Called>>,
}

impl Run {
    /// A run of which only the ending is known.
    pub fn bare(ending: Ending, mode: Mode) -> Self {
        Self {
            ending,
            stdout: Blob::default(),
            stderr: Blob::default(),
            usage: Usage::default(),
            collected: Vec::new(),
            folder: Vec::new(),
            reads: Vec::new(),
            reason: None,
            hint: None,
            uncaught: false,
            mode,
            called: None,
        }
    }
}

/// One program in its sandbox, ready for any number of runs.
#[derive(Debug)]
pub struct Session {
    // Dropped first: the sandbox shows the program's files.
    sandbox: Sandbox,
    conditions: RunConditions,
    command: Command,
}

/// What the runs of one session share.
#[derive(Clone, Debug)]
struct RunConditions {
    runner: Runner,
    program: Program,
    limits: Limits,
    sample: SampleCheck,
}

impl RunConditions {
    /// The run, unless the machine may be the cause of how it ended.
    fn result(
        &self,
        mut finished: FinishedRun,
        files: &[(String, Blob)],
    ) -> Result<Run, RunnerError> {
        let Self {
            runner,
            program,
            limits,
            sample,
        } = self;
        let writes_files = finished.wrote_files || !finished.collected.is_empty();
        let passed_memory_limit = finished.ending == Ending::OutOfMemory;
        let leaks = program
            .checks_leaks()
            .then(|| LeakReport::take(&mut finished.stderr));
        let mut run = program.interpret(finished, *limits, files);
        let outputs = run
            .collected
            .iter()
            .flatten()
            .chain([&run.stdout, &run.stderr]);
        let largest = outputs.map(|output| output.len() as u64).max();
        let family = program.definition().family;
        // What a program that ends well prints on standard output is its answer.
        let stdout = if run.ending == Ending::Exited(0) {
            &[]
        } else {
            &run.stdout[..]
        };
        let termination = Termination {
            ending: run.ending,
            limits: *limits,
            cpu: run.usage.cpu,
            printed: [stdout, &run.stderr],
            largest_output: Bytes::new(largest.unwrap_or(0)),
            writes_files,
            uses_system_stack: !family.is_jvm() && family != Family::Go,
            passed_memory_limit,
            may_answer_by_exit: program.is_own(),
        };
        runner.machine().check(&termination, None)?;
        sample.check(runner, program, *limits, &run)?;
        if let Some(report) = leaks {
            run.refuse_leaks(report, runner, program)?;
        }
        if let Some(driver) = program.unrun_driver() {
            run.hint.get_or_insert_with(|| driver.reason.clone());
            // Tests that report by their exit code expect no output, which would be an empty pass.
            let is_silent = run.stdout.trim_ascii().is_empty() && run.collected.is_empty();
            if driver.holds_tests && run.ending == Ending::Exited(0) && is_silent {
                (run.ending, run.reason) = (Ending::Forbidden, Some(driver.reason.clone()));
                run.hint = None;
            }
        }
        Ok(run)
    }
}

impl Runner {
    /// Sets up a sandbox for a program. `limits` are final: see [`Program::limits`].
    pub fn open(&self, program: &Program, limits: Limits) -> Result<Session, RunnerError> {
        Ok(Session {
            sandbox: self.sandbox(&program.layout())?,
            conditions: RunConditions {
                runner: self.clone(),
                program: program.clone(),
                limits,
                sample: SampleCheck::new(self, program, limits),
            },
            command: Command {
                files: program.data_files()?,
                ..program.command(limits)
            },
        })
    }
}

impl Session {
    /// Runs the program once, in a new process.
    pub fn run(&self, job: &RunRequest) -> Result<Run, RunnerError> {
        let Some(callable) = self.conditions.program.callable() else {
            return self.run_untranslated(job);
        };
        let request = callable.request(&job.input)?;
        let mut run = self.run_untranslated(&job.asking(&request))?;
        run.take_reply(request);
        Ok(run)
    }

    /// Runs it on the job's own input, which for a function must be a request already.
    pub(crate) fn run_untranslated(&self, job: &RunRequest) -> Result<Run, RunnerError> {
        let command = self.command_for(job);
        let (outcome, reads) = match job.line_by_line {
            true => line_by_line::run(&self.sandbox, &self.conditions.program, &command)?,
            false => (self.sandbox.run(&command)?, Vec::new()),
        };
        Ok(Run {
            reads,
            ..self.conditions.result(outcome, &command.files)?
        })
    }

    /// Starts the program on the given streams, to talk to another. The job's input is not used.
    pub fn start(
        &self,
        job: &RunRequest,
        stdin: OwnedFd,
        stdout: OwnedFd,
    ) -> Result<Running, RunnerError> {
        let streams = Streams {
            stdin: Some(stdin),
            stdout: Some(stdout),
            ..Streams::default()
        };
        let command = self.command_for(job);
        Ok(Running {
            process: self.sandbox.start(&command, streams)?,
            conditions: self.conditions.clone(),
            files: command.files,
        })
    }

    fn command_for(&self, job: &RunRequest) -> Command {
        let mut command = self.command.clone();
        command.args.extend(job.args.iter().map(Into::into));
        command.input = job.input.clone();
        command.files = job.files_with(&self.command.files);
        command.collect = job.collect.clone();
        command.collect_folder = job.collect_folder.clone();
        command
    }
}

/// A run in progress. Dropping it kills the program.
#[derive(Debug)]
pub struct Running {
    process: Process,
    conditions: RunConditions,
    files: Vec<(String, Blob)>,
}

impl Running {
    /// What it has used so far.
    pub fn usage(&mut self) -> Result<Usage, RunnerError> {
        Ok(self.process.usage()?)
    }

    /// Whether it sleeps as one does that waits for input.
    pub fn is_waiting(&mut self) -> Result<bool, RunnerError> {
        Ok(self.process.is_waiting()?)
    }

    /// Whether it ends within this time. If so, [`Self::wait`] returns at once.
    pub fn ends_within(&mut self, time: Duration) -> Result<bool, RunnerError> {
        Ok(self.process.ends_within(time)?)
    }

    /// Stops it. If it had already ended, the run has its own ending.
    pub fn kill(self) -> Result<Run, RunnerError> {
        let finished = self.process.kill()?;
        let RunConditions {
            program, limits, ..
        } = &self.conditions;
        if finished.ending == Ending::Signalled(Signal::KILL.as_raw()) {
            return Ok(program.interpret(finished, *limits, &self.files));
        }
        self.conditions.result(finished, &self.files)
    }

    /// Waits until the program ends or passes a limit.
    pub fn wait(self) -> Result<Run, RunnerError> {
        self.conditions.result(self.process.wait()?, &self.files)
    }
}
