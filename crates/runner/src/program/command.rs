//! The command that starts a program, and what its sandbox shows.

use std::ffi::OsString;
use std::path::PathBuf;

use judge_sandbox::{Command, Limits, SandboxLayout};

use super::{ARCHIVE, PRELOAD, Program, ProgramParts, UNSET, Variant, join_paths};
use crate::language::{Template, size_heap};

/// The sanitizer's leak checking needs `ptrace`, and the default quarantine alone would fill a small
/// memory limit.
const SANITIZER_OPTIONS: [(&str, &str); 2] = [
    (
        "ASAN_OPTIONS",
        "detect_leaks=0:quarantine_size_mb=64:handle_abort=1:color=never",
    ),
    (
        "UBSAN_OPTIONS",
        "print_stacktrace=1:halt_on_error=1:color=never",
    ),
];

/// For the sanitized variant. Blocks are filled so that reading what was never written shows, and
/// no time goes on what only a longer report would need.
const VARIANT_OPTIONS: &str = ":max_malloc_fill_size=16777216:allocator_may_return_null=1\
    :malloc_context_size=0:detect_odr_violation=0:detect_stack_use_after_return=0";

/// What even a static program reads: `std::locale("")` throws without the first.
const C_LIBRARY_DATA: [&str; 2] = ["/usr/lib/locale", "/etc/localtime"];

/// How many processes a language with `processes = true` may start.
const PROCESSES: u32 = 32;

impl Program {
    pub(crate) fn layout(&self) -> SandboxLayout {
        let ProgramParts {
            language,
            toolchain,
            entry,
            artifact,
            ..
        } = &*self.0;
        let mut layout = if artifact.is_static && !language.processes {
            // It needs no toolchain, and each folder that is shown costs time to set up.
            let data = C_LIBRARY_DATA.iter().map(PathBuf::from);
            SandboxLayout {
                toolchain: data.chain(language.paths.iter().cloned()).collect(),
                ..SandboxLayout::default()
            }
        } else {
            toolchain.layout()
        };
        let entries = std::iter::once(entry)
            .chain(&self.0.archive)
            .chain(&self.0.preload);
        layout
            .read
            .extend(entries.map(|entry| entry.path().to_owned()));
        layout.threads = 256;
        layout.processes = if language.processes { PROCESSES } else { 0 };
        layout
    }

    /// The command of a cold run, without its input and arguments.
    pub(crate) fn command(&self, limits: Limits) -> Command {
        self.expand(self.0.language.run.as_ref(), limits)
    }

    /// The same for a host that is linked into it. Nobody reads a report from there, and naming
    /// its lines takes as long as a hundred runs.
    pub(crate) fn host_command(&self, limits: Limits) -> Command {
        let mut command = self.command(limits);
        add_sanitizer_options(&mut command, ":symbolize=0");
        // Each forked case would otherwise look up the libraries' functions again.
        let binds_now = self.0.artifact.sanitized;
        (command.env).extend(binds_now.then(|| ("LD_BIND_NOW".into(), "1".into())));
        command
    }

    /// The command of a warm host up to the words that name the program.
    pub(crate) fn launcher(&self, limits: Limits) -> Command {
        let launcher = self.0.language.run.as_ref().map(Template::launcher);
        self.expand(launcher.as_ref(), limits)
    }

    fn expand(&self, template: Option<&Template>, limits: Limits) -> Command {
        let ProgramParts {
            language,
            toolchain,
            artifact,
            flags,
            ..
        } = &*self.0;
        let mut values = toolchain.values();
        size_heap(&mut values, limits.memory, language.overhead);
        values.set_all("flags", language.flags.iter().chain(flags));
        let archive = self.0.archive.iter().map(|entry| {
            let mut flag = OsString::from("-XX:SharedArchiveFile=");
            flag.push(entry.path().join(ARCHIVE));
            flag
        });
        let run_flags = language
            .run_flags
            .iter()
            .map(String::as_str)
            .chain(self.skips_site().then_some("-S"))
            .chain(self.0.enables_assertions.then_some("-ea"));
        values.set_all("run_flags", archive.chain(run_flags.map(OsString::from)));
        values.set("main", self.main());
        values.set("program", self.executable());
        values.set("folder", self.output());
        values.set("class_path", join_paths(self.class_path()));
        let words = template.map(|template| template.expand(&values));
        let mut command = toolchain.command(words.unwrap_or_default(), limits);
        if artifact.sanitized {
            command
                .env
                .extend(SANITIZER_OPTIONS.map(|(name, value)| (name.into(), value.into())));
        }
        match self.0.variant {
            Some(Variant::Sanitized) => add_sanitizer_options(&mut command, VARIANT_OPTIONS),
            Some(Variant::Unoptimised) => {
                let silent = ("JUDGE_NO_TRACE".into(), "1".into());
                command.env.extend([garbage(0x5a), silent]);
            }
            Some(Variant::UnsetReads) => command.env.push(garbage(UNSET)),
            Some(Variant::Traced) | None => {}
        }
        if let Some(entry) = &self.0.preload {
            // A path in LD_PRELOAD would be cut at a space.
            command
                .env
                .push(("LD_LIBRARY_PATH".into(), entry.path().into()));
            command.env.push(("LD_PRELOAD".into(), PRELOAD.into()));
            // It is loaded before a sanitizer, and the leak checker looks for variables on the real stack.
            let options = ":verify_asan_link_order=0:detect_stack_use_after_return=0";
            add_sanitizer_options(&mut command, options);
        }
        let env = language.env.iter();
        command
            .env
            .extend(env.map(|(name, value)| (name.into(), value.expand(&values))));
        command
    }
}

/// Tells `hosts/trace/trace.c` what to fill unset memory with.
fn garbage(byte: u8) -> (OsString, OsString) {
    ("JUDGE_GARBAGE".into(), byte.to_string().into())
}

fn add_sanitizer_options(command: &mut Command, more: &str) {
    for (name, options) in &mut command.env {
        if SANITIZER_OPTIONS.iter().any(|(known, _)| name == known) {
            options.push(more);
        }
    }
}
