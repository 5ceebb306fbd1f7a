//! Lateness by the day, and deadlines of a student's own.

use serde_json::{Value, json};

use super::{RIGHT, args, desk, entry, grade};
use crate::support::has;

const DAILY: [&str; 2] = ["--late-penalty", "10/day"];
const DUE: [&str; 2] = ["--due", "2026-03-14 23:59"];

fn marks(report: &Value) -> Vec<f64> {
    let students = report["students"].as_array().unwrap().iter();
    students.filter_map(|it| it["score"].as_f64()).collect()
}

fn warning<'a>(report: &'a Value, kind: &str) -> &'a str {
    let mut warnings = report["warnings"].as_array().unwrap().iter();
    warnings
        .find(|it| it["kind"] == kind)
        .map_or("", |it| it["message"].as_str().unwrap())
}

#[test]
fn blackboard_s_times_cost_each_day_that_has_begun() {
    if !has(&["python"]) {
        return;
    }
    let desk = desk(&[(
        "own.csv",
        "student,due,days_late\ncy,2026-03-15,\ndi,,3\nbob,20 March 2026,\n",
    )]);
    for (user, time) in [
        ("ann", "03-14-23-59-59"),
        ("bob", "03-15-00-00-00"),
        ("cy", "03-10-09-00-00"),
        ("cy", "03-16-00-00-01"),
        ("di", "04-30-12-00-00"),
    ] {
        desk.write(&format!("class/HW_{user}_attempt_2026-{time}_a.py"), RIGHT);
    }
    let flags = [DAILY, DUE].concat();
    let report = grade(&desk, "class", &flags);
    assert_eq!(marks(&report), [100.0, 90.0, 80.0, 0.0]);
    assert_eq!(entry(&report, "students", "di")["days_late"], 47);
    assert!(
        desk.read("out/grades.csv")
            .contains("yes,20,students/cy.html,2 attempts were made; the latest is graded,2\n")
    );
    let page = desk.read("out/students/cy.html");
    for words in [
        "2 days late",
        "costs 20%: 20 points",
        "came at 2026-03-16 00:00",
    ] {
        assert!(page.contains(words), "{words}");
    }
    let own = ["--corrections", "own.csv"];
    let corrected = grade(&desk, "class", &[DAILY, DUE, own].concat());
    assert_eq!(marks(&corrected), [100.0, 100.0, 90.0, 70.0]);
    let once = grade(
        &desk,
        "class",
        &[["--late-penalty", "10"], DUE, own].concat(),
    );
    assert_eq!(marks(&once), [100.0, 100.0, 90.0, 90.0]);
    desk.write(
        "notes.csv",
        "student,adjust,Due date,Late days\nann,0,,2\nbob,0,2026-03-30,\n",
    );
    let noted = grade(
        &desk,
        "class",
        &[DAILY, DUE, ["--corrections", "notes.csv"]].concat(),
    );
    assert_eq!(marks(&noted), marks(&report));
    assert!(warning(&noted, "column-ignored").contains("`Due date`, `Late days`"));
    let moved = [DAILY, ["--due", "2026-03-15"], ["--only", "ann"]].concat();
    let moved = grade(&desk, "class", &moved);
    assert!(warning(&moved, "kept-marks-changed").contains("is now 2026-03-15 23:59 for everyone"));

    for (shard, out) in [("1/2", "one"), ("2/2", "two")] {
        grade(
            &desk,
            "class",
            &[DAILY, DUE, ["--shard", shard], ["--out", out]].concat(),
        );
    }
    let merge = ["merge", "one", "two", "--out", "all", own[0], own[1]];
    assert_eq!(desk.json(&merge, 0)["students"], corrected["students"]);
    let other = [
        DAILY,
        ["--due", "2026-03-14 23:59:59"],
        ["--shard", "2/2"],
        ["--out", "two"],
    ];
    for (change, cause) in [
        ((0, "10"), "the late penalty differs"),
        ((1, "2026-03-13"), "deadline"),
    ] {
        let mut flags = other;
        flags[change.0][1] = change.1;
        grade(&desk, "class", &flags.concat());
        desk.run(&merge, 2).says(cause);
    }
}

