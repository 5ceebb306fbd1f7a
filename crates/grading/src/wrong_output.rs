//! Tells an odd wrong output from the kind that anybody's mistake gives.
//!
//! A word of an output is *explained* if people who never met would print it too: it stands in the
//! input or the answer, is one of a few possible answers, or is the right number off by one,
//! rounded, negated or overflowed. So a wrong order, format or case explains itself.

use std::fs::File;
use std::io::Read;

use judge_engine::exec::Excerpt;
use judge_engine::judging::Judged;
use judge_problem::check::Comparison;
use judge_problem::{Test, Verdict};

use crate::assignment::AssignedProblem;
use crate::report::WrongOutput;

/// How many of a program's odd outputs the report keeps.
const MOST_KEPT: usize = 20;
/// How many bytes of a test's file are searched for a word.
const FILE_START: u64 = 4096;
const PLAIN_WORDS: [&str; 10] = [
    "yes", "no", "true", "false", "none", "null", "nan", "-nan", "inf", "-inf",
];

impl WrongOutput {
    /// Those of a program, if it has any wrong answer.
    pub(crate) fn all(part: &AssignedProblem, judged: &Judged) -> Option<Vec<Self>> {
        let results = part.set.tests.iter().zip(&judged.tests);
        let results = results.filter_map(|(test, result)| Some((test, result.as_ref()?)));
        let mut wrong = results
            .filter(|(_, it)| it.verdict == Verdict::WrongAnswer)
            .peekable();
        wrong.peek()?;
        let odd = wrong.filter_map(|(test, it)| {
            let comparison = part.problem.comparison(&test.settings).unwrap_or_default();
            Self::new(
                &test.name,
                it.wrong_output.as_ref()?,
                &side_inputs(test),
                comparison,
            )
        });
        Some(odd.take(MOST_KEPT).collect())
    }

    /// `texts` are the input, the answer and the output. Nothing, if every word is explained.
    fn new(
        test: &str,
        texts: &[Excerpt; 3],
        side_inputs: &str,
        comparison: Comparison,
    ) -> Option<Self> {
        let [input, expected, printed] = texts
            .each_ref()
            .map(|it| String::from_utf8_lossy(&it.bytes).into_owned());
        let [expected, printed] = [expected, printed].map(|it| comparison.result_in(&it));
        let (given, answer) = (words(&format!("{input} {side_inputs}")), words(&expected));
        let mut odd = words(&printed);
        if texts[2].bytes_after > 0 {
            // It may be cut in two.
            odd.pop();
        }
        odd.retain(|word| !given.contains(word) && !is_explained(word, &answer));
        (!odd.is_empty()).then(|| Self {
            test: test.to_owned(),
            printed,
            expected,
            unexplained: odd.join(" "),
        })
    }
}

/// A test's arguments, and the start of each of its files.
fn side_inputs(test: &Test) -> String {
    let mut given = test.settings.args.join(" ").into_bytes();
    for (_, path) in &test.settings.files {
        given.push(b' ');
        // The run has already reported a file that cannot be read.
        (File::open(path).and_then(|it| it.take(FILE_START).read_to_end(&mut given))).ok();
    }
    String::from_utf8_lossy(&given).into_owned()
}

fn words(text: &str) -> Vec<String> {
    let parts = text.split(|it: char| !it.is_alphanumeric() && !"-.".contains(it));
    let parts = parts.map(|it| it.trim_end_matches('.').to_lowercase());
    parts.filter(|it| !it.is_empty()).collect()
}

fn is_explained(word: &str, answer: &[String]) -> bool {
    if PLAIN_WORDS.contains(&word) {
        return true;
    }
    let Ok(number) = word.parse::<f64>() else {
        // A missing or extra space or line end joins or splits the answer's words.
        return word.chars().count() == 1 || answer.concat().contains(word);
    };
    let wraps = |right: &String| match (word.parse::<i128>(), right.parse::<i128>()) {
        (Ok(word), Ok(right)) => word.wrapping_sub(right) % (1 << 32) == 0,
        _ => false,
    };
    let is_near =
        |right: f64| (number.abs() - right.abs()).abs() <= f64::max(1.0, right.abs() * 1e-6);
    let limits = [0.0, f64::from(i32::MAX), i64::MAX as f64];
    let numbers = answer.iter().filter_map(|it| it.parse().ok());
    numbers.chain(limits).any(is_near) || answer.iter().any(wraps) || answer.concat() == word
}

#[cfg(test)]
mod tests {
    use super::*;

    fn unexplained(input: &str, expected: &str, printed: &str) -> Option<String> {
        let texts = [input, expected, printed].map(|it| Excerpt::around(it.as_bytes(), None, 99));
        WrongOutput::new("test", &texts, "--top 93", Comparison::default()).map(|it| it.unexplained)
    }

    #[test]
    fn where_only_numbers_count_the_wording_neither_hides_nor_makes_an_odd_output() {
        let comparison = Comparison {
            unit: judge_problem::check::Unit::Numbers,
            ..Comparison::default()
        };
        let odd = |printed: &str| {
            let texts = ["17 24", "41", printed].map(|it| Excerpt::around(it.as_bytes(), None, 99));
            WrongOutput::new("test", &texts, "", comparison).map(|it| it.printed)
        };
        assert_eq!(odd("Total: 58").unwrap(), "58");
        assert_eq!(odd("Total: 42"), None);
    }

    #[test]
    fn everyday_mistakes_explain_their_outputs() {
        for (expected, printed) in [
            ("41", "42"),
            ("41", "-41"),
            ("41", "-1"),
            ("41", ""),
            ("41", "17"),
            ("41", "93"),
            ("2.50", "2"),
            ("YES", "NO"),
            ("Sum: 41", "sum=41."),
            ("5000000000", "705032704"),
            ("41", "2147483647"),
            ("30 40 50", "50 40 30"),
            ("30 40", "3040"),
        ] {
            assert_eq!(unexplained("17 24", expected, printed), None, "{printed}");
        }
        assert_eq!(unexplained("17 24", "Sum: 41", "Sum: 58").unwrap(), "58");
    }
}
