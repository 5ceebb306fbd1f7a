//! A limit on what a library may read of an archive's headers, which it holds in memory.

use std::cell::Cell;
use std::io::{self, Read, Seek, SeekFrom};

/// What is known of a stream that a library has taken.
#[derive(Default)]
pub(super) struct Meter {
    /// How many more bytes may be read, while there is a limit.
    left: Cell<Option<u64>>,
    has_ended: Cell<bool>,
}

impl Meter {
    pub(super) fn wrap<R>(&self, stream: R) -> Metered<'_, R> {
        Metered {
            stream,
            meter: self,
        }
    }

    /// Calls `read`, which fails if it takes more than `most` bytes of the stream.
    pub(super) fn within<T>(&self, most: u64, read: impl FnOnce() -> T) -> T {
        self.left.set(Some(most));
        let result = read();
        self.left.set(None);
        result
    }

    /// Whether a read has met the end of the stream.
    pub(super) fn has_ended(&self) -> bool {
        self.has_ended.get()
    }
}

pub(super) struct Metered<'a, R> {
    stream: R,
    meter: &'a Meter,
}

impl<R: Read> Read for Metered<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Meter { left, has_ended } = self.meter;
        if left.get() == Some(0) {
            return Err(io::Error::other("its headers are far too long"));
        }
        let mut room = (&mut self.stream).take(left.get().unwrap_or(u64::MAX));
        let length = room.read(buffer)?;
        left.set(left.get().map(|_| room.limit()));
        has_ended.set(length == 0 && !buffer.is_empty());
        Ok(length)
    }
}

impl<R: Seek> Seek for Metered<'_, R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.stream.seek(to)
    }

    fn stream_position(&mut self) -> io::Result<u64> {
        self.stream.stream_position()
    }
}
