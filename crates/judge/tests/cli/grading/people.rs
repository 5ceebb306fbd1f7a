//! Marks land on the right person.

use serde_json::{Value, json};

use super::{RIGHT, SMALL_ONLY, TINY_ONLY, args, assert_reason, desk, entry, grade, rows};
use crate::support::{Desk, has};

pub(super) fn warning_kinds(report: &Value) -> Vec<&str> {
    let warnings = report["warnings"].as_array().unwrap().iter();
    warnings.map(|it| it["kind"].as_str().unwrap()).collect()
}

/// One column of the filled gradebook, counted from the right.
fn filled(desk: &Desk, folder: &str, column: usize) -> Vec<String> {
    let text = desk.read(&format!("{folder}/gradebook.csv"));
    let cell = |line: &str| line.rsplit(',').nth(column).unwrap().to_owned();
    text.lines().skip(1).map(cell).collect()
}

/// Each group's number is that of a participant in the other group.
const TEAMS: [(&str, &str); 3] = [
    ("class/Red amp; Co_3_assignsubmission_file/a.py", RIGHT),
    ("class/Team 2_1_assignsubmission_file/a.py", SMALL_ONLY),
    ("class/Default group_assignsubmission_file_a.py", TINY_ONLY),
];
const WORKSHEET: &str = "Identifier,Full name,Status,Group,Grade,Maximum Grade\n\
    Participant 1,Ann Lee,Submitted,Red & Co,,10\nParticipant 2,Bob Ray,Submitted,Red & Co,,10\n\
    Participant 3,Cy Wu,Submitted,Team_2,,10\nParticipant 4,Di Fox,Submitted,Team_2,,10\n\
    Participant 5,Ed Poe,No submission,Team 3,,10\nParticipant 6,Flo Orr,Submitted,Default group,,10\n";

#[test]
fn every_member_of_a_moodle_team_gets_its_mark_from_one_judging() {
    if !has(&["python"]) {
        return;
    }
    let desk = desk(&TEAMS);
    desk.write("sheet.csv", WORKSHEET);
    let book = ["--gradebook", "sheet.csv"];
    let report = grade(&desk, "class", &book);
    assert_eq!(filled(&desk, "out", 1), ["10", "10", "4", "4", "", "2"]);
    assert_eq!(
        json!([report["new_runs"], report["warnings"]]),
        json!([12, []])
    );
    assert_eq!(entry(&report, "students", "Bob Ray")["team"], "Red & Co");
    assert_eq!(entry(&report, "submissions", "Ed Poe")["state"], "missing");

    desk.write(
        "out/corrections.csv",
        "student,adjust\nTeam 2,10\nDi Fox,-50\n",
    );
    let only = grade(&desk, "class", &[book[0], book[1], "--only", "Cy Wu"]);
    assert_eq!(rows(&only), ["Cy Wu: graded 40", "Di Fox: graded 40"]);
    assert_eq!(filled(&desk, "out", 1), ["10", "10", "5", "0", "", "2"]);

    // With no names in the worksheet, and with the teams known only to `merge`.
    let anonymous = WORKSHEET.lines().map(|line| {
        let cells: Vec<&str> = line.split(',').collect();
        [&cells[..1], &cells[2..]].concat().join(",") + "\n"
    });
    desk.write("sheet.csv", String::from_iter(anonymous));
    std::fs::remove_file(desk.path("out/corrections.csv")).unwrap();
    grade(&desk, "class", &["--shard", "1/1"]);
    desk.run(&["merge", "out", "--out", "merged", book[0], book[1]], 0);
    assert_eq!(filled(&desk, "merged", 1), ["10", "10", "4", "4", "", "2"]);
}

#[test]
fn a_number_whose_row_has_another_name_gets_no_mark() {
    if !has(&["python"]) {
        return;
    }
    let desk = desk(&TEAMS[..2]);
    desk.write("sheet.csv", WORKSHEET.replace("Group", "Room"));
    let report = grade(&desk, "class", &["--gradebook", "sheet.csv"]);
    assert_eq!(filled(&desk, "out", 1), [""; 6]);
    assert_eq!(
        warning_kinds(&report),
        ["other-name", "other-name", "not-in-gradebook"]
    );
    assert!(entry(&report, "students", "Team 2")["name"].is_null());
}

