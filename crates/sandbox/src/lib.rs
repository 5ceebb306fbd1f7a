//! Isolation, limits and accounting for judge (internal).
