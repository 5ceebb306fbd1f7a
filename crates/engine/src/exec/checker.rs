//! Applies a [`Check`] on one worker.

use judge_core::Judgement;
use judge_problem::check::{Calling, Comparison, Place, Ruling, Unit};
use judge_problem::{TestSettings, text};
use judge_runner::Blob;

use super::protocol;
use crate::exec::{Built, Executor, Start};
use crate::role::Role;
use crate::{Engine, Result};

const UNFIT_ANSWER: &str = "the checker also rejects the output that stands as the answer, \
    so a solution's output cannot serve as its answer file";

/// A problem's check, with its program built (`Built`) or opened on one worker (`Executor`).
pub(crate) enum Check<P> {
    Compare(Comparison),
    Builtin(&'static judge_core::Checker),
    Program(P, Calling),
}

impl Check<Built> {
    /// Builds the checker program, if there is one.
    pub(crate) fn build(
        check: &judge_problem::check::Check,
        engine: &Engine,
        start: Start,
    ) -> Result<Self> {
        use judge_problem::check::Check::*;
        Ok(match check {
            Compare(comparison) => Self::Compare(*comparison),
            Builtin(checker) => Self::Builtin(checker),
            Program(path, calling) => Self::Program(
                engine.build_own(Role::Checker, path, &[], start)?,
                calling.clone(),
            ),
        })
    }

    /// A checker for one worker. It opens its sandbox when it is first needed.
    pub(crate) fn checker(&self) -> Checker {
        Checker(match self {
            Self::Compare(comparison) => Check::Compare(*comparison),
            Self::Builtin(checker) => Check::Builtin(checker),
            Self::Program(built, calling) => Check::Program(built.executor(), calling.clone()),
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
        self.rule_test(&TestSettings::default(), input, output, answer, start)
    }

    /// As [`Checker::rule`], for a test with settings of its own.
    pub(crate) fn rule_test(
        &mut self,
        settings: &TestSettings,
        input: &Blob,
        output: &Blob,
        answer: &Blob,
        start: Start,
    ) -> Result<Ruling> {
        if let Check::Compare(usual) = &self.0 {
            let comparison = settings.comparison.unwrap_or(*usual);
            // An answer always matches itself, also where its missing final newline would count.
            // ICPC's comparison takes the answer's spacing as it is.
            if comparison.unit == Unit::Exact
                && (comparison.icpc.is_some() || output[..] == answer[..])
            {
                return Ok(comparison.rule(answer, output));
            }
        }
        let answer = match text::normalised(answer) {
            Ok(answer) => answer,
            Err(error) => return Ok(Ruling::Broken(format!("cannot hold the answer: {error}"))),
        };
        Ok(match &mut self.0 {
            Check::Compare(usual) => settings.comparison.unwrap_or(*usual).rule(&answer, output),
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
            Check::Program(executor, calling) => {
                let mut ask = |output: &Blob| -> Result<Ruling> {
                    let job = protocol::job(calling, settings, input, Some(output), &answer);
                    Ok(protocol::ruling(
                        calling,
                        Role::Checker,
                        settings,
                        &executor.run(&job, start)?,
                    ))
                };
                match ask(output)? {
                    Ruling::Wrong { .. }
                        if protocol::may_misread(calling, settings, &answer)
                            && !ask(&answer)?.is_right() =>
                    {
                        Ruling::Broken(UNFIT_ANSWER.into())
                    }
                    ruling => ruling,
                }
            }
        })
    }

    /// Whether it only holds the output against the answer.
    pub(crate) fn compares(&self) -> bool {
        matches!(self.0, Check::Compare(_))
    }

    /// The checker program, if there is one, for a caller that adds to its job.
    pub(crate) fn program(&mut self) -> Option<(&mut Executor, &Calling)> {
        match &mut self.0 {
            Check::Program(executor, calling) => Some((executor, calling)),
            _ => None,
        }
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
