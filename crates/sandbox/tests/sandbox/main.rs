//! The sandbox through its own interface. Misbehaving submissions are tried through the binary.

mod families;
mod interface;
mod support;
