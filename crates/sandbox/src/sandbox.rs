//! The judge's end of an opened sandbox.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::connection::{Connection, error_of};
use crate::wire::{LandlockAbi, Reply, SandboxLimits, SetupRequest};
use crate::{
    Cancel, Command, Error, FinishedRun, Isolation, Process, SandboxLayout, Streams, Unavailable,
};

/// A place to run programs, one at a time. Dropping it, and its last [`Process`], removes it.
#[derive(Debug)]
pub struct Sandbox {
    isolation: Isolation,
    scratch: PathBuf,
    connection: Arc<Connection>,
}

impl Sandbox {
    /// Starts a helper and has it build the isolation.
    pub fn open(
        isolation: Isolation,
        layout: &SandboxLayout,
        cancel: &Cancel,
    ) -> Result<Self, Error> {
        Self::open_relying_on(LandlockAbi::LATEST, isolation, layout, cancel)
    }

    pub(crate) fn open_relying_on(
        landlock: LandlockAbi,
        isolation: Isolation,
        layout: &SandboxLayout,
        cancel: &Cancel,
    ) -> Result<Self, Error> {
        let setup = SetupRequest {
            isolation,
            landlock,
            temporary: std::path::absolute(std::env::temp_dir())
                .unwrap_or_else(|_| "/tmp".into())
                .into(),
            toolchain: absolute_paths(&layout.toolchain)?,
            read: existing_paths(&layout.read)?,
            write: existing_paths(&layout.write)?,
            sandbox_limits: SandboxLimits {
                scratch: layout.scratch,
                threads: layout.threads.max(1),
                processes: layout.processes,
            },
        };
        let connection = Connection::new(cancel).map_err(Error::io("start its helper"))?;
        connection.send(&setup, &[cancel.descriptor()])?;
        match connection.receive()? {
            Reply::Ready { scratch } => Ok(Self {
                isolation,
                scratch: scratch.into(),
                connection: Arc::new(connection),
            }),
            other => Err(error_of(other)),
        }
    }

    /// The level in force.
    pub fn isolation(&self) -> Isolation {
        self.isolation
    }

    /// The scratch folder, as programs see it. It is empty when a command starts.
    pub fn scratch(&self) -> &Path {
        &self.scratch
    }

    /// Runs a command to its end.
    pub fn run(&self, command: &Command) -> Result<FinishedRun, Error> {
        Process::launch(
            self.connection.acquire()?,
            &self.scratch,
            command,
            Streams::default(),
            false,
        )?
        .wait()
    }

    /// Starts a command, and returns once it is running.
    pub fn start(&self, command: &Command, streams: Streams) -> Result<Process, Error> {
        Process::launch(
            self.connection.acquire()?,
            &self.scratch,
            command,
            streams,
            true,
        )
    }
}

/// Tries the level by opening a sandbox, so that a success means that every step works.
pub fn probe(isolation: Isolation) -> Result<(), Unavailable> {
    let layout = SandboxLayout {
        toolchain: Vec::new(),
        ..SandboxLayout::default()
    };
    let opened = Cancel::new()
        .map_err(Error::io("make a pipe"))
        .and_then(|cancel| Sandbox::open(isolation, &layout, &cancel));
    match opened {
        Ok(_) => Ok(()),
        Err(Error::Unavailable(unavailable)) => Err(unavailable),
        Err(other) => Err(Unavailable {
            cause: other.to_string(),
            remedy: "check that /proc is mounted, that TMPDIR is writable, and that `ulimit -u` and `ulimit -n` leave room".to_owned(),
        }),
    }
}

fn absolute_paths(paths: &[PathBuf]) -> Result<Vec<OsString>, Error> {
    match paths.iter().find(|path| !path.is_absolute()) {
        Some(path) => Err(Error::Invalid(format!(
            "cannot show {} in the sandbox: the path is not absolute",
            path.display()
        ))),
        None => Ok(paths.iter().map(OsString::from).collect()),
    }
}

fn existing_paths(paths: &[PathBuf]) -> Result<Vec<OsString>, Error> {
    for path in paths {
        if let Err(error) = path.metadata() {
            return Err(Error::Invalid(format!(
                "cannot show {} in the sandbox: {error}",
                path.display()
            )));
        }
    }
    absolute_paths(paths)
}