#[test]
fn an_anonymous_worksheet_is_filled_and_a_mark_above_its_maximum_is_named() {
    if !has(&["python"]) {
        return;
    }
    let desk = desk(&[
        ("class/Participant_7_assignsubmission_file/a.py", RIGHT),
        ("class/Participant_8_assignsubmission_file/a.py", SMALL_ONLY),
        (
            "sheet.csv",
            "Identifier,Status,Grade,Maximum Grade\nParticipant 7,Submitted,,10\nParticipant 8,Submitted,,10\nParticipant 9,No submission,,10\n",
        ),
        ("out/corrections.csv", "student,adjust\n7,20\n"),
    ]);
    let report = grade(&desk, "class", &["--gradebook", "sheet.csv"]);
    assert_eq!(filled(&desk, "out", 1), ["12", "4", ""]);
    assert_eq!(
        entry(&report, "submissions", "Participant 9")["state"],
        "missing"
    );
    assert!(entry(&report, "students", "Participant (7)")["name"].is_null());
    assert_eq!(warning_kinds(&report), ["mark-above-maximum"; 2]);
}

#[test]
fn a_canvas_group_is_filled_in_where_a_table_names_it() {
    if !has(&["python"]) {
        return;
    }
    let desk = desk(&[
        ("class/team_1_101_5001_main.py", RIGHT),
        ("class/lab_2026_104_5002_main.py", SMALL_ONLY),
        (
            "export.csv",
            "Student,ID,Add (8)\n\"Lee, Ann\",101,\n\"Lee, Ann\",102,\n\"Wu, Cy\",103,\n\"Lee, Ann\",104,\n",
        ),
        (
            "groups.csv",
            "name,canvas_user_id,user_id,login_id,group_name\n\"Lee, Ann\",101,,a@x.test,Team_1\n\"Lee, Ann\",102,,b@x.test,Lab_2026\n\"Wu, Cy\",103,,c@x.test,Team_1\n\"Lee, Ann\",104,,d@x.test,Lab_2026\n",
        ),
    ]);
    let report = grade(
        &desk,
        "class",
        &["--gradebook", "export.csv", "--roster", "groups.csv"],
    );
    assert_eq!(filled(&desk, "out", 0), ["100", "40", "100", "40"]);
    assert_eq!(report["warnings"], json!([]));
    let report = grade(&desk, "class", &["--gradebook", "export.csv"]);
    assert_eq!(filled(&desk, "out", 0), ["100", "", "", "40"]);
    assert_eq!(warning_kinds(&report), ["other-name"; 2]);
}

#[test]
fn canvas_s_suffixes_and_anonymous_names_are_read() {
    if !has(&["c", "python"]) {
        return;
    }
    let desk = desk(&[
        ("class/LATE_anon_aB3x9_5001_main.py", RIGHT),
        ("class/anon_12345_5002_1107_main.py", SMALL_ONLY),
        ("class/group_2_101_5003_main.py", RIGHT),
        ("class/team_1_2_105_5010_main.py", RIGHT),
        ("class/team_1_3_106_5011_main.py", SMALL_ONLY),
        (
            "class/leeann_102_5004_main.py",
            "import tools\nprint(tools.total())\n",
        ),
        (
            "class/leeann_102_5005_tools-0f8fad5b-d9cb-469f-a165-70867728950e.py",
            "def total():\n    return sum(map(int, input().split()))\n",
        ),
        (
            "class/raybob_103_5006_lab-1.c",
            "#include <stdio.h>\n#include \"lab-3.h\"\nint main(void) { long a, b; scanf(\"%ld %ld\", &a, &b); printf(\"%ld\\n\", add(a, b)); }\n",
        ),
        (
            "class/raybob_103_5007_lab-2.c",
            "long add(long a, long b) { return a + b; }\n",
        ),
        (
            "class/raybob_103_5008_lab-3.h",
            "long add(long a, long b);\n",
        ),
        ("class/wucy_104_5009_1000_add.py", RIGHT),
    ]);
    let report = grade(&desk, "class", &[]);
    let students = report["students"].as_array().unwrap().iter();
    let students: Value = students
        .map(|it| {
            json!([
                it["student"],
                it["id"],
                it["late"],
                it["score"],
                it["notes"]
            ])
        })
        .collect();
    assert_eq!(
        students,
        json!([
            ["anon_12345", "anon_12345", false, 40.0, []],
            ["anon_aB3x9", "aB3x9", true, 100.0, []],
            ["group_2", "101", false, 100.0, []],
            ["leeann", "102", false, 100.0, []],
            ["raybob", "103", false, 100.0, []],
            ["team_1_2", "105", false, 100.0, []],
            ["team_1_3", "106", false, 40.0, []],
            ["wucy", "104", false, 100.0, []],
        ])
    );
}

