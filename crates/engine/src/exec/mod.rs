//! Running a problem's programs: each is built once, then run by each worker through an executor of its own.

mod built;
mod checker;
mod decision;
mod executor;
mod failure;
mod generator;
mod interaction;
mod interactor;
mod protocol;
mod referee;
mod reference;
mod validator;

pub(crate) use built::Built;
pub(crate) use checker::{Check, Checker};
pub use decision::Decision;
pub(crate) use decision::{decide, decide_ending};
pub(crate) use executor::{Executor, Start};
pub use failure::{Excerpt, Failure};
pub(crate) use generator::GeneratorProgram;
pub(crate) use interactor::Interactor;
pub(crate) use referee::{Jury, Referee, Ruled};
pub(crate) use reference::Reference;
pub(crate) use validator::{Validation, Validator};
