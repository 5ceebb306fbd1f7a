//! The format language, through the crate's public interface.

mod mistakes;
mod reading;
mod support;
