//! The format language, through the crate's public interface.

mod editing;
mod enumerating;
mod mistakes;
mod reading;
mod shrinking;
mod support;
