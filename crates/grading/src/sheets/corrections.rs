//! The teacher's own changes to marks, kept in a file that judge only reads.

use std::path::Path;

use judge_engine::{Result, Warning};
use judge_problem::diagnostic::suggest;

use super::columns::plain_id;
use super::directory::Directory;
use super::row::Row;
use super::table::{Spreadsheet, parse_number};
use crate::GradeError;
use crate::names::{fold, is_same_name};
use crate::report::{Correction, ProblemSummary, Student};

const STUDENT: &[&str] = &["student", "id", "username", "name"];
const PROBLEM: &[&str] = &["problem"];
const SCORE: &[&str] = &["score", "mark", "grade"];
const ADJUST: &[&str] = &["adjust", "adjustment"];
const LATE: &[&str] = &["late"];
/// These two have no other names. A "due date" or "late days" may be the teacher's own column, from
/// before lateness was counted by the day, and many courses give "late days" for free.
const DUE: &[&str] = &["due"];
const DAYS_LATE: &[&str] = &["dayslate"];
const FILE: &[&str] = &["file"];
const COMMENT: &[&str] = &["comment", "comments"];
const CHANGES: [&[&str]; 7] = [SCORE, ADJUST, LATE, DUE, DAYS_LATE, FILE, COMMENT];

/// A table of corrections.
#[derive(Clone, Debug)]
pub struct Corrections {
    pub(super) table: Spreadsheet,
    header: Row,
}

