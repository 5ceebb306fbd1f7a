//! The judge's end of an opened sandbox.

use std::ffi::OsString;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::confine::landlock::Abi;
use crate::wire::{Allowance, Channel, MOST_DESCRIPTORS, Reply, Request, Setup};
use crate::{
    Cancel, Command, Error, Isolation, Layout, Outcome, Process, Streams, Unavailable, helper,
};

/// A place to run programs, one at a time. Dropping it, and its last [`Process`], removes it.
#[derive(Debug)]
pub struct Sandbox {
    isolation: Isolation,
    scratch: PathBuf,
    link: Arc<Link>,
}

impl Sandbox {
    /// Starts a helper and has it build the isolation.
    pub fn open(isolation: Isolation, layout: &Layout, cancel: &Cancel) -> Result<Self, Error> {
        Self::open_relying_on(Abi::LATEST, isolation, layout, cancel)
    }

    pub(crate) fn open_relying_on(
        landlock: Abi,
        isolation: Isolation,
        layout: &Layout,
        cancel: &Cancel,
    ) -> Result<Self, Error> {
        let setup = Setup {
            isolation,
            landlock,
            temporary: std::path::absolute(std::env::temp_dir())
                .unwrap_or_else(|_| "/tmp".into())
                .into(),
            toolchain: absolute_paths(&layout.toolchain)?,
            read: existing_paths(&layout.read)?,
            write: existing_paths(&layout.write)?,
            allowance: Allowance {
                scratch: layout.scratch,
                threads: layout.threads.max(1),
                processes: layout.processes,
            },
        };
        let link = Link::new(cancel).map_err(Error::io("start its helper"))?;
        link.channel
            .send(&setup, &[cancel.descriptor()])
            .map_err(lost)?;
        match link.receive()? {
            Reply::Ready { scratch } => Ok(Self {
                isolation,
                scratch: scratch.into(),
                link: Arc::new(link),
            }),
            other => Err(refusal(other)),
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
    pub fn run(&self, command: &Command) -> Result<Outcome, Error> {
        Process::launch(
            self.claim()?,
            &self.scratch,
            command,
            Streams::default(),
            false,
        )?
        .wait()
    }

    /// Starts a command, and returns once it is running.
    pub fn start(&self, command: &Command, streams: Streams) -> Result<Process, Error> {
        Process::launch(self.claim()?, &self.scratch, command, streams, true)
    }

    fn claim(&self) -> Result<Claim, Error> {
        if self.link.cancel.is_raised() {
            return Err(Error::Cancelled);
        }
        if self.link.busy.swap(true, Ordering::Acquire) {
            return Err(Error::Busy);
        }
        Ok(Claim {
            link: Arc::clone(&self.link),
        })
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

/// The sole right to start a program and to read the helper's replies.
#[derive(Debug)]
pub(crate) struct Claim {
    pub link: Arc<Link>,
}

impl Drop for Claim {
    fn drop(&mut self) {
        self.link.busy.store(false, Ordering::Release);
    }
}

/// The connection to one helper.
#[derive(Debug)]
pub(crate) struct Link {
    channel: Channel,
    keeper: Child,
    cancel: Cancel,
    busy: AtomicBool,
}

impl Link {
    fn new(cancel: &Cancel) -> io::Result<Self> {
        let (ours, theirs) = UnixStream::pair()?;
        let keeper = std::process::Command::new(own_executable())
            .arg0(helper::NAME)
            .env_clear()
            .envs(std::env::var_os("LD_LIBRARY_PATH").map(|path| ("LD_LIBRARY_PATH", path)))
            .env(helper::MARK, "1")
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            // A terminal sends Ctrl-C to the foreground group, and only the judge must get it.
            .process_group(0)
            .spawn()?;
        Ok(Self {
            channel: Channel::new(ours),
            keeper,
            cancel: cancel.clone(),
            busy: AtomicBool::new(false),
        })
    }

    pub(crate) fn send(
        &self,
        request: &Request,
        descriptors: &[BorrowedFd<'_>],
    ) -> Result<(), Error> {
        if descriptors.len() > MOST_DESCRIPTORS {
            return Err(Error::Invalid(format!(
                "a program can be given at most {MOST_DESCRIPTORS} streams and files"
            )));
        }
        self.channel.send(request, descriptors).map_err(lost)
    }

    pub(crate) fn receive(&self) -> Result<Reply, Error> {
        self.channel.receive().map(|(reply, _)| reply).map_err(lost)
    }
}

impl AsFd for Link {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.channel.as_fd()
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.channel.close();
        let _ = self.keeper.wait();
    }
}

fn own_executable() -> PathBuf {
    // This name still works after the executable has been replaced or its folder made private.
    let link = Path::new("/proc/self/exe");
    if link.exists() {
        return link.into();
    }
    let name = PathBuf::from(std::env::args_os().next().unwrap_or_default());
    let folders = std::env::var_os("PATH")
        .filter(|_| name.components().count() == 1)
        .unwrap_or_default();
    std::env::split_paths(&folders)
        .map(|folder| folder.join(&name))
        .find(|path| path.is_file())
        .unwrap_or(name)
}

fn lost(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::UnexpectedEof
        | io::ErrorKind::BrokenPipe
        | io::ErrorKind::ConnectionReset => {
            Error::Failed("its helper process was killed".to_owned())
        }
        _ => Error::io("reach its helper")(error),
    }
}

/// The error that a reply stands for when it is not the one awaited.
pub(crate) fn refusal(reply: Reply) -> Error {
    match reply {
        Reply::Cancelled => Error::Cancelled,
        Reply::Failed(failure) => match failure.feature {
            Some(feature) => Unavailable::diagnose(feature, &failure).into(),
            None => Error::Failed(failure.to_string()),
        },
        other => Error::Failed(format!("its helper answered out of turn with {other:?}")),
    }
}
