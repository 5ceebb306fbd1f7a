//! How varied the checked answers were. A million cases whose answer is always `NO` say little.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::exec::Excerpt;

/// How many different answers are told apart, and how much of each is kept.
pub const MOST_DISTINCT: usize = 10_000;
const KEPT: usize = 200;

/// The answers of a search, without the white space at their ends.
#[derive(Clone, Debug)]
pub struct AnswerVariety {
    /// How many different ones came, up to [`MOST_DISTINCT`].
    pub distinct: usize,
    /// The one that came most often.
    pub commonest: Excerpt,
    /// Its share of all, from 0 to 1.
    pub share: f64,
}

/// One worker's count. Only an answer that it has not seen before costs an allocation.
#[derive(Default)]
pub(super) struct AnswerCounts {
    /// The count, and the place in `texts`. It is kept small, so that it stays in the processor's cache.
    by_hash: FxHashMap<u64, (u64, usize)>,
    texts: Vec<Excerpt>,
    total: u64,
}

impl AnswerCounts {
    pub(super) fn add(&mut self, answer: &[u8]) {
        let answer = answer.trim_ascii();
        let hash = FxBuildHasher.hash_one(answer);
        self.total += 1;
        if let Some((count, _)) = self.by_hash.get_mut(&hash) {
            *count += 1;
        } else if self.by_hash.len() < MOST_DISTINCT {
            self.by_hash.insert(hash, (1, self.texts.len()));
            self.texts.push(Excerpt::around(answer, None, KEPT));
        }
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.total += other.total;
        for (hash, (count, place)) in other.by_hash {
            let moved = self.texts.len() + place;
            self.by_hash.entry(hash).or_insert((0, moved)).0 += count;
        }
        self.texts.extend(other.texts);
    }

    /// `None` if no output was checked against an answer.
    pub(super) fn variety(&self) -> Option<AnswerVariety> {
        let counts = self
            .by_hash
            .values()
            .map(|&(count, place)| (count, &self.texts[place]));
        let (count, text) =
            counts.max_by_key(|&(count, text)| (count, std::cmp::Reverse(&text.bytes)))?;
        Some(AnswerVariety {
            distinct: self.by_hash.len().min(MOST_DISTINCT),
            commonest: text.clone(),
            share: count as f64 / self.total as f64,
        })
    }
}

impl AnswerVariety {
    pub(super) fn are_all_empty(&self) -> bool {
        self.distinct == 1 && self.commonest.bytes.is_empty()
    }
}
