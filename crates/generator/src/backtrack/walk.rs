//! Builds the input that the current decisions stand for, or finds out as early as it can that there is none.

use super::analysis::Analysis;
use super::decisions::{Causes, Decisions};
use crate::env::Env;
use crate::input::Value;
use crate::syntax::{
    Axis, Block, Choice, EvalError, Expr, Range, Repeat, Rounds, Statement, Syntax,
};

/// What starting a walk costs, beside the steps of its decisions.
const STARTING_STEPS: u64 = 4;

pub(crate) enum DeadEnd {
    /// No input of the wanted size starts like this.
    Invalid(Causes),
    /// Nor of any size below `at_least`, but a larger one may.
    Larger {
        at_least: u64,
        causes: Causes,
    },
    OutOfSteps,
}

pub(crate) type Walked<T> = Result<T, DeadEnd>;

pub(crate) struct Walk<'w> {
    syntax: &'w Syntax,
    pub analysis: &'w Analysis,
    pub decisions: &'w mut Decisions,
    pub env: Env<'static>,
    /// What decided the lengths and branches so far. Every dead end depends on it.
    shape: Causes,
    pub size: u64,
    pub wanted: u64,
    /// How many more the walk may take.
    pub steps: u64,
}

impl<'w> Walk<'w> {
    pub(crate) fn new(
        syntax: &'w Syntax,
        analysis: &'w Analysis,
        decisions: &'w mut Decisions,
        wanted: u64,
        steps: u64,
    ) -> Self {
        let env = Env::new(syntax);
        Self {
            syntax,
            analysis,
            decisions,
            env,
            shape: Causes::UNNAMED,
            size: 0,
            wanted,
            steps,
        }
    }

    pub(crate) fn input(&mut self) -> Walked<Vec<Value>> {
        self.take_steps(STARTING_STEPS)?;
        let values = self.block(&self.syntax.root)?;
        if self.size < self.wanted {
            return Err(self.invalid(Causes::default()));
        }
        Ok(values)
    }

    fn block(&mut self, block: &Block) -> Walked<Vec<Value>> {
        self.take_steps(1 + block.statements.len() as u64)?;
        self.env.enter(block);
        let mut values = vec![Value::Empty; block.statements.len()];
        for (statement, value) in block.statements.iter().zip(&mut values) {
            match statement {
                Statement::Field(field) => {
                    let value = self.field(field)?;
                    self.env.set(field.name, value);
                }
                Statement::Literal(_) => self.occupy(1)?,
                Statement::Assign(assign) => {
                    let assigned = self.env.assign(assign);
                    self.defined(assigned, Causes::ALL)?;
                }
                Statement::Repeat(repeat) => *value = self.repeat(repeat)?,
                Statement::Choice(choice) => *value = self.choice(choice)?,
                Statement::Require(condition) => {
                    let (before, causes) =
                        (self.env.steps_left, self.analysis.causes(&condition.expr));
                    let holds = self.env.holds(&condition.expr);
                    self.take_steps(before - self.env.steps_left)?;
                    if !self.defined(holds, causes)? {
                        return Err(self.invalid(causes));
                    }
                }
            }
        }
        let finished = self.env.finish(block, &mut values);
        self.defined(finished, Causes::ALL)?;
        for &(total, _) in &block.addends {
            if self
                .analysis
                .ceiling(total)
                .is_some_and(|most| self.env.totals[total] > most)
            {
                return Err(self.invalid(self.analysis.causes(&Expr::Total(total))));
            }
        }
        Ok(values)
    }

    fn repeat(&mut self, repeat: &Repeat) -> Walked<Value> {
        let least = self.analysis.least_size(&repeat.body);
        let count = match &repeat.rounds {
            Rounds::Counted(axis) => self.length(axis, least)?,
            Rounds::Until { name, count, .. } => {
                let count = self.unprinted_length(count, least)?;
                self.env.set(*name, Value::Number(count as i128));
                count
            }
        };
        let mut rounds = Vec::new();
        for position in 0..count {
            self.check_room(least.saturating_mul((count - position) as u64))?;
            if let Rounds::Counted(axis) = &repeat.rounds {
                self.step(axis, position)?;
            }
            let round = self.block(&repeat.body)?;
            if repeat.distinct {
                self.take_steps(position as u64)?;
                if rounds.contains(&round) {
                    return Err(DeadEnd::Invalid(Causes::ALL));
                }
            }
            rounds.push(round);
        }
        Ok(Value::Rounds(rounds))
    }

