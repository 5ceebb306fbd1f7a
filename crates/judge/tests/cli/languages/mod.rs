//! Each language, through the binary: it runs, keeps to its limits, and explains its failures.

mod everywhere;
mod failures;
mod hints;
mod memory;
mod output_hints;
mod toolchains;

use serde_json::Value;

use crate::support::{Desk, Ran};

/// What `judge run --json` said, with assertions on it.
pub(crate) struct Report(pub(crate) Value);

/// Runs `judge run` on an input, with time to spare on a busy machine.
pub(crate) fn run(desk: &Desk, args: &[&str], input: &str) -> Report {
    run_with(desk, args, input, &[])
}

/// The same, with some environment variables set.
pub(crate) fn run_with(
    desk: &Desk,
    args: &[&str],
    input: &str,
    variables: &[(&str, &str)],
) -> Report {
    desk.write(".input", input);
    let common = ["run", "--json", "--input", ".input", "--time-limit", "30"];
    let mut command = desk.command(&[&common, args].concat());
    let child = command.envs(variables.iter().copied()).spawn();
    Report(Ran::of(child.unwrap()).json())
}

impl Report {
    #[track_caller]
    pub(crate) fn prints(self, expected: &str) -> Self {
        let stdout = self.0["stdout"].as_str().map(str::trim_end);
        assert!(
            self.0["status"] == "passed" && stdout == Some(expected),
            "wanted {expected:?}: {:#}",
            self.0
        );
        self
    }

    #[track_caller]
    pub(crate) fn gets(self, verdict: &str) -> Self {
        assert_eq!(self.0["verdict"], verdict, "{:#}", self.0);
        self
    }

    /// Asserts that the text under a key holds these words.
    #[track_caller]
    pub(crate) fn has(self, key: &str, words: &str) -> Self {
        let text = self.0[key].as_str().unwrap_or_default();
        assert!(
            text.contains(words),
            "no {words:?} in the {key}: {:#}",
            self.0
        );
        self
    }
}
