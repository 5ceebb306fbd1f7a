//! Shutting the helper in, once, so that every program that it starts is born confined.

pub(crate) mod filter;
pub(crate) mod identity;
pub(crate) mod landlock;
pub(crate) mod mounts;
mod view;

use std::os::fd::OwnedFd;
use std::path::Path;

use crate::Isolation;
use crate::wire::{Failure, Feature, Setup, Step};
use filter::{Pass, Policy};
use identity::Identity;
use view::View;

/// Devices that hold nothing and that runtimes expect.
const DEVICES: [&str; 4] = ["/dev/null", "/dev/full", "/dev/random", "/dev/urandom"];

/// Runtimes read the number of cores and the sizes of their caches here.
const PROCESSORS: &str = "/sys/devices/system/cpu";

/// What remains to be done for each program, after the helper has confined itself.
#[derive(Debug)]
pub(crate) struct Confinement {
    pub isolation: Isolation,
    /// Lets the helper through its own filter.
    pub pass: Pass,
    /// The Landlock rules that each program takes on. The helper stays outside them, which is
    /// what keeps programs from tracing or signalling it.
    pub ruleset: Option<OwnedFd>,
    /// Whether each program needs a filter of its own to keep its signals to itself.
    pub filter_signals: bool,
}

impl Confinement {
    /// Confines the calling process, which under `full` must be alone in new namespaces.
    pub(crate) fn enter(
        setup: &Setup,
        identity: &Identity,
        scratch: &Path,
    ) -> Result<Self, Failure> {
        let mut confinement = Self {
            isolation: setup.isolation,
            pass: Pass::draw().step("draw a random number")?,
            ruleset: None,
            filter_signals: false,
        };
        let mut policy = Policy {
            processes: setup.allowance.processes > 0,
            metadata: false,
            truncation: true,
            helper: std::process::id(),
        };
        match setup.isolation {
            Isolation::Full => {
                let view = View::resolve(setup)?;
                let as_owner = identity.changes_user() && view.needs_owner_rights();
                mounts::build(&view, setup.allowance, identity.inside(), as_owner)
                    .and_then(|()| identity.assume(as_owner))
                    .map_err(Failure::lacking(Feature::Namespaces))?;
                policy.metadata = !setup.write.is_empty();
            }
            Isolation::Basic => {
                let view = View::resolve(setup)?;
                let (ruleset, abi) = landlock::ruleset(&view, scratch, setup.landlock)
                    .map_err(Failure::lacking(Feature::Landlock))?;
                confinement.ruleset = Some(ruleset);
                confinement.filter_signals = !abi.scopes_signals();
                policy.truncation = abi.governs_truncation();
                identity::renounce()?;
            }
            Isolation::None => {
                if rustix::process::geteuid().is_root() {
                    identity::renounce()?;
                }
                return Ok(confinement);
            }
        }
        filter::install(&policy.compile(confinement.pass))
            .step("install a seccomp filter")
            .map_err(Failure::lacking(Feature::Seccomp))?;
        Ok(confinement)
    }
}

/// The result of a C call that returns -1 and sets `errno` when it fails.
pub(crate) fn checked<T: Copy + Into<i64>>(result: T) -> std::io::Result<T> {
    if result.into() == -1 {
        Err(std::io::Error::last_os_error())
    } else {
        Ok(result)
    }
}
