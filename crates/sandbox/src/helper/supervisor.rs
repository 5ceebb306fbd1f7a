//! The process that the judge starts. It forks the helper, and tidies up however that ends.

use std::ffi::CString;
use std::fs::Permissions;
use std::io::{self, Read, Write};
use std::os::fd::{FromRawFd, OwnedFd, RawFd};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};

use rustix::process::{Pid, Resource, Rlimit, Signal, WaitOptions};

use super::server::Helper;
use super::{NAME, files, process_tree, signals};
use crate::Isolation;
use crate::confine::identity::UserMapping;
use crate::confine::{checked, mounts};
use crate::wire::{KernelFeature, MessageSocket, NameStep, Reply, SetupRequest, StepError};

pub(super) fn supervise() -> io::Result<()> {
    signals::block_and_reset();
    close_inherited();
    // SAFETY: the judge gave its socket as standard input, which nothing else here uses.
    let channel = MessageSocket::new(unsafe { UnixStream::from_raw_fd(0) });
    let (setup, mut descriptors) = channel.receive::<SetupRequest>()?;
    let cancel = descriptors.pop().ok_or(io::ErrorKind::InvalidData)?;
    prepare();

    let served = if setup.isolation == Isolation::Full {
        run_helper(&channel, cancel, &setup, mounts::SCRATCH.as_ref())
    } else {
        make_scratch(setup.temporary.as_ref()).and_then(|scratch| {
            let served = run_helper(&channel, cancel, &setup, &scratch);
            files::remove_scratch(&scratch);
            served
        })
    };
    served.or_else(|failure| channel.send(&Reply::Failed(failure), &[]))
}

/// Ends the process without running the exit handlers of a `main` that never began.
pub(super) fn exit(success: bool) -> ! {
    // SAFETY: `_exit` has no preconditions.
    unsafe { libc::_exit((!success).into()) }
}

/// Closes whatever the judge's own parent left open, which programs would inherit.
fn close_inherited() {
    let open: Vec<RawFd> = match std::fs::read_dir("/proc/self/fd") {
        Ok(listing) => listing
            .flatten()
            .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
            .collect(),
        Err(_) => (0..rustix::process::getrlimit(Resource::Nofile)
            .current
            .unwrap_or(u64::MAX)
            .min(1 << 16) as RawFd)
            .collect(),
    };
    for descriptor in open.into_iter().filter(|&descriptor| descriptor > 2) {
        // SAFETY: nothing in this process owns a descriptor yet. One that is not open only makes
        // this call fail.
        unsafe { libc::close(descriptor) };
    }
}

/// Settings that the helper and programs inherit. A kernel may lack any of them at no great loss.
fn prepare() {
    if let Ok(name) = CString::new(NAME) {
        let _ = rustix::thread::set_name(&name);
    }
    rustix::process::umask(rustix::fs::Mode::from_raw_mode(0o022));
    let _ = std::env::set_current_dir("/");
    let descriptors = rustix::process::getrlimit(Resource::Nofile).maximum;
    let _ = rustix::process::setrlimit(
        Resource::Nofile,
        Rlimit {
            current: descriptors,
            maximum: descriptors,
        },
    );
    // Huge pages would round a program's memory up by megabytes, on some machines only.
    let _ = rustix::thread::disable_transparent_huge_pages(true);
}

fn make_scratch(temporary: &Path) -> Result<PathBuf, StepError> {
    let make = || -> io::Result<PathBuf> {
        let private = Permissions::from_mode(0o700);
        Ok(tempfile::Builder::new()
            .prefix("judge-scratch-")
            .permissions(private)
            .tempdir_in(temporary.canonicalize()?)?
            .keep())
    };
    make().step(format_args!(
        "make a scratch folder in {} (TMPDIR chooses the place)",
        temporary.display()
    ))
}

/// Forks the helper and waits for it. Returns only in the supervisor.
fn run_helper(
    channel: &MessageSocket,
    cancel: OwnedFd,
    setup: &SetupRequest,
    scratch: &Path,
) -> Result<(), StepError> {
    let identity = UserMapping::current();
    let namespaces = setup.isolation == Isolation::Full;
    let (mut mapped, mut announce_mapped) = io::pipe().step("make a pipe")?;
    let Some(helper) = fork(namespaces)? else {
        drop(announce_mapped);
        if mapped.read_exact(&mut [0]).is_err() {
            exit(false);
        }
        drop(mapped);
        match Helper::new(channel, cancel, setup, identity, scratch) {
            Ok(server) => exit(server.serve().is_ok()),
            Err(failure) => exit(channel.send(&Reply::Failed(failure), &[]).is_ok()),
        }
    };
    let mut started = Ok(());
    if namespaces {
        started = identity
            .map(helper)
            .map_err(StepError::lacking(KernelFeature::Namespaces));
    }
    started = started.and_then(|()| announce_mapped.write_all(&[1]).step("start the helper"));
    drop(announce_mapped);

    let status = rustix::process::waitpid(Some(helper), WaitOptions::empty());
    // With namespaces the kernel does this, since the helper is their first process.
    if !namespaces && matches!(status, Ok(Some((_, status))) if status.signaled()) {
        for orphan in process_tree::session(helper) {
            let _ = rustix::process::kill_process(orphan, Signal::KILL);
        }
    }
    started
}

/// The child's id, or `None` in the child.
fn fork(namespaces: bool) -> Result<Option<Pid>, StepError> {
    if !namespaces {
        // SAFETY: this process has one thread, so the child may go on as it pleases.
        return checked(unsafe { libc::fork() })
            .map(Pid::from_raw)
            .step("start the helper");
    }
    let flags = libc::CLONE_NEWUSER
        | libc::CLONE_NEWNS
        | libc::CLONE_NEWPID
        | libc::CLONE_NEWNET
        | libc::CLONE_NEWIPC
        | libc::CLONE_NEWUTS
        | libc::SIGCHLD;
    // SAFETY: with no stack and no sharing this is `fork`, in a process with one thread. The C
    // library's note of the thread's id goes stale, which matters only to threads, and it has none.
    checked(unsafe {
        libc::syscall(
            libc::SYS_clone,
            flags as usize,
            0usize,
            0usize,
            0usize,
            0usize,
        )
    })
    .map(|child| Pid::from_raw(child as i32))
    .step("create namespaces")
    .map_err(StepError::lacking(KernelFeature::Namespaces))
}
