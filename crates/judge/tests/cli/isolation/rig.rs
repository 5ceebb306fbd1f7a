//! A private copy of the judge and its fixtures, which root or an ordinary user can run.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

use crate::support::{JUDGE, fixture, lacks};

/// Whom root becomes to be an ordinary user. Not `nobody`, whom the sandbox itself uses.
const UNPRIVILEGED: u32 = 65533;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum User {
    Root,
    Ordinary,
}

pub(crate) struct Rig {
    folder: TempDir,
    /// The user to change to, if the tests' own is not the one wanted.
    change: Option<u32>,
}

impl Rig {
    /// `None` when the tests cannot become that user.
    pub(crate) fn new(user: User) -> Option<Self> {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().metadata().unwrap().uid() == 0;
        if user == User::Root && !root {
            lacks("run the tests as root to try the sandbox as root");
            return None;
        }
        let rig = Self {
            folder,
            change: (root && user == User::Ordinary).then_some(UNPRIVILEGED),
        };
        for part in ["isolation/programs", "accounting"] {
            succeed(
                Command::new("cp")
                    .arg("-r")
                    .arg(fixture(part))
                    .arg(rig.path("")),
            );
        }
        for launcher in ["on_terminal", "without"] {
            let source = fixture(&format!("isolation/{launcher}.c"));
            succeed(
                Command::new("cc")
                    .arg(source)
                    .arg("-o")
                    .arg(rig.path(launcher)),
            );
        }
        fs::create_dir(rig.path("tmp")).unwrap();
        rig.write("cache/judge/secret", "secret");
        rig.give("");
        // The checkout may lie in a home folder that the other user cannot enter.
        if fs::hard_link(JUDGE, rig.path("judge")).is_err() {
            succeed(Command::new("cp").arg(JUDGE).arg(rig.path("judge")));
        }
        Some(rig)
    }

    pub(crate) fn ordinary() -> Self {
        Self::new(User::Ordinary).expect("anybody can be an ordinary user")
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, content: &str) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    /// Makes the user the owner, so that nothing but the sandbox stands in a program's way.
    pub(crate) fn give(&self, name: &str) {
        if let Some(user) = self.change {
            succeed(
                Command::new("chown")
                    .args(["-R", &format!("{user}:{user}")])
                    .arg(self.path(name)),
            );
        }
    }

    /// A command as the rig's user, in the rig's folder.
    pub(crate) fn command<S: AsRef<OsStr>>(&self, words: impl IntoIterator<Item = S>) -> Command {
        let mut words = words.into_iter();
        let mut command = Command::new(words.next().unwrap());
        command
            .args(words)
            .current_dir(self.path(""))
            .stdin(Stdio::null())
            .env_clear();
        command
            .env("PATH", "/usr/local/bin:/usr/bin:/bin")
            .env("JUDGE_TEST_SECRET", "secret");
        for (variable, folder) in [
            ("HOME", "arena/home"),
            ("XDG_CACHE_HOME", "cache"),
            ("TMPDIR", "tmp"),
        ] {
            command.env(variable, self.path(folder));
        }
        if let Some(user) = self.change {
            command.uid(user).gid(user);
        }
        command
    }

    /// Runs a command line with no quoting in it, and gives the judge's JSON.
    pub(crate) fn json(&self, line: &str) -> Value {
        json_of(self.command(line.split_whitespace()).arg("--json"))
    }

    /// The levels that this machine offers to the user, tightest first.
    pub(crate) fn levels(&self) -> Vec<&'static str> {
        let offered = |level: &&str| {
            let report = self.json(&format!("./judge run accounting/empty.c --sandbox {level}"));
            let missing = report["status"] == "error" && *level != "none";
            !missing || lacks(&format!("no {level} isolation: {}", report["error"]))
        };
        ["full", "basic", "none"]
            .into_iter()
            .filter(offered)
            .collect()
    }

    pub(crate) fn temporary_files(&self) -> Vec<PathBuf> {
        fs::read_dir(self.path("tmp"))
            .unwrap()
            .map(|entry| entry.unwrap().path())
            .collect()
    }
}

/// A process that the test started, and ends.
pub(crate) struct Started(pub Child);

impl Drop for Started {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub(crate) fn json_of(command: &mut Command) -> Value {
    let output = command.output().unwrap();
    serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{command:?}: {output:?}"))
}

pub(crate) fn succeed(command: &mut Command) {
    assert!(command.status().unwrap().success(), "{command:?}");
}
