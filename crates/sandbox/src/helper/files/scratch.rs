//! The working folder: emptied and filled before a run, measured during it, read after it.

use std::ffi::{CString, OsStr};
use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use rustix::fs::{CWD, Mode, OFlags};
use rustix::io::Errno;

use super::walk::{DiskUsage, empty, names, open_folder, open_regular};
use crate::confine::mounts::TEMPORARY;
use crate::helper::meter::has_proc;
use crate::wire::ScratchFiles;
use crate::{Bytes, Isolation};

/// Files are real copies, which every library accepts, while they are small.
const LARGEST_COPY: u64 = 1 << 20;
const ALL_COPIES: u64 = 8 << 20;
/// A collected folder is not followed below a path of this many bytes.
const LONGEST_PATH: usize = 1024;

pub(crate) struct Scratch {
    path: PathBuf,
    backing: Backing,
    /// The most that a program may add.
    limit: Bytes,
    /// What it held when it was last filled.
    initial: DiskUsage,
}

enum Backing {
    /// A file system of its own. It holds /tmp as well, where `kept` are the layout's names,
    /// unless the layout shows the machine's /tmp itself.
    Mounted {
        kept: Option<Vec<CString>>,
        bare: DiskUsage,
    },
    /// A folder of the machine's. If it is not `guarded`, programs can lock or remove it.
    Folder { device: u64, guarded: bool },
}

impl Scratch {
    pub(crate) fn new(path: &Path, isolation: Isolation, limit: Bytes) -> io::Result<Self> {
        let backing = match isolation {
            Isolation::Full => Backing::Mounted {
                kept: match fs::metadata(TEMPORARY)?.dev() == path.metadata()?.dev() {
                    true => Some(names(open_folder(CWD, TEMPORARY)?.as_fd()).collect()),
                    false => None,
                },
                bare: in_use(path)?,
            },
            _ => Backing::Folder {
                device: path.metadata()?.dev(),
                guarded: isolation == Isolation::Basic,
            },
        };
        Ok(Self {
            path: path.to_owned(),
            limit,
            backing,
            initial: DiskUsage::default(),
        })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// Its device, if [`Self::growth`] cannot see files that are deleted but still open.
    pub(crate) fn device(&self) -> Option<u64> {
        match self.backing {
            Backing::Mounted { .. } => None,
            Backing::Folder { device, .. } => Some(device),
        }
    }

    /// What the program has added.
    pub(crate) fn growth(&self) -> DiskUsage {
        self.usage().since(self.initial)
    }

    /// Empties the folder and puts in `files`. Given the descriptors that a program is
    /// about to inherit, it adds large files to those and links to them.
    pub(crate) fn reset(
        &mut self,
        wanted: &ScratchFiles,
        files: Vec<OwnedFd>,
        mut inherited: Option<&mut Vec<OwnedFd>>,
    ) -> io::Result<()> {
        self.initial = self.clear()?;
        if wanted.files.is_empty() && wanted.collect.is_empty() && wanted.folder.is_none() {
            return Ok(());
        }
        let mut copied = 0;
        for (name, file) in wanted.files.iter().zip(files) {
            if name.ends_with('/') {
                self.descend(name.as_ref(), true)?;
                continue;
            }
            let mut file = File::from(file);
            let size = file.metadata()?.len();
            // A file of the collected folder must be there to change, and to collect again.
            let comes_back = wanted
                .folder
                .as_ref()
                .is_some_and(|folder| Path::new(name).starts_with(folder));
            let is_linked = !comes_back && (size >= LARGEST_COPY || copied + size > ALL_COPIES);
            let (folder, name) = self.folder_of(name, true)?;
            match inherited.as_mut().filter(|_| is_linked && has_proc()) {
                Some(inherited) => {
                    rustix::fs::symlinkat(
                        format!("/proc/self/fd/{}", inherited.len()),
                        &folder,
                        name,
                    )?;
                    inherited.push(file.into());
                }
                None => {
                    let flags = OFlags::WRONLY | OFlags::CREATE | OFlags::EXCL | OFlags::CLOEXEC;
                    let copy =
                        rustix::fs::openat(&folder, name, flags, Mode::from_raw_mode(0o644))?;
                    copied += io::copy(&mut file, &mut File::from(copy))?;
                }
            }
        }
        for name in &wanted.collect {
            self.folder_of(name, true)?;
        }
        if let Some(folder) = &wanted.folder {
            self.descend(folder.as_ref(), true)?;
        }
        self.initial = self.usage();
        Ok(())
    }

    /// Copies each named file that exists into its target. Says which did.
    pub(crate) fn collect(&self, names: &[String], targets: Vec<OwnedFd>) -> io::Result<Vec<bool>> {
        let copy = |(name, target): (&String, OwnedFd)| match self
            .folder_of(name, false)
            .ok()
            .and_then(|(folder, name)| open_regular(folder, name))
        {
            Some(mut file) => io::copy(&mut file, &mut File::from(target)).map(|_| true),
            None => Ok(false),
        };
        names.iter().zip(targets).map(copy).collect()
    }

    /// Copies the regular files below a folder into `target`, end to end. Gives their names and
    /// sizes, and the names of the subfolders, which end with `/`.
    pub(crate) fn pack(&self, top: &str, target: OwnedFd) -> io::Result<Vec<(String, usize)>> {
        let mut target = File::from(target);
        let (mut listing, mut pending) = (Vec::new(), vec![String::new()]);
        while let Some(below) = pending.pop() {
            let Ok(folder) = self.descend(&Path::new(top).join(&below), false) else {
                continue;
            };
            for name in names(folder.as_fd()).flat_map(CString::into_string) {
                if let Some(file) = open_regular(&folder, &name) {
                    // Sparse files and hard links can add up to far more than the folder may hold.
                    let room = self
                        .limit
                        .saturating_add(self.initial.bytes)
                        .saturating_sub(Bytes::new(target.stream_position()?));
                    let size = io::copy(&mut file.take(room.get()), &mut target)?;
                    listing.push((format!("{below}{name}"), size as usize));
                } else if below.len() < LONGEST_PATH && open_folder(&folder, &name).is_ok() {
                    pending.push(format!("{below}{name}/"));
                    listing.push((format!("{below}{name}/"), 0));
                }
            }
        }
        Ok(listing)
    }

    /// Gives its usage once it is empty.
    fn clear(&self) -> io::Result<DiskUsage> {
        match &self.backing {
            Backing::Mounted { kept, bare } => {
                if in_use(&self.path)? != *bare {
                    empty(open_folder(CWD, &self.path)?.as_fd(), &[], false)?;
                    if let Some(kept) = kept {
                        empty(open_folder(CWD, TEMPORARY)?.as_fd(), kept, false)?;
                    }
                }
                Ok(*bare)
            }
            &Backing::Folder { guarded, .. } => {
                if !guarded {
                    restore(&self.path)?;
                }
                empty(open_folder(CWD, &self.path)?.as_fd(), &[], !guarded)?;
                Ok(DiskUsage::default())
            }
        }
    }

    fn usage(&self) -> DiskUsage {
        match self.backing {
            Backing::Mounted { .. } => in_use(&self.path).unwrap_or_default(),
            Backing::Folder { .. } => open_folder(CWD, &self.path)
                .map(|top| DiskUsage::of(top.as_fd()))
                .unwrap_or_default(),
        }
    }

    /// The folder that holds a relative name, and the name's last part.
    fn folder_of<'n>(&self, name: &'n str, create: bool) -> io::Result<(OwnedFd, &'n OsStr)> {
        let path = Path::new(name);
        let (folder, last) = path
            .parent()
            .zip(path.file_name())
            .ok_or(io::ErrorKind::InvalidInput)?;
        Ok((self.descend(folder, create)?, last))
    }