#[test]
fn moodle_s_times_and_extensions_count_by_the_day() {
    if !has(&["python"]) {
        return;
    }
    let english = "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (submission),Last modified (grade)\n\
        Participant 1,Ann,Submitted for grading - 2 days 3 hours late,,10,\"Tuesday, 17 March 2026, 3:05 AM\",-\n\
        Participant 2,Bob,\"Submitted for grading - Extension granted until: Friday, 20 March 2026, 5:00 PM\",,10,\"Friday, 20 March 2026, 12:10 PM\",-\n\
        Participant 3,Cy,Submitted for grading - 1 day late,,10,\"Monday, 16 March 2026, 12:20 AM\",-\n\
        Participant 4,Di,No submission - Assignment is overdue by: 9 days,,10,-,-\n";
    let german = "ID,Vollständiger Name,Status,Bewertung,Bestwertung,Bewertung kann geändert werden,Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung)\n\
        Teilnehmer/in1,Ann,Abgegeben,,\"10,00\",Ja,\"Dienstag, 17. März 2026, 03:05\",-\n\
        Teilnehmer/in2,Bob,\"Abgegeben - Verlängerung bis: Freitag, 20. März 2026, 17:00\",,\"10,00\",Ja,\"Freitag, 20. März 2026, 12:10\",-\n\
        Teilnehmer/in3,Cy,Abgegeben,,\"10,00\",Ja,\"Montag, 16. März 2026, 00:20\",-\n";
    let desk = desk(&[
        ("class/Ann_1_assignsubmission_file/a.py", RIGHT),
        ("class/Bob_2_assignsubmission_file/a.py", RIGHT),
        ("class/Cy_3_assignsubmission_file/a.py", RIGHT),
        ("en.csv", english),
        ("de.csv", german),
        (
            "unclear.csv",
            &english.replace("Tuesday, 17 March 2026", "03/04/2026"),
        ),
        ("own.csv", "student,due\nAnn,2026-03-17\n"),
    ]);
    let sheet = |name| ["--gradebook", name];
    for name in ["en.csv", "de.csv"] {
        let report = grade(&desk, "class", &[DAILY, DUE, sheet(name)].concat());
        assert_eq!(marks(&report), [70.0, 100.0, 80.0], "{name}");
        assert_eq!(warning(&report, "lateness-in-doubt"), "");
    }
    let by_status = grade(&desk, "class", &[DAILY, sheet("en.csv")].concat());
    assert_eq!(marks(&by_status), [70.0, 100.0, 90.0]);
    assert!(warning(&by_status, "lateness-in-doubt").contains("`Cy` is late by 24 hours"));
    let own = grade(
        &desk,
        "class",
        &[DAILY, sheet("en.csv"), ["--corrections", "own.csv"]].concat(),
    );
    assert_eq!(marks(&own)[0], 100.0);
    // Under a single penalty the site's word stands, whatever --due says.
    let once = [
        ["--late-penalty", "10"],
        ["--due", "2026-04-01"],
        sheet("en.csv"),
    ];
    assert_eq!(
        marks(&grade(&desk, "class", &once.concat())),
        [90.0, 100.0, 90.0]
    );
    desk.run(&args("class", &[DAILY, sheet("de.csv")].concat()), 2)
        .says("needs --due");
    desk.run(
        &args("class", &[DAILY, DUE, sheet("unclear.csv")].concat()),
        2,
    )
    .says("unclear.csv:2: the time");
}

#[test]
fn lateness_with_no_time_is_never_guessed_in_silence() {
    if !has(&["python"]) {
        return;
    }
    let desk = desk(&[
        ("class/ann_LATE_101_5001_a.py", RIGHT),
        ("class/red_LATE_102_5002_a.py", RIGHT),
        (
            "teams.csv",
            "id,name,group\n101,ann,\n102,Bob,Red\n103,Cy,Red\n",
        ),
        ("own.csv", "student,days_late\nRed,4\n"),
    ]);
    let flags = [
        DAILY,
        ["--roster", "teams.csv"],
        ["--corrections", "own.csv"],
    ]
    .concat();
    let report = grade(&desk, "class", &flags);
    assert_eq!(marks(&report), [90.0, 60.0, 60.0]);
    assert!(warning(&report, "days-late-unknown").ends_with(": `ann`"));
    assert_eq!(entry(&report, "students", "ann")["days_late"], json!(null));
    for (table, cause) in [
        (
            "student,due\nann,2026-03-20\n",
            "does not say when the work of `ann` came",
        ),
        ("student,due\nann,03/04/2026\n", "own.csv:2: the deadline"),
        ("student,days_late\nann,1.5\n", "a whole number"),
        ("student,late,days_late\nann,no,2\n", "disagree"),
        (
            "student,days_late\nann,1\nann,2\n",
            "own.csv:3: a row above",
        ),
        (
            "student,day_late,score\nann,1,\n",
            "did you mean `days_late`?",
        ),
    ] {
        desk.write("own.csv", table);
        desk.run(&args("class", &flags), 2).says(cause);
    }
}

