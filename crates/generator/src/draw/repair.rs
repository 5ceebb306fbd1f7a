//! Changing an array or a string just enough to meet the conditions that follow it.
//!
//! A condition is taken apart down to a comparison. There, one part that reads the field (an
//! element, a sum, a count, a least or greatest value) is solved for, and the field is edited so
//! that the part comes to that value.

use std::cmp::Reverse;

use super::DrawState;
use super::cells::Cell;
use crate::domain::Domain;
use crate::input::Value;
use crate::lookahead::{Conflict, Unknown};
use crate::syntax::{
    Block, Distinct, Expr, Field, Fold, Function, NameId, Op, Order, Place, Quantifier, Statement,
};

/// Repairing one condition can break another, so they are gone through a few times.
const PASSES: u32 = 4;
const ANY_TRIES: u32 = 8;
/// The work that repairing one field may take, beyond a share for each value in the input.
const MAX_WORK: u64 = 100_000;

/// The settings of the repair that is under way.
#[derive(Default)]
pub(super) struct Repair {
    /// The work at which it gives up.
    deadline: u64,
    /// Whether values move no further than they must.
    is_minimal: bool,
    is_first_pass: bool,
}

fn reads(expr: &Expr, name: NameId) -> bool {
    expr.has(|part| part.places().any(|place| place.name == name))
}

/// The parts of a comparison that editing the field can set.
fn adjustable_parts<'e>(expr: &'e Expr, name: NameId, found: &mut Vec<&'e Expr>) {
    match expr {
        Expr::Binary(_, left, right) => [left, right]
            .iter()
            .for_each(|side| adjustable_parts(side, name, found)),
        Expr::Unary(_, inner) => adjustable_parts(inner, name, found),
        Expr::Cell(place) | Expr::Fold(_, place) | Expr::Count(place, _) if place.name == name => {
            found.push(expr)
        }
        Expr::Over(Quantifier::Sum, _, parts) if is_condition(&parts[2]) && reads(expr, name) => {
            found.push(expr)
        }
        _ => {}
    }
}

fn is_condition(expr: &Expr) -> bool {
    matches!(expr, Expr::Unary(Function::Prime, _))
        || matches!(expr, Expr::Binary(op, ..) if op.compares() || matches!(op, Op::And | Op::Or))
}

