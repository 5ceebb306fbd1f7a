//! What is measured: pairs of right programs, and the command that has `judge` stress them.

use std::path::{Path, PathBuf};
use std::process::Command;

/// Paths are relative to the repository.
pub(crate) struct Workload {
    pub(crate) name: &'static str,
    pub(crate) solution: &'static str,
    pub(crate) reference: &'static str,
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
    format: "testcases/remote/input.format",
    generator: "crates/judge/benches/stress/programs/remote_generator.cpp",
    target: Some(50.0),
};

const DICE: Workload = Workload {
    name: "dice-cpp",
    solution: "testcases/dice/submissions/accepted/faces.cpp",
    reference: "testcases/dice/submissions/accepted/faces.cpp",
    format: "testcases/dice/input.format",
    generator: "crates/judge/benches/stress/programs/dice_generator.cpp",
    target: None,
};

pub(crate) const WORKLOADS: [Workload; 8] = [
    REMOTE,
    Workload {
        name: "remote-java",
        solution: "testcases/remote/submissions/accepted/digits.java",
        target: Some(100.0),
        ..REMOTE
    },
    Workload {
        name: "remote-python",
        solution: "testcases/remote/submissions/accepted/digits.py",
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
    pub(crate) fn stress(&self, seconds: f64) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_judge"));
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
        command.args(["--json", "--budget", &seconds.to_string()]);
        command
    }
}
