//! Finding a value that leaves the rest possible, by halving intervals and pruning hopeless ones.

use super::{Interval, Lookahead};
use crate::domain::Domain;
use crate::input::Value;
use crate::syntax::{Expr, NameId};

/// The intervals that one search may try: enough to walk down 128 bits a few times.
const MAX_TRIES: u32 = 800;
/// The work after which one search gives up, when its tries are costly.
const MAX_WORK: u64 = 4_000_000;

/// What is being solved for.
#[derive(Clone, Copy)]
pub(crate) enum Unknown<'u> {
    /// A name without a value: its number, or the length of its strings.
    Name(NameId),
    /// A part of a condition that can be changed, such as `sum(a)` or `a[i]`.
    Part { part: &'u Expr, condition: &'u Expr },
}

impl Lookahead<'_> {
    /// Runs `look` while the name is assumed to lie in the interval.
    #[inline]
    pub(crate) fn assuming<T>(
        &mut self,
        name: NameId,
        interval: Interval,
        look: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let is_known = interval.low == interval.high && self.facts.names[name].is_single;
        if is_known {
            self.env.set(name, Value::Number(interval.low));
        }
        self.assumed = Some((name, interval));
        let seen = look(self);
        self.assumed = None;
        if is_known {
            self.env.take(name);
        }
        seen
    }

    pub(crate) fn admits(&mut self, unknown: Unknown, interval: Interval) -> bool {
        match unknown {
            Unknown::Name(name) => {
                let outward = self.facts.names[name].feeds_total;
                self.assuming(name, interval, |it| it.conflict(outward).is_none())
            }
            Unknown::Part { part, condition } => {
                match &mut self.overridden {
                    Some((same, old)) if same == part => *old = interval,
                    other => *other = Some((part.clone(), interval)),
                }
                self.may_hold(condition)
            }
        }
    }

    /// Ends what [`Self::admits`] assumed of a part.
    pub(crate) fn release(&mut self) {
        self.overridden = None;
    }

    /// The first admissible member of the domain on the way from `start` to `end`.
    pub(crate) fn first_admitted(
        &mut self,
        unknown: Unknown,
        domain: &Domain,
        start: i128,
        end: i128,
    ) -> Option<i128> {
        let mut effort = (MAX_TRIES, self.work + MAX_WORK);
        let whole = Interval::new(start.min(end), start.max(end));
        self.descend(unknown, domain, whole, start <= end, &mut effort)
    }

    fn descend(
        &mut self,
        unknown: Unknown,
        domain: &Domain,
        part: Interval,
        rising: bool,
        effort: &mut (u32, u64),
    ) -> Option<i128> {
        let Domain { low, high, .. } = domain.within(part.low, part.high);
        effort.0 = effort.0.checked_sub(1).filter(|_| self.work < effort.1)?;
        if low > high || !self.admits(unknown, Interval::new(low, high)) {
            return None;
        }
        if low == high {
            return Some(low);
        }
        let middle = low.wrapping_add_unsigned(high.abs_diff(low) / 2);
        let (lower, upper) = (Interval::new(low, middle), Interval::new(middle + 1, high));
        let halves = if rising {
            [lower, upper]
        } else {
            [upper, lower]
        };
        halves
            .into_iter()
            .find_map(|half| self.descend(unknown, domain, half, rising, effort))
    }

    /// The admissible member nearest to `wanted`, which is one of the domain.
    pub(crate) fn nearest_admitted(
        &mut self,
        unknown: Unknown,
        domain: &Domain,
        wanted: i128,
    ) -> Option<i128> {
        let ends = [domain.low, domain.high];
        let found = ends.map(|end| self.first_admitted(unknown, domain, wanted, end));
        found
            .into_iter()
            .flatten()
            .min_by_key(|value| value.abs_diff(wanted))
    }
}
