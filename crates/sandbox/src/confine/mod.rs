//! Confines the helper once, so that every program that it starts inherits the confinement.

pub(crate) mod filter;
mod gaps;
pub(crate) mod identity;
pub(crate) mod landlock;
pub(crate) mod mounts;
mod visible;

use std::os::fd::OwnedFd;
use std::path::Path;

use crate::Isolation;
use crate::wire::{KernelFeature, NameStep, SetupRequest, StepError};
use filter::{FilterPolicy, FilterToken};
use identity::UserMapping;
use visible::VisiblePaths;

/// Devices that hold nothing and that runtimes expect.
const DEVICES: [&str; 4] = ["/dev/null", "/dev/full", "/dev/random", "/dev/urandom"];

/// Runtimes read the number of cores and the sizes of their caches here.
const PROCESSORS: &str = "/sys/devices/system/cpu";

/// What remains to be done for each program, after the helper has confined itself.
#[derive(Debug)]
pub(crate) struct Confinement {
    pub isolation: Isolation,
    /// Lets the helper through its own filter.
    pub token: FilterToken,
    /// The Landlock rules that each program takes on. The helper stays outside them, which is
    /// what keeps programs from tracing or signalling it.
    pub ruleset: Option<OwnedFd>,
    /// Whether each program needs a filter of its own to keep its signals to itself.
    pub filter_signals: bool,
}

impl Confinement {
    /// Confines the calling process, which under `full` must be alone in new namespaces.
    pub(crate) fn enter(
        setup: &SetupRequest,
        identity: &UserMapping,
        scratch: &Path,
    ) -> Result<Self, StepError> {
        let mut confinement = Self {
            isolation: setup.isolation,
            token: FilterToken::draw().step("draw a random number")?,
            ruleset: None,
            filter_signals: false,
        };
        let mut policy = FilterPolicy {
            processes: setup.sandbox_limits.processes > 0,
            metadata: false,
            truncation: true,
            helper: std::process::id(),
        };
        match setup.isolation {
            Isolation::Full => {
                let view = VisiblePaths::resolve(setup)?;
                let as_owner = identity.changes_user() && view.needs_owner_rights();
                mounts::build(&view, setup.sandbox_limits, identity.inside(), as_owner)
                    .and_then(|()| identity.become_program_user(as_owner))
                    .map_err(StepError::lacking(KernelFeature::Namespaces))?;
                policy.metadata = !setup.write.is_empty();
            }
            Isolation::Basic => {
                let view = VisiblePaths::resolve(setup)?;
                let (ruleset, abi) = landlock::ruleset(&view, scratch, setup.landlock)
                    .map_err(StepError::lacking(KernelFeature::Landlock))?;
                confinement.ruleset = Some(ruleset);
                confinement.filter_signals = !abi.scopes_signals();
                policy.truncation = abi.governs_truncation();
                identity::drop_all_capabilities()?;
            }
            Isolation::None => {
                if rustix::process::geteuid().is_root() {
                    identity::drop_all_capabilities()?;
                }
                return Ok(confinement);
            }
        }
        filter::install(&policy.compile(confinement.token))
            .step("install a seccomp filter")
            .map_err(StepError::lacking(KernelFeature::Seccomp))?;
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
