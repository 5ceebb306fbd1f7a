//! Builds by a problem's own command, such as `make`.
//!
//! The command may run anything that a student wrote. So it works on a second copy of the sources,
//! which is thrown away, and only the executable passes into the cache.

use std::fs;
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use super::compiler::{BuildContext, Compiled, CompilerFailure};
use crate::RunnerError;
use crate::program::{OUTPUT, PROGRAM};
use crate::source::{BUILD_TOOLS, BuildCommand, Bundle};

pub(super) fn run(
    context: BuildContext<'_>,
    bundle: &Bundle,
    build: &BuildCommand,
    draft: &Path,
) -> Compiled<()> {
    let cache = context.runner.cache();
    let failed = |cause| cache.failure(cause);
    let copy = cache.draft()?;
    bundle.write_to(copy.path()).map_err(failed)?;
    let folder: PathBuf = copy.path().join(&bundle.base).components().collect();
    let command = ["/bin/sh", "-c", &build.command].map(Into::into);
    let ran = context
        .open_sandbox(copy.path(), &folder, &[])?
        .run(command.into())?;
    if let Err(mut failure) = ran {
        if let Some(tool) = missing_tool(&failure) {
            return Err(RunnerError::ToolchainMissing {
                language: context.language.name().to_owned(),
                advice: format!("`{}` starts {tool}, which was not found", build.command),
            });
        }
        failure.output = bundle.names.restore(&failure.output, &[&folder]);
        return Ok(Err(failure));
    }
    let Some(program) = executable(copy.path(), &folder.join(&build.program)) else {
        return Ok(Err(CompilerFailure::plain(format!(
            "`{}` ended well, but made no executable called {}",
            build.command,
            build.program.display()
        ))));
    };
    keep(&program, &draft.join(OUTPUT)).map_err(failed)?;
    Ok(Ok(()))
}

/// A well-known tool that `make` or the shell could not start.
fn missing_tool(failure: &CompilerFailure) -> Option<&'static str> {
    BUILD_TOOLS.into_iter().find(|tool| {
        let signs = [
            "No such file or directory",
            "not found",
            "command not found",
        ];
        let mut signs = signs.iter().map(|sign| format!(": {tool}: {sign}"));
        // A compiler says the same of a header with that name, after "error".
        let lines = || failure.output.lines().filter(|it| !it.contains("error"));
        signs.any(|sign| lines().any(|line| line.ends_with(&sign)))
    })
}

/// The file, if it can be started. A link must not lead out of the copy: the judge can read what the
/// build cannot.
fn executable(copy: &Path, path: &Path) -> Option<PathBuf> {
    let real = path.canonicalize().ok()?;
    let is_inside = real.starts_with(copy.canonicalize().ok()?) && real.is_file();
    let mut head = [0; 4];
    let mut file = is_inside.then(|| fs::File::open(&real).ok())??;
    io::Read::read_exact(&mut file, &mut head).ok()?;
    (head == *b"\x7fELF").then_some(real)
}

fn keep(program: &Path, output: &Path) -> io::Result<()> {
    fs::create_dir_all(output)?;
    fs::copy(program, output.join(PROGRAM))?;
    fs::set_permissions(output.join(PROGRAM), fs::Permissions::from_mode(0o755))
}
