//! Which columns of a table say who a row is, and the person that they make.

use super::roster::Person;
use super::row::Row;
use super::table::Spreadsheet;
use crate::GradeError;
use crate::names::fold;

// Headings, folded. Within each list the earlier one is preferred.
const IDS: &[&str] = &[
    "id",
    "identifier",
    "canvasuserid",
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
    "githublogin",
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
const LOGINS: &[&str] = &["githubusername", "githublogin", "github"];
const TEAMS: &[&str] = &[
    "group",
    "groupname",
    "team",
    "teamname",
    "gruppe",
    "groupe",
    "grupo",
    "equipo",
    "gruppo",
    "groep",
    "grupp",
    "grupa",
    "grup",
    "ryhma",
    "skupina",
    "csoport",
    "kelompok",
    "nhom",
    "ομαδα",
    "группа",
    "група",
    "קבוצה",
    "مجموعة",
    "그룹",
    "모둠",
    "팀",
    "조",
    "小组",
    "群組",
    "グループ",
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

/// The columns that say who a row is.
pub(super) struct Columns {
    ids: Vec<usize>,
    pub(super) names: Vec<usize>,
    login: Option<usize>,
    team: Option<usize>,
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
        Self {
            ids,
            names,
            login: header.find(LOGINS),
            team: header.find(TEAMS),
        }
    }

    /// For a single column with no header.
    pub(super) fn only_names() -> Self {
        Self {
            ids: Vec::new(),
            names: vec![0],
            login: None,
            team: None,
        }
    }

    pub(super) fn count(&self) -> usize {
        self.ids.len() + self.names.len()
    }

    pub(super) fn all(&self) -> Vec<usize> {
        [&self.ids[..], &self.names[..], self.team.as_slice()].concat()
    }

    pub(super) fn with_id(mut self, column: usize) -> Self {
        self.ids.retain(|&other| other != column);
        self.ids.insert(0, column);
        self
    }

    /// The person in a row, unless it is a total or the like.
    pub(super) fn person(
        &self,
        table: &Spreadsheet,
        row: &Row,
    ) -> Result<Option<Person>, GradeError> {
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
        let cell = |column: Option<usize>| Some(cells(column.as_slice()).first()?.to_string());
        Ok(Some(Person {
            name: (!names.is_empty()).then(|| {
                names
                    .join(" ")
                    .split_whitespace()
                    .collect::<Vec<_>>()
                    .join(" ")
            }),
            ids: ids.into_iter().map(|id| plain_id(id).to_owned()).collect(),
            site_id: None,
            login: cell(self.login),
            team: cell(self.team),
            times: None,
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

/// `77` for Moodle's `Participant 77`, in any language.
pub(super) fn participant_number(cell: &str) -> Option<&str> {
    let word = cell.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let is_a_word =
        word.chars().count() >= 2 && !word.contains(|letter: char| letter.is_ascii_digit());
    let stands_apart = word.ends_with(char::is_whitespace) || !word.is_ascii() || word.len() > 9;
    (is_a_word && stands_apart && word.len() < cell.len()).then(|| &cell[word.len()..])
}