#[test]
fn a_canvas_file_beside_its_numbered_namesake_is_a_part_or_an_older_version() {
    if !has(&["c", "node", "python"]) {
        return;
    }
    let desk = desk(&[
        (
            "class/leeann_101_5001_lab.c",
            "#include <stdio.h>\nlong add(long, long);\nint main(void) { long a, b; scanf(\"%ld %ld\", &a, &b); printf(\"%ld\\n\", add(a, b)); }\n",
        ),
        (
            "class/leeann_101_5002_lab-1.c",
            "long add(long a, long b) { return a + b; }\n",
        ),
        (
            "class/orrflo_102_5003_lab.py",
            "def total():\n    return sum(map(int, input().split()))\n",
        ),
        (
            "class/orrflo_102_5004_lab-1.py",
            "import lab\nprint(lab.total())\n",
        ),
        (
            "class/raybob_103_5005_main.js",
            "console.log(require('./part-1')(require('fs').readFileSync(0, 'utf8')));\n",
        ),
        (
            "class/raybob_103_5006_part-1.js",
            "module.exports = text => text.trim().split(' ').map(BigInt).reduce((a, b) => a + b).toString();\n",
        ),
        ("class/wucy_104_5007_main.py", RIGHT),
        ("class/wucy_104_5008_main-1.py", SMALL_ONLY),
    ]);
    let report = grade(&desk, "class", &[]);
    assert_eq!(
        rows(&report),
        [
            "leeann: graded 100",
            "orrflo: graded 100",
            "raybob: graded 100",
            "wucy: graded 40"
        ]
    );
    assert_eq!(
        entry(&report, "students", "wucy")["notes"],
        json!(["main.py was uploaded 2 times; the latest, main-1.py, is graded"])
    );
}

#[test]
fn github_classroom_s_folders_are_matched_by_the_whole_login() {
    let roster = "identifier,github_username,github_id,name\nA,ann,1,\nB,ann-lee,2,\nC,annlee,3,\nD,lee,4,\nE,lab,5,\nF,jo,6,\nG,lee_uni,7,\n";
    let desk = desk(&[("roster.csv", roster)]);
    let logins = ["ann", "Ann-Lee", "annlee", "jo", "kim-lee", "lee_uni"];
    for login in logins {
        desk.write(&format!("class/lab-1-{login}/notes.pdf"), "%PDF");
    }
    for header in ["github_username", "username"] {
        desk.write(
            "roster.csv",
            roster
                .replace("github_username", header)
                .replace("ann-lee", "Ann-Lee"),
        );
        let report = grade(&desk, "class", &["--roster", "roster.csv"]);
        let found =
            logins.map(|it| &entry(&report, "students", &format!("lab-1-{it}"))["roster_id"]);
        assert_eq!(
            json!(found),
            json!(["A", "B", "C", "F", null, "G"]),
            "{header}"
        );
    }
}

