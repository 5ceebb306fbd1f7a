//! Applies a [`Check`] on one worker.

use judge_core::Judgement;
use judge_runner::Blob;

use super::{Check, Place, Ruling, Unit};
use crate::program::{Built, Executor, Role, Start};
use crate::{Engine, Result, text};

impl Check {
    /// Builds the checker program, if there is one.
    pub(crate) fn build(&self, engine: &Engine, start: Start) -> Result<Check<Built>> {
        Ok(match self {
            Self::Compare(comparison) => Check::Compare(*comparison),
            Self::Builtin(checker) => Check::Builtin(checker),
            Self::Program(path, protocol) => Check::Program(
                engine.build_own(Role::Checker, path, &[], start)?,
                *protocol,
            ),
        })
    }
}

impl Check<Built> {
    /// A checker for one worker. It opens its sandbox when it is first needed.
    pub(crate) fn checker(&self) -> Checker {
        Checker(match self {
            Self::Compare(comparison) => Check::Compare(*comparison),
            Self::Builtin(checker) => Check::Builtin(checker),
            Self::Program(built, protocol) => Check::Program(built.executor(), *protocol),
        })
    }
}

/// One worker's means of checking outputs.
pub(crate) struct Checker(Check<Executor>);

impl Checker {
    /// Rules on `output`. The answer may be as it was saved, or as the reference printed it.
    pub(crate) fn rule(
        &mut self,
        input: &Blob,
        output: &Blob,
        answer: &Blob,
        start: Start,
    ) -> Result<Ruling> {
        if let Check::Compare(comparison) = &self.0 {
            // An answer always matches itself, also where its missing final newline would count.
            if comparison.unit == Unit::Exact && output[..] == answer[..] {
                return Ok(Ruling::Right);
            }
        }
        let answer = match text::normalised(answer) {
            Ok(answer) => answer,
            Err(error) => return Ok(Ruling::Broken(format!("cannot hold the answer: {error}"))),
        };
        Ok(match &mut self.0 {
            Check::Compare(comparison) => comparison.rule(&answer, output),
            Check::Builtin(checker) => match checker.check(input, output, &answer) {
                Ok(Judgement::Accepted) => Ruling::Right,
                Ok(Judgement::Rejected(rejection)) => Ruling::Wrong {
                    reason: format!("line {}: {rejection}", rejection.line()),
                    place: Some(Place {
                        expected: line_start(&answer, rejection.line()),
                        actual: line_start(output, rejection.line()),
                    }),
                },
                Err(error) => Ruling::Broken(format!("the checker failed: {error}")),
            },
            Check::Program(executor, protocol) => {
                protocol.ruling(&executor.run(&protocol.job(input, output, &answer), start)?)
            }
        })
    }

    /// The checker program's executor, if there is one.
    pub(crate) fn executor(&self) -> Option<&Executor> {
        match &self.0 {
            Check::Program(executor, _) => Some(executor),
            _ => None,
        }
    }
}

/// The offset at which a line, counted from 1, starts; the end of the text if there is no such line.
fn line_start(text: &[u8], line: usize) -> usize {
    match line.checked_sub(2) {
        None => 0,
        Some(ends) => memchr::memchr_iter(b'\n', text)
            .nth(ends)
            .map_or(text.len(), |end| end + 1),
    }
}
