//! Immutable bytes that are cheap to clone and to hand to a program.

use std::fmt;
use std::fs::File;
use std::io::{self, Seek, Write};
use std::ops::Deref;
use std::os::fd::OwnedFd;
use std::os::unix::fs::FileExt;
use std::sync::Arc;

use rustix::fs::{OFlags, SealFlags};
use rustix::mm::{MapFlags, ProtFlags};

use super::mapping::Mapping;
use super::{memory_file, reopen};

/// From this size a blob is a file. Each file costs a descriptor, so small blobs stay on the heap.
const LARGE: usize = 1 << 20;

/// Immutable bytes. A large blob is a sealed, mapped file that programs read without a copy.
#[derive(Clone, Default)]
pub struct Blob(Option<Arc<Storage>>);

enum Storage {
    Heap(Vec<u8>),
    Sealed(File, Mapping),
}

impl Blob {
    /// A regular file with these bytes, at offset 0, that nobody can change.
    pub fn descriptor(&self) -> io::Result<OwnedFd> {
        if let Some(Storage::Sealed(file, _)) = self.0.as_deref()
            && let Ok(descriptor) = reopen(file, OFlags::RDONLY)
        {
            return Ok(descriptor);
        }
        let mut file = memory_file("blob")?;
        file.write_all(self)?;
        // A file that cannot be sealed is still a copy that nobody else reads.
        let _ = seal(&file);
        // Before Linux 6.7 a sealed file can be mapped shared only through a read-only descriptor.
        reopen(&file, OFlags::RDONLY).or_else(|_| file.rewind().map(|()| file.into()))
    }

    /// The first `most` bytes of a memory file that its writers are done with.
    pub(crate) fn from_file(file: File, most: u64) -> io::Result<Self> {
        let size = file.metadata()?.len();
        let len = usize::try_from(size.min(most)).map_err(io::Error::other)?;
        let trimmed = size <= most || file.set_len(most).is_ok();
        // The size is read again after sealing, because only then can it no longer shrink.
        if len >= LARGE && trimmed && seal(&file).is_ok() && file.metadata()?.len() == len as u64 {
            let mapping = Mapping::new(&file, len, ProtFlags::READ, MapFlags::PRIVATE)?;
            return Ok(Self(Some(Arc::new(Storage::Sealed(file, mapping)))));
        }
        let mut bytes = vec![0; len];
        file.read_exact_at(&mut bytes, 0)?;
        Ok(Self::on_heap(bytes))
    }

    fn on_heap(bytes: Vec<u8>) -> Self {
        Self((!bytes.is_empty()).then(|| Arc::new(Storage::Heap(bytes))))
    }

    /// `None` when the bytes are better kept on the heap, or no file can be had.
    fn in_file(bytes: &[u8]) -> Option<Self> {
        if bytes.len() < LARGE {
            return None;
        }
        let mut file = memory_file("blob").ok()?;
        file.write_all(bytes).ok()?;
        Self::from_file(file, u64::MAX).ok()
    }
}

fn seal(file: &File) -> io::Result<()> {
    let seals = SealFlags::WRITE | SealFlags::GROW | SealFlags::SHRINK | SealFlags::SEAL;
    Ok(rustix::fs::fcntl_add_seals(file, seals)?)
}

impl Deref for Blob {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self.0.as_deref() {
            None => &[],
            Some(Storage::Heap(bytes)) => bytes,
            // SAFETY: the mapping is readable, lives as long as `self`, and lies within a file
            // that is sealed against writing and shrinking.
            Some(Storage::Sealed(_, mapping)) => unsafe {
                std::slice::from_raw_parts(mapping.start(), mapping.len())
            },
        }
    }
}

impl AsRef<[u8]> for Blob {
    fn as_ref(&self) -> &[u8] {
        self
    }
}

impl From<Vec<u8>> for Blob {
    fn from(bytes: Vec<u8>) -> Self {
        Self::in_file(&bytes).unwrap_or_else(|| Self::on_heap(bytes))
    }
}

impl From<&[u8]> for Blob {
    fn from(bytes: &[u8]) -> Self {
        Self::in_file(bytes).unwrap_or_else(|| Self::on_heap(bytes.to_vec()))
    }
}

impl PartialEq for Blob {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl Eq for Blob {}

impl fmt::Debug for Blob {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let start = &self[..self.len().min(400)];
        write!(
            f,
            "Blob({} bytes: \"{}\")",
            self.len(),
            start.escape_ascii()
        )
    }
}

/// Builds a [`Blob`] piece by piece, holding a large one only once.
#[derive(Debug, Default)]
pub struct BlobWriter {
    buffer: Vec<u8>,
    file: Option<File>,
}

impl BlobWriter {
    /// An empty writer.
    pub fn new() -> Self {
        Self::default()
    }

    /// Everything that was written.
    pub fn finish(self) -> io::Result<Blob> {
        match self.file {
            None => Ok(Blob::on_heap(self.buffer)),
            Some(mut file) => {
                file.write_all(&self.buffer)?;
                Blob::from_file(file, u64::MAX)
            }
        }
    }
}

impl Write for BlobWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.buffer.len() + bytes.len() < LARGE {
            self.buffer.extend_from_slice(bytes);
        } else {
            let file = match &mut self.file {
                Some(file) => file,
                None => self.file.insert(memory_file("blob")?),
            };
            file.write_all(&self.buffer)?;
            self.buffer.clear();
            file.write_all(bytes)?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use super::*;

    #[test]
    fn bytes_survive_every_route_at_every_size() {
        for len in [0, 1, LARGE - 1, LARGE, 3 * LARGE + 7] {
            let bytes: Vec<u8> = (0..len).map(|i| (i % 251) as u8).collect();
            let mut writer = BlobWriter::new();
            bytes
                .chunks(70_001)
                .for_each(|chunk| writer.write_all(chunk).unwrap());
            for blob in [
                writer.finish().unwrap(),
                Blob::from(&bytes[..]),
                Blob::from(bytes.clone()),
            ] {
                assert!(*blob == *bytes);
                for _ in 0..2 {
                    let mut file = File::from(blob.descriptor().unwrap());
                    let mut read = Vec::new();
                    file.read_to_end(&mut read).unwrap();
                    assert!(read == bytes);
                    let mut reopened = File::from(reopen(&file, OFlags::WRONLY).unwrap());
                    assert!(reopened.write_all(b"x").is_err());
                }
            }
        }
    }
}
