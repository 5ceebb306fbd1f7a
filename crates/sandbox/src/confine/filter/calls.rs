//! System calls whose arguments do not matter, in groups. A call in no group and with no rule
//! of its own looks as if the kernel lacked it.

use std::ffi::c_long;

use libc::*;

/// Calls that AArch64 has, and that the `libc` crate does not name there.
#[cfg(target_arch = "aarch64")]
#[expect(
    non_upper_case_globals,
    reason = "they stand among the names of `libc`"
)]
mod unnamed {
    pub(super) const SYS_renameat: super::c_long = 38;
    pub(super) const SYS_sync_file_range: super::c_long = 84;
    pub(super) const SYS_getrlimit: super::c_long = 163;
    pub(super) const SYS_setrlimit: super::c_long = 164;
}
#[cfg(target_arch = "aarch64")]
use unnamed::{SYS_getrlimit, SYS_renameat, SYS_setrlimit, SYS_sync_file_range};

/// Calls that reach only the caller's own memory, threads and descriptors, or files that the
/// mounts or Landlock decide on.
#[rustfmt::skip]
pub(super) const ALLOWED: &[c_long] = &[
    SYS_brk, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_mincore, SYS_mlock,
    SYS_mlock2, SYS_munlock, SYS_mlockall, SYS_munlockall, SYS_membarrier, SYS_pkey_alloc,
    SYS_pkey_free, SYS_pkey_mprotect, SYS_get_mempolicy,
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_preadv, SYS_pwritev,
    SYS_preadv2, SYS_pwritev2, SYS_lseek, SYS_close, SYS_dup, SYS_dup3, SYS_pipe2, SYS_sendfile,
    SYS_splice, SYS_tee, SYS_copy_file_range, SYS_readahead, SYS_fadvise64, SYS_ftruncate,
    SYS_flock,
    SYS_fstat, SYS_newfstatat, SYS_statx, SYS_statfs, SYS_fstatfs, SYS_faccessat, SYS_faccessat2,
    SYS_readlinkat, SYS_getdents64, SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_unlinkat, SYS_renameat2,
    SYS_renameat, SYS_linkat, SYS_symlinkat,
    SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, SYS_epoll_pwait2,
    SYS_eventfd2, SYS_signalfd4, SYS_timerfd_create, SYS_timerfd_settime, SYS_timerfd_gettime,
    SYS_sendto, SYS_recvfrom, SYS_recvmsg, SYS_shutdown, SYS_getsockname, SYS_getpeername,
    SYS_getsockopt,
    SYS_execve, SYS_execveat, SYS_exit, SYS_exit_group, SYS_wait4, SYS_waitid, SYS_futex,
    SYS_futex_waitv, SYS_set_tid_address, SYS_set_robust_list, SYS_rseq, SYS_restart_syscall,
    SYS_personality, SYS_setrlimit, SYS_getrlimit, SYS_seccomp, SYS_landlock_restrict_self,
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigpending, SYS_rt_sigsuspend,
    SYS_rt_sigtimedwait, SYS_sigaltstack,
    SYS_clock_gettime, SYS_clock_getres, SYS_clock_nanosleep, SYS_nanosleep, SYS_gettimeofday,
    SYS_times, SYS_getrusage, SYS_getitimer, SYS_setitimer, SYS_timer_create, SYS_timer_settime,
    SYS_timer_gettime, SYS_timer_getoverrun, SYS_timer_delete,
    SYS_sched_yield, SYS_sched_getaffinity, SYS_sched_getparam, SYS_sched_getscheduler,
    SYS_sched_get_priority_max, SYS_sched_get_priority_min, SYS_getpriority, SYS_getcpu,
    SYS_getpid, SYS_getppid, SYS_gettid, SYS_getpgid, SYS_getsid, SYS_getuid, SYS_geteuid,
    SYS_getgid, SYS_getegid, SYS_getresuid, SYS_getresgid, SYS_getgroups, SYS_setuid, SYS_setgid,
    SYS_setresuid, SYS_setresgid, SYS_capget, SYS_uname, SYS_sysinfo, SYS_getrandom,
];

