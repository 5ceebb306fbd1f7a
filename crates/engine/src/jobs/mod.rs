//! What users ask for, a folder or a file for each job.

pub mod harden;
pub mod inputs;
pub mod prepare;
pub mod single;
pub mod slowest;
pub mod stress;
pub mod suite;
