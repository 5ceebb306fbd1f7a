//! The evidence of a failed run, cut to a size that is cheap to keep.

use std::path::PathBuf;

use judge_problem::check::{Comparison, SoleDifference};
use judge_problem::{TestSettings, Verdict};
use judge_runner::{CompileError, Ending, Run};
use serde::{Deserialize, Serialize};

use crate::exec::Decision;

/// The most that is kept of each text.
const KEPT: usize = 64 * 1024;
/// The most that is kept of standard error.
const KEPT_STDERR: usize = 4 * 1024;

/// A text, or the part of a long one around the place that matters.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Excerpt {
    /// The bytes kept.
    #[serde(with = "latin1")]
    pub bytes: Vec<u8>,
    /// How many line ends were cut before them.
    pub lines_before: usize,
    /// How many bytes were cut before them.
    pub bytes_before: usize,
    /// How many bytes were cut after them.
    pub bytes_after: usize,
    /// The offset in `bytes` of the first difference; in a transcript, of the last reply's end.
    pub mark: Option<usize>,
}

impl Excerpt {
    /// Keeps at most `most` bytes of `text`, around `mark` or else from the start.
    pub fn around(text: &[u8], mark: Option<usize>, most: usize) -> Self {
        let mark = mark.map(|mark| mark.min(text.len()));
        let centre = mark.unwrap_or(0);
        let mut start = 0;
        if text.len() > most && centre > most / 2 {
            start = centre - most / 2;
            start += memchr::memchr(b'\n', &text[start..centre]).map_or(0, |end| end + 1);
        }
        let end = text.len().min(start + most);
        Self {
            bytes: text[start..end].to_vec(),
            lines_before: memchr::memchr_iter(b'\n', &text[..start]).count(),
            bytes_before: start,
            bytes_after: text.len() - end,
            mark: mark.map(|mark| mark - start),
        }
    }

    /// At most `most` bytes of this excerpt.
    pub fn within(&self, most: usize) -> Self {
        let inner = Self::around(&self.bytes, self.mark, most);
        Self {
            lines_before: self.lines_before + inner.lines_before,
            bytes_before: self.bytes_before + inner.bytes_before,
            bytes_after: self.bytes_after + inner.bytes_after,
            ..inner
        }
    }

    /// Whether any of the text is missing.
    pub fn is_cut(&self) -> bool {
        self.bytes_before + self.bytes_after > 0
    }
}

/// Everything that a person needs to see why a run failed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Failure {
    /// How it failed.
    pub verdict: Verdict,
    /// Why, in words.
    pub reason: String,
    /// The likely cause, where there is evidence of one. See [`judge_runner::hint`].
    pub hint: Option<String>,
    /// The input.
    pub input: Excerpt,
    /// A file that holds the whole input.
    pub file: Option<PathBuf>,
    /// A right output, unless the reference gave none.
    pub expected: Option<Excerpt>,
    /// What the program printed.
    pub actual: Excerpt,
    /// What the program printed on standard error.
    pub stderr: Excerpt,
    /// The end of what the solution (`> `) and the interactor (`< `) said, if there was one.
    pub transcript: Option<Excerpt>,
    /// What the program was given beside the input.
    #[serde(default)]
    pub given: Given,
    /// What `expected` and `actual` are, unless they are the output: `the file out.txt`.
    #[serde(default)]
    pub compared: Option<String>,
}

/// The arguments and the files of a run.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Given {
    /// Its arguments.
    pub args: Vec<String>,
    /// The names of the files in its working folder.
    pub files: Vec<String>,
}

impl Given {
    pub(super) fn of(settings: &TestSettings) -> Self {
        let files = settings.files.iter().map(|(name, _)| name.clone());
        Self {
            args: settings.args.clone(),
            files: files.collect(),
        }
    }

    /// The command line, as a shell would take it, if there are arguments.
    pub fn command(&self) -> Option<String> {
        let args = shlex::try_join(self.args.iter().map(String::as_str)).ok()?;
        (!args.is_empty()).then(|| format!("./program {args}"))
    }
}

