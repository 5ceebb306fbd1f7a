//! The switch that stops every run in flight.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use rustix::pipe::{PipeFlags, pipe_with};

/// While raised, runs in flight are killed and new ones refused, with [`Error::Cancelled`].
///
/// [`Error::Cancelled`]: crate::Error::Cancelled
#[derive(Clone, Debug)]
pub struct Cancel(Arc<Switch>);

/// The pipe holds a byte exactly while the flag is set. Helpers poll it and never read it.
#[derive(Debug)]
struct Switch {
    raised: AtomicBool,
    changing: Mutex<()>,
    reader: OwnedFd,
    writer: OwnedFd,
}

impl Cancel {
    /// A switch that is not raised.
    pub fn new() -> io::Result<Self> {
        let (reader, writer) = pipe_with(PipeFlags::CLOEXEC | PipeFlags::NONBLOCK)?;
        Ok(Self(Arc::new(Switch {
            raised: AtomicBool::new(false),
            changing: Mutex::new(()),
            reader,
            writer,
        })))
    }

    /// Stops every run that shares this switch.
    pub fn raise(&self) {
        let _changing = self
            .0
            .changing
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        if !self.0.raised.swap(true, Ordering::SeqCst) {
            // One byte always fits in an empty pipe whose other end is open.
            let _ = rustix::io::write(&self.0.writer, &[1]);
        }
    }

    /// Lets new runs start.
    pub fn clear(&self) {
        let _changing = self
            .0
            .changing
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        if self.is_raised() {
            let _ = rustix::io::read(&self.0.reader, &mut [0]);
            self.0.raised.store(false, Ordering::SeqCst);
        }
    }

    /// Whether it is raised now.
    pub fn is_raised(&self) -> bool {
        self.0.raised.load(Ordering::SeqCst)
    }

    /// Readable exactly while raised.
    pub(crate) fn descriptor(&self) -> BorrowedFd<'_> {
        self.0.reader.as_fd()
    }
}
