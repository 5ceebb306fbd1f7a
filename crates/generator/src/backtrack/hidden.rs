//! Finding hidden values that explain an input, or showing that there are none.
//!
//! The hidden fields of a block get their values in order: a single number by halving its range,
//! anything else by trying every value. After each, interval estimates rule out what they can.
//! Inner blocks are then searched one by one, since their hidden values do not bear on each other.
//! The problem is NP-hard (a planted subset sum is an instance), so the search may give up.

use super::{Analysis, Causes, DeadEnd, Decisions, Walk};
use crate::env::Env;
use crate::input::Value;
use crate::lookahead::{Facts, Interval, Lookahead};
use crate::syntax::{Block, Expr, Field, Item, Rounds, Statement, Syntax};

/// The work that the search may take for one input, besides [`WORK_PER_BYTE`] for each of its bytes.
const WORK: u64 = 2_000_000;
const WORK_PER_BYTE: u64 = 32;

pub(crate) struct HiddenSearch<'s> {
    syntax: &'s Syntax,
    analysis: Analysis,
    lookahead: Lookahead<'s>,
    limit: u64,
}

/// Whether there are such values; none if the work ran out.
type Found = Option<bool>;

impl<'s> HiddenSearch<'s> {
    pub(crate) fn new(syntax: &'s Syntax, facts: &'s Facts, bytes: usize) -> Self {
        Self {
            syntax,
            analysis: Analysis::new(syntax),
            lookahead: Lookahead::new(syntax, facts),
            limit: WORK + WORK_PER_BYTE * bytes as u64,
        }
    }

    /// The block's own fields are in `env`, where the hidden ones are put too. Its other statements
    /// are in `values`.
    pub(crate) fn run(
        &mut self,
        env: &mut Env<'static>,
        block: &Block,
        values: &mut [Value],
    ) -> Found {
        std::mem::swap(env, &mut self.lookahead.env);
        let found = self.assign(block, values, &block.hidden);
        std::mem::swap(env, &mut self.lookahead.env);
        found
    }

    /// Gives values to the hidden fields among the statements at `left`.
    fn assign(&mut self, block: &Block, values: &mut [Value], left: &[usize]) -> Found {
        if !self.may_hold(block, values)? {
            return Some(false);
        }
        // One that depends on an outer block's hidden values waits for that block's search.
        let env = &self.lookahead.env;
        let is_known = |expr: &Expr| {
            expr.names()
                .into_iter()
                .all(|name| !self.syntax.names[name].is_hidden || *env.get(name) != Value::Empty)
        };
        let next = left.iter().enumerate().find_map(|(rank, &at)| {
            let field = block.statements[at].field().filter(|it| it.is_hidden)?;
            field
                .bounds()
                .chain(field.counts())
                .all(is_known)
                .then_some((field, &left[rank + 1..]))
        });
        let Some((field, left)) = next else {
            return self.all_inner(block, values, |it, block, values| {
                it.assign(block, values, &block.hidden)
            });
        };
        let found = match (&field.item, &field.axes[..]) {
            (Item::Number(_), []) => self.by_halving(field, block, values, left),
            _ => self.by_trying(field, block, values, left),
        };
        if found != Some(true) {
            self.lookahead.env.take(field.name);
        }
        found
    }

    fn by_halving(
        &mut self,
        field: &Field,
        block: &Block,
        values: &mut [Value],
        left: &[usize],
    ) -> Found {
        let Ok(domain) = self.lookahead.env.domain(&field.item) else {
            return Some(false);
        };
        let mut parts = vec![domain];
        while let Some(part) = parts.pop() {
            if part.low == part.high {
                self.lookahead.env.set(field.name, Value::Number(part.low));
                if self.assign(block, values, left)? {
                    return Some(true);
                }
                self.lookahead.env.take(field.name);
            } else if !part.is_empty() {
                self.lookahead.assumed = Some((field.name, Interval::new(part.low, part.high)));
                let may_hold = self.may_hold(block, values);
                self.lookahead.assumed = None;
                if may_hold? {
                    let middle = part
                        .low
                        .wrapping_add_unsigned(part.high.abs_diff(part.low) / 2);
                    parts.extend([
                        part.within(middle + 1, part.high),
                        part.within(part.low, middle),
                    ]);
                }
            }
        }
        Some(false)
    }

