//! A failure as the report keeps it: short, and as text.

use judge_engine::exec::{Excerpt, Failure};
use judge_engine::judging::EVIDENCE;
use judge_problem::Verdict;
use serde::{Deserialize, Serialize};

/// A failed run, as text.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Evidence {
    /// How it failed.
    pub verdict: Verdict,
    /// Why, in words.
    pub reason: String,
    /// The likely cause.
    pub hint: Option<String>,
    /// The test, if the input is one.
    pub test: Option<String>,
    /// The input.
    pub input: String,
    /// A right output.
    pub expected: String,
    /// Whether a right output is known. If not, `expected` is empty.
    pub answered: bool,
    /// What the program printed.
    pub actual: String,
    /// What it printed on standard error.
    pub stderr: String,
    /// In an interactive problem, what it and the interactor said.
    pub transcript: Option<String>,
    /// The numbers of the lines with which `expected` and `actual` start.
    pub first_lines: [usize; 2],
    /// The lines of `expected` and `actual` on which the output first goes wrong.
    pub wrong_lines: [Option<usize>; 2],
    /// Whether the input or an output was cut.
    pub truncated: bool,
    /// A file that holds the whole input.
    pub file: Option<String>,
    /// The command line, if the test gives arguments.
    #[serde(default)]
    pub command: Option<String>,
    /// The files in the program's working folder.
    #[serde(default)]
    pub files: Vec<String>,
    /// What `expected` and `actual` are, unless they are the output.
    #[serde(default)]
    pub compared: Option<String>,
}

impl Evidence {
    pub(crate) fn new(failure: &Failure, test: Option<&str>) -> Self {
        let cut = |excerpt: &Excerpt| excerpt.within(EVIDENCE);
        let text = |excerpt: &Excerpt| String::from_utf8_lossy(&excerpt.bytes).into_owned();
        let input = cut(&failure.input);
        let outputs = [
            failure.expected.as_ref().map(cut).unwrap_or_default(),
            cut(&failure.actual),
        ];
        let line_of = |excerpt: &Excerpt, at: usize| {
            excerpt.lines_before + 1 + memchr::memchr_iter(b'\n', &excerpt.bytes[..at]).count()
        };
        Self {
            verdict: failure.verdict,
            command: failure.given.command(),
            files: failure.given.files.clone(),
            compared: failure.compared.clone(),
            reason: failure.reason.clone(),
            hint: failure.hint.clone(),
            test: test.map(str::to_owned),
            input: text(&input),
            expected: text(&outputs[0]),
            answered: failure.expected.is_some(),
            actual: text(&outputs[1]),
            stderr: text(&failure.stderr),
            transcript: failure
                .transcript
                .as_ref()
                .map(|transcript| text(&cut(transcript))),
            first_lines: outputs.each_ref().map(|output| line_of(output, 0)),
            wrong_lines: outputs
                .each_ref()
                .map(|output| output.mark.map(|mark| line_of(output, mark))),
            truncated: input.is_cut() || outputs.iter().any(Excerpt::is_cut),
            file: failure.file.as_ref().map(|file| file.display().to_string()),
        }
    }
}
