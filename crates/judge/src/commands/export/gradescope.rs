//! An autograder for Gradescope: two scripts, this binary, the settings and the problems, in a zip.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use judge_engine::runner::Isolation;
use judge_problem::files::FileError;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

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

/// What a member of the zip holds.
pub(super) enum Member {
    File(PathBuf),
    Text(String),
}

#[derive(Default)]
pub(super) struct Autograder {
    /// Everything but the scripts, by its path in the zip.
    pub(super) members: BTreeMap<String, Member>,
    /// Each problem's folder in the zip, and the name of its first test.
    pub(super) problems: Vec<(String, String)>,
    pub(super) languages: Vec<String>,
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
            ("empty.py", "\n".to_owned()),
        ];
        self.members
            .extend(texts.map(|(name, text)| (name.to_owned(), Member::Text(text))));
        let failed = FileError::writing(out);
        let folder = out
            .parent()
            .filter(|parent| !parent.as_os_str().is_empty())
            .unwrap_or(Path::new("."));
        let mut draft = tempfile::Builder::new();
        draft.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let draft = fs::create_dir_all(folder)
            .and_then(|()| draft.tempfile_in(folder))
            .map_err(&failed)?;
        let mut zip = ZipWriter::new(BufWriter::new(draft.as_file()));
        for (name, member) in &self.members {
            let is_program = ["setup.sh", "run_autograder", "judge"].contains(&name.as_str());
            let options = SimpleFileOptions::default()
                .compression_method(CompressionMethod::Deflated)
                .compression_level(Some(2))
                .unix_permissions(if is_program { 0o755 } else { 0o644 });
            zip.start_file(name, options)
                .map_err(|error| failed(error.into()))?;
            match member {
                Member::Text(text) => zip.write_all(text.as_bytes()),
                Member::File(path) => io::copy(
                    &mut File::open(path).map_err(FileError::reading(path))?,
                    &mut zip,
                )
                .map(drop),
            }
            .map_err(&failed)?;
        }
        zip.finish()
            .map_err(io::Error::from)
            .and_then(|mut file| file.flush())
            .map_err(&failed)?;
        draft
            .persist(out)
            .map_err(|refused| failed(refused.error))?;
        Ok(())
    }

    /// The variables that both scripts read.
    fn settings(&self) -> Result<String> {
        let toolchains = TOOLCHAINS
            .iter()
            .filter(|(name, ..)| self.languages.iter().any(|language| language == name));
        let packages: Vec<String> = toolchains
            .map(|(_, tool, package)| format!("['{tool}']='{package}'"))
            .collect();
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
            ("grade_flags", self.grade_flags.clone()),
        ];
        let mut text = format!(
            "export XDG_CACHE_HOME=$PWD/cache\ndeclare -A packages=({})\n",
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
