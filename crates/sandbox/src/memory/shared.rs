//! Memory that the judge and a running program both read and write.

use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::fs::FileExt;
use std::sync::atomic::AtomicU64;

use rustix::fs::SealFlags;
use rustix::mm::{MapFlags, ProtFlags};

use super::mapping::Mapping;
use super::memory_file;

/// A zeroed region of fixed size. Pages cost nothing until they are touched.
///
/// The program may change it at any moment, so the judge only ever gets copies and atomic words.
#[derive(Debug)]
pub struct SharedMemory {
    file: File,
    mapping: Mapping,
}

impl SharedMemory {
    /// A region of `size` bytes, which must not be zero.
    pub fn new(size: usize) -> io::Result<Self> {
        let file = memory_file("shared")?;
        file.set_len(size as u64)?;
        rustix::fs::fcntl_add_seals(&file, SealFlags::GROW | SealFlags::SHRINK | SealFlags::SEAL)?;
        let mapping = Mapping::new(
            &file,
            size,
            ProtFlags::READ | ProtFlags::WRITE,
            MapFlags::SHARED,
        )?;
        Ok(Self { file, mapping })
    }

    /// Its size in bytes.
    #[expect(clippy::len_without_is_empty, reason = "a region is never empty")]
    pub fn len(&self) -> usize {
        self.mapping.len()
    }

    /// A descriptor for a program to map.
    pub fn descriptor(&self) -> io::Result<OwnedFd> {
        Ok(self.file.try_clone()?.into())
    }

    /// Copies bytes in. `None` if they do not fit.
    pub fn write(&self, offset: usize, bytes: &[u8]) -> Option<()> {
        self.holds(offset, bytes.len())?;
        // The kernel does the copying, so a concurrent writer is no data race in this process.
        self.file.write_all_at(bytes, offset as u64).ok()
    }

    /// Copies bytes out. `None` if the range is not inside the region.
    pub fn read(&self, offset: usize, len: usize) -> Option<Vec<u8>> {
        self.holds(offset, len)?;
        let mut bytes = vec![0; len];
        self.file.read_exact_at(&mut bytes, offset as u64).ok()?;
        Some(bytes)
    }

    /// The word at `offset`. `None` unless that is a multiple of 8 inside the region.
    pub fn word(&self, offset: usize) -> Option<&AtomicU64> {
        self.holds(offset, size_of::<u64>())?;
        offset.is_multiple_of(size_of::<u64>()).then(|| {
            // SAFETY: the word is aligned and inside a writable mapping that lives as long as
            // `self`, of a file that cannot shrink. This process reaches it only through atomics.
            unsafe { AtomicU64::from_ptr(self.mapping.start().add(offset).cast()) }
        })
    }

    fn holds(&self, offset: usize, len: usize) -> Option<()> {
        (offset.checked_add(len)? <= self.len()).then_some(())
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::Ordering;

    use super::*;

    #[test]
    fn copies_and_words_agree_and_stay_in_range() {
        let shared = SharedMemory::new(8192).unwrap();
        shared.write(8184, &7u64.to_ne_bytes()).unwrap();
        assert_eq!(shared.word(8184).unwrap().swap(9, Ordering::SeqCst), 7);
        assert_eq!(shared.read(8184, 8).unwrap(), 9u64.to_ne_bytes());

        assert!(shared.write(8185, &[0; 8]).is_none());
        assert!(shared.read(1, usize::MAX).is_none());
        assert!(shared.word(4).is_none() && shared.word(8192).is_none());
        assert!(File::from(shared.descriptor().unwrap()).set_len(0).is_err());
    }
}
