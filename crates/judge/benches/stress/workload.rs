//! What is measured: pairs of right programs, and the command that has `judge` stress them.

use std::path::{Path, PathBuf};
use std::process::Command;

/// Paths are relative to the repository.
pub(crate) struct Workload {
    pub(crate) name: &'static str,
    pub(crate) solution: &'static str,
    pub(crate) reference: &'static str,
    /// The solution's, where its ending does not tell.
    pub(crate) language: Option<&'static str>,
    format: &'static str,
    /// For the other tools; `judge` needs only the format.
    pub(crate) generator: &'static str,
    /// The least ratio that the project aims for.
    pub(crate) target: Option<f64>,
}

const REMOTE: Workload = Workload {
    name: "remote-cpp",
    solution: "testcases/remote/submissions/accepted/digits.cpp",
    reference: "testcases/remote/submissions/accepted/digits.cpp",
    language: None,
    format: "testcases/remote/input.format",
    generator: "crates/judge/benches/stress/programs/remote_generator.cpp",
    target: Some(150.0),
};

const DICE: Workload = Workload {
    name: "dice-cpp",
    solution: "testcases/dice/submissions/accepted/faces.cpp",
    reference: "testcases/dice/submissions/accepted/faces.cpp",
    language: None,
    format: "testcases/dice/input.format",
    generator: "crates/judge/benches/stress/programs/dice_generator.cpp",
    target: None,
};

pub(crate) const WORKLOADS: [Workload; 13] = [
    REMOTE,
    Workload {
        name: "remote-java",
        solution: "testcases/remote/submissions/accepted/digits.java",
        ..REMOTE
    },
    Workload {
        name: "remote-python",
        solution: "testcases/remote/submissions/accepted/digits.py",
        ..REMOTE
    },
    Workload {
        name: "remote-pypy",
        solution: "testcases/remote/submissions/accepted/digits.py",
        language: Some("pypy"),
        target: Some(50.0),
        ..REMOTE
    },
    Workload {
        name: "remote-node",
        solution: "crates/judge/benches/stress/programs/digits.js",
        target: Some(50.0),
        ..REMOTE
    },
    Workload {
        name: "remote-rust",
        solution: "crates/judge/benches/stress/programs/digits.rs",
        target: Some(100.0),
        ..REMOTE
    },
    Workload {
        name: "module-node",
        solution: "crates/judge/benches/stress/programs/digits_module.mjs",
        target: None,
        ..REMOTE
    },
    Workload {
        name: "thread-rust",
        solution: "crates/judge/benches/stress/programs/digits_thread.rs",
        target: None,
        ..REMOTE
    },
    DICE,
    Workload {
        name: "dice-java",
        solution: "testcases/dice/submissions/accepted/orientation.java",
        ..DICE
    },
    Workload {
        name: "dice-python",
        solution: "testcases/dice/submissions/accepted/variables.py",
        ..DICE
    },
    Workload {
        name: "scan-cpp",
        solution: "testcases/remote/submissions/accepted/scan.cpp",
        target: None,
        ..REMOTE
    },
    Workload {
        name: "array-brute",
        solution: "crates/judge/benches/stress/programs/array_fast.cpp",
        reference: "crates/judge/benches/stress/programs/array_brute.py",
        language: None,
        format: "crates/judge/benches/stress/programs/array.format",
        generator: "crates/judge/benches/stress/programs/array_generator.cpp",
        target: None,
    },
];

pub(crate) fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../..")
        .join(path)
}

/// Where builds and the other tools are kept between runs.
pub(crate) fn workshop() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("stress")
}

/// An empty virtual environment. A version manager's shim or an installed package's start-up hook
/// would slow every start of Python, and so flatter the judge.
pub(crate) fn plain_python() -> PathBuf {
    workshop().join("python")
}

impl Workload {
    /// `judge stress` with its default settings, but for the budget.
    pub(crate) fn stress(&self, judge: &Path, seconds: f64) -> Command {
        let mut command = Command::new(judge);
        command
            .current_dir(workshop())
            .env("XDG_CACHE_HOME", workshop().join("cache"));
        let mut path = plain_python().join("bin:").into_os_string();
        path.extend(std::env::var_os("PATH"));
        command.env("PATH", path);
        command.arg("stress").arg(in_repository(self.solution));
        command
            .arg("--reference")
            .arg(in_repository(self.reference));
        command.arg("--format-file").arg(in_repository(self.format));
        command.args(self.language.iter().flat_map(|it| ["--language", it]));
        command.args(["--json", "--budget", &seconds.to_string()]);
        command
    }
}
