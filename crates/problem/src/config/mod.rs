//! `judge.toml`, and what it shares with the other TOML files.

mod limits;
pub mod toml_file;
mod workspace;

pub use limits::{LimitSettings, Mebibytes, Seconds};
pub use workspace::Workspace;
pub(crate) use workspace::read_languages;
