//! From an input's text to its tree of values, checking every promise of the format on the way.
//!
//! Nothing is allocated on an input's word alone: a claimed length is believed only as far as the
//! bytes that remain could hold it.

mod cursor;
mod field;
mod value;

use std::collections::HashSet;

pub(crate) use cursor::Spacing;

use crate::env::Env;
use crate::error::InputError;
use crate::input::Value;
use crate::syntax::{Block, Choice, Condition, EvalError, Expr, Repeat, Rounds, Statement, Syntax};
use cursor::{Cursor, Mismatch, Read, mismatch};

/// Rounds and rows that take no bytes, and bytes read again after a failed alternative, are limited
/// to this many, plus [`WASTE_PER_BYTE`] for each byte of the input.
const WASTE: usize = 1_000_000;
const WASTE_PER_BYTE: usize = 16;

pub(crate) fn read(
    syntax: &Syntax,
    bytes: &[u8],
    spacing: Spacing,
) -> Result<Vec<Value>, InputError> {
    let mut reader = Reader {
        syntax,
        cursor: Cursor::new(bytes, spacing),
        env: Env::new(syntax),
        starts: vec![0; syntax.names.len()],
        waste: WASTE + WASTE_PER_BYTE * bytes.len(),
    };
    let values = reader
        .cursor
        .refuse_bom()
        .and_then(|()| reader.block(&syntax.root));
    let values = values.and_then(|values| reader.cursor.finish().map(|()| values));
    values.map_err(|mismatch| InputError::new(bytes, mismatch.at, mismatch.message))
}

struct Reader<'r> {
    syntax: &'r Syntax,
    cursor: Cursor<'r>,
    env: Env<'static>,
    /// Where each name's latest value starts in the input.
    starts: Vec<usize>,
    waste: usize,
}

