//! The interval of an expression. None means that it can have no value.

use super::{Interval, Lookahead, Resource};
use crate::input::Value;
use crate::syntax::{EvalError, Expr, Fold, NameId, Op, Place, Quantifier, TotalId};

/// How many declarations are followed before the bounds that hold for every input are used.
const MAX_DEPTH: u32 = 3;
/// The most positions of an `all` that are looked at one by one.
const MAX_STEPS: i128 = 10_000_000;

impl Lookahead<'_> {
    #[inline]
    pub(crate) fn estimate(&mut self, expr: &Expr) -> Option<Interval> {
        match expr {
            Expr::Const(value) => Some(Interval::point(*value)),
            Expr::Name(name) => match self.env.get(*name) {
                Value::Number(value) => Some(Interval::point(*value)),
                _ => Some(self.declared(*name)),
            },
            _ => self.estimate_compound(expr),
        }
    }

    pub(crate) fn may_hold(&mut self, condition: &Expr) -> bool {
        self.estimate(condition).is_some_and(|truth| truth.high > 0)
    }

    /// A count: never negative, and zero if it can have no value.
    pub(crate) fn count(&mut self, expr: &Expr) -> Interval {
        self.estimate(expr)
            .map_or(Interval::ZERO, |count| count.at_least(0))
    }

    fn estimate_compound(&mut self, expr: &Expr) -> Option<Interval> {
        self.work += 1;
        match expr {
            Expr::Binary(op @ (Op::And | Op::Or), left, right) => {
                let settled = Interval::point((*op == Op::Or).into());
                match self.estimate(left)? {
                    left if left == settled => Some(settled),
                    left => match self.estimate(right) {
                        Some(right) => left.apply(*op, right),
                        None => (left == Interval::MAYBE).then_some(settled),
                    },
                }
            }
            Expr::Binary(op, left, right) => self.estimate(left)?.apply(*op, self.estimate(right)?),
            Expr::Unary(function, inner) => self.estimate(inner)?.unary(*function),
            Expr::Total(total) => Some(self.total(*total)),
            _ => match &self.overridden {
                Some((part, interval)) if part == expr => Some(*interval),
                _ => match self.exactly(expr) {
                    Ok(value) => Some(Interval::point(value)),
                    Err(EvalError::Unknown) => self.bound(expr),
                    Err(_) => None,
                },
            },
        }
    }

    /// Evaluates for a lookahead, which counts as work but not against the input's own steps.
    pub(crate) fn exactly(&mut self, expr: &Expr) -> Result<i128, EvalError> {
        let before = self.env.steps_left;
        // Another name's bounds are worked out at another time, when a `var` may hold anything.
        let stale = self.env.stale;
        self.env.stale |= if self.depth > 0 { u64::MAX } else { 0 };
        let value = self.env.eval(expr);
        self.env.stale = stale;
        let spent = before - std::mem::replace(&mut self.env.steps_left, before);
        // A loop pays for all its steps at the start, and a missing value stops it at the first.
        self.work += if value == Err(EvalError::Unknown) {
            1
        } else {
            spent
        };
        value
    }

    /// What each number of a name, or the length of each string, may be.
    pub(super) fn declared(&mut self, name: NameId) -> Interval {
        if let Some((_, interval)) = self.assumed.filter(|assumed| assumed.0 == name) {
            return interval;
        }
        let facts = &self.facts.names[name];
        if facts.ends.is_empty() || self.depth == MAX_DEPTH {
            return facts.hull;
        }
        self.depth += 1;
        let spanned = self.spanned(facts.ends.iter().map(|[low, high]| [low, high]));
        self.depth -= 1;
        spanned.unwrap_or(facts.hull)
    }

    /// The hull of some ranges, leaving out those that must be empty.
    pub(crate) fn spanned<'e>(
        &mut self,
        ranges: impl Iterator<Item = [&'e Expr; 2]>,
    ) -> Option<Interval> {
        let spans = ranges.filter_map(|[low, high]| {
            let span = Interval::new(self.estimate(low)?.low, self.estimate(high)?.high);
            (span.low <= span.high).then_some(span)
        });
        spans.reduce(Interval::hull)
    }

    /// The length of a name's axis; a string's letters are the axis after its last.
    fn extent(&mut self, name: NameId, axis: usize) -> Interval {
        let facts = &self.facts.names[name];
        match facts.lengths.get(axis) {
            Some((_, hull)) if self.depth == MAX_DEPTH => *hull,
            Some((length, _)) => {
                self.depth += 1;
                let length = self.count(length);
                self.depth -= 1;
                length
            }
            None => self.declared(name).at_least(0),
        }
    }

    /// How many numbers or letters lie within a place.
    pub(super) fn element_count(&mut self, place: &Place) -> Interval {
        let facts = &self.facts.names[place.name];
        let axes =
            place.subscripts.len()..facts.lengths.len() + usize::from(facts.letters.is_some());
        axes.fold(Interval::ONE, |product, axis| {
            product.times(self.extent(place.name, axis))
        })
    }

    fn element(&mut self, name: NameId) -> Interval {
        match &self.facts.names[name].letters {
            Some(letters) => Interval::new(letters.low, letters.high),
            None => self.declared(name),
        }
    }

    fn bound(&mut self, expr: &Expr) -> Option<Interval> {
        for place in expr.places() {
            for (axis, subscript) in place.subscripts.iter().enumerate() {
                let position = self.estimate(subscript)?;
                if position.high < 0 || position.low.max(0) >= self.extent(place.name, axis).high {
                    return None;
                }
            }
        }
        Some(match expr {
            Expr::Cell(place) => self.element(place.name),
            Expr::Len(place) => self.extent(place.name, place.subscripts.len()),
            Expr::Fold(Fold::Sum, place) => self.sum(place),
            Expr::Fold(Fold::Gcd, place) => Interval::new(0, self.element(place.name).abs().high),
            Expr::Fold(Fold::Xor, place) => {
                let bits = self.element(place.name).hull(Interval::ZERO);
                bits.apply(Op::Xor, bits)?
            }
            Expr::Fold(Fold::Distinct, place) => {
                let (count, element) = (self.element_count(place), self.element(place.name));
                let values = element.high.saturating_sub(element.low).saturating_add(1);
                let letters = self.facts.names[place.name]
                    .letters
                    .as_ref()
                    .map(|it| it.len() as i128);
                Interval::new(count.low.min(1), count.high.min(letters.unwrap_or(values)))
            }
            Expr::Var(var, keys) if keys.is_empty() && self.depth == 0 => {
                let latest = self.assigned.iter().rfind(|it| it.0 == *var);
                latest.map_or(Interval::ANY, |it| it.1)
            }
            Expr::Var(..) => Interval::ANY,
            Expr::Entries(_) | Expr::Digits(_) => Interval::ANY.at_least(0),
            Expr::Reachable(_) => Interval::MAYBE,
            Expr::Exact(inner) => match &**inner {
                Expr::Binary(op, ..) if op.compares() => Interval::MAYBE,
                Expr::Binary(Op::Rem, _, divisor) => {
                    Interval::ANY.apply(Op::Rem, self.estimate(divisor).unwrap_or(Interval::ANY))?
                }
                _ => Interval::ANY,
            },
            Expr::Fold(_, place) if self.element_count(place).high == 0 => return None,
            Expr::Fold(_, place) => self.element(place.name),
            Expr::Count(place, wanted) => {
                let found = self
                    .element(place.name)
                    .apply(Op::Eq, self.estimate(wanted)?)?;
                self.element_count(place).times(found)
            }
            Expr::Occurrences(place, _) => Interval::new(0, self.element_count(place).high),
            Expr::Over(quantifier, index, parts) => self.over(*quantifier, *index, parts)?,
            _ => Interval::new(-1, 1),
        })
    }

    fn sum(&mut self, place: &Place) -> Interval {
        let (count, element) = (self.element_count(place), self.element(place.name));
        let mut sum = count.times(element);
        if self.facts.names[place.name].is_distinct {
            // Distinct values cannot all sit at an end.
            let spread = count.low.saturating_mul(count.low - 1) / 2;
            sum.low = sum.low.saturating_add(spread);
            sum.high = sum.high.saturating_sub(spread).max(sum.low);
        }
        sum
    }

    fn over(
        &mut self,
        quantifier: Quantifier,
        index: NameId,
        [first, last, body]: &[Expr; 3],
    ) -> Option<Interval> {
        let (first, last) = (self.estimate(first)?, self.estimate(last)?);
        let span = last.apply(Op::Sub, first)?;
        if quantifier == Quantifier::All && span.low == span.high && self.reads_drawn_array(body) {
            // The array that is there can be held to the condition before the others are drawn.
            let steps = span.low.saturating_add(1).clamp(0, MAX_STEPS);
            self.work += steps as u64;
            let may_hold = (0..steps).all(|step| {
                self.env.set(index, Value::Number(first.low + step));
                self.may_hold(body)
            });
            self.env.take(index);
            return Some(if may_hold {
                Interval::MAYBE
            } else {
                Interval::ZERO
            });
        }
        let count = span.plus(Interval::ONE).at_least(0);
        self.env.take(index);
        let vacuous = Interval::point((quantifier == Quantifier::All).into());
        let Some(body) = self.estimate(body).filter(|_| count.high > 0) else {
            return (count.low == 0).then_some(vacuous);
        };
        Some(match quantifier {
            Quantifier::Sum => count.times(body),
            _ if count.low == 0 => body.hull(vacuous),
            _ => body,
        })
    }

    fn reads_drawn_array(&self, expr: &Expr) -> bool {
        let (mut reads, mut loops) = (false, false);
        expr.walk(&mut |part| {
            reads |= part
                .places()
                .any(|place| *self.env.get(place.name) != Value::Empty);
            loops |= matches!(part, Expr::Over(..));
        });
        reads && !loops
    }

    /// The open block that a total belongs to.
    pub(crate) fn owner(&self, total: TotalId) -> Option<usize> {
        self.frames
            .iter()
            .rposition(|frame| frame.block.resets.contains(&total))
    }

    /// What a total will come to, once every round that feeds it has been drawn.
    fn total(&mut self, total: TotalId) -> Interval {
        let Some(owner) = self.owner(total).filter(|_| self.depth < MAX_DEPTH) else {
            return Interval::ANY;
        };
        let drawing = self.frames.iter().rposition(|frame| !frame.ahead);
        let innermost = drawing.unwrap_or(owner).max(owner);
        let mut sum = Interval::point(self.env.totals[total]);
        self.depth += 1;
        for level in owner..=innermost {
            let frame = &self.frames[level];
            if let Some(per_round) = frame.per_round.get(total) {
                sum = sum.plus(frame.rounds_left.times(*per_round));
            }
            let (block, from) = (frame.block, frame.at + usize::from(level < innermost));
            sum = sum.plus(self.usage(block, from, Resource::Total(total)));
        }
        self.depth -= 1;
        sum
    }
}
