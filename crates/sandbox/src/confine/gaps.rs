//! What each level of isolation leaves open.

use super::identity::UserMapping;
use crate::Isolation;
use crate::wire::LandlockAbi;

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
                if root && !UserMapping::current().changes_user() {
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
                if LandlockAbi::current().is_some_and(|abi| !abi.scopes_signals()) {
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