impl Failure {
    /// The evidence of a run that earned `decision`.
    pub fn new(decision: Decision, input: &[u8], answer: Option<&[u8]>, run: &Run) -> Self {
        let (place, shown) = (decision.place, decision.shown.clone());
        let compared = shown.as_ref().and_then(|shown| shown.what.clone());
        let answer = shown.as_ref().map(|shown| &shown.expected[..]).or(answer);
        let actual = shown.as_ref().map_or(&run.stdout, |shown| &shown.actual);
        Self {
            verdict: decision.verdict,
            hint: hint(&decision, answer.filter(|_| compared.is_none()), run),
            reason: decision.reason,
            input: Excerpt::around(input, None, KEPT),
            file: None,
            expected: answer.map(|text| Excerpt::around(text, place.map(|at| at.expected), KEPT)),
            actual: Excerpt::around(actual, place.map(|at| at.actual), KEPT),
            stderr: Excerpt::around(&run.stderr, None, KEPT_STDERR),
            transcript: decision.transcript,
            given: decision.given,
            compared,
        }
    }

    /// The failure of a source that does not build. It has no input and no outputs.
    pub fn unbuilt(error: &CompileError) -> Self {
        Self {
            verdict: Verdict::CompileError,
            reason: error.message.clone(),
            hint: error.hint.clone(),
            input: Excerpt::default(),
            file: None,
            expected: None,
            actual: Excerpt::default(),
            stderr: Excerpt::default(),
            transcript: None,
            given: Given::default(),
            compared: None,
        }
    }

    /// The same failure, with at most `most` bytes of each text.
    pub fn within(&self, most: usize) -> Self {
        Self {
            input: self.input.within(most),
            expected: self.expected.as_ref().map(|text| text.within(most)),
            actual: self.actual.within(most),
            stderr: self.stderr.within(most),
            transcript: self.transcript.as_ref().map(|text| text.within(most)),
            ..self.clone()
        }
    }

    /// Whether the input or either output was cut.
    pub fn is_cut(&self) -> bool {
        self.input.is_cut()
            || self.actual.is_cut()
            || self.expected.as_ref().is_some_and(Excerpt::is_cut)
    }
}

/// What the output shows is certain, so it goes before what the source suggests.
fn hint(decision: &Decision, answer: Option<&[u8]>, run: &Run) -> Option<String> {
    let answer = answer.filter(|_| decision.transcript.is_none());
    match (decision.verdict, run.ending) {
        (Verdict::JudgeError, _) => None,
        (Verdict::RuntimeError, Ending::Exited(code @ 1..))
            if !run.uncaught && run.hint.is_none() =>
        {
            let answer = answer.filter(|answer| !answer.trim_ascii().is_empty())?;
            let is_right = Comparison::default().rule(answer, &run.stdout).is_right();
            is_right.then(|| {
                format!("it prints the right answer, but exit code {code} says that it failed: end it with exit code 0")
            })
        }
        _ => answer
            .zip(decision.place)
            .and_then(|(answer, place)| SoleDifference::of(answer, &run.stdout, place))
            .map(SoleDifference::hint)
            .or_else(|| run.hint.clone()),
    }
}

/// Stores any bytes as a string with a letter for each, which is short for the usual ASCII.
mod latin1 {
    use serde::{Deserialize, Deserializer, Serializer};

    pub(super) fn serialize<S: Serializer>(bytes: &[u8], out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(&encoding_rs::mem::decode_latin1(bytes))
    }

    pub(super) fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<Vec<u8>, D::Error> {
        Ok(String::deserialize(from)?
            .chars()
            .map(|letter| letter as u8)
            .collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_text_is_cut_around_the_mark_at_a_line_start() {
        let text = b"aaa\nbbb\nccc\nddd\neee\nfff\n";
        let excerpt = Excerpt::around(text, Some(13), 12);
        assert_eq!(excerpt.bytes, b"ccc\nddd\neee\n");
        assert_eq!((excerpt.lines_before, excerpt.mark), (2, Some(5)));
        assert!(excerpt.is_cut());
        assert!(!Excerpt::around(text, Some(24), 24).is_cut());
    }
}
