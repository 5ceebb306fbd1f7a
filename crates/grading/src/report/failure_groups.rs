//! Students who fail in the same way.
//!
//! Any program that is broken throughout fails on the least input and on the first test, so where a
//! program fails does not tell its bug. What must hold is that the programs of a group also show the
//! same *symptom* there: the same error, or the same wrong output. They must also fail the same test
//! first, since on the least input a slip at the edge can look like a program that does nothing.

use std::cmp::Reverse;
use std::collections::HashMap;

use judge_problem::Verdict;
use serde::Serialize;

use super::error_kinds::own_words;
use super::{ClassReport, SubmissionResult, SubmissionState};

/// How many letters of an error are kept.
const LONGEST_ERROR: usize = 120;

/// Students whose programs fail alike on one problem.
#[derive(Clone, Debug, Serialize)]
pub struct FailureGroup<'a> {
    /// The problem.
    pub problem: &'a str,
    /// How they fail.
    pub verdict: Verdict,
    /// The input that their counterexamples all shrank to, if they have one.
    pub input: Option<&'a str>,
    /// The right output for that input.
    pub expected: Option<&'a str>,
    /// Otherwise, the first test that they all fail. Compile errors have neither, nor has a
    /// program whose tests a deadline left unrun.
    pub test: Option<&'a str>,
    /// The first test that they all fail, whether or not they have an input.
    pub first_test: Option<&'a str>,
    /// The command line of the input or the test, if it has arguments.
    pub command: Option<&'a str>,
    /// The crash or the compiler's first error, without each program's own names and numbers. Where
    /// a limit ended the run, it is any undefined behaviour.
    pub error: Option<String>,
    /// The wrong output, apart from spacing.
    pub printed: Option<&'a str>,
    /// The students.
    pub students: Vec<&'a str>,
}

impl<'a> FailureGroup<'a> {
    /// The group of this submission alone, and the words of its wrong output.
    fn of(submission: &'a SubmissionResult) -> Option<(Self, Vec<&'a str>)> {
        let verdict = submission.verdict.filter(|&verdict| {
            submission.state == SubmissionState::Graded && verdict != Verdict::Accepted
        })?;
        let example = submission
            .counterexample
            .as_ref()
            .filter(|example| example.test.is_none() || !example.truncated);
        let run = example.or(submission.failure.as_ref());
        let with_verdict = |verdict| run.filter(|run| run.verdict == verdict);
        let crash = with_verdict(Verdict::RuntimeError).map(|run| crash_message(&run.reason));
        let error = crash.or(submission.compiler.as_deref().map(first_error));
        let printed = with_verdict(Verdict::WrongAnswer).map(|run| run.actual.as_str());
        let undefined = submission.undefined_behaviour.as_ref();
        let undefined = undefined.filter(|_| printed.is_none());
        let error = error.or(undefined.map(|it| it.kind.as_str()));
        let words = printed.unwrap_or_default().split_ascii_whitespace();
        let group = Self {
            problem: &submission.problem,
            verdict: example.map_or(verdict, |example| example.verdict),
            input: example.map(|example| example.input.as_str()),
            expected: example.map(|example| example.expected.as_str()),
            test: run
                .filter(|_| example.is_none())
                .and_then(|run| run.test.as_deref()),
            first_test: (submission.failure.as_ref()).and_then(|run| run.test.as_deref()),
            command: run.and_then(|run| run.command.as_deref()),
            error: error.map(without_particulars),
            printed,
            students: Vec::new(),
        };
        Some((group, words.collect()))
    }
}

impl ClassReport {
    /// Every failing submission in one group, with the largest group first.
    pub fn failure_groups(&self) -> Vec<FailureGroup<'_>> {
        let mut groups: Vec<FailureGroup> = Vec::new();
        let mut places = HashMap::new();
        for submission in &self.submissions {
            let Some((group, words)) = FailureGroup::of(submission) else {
                continue;
            };
            let symptom = (group.verdict, group.error.clone(), words);
            let run = (group.input, group.test, group.command);
            let place = *places
                .entry((group.problem, group.first_test, run, symptom))
                .or_insert(groups.len());
            if place == groups.len() {
                groups.push(group);
            }
            groups[place].students.push(&submission.student);
        }
        groups.sort_by_key(|group| Reverse(group.students.len()));
        groups
    }
}

