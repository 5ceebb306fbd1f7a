//! The two conventions by which checker and validator programs are called and answer.

use judge_runner::{Blob, Ending, Job, Run};
use serde::Deserialize;

use super::Ruling;
use crate::program::{describe_ending, first_lines};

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
    pub(crate) fn success(self) -> i32 {
        match self {
            Self::Testlib => 0,
            Self::Icpc => 42,
        }
    }

    pub(super) fn job(self, input: &Blob, output: &Blob, answer: &Blob) -> Job {
        let file = |name: &str, blob: &Blob| (name.to_owned(), blob.clone());
        match self {
            Self::Testlib => Job {
                args: ["input", "output", "answer"].map(String::from).into(),
                files: vec![
                    file("input", input),
                    file("output", output),
                    file("answer", answer),
                ],
                ..Job::default()
            },
            Self::Icpc => Job {
                input: output.clone(),
                args: ["input", "answer", "feedback/"].map(String::from).into(),
                files: vec![file("input", input), file("answer", answer)],
                collect: ["feedback/judgemessage.txt", "feedback/teammessage.txt"]
                    .map(String::from)
                    .into(),
            },
        }
    }

    pub(super) fn ruling(self, run: &Run) -> Ruling {
        let rejects = match (self, run.ending) {
            (_, Ending::Exited(code)) if code == self.success() => return Ruling::Right,
            // Wrong answer, presentation, trailing output, early end of output. Python and the JVM
            // also exit with 1 when they crash, and that must not become a student's zero.
            (Self::Testlib, Ending::Exited(1 | 2 | 4 | 8)) => !run.uncaught,
            (Self::Icpc, Ending::Exited(43)) => true,
            _ => false,
        };
        if !rejects {
            let (name, ending) = (self.name(), describe_ending(run));
            return Ruling::Broken(format!("the checker ({name} protocol) failed: {ending}"));
        }
        let messages = run
            .collected
            .iter()
            .flatten()
            .chain([&run.stderr, &run.stdout]);
        let reason = messages
            .map(|text| first_lines(text))
            .find(|text| !text.is_empty());
        Ruling::Wrong {
            reason: reason.unwrap_or_else(|| "the checker rejects the output".into()),
            place: None,
        }
    }
}
