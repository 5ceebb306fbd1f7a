//! Sources are judged as people save them, with no editing.

mod course_builds;
mod drivers;
mod encodings;
mod folders;
mod leaks;
mod libraries;
mod saved;
mod standards;
