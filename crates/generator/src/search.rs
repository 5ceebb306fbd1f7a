//! The cases of a stress test. Unlike the sampler, this may change in any release.

use crate::draw::forecast::Facts;
use crate::draw::{Fill, Leanings, Plan, Random, Turn, ceiling, draw, draw_uncapped};
use crate::error::GenerateError;
use crate::format::Format;
use crate::input::{Extent, Input};

/// The first cases grow by one value every [`CASES_PER_STEP`], for the slowest brute forces.
const FINE_CASES: u64 = 192;
const CASES_PER_STEP: u64 = 6;
/// Above this, an input takes long enough that the ramp hurries.
const LARGE: u64 = 1 << 16;
/// Running any case costs about as much as this many values do.
const OVERHEAD: u64 = 48;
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
const ROOMY_ODDS: [u64; 26] = octave_odds(64);

impl Format {
    /// Case `index` of the search with this seed: tiny inputs first, then growing ones, reaching
    /// the largest within about 300 cases; after that a mixture, large ones rare in proportion to
    /// their cost. Each case leans toward a different few of the values that break programs.
    ///
    /// The case depends on the seed, the format and the index alone, within one release. `cap`
    /// never alters it: a case that would pass the cap is given up early, as `None`.
    ///
    /// # Errors
    /// When no valid input could be drawn.
    pub fn case(&self, seed: u64, index: u64, cap: Extent) -> Result<Option<Input>, GenerateError> {
        let mut random = Random::new(seed, index);
        let plan = plan(self.facts(), index, &mut random);
        draw(self, &plan, &mut random, cap)
    }

    /// An input with its sizes at their limits. Its shape and values vary with `index`.
    ///
    /// # Errors
    /// When no valid input could be drawn.
    pub fn largest(&self, seed: u64, index: u64) -> Result<Input, GenerateError> {
        let mut random = Random::new(seed, index ^ LARGEST_STREAM);
        let mut plan = Plan::filled(self.facts(), Fill::nth(index));
        plan.is_extreme = index % 4 == 1;
        (plan.leanings, plan.temper) = match index % 4 {
            0 | 1 => (Leanings::NONE, 0),
            _ => (Leanings::any(&mut random), 14),
        };
        draw_uncapped(self, &plan, &mut random)
    }
}

fn plan(facts: &Facts, index: u64, random: &mut Random) -> Plan {
    let ceiling = ceiling(facts);
    let odds = if index >= LATE && facts.free_bits < 8 {
        &ROOMY_ODDS
    } else {
        &USUAL_ODDS
    };
    let (budget, fill) = match index.checked_sub(FINE_CASES) {
        None => (index / CASES_PER_STEP, None),
        Some(step) => ramp(step, ceiling).unwrap_or_else(|| mixture(odds, ceiling, random)),
    };
    let mut plan = match fill {
        Some(fill) => Plan::filled(facts, fill),
        None => Plan::plain(budget.min(ceiling)),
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
        plan.reach = index.into();
    } else if random.below(16) >= plain_odds {
        plan.reach = reach(facts, index, random);
        (plan.leanings, plan.temper) = if random.one_in(if is_late { 24 } else { 8 }) {
            (Leanings::CORNERS, 16)
        } else if random.one_in(if is_late { 24 } else { 8 }) {
            (Leanings::ROUND, 16)
        } else {
            (Leanings::any(random), random.pick(&[0, 6, 10, 13, 16, 16]))
        };
    }
    if fill.is_some() && ceiling > 64 && random.one_in(5) {
        (plan.is_extreme, plan.reach, plan.temper) = (true, u128::MAX, 0);
    }
    if fill.is_none() && !facts.branches.is_empty() && random.one_in(16) {
        let choice = random.index(facts.branches.len());
        let branch = random.index(facts.branches[choice]);
        plan.wishes.push(Turn { choice, branch });
    }
    plan
}

/// The budget of a case on the way up to the ceiling; none for the cases between, and after.
fn ramp(step: u64, ceiling: u64) -> Option<(u64, Option<Fill>)> {
    if step % 2 == 1 || step > 200 {
        return None;
    }
    let mut budget = FINE_CASES / CASES_PER_STEP;
    let mut left = step / 2;
    while left > 0 && budget < ceiling {
        budget += if budget < LARGE {
            budget / 3
        } else {
            budget * 3 / 2
        };
        left -= 1;
    }
    let largest_cases = if ceiling > 16 * LARGE { 3 } else { 10 };
    if budget < ceiling {
        return Some((budget, None));
    }
    (left < largest_cases).then_some((ceiling, Some(Fill::nth(left))))
}

fn mixture(odds: &[u64], ceiling: u64, random: &mut Random) -> (u64, Option<Fill>) {
    // The last octave lies wholly above the ceiling: it stands for the largest inputs.
    let octaves = &odds[..odds.len().min(ceiling.max(1).ilog2() as usize + 2)];
    let drawn = random.below(octaves[octaves.len() - 1]);
    let least = 1 << octaves.partition_point(|&odds| odds <= drawn);
    let budget = least + random.below(least);
    let is_filled = budget >= ceiling && random.one_in(if ceiling > 64 { 2 } else { 8 });
    (budget, is_filled.then(|| Fill::nth(random.next())))
}

/// Magnitudes have a ramp of their own, since a brute force may be slow in a value.
fn reach(facts: &Facts, index: u64, random: &mut Random) -> u128 {
    let bits = match random.below(8) {
        0..=2 => return u128::MAX,
        3..=5 => random.below(facts.bits.clamp(1, 6).into()),
        _ => random.below(facts.bits.clamp(1, 127).into()),
    };
    let least = 1u128 << bits.min(index / 4);
    least + random.up_to(least - 1)
}
