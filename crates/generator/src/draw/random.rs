//! Seeded randomness that never changes: a named generator, with range sampling and a shuffle of
//! our own, since those of `rand` may differ between its releases.

use rand::RngCore;
use rand_pcg::Pcg64Mcg;

#[derive(Clone, Debug)]
pub(crate) struct Random(Pcg64Mcg);

/// The finaliser of SplitMix64: every bit of `value` reaches every bit of the result.
pub(crate) fn mix(value: u64) -> u64 {
    let value = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let value = (value ^ value >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ value >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ value >> 31
}

/// A hash that is the same on every machine and in every release.
pub(crate) fn digest(bytes: &[u8]) -> u64 {
    bytes
        .chunks(8)
        .fold(mix(bytes.len() as u64), |hash, chunk| {
            let mut word = [0; 8];
            word[..chunk.len()].copy_from_slice(chunk);
            mix(hash ^ u64::from_le_bytes(word))
        })
}

impl Random {
    /// One of a seed's unrelated streams.
    pub(crate) fn new(seed: u64, stream: u64) -> Self {
        let high = mix(mix(seed) ^ stream);
        let low = mix(high ^ seed);
        Self(Pcg64Mcg::new(u128::from(high) << 64 | u128::from(low)))
    }

    #[inline]
    pub(crate) fn next(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Uniform below `bound`, by Lemire's method; 0 if `bound` is.
    #[inline]
    pub(crate) fn below(&mut self, bound: u64) -> u64 {
        loop {
            let product = u128::from(self.next()) * u128::from(bound);
            if product as u64 >= bound || product as u64 >= bound.wrapping_neg() % bound.max(1) {
                return (product >> 64) as u64;
            }
        }
    }

    #[inline]
    pub(crate) fn index(&mut self, length: usize) -> usize {
        self.below(length as u64) as usize
    }

    /// Uniform from 0 to `most`, both included.
    #[inline]
    pub(crate) fn up_to(&mut self, most: u128) -> u128 {
        if most < u128::from(u64::MAX) {
            return self.below(most as u64 + 1).into();
        }
        loop {
            let bits = u128::from(self.next()) << 64 | u128::from(self.next());
            if bits >> most.leading_zeros() <= most {
                return bits >> most.leading_zeros();
            }
        }
    }

    /// Uniform between two numbers in either order, both included.
    #[inline]
    pub(crate) fn between(&mut self, one: i128, other: i128) -> i128 {
        one.min(other)
            .wrapping_add_unsigned(self.up_to(one.abs_diff(other)))
    }

    /// From 0 to `most`, with each number of bits as likely as any other.
    pub(crate) fn scaled(&mut self, most: u128) -> u128 {
        match self.below(u64::from(129 - most.leading_zeros())) {
            0 => 0,
            bits => {
                let least = 1u128 << (bits - 1);
                least + self.up_to((least - 1).min(most - least))
            }
        }
    }

    #[inline]
    pub(crate) fn one_in(&mut self, odds: u64) -> bool {
        self.below(odds) == 0
    }

    #[inline]
    pub(crate) fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.index(options.len())]
    }

    pub(crate) fn shuffle<T>(&mut self, items: &mut [T]) {
        self.shuffle_front(items, items.len().saturating_sub(1));
    }

    /// Makes the first `count` items a uniform sample of all of them.
    pub(crate) fn shuffle_front<T>(&mut self, items: &mut [T], count: usize) {
        for position in 0..count.min(items.len()) {
            items.swap(position, position + self.index(items.len() - position));
        }
    }

    /// `count` different numbers from 0 to `most`, ascending; there must be that many.
    pub(crate) fn ascending(&mut self, count: usize, most: u128) -> Vec<u128> {
        let slack = most - (count as u128).saturating_sub(1);
        let mut picked: Vec<u128> = if slack < u128::from(u64::MAX) {
            let mut short: Vec<_> = (0..count).map(|_| self.below(slack as u64 + 1)).collect();
            short.sort_unstable();
            short.into_iter().map(u128::from).collect()
        } else {
            let mut long: Vec<_> = (0..count).map(|_| self.up_to(slack)).collect();
            long.sort_unstable();
            long
        };
        (0..)
            .zip(&mut picked)
            .for_each(|(rank, value)| *value += rank);
        picked
    }
}
