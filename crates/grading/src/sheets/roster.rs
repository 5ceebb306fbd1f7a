//! Who is in the class.

use std::collections::HashSet;
use std::path::Path;

use judge_engine::{Result, Warning};

use super::WorksheetTimes;
use super::columns::Columns;
use super::row::Row;
use super::table::Spreadsheet;
use crate::GradeError;

/// One row of a roster.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Person {
    pub(crate) name: Option<String>,
    /// Numbers, user names and addresses.
    pub(crate) ids: Vec<String>,
    /// The ID by which a gradebook knows them, which is also the one in the site's downloads.
    pub(crate) site_id: Option<String>,
    /// Their GitHub account.
    pub(crate) login: Option<String>,
    pub(crate) team: Option<String>,
    /// What a Moodle worksheet says of when their work came.
    pub(crate) times: Option<WorksheetTimes>,
}

impl Person {
    /// Their name, or else what they are called when they sent nothing.
    pub(crate) fn shown_name(&self) -> &str {
        self.name.as_deref().unwrap_or(self.label())
    }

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
    pub warnings: Vec<Warning>,
    /// Whether an ID in the site's download is always a person's. Moodle's may be a team's.
    pub(crate) has_personal_ids: bool,
}

impl Roster {
    /// Reads a list of people. It needs a header, unless it is a single column.
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self::of(&Spreadsheet::read(path, Self::header_score)?)?)
    }

    /// The warning for a submission that has the ID of `person`, and another name.
    pub(crate) fn other_name(&self, student: &str, person: usize, is_taken: bool) -> Warning {
        let name = self.people[person].shown_name();
        let outcome = match is_taken {
            true => "and is taken as theirs alone",
            false => "so it is taken as nobody's",
        };
        let advice = "if it is a team's, give a --roster with a `group` column";
        let message =
            format!("`{student}` has the ID of `{name}` but another name, {outcome}; {advice}");
        Warning::new("other-name", message)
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
        table.check_values(&columns.all())?;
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
            has_personal_ids: false,
            warnings: table.warnings.clone(),
        })
    }
}
