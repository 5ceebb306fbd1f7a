//! What is particular to Java and Kotlin: the main class, and ways around the JVM's slow start.

mod class_file;
mod server;
mod sharing;

pub(super) use class_file::main_class;
pub(crate) use server::Compilers;
pub(crate) use sharing::ARCHIVE;
pub(super) use sharing::archive;
