//! Counts through lists of decisions, jumping back over those that had no part in a dead end.
//!
//! In `k: 1..1e9; n: 1..5; a[n]: 0..1`, whether an input has the wanted size does not turn on k, so
//! one dead end rules out all 10⁹ values. This is conflict-directed backjumping, by name.

use crate::syntax::NameId;

/// The decisions that an outcome may depend on, as a set of names. Names can share a bit, which
/// makes a set larger and a jump shorter, and so never loses an input.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Causes(u128);

impl Causes {
    pub(crate) const ALL: Self = Self(u128::MAX);
    /// The decisions that have no name: alternatives, and unprinted lengths.
    pub(crate) const UNNAMED: Self = Self(1 << 127);

    pub(crate) fn of(name: NameId) -> Self {
        Self(1 << (name % 127))
    }
}

impl std::ops::BitOr for Causes {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

#[derive(Debug)]
struct Decision {
    taken: u128,
    options: u128,
    owner: Causes,
    /// What the outcomes of its earlier options depended on.
    causes: Causes,
}

#[derive(Debug, Default)]
pub(crate) struct Decisions {
    stack: Vec<Decision>,
    /// How many of them the current walk has read.
    read: usize,
}

impl Decisions {
    /// The option that the walk takes at its next decision, out of at least one.
    pub(crate) fn decide(&mut self, owner: Causes, options: u128) -> u128 {
        if self.read == self.stack.len() {
            self.stack.push(Decision {
                taken: 0,
                options,
                owner,
                causes: Causes::default(),
            });
        }
        self.read += 1;
        self.stack[self.read - 1].taken
    }

    /// Turns the decision just made to its next option, because of `causes`. None if it has none.
    pub(crate) fn refuse(&mut self, causes: Causes) -> Option<u128> {
        let decision = self
            .stack
            .last_mut()
            .filter(|decision| decision.taken + 1 < decision.options)?;
        (decision.taken, decision.causes) = (decision.taken + 1, decision.causes | causes);
        Some(decision.taken)
    }

    /// Declares that the later options of the decision just made would end the same way.
    pub(crate) fn close(&mut self) {
        if let Some(decision) = self.stack.last_mut() {
            decision.options = 0;
        }
    }

    /// Moves on from a walk whose outcome depended on `causes`; false after the last list.
    pub(crate) fn advance(&mut self, mut causes: Causes) -> bool {
        self.read = 0;
        while let Some(decision) = self.stack.last() {
            // The other options of a decision that had no part would all end the same way.
            if decision.owner.0 & causes.0 != 0 {
                causes = causes | decision.causes;
                if self.refuse(causes).is_some() {
                    return true;
                }
            }
            self.stack.pop();
        }
        false
    }
}
