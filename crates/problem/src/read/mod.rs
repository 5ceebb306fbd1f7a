//! Reads a problem from a folder, an archive or another system's package.

mod abbreviation;
mod build;
mod folder;
mod function;
mod group;
mod icpc;
mod listed_files;
mod listed_tests;
mod locate;
mod manifest;
mod package;
mod package_folder;
mod pasted;
mod polygon;
mod position;
mod statement;
mod unpack;

pub use folder::is_file_name;
pub use function::function_name;
pub use icpc::TIME_LIMIT_FILE;
