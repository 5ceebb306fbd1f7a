//! Wrong outputs that would be right under another comparison.
//!
//! Such a difference is named only after the whole output has passed that other comparison.
//!
//! - A *label* is text that ends with `:`, `?`, `>` or `=` and holds a letter, such as `Sum:`.
//! - A *prompt* is a label, or a whole line, with one of the English words that ask for input.

use judge_runner::hint::with_advice;

use super::{Comparison, Place, Ruling, Tolerance, decimal};
use crate::text::words;

/// Longer texts are not examined, so that a hint never costs more than the check did.
const LONGEST: usize = 4 << 20;
const ASKING_WORDS: [&str; 6] = ["enter", "please", "input", "type", "insert", "press"];

/// The one way in which an output differs from its answer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SoleDifference {
    /// The line break at its end is missing.
    LastLineBreak,
    /// The white space between its words.
    Spacing,
    /// It has white space inside a word of the answer, or none between two, but not inside a number.
    SplitWords,
    /// Upper and lower case.
    Case,
    /// The digits of its decimals. With this power of ten as the tolerance they pass.
    Digits(Option<i32>),
    /// It has prompts or labels that the answer lacks.
    ExtraText,
    /// The answer has prompts too, and they are worded differently or missing.
    OtherPrompts,
    /// The order of its lines, or of the words on a line.
    Order,
}

const PROMPTS_ADVICE: &str = "if programs may ask for input as they like, give --ignore-prompts; \
    if they may label their answers too, add --compare numbers or --compare contains";

impl SoleDifference {
    /// How `output` misses, given where the problem's own comparison rejected it.
    pub fn of(answer: &[u8], output: &[u8], place: Place) -> Option<Self> {
        let plain = Comparison::default();
        match plain.rule(answer, output) {
            Ruling::Right if answer.strip_suffix(b"\n") == Some(output) => {
                return Some(Self::LastLineBreak);
            }
            Ruling::Right => return Some(Self::Spacing),
            // Elsewhere, the problem forgives this difference and objects to another.
            Ruling::Wrong {
                place: Some(first), ..
            } if first.actual == place.actual => {}
            _ => return None,
        }
        let passes = |comparison: Comparison| comparison.rule(answer, output).is_right();
        let tolerating = |power: &i32| {
            let tolerance = Tolerance::try_from(10f64.powi(*power)).ok();
            passes(Comparison { tolerance, ..plain })
        };
        if answer.len().max(output.len()) > LONGEST || words(answer).next().is_none() {
            None
        } else if passes(Comparison {
            ignore_case: true,
            ..plain
        }) {
            Some(Self::Case)
        } else if tolerating(&-6) || is_rounded(answer, output) {
            Some(Self::Digits(
                [-9, -6, -4, -3, -2].into_iter().find(tolerating),
            ))
        } else if pieces(answer).eq(pieces(output)) {
            Some(Self::SplitWords)
        } else if has_extra_labels(answer, output) {
            Some(Self::ExtraText)
        } else if let Some(miss) = in_prompts(answer, output) {
            Some(miss)
        } else {
            is_reordered(answer, output).then_some(Self::Order)
        }
    }

    /// The hint for it.
    pub fn hint(self) -> String {
        match self {
            Self::LastLineBreak => with_advice(
                "the output is right, but its last line does not end with a line break",
                "if that does not matter, give --compare lines",
            ),
            Self::SplitWords => {
                "the output is right apart from a space that is missing or extra".into()
            }
            Self::Spacing => with_advice(
                "the words and numbers are right, but the spaces or the line breaks differ",
                "if spacing does not matter, give --compare tokens",
            ),
            Self::Case => with_advice(
                "the output is right apart from upper and lower case",
                "if case does not matter, give --ignore-case",
            ),
            Self::Digits(power) => {
                let cause = "the numbers differ only in their last digits, or in how many digits are printed";
                power.map_or(cause.into(), |power| {
                    with_advice(
                        cause,
                        &format!("if that is near enough, give --tolerance 1e{power}"),
                    )
                })
            }
            Self::ExtraText => with_advice(
                "the answer is right, but a prompt or a label is printed with it: print only what the task asks for",
                PROMPTS_ADVICE,
            ),
            Self::OtherPrompts => with_advice(
                "the answer is right, but the prompts that ask for input are not the expected ones",
                PROMPTS_ADVICE,
            ),
            Self::Order => with_advice(
                "the output has the expected values, but in another order",
                "if any order is right, the problem needs a checker: give --checker",
            ),
        }
    }
}

