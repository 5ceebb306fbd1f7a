//! Choosing the next inputs of a search from what earlier ones made the programs do (internal).
//!
//! A [`Guide`] keeps the inputs on which something rare happened (`corpus`), and makes new ones from them:
//! by random edits, by planting the [`Constants`] of the sources and relations among values (`plant`), and
//! by making one comparison come out another way (`solve`). Every input is valid under the format.
//! Its caller runs them, and hands back an [`Observation`] of each.
//! From the same observations, [`suite`] chooses the inputs that a test suite should gain.
//!
//! The crate is pure: it opens no file, starts no process and reads no clock.

mod answer_kinds;
mod corpus;
mod guide;
mod linear;
mod observation;
mod plant;
mod solve;
mod source;
pub mod suite;
mod trials;
mod unseen;

pub use answer_kinds::AnswerKinds;
pub use guide::{Guide, RunInputs};
pub use judge_trace::{Branch, Comparison, Operands, Trace};
pub use observation::Observation;
pub use source::{Constants, Token, printable_answers, used_code};
pub use unseen::UnseenAnswers;

/// The source of every random choice.
type Random = rand_pcg::Pcg64Mcg;
