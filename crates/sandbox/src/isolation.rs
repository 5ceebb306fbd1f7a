//! The three levels of isolation.

use std::fmt;

use serde::{Deserialize, Serialize};

/// How tightly programs are confined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Isolation {
    /// Namespaces, seccomp and limits.
    Full,
    /// Landlock, seccomp and limits.
    Basic,
    /// Limits only.
    None,
}

impl fmt::Display for Isolation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Full => "full",
            Self::Basic => "basic",
            Self::None => "none",
        })
    }
}
