//! The descriptors by which a program's streams and files go in and come back.

use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;

use rustix::fs::{FileType, Mode, OFlags};

use crate::command::scratch_name;
use crate::memory::{memory_file, reopen};
use crate::wire::ScratchFiles;
use crate::{Blob, Error};

/// The file that captures a stream, unless one was `given`, and the program's descriptor.
pub(crate) fn output(
    given: Option<OwnedFd>,
    access: OFlags,
) -> io::Result<(Option<File>, OwnedFd)> {
    if let Some(given) = given {
        return Ok((None, share(given)?));
    }
    let file = memory_file("output")?;
    // Appending keeps the order of what goes through the descriptor and through /dev/stdout.
    let theirs = reopen(&file, access | OFlags::APPEND).or_else(|_| {
        rustix::fs::fcntl_setfl(&file, OFlags::APPEND)?;
        file.try_clone().map(OwnedFd::from)
    })?;
    if access == OFlags::WRONLY {
        rustix::fs::fchmod(&file, Mode::WUSR | Mode::WGRP | Mode::WOTH)?;
    }
    Ok((Some(file), theirs))
}

/// Lets a program that runs as another user open its pipe again as /dev/stdin or /dev/stdout.
pub(crate) fn share(stream: OwnedFd) -> io::Result<OwnedFd> {
    const PIPEFS_MAGIC: rustix::fs::FsWord = 0x5049_5045;
    let is_pipe = FileType::from_raw_mode(rustix::fs::fstat(&stream)?.st_mode) == FileType::Fifo;
    if is_pipe && rustix::fs::fstatfs(&stream)?.f_type == PIPEFS_MAGIC {
        // A pipe of somebody else's stays as it is, and still works through the descriptor.
        let _ = rustix::fs::fchmod(&stream, Mode::from_raw_mode(0o666));
    }
    Ok(stream)
}

pub(crate) fn scratch_files(
    files: &[(String, Blob)],
    collect: &[String],
) -> Result<ScratchFiles, Error> {
    Ok(ScratchFiles {
        folder: None,
        files: files
            .iter()
            .map(|(name, _)| scratch_name(name))
            .collect::<Result<_, _>>()?,
        collect: collect
            .iter()
            .map(|name| scratch_name(name))
            .collect::<Result<_, _>>()?,
    })
}

pub(crate) fn descriptors_of(files: &[(String, Blob)]) -> Result<Vec<OwnedFd>, Error> {
    let descriptors = files.iter().map(|(_, blob)| blob.descriptor());
    descriptors
        .collect::<io::Result<_>>()
        .map_err(Error::io("prepare a program's files"))
}

pub(crate) fn empty_files(count: usize) -> Result<Vec<File>, Error> {
    (0..count)
        .map(|_| memory_file("output"))
        .collect::<io::Result<_>>()
        .map_err(Error::io("prepare a program's files"))
}

pub(crate) fn blobs_of(files: Vec<File>, found: &[bool]) -> Result<Vec<Option<Blob>>, Error> {
    let read =
        |(file, &found): (File, &bool)| found.then(|| Blob::from_file(file, u64::MAX)).transpose();
    files
        .into_iter()
        .zip(found)
        .map(read)
        .collect::<io::Result<_>>()
        .map_err(Error::io("read a program's files"))
}

pub(crate) fn unpack(
    packed: Option<File>,
    listing: Vec<(String, usize)>,
) -> Result<Vec<(String, Blob)>, Error> {
    let packed = packed.map_or(Ok(Blob::default()), |file| Blob::from_file(file, u64::MAX));
    let packed = packed.map_err(Error::io("read a program's files"))?;
    let mut rest = &packed[..];
    let next = |(name, size)| (name, Blob::from(rest.split_off(..size).unwrap_or_default()));
    let mut files: Vec<(String, Blob)> = listing.into_iter().map(next).collect();
    files.sort_by(|one, other| one.0.cmp(&other.0));
    Ok(files)
}
