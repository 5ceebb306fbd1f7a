//! The things that can hold of one input.

use super::values::ValueFact;
use crate::{Comparison, Operands, Trace};

/// A program, by its place in an observation, and a branch or a comparison in it.
pub(super) type Site = (usize, u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Fact {
    Branch(Site),
    /// A branch was taken twice, or up to 4, 16 or 256 times, or more often.
    Repeats(Site, u8),
    /// A comparison came out this way at least once.
    Order(Site, u8),
    /// All the ways in which it came out. In a loop, "always less" is another case than "once less".
    Orders(Site, u8),
    /// Its left side was one below the right, or one above.
    OffByOne(Site, i8),
    /// The answer is of this kind.
    Answer(u64),
    Values(ValueFact),
}

/// What sort of behaviour a test is kept for. The earlier ones matter more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ReasonKind {
    /// A branch of a program.
    Branch,
    /// A kind of answer.
    Answer,
    /// The way in which a comparison comes out.
    Comparison,
    /// The least or the greatest value that a comparison sees.
    Extreme,
    /// Values of the input that are constants of a program, ends of ranges, or related.
    Values,
}

impl ReasonKind {
    /// Its name in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Branch => "branch",
            Self::Answer => "answer",
            Self::Comparison => "comparison",
            Self::Extreme => "extreme",
            Self::Values => "values",
        }
    }
}

impl Fact {
    /// Whether a suite that lacks it leaves some code, or some kind of answer, untried.
    pub(super) fn is_essential(self) -> bool {
        matches!(self, Self::Branch(_) | Self::Order(..) | Self::Answer(_))
    }

    /// Whether it counts in pairs. Branches and single orders follow from the sets of orders.
    pub(super) fn is_paired(self) -> bool {
        !matches!(self, Self::Branch(_) | Self::Order(..))
    }

    pub(super) fn constant(self) -> Option<i128> {
        match self {
            Self::Values(fact) => fact.constant(),
            _ => None,
        }
    }

    pub(super) fn is_end(self) -> bool {
        matches!(self, Self::Values(fact) if fact.is_end())
    }

    pub(super) fn kind(self) -> ReasonKind {
        match self {
            Self::Branch(_) | Self::Repeats(..) => ReasonKind::Branch,
            Self::Order(..) | Self::Orders(..) | Self::OffByOne(..) => ReasonKind::Comparison,
            Self::Answer(_) => ReasonKind::Answer,
            Self::Values(_) => ReasonKind::Values,
        }
    }

    pub(super) fn site(self) -> Option<Site> {
        match self {
            Self::Branch(site)
            | Self::Repeats(site, _)
            | Self::Order(site, _)
            | Self::Orders(site, _)
            | Self::OffByOne(site, _) => Some(site),
            Self::Answer(_) | Self::Values(_) => None,
        }
    }

    /// The words for one that is not about values. Compilers swap the sides of a comparison, so
    /// they do not say which was the greater.
    pub(super) fn words(self) -> &'static str {
        match self {
            Self::Branch(_) => "a new branch",
            Self::Repeats(..) => "a new number of turns of a loop",
            Self::Order(_, Comparison::EQUAL) => "equal sides in a comparison",
            Self::Order(..) | Self::Orders(..) => "a new outcome of a comparison",
            Self::OffByOne(..) => "sides that differ by one in a comparison",
            Self::Answer(_) => "a new kind of answer",
            Self::Values(_) => "special values",
        }
    }
}

pub(super) fn of_traces(traces: &[Trace]) -> Vec<Fact> {
    let mut facts = Vec::new();
    for (program, trace) in traces.iter().enumerate() {
        for branch in &trace.branches {
            let site = (program, branch.site);
            let class = [1, 2, 4, 16, 256].partition_point(|&most| most < branch.count);
            facts.push(Fact::Branch(site));
            facts.extend((class > 0).then_some(Fact::Repeats(site, class as u8)));
        }
        for comparison in &trace.comparisons {
            let (site, orders) = ((program, comparison.site), comparison.orders);
            let seen = [Comparison::LESS, Comparison::EQUAL, Comparison::GREATER].into_iter();
            let seen = seen.filter(|order| orders & order != 0);
            facts.extend(seen.map(|order| Fact::Order(site, order)));
            facts.push(Fact::Orders(site, orders));
            if let Operands::Integers {
                nearest: [left, right],
                ..
            } = comparison.operands
                && left.abs_diff(right) == 1
            {
                facts.push(Fact::OffByOne(site, left.cmp(&right) as i8));
            }
        }
    }
    facts
}
