//! The start of a test, which the teacher's pages show to explain a failure on it.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use judge_engine::exec::Given;
use judge_problem::{Problem, Test, files};
use serde::{Deserialize, Serialize};

/// A student who fails every test has all of them on one page, so each is kept short.
const MOST_BYTES: usize = 2048;
const MOST_LINES: usize = 40;

/// What a test gives a program and expects of it. It may be secret.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TestText {
    /// The start of the input.
    pub input: String,
    /// The start of the answer, if the test has one.
    pub expected: Option<String>,
    /// Whether either was cut.
    pub truncated: bool,
    /// The input's file within the problem's folder, if it has one there.
    pub file: Option<String>,
    /// The command line, if the test gives arguments.
    pub command: Option<String>,
    /// The files in the program's working folder.
    pub files: Vec<String>,
}

impl TestText {
    /// A test that cannot be read is reported when it is run.
    pub(crate) fn read(problem: &Problem, test: &Test) -> Option<Self> {
        let (input, is_cut) = start(&test.input)?;
        let settings = &test.settings;
        let answer = start(&test.answer).filter(|_| !settings.expected.any_output);
        let given = Given {
            args: settings.args.clone(),
            files: settings.files.iter().map(|it| it.0.clone()).collect(),
        };
        let folder = problem.folder.as_ref();
        Some(Self {
            input,
            truncated: is_cut || answer.as_ref().is_some_and(|it| it.1),
            expected: answer.map(|it| it.0),
            file: folder
                .filter(|folder| test.input.starts_with(folder))
                .map(|folder| files::relative_name(&test.input, folder)),
            command: given.command(),
            files: given.files,
        })
    }
}

/// The start of a file, and whether there is more.
fn start(path: &Path) -> Option<(String, bool)> {
    let mut bytes = Vec::new();
    let mut file = File::open(path).ok()?.take(MOST_BYTES as u64 + 1);
    file.read_to_end(&mut bytes).ok()?;
    let last_line = memchr::memchr_iter(b'\n', &bytes).nth(MOST_LINES - 1);
    let end = last_line.map_or(bytes.len(), |at| at + 1).min(MOST_BYTES);
    let text = String::from_utf8_lossy(&bytes[..end]);
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    Some((text, end < bytes.len()))
}
