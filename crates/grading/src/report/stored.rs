//! Reads a report back from an output folder, and refuses one that cannot be trusted.

use std::fs;
use std::path::Path;

use judge_engine::Result;
use judge_problem::files::FileError;
use serde::Deserialize;

use super::Shard;
use super::{ClassReport, Student, VERSION};
use crate::GradeError;

/// The file in an output folder that holds the record.
pub const RESULTS: &str = "results.json";

impl ClassReport {
    /// Reads the record that `grade` left in a folder.
    pub(crate) fn read(folder: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct VersionOnly {
            version: u32,
        }
        let path = folder.join(RESULTS);
        let refuse = |reason: String| GradeError::Merge(format!("{} {reason}", path.display()));
        let damaged = |cause: serde_json::Error| {
            refuse(format!("is not a whole record of `judge grade`: {cause}"))
        };
        if !path.exists() {
            return Err(refuse("is missing: that shard has not finished".into()).into());
        }
        let text = fs::read(&path).map_err(FileError::reading(&path))?;
        let VersionOnly { version } = serde_json::from_slice(&text).map_err(damaged)?;
        if version != VERSION {
            return Err(refuse(format!(
                "has version {version}, and this release of judge reads version {VERSION}"
            ))
            .into());
        }
        let report: Self = serde_json::from_slice(&text).map_err(damaged)?;
        if !report.is_whole() {
            return Err(refuse(
                "has been edited: its submissions do not match its students and problems".into(),
            )
            .into());
        }
        Ok(report)
    }

    fn is_whole(&self) -> bool {
        let wanted = self.students.iter().flat_map(|student| {
            self.problems
                .iter()
                .map(|summary| (&student.student, &summary.name))
        });
        let shard_is_sound = self
            .shard
            .is_none_or(|shard| shard.to_string().parse::<Shard>().is_ok());
        let is_ours = |student: &Student| self.shard.is_none_or(|shard| shard.holds(student));
        shard_is_sound
            && self.students.iter().all(is_ours)
            && !self.problems.is_empty()
            && wanted.eq(self
                .submissions
                .iter()
                .map(|submission| (&submission.student, &submission.problem)))
    }
}
