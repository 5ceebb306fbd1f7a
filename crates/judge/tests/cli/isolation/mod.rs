//! The sandbox, through the binary: what programs cannot do, at each level and as each user.

mod arena;
mod endings;
mod fallback;
mod machine;
mod misbehaving;
pub(crate) mod rig;
