//! What every command is given: the console, and the workspace and the engine once they are needed.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{io, thread};

use judge_engine::runner::{Blob, Cancel, Encoding, Isolation};
use judge_engine::{Engine, EngineOptions, Error, Warning, best_isolation};
use judge_problem::config::Workspace;
use judge_problem::files::FileError;
use judge_problem::{Problem, ProblemError};

use crate::cli::{GlobalFlags, Overlay};
use crate::report::{Console, Invocation, inline_path};
use crate::signals;
use crate::status::{Result, Status, Stop};

pub(crate) struct Context {
    pub(crate) console: Console,
    pub(crate) flags: GlobalFlags,
    pub(crate) invocation: Invocation,
    cancel: OnceCell<Cancel>,
    workspace: OnceCell<Workspace>,
    engine: OnceCell<Engine>,
}

impl Context {
    pub(crate) fn new(flags: GlobalFlags, invocation: Invocation) -> Self {
        Encoding::assume(flags.running.encoding);
        Self {
            console: Console::new(&flags.output),
            flags,
            invocation,
            cancel: OnceCell::new(),
            workspace: OnceCell::new(),
            engine: OnceCell::new(),
        }
    }

    pub(crate) fn catch_signals(&self) -> Result<()> {
        let cancel = signals::listen()
            .map_err(|error| Stop::undecided(format!("cannot listen for Ctrl-C: {error}")))?;
        self.cancel.get_or_init(|| cancel);
        Ok(())
    }

    /// Fails if the user has asked to stop.
    pub(crate) fn check_cancelled(&self) -> judge_engine::Result<()> {
        match self.cancel.get().is_some_and(Cancel::is_raised) {
            true => Err(Error::Interrupted),
            false => Ok(()),
        }
    }

    pub(crate) fn workspace(&self) -> judge_engine::Result<&Workspace> {
        match self.workspace.get() {
            Some(workspace) => Ok(workspace),
            None => {
                let workspace = Workspace::find()?;
                Encoding::assume(workspace.encoding);
                Ok(self.workspace.get_or_init(|| workspace))
            }
        }
    }

    pub(crate) fn engine(&self) -> judge_engine::Result<&Engine> {
        if let Some(engine) = self.engine.get() {
            return Ok(engine);
        }
        let options = EngineOptions {
            jobs: self.flags.running.jobs,
            isolation: self.flags.running.sandbox.isolation(),
            include: self.flags.running.include.clone(),
            cancel: self.cancel.get().ok_or(Error::Interrupted)?.clone(),
            sink: self.console.sink(),
        };
        let engine = Engine::new(self.workspace()?, options)?;
        if self.flags.running.sandbox.isolation().is_none()
            && engine.runner().isolation() == Isolation::None
        {
            self.console.report(Warning::new(
                "no-isolation",
                "programs run with no isolation here; `judge doctor` says how to get it",
            ));
        }
        if engine.runner().isolation().keeps_root() {
            self.console.report(Warning::new(
                "root-user",
                "programs keep the root user under this sandbox, though they lose every capability",
            ));
        }
        Ok(self.engine.get_or_init(|| engine))
    }

    /// The isolation in force, or the one that would be if a program ran.
    pub(crate) fn isolation(&self) -> Isolation {
        let chosen = self.engine.get().map(|engine| engine.runner().isolation());
        chosen
            .or(self.flags.running.sandbox.isolation())
            .unwrap_or_else(best_isolation)
    }

    /// The problem that `-p` names, or that we are inside, with the flags laid over it.
    pub(crate) fn problem(&self, name: Option<&Path>, flags: &[&dyn Overlay]) -> Result<Problem> {
        self.prepare(Problem::locate(self.workspace()?, name)?, flags)
    }

    /// As [`Context::problem`], but the sources' names choose where `name` leaves it open.
    pub(crate) fn problem_for(
        &self,
        name: Option<&Path>,
        sources: &[PathBuf],
        flags: &[&dyn Overlay],
    ) -> Result<Problem> {
        let named = match name {
            Some(name) => Some(name.to_owned()),
            None => self.problem_named_by(sources)?,
        };
        self.prepare(self.locate(named.as_deref(), sources)?, flags)
    }

