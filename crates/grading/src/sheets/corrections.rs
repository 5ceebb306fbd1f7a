//! The teacher's own changes to marks, kept in a file that judge only reads.

use std::collections::HashMap;
use std::path::Path;

use judge_engine::Result;
use judge_problem::diagnostic::suggest;
use judge_runner::Key;

use super::columns::plain_id;
use super::table::{Row, Spreadsheet, parse_number};
use crate::GradeError;
use crate::names::fold;
use crate::report::{ClassReport, Correction, ProblemSummary, Student, no_such_student};

/// The file in an output folder that is read as corrections, if it is there.
pub const CORRECTIONS: &str = "corrections.csv";

const STUDENT: &[&str] = &["student", "id", "username", "name"];
const PROBLEM: &[&str] = &["problem"];
const SCORE: &[&str] = &["score", "mark", "grade"];
const ADJUST: &[&str] = &["adjust", "adjustment"];
const LATE: &[&str] = &["late"];
const FILE: &[&str] = &["file"];
const COMMENT: &[&str] = &["comment", "comments"];
const CHANGES: [&[&str]; 5] = [SCORE, ADJUST, LATE, FILE, COMMENT];

/// A table of corrections.
#[derive(Clone, Debug)]
pub struct Corrections {
    table: Spreadsheet,
    header: Row,
}

