//! What the judge and the helper say to each other.
//!
//! The judge sends a [`SetupRequest`] and gets [`Reply::Ready`]; then it sends [`Request`]s.
//! Content never travels in a message, only in the descriptors that come with it.

mod channel;

use std::ffi::{CString, OsString};
use std::fmt;
use std::io;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{Bytes, Isolation, Limits, Usage};

pub(crate) use channel::{MOST_DESCRIPTORS, MessageSocket};

/// The first message. It comes with the descriptor of the cancel flag.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct SetupRequest {
    pub isolation: Isolation,
    /// The most of Landlock to rely on.
    pub landlock: LandlockAbi,
    /// Where to make the scratch folder, without namespaces.
    pub temporary: OsString,
    pub toolchain: Vec<OsString>,
    pub read: Vec<OsString>,
    pub write: Vec<OsString>,
    pub sandbox_limits: SandboxLimits,
}

/// A version of Landlock. The filter makes up for what older ones lack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct LandlockAbi(pub i32);

/// The bounds that hold for every run in one sandbox.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct SandboxLimits {
    pub scratch: Bytes,
    pub threads: u32,
    pub processes: u32,
}

impl SandboxLimits {
    /// The most files and folders in the scratch. Empty files cost the kernel memory too.
    pub(crate) fn entries(self) -> u64 {
        (self.scratch.get() / (16 << 10)).clamp(4096, 1 << 20)
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Request {
    /// Answered by `Started` if asked for, and later by `Ended` or `Cancelled`.
    Start(StartRequest),
    /// Kills the run, if it is still going. Not answered.
    Kill,
    /// Gives the run new time limits, counted from now. Not answered.
    Renew { cpu: Duration, wall: Duration },
    /// Answered by `Usage`.
    Measure,
    /// Answered by `Waiting`.
    AskWaiting,
    /// Empties the scratch and fills it again. Comes with each file; answered by `ScratchReady`.
    ResetScratch(ScratchFiles),
}

/// Comes with the three standard streams, the extra descriptors, each of the scratch files, an
/// empty file for each name to collect, and one for the folder to collect, in that order.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct StartRequest {
    pub announce: bool,
    pub arguments: Vec<CString>,
    pub environment: Vec<CString>,
    pub folder: CString,
    pub limits: Limits,
    /// Whether standard output, and standard error, is a file held to the output limit.
    pub captured: [bool; 2],
    pub extra: usize,
    pub scratch: ScratchFiles,
}

/// The names of the files to put in the scratch, and of those whose folders must exist.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct ScratchFiles {
    pub files: Vec<String>,
    pub collect: Vec<String>,
    pub folder: Option<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Reply {
    Ready {
        scratch: OsString,
    },
    Started,
    /// `execve` failed with this error number.
    NotStarted(i32),
    Usage(Usage),
    Waiting(bool),
    ScratchReady,

    Ended(RunReport),
    Cancelled,
    Failed(StepError),
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct RunReport {
    pub cause: EndCause,
    pub usage: Usage,
    pub wrote_files: bool,
    /// Whether each file to collect was there.
    pub collected: Vec<bool>,
    /// The name and size of each file of the collected folder. They lie end to end in one file.
    pub folder: Vec<(String, usize)>,
}

/// Why a run ended, in more detail than an [`Ending`](crate::Ending).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum EndCause {
    Exit(i32),
    Signal(i32),
    SystemCall,
    Threads(u32),
    Processes(u32),
    Cpu,
    Wall,
    Idle,
    Memory,
    Stdout,
    Stderr,
    Files(Bytes),
}

/// A part of the kernel that a level cannot do without.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum KernelFeature {
    Namespaces,
    Landlock,
    Seccomp,
}

/// A step of the helper's that failed.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct StepError {
    pub step: String,
    pub error: String,
    pub errno: Option<i32>,
    /// Set when the failure shows that this feature cannot be used here.
    pub feature: Option<KernelFeature>,
}

impl StepError {
    pub(crate) fn lacking(feature: KernelFeature) -> impl Fn(Self) -> Self {
        move |failure| Self {
            feature: Some(feature),
            ..failure
        }
    }
}

impl fmt::Display for StepError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cannot {}: {}", self.step, self.error)
    }
}

/// Names the step that a system call belongs to.
pub(crate) trait NameStep<T> {
    fn step(self, step: impl fmt::Display) -> Result<T, StepError>;
}

impl<T, E: Into<io::Error>> NameStep<T> for Result<T, E> {
    fn step(self, step: impl fmt::Display) -> Result<T, StepError> {
        self.map_err(|error| {
            let error = error.into();
            StepError {
                step: step.to_string(),
                error: error.to_string(),
                errno: error.raw_os_error(),
                feature: None,
            }
        })
    }
}
