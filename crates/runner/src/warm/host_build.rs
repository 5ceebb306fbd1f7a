//! Builds each language's host, and gives the command that starts it.

use std::ffi::OsString;
use std::path::Path;

use judge_sandbox::{Command, SandboxLayout};

use crate::Mode;
use crate::cache::CacheEntry;
use crate::language::WarmHost;
use crate::program::SOURCES;
use crate::{Limits, Program, Runner, RunnerError};

macro_rules! sources {
    ($folder:literal: $($name:literal),*) => {
        &[$(($name, include_str!(concat!("../../hosts/", $folder, "/", $name)))),*]
    };
}

const NATIVE: &[(&str, &str)] = sources!(
    "native": "host.c", "batch.h", "fork.h", "syscalls.h", "reset.h", "snapshot.h", "system.h",
    "rust.h", "thread.h"
);
const PYTHON: &[(&str, &str)] = sources!(
    "python": "start.py", "batch.py", "fork.py", "host.py", "execution.py", "reset.py", "scan.py", "snapshot.py",
    "pypy.py", "streams.py"
);
const NODE: &[(&str, &str)] = sources!(
    "node": "start.cjs", "batch.cjs", "builtins.cjs", "execution.cjs", "files.cjs", "modules.cjs", "snapshot.cjs"
);
const JVM: &[(&str, &str)] = sources!(
    "jvm": "BatchBuffer.java", "ClassFile.java", "Descriptors.java", "Host.java", "Execution.java", "ProgramClasses.java",
    "Runtime.java", "JvmSettings.java", "Streams.java"
);

/// The host switches stacks and overwrites thread-local storage, which these guards would report.
const NATIVE_FLAGS: &[&str] = &[
    "-O2",
    "-fPIE",
    "-fno-strict-aliasing",
    "-fno-stack-protector",
    "-U_FORTIFY_SOURCE",
];
const LIBRARY_WRAPS: &str =
    "-Wl,--wrap=__read,--wrap=__write,--wrap=__lseek64,--wrap=__fstat64,--wrap=__brk,--wrap=_exit";
/// What the libraries of C++ and Rust call. A C program may well have a `read` of its own.
const STREAM_WRAPS: &str = "-Wl,--wrap=read,--wrap=write,--wrap=writev";

/// See `rust.h`. rustc puts the host after the C library, which must then be searched again.
const RUST_WRAPS: &str = "-Wl,--wrap=poll,--wrap=signal,--wrap=sigaction,--wrap=pthread_getattr_np,\
    -Bstatic,--start-group,-lc,-lgcc,-lgcc_eh,--end-group";

const NODE_FLAGS: &[&str] = &[
    // The only way to run an ES module again. It would print a warning.
    "--experimental-vm-modules",
    "--no-warnings",
    // It would gain an entry for each case of an ES module, and search them all.
    "--no-compilation-cache",
];

const JVM_FLAGS: &[&str] = &[
    "--add-opens=java.base/java.io=ALL-UNNAMED",
    "--add-opens=java.base/java.lang=ALL-UNNAMED",
    // The same classes are defined for every case, and a cold run verifies them.
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:-BytecodeVerificationRemote",
    // A cold run puts off compiling to start sooner. A host lives long, so it has the JVM's own thresholds.
    "-XX:Tier3InvocationThreshold=200",
    "-XX:Tier3MinInvocationThreshold=100",
    "-XX:Tier3CompileThreshold=2000",
    // Newer releases would otherwise generate classes to call each new `main`.
    "-Djdk.reflect.useNativeAccessorOnly=true",
];

/// The built host of one program.
#[derive(Debug)]
pub(super) struct HostBuild {
    kind: HostKind,
    modes: &'static [Mode],
    built: CacheEntry,
}

#[derive(Clone, Copy, Debug)]
enum HostKind {
    Linked,
    Python,
    Node,
    Jvm,
}

