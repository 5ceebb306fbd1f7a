//! Remembers which inputs were tried, in fixed memory.

/// 16 MiB, in blocks of one cache line.
const BLOCKS: usize = 1 << 18;
/// Past this many inputs the filter takes no more, and still answers for those that it has. They
/// include the short inputs, which are the ones that come again.
const CAPACITY: u32 = 10_000_000;

/// What is remembered of an input.
#[derive(Clone, Copy)]
pub(crate) struct Fingerprint {
    block: usize,
    bits: [u8; 8],
}

impl Fingerprint {
    pub(crate) fn of(input: &[u8]) -> Self {
        let hash = blake3::hash(input);
        let (words, _) = hash.as_bytes().as_chunks::<8>();
        Self {
            block: u64::from_le_bytes(words[0]) as usize % BLOCKS,
            bits: words[1],
        }
    }
}

/// A Bloom filter. It never calls a remembered input new. It calls about one new input in a
/// hundred million old while it holds a million, and one in 400 when it is full.
pub(crate) struct Seen {
    words: Vec<u64>,
    count: u32,
}

impl Seen {
    pub(crate) fn new() -> Self {
        Self {
            words: vec![0; BLOCKS * 8],
            count: 0,
        }
    }

    /// Whether the input is new.
    pub(crate) fn insert(&mut self, input: Fingerprint) -> bool {
        let block = &mut self.words[input.block * 8..][..8];
        let masks = input.bits.map(|bit| 1u64 << (bit % 64));
        let is_new = block.iter().zip(masks).any(|(word, mask)| word & mask == 0);
        if is_new && self.count < CAPACITY {
            self.count += 1;
            block
                .iter_mut()
                .zip(masks)
                .for_each(|(word, mask)| *word |= mask);
        }
        is_new
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_input_is_new_exactly_once() {
        let mut seen = Seen::new();
        let mut fresh = || {
            (0..50_000u32)
                .filter(|n| seen.insert(Fingerprint::of(&n.to_le_bytes())))
                .count()
        };
        assert_eq!((fresh(), fresh()), (50_000, 0));
    }
}
