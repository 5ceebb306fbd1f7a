//! What a student can be told of a failure without seeing its input: its kind, and its line.
//!
//! A program can forge a trace, to pass a secret test's data off as a file's name or a line's
//! number. What must hold is that a diagnosis has only fixed words and the student's own text. So a
//! line counts only if the submission has it, and only the first failure of each verdict is looked
//! at, which leaves a program a few bits in all.

use std::fmt;

use judge_engine::search::UndefinedBehaviour;
use judge_problem::Verdict;
use serde::{Deserialize, Serialize};

use super::error_kinds::{ErrorKind, own_words};
use super::{Evidence, ProblemSummary, SourceFile, SubmissionResult};

/// One way in which a program fails.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Diagnosis {
    /// The verdict.
    pub verdict: Verdict,
    /// The kind of error.
    pub kind: ErrorKind,
    /// Where it happens, if that is known.
    pub place: Option<QuotedLine>,
}

/// Undefined behaviour in a C or C++ program.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct UndefinedHint {
    /// What it is, in fixed words such as `an index out of bounds`.
    pub kind: String,
    /// Where it is, if that is known.
    pub place: Option<QuotedLine>,
}

impl UndefinedHint {
    pub(crate) fn new(found: &UndefinedBehaviour, files: &[SourceFile]) -> Self {
        let place = found.place.as_ref();
        Self {
            kind: found.kind.into(),
            place: place.and_then(|at| QuotedLine::find(files, &at.file, None, at.line)),
        }
    }
}

/// A line of a submission.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct QuotedLine {
    /// The file's name.
    pub file: String,
    /// The cell, in a notebook.
    pub cell: Option<usize>,
    /// The line's number, in the file or the cell.
    pub line: usize,
    /// What stands there, unless it is in a notebook.
    pub text: Option<String>,
}

impl fmt::Display for QuotedLine {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.cell {
            Some(cell) => write!(out, "{}, cell {cell}, line {}", self.file, self.line),
            None => write!(out, "{}, line {}", self.file, self.line),
        }
    }
}

impl SubmissionResult {
    /// For each verdict on the secret tests: how the first such test fails, and how many have it.
    pub fn secret_failures(&self, summary: &ProblemSummary) -> Vec<(Diagnosis, usize)> {
        let mut found: Vec<(Diagnosis, usize)> = Vec::new();
        for (result, test) in self.tests.iter().zip(&summary.tests) {
            let is_failure = |it: &Verdict| !matches!(it, Verdict::Accepted | Verdict::JudgeError);
            let Some(verdict) = result.verdict.filter(|it| test.secret && is_failure(it)) else {
                continue;
            };
            if let Some((_, count)) = found.iter_mut().find(|(it, _)| it.verdict == verdict) {
                *count += 1;
                continue;
            }
            let is_this_test = |failure: &&Evidence| failure.test.as_ref() == Some(&test.name);
            let failure = self.failure.as_ref().filter(is_this_test);
            let hint = failure.and_then(|failure| failure.hint.as_deref());
            let reason = result.reason.as_deref().unwrap_or_default();
            found.push((Diagnosis::new(verdict, reason, hint, &self.files), 1));
        }
        found
    }

    /// How one of this submission's runs fails.
    pub fn diagnose(&self, run: &Evidence) -> Diagnosis {
        Diagnosis::new(run.verdict, &run.reason, run.hint.as_deref(), &self.files)
    }
}

impl Diagnosis {
    fn new(verdict: Verdict, reason: &str, hint: Option<&str>, files: &[SourceFile]) -> Self {
        // The reason of a wrong answer quotes the output, which may look like a place.
        let has_place = matches!(verdict, Verdict::RuntimeError | Verdict::MemoryLimit);
        Self {
            verdict,
            kind: ErrorKind::of(verdict, reason, hint),
            place: QuotedLine::in_reason(reason, files).filter(|_| has_place),
        }
    }
}

impl QuotedLine {
    /// The runner writes `a.py, line 3` or `a.ipynb, cell 2, line 3` after the program's own words.
    fn in_reason(reason: &str, files: &[SourceFile]) -> Option<Self> {
        let reason = own_words(reason);
        let (before, after) = match reason.starts_with("memory leak") {
            true => reason.split_once(", line ")?,
            false => reason.rsplit_once(", line ")?,
        };
        let line = after.split([')', ' ', ';']).next()?.parse().ok()?;
        let in_cell = before.rsplit_once(", cell ");
        let in_cell = in_cell.and_then(|(name, cell)| Some((name, cell.parse::<usize>().ok()?)));
        let (before, cell) = in_cell.map_or((before, None), |(name, cell)| (name, Some(cell)));
        Self::find(files, before, cell, line)
    }

