//! How the gap of a comparison changes with the values of the input.
//!
//! A *direction* is a change to some slots, of which any multiple, or *step*, can be taken. Most are one
//! slot. Where a step loses the site, a *guard* is to blame: an earlier comparison whose sides must stay
//! equal. Then directions are tried that may keep it: two slots against each other, for `a + b == c`,
//! and one slot by a constant, for `a % m == r` and `a & mask == r`.

use std::collections::BTreeMap;

use judge_generator::{Editor, Input, Slot, SlotKind};
use num_integer::Integer;
use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};

use super::Attempt;
use crate::corpus::{Point, Site};
use crate::observation::gap;
use crate::trials::Trials;
use crate::{Comparison, Operands, Random};

/// How many slots are measured. A letter says little, so more of those are needed.
const NUMBERS: usize = 14;
const LETTERS: usize = 40;
/// How many directions are tried in the place of those that show nothing.
const SECOND_TRIES: usize = 20;
/// A way around a guard may then need a longer step.
const PASSES: u32 = 3;

#[derive(Clone)]
pub(super) struct Direction {
    pub(super) changes: Vec<(usize, i128)>,
    /// The least and the greatest step within the slots' ranges.
    pub(super) low: i128,
    pub(super) high: i128,
    /// Whether steps along it can be added to steps along others.
    pub(super) adds_up: bool,
}

/// A step along a direction, and how the error changed.
pub(super) struct Slope {
    pub(super) direction: Direction,
    pub(super) step: i128,
    pub(super) rise: i128,
}

impl Direction {
    fn new(slots: &[Slot], changes: Vec<(usize, i128)>) -> Self {
        let (mut low, mut high, mut adds_up) = (-i128::MAX, i128::MAX, true);
        for &(index, change) in &changes {
            let slot = slots[index];
            let ends = [slot.low, slot.high]
                .map(|end| end.saturating_sub(slot.value).max(-i128::MAX) / change);
            (low, high) = (
                low.max(ends[0].min(ends[1])),
                high.min(ends[0].max(ends[1])),
            );
            adds_up &= matches!(
                slot.kind,
                SlotKind::Number | SlotKind::Letter | SlotKind::Vertex
            );
        }
        Self {
            changes,
            low: low.min(0),
            high: high.max(0),
            adds_up,
        }
    }

    fn unit_step(&self) -> i128 {
        if self.high > 0 { 1 } else { -1 }
    }
}

/// The input after these steps.
pub(super) fn moved<'a>(
    editor: &Editor<'_>,
    steps: impl IntoIterator<Item = (&'a Direction, i128)>,
) -> Option<Input> {
    let mut values = BTreeMap::new();
    for (direction, step) in steps {
        for &(index, change) in &direction.changes {
            let value = values.entry(index).or_insert(editor.slots()[index].value);
            *value = value.saturating_add(change.saturating_mul(step));
        }
    }
    editor.with(&Vec::from_iter(values))
}

/// A few inputs that differ by one in one value.
pub(super) fn neighbours(editor: &Editor<'_>, random: &mut Random) -> Vec<Option<Input>> {
    let slots = some_slots(editor.slots(), random);
    let steps = slots
        .into_iter()
        .take(3)
        .flat_map(|index| [(index, 1), (index, -1)]);
    steps
        .map(|(index, step)| {
            editor.with(&[(index, editor.slots()[index].value.saturating_add(step))])
        })
        .collect()
}

/// The slots to measure. Each name has a turn before any has a second, so that a lone `k` is not lost
/// beside a long array.
fn some_slots(slots: &[Slot], random: &mut Random) -> Vec<usize> {
    let mut free: Vec<_> = (0..slots.len())
        .filter(|&it| slots[it].low < slots[it].high)
        .collect();
    free.shuffle(random);
    let mut turns = BTreeMap::new();
    let mut turn = |index: usize| {
        let turn = turns
            .entry((slots[index].name, slots[index].kind))
            .or_insert(0);
        *turn += 1;
        (*turn, index)
    };
    let mut ordered: Vec<_> = free.into_iter().map(&mut turn).collect();
    ordered.sort_by_key(|it| it.0);
    let (letters, numbers): (Vec<_>, Vec<_>) = ordered
        .into_iter()
        .map(|it| it.1)
        .partition(|&it| slots[it].kind == SlotKind::Letter);
    numbers
        .into_iter()
        .take(NUMBERS)
        .chain(letters.into_iter().take(LETTERS))
        .collect()
}

