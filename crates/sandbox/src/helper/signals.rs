//! The helper takes no signal but the one that says a child has ended, and that only while it waits.

use std::ffi::c_int;
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, BorrowedFd};
use std::ptr;
use std::time::Duration;

use crate::confine::checked;

/// Blocks every signal, and forgets which ones the judge ignored: programs would inherit that.
pub(super) fn block_and_reset() {
    extern "C" fn wake(_: c_int) {}
    set_blocked(&all());
    for signal in 1..=libc::SIGRTMAX() {
        let handler = match signal {
            libc::SIGCHLD => wake as extern "C" fn(c_int) as libc::sighandler_t,
            _ => libc::SIG_DFL,
        };
        // SAFETY: the only handler does nothing. Signals that cannot be changed give an error.
        unsafe { libc::signal(signal, handler) };
    }
}

/// Lets every signal through to the calling thread.
pub(crate) fn unblock() {
    let mut none = MaybeUninit::zeroed();
    // SAFETY: `sigemptyset` initialises the set.
    set_blocked(&unsafe {
        libc::sigemptyset(none.as_mut_ptr());
        none.assume_init()
    });
}

/// Waits until a child ends, a descriptor is readable or the time is up. Says which are readable.
pub(super) fn wait<const N: usize>(
    descriptors: [BorrowedFd<'_>; N],
    timeout: Duration,
) -> io::Result<[bool; N]> {
    let mut watched = descriptors.map(|fd| libc::pollfd {
        fd: fd.as_raw_fd(),
        events: libc::POLLIN,
        revents: 0,
    });
    let timeout = libc::timespec {
        tv_sec: timeout.as_secs() as _,
        tv_nsec: timeout.subsec_nanos().into(),
    };
    let mut blocked = all();
    // SAFETY: every pointer is to a local value, and the count is the array's length.
    let polled = checked(unsafe {
        libc::sigdelset(&raw mut blocked, libc::SIGCHLD);
        libc::ppoll(
            watched.as_mut_ptr(),
            N as _,
            &raw const timeout,
            &raw const blocked,
        )
    });
    match polled {
        Err(error) if error.kind() != io::ErrorKind::Interrupted => Err(error),
        _ => Ok(watched.map(|fd| fd.revents != 0)),
    }
}

fn all() -> libc::sigset_t {
    let mut set = MaybeUninit::zeroed();
    // SAFETY: `sigfillset` initialises the set.
    unsafe {
        libc::sigfillset(set.as_mut_ptr());
        set.assume_init()
    }
}

fn set_blocked(set: &libc::sigset_t) {
    // SAFETY: the set is initialised, and the old one is not asked for.
    unsafe { libc::sigprocmask(libc::SIG_SETMASK, set, ptr::null_mut()) };
}
