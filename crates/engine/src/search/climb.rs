//! Hill climbing toward hard inputs, by editing valid ones.
//!
//! A climber has a *current* input, and moves to any edit of it that is at least as high, so it can
//! cross a plateau. A third of its time goes to fresh inputs. When edits have gained nothing for
//! long, it starts again from the best fresh input seen since the last start. To *trim* an input is
//! to shrink it while its height stays.
//!
//! What must hold: the best input's height never falls, and a gain in time or memory counts
//! only after a second run.

use std::time::{Duration, Instant};

use judge_generator::{Extent, Format, Input, Trial};
use judge_problem::text;
use judge_runner::Blob;

use super::shrink::try_shrink;
use super::{InputEnding, Metric, mix};
use crate::Result;

/// How many inputs are drawn before the first edit.
const FIRST_DRAWS: u64 = 6;
/// How many edits in a row may gain nothing before the climber starts again, at the least.
const MOST_STALE_EDITS: u64 = 300;
/// A measured time or memory must be this many times higher to count as higher.
const NOISE: f64 = 1.03;
/// A run of this many seconds that doubles the height is no noise, and is costly to repeat.
const LONG_RUN: f64 = 1.0;
/// How long an input is cut down at one go.
const TRIM_TIME: Duration = Duration::from_millis(300);
/// An input with no more values than this is not worth cutting down on the way.
const SHORT: u64 = 12;

/// The height of an input; `None` if it is not valid or has none.
pub(crate) type HeightOf<'a> = dyn FnMut(&Blob) -> Result<Option<f64>> + 'a;

#[derive(Clone)]
pub(crate) struct MeasuredInput {
    tree: Input,
    pub(crate) input: Blob,
    pub(crate) height: f64,
}

pub(crate) struct Climber<'a> {
    format: &'a Format,
    ending: InputEnding,
    metric: Metric,
    seed: u64,
    pub(crate) steps: u64,
    draws: u64,
    pub(crate) best: Option<MeasuredInput>,
    current: Option<MeasuredInput>,
    /// Where the next start will be.
    next_start: Option<MeasuredInput>,
    stale: u64,
    /// The time spent on fresh inputs, and on edits.
    spent: [Duration; 2],
}

impl<'a> Climber<'a> {
    pub(crate) fn new(format: &'a Format, metric: Metric, seed: u64) -> Self {
        Self {
            format,
            ending: InputEnding::Newline,
            metric,
            seed,
            steps: 0,
            draws: 0,
            best: None,
            current: None,
            next_start: None,
            stale: 0,
            spent: Default::default(),
        }
    }

    /// Gives its inputs this ending.
    pub(crate) fn ending(self, ending: InputEnding) -> Self {
        Self { ending, ..self }
    }

    /// Tells of an input whose height is known.
    pub(crate) fn offer(&mut self, input: &Blob, height: f64) {
        if is_above(height, &self.current)
            && let Ok(tree) = self.format.read(input)
        {
            self.move_to(self.measured(tree, height));
        }
    }

    /// Tries one more input.
    pub(crate) fn step(&mut self, measure: &mut HeightOf<'_>) -> Result<()> {
        let began = Instant::now();
        self.steps += 1;
        // Edits of a trimmed input are cheap, so they have half of the steps even if one met a pause.
        let is_owed = self.metric.is_local() && self.draws * 2 > self.steps;
        let edits = self.current.is_some()
            && self.draws >= FIRST_DRAWS
            && (is_owed || self.spent[1] < self.spent[0] * 2);
        if let Some(tree) = if edits { self.edit() } else { self.draw() } {
            let input = self.ending.apply(self.format.write(&tree));
            if let Some(height) = self.height(&input, measure)? {
                let point = MeasuredInput {
                    tree,
                    input,
                    height,
                };
                self.consider(point, edits, measure)?;
            }
        }
        self.stale += u64::from(edits);
        if self.stale > MOST_STALE_EDITS.max(self.steps / 50)
            && let Some(start) = self.next_start.take()
        {
            let start = self.trim(start, SHORT, measure)?;
            self.move_to(start);
        }
        self.spent[usize::from(edits)] += began.elapsed();
        Ok(())
    }

