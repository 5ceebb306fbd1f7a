//! The format language, through the crate's public interface.

mod editing;
mod enumerating;
mod mistakes;
mod properties;
mod random_format;
mod reading;
mod shrinking;
mod support;
