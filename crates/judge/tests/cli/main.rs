//! Tests of the real binary, with real compilers. They are one target, so that it links once.

mod accounting;
mod cache;
mod checking;
mod comparing;
mod configuration;
mod formats;
mod grading;
mod hardening;
mod inputs;
mod interactive;
mod isolation;
mod languages;
mod manual;
mod packages;
mod released;
mod released_suites;
mod setting;
mod shrinking;
mod sources;
mod starting;
mod stress;
mod suites;
mod support;
mod testing;
mod verifying;
mod warm;
