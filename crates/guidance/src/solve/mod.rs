//! Making one comparison come out another way.
//!
//! The *gap* of a comparison is its left side less its right. An *attempt* starts from an input that
//! reaches it, and goes from cheap methods to costly ones: operands that stand in the input are replaced
//! (`replace`); the slope of the gap along each value is measured (`slopes`) and followed (`descend`);
//! and last, random edits and longer sequences (`extend`) are kept for as long as they bring the sides
//! nearer.

mod descend;
mod extend;
mod replace;
mod slopes;

use rand::Rng;

pub(crate) use replace::replace_operands;

use crate::corpus::{Point, Site};
use crate::observation::gap;
use crate::trials::Trials;
use crate::{Comparison, Operands};

/// How many inputs are drawn in search of a new start.
const DRAWS: usize = 6;
/// How many random edits are tried at once, and how many such batches in a row may gain nothing.
const EDITS: usize = 12;
const MOST_STALE_BATCHES: u32 = 2;

/// The order that an attempt wants at a site, and the nearest that it has come.
struct Attempt {
    site: Site,
    order: u8,
    /// How often the sides were equal at the start. In a loop, once more is what is wanted.
    equal_before: u32,
    best: Point,
    distance: u128,
}

impl Attempt {
    /// How far the gap is from the least change that gives the order, if the run reached the site.
    fn error(&self, point: &Point) -> Option<i128> {
        let comparison = point.at(self.site)?;
        Some(match self.order {
            Comparison::EQUAL if comparison.equal_count > self.equal_before => 0,
            order if order != Comparison::EQUAL && comparison.orders & order != 0 => 0,
            Comparison::LESS => gap(comparison) + 1,
            Comparison::GREATER => gap(comparison) - 1,
            _ => gap(comparison),
        })
    }

    /// Moves to the nearest of the points, unless it is further, and says whether it is nearer.
    fn consider(&mut self, points: impl IntoIterator<Item = Option<Point>>) -> bool {
        let before = self.distance;
        for point in points.into_iter().flatten() {
            let distance = self.error(&point).map_or(u128::MAX, i128::unsigned_abs);
            let is_no_longer = point.entry.size() <= self.best.entry.size().max(32);
            if distance < self.distance || (distance == self.distance && is_no_longer) {
                (self.best, self.distance) = (point, distance);
            }
        }
        self.distance < before
    }

    fn is_done(&self) -> bool {
        self.distance == 0
    }
}

/// Makes one attempt at the goal of `site`.
pub(crate) fn attempt(trials: &mut Trials<'_, '_>, site: Site) -> Option<()> {
    let seen = trials.state.corpus.goals.get(&site)?.orders;
    let start = start(trials, site)?;
    let comparison = start.at(site)?.clone();
    let is_text = matches!(comparison.operands, Operands::Texts { .. });
    let orders = [Comparison::EQUAL, Comparison::LESS, Comparison::GREATER];
    let unseen = orders.into_iter().find(|order| seen & order == 0);
    let is_usual =
        comparison.orders & Comparison::EQUAL == 0 && trials.state.random.random_ratio(3, 4);
    let order = unseen
        .filter(|_| !is_text && !is_usual)
        .unwrap_or(Comparison::EQUAL);
    let editor = trials.editor(&start.entry.input)?;
    let mut attempt = Attempt {
        site,
        order,
        equal_before: comparison.equal_count,
        best: start,
        distance: 0,
    };
    attempt.distance = attempt.error(&attempt.best)?.unsigned_abs();
    let inputs = replace::replacements(trials.state, &editor, &comparison, true);
    let start = attempt.best.clone();
    attempt.consider(trials.run(inputs));
    if !is_text && !attempt.is_done() {
        // A replacement that only came nearer may have spoilt the input, as by making two strings alike.
        let mut from = start;
        loop {
            let before = attempt.distance;
            descend::descend(trials, &mut attempt, &from);
            if attempt.is_done() || attempt.distance >= before - before / 8 || trials.left == 0 {
                break;
            }
            from = attempt.best.clone();
        }
    }
    let mut stale = 0;
    while !attempt.is_done() && stale < MOST_STALE_BATCHES && trials.left > 0 {
        let editor = trials.editor(&attempt.best.entry.input)?;
        let mut points = trials.edit(&editor, EDITS);
        points.extend(extend::extend(trials, &editor));
        points.extend(trials.plant(&editor, EDITS / 3));
        stale = if attempt.consider(points) {
            0
        } else {
            stale + 1
        };
    }
    // Mistakes lie at a boundary, and on either side of it.
    if attempt.is_done() {
        let editor = trials.editor(&attempt.best.entry.input)?;
        let inputs = slopes::neighbours(&editor, &mut trials.state.random);
        trials.run(inputs);
    }
    Some(())
}

/// An input that reaches the site: the nearest so far, a recent one or a new one.
fn start(trials: &mut Trials<'_, '_>, site: Site) -> Option<Point> {
    let choice = trials.state.random.random_range(0..3);
    if choice == 0 {
        let inputs: Vec<_> = (0..DRAWS).map(|_| trials.draw()).collect();
        let is_open = |point: &Point| {
            point
                .at(site)
                .is_some_and(|it| it.orders & Comparison::EQUAL == 0)
        };
        // The more values it has, the more ways there are to a solution.
        let points = trials.run(inputs).into_iter().flatten().filter(is_open);
        if let Some(point) = points.max_by_key(|point| point.entry.size().min(40)) {
            return Some(point);
        }
    }
    let goal = trials.state.corpus.goals.get(&site)?;
    let entry = if choice == 1 {
        &goal.nearest
    } else {
        &goal.recent
    };
    trials.run_one(Some(entry.input.clone()))
}
