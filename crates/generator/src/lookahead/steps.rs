//! About how many steps the conditions still to come will take, if they hold.

use super::{Interval, Lookahead};
use crate::input::Value;
use crate::syntax::{Block, Expr, Op, Quantifier, Statement};

impl Lookahead<'_> {
    /// For a block from statement `from` on, with the sizes that have no value yet at their least.
    pub(crate) fn steps(&mut self, block: &Block, from: usize) -> i128 {
        let steps = block.statements[from..]
            .iter()
            .map(|statement| match statement {
                Statement::Require(condition) => self.steps_of(&condition.expr),
                Statement::Repeat(repeat) => self
                    .rounds(repeat)
                    .low
                    .saturating_mul(self.steps(&repeat.body, 0)),
                Statement::Choice(choice) => {
                    let open = &choice.branches[self.open_branches(choice)];
                    open.iter()
                        .map(|branch| self.steps(branch, 0))
                        .max()
                        .unwrap_or(0)
                }
                _ => 0,
            });
        steps.fold(0, i128::saturating_add)
    }

    fn steps_of(&mut self, expr: &Expr) -> i128 {
        match expr {
            // These may stop early.
            Expr::Over(Quantifier::Any, ..) => 1,
            Expr::Binary(Op::Or, left, _) => self.steps_of(left),
            Expr::Binary(_, left, right) => {
                self.steps_of(left).saturating_add(self.steps_of(right))
            }
            Expr::Unary(_, inner) | Expr::Exact(inner) => self.steps_of(inner),
            Expr::Over(_, index, parts) => {
                let [first, last] =
                    [0, 1].map(|end| self.estimate(&parts[end]).unwrap_or(Interval::ZERO));
                // An inner loop whose length follows this index is, on average, as long as in the middle.
                self.env
                    .set(*index, Value::Number(first.high.midpoint(last.low)));
                let each = self.steps_of(&parts[2]).saturating_add(1);
                self.env.take(*index);
                last.low
                    .saturating_sub(first.high)
                    .saturating_add(1)
                    .max(0)
                    .saturating_mul(each)
            }
            // A summary of a whole array is kept, unless what it counts varies.
            Expr::Count(place, wanted) if wanted.constant().is_none() => {
                self.element_count(place).low / 4
            }
            Expr::Fold(_, place) | Expr::Count(place, _) if !place.subscripts.is_empty() => {
                self.element_count(place).low / 4
            }
            Expr::Occurrences(place, _) => self.element_count(place).low,
            _ => 0,
        }
    }
}
