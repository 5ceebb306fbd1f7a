//! Tests of the real binary, with real compilers. They are one target, so that it links once.

mod accounting;
mod checking;
mod configuration;
mod grading;
mod inputs;
mod interactive;
mod isolation;
mod packages;
mod starting;
mod stress;
mod suites;
mod support;
mod testing;
mod warm;
