//! The format language, through the crate's public interface.

mod arguments;
mod cookbook;
mod editing;
mod enumerating;
mod forms;
mod interrupting;
mod mistakes;
mod properties;
mod random_format;
mod reading;
mod restarting;
mod sampling;
mod searching;
mod shrinking;
mod support;
