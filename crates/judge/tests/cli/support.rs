//! A scratch folder in which to run `judge`, and what comes back.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::OnceLock;
use std::thread;
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

pub(crate) const JUDGE: &str = env!("CARGO_BIN_EXE_judge");

/// The root of the repository.
pub(crate) fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../..")
        .canonicalize()
        .unwrap()
}

/// A file or folder below `tests/fixtures`, as an argument.
pub(crate) fn fixture(name: &str) -> String {
    format!("{}/tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// A file or folder below `testcases`, as an argument.
pub(crate) fn bundled(name: &str) -> String {
    format!("{}/testcases/{name}", repository().display())
}

/// Whether these languages can be run. A test that gets `false` returns; in CI it fails instead.
pub(crate) fn has(languages: &[&str]) -> bool {
    static TOOLCHAINS: OnceLock<Value> = OnceLock::new();
    let toolchains =
        TOOLCHAINS.get_or_init(|| Desk::new().json(&["doctor"], 0)["toolchains"].take());
    languages.iter().all(|language| {
        let entry = toolchains
            .as_array()
            .unwrap()
            .iter()
            .find(|entry| entry["language"] == *language);
        entry.unwrap()["remedy"].as_str().is_none_or(lacks)
    })
}

/// Says that a test cannot run, and what to install. In CI that is a failure.
pub(crate) fn lacks(remedy: &str) -> bool {
    assert!(
        std::env::var_os("CI").is_none(),
        "CI must run every test: {remedy}"
    );
    // Written past the test harness, which would hide it for a test that passes.
    let name = thread::current().name().unwrap_or("a test").to_owned();
    let _ = writeln!(std::io::stderr(), "skipped {name}: {remedy}");
    false
}

/// Waits for something that another process is about to do.
pub(crate) fn wait_until(what: &str, mut happened: impl FnMut() -> bool) {
    let began = Instant::now();
    while !happened() {
        assert!(
            began.elapsed() < Duration::from_secs(120),
            "waited in vain until {what}"
        );
        thread::sleep(Duration::from_millis(10));
    }
}

/// Sends a signal, such as `INT`, to a child.
pub(crate) fn signal(child: &Child, name: &str) {
    let kill = Command::new("sh")
        .arg("-c")
        .arg(format!("kill -{name} {}", child.id()))
        .status();
    assert!(kill.unwrap().success());
}

/// An empty folder that is removed after the test. Builds are cached across tests.
pub(crate) struct Desk(TempDir);

impl Desk {
    pub(crate) fn new() -> Self {
        Self(
            tempfile::Builder::new()
                .prefix("judge-test-")
                .tempdir()
                .unwrap(),
        )
    }

    /// A desk with these files on it.
    pub(crate) fn with(files: &[(&str, &str)]) -> Self {
        let desk = Self::new();
        for (name, text) in files {
            desk.write(name, text);
        }
        desk
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Copies a file or a folder here, under `name`.
    pub(crate) fn copy(&self, from: impl AsRef<Path>, name: &str) {
        let from = from.as_ref();
        if !from.is_dir() {
            return self.write(name, fs::read(from).unwrap());
        }
        for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
            self.copy(
                entry.path(),
                &format!("{name}/{}", entry.file_name().to_str().unwrap()),
            );
        }
    }

    /// The path of a script that calls `judge`, for `export` to pack: a debug build is slow to compress.
    pub(crate) fn stand_in(&self) -> String {
        self.write("stand-in", format!("#!/bin/sh\nexec '{JUDGE}' \"$@\"\n"));
        self.path("stand-in").display().to_string()
    }

    /// Every file below `name`, hidden ones too, with its bytes.
    pub(crate) fn snapshot(&self, name: &str) -> Vec<(String, Vec<u8>)> {
        if !self.path(name).is_dir() {
            return vec![(name.to_owned(), fs::read(self.path(name)).unwrap())];
        }
        let entries = fs::read_dir(self.path(name))
            .unwrap()
            .map(|entry| entry.unwrap().file_name());
        let mut files: Vec<_> = entries
            .flat_map(|below| self.snapshot(&format!("{name}/{}", below.display())))
            .collect();
        files.sort();
        files
    }

    /// `judge` with these arguments, ready to run in this folder.
    pub(crate) fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(JUDGE);
        command
            .args(args)
            .current_dir(self.0.path())
            .env(
                "XDG_CACHE_HOME",
                Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"),
            )
            .env_remove("CLICOLOR_FORCE")
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    /// Runs `judge`, and asserts its exit code.
    #[track_caller]
    pub(crate) fn run(&self, args: &[&str], code: i32) -> Ran {
        Ran::of(self.command(args).spawn().unwrap()).exits(code)
    }

    /// Runs `judge` with this on its standard input, and asserts its exit code.
    #[track_caller]
    pub(crate) fn feed(&self, args: &[&str], input: impl AsRef<[u8]>, code: i32) -> Ran {
        self.write(".stdin", input);
        let stdin = fs::File::open(self.path(".stdin")).unwrap();
        Ran::of(self.command(args).stdin(stdin).spawn().unwrap()).exits(code)
    }

    /// Runs `judge --json`, and asserts its exit code.
    #[track_caller]
    pub(crate) fn json(&self, args: &[&str], code: i32) -> Value {
        self.run(&[args, &["--json"]].concat(), code).json()
    }

    /// Runs a line as a shell would, with `judge` on the path, and asserts its exit code.
    #[track_caller]
    pub(crate) fn shell(&self, line: &str, code: i32) -> Ran {
        let path = format!(
            "{}:{}",
            Path::new(JUDGE).parent().unwrap().display(),
            std::env::var("PATH").unwrap()
        );
        let judge = self.command(&[]);
        let mut shell = Command::new("bash");
        shell
            .args(["-e", "-o", "pipefail", "-c", line])
            .current_dir(self.0.path())
            .env("PATH", path);
        shell.envs(
            judge
                .get_envs()
                .filter_map(|(key, value)| Some((key, value?))),
        );
        let child = shell
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn();
        Ran::of(child.unwrap()).exits(code)
    }
}

/// A finished `judge`.
#[derive(Debug)]
pub(crate) struct Ran {
    pub(crate) code: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Ran {
    /// Waits for a child whose streams are piped.
    pub(crate) fn of(child: Child) -> Self {
        let output = child.wait_with_output().unwrap();
        Self {
            code: output.status.code(),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }

    #[track_caller]
    pub(crate) fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that either stream holds this text.
    #[track_caller]
    pub(crate) fn says(self, text: &str) -> Self {
        let found = self.stdout.contains(text) || self.stderr.contains(text);
        assert!(found, "no `{text}` in\n{}\n{}", self.stdout, self.stderr);
        self
    }

    /// Standard output as one JSON document, whose common keys agree with the exit code.
    #[track_caller]
    pub(crate) fn json(self) -> Value {
        let document: Value =
            serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"));
        let status = match self.code {
            Some(0) => "passed",
            Some(1) => "failed",
            Some(130) => "interrupted",
            _ => "error",
        };
        assert_eq!(
            (&document["schema"], &document["status"]),
            (&1.into(), &status.into()),
            "{document:#}"
        );
        assert!(
            document["sandbox"].is_string() && (status != "error" || document["error"].is_string()),
            "{document:#}"
        );
        document
    }
}
