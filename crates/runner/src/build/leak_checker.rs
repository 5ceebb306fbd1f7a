//! Builds the leak checker of `leaks/checker.c`, and turns the addresses that it gives into lines.

use std::ffi::OsString;
use std::fs;

use super::artifact::has_address_sanitizer;
use super::compiler::BuildContext;
use crate::cache::CacheEntry;
use crate::key::Key;
use crate::program::{LEAK_CHECKER, OUTPUT, PROGRAM};
use crate::{Program, Runner, RunnerError};

const FILES: [(&str, &str); 3] = [
    ("checker.c", include_str!("../../leaks/checker.c")),
    ("blocks.h", include_str!("../../leaks/blocks.h")),
    ("allocator.h", include_str!("../../leaks/allocator.h")),
];
const ARGUMENTS: &str =
    "-x c -std=gnu11 -O1 -fno-builtin -fPIC -shared -static-libgcc checker.c -pthread -ldl -o";

/// An entry with the library that is preloaded into the program of the entry `build`.
pub(super) fn get(
    context: BuildContext<'_>,
    build: &CacheEntry,
) -> Result<CacheEntry, RunnerError> {
    let sanitized = has_address_sanitizer(&build.path().join(OUTPUT).join(PROGRAM));
    let cache = context.runner.cache();
    let key = Key::of("leak checker")
        .add(context.toolchain)
        .add(&FILES[..])
        .add(sanitized)
        .finish();
    let made = cache.get_or_compile(&key, |draft| {
        for (name, text) in FILES {
            fs::write(draft.join(name), text).map_err(|cause| cache.failure(cause))?;
        }
        let mut words = vec![OsString::from(&context.toolchain.tool.path)];
        words.extend(ARGUMENTS.split(' ').chain([LEAK_CHECKER]).map(Into::into));
        words.extend(sanitized.then(|| "-DUNDER_SANITIZER".into()));
        context.open_sandbox(draft, draft, &[])?.run(words)
    })?;
    made.map_err(|failure| RunnerError::ToolchainBroken {
        language: context.language.name().to_owned(),
        message: format!(
            "it cannot compile the leak checker, which needs the GNU C library\n{}",
            super::diagnosis::message(context.language.family, &failure)
        ),
    })
}

impl Runner {
    /// For each address of a program's code, innermost call first, its function and its `file:line`.
    /// There are none where `addr2line` is missing or fails.
    pub(crate) fn symbolize(
        &self,
        program: &Program,
        addresses: &[u64],
    ) -> Result<Vec<(String, String)>, RunnerError> {
        let context = self.context_of(program);
        let mut layout = context.toolchain.layout();
        layout.read.push(program.entry().path().to_owned());
        // The tool is the compiler's neighbour, so the command's `PATH` has it.
        let start = ["/usr/bin/env", "addr2line", "-Cfise"].map(OsString::from);
        let mut words = Vec::from(start);
        words.push(program.executable().into());
        words.extend(addresses.iter().map(|it| format!("{it:#x}").into()));
        let command = context.toolchain.command(words, context.limits());
        let printed = self.sandbox(&layout)?.run(&command)?.stdout;
        let text = String::from_utf8_lossy(&printed);
        let lines = Vec::from_iter(text.lines());
        let frame = |pair: &[&str]| (pair[0].to_owned(), pair[1].to_owned());
        Ok(lines.chunks_exact(2).map(frame).collect())
    }
}
