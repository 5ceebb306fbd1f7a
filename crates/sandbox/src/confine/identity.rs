//! Which user programs run as, and the capabilities that they lose.

use std::fs;

use rustix::process::{Gid, Pid, Uid};
use rustix::thread::{self, CapabilitiesSecureBits, CapabilitySet, CapabilitySets};

use crate::wire::{NameStep, StepError};

/// The user and group `nobody`.
const NOBODY: u32 = 65534;

/// The judge's user, and how it maps into a new user namespace.
#[derive(Debug)]
pub(crate) struct UserMapping {
    pub user: Uid,
    pub group: Gid,
    /// For root, when there is a `nobody` to become: maps that keep every user and group as it is.
    whole_maps: Option<[String; 2]>,
}

impl UserMapping {
    pub(crate) fn current() -> Self {
        let user = rustix::process::geteuid();
        let whole = |file| whole_map(&fs::read_to_string(file).ok()?);
        let whole_maps = || Some([whole("/proc/self/uid_map")?, whole("/proc/self/gid_map")?]);
        Self {
            user,
            group: rustix::process::getegid(),
            whole_maps: user.is_root().then(whole_maps).flatten(),
        }
    }

    /// Whether programs under `full` are another user than the judge to the rest of the system.
    pub(crate) fn changes_user(&self) -> bool {
        self.whole_maps.is_some()
    }

    /// The user and group of programs inside the namespace. Never root, who would regain every
    /// capability with `execve`.
    pub(crate) fn inside(&self) -> (Uid, Gid) {
        if self.user.is_root() {
            (Uid::from_raw(NOBODY), Gid::from_raw(NOBODY))
        } else {
            (self.user, self.group)
        }
    }

    /// Writes the maps of the helper's new user namespace, from outside it.
    pub(crate) fn map(&self, helper: Pid) -> Result<(), StepError> {
        let write = |file: &str, content: &str| {
            fs::write(format!("/proc/{}/{file}", helper.as_raw_nonzero()), content)
                .step(format_args!("write {file}"))
        };
        if let Some([users, groups]) = &self.whole_maps {
            write("uid_map", users)?;
            return write("gid_map", groups);
        }
        let (user, group) = self.inside();
        write("setgroups", "deny")?;
        write(
            "uid_map",
            &format!("{} {} 1", user.as_raw(), self.user.as_raw()),
        )?;
        write(
            "gid_map",
            &format!("{} {} 1", group.as_raw(), self.group.as_raw()),
        )
    }

    /// Becomes the programs' user inside the namespace, keeping what a helper needs.
    ///
    /// Programs get no capability, except that with `as_owner` they pass file permissions, as the
    /// owner of the files would. The mounts still decide what they see and may write.
    pub(super) fn become_program_user(&self, as_owner: bool) -> Result<(), StepError> {
        let inherited = if as_owner {
            CapabilitySet::DAC_OVERRIDE
        } else {
            CapabilitySet::empty()
        };
        if self.changes_user() {
            let (user, group) = self.inside();
            thread::set_capabilities_secure_bits(CapabilitiesSecureBits::NO_SETUID_FIXUP)
                .and_then(|()| thread::set_thread_groups(&[]))
                .and_then(|()| thread::set_thread_res_gid(group, group, group))
                .and_then(|()| thread::set_thread_res_uid(user, user, user))
                .step("become the user nobody")?;
        }
        // Holding capabilities that programs lack also keeps them out of /proc/1.
        let kept = CapabilitySet::DAC_OVERRIDE
            | CapabilitySet::CHOWN
            | CapabilitySet::FOWNER
            | CapabilitySet::SYS_PTRACE;
        restrict(kept, inherited)?;
        if as_owner {
            thread::configure_capability_in_ambient_set(inherited, true)
                .step("keep access to private files")?;
        }
        Ok(())
    }
}

/// Gives up every capability for good, keeping the user.
pub(super) fn drop_all_capabilities() -> Result<(), StepError> {
    restrict(CapabilitySet::empty(), CapabilitySet::empty())
}

fn restrict(kept: CapabilitySet, inherited: CapabilitySet) -> Result<(), StepError> {
    let each = (0..u64::BITS).map(|bit| CapabilitySet::from_bits_retain(1 << bit));
    for capability in each.filter(|&capability| !inherited.contains(capability)) {
        // This fails past the last capability, or for an ordinary user. The bounding set is only
        // a second lock: with no_new_privs, `execve` cannot give back what is dropped below.
        if thread::remove_capability_from_bounding_set(capability).is_err() {
            break;
        }
    }
    thread::set_capabilities(
        None,
        CapabilitySets {
            effective: kept,
            permitted: kept,
            inheritable: inherited,
        },
    )
    .and_then(|()| thread::set_no_new_privs(true))
    .step("drop capabilities")
}

/// A map of each id in `own` (the text of our own map) to itself, if `nobody` is among them.
fn whole_map(own: &str) -> Option<String> {
    let mut map = String::new();
    let mut has_nobody = false;
    for line in own.lines() {
        let mut numbers = line
            .split_whitespace()
            .map(|number| number.parse::<u64>().ok());
        let (first, count) = (numbers.next()??, numbers.nth(1)??);
        has_nobody |= (first..first + count).contains(&NOBODY.into());
        map += &format!("{first} {first} {count}\n");
    }
    has_nobody.then_some(map)
}

#[cfg(test)]
mod tests {
    use super::whole_map;

    #[test]
    fn root_changes_user_only_where_nobody_exists() {
        assert_eq!(
            whole_map("  0  0 4294967295\n").unwrap(),
            "0 0 4294967295\n"
        );
        assert_eq!(
            whole_map("0 1000 1\n1 100000 65536\n").unwrap(),
            "0 0 1\n1 1 65536\n"
        );
        assert_eq!(whole_map("0 1000 1\n"), None);
    }
}