/// The numbers of a text, and each of its other bytes that is not white space.
fn pieces(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let in_number = |one: &u8, next: &u8| one.is_ascii_digit() && next.is_ascii_digit();
    words(text).flat_map(move |word| word.chunk_by(in_number))
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| byte == b'\n')
        .filter(|line| !line.trim_ascii().is_empty())
}

/// Whether of each two words that differ, one is the other rounded to fewer decimal places.
fn is_rounded(answer: &[u8], output: &[u8]) -> bool {
    let places = |word: &[u8]| {
        let fraction = &word[memchr::memchr(b'.', word)? + 1..];
        i32::try_from(fraction.len())
            .ok()
            .filter(|_| fraction.iter().all(u8::is_ascii_digit))
    };
    let rounds = |expected: &[u8], actual: &[u8]| {
        let (one, other) = (places(expected)?, places(actual)?);
        let error = (decimal(expected)? - decimal(actual)?).abs();
        Some(one != other && one.min(other) > 0 && error <= 0.500_001 * 10f64.powi(-one.min(other)))
    };
    words(answer).count() == words(output).count()
        && words(answer)
            .zip(words(output))
            .all(|(expected, actual)| expected == actual || rounds(expected, actual) == Some(true))
}

/// The length of the label with which `text` begins.
fn label(text: &[u8]) -> Option<usize> {
    let end = text.iter().position(|byte| b":?>=\n".contains(byte))?;
    let has_letter = text[..end]
        .iter()
        .any(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii());
    let marks = text[end..]
        .iter()
        .take_while(|byte| b":?>=".contains(byte))
        .count();
    (has_letter && marks > 0).then_some(end + marks)
}

/// The length of the sentence with which `text` begins: three words or more, up to a number or the
/// end of the line. Fewer might be another answer, such as `NO SOLUTION`.
fn sentence(text: &[u8]) -> Option<usize> {
    let is_inside = |byte: &&u8| !byte.is_ascii_digit() && !b"-\n".contains(byte);
    let length = text.iter().take_while(is_inside).count();
    let is_word = |word: &&[u8]| word.iter().any(u8::is_ascii_alphabetic);
    (words(&text[..length]).filter(is_word).count() >= 3).then_some(length)
}

fn has_extra_labels(answer: &[u8], output: &[u8]) -> bool {
    // Where the answer has labels of its own, one that seems extra may be one that is wrong.
    if lines(answer).any(|line| label(line).is_some()) {
        return false;
    }
    let is_numbers = words(answer).all(|word| decimal(word).is_some());
    let mut expected = words(answer).peekable();
    let mut rest = output.trim_ascii_start();
    while let Some(word) = words(rest).next() {
        let length = expected.next_if_eq(&word).map(<[u8]>::len);
        let Some(length) = length
            .or_else(|| label(rest))
            .or_else(|| sentence(rest).filter(|_| is_numbers))
        else {
            return false;
        };
        rest = rest[length..].trim_ascii_start();
    }
    expected.next().is_none()
}

fn in_prompts(answer: &[u8], output: &[u8]) -> Option<SoleDifference> {
    let (expected, actual) = (without_prompts(answer), without_prompts(output));
    if expected.is_empty() || expected != actual {
        None
    } else if expected.len() == words(answer).count() {
        Some(SoleDifference::ExtraText)
    } else {
        Some(SoleDifference::OtherPrompts)
    }
}

/// The words that are in no prompt.
fn without_prompts(text: &[u8]) -> Vec<&[u8]> {
    let asks = |word: &[u8]| {
        ASKING_WORDS
            .iter()
            .any(|asking| word.eq_ignore_ascii_case(asking.as_bytes()))
    };
    let mut kept = Vec::new();
    for mut line in lines(text) {
        while let Some(length) = label(line).filter(|&length| words(&line[..length - 1]).any(asks))
        {
            line = &line[length..];
        }
        // With no mark to end it, a prompt may have the answer behind it.
        let is_prompt = words(line).next().is_some_and(asks)
            && !line.trim_ascii_end().last().is_some_and(u8::is_ascii_digit);
        kept.extend(words(line).filter(|_| !is_prompt));
    }
    kept
}

