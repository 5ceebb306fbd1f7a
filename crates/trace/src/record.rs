//! The file that a traced run writes.
//!
//! ```text
//! counts      u32 each: comparisons, branches, probes
//! comparison  u32 each: site, times equal; u8 each: kind, orders, two lengths of texts; 4 unused
//!             bytes; then 64 bytes by kind:
//!               0  i64 each: the nearest pair, least, greatest, the last pair
//!               1  f64 each: the nearest pair, least, greatest
//!               2  the nearest pair of texts, 32 bytes each
//! branch      u32 each: site, count
//! probe       u32
//! ```
//!
//! Numbers are in the machine's byte order. The program under test writes the file, so nothing in
//! it is trusted.

use crate::{Branch, Comparison, Operands, Trace};

/// The file's name in a run's working folder.
pub const TRACE_FILE: &str = "judge.trace";

const COMPARISON_SIZE: usize = 80;
const MAX_TEXT: usize = 32;

/// The content of the file.
#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    /// The branches and comparisons.
    pub trace: Trace,
    /// The probes of the lines that ran.
    pub probes: Vec<u32>,
}

impl Record {
    /// `None` unless the file is whole.
    pub fn parse(mut bytes: &[u8]) -> Option<Self> {
        let mut counts = words(bytes.split_off(..12)?).map(|count| count as usize);
        let mut section = |size: usize| bytes.split_off(..counts.next()?.checked_mul(size)?);
        let comparisons = section(COMPARISON_SIZE)?.as_chunks().0.iter();
        let branches = section(8)?.as_chunks::<8>().0.iter();
        let probes = words(section(4)?).collect();
        let trace = Trace {
            branches: branches.map(branch).collect::<Option<_>>()?,
            comparisons: comparisons.filter_map(comparison).collect(),
        };
        bytes.is_empty().then_some(Self { trace, probes })
    }
}

fn words(bytes: &[u8]) -> impl Iterator<Item = u32> {
    let chunks = bytes.as_chunks().0.iter();
    chunks.map(|&word| u32::from_ne_bytes(word))
}

fn branch(bytes: &[u8; 8]) -> Option<Branch> {
    let mut words = words(bytes);
    Some(Branch {
        site: words.next()?,
        count: words.next()?,
    })
}

fn comparison(bytes: &[u8; COMPARISON_SIZE]) -> Option<Comparison> {
    let (mut words, body) = (words(bytes), &bytes[16..]);
    let values = body.as_chunks::<8>().0;
    let integer = |index: usize| i64::from_ne_bytes(values[index]);
    let float = |index: usize| Some(f64::from_ne_bytes(values[index])).filter(|it| it.is_finite());
    let text = |side: usize| body[side * MAX_TEXT..][..MAX_TEXT].get(..bytes[10 + side].into());
    let operands = match bytes[8] {
        0 => Operands::Integers {
            nearest: [integer(0), integer(1)],
            least: integer(2),
            greatest: integer(3),
        },
        1 => Operands::Floats {
            nearest: [float(0)?, float(1)?],
            least: float(2)?,
            greatest: float(3)?,
        },
        2 => Operands::Texts {
            nearest: [text(0)?.to_vec(), text(1)?.to_vec()],
        },
        _ => return None,
    };
    Some(Comparison {
        site: words.next()?,
        equal_count: words.next()?,
        orders: bytes[9] & 7,
        last: (bytes[8] == 0).then(|| [integer(4), integer(5)]),
        operands,
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn file(counts: [u32; 3], rest: &[u8]) -> Vec<u8> {
        let head = counts.into_iter().flat_map(u32::to_ne_bytes);
        head.chain(rest.iter().copied()).collect()
    }

    #[test]
    fn a_file_is_read_only_when_it_is_whole() {
        let mut rest = Vec::from_iter([7, 2].into_iter().flat_map(u32::to_ne_bytes));
        rest.extend([0, 3, 0, 0, 0, 0, 0, 0]);
        let values = [4, 5, -9, 5, 5, 5, 0, 0];
        rest.extend(values.into_iter().flat_map(i64::to_ne_bytes));
        rest.extend([3, 9, 6].into_iter().flat_map(u32::to_ne_bytes));
        let bytes = file([1, 1, 1], &rest);

        let record = Record::parse(&bytes).unwrap();
        let operands = Operands::Integers {
            nearest: [4, 5],
            least: -9,
            greatest: 5,
        };
        assert_eq!(record.trace.comparisons[0].operands, operands);
        assert_eq!(record.trace.comparisons[0].distance(), 0.0);
        assert_eq!(record.trace.branches, [Branch { site: 3, count: 9 }]);
        assert_eq!(record.probes, [6]);
        assert!((0..bytes.len()).all(|end| Record::parse(&bytes[..end]).is_none()));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn garbage_yields_only_finite_distances(rest in prop::collection::vec(prop_oneof![0..3u8, 30..35u8, Just(255)], 172)) {
            let record = Record::parse(&file([2, 1, 1], &rest)).unwrap();
            prop_assert!(record.trace.comparisons.iter().all(|it| !it.distance().is_nan()));
        }
    }
}
