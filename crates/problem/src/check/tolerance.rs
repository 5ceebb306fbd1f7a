//! When two decimals count as equal.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// The absolute or relative error that a decimal may have.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f64")]
pub struct Tolerance(pub(super) f64);

impl TryFrom<f64> for Tolerance {
    type Error = &'static str;

    fn try_from(error: f64) -> Result<Self, Self::Error> {
        if error.is_finite() && error >= 0.0 {
            Ok(Self(error))
        } else {
            Err("expected a tolerance of 0 or more, such as 1e-6")
        }
    }
}

impl FromStr for Tolerance {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::try_from(text.parse().unwrap_or(f64::NAN))
    }
}

impl Tolerance {
    /// Whether `actual` is near enough to `expected`, given that their texts differ.
    pub(super) fn admits(self, expected: &[u8], actual: &[u8]) -> bool {
        let (Some(wanted), Some(got)) = (decimal(expected), decimal(actual)) else {
            return false;
        };
        // A whole number is a count or an index, so a different whole number is wrong however
        // near it is. Its digits are compared, since an f64 holds only 53 bits of them.
        if is_whole(expected) && got.fract() == 0.0 {
            return wanted == got
                && (wanted.abs() < 2f64.powi(53)
                    || actual.strip_prefix(expected).is_some_and(is_zero_fraction));
        }
        let scale = wanted.abs().max(1.0);
        // The second term forgives the rounding of the two texts, for errors exactly on the bound.
        (got - wanted).abs() <= self.0 * scale + 2.0 * f64::EPSILON * wanted.abs().max(got.abs())
    }
}

/// The value of a finite decimal. `nan`, `inf` and numbers that overflow have none.
pub fn decimal(token: &[u8]) -> Option<f64> {
    let value: f64 = str::from_utf8(token).ok()?.parse().ok()?;
    value.is_finite().then_some(value)
}

fn is_whole(decimal: &[u8]) -> bool {
    !decimal.iter().any(|byte| b".eE".contains(byte))
}

fn is_zero_fraction(tail: &[u8]) -> bool {
    matches!(tail, [b'.', zeros @ ..] if zeros.iter().all(|&digit| digit == b'0'))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn admits(error: f64, expected: &str, actual: &str) -> bool {
        Tolerance(error).admits(expected.as_bytes(), actual.as_bytes())
    }

    #[test]
    fn either_the_absolute_or_the_relative_error_may_hold() {
        assert!(admits(1e-6, "0.0000001", "0.0000009"));
        assert!(admits(1e-6, "1000000.0", "1000000.9"));
        assert!(admits(1e-6, "2.0000001", "2"));
        assert!(admits(1e-6, "3", "3.0000001"));
        assert!(admits(1e-6, "0", "-0.000"));
        assert!(admits(0.1, "0.3", "0.4"));
        assert!(!admits(1e-6, "0.5", "0.500002"));
        assert!(!admits(1e-6, "1000000.0", "1000001.1"));
    }

    #[test]
    fn no_word_passes_for_a_number() {
        for word in [
            "nan", "-nan", "NaN", "inf", "infinity", "1e999", "0x1p0", "1.0x", "",
        ] {
            assert!(!admits(1e9, "1.0", word), "{word}");
            assert!(!admits(1e9, word, "1.0"), "{word}");
        }
    }

    #[test]
    fn a_wrong_whole_number_never_passes() {
        assert!(!admits(1e-6, "1000000007", "1000000008"));
        assert!(!admits(1e-6, "1000000007", "1e9"));
        assert!(!admits(1e-6, "1000000000000000001", "1000000000000000002"));
        assert!(admits(
            1e-6,
            "1000000000000000001",
            "1000000000000000001.00"
        ));
        assert!(admits(1e-6, "1000000007", "1000000007.0"));
    }
}
