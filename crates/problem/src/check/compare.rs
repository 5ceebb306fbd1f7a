//! Compares an output with the answer, as bytes: nothing is decoded except for the message.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{IcpcRules, Place, Ruling, Tolerance};
use crate::text::BOM;

/// What must agree.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Unit {
    /// The words, however they are spaced.
    #[default]
    Tokens,
    /// The lines, apart from their ends, their trailing spaces and trailing blank lines.
    Lines,
    /// Every byte.
    Exact,
    /// The numbers, all of them and in order, whatever stands between them.
    Numbers,
    /// The answer's words, in a row anywhere in the output.
    Contains,
    /// The answer is a pattern to find in the output.
    Regex,
}

impl Unit {
    /// Whether every word of the output counts.
    pub fn is_strict(self) -> bool {
        matches!(self, Self::Tokens | Self::Lines | Self::Exact)
    }
}

/// A way of holding an output against the answer.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Comparison {
    /// What must agree.
    pub unit: Unit,
    /// Whether ASCII letters match in either case.
    pub ignore_case: bool,
    /// How far a decimal may be from the answer's.
    pub tolerance: Option<Tolerance>,
    /// Set for the default comparison of an ICPC package.
    pub icpc: Option<IcpcRules>,
}

impl Comparison {
    /// Rules on `output`. The answer's own BOM and line ends must be normal already.
    pub fn rule(&self, answer: &[u8], output: &[u8]) -> Ruling {
        match self.unit {
            Unit::Regex => return self.rule_regex(answer, output),
            _ if answer == output => return Ruling::Right,
            Unit::Numbers => return self.rule_numbers(answer, output),
            Unit::Contains => return self.rule_contains(answer, output),
            Unit::Tokens | Unit::Lines | Unit::Exact => {}
        }
        let (mut expected, mut actual) = (self.words(answer), self.words(output));
        loop {
            let (wanted, got) = (expected.next_word(), actual.next_word());
            let (wanted_gap, got_gap) = (&answer[wanted.gap.clone()], &output[got.gap.clone()]);
            let (wanted_text, got_text) = (&answer[wanted.text.clone()], &output[got.text.clone()]);
            let same_word = self.same_word(wanted_text, got_text);
            let one_ended = wanted_text.is_empty() != got_text.is_empty();
            if !one_ended && !self.same_gap(wanted_gap, got_gap, wanted_text.is_empty()) {
                let shared = shared_prefix(wanted_gap, got_gap);
                let place = Place {
                    expected: wanted.gap.start + shared,
                    actual: got.gap.start + shared,
                };
                let reason = format!(
                    "line {}: the spacing differs",
                    line_of(output, place.actual)
                );
                return wrong(reason, place);
            }
            if !same_word {
                return differing_words(answer, &wanted, output, &got);
            }
            if wanted_text.is_empty() {
                return Ruling::Right;
            }
        }
    }

    fn words<'a>(&self, text: &'a [u8]) -> Words<'a> {
        let skips_bom = self.unit != Unit::Exact && self.icpc.is_none() && text.starts_with(BOM);
        let at = if skips_bom { BOM.len() } else { 0 };
        Words { text, at }
    }

    pub(super) fn same_word(&self, expected: &[u8], actual: &[u8]) -> bool {
        expected == actual
            || (self.ignore_case && expected.eq_ignore_ascii_case(actual))
            || self
                .tolerance
                .is_some_and(|tolerance| tolerance.admits(expected, actual))
            || self.icpc.is_some_and(|rules| rules.admit(expected, actual))
    }

    fn same_gap(&self, expected: &[u8], actual: &[u8], last: bool) -> bool {
        // What counts of a gap between lines: how many lines it ends, and the next one's indent.
        fn shape(gap: &[u8]) -> (usize, &[u8]) {
            let indent = gap.rsplit(|&byte| byte == b'\n').next().unwrap_or(gap);
            (gap.iter().filter(|&&byte| byte == b'\n').count(), indent)
        }
        match self.unit {
            Unit::Tokens | Unit::Numbers | Unit::Contains | Unit::Regex => true,
            Unit::Lines => last || shape(expected) == shape(actual),
            Unit::Exact => expected == actual,
        }
    }
}

/// A word and the white space before it. The word is empty only at the end of the text.
struct Word {
    gap: Range<usize>,
    text: Range<usize>,
}

impl Word {
    /// Where to point for this word. A missing one is missing right after the one before.
    fn start(&self) -> usize {
        if self.text.is_empty() {
            self.gap.start
        } else {
            self.text.start
        }
    }
}

struct Words<'a> {
    text: &'a [u8],
    at: usize,
}

impl Words<'_> {
    fn next_word(&mut self) -> Word {
        let gap = self.take_while(is_space);
        let text = self.take_while(|byte| !is_space(byte));
        Word { gap, text }
    }

    fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> Range<usize> {
        let start = self.at;
        self.at += self.text[start..]
            .iter()
            .take_while(|&&byte| wanted(byte))
            .count();
        start..self.at
    }
}

/// White space as C's `isspace` has it, with the vertical tab.
fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

