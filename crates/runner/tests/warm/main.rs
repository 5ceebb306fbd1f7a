//! Warm runs held against cold runs of the same jobs.

mod bundled;
mod faults;
mod pair;
mod tools;
