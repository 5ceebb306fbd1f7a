//! Steering a plan toward the boundaries that a group has yet to reach.

use crate::coverage::End;
use crate::draw::{Fill, Leanings, Pin, Plan, Random};
use crate::format::Format;

/// The target's end, if it is one of a size or of a string's length.
fn size_end(format: &Format, target: usize) -> Option<&End> {
    let end = format.targets().all[target].end.as_ref()?;
    let is_text = format.facts().names[end.name].letters.is_some();
    let varies = format.targets().of_name[end.name].len() > 1;
    (varies && (is_text || format.syntax().names[end.name].is_size)).then_some(end)
}

/// Whether the target is the upper end of a size, which may take a maximal input to reach.
pub(super) fn is_top(format: &Format, target: usize) -> bool {
    size_end(format, target).is_some_and(|end| target + 1 == format.targets().of_name[end.name].end)
}

pub(super) fn is_bottom(format: &Format, target: usize) -> bool {
    size_end(format, target).is_some_and(|end| target == format.targets().of_name[end.name].start)
}

/// A maximal plan in which one size comes before all others.
pub(super) fn toward_top(format: &Format, top: usize) -> Plan {
    let mut plan = Plan::filled(format.facts(), Fill::Later);
    plan.wishes.clone_from(&format.targets().all[top].way);
    plan.pins
        .extend(size_end(format, top).map(|end| (end.name, Pin::High)));
    plan
}

/// Aims candidate `number` at what has not been reached, and every other one at corners too.
pub(super) fn aim(
    plan: &mut Plan,
    format: &Format,
    reached: &[bool],
    number: u64,
    random: &mut Random,
) {
    let is_maximal = plan.fill.is_some();
    let mut order: Vec<usize> = (0..reached.len()).collect();
    random.shuffle(&mut order);
    order.sort_by_key(|&target| reached[target] || is_top(format, target));
    for position in order {
        let target = &format.targets().all[position];
        let is_spare = reached[position] || is_top(format, position);
        let is_skipped = match size_end(format, position) {
            // Pinning sizes undoes the ramp, so few candidates do it.
            Some(_) if is_maximal || random.one_in(2) => true,
            _ => is_spare && (number.is_multiple_of(2) || random.one_in(2)),
        };
        let mut turns = target.way.iter();
        let is_barred = turns.any(|turn| {
            plan.wishes
                .iter()
                .any(|it| it.choice == turn.choice && it != turn)
        });
        if is_skipped {
            continue;
        }
        // Within a `repeat`, another round may still take the branch that is barred here.
        plan.pins
            .extend(target.end.as_ref().map(|end| (end.name, end.pin)));
        for turn in target.way.iter().filter(|_| !is_barred) {
            if !plan.wishes.contains(turn) {
                plan.wishes.push(*turn);
            }
        }
    }
    if number % 8 == 7 && !is_maximal {
        (plan.leanings, plan.temper, plan.reach) = (Leanings::CORNERS, 16, u128::MAX);
    }
}
