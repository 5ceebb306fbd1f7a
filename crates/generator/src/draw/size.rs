//! Choosing sizes: the numbers and lengths from which the length of later parts is computed.
//!
//! A *resource* is the input's number of values (slot 0), or a total that a `require` limits. Its
//! *allowance* is what it may reach by the end of the current block, and its *room* is what is left
//! of that. A size *fits* if the rest of the block, at its smallest, stays within every room.

use super::{Biases, DrawState, Drawn, Priority};
use crate::domain::{Domain, Pin};
use crate::lookahead::{Conflict, Interval, Resource, Unknown};
use crate::syntax::{MAX_STEPS, NameId};

/// Conditions that take no more steps than this for each value never hold a size back.
const STEPS_PER_VALUE: i128 = 16;

/// What the sizes that are still to be drawn are taken to be.
#[derive(Clone, Copy, PartialEq, Eq)]
enum LaterSizes {
    Smallest,
    Largest,
}

impl<'f> DrawState<'f, '_> {
    pub(super) fn spent(&self, slot: usize) -> i128 {
        match slot.checked_sub(1) {
            None => self.used.into(),
            Some(capped) => self.lookahead.env.totals[self.facts.capped[capped].0],
        }
    }

    /// A resource, how much of it is spent and how much is left; none for a total that is not open.
    pub(super) fn room(&mut self, slot: usize) -> Option<(Resource, i128, i128)> {
        let spent = self.spent(slot);
        let Some(capped) = slot.checked_sub(1) else {
            // A draw that keeps failing may need more than was planned for.
            let relaxed = self.allowance[0].saturating_add(i128::from(self.retries.min(64) / 2));
            return Some((Resource::Size, spent, relaxed.saturating_sub(spent)));
        };
        let (total, limit) = &self.facts.capped[capped];
        self.lookahead.owner(*total)?;
        let allowance = self.allowance[slot].min(self.lookahead.estimate(limit)?.high);
        Some((
            Resource::Total(*total),
            spent,
            allowance.saturating_sub(spent),
        ))
    }

    fn fits(&mut self, name: NameId, value: i128, later: LaterSizes) -> bool {
        let facts = &self.facts.names[name];
        let end = |usage: Interval| {
            if later == LaterSizes::Smallest {
                usage.low
            } else {
                usage.high
            }
        };
        let frame = self.lookahead.frame();
        let (block, at) = (frame.block, frame.at);
        let slots = if facts.feeds_total {
            self.facts.capped.len()
        } else {
            0
        };
        self.is_quick(name, value)
            && (0..=slots).all(|slot| {
                self.room(slot).is_none_or(|(resource, _, room)| {
                    self.lookahead.assuming(name, Interval::point(value), |it| {
                        let capped = |(used, limit): &(_, i128)| {
                            it.estimate(used).is_none_or(|used| end(used) <= *limit)
                        };
                        (slot > 0 || facts.caps.iter().all(capped))
                            && end(it.usage(block, at, resource)) <= room
                    })
                })
            })
    }

    /// Whether the conditions keep to this round's share of the steps that the plan allows.
    fn is_quick(&mut self, name: NameId, value: i128) -> bool {
        let Some(steps) = self.plan.max_steps.filter(|_| self.facts.has_loops) else {
            return true;
        };
        let frames = self.lookahead.frames.iter();
        let rounds = frames.fold(1, |product: i128, it| {
            product.saturating_mul(it.rounds_left.high + 1)
        });
        let left = (steps + STEPS_PER_VALUE as u64 * self.used)
            .saturating_sub(MAX_STEPS - self.lookahead.env.steps_left);
        let frame = self.lookahead.frame();
        let (block, at) = (frame.block, frame.at);
        self.lookahead.assuming(name, Interval::point(value), |it| {
            let values = it.usage(block, at, Resource::Size).low;
            it.steps(block, at)
                .saturating_sub(values.saturating_mul(STEPS_PER_VALUE))
                <= i128::from(left) / rounds
        })
    }

    /// The largest value up to `high` that fits, or `low` if none does.
    fn largest_fit(
        &mut self,
        name: NameId,
        (mut low, mut high): (i128, i128),
        later: LaterSizes,
    ) -> i128 {
        if low == high || self.fits(name, high, later) {
            return high;
        }
        high -= 1;
        // The answer is usually the last one, or near the room that is left.
        let room = self.room(0).map_or(0, |room| room.2);
        let last = self.names[name].last_size;
        let guesses = [
            last,
            last.saturating_add(1),
            room.saturating_add(1),
            room.saturating_sub(2),
        ];
        let mut guesses = guesses.into_iter();
        while low < high {
            let middle = high.wrapping_sub_unsigned(high.abs_diff(low) / 2);
            let guess = guesses
                .find(|&guess| low < guess && guess <= high)
                .unwrap_or(middle);
            if self.fits(name, guess, later) {
                low = guess;
            } else {
                high = guess - 1;
            }
        }
        low
    }

    /// The part of a domain that there is room for; the domain is not empty.
    pub(super) fn within_budget(&mut self, name: NameId, domain: &Domain) -> Domain {
        let most = self.largest_fit(name, (domain.low, domain.high), LaterSizes::Smallest);
        self.names[name].last_size = most;
        domain.within(domain.low, most)
    }

    /// A size that fits and leaves the rest possible.
    pub(super) fn size(&mut self, name: NameId, domain: &Domain) -> Drawn<'f, i128> {
        if domain.is_empty() {
            return Err(Conflict::Field(name).into());
        }
        let mut window = self.within_budget(name, domain);
        if self.plan.priority.is_none() {
            // A size that costs nothing is held back like any other number.
            let radius = self.radius().max(2 * u128::from(self.plan.budget) + 2);
            window = window.within(window.low, window.low.saturating_add_unsigned(radius));
        }
        let (wanted, is_exact) = match self.take_pin(name) {
            Some(Pin::Low) => (window.low, true),
            Some(Pin::High) => (window.high, true),
            Some(Pin::At(value)) => (value, true),
            None => self.choose_size(name, domain, &window),
        };
        let wanted = window.nearest(wanted);
        let mut size = self.feasible(name, domain, &window, wanted, is_exact)?;
        if size > window.high && self.lookahead.drop_target_branches() {
            size = self.feasible(name, domain, &window, wanted, is_exact)?;
        }
        self.largest_size = self.largest_size.max(size.unsigned_abs());
        Ok(size)
    }

    /// The size to aim for, and whether a value that has to differ should stay close to it.
    fn choose_size(&mut self, name: NameId, domain: &Domain, window: &Domain) -> (i128, bool) {
        let (low, span) = (window.low, window.high.abs_diff(window.low));
        let above = |distance: u128| low.wrapping_add_unsigned(distance);
        let shares_budget = self.facts.names[name].shares_budget;
        if let Some(priority) = self.plan.priority.filter(|_| self.retries < 4) {
            let shared = shares_budget.then(|| self.shared_size(name, window, priority));
            return (shared.unwrap_or(window.high), true);
        }
        if self.retries > 0 {
            return (above(self.random.up_to(span)), false);
        }
        if self.plan.biases == Biases::CORNERS {
            return (self.random.pick(&[low, window.high, window.high]), true);
        }
        let top = match self.random.below(8) {
            _ if !shares_budget => span,
            0 | 1 => span,
            2..=4 => self
                .shared_size(name, window, Priority::Balanced)
                .abs_diff(low),
            5 => self
                .shared_size(name, window, Priority::Later)
                .abs_diff(low),
            _ => self.random.scaled(span),
        };
        // Where the budget binds, the size stays near it, so that sizes follow the caller's ramp.
        let is_held = above(top) < domain.high;
        match self.random.below(16) {
            0 | 1 => (above(top), true),
            2 if self.applies_any() => (above(self.random.up_to(span.min(2))), true),
            3 if self.applies_any() => (
                self.special(&window.within(above(top / 4), above(top))),
                true,
            ),
            4..=12 if is_held => (above(top - self.random.up_to(top / 2)), false),
            _ => (above(self.random.up_to(top)), false),
        }
    }

    /// The size that `priority` asks for, between what leaves the later sizes all they can use and what
    /// leaves them nothing.
    fn shared_size(&mut self, name: NameId, window: &Domain, priority: Priority) -> i128 {
        if priority == Priority::Earlier {
            return window.high;
        }
        let smallest = self.largest_fit(name, (window.low, window.high), LaterSizes::Largest);
        let middle = smallest
            .max(1)
            .saturating_mul(window.high.max(1))
            .isqrt()
            .clamp(smallest, window.high);
        match priority {
            Priority::Later => smallest.max(1).min(window.high),
            Priority::Mixed if self.random.one_in(2) => {
                self.random.pick(&[smallest, middle, window.high])
            }
            Priority::Mixed => {
                smallest.wrapping_add_unsigned(self.random.scaled(window.high.abs_diff(smallest)))
            }
            _ => middle,
        }
    }

    /// `wanted` if the rest is possible with it, or else another member for which it is.
    #[inline]
    pub(super) fn feasible(
        &mut self,
        name: NameId,
        domain: &Domain,
        window: &Domain,
        wanted: i128,
        is_exact: bool,
    ) -> Drawn<'f, i128> {
        if !self.is_constrained(name) {
            return Ok(wanted);
        }
        if let Some(value) = self.solve(Unknown::Name(name), domain, window, wanted, is_exact) {
            return Ok(value);
        }
        if self.lookahead.drop_target_branches() {
            return self.feasible(name, domain, window, wanted, is_exact);
        }
        let outward = self.facts.names[name].feeds_total;
        let conflict = self
            .lookahead
            .assuming(name, Interval::point(wanted), |it| it.conflict(outward));
        Err(conflict.unwrap_or(Conflict::Field(name)).into())
    }

    pub(super) fn is_constrained(&self, name: NameId) -> bool {
        let facts = &self.facts.names[name];
        facts.is_constrained || (facts.decides_branch && !self.lookahead.target_branches.is_empty())
    }

    /// An admissible member of the domain: `wanted`, one in the window, or the nearest.
    pub(super) fn solve(
        &mut self,
        unknown: Unknown,
        domain: &Domain,
        window: &Domain,
        wanted: i128,
        is_exact: bool,
    ) -> Option<i128> {
        let admits =
            |state: &mut Self, value| state.lookahead.admits(unknown, Interval::point(value));
        if admits(self, wanted) {
            return Some(wanted);
        }
        for attempt in 0..if is_exact { 2 } else { 4 } {
            let other = match attempt {
                _ if !is_exact => self.uniform(window),
                0 => domain.nearest(wanted.saturating_sub(1)),
                _ => domain.nearest(wanted.saturating_add(1)),
            };
            if other != wanted && admits(self, other) {
                return Some(other);
            }
        }
        let near = self.lookahead.nearest_admitted(unknown, domain, wanted)?;
        if is_exact || !window.contains(near) || self.random.one_in(3) {
            return Some(near);
        }
        // The nearest value lies on the condition's boundary; most draws should lie within it.
        let end = if near < wanted {
            window.low
        } else {
            window.high
        };
        let far = self
            .lookahead
            .first_admitted(unknown, domain, end, near)
            .unwrap_or(near);
        let inside = domain.nearest(self.random.between(near, far));
        Some(if admits(self, inside) { inside } else { near })
    }
}
