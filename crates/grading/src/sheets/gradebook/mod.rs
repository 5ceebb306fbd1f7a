//! A course site's own export, with one column filled in.

mod layout;

use std::collections::HashMap;
use std::path::Path;

use judge_engine::Result;

use self::layout::{CourseSite, choose_column, maximum, name_columns, recognise};
use super::columns::{participant_number, plain_id};
use super::table::{Row, Spreadsheet, parse_number};
use super::{Identity, Roster, as_text};
use crate::GradeError;
use crate::names::words;
use crate::report::show_mark;
use crate::report::{ClassReport, Student};

/// What Canvas writes in place of the mark of a student who need not hand in.
const EXCUSED: &str = "EX";

/// An export from Canvas, Moodle or Blackboard.
#[derive(Clone, Debug)]
pub struct Gradebook {
    table: Spreadsheet,
    header: Row,
    site: CourseSite,
    /// The column by which the site knows a student.
    key: usize,
    /// The column to fill.
    column: usize,
    /// What the site says that the assignment is worth, as it writes it.
    most: Option<String>,
    roster: Roster,
    /// The row of each person in `roster`.
    places: Vec<usize>,
}

/// A gradebook that is ready to upload.
pub struct FilledGradebook {
    /// The file.
    pub bytes: Vec<u8>,
    /// The heading of the column that was filled.
    pub column: String,
    /// What the marks are out of.
    pub maximum: f64,
    /// How many marks were put in.
    pub filled: usize,
    /// Each mark that could not be put in, with the reason.
    pub left_out: Vec<String>,
}

impl Gradebook {
    /// Reads an export. If it has several assignments, `wanted` picks one by its title or number;
    /// failing that, the one whose title holds one of `hints` is taken.
    pub fn read(path: &Path, wanted: Option<&str>, hints: &[&str]) -> Result<Self> {
        Ok(Self::of(
            Spreadsheet::read(path, Self::header_score)?,
            wanted,
            hints,
        )?)
    }

    pub(super) fn header_score(row: &Row, below: &[Row]) -> usize {
        usize::from(recognise(row, below).is_some())
    }

    pub(super) fn of(
        table: Spreadsheet,
        wanted: Option<&str>,
        hints: &[&str],
    ) -> Result<Self, GradeError> {
        const UNKNOWN: &str = "it is not a gradebook of Canvas (`ID` and a column like `Title (123)`), Blackboard \
            (`Username` and a column like `Title |123`) or Moodle (a grading worksheet, with `Identifier` and `Grade`)";
        let recognised = table
            .header
            .clone()
            .and_then(|header| Some((recognise(&header, &table.rows)?, header)));
        let ((site, key), header) = recognised.ok_or_else(|| table.mistake(None, UNKNOWN))?;
        table.check_widths()?;
        let column = choose_column(&table, &header, site, wanted, hints)?;
        let most = maximum(&table, &header, site, key, column)?;
        let columns = name_columns(&header, site, key);
        let status = header
            .find(&["status"])
            .filter(|_| site == CourseSite::Moodle);
        let (mut people, mut places) = (Vec::new(), Vec::new());
        for (place, row) in table
            .rows
            .iter()
            .enumerate()
            .filter(|(_, row)| !row.get(key).is_empty())
        {
            if let Some(mut person) = columns.person(&table, row)? {
                person.late = status
                    .is_some_and(|status| words(row.get(status)).iter().any(|word| word == "late"));
                people.push(person);
                places.push(place);
            }
        }
        if people.is_empty() {
            return Err(table.mistake(None, "it lists nobody"));
        }
        let warnings = table.warnings.clone();
        Ok(Self {
            table,
            header,
            site,
            key,
            column,
            most,
            roster: Roster { people, warnings },
            places,
        })
    }

    /// The people that it lists.
    pub fn roster(&self) -> &Roster {
        &self.roster
    }

