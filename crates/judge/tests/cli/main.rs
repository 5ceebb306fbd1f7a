//! Tests of the real binary, with real compilers. They are one target, so that it links once.

mod checking;
mod configuration;
mod grading;
mod inputs;
mod stress;
mod suites;
mod support;
mod testing;
mod warm;