    /// The best input, with all that its height does not need cut away.
    pub(crate) fn trimmed_best(
        &mut self,
        measure: &mut HeightOf<'_>,
    ) -> Result<Option<MeasuredInput>> {
        if let Some(best) = self.best.clone() {
            self.best = Some(self.trim(best, 0, measure)?);
        }
        Ok(self.best.clone())
    }

    fn draw(&mut self) -> Option<Input> {
        self.draws += 1;
        let index = self.draws / 2;
        // Where sizes decide little, drawn cases are cheap, and they get most of the turns.
        match self.draws % 2 {
            1 => self.format.largest(self.seed, index).ok(),
            _ => self
                .format
                .case(self.seed, mix(self.seed, index) % (1 << 20), Extent::MAX)
                .ok()
                .flatten(),
        }
    }

    /// Mostly one edit, and sometimes up to eight, to get past inputs that are lower.
    fn edit(&self) -> Option<Input> {
        let seed = mix(self.seed, self.steps);
        let first = self.format.edit(&self.current.as_ref()?.tree, seed)?;
        let more = [0, 0, 0, 0, 1, 1, 3, 7][(seed >> 61) as usize];
        Some((0..more).fold(first, |tree, round| {
            self.format.edit(&tree, mix(seed, round)).unwrap_or(tree)
        }))
    }

    /// Noise only adds time, so a gain counts only as far as a second run confirms it.
    fn height(&self, input: &Blob, measure: &mut HeightOf<'_>) -> Result<Option<f64>> {
        let is_measured = matches!(self.metric, Metric::Time | Metric::Memory);
        match measure(input)? {
            Some(first)
                if self.metric == Metric::Time
                    && first > LONG_RUN
                    && is_above(first / 2.0, &self.current) =>
            {
                Ok(Some(first))
            }
            Some(first) if is_measured && is_above(first / NOISE, &self.current) => {
                Ok(measure(input)?.map(|second| second.min(first)))
            }
            Some(first) if is_measured => Ok(Some(
                self.current
                    .as_ref()
                    .map_or(first, |current| first.min(current.height)),
            )),
            height => Ok(height),
        }
    }

    fn consider(
        &mut self,
        point: MeasuredInput,
        is_edit: bool,
        measure: &mut HeightOf<'_>,
    ) -> Result<()> {
        if is_above(point.height, &self.current) {
            let point = self.trim(point, SHORT, measure)?;
            self.move_to(point);
        } else if !is_edit {
            if is_above(point.height, &self.next_start) {
                self.next_start = Some(point);
            }
        } else if let Some(current) = &mut self.current {
            let bloats = self.metric.is_local()
                && point.tree.extent().size > current.tree.extent().size.max(SHORT);
            if point.height >= current.height && !bloats {
                *current = point;
            }
        }
        Ok(())
    }

    fn move_to(&mut self, point: MeasuredInput) {
        if is_above(point.height, &self.best) {
            self.best = Some(point.clone());
        }
        self.current = Some(point);
        self.stale = 0;
    }

    /// On a short input each edit is cheap, and is likely to hit the value that matters.
    fn trim(
        &self,
        point: MeasuredInput,
        enough: u64,
        measure: &mut HeightOf<'_>,
    ) -> Result<MeasuredInput> {
        if !self.metric.is_local() || point.tree.extent().size <= enough {
            return Ok(point);
        }
        let deadline = Instant::now() + TRIM_TIME;
        let (mut is_short, mut higher) = (false, None);
        let tree = try_shrink(self.format, point.tree, self.seed, |candidate| {
            if is_short || Instant::now() >= deadline {
                return Ok(Trial::Stop);
            }
            Ok(match measure(&self.ending.apply(candidate.to_vec()))? {
                Some(height) if height > point.height => {
                    higher = self.format.read(candidate).ok().zip(Some(height));
                    Trial::Stop
                }
                Some(height) if height == point.height => {
                    is_short = text::count_tokens(candidate) as u64 <= enough / 4;
                    Trial::Fails
                }
                _ => Trial::Passes,
            })
        })?;
        let (tree, height) = higher.unwrap_or((tree, point.height));
        Ok(self.measured(tree, height))
    }

    fn measured(&self, tree: Input, height: f64) -> MeasuredInput {
        let input = self.ending.apply(self.format.write(&tree));
        MeasuredInput {
            tree,
            input,
            height,
        }
    }
}

fn is_above(height: f64, point: &Option<MeasuredInput>) -> bool {
    point.as_ref().is_none_or(|point| height > point.height)
}
