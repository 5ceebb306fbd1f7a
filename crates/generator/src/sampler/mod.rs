//! Inputs that stay the same for good, for suites that are regenerated from a seed.
//!
//! The first version is this folder together with `draw`, `lookahead` and `Targets::steering`. Pinned
//! vectors in the tests hold all three still.

mod aim;
mod group;

pub use group::Group;

use crate::draw::{Biases, Plan, Priority, Random, draw_uncapped, max_budget};
use crate::error::GenerateError;
use crate::format::Format;
use crate::input::Input;
use crate::lookahead::Facts;

/// The largest budget of a single sample.
const LARGEST_SAMPLE: u64 = 1 << 18;

/// A way of drawing inputs. Each version gives the same inputs, for the same format and seed, on
/// every machine and in every later release.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Sampler {
    /// The first version.
    V1,
}

impl Sampler {
    /// The version for new suites.
    pub const LATEST: Self = Self::V1;

    /// The number to store.
    pub fn version(self) -> u32 {
        match self {
            Self::V1 => 1,
        }
    }

    /// The sampler with a stored number, if this release has it.
    pub fn from_version(version: u32) -> Option<Self> {
        (version == 1).then_some(Self::V1)
    }

    /// One input. Over many seeds the sizes vary, and most are small enough to read.
    ///
    /// # Errors
    /// When no valid input could be drawn.
    pub fn sample(self, format: &Format, seed: u64) -> Result<Input, GenerateError> {
        let mut random = Random::new(seed, u64::MAX);
        let max_budget = max_budget(format.facts());
        let (least, octaves) = match random.below(32) {
            0 => (2048, 7),
            1..=7 => (64, 5),
            _ => (4, 4),
        };
        let least = least << random.below(octaves);
        let mut plan = varied(
            format.facts(),
            (least + random.below(least)).min(max_budget),
            &mut random,
        );
        if random.one_in(4) {
            plan = Plan::plain(plan.budget);
        }
        if max_budget <= LARGEST_SAMPLE && random.one_in(64) {
            (plan.budget, plan.priority) = (max_budget, Some(Priority::Mixed));
        }
        draw_uncapped(format, &plan, &mut random)
    }

    /// The inputs of a test group of `count` tests, from tiny to maximal.
    pub fn group(self, format: &Format, seed: u64, count: usize) -> Group<'_> {
        Group::new(format, seed, count)
    }
}

/// A plan with biases and a radius of its own.
fn varied(facts: &Facts, budget: u64, random: &mut Random) -> Plan {
    let mut plan = Plan::plain(budget);
    plan.biases = Biases::any(random);
    plan.bias_rate = random.pick(&[0, 4, 8, 12]);
    if random.one_in(4) {
        plan.radius = 4 << random.below(facts.bits.clamp(1, 120).into());
    }
    plan
}
