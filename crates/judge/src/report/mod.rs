//! What the user sees: text on a terminal, or JSON. Only this module prints.

pub(crate) mod class;
pub(crate) mod compare;
mod console;
mod diff;
mod escape;
pub(crate) mod failure;
pub(crate) mod harden;
mod inspection;
mod invocation;
pub(crate) mod json;
mod location;
mod mistake;
pub(crate) mod plot;
mod progress;
pub(crate) mod stress;
pub(crate) mod style;
pub(crate) mod submission;
pub(crate) mod suite;
mod table;
pub(crate) mod verify;
pub(crate) mod words;

pub(crate) use console::Console;
pub(crate) use escape::{block, inline, inline_path, markup};
pub(crate) use invocation::Invocation;
pub(crate) use location::Location;
pub(crate) use table::{Align, Table};
