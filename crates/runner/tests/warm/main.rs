//! Warm runs held against cold runs of the same jobs.

mod bundled;
mod faults;
mod idioms;
mod pair;
mod tools;
