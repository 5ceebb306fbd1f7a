//! A layout's paths, resolved into the real files to show and the links that lead to them.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Component, Path, PathBuf};

use super::PROCESSORS;
use crate::wire::{NameStep, SetupRequest, StepError};

/// As many links as the kernel follows in one path.
const MOST_LINKS: u32 = 40;

/// Past this many of a program's own files, assume that one of them is private.
const MOST_INSPECTED: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Access {
    Toolchain,
    Read,
    Write,
}

#[derive(Debug, Default)]
pub(super) struct VisiblePaths {
    /// Paths with no links in them. A folder sorts before what it holds.
    pub shown: BTreeMap<PathBuf, Access>,
    /// Each link on the way to them, with its content.
    pub links: BTreeMap<PathBuf, PathBuf>,
    /// Folders that some path enters only to leave by `..`.
    pub passed: BTreeSet<PathBuf>,
}

impl VisiblePaths {
    pub(super) fn resolve(setup: &SetupRequest) -> Result<Self, StepError> {
        let mut view = Self::default();
        for path in setup.toolchain.iter().chain([&OsString::from(PROCESSORS)]) {
            // Layouts list every place where a toolchain may keep something.
            let _ = view.show(path.as_ref(), Access::Toolchain);
        }
        for (paths, access) in [(&setup.read, Access::Read), (&setup.write, Access::Write)] {
            for path in paths {
                view.show(path.as_ref(), access)
                    .step(format_args!("show {}", path.display()))?;
            }
        }
        Ok(view)
    }

    fn show(&mut self, path: &Path, access: Access) -> io::Result<()> {
        let real = self.follow(PathBuf::new(), path, &mut 0)?;
        if real.parent().is_some() {
            let granted = self.shown.entry(real).or_insert(access);
            *granted = access.max(*granted);
            Ok(())
        } else {
            Err(io::Error::other(
                "it is the root folder, which would hide nothing",
            ))
        }
    }

    fn follow(
        &mut self,
        mut real: PathBuf,
        path: &Path,
        followed: &mut u32,
    ) -> io::Result<PathBuf> {
        for component in path.components() {
            match component {
                Component::CurDir | Component::Prefix(_) => {}
                Component::RootDir => real = PathBuf::from("/"),
                Component::ParentDir => {
                    self.passed.insert(real.clone());
                    real.pop();
                }
                Component::Normal(name) => {
                    real.push(name);
                    match fs::read_link(&real) {
                        Ok(_) if *followed == MOST_LINKS => {
                            return Err(io::Error::from_raw_os_error(libc::ELOOP));
                        }
                        Ok(target) => {
                            *followed += 1;
                            self.links.insert(real.clone(), target.clone());
                            real.pop();
                            real = self.follow(real, &target, followed)?;
                        }
                        Err(error) if error.raw_os_error() == Some(libc::EINVAL) => {}
                        Err(error) => return Err(error),
                    }
                }
            }
        }
        Ok(real)
    }

    /// Whether another user than the judge's would be refused something that is shown.
    ///
    /// A toolchain is too large to walk, but is installed under one umask, so its top tells.
    pub(super) fn needs_owner_rights(&self) -> bool {
        let mut budget = MOST_INSPECTED;
        self.shown.iter().any(|(path, access)| match access {
            Access::Write => true,
            Access::Read => holds_private(path, &mut budget) || self.lies_in_private(path),
            Access::Toolchain => is_private(path) || self.lies_in_private(path),
        })
    }

    /// Folders above a path are made anew and open to all, unless they are shown themselves.
    fn lies_in_private(&self, path: &Path) -> bool {
        let is_shown = |folder: &&Path| {
            folder
                .ancestors()
                .any(|above| self.shown.contains_key(above))
        };
        path.ancestors()
            .skip(1)
            .take_while(is_shown)
            .any(is_private)
    }
}

fn is_private(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|metadata| {
        let (owner, others) = (metadata.mode() >> 6, metadata.mode());
        (owner | 0o4) & !others & 0o5 != 0
    })
}

fn holds_private(path: &Path, budget: &mut usize) -> bool {
    if *budget == 0 || is_private(path) {
        return true;
    }
    *budget -= 1;
    !path.is_symlink()
        && fs::read_dir(path).is_ok_and(|entries| {
            entries
                .flatten()
                .any(|entry| holds_private(&entry.path(), budget))
        })
}
