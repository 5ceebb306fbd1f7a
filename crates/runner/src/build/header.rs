//! A precompiled `bits/stdc++.h`, which takes three quarters off the time to compile a typical C++ solution.
//!
//! It is offered only to a file whose very first line of code includes that header, and is made with that build's own
//! flags. So no macro or pragma can come before it, and the compiler's state after it is the same either way.

use std::fs;
use std::path::Path;

use super::workshop::Tools;
use crate::RunnerError;
use crate::cache::{Entry, Key};
use crate::source::Bundle;

const HEADER: &str = "bits/stdc++.h";
/// The note that a build with these flags has already done without the header.
const WANTED: &[u8] = b"wanted";
/// The note that the header cannot be made with these flags.
const REFUSED: &[u8] = b"refused";

/// A folder to search first, if the header is there or worth making now.
///
/// Making it costs as much as two or three builds, so the first build with some flags does without, unless more are
/// expected. While one thread makes it, the others do without too.
pub(super) fn get(
    tools: Tools<'_>,
    bundle: &Bundle,
    flags: &[String],
) -> Result<Option<Entry>, RunnerError> {
    let Tools {
        runner,
        language,
        toolchain,
    } = tools;
    // Clang ignores a `.gch` on the search path, and `-include` puts something before the first line.
    let is_gcc = !toolchain.tool.version.contains("clang");
    let is_plain = !flags
        .iter()
        .any(|flag| flag.starts_with("-i") || flag.starts_with("-x") || flag.starts_with("-I"));
    let is_cpp = language.extensions.iter().any(|ending| ending == "cpp");
    // A library may have a header of its own under a standard name, such as `vector` or `bits/stdc++.h`.
    let shadows = bundle.searchable.iter().any(|name| {
        let is_bare = name.extension().is_none() && name.components().count() == 1;
        is_bare || name.starts_with("bits") || Path::new("/usr/include").join(name).exists()
    });
    if bundle.precompilable.is_empty()
        || language.own_compile
        || !is_gcc
        || !is_plain
        || !is_cpp
        || shadows
    {
        return Ok(None);
    }
    let cache = runner.cache();
    let key = Key::of("header")
        .fact((toolchain.identity(), flags))
        .finish();
    if let Some(entry) = cache.get(&key)? {
        return Ok(Some(entry));
    }
    match cache.read_note(&key).as_deref() {
        Some(REFUSED) => return Ok(None),
        None if runner.expected(language) < 4 => {
            cache.write_note(&key, WANTED);
            return Ok(None);
        }
        _ if cache.is_in_hand(&key) || !cache.has_room_for(super::workshop::MAX_FILES) => {
            return Ok(None);
        }
        _ => {}
    }
    let made = cache.obtain(&key, |draft| {
        // A second `#include` of the header finds this file rather than the precompiled one.
        let files = [("seed.h", "include"), (HEADER, "include_next")];
        let written = fs::create_dir(draft.join("bits")).and_then(|()| {
            files.iter().try_for_each(|(name, directive)| {
                let quiet = if *name == HEADER {
                    "#pragma GCC system_header\n"
                } else {
                    ""
                };
                fs::write(
                    draft.join(name),
                    format!("{quiet}#{directive} <{HEADER}>\n"),
                )
            })
        });
        written.map_err(|cause| cache.failure(cause))?;
        let mut words = vec![toolchain.tool.path.clone().into()];
        words.extend(flags.iter().map(Into::into));
        words.extend(
            [
                "-c",
                "-x",
                "c++-header",
                "seed.h",
                "-o",
                &format!("{HEADER}.gch"),
            ]
            .map(Into::into),
        );
        let made = tools.workshop(draft, draft, &[])?.run(words);
        let _ = fs::remove_file(draft.join("seed.h"));
        made
    })?;
    if made.is_err() {
        cache.write_note(&key, REFUSED);
    }
    Ok(made.ok())
}
