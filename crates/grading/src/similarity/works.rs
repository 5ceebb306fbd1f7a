//! Collects the works of a class: one for each team, and none for what cannot be compared.

use std::collections::HashMap;

use judge_problem::Verdict;
use judge_problem::archive::archive_stem;

use super::language::{FAMILIES, family_of, texts};
use crate::report::{ClassReport, LeftOut, SourceFile, Student, SubmissionState, Work};

#[derive(Default)]
pub(super) struct Works {
    pub(super) list: Vec<Work>,
    pub(super) left_out: Vec<LeftOut>,
    /// How many hand-ins have code in each of [`FAMILIES`], if they may mix them.
    pub(super) users: [usize; FAMILIES.len()],
    /// By their owner and problem.
    places: HashMap<(String, Option<String>), Vec<usize>>,
}

impl Works {
    pub(super) fn of_report(report: &ClassReport) -> Self {
        let mut works = Self::default();
        for (student, submissions) in report.rows() {
            for row in submissions
                .iter()
                .filter(|it| it.state != SubmissionState::Missing)
            {
                let problem = Some(row.problem.as_str());
                if row.files.is_empty() {
                    let reason = row
                        .reason
                        .as_deref()
                        .unwrap_or("its text is not in the report");
                    works.leave_out(student, problem, reason.to_owned());
                    continue;
                }
                if row.files.iter().any(|it| it.truncated) {
                    let reason =
                        "the report holds only the start of its code; `judge similar` reads more";
                    works.leave_out(student, problem, reason.to_owned());
                }
                let is_wrong = row
                    .tests
                    .iter()
                    .any(|it| it.verdict == Some(Verdict::WrongAnswer));
                if is_wrong && row.wrong_outputs.is_none() {
                    let reason = "an earlier release graded it and kept no outputs; grade it again";
                    works.leave_out(student, problem, reason.to_owned());
                }
                let work = Work {
                    language: row.language.clone(),
                    wrong_outputs: row.wrong_outputs.clone().unwrap_or_default(),
                    ..Work::of(student, problem, row.files.clone())
                };
                works.add(student, work);
            }
        }
        works
    }

    pub(super) fn leave_out(&mut self, student: &Student, problem: Option<&str>, reason: String) {
        self.left_out.push(LeftOut {
            student: student.student.clone(),
            problem: problem.map(str::to_owned),
            reason,
        });
    }

    /// Adds a work, with only the files of one language: that of most of its code, where a language
    /// counts for more the more of the class uses it. So a long test script hides no solution.
    pub(super) fn add(&mut self, student: &Student, mut work: Work) {
        let language = work.language.as_deref();
        let size = |&family: &_| -> usize {
            texts(&work.files, family, language)
                .iter()
                .map(|it| it.text.len() + 1)
                .sum()
        };
        let family = FAMILIES
            .into_iter()
            .zip(self.users)
            .max_by_key(|(family, users)| size(family) * users.max(&1))
            .map(|it| it.0)
            .filter(|it| size(it) > 0);
        let is_other =
            |file: &mut SourceFile| family.is_none() || family_of(&file.name, language) != family;
        let others = Vec::from_iter(work.files.extract_if(.., is_other));
        if !others.is_empty() {
            let names = Vec::from_iter(others.iter().take(4).map(|it| it.name.as_str())).join(", ");
            let reason = match family {
                Some(_) => {
                    format!("only one of its languages is compared, which leaves out {names}")
                }
                None => format!("only C, C++, Java and Python code is compared: {names}"),
            };
            self.leave_out(student, work.problem.as_deref(), reason);
        }
        if family.is_none() {
            if work.wrong_outputs.is_empty() {
                return;
            }
            // Its outputs can still be compared, and then the teacher wants to read it.
            work.files = others;
        }
        let places = self
            .places
            .entry((work.owner.clone(), work.problem.clone()))
            .or_default();
        let has_these_files = |&&place: &&usize| {
            let theirs = self.list[place].files.iter().map(|it| &it.text);
            theirs.eq(work.files.iter().map(|it| &it.text))
        };
        match places.iter().find(has_these_files).copied() {
            Some(place) => self.list[place].teammates.push(work.student),
            None => {
                places.push(self.list.len());
                self.list.push(work);
            }
        }
    }
}

impl Work {
    pub(super) fn of(student: &Student, problem: Option<&str>, files: Vec<SourceFile>) -> Self {
        let name = &student.student;
        // `ann.py` and `ann.zip` are graded apart under those names, and are both Ann's.
        // But `smith.c` and `smith.h` may be two people, each with an initial.
        let is_file = |ending: &str| ending.len() > 2 || files.iter().any(|it| it.name == *name);
        let stem = match family_of(name, None) {
            Some(_) => name
                .rsplit_once('.')
                .filter(|it| is_file(it.1))
                .map(|it| it.0),
            None => archive_stem(name),
        };
        let owner = match (&student.team, &student.roster_id) {
            (Some(team), _) => format!("team {team}"),
            (None, Some(id)) => format!("ID {id}"),
            (None, None) => format!("name {}", stem.unwrap_or(name)),
        };
        Self {
            problem: problem.map(str::to_owned),
            student: name.clone(),
            name: student
                .team
                .as_deref()
                .unwrap_or(student.shown_name())
                .to_owned(),
            files,
            owner,
            ..Self::default()
        }
    }
}
