//! One solution's runs, and the figures that follow from them.

use std::collections::BTreeMap;
use std::time::Duration;

use judge_problem::Verdict;
use judge_runner::{Ending, RunRequest, Usage};

use super::fit::{Growth, fit};
use super::{Measured, Measurements, Point, Spread};
use judge_engine::Result;
use judge_engine::exec::{Built, Case, Executor, Start};

/// An input to time the solutions on.
#[derive(Clone)]
pub(super) struct NamedCase {
    pub(super) name: String,
    pub(super) case: Case,
}

/// One of the solutions, with its runs so far.
pub(super) struct TimedSolution {
    pub(super) executor: Executor,
    empty: Option<Executor>,
    pub(super) measured: Measured,
    /// Its runs at each size, series by series.
    pub(super) by_size: BTreeMap<u128, BTreeMap<usize, Vec<Usage>>>,
    /// Its slowest input among those that all solutions finish.
    pub(super) slowest: Option<(Duration, NamedCase)>,
    samples: Samples,
}

/// A figure for each timed round, in seconds or bytes.
#[derive(Default)]
struct Samples {
    cpu: Vec<f64>,
    memory: Vec<f64>,
    start_up: Vec<f64>,
}

impl TimedSolution {
    /// `empty` is the empty program of its language.
    pub(super) fn new(built: &Built, empty: Option<&Built>) -> Self {
        Self {
            executor: Executor::new(built),
            empty: empty.map(Executor::new),
            measured: Measured {
                language: built.language().to_owned(),
                limits: built.limits,
                cpu: None,
                memory: None,
                start_up: None,
                ratio: None,
                net_ratio: None,
                points: Vec::new(),
                growth: Growth::Unknown,
                slowest: None,
                exceeded: None,
                ceiling: None,
            },
            by_size: BTreeMap::new(),
            slowest: None,
            samples: Samples::default(),
        }
    }

    pub(super) fn note_excess(&mut self, input: &str, verdict: Verdict) {
        let exceeded = &mut self.measured.exceeded;
        exceeded.get_or_insert_with(|| (input.to_owned(), verdict));
    }

    /// Takes down a round over the workload, and times the empty program beside it.
    pub(super) fn note_round(&mut self, usages: &[Usage]) -> Result<()> {
        let Samples {
            cpu,
            memory,
            start_up,
        } = &mut self.samples;
        let total: Duration = usages.iter().map(|usage| usage.cpu).sum();
        cpu.push(total.as_secs_f64() / usages.len() as f64);
        memory.extend(
            usages
                .iter()
                .map(|usage| usage.memory.get())
                .max()
                .map(|bytes| bytes as f64),
        );
        if let Some(empty) = &mut self.empty {
            let run = empty.run(&RunRequest::default(), Start::Cold)?;
            start_up
                .extend((run.ending == Ending::Exited(0)).then_some(run.usage.cpu.as_secs_f64()));
        }
        Ok(())
    }

    fn conclude(self) -> Measured {
        let below = self
            .by_size
            .range(..self.measured.ceiling.unwrap_or(u128::MAX));
        let mean_time = |usages: &Vec<Usage>| {
            let times: Vec<f64> = usages.iter().map(|usage| usage.cpu.as_secs_f64()).collect();
            Spread::of(&times)
        };
        let point = |(&size, series): (&u128, &BTreeMap<usize, Vec<Usage>>)| {
            let times = series.values().filter_map(mean_time);
            Some(Point {
                size,
                cpu: times.max_by(|one, other| one.mean.total_cmp(&other.mean))?,
                memory: series.values().flatten().map(|usage| usage.memory).max()?,
            })
        };
        let points: Vec<Point> = below.filter_map(point).collect();
        let growth = fit(&points
            .iter()
            .map(|point| (point.size as f64, point.cpu.mean))
            .collect::<Vec<_>>());
        Measured {
            points,
            growth,
            slowest: self.slowest.map(|(cpu, named)| (named.name, cpu)),
            cpu: Spread::of(&self.samples.cpu),
            memory: Spread::of(&self.samples.memory),
            start_up: Spread::of(&self.samples.start_up),
            ..self.measured
        }
    }
}

/// Adds each solution's figures to `results`, with its ratios to the fastest.
pub(super) fn conclude(solutions: Vec<TimedSolution>, results: Measurements) -> Measurements {
    let mut solutions: Vec<Measured> = solutions.into_iter().map(TimedSolution::conclude).collect();
    let mean = |index: &usize| solutions[*index].cpu.map_or(f64::INFINITY, |cpu| cpu.mean);
    let fastest = (0..solutions.len())
        .min_by(|one, other| mean(one).total_cmp(&mean(other)))
        .unwrap_or(0);
    let whole = |measured: &Measured| measured.cpu.map(Spread::estimate);
    let net = |measured: &Measured| whole(measured)?.less(measured.start_up?.estimate());
    let (base, net_base) = (whole(&solutions[fastest]), net(&solutions[fastest]));
    for measured in &mut solutions {
        measured.ratio = whole(measured).zip(base).map(|(own, base)| own.over(base));
        measured.net_ratio = net(measured)
            .zip(net_base)
            .map(|(own, base)| own.over(base));
    }
    Measurements {
        solutions,
        fastest,
        ..results
    }
}
