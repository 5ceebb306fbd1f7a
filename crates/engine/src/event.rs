//! What the engine says while it works.

use std::sync::Arc;

use serde::Serialize;

/// Receives events, from any thread.
pub type Sink = Arc<dyn Fn(Event) + Send + Sync>;

/// A piece of progress.
#[derive(Clone, Debug)]
pub enum Event {
    /// A phase began. `steps` is its length, where that is known.
    Began {
        /// What the engine does now.
        phase: Phase,
        /// How many steps the phase has.
        steps: Option<u64>,
    },
    /// This many more steps of the current phase are done.
    Advanced(u64),
    /// Something that the user should know, and that changes no result.
    Warning(Warning),
}

/// A warning, as the terminal and the JSON get it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Warning {
    /// What it is about, for scripts: words joined by `-`. A released kind never changes.
    pub kind: &'static str,
    /// What is amiss, and what to do.
    pub message: String,
    /// The line that it is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// The input that shows it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input: Option<String>,
}

impl Warning {
    /// A warning with no line and no input.
    pub fn new(kind: &'static str, message: impl Into<String>) -> Self {
        Self {
            kind,
            message: message.into(),
            line: None,
            input: None,
        }
    }
}

/// A stretch of work with one kind of step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// Compiling. It has no steps.
    Building,
    /// Running submissions. A step is one test of one submission.
    Judging,
    /// Running borderline times again, alone. A step is one run.
    Rechecking,
    /// Looking for a failing input. A step is one case.
    Searching,
    /// Making a failing input smaller. A step is one candidate.
    Shrinking,
    /// After a clean search, finishing the checks for unreached lines and undefined behaviour. It has no steps.
    Inspecting,
    /// Drawing the inputs of a suite. A step is one input.
    Generating,
    /// Running the reference on a suite. A step is one test.
    Answering,
    /// Reading a class. A step is one student.
    Unpacking,
    /// Looking for small failing inputs. A step is one submission.
    Explaining,
    /// Stress-testing accepted submissions. A step is one submission.
    Auditing,
    /// Checking a problem's tests and programs. A step is one of them.
    Verifying,
    /// Attacking a suite. A step is one second of the budget.
    Hardening,
    /// Timing solutions, alone. A step is one run.
    Measuring,
    /// Comparing the code of a class. A step is one program.
    Comparing,
}
