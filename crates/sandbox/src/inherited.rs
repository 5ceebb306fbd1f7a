//! What the judge inherits from whoever started it, and would pass on to programs.

use std::ffi::c_int;
use std::mem::MaybeUninit;
use std::ptr;

use rustix::fs::Mode;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit, umask};

use crate::helper;

/// Undoes what a shell or a service manager may have set for this process, as far as the system
/// allows. Call it before any thread is started.
pub fn reset_inherited_state() {
    use Resource::{As, Cpu, Data, Fsize, Nofile, Nproc, Stack};
    for resource in [As, Cpu, Data, Fsize, Nofile, Nproc, Stack] {
        let inherited = getrlimit(resource);
        // The kernel refuses an unlimited number of descriptors.
        let enough = (resource == Nofile).then(|| inherited.maximum.unwrap_or(0).max(1 << 16));
        // Only a privileged process may raise a hard limit.
        let _ = [enough, inherited.maximum].into_iter().any(|maximum| {
            // Each program gets a stack of its own size, and a huge one would upset other tools.
            let current = if resource == Stack {
                inherited.current
            } else {
                maximum
            };
            setrlimit(resource, Rlimit { current, maximum }).is_ok()
        });
    }
    // The judge must be able to use the files and folders that it makes.
    umask(umask(Mode::empty()) - Mode::RWXU);
    // SAFETY: neither call installs a handler.
    unsafe {
        // While it is ignored, the kernel throws away the exit status of every child.
        libc::signal(libc::SIGCHLD, libc::SIG_DFL);
        // A write past a limit on file size is then an error to report, and not a silent death.
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
    }
    helper::unblock_signals();
    #[cfg(target_env = "gnu")]
    keep_to_local_users();
}

/// Without `HOME`, the home folder is looked up by user. For a user who is not in `/etc/passwd`,
/// glibc then loads the machine's own modules, such as LDAP's, and these crash a static binary.
#[cfg(target_env = "gnu")]
fn keep_to_local_users() {
    use std::ffi::c_char;
    unsafe extern "C" {
        fn __nss_configure_lookup(database: *const c_char, services: *const c_char) -> c_int;
    }
    // SAFETY: the first call only reads; it gives the loader's address, and a static binary has no
    // loader. The second takes two C strings, and no other thread is running.
    unsafe {
        if libc::getauxval(libc::AT_BASE) == 0 {
            __nss_configure_lookup(c"passwd".as_ptr(), c"files".as_ptr());
        }
    }
}

/// Whether this process ignores a signal, as it does `SIGHUP` under `nohup`.
pub fn is_ignored(signal: c_int) -> bool {
    let mut action = MaybeUninit::<libc::sigaction>::zeroed();
    // SAFETY: with no new action the call only fills in the old one, and a zeroed one is valid.
    unsafe {
        libc::sigaction(signal, ptr::null(), action.as_mut_ptr());
        action.assume_init().sa_sigaction == libc::SIG_IGN
    }
}
