//! What each system call gets. docs/sandbox.md gives the reason for each group.

use std::collections::BTreeMap;
use std::ffi::c_long;

use libc::*;

use super::bpf::Action::{self, Allow, Ignore, Kill, Refuse};
use super::bpf::{self, ArgumentTest, CallRule};
use super::{FilterToken, calls};

/// The calls that send a signal. Each names its target first.
const SIGNALLING: [c_long; 5] = [
    SYS_kill,
    SYS_tkill,
    SYS_tgkill,
    SYS_rt_sigqueueinfo,
    SYS_rt_tgsigqueueinfo,
];

/// The ways in which one sandbox's filter differs from another's.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FilterPolicy {
    /// Programs may start processes.
    pub processes: bool,
    /// Programs may change modes and dates, since the mounts decide where.
    pub metadata: bool,
    /// The mounts or Landlock govern truncation, so the filter need not.
    pub truncation: bool,
    /// The helper's process id.
    pub helper: u32,
}

#[derive(Default)]
struct CallRules(BTreeMap<c_long, CallRule>);

impl CallRules {
    fn set(&mut self, calls: &[c_long], rule: impl Into<CallRule>) {
        let rule = rule.into();
        self.0
            .extend(calls.iter().map(|&call| (call, rule.clone())));
    }

    /// Lets the helper make a call that programs cannot.
    fn admit(&mut self, call: c_long, token: ArgumentTest) {
        let CallRule(tests, _) = self.0.entry(call).or_insert_with(|| Refuse(ENOSYS).into());
        tests.insert(0, (token, Allow));
    }
}

/// Allows a call when an argument has one of these values.
fn only(argument: u32, values: &[u32], otherwise: Action) -> CallRule {
    CallRule(
        values
            .iter()
            .map(|&value| (ArgumentTest::Is(argument, value), Allow))
            .collect(),
        otherwise,
    )
}

fn masked(argument: u32, mask: c_int, value: c_int) -> ArgumentTest {
    ArgumentTest::Masked {
        argument,
        mask: mask as u32,
        value: value as u32,
    }
}

impl FilterPolicy {
    pub(crate) fn compile(self, token: FilterToken) -> Vec<sock_filter> {
        let mut rules = CallRules::default();
        rules.set(calls::ALLOWED, Allow);
        rules.set(calls::IGNORED, Ignore);
        rules.set(calls::DENIED, Refuse(EPERM));
        rules.set(calls::UNSUPPORTED, Refuse(EOPNOTSUPP));
        rules.set(calls::FATAL, Kill);
        #[cfg(target_arch = "x86_64")]
        {
            rules.set(calls::ALLOWED_ON_X86, Allow);
            rules.set(calls::DENIED_ON_X86, Refuse(EPERM));
            rules.set(calls::FATAL_ON_X86, Kill);
        }
        self.process_rules(&mut rules);
        self.file_rules(&mut rules);
        descriptor_rules(&mut rules);

        rules.admit(SYS_clone, ArgumentTest::has_token(2, token));
        for call in [SYS_setpgid, SYS_prctl, SYS_kcmp, SYS_fchmod, SYS_fchownat] {
            rules.admit(call, ArgumentTest::has_token(5, token));
        }
        bpf::compile(&rules.0, Refuse(ENOSYS))
    }

    fn process_rules(self, rules: &mut CallRules) {
        let start = if self.processes { Allow } else { Refuse(EPERM) };
        let escaping = CLONE_NEWUSER
            | CLONE_NEWNS
            | CLONE_NEWPID
            | CLONE_NEWNET
            | CLONE_NEWIPC
            | CLONE_NEWUTS
            | CLONE_NEWCGROUP
            | CLONE_PARENT;
        // A thread with a descriptor table of its own could hold pipes that are never counted.
        let thread = CLONE_THREAD | CLONE_FILES;
        let shapes = vec![
            (masked(0, escaping | thread, thread), Allow),
            (masked(0, escaping | CLONE_THREAD, 0), start),
        ];
        rules.set(&[SYS_clone], CallRule(shapes, Refuse(EPERM)));
        #[cfg(target_arch = "x86_64")]
        rules.set(&[SYS_fork, SYS_vfork], start);
        // The whole tree stays in one group, which one signal ends.
        rules.set(&[SYS_setpgid], Refuse(EPERM));

        let spared =
            [self.helper, -1i32 as u32].map(|target| (ArgumentTest::Is(0, target), Refuse(EPERM)));
        rules.set(&SIGNALLING, CallRule(spared.to_vec(), Allow));
        rules.set(
            &[SYS_prlimit64, SYS_sched_setaffinity],
            only(0, &[0], Refuse(EPERM)),
        );
        rules.set(
            &[SYS_mmap],
            CallRule(vec![(masked(3, MAP_HUGETLB, 0), Allow)], Refuse(ENOMEM)),
        );

        const PR_SVE_GET_VL: c_int = 51;
        const PR_SET_TAGGED_ADDR_CTRL: c_int = 55;
        const PR_GET_TAGGED_ADDR_CTRL: c_int = 56;
        let harmless = [
            PR_SET_NAME,
            PR_GET_NAME,
            PR_SET_VMA,
            PR_GET_DUMPABLE,
            PR_GET_PDEATHSIG,
            PR_CAPBSET_READ,
            PR_SET_NO_NEW_PRIVS,
            PR_GET_NO_NEW_PRIVS,
            PR_SET_SECCOMP,
            PR_GET_SECCOMP,
            PR_SET_TIMERSLACK,
            PR_GET_TIMERSLACK,
            PR_SVE_GET_VL,
            PR_SET_TAGGED_ADDR_CTRL,
            PR_GET_TAGGED_ADDR_CTRL,
        ];
        let CallRule(mut tests, otherwise) =
            only(0, &harmless.map(|option| option as u32), Refuse(EINVAL));
        // A program dies with the helper, and may not take that back.
        tests.push((ArgumentTest::Is(0, PR_SET_PDEATHSIG as u32), Ignore));
        rules.set(&[SYS_prctl], CallRule(tests, otherwise));
    }

