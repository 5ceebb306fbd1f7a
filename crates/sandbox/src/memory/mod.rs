//! Bytes that the judge and a program can both reach: files that live in memory.

mod blob;
mod mapping;
mod shared;

use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};

use rustix::fs::{MemfdFlags, Mode, OFlags};
use rustix::io::Errno;

pub use blob::{Blob, BlobWriter};
pub use shared::SharedMemory;

/// An empty regular file in no folder, which programs can open again through /dev/fd.
///
/// Where the system has no files in memory it is a deleted temporary file, which cannot be sealed.
pub fn memory_file(name: &str) -> io::Result<File> {
    match rustix::fs::memfd_create(name, MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING) {
        Err(Errno::NOSYS) => tempfile::tempfile(),
        created => Ok(created?.into()),
    }
}

/// The same file with an offset and an access mode of its own, which `dup` would not give.
pub(crate) fn reopen(file: &File, access: OFlags) -> io::Result<OwnedFd> {
    let path = format!("/proc/self/fd/{}", file.as_raw_fd());
    Ok(rustix::fs::open(
        path,
        access | OFlags::CLOEXEC,
        Mode::empty(),
    )?)
}
