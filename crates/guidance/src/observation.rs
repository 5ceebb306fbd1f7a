//! What is known of the runs on one input.

use judge_trace::{Comparison, Operands, Trace};

/// Fine enough for the usual tolerances, which go down to 1e-12.
const FLOAT_UNITS: f64 = (1u64 << 44) as f64;

/// What the programs did with a valid input.
#[derive(Clone, Debug, Default)]
pub struct Observation {
    /// The right answer, or its start, if there is one.
    pub answer: Option<Vec<u8>>,
    /// One for each program, always in the same order. That of a program that was not traced is empty.
    pub traces: Vec<Trace>,
}

/// Left less right, for the nearest pair. Floats are in fixed point, and for strings it is the number
/// of bytes after their common start.
pub(crate) fn gap(comparison: &Comparison) -> i128 {
    match &comparison.operands {
        Operands::Integers {
            nearest: [left, right],
            ..
        } => i128::from(*left) - i128::from(*right),
        Operands::Floats {
            nearest: [left, right],
            ..
        } => ((left - right) * FLOAT_UNITS).clamp(-1e36, 1e36) as i128,
        Operands::Texts {
            nearest: [left, right],
        } => {
            let common = left
                .iter()
                .zip(right)
                .take_while(|(one, other)| one == other);
            (left.len().max(right.len()) - common.count()) as i128
        }
    }
}

/// The least and the greatest number that was compared.
pub(crate) fn extremes(comparison: &Comparison) -> Option<[f64; 2]> {
    match comparison.operands {
        Operands::Integers {
            least, greatest, ..
        } => Some([least as f64, greatest as f64]),
        Operands::Floats {
            least, greatest, ..
        } => Some([least, greatest]),
        Operands::Texts { .. } => None,
    }
}