/// Older forms of [`ALLOWED`] calls.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
pub(super) const ALLOWED_ON_X86: &[c_long] = &[
    SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_getdents, SYS_unlink, SYS_rmdir, SYS_rename,
    SYS_link, SYS_symlink, SYS_dup2, SYS_pipe, SYS_poll, SYS_select, SYS_epoll_create,
    SYS_epoll_wait, SYS_eventfd, SYS_signalfd, SYS_alarm, SYS_pause, SYS_time, SYS_getpgrp,
    SYS_arch_prctl, SYS_creat,
];

/// Calls that would only make the machine's disks work.
#[rustfmt::skip]
pub(super) const IGNORED: &[c_long] = &[
    SYS_fsync, SYS_fdatasync, SYS_sync, SYS_syncfs, SYS_sync_file_range,
];

/// Calls that change a file's mode, owner or dates, which Landlock does not govern.
#[rustfmt::skip]
pub(super) const METADATA: &[c_long] = &[
    SYS_fchmod, SYS_fchmodat, SYS_fchown, SYS_fchownat, SYS_utimensat, SYS_umask,
];

/// Older forms of [`METADATA`] calls.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
pub(super) const METADATA_ON_X86: &[c_long] = &[
    SYS_chmod, SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat,
];

/// Calls that honest programs and their libraries make, and can do without.
#[rustfmt::skip]
pub(super) const DENIED: &[c_long] = &[
    SYS_socket, SYS_connect, SYS_bind, SYS_listen, SYS_accept, SYS_accept4, SYS_sendmsg,
    SYS_sendmmsg, SYS_setsockopt, SYS_mknodat, SYS_setsid, SYS_setpriority, SYS_sched_setparam,
    SYS_sched_setscheduler, SYS_sched_setattr, SYS_ioprio_set, SYS_shmget, SYS_shmat, SYS_shmctl,
    SYS_semget, SYS_semop, SYS_semtimedop, SYS_semctl, SYS_msgget, SYS_msgsnd, SYS_msgrcv,
    SYS_msgctl, SYS_mq_open, SYS_mq_unlink,
];

/// Older forms of [`DENIED`] calls.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
pub(super) const DENIED_ON_X86: &[c_long] = &[
    SYS_mknod,
];

/// Extended attributes, which libraries expect some file systems to lack.
#[rustfmt::skip]
pub(super) const UNSUPPORTED: &[c_long] = &[
    SYS_getxattr, SYS_lgetxattr, SYS_fgetxattr, SYS_listxattr, SYS_llistxattr, SYS_flistxattr,
    SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr,
];

/// Calls that only an attack on the sandbox or the machine would make.
#[rustfmt::skip]
pub(super) const FATAL: &[c_long] = &[
    SYS_ptrace, SYS_process_vm_readv, SYS_process_vm_writev, SYS_pidfd_getfd, SYS_mount,
    SYS_umount2, SYS_pivot_root, SYS_chroot, SYS_open_tree, SYS_move_mount, SYS_fsopen, SYS_fsmount,
    SYS_fspick, SYS_mount_setattr, SYS_unshare, SYS_setns, SYS_open_by_handle_at, SYS_bpf,
    SYS_add_key, SYS_request_key, SYS_keyctl, SYS_init_module, SYS_finit_module, SYS_delete_module,
    SYS_kexec_load, SYS_reboot, SYS_swapon, SYS_swapoff, SYS_acct, SYS_quotactl, SYS_syslog,
    SYS_settimeofday, SYS_clock_settime, SYS_sethostname, SYS_setdomainname,
];

/// Older forms of [`FATAL`] calls.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
pub(super) const FATAL_ON_X86: &[c_long] = &[
    SYS_iopl, SYS_ioperm,
];