    /// The row of each student, by their place in the roster. The site's own ID decides where the
    /// download gave one; a name is enough only for files that did not come from the site.
    fn find_rows(&self, students: &[Student]) -> Vec<Vec<usize>> {
        let identity = |student| Identity {
            names: Student::known_as(student).collect(),
            id: None,
        };
        let mut rows = self
            .roster
            .find_owners(&students.iter().map(identity).collect::<Vec<_>>());
        // The file `7.py` is number 7 on the teacher's roster, and the site's 7 may be another person.
        let enrolled = students.iter().map(|student| Identity {
            names: vec![student.shown_name()],
            id: student.roster_id.as_deref(),
        });
        let by_name = self.roster.find_owners(&enrolled.collect::<Vec<_>>());
        for ((student, rows), by_name) in students.iter().zip(&mut rows).zip(by_name) {
            if student.roster_id.is_some() && !by_name.iter().any(|row| rows.contains(row)) {
                rows.extend(by_name);
            }
        }
        let keys = self
            .places
            .iter()
            .map(|&place| plain_id(self.table.rows[place].get(self.key)));
        let keys = keys.map(|key| {
            participant_number(key)
                .filter(|_| self.site == CourseSite::Moodle)
                .unwrap_or(key)
                .to_lowercase()
        });
        let keys: HashMap<String, usize> = keys
            .map(|key| key.trim_start_matches('0').to_owned())
            .zip(0..)
            .collect();
        for (student, rows) in students.iter().zip(&mut rows) {
            if let Some(id) = &student.id {
                *rows = keys
                    .get(id.to_lowercase().trim_start_matches('0'))
                    .copied()
                    .into_iter()
                    .collect();
            }
        }
        rows
    }

    /// Puts in each mark, scaled to the site's maximum. A blank mark leaves its cell as it was.
    pub fn fill(&self, report: &ClassReport) -> FilledGradebook {
        let mut rows = self.table.rows.clone();
        let found = self.find_rows(&report.students);
        let mut claims = vec![0; self.places.len()];
        for (student, people) in report.students.iter().zip(&found) {
            if let (Some(_), &[person]) = (student.score, &people[..]) {
                claims[person] += 1;
            }
        }
        let most = self
            .most
            .as_deref()
            .and_then(|most| parse_number(most).ok())
            .filter(|_| report.max_score() > 0.0);
        let has_decimal_comma = self.most.as_ref().is_some_and(|most| most.contains(','));
        let (mut filled, mut left_out) = (0, Vec::new());
        for (student, people) in report.students.iter().zip(&found) {
            let lines = Vec::from_iter(people.iter().map(|&person| rows[self.places[person]].line));
            tracing::debug!(student = student.student, ?lines, "matched the gradebook");
            let Some(score) = student.score else { continue };
            let trouble = match people[..] {
                [person] if rows[self.places[person]].get(self.column) == EXCUSED => {
                    "is excused in it"
                }
                [person] if claims[person] == 1 => {
                    let mark =
                        show_mark(most.map_or(score, |most| score * most / report.max_score()));
                    let cells = &mut rows[self.places[person]].cells;
                    cells.resize(cells.len().max(self.header.cells.len()), String::new());
                    cells[self.column] = if has_decimal_comma {
                        mark.replace('.', ",")
                    } else {
                        mark
                    };
                    filled += 1;
                    continue;
                }
                [] => "has no row in it",
                [_] => "shares a row with another submission",
                _ => "fits several of its rows",
            };
            left_out.push(format!("`{}` {trouble}", student.student));
        }
        let column = self.header.get(self.column).to_owned();
        FilledGradebook {
            bytes: self.write(rows, has_decimal_comma),
            column,
            maximum: most.unwrap_or(report.max_score()),
            filled,
            left_out,
        }
    }

    /// Writes UTF-8 CSV, which all three sites read, whatever a spreadsheet had made of the file.
    fn write(&self, mut rows: Vec<Row>, has_decimal_comma: bool) -> Vec<u8> {
        // Students write these cells, and the sites do not read them back.
        let mut theirs = name_columns(&self.header, self.site, self.key).names;
        theirs.extend(self.header.find(&["onlinetext"]));
        for row in &mut rows {
            row.cells.resize(self.header.cells.len(), String::new());
            theirs
                .iter()
                .for_each(|&column| row.cells[column] = as_text(&row.cells[column]).into_owned());
        }
        let delimiter = if has_decimal_comma && self.table.delimiter == b';' {
            ";"
        } else {
            ","
        };
        let quote = |cell: &String| match self.site == CourseSite::Blackboard
            || cell.contains([',', ';', '"', '\n'])
        {
            true => format!("\"{}\"", cell.replace('"', "\"\"")),
            false => cell.clone(),
        };
        let line = |row: &Row| {
            row.cells
                .iter()
                .map(quote)
                .collect::<Vec<_>>()
                .join(delimiter)
                + "\n"
        };
        let start = if self.table.is_plain { "" } else { "\u{feff}" };
        [start.to_owned(), line(&self.header)]
            .into_iter()
            .chain(rows.iter().map(line))
            .collect::<String>()
            .into_bytes()
    }
}
