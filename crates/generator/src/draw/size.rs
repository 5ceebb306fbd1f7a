//! Choosing sizes: numbers and lengths that the rest of the input has to pay for.

use super::forecast::{Interval, Obstacle, Resource, Unknown};
use super::{Drawer, Drawn, Fill, Leanings, Pin};
use crate::domain::Domain;
use crate::syntax::NameId;

/// What the sizes that are still to be drawn are taken to be.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Rivals {
    Smallest,
    Largest,
}

impl<'f> Drawer<'f, '_> {
    pub(super) fn spent(&self, slot: usize) -> i128 {
        match slot.checked_sub(1) {
            None => self.used.into(),
            Some(capped) => self.forecast.env.totals[self.facts.capped[capped].0],
        }
    }

    /// A resource, how much of it is spent and how much is left; none for a total that is not open.
    pub(super) fn room(&mut self, slot: usize) -> Option<(Resource, i128, i128)> {
        let spent = self.spent(slot);
        let Some(capped) = slot.checked_sub(1) else {
            // A draw that keeps failing may need more than was planned for.
            let eased = self.allowance[0].saturating_add(i128::from(self.strain.min(64) / 2));
            return Some((Resource::Size, spent, eased.saturating_sub(spent)));
        };
        let (total, limit) = &self.facts.capped[capped];
        self.forecast.owner(*total)?;
        let allowance = self.allowance[slot].min(self.forecast.estimate(limit)?.high);
        Some((
            Resource::Total(*total),
            spent,
            allowance.saturating_sub(spent),
        ))
    }

    fn fits(&mut self, name: NameId, value: i128, rivals: Rivals) -> bool {
        let facts = &self.facts.names[name];
        let end = |usage: Interval| {
            if rivals == Rivals::Smallest {
                usage.low
            } else {
                usage.high
            }
        };
        let frame = self.forecast.frame();
        let (block, at) = (frame.block, frame.at);
        let slots = if facts.feeds_total {
            self.facts.capped.len()
        } else {
            0
        };
        (0..=slots).all(|slot| {
            self.room(slot).is_none_or(|(resource, _, room)| {
                self.forecast.supposing(name, Interval::point(value), |it| {
                    let capped = |(used, limit): &(_, i128)| {
                        it.estimate(used).is_none_or(|used| end(used) <= *limit)
                    };
                    (slot > 0 || facts.caps.iter().all(capped))
                        && end(it.usage(block, at, resource)) <= room
                })
            })
        })
    }

    /// The largest value up to `high` that fits, or `low` if none does.
    fn largest_fit(
        &mut self,
        name: NameId,
        (mut low, mut high): (i128, i128),
        rivals: Rivals,
    ) -> i128 {
        if low == high || self.fits(name, high, rivals) {
            return high;
        }
        high -= 1;
        // The answer is usually the last one, or near the room that is left.
        let room = self.room(0).map_or(0, |room| room.2);
        let last = self.memories[name].fit;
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
            if self.fits(name, guess, rivals) {
                low = guess;
            } else {
                high = guess - 1;
            }
        }
        low
    }

    /// The part of a domain that there is room for; the domain is not empty.
    pub(super) fn affordable(&mut self, name: NameId, domain: &Domain) -> Domain {
        let most = self.largest_fit(name, (domain.low, domain.high), Rivals::Smallest);
        self.memories[name].fit = most;
        domain.within(domain.low, most)
    }

    /// A size that fits and leaves the rest possible.
    pub(super) fn size(&mut self, name: NameId, domain: &Domain) -> Drawn<'f, i128> {
        if domain.is_empty() {
            return Err(Obstacle::Field(name).into());
        }
        let mut window = self.affordable(name, domain);
        if self.plan.fill.is_none() {
            // A size that costs nothing is held back like any other number.
            let reach = self.reach().max(2 * u128::from(self.plan.budget) + 2);
            window = window.within(window.low, window.low.saturating_add_unsigned(reach));
        }
        let (wanted, is_exact) = match self.take_pin(name) {
            Some(Pin::Low) => (window.low, true),
            Some(Pin::High) => (window.high, true),
            Some(Pin::At(value)) => (value, true),
            None => self.choose_size(name, domain, &window),
        };
        let wanted = window.nearest(wanted);
        let mut size = self.settle(name, domain, &window, wanted, is_exact)?;
        if size > window.high && self.forecast.stop_wishing() {
            size = self.settle(name, domain, &window, wanted, is_exact)?;
        }
        self.largest_size = self.largest_size.max(size.unsigned_abs());
        Ok(size)
    }

    /// The size to aim for, and whether a value that has to differ should stay close to it.
    fn choose_size(&mut self, name: NameId, domain: &Domain, window: &Domain) -> (i128, bool) {
        let (low, span) = (window.low, window.high.abs_diff(window.low));
        let above = |distance: u128| low.wrapping_add_unsigned(distance);
        let has_rivals = self.facts.names[name].has_rivals;
        if let Some(fill) = self.plan.fill.filter(|_| self.strain < 4) {
            return (
                if has_rivals {
                    self.contest(name, window, fill)
                } else {
                    window.high
                },
                true,
            );
        }
        if self.strain > 0 {
            return (above(self.random.up_to(span)), false);
        }
        if self.plan.leanings == Leanings::CORNERS {
            return (self.random.pick(&[low, window.high, window.high]), true);
        }
        let top = match self.random.below(8) {
            _ if !has_rivals => span,
            0 | 1 => span,
            2..=4 => self.contest(name, window, Fill::Balanced).abs_diff(low),
            5 => self.contest(name, window, Fill::Later).abs_diff(low),
            _ => self.random.scaled(span),
        };
        // Where the budget binds, the size stays near it, so that sizes follow the caller's ramp.
        let is_held = above(top) < domain.high;
        match self.random.below(16) {
            0 | 1 => (above(top), true),
            2 if self.leans() => (above(self.random.up_to(span.min(2))), true),
            3 if self.leans() => (
                self.landmark(&window.within(above(top / 4), above(top))),
                true,
            ),
            4..=12 if is_held => (above(top - self.random.up_to(top / 2)), false),
            _ => (above(self.random.up_to(top)), false),
        }
    }

    /// The size that `fill` asks for, between what leaves its rivals all they can use and what
    /// leaves them nothing.
    fn contest(&mut self, name: NameId, window: &Domain, fill: Fill) -> i128 {
        if fill == Fill::Earlier {
            return window.high;
        }
        let modest = self.largest_fit(name, (window.low, window.high), Rivals::Largest);
        let middle = modest
            .max(1)
            .saturating_mul(window.high.max(1))
            .isqrt()
            .clamp(modest, window.high);
        match fill {
            Fill::Later => modest.max(1).min(window.high),
            Fill::Mixed if self.random.one_in(2) => {
                self.random.pick(&[modest, middle, window.high])
            }
            Fill::Mixed => {
                modest.wrapping_add_unsigned(self.random.scaled(window.high.abs_diff(modest)))
            }
            _ => middle,
        }
    }

    /// `wanted` if the rest is possible with it, or else another member for which it is.
    #[inline]
    pub(super) fn settle(
        &mut self,
        name: NameId,
        domain: &Domain,
        window: &Domain,
        wanted: i128,
        is_exact: bool,
    ) -> Drawn<'f, i128> {
        if !self.is_watched(name) {
            return Ok(wanted);
        }
        if let Some(value) = self.solve(Unknown::Name(name), domain, window, wanted, is_exact) {
            return Ok(value);
        }
        if self.forecast.stop_wishing() {
            return self.settle(name, domain, window, wanted, is_exact);
        }
        let outward = self.facts.names[name].feeds_total;
        let obstacle = self
            .forecast
            .supposing(name, Interval::point(wanted), |it| it.obstacle(outward));
        Err(obstacle.unwrap_or(Obstacle::Field(name)).into())
    }

    pub(super) fn is_watched(&self, name: NameId) -> bool {
        let facts = &self.facts.names[name];
        facts.is_watched || (facts.steers && !self.forecast.wishes.is_empty())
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
            |drawer: &mut Self, value| drawer.forecast.admits(unknown, Interval::point(value));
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
        let near = self.forecast.nearest_admitted(unknown, domain, wanted)?;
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
            .forecast
            .first_admitted(unknown, domain, end, near)
            .unwrap_or(near);
        let inside = domain.nearest(self.random.between(near, far));
        Some(if admits(self, inside) { inside } else { near })
    }
}
