//! The package that is being read: which of its programs can be run, and how it is refused.

use std::path::{Path, PathBuf};

use crate::config::Workspace;
use crate::error::ProblemError;
use crate::submission::{PYTHON_2, is_python_2, language_of};

/// The feature that [`has_scripts`] finds.
pub(super) const SCRIPTS: &str = "`build` and `run` scripts";

/// Whether a folder says for itself how its program is built or run.
pub(super) fn has_scripts(folder: &Path) -> bool {
    ["build", "run"]
        .iter()
        .any(|script| folder.join(script).is_file())
}

pub(super) fn validator_not_run(missing_feature: &str) -> String {
    format!("an input validator is not run: judge lacks {missing_feature}")
}

pub(super) struct PackageFolder<'a> {
    pub(super) folder: &'a Path,
    pub(super) name: &'a str,
    pub(super) workspace: &'a Workspace,
}

impl PackageFolder<'_> {
    pub(super) fn unsupported(&self, feature: impl Into<String>) -> ProblemError {
        ProblemError::Unsupported {
            package: self.name.to_owned(),
            feature: feature.into(),
        }
    }

    pub(super) fn malformed(&self, fault: impl Into<String>) -> ProblemError {
        ProblemError::Malformed {
            package: self.name.to_owned(),
            fault: fault.into(),
        }
    }

    /// Why one of the package's own programs cannot be run, if it cannot.
    pub(super) fn missing_feature(&self, program: &Path) -> Option<String> {
        let name = program.file_name().unwrap_or_default().display();
        if has_scripts(program) {
            Some(format!("{SCRIPTS} ({name})"))
        } else if is_python_2(program) && self.workspace.languages.find(PYTHON_2).is_none() {
            Some(format!("Python 2 ({name})"))
        } else if language_of(program, &self.workspace.languages).is_some() {
            None
        } else {
            Some(
                match program.extension().and_then(|ending| ending.to_str()) {
                    Some("ctd") => format!("Checktestdata ({name})"),
                    Some("viva") => format!("VIVA ({name})"),
                    _ => format!("the language of {name}"),
                },
            )
        }
    }

    /// A program that verdicts depend on.
    pub(super) fn require_runnable(&self, program: PathBuf) -> Result<PathBuf, ProblemError> {
        self.missing_feature(&program)
            .map_or(Ok(program), |missing_feature| {
                Err(self.unsupported(missing_feature))
            })
    }

    /// The input validators that can be run. Each of the others gets a warning.
    pub(super) fn validators(
        &self,
        mut programs: Vec<PathBuf>,
        warnings: &mut Vec<String>,
    ) -> Vec<PathBuf> {
        programs.retain(|program| {
            let missing_feature = self.missing_feature(program);
            warnings.extend(missing_feature.as_deref().map(validator_not_run));
            missing_feature.is_none()
        });
        programs
    }
}
