//! Searching the readings of a statement for one that fits the examples.

use super::Layout;
use crate::example::Example;
use crate::fit::{fits, observe};

/// The most places at which a reading may depart from the plainest one.
const MAX_DEPARTURES: usize = 4;
/// How many of the readings that get furthest are changed again.
const BEAM: usize = 4;
const MAX_READINGS: usize = 600;
/// Readings are compared on this many examples, of at most so many bytes if there are such.
const JUDGES: usize = 8;
const JUDGE_BYTES: usize = 20_000;
/// The cost of doubting what the statement seems to say.
const DOUBT: usize = 20;

/// The answers that make one reading. Option 0 is the plainest.
#[derive(Clone, Default)]
pub(super) struct Choices {
    /// The questions, by their order, that get another answer than 0.
    departures: Vec<(usize, usize)>,
    /// The number of options of each question asked so far, and the cost of departing there.
    asked: Vec<(usize, usize)>,
}

impl Choices {
    /// One of `options` that the text leaves open.
    pub(super) fn pick(&mut self, options: usize) -> usize {
        self.ask(options, 0)
    }

    /// Likewise, where all but the first go against the text.
    pub(super) fn doubt(&mut self, options: usize) -> usize {
        self.ask(options, DOUBT)
    }

    pub(super) fn among<T>(&mut self, options: Vec<T>) -> Option<T> {
        let at = self.pick(options.len());
        options.into_iter().nth(at)
    }

    fn ask(&mut self, options: usize, cost: usize) -> usize {
        let answer = self.departures.iter().find(|it| it.0 == self.asked.len());
        self.asked.push((options, cost));
        answer.map_or(0, |it| it.1)
    }

    fn cost(&self) -> usize {
        let costs = self
            .departures
            .iter()
            .map(|&(at, option)| option + self.asked.get(at).map_or(0, |it| it.1));
        costs.sum()
    }

    /// The readings that depart at one more question, after those where this one does.
    fn neighbours(&self) -> impl Iterator<Item = Self> {
        let first = self.departures.last().map_or(0, |it| it.0 + 1);
        let questions = self.asked.iter().enumerate().skip(first);
        questions.flat_map(move |(at, &(options, _))| {
            (1..options).map(move |option| Self {
                departures: [&self.departures[..], &[(at, option)]].concat(),
                asked: Vec::new(),
            })
        })
    }
}

/// The cheapest reading that fits the examples. One in ten of them may be malformed.
pub(super) fn search(
    examples: &[&Example],
    read: impl Fn(&mut Choices) -> Option<Layout>,
) -> Option<Layout> {
    let judges = judges(examples);
    let (mut level, mut budget) = (vec![Choices::default()], MAX_READINGS);
    let mut best: Option<(usize, Layout)> = None;
    for _ in 0..=MAX_DEPARTURES {
        let mut misfits = Vec::new();
        level.truncate(budget);
        budget -= level.len();
        for mut choices in level {
            let layout = read(&mut choices).filter(|it| !it.symbols.is_empty());
            let cost = choices.cost();
            if best.as_ref().is_some_and(|best| best.0 <= cost) {
                continue;
            }
            let Some(layout) = layout else {
                misfits.push((0, choices));
                continue;
            };
            let stops = observe(&layout.shape, &judges).misfits;
            let misfit_count = || {
                examples
                    .iter()
                    .filter(|it| !fits(&layout.shape, it))
                    .count()
            };
            if stops.len() <= examples.len() / 10 && misfit_count() <= examples.len() / 10 {
                best = Some((cost, layout));
            } else {
                let left = stops
                    .iter()
                    .map(|&(at, line)| (judges[at].lines.len() + 2).saturating_sub(line));
                misfits.push((usize::MAX - left.sum::<usize>(), choices));
            }
        }
        misfits.sort_by_key(|(progress, choices)| (std::cmp::Reverse(*progress), choices.cost()));
        level = misfits
            .iter()
            .take(BEAM)
            .flat_map(|it| it.1.neighbours())
            .collect();
    }
    best.map(|it| it.1)
}

/// Examples of varied sizes, none of them large.
fn judges<'e, 'a>(examples: &[&'e Example<'a>]) -> Vec<&'e Example<'a>> {
    let mut sorted = examples.to_vec();
    sorted.sort_by_key(|it| it.bytes.len());
    let small = sorted
        .iter()
        .filter(|it| it.bytes.len() <= JUDGE_BYTES)
        .count();
    sorted.truncate(small);
    sorted
        .into_iter()
        .step_by(small.div_ceil(JUDGES).max(1))
        .collect()
}
