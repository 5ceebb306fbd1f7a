//! A problem setter's checks on a finished problem: is it sound, and how do its solutions compare?
//!
//! This crate is internal to `judge`: its items may change in any release.

pub mod compare;
pub mod verify;