    fn choice(&mut self, choice: &Choice) -> Walked<Value> {
        let taken = match &choice.condition {
            Some(condition) => usize::from(self.eval_shape(&condition.expr)? == 0),
            None => {
                self.decisions
                    .decide(Causes::UNNAMED, choice.branches.len() as u128) as usize
            }
        };
        Ok(Value::Branch(
            taken as u32,
            self.block(&choice.branches[taken])?,
        ))
    }

    /// The value of an expression that the input's shape depends on.
    pub(crate) fn eval_shape(&mut self, expr: &Expr) -> Walked<i128> {
        self.shape = self.shape | self.analysis.causes(expr);
        let value = self.env.eval(expr);
        self.defined(value, self.shape)
    }

    /// The length of an axis whose elements have at least the size `least`.
    pub(crate) fn length(&mut self, axis: &Axis, least: u64) -> Walked<usize> {
        let length = self.eval_shape(&axis.length)?;
        if length < 0 {
            return Err(self.invalid(Causes::default()));
        }
        let length = usize::try_from(length).unwrap_or(usize::MAX);
        self.check_room(least.saturating_mul(length as u64))?;
        Ok(length)
    }

    /// Decides a length within `range`, for elements that have at least the size `least`.
    pub(crate) fn unprinted_length(&mut self, range: &Range, least: u64) -> Walked<usize> {
        let (low, high) = (
            self.eval_shape(&range.low.expr)?.max(0),
            self.eval_shape(&range.high.expr)?,
        );
        if low > high {
            return Err(self.invalid(Causes::default()));
        }
        let length = low as u128
            + self
                .decisions
                .decide(Causes::UNNAMED, high.abs_diff(low) + 1);
        let length = usize::try_from(length).unwrap_or(usize::MAX);
        self.check_room(least.saturating_mul(length as u64))
            .inspect_err(|_| self.decisions.close())?;
        Ok(length)
    }

    pub(crate) fn step(&mut self, axis: &Axis, position: usize) -> Walked<()> {
        self.take_steps(1)?;
        let stepped = self.env.step(axis, position);
        self.defined(stepped, Causes::ALL)
    }

    /// Ends the walk if `more` values would not fit.
    pub(crate) fn check_room(&self, more: u64) -> Walked<()> {
        self.expect_size(self.size.saturating_add(more), Causes::default())
    }

    /// Ends the walk if the wanted size is below `at_least`.
    pub(crate) fn expect_size(&self, at_least: u64, causes: Causes) -> Walked<()> {
        if at_least > self.wanted {
            return Err(DeadEnd::Larger {
                at_least,
                causes: causes | self.shape,
            });
        }
        Ok(())
    }

    pub(crate) fn occupy(&mut self, values: u64) -> Walked<()> {
        self.check_room(values)?;
        self.size += values;
        Ok(())
    }

    pub(crate) fn take_steps(&mut self, steps: u64) -> Walked<()> {
        self.steps = self.steps.checked_sub(steps).ok_or(DeadEnd::OutOfSteps)?;
        self.env.poll(steps).map_err(|_| DeadEnd::OutOfSteps)
    }

    pub(crate) fn invalid(&self, causes: Causes) -> DeadEnd {
        DeadEnd::Invalid(causes | self.shape)
    }

    /// The validator refuses an input in which an expression has no value, but one that merely takes
    /// too long must not be skipped in silence.
    pub(crate) fn defined<T>(&self, result: Result<T, EvalError>, causes: Causes) -> Walked<T> {
        result.map_err(|fault| match fault {
            EvalError::TooSlow => DeadEnd::OutOfSteps,
            _ => self.invalid(causes),
        })
    }

    /// Decides among `options`, passing over those that are not admitted for the sake of `causes`.
    pub(crate) fn decide(
        &mut self,
        owner: Causes,
        causes: Causes,
        options: u128,
        mut admits: impl FnMut(u128) -> bool,
    ) -> Walked<u128> {
        if options == 0 {
            return Err(self.invalid(causes));
        }
        let mut taken = self.decisions.decide(owner, options);
        loop {
            self.take_steps(1)?;
            if admits(taken) {
                return Ok(taken);
            }
            taken = self
                .decisions
                .refuse(causes | self.shape)
                .ok_or_else(|| self.invalid(causes))?;
        }
    }
}
