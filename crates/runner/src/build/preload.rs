//! The library that is preloaded into a C or C++ program, however it was linked. It holds the leak
//! checker of `leaks/checker.c`, and what turns off buffering where a build command links the
//! program.

use std::ffi::OsString;
use std::fs;

use super::artifact::has_address_sanitizer;
use super::compiler::BuildContext;
use crate::cache::CacheEntry;
use crate::key::Key;
use crate::program::{OUTPUT, PRELOAD, PROGRAM};
use crate::source::{Bundle, UNBUFFER_STDIO};
use crate::{Program, Runner, RunnerError};

const LEAK_CHECKER: [(&str, &str); 3] = [
    ("checker.c", include_str!("../../leaks/checker.c")),
    ("blocks.h", include_str!("../../leaks/blocks.h")),
    ("allocator.h", include_str!("../../leaks/allocator.h")),
];
const FLAGS: &str = "-x c -std=gnu11 -O1 -fno-builtin -fPIC -shared -static-libgcc";

/// The entry with the library for the program of the entry `build`, if it needs one.
pub(super) fn get(
    context: BuildContext<'_>,
    bundle: &Bundle,
    build: &CacheEntry,
) -> Result<Option<CacheEntry>, RunnerError> {
    let mut files = Vec::from_iter(
        bundle
            .preloads_unbuffer
            .then_some(("unbuffer.c", UNBUFFER_STDIO)),
    );
    files.extend(LEAK_CHECKER.into_iter().filter(|_| bundle.forbid_leaks));
    if files.is_empty() {
        return Ok(None);
    }
    let sanitized = has_address_sanitizer(&build.path().join(OUTPUT).join(PROGRAM));
    let cache = context.runner.cache();
    let key = Key::of("preload")
        .add(context.toolchain)
        .add(&files)
        .add(sanitized)
        .finish();
    let made = cache.get_or_compile(&key, |draft| {
        for (name, text) in &files {
            fs::write(draft.join(name), text).map_err(|cause| cache.failure(cause))?;
        }
        let units = files
            .iter()
            .map(|(name, _)| *name)
            .filter(|name| name.ends_with(".c"));
        let arguments = FLAGS
            .split(' ')
            .chain(units)
            .chain(["-pthread", "-ldl", "-o", PRELOAD]);
        let mut words = vec![OsString::from(&context.toolchain.tool.path)];
        words.extend(arguments.map(Into::into));
        words.extend(sanitized.then(|| "-DUNDER_SANITIZER".into()));
        context.open_sandbox(draft, draft, &[])?.run(words)
    })?;
    made.map(Some)
        .map_err(|failure| RunnerError::ToolchainBroken {
            language: context.language.name().to_owned(),
            message: format!(
                "it cannot compile the judge's own library, which needs glibc\n{}",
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
