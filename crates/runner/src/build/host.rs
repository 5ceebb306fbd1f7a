//! Builds for warm runs: the hosts' own code, and programs linked again with it.

use std::ffi::OsString;
use std::fs;
use std::path::Path;

use super::compiler::{BuildContext, CompilerFailure};
use super::object_name;
use crate::cache::CacheEntry;
use crate::key::Key;
use crate::program::PROGRAM;
use crate::{Program, Runner, RunnerError};

/// The inner error is what the compiler said.
type HostEntry = Result<Result<CacheEntry, String>, RunnerError>;

fn words(failure: CompilerFailure) -> String {
    format!("{}\n{}", failure.reason, failure.output)
}

impl Runner {
    /// An entry with `files`, and what each C, Java and Python file compiles to.
    pub(crate) fn compile_host(
        &self,
        program: &Program,
        files: &[(&str, &str)],
        flags: &[&str],
    ) -> HostEntry {
        let context = self.context_of(program);
        let toolchain = context.toolchain;
        let key = Key::of("host")
            .add(toolchain)
            .add(flags)
            .add(files)
            .finish();
        let command = |tool: &Path, rest: &[&str]| -> Vec<OsString> {
            let rest = flags.iter().chain(rest).map(Into::into);
            std::iter::once(tool.into()).chain(rest).collect()
        };
        self.cache().get_or_compile(&key, |draft| {
            let mut commands = Vec::new();
            let mut classes = vec![
                "-J-XX:TieredStopAtLevel=1",
                "-J-XX:+UseSerialGC",
                "-J-XX:-UsePerfData",
                "-d",
                ".",
            ];
            let mut modules = vec![
                "-I",
                "-S",
                "-m",
                "compileall",
                "--invalidation-mode=unchecked-hash",
            ];
            for (name, text) in files {
                fs::write(draft.join(name), text).map_err(|cause| self.cache().failure(cause))?;
                let cc = &toolchain.cc.as_ref().unwrap_or(&toolchain.tool).path;
                match name.rsplit_once('.') {
                    Some((_, "c")) => commands.push(command(cc, &["-c", "-x", "c", name])),
                    Some((_, "py")) => modules.push(name),
                    Some((_, "java")) => classes.push(name),
                    _ => {}
                }
            }
            if let Some(java) = toolchain
                .java
                .as_ref()
                .filter(|_| classes.last() != Some(&"."))
            {
                let javac = java.path.with_file_name("javac");
                if !javac.exists() {
                    return Ok(Err(format!("{} is missing", javac.display())));
                }
                commands.push(command(&javac, &classes));
            }
            if modules.last().is_some_and(|name| name.ends_with(".py")) {
                commands.push(command(&toolchain.tool.path, &modules));
            }
            for command in commands {
                if let Err(failure) = context.open_sandbox(draft, draft, &[])?.run(command)? {
                    return Ok(Err(words(failure)));
                }
            }
            Ok(Ok(()))
        })
    }

    /// An entry whose `program` is this one, linked with `args` after its own objects. `args` may
    /// name files in `extra`.
    pub(crate) fn relink(
        &self,
        program: &Program,
        extra: &[&CacheEntry],
        args: &[OsString],
    ) -> HostEntry {
        let context = self.context_of(program);
        let (language, artifact) = (context.language, program.artifact());
        let extra_keys: Vec<_> = extra.iter().map(|entry| entry.key()).collect();
        let key = Key::of("relink")
            .add(program.key())
            .add(extra_keys)
            .add(args)
            .finish();
        self.cache().get_or_compile(&key, |draft| {
            let mut values = context.values();
            let mut flags: Vec<OsString> = artifact.flags.iter().map(Into::into).collect();
            let template = if artifact.objects > 0 {
                let objects = (0..artifact.objects)
                    .map(|index| program.output().join(object_name(index)).into());
                values.set_all("objects", objects.chain(args.iter().cloned()));
                &language.link
            } else {
                flags.extend(args.iter().map(|arg| {
                    [OsString::from("-Clink-arg="), arg.clone()]
                        .into_iter()
                        .collect()
                }));
                &language.compile
            };
            let Some(template) = template else {
                return Ok(Err("the language has no command that links".into()));
            };
            values.set_all("flags", flags);
            values.set_all(
                "static_flags",
                language.static_flags.iter().filter(|_| artifact.is_static),
            );
            values.set("main", &artifact.main);
            values.set("program", draft.join(PROGRAM));
            let read: Vec<&Path> = extra
                .iter()
                .copied()
                .chain([program.entry()])
                .map(CacheEntry::path)
                .collect();
            let mut sandbox = context.open_sandbox(draft, &program.sources(), &read)?;
            Ok(sandbox.run(template.expand(&values))?.map_err(words))
        })
    }

    pub(super) fn context_of<'a>(&'a self, program: &'a Program) -> BuildContext<'a> {
        BuildContext {
            runner: self,
            language: program.definition(),
            toolchain: program.toolchain(),
        }
    }
}
