//! Starting a program: the only work that is done anew for each run.

use std::convert::Infallible;
use std::ffi::{CString, c_char, c_int, c_void};
use std::io;
use std::os::fd::{AsFd, AsRawFd, OwnedFd, RawFd};
use std::ptr;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Resource, Rlimit, WaitOptions};

use super::meter::has_proc;
use super::process_tree::{ProcessScope, ProcessTree};
use super::{signals, supervisor};
use crate::confine::{Confinement, checked, filter, landlock};
use crate::wire::{NameStep, SandboxLimits, StartRequest, StepError};
use crate::{Isolation, Limits};

/// The stack of the child, until `execve`.
const STACK: usize = 128 << 10;

/// Descriptors that a program may open besides those that it is given.
const DESCRIPTORS: u64 = 256;
const DESCRIPTORS_WITH_PROCESSES: u64 = 1024;

pub(super) enum NotStarted {
    Exec(i32),
    Failed(StepError),
}

impl From<StepError> for NotStarted {
    fn from(failure: StepError) -> Self {
        Self::Failed(failure)
    }
}

pub(super) struct Spawner {
    confinement: Confinement,
    sandbox_limits: SandboxLimits,
    /// Whether `RLIMIT_NPROC` counts this sandbox's threads alone, not all of the user's.
    counts_threads: bool,
    /// Whether memory can be watched while a program runs.
    watches_memory: bool,
    machine_memory: u64,
    stack: Vec<u128>,
}

/// What the child needs. It runs in the helper's memory while the helper is suspended.
struct ChildSetup<'a> {
    confinement: &'a Confinement,
    launch: &'a StartRequest,
    arguments: Vec<*const c_char>,
    environment: Vec<*const c_char>,
    descriptors: &'a [OwnedFd],
    limits: Vec<(Resource, Rlimit)>,
    failure: Option<NotStarted>,
}

impl Spawner {
    pub(super) fn new(confinement: Confinement, sandbox_limits: SandboxLimits) -> Self {
        let machine = rustix::system::sysinfo();
        Self {
            counts_threads: confinement.isolation == Isolation::Full && kernel_version() >= (5, 14),
            confinement,
            sandbox_limits,
            watches_memory: has_proc(),
            machine_memory: machine.totalram * u64::from(machine.mem_unit),
            stack: Vec::with_capacity(STACK / size_of::<u128>()),
        }
    }

    /// Starts the program with `descriptors` as its 0, 1, 2 and so on.
    pub(super) fn spawn(
        &mut self,
        launch: &StartRequest,
        descriptors: Vec<OwnedFd>,
    ) -> Result<ProcessTree, NotStarted> {
        let descriptors =
            move_above_targets(descriptors).step("arrange a program's descriptors")?;

        // A file just written stays busy until every fork of its writer has reached `execve`.
        for pause in [1, 10, 100, 1000] {
            match self.attempt(launch, &descriptors) {
                Err(NotStarted::Exec(libc::ETXTBSY)) => {
                    std::thread::sleep(Duration::from_millis(pause))
                }
                settled => return settled,
            }
        }
        self.attempt(launch, &descriptors)
    }

