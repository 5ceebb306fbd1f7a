//! Where each site's export keeps its students, its assignments and their maximums.

use std::collections::HashSet;

use crate::GradeError;
use crate::names::{fold, mentions, words};
use crate::sheets::columns::{Columns, participant_number};
use crate::sheets::row::Row;
use crate::sheets::table::{Spreadsheet, parse_number};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum CourseSite {
    Canvas,
    Moodle,
    Blackboard,
}

/// The site that wrote this header, and its key column. Moodle and Blackboard translate their
/// headings, so the shapes of the cells count too.
pub(super) fn recognise(header: &Row, below: &[Row]) -> Option<(CourseSite, usize)> {
    let has =
        |site| (0..header.cells.len()).any(|column| assignment(site, header.get(column)).is_some());
    let is_participant = |row: &Row| participant_number(row.get(0)).is_some();
    if has(CourseSite::Blackboard) {
        let user = header.find(&[
            "username",
            "benutzername",
            "nombredeusuario",
            "nomdutilisateur",
            "사용자명",
            "사용자이름",
        ]);
        return user
            .or((header.filled() > 3).then_some(2))
            .map(|key| (CourseSite::Blackboard, key));
    }
    if let Some(key) = header.find(&["id"]).filter(|_| has(CourseSite::Canvas)) {
        return Some((CourseSite::Canvas, key));
    }
    let by_shape =
        header.filled() > 3 && !is_participant(header) && below.first().is_some_and(is_participant);
    let key = header
        .find(&["identifier"])
        .filter(|_| header.find(&["grade"]).is_some());
    key.or(by_shape.then_some(0))
        .map(|key| (CourseSite::Moodle, key))
}

/// Moodle's heading above "Submitted for grading", folded.
pub(super) const STATUS: &[&str] = &[
    "status",
    "statut",
    "estado",
    "stato",
    "stav",
    "tila",
    "durum",
    "статус",
    "상태",
    "状态",
    "狀態",
    "ステータス",
];

pub(super) fn name_columns(header: &Row, rows: &[Row], site: CourseSite, key: usize) -> Columns {
    let mut columns = Columns::of(header).with_id(key);
    if columns.names.is_empty() {
        columns.names = match site {
            CourseSite::Canvas => vec![0],
            // An anonymous worksheet has the status there, which many rows share.
            CourseSite::Moodle => {
                let different: HashSet<&str> = rows.iter().map(|row| row.get(1)).collect();
                let is_status = header.find(STATUS) == Some(1) || 2 * different.len() <= rows.len();
                Vec::from_iter((!is_status).then_some(1))
            }
            CourseSite::Blackboard => vec![1, 0],
        };
        columns
            .names
            .retain(|&column| column != key && column < header.cells.len());
    }
    columns
}

/// The title and the number in an assignment's heading.
fn assignment(site: CourseSite, heading: &str) -> Option<(&str, &str)> {
    let (title, number) = match site {
        CourseSite::Canvas => heading.strip_suffix(')')?.rsplit_once('(')?,
        CourseSite::Blackboard => heading.rsplit_once('|').map(|(title, number)| {
            (
                title.rsplit_once('[').map_or(title, |(title, _)| title),
                number,
            )
        })?,
        CourseSite::Moodle => return None,
    };
    number
        .trim()
        .parse::<u64>()
        .is_ok()
        .then(|| (title.trim(), number.trim()))
}

pub(super) fn choose_column(
    table: &Spreadsheet,
    header: &Row,
    site: CourseSite,
    wanted: Option<&str>,
    hints: &[&str],
) -> Result<usize, GradeError> {
    let all = 0..header.cells.len();
    let parts = |column: usize| assignment(site, header.get(column));
    // Blackboard marks the totals that it works out itself with "up to".
    let mut choices: Vec<usize> = all
        .clone()
        .filter(|&column| parts(column).is_some() && !header.get(column).contains("Pts: up to"))
        .collect();
    if site == CourseSite::Moodle {
        choices.extend(
            header
                .find(&["grade"])
                .or_else(|| moodle_grade_column(table, header)),
        );
    }
    let picked: Vec<usize> = match wanted.map(fold) {
        Some(wanted) => {
            let is_called = |column| {
                parts(column)
                    .is_some_and(|(title, number)| fold(title) == wanted || number == wanted)
            };
            all.filter(|&column| is_called(column) || fold(header.get(column)) == wanted)
                .collect()
        }
        None if choices.len() == 1 => choices.clone(),
        None => {
            let is_hinted = |title: &str| {
                hints
                    .iter()
                    .any(|hint| mentions(&words(title), &words(hint)))
            };
            choices
                .iter()
                .copied()
                .filter(|&column| parts(column).is_some_and(|(title, _)| is_hinted(title)))
                .collect()
        }
    };
    if let [column] = picked[..] {
        return Ok(column);
    }
    let listed: String = choices
        .iter()
        .map(|&column| format!("\n  {}", header.get(column)))
        .collect();
    let advice = "Give --gradebook-column with its heading or number";
    let message = format!("which column takes the marks? {advice}{listed}");
    Err(table.mistake(Some(header), message))
}

/// What the site says that the assignment is worth, as it writes it. One that is there and cannot
/// be read is an error, since unscaled marks would be wrong marks.
pub(super) fn maximum(
    table: &Spreadsheet,
    header: &Row,
    site: CourseSite,
    key: usize,
    column: usize,
) -> Result<Option<String>, GradeError> {
    let stated = match site {
        // The points stand in the last of the rows above the first student.
        CourseSite::Canvas => {
            let above = table.rows.iter().take_while(|row| row.get(key).is_empty());
            let cells = above.map(|row| (row, row.get(column)));
            let is_points = |(row, cell): &(&Row, &str)| !row.get(0).is_empty() && !cell.is_empty();
            cells.filter(is_points).last()
        }
        CourseSite::Moodle => {
            let column = header.find(&["maximumgrade"]).unwrap_or(column + 1);
            table.rows.first().map(|row| (row, row.get(column)))
        }
        CourseSite::Blackboard => header.get(column).rsplit_once('[').and_then(|(_, total)| {
            let mut words = total.split([' ', ']']);
            Some((
                header,
                words.find(|word| word.starts_with(char::is_numeric))?,
            ))
        }),
    };
    let Some((row, text)) = stated else {
        return Ok(None);
    };
    let unreadable = |cause| {
        table.mistake(
            Some(row),
            format!("the assignment's maximum cannot be read: {cause}"),
        )
    };
    Ok((parse_number(text).map_err(unreadable)? > 0.0).then(|| text.to_owned()))
}

/// In a translated worksheet the grade stands before the maximum, which is one number in every row.
fn moodle_grade_column(table: &Spreadsheet, header: &Row) -> Option<usize> {
    let first = table.rows.first()?;
    let is_constant = |column: usize| {
        parse_number(first.get(column)).is_ok()
            && table
                .rows
                .iter()
                .all(|row| row.get(column) == first.get(column))
    };
    let is_marks = |column: usize| {
        table
            .rows
            .iter()
            .all(|row| row.get(column).is_empty() || parse_number(row.get(column)).is_ok())
    };
    (2..header.cells.len())
        .find(|&column| is_marks(column) && is_constant(column + 1) && !is_constant(column + 2))
}
