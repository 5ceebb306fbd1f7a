//! Problems, checking, stress tests, suites and grading for judge (internal).
