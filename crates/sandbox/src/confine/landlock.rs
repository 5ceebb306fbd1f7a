//! The file rules of `basic`.

use std::io;
use std::os::fd::{AsRawFd, BorrowedFd, OwnedFd};
use std::path::Path;

use landlock::{
    ABI, Access as _, AccessFs, BitFlags, PathBeneath, PathFd, Ruleset, RulesetAttr,
    RulesetCreatedAttr, Scope,
};

use super::visible::{Access, VisiblePaths};
use super::{DEVICES, checked};
use crate::wire::{LandlockAbi, NameStep, StepError};

impl LandlockAbi {
    /// The last version that adds something of use here.
    pub(crate) const LATEST: Self = Self(6);

    pub(crate) fn current() -> Option<Self> {
        Self::query().ok()
    }

    fn query() -> io::Result<Self> {
        const VERSION: usize = 1;
        // SAFETY: with this flag the call takes no pointer and only returns a number.
        let version = checked(unsafe {
            libc::syscall(libc::SYS_landlock_create_ruleset, 0usize, 0usize, VERSION)
        })?;
        Ok(Self(version as i32))
    }

    pub(crate) fn governs_truncation(self) -> bool {
        self.0 >= 3
    }

    pub(crate) fn scopes_signals(self) -> bool {
        self.0 >= 6
    }
}

/// The rules for a view, and the version that they were written for: the kernel's, or `most`.
pub(super) fn ruleset(
    view: &VisiblePaths,
    scratch: &Path,
    most: LandlockAbi,
) -> Result<(OwnedFd, LandlockAbi), StepError> {
    let abi = LandlockAbi::query()
        .step("ask for Landlock's version")?
        .min(most);
    let all = AccessFs::from_all(ABI::from(abi.0));
    let read = AccessFs::ReadFile | AccessFs::ReadDir;
    let special = AccessFs::MakeChar
        | AccessFs::MakeBlock
        | AccessFs::MakeSock
        | AccessFs::MakeFifo
        | AccessFs::IoctlDev;
    let write = all & !special;

    let mut rules: Vec<(&Path, BitFlags<AccessFs>)> = vec![
        (scratch, write & !AccessFs::Execute),
        // A rule cannot name "the reader's own folder". Landlock itself closes the memory,
        // descriptors and environment of every process outside the rules.
        ("/proc".as_ref(), read),
        // Opened for writing, it could be mapped as shared memory.
        ("/dev/zero".as_ref(), read),
    ];
    rules.extend(DEVICES.map(|device| (device.as_ref(), read | AccessFs::WriteFile)));
    rules.retain(|(path, _)| path.exists());
    rules.extend(view.shown.iter().map(|(path, &access)| {
        (
            path.as_path(),
            if access == Access::Write {
                write
            } else {
                read | AccessFs::Execute
            },
        )
    }));

    let build = || -> Result<Option<OwnedFd>, Box<dyn std::error::Error + Send + Sync>> {
        let mut ruleset = Ruleset::default().handle_access(all)?;
        if abi.scopes_signals() {
            ruleset = ruleset.scope(Scope::Signal | Scope::AbstractUnixSocket)?;
        }
        let mut ruleset = ruleset.create()?;
        for (path, rights) in rules {
            // The crate leaves out the rights that make no sense for a file.
            ruleset = ruleset.add_rule(PathBeneath::new(PathFd::new(path)?, rights))?;
        }
        Ok(ruleset.into())
    };
    let built = build().and_then(|ruleset| ruleset.ok_or_else(|| "no ruleset".into()));
    Ok((
        built
            .map_err(io::Error::other)
            .step("build Landlock rules")?,
        abi,
    ))
}

/// Puts the calling thread under the rules.
pub(crate) fn enforce(ruleset: BorrowedFd<'_>) -> io::Result<()> {
    // SAFETY: the call takes a descriptor and flags, and no pointer.
    checked(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) })
        .map(drop)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::LandlockAbi;
    use crate::{Bytes, Cancel, Command, Isolation, Limits, Sandbox, SandboxLayout};

    /// Each older version is imitated by using no more of this kernel's Landlock than it had.
    #[test]
    fn the_filter_makes_up_for_every_older_version() {
        let folder = tempfile::tempdir().unwrap();
        let (victim, program) = (folder.path().join("victim"), folder.path().join("reach"));
        let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/reach.c");
        let built = std::process::Command::new("cc")
            .args([source, "-o"])
            .arg(&program)
            .status();
        assert!(built.unwrap().success());
        let layout = SandboxLayout {
            read: vec![folder.path().into()],
            ..SandboxLayout::default()
        };
        let time = Duration::from_secs(30);
        let limits = Limits {
            cpu: time,
            wall: time,
            memory: Bytes::mib(64),
            output: Bytes::mib(1),
        };
        let command = Command {
            args: vec![victim.clone().into(), std::process::id().to_string().into()],
            ..Command::new(program, limits)
        };
        let reached = |abi, level| {
            std::fs::write(&victim, "whole").unwrap();
            let sandbox = Sandbox::open_relying_on(abi, level, &layout, &Cancel::new().unwrap());
            String::from_utf8(sandbox.unwrap().run(&command).unwrap().stdout.to_vec()).unwrap()
        };

        assert_eq!(
            reached(LandlockAbi::LATEST, Isolation::None),
            "truncate open signal itself"
        );
        for version in 1..=LandlockAbi::current().map_or(0, |abi| abi.min(LandlockAbi::LATEST).0) {
            assert_eq!(
                reached(LandlockAbi(version), Isolation::Basic),
                "itself",
                "version {version}"
            );
        }
    }
}
