//! Why a level does not work here, and what to do about it.

use std::fs;
use std::path::Path;

use crate::wire::{KernelFeature, StepError};

/// Why this machine does not offer a level of isolation.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{cause}")]
pub struct Unavailable {
    pub(crate) cause: String,
    pub(crate) remedy: String,
}

/// The settings that are known to block user namespaces.
#[derive(Clone, Copy, Debug, Default)]
struct NamespaceSettings {
    apparmor_restricts: bool,
    unprivileged_disabled: bool,
    none_allowed: bool,
    container: bool,
    filtered: bool,
}

impl NamespaceSettings {
    fn inspect() -> Self {
        let is = |name: &str, value: &str| {
            fs::read_to_string(Path::new("/proc/sys").join(name))
                .is_ok_and(|text| text.trim() == value)
        };
        let ordinary = !rustix::process::geteuid().is_root();
        let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
        Self {
            apparmor_restricts: ordinary && is("kernel/apparmor_restrict_unprivileged_userns", "1"),
            unprivileged_disabled: ordinary && is("kernel/unprivileged_userns_clone", "0"),
            none_allowed: is("user/max_user_namespaces", "0"),
            container: ["/.dockerenv", "/run/.containerenv"]
                .iter()
                .any(|mark| Path::new(mark).exists()),
            filtered: status.lines().any(|line| line == "Seccomp:\t2"),
        }
    }

    /// The likely cause of a failure to set up namespaces, and its remedy.
    fn namespace_obstacle(self, errno: Option<i32>) -> (&'static str, &'static str) {
        if self.none_allowed {
            (
                "user namespaces are turned off by user.max_user_namespaces = 0",
                "run `sudo sysctl -w user.max_user_namespaces=15000`, and put that setting in /etc/sysctl.d to keep it",
            )
        } else if self.unprivileged_disabled {
            (
                "user namespaces are kept for root by kernel.unprivileged_userns_clone = 0",
                "run `sudo sysctl -w kernel.unprivileged_userns_clone=1`, and put that setting in /etc/sysctl.d to keep it",
            )
        } else if errno == Some(libc::ENOSPC) {
            (
                "the system's allowance of namespaces is used up",
                "raise the limits that `sysctl user` lists, as in `sudo sysctl -w user.max_net_namespaces=15000`",
            )
        } else if self.container {
            (
                "this container blocks user namespaces",
                "start it with `--security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined`",
            )
        } else if self.apparmor_restricts {
            (
                "AppArmor restricts user namespaces, as it does by default since Ubuntu 24.04",
                "allow them for this program alone: put `abi <abi/4.0>, profile judge \"{exe}\" flags=(unconfined) { userns, }` in \
                 /etc/apparmor.d/judge and run `sudo apparmor_parser -r /etc/apparmor.d/judge`; or for all programs: \
                 `sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0`",
            )
        } else if self.filtered {
            (
                "a seccomp filter around the judge blocks user namespaces",
                "lift it: `--security-opt seccomp=unconfined` for Docker, `RestrictNamespaces=no` for a systemd service",
            )
        } else {
            (
                "user namespaces do not work here",
                "run outside any chroot or other sandbox, on a kernel built with CONFIG_USER_NS",
            )
        }
    }
}

impl Unavailable {
    /// The step that would make the level work.
    pub fn remedy(&self) -> &str {
        &self.remedy
    }

    pub(crate) fn diagnose(feature: KernelFeature, failure: &StepError) -> Self {
        let (cause, remedy) = match feature {
            KernelFeature::Namespaces => {
                NamespaceSettings::inspect().namespace_obstacle(failure.errno)
            }
            KernelFeature::Landlock if failure.errno == Some(libc::EOPNOTSUPP) => (
                "Landlock is built into the kernel but turned off",
                "add `landlock` to the `lsm=` list on the kernel's command line, and restart",
            ),
            KernelFeature::Landlock => (
                "Landlock is missing or blocked",
                "use Linux 5.13 or later with CONFIG_SECURITY_LANDLOCK; in a container, Docker 23 or later",
            ),
            KernelFeature::Seccomp => (
                "seccomp filters are missing or blocked",
                "use a kernel built with CONFIG_SECCOMP_FILTER, and no emulator such as qemu-user or Rosetta",
            ),
        };
        let exe = std::env::current_exe().unwrap_or_else(|_| "/path/to/judge".into());
        Self {
            cause: format!("{cause} ({failure})"),
            remedy: remedy.replace("{exe}", &exe.to_string_lossy()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::NamespaceSettings;

    #[test]
    fn each_obstacle_has_its_own_remedy() {
        let plain = NamespaceSettings::default();
        let cases = [
            (
                NamespaceSettings {
                    apparmor_restricts: true,
                    ..plain
                },
                "apparmor_parser",
            ),
            (
                NamespaceSettings {
                    unprivileged_disabled: true,
                    ..plain
                },
                "unprivileged_userns_clone=1",
            ),
            (
                NamespaceSettings {
                    none_allowed: true,
                    container: true,
                    ..plain
                },
                "max_user_namespaces",
            ),
            (
                NamespaceSettings {
                    container: true,
                    apparmor_restricts: true,
                    ..plain
                },
                "systempaths=unconfined",
            ),
            (
                NamespaceSettings {
                    filtered: true,
                    ..plain
                },
                "RestrictNamespaces",
            ),
            (plain, "CONFIG_USER_NS"),
        ];
        for (machine, step) in cases {
            let (_, remedy) = machine.namespace_obstacle(Some(libc::EPERM));
            assert!(remedy.contains(step), "{machine:?}: {remedy}");
        }
    }
}
