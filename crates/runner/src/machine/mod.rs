//! Tells the machine's trouble from a program's own failure.
//!
//! *Trouble* is a condition of the machine under which a right program can fail: a *restriction*
//! (a hard limit that the judge inherited), a full disk, or no memory left. A run is put down to
//! trouble only if the condition is measured here **and** the run ended as that condition would end
//! it. So on a healthy machine nothing that a program prints or does changes its verdict. Where
//! both hold but the program may have failed anyway, it gets no verdict either.
//!
//! A program can also fail quietly under a restriction, as when it never checks an allocation.
//! Restrictions are therefore part of every build's key, and so of every kept result's.

mod restriction;

use std::io::Write;
use std::path::Path;
use std::time::Duration;
use std::{env, fs};

use judge_sandbox::{Bytes, Ending, Limits};
use rustix::process::Signal;

use crate::error::RunnerError;
use crate::key::{KeyBuilder, KeyPart};
use restriction::Restriction;

/// How runtimes and compilers say that the system refused them something, in lower case.
const NO_THREAD: &[&str] = &[
    "temporarily unavailable",
    "native thread",
    "start new thread",
    "start thread",
    "spawn thread",
    "os thread",
    "pthread_create",
    "uv_thread_create",
    "cannot fork",
    "cannot create worker",
];
const NO_MEMORY: &[&str] = &[
    "cannot allocate",
    "could not allocate",
    "could not reserve",
    "failed to reserve",
    "failed to map",
    "failed to allocate",
    "memory allocation",
    "memory exhausted",
    "insufficient memory",
    "out of memory",
    "outofmemory",
    "memoryerror",
    "fatal process oom",
];
const NO_SPACE: &[&str] = &["no space left", "quota exceeded", "enospc"];
const TOO_LARGE: &[&str] = &["file too large", "file size limit", "efbig"];
const NO_DESCRIPTOR: &[&str] = &["too many open files", "emfile"];

/// What a program or a compiler may write to files.
pub(crate) const MAX_FILES: Bytes = Bytes::mib(512);
const SCRATCH: Bytes = Bytes::mib(64);

/// The conditions that the judge started under.
#[derive(Debug)]
pub(crate) struct Machine {
    restrictions: Vec<Restriction>,
    /// Whether scratch folders lie in the temporary folder, as they do without namespaces.
    uses_temporary_folder: bool,
    oom_kills_at_start: Option<u64>,
}

/// What is known of how a program or a compiler ended.
pub(crate) struct Termination<'a> {
    pub(crate) ending: Ending,
    pub(crate) limits: Limits,
    pub(crate) cpu: Duration,
    /// What it printed, or the end of that.
    pub(crate) printed: [&'a [u8]; 2],
    /// The size of its largest output or collected file.
    pub(crate) largest_output: Bytes,
    /// Whether it made a file in its working folder, or was meant to.
    pub(crate) writes_files: bool,
    /// Whether it runs on the stack that the system gives it, as a JVM or Go does not.
    pub(crate) uses_system_stack: bool,
    /// Whether the sandbox measured it past its memory limit.
    pub(crate) passed_memory_limit: bool,
    /// Whether its exit code may be meant as an answer, as a checker's is.
    pub(crate) may_answer_by_exit: bool,
}

impl Machine {
    pub(crate) fn inspect(uses_temporary_folder: bool) -> Self {
        Self {
            restrictions: Restriction::in_force(),
            uses_temporary_folder,
            oom_kills_at_start: oom_kills(),
        }
    }

    pub(crate) fn is_restricted(&self) -> bool {
        !self.restrictions.is_empty()
    }

    /// Each condition that may make a right program fail, in words. `cache` is where builds go.
    pub(crate) fn warnings(&self, cache: &Path) -> Vec<String> {
        let restricted = self.restrictions.iter().map(|restriction| {
            format!(
                "{restriction}; a failure that may come from it is JE, so start judge without it"
            )
        });
        let temporary = shortage(&env::temp_dir(), SCRATCH, TEMPORARY_FOLDER);
        restricted
            .chain(temporary)
            .chain(shortage(cache, SCRATCH, CACHE))
            .collect()
    }

    /// Fails if the machine may be the cause of this termination. A compiler also writes to
    /// `cache`.
    pub(crate) fn check(
        &self,
        run: &Termination<'_>,
        cache: Option<&Path>,
    ) -> Result<(), RunnerError> {
        let restriction = self.restrictions.iter().find(|&&it| run.fit(it));
        let trouble = restriction
            .map(|restriction| format!("{restriction}; start it without that limit"))
            .or_else(|| self.full_disk(run, cache))
            .or_else(|| {
                let is_killed = run.is_signal(&[Signal::KILL]) || run.says(&["killed signal"]);
                (is_killed && oom_kills() > self.oom_kills_at_start)
                    .then(|| "the machine ran out of memory; free some, or lower --jobs".to_owned())
            });
        let Some(trouble) = trouble else {
            return Ok(());
        };
        tracing::debug!(ending = ?run.ending, reason = trouble, "giving no verdict");
        Err(RunnerError::Machine(trouble))
    }

