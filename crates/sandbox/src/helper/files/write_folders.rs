//! The machine's folders in which a compiler leaves its work.

use std::ffi::{CStr, OsString};
use std::io::Read;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::path::PathBuf;

use rustix::fs::{CWD, FileType, Stat};

use super::walk::{DiskUsage, open_folder, open_regular, walk};
use crate::Bytes;
use crate::confine::filter::FilterToken;
use crate::confine::identity::UserMapping;

/// What must be done to the files before the judge has them.
pub(crate) enum FixUp {
    Nothing,
    /// They were made by another user, and become the judge's.
    Ownership(UserMapping),
    /// The linker's `chmod` was ignored, so executables are marked here.
    Modes,
}

pub(crate) struct WriteFolders {
    paths: Vec<PathBuf>,
    fix_up: FixUp,
    token: FilterToken,
    marked: Bytes,
}

impl WriteFolders {
    pub(crate) fn new(paths: &[OsString], fix_up: FixUp, token: FilterToken) -> Self {
        Self {
            paths: paths.iter().flat_map(std::fs::canonicalize).collect(),
            fix_up,
            token,
            marked: Bytes::default(),
        }
    }

    /// Notes the size from which [`Self::growth`] counts.
    pub(crate) fn mark(&mut self) {
        self.marked = self.size();
    }

    pub(crate) fn growth(&self) -> Bytes {
        self.size().saturating_sub(self.marked)
    }

    /// A file that this fails on has vanished, or will be reported by whoever tries to use it.
    pub(crate) fn fix_up_files(&self) {
        for folder in self.open() {
            match &self.fix_up {
                FixUp::Nothing => true,
                FixUp::Ownership(judge) => walk(folder.as_fd(), &mut |parent, name, stat| {
                    self.give(judge, parent, name, stat)
                }),
                FixUp::Modes => walk(folder.as_fd(), &mut |parent, name, stat| {
                    self.mark_executable(parent, name, stat)
                }),
            };
        }
    }

    fn give(&self, judge: &UserMapping, parent: BorrowedFd<'_>, name: &CStr, stat: &Stat) {
        if stat.st_uid == judge.inside().0.as_raw() {
            let (user, group) = (judge.user.as_raw().into(), judge.group.as_raw().into());
            let arguments = [
                parent.as_raw_fd().into(),
                name.as_ptr() as _,
                user,
                group,
                libc::AT_SYMLINK_NOFOLLOW.into(),
            ];
            // SAFETY: the name outlives the call.
            let _ = unsafe { self.token.call(libc::SYS_fchownat, arguments) };
        }
    }

    fn mark_executable(&self, parent: BorrowedFd<'_>, name: &CStr, stat: &Stat) {
        let mut start = [0; 4];
        if FileType::from_raw_mode(stat.st_mode) == FileType::RegularFile
            && stat.st_mode & 0o100 == 0
            && let Some(mut file) = open_regular(parent, name)
            && file.read_exact(&mut start).is_ok()
            && (start == *b"\x7fELF" || start.starts_with(b"#!"))
        {
            // SAFETY: the call takes no pointer.
            let _ = unsafe {
                self.token
                    .call(libc::SYS_fchmod, [file.as_raw_fd().into(), 0o755, 0, 0, 0])
            };
        }
    }

    /// An entry counts as a block at least, so that a flood of empty files is bounded too.
    fn size(&self) -> Bytes {
        let size = |DiskUsage { bytes, entries }| bytes.max(Bytes::kib(entries.saturating_mul(4)));
        self.open()
            .map(|folder| size(DiskUsage::of(folder.as_fd())))
            .fold(Bytes::default(), Bytes::saturating_add)
    }

    fn open(&self) -> impl Iterator<Item = OwnedFd> {
        self.paths.iter().flat_map(|path| open_folder(CWD, path))
    }
}
