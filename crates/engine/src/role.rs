//! The parts that programs play, and what is said when one of the problem's own fails.

use std::fmt;

use judge_runner::{Ending, Run};
use serde::Serialize;

/// What a program is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// The program that is judged.
    Solution,
    /// Gives the right answers.
    Reference,
    /// Rules on outputs.
    Checker,
    /// Talks with the solution.
    Interactor,
    /// Rules on inputs.
    Validator,
    /// Makes inputs.
    Generator,
}

impl fmt::Display for Role {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Solution => "solution",
            Self::Reference => "reference",
            Self::Checker => "checker",
            Self::Interactor => "interactor",
            Self::Validator => "validator",
            Self::Generator => "generator",
        })
    }
}

/// One of the problem's own programs failed, so the judge cannot decide.
#[derive(Debug, thiserror::Error)]
pub enum ProgramError {
    /// It does not compile.
    #[error("the {role} {name} does not build:\n{message}")]
    Build {
        /// What it is for.
        role: Role,
        /// Its path.
        name: String,
        /// What the compiler said.
        message: String,
    },
    /// It crashed, or passed a limit.
    #[error("the {role} {name} failed on {subject}: {reason}")]
    Run {
        /// What it is for.
        role: Role,
        /// Its path, or its name if it is built in.
        name: String,
        /// What it was given.
        subject: String,
        /// How it ended.
        reason: String,
    },
}

/// How a run ended, with the start of what it said.
pub(crate) fn describe_ending(run: &Run) -> String {
    let ending = match (&run.reason, run.ending) {
        (Some(reason), _) => reason.clone(),
        (None, Ending::Exited(code)) => format!("it exited with code {code}"),
        (None, _) => "it did not finish".to_owned(),
    };
    match first_lines(&run.stderr) {
        said if run.uncaught || ending.contains(&said) => ending,
        said => format!("{ending}: {said}"),
    }
}

/// An input that has no name, for a sentence. A long one is cut, and the words say so.
pub fn describe_input(input: &[u8]) -> String {
    const SHOWN: usize = 400;
    let input = input.trim_ascii();
    let start = String::from_utf8_lossy(&input[..input.len().min(SHOWN)]);
    let lines = Vec::from_iter(start.lines().map(str::trim)).join("; ");
    match input.len() {
        ..=SHOWN => format!("the input `{lines}`"),
        bytes => format!("the input of {bytes} bytes that starts `{lines}`"),
    }
}

/// The start of a program's message, short enough for a sentence.
pub fn first_lines(text: &[u8]) -> String {
    let text = text.trim_ascii();
    let start = String::from_utf8_lossy(&text[..text.len().min(400)]);
    start
        .lines()
        .take(3)
        .map(str::trim)
        .collect::<Vec<_>>()
        .join("; ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_input_is_shown_whole_or_said_to_be_cut() {
        assert_eq!(
            describe_input(b"4\n1\n2\n3\n4\n"),
            "the input `4; 1; 2; 3; 4`"
        );
        assert!(describe_input(&[b'7'; 900]).starts_with("the input of 900 bytes that starts `77"));
    }
}
