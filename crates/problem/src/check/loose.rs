//! The comparisons that leave the wording to the program: `numbers`, `contains` and `regex`.

use std::sync::LazyLock;

use memchr::memmem;
use regex::bytes::{Match, Regex, RegexBuilder};

use super::compare::{line_of, quote};
use super::{Comparison, Place, Ruling, Unit};

/// A minus that follows a letter or a digit, as in `3-5`, is no sign.
static NUMBER: LazyLock<Regex> =
    LazyLock::new(|| fixed(r"(?-u)(?:\B-)?(?:\d+(?:\.\d+)?|\B\.\d+)(?:[eE][-+]?\d+\b)?"));
/// A word is a number, a run of letters or one mark, so `42.` holds `42` and `-42` does not.
static WORD: LazyLock<Regex> =
    LazyLock::new(|| fixed(r"(?-u:(?:\B-)?\d+(?:\.\d+)?\b)|\w+|\S|(?-u:[\x80-\xff])"));

fn fixed(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is a constant")
}

/// The same for all ways of writing one number: `+07.50` gives `7.5`.
fn canonical(number: &[u8]) -> (bool, &[u8]) {
    let mut digits = number.strip_prefix(b"-").unwrap_or(number);
    if digits.contains(&b'.') && !digits.iter().any(u8::is_ascii_alphabetic) {
        while let [rest @ .., b'0'] = digits {
            digits = rest;
        }
        digits = digits.strip_suffix(b".").unwrap_or(digits);
    }
    while let [b'0', rest @ ..] = digits {
        digits = rest;
    }
    (number.starts_with(b"-") && !digits.is_empty(), digits)
}

impl Comparison {
    /// What of an output is the program's result. Where only numbers count, the wording is left out.
    pub fn result_in(&self, output: &str) -> String {
        if self.unit != Unit::Numbers {
            return output.to_owned();
        }
        let numbers = NUMBER.find_iter(output.as_bytes());
        Vec::from_iter(numbers.map(|it| &output[it.range()])).join(" ")
    }

    pub(super) fn rule_numbers(&self, answer: &[u8], output: &[u8]) -> Ruling {
        let (mut expected, mut actual) = (NUMBER.find_iter(answer), NUMBER.find_iter(output));
        let shown = |number: Match<'_>| quote(number.as_bytes(), 0);
        let line = |number: Match<'_>| line_of(output, number.start());
        loop {
            let (wanted, got) = (expected.next(), actual.next());
            let reason = match (wanted, got) {
                (Some(wanted), Some(got))
                    if self.same_number(wanted.as_bytes(), got.as_bytes()) =>
                {
                    continue;
                }
                (Some(wanted), Some(got)) => format!(
                    "line {}: expected the number {}, got {}",
                    line(got),
                    shown(wanted),
                    shown(got)
                ),
                (Some(wanted), None) => format!(
                    "the output ends early: expected the number {} next",
                    shown(wanted)
                ),
                (None, Some(got)) => format!(
                    "line {}: expected no more numbers, got {}",
                    line(got),
                    shown(got)
                ),
                (None, None)
                    if output.trim_ascii().is_empty() && !answer.trim_ascii().is_empty() =>
                {
                    "the output is empty".to_owned()
                }
                (None, None) => return Ruling::Right,
            };
            let place = Some(Place {
                expected: wanted.map_or(answer.len(), |it| it.start()),
                actual: got.map_or(output.len(), |it| it.start()),
            });
            return Ruling::Wrong { reason, place };
        }
    }

    fn same_number(&self, expected: &[u8], actual: &[u8]) -> bool {
        canonical(expected) == canonical(actual) || self.same_word(expected, actual)
    }

    pub(super) fn rule_contains(&self, answer: &[u8], output: &[u8]) -> Ruling {
        let [wanted, got]: [Vec<&[u8]>; 2] =
            [answer, output].map(|text| WORD.find_iter(text).map(|word| word.as_bytes()).collect());
        let holds = if self.tolerance.is_some() && !wanted.is_empty() {
            let agree = |(wanted, got): (&&[u8], &&[u8])| self.same_word(wanted, got);
            got.windows(wanted.len())
                .any(|row| wanted.iter().zip(row).all(agree))
        } else {
            let [wanted, got] = [wanted, got].map(|words| {
                let mut joined = vec![b' '];
                words
                    .iter()
                    .for_each(|word| joined.extend(word.iter().chain(b" ")));
                if self.ignore_case {
                    joined.make_ascii_lowercase();
                }
                joined
            });
            memmem::find(&got, &wanted).is_some()
        };
        ruled(holds, "does not contain", answer)
    }

    pub(super) fn rule_regex(&self, answer: &[u8], output: &[u8]) -> Ruling {
        match self.pattern(answer) {
            Ok(pattern) => ruled(
                pattern.is_match(output),
                "does not match the pattern",
                answer,
            ),
            Err(fault) => Ruling::Broken(fault),
        }
    }

    /// The answer as a pattern, in which `^` and `$` are the ends of a line.
    pub(crate) fn pattern(&self, answer: &[u8]) -> Result<Regex, String> {
        let text = String::from_utf8_lossy(answer);
        RegexBuilder::new(text.trim_end_matches('\n'))
            .multi_line(true)
            .crlf(true)
            .case_insensitive(self.ignore_case)
            .build()
            .map_err(|fault| format!("the answer is not a pattern: {fault}"))
    }
}

fn ruled(holds: bool, fault: &str, answer: &[u8]) -> Ruling {
    match holds {
        true => Ruling::Right,
        false => Ruling::Wrong {
            reason: format!("the output {fault} {}", quote(answer.trim_ascii(), 0)),
            place: None,
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::Unit::{self, Contains, Numbers, Regex};

    fn passes(unit: Unit, answer: &str, output: &str) -> bool {
        let comparison = Comparison {
            unit,
            ..Comparison::default()
        };
        comparison
            .rule(answer.as_bytes(), output.as_bytes())
            .is_right()
    }

    #[test]
    fn each_forgives_the_wording_and_nothing_else() {
        let table = [
            (Numbers, "3 4.5\n", "There are 3, worth $04.50.", true),
            (Numbers, "3 5\n", "from 3-5", true),
            (Numbers, "0.5 0\n", "x=.5 y=-0.00", true),
            (Numbers, "-3\n", "it is 3", false),
            (Numbers, "100\n", "1", false),
            (Numbers, "3\n", "3 or 4", false),
            (Numbers, "3 4\n", "4 3", false),
            (Numbers, "9007199254740993\n", "9007199254740992", false),
            (Numbers, "none\n", "", false),
            (Contains, "is 42\n", "The sum is\n42.", true),
            (Contains, "42\n", "sum=42", true),
            (Contains, "42\n", "142 -42 42.5 42nd", false),
            (Contains, "valid\n", "invalid", false),
            (Contains, "a b\n", "a c b", false),
            (Regex, "^sum: \\d+$\n", "hello\r\nsum: 12\r\n", true),
            (Regex, "^sum: \\d+$\n", "sum: 12x\n", false),
            (Regex, "a+\\.\n", "a+\\.\n", false),
        ];
        for (unit, answer, output, right) in table {
            assert_eq!(
                passes(unit, answer, output),
                right,
                "{unit:?}: {answer:?} in {output:?}"
            );
        }
    }

    #[test]
    fn a_broken_pattern_is_the_judges_failure() {
        let comparison = Comparison {
            unit: Regex,
            ..Comparison::default()
        };
        assert!(matches!(comparison.rule(b"(\n", b"("), Ruling::Broken(_)));
    }
}
