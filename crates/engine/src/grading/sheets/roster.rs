//! Who is in the class, and which of them each submission belongs to.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;

use super::table::{Row, Table};
use crate::Result;
use crate::grading::GradeError;
use crate::grading::names::{fold, words};

// Headings, folded. Within each list the earlier one is preferred.
const IDS: &[&str] = &[
    "id",
    "identifier",
    "studentid",
    "userid",
    "username",
    "login",
    "loginid",
    "user",
    "netid",
    "sid",
    "uid",
    "studentnumber",
    "studentno",
    "idnumber",
    "sisuserid",
    "sisloginid",
    "rosteridentifier",
    "github",
    "githubusername",
    "rollnumber",
    "rollno",
    "matrikelnummer",
    "benutzername",
    "anmeldename",
    "identifiant",
    "numeroetudiant",
    "identificador",
    "matricula",
    "usuario",
    "학번",
    "아이디",
    "사용자id",
    "学号",
    "学籍番号",
];
const EMAILS: &[&str] = &[
    "email",
    "emailaddress",
    "mail",
    "emailadresse",
    "courriel",
    "correo",
    "이메일",
    "이메일주소",
];
const NAMES: &[&str] = &[
    "name",
    "fullname",
    "studentname",
    "student",
    "students",
    "names",
    "vollstandigername",
    "nomcomplet",
    "nombrecompleto",
    "nome",
    "naam",
    "이름",
    "성명",
    "학생",
    "姓名",
    "氏名",
];
const FIRST_NAMES: &[&str] = &[
    "firstname",
    "givenname",
    "first",
    "forename",
    "vorname",
    "prenom",
    "nombre",
];
const LAST_NAMES: &[&str] = &[
    "lastname",
    "surname",
    "familyname",
    "last",
    "nachname",
    "nom",
    "apellido",
    "apellidos",
];
/// Rows that a site or a spreadsheet adds among the people.
const NOT_PEOPLE: &[&str] = &[
    "pointspossible",
    "total",
    "totals",
    "grandtotal",
    "sum",
    "count",
    "average",
    "합계",
];

/// One row of a roster.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::grading) struct Person {
    pub(in crate::grading) name: Option<String>,
    /// Numbers, user names and addresses.
    pub(in crate::grading) ids: Vec<String>,
    pub(in crate::grading) late: bool,
}

impl Person {
    /// The folded forms of the name: as it stands, and with the family name moved to either end.
    fn name_keys(&self) -> BTreeSet<String> {
        let parts: Vec<&str> = self
            .name
            .iter()
            .flat_map(|name| name.split([' ', ',']))
            .filter(|part| !part.is_empty())
            .collect();
        let turns = (0..parts.len().min(8))
            .map(|cut| fold(&[&parts[cut..], &parts[..cut]].concat().join(" ")));
        turns.filter(|key| !key.is_empty()).collect()
    }

    fn id_keys(&self) -> BTreeSet<String> {
        let short = self.ids.iter().filter_map(|id| {
            id.split_once('@')
                .map(|(user, _)| user)
                .or_else(|| participant_number(id))
        });
        self.ids
            .iter()
            .map(String::as_str)
            .chain(short)
            .map(fold)
            .filter(|key| !key.is_empty())
            .collect()
    }

