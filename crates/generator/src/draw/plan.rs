//! What a caller asks of one drawn input.

use super::{Random, max_budget};
use crate::domain::Pin;
use crate::lookahead::Facts;
use crate::syntax::{BranchId, NameId};

#[derive(Clone, Debug)]
pub(crate) struct Plan {
    /// About how many values to draw beyond the fewest that the format allows.
    pub budget: u64,
    /// Set to push every size to its limit.
    pub priority: Option<Priority>,
    /// How far a number may lie from the smallest in its range.
    pub radius: u128,
    pub biases: Biases,
    /// Out of 16, how often a name takes up one of the biases rather than being uniform.
    pub bias_rate: u64,
    /// Every number at the top of its range, one letter, a tree as a path: what overflows.
    pub is_extreme: bool,
    /// Sizes are held to where the conditions take about this many steps, beyond a few for each value.
    pub max_steps: Option<u64>,
    pub pins: Vec<(NameId, Pin)>,
    /// Branches to steer toward, if that turns out to be possible.
    pub target_branches: Vec<BranchId>,
}

/// Which size comes first when they cannot all be at their limits at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Priority {
    /// Many small rounds, or many short rows.
    Earlier,
    /// One big round, or a few long rows.
    Later,
    Balanced,
    /// Decided afresh for each size.
    Mixed,
}

impl Priority {
    /// Each priority in turn.
    pub(crate) fn nth(index: u64) -> Self {
        use Priority::{Balanced, Earlier, Later, Mixed};
        [Later, Earlier, Balanced, Mixed, Mixed][(index % 5) as usize]
    }
}

/// A set of ways to depart from uniform draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Biases(u8);

impl Biases {
    pub(crate) const NONE: Self = Self(0);
    /// Every value at one end of its range or the other.
    pub(crate) const CORNERS: Self = Self(1);
    /// Values at and next to the ends, and zero.
    pub(super) const ENDS: Self = Self(2);
    /// Powers of two and ten, the format's constants, and their neighbours.
    pub(crate) const ROUND: Self = Self(4);
    /// Values equal or next to earlier ones.
    pub(super) const RELATED: Self = Self(8);
    /// A handful of different values or letters.
    pub(super) const FEW: Self = Self(16);
    /// Sorted, nearly sorted, periodic and mirrored sequences.
    pub(super) const ORDER: Self = Self(32);
    /// Numbers of every length, not mostly the longest.
    pub(super) const SCALE: Self = Self(64);
    /// Paths, stars, caterpillars, cliques.
    pub(super) const SHAPES: Self = Self(128);

    /// Each bias with even odds.
    pub(crate) fn any(random: &mut Random) -> Self {
        Self(random.next() as u8)
    }

    pub(super) fn is_single(self) -> bool {
        self.0.is_power_of_two()
    }

    pub(super) fn has(self, bias: Self) -> bool {
        self.0 & bias.0 != 0
    }
}

impl Plan {
    /// Uniform values over their whole ranges.
    pub(crate) fn plain(budget: u64) -> Self {
        Self {
            budget,
            priority: None,
            radius: u128::MAX,
            biases: Biases::NONE,
            bias_rate: 0,
            is_extreme: false,
            max_steps: None,
            pins: Vec::new(),
            target_branches: Vec::new(),
        }
    }

    /// Uniform values, with every size at its limit and the branches that hold the most.
    pub(crate) fn filled(facts: &Facts, priority: Priority) -> Self {
        let mut plan = Self::plain(max_budget(facts));
        plan.priority = Some(priority);
        if priority != Priority::Mixed {
            plan.target_branches.clone_from(&facts.largest_branches);
        }
        plan
    }
}
