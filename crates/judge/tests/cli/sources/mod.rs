//! Sources are judged as people save them, with no editing.

mod drivers;
mod encodings;
mod folders;
mod libraries;
mod saved;
mod standards;