    /// Where `name` holds several problems, the sources' names choose among them.
    fn locate(&self, name: Option<&Path>, sources: &[PathBuf]) -> Result<Problem> {
        let workspace = self.workspace()?;
        let found = Problem::locate(workspace, name);
        if let Err(ProblemError::Several { path, .. }) = &found
            && let Some(inner) =
                self.named_by_all(sources, |it| Problem::named_within(workspace, path, it))?
        {
            return Ok(Problem::locate(workspace, Some(&inner))?);
        }
        Ok(found?)
    }

    /// The folder of the problem that the sources lie in or are named for. The user is told of it.
    pub(crate) fn problem_named_by(&self, sources: &[PathBuf]) -> Result<Option<PathBuf>> {
        let workspace = self.workspace()?;
        self.named_by_all(sources, |it| Problem::named_by(workspace, it))
    }

    fn named_by_all(
        &self,
        sources: &[PathBuf],
        named_by: impl Fn(&Path) -> Result<Option<PathBuf>, ProblemError>,
    ) -> Result<Option<PathBuf>> {
        let named = sources.iter().map(|it| named_by(it));
        let mut named: Vec<_> = named.collect::<Result<_, _>>()?;
        named.dedup();
        if named.len() > 1 {
            return Err(Stop::mistake(
                "these files are not all named for one problem: give -p, or one file at a time",
            ));
        }
        let folder = named.pop().flatten();
        if let Some(folder) = folder.as_ref().filter(|_| !self.flags.output.quiet) {
            let why = match sources[0].parent().is_some_and(|it| it.starts_with(folder)) {
                true => "which holds",
                false => "by the name of",
            };
            self.console.remark(format_args!(
                "Using the problem {}, {why} {}.",
                inline_path(folder),
                inline_path(&sources[0])
            ));
        }
        Ok(folder)
    }

    /// As [`Context::problem`], for a command that can also work from flags alone. With
    /// `standalone` set they say all that is needed, so the current folder has no say. The
    /// `sources` only choose among several problems that `name` holds.
    pub(crate) fn problem_or_flags(
        &self,
        name: Option<&Path>,
        sources: &[PathBuf],
        standalone: bool,
        flags: &[&dyn Overlay],
    ) -> Result<Problem> {
        let workspace = self.workspace()?;
        let found = match name {
            Some(_) => Some(self.locate(name, sources)?),
            None if standalone => None,
            None => Problem::enclosing(workspace)?,
        };
        self.prepare(found.unwrap_or_else(|| Problem::blank(workspace)), flags)
    }

    /// Every problem goes through here on its way to a command.
    pub(crate) fn prepare(&self, mut problem: Problem, flags: &[&dyn Overlay]) -> Result<Problem> {
        for overlay in flags {
            overlay.apply(&mut problem)?;
        }
        // One costly condition can take minutes, which must not hold up Ctrl-C.
        let of_groups = problem
            .groups
            .iter_mut()
            .flat_map(|group| &mut group.format);
        for format in of_groups.chain(&mut problem.format) {
            let cancel = self.cancel.get().cloned();
            format.format = format
                .format
                .interrupted_by(move || cancel.as_ref().is_some_and(Cancel::is_raised));
        }
        if let Some(guess) = problem.fit_formats_to_function(&self.workspace()?.languages)? {
            self.console.report(Warning::new("argument-order", guess));
        }
        judge_engine::jobs::prepare::prepare(&mut problem, || self.engine())?;
        Ok(problem)
    }

    /// Reads standard input with `read`, on a thread of its own so that Ctrl-C still works.
    pub(crate) fn read_stdin(
        &self,
        read: fn(io::Stdin) -> io::Result<Blob>,
    ) -> judge_engine::Result<Blob> {
        self.console.pause();
        let failed = FileError::reading(Path::new("standard input"));
        let (sender, receiver) = mpsc::channel();
        thread::Builder::new()
            .spawn(move || sender.send(read(io::stdin())))
            .map_err(&failed)?;
        loop {
            match receiver.recv_timeout(Duration::from_millis(50)) {
                Ok(input) => return Ok(input.map_err(&failed)?),
                Err(RecvTimeoutError::Timeout) => self.check_cancelled()?,
                Err(RecvTimeoutError::Disconnected) => return Err(Error::Interrupted),
            }
        }
    }

    /// Reports how the command ended.
    pub(crate) fn finish(self, outcome: Result<Status>) -> ExitCode {
        // What fails once the work has been told to stop says nothing of the user's files.
        let outcome = outcome.map_err(|stop| self.check_cancelled().err().map_or(stop, Stop::from));
        self.console.finish(outcome, || self.isolation()).into()
    }
}
