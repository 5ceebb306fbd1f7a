//! Which names bear on what comes after them, so that the others can be drawn without looking ahead.

use super::Facts;
use crate::syntax::{Block, Expr, Function, Op, Rounds, Statement, Syntax};

impl Facts {
    /// Goes backwards, so that what matters of a name passes to the names in its bounds.
    pub(super) fn trace(&mut self, syntax: &Syntax, block: &Block, size_follows: &mut bool) {
        for (_, addend) in &block.addends {
            self.mark(addend, [true, false, true]);
        }
        for statement in block.statements.iter().rev() {
            for inner in statement.blocks().iter().rev() {
                self.trace(syntax, inner, size_follows);
            }
            let feeds = statement.blocks().iter().any(feeds_total);
            match statement {
                Statement::Field(field) => {
                    let facts = &mut self.names[field.name];
                    facts.shares_budget = *size_follows;
                    *size_follows |= facts.hull.low < facts.hull.high
                        && (syntax.names[field.name].is_size || facts.letters.is_some());
                    let marks = [
                        facts.is_constrained || facts.may_fail,
                        facts.decides_branch,
                        facts.feeds_total,
                    ];
                    field
                        .counts()
                        .chain(field.bounds())
                        .for_each(|bound| self.mark(bound, marks));
                }
                Statement::Literal(_) => {}
                Statement::Assign(assign) => self.mark(&assign.value.expr, [true, false, false]),
                Statement::Require(condition) => self.mark(&condition.expr, [true, false, false]),
                Statement::Repeat(repeat) => match &repeat.rounds {
                    Rounds::Counted(axis) => self.mark(&axis.length, [true, false, feeds]),
                    Rounds::Until { name, count, .. } => {
                        self.names[*name].shares_budget = std::mem::replace(size_follows, true);
                        let name = Expr::Name(*name);
                        for bound in count.ends().into_iter().chain([&name]) {
                            self.mark(bound, [true, false, feeds]);
                        }
                    }
                },
                Statement::Choice(choice) => {
                    if let Some(condition) = &choice.condition {
                        let is_risky = feeds
                            || can_fail(&condition.expr)
                            || choice.branches.iter().any(|it| self.may_fail(it));
                        self.mark(&condition.expr, [is_risky, true, feeds]);
                    }
                }
            }
        }
    }

    fn may_fail(&self, block: &Block) -> bool {
        block.statements.iter().any(|statement| match statement {
            Statement::Field(field) => self.names[field.name].may_fail,
            Statement::Literal(_) => false,
            _ => true,
        })
    }

    fn mark(&mut self, expr: &Expr, [is_constrained, decides_branch, feeds_total]: [bool; 3]) {
        for name in expr.names() {
            let facts = &mut self.names[name];
            facts.is_constrained |= is_constrained;
            facts.decides_branch |= decides_branch;
            facts.feeds_total |= feeds_total;
        }
    }
}

fn feeds_total(block: &Block) -> bool {
    let mut inner = block.statements.iter().flat_map(Statement::blocks);
    !block.addends.is_empty() || inner.any(feeds_total)
}

/// Whether some values may leave it without a result.
pub(super) fn can_fail(expr: &Expr) -> bool {
    expr.has(|part| match part {
        Expr::Unary(function, _) => *function != Function::Abs,
        Expr::Binary(op, ..) => matches!(op, Op::Div | Op::Rem | Op::Pow),
        _ => matches!(part, Expr::Cell(_) | Expr::Fold(..) | Expr::Digits(_)),
    })
}