    fn descend(&self, path: &Path, create: bool) -> io::Result<OwnedFd> {
        let mut folder = open_folder(CWD, &self.path)?;
        for part in path {
            if create {
                match rustix::fs::mkdirat(&folder, part, Mode::from_raw_mode(0o755)) {
                    Ok(()) | Err(Errno::EXIST) => {}
                    Err(errno) => return Err(errno.into()),
                }
            }
            folder = open_folder(&folder, part)?;
        }
        Ok(folder)
    }
}

/// Removes a scratch folder of the machine's, once its programs have gone.
pub(crate) fn remove_scratch(path: &Path) {
    // Nobody is left to tell of a failure.
    let _ = restore(path)
        .and_then(|()| empty(open_folder(CWD, path)?.as_fd(), &[], true))
        .and_then(|()| fs::remove_dir(path));
}

fn restore(path: &Path) -> io::Result<()> {
    match fs::create_dir(path) {
        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => Err(error),
        _ => fs::set_permissions(path, fs::Permissions::from_mode(0o700)),
    }
}

/// What a whole file system holds.
fn in_use(path: &Path) -> io::Result<DiskUsage> {
    let system = rustix::fs::statfs(path)?;
    Ok(DiskUsage {
        bytes: Bytes::new((system.f_blocks - system.f_bfree) * system.f_bsize as u64),
        entries: system.f_files - system.f_ffree,
    })
}
