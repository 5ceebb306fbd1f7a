//! Messages and descriptors over a Unix socket.

use std::io::{self, IoSlice, IoSliceMut, Read};
use std::mem::MaybeUninit;
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;

use rustix::io::{Errno, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, ReturnFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// The kernel's limit on the descriptors that come with one message.
pub(crate) const MOST_DESCRIPTORS: usize = 253;

const CONTROL: usize = rustix::cmsg_space!(ScmRights(MOST_DESCRIPTORS));
const HEADER: usize = size_of::<usize>();

/// One end of the socket. A message is its length, then its content.
#[derive(Debug)]
pub(crate) struct MessageSocket {
    socket: UnixStream,
}

impl MessageSocket {
    pub(crate) fn new(socket: UnixStream) -> Self {
        Self { socket }
    }

    pub(crate) fn send(
        &self,
        message: &impl Serialize,
        descriptors: &[BorrowedFd<'_>],
    ) -> io::Result<()> {
        let mut frame = postcard::to_extend(message, vec![0; HEADER]).map_err(io::Error::other)?;
        let len = frame.len() - HEADER;
        frame[..HEADER].copy_from_slice(&len.to_ne_bytes());

        let mut sent = 0;
        // The helper's own filter refuses `sendmsg`, so it is used only where it is needed.
        if !descriptors.is_empty() {
            let mut space = [MaybeUninit::uninit(); CONTROL];
            let mut control = SendAncillaryBuffer::new(&mut space);
            if !control.push(SendAncillaryMessage::ScmRights(descriptors)) {
                return Err(Errno::MFILE.into());
            }
            let content = [IoSlice::new(&frame)];
            sent = retry_on_intr(|| {
                rustix::net::sendmsg(&self.socket, &content, &mut control, SendFlags::NOSIGNAL)
            })?;
        }
        while sent < frame.len() {
            sent += retry_on_intr(|| {
                rustix::net::send(&self.socket, &frame[sent..], SendFlags::NOSIGNAL)
            })?;
        }
        Ok(())
    }

    /// Waits for a message. A closed socket is `UnexpectedEof`.
    pub(crate) fn receive<T: DeserializeOwned>(&self) -> io::Result<(T, Vec<OwnedFd>)> {
        let mut header = [0; HEADER];
        let mut space = [MaybeUninit::uninit(); CONTROL];
        let mut control = RecvAncillaryBuffer::new(&mut space);
        let received = retry_on_intr(|| {
            let content = &mut [IoSliceMut::new(&mut header)];
            rustix::net::recvmsg(&self.socket, content, &mut control, RecvFlags::CMSG_CLOEXEC)
        })?;
        let mut descriptors = Vec::new();
        for message in control.drain() {
            if let RecvAncillaryMessage::ScmRights(rights) = message {
                descriptors.extend(rights);
            }
        }
        if received.flags.contains(ReturnFlags::CTRUNC) {
            return Err(Errno::MFILE.into());
        }
        (&self.socket).read_exact(&mut header[received.bytes..])?;
        let mut content = vec![0; usize::from_ne_bytes(header)];
        (&self.socket).read_exact(&mut content)?;
        Ok((
            postcard::from_bytes(&content).map_err(io::Error::other)?,
            descriptors,
        ))
    }

    /// Ends the conversation even if a copy of the descriptor is open elsewhere.
    pub(crate) fn close(&self) {
        let _ = self.socket.shutdown(Shutdown::Both);
    }
}

impl AsFd for MessageSocket {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }
}