impl Corrections {
    /// Reads the table. Its rows are checked when the students are known.
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self::of(Spreadsheet::read(path, Self::header_score)?)?)
    }

    /// What the teacher should know of how it was read.
    pub fn warnings(&self) -> &[String] {
        &self.table.warnings
    }

    pub(super) fn header_score(row: &Row, _: &[Row]) -> usize {
        row.find(STUDENT).map_or(0, |_| {
            1 + CHANGES
                .iter()
                .filter(|names| row.find(names).is_some())
                .count()
        })
    }

    pub(super) fn of(table: Spreadsheet) -> Result<Self, GradeError> {
        const WANTED: &str =
            "the header needs `student` and one of `score`, `adjust`, `late`, `file` and `comment`";
        let header = table
            .header
            .clone()
            .filter(|header| Self::header_score(header, &[]) > 1);
        let header = header.ok_or_else(|| table.mistake(table.header.as_ref(), WANTED))?;
        table.check_widths()?;
        let known = || CHANGES.into_iter().chain([STUDENT, PROBLEM]);
        for heading in (0..header.cells.len()).map(|column| header.get(column)) {
            // A column of the teacher's own is welcome, but a misspelt one would lose its corrections.
            let folded = fold(heading);
            let is_near =
                |name: &&str| name.len() > 4 && strsim::damerau_levenshtein(name, &folded) == 1;
            if !known().any(|names| names.contains(&folded.as_str()))
                && let Some(meant) = known().map(|names| names[0]).find(is_near)
            {
                return Err(table.mistake(
                    Some(&header),
                    format!("unknown column `{heading}`: did you mean `{meant}`?"),
                ));
            }
        }
        if let Some(names) = CHANGES[..4]
            .iter()
            .find(|names| header.find_all(names).len() > 1)
        {
            return Err(table.mistake(
                Some(&header),
                format!("there are two `{}` columns", names[0]),
            ));
        }
        Ok(Self { table, header })
    }

    /// Gives each student their corrections, in place of any that they had, and returns a hash of them all.
    pub(crate) fn assign(
        &self,
        students: &mut [Student],
        problems: &[ProblemSummary],
    ) -> Result<String, GradeError> {
        let mut exact = HashMap::new();
        let mut loose: HashMap<String, Vec<usize>> = HashMap::new();
        for (place, student) in students.iter_mut().enumerate() {
            student.corrections.clear();
            exact.insert(student.student.clone(), place);
            for key in student.known_as().map(fold) {
                let places = loose.entry(key).or_default();
                places.extend((places.last() != Some(&place)).then_some(place));
            }
        }
        for row in &self.table.rows {
            let mistake = |message: String| self.table.mistake(Some(row), message);
            let correction = self.correction(row, problems).map_err(mistake)?;
            if correction
                == (Correction {
                    problem: correction.problem.clone(),
                    ..Correction::default()
                })
            {
                continue;
            }
            let who = plain_id(
                self.cell(row, STUDENT)
                    .ok_or_else(|| mistake("this row names no student".into()))?,
            );
            let place = match (exact.get(who), loose.get(&fold(who)).map(Vec::as_slice)) {
                (Some(&place), _) | (None, Some(&[place])) => place,
                (None, Some(&[first, second, ..])) => {
                    let (first, second) = (&students[first].student, &students[second].student);
                    return Err(mistake(format!(
                        "`{who}` could be `{first}` or `{second}`: write one of those"
                    )));
                }
                _ => return Err(mistake(no_such_student(who, students))),
            };
            if students[place]
                .corrections
                .iter()
                .any(|earlier| clash(earlier, &correction))
            {
                return Err(mistake(format!(
                    "a row above already sets this for `{who}`: keep one of them"
                )));
            }
            students[place].corrections.push(correction);
        }
        let mut key = Key::stable("corrections");
        for student in students.iter() {
            for it in &student.corrections {
                key.add(&student.student)
                    .add(&it.problem)
                    .add(it.score)
                    .add(it.adjust);
                key.add(it.late).add(&it.file).add(&it.comment);
            }
        }
        Ok(key.finish().to_string())
    }

    fn cell<'a>(&self, row: &'a Row, names: &[&str]) -> Option<&'a str> {
        Some(row.get(self.header.find(names)?)).filter(|cell| !cell.is_empty())
    }

    fn correction(&self, row: &Row, problems: &[ProblemSummary]) -> Result<Correction, String> {
        let summary = self.cell(row, PROBLEM).map(|name| {
            let found = problems.iter().find(|summary| {
                [&summary.name, &summary.title]
                    .iter()
                    .any(|known| fold(known) == fold(name))
            });
            let help = || {
                suggest(name, problems.iter().map(|summary| summary.name.as_str()))
                    .unwrap_or_default()
            };
            found.ok_or_else(|| format!("the assignment has no problem `{name}`: {}", help()))
        });
        let summary = summary.transpose()?;
        if summary.is_none() && problems.len() > 1 && self.cell(row, FILE).is_some() {
            return Err(
                "which problem is this file for? Name it in a column called `problem`".into(),
            );
        }
        let most = summary.map_or_else(
            || problems.iter().map(|summary| summary.weight).sum(),
            |summary| summary.weight,
        );
        let points = |cell: &str| match cell.strip_suffix('%') {
            Some(share) => parse_number(share).map(|share| share * most / 100.0),
            None => parse_number(cell),
        };
        let score = self.cell(row, SCORE).map(|cell| match points(cell)? {
            score if score < 0.0 || cell.starts_with('+') => Err(format!(
                "a score replaces the mark: to add `{cell}`, put it in a column called `adjust`"
            )),
            score if score > 2.0 * most => Err(format!(
                "the score `{cell}` is more than twice the maximum of {most}"
            )),
            score => Ok(score),
        });
        let late = self.cell(row, LATE).map(|cell| match fold(cell).as_str() {
            "yes" | "y" | "true" | "1" | "late" => Ok(true),
            "no" | "n" | "false" | "0" | "excused" => Ok(false),
            _ => Err(format!("`late` is `yes` or `no`, not `{cell}`")),
        });
        Ok(Correction {
            problem: summary.map(|summary| summary.name.clone()),
            score: score.transpose()?,
            adjust: self.cell(row, ADJUST).map(points).transpose()?,
            late: late.transpose()?,
            file: self.cell(row, FILE).map(str::to_owned),
            comment: self
                .cell(row, COMMENT)
                .map(|words| words.replace(char::is_whitespace, " ")),
        })
    }
}

/// Whether two corrections set the same thing.
fn clash(one: &Correction, other: &Correction) -> bool {
    let both_score = one.score.is_some() && other.score.is_some();
    let both_file = one.file.is_some() && other.file.is_some();
    let disagree_on_lateness = one
        .late
        .zip(other.late)
        .is_some_and(|(one, other)| one != other);
    (one.problem == other.problem && (both_score || both_file)) || disagree_on_lateness
}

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
    /// Replaces the corrections, and works the marks out again.
    pub fn correct(&mut self, corrections: &Corrections) -> Result<()> {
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
        self.basis.corrections = Some(corrections.assign(&mut self.students, &self.problems)?);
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
        Ok(())
    }
}
