//! Adds one element to a sequence, and gives it the value that the program compared it with.
//!
//! A program that reads a sequence with a state, such as a lock or a matcher of words, wants one next
//! value in each state. A longer input alone gains nothing, so random edits seldom keep it. But its last
//! comparison tells which value was wanted.

use judge_generator::{Editor, Input, SlotKind};
use rand::seq::{IndexedRandom, SliceRandom};

use crate::corpus::Point;
use crate::trials::Trials;

/// How many sequences are extended, and how many values are tried for each.
const SEQUENCES: usize = 2;
const VALUES: usize = 6;
/// How far from the end of a sequence a value may stand to count as a part of its last element.
const LAST_SLOTS: usize = 3;

pub(super) fn extend(trials: &mut Trials<'_, '_>, editor: &Editor<'_>) -> Vec<Option<Point>> {
    let slots = editor.slots();
    let can_grow = |&index: &usize| {
        matches!(slots[index].kind, SlotKind::Size | SlotKind::Length)
            && slots[index].value < slots[index].high
    };
    let counts: Vec<_> = (0..slots.len()).filter(can_grow).collect();
    let chosen = counts.choose_multiple(&mut trials.state.random, SEQUENCES);
    let longer: Vec<_> = chosen
        .map(|&it| editor.with(&[(it, slots[it].value + 1)]))
        .collect();
    let mut inputs = Vec::new();
    for point in trials.run(longer).into_iter().flatten() {
        inputs.extend(with_wanted_end(trials, &point).unwrap_or_default());
    }
    trials.run(inputs)
}

fn with_wanted_end(trials: &mut Trials<'_, '_>, point: &Point) -> Option<Vec<Option<Input>>> {
    let editor = trials.editor(&point.entry.input)?;
    let (slots, mut changes) = (editor.slots(), Vec::new());
    let is_near_end = |&index: &usize| {
        let is_content = matches!(slots[index].kind, SlotKind::Number | SlotKind::Letter);
        let ends_row = slots
            .get(index + 1)
            .is_none_or(|next| next.row != slots[index].row);
        is_content && (index + LAST_SLOTS >= slots.len() || ends_row)
    };
    for index in (0..slots.len())
        .rev()
        .filter(is_near_end)
        .take(2 * LAST_SLOTS)
    {
        let (slot, alphabet) = (slots[index], editor.alphabet(index));
        let value_of = |operand: i64| match slot.kind {
            SlotKind::Letter => alphabet
                .iter()
                .position(|&it| i64::from(it) == operand)
                .map(|it| it as i128),
            _ => Some(i128::from(operand)).filter(|it| (slot.low..=slot.high).contains(it)),
        };
        for [left, right] in point.comparisons.iter().filter_map(|(_, it)| it.last) {
            for (own, wanted) in [(left, right), (right, left)] {
                if own != wanted && value_of(own) == Some(slot.value) {
                    changes.extend(value_of(wanted).map(|value| (index, value)));
                }
            }
        }
    }
    changes.sort_unstable();
    changes.dedup();
    changes.shuffle(&mut trials.state.random);
    Some(
        changes
            .into_iter()
            .take(VALUES)
            .map(|change| editor.with(&[change]))
            .collect(),
    )
}
