//! Lays the corrections over a report.

use judge_engine::{Result, Warning};
use judge_runner::Key;

use super::Corrections;
use crate::report::{ClassReport, Student};

impl Student {
    /// The file that the teacher chose for a problem.
    pub(crate) fn chosen_file(&self, problem: &str) -> Option<&str> {
        let mut relevant = self.corrections.iter().filter(|correction| {
            correction
                .problem
                .as_ref()
                .is_none_or(|name| name == problem)
        });
        relevant.find_map(|correction| correction.file.as_deref())
    }
}

impl ClassReport {
    /// Gives the students their corrections, and notes them in the basis.
    pub(crate) fn assign(&mut self, corrections: &Corrections) -> Result<Vec<Warning>> {
        let warnings = corrections.assign(&mut self.students, &self.problems)?;
        let mut key = Key::stable("corrections");
        for student in &self.students {
            for it in &student.corrections {
                key.add(&student.student)
                    .add(&it.problem)
                    .add(it.score)
                    .add(it.adjust);
                key.add(it.late).add(&it.file).add(&it.comment);
                key.add(it.due.map(String::from)).add(it.days_late);
            }
        }
        self.basis.corrections = Some(key.finish().to_string());
        Ok([corrections.table.warnings.clone(), warnings].concat())
    }

    /// Replaces the corrections, works the marks out again, and gives the warnings.
    pub fn correct(&mut self, corrections: &Corrections) -> Result<Vec<Warning>> {
        let chosen = |students: &[Student]| -> Vec<(String, String)> {
            let files = |student: &Student| -> Vec<_> {
                student
                    .corrections
                    .iter()
                    .filter_map(|correction| {
                        Some((student.student.clone(), correction.file.clone()?))
                    })
                    .collect()
            };
            students.iter().flat_map(files).collect()
        };
        let before = chosen(&self.students);
        let each = self.students.iter();
        let earlier = Vec::from_iter(each.map(|it| it.corrections.clone()));
        let mut warnings = self.assign(corrections)?;
        let losers = self
            .students
            .iter()
            .zip(earlier)
            .filter(|(student, earlier)| {
                earlier.iter().any(|it| !student.corrections.contains(it))
            });
        let losers = Vec::from_iter(losers.map(|(it, _)| format!("`{}`", it.student)));
        if !losers.is_empty() {
            let (path, losers) = (corrections.table.path.display(), losers.join(", "));
            let message = format!(
                "{path} replaces the corrections that the shards were graded with, which differ for {losers}"
            );
            warnings.push(Warning::new("corrections-replaced", message));
        }
        if chosen(&self.students)
            .iter()
            .any(|choice| !before.contains(choice))
        {
            return Err(corrections
                .table
                .mistake(
                    None,
                    "a `file` changes what is run: give these corrections to `judge grade`",
                )
                .into());
        }
        self.add_up();
        Ok(warnings)
    }
}
