//! Changing the length of a sequence, within a bound on memory.

use crate::input::Value;

/// One edit may add this many elements to an input of any size.
pub(crate) const GROWTH: usize = 1 << 20;

/// What a sequence is made of.
pub(super) trait Element: Clone {
    /// How many further elements a copy of it brings along.
    fn inner(&self) -> usize {
        0
    }
}

impl Element for u8 {}

impl Element for i128 {}

impl Element for Value {
    fn inner(&self) -> usize {
        self.elements()
    }
}

impl<T: Element> Element for Vec<T> {
    fn inner(&self) -> usize {
        self.iter().map(|element| 1 + element.inner()).sum()
    }
}

/// Makes `items` as long as `length`, repeating what it has, or else `blank`. It does nothing, and
/// gives false, if that would add more than about `room` elements: ten thousand copies of one long
/// round are within most formats' ranges, and beyond any memory.
#[must_use]
pub(super) fn resize<T: Element>(items: &mut Vec<T>, length: usize, blank: T, room: usize) -> bool {
    if let Some(added @ 1..) = length.checked_sub(items.len()) {
        let each = items.inner().div_ceil(items.len().max(1)).max(1);
        if added.saturating_mul(each) > room {
            return false;
        }
        if items.is_empty() {
            items.push(blank);
        }
    }
    while items.len() < length {
        items.extend_from_within(..items.len().min(length - items.len()));
    }
    items.truncate(length);
    true
}
