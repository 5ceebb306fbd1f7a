//! Programs in their roles: built once, then run by each worker through an executor of its own.

mod built;
mod executor;
mod generator;
mod interactor;
mod reference;
mod role;
mod single;
mod validator;

pub(crate) use built::Built;
pub(crate) use executor::{Executor, Start};
pub use generator::GeneratorProgram;
pub use interactor::Interactor;
pub use reference::Reference;
pub use role::{ProgramError, Role};
pub(crate) use role::{describe_ending, first_lines};
pub use single::SingleRun;
pub(crate) use validator::Validation;
pub use validator::Validator;
