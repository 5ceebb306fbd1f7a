//! The inputs of one test group.
//!
//! The *ramp* gives each test a larger budget than the one before, and the last few are *maximal*:
//! their sizes are at their limits. A *top* is the upper end of a size. For each test several
//! candidates are drawn, some of them aimed at boundaries that the group has not reached, and the
//! one that reaches the most new boundaries and pairs of boundaries is offered first.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::aim::{aim, is_bottom, is_top, toward_top};
use super::varied;
use crate::coverage::Coverage;
use crate::draw::{Plan, Priority, Random, digest, draw_uncapped, max_budget};
use crate::error::GenerateError;
use crate::format::Format;

/// The values that the candidates for one test may hold between them.
const CANDIDATE_VALUES: u64 = 200_000;
/// How many different draws `accept` may refuse for one test.
const MAX_REFUSALS: usize = 300;
/// After this many draws in a row that the group has seen, the format has no more to give.
const MAX_REPEATS: usize = 4000;
/// Inputs up to this size are cheap enough for the ramp to go all the way.
const SMALL: u64 = 2048;
/// The most sizes that get a maximal input drawn for them alone.
const MAX_TOPS: usize = 16;
/// Pairs are tracked for this many boundaries.
const PAIRED: usize = 128;

/// The inputs of a test group: see [`Sampler::group`](super::Sampler::group).
#[derive(Debug)]
pub struct Group<'f> {
    format: &'f Format,
    seed: u64,
    count: usize,
    made: usize,
    /// Found when the first input is asked for.
    largest: Option<Maximal>,
    coverage: Coverage,
    /// For each of the first boundaries, those that have been reached in the same input.
    pairs: Vec<u128>,
    /// The digests of the inputs that were given out or refused.
    seen: HashSet<u64>,
}

#[derive(Clone, Copy, Debug)]
struct Maximal {
    /// The size of the largest input, beyond the smallest.
    budget: u64,
    /// How many tests are maximal.
    tests: usize,
}

struct Candidate {
    text: Vec<u8>,
    coverage: Coverage,
    size: u64,
}

impl<'f> Group<'f> {
    pub(super) fn new(format: &'f Format, seed: u64, count: usize) -> Self {
        Self {
            format,
            seed,
            count,
            made: 0,
            largest: None,
            coverage: Coverage::frozen(format),
            pairs: vec![0; PAIRED],
            seen: HashSet::new(),
        }
    }

    /// The next input's text. `accept` may refuse a draw, which is then drawn again; the input
    /// that is returned is the last one that it was shown.
    ///
    /// Gives `None` after the group's count, or earlier if the format has no more different inputs.
    /// It gives an error, and then `None`, if no valid input can be drawn or `accept` refuses
    /// hundreds in a row.
    pub fn next_input(
        &mut self,
        accept: &mut dyn FnMut(&[u8]) -> bool,
    ) -> Option<Result<Vec<u8>, GenerateError>> {
        if self.made >= self.count {
            return None;
        }
        let next = self.find(accept).transpose();
        self.made = if matches!(next, Some(Ok(_))) {
            self.made + 1
        } else {
            self.count
        };
        next
    }