/// Lines such as YES and NO are often the same in number by chance, so no two items may be equal.
fn is_reordered(answer: &[u8], output: &[u8]) -> bool {
    fn is_permutation<T: Ord>(mut one: Vec<T>, mut other: Vec<T>) -> bool {
        one.sort();
        other.sort();
        one == other && one.is_sorted_by(|left, right| left < right)
    }
    let [expected, actual] = [answer, output]
        .map(|text| Vec::from_iter(lines(text).map(|line| Vec::from_iter(words(line)))));
    let same_words = |(one, other): (&Vec<&[u8]>, &Vec<&[u8]>)| {
        one == other || is_permutation(one.clone(), other.clone())
    };
    expected.len() == actual.len()
        && (expected.iter().zip(&actual).all(same_words)
            || expected.len() > 2 && is_permutation(expected, actual))
}

#[cfg(test)]
mod tests {
    use super::super::Unit;
    use super::SoleDifference::*;
    use super::*;

    fn miss(comparison: Comparison, answer: &str, output: &str) -> Option<SoleDifference> {
        let (answer, output) = (answer.as_bytes(), output.as_bytes());
        match comparison.rule(answer, output) {
            Ruling::Wrong { place, .. } => SoleDifference::of(answer, output, place.unwrap()),
            other => panic!("{other:?}"),
        }
    }

    #[test]
    fn a_difference_is_named_only_if_it_is_the_only_one() {
        for (answer, output, wanted) in [
            ("YES\n", "Yes\n", Some(Case)),
            ("YES\nNO\n", "Yes\nYes\n", None),
            ("0.3333333333333333", "0.333333333", Some(Digits(Some(-9)))),
            ("2.50", "2.5", Some(Digits(Some(-9)))),
            ("3.14", "3.141593", Some(Digits(Some(-3)))),
            ("0.1", "0.14", Some(Digits(None))),
            ("0.01", "0.02", None),
            ("2.5", "2", None),
            ("1000000007", "1000000008", None),
            ("5\n", "Enter 2 numbers: 5\n", Some(ExtraText)),
            ("5\n", "a?b?Soma=5\n", Some(ExtraText)),
            ("5\n", "Enter a number\n5\n", Some(ExtraText)),
            ("5\n", "Enter 5 numbers: 7\n", None),
            ("1\n2\n", "Escreva dois inteiros\n1\n2\n", Some(ExtraText)),
            ("3\n", "O maior e -3\n", None),
            ("5\n", "NO SOLUTION\n5\n", None),
            ("00:01\n", "00 : 01\n", Some(SplitWords)),
            ("1 23\n", "12 3\n", None),
            ("prime\n", "not prime\n", None),
            ("min: 1\n", "max: 1\n", None),
            (
                "Enter n > 5 is it\n",
                "Please type n: 5 is it\n",
                Some(OtherPrompts),
            ),
            ("Enter n > 5 is it\n", "5 is it\n", Some(OtherPrompts)),
            ("Enter n > 5 is it\n", "Enter n: 6 is it\n", None),
            ("YES\n1 2\n", "YES\n2 1\n", Some(Order)),
            ("a\nb\nc\n", "c\na\nb\n", Some(Order)),
            ("YES\nNO\n", "NO\nYES\n", None),
            ("", "Sum:", None),
        ] {
            assert_eq!(
                miss(Comparison::default(), answer, output),
                wanted,
                "{output:?}"
            );
        }
    }

    #[test]
    fn what_the_problem_forgives_is_not_blamed() {
        let by_lines = Comparison {
            unit: Unit::Lines,
            ignore_case: true,
            ..Comparison::default()
        };
        assert_eq!(miss(by_lines, "A B\n", "A\nB\n"), Some(Spacing));
        assert_eq!(miss(by_lines, "A B\n", "a\nB\n"), None);
        let exact = Comparison {
            unit: Unit::Exact,
            ..by_lines
        };
        assert_eq!(miss(exact, "3\n", "3"), Some(LastLineBreak));
    }
}