/// A reason without its place, and without the runner's list of likely causes.
fn crash_message(reason: &str) -> &str {
    let line = own_words(reason);
    let has_place = |(_, last): &(&str, &str)| last.contains(", line ");
    let line = line
        .rsplit_once(" (")
        .filter(has_place)
        .map_or(line, |it| it.0);
    [", such as ", ", allocated ", "; the source defines "]
        .iter()
        .fold(line, |line, more| line.split(more).next().unwrap_or(line))
}

/// The words of the first error among a compiler's messages, without its place.
fn first_error(messages: &str) -> &str {
    const SIGNS: [&str; 6] = [
        "undefined reference",
        "multiple definition",
        "SyntaxError",
        "IndentationError",
        "TabError",
        "error",
    ];
    // Quoted source is indented, and a file may be called `error.c`.
    let lines = || messages.lines().filter(|line| !line.starts_with("  "));
    let error = lines().find_map(|line| {
        let mut starts = SIGNS.iter().flat_map(|sign| line.match_indices(sign));
        let ends_word =
            |(at, sign): &(usize, &str)| line[at + sign.len()..].starts_with([':', '[', ' ']);
        starts
            .find(ends_word)
            .map(|(at, _)| line[at..].trim_start_matches("error: "))
    });
    let first = lines().find(|line| !line.starts_with('#'));
    let error = error.or_else(|| first?.rsplit(": ").next());
    let error = error.unwrap_or_default();
    [
        " before ",
        " at end of input",
        "; did you mean",
        " (first use",
    ]
    .iter()
    .fold(error, |error, more| {
        error.split(more).next().unwrap_or(error)
    })
}

/// Puts `…` for each quoted name and each number, which differ between programs with one mistake.
/// Quoted punctuation stays, since it is the mistake.
fn without_particulars(message: &str) -> String {
    let (mut plain, mut rest) = (String::new(), message.trim());
    while let Some(letter) = rest.chars().next() {
        let after = &rest[letter.len_utf8()..];
        let starts_word = !plain.ends_with(|last: char| last.is_alphanumeric() || last == '_');
        let closing: &[char] = match letter {
            '\'' | '`' | '‘' if starts_word => &['\'', '`', '’'],
            '"' => &['"'],
            _ => &[],
        };
        rest = match after.split_once(closing) {
            Some((name, after)) if name.contains(char::is_alphanumeric) => {
                plain.push('…');
                after
            }
            Some((punctuation, after)) => {
                plain.extend(["'", punctuation, "'"]);
                after
            }
            None if letter.is_ascii_digit() && starts_word => {
                plain.truncate(plain.trim_end_matches('-').len());
                plain.push('…');
                after.trim_start_matches(|it: char| it.is_ascii_alphanumeric())
            }
            None => {
                plain.push(letter);
                after
            }
        };
    }
    plain.chars().take(LONGEST_ERROR).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn an_error_keeps_the_mistake_and_loses_the_names_and_places() {
        for (reason, plain) in [
            (
                "NameError: name 'total' is not defined (a.py, line 3)",
                "NameError: name … is not defined",
            ),
            (
                "TypeError: can't multiply by 'str'",
                "TypeError: can't multiply by …",
            ),
            (
                "java.lang.X: Index -1 out of bounds for length 5 (M.java, line 9)",
                "java.lang.X: Index … out of bounds for length …",
            ),
            (
                "killed by SIGSEGV: a bad memory access, such as a null",
                "killed by SIGSEGV: a bad memory access",
            ),
        ] {
            assert_eq!(without_particulars(crash_message(reason)), plain);
        }
        for (messages, plain) in [
            (
                "error.c: In function ‘main’:\nerror.c:3:5: warning: unused\n    3 | error: x\nerror.c:4:1: error: expected ‘;’ before ‘return’",
                "expected ';'",
            ),
            (
                "a.c:(.text+0x1): undefined reference to `f'\ncollect2: error: ld returned 1",
                "undefined reference to …",
            ),
            (
                "  File \"a.py\", line 1\n    if x\nSyntaxError: expected ':'",
                "SyntaxError: expected ':'",
            ),
            (
                "error[E0308]: mismatched types\n --> a.rs:1:1",
                "error[E0308]: mismatched types",
            ),
            ("# main\na.go:4:2: missing return", "missing return"),
        ] {
            assert_eq!(without_particulars(first_error(messages)), plain);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_message_gives_one_short_line(text in "(error|[-'`‘’\"é1a :(\n]|, line ){0,200}") {
            for message in [first_error(&text), crash_message(&text)] {
                let plain = without_particulars(message);
                prop_assert!(plain.chars().count() <= LONGEST_ERROR && !plain.contains('\n'));
            }
        }
    }
}
