//! Steering a plan toward the boundaries that a group has yet to reach.

use crate::boundary::End;
use crate::domain::Pin;
use crate::draw::{Biases, Plan, Priority, Random};
use crate::format::Format;

/// The boundary's end, if it is one of a size or of a string's length.
fn size_end(format: &Format, boundary: usize) -> Option<&End> {
    let end = format.boundaries().all[boundary].end.as_ref()?;
    let is_text = format.facts().names[end.name].letters.is_some();
    let varies = format.boundaries().of_name[end.name].len() > 1;
    (varies && (is_text || format.syntax().names[end.name].is_size)).then_some(end)
}

/// Whether the boundary is the upper end of a size, which may take a maximal input to reach.
pub(super) fn is_top(format: &Format, boundary: usize) -> bool {
    size_end(format, boundary)
        .is_some_and(|end| boundary + 1 == format.boundaries().of_name[end.name].end)
}

pub(super) fn is_bottom(format: &Format, boundary: usize) -> bool {
    size_end(format, boundary)
        .is_some_and(|end| boundary == format.boundaries().of_name[end.name].start)
}

/// A maximal plan in which one size comes before all others.
pub(super) fn toward_top(format: &Format, top: usize) -> Plan {
    let mut plan = Plan::filled(format.facts(), Priority::Later);
    plan.target_branches
        .clone_from(&format.boundaries().all[top].branches);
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
    let is_maximal = plan.priority.is_some();
    let mut order: Vec<usize> = (0..reached.len()).collect();
    random.shuffle(&mut order);
    order.sort_by_key(|&boundary| reached[boundary] || is_top(format, boundary));
    for position in order {
        let boundary = &format.boundaries().all[position];
        let is_spare = reached[position] || is_top(format, position);
        let is_skipped = match size_end(format, position) {
            // Pinning sizes undoes the ramp, so few candidates do it.
            Some(_) if is_maximal || random.one_in(2) => true,
            _ => is_spare && (number.is_multiple_of(2) || random.one_in(2)),
        };
        let mut branches = boundary.branches.iter();
        let is_barred = branches.any(|branch| {
            plan.target_branches
                .iter()
                .any(|it| it.choice == branch.choice && it != branch)
        });
        if is_skipped {
            continue;
        }
        // Within a `repeat`, another round may still take the branch that is barred here.
        plan.pins
            .extend(boundary.end.as_ref().map(|end| (end.name, end.pin)));
        for branch in boundary.branches.iter().filter(|_| !is_barred) {
            if !plan.target_branches.contains(branch) {
                plan.target_branches.push(*branch);
            }
        }
    }
    if number % 8 == 7 && !is_maximal {
        (plan.biases, plan.bias_rate, plan.radius) = (Biases::CORNERS, 16, u128::MAX);
    }
}
