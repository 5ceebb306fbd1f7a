//! The programs that a problem names. The engine builds and runs them.

use std::path::PathBuf;

use judge_core::Solver;

use crate::check::{Calling, Protocol};
use crate::test::ValidatorArgs;

/// What gives the right answers.
#[derive(Clone, Debug)]
pub enum Reference {
    /// A solver of `core`.
    Builtin(&'static Solver),
    /// A source in any language.
    Program(PathBuf),
}

/// A program that prints an input, given a seed.
#[derive(Clone, Debug)]
pub struct GeneratorProgram {
    /// Its source.
    pub program: PathBuf,
    /// Its arguments. The seed replaces `{seed}`, or else goes before them all.
    pub args: Vec<String>,
}

/// A program that talks with the solution, and rules on what it says.
#[derive(Clone, Debug)]
pub struct Interactor {
    /// Its source.
    pub program: PathBuf,
    /// How it is called.
    pub calling: Calling,
}

/// The programs that rule on inputs, for the promises that no format can state.
#[derive(Clone, Debug)]
pub struct Validator {
    /// Each reads the input on standard input, and all must accept it.
    pub programs: Vec<PathBuf>,
    /// Which exit code means valid.
    pub protocol: Protocol,
    /// For an input that has no settings of its own.
    pub args: ValidatorArgs,
}

impl Validator {
    /// One program, with no arguments.
    pub fn new(program: PathBuf, protocol: Protocol) -> Self {
        Self {
            programs: vec![program],
            protocol,
            args: ValidatorArgs::default(),
        }
    }

    pub(crate) fn of_several(
        programs: Vec<PathBuf>,
        protocol: Protocol,
        args: ValidatorArgs,
    ) -> Option<Self> {
        (!programs.is_empty()).then_some(Self {
            programs,
            protocol,
            args,
        })
    }
}
