//! What a test expects of a run, beside its output.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use serde::Deserialize;

/// The exit codes that pass. A signal or an uncaught exception never does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "toml::Value")]
pub enum Exit {
    /// This one.
    Code(u8),
    /// Any but 0.
    Nonzero,
    /// Any.
    Any,
}

impl Exit {
    /// Whether a program may end with `code`.
    pub fn allows(self, code: i32) -> bool {
        match self {
            Self::Code(wanted) => code == i32::from(wanted),
            Self::Nonzero => code != 0,
            Self::Any => true,
        }
    }
}

impl FromStr for Exit {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "nonzero" => Ok(Self::Nonzero),
            "any" => Ok(Self::Any),
            _ => text.parse().map(Self::Code).map_err(|_| {
                "expected an exit code from 0 to 255 (`return -1` gives 255), \"nonzero\" or \"any\""
            }),
        }
    }
}

impl TryFrom<toml::Value> for Exit {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        value
            .as_str()
            .map_or_else(|| value.to_string().parse(), str::parse)
    }
}

impl fmt::Display for Exit {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Code(code) => write!(out, "exit code {code}"),
            Self::Nonzero => out.write_str("an exit code other than 0"),
            Self::Any => out.write_str("any exit code"),
        }
    }
}

/// By default a run must end with code 0 and print the answer, and no more.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Expected {
    /// In place of the problem's.
    pub exit: Option<Exit>,
    /// Text that standard error must contain.
    pub stderr: Option<String>,
    /// Files that the run must leave, each with the file of its text. `None` stands for the
    /// reference's, until that has run.
    pub writes: Vec<(String, Option<PathBuf>)>,
    /// Whether the test has no answer, so that standard output is not looked at.
    pub any_output: bool,
}

impl Expected {
    /// Whether it would hold for any other input too, so that the test can be shrunk.
    pub fn suits_other_inputs(&self) -> bool {
        matches!(self.exit, None | Some(Exit::Code(0) | Exit::Any))
            && self.stderr.is_none()
            && self.writes.is_empty()
    }
}
