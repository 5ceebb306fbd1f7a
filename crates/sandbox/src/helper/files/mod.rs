//! The folders that programs write in.
//!
//! Their content is hostile and may change at any moment, so everything here goes by descriptors,
//! one name at a time, and never follows a link.

mod scratch;
mod walk;
mod write_folders;

pub(super) use scratch::{Scratch, remove_scratch};
pub(super) use walk::DiskUsage;
pub(super) use write_folders::{FixUp, WriteFolders};
