//! Class-data sharing for cold runs. The JDK's own archive lacks much that solutions load, such as
//! the classes behind `Scanner` and `printf`; this one is listed from a run of `CommonClasses`.

use std::ffi::OsString;
use std::fs;

use crate::RunnerError;
use crate::build::compiler::BuildContext;
use crate::build::optional_entry;
use crate::cache::CacheEntry;
use crate::key::Key;
use crate::program::ARCHIVE;

const COMMON_CLASSES: &str = include_str!("CommonClasses.java");
const JAVAC_OPTIONS: &str = "-J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC -XDstringConcat=inline";
const OPTIONS: &str = "-XX:+UseSerialGC -XX:-UsePerfData -Xmx256m";

/// The archive for this toolchain's JVM. It is made only if `may_make`, so that opening a cached
/// build never starts a process.
pub(in crate::build) fn archive(
    context: BuildContext<'_>,
    may_make: bool,
) -> Result<Option<CacheEntry>, RunnerError> {
    let Some(java) = &context.toolchain.java else {
        return Ok(None);
    };
    let cache = context.runner.cache();
    let key = Key::of("class archive")
        .add(java)
        .add(COMMON_CLASSES)
        .finish();
    let javac = java.path.with_file_name("javac");
    if !may_make || !javac.exists() {
        return cache.get(&key);
    }
    optional_entry::get(context, &key, |draft| {
        fs::write(draft.join("CommonClasses.java"), COMMON_CLASSES)
            .map_err(|cause| cache.failure(cause))?;
        let archive = format!("-XX:SharedArchiveFile={ARCHIVE}");
        let steps = [
            (&javac, [JAVAC_OPTIONS, "-d classes", "CommonClasses.java"]),
            (
                &java.path,
                [
                    OPTIONS,
                    "-XX:DumpLoadedClassList=list",
                    "-cp classes CommonClasses",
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
        let mut sandbox = context.open_sandbox(draft, draft, &[])?;
        for (tool, arguments) in steps {
            let words = arguments.iter().flat_map(|part| part.split(' '));
            let words = std::iter::once(tool.into()).chain(words.map(OsString::from));
            if let Err(failure) = sandbox.run(words.collect())? {
                return Ok(Err(failure));
            }
        }
        Ok(Ok(()))
    })
}