    fn by_trying(
        &mut self,
        field: &Field,
        block: &Block,
        values: &mut [Value],
        left: &[usize],
    ) -> Found {
        let mut decisions = Decisions::default();
        loop {
            let steps = self.limit.checked_sub(self.lookahead.work + 1)?;
            let mut walk = Walk::new(self.syntax, &self.analysis, &mut decisions, 0, steps);
            std::mem::swap(&mut walk.env, &mut self.lookahead.env);
            let value = walk.field(field);
            std::mem::swap(&mut walk.env, &mut self.lookahead.env);
            self.lookahead.work = self.limit - walk.steps;
            match value {
                Ok(value) => {
                    self.lookahead.env.set(field.name, value);
                    if self.assign(block, values, left)? {
                        return Some(true);
                    }
                }
                Err(DeadEnd::Invalid(_)) => {}
                Err(_) => return None,
            }
            if !decisions.advance(Causes::ALL) {
                return Some(false);
            }
        }
    }

    /// Whether the estimates allow every range and condition that depends on a hidden value.
    fn may_hold(&mut self, block: &Block, values: &mut [Value]) -> Found {
        self.lookahead.work += 1;
        if self.lookahead.work > self.limit || self.lookahead.env.poll(1).is_err() {
            return None;
        }
        let own = block.hidden.iter().all(|&at| match &block.statements[at] {
            Statement::Require(condition) => self.lookahead.may_hold(&condition.expr),
            Statement::Field(field) if !field.is_hidden => self.may_fit(field),
            _ => true,
        });
        Some(own && self.all_inner(block, values, Self::may_hold)?)
    }

    fn may_fit(&mut self, field: &Field) -> bool {
        let lookahead = &mut self.lookahead;
        let value = lookahead.env.take(field.name);
        let fits = value.rows().iter().enumerate().all(|(row, elements)| {
            let lengths = elements.texts().iter().map(|text| text.len() as i128);
            elements
                .numbers()
                .iter()
                .copied()
                .chain(lengths)
                .enumerate()
                .all(|(position, value)| {
                    lookahead.work += 1;
                    let mut steps = field.axes.iter().rev().zip([position, row]);
                    steps.all(|(axis, at)| lookahead.env.step(axis, at).is_ok())
                        && field.item.ranges().iter().any(|range| {
                            lookahead
                                .spanned([range.ends()].into_iter())
                                .is_some_and(|span| span.holds(value))
                        })
                })
        });
        lookahead.env.set(field.name, value);
        fits
    }

    /// Whether `visit` gives true for each round and branch inside the block. It finds that block's
    /// printed fields in the environment, and none of its hidden ones.
    fn all_inner(
        &mut self,
        block: &Block,
        values: &mut [Value],
        visit: fn(&mut Self, &Block, &mut [Value]) -> Found,
    ) -> Found {
        for &at in &block.hidden {
            let (inner, axis, rounds) = match (&block.statements[at], &mut values[at]) {
                (Statement::Repeat(repeat), Value::Rounds(rounds)) => {
                    let axis = if let Rounds::Counted(axis) = &repeat.rounds {
                        Some(axis)
                    } else {
                        None
                    };
                    (&repeat.body, axis, &mut rounds[..])
                }
                (Statement::Choice(choice), Value::Branch(taken, values)) => (
                    &choice.branches[*taken as usize],
                    None,
                    std::slice::from_mut(values),
                ),
                _ => continue,
            };
            let fields = || {
                inner
                    .statements
                    .iter()
                    .enumerate()
                    .filter_map(|(at, it)| Some((at, it.field()?)))
            };
            for (position, round) in rounds.iter_mut().enumerate() {
                let env = &mut self.lookahead.env;
                axis.map_or(Ok(()), |axis| env.step(axis, position)).ok()?;
                for (at, field) in fields().filter(|it| !it.1.is_hidden) {
                    env.set(field.name, std::mem::take(&mut round[at]));
                }
                let found = visit(self, inner, round);
                for (at, field) in fields() {
                    round[at] = self.lookahead.env.take(field.name);
                }
                if !found? {
                    return Some(false);
                }
            }
        }
        Some(true)
    }
}