    fn file_rules(self, rules: &mut CallRules) {
        let metadata = if self.metadata { Allow } else { Ignore };
        // Where modes cannot be changed, a folder closed to its owner could not be emptied.
        let make_folder = |mode| match self.metadata {
            true => Allow.into(),
            false => CallRule(vec![(masked(mode, 0o700, 0o700), Allow)], Refuse(EPERM)),
        };
        // Early Landlock checks the access mode only, and O_TRUNC works without write access.
        let open = |flags| match self.truncation {
            true => Allow.into(),
            false => {
                let truncating = |access| {
                    (
                        masked(flags, O_TRUNC | O_ACCMODE, O_TRUNC | access),
                        Refuse(EACCES),
                    )
                };
                CallRule(vec![truncating(O_RDONLY), truncating(O_ACCMODE)], Allow)
            }
        };
        rules.set(calls::METADATA, metadata);
        rules.set(&[SYS_mkdirat], make_folder(2));
        rules.set(&[SYS_openat], open(2));
        rules.set(
            &[SYS_truncate],
            if self.truncation {
                Allow
            } else {
                Refuse(EACCES)
            },
        );
        #[cfg(target_arch = "x86_64")]
        {
            rules.set(calls::METADATA_ON_X86, metadata);
            rules.set(&[SYS_mkdir], make_folder(1));
            rules.set(&[SYS_open], open(1));
        }
        // Reserving space can pass the limit on a file's size, and takes no time to do it.
        let punch = (FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE) as u32;
        rules.set(&[SYS_fallocate], only(1, &[punch], Refuse(EOPNOTSUPP)));
    }
}

fn descriptor_rules(rules: &mut CallRules) {
    let requests = [
        TCGETS, TCGETS2, TIOCGWINSZ, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX,
    ];
    rules.set(
        &[SYS_ioctl],
        only(1, &requests.map(|request| request as u32), Refuse(ENOTTY)),
    );
    let commands = [
        F_GETFD,
        F_SETFD,
        F_GETFL,
        F_SETFL,
        F_DUPFD,
        F_DUPFD_CLOEXEC,
        F_GETLK,
        F_SETLK,
        F_SETLKW,
        F_OFD_GETLK,
        F_OFD_SETLK,
        F_OFD_SETLKW,
        F_GETPIPE_SZ,
        F_GET_SEALS,
    ];
    rules.set(
        &[SYS_fcntl],
        only(1, &commands.map(|command| command as u32), Refuse(EINVAL)),
    );
    rules.set(
        &[SYS_close_range],
        only(2, &[0, CLOSE_RANGE_CLOEXEC], Refuse(EINVAL)),
    );
    // One of a datagram pair could still send to any named socket.
    let connected = [SOCK_STREAM, SOCK_SEQPACKET].map(|kind| (masked(1, 0xf, kind), Allow));
    rules.set(
        &[SYS_socketpair],
        CallRule(connected.to_vec(), Refuse(EPERM)),
    );
}

/// A second filter, for kernels whose Landlock cannot scope signals: the program `pid` may signal
/// itself and its whole group, and nothing else.
pub(crate) fn own_signals_only(pid: u32) -> Vec<sock_filter> {
    let mut rules = CallRules::default();
    rules.set(
        &SIGNALLING,
        only(0, &[pid, 0, pid.wrapping_neg()], Refuse(EPERM)),
    );
    bpf::compile(&rules.0, Allow)
}

/// The bytes of a small filter that refuses new processes as a sandbox without them does. A fork
/// server, which needs processes itself, has each child install it.
pub fn no_processes_filter() -> Vec<u8> {
    let mut rules = CallRules::default();
    rules.set(
        &[SYS_clone],
        CallRule(
            vec![(masked(0, CLONE_THREAD, CLONE_THREAD), Allow)],
            Refuse(EPERM),
        ),
    );
    rules.set(&[SYS_clone3], Refuse(ENOSYS));
    #[cfg(target_arch = "x86_64")]
    rules.set(&[SYS_fork, SYS_vfork], Refuse(EPERM));
    let bytes = |step: sock_filter| {
        [
            &step.code.to_ne_bytes()[..],
            &[step.jt, step.jf],
            &step.k.to_ne_bytes(),
        ]
        .concat()
    };
    bpf::compile(&rules.0, Allow)
        .into_iter()
        .flat_map(bytes)
        .collect()
}