#[test]
fn work_that_the_site_gives_no_time_for_is_named() {
    if !has(&["python"]) {
        return;
    }
    let worksheet = "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (submission)\n\
        Participant 1,Ann Lee,Submitted for grading - 2 hours late,,10,2026-03-15 02:00\n\
        Participant 2,Robert Orr,Submitted for grading - 2 hours late,,10,2026-03-15 02:00\n\
        Participant 3,Cy Wu,No submission - Assignment is overdue by: 1 hour,,10,-\n";
    let desk = desk(&[
        ("class/Ann Lee_1_assignsubmission_file/a.py", RIGHT),
        ("class/Bob Ray_2_assignsubmission_file/a.py", RIGHT),
        ("class/Cy Wu_3_assignsubmission_file/a.py", RIGHT),
        ("mixed/HW_ann_attempt_2026-03-15-02-00-00_a.py", RIGHT),
        ("mixed/bob.py", RIGHT),
        ("sheet.csv", worksheet),
        ("own.csv", "student,late\nBob Ray,yes\nCy Wu,no\n"),
    ]);
    let flags = [["--late-penalty", "10"], ["--gradebook", "sheet.csv"]].concat();
    let report = grade(&desk, "class", &flags);
    assert_eq!(marks(&report), [90.0, 100.0, 100.0]);
    let doubts = warning(&report, "lateness-in-doubt");
    for words in ["`Bob Ray` matches no row", "`Cy Wu` has no submission"] {
        assert!(
            doubts.contains(words) && !doubts.contains("Ann"),
            "{doubts}"
        );
    }
    let own = [&flags[..], &["--corrections", "own.csv"]].concat();
    let settled = grade(&desk, "class", &own);
    assert_eq!(marks(&settled), [90.0, 90.0, 100.0]);
    assert_eq!(warning(&settled, "lateness-in-doubt"), "");
    let mixed = grade(&desk, "mixed", &[DAILY, DUE].concat());
    assert!(warning(&mixed, "lateness-in-doubt").contains("`bob` has no time"));
}

#[test]
fn moodle_s_due_dates_hold_however_many_students_have_their_own() {
    if !has(&["python"]) {
        return;
    }
    let mut worksheet = String::from(
        "Identifier,Full name,Status,Due date,Grade,Maximum Grade,Last modified (submission)\n",
    );
    let desk = desk(&[]);
    let extended = " - Extension granted until: 15 March 2026, 11:59 PM";
    for (id, name, status, due) in [
        (1, "Ann", "", 14),
        (2, "Bob", "", 16),
        (3, "Cy", "", 16),
        (4, "Di", "", 16),
        (5, "Ed", extended, 14),
    ] {
        worksheet += &format!(
            "Participant {id},{name},\"Submitted{status}\",\"{due} March 2026, 11:59 PM\",,10,\"17 March 2026, 9:00 AM\"\n"
        );
        let file = format!("class/{name}_{id}_assignsubmission_file/a.py");
        desk.write(&file, RIGHT);
    }
    let sheet = ["--gradebook", "sheet.csv"];
    desk.write("sheet.csv", &worksheet);
    for flags in [[DAILY, sheet].concat(), [DAILY, sheet, DUE].concat()] {
        let report = grade(&desk, "class", &flags);
        assert_eq!(marks(&report), [70.0, 90.0, 90.0, 90.0, 80.0], "{flags:?}");
    }
    // The class's deadline moves past Ed's extension.
    desk.write("sheet.csv", worksheet.replace("16 March", "14 March"));
    let later = [DAILY, sheet, ["--due", "2026-03-17"]].concat();
    assert_eq!(marks(&grade(&desk, "class", &later)), [100.0; 5]);
}
