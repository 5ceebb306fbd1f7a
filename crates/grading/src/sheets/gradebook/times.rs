//! What Moodle's grading worksheet says of when each student's work came, and when it was due.

use std::collections::BTreeMap;

use super::layout::STATUS;
use crate::SiteTime;
use crate::error::SheetPlace;
use crate::names::words;
use crate::sheets::row::Row;
use crate::sheets::table::Spreadsheet;

/// Headings, folded.
const SUBMITTED: &[&str] = &["lastmodifiedsubmission"];
const DUE: &[&str] = &[
    "duedate",
    "falligkeitsdatum",
    "datederemise",
    "fechadeentrega",
    "datadeentrega",
];

/// The times in one row.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct WorksheetTimes {
    /// Whether the status calls the work late, if it is in English.
    pub(crate) is_late: Option<bool>,
    pub(crate) delay: Option<Delay>,
    pub(crate) submitted: Option<SiteTime>,
    /// Whether the worksheet has a column for that time, and none in this row.
    pub(crate) lists_no_work: bool,
    pub(crate) extension: Option<SiteTime>,
    pub(crate) due: Option<SiteTime>,
    /// The due date that most rows have. The column is there only where some differ.
    pub(crate) class_due: Option<SiteTime>,
    /// Whether it has dates under headings that are not understood, where a due date would stand.
    pub(crate) has_unread_dates: bool,
    /// The place of a time that cannot be read, and why. That matters only if the time is needed.
    pub(crate) unreadable: Option<(SheetPlace, String)>,
}

/// How late a status says that work is, as in `2 days 3 hours late`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Delay {
    /// The days that are sure to have begun.
    pub(crate) days: u32,
    /// Moodle writes two units at most, so `1 day late` may leave out up to an hour.
    pub(crate) is_cut_to_days: bool,
}

impl Delay {
    fn read(words: &[String]) -> Option<Self> {
        let (mut days, mut has_less) = (0_u32, false);
        for pair in words.strip_suffix(&["late".to_owned()])?.chunks(2) {
            let count: u32 = pair[0].parse().ok()?;
            match pair.get(1)?.trim_end_matches('s') {
                "year" => days = days.saturating_add(count.saturating_mul(365)),
                "day" => days = days.saturating_add(count),
                "hour" | "min" | "minute" | "sec" | "second" => has_less = true,
                _ => return None,
            }
        }
        (days > 0 || has_less).then_some(Self {
            days: days.saturating_add(has_less.into()),
            is_cut_to_days: !has_less,
        })
    }
}

/// The columns that hold times.
pub(super) struct TimeColumns {
    status: Option<usize>,
    is_english: bool,
    submitted: Option<usize>,
    due: Option<usize>,
    grade: usize,
    class_due: Option<SiteTime>,
}

impl TimeColumns {
    pub(super) fn of(table: &Spreadsheet, header: &Row, grade: usize) -> Self {
        let is_english = header.find(&["identifier"]).and(header.find(&["grade"]));
        let is_english = is_english.is_some();
        // In any language, the two headings with brackets are the submission's time and the grade's.
        let bracketed = (grade..header.cells.len())
            .filter(|&column| header.get(column).contains(['(', '（']) && !is_english);
        let due = header.find(DUE);
        let mut counts: BTreeMap<SiteTime, usize> = BTreeMap::new();
        for row in &table.rows {
            if let Some(time) = due.and_then(|due| row.get(due).parse().ok()) {
                *counts.entry(time).or_default() += 1;
            }
        }
        let commonest = counts.into_iter().rev().max_by_key(|(_, count)| *count);
        Self {
            status: header.find(STATUS),
            is_english,
            submitted: header.find(SUBMITTED).or(bracketed.min()),
            due,
            grade,
            class_due: commonest.map(|(time, _)| time),
        }
    }

    pub(super) fn read(&self, table: &Spreadsheet, row: &Row) -> WorksheetTimes {
        let cell = |column: Option<usize>| column.map_or("", |column| row.get(column));
        let mut unreadable = None;
        let mut time = |text: &str, read: fn(&str) -> Result<SiteTime, String>| {
            let text = Some(text).filter(|it| it.contains(|letter: char| letter.is_numeric()))?;
            let note = |why| {
                let message = format!("the time `{text}` cannot be read: {why}");
                unreadable = Some((table.place(Some(row)), message));
            };
            read(text).map_err(note).ok()
        };
        let submitted = time(cell(self.submitted), SiteTime::of_submission);
        let due = time(cell(self.due), str::parse);
        // The only time of day in a status is that of an extension, after its label.
        let parts = || cell(self.status).split(" - ");
        let extension = parts().find_map(|part| {
            let (_, date) = part.split_once([':', '：'])?;
            date.contains(':').then(|| time(date, str::parse))?
        });
        let says_late = words(cell(self.status)).iter().any(|word| word == "late");
        WorksheetTimes {
            is_late: (says_late || self.is_english && self.status.is_some()).then_some(says_late),
            delay: parts().find_map(|part| Delay::read(&words(part))),
            submitted,
            lists_no_work: self.submitted.is_some()
                && !cell(self.submitted).contains(char::is_numeric),
            extension,
            due,
            class_due: self.class_due,
            has_unread_dates: self.due.is_none()
                && !self.is_english
                && (0..self.grade)
                    .filter(|&column| Some(column) != self.status)
                    .any(|column| row.get(column).parse::<SiteTime>().is_ok()),
            unreadable,
        }
    }
}
