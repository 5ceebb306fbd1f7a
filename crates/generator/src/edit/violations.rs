//! How far an edited input is from meeting its `require` lines, and which scalars could bring it closer.
//!
//! The *gap* of an unmet comparison is the distance between its sides. The *penalty* adds up the gaps.

use std::ops::Range;

use crate::domain::Domain;
use crate::env::Env;
use crate::input::Value;
use crate::prime::next_prime;
use crate::syntax::{EvalError, Expr, Function, NameId, Op, Place, Quantifier, Syntax};

/// The penalty of a condition that has no value.
const UNDEFINED: u128 = 1 << 64;
/// How many unmet comparisons have their operands noted.
const EXAMINED: usize = 3;

/// Scalars that an unmet comparison reads, and the distance between its sides.
#[derive(Clone, Debug)]
pub(super) struct Operands {
    pub scalars: Range<usize>,
    pub gap: i128,
}

pub(super) struct Violations {
    /// Zero when every condition holds.
    pub penalty: u128,
    pub operands: Vec<Operands>,
    comparisons: usize,
    /// The scalars of each name's latest value.
    scalars: Vec<Range<usize>>,
}

impl Violations {
    pub(super) fn new(syntax: &Syntax) -> Self {
        Self {
            penalty: 0,
            operands: Vec::new(),
            comparisons: 0,
            scalars: vec![0..0; syntax.names.len()],
        }
    }

    pub(super) fn declare(&mut self, name: NameId, scalars: Range<usize>) {
        self.scalars[name] = scalars;
    }

    pub(super) fn examine(&mut self, env: &mut Env<'_>, condition: &Expr) {
        if env.holds(condition) != Ok(true) {
            let penalty = self.distance(env, condition).unwrap_or(UNDEFINED);
            self.penalty = self.penalty.saturating_add(penalty.max(1));
        }
    }

    fn distance(&mut self, env: &mut Env<'_>, condition: &Expr) -> Result<u128, EvalError> {
        match condition {
            Expr::Binary(Op::And, left, right) => Ok(self
                .distance(env, left)?
                .saturating_add(self.distance(env, right)?)),
            Expr::Over(Quantifier::All, index, parts) => {
                let mut sum = 0u128;
                for value in env.eval(&parts[0])?..=env.eval(&parts[1])? {
                    env.spend(1)?;
                    env.set(*index, Value::Number(value));
                    sum = sum.saturating_add(self.distance(env, &parts[2])?);
                }
                Ok(sum)
            }
            _ if env.holds(condition)? => Ok(0),
            Expr::Binary(Op::Or, left, right) => {
                Ok(self.distance(env, left)?.min(self.distance(env, right)?))
            }
            Expr::Binary(op, left, right) if op.compares() => {
                let apart = env.eval(left)?.abs_diff(env.eval(right)?);
                let gap = apart.saturating_add(matches!(op, Op::Ne | Op::Lt | Op::Gt).into());
                self.note_operands(env, condition, gap);
                Ok(gap)
            }
            Expr::Unary(Function::Prime, number) => {
                let number = env.eval(number)?;
                let below = next_prime(&Domain::new(2, number), number, -1);
                let gap = below.unwrap_or(2).abs_diff(number);
                self.note_operands(env, condition, gap);
                Ok(gap)
            }
            _ => {
                if let Expr::Exact(comparison) = condition
                    && let Ok(gap) = self.distance(env, comparison)
                {
                    return Ok(gap);
                }

                self.note_operands(env, condition, 1);
                Ok(1)
            }
        }
    }

    fn note_operands(&mut self, env: &mut Env<'_>, comparison: &Expr, gap: u128) {
        self.comparisons += 1;
        if self.comparisons > EXAMINED {
            return;
        }
        let mut read = Vec::new();
        let mut is_quantified = false;
        comparison.walk(&mut |expr| match expr {
            Expr::Over(..) => is_quantified = true,
            Expr::Name(name) => read.push(self.scalars[*name].clone()),
            _ => read.extend(expr.places().map(|place| {
                let cell = if is_quantified {
                    None
                } else {
                    self.cell(env, place)
                };
                cell.map_or(self.scalars[place.name].clone(), |scalar| {
                    scalar..scalar + 1
                })
            })),
        });
        let gap = i128::try_from(gap).unwrap_or(i128::MAX);
        self.operands
            .extend(read.into_iter().map(|scalars| Operands { scalars, gap }));
    }

    /// The scalar of a place that is one number or one letter.
    fn cell(&self, env: &mut Env<'_>, place: &Place) -> Option<usize> {
        let subscripts = place
            .subscripts
            .iter()
            .map(|expr| usize::try_from(env.eval(expr).ok()?).ok());
        let subscripts = subscripts.collect::<Option<Vec<_>>>()?;
        let offset = match (env.get(place.name), &subscripts[..]) {
            (Value::Numbers(_), &[position]) => position,
            (Value::Edges(_), &[edge, side]) => edge.checked_mul(2)? + side,
            (Value::Text(_), &[position]) => position.checked_add(1)?,
            (Value::Texts(texts), &[row, column]) => {
                let before: usize = texts.get(..row)?.iter().map(|text| 1 + text.len()).sum();
                column.checked_add(before + 1)?
            }
            (Value::Rows(rows), &[row, column]) if !rows.get(row)?.numbers().is_empty() => {
                column.checked_add(rows[..row].iter().map(Value::len).sum())?
            }
            _ => return None,
        };
        self.scalars[place.name].clone().nth(offset)
    }
}
