//! Rosters, corrections and gradebooks that are workbooks. LibreOffice saved the three `course` files
//! from `unsaved.xlsx`, which openpyxl wrote.

use serde_json::Value;

use super::{RIGHT, args, desk, entry, grade};
use crate::support::{Desk, fixture, has};

const ROSTER: &str =
    "id,name,team\n000123,Ann Lee,Red\n202612345678901,김민수,Red\nS04567,Cy Wu,\n";
const CORRECTIONS: &str = "student,score,adjust,late,due,days_late,comment\nann,80%,,no,,,one\n\
    bob,,-2.5,,2026-03-16 23:59,,two\nbob,,,,,,three\ncy,37.5,10%,,2026-03-20,2,\ndi,,,,2026-03-21 00:00,,\n";
const GRADES: &str =
    "Student,ID,Quiz (7),Add (8)\nPoints Possible,,5.00,10.00\n\"Lee, Ann\",101,4.00,\n";

fn with_workbooks(files: &[(&str, &str)]) -> Desk {
    let desk = desk(files);
    desk.copy(fixture("workbooks"), ".");
    desk
}

#[test]
fn a_workbook_gives_the_result_of_its_csv() {
    if !has(&["python"]) {
        return;
    }
    let desk = with_workbooks(&[
        ("teams/Red.py", RIGHT),
        ("canvas/leeann_101_5001_a.py", RIGHT),
        ("Roster.csv", ROSTER),
        ("Corrections.csv", CORRECTIONS),
        ("Grades.csv", GRADES),
    ]);
    for name in ["ann", "bob", "cy", "di"] {
        desk.write(&format!("plain/{name}.py"), RIGHT);
    }
    for (class, flag, sheet, shown) in [
        (
            "teams",
            "--roster",
            "Roster",
            "김민수,202612345678901,graded,AC,100",
        ),
        (
            "plain",
            "--corrections",
            "Corrections",
            "bob,,,graded,AC,97.5",
        ),
        ("canvas", "--gradebook", "Grades", "101,4.00,10\n"),
    ] {
        let result = |file: &str| -> (Value, String) {
            let mut report = grade(&desk, class, &[flag, file]);
            let table = if sheet == "Grades" {
                "out/gradebook.csv"
            } else {
                "out/grades.csv"
            };
            (
                report["students"].take(),
                desk.read(table).replace('\u{feff}', ""),
            )
        };
        let wanted = result(&format!("{sheet}.csv"));
        assert!(wanted.1.contains(shown), "{}", wanted.1);
        for kind in ["xlsx", "xls", "ods"] {
            // Both `Roster` and `Grades` list people.
            let choice = if sheet == "Roster" { "#roster" } else { "" };
            assert_eq!(
                result(&format!("course.{kind}{choice}")),
                wanted,
                "{sheet}.{kind}"
            );
        }
    }
    desk.copy(desk.path("course.ods"), "out/corrections.ods");
    let unasked = grade(&desk, "plain", &[]);
    assert_eq!(entry(&unasked, "students", "ann")["score"], 100.0);
    let advice = "give --corrections out/corrections.ods";
    assert!(unasked["warnings"].to_string().contains(advice));
    let asked = grade(&desk, "plain", &["--corrections", "out/corrections.ods"]);
    assert_eq!(entry(&asked, "students", "ann")["score"], 80.0);
    assert!(
        !asked["warnings"]
            .to_string()
            .contains("corrections-not-read")
    );
}

#[test]
fn a_workbook_that_cannot_be_trusted_is_refused_with_the_cause() {
    let desk = with_workbooks(&[("class/ann.txt", "")]);
    desk.write(
        "cut.xlsx",
        &std::fs::read(desk.path("course.xlsx")).unwrap()[..5000],
    );
    for (file, cause) in [
        (
            "course.xls",
            "which of the sheets `Roster`, `Grades` is meant",
        ),
        (
            "course.ods#Rooster",
            "there is no such sheet, only `Read me`",
        ),
        ("course.xlsx#Broken", "the cell A2 holds the error #N/A"),
        (
            "unsaved.xlsx#Roster",
            "the cell C6 holds a formula that was never worked out",
        ),
        ("password.xlsx", "it has a password"),
        ("sparse.xlsx", "it is too large"),
        ("sparse.ods", "it is too large"),
        ("cut.xlsx", "it is not a whole"),
    ] {
        desk.run(&args("class", &["--roster", file]), 2).says(cause);
    }
}

#[test]
fn an_xls_may_be_a_web_page_or_plain_text() {
    let desk = desk(&[("class/7.txt", "")]);
    for text in [
        "<table><tr><th>학번<th>이름<tr><td>7<td>김민수</table>",
        "학번\t이름\n7\t김민수\n",
    ] {
        desk.write("list.xls", text);
        let report = grade(&desk, "class", &["--roster", "list.xls"]);
        assert_eq!(entry(&report, "students", "7")["name"], "김민수");
    }
}
