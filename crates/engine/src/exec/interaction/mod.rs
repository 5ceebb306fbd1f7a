//! A solution and an interactor, talking through the judge.
//!
//! Every byte passes through a [`relay::Relay`], so there is always a transcript, and neither side
//! is ever killed by a broken pipe. Whose word counts does not depend on which process the kernel
//! reaps first: the end of the solution's output is held back until the solution has ended well,
//! so an interactor that objects before that objects to something that the solution really said.

mod conversation;
mod relay;
mod transcript;

pub(crate) use conversation::{Decider, converse};