    fn find(
        &mut self,
        accept: &mut dyn FnMut(&[u8]) -> bool,
    ) -> Result<Option<Vec<u8>>, GenerateError> {
        let largest = match self.largest {
            Some(largest) => largest,
            None => *self.largest.insert(self.measure_largest()?),
        };
        let mut random = Random::new(self.seed, self.made as u64);
        let rank = largest.tests.checked_sub(self.count - self.made);
        let mut budget = rank.map_or_else(|| self.ramp(largest), |_| largest.budget);
        let (mut refusals, mut repeats) = (0, 0);
        for round in 0u64.. {
            // What `accept` keeps refusing may be too large for it; what keeps repeating, too small.
            let rank = rank.filter(|_| refusals < 12 && repeats < 100);
            let mut candidates = self.candidates(budget, rank, round, &mut random)?;
            candidates.sort_by_cached_key(|it| Reverse(self.score(it, rank.is_some(), budget)));
            let refused_before = refusals;
            for candidate in candidates {
                if !self.seen.insert(digest(&candidate.text)) {
                    repeats += 1 + candidate.text.len() / 4096;
                } else if accept(&candidate.text) {
                    self.record(&candidate.coverage);
                    return Ok(Some(candidate.text));
                } else {
                    (refusals, repeats) = (refusals + 1, 0);
                }
            }
            if refusals >= MAX_REFUSALS {
                let problem = format!(
                    "{refusals} inputs in a row were refused; state more of the validator's promises in the format"
                );
                return Err(GenerateError::new(&self.format.first_origin(), &problem));
            }
            if repeats >= MAX_REPEATS {
                break;
            }
            budget = match refusals {
                _ if refusals == refused_before => (budget * 2 + 1).min(
                    largest
                        .budget
                        .max(max_budget(self.format.facts()).min(SMALL)),
                ),
                ..12 => budget,
                _ => (budget / 3).max(random.below(32)),
            };
        }
        Ok(None)
    }

    /// `rank` says which of the maximal tests this is, if it is one.
    fn candidates(
        &self,
        budget: u64,
        rank: Option<usize>,
        round: u64,
        random: &mut Random,
    ) -> Result<Vec<Candidate>, GenerateError> {
        let (facts, reached) = (self.format.facts(), self.coverage.reached());
        let cost = budget + self.least_size() + 1;
        let wanted = (CANDIDATE_VALUES / cost).clamp(if rank.is_some() { 4 } else { 2 }, 24);
        let drawn = (0..wanted).map(|number| {
            let mut plan = varied(facts, budget, random);
            if let Some(rank) = rank {
                let missed =
                    || (0..reached.len()).filter(|&it| !reached[it] && is_top(self.format, it));
                let top = missed()
                    .nth(random.index(missed().count()))
                    .filter(|_| number % 4 == 3);
                let shaped = || Plan::filled(facts, Priority::nth((rank as u64 + number) % 3));
                let Plan {
                    biases, bias_rate, ..
                } = plan;
                plan = Plan {
                    biases,
                    bias_rate,
                    ..top.map_or_else(shaped, |top| toward_top(self.format, top))
                };
            }
            if round > 0 && random.one_in(2) {
                (plan.bias_rate, plan.radius) = (0, u128::MAX);
            } else if rank.is_some() && self.count - self.made <= 2 && self.has_small_ends() {
                // The last test is uniform, and the one before it holds the largest values there are.
                (plan.bias_rate, plan.is_extreme) = (0, self.count - self.made == 2);
            } else if round < 2 && !self.is_unaimed() {
                aim(&mut plan, self.format, reached, number, random);
            }
            self.candidate(&plan, random)
        });
        drawn.collect()
    }

    fn least_size(&self) -> u64 {
        self.format.facts().size[0].clamp(0, u32::MAX.into()) as u64
    }

    fn candidate(&self, plan: &Plan, random: &mut Random) -> Result<Candidate, GenerateError> {
        let input = draw_uncapped(self.format, plan, random)?;
        let mut coverage = Coverage::frozen(self.format);
        coverage.add(&input);
        Ok(Candidate {
            text: self.format.write(&input),
            coverage,
            size: input.extent().size,
        })
    }

    /// Draws a maximal input of each shape, to learn how large they are and how many shapes it
    /// takes to bring every size to its limit.
    fn measure_largest(&self) -> Result<Maximal, GenerateError> {
        let (facts, mut random) = (self.format.facts(), Random::new(self.seed, u64::MAX - 1));
        let (mut reached, mut largest, mut shapes) = (Coverage::frozen(self.format), 0, 0);
        let tops = (0..reached.reached().len()).filter(|&boundary| is_top(self.format, boundary));
        for (shape, top) in [None; 3]
            .into_iter()
            .chain(tops.take(MAX_TOPS).map(Some))
            .enumerate()
        {
            let plan = match top {
                None => Plan::filled(facts, Priority::nth(shape as u64)),
                Some(top) if reached.reached()[top] => continue,
                Some(top) => toward_top(self.format, top),
            };
            let Candidate { coverage, size, .. } = self.candidate(&plan, &mut random)?;
            let adds =
                newly_reached(&reached, &coverage).any(|boundary| is_top(self.format, boundary));
            shapes += usize::from(shape == 0 || adds);
            reached.merge(&coverage);
            largest = largest.max(size);
        }
        let plenty = (1 + self.count / 8).min(if largest <= 64 { 2 } else { 3 });
        Ok(Maximal {
            budget: largest
                .saturating_sub(self.least_size())
                .min(max_budget(facts)),
            tests: shapes.max(plenty).min(self.count.saturating_sub(1)).max(1),
        })
    }

