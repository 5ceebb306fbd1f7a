//! What can be said of an input that is only partly drawn: can the rest still be made valid, and how
//! large will it be?
//!
//! A name that has no value yet stands for the interval that its range allows. An *estimate* is an
//! interval that holds every value that an expression can still take. So a *conflict*, a statement
//! that the estimates rule out, is certain, while the absence of one promises nothing.

mod dependencies;
mod estimate;
mod facts;
mod interval;
mod remaining;
mod solve;
mod steps;

pub(crate) use facts::{Facts, RESOURCES};
pub(crate) use interval::Interval;
pub(crate) use remaining::{Conflict, Resource};
pub(crate) use solve::Unknown;

use crate::env::Env;
use crate::syntax::{Block, BranchId, Expr, NameId, Syntax, TotalId};

pub(crate) struct Lookahead<'f> {
    facts: &'f Facts,
    pub env: Env<'static>,
    /// The blocks that are open, outermost first.
    pub frames: Vec<Frame<'f>>,
    /// Choices that are treated as if they had only these branches.
    pub target_branches: Vec<BranchId>,
    /// Steps taken so far, as a clock for giving up.
    pub work: u64,
    /// What a name without a value is assumed to hold: each of its numbers, or of its lengths.
    pub assumed: Option<(NameId, Interval)>,
    /// What a part of a condition is assumed to come to, whatever it does now.
    overridden: Option<(Expr, Interval)>,
    /// What the statements that have been looked past leave in each `var` that they assign.
    assigned: Vec<(TotalId, Interval)>,
    /// How many declarations deep the current estimate has gone.
    depth: u32,
}

pub(crate) struct Frame<'f> {
    pub block: &'f Block,
    /// The statement that is being drawn.
    pub at: usize,
    /// If that is a `repeat`, how many rounds follow the current one.
    pub rounds_left: Interval,
    /// What one of those rounds adds to each total.
    pub per_round: Vec<Interval>,
    /// Whether the block is only being looked into, ahead of its turn.
    ahead: bool,
}

impl<'f> Lookahead<'f> {
    pub(crate) fn new(syntax: &Syntax, facts: &'f Facts) -> Self {
        // Only a walk that carries out the assignments knows what each `var` holds.
        let mut env = Env::new(syntax);
        env.stale = u64::MAX;
        Self {
            facts,
            env,
            assigned: Vec::new(),
            frames: Vec::new(),
            target_branches: Vec::new(),
            work: 0,
            assumed: None,
            overridden: None,
            depth: 0,
        }
    }

    pub(crate) fn open(&mut self, block: &'f Block) {
        self.env.enter(block);
        self.frames.push(Frame {
            block,
            at: 0,
            rounds_left: Interval::ZERO,
            per_round: Vec::new(),
            ahead: false,
        });
    }

    /// Gives up the target branches, and says whether there were any.
    pub(crate) fn drop_target_branches(&mut self) -> bool {
        !std::mem::take(&mut self.target_branches).is_empty()
    }

    /// The innermost open block.
    pub(crate) fn frame(&mut self) -> &mut Frame<'f> {
        let innermost = self.frames.len() - 1;
        &mut self.frames[innermost]
    }

    /// Notes what each round of `body`, the current statement's, may add to the totals.
    pub(crate) fn begin_rounds(&mut self, body: &'f Block) {
        let totals = 0..self.env.totals.len();
        let per_round = totals.map(|total| self.usage(body, 0, Resource::Total(total)));
        self.frame().per_round = per_round.collect();
    }
}