impl<'f> DrawState<'f, '_> {
    /// Repairs the field that was just drawn, and gives whatever still stands in the way.
    pub(super) fn repair(&mut self, field: &'f Field) -> Option<Conflict<'f>> {
        let outward = self.facts.names[field.name].feeds_total;
        let mut conflict = self.lookahead.conflict(outward)?;
        let frame = self.lookahead.frame();
        let (block, at) = (frame.block, frame.at);
        let is_sortable = field.order == Order::Any && field.axes.len() == 1 && !field.positional;
        let drawn = is_sortable.then(|| self.lookahead.env.get(field.name).clone());
        // A chain of comparisons between neighbours runs out of room, unless it starts in order.
        for order in [Order::Any, Order::Ascending, Order::Descending] {
            match &drawn {
                _ if order == Order::Any => {}
                Some(Value::Numbers(numbers)) => {
                    let mut numbers = numbers.clone();
                    order.sort(&mut numbers);
                    self.lookahead.env.set(field.name, Value::Numbers(numbers));
                }
                _ => break,
            }
            self.repair = Repair {
                deadline: self.lookahead.work + MAX_WORK + 2000 * self.used,
                is_minimal: order != Order::Any,
                is_first_pass: true,
            };
            for _ in 0..PASSES {
                if !self.satisfy_block(field, block, at + 1) || !self.is_valid(field) {
                    break;
                }
                conflict = self.lookahead.conflict(outward)?;
                self.repair.is_first_pass = false;
            }
            self.forget_indexes(field);
        }
        Some(conflict)
    }

    fn satisfy_block(&mut self, field: &'f Field, block: &Block, from: usize) -> bool {
        block.statements[from..]
            .iter()
            .all(|statement| match statement {
                Statement::Require(condition) if reads(&condition.expr, field.name) => {
                    self.satisfy(field, &condition.expr)
                }
                Statement::Choice(choice) => {
                    match &choice.branches[self.lookahead.open_branches(choice)] {
                        [certain] => self.satisfy_block(field, certain, 0),
                        _ => true,
                    }
                }
                _ => true,
            })
    }

    /// Whether the condition held, or was edited toward holding.
    fn satisfy(&mut self, field: &'f Field, condition: &Expr) -> bool {
        if self.lookahead.work > self.repair.deadline || self.lookahead.env.is_interrupted {
            return false;
        }
        match condition {
            _ if self.lookahead.may_hold(condition) => true,
            Expr::Binary(Op::And, left, right) => {
                self.satisfy(field, left) && self.satisfy(field, right)
            }
            Expr::Binary(Op::Or, left, right) => {
                let [first, second] = self.random.pick(&[[left, right], [right, left]]);
                self.satisfy(field, first) || self.satisfy(field, second)
            }
            Expr::Over(quantifier, index, parts) => {
                let Some((first, last)) = self.span(parts).filter(|_| reads(condition, field.name))
                else {
                    return false;
                };
                let satisfy_at = |state: &mut Self, position| {
                    state.lookahead.env.set(*index, Value::Number(position));
                    state.satisfy(field, &parts[2])
                };
                match quantifier {
                    Quantifier::All => (first..=last).all(|position| satisfy_at(self, position)),
                    _ => (0..ANY_TRIES).any(|_| {
                        let position = self.random.between(first, last);
                        satisfy_at(self, position)
                    }),
                }
            }
            Expr::Reachable(path) => self.connect(field, path, true).is_some(),
            Expr::Binary(Op::Eq, left, right)
                if matches!((&**left, &**right), (Expr::Reachable(_), Expr::Const(0))) =>
            {
                matches!(&**left, Expr::Reachable(path) if self.connect(field, path, false).is_some())
            }
            Expr::Exact(comparison) => self.satisfy_exactly(field, comparison).is_some(),
            _ if self.flip_edge(field, condition).is_some() => true,
            _ => {
                let mut parts = Vec::new();
                adjustable_parts(condition, field.name, &mut parts);
                // Changing the later of two elements leaves alone what has been settled so far.
                parts.sort_by_cached_key(|part| match part {
                    Expr::Cell(place) => Reverse(self.cell(place)),
                    _ => Reverse(None),
                });
                let is_satisfied = parts
                    .into_iter()
                    .any(|part| self.adjust(field, part, condition).is_some());
                self.lookahead.release();
                is_satisfied
            }
        }
    }

    /// The first and last value of a quantifier's index, if it has any.
    fn span(&mut self, [first, last, _]: &[Expr; 3]) -> Option<(i128, i128)> {
        let span = (
            self.lookahead.exactly(first).ok()?,
            self.lookahead.exactly(last).ok()?,
        );
        (span.0 <= span.1).then_some(span)
    }

    /// A value of `part`, within `domain`, with which the condition can hold.
    pub(super) fn target(
        &mut self,
        part: &Expr,
        condition: &Expr,
        domain: &Domain,
        window: &Domain,
        now: i128,
    ) -> Option<i128> {
        if domain.is_empty() {
            return None;
        }
        let mut wanted = now;
        if let Expr::Binary(Op::Eq, left, right) = condition {
            let other = [(left, right), (right, left)]
                .into_iter()
                .find(|sides| **sides.0 == *part);
            wanted = other
                .and_then(|sides| self.lookahead.exactly(sides.1).ok())
                .unwrap_or(now);
        }
        let is_exact = self.repair.is_minimal || window.is_empty() || self.random.one_in(3);
        let unknown = Unknown::Part { part, condition };
        let target = self.solve(unknown, domain, window, domain.nearest(wanted), is_exact);
        self.lookahead.release();
        target
    }

    fn adjust(&mut self, field: &'f Field, part: &Expr, condition: &Expr) -> Option<()> {
        let now = self.lookahead.exactly(part).ok()?;
        match part {
            Expr::Cell(place) => {
                let cell = self.cell(place)?;
                let domain = self.cell_domain(field, cell)?;
                let window = self.window(field.name, &domain, 1);
                let target = self.target(part, condition, &domain, &window, now)?;
                self.replace(field, cell, target)
            }
            Expr::Fold(Fold::Sum, place) => self.adjust_sum(field, place, (part, condition), now),
            Expr::Fold(fold @ (Fold::Gcd | Fold::Xor | Fold::Distinct), place) => {
                self.adjust_fold(field, (*fold, place), (part, condition), now)
            }
            Expr::Fold(fold, place) => {
                let cells = self.cells(field, place)?;
                let chosen = self.random.pick(&cells);
                let domain = self.cell_domain(field, chosen)?;
                let window = self.window(field.name, &domain, 1);
                let target = self.target(part, condition, &domain, &window, now)?;
                let (low, high) = if *fold == Fold::Max {
                    (i128::MIN, target)
                } else {
                    (target, i128::MAX)
                };
                for cell in cells {
                    if !(low..=high).contains(&self.read(field, cell)?) {
                        let allowed = self.cell_domain(field, cell)?.within(low, high);
                        let value = (!allowed.is_empty()).then(|| self.uniform(&allowed))?;
                        self.store(field, cell, value)?;
                    }
                }
                self.replace(field, chosen, target)
            }
            Expr::Count(place, wanted) => {
                let (cells, wanted) = (
                    self.cells(field, place)?,
                    self.lookahead.exactly(wanted).ok()?,
                );
                let counts = Domain::new(0, cells.len() as i128);
                let target = self.target(part, condition, &counts, &counts, now)?;
                let mut parts = Vec::new();
                adjustable_parts(condition, field.name, &mut parts);
                // What one count gains, the count that it is compared with may lose.
                let meets_halfway = parts.len() > 1 && self.repair.is_first_pass;
                let change = target - now;
                let spared = if meets_halfway { change / 2 } else { 0 };
                self.adjust_count(field, cells, wanted, change - spared)
            }
            Expr::Over(_, index, parts) => {
                let (first, last) = self.span(parts)?;
                let counts = Domain::new(0, last - first + 1);
                let mut missing = self.target(part, condition, &counts, &counts, now)? - now;
                let goal = if missing > 0 {
                    parts[2].clone()
                } else {
                    parts[2].clone().negated()
                };
                let start = self.random.between(first, last);
                for position in (start..=last).chain(first..start) {
                    self.lookahead.env.set(*index, Value::Number(position));
                    if missing != 0 && !self.lookahead.may_hold(&goal) && self.satisfy(field, &goal)
                    {
                        missing -= missing.signum();
                    }
                }
                (missing == 0).then_some(())
            }
            _ => None,
        }
    }

    /// Makes `change` more of the cells hold `wanted`, or fewer.
    fn adjust_count(
        &mut self,
        field: &'f Field,
        mut cells: Vec<Cell>,
        wanted: i128,
        change: i128,
    ) -> Option<()> {
        let counted = &self.facts.names[field.name].counted;
        cells.retain(|&cell| (self.read(field, cell) == Some(wanted)) == (change < 0));
        self.random.shuffle(&mut cells);
        // What other conditions count is the last to be overwritten, and the last to be written.
        cells.sort_by_cached_key(|&cell| {
            self.read(field, cell)
                .is_some_and(|it| counted.contains(&it))
        });
        for &cell in cells.get(..change.unsigned_abs() as usize)? {
            let domain = self.cell_domain(field, cell)?;
            let value = if change > 0 {
                Some(wanted).filter(|&it| domain.contains(it))
            } else {
                let drawn = [(); 4].map(|()| self.uniform(&domain));
                let first_few = (0..domain.len().min(8)).map(|rank| domain.nth(rank));
                let others = drawn
                    .into_iter()
                    .chain(first_few)
                    .filter(|&it| it != wanted);
                others.min_by_key(|it| counted.contains(it))
            };
            self.store(field, cell, value?)?;
        }
        Some(())
    }

    fn adjust_sum(
        &mut self,
        field: &'f Field,
        place: &Place,
        (part, condition): (&Expr, &Expr),
        now: i128,
    ) -> Option<()> {
        let mut cells = self.cells(field, place)?;
        self.random.shuffle(&mut cells);
        let is_ranked = field.distinct != Distinct::No && !field.positional;
        if is_ranked {
            cells.sort_by_cached_key(|&cell| self.read(field, cell));
        }
        // How far each cell can go: a distinct one must leave room for those beyond it.
        let (mut limits, mut sums) = (Vec::with_capacity(cells.len()), Domain::new(0, 0));
        for (rank, &cell) in cells.iter().enumerate() {
            let domain = self.cell_domain(field, cell)?;
            let (below, above) = if is_ranked {
                (rank, cells.len() - 1 - rank)
            } else {
                (0, 0)
            };
            let (low, high) = (
                domain.low.checked_add(below as i128)?,
                domain.high.checked_sub(above as i128)?,
            );
            sums = Domain::new(sums.low.saturating_add(low), sums.high.saturating_add(high));
            limits.push((low, high));
        }
        let radius = now.saturating_abs().saturating_mul(2);
        let target = self.target(part, condition, &sums, &sums.within(-radius, radius), now)?;
        let is_raised = target > now;
        let ends: Vec<_> = limits
            .into_iter()
            .map(|(low, high)| if is_raised { high } else { low })
            .collect();
        let distances = cells
            .iter()
            .zip(&ends)
            .map(|(&cell, end)| Some(self.read(field, cell)?.abs_diff(*end)));
        let mut distances: Vec<_> = distances.collect::<Option<_>>()?;
        let is_even = field.item.ranges().len() == 1 && !self.random.one_in(4);
        reduce(&mut distances, target.abs_diff(now), is_even);
        if is_ranked {
            distances.sort_unstable();
            if is_raised {
                distances.reverse();
            }
        }
        for ((cell, end), distance) in cells.into_iter().zip(ends).zip(distances) {
            let value = if is_raised {
                end.wrapping_sub_unsigned(distance)
            } else {
                end.wrapping_add_unsigned(distance)
            };
            let value = self.cell_domain(field, cell)?.nearest(value);
            self.store(field, cell, value)?;
        }
        Some(())
    }
}

/// Takes `amount` off the distances: from each in proportion, or all from the first ones.
fn reduce(distances: &mut [u128], mut amount: u128, is_even: bool) {
    let whole = distances
        .iter()
        .try_fold(0u128, |sum, &distance| sum.checked_add(distance));
    if let Some(whole) = whole.filter(|&whole| is_even && whole > amount) {
        let (kept, mut carried) = (whole - amount, 0u128);
        for distance in &mut *distances {
            let Some(scaled) = distance
                .checked_mul(kept)
                .and_then(|it| it.checked_add(carried))
            else {
                continue;
            };
            let left = (scaled / whole).min(*distance);
            amount = amount.saturating_sub(*distance - left);
            (*distance, carried) = (left, scaled % whole);
        }
    }
    for distance in distances {
        let taken = amount.min(*distance);
        (*distance, amount) = (*distance - taken, amount - taken);
    }
}
