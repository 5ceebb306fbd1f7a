//! Pairs of strings that a polynomial hash cannot tell apart, for a base and a modulus in the sources.
//!
//! Two strings of one length collide if `Σ difference[i] × base^i` is a multiple of the modulus, whatever
//! stands before and after the letters that differ. So the differences are found once.

use std::collections::BTreeMap;

use rand::Rng;
use rand::seq::IndexedRandom;

use crate::Random;
use crate::linear::{self, Term};

/// How many hashes are solved, at a few milliseconds each.
const MOST_HASHES: usize = 48;
/// The base of Java's `hashCode`, whose modulus is 2^32.
const JAVA_BASE: i128 = 31;
/// The Thue–Morse string of this length and its complement collide modulo 2^64, for any odd base.
const THUE_MORSE: u32 = 1024;

#[derive(Default)]
pub(crate) struct Collisions {
    /// By base, modulus and greatest difference of two letters.
    differences: BTreeMap<(i128, i128, u8), Option<Vec<i128>>>,
}

impl Collisions {
    /// Two strings of one length, for some base and modulus among the constants.
    pub(super) fn pair(
        &mut self,
        constants: &[i128],
        alphabet: &[u8],
        random: &mut Random,
    ) -> Option<[Vec<u8>; 2]> {
        // The longest run of letters with consecutive codes.
        let letters = alphabet
            .chunk_by(|&one, &next| next.checked_sub(one) == Some(1))
            .max_by_key(|it| it.len())?;
        let span = u8::try_from(letters.len() - 1).ok().filter(|&it| it > 0)?;
        if random.random_ratio(1, 12) {
            let string = |flip| {
                (0..THUE_MORSE)
                    .map(|it| letters[(it.count_ones() as usize + flip) % 2])
                    .collect()
            };
            return Some([string(0), string(1)]);
        }
        let is_modulus =
            |it: &i128| (1000..1 << 33).contains(it) && (it % 2 == 1 || it.count_ones() == 1);
        let moduli: Vec<_> = constants
            .iter()
            .copied()
            .filter(is_modulus)
            .chain([1 << 32])
            .collect();
        let modulus = *moduli.choose(random)?;
        let is_base = |it: &i128| (i128::from(span) + 1..modulus).contains(it) && it % 10 != 0;
        let bases: Vec<_> = constants
            .iter()
            .copied()
            .filter(is_base)
            .chain([JAVA_BASE])
            .collect();
        let key = (*bases.choose(random)?, modulus, span);
        if self.differences.len() < MOST_HASHES {
            self.differences
                .entry(key)
                .or_insert_with(|| differences(key, random));
        }
        let mut pair = [Vec::new(), Vec::new()];
        for &difference in self.differences.get(&key)?.as_ref()? {
            let rank =
                random.random_range((-difference).max(0)..=i128::from(span) - difference.max(0));
            pair[0].push(letters[rank as usize]);
            pair[1].push(letters[(rank + difference) as usize]);
        }
        // The first letter may have the highest power, or the lowest.
        if random.random_ratio(2, 3) {
            pair.iter_mut().for_each(|text| text.reverse());
        }
        Some(pair)
    }
}

/// Differences for strings that are little longer than a collision needs.
fn differences((base, modulus, span): (i128, i128, u8), random: &mut Random) -> Option<Vec<i128>> {
    let reach = i128::from(span);
    let length = (modulus as f64 * 64.0).log((2 * reach + 1) as f64).ceil() as usize;
    let powers = std::iter::successors(Some(1), |&power| {
        Some(linear::multiply(power, base % modulus, modulus))
    });
    let terms: Vec<_> = powers
        .take(length.next_multiple_of(2))
        .map(|slope| Term {
            slope,
            low: -reach,
            high: reach,
        })
        .collect();
    (0..2).find_map(|_| linear::solve(&terms, 0, Some(modulus), random).0)
}
