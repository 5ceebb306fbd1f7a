//! A precompiled `bits/stdc++.h`, which is most of the time that a C++ solution takes to compile.
//!
//! It is offered only to a file whose very first line of code includes that header, and is made
//! with that build's own flags. So no macro or pragma can come before it, and the compiler's state
//! after it is the same either way.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::compiler::BuildContext;
use super::optional_entry;
use crate::RunnerError;
use crate::cache::CacheEntry;
use crate::key::Key;
use crate::source::Bundle;

const SEED: &str = "#include <bits/stdc++.h>\n";
/// What a second `#include` of the header finds, since only the first can use the precompiled one.
const FORWARD: &str = "#pragma GCC system_header\n#include_next <bits/stdc++.h>\n";
const ARGUMENTS: [&str; 6] = [
    "-c",
    "-x",
    "c++-header",
    "seed.h",
    "-o",
    "bits/stdc++.h.gch",
];

/// A folder to add to the search path of the bundle's precompilable units.
pub(super) fn get(
    context: BuildContext<'_>,
    bundle: &Bundle,
    flags: &[String],
) -> Result<Option<CacheEntry>, RunnerError> {
    if !is_safe(context, bundle, flags) {
        return Ok(None);
    }
    let key = Key::of("header").add(context.toolchain).add(flags).finish();
    optional_entry::get(context, &key, |draft| {
        fs::create_dir(draft.join("bits"))
            .and_then(|()| fs::write(draft.join("bits/stdc++.h"), FORWARD))
            .and_then(|()| fs::write(draft.join("seed.h"), SEED))
            .map_err(|cause| context.runner.cache().failure(cause))?;
        let mut words = vec![OsString::from(&context.toolchain.tool.path)];
        words.extend(flags.iter().map(OsString::from));
        words.extend(ARGUMENTS.map(OsString::from));
        let made = context.open_sandbox(draft, draft, &[])?.run(words);
        // It would answer a program's `#include <seed.h>`.
        fs::remove_file(draft.join("seed.h"))
            .map_err(|cause| context.runner.cache().failure(cause))?;
        made
    })
}

fn is_safe(context: BuildContext<'_>, bundle: &Bundle, flags: &[String]) -> bool {
    // Clang does not look for a `.gch` on the search path.
    let is_gcc = !context.toolchain.tool.version.contains("clang");
    let is_cpp = context.language.is_source(Path::new("a.cpp")) && !context.language.own_compile;
    let changes_includes = |flag: &String| {
        ["-i", "-I", "-x"]
            .iter()
            .any(|start| flag.starts_with(start))
    };
    // A library may have a header of its own under a standard name, such as `vector` or `math.h`.
    let is_standard = |name: &PathBuf| {
        let is_bare = name.extension().is_none() && name.components().count() == 1;
        is_bare || name.starts_with("bits") || Path::new("/usr/include").join(name).exists()
    };
    !bundle.precompilable.is_empty()
        && is_gcc
        && is_cpp
        && !flags.iter().any(changes_includes)
        && !bundle.searchable.iter().any(is_standard)
}