    fn attempt(
        &mut self,
        launch: &StartRequest,
        descriptors: &[OwnedFd],
    ) -> Result<ProcessTree, NotStarted> {
        extern "C" fn enter(child: *mut c_void) -> c_int {
            // SAFETY: this is the `ChildSetup` given to `clone`, whose owner is suspended.
            let child = unsafe { &mut *child.cast::<ChildSetup<'_>>() };
            let Err(failure) = child.become_program();
            child.failure = Some(failure);
            supervisor::exit(false)
        }
        let pointers = |strings: &[CString]| {
            strings
                .iter()
                .map(|string| string.as_ptr())
                .chain([ptr::null()])
                .collect()
        };
        let top = self.stack.spare_capacity_mut().as_mut_ptr_range().end;
        let mut child = ChildSetup {
            confinement: &self.confinement,
            launch,
            arguments: pointers(&launch.arguments),
            environment: pointers(&launch.environment),
            descriptors,
            limits: self.resource_limits(launch.limits, descriptors.len() as u64),
            failure: None,
        };
        let token = self.confinement.token;
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
        let started = Instant::now();
        // SAFETY: this is `vfork` on a stack of its own. The helper's only thread is suspended
        // until the child execs or exits, so the child may use its memory, allocator included.
        // The token goes where these flags make the kernel ignore it.
        let pid = checked(unsafe {
            libc::clone(
                enter,
                top.cast(),
                flags,
                (&raw mut child).cast(),
                token.get(),
                0usize,
                0usize,
            )
        })
        .and_then(|pid| Pid::from_raw(pid).ok_or(io::ErrorKind::InvalidData.into()))
        .step("start a process")?;
        if let Some(failure) = child.failure {
            let _ = rustix::process::waitpid(Some(pid), WaitOptions::empty());
            return Err(failure);
        }
        let scope = match (self.confinement.isolation, self.sandbox_limits.processes) {
            (Isolation::None, _) => ProcessScope::Anywhere,
            (_, 0) => ProcessScope::Alone,
            _ => ProcessScope::Group,
        };
        Ok(ProcessTree::new(pid, started, scope, token))
    }

    fn resource_limits(&self, limits: Limits, given: u64) -> Vec<(Resource, Rlimit)> {
        let SandboxLimits {
            scratch,
            threads,
            processes,
        } = self.sandbox_limits;
        let mut fixed = vec![
            // One byte more, so that a file's size shows that the limit was passed.
            (
                Resource::Fsize,
                limits.output.max(scratch).get().min(1 << 62) + 1,
            ),
            (
                Resource::Nofile,
                given
                    + if processes == 0 {
                        DESCRIPTORS
                    } else {
                        DESCRIPTORS_WITH_PROCESSES
                    },
            ),
            // Unlike 0, this also keeps a crash from starting the system's crash reporter.
            (Resource::Core, 1),
        ];
        if self.counts_threads {
            fixed.push((
                Resource::Nproc,
                u64::from(threads) + u64::from(processes) + 1,
            ));
        }
        if !self.watches_memory {
            // Far above the limit, since runtimes reserve much that they never touch. It only
            // protects the machine; the verdict still comes from the true peak.
            fixed.push((Resource::Data, self.machine_memory / 2));
        }
        let within = |resource, wanted: u64| {
            let hard = rustix::process::getrlimit(resource).maximum;
            (hard.map_or(wanted, |hard| hard.min(wanted)), hard)
        };
        let mut all: Vec<_> = fixed
            .into_iter()
            .map(|(resource, wanted)| {
                let limit = Some(within(resource, wanted).0);
                (
                    resource,
                    Rlimit {
                        current: limit,
                        maximum: limit,
                    },
                )
            })
            .collect();
        // New threads reserve a stack of this size, which fails if it is larger than the machine.
        // The hard limit stays, since programs often raise their own, and memory is limited anyway.
        let wanted = limits
            .memory
            .get()
            .max(8 << 20)
            .min(self.machine_memory / 2)
            & !0xffff;
        let (stack, maximum) = within(Resource::Stack, wanted);
        all.push((
            Resource::Stack,
            Rlimit {
                current: Some(stack),
                maximum,
            },
        ));
        all
    }
}

impl ChildSetup<'_> {
    fn become_program(&self) -> Result<Infallible, NotStarted> {
        let Confinement {
            token,
            ruleset,
            filter_signals,
            ..
        } = self.confinement;
        // SAFETY: neither call takes a pointer.
        unsafe {
            token
                .call(libc::SYS_setpgid, [0; 5])
                .step("start a process group")?;
            // The parent is the helper's only thread, so this fires only if the helper is killed.
            let _ = token.call(
                libc::SYS_prctl,
                [libc::PR_SET_PDEATHSIG.into(), libc::SIGKILL.into(), 0, 0, 0],
            );
        }
        rustix::process::chdir(&self.launch.folder)
            .step(format_args!("enter {:?}", self.launch.folder))?;
        if let Some(ruleset) = ruleset {
            landlock::enforce(ruleset.as_fd()).step("enforce Landlock rules")?;
        }
        if *filter_signals {
            filter::install(&filter::own_signals_only(std::process::id()))
                .step("filter signals")?;
        }
        for (target, source) in (0..).zip(self.descriptors) {
            // SAFETY: this process has its own copy of the descriptor table, and uses none of the
            // descriptors that it replaces.
            checked(unsafe { libc::dup3(source.as_raw_fd(), target, 0) })
                .step("hand over a descriptor")?;
        }
        for &(resource, limit) in &self.limits {
            rustix::process::setrlimit(resource, limit).step("set a resource limit")?;
        }
        signals::unblock();
        // SAFETY: both arrays end in null and point to strings that the suspended helper keeps.
        unsafe {
            libc::execve(
                self.arguments[0],
                self.arguments.as_ptr(),
                self.environment.as_ptr(),
            )
        };
        Err(NotStarted::Exec(
            io::Error::last_os_error()
                .raw_os_error()
                .unwrap_or(libc::EIO),
        ))
    }
}

/// Moves descriptors above the numbers that they are to take, so that none replaces another.
fn move_above_targets(descriptors: Vec<OwnedFd>) -> rustix::io::Result<Vec<OwnedFd>> {
    let count = descriptors.len() as RawFd;
    let moved = |fd: OwnedFd| {
        if fd.as_raw_fd() < count {
            rustix::io::fcntl_dupfd_cloexec(fd, count)
        } else {
            Ok(fd)
        }
    };
    descriptors.into_iter().map(moved).collect()
}

fn kernel_version() -> (u32, u32) {
    let name = rustix::system::uname();
    let release = name.release().to_string_lossy();
    let mut numbers = release
        .split(|c: char| !c.is_ascii_digit())
        .map(|number| number.parse().unwrap_or(0));
    (numbers.next().unwrap_or(0), numbers.next().unwrap_or(0))
}
