//! Tells a wrong source from a broken toolchain.
//!
//! A language's *sample* is a minimal program that is known to be right. A failure is the source's
//! if the compiler points at one of its lines, or else if the sample compiles with the same flags.
//! Any other failure must be reported as the judge's, and never as a compile error.

use std::sync::atomic::Ordering;

use judge_sandbox::Ending;

use super::compiler::{BuildContext, CompilerFailure};
use super::{attempt, diagnosis, stage};
use crate::RunnerError;
use crate::key::Key;
use crate::source::Bundle;

/// Fails if `failure` is not the source's fault.
pub(super) fn check(
    context: BuildContext<'_>,
    bundle: &Bundle,
    failure: &CompilerFailure,
) -> Result<(), RunnerError> {
    let BuildContext {
        runner, language, ..
    } = context;
    let broken = |what: &str, failure: &CompilerFailure| RunnerError::ToolchainBroken {
        language: language.name().to_owned(),
        message: format!("{what}\n{}", diagnosis::message(language.family, failure)),
    };
    let is_suspect = diagnosis::may_be_machine_fault(failure);
    let points_at_source = || {
        let output = bundle.names.restore(&failure.output, &[]);
        output
            .lines()
            .take(200)
            .any(|line| bundle.names.locate(line).is_some())
    };
    let name = Key::of("sample")
        .add(language)
        .add(&bundle.flags)
        .add(bundle.sanitize)
        .finish();
    let has_passed = runner.has_passed(name);
    if !is_suspect && (points_at_source() || has_passed.load(Ordering::Relaxed)) {
        return Ok(());
    }
    let Some(text) = &language.sample else {
        return match failure.ending {
            // What shells and the dynamic loader exit with when a program cannot be started.
            Ending::Exited(126 | 127) if !points_at_source() => {
                Err(broken("it cannot be started", failure))
            }
            _ => Ok(()),
        };
    };
    tracing::debug!(
        reason = "the failure may not be the source's",
        "compiling the sample program"
    );
    let sample = Bundle::sample(language, text, &bundle.flags, bundle.sanitize);
    let draft = runner.cache().draft()?;
    let folder = stage(context, &sample, draft.path())?;
    if let Err(failure) = attempt::compile(context, &sample, draft.path(), &folder)? {
        let flags = if bundle.flags.is_empty() {
            ""
        } else {
            " with these flags"
        };
        return Err(broken(
            &format!("it cannot compile even a minimal program{flags}"),
            &failure,
        ));
    }
    has_passed.store(true, Ordering::Relaxed);
    Ok(())
}