#[test]
fn moodle_s_downloads_for_two_problems_join_though_their_numbers_differ() {
    if !has(&["python"]) {
        return;
    }
    let desk = desk(&[
        ("class/add/Ann Lee_7_assignsubmission_file/a.py", RIGHT),
        (
            "class/echo/Ann Lee_21_assignsubmission_file/a.py",
            "print(input())\n",
        ),
        ("echo/1.in", "1\n"),
        ("echo/1.ans", "1\n"),
        (
            "sheet.csv",
            "Identifier,Full name,Grade,Maximum Grade\nParticipant 21,Ann Lee,,10\n",
        ),
    ]);
    grade(&desk, "class", &["-p", "echo", "--gradebook", "sheet.csv"]);
    assert_eq!(filled(&desk, "out", 1), ["10"]);
}

#[test]
fn namesakes_in_moodle_s_downloads_are_neither_joined_nor_marked_as_missing() {
    if !has(&["python"]) {
        return;
    }
    let desk = desk(&[
        ("class/add/Ann Lee_7_assignsubmission_file/a.py", RIGHT),
        (
            "class/echo/Ann Lee_21_assignsubmission_file/a.py",
            "print(input())\n",
        ),
        ("echo/1.in", "1\n"),
        ("echo/1.ans", "1\n"),
        ("roster.csv", "id,name\nS1,Ann Lee\nS2,Ann Lee\n"),
    ]);
    let report = grade(&desk, "class", &["-p", "echo", "--roster", "roster.csv"]);
    let doubtful = rows(&report)
        .into_iter()
        .filter(|it| it.ends_with("ambiguous"));
    assert_eq!(
        Vec::from_iter(doubtful),
        ["Ann Lee (7): ambiguous", "Ann Lee (21): ambiguous"]
    );
    assert_reason(&report, "Ann Lee (21)", "several people have this name");
}

#[test]
fn files_beside_the_problems_folders_make_no_student_of_a_problem() {
    if !has(&["python"]) {
        return;
    }
    let desk = desk(&[
        ("class/add/ann.py", RIGHT),
        ("class/add/bob.py", RIGHT),
        ("class/echo/ann.py", "print(input())\n"),
        ("class/bob_echo.py", "print(input())\n"),
        ("class/add.zip", "the download"),
        ("echo/1.in", "1\n"),
        ("echo/1.ans", "1\n"),
        ("late.csv", "student,problem,late\nbob,echo,yes\n"),
    ]);
    let report = grade(&desk, "class", &["-p", "echo", "--corrections", "late.csv"]);
    assert_eq!(
        rows(&report),
        [
            "ann: graded 100",
            "ann: graded 100",
            "bob: graded 100",
            "bob: graded 100"
        ]
    );
    assert_eq!(warning_kinds(&report), ["not-graded", "late-for-all"]);
}

#[test]
fn corrections_say_what_they_leave_unread_and_refuse_a_row_about_two_people() {
    let desk = desk(&[
        ("class/ann.pdf", "%PDF"),
        ("class/bob.pdf", "%PDF"),
        (
            "roster.csv",
            "id,username,name\n1,ann,Ann Lee\n2,bob,Bob Ray\n",
        ),
        (
            "fix.csv",
            "id,name,score,Style points,Room,\n1,Zed Orr,5,3,,9\n",
        ),
        ("out/corrections.csv", "student,score\nbob,1\n"),
    ]);
    let flags = ["--roster", "roster.csv", "--corrections", "fix.csv"];
    let report = grade(&desk, "class", &flags);
    assert_eq!(
        warning_kinds(&report),
        ["corrections-not-read", "column-ignored", "other-name"]
    );
    let message = report["warnings"][1]["message"].as_str().unwrap();
    assert!(
        message.contains("from `Style points`, column 6, which"),
        "{message}"
    );
    desk.write("fix.csv", "id,name,score\n1,Bob Ray,5\n");
    desk.run(&args("class", &flags), 2)
        .says("fix.csv:2: `1` is `Ann Lee`, but this row also says `Bob Ray`");
}
