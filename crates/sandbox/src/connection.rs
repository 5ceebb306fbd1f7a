//! The judge's connection to one helper.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde::Serialize;

use crate::wire::{MOST_DESCRIPTORS, MessageSocket, Reply};
use crate::{Cancel, Error, Unavailable, helper};

/// The sole right to start a program and to read the helper's replies.
#[derive(Debug)]
pub(crate) struct BusyGuard {
    pub connection: Arc<Connection>,
}

impl Drop for BusyGuard {
    fn drop(&mut self) {
        self.connection.busy.store(false, Ordering::Release);
    }
}

/// The connection to one helper.
#[derive(Debug)]
pub(crate) struct Connection {
    channel: MessageSocket,
    supervisor: Child,
    cancel: Cancel,
    busy: AtomicBool,
}

impl Connection {
    pub(crate) fn new(cancel: &Cancel) -> io::Result<Self> {
        let (ours, theirs) = UnixStream::pair()?;
        let supervisor = std::process::Command::new(own_executable())
            .arg0(helper::NAME)
            .env_clear()
            .envs(std::env::var_os("LD_LIBRARY_PATH").map(|path| ("LD_LIBRARY_PATH", path)))
            .env(helper::HELPER_VARIABLE, "1")
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            // A terminal sends Ctrl-C to the foreground group, and only the judge must get it.
            .process_group(0)
            .spawn()?;
        Ok(Self {
            channel: MessageSocket::new(ours),
            supervisor,
            cancel: cancel.clone(),
            busy: AtomicBool::new(false),
        })
    }

    pub(crate) fn acquire(self: &Arc<Self>) -> Result<BusyGuard, Error> {
        if self.cancel.is_raised() {
            return Err(Error::Cancelled);
        }
        if self.busy.swap(true, Ordering::Acquire) {
            return Err(Error::Busy);
        }
        Ok(BusyGuard {
            connection: Arc::clone(self),
        })
    }

    pub(crate) fn send(
        &self,
        request: &impl Serialize,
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

impl AsFd for Connection {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.channel.as_fd()
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.channel.close();
        let _ = self.supervisor.wait();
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
pub(crate) fn error_of(reply: Reply) -> Error {
    match reply {
        Reply::Cancelled => Error::Cancelled,
        Reply::Failed(failure) => match failure.feature {
            Some(feature) => Unavailable::diagnose(feature, &failure).into(),
            None => Error::Failed(failure.to_string()),
        },
        other => Error::Failed(format!("its helper answered out of turn with {other:?}")),
    }
}
