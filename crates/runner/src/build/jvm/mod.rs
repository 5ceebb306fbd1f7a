//! What is particular to Java and Kotlin: the main class, and ways around the JVM's slow start.

mod class_archive;
mod class_file;

use std::fs;
use std::path::Path;

use super::compiler::{BuildContext, CompilerFailure};
use crate::RunnerError;
use crate::javac::CompileServer;
use crate::language::Family;
use crate::source::Bundle;
pub(super) use class_archive::archive;
pub(super) use class_file::main_class;

/// Writes the classes to `output`. `None` when this build is left to the language's own command.
pub(super) fn compile_in_server(
    context: BuildContext<'_>,
    bundle: &Bundle,
    units: &[&String],
    output: &Path,
) -> Result<Option<Result<(), CompilerFailure>>, RunnerError> {
    let (runner, language) = (context.runner, context.language);
    let runs_no_processors = language.flags.iter().any(|flag| flag == "-proc:none");
    let is_plain = bundle.flags.is_empty() && bundle.jars.is_empty() && !language.own_compile;
    if language.family != Family::Java || !is_plain || !runs_no_processors {
        return Ok(None);
    }
    let sources = Vec::from_iter(units.iter().map(|unit| (unit.as_str(), bundle.text(unit))));
    let start = || {
        let mut layout = context.toolchain.layout();
        layout.threads = 256;
        let sandbox = runner.sandbox(&layout)?;
        CompileServer::start(
            sandbox,
            context.toolchain,
            &language.flags,
            context.limits(),
        )
    };
    let servers = runner.compile_servers();
    let Some(reply) = servers.compile(language, runner.expected(language), &sources, start)? else {
        return Ok(None);
    };
    if !reply.compiled {
        // Anything but an error in a source, such as a crash of the compiler, is for `javac` to
        // confirm.
        let is_in_source = reply.messages.contains(": error: ");
        return Ok(is_in_source.then(|| Err(CompilerFailure::plain(reply.messages))));
    }
    let written = reply.classes.into_iter().try_for_each(|(name, bytes)| {
        let path =
            output.join(name.replace('.', "/").trim_start_matches('/').to_owned() + ".class");
        fs::create_dir_all(path.parent().unwrap_or(output))?;
        fs::write(&path, bytes)
    });
    Ok(written.ok().map(Ok))
}