    /// What to call them when they sent nothing.
    pub(in crate::grading) fn label(&self) -> &str {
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

/// `77` for Moodle's `Participant 77`, in any language.
pub(super) fn participant_number(cell: &str) -> Option<&str> {
    let word = cell.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let is_a_word =
        word.chars().count() >= 2 && !word.contains(|letter: char| letter.is_ascii_digit());
    let stands_apart = word.ends_with(char::is_whitespace) || !word.is_ascii() || word.len() > 9;
    (is_a_word && stands_apart && word.len() < cell.len()).then(|| &cell[word.len()..])
}

/// What a submission says of its owner.
pub(in crate::grading) struct Identity<'a> {
    /// The names that it goes by.
    pub(in crate::grading) names: Vec<&'a str>,
    /// The course site's number or user name.
    pub(in crate::grading) id: Option<&'a str>,
}

/// The people of a class.
#[derive(Clone, Debug)]
pub struct Roster {
    pub(in crate::grading) people: Vec<Person>,
}

/// The columns that say who a row is.
pub(super) struct Columns {
    ids: Vec<usize>,
    pub(super) names: Vec<usize>,
}

impl Columns {
    pub(super) fn of(header: &Row) -> Self {
        let mut ids: Vec<usize> = IDS
            .iter()
            .chain(EMAILS)
            .flat_map(|name| header.find_all(&[name]))
            .collect();
        let (full, first, last) = (
            header.find(NAMES),
            header.find(FIRST_NAMES),
            header.find(LAST_NAMES),
        );
        let names = match (full, first, last) {
            (_, Some(first), Some(last)) => vec![first, last],
            // Beside a first name, "Name" is the family's.
            (Some(full), Some(first), None) => vec![first, full],
            _ => full.or(first).or(last).into_iter().collect(),
        };
        // "Student" beside "Name" holds what the folders are called.
        ids.extend(
            header
                .find_all(NAMES)
                .into_iter()
                .filter(|column| !names.contains(column)),
        );
        Self { ids, names }
    }

    pub(super) fn count(&self) -> usize {
        self.ids.len() + self.names.len()
    }

    pub(super) fn with_id(mut self, column: usize) -> Self {
        self.ids.retain(|&other| other != column);
        self.ids.insert(0, column);
        self
    }

