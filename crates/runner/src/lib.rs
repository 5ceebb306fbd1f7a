//! Languages, builds and runs for judge (internal).