fn differing_words(answer: &[u8], wanted: &Word, output: &[u8], got: &Word) -> Ruling {
    let (wanted_text, got_text) = (&answer[wanted.text.clone()], &output[got.text.clone()]);
    let shared = shared_prefix(wanted_text, got_text);
    let place = Place {
        expected: wanted.start() + shared,
        actual: got.start() + shared,
    };
    let line = line_of(output, place.actual);
    let (expected, actual) = (quote(wanted_text, shared), quote(got_text, shared));
    let reason = if got_text.is_empty() && got.gap.start == 0 {
        format!("the output is empty: expected {expected}")
    } else if got_text.is_empty() {
        format!("the output ends early, after line {line}: expected {expected} next")
    } else if wanted_text.is_empty() {
        format!("line {line}: expected the end of the output, got {actual}")
    } else {
        format!("line {line}: expected {expected}, got {actual}")
    };
    wrong(reason, place)
}

fn wrong(reason: String, place: Place) -> Ruling {
    let place = Some(place);
    Ruling::Wrong { reason, place }
}

fn shared_prefix(left: &[u8], right: &[u8]) -> usize {
    left.iter()
        .zip(right)
        .take_while(|(one, other)| one == other)
        .count()
}

pub(super) fn line_of(text: &[u8], offset: usize) -> usize {
    memchr::memchr_iter(b'\n', &text[..offset]).count() + 1
}

/// A word for a message: a long one is cut around `at`, where it goes wrong.
pub(super) fn quote(word: &[u8], at: usize) -> String {
    const REACH: usize = 24;
    let (start, end) = (at.saturating_sub(REACH), word.len().min(at + REACH));
    let dots = |cut: bool| if cut { "…" } else { "" };
    let shown = String::from_utf8_lossy(&word[start..end]);
    format!("`{}{shown}{}`", dots(start > 0), dots(end < word.len()))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn by(unit: Unit) -> Comparison {
        Comparison {
            unit,
            ..Comparison::default()
        }
    }

    fn passes(comparison: Comparison, answer: &str, output: &str) -> bool {
        comparison.rule(answer.as_bytes(), output.as_bytes()) == Ruling::Right
    }

    fn reason(answer: &[u8], output: &[u8]) -> String {
        match by(Unit::Tokens).rule(answer, output) {
            Ruling::Wrong { reason, .. } => reason,
            other => panic!("{other:?}"),
        }
    }

    #[test]
    fn each_unit_forgives_what_it_should() {
        let table = [
            ("1 2\n3\n", [true, true, true]),
            ("1 2\r\n3\r\n", [true, true, false]),
            ("\u{feff}1 2\n3\n", [true, true, false]),
            ("1 2  \n3\n\n\n", [true, true, false]),
            ("1 2\n3", [true, true, false]),
            ("1  2\n3\n", [true, false, false]),
            (" 1 2\n3\n", [true, false, false]),
            ("1 2\n\n3\n", [true, false, false]),
            ("1 2 3\n", [true, false, false]),
            ("1 2\n", [false, false, false]),
            ("1 2\n3\n4\n", [false, false, false]),
            ("12\n3\n", [false, false, false]),
            ("1 2\n3\0\n", [false, false, false]),
            ("", [false, false, false]),
        ];
        for (output, expected) in table {
            let found = [Unit::Tokens, Unit::Lines, Unit::Exact]
                .map(|unit| passes(by(unit), "1 2\n3\n", output));
            assert_eq!(found, expected, "{output:?}");
        }
    }

    #[test]
    fn case_matters_unless_ignored() {
        assert!(!passes(by(Unit::Tokens), "YES\n", "yes\n"));
        assert!(passes(
            Comparison {
                ignore_case: true,
                ..by(Unit::Exact)
            },
            "YES\n",
            "yes\n"
        ));
    }

    #[test]
    fn the_reason_names_the_line_and_both_words() {
        assert_eq!(
            reason(b"1\n2\n", b"1\n\xff\n"),
            "line 2: expected `2`, got `\u{fffd}`"
        );
        assert_eq!(
            reason(b"1\n2\n", b"1\n"),
            "the output ends early, after line 1: expected `2` next"
        );
        assert_eq!(reason(b"1\n", b"\n"), "the output is empty: expected `1`");
        assert_eq!(
            reason(b"", b"0\n"),
            "line 1: expected the end of the output, got `0`"
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            cases: 2000,
            ..ProptestConfig::default()
        })]

        #[test]
        fn agrees_with_a_plain_twin(answer in "[ab \r\n]{0,6}", output in "[ab \r\n]{0,6}") {
            let lines = |text: &str| -> Vec<String> {
                text.trim_end().split('\n').map(|line| line.trim_end().to_owned()).collect()
            };
            let same_tokens = answer.split_whitespace().eq(output.split_whitespace());
            prop_assert_eq!(passes(by(Unit::Tokens), &answer, &output), same_tokens);
            prop_assert_eq!(passes(by(Unit::Lines), &answer, &output), lines(&answer) == lines(&output));
            prop_assert_eq!(passes(by(Unit::Exact), &answer, &output), answer == output);
        }
    }
}