    /// `None` unless `words` end with the name of one of the files, and it has such a line.
    fn find(files: &[SourceFile], words: &str, cell: Option<usize>, line: usize) -> Option<Self> {
        let ends_with = |name: &str| {
            let rest = words.strip_suffix(name);
            rest.is_some_and(|rest| rest.is_empty() || rest.ends_with(['(', ' ', '/']))
        };
        // The build may have started below the top of the submission.
        let is_named = |file: &&SourceFile| file.name.rsplit('/').next().is_some_and(ends_with);
        let mut named = files.iter().filter(is_named);
        let only = named.clone().next().filter(|_| named.clone().count() == 1);
        let file = only.or_else(|| named.find(|file| ends_with(&file.name)))?;
        let text = file.text.lines().nth(line.checked_sub(1)?)?.trim();
        let is_real = match cell {
            Some(cell) => file.name.ends_with(".ipynb") && cell <= file.text.lines().count(),
            None => !text.is_empty(),
        };
        is_real.then(|| Self {
            file: file.name.clone(),
            cell,
            line,
            text: cell.is_none().then(|| text.to_owned()),
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn diagnose(verdict: Verdict, reason: &str) -> Diagnosis {
        let file = |name: &str| SourceFile {
            name: name.into(),
            text: "first\n\n  third\n".into(),
            truncated: false,
        };
        let files = ["a.py", "src/Main.java", "n.ipynb"].map(file);
        Diagnosis::new(verdict, reason, None, &files)
    }

    #[test]
    fn each_language_s_crash_has_its_kind_and_only_a_real_line() {
        for (reason, name, line) in [
            ("TypeError: bad (a.py, line 3)", "TypeError", Some(3)),
            (
                "KeyError: 'by zero (a.py, line 3)' (a.py, line 1)",
                "KeyError",
                Some(1),
            ),
            (
                "java.lang.NullPointerException (Main.java, line 1)",
                "NullPointerException",
                Some(1),
            ),
            (
                "uncaught std::out_of_range: vector",
                "std::out_of_range",
                None,
            ),
            (
                "panic: attempt to divide by zero (b.rs, line 1)",
                "a division by zero",
                None,
            ),
            (
                "panic: runtime error: index out of range [5]",
                "an index out of range",
                None,
            ),
            (
                "killed by SIGSEGV: a bad memory access, such as an index out of range",
                "a bad memory access",
                None,
            ),
            (
                "memory leak: 4 bytes, allocated at a.py, line 1 (called from a.py, line 3)",
                "a memory leak",
                Some(1),
            ),
            (
                "IndexError (n.ipynb, cell 2, line 2)",
                "IndexError",
                Some(2),
            ),
            (
                "`f('by zero')`: IndexError: x (a.py, line 1)",
                "IndexError",
                Some(1),
            ),
            ("exited with code 77", "an exit code other than 0", None),
            ("E731906524: x (a.py, line 80417)", "", None),
            ("ValueError (a.py, line 2)", "ValueError", None),
            ("ValueError (data.py, line 1)", "ValueError", None),
            ("ValueError (a.py, cell 1, line 1)", "ValueError", None),
            (
                "ValueError (n.ipynb, cell 80417, line 1)",
                "ValueError",
                None,
            ),
        ] {
            let found = diagnose(Verdict::RuntimeError, reason);
            let found = (found.kind.name, found.place.map(|it| it.line));
            assert_eq!(found, (name, line), "{reason}");
        }
        let output = "line 1: expected `1`, got `x (a.py, line 1)`";
        assert_eq!(diagnose(Verdict::WrongAnswer, output).place, None);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn no_reason_gets_its_data_into_a_diagnosis(
            reason in "(TypeError|4217|é|: | \\(|\\)|a\\.py|n\\.ipynb|, line |, cell |1|\n|memory leak){0,12}",
        ) {
            let said = serde_json::to_string(&diagnose(Verdict::RuntimeError, &reason)).unwrap();
            prop_assert!(!said.contains("4217") && !said.contains('é'), "{}", said);
        }
    }
}
