//! What makes an input hard. Its *height* is its value by a metric, signed so that higher is harder.

use judge_runner::Usage;
use serde::Serialize;

use crate::exec::Case;

/// A longer number is measured as a word.
const LONGEST_NUMBER: usize = 40;

/// A way in which an input can be hard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Metric {
    /// A program's CPU time, in seconds.
    Time,
    /// A program's peak memory, in bytes.
    Memory,
    /// The length of the answer, in bytes.
    LongestAnswer,
    /// The length of the longest word of the answer that is no number.
    LongestWord,
    /// The greatest number in the answer.
    GreatestNumber,
    /// The least number in the answer.
    LeastNumber,
}

impl Metric {
    pub(crate) const OF_ANSWERS: [Self; 4] = [
        Self::LongestWord,
        Self::GreatestNumber,
        Self::LeastNumber,
        Self::LongestAnswer,
    ];

    /// The height of a run. Higher is always harder.
    pub(crate) fn of_run(self, usage: Usage) -> f64 {
        match self {
            Self::Memory => usage.memory.get() as f64,
            _ => usage.cpu.as_secs_f64(),
        }
    }

    /// The height of a case's answer, if it has anything to measure.
    pub(crate) fn of_answer(self, case: &Case) -> Option<f64> {
        let answer = case.answer.as_deref()?;
        let words = || {
            answer
                .split(u8::is_ascii_whitespace)
                .filter(|word| !word.is_empty())
        };
        match self {
            Self::LongestWord => words()
                .filter(|word| number(word).is_none())
                .map(<[u8]>::len)
                .max()
                .map(|length| length as f64),
            Self::GreatestNumber | Self::LeastNumber => words()
                .filter_map(number)
                .map(|value| self.signed(value))
                .reduce(f64::max),
            _ => Some(answer.len() as f64),
        }
    }

    /// Turns a value into a height, and back.
    pub(crate) fn signed(self, value: f64) -> f64 {
        if self == Self::LeastNumber {
            0.0 - value
        } else {
            value
        }
    }

    /// Whether one value of the input may decide the height, so that the rest can be cut away.
    pub(crate) fn is_local(self) -> bool {
        matches!(
            self,
            Self::LongestWord | Self::GreatestNumber | Self::LeastNumber
        )
    }

    /// Whether `height` is enough above `record` for one more test. With no margin, every run would
    /// add tests that are harder by a hair, or by noise.
    pub(crate) fn breaks(self, record: Option<f64>, height: f64) -> bool {
        let (share, least) = match self {
            Self::Time => (0.5, 0.1),
            Self::Memory => (0.25, f64::from(16 << 20)),
            Self::LongestAnswer => (0.25, 16.0),
            Self::LongestWord | Self::GreatestNumber | Self::LeastNumber => (0.05, 0.0),
        };
        record.is_none_or(|record| height - record > f64::max(record.abs() * share, least))
    }
}

fn number(word: &[u8]) -> Option<f64> {
    let is_numeric = word.len() <= LONGEST_NUMBER
        && word
            .iter()
            .all(|byte| byte.is_ascii_digit() || b"-.".contains(byte));
    is_numeric
        .then(|| str::from_utf8(word).ok()?.parse().ok())
        .flatten()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn answers_are_measured() {
        let answered = |answer: &[u8]| Case::default().with_answer(Some(answer.to_vec().into()));
        let heights =
            Metric::OF_ANSWERS.map(|metric| metric.of_answer(&answered(b"nan -3\nDDSL 1000000\n")));
        assert_eq!(heights, [Some(4.0), Some(1e6), Some(3.0), Some(20.0)]);
        assert_eq!(Metric::LongestWord.of_answer(&answered(b"12\n")), None);
    }

    #[test]
    fn a_record_falls_only_by_a_margin() {
        assert!(Metric::LongestWord.breaks(Some(13.0), 14.0));
        assert!(Metric::LeastNumber.breaks(Some(0.0), 1.0));
        assert!(!Metric::GreatestNumber.breaks(Some(1e9), 1e9 + 7.0));
        assert!(!Metric::Time.breaks(Some(0.002), 0.05));
    }
}
