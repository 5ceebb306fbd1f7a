//! Class-data sharing for cold runs. The JDK's own archive lacks much that solutions load, such as
//! the classes behind `Scanner` and `printf`; this one is listed from a rehearsal that uses them.

use std::ffi::OsString;
use std::fs;

use crate::RunnerError;
use crate::build::shortcut;
use crate::build::workshop::Tools;
use crate::cache::CacheEntry;
use crate::key::Key;

/// The archive's name in its entry.
pub(crate) const ARCHIVE: &str = "classes.jsa";
const REHEARSAL: &str = include_str!("Rehearsal.java");
const JAVAC_OPTIONS: &str = "-J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC -XDstringConcat=inline";
const OPTIONS: &str = "-XX:+UseSerialGC -XX:-UsePerfData -Xmx256m";

/// The archive for this toolchain's JVM. It is made only if `may_make`, so that opening a cached
/// build never starts a process.
pub(in crate::build) fn archive(
    tools: Tools<'_>,
    may_make: bool,
) -> Result<Option<CacheEntry>, RunnerError> {
    let Some(java) = &tools.toolchain.java else {
        return Ok(None);
    };
    let cache = tools.runner.cache();
    let key = Key::of("sharing").add(java).add(REHEARSAL).finish();
    let javac = java.path.with_file_name("javac");
    if !may_make || !javac.exists() {
        return cache.get(&key);
    }
    shortcut::obtain(tools, &key, |draft| {
        fs::write(draft.join("Rehearsal.java"), REHEARSAL).map_err(|cause| cache.failure(cause))?;
        let archive = format!("-XX:SharedArchiveFile={ARCHIVE}");
        let steps = [
            (&javac, [JAVAC_OPTIONS, "-d classes", "Rehearsal.java"]),
            (
                &java.path,
                [
                    OPTIONS,
                    "-XX:DumpLoadedClassList=list",
                    "-cp classes Rehearsal",
                ],
            ),
            // With nothing on its class path, the archive fits a program with any.
            (
                &java.path,
                [
                    OPTIONS,
                    "-Xshare:dump -XX:SharedClassListFile=list",
                    &archive,
                ],
            ),
        ];
        let mut workshop = tools.workshop(draft, draft, &[])?;
        for (tool, arguments) in steps {
            let words = arguments.iter().flat_map(|part| part.split(' '));
            let words = std::iter::once(tool.into()).chain(words.map(OsString::from));
            if let Err(refusal) = workshop.run(words.collect())? {
                return Ok(Err(refusal));
            }
        }
        Ok(Ok(()))
    })
}
