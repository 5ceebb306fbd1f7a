//! What the tests share.

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use judge_sandbox::{
    Bytes, Cancel, Command, Ending, Isolation, Limits, Sandbox, SandboxLayout, probe,
};
use tempfile::TempDir;

pub(crate) const LIMITS: Limits = Limits {
    cpu: Duration::from_secs(10),
    wall: Duration::from_secs(30),
    memory: Bytes::mib(256),
    output: Bytes::mib(8),
};

pub(crate) fn levels() -> impl Iterator<Item = Isolation> {
    [Isolation::Full, Isolation::Basic, Isolation::None]
        .into_iter()
        .filter(|&level| match probe(level) {
            Ok(()) => true,
            Err(why) => {
                let message = format!("no {level} isolation: {why}; {}", why.remedy());
                assert!(std::env::var_os("CI").is_none(), "{message}");
                let _ = writeln!(std::io::stderr(), "{message}");
                false
            }
        })
}

pub(crate) fn with_processes() -> SandboxLayout {
    SandboxLayout {
        processes: 16,
        ..SandboxLayout::default()
    }
}

pub(crate) fn each_sandbox(layout: &SandboxLayout, test: impl Fn(&Sandbox)) {
    for level in levels() {
        test(&Sandbox::open(level, layout, &Cancel::new().unwrap()).unwrap());
    }
}

pub(crate) fn shell(script: &str) -> Command {
    Command {
        args: vec!["-c".into(), script.into()],
        ..Command::new("/bin/sh", LIMITS)
    }
}

#[track_caller]
pub(crate) fn printed(sandbox: &Sandbox, command: &Command) -> String {
    let outcome = sandbox.run(command).unwrap();
    assert_eq!(
        outcome.ending,
        Ending::Exited(0),
        "{}: {outcome:?}",
        sandbox.isolation()
    );
    String::from_utf8(outcome.stdout.to_vec()).unwrap()
}

/// Compiles a fixture into a folder of its own.
pub(crate) fn compile(name: &str) -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join(name);
    let source = format!("{}/tests/fixtures/{name}.c", env!("CARGO_MANIFEST_DIR"));
    let built = std::process::Command::new("cc")
        .args([&source, "-o"])
        .arg(&program)
        .status();
    assert!(
        built
            .expect("the C compiler that links these tests")
            .success()
    );
    (folder, program)
}
