//! Makes the run of a caller look like that of a program which prints its function's result.

use std::sync::Arc;

use judge_sandbox::{Blob, Ending};

use super::{Mode, Run, RunRequest};
use crate::call::{CallReply, Request, without_caller};

/// Words in a crash that came of reading an empty standard input.
const READS_INPUT: &[&str] = &["EOFError", "java.util.NoSuchElementException: No line"];

impl RunRequest {
    pub(crate) fn asking(&self, request: &Request<'_>) -> Self {
        Self {
            input: request.input.clone(),
            ..self.clone()
        }
    }
}

impl Run {
    /// Its output becomes the result's literal. What the source printed joins its standard error.
    pub(crate) fn take_reply(&mut self, request: Request<'_>) {
        let CallReply {
            called,
            result,
            mut printed,
            hint,
        } = request.reply(&self.stdout);
        let name = &called.function;
        let errors = without_caller(&String::from_utf8_lossy(&self.stderr));
        self.hint = match self.uncaught
            && READS_INPUT
                .iter()
                .any(|sign| self.reason.as_ref().is_some_and(|it| it.starts_with(sign)))
        {
            true => Some(format!(
                "`{name}` is given all that it needs as arguments, and must not read input"
            )),
            false => self
                .hint
                .take()
                .filter(|_| self.ending != Ending::Exited(0))
                .or(hint),
        };
        self.reason = self.reason.as_deref().map(without_caller);
        self.stdout = Blob::default();
        let fault = match result {
            Some(Ok(value)) => {
                self.stdout = format!("{value}\n").into_bytes().into();
                None
            }
            Some(Err(refusal)) => Some(refusal),
            None => (matches!(self.ending, Ending::Exited(_)) && !self.uncaught).then(|| {
                format!("the program exited before `{name}` returned; it must `return` its answer")
            }),
        };
        if let Some(reason) = fault {
            (self.ending, self.uncaught) = (Ending::Exited(1), true);
            (self.reason, self.hint) = (Some(reason), None);
        }
        if self.mode == Mode::Cold {
            printed.extend_from_slice(errors.as_bytes());
            self.stderr = printed.into();
        }
        self.called = Some(Arc::new(called));
    }
}
