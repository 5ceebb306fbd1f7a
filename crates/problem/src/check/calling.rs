//! The two conventions by which checkers, interactors and validators are called.

use serde::Deserialize;

use super::Worth;

/// How a checker or a validator is called. It is always stated, never guessed from an exit code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    /// `checker input output answer`; exit code 0 accepts.
    #[default]
    Testlib,
    /// `checker input answer feedback/ < output`; exit code 42 accepts and 43 rejects.
    Icpc,
}

impl Protocol {
    /// The name that users write.
    pub fn name(self) -> &'static str {
        match self {
            Self::Testlib => "testlib",
            Self::Icpc => "icpc",
        }
    }

    /// The exit code that says yes.
    pub fn success(self) -> i32 {
        match self {
            Self::Testlib => 0,
            Self::Icpc => 42,
        }
    }
}

/// How a checker or an interactor is called on an input that has no settings of its own.
#[derive(Clone, Debug)]
pub struct Calling {
    /// Its arguments and exit codes.
    pub protocol: Protocol,
    /// They follow the protocol's own arguments.
    pub args: Vec<String>,
    /// What its points mean.
    pub worth: Worth,
    /// Whether its answer files may be of a kind that no solution prints, as an ICPC package's may.
    pub has_own_answers: bool,
}

impl From<Protocol> for Calling {
    fn from(protocol: Protocol) -> Self {
        Self {
            protocol,
            args: Vec::new(),
            worth: Worth::default(),
            has_own_answers: false,
        }
    }
}
