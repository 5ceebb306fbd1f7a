//! Who is in the class.

use std::collections::HashSet;
use std::path::Path;

use judge_engine::Result;

use super::columns::Columns;
use super::table::{Row, Spreadsheet};
use crate::GradeError;

/// One row of a roster.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Person {
    pub(crate) name: Option<String>,
    /// Numbers, user names and addresses.
    pub(crate) ids: Vec<String>,
    pub(crate) late: bool,
}

impl Person {
    /// What to call them when they sent nothing.
    pub(crate) fn label(&self) -> &str {
        let is_a_number = |id: &&String| {
            id.ends_with(|last: char| last.is_ascii_digit()) && !id.contains(char::is_alphabetic)
        };
        let user_name = self
            .ids
            .iter()
            .find(|id| !is_a_number(id) && !id.contains(['@', ' ']));
        user_name
            .or(self.name.as_ref())
            .or(self.ids.first())
            .map_or("", String::as_str)
    }
}

/// The people of a class.
#[derive(Clone, Debug)]
pub struct Roster {
    pub(crate) people: Vec<Person>,
    /// What the teacher should know of how it was read.
    pub warnings: Vec<String>,
}

impl Roster {
    /// Reads a list of people. It needs a header, unless it is a single column.
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self::of(&Spreadsheet::read(path, Self::header_score)?)?)
    }

    pub(super) fn header_score(row: &Row, _: &[Row]) -> usize {
        Columns::of(row).count()
    }

    pub(super) fn of(table: &Spreadsheet) -> Result<Self, GradeError> {
        table.check_widths()?;
        let columns = match &table.header {
            Some(header) => Columns::of(header),
            None if table
                .rows
                .iter()
                .all(|row| row.filled() == 1 && !row.get(0).is_empty()) =>
            {
                Columns::only_names()
            }
            None => {
                return Err(table.mistake(
                    None,
                    "no row is a header: call a column `id`, `username`, `email` or `name`",
                ));
            }
        };
        let people = table
            .rows
            .iter()
            .filter_map(|row| columns.person(table, row).transpose());
        let mut people: Vec<Person> = people.collect::<Result<_, _>>()?;
        let mut seen = HashSet::new();
        people.retain(|person| seen.insert(person.clone()));
        if people.is_empty() {
            return Err(table.mistake(None, "it lists nobody"));
        }
        Ok(Self {
            people,
            warnings: table.warnings.clone(),
        })
    }
}
