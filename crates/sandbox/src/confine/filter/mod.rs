//! The seccomp filter of `full` and `basic`.
//!
//! Installing a filter costs a good part of a process start, so the helper installs one on itself
//! and programs inherit it. The few calls that only the helper may make carry a [`FilterToken`].

mod bpf;
mod calls;
mod policy;

use std::ffi::c_long;
use std::io;

use super::checked;
pub use policy::no_processes_filter;
pub(crate) use policy::{FilterPolicy, own_signals_only};

/// A random number that lets a call through the filter when it is given as a spare argument.
///
/// Programs cannot learn it: they can read neither the filter nor the helper's memory or
/// registers, and `execve` clears their own.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FilterToken(u64);

impl FilterToken {
    pub(super) fn draw() -> io::Result<Self> {
        let mut number = 0u64;
        // SAFETY: the buffer is the number's own eight bytes. So short a request is never cut.
        checked(unsafe { libc::getrandom((&raw mut number).cast(), size_of::<u64>(), 0) } as i64)?;
        Ok(Self(number))
    }

    /// For `clone`, whose third argument is spare.
    pub(crate) fn get(self) -> u64 {
        self.0
    }

    /// Makes a call of at most five arguments with the token as its sixth.
    ///
    /// # Safety
    ///
    /// The arguments must be valid for the call.
    pub(crate) unsafe fn call(
        self,
        call: c_long,
        [a, b, c, d, e]: [c_long; 5],
    ) -> io::Result<c_long> {
        // SAFETY: the caller vouches for the arguments, and the kernel ignores the spare one.
        checked(unsafe { libc::syscall(call, a, b, c, d, e, self.0) })
    }
}

/// Puts the calling thread under a filter.
pub(crate) fn install(program: &[libc::sock_filter]) -> io::Result<()> {
    let program = libc::sock_fprog {
        len: program.len() as u16,
        filter: program.as_ptr().cast_mut(),
    };
    // Without this flag, kernels before 5.16 slow every filtered program with a mitigation.
    let flags = libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    // SAFETY: the kernel only reads the program, which outlives the call.
    checked(unsafe {
        libc::syscall(
            libc::SYS_seccomp,
            libc::SECCOMP_SET_MODE_FILTER,
            flags,
            &raw const program,
        )
    })
    .map(drop)
}
