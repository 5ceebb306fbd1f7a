//! Removing a segment of elements together with everything that counts or names them.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, VecDeque};
use std::ops::Range;

use crate::syntax::NameId;

/// Lowers a count, and takes the elements that it no longer covers from a chosen place: out of its
/// arrays, rows, columns, strings, rounds, edges and vertices alike.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cut {
    /// The count, which is a size or a length.
    pub scalar: usize,
    pub start: usize,
    pub count: usize,
    pub links: Links,
}

/// What becomes of values that name positions, such as `l: 1..n` or the end of an edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Links {
    /// They follow their elements. A removed vertex merges into its nearest neighbour.
    Follow,
    /// Numbers stay as they are, and a removed vertex takes its edges with it.
    Keep,
    /// They follow their elements, and the removed ones merge into the one at this position.
    Into(usize),
}

/// A cut whose size has been lowered, while that size is in scope.
pub(super) struct ActiveCut {
    pub name: NameId,
    /// The size before the cut.
    pub before: usize,
    pub gap: Range<usize>,
    pub links: Links,
    /// For each removed position, the position that it merges into, once that is known.
    merged_into: HashMap<usize, usize>,
}

impl ActiveCut {
    pub(super) fn new(cut: Cut, name: NameId, before: usize) -> Self {
        let gap = cut.start..cut.start + cut.count;
        Self {
            name,
            before,
            gap,
            links: cut.links,
            merged_into: HashMap::new(),
        }
    }

    /// Where a sequence of `length` elements loses its `surplus`.
    pub(super) fn place(&self, length: usize, surplus: usize) -> Range<usize> {
        let start = if surplus == self.gap.len() {
            // `p[i in 2..n]` is a little shorter than n, and lines up with its end.
            self.gap
                .start
                .saturating_sub(self.before.saturating_sub(length))
        } else {
            self.gap.start.saturating_mul(length) / self.before
        };
        let start = start.min(length - surplus);
        start..start + surplus
    }

    /// The new place of `position`. A removed one that merges into none takes the next, or the previous.
    pub(super) fn renumber(&self, position: usize, prefer_next: bool) -> usize {
        let position = match self.links {
            _ if !self.gap.contains(&position) => position,
            Links::Into(kept) => kept,
            _ => self.merged_into.get(&position).copied().unwrap_or(position),
        };
        if self.gap.contains(&position) {
            self.gap.start.saturating_sub(usize::from(!prefer_next))
        } else if position < self.gap.start {
            position
        } else {
            position - self.gap.len()
        }
    }

    /// Gives each removed position the nearest kept one to merge into, going along `links` from the
    /// first of a pair to the second. Only the first structure to call this has a say.
    pub(super) fn choose_merges(&mut self, links: impl Iterator<Item = (usize, usize)>) {
        if !self.merged_into.is_empty() || self.links != Links::Follow {
            return;
        }
        let mut incoming: Vec<_> = links
            .filter(|(from, _)| self.gap.contains(from))
            .map(|(from, to)| (to, from))
            .collect();
        incoming.sort_unstable();
        let kept = incoming.iter().filter(|(to, _)| !self.gap.contains(to));
        let mut queue: VecDeque<_> = kept.map(|&(to, from)| (from, to)).collect();
        while let Some((position, kept)) = queue.pop_front() {
            if let Entry::Vacant(slot) = self.merged_into.entry(position) {
                slot.insert(kept);
                let rest = &incoming[incoming.partition_point(|link| link.0 < position)..];
                let linked = rest.iter().take_while(|link| link.0 == position);
                queue.extend(linked.map(|link| (link.1, kept)));
            }
        }
    }
}
