//! What can be said of an input that is only partly drawn.
//!
//! Names that have no value yet stand for the intervals that their ranges allow. That answers the
//! two questions behind every draw: can the rest still be made valid, and how large will it be?

mod estimate;
mod facts;
mod influence;
mod interval;
mod prospect;
mod solve;

pub(crate) use facts::{Facts, RESOURCES};
pub(crate) use interval::Interval;
pub(crate) use prospect::{Obstacle, Resource};
pub(crate) use solve::Unknown;

use super::Turn;
use crate::env::Env;
use crate::syntax::{Block, Expr, NameId, Syntax};

pub(crate) struct Forecast<'f> {
    facts: &'f Facts,
    pub env: Env<'static>,
    /// The blocks that are open, outermost first.
    pub frames: Vec<Frame<'f>>,
    /// Choices that are treated as if they had only these branches.
    pub wishes: Vec<Turn>,
    /// Steps taken so far, as a clock for giving up.
    pub work: u64,
    /// What a name without a value is supposed to hold: each of its numbers, or of its lengths.
    supposed: Option<(NameId, Interval)>,
    /// What a part of a condition is supposed to come to, whatever it does now.
    overridden: Option<(Expr, Interval)>,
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

impl<'f> Forecast<'f> {
    pub(crate) fn new(syntax: &Syntax, facts: &'f Facts) -> Self {
        Self {
            facts,
            env: Env::new(syntax),
            frames: Vec::new(),
            wishes: Vec::new(),
            work: 0,
            supposed: None,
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

    /// Gives up the wishes, and says whether there were any.
    pub(crate) fn stop_wishing(&mut self) -> bool {
        !std::mem::take(&mut self.wishes).is_empty()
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