impl Reader<'_> {
    fn block(&mut self, block: &Block) -> Read<Vec<Value>> {
        self.env.enter(block);
        let mut values = Vec::with_capacity(block.statements.len());
        for (at, statement) in block.statements.iter().enumerate() {
            let mut value = Value::Empty;
            match statement {
                Statement::Field(field) => self.field(field, &block.statements[at..])?,
                Statement::Literal(literal) => {
                    if !self.cursor.eat_words(&literal.text) {
                        return self.cursor.expected_token(&format!("{:?}", literal.text));
                    }
                    if literal.ends_line {
                        self.cursor.end_line()?;
                    }
                }
                Statement::Require(condition) => self.require(condition)?,
                Statement::Repeat(repeat) => value = self.repeat(repeat)?,
                Statement::Choice(choice) => value = self.choice(choice)?,
            }
            values.push(value);
        }
        let finished = self.env.finish(block, &mut values);
        finished.or_else(|cannot_evaluate| self.cannot_evaluate("a total", cannot_evaluate))?;
        Ok(values)
    }

    #[cold]
    fn cannot_evaluate<T>(&self, subject: &str, cannot_evaluate: EvalError) -> Read<T> {
        mismatch(
            self.cursor.at,
            format!("{subject} cannot be worked out: {cannot_evaluate}"),
        )
    }

    fn waste(&mut self, steps: usize) -> Read<()> {
        self.waste = self.waste.saturating_sub(steps);
        if self.waste == 0 {
            return mismatch(
                self.cursor.at,
                "the input asks for far more rounds or rows than it has bytes".to_owned(),
            );
        }
        Ok(())
    }

    fn holds(&mut self, condition: &Condition) -> Read<bool> {
        self.env.holds(&condition.expr).or_else(|cannot_evaluate| {
            let message = format!(
                "`{}` cannot be worked out: {cannot_evaluate}",
                condition.text
            );
            mismatch(self.position_of(&condition.expr), message)
        })
    }

    fn require(&mut self, condition: &Condition) -> Read<()> {
        if self.holds(condition)? {
            return Ok(());
        }
        let message = format!(
            "`{}` does not hold{}",
            condition.text,
            self.values_read(&condition.expr)
        );
        mismatch(self.position_of(&condition.expr), message)
    }

    /// Where the last value that an expression reads starts, or else the last value of all.
    fn position_of(&self, expr: &Expr) -> usize {
        let names = expr.names();
        let read = names.iter().map(|&name| self.starts[name]).max();
        read.or(self.starts.iter().copied().max()).unwrap_or(0)
    }

    fn repeat(&mut self, repeat: &Repeat) -> Read<Value> {
        let line = repeat.origin.line;
        let limits = match &repeat.rounds {
            Rounds::Counted(axis) => self
                .env
                .length(axis)
                .map(|count| (count as i128, count as i128)),
            Rounds::Until { count, .. } => self.env.range(count),
        };
        let (fewest, most) = limits.or_else(|cannot_evaluate| {
            self.cannot_evaluate(
                &format!("the number of rounds (line {line} of the format)"),
                cannot_evaluate,
            )
        })?;
        let mut rounds = Vec::new();
        let mut starts = Vec::new();
        loop {
            let start = self.cursor.at;
            let full = rounds.len() as i128 >= most;
            match &repeat.rounds {
                Rounds::Counted(_) if full => break,
                Rounds::Counted(axis) => {
                    self.env
                        .step(axis, rounds.len())
                        .or_else(|cannot_evaluate| {
                            self.cannot_evaluate("the index", cannot_evaluate)
                        })?
                }
                Rounds::Until { sentinel: None, .. } if self.cursor.at_end() => break,
                Rounds::Until {
                    sentinel: Some(text),
                    ..
                } if self.cursor.eat_line(text) => {
                    self.cursor.end_line()?;
                    break;
                }
                Rounds::Until {
                    sentinel: Some(text),
                    ..
                } if self.cursor.at_end() => {
                    return self
                        .cursor
                        .expected_token(&format!("the closing line {text:?}"));
                }
                Rounds::Until { .. } if full => {
                    return mismatch(start, format!("there are more than {most} rounds"));
                }
                Rounds::Until { .. } => {}
            }
            rounds.push(self.block(&repeat.body)?);
            if self.cursor.at == start {
                self.waste(1 + repeat.body.statements.len())?;
            }
            starts.extend(repeat.distinct.then_some(start));
        }
        if !(fewest..=most).contains(&(rounds.len() as i128)) {
            let message = format!(
                "there are {} rounds, outside {fewest}..{most}",
                rounds.len()
            );
            return mismatch(self.cursor.at.saturating_sub(1), message);
        }
        let mut seen = HashSet::new();
        if let Some((start, _)) = starts
            .iter()
            .zip(&rounds)
            .find(|(_, round)| !seen.insert(*round))
        {
            return mismatch(
                *start,
                "this round repeats an earlier one, but the rounds are distinct".to_owned(),
            );
        }
        Ok(Value::Rounds(rounds))
    }

    fn choice(&mut self, choice: &Choice) -> Read<Value> {
        if let Some(condition) = &choice.condition {
            let taken = u32::from(!self.holds(condition)?);
            return Ok(Value::Branch(
                taken,
                self.block(&choice.branches[taken as usize])?,
            ));
        }
        let (start, totals) = (self.cursor, self.env.totals.clone());
        let mut furthest: Option<Box<Mismatch>> = None;
        for (taken, branch) in choice.branches.iter().enumerate() {
            if branch
                .opening()
                .is_some_and(|text| !{ start }.eat_words(text))
            {
                continue;
            }
            match self.block(branch) {
                Ok(values) => return Ok(Value::Branch(taken as u32, values)),
                Err(mismatch) => {
                    self.waste(1 + self.cursor.at - start.at)?;
                    self.cursor = start;
                    self.env.totals.clone_from(&totals);
                    furthest = furthest
                        .filter(|it| it.at >= mismatch.at)
                        .or(Some(mismatch));
                }
            }
        }
        furthest.map_or_else(
            || {
                let openings = choice.branches.iter().filter_map(Block::opening);
                let openings: Vec<_> = openings.map(|text| format!("{text:?}")).collect();
                start.expected_token(&openings.join(" or "))
            },
            Err,
        )
    }
}