    fn full_disk(&self, run: &Termination<'_>, cache: Option<&Path>) -> Option<String> {
        // A program that complains may have removed its files since, which made room again.
        let complains = (run.ending != Ending::Exited(0) || run.writes_files) && run.says(NO_SPACE);
        let wanted = match (complains, cache) {
            (true, Some(_)) => MAX_FILES,
            (true, None) => SCRATCH,
            (false, _) if run.writes_files => Bytes::kib(4),
            (false, _) => return None,
        };
        let temporary = self.uses_temporary_folder.then(env::temp_dir);
        let temporary = temporary.and_then(|folder| shortage(&folder, wanted, TEMPORARY_FOLDER));
        temporary.or_else(|| shortage(cache?, wanted, CACHE))
    }
}

impl KeyPart for Machine {
    fn add_to(&self, key: &mut KeyBuilder) {
        key.add(&self.restrictions);
    }
}

impl Termination<'_> {
    /// Whether the restriction would end a right program in this way.
    fn fit(&self, restriction: Restriction) -> bool {
        let has_failed = self.ending != Ending::Exited(0);
        match restriction {
            Restriction::Stack(most) => {
                let overflows = self.is_signal(&[Signal::SEGV, Signal::BUS])
                    || has_failed && self.says(&["stack overflow", "stack-overflow"]);
                self.uses_system_stack && most < self.limits.memory && overflows
            }
            Restriction::AddressSpace(most) | Restriction::Data(most) => {
                // Libraries, stacks and a growing array's old copy take address space too.
                let is_tight = most.get() / 2 < self.limits.memory.get().saturating_add(512 << 20);
                let may_lack_memory = match self.ending {
                    Ending::Exited(_) => {
                        has_failed && self.printed[1].is_empty() && !self.may_answer_by_exit
                    }
                    Ending::Signalled(_) => !self.says(&["assertion"]),
                    Ending::OutOfMemory => true,
                    _ => false,
                };
                // A heap that the judge sized from the memory limit is the program's to fill.
                !self.passed_memory_limit
                    && !self.says(&["java heap space", "javascript heap"])
                    && (is_tight && may_lack_memory || self.says(NO_MEMORY) || self.says(NO_THREAD))
            }
            Restriction::FileSize(most) => {
                let is_stopped = self.ending == Ending::OutOfOutput || self.says(TOO_LARGE);
                self.largest_output <= self.limits.output
                    && (self.largest_output == most || is_stopped)
            }
            Restriction::CpuSeconds(most) => {
                // The kernel holds to this limit by charging each tick to whoever runs at that
                // moment. On a busy machine that can be far more than the time really used.
                let is_spent = self.cpu.as_secs_f64() > 0.1 * most as f64;
                is_spent
                    && (self.is_signal(&[Signal::KILL, Signal::XCPU])
                        || self.says(&["killed signal"]))
            }
            Restriction::OpenFiles(_) => self.says(NO_DESCRIPTOR),
            Restriction::UserThreads(_) | Restriction::GroupThreads(_) => self.says(NO_THREAD),
        }
    }

    fn is_signal(&self, signals: &[Signal]) -> bool {
        signals
            .iter()
            .any(|signal| self.ending == Ending::Signalled(signal.as_raw()))
    }

    fn says(&self, phrases: &[&str]) -> bool {
        self.printed.iter().any(|text| {
            let end = text[text.len().saturating_sub(64 << 10)..].to_ascii_lowercase();
            phrases
                .iter()
                .any(|phrase| memchr::memmem::find(&end, phrase.as_bytes()).is_some())
        })
    }
}

/// What a folder is called, and the variable that chooses it.
const TEMPORARY_FOLDER: (&str, &str) = ("the temporary folder", "TMPDIR");
const CACHE: (&str, &str) = ("the cache", "XDG_CACHE_HOME");

/// What keeps `wanted` bytes from being written in a folder, if anything does.
fn shortage(folder: &Path, wanted: Bytes, (name, variable): (&str, &str)) -> Option<String> {
    // Only a write shows a quota, or a disk that is out of inodes.
    let written = tempfile::tempfile_in(folder).and_then(|mut file| file.write_all(&[1; 4096]));
    let fault = match (written, rustix::fs::statvfs(folder)) {
        (Err(cause), _) => format!("cannot be written ({cause})"),
        (Ok(()), Ok(disk)) if disk.f_blocks > 0 => {
            let free = Bytes::new(disk.f_bavail.saturating_mul(disk.f_frsize));
            (free < wanted).then(|| format!("is nearly full ({free} free)"))?
        }
        (Ok(()), _) => return None,
    };
    Some(format!(
        "{name}, {}, {fault}; make room there, or set {variable}",
        folder.display()
    ))
}

/// How many processes the kernel has killed for lack of memory, since the machine started.
fn oom_kills() -> Option<u64> {
    let counters = fs::read_to_string("/proc/vmstat").ok()?;
    counters
        .lines()
        .find_map(|line| line.strip_prefix("oom_kill ")?.parse().ok())
}

#[cfg(test)]
mod tests;