/// The directions along which the error at `from` changes.
pub(super) fn measure(
    trials: &mut Trials<'_, '_>,
    attempt: &mut Attempt,
    from: &Point,
    editor: &Editor<'_>,
) -> Vec<Slope> {
    let (slots, mut slopes) = (editor.slots(), Vec::new());
    let Some(error) = attempt.error(from) else {
        return slopes;
    };
    let chosen = some_slots(slots, &mut trials.state.random);
    let mut directions: Vec<_> = chosen
        .iter()
        .map(|&it| Direction::new(slots, vec![(it, 1)]))
        .collect();
    directions.extend(together(slots, &chosen));
    let mut steps: Vec<_> = directions
        .into_iter()
        .map(|it| (it.unit_step(), it))
        .collect();
    for pass in 1..=PASSES {
        let points = trials.run(
            steps
                .iter()
                .map(|(step, direction)| moved(editor, [(direction, *step)])),
        );
        let (mut second_tries, mut guarded) = (Vec::new(), Vec::new());
        let random = &mut trials.state.random;
        for ((step, direction), point) in std::mem::take(&mut steps).into_iter().zip(&points) {
            match point.as_ref().map(|point| (point, attempt.error(point))) {
                Some((_, Some(now))) if now != error => slopes.push(Slope {
                    direction,
                    step,
                    rise: now - error,
                }),
                // The value may be divided or rounded before it is compared.
                Some((_, Some(_)))
                    if step.abs() == 1 && direction.high.abs_diff(direction.low) > 64 =>
                {
                    let end = if direction.high > -direction.low {
                        direction.high
                    } else {
                        direction.low
                    };
                    let far = if direction.adds_up {
                        end >> random.random_range(0..4)
                    } else {
                        end.clamp(-16, 16)
                    };
                    second_tries.push((far, direction));
                }
                Some((point, None)) if pass == 1 => {
                    if let [(index, _)] = direction.changes[..] {
                        guarded.extend(
                            broken_guard(from, point).map(|(site, gap)| (site, index, gap * step)),
                        );
                    }
                    second_tries
                        .extend((step == 1 && direction.low < 0).then_some((-1, direction)));
                }
                _ => {}
            }
        }
        attempt.consider(points);
        if pass == PASSES || attempt.is_done() {
            break;
        }
        second_tries.truncate(SECOND_TRIES);
        let around = around_guards(slots, &guarded, trials.state.constants.numbers(), random);
        steps = second_tries
            .into_iter()
            .chain(around.into_iter().map(|it| (it.unit_step(), it)))
            .collect();
    }
    slopes
}

/// All the values of one name at once, which is what moves a minimum; and all that are equal to one.
fn together(slots: &[Slot], chosen: &[usize]) -> Vec<Direction> {
    let mut groups: Vec<Vec<(usize, i128)>> = Vec::new();
    for first in chosen
        .iter()
        .take(4)
        .map(|&it| slots[it])
        .filter(|it| it.kind == SlotKind::Number)
    {
        for by_name in [true, false] {
            let is_alike = |it: &Slot| {
                it.kind == first.kind
                    && if by_name {
                        it.name == first.name
                    } else {
                        it.value == first.value
                    }
            };
            let group: Vec<_> = (0..slots.len())
                .filter(|&it| is_alike(&slots[it]))
                .map(|it| (it, 1))
                .collect();
            if group.len() > 1 && !groups.contains(&group) {
                groups.push(group);
            }
        }
    }
    groups
        .into_iter()
        .map(|group| Direction {
            adds_up: false,
            ..Direction::new(slots, group)
        })
        .collect()
}

/// A comparison whose sides were equal before a step and are not after it, and its gap now.
fn broken_guard(before: &Point, after: &Point) -> Option<(Site, i128)> {
    after.comparisons.iter().find_map(|(site, now)| {
        let is_unequal = now.orders & Comparison::EQUAL == 0
            && matches!(now.operands, Operands::Integers { .. });
        (is_unequal && before.at(*site)?.orders & Comparison::EQUAL != 0).then(|| (*site, gap(now)))
    })
}

/// `guarded` has a guard, a slot that breaks it, and the slope of its gap along that slot.
fn around_guards(
    slots: &[Slot],
    guarded: &[(Site, usize, i128)],
    constants: &[i128],
    random: &mut Random,
) -> Vec<Direction> {
    let mut changes = Vec::new();
    for (done, &(guard, slot, slope)) in guarded.iter().enumerate().filter(|(_, it)| it.2 != 0) {
        for &(_, other, other_slope) in guarded[..done]
            .iter()
            .filter(|it| it.0 == guard && it.2 != 0)
        {
            let divisor = slope.gcd(&other_slope);
            changes.push(vec![
                (slot, other_slope / divisor),
                (other, -slope / divisor),
            ]);
        }
        let width = slots[slot].high.abs_diff(slots[slot].low);
        let mut periods: Vec<_> = constants
            .iter()
            .flat_map(|&it| periods(it))
            .flatten()
            .collect();
        periods.retain(|it| *it > 1 && it.unsigned_abs() <= width);
        periods.sort_unstable();
        periods.dedup();
        let chosen = periods.choose_multiple(random, SECOND_TRIES.div_ceil(guarded.len()).max(4));
        changes.extend(chosen.map(|&period| vec![(slot, period)]));
    }
    changes.shuffle(random);
    let directions = changes
        .into_iter()
        .map(|changes| Direction::new(slots, changes));
    directions
        .filter(|it| it.low < it.high)
        .take(SECOND_TRIES)
        .collect()
}

/// The steps that leave a value's remainder by a constant as it is, or its bits under it as a mask, or
/// those below it as a shift.
fn periods(constant: i128) -> [Option<i128>; 3] {
    let above_mask = constant.checked_add(1).filter(|it| it.count_ones() == 1);
    [
        Some(constant),
        above_mask,
        (2..64).contains(&constant).then(|| 1 << constant),
    ]
}