impl HostBuild {
    /// The inner error says why the program has no warm mode.
    pub(super) fn prepare(
        runner: &Runner,
        program: &Program,
    ) -> Result<Result<Self, String>, RunnerError> {
        use Mode::{Fork, Reset};
        // What a program's own processes leave behind, no host could find.
        if program.layout().processes > 0 {
            return Ok(Err("its language may start processes".into()));
        }
        if program
            .unrun_driver()
            .is_some_and(|driver| driver.holds_tests)
        {
            return Ok(Err(
                "only a cold run tells that the problem's tests did not run".into(),
            ));
        }
        let (kind, modes): (_, &[_]) = match program.warm_host() {
            WarmHost::Native | WarmHost::Rust
                if program.is_static() && cfg!(target_arch = "x86_64") =>
            {
                (HostKind::Linked, &[Fork, Reset])
            }
            WarmHost::Native | WarmHost::Rust => (HostKind::Linked, &[Fork]),
            WarmHost::Python | WarmHost::Pypy => (HostKind::Python, &[Fork, Reset]),
            WarmHost::Node => (HostKind::Node, &[Reset]),
            WarmHost::Jvm
                if program
                    .class_path()
                    .iter()
                    .skip(1)
                    .all(|jar| is_kotlin(jar)) =>
            {
                (HostKind::Jvm, &[Reset])
            }
            WarmHost::Jvm => return Ok(Err("it has a jar of its own".into())),
            WarmHost::None => return Ok(Err("no host fits its language or flags".into())),
        };
        let built = match kind {
            HostKind::Linked => link(runner, program, modes.contains(&Reset))?,
            HostKind::Python => runner.compile_host(program, PYTHON, &[])?,
            HostKind::Node => runner.compile_host(program, NODE, &[])?,
            HostKind::Jvm => runner.compile_host(program, JVM, &["-XDstringConcat=inline"])?,
        };
        Ok(built.map(|built| Self { kind, modes, built }))
    }

    pub(super) fn modes(&self) -> &'static [Mode] {
        self.modes
    }

    pub(super) fn layout(&self, program: &Program, mode: Mode) -> SandboxLayout {
        let mut layout = program.layout();
        layout.read.push(self.built.path().to_owned());
        if mode == Mode::Fork {
            layout.processes = 2;
        }
        layout
    }

    /// The command that starts the host, for cases that have so many arguments.
    pub(super) fn command(&self, program: &Program, limits: Limits, arguments: usize) -> Command {
        let folder = self.built.path();
        let mut command;
        match self.kind {
            HostKind::Linked => {
                command = program.host_command(limits);
                command.program = folder.join("program");
                command.args = vec![OsString::new(); arguments];
            }
            HostKind::Python => {
                command = program.launcher(limits);
                command
                    .args
                    .extend([folder.join("start.py").into(), program.main().into()]);
            }
            HostKind::Node => {
                command = program.launcher(limits);
                command.args.extend(NODE_FLAGS.iter().map(OsString::from));
                let sources = program.entry().path().join(SOURCES);
                let words = [folder.join("start.cjs"), sources, program.main().into()];
                command.args.extend(words.map(OsString::from));
            }
            HostKind::Jvm => {
                command = program.launcher(limits);
                let mut own = program.class_path().into_iter();
                let classes = own.next().unwrap_or_default();
                let mut shared = OsString::from(folder);
                for jar in own {
                    shared.extend([":".as_ref(), jar.as_os_str()]);
                }
                command.args.extend(JVM_FLAGS.iter().map(OsString::from));
                command
                    .args
                    .extend(["-cp".into(), shared, "judge.jvm.Host".into()]);
                command.args.extend([classes.into(), program.main().into()]);
            }
        }
        command
    }
}

/// Kotlin's library keeps no state of a program's, so cases can share it. Other jars might.
fn is_kotlin(jar: &Path) -> bool {
    jar.file_name()
        .is_some_and(|name| name.as_encoded_bytes().starts_with(b"kotlin-stdlib"))
}

fn link(
    runner: &Runner,
    program: &Program,
    resets: bool,
) -> Result<Result<CacheEntry, String>, RunnerError> {
    let mut flags = NATIVE_FLAGS.to_vec();
    if cfg!(target_arch = "x86_64") {
        flags.push("-fcf-protection=none");
    }
    let resets_rust = resets && program.warm_host() == WarmHost::Rust;
    flags.extend(resets_rust.then_some("-DFOR_RUST"));
    flags.extend(program.is_sanitized().then_some("-DSANITIZED"));
    let host = match runner.compile_host(program, NATIVE, &flags)? {
        Ok(host) => host,
        failed => return Ok(failed),
    };
    let mut arguments = vec![OsString::from(host.path().join("host.o"))];
    if resets {
        arguments.push(LIBRARY_WRAPS.into());
        if program.language() == "cpp" || resets_rust {
            arguments.push(STREAM_WRAPS.into());
        }
        arguments.extend(resets_rust.then(|| RUST_WRAPS.into()));
    }
    runner.relink(program, &[&host], &arguments)
}
