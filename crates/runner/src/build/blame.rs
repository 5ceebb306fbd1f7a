//! Tells a wrong source from a broken toolchain, by giving the compiler a program that is known to
//! be right.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Mutex;

use judge_sandbox::Ending;

use super::workshop::{MAX_FILES, Refusal, Tools};
use super::{attempt, diagnosis, stage};
use crate::RunnerError;
use crate::cache::lock;
use crate::key::Key;
use crate::source::Bundle;

/// The languages and flags that have compiled their sample for this judge.
#[derive(Debug, Default)]
pub(crate) struct Proven(Mutex<HashSet<Key>>);

/// Fails if `refusal` is not the source's fault.
pub(super) fn check(
    tools: Tools<'_>,
    bundle: &Bundle,
    refusal: &Refusal,
    draft: &Path,
) -> Result<(), RunnerError> {
    let Tools {
        runner, language, ..
    } = tools;
    let broken = |what: &str, refusal: &Refusal| RunnerError::ToolchainBroken {
        language: language.name().to_owned(),
        message: format!("{what}\n{}", diagnosis::message(language.family, refusal)),
    };
    let is_full =
        |disk: rustix::fs::StatVfs| disk.f_bavail.saturating_mul(disk.f_frsize) < MAX_FILES.get();
    if refusal.says(&["No space left", "no space left"])
        && rustix::fs::statvfs(draft).is_ok_and(is_full)
    {
        return Err(broken("the disk that holds the cache is full", refusal));
    }
    let is_suspect = diagnosis::may_be_the_machine(refusal);
    let points_at_source = || {
        let output = bundle.names.restore(&refusal.output, &[]);
        output
            .lines()
            .take(200)
            .any(|line| bundle.names.locate(line).is_some())
    };
    let name = Key::of("sample")
        .add(language.name())
        .add(&bundle.flags)
        .add(bundle.sanitize)
        .finish();
    if !is_suspect && (points_at_source() || lock(&runner.proven().0).contains(&name)) {
        return Ok(());
    }
    let Some(text) = &language.sample else {
        return match refusal.ending {
            // What shells and the dynamic loader exit with when a program cannot be started.
            Ending::Exited(126 | 127) if !points_at_source() => {
                Err(broken("it cannot be started", refusal))
            }
            _ => Ok(()),
        };
    };
    let sample = bundle.sample(language, text);
    let draft = runner.cache().draft()?;
    let folder = stage(tools, &sample, draft.path())?;
    if let Err(refusal) = attempt::compile(tools, &sample, draft.path(), &folder)? {
        let flags = if bundle.flags.is_empty() {
            ""
        } else {
            " with these flags"
        };
        return Err(broken(
            &format!("it cannot compile even a minimal program{flags}"),
            &refusal,
        ));
    }
    lock(&runner.proven().0).insert(name);
    Ok(())
}
