//! The three levels, and what each leaves open.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::confine::identity::Identity;
use crate::confine::landlock::Abi;

/// How tightly programs are shut in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Isolation {
    /// Namespaces, seccomp and limits.
    Full,
    /// Landlock, seccomp and limits.
    Basic,
    /// Limits only.
    None,
}

impl fmt::Display for Isolation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Full => "full",
            Self::Basic => "basic",
            Self::None => "none",
        })
    }
}

impl Isolation {
    /// Whether programs keep the root user, without its capabilities. A report must say so.
    pub fn keeps_root(self) -> bool {
        self != Self::Full && rustix::process::geteuid().is_root()
    }

    /// What this level does not stop, on this machine and as this user.
    pub fn gaps(self) -> Vec<String> {
        let root = rustix::process::geteuid().is_root();
        let mut gaps = Vec::new();
        match self {
            Self::Full => {
                if root && !Identity::current().changes_user() {
                    gaps.push("programs keep the judge's user outside their namespace, since this system has no other");
                }
            }
            Self::Basic => {
                gaps.extend([
                    "programs can learn whether a file exists, and its size and dates, though not its content",
                    "programs can list the machine's processes and read their command lines",
                    "scratch space and threads are checked every few milliseconds, so a program can pass their limits briefly",
                    "a scratch file that is deleted and then only mapped is not counted",
                ]);
                if Abi::current().is_some_and(|abi| !abi.scopes_signals()) {
                    gaps.push("before Linux 6.12, a program's own child processes cannot be signalled one by one");
                }
            }
            Self::None => gaps.extend([
                "programs can read, change and delete every file that you can, answers included",
                "programs can use the network, start processes, and signal or trace yours",
                "a program can hide time and memory from the judge, or outlive its run, if it tries",
            ]),
        }
        if self.keeps_root() {
            gaps.push("programs keep the root user, though they lose every capability");
        }
        gaps.into_iter().map(str::to_owned).collect()
    }
}
