//! A course site's own export, with one column filled in.

mod layout;
mod rows;
mod times;

use std::path::Path;

use judge_engine::{Result, Warning};

use self::layout::{CourseSite, choose_column, maximum, name_columns, recognise};
use self::times::TimeColumns;
pub(crate) use self::times::WorksheetTimes;
use super::columns::{participant_number, plain_id};
use super::row::Row;
use super::table::{Spreadsheet, parse_number};
use super::{Roster, as_text};
use crate::GradeError;
use crate::report::ClassReport;
use crate::report::show_mark;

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
    /// What the teacher should check of the marks that were put in.
    pub warnings: Vec<Warning>,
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
        let columns = name_columns(&header, &table.rows, site, key);
        table.check_values(&[&columns.all()[..], &[column]].concat())?;
        let times = (site == CourseSite::Moodle).then(|| TimeColumns::of(&table, &header, column));
        let (mut people, mut places) = (Vec::new(), Vec::new());
        for (place, row) in table
            .rows
            .iter()
            .enumerate()
            .filter(|(_, row)| !row.get(key).is_empty())
        {
            if let Some(mut person) = columns.person(&table, row)? {
                person.times = times.as_ref().map(|it| it.read(&table, row));
                let id = plain_id(row.get(key));
                let number = participant_number(id).filter(|_| site == CourseSite::Moodle);
                person.site_id = Some(number.unwrap_or(id).to_owned());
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
            roster: Roster {
                people,
                warnings,
                has_personal_ids: site != CourseSite::Moodle,
            },
            places,
        })
    }

    /// The people that it lists.
    pub fn roster(&self) -> &Roster {
        &self.roster
    }

    /// Puts in each mark, scaled to the site's maximum. A blank mark leaves its cell as it was.
    pub fn fill(&self, report: &ClassReport) -> FilledGradebook {
        let mut rows = self.table.rows.clone();
        let (placed, left_out, mut warnings) = self.place(&report.students);
        let most = self
            .most
            .as_deref()
            .and_then(|most| parse_number(most).ok())
            .filter(|_| report.max_score() > 0.0);
        let has_decimal_comma = self.most.as_ref().is_some_and(|most| most.contains(','));
        for &(row, score) in &placed {
            let mark = show_mark(most.map_or(score, |most| score * most / report.max_score()));
            let cells = &mut rows[row].cells;
            cells.resize(cells.len().max(self.header.cells.len()), String::new());
            cells[self.column] = if has_decimal_comma {
                mark.replace('.', ",")
            } else {
                mark
            };
        }
        let above = placed
            .iter()
            .filter(|(_, score)| *score > report.max_score())
            .count();
        if above > 0 && most.is_some() && self.site == CourseSite::Moodle {
            let message = format!(
                "Moodle's import skips a grade above the maximum, and the gradebook has {above}: lower them, or raise the maximum on the site"
            );
            warnings.push(Warning::new("mark-above-maximum", message));
        }
        let column = self.header.get(self.column).to_owned();
        FilledGradebook {
            bytes: self.write(rows, has_decimal_comma),
            column,
            maximum: most.unwrap_or(report.max_score()),
            filled: placed.len(),
            left_out,
            warnings,
        }
    }

    /// Writes UTF-8 CSV, which all three sites read, whatever kind of file came in.
    fn write(&self, mut rows: Vec<Row>, has_decimal_comma: bool) -> Vec<u8> {
        // Students write these cells, and the sites do not read them back.
        let mut theirs = name_columns(&self.header, &rows, self.site, self.key).names;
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