impl Corrections {
    /// Reads the table. Its rows are checked when the students are known.
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self::of(Spreadsheet::read(path, Self::header_score)?)?)
    }

    pub(super) fn header_score(row: &Row, _: &[Row]) -> usize {
        row.find(STUDENT).map_or(0, |_| {
            1 + CHANGES
                .iter()
                .filter(|names| row.find(names).is_some())
                .count()
        })
    }

    pub(super) fn of(mut table: Spreadsheet) -> Result<Self, GradeError> {
        const WANTED: &str = "the header needs `student` and one of `score`, `adjust`, `late`, `due`, `days_late`, `file` and `comment`";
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
                    format!(
                        "unknown column `{heading}`: did you mean `{}`?",
                        spelt(meant)
                    ),
                ));
            }
        }
        if let Some(names) = CHANGES[..6]
            .iter()
            .chain([&PROBLEM])
            .find(|names| header.find_all(names).len() > 1)
        {
            return Err(table.mistake(
                Some(&header),
                format!("there are two `{}` columns", spelt(names[0])),
            ));
        }
        let mut used = header.find_all(STUDENT);
        used.extend(known().filter_map(|names| header.find(names)));
        table.check_values(&used)?;
        let is_filled = |column: &usize| table.rows.iter().any(|row| !row.get(*column).is_empty());
        let unused = (0..header.cells.len())
            .filter(|it| !used.contains(it))
            .filter(is_filled);
        let unused = Vec::from_iter(unused.map(|column| match header.get(column) {
            "" => format!("column {}, which has no heading", column + 1),
            heading => format!("`{heading}`"),
        }));
        if !unused.is_empty() {
            let (path, unused) = (table.path.display(), unused.join(", "));
            let message = format!(
                "{path}: nothing is read from {unused}; points to add go in a column called `adjust`, and lateness in `due` or `days_late`"
            );
            table.warnings.push(Warning::new("column-ignored", message));
        }
        Ok(Self { table, header })
    }

    /// Gives each student their corrections, in place of any that they had.
    pub(super) fn assign(
        &self,
        students: &mut [Student],
        problems: &[ProblemSummary],
    ) -> Result<Vec<Warning>, GradeError> {
        students.iter_mut().for_each(|it| it.corrections.clear());
        let (directory, mut warnings) = (Directory::of(students), Vec::new());
        let has_times = students.iter().any(|it| it.submitted.is_some());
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
            let places = directory.find(who, students).map_err(mistake)?;
            if correction.late.is_some() && correction.problem.is_some() && problems.len() > 1 {
                let message =
                    "lateness is of the whole assignment, so this `late` holds for every problem";
                warnings.push(Warning::new(
                    "late-for-all",
                    mistake(message.into()).to_string(),
                ));
            }
            // A row may say who it is about twice, as by an ID and a name.
            for column in self.header.find_all(STUDENT) {
                let other = plain_id(row.get(column));
                let fits =
                    |student: &Student| student.known_as().any(|known| is_same_name(known, other));
                if let [place] = places[..]
                    && !other.is_empty()
                    && other != who
                    && !fits(&students[place])
                {
                    let known = students[place].shown_name();
                    let doubt = format!("`{who}` is `{known}`, but this row also says `{other}`");
                    match directory.find(other, students) {
                        Ok(found) if !found.contains(&place) => {
                            return Err(mistake(format!("{doubt}, who is someone else")));
                        }
                        Err(_)
                            if self.header.find(&["name"]) == Some(column)
                                && students[place].name.is_some() =>
                        {
                            warnings.push(Warning::new("other-name", mistake(doubt).to_string()));
                        }
                        _ => {}
                    }
                }
            }
            for place in places {
                let student = &students[place];
                if correction.due.is_some() && student.submitted.is_none() {
                    let untimed = format!(
                        "the site does not say when the work of `{who}` came, so `due` cannot be compared with it; give `days_late`, or `late`"
                    );
                    let is_settled = correction.days_late.is_some() || correction.late.is_some();
                    if student.late && !is_settled {
                        return Err(mistake(untimed));
                    } else if !is_settled && !has_times {
                        warnings.push(Warning::new("due-ignored", mistake(untimed).to_string()));
                    }
                }
                let earlier = &mut students[place].corrections;
                if earlier.iter().any(|earlier| clash(earlier, &correction)) {
                    return Err(mistake(format!(
                        "a row above already sets this for `{who}`: keep one of them"
                    )));
                }
                earlier.push(correction.clone());
            }
        }
        Ok(warnings)
    }

    fn cell<'a>(&self, row: &'a Row, names: &[&str]) -> Option<&'a str> {
        let column = self.header.find(names)?;
        // Cells that are merged over several rows about one mark change it once.
        let is_as_above = |names| {
            let column = self.header.find(names);
            column.is_none_or(|it| row.merged.contains(&it) || row.get(it).is_empty())
        };
        let is_repeat = row.merged.contains(&column)
            && CHANGES.contains(&names)
            && is_as_above(STUDENT)
            && is_as_above(PROBLEM);
        Some(row.get(column)).filter(|cell| !cell.is_empty() && !is_repeat)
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
        let due = self.cell(row, DUE).map(|cell| {
            cell.parse()
                .map_err(|why| format!("the deadline `{cell}` cannot be read: {why}"))
        });
        let days_late = self
            .cell(row, DAYS_LATE)
            .map(|cell| match parse_number(cell) {
                Ok(days) if days >= 0.0 && days.fract() == 0.0 => Ok(days as u32),
                _ => Err(format!(
                    "`days_late` is a whole number, 0 or more, not `{cell}`"
                )),
            });
        if summary.is_some() && problems.len() > 1 && (due.is_some() || days_late.is_some()) {
            return Err("lateness is of the whole assignment: put `due` and `days_late` in a row with no `problem`".into());
        }
        let correction = Correction {
            due: due.transpose()?,
            days_late: days_late.transpose()?,
            problem: summary.map(|summary| summary.name.clone()),
            score: score.transpose()?,
            adjust: self.cell(row, ADJUST).map(points).transpose()?,
            late: late.transpose()?,
            file: self.cell(row, FILE).map(str::to_owned),
            comment: self
                .cell(row, COMMENT)
                .map(|words| words.replace(char::is_whitespace, " ")),
        };
        match disagree_on_lateness(&correction, &correction) {
            true => Err("`late` and `days_late` disagree: keep one of them".into()),
            false => Ok(correction),
        }
    }
}

/// A folded heading as the manual spells it.
fn spelt(heading: &str) -> &str {
    if heading == DAYS_LATE[0] {
        "days_late"
    } else {
        heading
    }
}

fn disagree_on_lateness(one: &Correction, other: &Correction) -> bool {
    fn differ<T: PartialEq>(one: Option<T>, other: Option<T>) -> bool {
        one.zip(other).is_some_and(|(one, other)| one != other)
    }
    let by_days = |it: &Correction| it.days_late.map(|days| days > 0);
    differ(one.late, other.late)
        || differ(one.due, other.due)
        || differ(one.days_late, other.days_late)
        || differ(one.late, by_days(other))
        || differ(by_days(one), other.late)
}

/// Whether two corrections set the same thing.
fn clash(one: &Correction, other: &Correction) -> bool {
    let both_score = one.score.is_some() && other.score.is_some();
    let both_file = one.file.is_some() && other.file.is_some();
    (one.problem == other.problem && (both_score || both_file)) || disagree_on_lateness(one, other)
}
