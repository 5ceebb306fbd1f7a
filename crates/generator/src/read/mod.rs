//! From an input's text to its tree of values, checking every promise of the format on the way.
//!
//! Nothing is allocated on an input's word alone: a claimed length is trusted only as far as the
//! bytes that remain could hold it.

mod cursor;
mod field;
mod token;
mod value;

use std::collections::HashSet;

pub(crate) use cursor::Spacing;

use crate::backtrack::HiddenSearch;
use crate::env::Env;
use crate::error::InputError;
use crate::input::{Input, Value};
use crate::lookahead::Facts;
use crate::syntax::{Block, Choice, Condition, EvalError, Expr, Repeat, Rounds, Statement, Syntax};
use cursor::{Cursor, Mismatch, Read, mismatch};

/// Rounds and rows that take no bytes, and bytes read again after a failed alternative, are limited
/// to this many, plus [`WASTE_PER_BYTE`] for each byte of the input.
const WASTE: usize = 1_000_000;
const WASTE_PER_BYTE: usize = 16;

/// How a text treats hidden values.
#[derive(Clone, Copy)]
pub(crate) enum Hidden<'h> {
    /// It lacks them, and what depends on them is not checked.
    Skipped,
    /// It lacks them, and they are searched for.
    Sought(&'h Facts),
    /// It has them, each after a line that marks it.
    Shown,
}

pub(crate) fn read(
    syntax: &Syntax,
    bytes: &[u8],
    spacing: Spacing,
    hidden: Hidden,
) -> Result<Input, InputError> {
    let search = match hidden {
        Hidden::Sought(facts) => Some(HiddenSearch::new(syntax, facts, bytes.len())),
        _ => None,
    };
    let mut reader = Reader {
        syntax,
        cursor: Cursor::new(bytes, spacing),
        env: Env::new(syntax),
        starts: vec![0; syntax.names.len()],
        search,
        shows_hidden: matches!(hidden, Hidden::Shown),
        unchecked_line: None,
        waste: WASTE + WASTE_PER_BYTE * bytes.len(),
    };
    let values = reader
        .cursor
        .refuse_bom()
        .and_then(|()| reader.block(&syntax.root));
    let values = values.and_then(|values| reader.cursor.finish().map(|()| values));
    if reader.env.is_interrupted {
        let mut error = InputError::new(
            bytes,
            reader.cursor.at,
            "reading was interrupted".to_owned(),
        );
        error.is_interrupted = true;
        return Err(error);
    }
    let values = values.map_err(|mismatch| InputError::new(bytes, mismatch.at, mismatch.message));
    let mut input = Input::new(syntax, values?);
    input.unchecked_line = reader.unchecked_line;
    Ok(input)
}

struct Reader<'r> {
    syntax: &'r Syntax,
    cursor: Cursor<'r>,
    env: Env<'static>,
    /// Where each name's latest value starts in the input.
    starts: Vec<usize>,
    waste: usize,
    search: Option<HiddenSearch<'r>>,
    shows_hidden: bool,
    unchecked_line: Option<usize>,
}

impl Reader<'_> {
    fn block(&mut self, block: &Block) -> Read<Vec<Value>> {
        self.env.enter(block);
        let start = self.cursor.at;
        let mut values = Vec::with_capacity(block.statements.len());
        for (at, statement) in block.statements.iter().enumerate() {
            let mut value = Value::Empty;
            match statement {
                Statement::Field(field) => self.field(field, &block.statements[at..])?,
                Statement::Literal(literal) => {
                    if !self.cursor.eat_words(&literal.text, literal.joins_next) {
                        return self.cursor.expected_token(&format!("{:?}", literal.text));
                    }
                    if literal.ends_line {
                        self.cursor.end_line()?;
                    }
                }
                Statement::Require(condition) => self.require(condition)?,
                Statement::Assign(assign) => {
                    let assigned = self.env.assign(assign);
                    assigned.or_else(|error| {
                        self.cannot_evaluate(&format!("`{}`", assign.value.text), error)
                    })?;
                }
                Statement::Repeat(repeat) => value = self.repeat(repeat)?,
                Statement::Choice(choice) => value = self.choice(choice)?,
            }
            values.push(value);
        }
        if !block.hidden.is_empty() {
            self.find_hidden(block, &mut values, start)?;
        }
        let finished = self.env.finish(block, &mut values);
        finished.or_else(|error| self.cannot_evaluate("a total", error))?;
        Ok(values)
    }

    /// Looks for values of the block's own hidden fields, now that all of it has been read.
    fn find_hidden(&mut self, block: &Block, values: &mut [Value], start: usize) -> Read<()> {
        let fields = block.statements.iter().filter_map(Statement::field);
        let names: Vec<_> = fields
            .filter(|it| it.is_hidden)
            .map(|it| &self.syntax.names[it.name])
            .collect();
        let (Some(search), Some(first)) = (&mut self.search, names.first()) else {
            return Ok(());
        };
        let line = first.origin.line;
        match search.run(&mut self.env, block, values) {
            Some(true) => {}
            None => self.unchecked_line = self.unchecked_line.or(Some(line)),
            Some(false) => {
                let names: Vec<_> = names.iter().map(|name| name.text.as_str()).collect();
                return mismatch(
                    start,
                    format!(
                        "no hidden {} (line {line} of the format) can give these values",
                        names.join(", ")
                    ),
                );
            }
        }
        Ok(())
    }

    #[cold]
    fn cannot_evaluate<T>(&self, subject: &str, error: EvalError) -> Read<T> {
        mismatch(
            self.cursor.at,
            format!("{subject} cannot be worked out: {error}"),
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
        self.env.holds(&condition.expr).or_else(|error| {
            // It depends on a hidden value, whose search will check it.
            if error == EvalError::Unknown && !self.syntax.root.hidden.is_empty() {
                return Ok(true);
            }

            let message = format!("`{}` cannot be worked out: {error}", condition.text);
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
        let (fewest, most) = limits.or_else(|error| {
            self.cannot_evaluate(
                &format!("the number of rounds (line {line} of the format)"),
                error,
            )
        })?;
        let mut rounds = Vec::new();
        let mut starts = Vec::new();
        loop {
            let start = self.cursor.at;
            let full = rounds.len() as i128 >= most;
            match &repeat.rounds {
                Rounds::Counted(_) if full => break,
                Rounds::Counted(axis) => self
                    .env
                    .step(axis, rounds.len())
                    .or_else(|error| self.cannot_evaluate("the index", error))?,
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
        let (start, checkpoint, unchecked) =
            (self.cursor, self.env.checkpoint(), self.unchecked_line);
        let mut furthest: Option<Box<Mismatch>> = None;
        for (taken, branch) in choice.branches.iter().enumerate() {
            if branch
                .opening()
                .is_some_and(|it| !{ start }.eat_words(&it.text, it.joins_next))
            {
                continue;
            }
            match self.block(branch) {
                Ok(values) => return Ok(Value::Branch(taken as u32, values)),
                Err(mismatch) => {
                    self.waste(1 + self.cursor.at - start.at)?;
                    (self.cursor, self.unchecked_line) = (start, unchecked);
                    self.env.restore(&checkpoint);
                    furthest = furthest
                        .filter(|it| it.at >= mismatch.at)
                        .or(Some(mismatch));
                }
            }
        }
        furthest.map_or_else(
            || {
                let openings = choice.branches.iter().filter_map(Block::opening);
                let openings: Vec<_> = openings.map(|it| format!("{:?}", it.text)).collect();
                start.expected_token(&openings.join(" or "))
            },
            Err,
        )
    }
}
