//! Measures the solutions at rising sizes.
//!
//! A *series* is one setting of the other names, taken up through all sizes. The usual series has
//! them at their limits, which is often the slowest, but a program may have the most work when a
//! list is empty or all values are equal. So at the largest size each other name is also tried at
//! its least and its middle value, and each setting that slows some solution gets a series.
//!
//! What must hold: a solution's time at a size is that of its slowest series there.

use std::time::{Duration, Instant};

use judge_problem::Verdict;

use super::axis::Axis;
use super::comparer::{Comparer, Halt};
use super::timed_solution::NamedCase;
use judge_engine::Phase;
use judge_engine::exec::Case;

/// How many inputs of each size a series has, at most.
const SHAPES: u64 = 5;
/// The shape in which the earlier of two sizes wins, as in many small cases.
const EARLIER_WINS: u64 = 1;
/// How many values of other names are tried, however short the budget is.
const LEAST_SETTINGS: usize = 4;
/// A setting slows a solution if it adds a quarter of the time, and this much more.
const NOISE: Duration = Duration::from_millis(3);

impl Comparer<'_> {
    /// Each round takes one shape up through all sizes, so that every size has the same shapes.
    pub(super) fn grow(&mut self, axis: Axis) -> Result<(), Halt> {
        self.engine.begin(Phase::Measuring, None);
        let began = Instant::now();
        self.climb_sizes(&axis, 0, 0)?;
        let mut series = vec![axis.clone()];
        series.extend(self.slower_series(&axis)?);
        let mut round_began = Instant::now();
        for shape in 0..SHAPES {
            for (number, axis) in series.iter().enumerate().skip(usize::from(shape == 0)) {
                self.climb_sizes(axis, number, shape)?;
            }
            let round = if shape == 0 { began } else { round_began }.elapsed();
            if began.elapsed() + round > self.options.budget / 2 {
                break;
            }
            round_began = Instant::now();
        }
        // Holding a size leaves out the inputs that fail a solution which pays much for each case.
        let format = &self.problem.require_format()?.format;
        if let Some((held, _)) = axis.held.first()
            && let Ok(values) = format.largest(self.options.seed, EARLIER_WINS)
        {
            let case = Case::new(format.write(&values));
            self.compare_on_drawn(format!("a large input with {held} free"), case, None)?;
        }
        self.results.slower_with = series[1..].iter().map(Axis::setting).collect();
        self.results.largest = axis.sizes.last().copied();
        (self.results.size, self.results.held) = (Some(axis.name), axis.held);
        Ok(())
    }

    fn climb_sizes(&mut self, axis: &Axis, series: usize, shape: u64) -> Result<(), Halt> {
        for &size in &axis.sizes {
            if let Some(input) = axis.input(size, shape) {
                let name = axis.name_of(size, shape);
                self.compare_on_drawn(name, Case::new(input), Some((size, series)))?;
            }
        }
        Ok(())
    }

    /// For each solution, fixes one name after another wherever that makes it slower.
    fn slower_series(&mut self, usual: &Axis) -> Result<Vec<Axis>, Halt> {
        let Some(&top) = usual.sizes.last() else {
            return Ok(Vec::new());
        };
        // One that has passed a limit, or was not run, has no time at the top.
        let at_top = |timed: &super::TimedSolution| {
            let usage = timed.by_size.get(&top)?.get(&0)?.first()?;
            Some((usual.clone(), usage.cpu))
        };
        let mut slowest: Vec<_> = self.solutions.iter().map(at_top).collect();
        let began = Instant::now();
        for (tried, (name, value)) in usual.other_values().into_iter().enumerate() {
            let mut starts: Vec<Axis> = slowest.iter().flatten().map(|it| it.0.clone()).collect();
            starts.sort_by_key(Axis::setting);
            starts.dedup_by_key(|axis| axis.setting());
            for axis in starts.iter().filter_map(|it| it.with_fixed(&name, value)) {
                if tried >= LEAST_SETTINGS && began.elapsed() > self.options.budget / 4 {
                    tracing::debug!(name, "no time is left to try this name at other values");
                    continue;
                }
                let Some(case) = axis.input(top, 0).map(Case::new) else {
                    continue;
                };
                if self.worker.validate(&case)?.is_some() {
                    continue;
                }
                let named = NamedCase {
                    name: axis.name_of(top, 0),
                    case,
                };
                for (best, finish) in slowest.iter_mut().zip(self.try_on(&named, Some(top))?) {
                    if let (Some(best), Some((verdict, usage))) = (best, finish)
                        && (usage.cpu > best.1 + best.1 / 4 + NOISE || verdict != Verdict::Accepted)
                    {
                        tracing::debug!(named.name, ?usage.cpu, before = ?best.1, "a setting is slower");
                        *best = (axis.clone(), usage.cpu);
                    }
                }
            }
        }
        let mut series: Vec<Axis> = slowest.into_iter().flatten().map(|it| it.0).collect();
        series.retain(|axis| !axis.setting().is_empty());
        series.sort_by_key(Axis::setting);
        series.dedup_by_key(|axis| axis.setting());
        Ok(series)
    }
}
