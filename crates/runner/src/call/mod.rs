//! Calling a function in place of starting a program.
//!
//! A *caller* is the judge's code that is built with a source and calls its function; each language
//! has one, in `callers/`. The input of a run is a call, written with literals. It is read here,
//! outside the sandbox, and the caller gets it as a *request* in a form that is simple to take
//! apart. What the caller writes back is its *reply*. No expected value is ever part of either.

mod messages;
mod native;
mod reply;
mod request;

use judge_analysis::Dialect;
use judge_analysis::function::Function;
use judge_value::{Call, Types};

pub(crate) use messages::{JAVA_IMPORTS, missing, without_caller};
pub(crate) use native::Form;
pub(crate) use reply::CallReply;
pub(crate) use request::Request;

/// What is known of the functions that a built program offers.
#[derive(Clone, Debug)]
pub(crate) struct Callable {
    pub(crate) dialect: Dialect,
    /// An input that names no function calls the first.
    pub(crate) wanted: Vec<Wanted>,
    /// In C and C++, the ways in which they can be called.
    pub(crate) forms: Vec<Form>,
    /// In Python, the line and column of each top-level statement that is not to be run.
    pub(crate) trials: Vec<(usize, usize)>,
}

/// A function that the problem asks for.
#[derive(Clone, Debug)]
pub(crate) struct Wanted {
    pub(crate) name: String,
    /// Its definitions. A script's function may exist although none was found.
    pub(crate) overloads: Vec<Function>,
    /// What to say if it turns out that it cannot be called.
    pub(crate) absence: String,
}

/// The call that a run made.
#[derive(Clone, Debug)]
pub struct Called {
    /// The function's name.
    pub function: String,
    /// Its arguments.
    pub call: Call,
    /// The kinds of value that its language has.
    pub types: Types,
    /// Whether it returned nothing, so that the run's output is the argument that it changed.
    pub in_place: bool,
}

impl Called {
    /// As source code has it, with long arguments cut.
    pub fn text(&self) -> String {
        let room = 240 / self.call.arguments.len().clamp(1, 6);
        self.call.abridged(&self.function, self.types, room)
    }
}

impl Callable {
    fn types(&self) -> Types {
        match self.dialect {
            Dialect::Python => Types::Python,
            _ => Types::Json,
        }
    }
}
