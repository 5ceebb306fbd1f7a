//! The cases of a stress test. Unlike the sampler, this may change in any release.
//!
//! The *ramp* raises the budget from case to case. After it, budgets are drawn by *octave*: from one
//! power of two to the next.

use crate::draw::{Biases, Plan, Priority, Random, draw, draw_uncapped, max_budget};
use crate::error::GenerateError;
use crate::format::Format;
use crate::input::{Extent, Input};
use crate::lookahead::Facts;
use crate::syntax::BranchId;

/// The first cases grow by one value every [`CASES_PER_STEP`], for the slowest brute forces.
const FINE_CASES: u64 = 192;
const CASES_PER_STEP: u64 = 6;
/// Above this, an input takes long enough that the ramp takes larger steps.
const LARGE: u64 = 1 << 16;
/// Running any case costs about as much as this many values do.
const OVERHEAD: u64 = 48;
/// Drawing goes over each condition many times, so a search keeps to inputs on which that is quick.
const CONDITION_STEPS: u64 = 2_000_000;
/// Keeps the streams of [`Format::largest`] apart from those of the cases.
const LARGEST_STREAM: u64 = 1 << 63;

/// From this case on, the smallest inputs of most formats have all been tried.
const LATE: u64 = 4096;

/// The running total of each octave's odds. They fall as its cost rises, so that every octave gets
/// about the same time; those below `ample` get less, since they soon have no new inputs to give.
const fn octave_odds(ample: u64) -> [u64; 26] {
    let (mut odds, mut sum, mut octave) = ([0; 26], 0, 0);
    while octave < odds.len() {
        let size = 1u64 << octave;
        let variety = if size < ample { size } else { ample };
        sum += (variety << 40) / (OVERHEAD + size + size / 2);
        odds[octave] = sum;
        octave += 1;
    }
    odds
}

const USUAL_ODDS: [u64; 26] = octave_odds(8);
/// For late cases of a format whose values carry few bits each: letters, digits, a tree's edges.
const LARGER_ODDS: [u64; 26] = octave_odds(64);

impl Format {
    /// Case `index` of the search with this seed: tiny inputs first, then growing ones, reaching
    /// the largest within about 300 cases; after that a mixture, large ones rare in proportion to
    /// their cost. Each case is biased toward a different few of the values that break programs.
    ///
    /// The case depends on the seed, the format and the index alone, within one release. `cap`
    /// never alters it: a case that would pass the cap is given up early, as `None`.
    ///
    /// # Errors
    /// When no valid input could be drawn.
    pub fn case(&self, seed: u64, index: u64, cap: Extent) -> Result<Option<Input>, GenerateError> {
        let mut random = Random::new(seed, index);
        let mut plan = plan(self.facts(), index, &mut random);
        plan.max_steps = Some(CONDITION_STEPS);
        draw(self, &plan, &mut random, cap)
    }

    /// An input with its sizes at their limits. Its shape and values vary with `index`.
    ///
    /// # Errors
    /// When no valid input could be drawn.
    pub fn largest(&self, seed: u64, index: u64) -> Result<Input, GenerateError> {
        let mut random = Random::new(seed, index ^ LARGEST_STREAM);
        let mut plan = Plan::filled(self.facts(), Priority::nth(index));
        (plan.is_extreme, plan.max_steps) = (index % 4 == 1, Some(CONDITION_STEPS));
        (plan.biases, plan.bias_rate) = match index % 4 {
            0 | 1 => (Biases::NONE, 0),
            _ => (Biases::any(&mut random), 14),
        };
        draw_uncapped(self, &plan, &mut random)
    }
}

fn plan(facts: &Facts, index: u64, random: &mut Random) -> Plan {
    let max_budget = max_budget(facts);
    let odds = if index >= LATE && facts.free_bits < 8 {
        &LARGER_ODDS
    } else {
        &USUAL_ODDS
    };
    let (budget, priority) = match index.checked_sub(FINE_CASES) {
        None => (index / CASES_PER_STEP, None),
        Some(step) => ramp(step, max_budget).unwrap_or_else(|| mixture(odds, max_budget, random)),
    };
    let mut plan = match priority {
        Some(priority) => Plan::filled(facts, priority),
        None => Plan::plain(budget.min(max_budget)),
    };
    // An input of a few values soon runs out of special cases, and repeating them finds nothing.
    let is_late = index >= LATE;
    let plain_odds = match facts.size[1] {
        ..=2 if is_late => 12,
        ..=16 if is_late => 6,
        _ if is_late && facts.free_bits < 8 => 5,
        _ => 2,
    };
    if index < 4 {
        plan.radius = index.into();
    } else if random.below(16) >= plain_odds {
        plan.radius = radius(facts, index, random);
        (plan.biases, plan.bias_rate) = if random.one_in(if is_late { 24 } else { 8 }) {
            (Biases::CORNERS, 16)
        } else if random.one_in(if is_late { 24 } else { 8 }) {
            (Biases::ROUND, 16)
        } else {
            (Biases::any(random), random.pick(&[0, 6, 10, 13, 16, 16]))
        };
    }
    if priority.is_some() && max_budget > 64 && random.one_in(5) {
        (plan.is_extreme, plan.radius, plan.bias_rate) = (true, u128::MAX, 0);
    }
    if priority.is_none() && !facts.branches.is_empty() && random.one_in(16) {
        let choice = random.index(facts.branches.len());
        let branch = random.index(facts.branches[choice]);
        plan.target_branches.push(BranchId { choice, branch });
    }
    plan
}

/// The budget of a case on the way up to the largest budget; none for the cases between, and after.
fn ramp(step: u64, max_budget: u64) -> Option<(u64, Option<Priority>)> {
    if step % 2 == 1 || step > 200 {
        return None;
    }
    let mut budget = FINE_CASES / CASES_PER_STEP;
    let mut left = step / 2;
    while left > 0 && budget < max_budget {
        budget += if budget < LARGE {
            budget / 3
        } else {
            budget * 3 / 2
        };
        left -= 1;
    }
    let largest_cases = if max_budget > 16 * LARGE { 3 } else { 10 };
    if budget < max_budget {
        return Some((budget, None));
    }
    (left < largest_cases).then_some((max_budget, Some(Priority::nth(left))))
}

fn mixture(odds: &[u64], max_budget: u64, random: &mut Random) -> (u64, Option<Priority>) {
    // The last octave lies wholly above the largest budget: it stands for the largest inputs.
    let octaves = &odds[..odds.len().min(max_budget.max(1).ilog2() as usize + 2)];
    let drawn = random.below(octaves[octaves.len() - 1]);
    let least = 1 << octaves.partition_point(|&odds| odds <= drawn);
    let budget = least + random.below(least);
    let is_filled = budget >= max_budget && random.one_in(if max_budget > 64 { 2 } else { 8 });
    (budget, is_filled.then(|| Priority::nth(random.next())))
}

/// Magnitudes have a ramp of their own, since a brute force may be slow in a value.
fn radius(facts: &Facts, index: u64, random: &mut Random) -> u128 {
    let bits = match random.below(8) {
        0..=2 => return u128::MAX,
        3..=5 => random.below(facts.bits.clamp(1, 6).into()),
        _ => random.below(facts.bits.clamp(1, 127).into()),
    };
    let least = 1u128 << bits.min(index / 4);
    least + random.up_to(least - 1)
}