    /// The person in a row, unless it is a total or the like.
    pub(super) fn person(&self, table: &Table, row: &Row) -> Result<Option<Person>, GradeError> {
        let cells = |columns: &[usize]| -> Vec<&str> {
            columns
                .iter()
                .map(|&column| row.get(column))
                .filter(|cell| !cell.is_empty())
                .collect()
        };
        let (ids, names) = (cells(&self.ids), cells(&self.names));
        let first = (0..row.cells.len())
            .map(|column| row.get(column))
            .find(|cell| !cell.is_empty())
            .unwrap_or_default();
        let is_a_label =
            NOT_PEOPLE.contains(&fold(first.split(':').next().unwrap_or(first)).as_str());
        // Beside "Sum" stands a count or nothing, unless it is Alice Sum's row.
        let tells_who = |cell: &&str| {
            *cell != first
                && (cell.contains(char::is_alphabetic)
                    || (cell.len() >= 5 && cell.bytes().all(|byte| byte.is_ascii_digit())))
        };
        let is_a_total = is_a_label && !ids.iter().chain(&names).any(tells_who);
        if (ids.is_empty() && names.is_empty()) || is_a_total {
            return Ok(None);
        }
        if let Some(id) = ids.iter().find(|id| {
            id.to_lowercase().contains("e+") && id.replace(',', ".").parse::<f64>().is_ok()
        }) {
            let advice = "format the column as text and export it again";
            let message = format!("a spreadsheet has rounded an ID to `{id}`: {advice}");
            return Err(table.mistake(Some(row), message));
        }
        Ok(Some(Person {
            name: (!names.is_empty()).then(|| {
                names
                    .join(" ")
                    .split_whitespace()
                    .collect::<Vec<_>>()
                    .join(" ")
            }),
            ids: ids.into_iter().map(|id| plain_id(id).to_owned()).collect(),
            late: false,
        }))
    }
}

/// A spreadsheet may have made `1234` into `1234.0`.
pub(super) fn plain_id(cell: &str) -> &str {
    match cell.split_once(['.', ',']) {
        Some((whole, "0" | "00")) if whole.bytes().all(|byte| byte.is_ascii_digit()) => whole,
        _ => cell,
    }
}

impl Roster {
    /// Reads a list of people. It needs a header, unless it is a single column.
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self::of(&Table::read(path, Self::weigh)?)?)
    }

    pub(super) fn weigh(row: &Row, _: &[Row]) -> usize {
        Columns::of(row).count()
    }

    pub(super) fn of(table: &Table) -> Result<Self, GradeError> {
        table.check_widths()?;
        let columns = match &table.header {
            Some(header) => Columns::of(header),
            None if table
                .rows
                .iter()
                .all(|row| row.filled() == 1 && !row.get(0).is_empty()) =>
            {
                Columns {
                    ids: Vec::new(),
                    names: vec![0],
                }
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
        Ok(Self { people })
    }

    /// For each submission, the people whom it fits best: one, none, or several whom nothing tells apart.
    pub(in crate::grading) fn find_owners(&self, identities: &[Identity]) -> Vec<Vec<usize>> {
        let index = |keys: &dyn Fn(&Person) -> BTreeSet<String>| {
            let mut index: HashMap<String, BTreeSet<usize>> = HashMap::new();
            for (place, person) in self.people.iter().enumerate() {
                keys(person)
                    .into_iter()
                    .for_each(|key| _ = index.entry(key).or_default().insert(place));
            }
            index
        };
        let (names, ids) = (index(&Person::name_keys), index(&Person::id_keys));
        let exact = index(&|person| person.ids.iter().chain(&person.name).cloned().collect());
        let look = |index: &HashMap<String, BTreeSet<usize>>, key: &str| {
            index.get(key).cloned().unwrap_or_default()
        };
        let whole = |identity: &Identity| {
            let each = |find: &dyn Fn(&str) -> BTreeSet<usize>| {
                identity
                    .names
                    .iter()
                    .map(|name| find(name))
                    .find(|found| !found.is_empty())
            };
            let by_name = each(&|name| &look(&names, &fold(name)) | &look(&ids, &fold(name)))
                .unwrap_or_default();
            let by_id = identity
                .id
                .map(|id| look(&ids, &fold(id)))
                .unwrap_or_default();
            // A site's number can equal somebody else's in the teacher's own numbering, so a
            // name that is on the roster outranks it.
            let ranked = [
                &by_name & &by_id,
                each(&|name| look(&exact, name)).unwrap_or_default(),
                by_name,
                by_id,
            ];
            ranked
                .into_iter()
                .find(|found| !found.is_empty())
                .unwrap_or_default()
        };
        let mut owners: Vec<BTreeSet<usize>> = identities.iter().map(whole).collect();
        // `hw1-alee` and `20261234_kim` hold an ID among other words. That is weaker evidence, so it
        // counts only for people whom no other submission names.
        let taken: HashSet<usize> = owners
            .iter()
            .filter(|found| found.len() == 1)
            .flatten()
            .copied()
            .collect();
        for (identity, found) in identities
            .iter()
            .zip(&mut owners)
            .filter(|(identity, found)| identity.id.is_none() && found.is_empty())
        {
            let runs = runs_of_words(identity.names[0]);
            let search = |index| {
                runs.iter()
                    .flat_map(|run| look(index, run))
                    .filter(|place| !taken.contains(place))
                    .collect::<BTreeSet<usize>>()
            };
            let (by_id, by_name) = (search(&ids), search(&names));
            *found = [&by_id & &by_name, &by_id | &by_name]
                .into_iter()
                .find(|found| !found.is_empty())
                .unwrap_or_default();
        }
        owners.into_iter().map(Vec::from_iter).collect()
    }
}

/// Every run of the parts between a name's separators, folded, that is long enough to mean somebody.
fn runs_of_words(name: &str) -> Vec<String> {
    let mut parts: Vec<String> = name
        .split(|letter: char| !letter.is_alphanumeric())
        .map(fold)
        .take(12)
        .collect();
    parts.retain(|part| !part.is_empty());
    let runs = (0..parts.len()).flat_map(|start| (start..parts.len()).map(move |end| start..=end));
    let numbers = words(name)
        .into_iter()
        .filter(|word| word.len() >= 6 && word.starts_with(|first: char| first.is_ascii_digit()));
    runs.map(|run| parts[run].concat())
        .filter(|run| run.len() >= 3)
        .chain(numbers)
        .collect()
}
