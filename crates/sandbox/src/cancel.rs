//! The flag that stops every run in flight.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rustix::pipe::{PipeFlags, pipe_with};

/// Once it is raised, runs in flight are killed and new ones refused, with [`Error::Cancelled`].
///
/// [`Error::Cancelled`]: crate::Error::Cancelled
#[derive(Clone, Debug)]
pub struct Cancel(Arc<CancelFlag>);

/// The pipe gets a byte when the flag is set. Helpers poll it and never read it.
#[derive(Debug)]
struct CancelFlag {
    raised: AtomicBool,
    reader: OwnedFd,
    writer: OwnedFd,
}

impl Cancel {
    /// A flag that is not raised.
    pub fn new() -> io::Result<Self> {
        let (reader, writer) = pipe_with(PipeFlags::CLOEXEC | PipeFlags::NONBLOCK)?;
        Ok(Self(Arc::new(CancelFlag {
            raised: AtomicBool::new(false),
            reader,
            writer,
        })))
    }

    /// Stops every run that shares this flag.
    pub fn raise(&self) {
        if !self.0.raised.swap(true, Ordering::SeqCst) {
            // One byte always fits in an empty pipe whose other end is open.
            let _ = rustix::io::write(&self.0.writer, &[1]);
        }
    }

    /// Whether it has been raised.
    pub fn is_raised(&self) -> bool {
        self.0.raised.load(Ordering::SeqCst)
    }

    /// Readable once it is raised.
    pub(crate) fn descriptor(&self) -> BorrowedFd<'_> {
        self.0.reader.as_fd()
    }
}
