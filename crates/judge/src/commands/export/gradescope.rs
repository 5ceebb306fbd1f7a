//! An autograder for Gradescope: two scripts, this binary, the settings and the problems, in a zip.

use std::collections::BTreeMap;
use std::path::Path;

use judge_engine::runner::Isolation;
use judge_problem::TestSet;
use judge_problem::pack::Member;

use super::archive;
use crate::status::{Result, Stop};

/// For each language, the command that shows it is installed, and Ubuntu's package of it.
const TOOLCHAINS: [(&str, &str, &str); 8] = [
    ("c", "gcc", "gcc"),
    ("cpp", "g++", "g++"),
    ("java", "javac", "default-jdk-headless"),
    ("python", "python3", "python3"),
    ("pypy", "pypy3", "pypy3"),
    ("rust", "rustc", "rustc"),
    ("go", "go", "golang-go"),
    ("node", "node", "nodejs"),
];

/// Whether `setup.sh` can install this language.
pub(super) fn can_install(language: &str) -> bool {
    TOOLCHAINS.iter().any(|(name, ..)| *name == language)
}

#[derive(Default)]
pub(super) struct Autograder {
    /// Everything but the scripts, by its path in the zip.
    pub(super) members: BTreeMap<String, Member>,
    /// Each problem's folder in the zip, and the name of its first test.
    pub(super) problems: Vec<(String, String)>,
    pub(super) languages: Vec<String>,
    /// The tools that the problems' build commands start.
    pub(super) build_tools: Vec<&'static str>,
    /// The feature release of the teacher's Java, such as 21.
    pub(super) java: Option<u32>,
    /// The suites, which `gen` leaves alone while they are held.
    pub(super) suites: Vec<TestSet>,
    pub(super) isolation: Option<Isolation>,
    pub(super) grade_flags: Vec<String>,
}

impl Autograder {
    /// Writes the zip, whole or not at all.
    pub(super) fn write(mut self, out: &Path) -> Result<()> {
        let texts = [
            ("setup.sh", include_str!("setup.sh").to_owned()),
            ("run_autograder", include_str!("run_autograder").to_owned()),
            ("settings.sh", self.settings()?),
            ("unbuildable.py", "This is no program.\n".to_owned()),
        ];
        self.members
            .extend(texts.map(|(name, text)| (name.to_owned(), Member::Text(text))));
        archive::write(out, &self.members, &["setup.sh", "run_autograder", "judge"])
    }

    /// The variables that both scripts read.
    fn settings(&self) -> Result<String> {
        // The program with which `setup.sh` tries the checkers is in Python.
        let is_needed = |name: &str| name == "python" || self.languages.iter().any(|it| it == name);
        let java = self
            .java
            .map(|release| format!("openjdk-{release}-jdk-headless"));
        let mut packages = Vec::new();
        for (name, tool, package) in TOOLCHAINS.into_iter().filter(|(name, ..)| is_needed(name)) {
            let package = java
                .as_deref()
                .filter(|_| name == "java")
                .unwrap_or(package);
            packages.push(format!("['{tool}']='{package}'"));
        }
        for &tool in &self.build_tools {
            let package = match tool {
                "cc" => "gcc",
                "clang++" => "clang",
                "ninja" => "ninja-build",
                tool => tool,
            };
            packages.push(format!("['{tool}']='{package}'"));
        }
        let (folders, first_tests): (Vec<_>, Vec<_>) = self.problems.iter().cloned().unzip();
        let lists = [
            ("problems", folders),
            ("first_tests", first_tests),
            (
                "sandbox",
                self.isolation
                    .iter()
                    .map(|level| format!("--sandbox={level}"))
                    .collect(),
            ),
            ("java", Vec::from_iter(self.java.map(|it| it.to_string()))),
            ("grade_flags", self.grade_flags.clone()),
        ];
        let mut text = format!(
            "export XDG_CACHE_HOME=$PWD/cache\nif [[ -d jdk ]]; then export JAVA_HOME=$PWD/jdk PATH=$PWD/jdk/bin:$PATH; fi\ndeclare -A packages=({})\n",
            packages.join(" ")
        );
        for (name, words) in lists {
            let quoted = shlex::try_join(words.iter().map(String::as_str));
            text += &format!(
                "{name}=({})\n",
                quoted.map_err(|error| Stop::mistake(format!("{name}: {error}")))?
            );
        }
        Ok(text)
    }
}
