//! Measuring and emptying a tree of files.

use std::ffi::{CStr, CString};
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

use rustix::fs::{AtFlags, Dir, FileType, Mode, OFlags, Stat};
use rustix::io::Errno;

use crate::Bytes;

/// No program needs folders nested deeper, and each level costs a descriptor and a stack frame.
const MOST_DEPTH: u32 = 64;

/// What a folder holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct DiskUsage {
    pub bytes: Bytes,
    pub entries: u64,
}

impl DiskUsage {
    pub(super) fn of(folder: BorrowedFd<'_>) -> Self {
        let mut usage = Self::default();
        let whole = walk(folder, &mut |_, _, stat| {
            usage.entries += 1;
            usage.bytes = usage
                .bytes
                .saturating_add(Bytes::new(stat.st_blocks as u64 * 512));
        });
        if whole {
            usage
        } else {
            Self {
                entries: u64::MAX,
                ..usage
            }
        }
    }

    pub(super) fn since(self, before: Self) -> Self {
        Self {
            bytes: self.bytes.saturating_sub(before.bytes),
            entries: self.entries.saturating_sub(before.entries),
        }
    }
}

pub(super) fn open_folder(
    parent: impl AsFd,
    name: impl rustix::path::Arg,
) -> rustix::io::Result<OwnedFd> {
    rustix::fs::openat(
        parent,
        name,
        OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC,
        Mode::empty(),
    )
}

/// Opens a regular file to read, and nothing else: a FIFO in its place would block for ever.
pub(super) fn open_regular(
    parent: impl AsFd,
    name: impl rustix::path::Arg,
) -> Option<std::fs::File> {
    let flags = OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
    let file = std::fs::File::from(rustix::fs::openat(parent, name, flags, Mode::empty()).ok()?);
    file.metadata().ok()?.is_file().then_some(file)
}

pub(super) fn names(folder: BorrowedFd<'_>) -> impl Iterator<Item = CString> + use<> {
    let entries = Dir::read_from(folder)
        .into_iter()
        .flatten()
        .map_while(Result::ok);
    entries
        .map(|entry| entry.file_name().to_owned())
        .filter(|name| ![c".", c".."].contains(&name.as_c_str()))
}

type Visitor<'a> = dyn FnMut(BorrowedFd<'_>, &CStr, &Stat) + 'a;

/// Visits everything below a folder. Says whether it could, or the tree is too deep.
pub(super) fn walk(folder: BorrowedFd<'_>, visit: &mut Visitor<'_>) -> bool {
    fn descend(folder: BorrowedFd<'_>, depth: u32, visit: &mut Visitor<'_>) -> bool {
        depth <= MOST_DEPTH
            && names(folder).all(|name| {
                let Ok(stat) = rustix::fs::statat(folder, &name, AtFlags::SYMLINK_NOFOLLOW) else {
                    return true;
                };
                visit(folder, &name, &stat);
                FileType::from_raw_mode(stat.st_mode) != FileType::Directory
                    || open_folder(folder, &name)
                        .map_or(true, |child| descend(child.as_fd(), depth + 1, visit))
            })
    }
    descend(folder, 0, visit)
}

/// Removes all but the `kept` names. With `unlock`, folders closed to their owner are opened first.
///
/// Subfolders are moved to the top instead of being entered, so no depth can exhaust anything.
pub(super) fn empty(top: BorrowedFd<'_>, kept: &[CString], unlock: bool) -> io::Result<()> {
    let mut pending: Vec<_> = names(top).filter(|name| !kept.contains(name)).collect();
    let mut moved = 0u64;
    while let Some(name) = pending.pop() {
        if !remove_unless_folder(top, &name, unlock)? {
            let folder = open_folder(top, &name)?;
            for child in names(folder.as_fd()).collect::<Vec<_>>() {
                if !remove_unless_folder(folder.as_fd(), &child, unlock)? {
                    let unused = loop {
                        moved += 1;
                        let candidate = CString::new(format!(".moved-{moved}"))?;
                        if rustix::fs::statat(top, &candidate, AtFlags::SYMLINK_NOFOLLOW).is_err() {
                            break candidate;
                        }
                    };
                    rustix::fs::renameat(&folder, &child, top, &unused)?;
                    pending.push(unused);
                }
            }
            rustix::fs::unlinkat(top, &name, AtFlags::REMOVEDIR)?;
        }
    }
    Ok(())
}

/// Says whether the name is gone.
fn remove_unless_folder(parent: BorrowedFd<'_>, name: &CStr, unlock: bool) -> io::Result<bool> {
    match rustix::fs::unlinkat(parent, name, AtFlags::empty()) {
        Ok(()) | Err(Errno::NOENT) => Ok(true),
        Err(Errno::ISDIR) => {
            if unlock {
                rustix::fs::chmodat(parent, name, Mode::RWXU, AtFlags::empty())?;
            }
            Ok(false)
        }
        Err(errno) => Err(errno.into()),
    }
}