    /// The current test's budget: it doubles at an even pace, and stops well short of a large maximum.
    fn ramp(&self, largest: Maximal) -> u64 {
        // Past a small maximum the budget no longer binds, and every size is as likely as another.
        let top = (largest.budget / 6).max(largest.budget.min(SMALL)).max(64);
        let steps = (self.count - largest.tests).max(3) as u128;
        // In 64ths of an octave.
        let height = u128::from(top.ilog2()) * 64 + u128::from((top * 64) >> top.ilog2()) - 64;
        let level = height * self.made as u128 / (steps - 1);
        let budget = ((64 + level % 64) << (level / 64)) as u64 / 64;
        if self.made == 0 {
            0
        } else {
            (budget + 2).min(largest.budget)
        }
    }

    /// Whether this test is left to chance. Every other one is, once the boundaries that a test of
    /// its size can reach have been, since most bugs lie at no boundary.
    fn is_unaimed(&self) -> bool {
        (self.count - self.made) % 2 == 1 && self.has_small_ends()
    }

    /// Whether every boundary but the upper ends of sizes has been reached.
    fn has_small_ends(&self) -> bool {
        let mut boundaries = self.coverage.reached().iter().enumerate();
        boundaries.all(|(boundary, &reached)| reached || is_top(self.format, boundary))
    }

    /// Higher is better, element by element.
    fn score(&self, candidate: &Candidate, is_maximal: bool, budget: u64) -> [i64; 4] {
        let newly_reached = || newly_reached(&self.coverage, &candidate.coverage);
        let tops = newly_reached()
            .filter(|&boundary| is_maximal && is_top(self.format, boundary))
            .count() as i64;
        let beyond = candidate.size.saturating_sub(self.least_size());
        let fullness = if is_maximal {
            (2 * beyond / (budget + 1)) as i64
        } else {
            0
        };
        let reached = paired(&candidate.coverage);
        let boundaries = || (0..PAIRED).filter(|boundary| reached >> boundary & 1 == 1);
        if self.is_unaimed() {
            // A grid of one row is a boundary; these tests are for everything else.
            let is_degenerate = boundaries().any(|boundary| is_bottom(self.format, boundary));
            return [
                tops,
                fullness,
                (beyond >= budget / 3).into(),
                -i64::from(is_degenerate),
            ];
        }
        let pairs: u32 = boundaries()
            .map(|boundary| (reached & !self.pairs[boundary]).count_ones())
            .sum();
        [tops, newly_reached().count() as i64, fullness, pairs.into()]
    }

    fn record(&mut self, coverage: &Coverage) {
        self.coverage.merge(coverage);
        let reached = paired(coverage);
        for boundary in (0..PAIRED).filter(|boundary| reached >> boundary & 1 == 1) {
            self.pairs[boundary] |= reached;
        }
    }
}

/// The boundaries that `after` has reached and `before` has not.
fn newly_reached(before: &Coverage, after: &Coverage) -> impl Iterator<Item = usize> {
    let both = before.reached().iter().zip(after.reached()).enumerate();
    both.filter_map(|(boundary, (before, after))| (*after && !before).then_some(boundary))
}

/// The first boundaries that an input reaches, as bits.
fn paired(coverage: &Coverage) -> u128 {
    let reached = coverage.reached().iter().take(PAIRED).enumerate();
    reached.fold(0, |bits, (boundary, &reached)| {
        bits | u128::from(reached) << boundary
    })
}
