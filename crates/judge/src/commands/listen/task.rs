//! A problem as Competitive Companion sends it, and the folder that it becomes.

use std::fs;
use std::path::{Path, PathBuf};

use judge_problem::config::{Mebibytes, Seconds};
use judge_problem::files::FileError;
use judge_problem::is_file_name;
use serde::Deserialize;

use crate::scaffold::{create_folder, is_taken};

const MOST_TESTS: usize = 1000;
/// In letters. A file name holds 255 bytes, and a letter takes up to four.
const LONGEST_NAME: usize = 56;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Task {
    pub(super) name: String,
    url: Option<String>,
    pub(super) interactive: Option<bool>,
    /// In milliseconds.
    time_limit: Option<f64>,
    memory_limit: Option<f64>,
    pub(super) tests: Vec<Example>,
    input: Option<Stream>,
    output: Option<Stream>,
}

#[derive(Deserialize)]
pub(super) struct Example {
    input: String,
    output: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stream {
    file_name: Option<String>,
    /// A regular expression for the file's name, where the contestant downloads the input.
    pattern: Option<String>,
}

impl Stream {
    fn name(&self) -> Option<String> {
        let name = self.file_name.clone();
        name.or_else(|| name_matching(self.pattern.as_ref()?))
            .filter(|name| is_file_name(name))
    }
}

/// The shortest name that a pattern such as `sum_.*input[.]txt` matches, if it is that simple.
fn name_matching(pattern: &str) -> Option<String> {
    let mut name = pattern
        .trim_start_matches('^')
        .trim_end_matches('$')
        .to_owned();
    for (piece, matched) in [("[.]", "."), ("\\.", "."), (".*", "")] {
        name = name.replace(piece, matched);
    }
    let is_plain = |letter: char| !"\\^$|?*+()[]{}".contains(letter);
    name.chars().all(is_plain).then_some(name)
}

impl Task {
    pub(super) fn parse(body: &[u8]) -> Result<Self, String> {
        let task: Self = serde_json::from_slice(body)
            .map_err(|error| format!("it is not a problem: {error}"))?;
        if task.tests.len() > MOST_TESTS {
            return Err(format!("it has more than {MOST_TESTS} tests"));
        }
        Ok(task)
    }

    /// Makes its folder in `problems`, and says whether that is new. Nothing is ever overwritten:
    /// the same problem sent again is left alone, and another of the same name gets a number.
    pub(super) fn save(&self, problems: &Path) -> Result<(PathBuf, bool), FileError> {
        let (stem, identity) = (folder_name(&self.name), self.identity());
        let mut name = stem.clone();
        for number in 2.. {
            let folder = problems.join(&name);
            if !is_taken(&folder) {
                break;
            }
            if fs::read_to_string(folder.join("problem.toml"))
                .is_ok_and(|manifest| manifest.contains(&identity))
            {
                return Ok((folder, false));
            }
            name = format!("{stem}-{number}");
        }
        // The examples of an interactive problem show a dialogue, and are no tests.
        let shown = if self.interactive == Some(true) {
            ".statement"
        } else {
            ""
        };
        let examples = (1..).zip(&self.tests).flat_map(|(number, example)| {
            [("in", &example.input), ("ans", &example.output)].map(|(ending, text)| {
                let end = if text.is_empty() || text.ends_with('\n') {
                    ""
                } else {
                    "\n"
                };
                (
                    format!("data/sample/{number}.{ending}{shown}"),
                    text.replace("\r\n", "\n") + end,
                )
            })
        });
        create_folder(
            problems,
            &name,
            examples.chain([("problem.toml".to_owned(), self.manifest())]),
        )?;
        Ok((problems.join(name), true))
    }

    /// The line of `problem.toml` by which the problem is known again.
    fn identity(&self) -> String {
        match self.url.as_deref().filter(|url| !url.is_empty()) {
            Some(url) => setting("url", url),
            None => setting("title", &self.name),
        }
    }

    fn manifest(&self) -> String {
        let mut text = format!("version = 1\n{}", setting("title", &self.name));
        text.extend(self.url.iter().map(|url| setting("url", url)));
        // Some sites state no limit, and the extension then sends zero or null.
        let time = self
            .time_limit
            .map(|millis| millis / 1e3)
            .filter(|&seconds| Seconds::try_from(seconds).is_ok());
        let memory = self
            .memory_limit
            .filter(|&mebibytes| Mebibytes::try_from(mebibytes).is_ok());
        let limits = [
            time.map(|time| format!("time = {time:?}")),
            memory.map(|memory| format!("memory = {memory}")),
        ];
        text += &format!(
            "limits = {{ {} }}\n",
            limits.into_iter().flatten().collect::<Vec<_>>().join(", ")
        );
        if self.interactive == Some(true) {
            text += "interactive = true\n";
        }
        for (key, stream) in [("input_file", &self.input), ("output_file", &self.output)] {
            let name = stream.as_ref().and_then(Stream::name);
            text.extend(name.map(|name| setting(key, &name)));
        }
        // Such a contest takes an uploaded output, and does not care how a program wrote it.
        if self
            .input
            .as_ref()
            .is_some_and(|input| input.pattern.is_some())
        {
            text += "output_file_optional = true\n";
        }
        text
    }
}

fn setting(key: &str, value: &str) -> String {
    format!("{key} = {}\n", toml::Value::from(value))
}

/// The words of a title, joined by dashes. Only letters and digits get through, so that no title
/// can choose a path.
fn folder_name(title: &str) -> String {
    let lower = title.to_lowercase();
    let words: Vec<&str> = lower
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let name: String = words.join("-").chars().take(LONGEST_NAME).collect();
    if name.is_empty() {
        "problem".to_owned()
    } else {
        name.trim_end_matches('-').to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_simple_pattern_gives_a_name_that_it_matches() {
        assert_eq!(name_matching("sum_.*input[.]txt").unwrap(), "sum_input.txt");
        assert_eq!(name_matching(r"^a\.in$").unwrap(), "a.in");
        assert_eq!(name_matching("(a|b)[.]in"), None);
    }

    #[test]
    fn a_title_becomes_one_plain_name() {
        assert_eq!(folder_name("A. Two Sums (easy)"), "a-two-sums-easy");
        assert_eq!(folder_name("1107번: 리모컨"), "1107번-리모컨");
        assert_eq!(folder_name("../../.ssh/keys"), "ssh-keys");
        assert_eq!(folder_name("/..\0\\"), "problem");
        assert!(folder_name(&"𝒜".repeat(999)).len() < 240);
    }
}
